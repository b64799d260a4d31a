//! Chooses a copy of NVRTC: `WARPBOOK_NVRTC` if that is set, or else the first that suits, of ours and the system's.

use super::library::Nvrtc;
use crate::platform::home::Wheels;
use crate::platform::library::{system_libraries, toolkits};
use crate::platform::lock;
use crate::report::error::{Error, Result};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Need {
    architecture: u32,
    driver_major: Option<i32>,
}

struct Known {
    /// None is ever unloaded.
    loaded: Vec<&'static Nvrtc>,
    /// A choice stands, since a confined compiler cannot look through the folders again.
    chosen: BTreeMap<Need, &'static Nvrtc>,
}

static KNOWN: Mutex<Known> = Mutex::new(Known { loaded: Vec::new(), chosen: BTreeMap::new() });

pub fn suited_to(architecture: u32, driver_major: Option<i32>) -> Result<&'static Nvrtc> {
    let need = Need { architecture, driver_major };
    let mut known = lock(&KNOWN);
    if let Some(nvrtc) = known.chosen.get(&need) {
        return Ok(nvrtc);
    }
    let nvrtc = known.search(need)?;
    known.chosen.insert(need, nvrtc);
    Ok(nvrtc)
}

impl Known {
    fn search(&mut self, need: Need) -> Result<&'static Nvrtc> {
        let mut unsuitable = None;
        for path in candidates() {
            let Some(nvrtc) = self.load(&path) else { continue };
            // A cubin runs on any driver of the same major version.
            if nvrtc.can_target(need.architecture) && need.driver_major.is_none_or(|major| nvrtc.version.major <= major)
            {
                return Ok(nvrtc);
            }
            unsuitable = Some(nvrtc.version);
        }
        let architecture = need.architecture;
        Err(Error::Device(match unsuitable {
            Some(version) => format!(
                "NVRTC {version} cannot target this card (sm_{architecture}) with this driver. Where there is a network, \
                 run `warpbook setup --card sm_{architecture}`, adding `--driver 11` for a driver older than CUDA 12. \
                 Or load a CUDA module that can"
            ),
            None => "NVIDIA's compiler, NVRTC, was not found. Run `warpbook setup`, or set CUDA_HOME to a CUDA toolkit"
                .into(),
        }))
    }

    fn load(&mut self, path: &Path) -> Option<&'static Nvrtc> {
        if let Some(nvrtc) = self.loaded.iter().find(|nvrtc| nvrtc.path == path) {
            return Some(nvrtc);
        }
        let mut nvrtc = Nvrtc::load(path)?;
        nvrtc.includes = header_folders(&nvrtc);
        let nvrtc = Box::leak(Box::new(nvrtc));
        self.loaded.push(nvrtc);
        Some(nvrtc)
    }
}

fn candidates() -> Vec<PathBuf> {
    if let Some(path) = std::env::var_os("WARPBOOK_NVRTC") {
        return vec![path.into()];
    }
    let ours = [Wheels::NVRTC, Wheels::NVRTC_11].map(|wheels| wheels.library("cuda_nvrtc", "nvrtc"));
    ours.into_iter().flatten().chain(system_libraries("nvrtc")).collect()
}

/// Those beside the library, as in a wheel or a toolkit, come first.
fn header_folders(nvrtc: &Nvrtc) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    if let Some(folder) = nvrtc.path.parent().filter(|folder| folder.is_absolute()) {
        let beside = ["../../cuda_runtime/include", "../../cuda_cccl/include", "../include", "../include/cccl"];
        folders.extend(beside.map(|relative| folder.join(relative)));
    }
    folders.retain(|folder| folder.is_dir());
    let tensor_headers = match nvrtc.version.major {
        11 => Some(Wheels::TENSOR_HEADERS_11),
        12 => Some(Wheels::TENSOR_HEADERS),
        _ => None,
    };
    // It need not be there yet: set-up may install it while a session runs.
    folders.extend(tensor_headers.map(|wheels| wheels.folder().join("nvidia/cuda_nvcc/include")));
    let in_toolkits = toolkits().flat_map(|toolkit| [toolkit.join("include"), toolkit.join("include/cccl")]);
    folders.extend(in_toolkits.filter(|folder| folder.is_dir()));
    folders
}
