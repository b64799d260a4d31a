//! Tells someone who is waiting how far a long simulation has got.

use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};
use warpbook::internal::lock;

const EVERY: Duration = Duration::from_secs(5);
/// A log has no room for more.
const EVERY_IN_A_LOG: Duration = Duration::from_secs(20);

#[derive(Default)]
struct Shared {
    block: AtomicU64,
    launches: AtomicU64,
    running: Mutex<Option<Running>>,
}

struct Running {
    kernel: String,
    blocks: u64,
}

#[derive(Default)]
pub struct Progress(Arc<Shared>);

/// The launch is shown for as long as this lives.
pub struct Shown(Arc<Shared>);

impl Drop for Shown {
    fn drop(&mut self) {
        *lock(&self.0.running) = None;
    }
}

impl Progress {
    pub fn on_stderr() -> Progress {
        let progress = Progress::default();
        let shared = Arc::downgrade(&progress.0);
        // Where no thread can be started, the run goes on in silence.
        let _ = std::thread::Builder::new().spawn(move || tell(&shared));
        progress
    }

    pub fn block(&self) -> &AtomicU64 {
        &self.0.block
    }

    pub fn show(&self, kernel: &Rc<str>, blocks: u64) -> Shown {
        self.0.launches.fetch_add(1, Ordering::Relaxed);
        *lock(&self.0.running) = Some(Running { kernel: kernel.to_string(), blocks });
        Shown(self.0.clone())
    }
}

fn tell(shared: &Weak<Shared>) {
    let pause = if std::io::IsTerminal::is_terminal(&std::io::stderr()) { EVERY } else { EVERY_IN_A_LOG };
    let start = Instant::now();
    std::thread::sleep(EVERY);
    while let Some(shared) = shared.upgrade() {
        if let Some(Running { kernel, blocks }) = &*lock(&shared.running) {
            let launch = shared.launches.load(Ordering::Relaxed);
            let block = shared.block.load(Ordering::Relaxed);
            eprintln!(
                "simulating launch {launch}, `{kernel}`: block {block} of {blocks} ({} s so far)",
                start.elapsed().as_secs()
            );
        }
        std::thread::sleep(pause);
    }
}
