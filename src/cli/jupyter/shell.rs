//! Translates Jupyter's requests for the session, and its outputs back.
//!
//! Every request is answered in the same way: the kernel says that it is busy, does the work,
//! replies, and says that it is idle. A client knows from the last of these that it has all the output.

use super::messages::{
    Activity, Broadcast, Comms, Completeness, Execution, History, Inspection, Matches, Outgoing, Reply, Shutdown,
    Success,
};
use crate::cli::course::nbformat::{Content, Empty, Failure, Forms};
use crate::cli::course::{Catalogue, Cell, Kind, Output, Source};
use crate::cli::desk::{self, Desk};
use crate::cli::host::Workspace;
use crate::cli::session::{self, CellId, Outcome, Sink};
use anyhow::Result;
use jupyter_protocol::{ExecuteRequest, JupyterMessage, JupyterMessageContent as Request};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::time::Duration;
use tokio::sync::mpsc::Sender;
use warpbook::internal::Rich;

/// "Run all" sends its cells together. A request that comes after a longer gap is not one of them.
const QUEUE_GAP: Duration = Duration::from_millis(50);

pub fn answer_all(
    requests: Receiver<JupyterMessage>,
    outgoing: Sender<Outgoing>,
    interrupt: Arc<AtomicBool>,
) -> Result<()> {
    let recorded = desk::open_course(&Source::default())?.recorded()?;
    let mut desk = Desk::new(&recorded, interrupt.clone())?;
    desk.session.warm_up();
    let mut shell = Shell { desk, requests, interrupt, count: 0 };
    while let Ok(request) = shell.requests.recv() {
        let exchange = Exchange { request: &request, outgoing: &outgoing };
        if outgoing.is_closed() || matches!(request.content, Request::ShutdownRequest(_)) {
            exchange.reply(&Reply::Shutdown(Success::Ok(Shutdown { restart: false })));
            break;
        }
        for queued in shell.answer(&exchange, Cells::Run) {
            shell.answer(&Exchange { request: &queued, outgoing: &outgoing }, Cells::Abort);
        }
    }
    Ok(())
}

/// One request, and the way to answer it. Sending fails only while the kernel shuts down.
struct Exchange<'a> {
    request: &'a JupyterMessage,
    outgoing: &'a Sender<Outgoing>,
}

impl Exchange<'_> {
    /// JupyterLab and VS Code send one. A console has no cells.
    fn cell_id(&self) -> Option<CellId> {
        Some(CellId(self.request.metadata.get("cellId")?.as_str()?.into()))
    }

    fn reply(&self, reply: &Reply) {
        let _ = self.outgoing.blocking_send(Outgoing::Reply(reply.to(self.request)));
    }

    fn broadcast(&self, news: Broadcast) {
        let _ = self.outgoing.blocking_send(Outgoing::Broadcast(news.about(self.request)));
    }
}

/// What becomes of a request to run a cell.
#[derive(PartialEq)]
enum Cells {
    Run,
    /// It was queued behind a cell that failed.
    Abort,
}

struct Shell {
    desk: Desk,
    requests: Receiver<JupyterMessage>,
    interrupt: Arc<AtomicBool>,
    /// The number that Jupyter shows beside the latest cell.
    count: u32,
}

impl Shell {
    /// If a cell fails, this returns the requests that were queued behind it.
    fn answer(&mut self, exchange: &Exchange, cells: Cells) -> Vec<JupyterMessage> {
        exchange.broadcast(Broadcast::Status { execution_state: Activity::Busy });
        self.interrupt.store(false, Ordering::Relaxed);
        let mut queued = Vec::new();
        let reply = match &exchange.request.content {
            Request::ExecuteRequest(_) if cells == Cells::Abort => {
                Some(Reply::Execute(Execution::Aborted { execution_count: self.count }))
            }
            Request::ExecuteRequest(asked) => {
                let execution = self.execute(asked, exchange);
                if matches!(execution, Execution::Error { .. }) && asked.stop_on_error && !asked.silent {
                    // Before the reply goes, so that a cell sent in answer to it still runs.
                    queued = self.take_queued();
                }
                Some(Reply::Execute(execution))
            }
            question => self.look_up(question),
        };
        if let Some(reply) = reply {
            exchange.reply(&reply);
        }
        exchange.broadcast(Broadcast::Status { execution_state: Activity::Idle });
        queued
    }

    fn take_queued(&self) -> Vec<JupyterMessage> {
        let mut queued = Vec::new();
        while let Ok(request) = self.requests.recv_timeout(QUEUE_GAP) {
            queued.push(request);
        }
        queued
    }

