//! Where the user wants kernels to run. The choice reaches cells and child processes in the environment.

use crate::report::error::{Error, Result};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DeviceChoice {
    /// A GPU if there is one, and otherwise the simulator.
    #[default]
    Auto,
    Gpu,
    Sim,
}

impl DeviceChoice {
    pub const VARIABLE: &str = "WARPBOOK_DEVICE";

    /// Case and surrounding space are ignored, and no text at all means `Auto`.
    pub fn parse(text: &str) -> Option<DeviceChoice> {
        match text.trim().to_lowercase().as_str() {
            "" | "auto" => Some(DeviceChoice::Auto),
            "gpu" => Some(DeviceChoice::Gpu),
            "sim" => Some(DeviceChoice::Sim),
            _ => None,
        }
    }

    pub fn from_environment() -> Result<DeviceChoice> {
        let text = std::env::var(DeviceChoice::VARIABLE).unwrap_or_default();
        DeviceChoice::parse(&text).ok_or_else(|| {
            let given = text.trim().to_lowercase();
            Error::other(format!("{} is `{given}`, but must be auto, gpu or sim", DeviceChoice::VARIABLE))
        })
    }

    /// The text that [`parse`](Self::parse) reads.
    pub fn name(self) -> &'static str {
        match self {
            DeviceChoice::Auto => "auto",
            DeviceChoice::Gpu => "gpu",
            DeviceChoice::Sim => "sim",
        }
    }
}
