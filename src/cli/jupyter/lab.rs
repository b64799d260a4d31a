//! `warpbook lab`: JupyterLab, on the learner's own copies of the notebooks.

use crate::cli::course::{Source, notebook};
use crate::cli::desk;
use crate::cli::host::address::{self, Listening};
use crate::cli::host::scratch::Scratch;
use crate::cli::host::{Workspace, files, process};
use crate::cli::setup::Setup;
use anyhow::{Result, ensure};
use rustix::process::{Pid, Signal, kill_process};
use std::net::TcpStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    listening: Listening,
}

pub fn command(arguments: Arguments) -> Result<()> {
    let (setup, workspace) = (Setup::in_terminal(), Workspace::open()?);
    let python = setup.jupyter()?;
    desk::prepare(&setup)?;
    let notebooks = workspace.root.join("notebooks");
    notebook::write_all(&desk::open_course(&Source::default())?, &notebooks, None, |path, text| {
        files::write_new(path, text)
    })?;

    // Kernels talk over Unix sockets in here, which other users cannot reach. A socket's path must be short.
    let scratch =
        if std::env::temp_dir().as_os_str().len() > 20 { Scratch::within("/tmp".as_ref()) } else { Scratch::new() }?;
    let (token, token_file, log) = (files::token(), scratch.path().join("token"), scratch.path().join("log"));
    files::write_secret(&token_file, &token)?;
    super::register(scratch.path())?;
    let socket = arguments.listening.bind(8888)?.local_addr()?;
    let mut lab = Command::new(python);
    lab.args([
        "-m",
        "jupyterlab",
        "--no-browser",
        "--allow-root",
        "--ServerApp.port_retries=0",
        "--KernelManager.transport=ipc",
    ]);
    lab.args([
        "--MappingKernelManager.default_kernel_name=warpbook",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]);
    lab.arg(format!("--ip={}", socket.ip()))
        .arg(format!("--port={}", socket.port()))
        .current_dir(&notebooks)
        .arg("--ServerApp.root_dir=.");
    lab.env_remove("JUPYTER_TOKEN")
        .env("JUPYTER_TOKEN_FILE", &token_file)
        .env("JUPYTER_PATH", scratch.path())
        .env("JUPYTER_RUNTIME_DIR", scratch.path());
    lab.env("WARPBOOK_WORKSPACE", &workspace.root)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(std::fs::File::create(&log)?);
    let mut lab = process::tied(lab.process_group(0)).spawn()?;

    let watch = async {
        let mut path = Some(format!("/lab?token={token}"));
        while lab.try_wait()?.is_none() {
            if let Some(path) = path.take_if(|_| TcpStream::connect(socket).is_ok()) {
                arguments.listening.announce("JupyterLab", socket, path)?;
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        ensure!(
            lab.wait()?.success(),
            "JupyterLab stopped:\n{}",
            process::last_lines(&std::fs::read_to_string(&log)?.replace(&token, "..."))
        );
        Ok(())
    };
    let result = address::block_on(async {
        tokio::select! { result = watch => result, result = address::told_to_stop() => result }
    });
    if lab.try_wait()?.is_none() {
        kill_process(Pid::from_child(&lab), Signal::TERM)?;
        lab.wait()?;
    }
    result
}
