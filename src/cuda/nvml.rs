//! NVML, the driver's monitoring library. It is started once, when first needed.

use crate::report::error::{Error, Result};
use nvml_wrapper::Nvml;
use std::sync::OnceLock;

pub fn nvml() -> Result<&'static Nvml> {
    static NVML: OnceLock<Result<Nvml, String>> = OnceLock::new();
    let start = || Nvml::builder().lib_path("libnvidia-ml.so.1".as_ref()).init().map_err(|error| error.to_string());
    NVML.get_or_init(start)
        .as_ref()
        .map_err(|why| Error::Device(format!("NVML, the driver's monitoring library, is not available: {why}")))
}

/// Such as `550.54.15`.
pub fn driver_release() -> Option<String> {
    nvml().ok()?.sys_driver_version().ok()
}
