//! `warpbook bundle`: one archive for machines with no network and no Rust.

use super::toolchain::{self, Toolchain, require_cc};
use super::{Setup, is_ready, nvidia, python, require_linux};
use crate::cli::host::scratch::Scratch;
use crate::cli::host::{files, process};
use anyhow::{Context, Result};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use warpbook::internal::Wheels;

/// Beside the bundle's `bin`.
const HOME: &str = "home";

#[derive(clap::Args)]
pub struct Arguments {
    /// The archive. Its name chooses the compression, as with `tar -a`
    #[arg(long, value_name = "FILE", default_value = "warpbook-bundle.tar.gz")]
    out: PathBuf,
    /// Leave out JupyterLab
    #[arg(long)]
    no_lab: bool,
    #[command(flatten)]
    card: nvidia::Wanted,
}

/// Such as "glibc 2.28".
pub fn glibc() -> Result<String> {
    process::output(Command::new("getconf").arg("GNU_LIBC_VERSION")).context("this system has no glibc")
}

/// An unpacked bundle uses its own folder. Call it before there are other threads.
pub fn adopt_home() {
    let beside = || Some(std::env::current_exe().ok()?.parent()?.parent()?.join(HOME));
    if let (None, Some(home)) =
        (files::folder_in("WARPBOOK_HOME"), beside().filter(|home| toolchain::bundled(home).is_dir()))
    {
        // SAFETY: no other thread has started.
        unsafe { std::env::set_var("WARPBOOK_HOME", home) };
    }
}

pub fn command(arguments: Arguments) -> Result<()> {
    require_linux()?;
    let glibc = require_cc().and_then(|()| glibc())?;
    let out = std::path::absolute(&arguments.out)?;
    let name = out.file_name().context("--out names no file")?;
    let partial =
        Scratch::within(out.parent().unwrap_or(&out)).with_context(|| format!("cannot write {}", out.display()))?;
    let (setup, toolchain, stage) = (Setup::in_terminal(), Toolchain::find()?, Scratch::new()?);
    setup.card(&arguments.card)?;
    setup.wheels(&Wheels::NVRTC)?;
    setup.complete(&toolchain)?;
    let crates = setup.crates(&toolchain)?;

    // The stage is made of links, which tar follows.
    let (root, home) = (stage.path().join("warpbook"), stage.path().join("warpbook").join(HOME));
    let link = |from: &Path, to: PathBuf| {
        to.parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .and_then(|()| symlink(from, &to))
            .with_context(|| format!("cannot write {}", to.display()))
    };
    link(&std::env::current_exe()?, root.join("bin/warpbook"))?;
    let mut folders: Vec<_> = arguments
        .card
        .wheels()?
        .iter()
        .chain([&Wheels::NVRTC])
        .map(Wheels::folder)
        .chain([crates])
        .filter(|folder| is_ready(folder))
        .collect();
    folders.sort();
    folders.dedup();
    folders.iter().try_for_each(|folder| link(folder, home.join(folder.file_name().unwrap_or_default())))?;
    let libraries = std::fs::read_dir(toolchain.sysroot.join("lib"))?
        .flatten()
        .map(|entry| format!("lib/{}", entry.file_name().display()));
    let parts = ["bin/cargo".into(), "bin/rustc".into(), format!("lib/rustlib/{}", toolchain.host)];
    for part in libraries.filter(|name| name.contains(".so")).chain(parts) {
        link(&toolchain.sysroot.join(&part), toolchain::bundled(&home).join(part))?;
    }
    link(&toolchain.source(), toolchain::bundled(&home).join(toolchain::SOURCE))?;
    if !arguments.no_lab {
        setup.step("downloading JupyterLab's wheels");
        process::output(
            python::pip("python3", "download")?
                .arg("--dest")
                .arg(python::bundled_wheels(&home))
                .arg(python::JUPYTERLAB),
        )
        .context("--no-lab leaves JupyterLab out")?;
    }
    files::write(&home.join("offline"), "")?;
    files::write(&root.join("glibc"), glibc.trim_start_matches("glibc ").to_owned() + "\n")?;
    files::write(&root.join("setup.sh"), include_str!("bundle-setup.sh"))?;
    std::fs::set_permissions(root.join("setup.sh"), std::fs::Permissions::from_mode(0o755))?;

    setup.tell("Packing, which takes a minute or two");
    let mut tar = Command::new("tar");
    tar.args([
        "--create",
        "--auto-compress",
        "--dereference",
        "--owner=0",
        "--group=0",
        "--mode=go+rX",
        "--exclude=librustc-*_rt.*",
        "--file",
    ]);
    process::output(tar.arg(partial.path().join(name)).arg("--directory").arg(stage.path()).arg("warpbook"))?;
    std::fs::rename(partial.path().join(name), &out).with_context(|| format!("cannot write {}", out.display()))?;
    println!("The bundle is {} ({} MB). It needs {glibc} or later.", out.display(), out.metadata()?.len() / 1_000_000);
    println!("Unpack it where it will stay, then run warpbook/setup.sh there, once.");
    Ok(())
}
