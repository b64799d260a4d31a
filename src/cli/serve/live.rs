//! One lesson's session in the live book: its queue of cells, and the log of what they gave.

use crate::cli::course::{Cell, Output, Recordings};
use crate::cli::desk::Desk;
use crate::cli::host::files;
use crate::cli::session::Outcome;
use anyhow::Result;
use serde_json::{Value, json};
use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};
use warpbook::internal::lock;

/// Shorter than the page's time limit, and than most proxies'.
const LONG_POLL: Duration = Duration::from_secs(25);

pub struct Job {
    pub index: usize,
    pub cell: Cell,
}

#[derive(Default)]
struct State {
    /// Changes when the session is reset, which starts the log afresh.
    epoch: String,
    log: Vec<(u64, Value)>,
    next: u64,
    queue: VecDeque<Job>,
    /// The code cells that the session has run or will run.
    planned: HashMap<usize, Cell>,
    has_thread: bool,
}

pub struct Live {
    state: Mutex<State>,
    work: Condvar,
    news: tokio::sync::Notify,
    interrupt: Arc<AtomicBool>,
    recordings: Arc<Recordings>,
    idle: Duration,
}

impl State {
    fn log(&mut self, event: Value) {
        if event["type"] == "start" {
            self.log.retain(|(_, old)| old["cell"] != event["cell"] || old["type"] == "restarted");
        }
        self.next += 1;
        self.log.push((self.next, event));
    }

    fn skip(&mut self, which: impl Fn(&Job) -> bool) {
        let skipped: VecDeque<_>;
        (skipped, self.queue) = std::mem::take(&mut self.queue).into_iter().partition(which);
        for job in skipped {
            self.planned.remove(&job.index);
            self.log(json!({"type": "done", "cell": job.index, "status": "skipped"}));
        }
    }

    fn lose_variables(&mut self, cell: Option<usize>, message: &str) {
        self.planned.clear();
        self.log(json!({"type": "restarted", "cell": cell, "message": message}));
    }

    fn show(&mut self, cell: usize, output: &Output) {
        self.log(match output {
            Output::Stdout(text) => json!({"type": "text", "cell": cell, "stream": "stdout", "text": text}),
            Output::Stderr(text) => json!({"type": "text", "cell": cell, "stream": "stderr", "text": text}),
            other => json!({"type": "html", "cell": cell, "html": other.to_html()}),
        });
    }

    fn finish(&mut self, job: &Job, outcome: &Outcome) {
        outcome.failure.iter().for_each(|why| self.show(job.index, &Output::Error(why.clone())));
        self.log(json!({"type": "done", "cell": job.index, "status": if outcome.failure.is_some() { "error" } else { "ok" }}));
        if outcome.failure.is_some() && !job.cell.is_exercise() {
            self.planned.remove(&job.index);
            self.skip(|waiting| !waiting.cell.is_exercise());
        }
        outcome.loss_message().into_iter().for_each(|message| self.lose_variables(Some(job.index), &message));
    }
}

impl Live {
    pub fn new(recordings: Arc<Recordings>, idle: Duration) -> Arc<Live> {
        let (work, news, interrupt) = Default::default();
        Arc::new(Live {
            state: Mutex::new(State { epoch: files::token(), ..State::default() }),
            work,
            news,
            interrupt,
            recordings,
            idle,
        })
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut lock(&self.state));
        self.news.notify_waiters();
        self.work.notify_all();
        result
    }

    /// Runs the last job, after the earlier ones from the first that has not run in this form.
    pub fn run(self: &Arc<Live>, jobs: Vec<Job>, all: bool) -> Result<()> {
        self.change(|state| {
            if !state.has_thread {
                let live = self.clone();
                std::thread::Builder::new().spawn(move || live.work_until_idle())?;
                state.has_thread = true;
            }
            let first_new = jobs
                .iter()
                .position(|job| all || state.planned.get(&job.index) != Some(&job.cell))
                .unwrap_or(jobs.len().saturating_sub(1));
            for job in jobs.into_iter().skip(first_new) {
                state.log(json!({"type": "queued", "cell": job.index}));
                state.planned.insert(job.index, job.cell.clone());
                state.queue.push_back(job);
            }
            Ok(())
        })
    }

    pub fn stop(&self) {
        self.change(|state| {
            state.skip(|_| true);
            self.interrupt.store(true, Ordering::Relaxed);
        });
    }

    pub fn restart(&self) {
        self.change(|state| {
            *state = State { epoch: files::token(), has_thread: state.has_thread, ..State::default() };
            self.interrupt.store(true, Ordering::Relaxed);
        });
    }

    /// After a restart, gives the session a moment to remove its folder.
    pub fn wait_until_closed(&self) {
        let _ = self.work.wait_timeout_while(lock(&self.state), Duration::from_secs(3), |state| state.has_thread);
    }

    /// Waits until there is something new, or for a while.
    pub async fn events(&self, epoch: &str, after: u64) -> Value {
        let deadline = Instant::now() + LONG_POLL;
        loop {
            let woken = self.news.notified();
            {
                let state = lock(&self.state);
                let after = if state.epoch == epoch { after } else { 0 };
                if state.epoch != epoch || state.next > after || Instant::now() >= deadline {
                    let events: Vec<_> =
                        state.log.iter().filter(|(number, _)| *number > after).map(|(_, event)| event).collect();
                    return json!({"epoch": state.epoch, "next": state.next, "events": events});
                }
            }
            let _ = tokio::time::timeout_at(deadline.into(), woken).await;
        }
    }

    /// The session, and with it any GPU memory, lasts as long as this does.
    fn work_until_idle(&self) {
        let (mut session, mut epoch) = (None::<Desk>, lock(&self.state).epoch.clone());
        loop {
            drop(self.work.wait_timeout_while(lock(&self.state), self.idle, |state| {
                state.queue.is_empty() && state.epoch == epoch
            }));
            let job = self.change(|state| {
                if std::mem::replace(&mut epoch, state.epoch.clone()) != state.epoch {
                    session = None;
                }
                let Some(job) = state.queue.pop_front() else {
                    if session.take().is_some() {
                        state.lose_variables(
                            None,
                            "The session was idle, so it was closed to free its memory. Its variables are gone.",
                        );
                    }
                    state.has_thread = false;
                    return None;
                };
                self.interrupt.store(false, Ordering::Relaxed);
                state.log(json!({"type": "start", "cell": job.index}));
                Some(job)
            });
            let Some(job) = job else { return };
            let unless_reset =
                |change: &dyn Fn(&mut State)| self.change(|state| (state.epoch == epoch).then(|| change(state)));
            let outcome = match session.take().map_or_else(|| Desk::new(&self.recordings, self.interrupt.clone()), Ok) {
                Ok(opened) => session
                    .insert(opened)
                    .run(&job.cell, &mut |output| _ = unless_reset(&|state| state.show(job.index, &output))),
                Err(why) => Outcome::failed(format!("{why:#}")),
            };
            unless_reset(&|state| state.finish(&job, &outcome));
        }
    }
}
