//! Where kernels run, as `--device` or `WARPBOOK_DEVICE` chose.

use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Device {
    Auto,
    Gpu,
    Sim,
}

pub fn parse(text: &str) -> Result<Device, &'static str> {
    Device::from_str(Some(text.trim()).filter(|text| !text.is_empty()).unwrap_or("auto"), true)
        .map_err(|_| "it must be auto, gpu or sim")
}

impl Device {
    /// The choice travels to cells and child processes in the environment.
    pub fn chosen() -> Device {
        std::env::var("WARPBOOK_DEVICE").ok().and_then(|text| parse(&text).ok()).unwrap_or(Device::Auto)
    }
}
