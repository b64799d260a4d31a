//! The Jupyter kernel: its sockets. [`shell`] answers the requests.

pub mod lab;
mod shell;
mod spec;

pub use spec::{data_folder, register};

use crate::cli::host::{address, files};
use anyhow::{Context, Result};
use jupyter_protocol::{ConnectionInfo, JupyterMessage, JupyterMessageContent, Transport, UnknownMessage};
use jupyter_zmq_client as zmq;
use serde_json::{Value, json};
use std::os::unix::fs::FileTypeExt;
use std::os::unix::process::parent_id;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use tokio::signal::unix::{SignalKind, signal};
use zeromq::{SocketRecv, SocketSend};

/// A reply if `kind` ends in `_reply`, and otherwise a broadcast.
fn message(kind: &str, content: Value, parent: &JupyterMessage) -> JupyterMessage {
    JupyterMessage::new(
        JupyterMessageContent::UnknownMessage(UnknownMessage { msg_type: kind.into(), content }),
        Some(parent),
    )
}

pub fn serve(connection_file: &Path) -> Result<()> {
    let info: ConnectionInfo = serde_json::from_str(&files::read_text(connection_file, files::MAX_SOURCE_BYTES)?)
        .context("the connection file is damaged")?;
    if info.transport == Transport::IPC {
        // The sockets of the kernel that this one restarts.
        let paths = [info.shell_port, info.iopub_port, info.stdin_port, info.control_port, info.hb_port]
            .map(|port| format!("{}-{port}", info.ip));
        paths
            .iter()
            .filter(|path| std::fs::metadata(path).is_ok_and(|file| file.file_type().is_socket()))
            .try_for_each(std::fs::remove_file)?;
    }
    address::block_on(listen(&info))
}

async fn listen(info: &ConnectionInfo) -> Result<()> {
    let (id, parent) = (files::token(), parent_id());
    let (mut interrupts, mut terminations) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut iopub = zmq::create_kernel_iopub_connection(info, &id).await?;
    let mut shell = zmq::create_kernel_shell_connection(info, &id).await?;
    let mut control = zmq::create_kernel_control_connection(info, &id).await?;
    let _stdin = zmq::create_kernel_stdin_connection(info, &id).await?;
    let mut heart = zmq::create_kernel_heartbeat_connection(info).await?.socket;
    tokio::spawn(async move {
        loop {
            if let Ok(ping) = heart.recv().await {
                let _ = heart.send(ping).await;
            }
        }
    });

    let interrupt = Arc::new(AtomicBool::new(false));
    let ((requests, their_requests), (their_replies, mut replies)) =
        (std::sync::mpsc::channel(), tokio::sync::mpsc::channel(64));
    let flag = interrupt.clone();
    let answering =
        std::thread::Builder::new().spawn(move || shell::answer_all(&their_requests, their_replies, flag))?;
    let mut seconds = tokio::time::interval(Duration::from_secs(1));
    // A message with a bad signature, or a client that has gone, must not end the kernel.
    loop {
        tokio::select! {
            request = shell.read() => drop(request.map(|request| requests.send(request).ok())),
            reply = replies.recv() => match reply {
                Some(reply) if reply.header.msg_type.ends_with("_reply") => drop(shell.send(reply).await),
                Some(news) => drop(iopub.send(news).await),
                None => break,
            },
            request = control.read() => {
                let Ok(request) = request else { continue };
                let content = match &request.content {
                    JupyterMessageContent::InterruptRequest(_) => {
                        interrupt.store(true, Ordering::Relaxed);
                        json!({"status": "ok"})
                    }
                    JupyterMessageContent::ShutdownRequest(asked) => json!({"status": "ok", "restart": asked.restart}),
                    JupyterMessageContent::KernelInfoRequest(_) => shell::kernel_info(),
                    _ => continue,
                };
                let _ = control.send(message(&request.header.msg_type.replace("_request", "_reply"), content, &request)).await;
                if request.header.msg_type == "shutdown_request" {
                    break;
                }
            }
            _ = interrupts.recv() => interrupt.store(true, Ordering::Relaxed),
            _ = terminations.recv() => break,
            _ = seconds.tick() => if parent_id() != parent { break },
        }
    }
    // The session removes its folder as it ends. If it is stuck in set-up, the next kernel will.
    interrupt.store(true, Ordering::Relaxed);
    drop((requests, replies));
    for _ in 0..150 {
        tokio::time::sleep(Duration::from_millis(20)).await;
        if answering.is_finished() {
            return answering.join().ok().context("the kernel failed")?;
        }
    }
    Ok(())
}