    /// Answers a request that runs nothing.
    fn look_up(&mut self, question: &Request) -> Option<Reply> {
        Some(match question {
            Request::CompleteRequest(asked) => {
                Reply::Complete(Success::Ok(self.complete(&asked.code, asked.cursor_pos)))
            }
            Request::InspectRequest(asked) => Reply::Inspect(Success::Ok(self.inspect(&asked.code, asked.cursor_pos))),
            Request::IsCompleteRequest(asked) => Reply::IsComplete(completeness(&asked.code)),
            Request::KernelInfoRequest(_) => Reply::kernel_info(),
            Request::CommInfoRequest(_) => Reply::CommInfo(Success::Ok(Comms { comms: Empty {} })),
            Request::HistoryRequest(_) => Reply::History(Success::Ok(History { history: [] })),
            _ => return None,
        })
    }

    fn execute(&mut self, asked: &ExecuteRequest, exchange: &Exchange) -> Execution {
        if asked.store_history && !asked.silent {
            self.count += 1;
        }
        let execution_count = self.count;
        let publish = |news| {
            if !asked.silent {
                exchange.broadcast(news);
            }
        };
        publish(Broadcast::Input { code: asked.code.clone(), execution_count });
        let mut sink = |output: Output| publish(Broadcast::Output(Content::new(&output, Some(execution_count))));
        let id = exchange.cell_id();
        let outcome = self.run(id.as_ref(), &asked.code, &mut sink).unwrap_or_else(|why| Outcome::failed(format!("{why:#}")));
        match failure(&outcome) {
            None => Execution::Ok { execution_count, payload: [], user_expressions: Empty {} },
            Some(failure) => {
                publish(Broadcast::Output(Content::Error(failure.clone())));
                Execution::Error { failure, execution_count }
            }
        }
    }

    fn run(&mut self, id: Option<&CellId>, code: &str, sink: Sink) -> Result<Outcome> {
        let mut cell = Cell::from_jupyter(code)?;
        if let Kind::Exercise { id, .. } = &cell.kind {
            cell.source = share_answer(id, &cell.source, sink)?;
        }
        Ok(self.desk.run_as(id, &cell, sink))
    }

    fn complete(&mut self, code: &str, cursor: usize) -> Matches {
        let nothing = Matches { matches: Vec::new(), cursor_start: cursor, cursor_end: cursor, metadata: Empty {} };
        // Only plain Rust cells have completions.
        if code.trim_start().starts_with("%%") {
            return nothing;
        }
        let Some(found) = self.desk.session.complete(code, byte_offset(code, cursor)) else { return nothing };
        Matches {
            cursor_start: code_points_before(code, found.range.start).unwrap_or(cursor),
            cursor_end: code_points_before(code, found.range.end).unwrap_or(cursor),
            matches: found.matches,
            metadata: Empty {},
        }
    }

    fn inspect(&mut self, code: &str, cursor: usize) -> Inspection {
        let found = self.desk.session.inspect(code, byte_offset(code, cursor));
        Inspection::new(found.map(|help| Forms::of(&Rich::html(help.text, help.html))))
    }
}

fn completeness(code: &str) -> Completeness {
    match session::completeness(code) {
        session::Completeness::Complete => Completeness::Complete,
        session::Completeness::Incomplete => Completeness::Incomplete { indent: "    " },
        session::Completeness::Invalid => Completeness::Invalid,
    }
}

fn failure(outcome: &Outcome) -> Option<Failure> {
    let mut text = outcome.failure.as_ref()?.text.clone();
    if let Some(loss) = outcome.loss_message() {
        text += &format!("\n\n{loss} To run the earlier cells again, run a cell that holds just :replay");
    }
    Some(Failure::new(&text))
}

/// Saves an exercise cell as the answer, and returns the source to check. A notebook's untouched
/// starter must not replace work done elsewhere, so then the saved answer is checked.
fn share_answer(id: &str, source: &str, sink: Sink) -> Result<String> {
    let exercise = Catalogue::load()?.take(id)?;
    let workspace = Workspace::open()?;
    if !exercise.is_untouched(source) {
        workspace.replace(&exercise, &format!("{}\n", source.trim_end()))?;
        return Ok(source.into());
    }
    let saved = workspace.answer(&exercise)?;
    if saved.trim() != source.trim() {
        sink(Output::Notice(format!("This cell holds no answer of yours, so the saved one is checked:\n\n{saved}")));
    }
    Ok(saved)
}

/// Jupyter counts code points, and the session counts bytes.
fn byte_offset(code: &str, code_points: usize) -> usize {
    code.chars().take(code_points).map(char::len_utf8).sum()
}

fn code_points_before(code: &str, byte_offset: usize) -> Option<usize> {
    Some(code.get(..byte_offset)?.chars().count())
}
