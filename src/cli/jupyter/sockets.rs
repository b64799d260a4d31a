//! The kernel's five sockets, and the loop that serves them.
//!
//! Requests on the shell socket may take long, so they go to another thread. Those on the control
//! socket are answered here, at once. A message with a bad signature, or a client that has gone,
//! must not end the kernel, so errors from reading and sending are dropped.

use super::messages::{Activity, Broadcast, Outgoing, Refusal, Reply, Success};
use super::requests::{self, Incoming, Request};
use super::shell;
use crate::cli::course::nbformat::Empty;
use crate::cli::host::{address, files};
use anyhow::{Context, Result, ensure};
use jupyter_protocol::{ConnectionInfo, Transport};
use jupyter_zmq_client as zmq;
use std::os::unix::fs::FileTypeExt;
use std::os::unix::process::parent_id;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use tokio::signal::unix::{SignalKind, signal};
use zeromq::{RepSocket, SocketRecv, SocketSend};

/// When this many wait to be sent, a cell that prints is held up.
const MOST_UNSENT: usize = 64;
const SIGNATURE_SCHEME: &str = "hmac-sha256";
const TIME_TO_CLOSE: Duration = Duration::from_secs(3);

pub fn serve(connection_file: &Path) -> Result<()> {
    let text = files::read_text(connection_file, files::MAX_SOURCE_BYTES)?;
    let info: ConnectionInfo = serde_json::from_str(&text).context("the connection file is damaged")?;
    // Otherwise every message would seem forged, and be dropped in silence.
    ensure!(
        info.key.is_empty() || info.signature_scheme == SIGNATURE_SCHEME,
        "the connection file asks for the signature scheme {}, and this kernel has only {SIGNATURE_SCHEME}",
        info.signature_scheme
    );
    if info.transport == Transport::IPC {
        remove_old_sockets(&info)?;
    }
    address::block_on(listen(&info))
}

/// A kernel that is restarted gets the same paths again.
fn remove_old_sockets(info: &ConnectionInfo) -> Result<()> {
    for port in [info.shell_port, info.iopub_port, info.stdin_port, info.control_port, info.hb_port] {
        let path = format!("{}-{port}", info.ip);
        if std::fs::metadata(&path).is_ok_and(|file| file.file_type().is_socket()) {
            std::fs::remove_file(&path)?;
        }
    }
    Ok(())
}

async fn listen(info: &ConnectionInfo) -> Result<()> {
    let jupyter = parent_id();
    let mut interrupts = signal(SignalKind::interrupt())?;
    let mut terminations = signal(SignalKind::terminate())?;
    let mut each_second = tokio::time::interval(Duration::from_secs(1));

    let id = files::token();
    let mut iopub = zmq::create_kernel_iopub_connection(info, &id).await?;
    let mut shell = zmq::create_kernel_shell_connection(info, &id).await?;
    let mut control = zmq::create_kernel_control_connection(info, &id).await?;
    // Clients connect to it, but a cell never asks for input.
    let _stdin = zmq::create_kernel_stdin_connection(info, &id).await?;
    tokio::spawn(echo(zmq::create_kernel_heartbeat_connection(info).await?.socket));

    let status = |execution_state, request: Option<&_>| Broadcast::Status { execution_state }.about(request);
    let _ = iopub.send(status(Activity::Starting, None)).await;
    let mut answering = Answering::start()?;
    loop {
        tokio::select! {
            incoming = requests::read(&mut shell) => if let Some(incoming) = incoming {
                let _ = answering.requests.send(incoming);
            },
            outgoing = answering.outgoing.recv() => match outgoing {
                Some(Outgoing::Reply(message)) => drop(shell.send(message).await),
                Some(Outgoing::Broadcast(message)) => drop(iopub.send(message).await),
                None => break,
            },
            incoming = requests::read(&mut control) => if let Some(incoming) = incoming {
                let _ = iopub.send(status(Activity::Busy, Some(&incoming.envelope))).await;
                if let Some(reply) = answering.control(&incoming).to(&incoming.envelope) {
                    let _ = control.send(reply).await;
                }
                let _ = iopub.send(status(Activity::Idle, Some(&incoming.envelope))).await;
                if let Request::Shutdown(_) = incoming.request {
                    break;
                }
            },
            _ = interrupts.recv() => answering.interrupt(),
            _ = terminations.recv() => break,
            // A Jupyter that was killed cannot tell us to stop.
            _ = each_second.tick() => if parent_id() != jupyter { break },
        }
    }
    answering.close().await
}

async fn echo(mut heartbeat: RepSocket) {
    loop {
        if let Ok(ping) = heartbeat.recv().await {
            let _ = heartbeat.send(ping).await;
        }
    }
}

/// The thread that answers the shell socket's requests, and the ways to reach it.
struct Answering {
    thread: JoinHandle<Result<()>>,
    requests: std::sync::mpsc::Sender<Incoming>,
    outgoing: tokio::sync::mpsc::Receiver<Outgoing>,
    interrupt: Arc<AtomicBool>,
}

impl Answering {
    fn start() -> Result<Answering> {
        let (requests, its_requests) = std::sync::mpsc::channel();
        let (its_outgoing, outgoing) = tokio::sync::mpsc::channel(MOST_UNSENT);
        let interrupt = Arc::new(AtomicBool::new(false));
        let its_interrupt = interrupt.clone();
        let answer_all = move || shell::answer_all(its_requests, its_outgoing, its_interrupt);
        Ok(Answering { thread: std::thread::Builder::new().spawn(answer_all)?, requests, outgoing, interrupt })
    }

    fn interrupt(&self) {
        self.interrupt.store(true, Ordering::Relaxed);
    }

    fn control(&self, incoming: &Incoming) -> Reply {
        match &incoming.request {
            Request::Interrupt => {
                self.interrupt();
                Reply::Interrupt(Success::Ok(Empty {}))
            }
            Request::Shutdown(asked) => Reply::shutdown(asked),
            Request::KernelInfo => Reply::kernel_info(),
            _ => Reply::Refused(Refusal::Error(incoming.refusal("control"))),
        }
    }

    /// The session removes its folder as it ends. If it is stuck in set-up, the next kernel will.
    async fn close(self) -> Result<()> {
        self.interrupt();
        drop(self.requests);
        drop(self.outgoing);
        let deadline = Instant::now() + TIME_TO_CLOSE;
        while Instant::now() < deadline {
            // The first wait also lets the last reply leave.
            tokio::time::sleep(Duration::from_millis(20)).await;
            if self.thread.is_finished() {
                return self.thread.join().ok().context("the kernel failed")?;
            }
        }
        Ok(())
    }
}
