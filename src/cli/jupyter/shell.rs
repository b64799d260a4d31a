//! Translates Jupyter's requests for the session, and its outputs back.

use super::message;
use crate::cli::course::nbformat::{content, language};
use crate::cli::course::{Catalogue, Cell, Kind, Output, Recordings};
use crate::cli::desk::Desk;
use crate::cli::host::Workspace;
use crate::cli::session::{self, Outcome};
use anyhow::Result;
use jupyter_protocol::{ExecuteRequest, JupyterMessage, JupyterMessageContent as Content};
use serde_json::{Value, json};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::time::Duration;
use tokio::sync::mpsc::Sender;
use warpbook::internal::Rich;

pub fn kernel_info() -> Value {
    json!({"status": "ok", "protocol_version": "5.3", "implementation": "warpbook", "implementation_version": env!("CARGO_PKG_VERSION"),
        "language_info": language(), "banner": "warpbook: Rust cells, %%cuda cells and %%exercise cells", "help_links": []})
}

struct Shell {
    desk: Desk,
    replies: Sender<JupyterMessage>,
    interrupt: Arc<AtomicBool>,
    count: u32,
}

pub fn answer_all(
    requests: &Receiver<JupyterMessage>,
    replies: Sender<JupyterMessage>,
    interrupt: Arc<AtomicBool>,
) -> Result<()> {
    let mut shell =
        Shell { desk: Desk::new(&Recordings::load(None)?, interrupt.clone())?, replies, interrupt, count: 0 };
    shell.desk.session.warm_up();
    for request in requests {
        if shell.replies.is_closed() || request.header.msg_type == "shutdown_request" {
            shell.send("shutdown_reply", json!({"status": "ok", "restart": false}), &request);
            break;
        }
        shell.answer(&request, requests, false);
    }
    Ok(())
}

/// Jupyter counts code points.
fn byte_offset(code: &str, cursor: usize) -> usize {
    code.char_indices().nth(cursor).map_or(code.len(), |(offset, _)| offset)
}

impl Shell {
    fn send(&self, kind: &str, content: Value, parent: &JupyterMessage) {
        // It fails only while the kernel shuts down.
        let _ = self.replies.blocking_send(message(kind, content, parent));
    }

    /// With `aborting`, the request was queued behind a cell that failed.
    fn answer(&mut self, request: &JupyterMessage, queue: &Receiver<JupyterMessage>, aborting: bool) {
        self.send("status", json!({"execution_state": "busy"}), request);
        self.interrupt.store(false, Ordering::Relaxed);
        let mut queued = Vec::new();
        let reply = match &request.content {
            Content::ExecuteRequest(_) if aborting => Some(json!({"status": "aborted", "execution_count": self.count})),
            Content::ExecuteRequest(asked) => {
                let reply = self.execute(asked, request);
                if reply["status"] == "error" && asked.stop_on_error && !asked.silent {
                    // Before the reply goes, so that a cell sent in answer to it still runs.
                    queued.extend(std::iter::from_fn(|| queue.recv_timeout(Duration::from_millis(50)).ok()));
                }
                Some(reply)
            }
            Content::CompleteRequest(asked) => Some(self.complete(&asked.code, asked.cursor_pos)),
            Content::InspectRequest(asked) => {
                let found = self.desk.session.inspect(&asked.code, byte_offset(&asked.code, asked.cursor_pos));
                let data = found.as_ref().map_or(
                    json!({}),
                    |session::Documentation { text, html }| json!({"text/plain": text, "text/html": html}),
                );
                Some(json!({"status": "ok", "found": found.is_some(), "data": data, "metadata": {}}))
            }
            Content::IsCompleteRequest(asked) => Some(match session::completeness(&asked.code) {
                session::Completeness::Incomplete => json!({"status": "incomplete", "indent": "    "}),
                session::Completeness::Complete => json!({"status": "complete"}),
                session::Completeness::Invalid => json!({"status": "invalid"}),
            }),
            Content::KernelInfoRequest(_) => Some(kernel_info()),
            Content::CommInfoRequest(_) => Some(json!({"status": "ok", "comms": {}})),
            Content::HistoryRequest(_) => Some(json!({"status": "ok", "history": []})),
            _ => None,
        };
        reply
            .into_iter()
            .for_each(|reply| self.send(&request.header.msg_type.replace("_request", "_reply"), reply, request));
        self.send("status", json!({"execution_state": "idle"}), request);
        queued.iter().for_each(|request| self.answer(request, queue, true));
    }

    fn execute(&mut self, asked: &ExecuteRequest, request: &JupyterMessage) -> Value {
        self.count += u32::from(asked.store_history && !asked.silent);
        let (count, replies) = (self.count, self.replies.clone());
        let publish = |(kind, content)| {
            if !asked.silent {
                let _ = replies.blocking_send(message(kind, content, request));
            }
        };
        let mut sink = |output: Output| publish(content(&output, Some(count)));
        publish(("execute_input", json!({"code": asked.code, "execution_count": count})));
        let cell = Cell::from_jupyter(&asked.code).and_then(|cell| share_answer(cell, &mut sink));
        let outcome =
            cell.map_or_else(|why| Outcome::failed(format!("{why:#}")), |cell| self.desk.run(&cell, &mut sink));
        let loss = outcome
            .loss_message()
            .map(|loss| format!("\n\n{loss} To run the earlier cells again, run a cell that holds just :replay"));
        let Some(failure) = outcome.failure else {
            return json!({"status": "ok", "execution_count": count, "payload": [], "user_expressions": {}});
        };
        let (kind, mut error) = content(&Output::Error(Rich::text(failure.text + &loss.unwrap_or_default())), None);
        publish((kind, error.clone()));
        (error["status"], error["execution_count"]) = ("error".into(), count.into());
        error
    }

    fn complete(&mut self, code: &str, cursor: usize) -> Value {
        let found = if code.trim_start().starts_with("%%") {
            None
        } else {
            self.desk.session.complete(code, byte_offset(code, cursor))
        };
        let points = |offset: usize| code.get(..offset).map_or(cursor, |before| before.chars().count());
        let (start, end) =
            found.as_ref().map_or((cursor, cursor), |found| (points(found.range.start), points(found.range.end)));
        json!({"status": "ok", "matches": found.map(|found| found.matches).unwrap_or_default(), "cursor_start": start, "cursor_end": end, "metadata": {}})
    }
}

/// Saves an exercise cell as the answer. But a notebook's untouched starter must not replace work done elsewhere.
fn share_answer(cell: Cell, sink: session::Sink) -> Result<Cell> {
    let Kind::Exercise { id, .. } = &cell.kind else { return Ok(cell) };
    let (exercise, workspace) = (Catalogue::load()?.take(id)?, Workspace::open()?);
    if !["", exercise.starter.trim()].contains(&cell.source.trim()) {
        workspace.replace(&exercise, &format!("{}\n", cell.source.trim_end()))?;
        return Ok(cell);
    }
    let source = workspace.answer(&exercise)?;
    if source.trim() != cell.source.trim() {
        sink(Output::Notice(format!("This cell holds no answer of yours, so the saved one is checked:\n\n{source}")));
    }
    Ok(Cell { source, ..cell })
}
