//! One lesson's session in the live book, and the thread that runs its cells.
//!
//! Requests only change the [`Queue`], so they never wait for a cell. The thread starts with the
//! first job and ends when it has been idle for a while. The session, and with it any GPU memory,
//! lasts as long as the thread does.

use super::events::{Batch, Event};
use super::queue::{Job, Queue, Rerun, Turn};
use crate::cli::course::Cell;
use crate::cli::desk::Desk;
use crate::cli::session::{CellId, Outcome};
use anyhow::Result;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};
use warpbook::internal::{Recorded, lock};

/// Shorter than the page's time limit, and than most proxies'.
const LONG_POLL: Duration = Duration::from_secs(25);
const TIME_TO_CLOSE: Duration = Duration::from_secs(3);
const CLOSED_WHEN_IDLE: &str = "The session was idle, so it was closed to free its memory. Its variables are gone.";

pub struct Live {
    state: Mutex<State>,
    /// Wakes the thread after a change.
    work: Condvar,
    /// Wakes the polls after a change.
    news: tokio::sync::Notify,
    interrupt: Arc<AtomicBool>,
    recorded: Arc<Recorded>,
    idle: Duration,
}

struct State {
    queue: Queue,
    has_thread: bool,
}

impl Live {
    pub fn new(recorded: Arc<Recorded>, idle: Duration) -> Arc<Live> {
        Arc::new(Live {
            state: Mutex::new(State { queue: Queue::new(), has_thread: false }),
            work: Condvar::new(),
            news: tokio::sync::Notify::new(),
            interrupt: Arc::default(),
            recorded,
            idle,
        })
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut lock(&self.state));
        self.news.notify_waiters();
        self.work.notify_all();
        result
    }

    pub fn run(self: &Arc<Live>, jobs: Vec<Job>, rerun: Rerun) -> Result<()> {
        self.change(|state| {
            if !state.has_thread {
                let worker = Worker { live: self.clone(), desk: None, epoch: state.queue.log.epoch.clone() };
                std::thread::Builder::new().spawn(move || worker.work_until_idle())?;
                state.has_thread = true;
            }
            state.queue.add(jobs, rerun);
            Ok(())
        })
    }

    /// Set-up has ended, so Rust need not be held back any more.
    pub fn release_rust(&self) {
        self.change(|state| state.queue.holds_rust = false);
    }

    pub fn stop(&self) {
        self.change(|state| {
            state.queue.skip(|_| true);
            self.interrupt.store(true, Ordering::Relaxed);
        });
    }

    pub fn restart(&self) {
        self.change(|state| {
            state.queue.reset();
            self.interrupt.store(true, Ordering::Relaxed);
        });
    }

    /// After a restart, gives the session a moment to remove its folder.
    pub fn wait_until_closed(&self) {
        drop(self.work.wait_timeout_while(lock(&self.state), TIME_TO_CLOSE, |state| state.has_thread));
    }

    /// Waits until there is something new, or for a while.
    pub async fn events(&self, epoch: &str, after: u64) -> Batch {
        let deadline = Instant::now() + LONG_POLL;
        loop {
            // Before we look, or a change just after the look would be missed.
            let woken = self.news.notified();
            let has_news = lock(&self.state).queue.log.has_news(epoch, after);
            if has_news || Instant::now() >= deadline {
                return lock(&self.state).queue.log.since(epoch, after);
            }
            let _ = tokio::time::timeout_at(deadline.into(), woken).await;
        }
    }
}

/// What the thread owns.
struct Worker {
    live: Arc<Live>,
    /// Opened by the first cell.
    desk: Option<Desk>,
    /// The log that `desk` belongs to. When the queue has another, the session has been reset.
    epoch: String,
}

enum Next {
    Run(Turn),
    /// There are jobs, but all are held back.
    Wait,
    End,
}

impl Worker {
    fn work_until_idle(mut self) {
        let live = self.live.clone();
        loop {
            let has_nothing_to_do = |state: &mut State| !state.queue.can_start() && state.queue.log.epoch == self.epoch;
            drop(live.work.wait_timeout_while(lock(&live.state), live.idle, has_nothing_to_do));
            match live.change(|state| self.next(state)) {
                Next::Run(turn) => self.take(&turn),
                Next::Wait => {}
                Next::End => return,
            }
        }
    }

    fn next(&mut self, state: &mut State) -> Next {
        if state.queue.log.epoch != self.epoch {
            self.epoch = state.queue.log.epoch.clone();
            self.desk = None;
        }
        if let Some(turn) = state.queue.start_next() {
            self.live.interrupt.store(false, Ordering::Relaxed);
            return Next::Run(turn);
        }
        if !state.queue.is_empty() {
            return Next::Wait;
        }
        if self.desk.take().is_some() {
            state.queue.lose_variables(None, CLOSED_WHEN_IDLE.into());
        }
        state.has_thread = false;
        Next::End
    }

    fn take(&mut self, turn: &Turn) {
        let outcome = if turn.is_trial {
            self.run_on(&mut None, turn.job.index, &turn.job.cell)
        } else {
            let mut desk = self.desk.take();
            let outcome = self.run_on(&mut desk, turn.job.index, &turn.job.cell);
            self.desk = desk;
            outcome
        };
        self.unless_reset(|queue| queue.finish(turn, &outcome));
    }

    /// Opens the desk first, if need be.
    fn run_on(&self, desk: &mut Option<Desk>, index: usize, cell: &Cell) -> Outcome {
        let desk = match desk {
            Some(desk) => desk,
            None => match Desk::new(&self.live.recorded, self.live.interrupt.clone()) {
                Ok(opened) => desk.insert(opened),
                Err(why) => return Outcome::failed(format!("{why:#}")),
            },
        };
        let id = CellId(index.to_string());
        desk.run(Some(&id), cell, &mut |output| self.unless_reset(|queue| queue.log.add(Event::output(index, output))))
    }

    /// What a cell of an earlier session gives must not reach the new log.
    fn unless_reset(&self, change: impl FnOnce(&mut Queue)) {
        self.live.change(|state| {
            if state.queue.log.epoch == self.epoch {
                change(&mut state.queue);
            }
        });
    }
}
