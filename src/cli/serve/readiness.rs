//! Sets the machine up while the book is already open, and says how far that has come.

use crate::cli::desk;
use crate::cli::setup::Setup;
use serde::Serialize;
use std::sync::Mutex;
use warpbook::Devices;
use warpbook::internal::lock;

#[derive(Clone, Default, Serialize)]
pub struct Readiness {
    setup: Stage,
    /// The present step, why no GPU is in use, or why set-up failed.
    message: String,
    /// A name to show, once set-up is done.
    device: Option<String>,
    is_simulator: bool,
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "lowercase")]
enum Stage {
    #[default]
    Working,
    Ready,
    Failed,
}

impl Readiness {
    fn ready(devices: Devices) -> Readiness {
        let card = devices.gpus.first();
        Readiness {
            setup: Stage::Ready,
            message: devices.why_none.unwrap_or_default(),
            device: Some(card.map_or("Simulator", |card| &card.name).into()),
            is_simulator: card.is_none(),
        }
    }

    fn failed(why: &anyhow::Error) -> Readiness {
        Readiness { setup: Stage::Failed, message: format!("{why:#}"), ..Readiness::default() }
    }
}

/// Returns when set-up has ended, well or badly. Until then it keeps `readiness` up to date.
pub fn prepare(readiness: &Mutex<Readiness>) {
    let progress = |news: &str| {
        eprintln!("{news}");
        lock(readiness).message = news.into();
    };
    let devices = desk::prepare(&Setup::new(&progress)).and_then(|_| Ok(warpbook::devices()?));
    *lock(readiness) = match devices {
        Ok(devices) => Readiness::ready(devices),
        Err(why) => {
            eprintln!("error: {why:#}");
            Readiness::failed(&why)
        }
    };
}
