//! Answers the shell socket's requests, one at a time.
//!
//! Every request is answered in the same way: the kernel says that it is busy, does the work,
//! replies, and says that it is idle. A client knows from the last of these that it has all the output.

use super::editing;
use super::execute::Executor;
use super::messages::{Activity, Broadcast, Comms, Execution, History, Outgoing, Refusal, Reply, Success};
use super::requests::{Incoming, Request};
use crate::cli::course::Source;
use crate::cli::course::nbformat::Empty;
use crate::cli::desk::{self, Desk};
use anyhow::Result;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::time::Duration;
use tokio::sync::mpsc::Sender;

/// "Run all" sends its cells together. A request that comes after a longer gap is not one of them.
const QUEUE_GAP: Duration = Duration::from_millis(50);

pub fn answer_all(requests: Receiver<Incoming>, outgoing: Sender<Outgoing>, interrupt: Arc<AtomicBool>) -> Result<()> {
    let recorded = desk::open_course(&Source::default())?.recorded()?;
    let mut desk = Desk::new(&recorded, interrupt.clone())?;
    desk.session.warm_up();
    let mut shell = Shell { executor: Executor::new(desk), requests, behind_a_failure: VecDeque::new(), interrupt };
    while let Some(turn) = shell.next_turn()
        && !outgoing.is_closed()
    {
        // Sending fails only while the kernel shuts down.
        shell.answer(&turn, &|message| drop(outgoing.blocking_send(message)));
        if matches!(turn.incoming.request, Request::Shutdown(_)) {
            break;
        }
    }
    Ok(())
}

struct Turn {
    incoming: Incoming,
    /// If it is a cell, it is not run.
    is_behind_a_failure: bool,
}

struct Shell {
    executor: Executor,
    requests: Receiver<Incoming>,
    /// The requests that were waiting when a cell failed.
    behind_a_failure: VecDeque<Incoming>,
    interrupt: Arc<AtomicBool>,
}

impl Shell {
    fn next_turn(&mut self) -> Option<Turn> {
        Some(match self.behind_a_failure.pop_front() {
            Some(incoming) => Turn { incoming, is_behind_a_failure: true },
            None => Turn { incoming: self.requests.recv().ok()?, is_behind_a_failure: false },
        })
    }

    fn answer(&mut self, turn: &Turn, send: &dyn Fn(Outgoing)) {
        let envelope = &turn.incoming.envelope;
        let broadcast = |news: Broadcast| send(Outgoing::Broadcast(news.about(Some(envelope))));
        // Before "busy", as a client may answer that with an interrupt.
        self.interrupt.store(false, Ordering::Relaxed);
        broadcast(Broadcast::Status { execution_state: Activity::Busy });
        if let Some(reply) = self.reply(turn, &broadcast).and_then(|reply| reply.to(envelope)) {
            send(Outgoing::Reply(reply));
        }
        broadcast(Broadcast::Status { execution_state: Activity::Idle });
    }

    fn reply(&mut self, turn: &Turn, broadcast: &dyn Fn(Broadcast)) -> Option<Reply> {
        let execution_count = self.executor.count;
        let session = &mut self.executor.desk.session;
        Some(match &turn.incoming.request {
            Request::Execute(_) if turn.is_behind_a_failure => Reply::Execute(Execution::Aborted { execution_count }),
            Request::Execute(asked) => {
                let execution = self.executor.execute(asked, turn.incoming.cell_id().as_ref(), broadcast);
                if matches!(execution, Execution::Error { .. }) && asked.stop_on_error && !asked.silent {
                    // Before the reply goes, so that a cell sent in answer to it still runs.
                    self.take_waiting();
                }
                Reply::Execute(execution)
            }
            Request::Complete(asked) => Reply::Complete(Success::Ok(editing::complete(session, asked))),
            Request::Inspect(asked) => Reply::Inspect(Success::Ok(editing::inspect(session, asked))),
            Request::IsComplete(asked) => Reply::IsComplete(editing::completeness(&asked.code)),
            Request::History(query) => {
                Reply::History(Success::Ok(History { history: self.executor.inputs.answer(query) }))
            }
            Request::KernelInfo => Reply::kernel_info(),
            Request::CommInfo => Reply::CommInfo(Success::Ok(Comms { comms: Empty {} })),
            Request::CommOpen(comm) => {
                // There is no target to open it with, and the client must not go on believing in it.
                broadcast(Broadcast::CommClose { comm_id: comm.comm_id.clone(), data: Empty {} });
                return None;
            }
            Request::Shutdown(asked) => Reply::shutdown(asked),
            // Every reply to a cell has the count, whatever its status.
            Request::Malformed(_) if turn.incoming.envelope.header.msg_type == "execute_request" => {
                Reply::Execute(Execution::Error { failure: turn.incoming.refusal("shell"), execution_count })
            }
            Request::Interrupt | Request::Malformed(_) | Request::Unsupported => {
                Reply::Refused(Refusal::Error(turn.incoming.refusal("shell")))
            }
        })
    }

    fn take_waiting(&mut self) {
        while let Ok(incoming) = self.requests.recv_timeout(QUEUE_GAP) {
            self.behind_a_failure.push_back(incoming);
        }
    }
}
