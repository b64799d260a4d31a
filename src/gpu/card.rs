//! What a device is, and what it allows.

use super::Gpu;
use crate::cuda;
use crate::device::card::Card;
use crate::device::limits::Limits;
use crate::platform::choice::DeviceChoice;
use crate::report::error::Result;
use crate::report::{Rich, Show};
use serde::Serialize;

/// The result of [`devices`].
#[derive(Clone, Serialize)]
#[non_exhaustive]
pub struct Devices {
    /// Every visible GPU.
    pub gpus: Vec<Card>,
    /// The rest are given only when there is none.
    pub why_none: Option<String>,
    pub simulator: Option<Limits>,
    pub recorded: Option<Card>,
}

/// Every visible GPU. With none, the simulator's limits and a recorded card.
pub fn devices() -> Result<Devices> {
    let choice = DeviceChoice::from_environment().unwrap_or_default();
    let why = match cuda::count() {
        _ if choice == DeviceChoice::Sim => "the simulator was chosen".into(),
        Ok(count) => {
            return Ok(Devices {
                gpus: (0..count).map(cuda::card).collect::<Result<_>>()?,
                why_none: None,
                simulator: None,
                recorded: None,
            });
        }
        Err(why) if choice == DeviceChoice::Gpu => return Err(why),
        Err(why) => why.to_string(),
    };
    Ok(Devices {
        gpus: Vec::new(),
        why_none: Some(why),
        simulator: Some(Limits::SIMULATOR),
        recorded: Gpu::simulator().card().ok(),
    })
}

impl Show for Devices {
    fn outputs(&self) -> Vec<Rich> {
        let mut outputs = Vec::new();
        if let Some(why) = &self.why_none {
            outputs.push(Rich::note(&format!("No GPU is in use: {why}.")));
        }
        for (index, card) in self.gpus.iter().enumerate() {
            outputs.extend(Card { name: format!("GPU {index}: {}", card.name), ..card.clone() }.outputs());
        }
        outputs.extend(self.simulator.iter().flat_map(Show::outputs));
        outputs.extend(self.recorded.iter().flat_map(Show::outputs));
        outputs
    }
}

crate::report::shown!(Devices);
crate::platform::display::evcxr_display!(Devices);
