//! One thread owns the database, and handlers send it errands.
//!
//! All the errands that are waiting share one transaction, so a slow disk is synced once for a crowd. No errand is
//! answered until that transaction is committed: a learner deletes their copy of a report when they hear back.

use crate::cli::class::store::Store;
use crate::cli::host::web::Refusal;
use anyhow::{Result, anyhow};
use std::sync::mpsc;

/// Does its part of a transaction.
type Errand = Box<dyn FnOnce(&Store) -> HeldReply + Send>;

/// Gives an errand's result to its handler. If it is dropped instead, the handler sees an error.
type HeldReply = Box<dyn FnOnce()>;

pub struct Keeper {
    errands: mpsc::Sender<Errand>,
}

impl Keeper {
    pub fn start(store: Store) -> Result<Keeper> {
        let (errands, waiting) = mpsc::channel();
        std::thread::Builder::new().spawn(move || keep(&store, &waiting))?;
        Ok(Keeper { errands })
    }

    /// Returns once `work`'s changes are on the disk.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Store) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (sender, reply) = tokio::sync::oneshot::channel();
        let errand: Errand = Box::new(|store| {
            let result = work(store);
            // Sending fails only if the client has gone.
            Box::new(|| drop(sender.send(result)))
        });
        // If the thread has ended, this drops the errand, which the next line reports.
        let _ = self.errands.send(errand);
        reply.await.map_err(|_| anyhow!("the database cannot be written"))?
    }
}

fn keep(store: &Store, waiting: &mpsc::Receiver<Errand>) {
    while let Ok(first) = waiting.recv() {
        let mut batch = vec![first];
        batch.extend(waiting.try_iter());
        if let Err(why) = commit_then_reply(store, batch) {
            eprintln!(
                "error: the database cannot be written, so learners will keep their reports and try again: {why:#}"
            );
        }
    }
}

fn commit_then_reply(store: &Store, batch: Vec<Errand>) -> Result<()> {
    let mut replies = Vec::new();
    store.together(|| {
        for errand in batch {
            replies.push(errand(store));
        }
    })?;
    for reply in replies {
        reply();
    }
    Ok(())
}
