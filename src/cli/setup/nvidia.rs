//! Chooses the NVRTC and cuBLAS that suit the simulator, a card and its driver.

use super::{Setup, glibc, is_ready, require_linux};
use anyhow::{Context, Result, bail, ensure};
use warpbook::Card;
use warpbook::internal::{Wheels, driver_version, has_cublas, nvrtc_version, nvrtc_version_for};

/// Cards of one compute capability, by a part of their names.
struct Generation {
    architecture: u32,
    cards: &'static [&'static str],
}

const GENERATIONS: [Generation; 14] = [
    Generation { architecture: 20, cards: &["m2090"] },
    Generation { architecture: 35, cards: &["k20", "k40"] },
    Generation { architecture: 37, cards: &["k80"] },
    Generation { architecture: 52, cards: &["m40", "m60"] },
    Generation { architecture: 60, cards: &["p100"] },
    Generation { architecture: 61, cards: &["p40", "1080"] },
    Generation { architecture: 70, cards: &["v100"] },
    Generation { architecture: 75, cards: &["t4", "2080"] },
    Generation { architecture: 80, cards: &["a100", "a30"] },
    Generation { architecture: 86, cards: &["a40", "a10", "3090"] },
    Generation { architecture: 89, cards: &["l40", "l4", "4090"] },
    Generation { architecture: 90, cards: &["h100", "h200"] },
    Generation { architecture: 100, cards: &["b100", "b200"] },
    Generation { architecture: 120, cards: &["5090"] },
];

/// A card that is not in this machine.
#[derive(clap::Args)]
pub struct Wanted {
    /// Fetch the NVRTC for a card elsewhere, such as k80, v100 or sm_61
    #[arg(long, value_name = "CARD")]
    card: Option<String>,
    /// The CUDA version of that card's driver, such as 11
    #[arg(long, value_name = "MAJOR", requires = "card")]
    driver: Option<i32>,
    /// Also fetch cuBLAS (about 600 MB)
    #[arg(long)]
    cublas: bool,
}

/// Such as 70 for "Tesla V100" or "sm_70".
pub fn capability_of(card: &str) -> Option<u32> {
    let name = card.to_lowercase().replace([' ', '-', '.'], "");
    // An A4000 is not an A40.
    let is_named = |known: &&str| name.split_once(known).is_some_and(|(_, rest)| !rest.starts_with('0'));
    let known = || GENERATIONS.iter().find(|each| each.cards.iter().any(is_named)).map(|found| found.architecture);
    name.strip_prefix("sm_").and_then(|digits| digits.parse().ok()).or_else(known)
}

pub fn architecture_named(card: &str) -> Result<u32> {
    let number = capability_of(card)
        .with_context(|| format!("the card `{card}` is not known by name: give its compute capability, as in sm_86"))?;
    ensure!(
        number >= 35,
        "{card} has compute capability {}.{}, and the oldest that any supported NVRTC can target is 3.5. Use the simulator",
        number / 10,
        number % 10
    );
    Ok(number)
}

pub fn architecture(card: &Card) -> u32 {
    card.compute_capability.0 * 10 + card.compute_capability.1
}

/// Stands for a card that is not known by name. Most are newer than Volta.
const USUAL_ARCHITECTURE: u32 = 90;
const FIRST_WITH_TENSOR_CORES: u32 = 70;
/// NVIDIA's wheels of cuBLAS need this from 12.8 on.
const GLIBC_FOR_NEW_CUBLAS: [u32; 2] = [2, 27];

/// What is known of the GPU that a job will meet.
#[derive(Clone, Copy)]
pub struct NodeGpu<'a> {
    pub card: Option<&'a str>,
    pub driver_major: Option<i32>,
}

struct Suited {
    nvrtc: Wheels,
    /// `None` for a card with no tensor cores.
    tensor_headers: Option<Wheels>,
    cublas: Wheels,
}

fn suited_to(architecture: u32, driver_major: Option<i32>) -> Suited {
    let if_tensor_cores = |headers| (architecture >= FIRST_WITH_TENSOR_CORES).then_some(headers);
    let is_old = architecture < 50 || driver_major.is_some_and(|major| major < 12);
    if is_old {
        let tensor_headers = if_tensor_cores(Wheels::TENSOR_HEADERS_11);
        Suited { nvrtc: Wheels::NVRTC_11, tensor_headers, cublas: Wheels::CUBLAS_11 }
    } else {
        let cublas = if has_an_old_glibc() { Wheels::CUBLAS_OLD_GLIBC } else { Wheels::CUBLAS };
        Suited { nvrtc: Wheels::NVRTC, tensor_headers: if_tensor_cores(Wheels::TENSOR_HEADERS), cublas }
    }
}

fn has_an_old_glibc() -> bool {
    let Ok(name) = glibc() else { return false };
    let numbers: Vec<u32> = name.split([' ', '.']).filter_map(|word| word.parse().ok()).collect();
    numbers[..] < GLIBC_FOR_NEW_CUBLAS[..]
}

impl Wanted {
    pub(super) fn wheels(&self) -> Result<Vec<Wheels>> {
        let architecture = self.card.as_deref().map(architecture_named).transpose()?;
        let suited = suited_to(architecture.unwrap_or(USUAL_ARCHITECTURE), self.driver);
        let mut wheels = Vec::new();
        if architecture.is_some() {
            wheels.push(suited.nvrtc);
            wheels.extend(suited.tensor_headers);
        }
        if self.cublas {
            wheels.push(suited.cublas);
        }
        Ok(wheels)
    }
}

pub fn is_installed() -> bool {
    is_ready(&Wheels::NVRTC.folder())
}

impl Setup<'_> {
    pub fn card(&self, wanted: &Wanted) -> Result<()> {
        require_linux()?;
        wanted.wheels()?.iter().try_for_each(|wheels| self.wheels(wheels))
    }

    /// Compute nodes may have no network, so all that a job's GPU needs is fetched before it is submitted.
    /// A failure stops nothing, as the node's CUDA module may have the same.
    pub fn for_a_node(&self, gpu: Option<NodeGpu>) -> Result<()> {
        let Some(gpu) = gpu else { return Ok(()) };
        let known_card = gpu.card.filter(|card| capability_of(card).is_some());
        let architecture = known_card.map_or(Ok(USUAL_ARCHITECTURE), architecture_named)?;
        let suited = suited_to(architecture, gpu.driver_major);
        self.try_wheels(&suited.nvrtc);
        if !self.offline {
            self.try_wheels(&suited.cublas);
            suited.tensor_headers.iter().for_each(|headers| self.try_wheels(headers));
        }
        Ok(())
    }

    /// `mma.h`, for the GPU here. No lesson needs it, so other commands do not wait for it.
    pub fn tensor_headers(&self) -> Result<()> {
        let Some(card) = warpbook::devices()?.gpus.into_iter().next() else { return Ok(()) };
        let suited = suited_to(architecture(&card), Some(driver_version()?.major));
        if let Some(headers) = suited.tensor_headers.filter(|_| !self.offline) {
            self.try_wheels(&headers);
        }
        Ok(())
    }

    /// Much works without them, and what needs them says so again.
    fn try_wheels(&self, wheels: &Wheels) {
        if let Err(why) = self.wheels(wheels) {
            self.step(&format!("{why:#}"));
        }
    }

    /// The simulator's NVRTC. The system's will do when ours cannot be had.
    pub fn nvrtc(&self) -> Result<()> {
        require_linux()?;
        if std::env::var_os("WARPBOOK_NVRTC").is_some() {
            return Ok(());
        }
        let Err(why) = self.wheels(&Wheels::NVRTC) else { return Ok(()) };
        match nvrtc_version() {
            Ok(_) if self.offline => {}
            Ok(version) => {
                self.step(&format!("using the system's NVRTC {version}, as ours could not be installed: {why:#}"))
            }
            Err(_) => bail!(
                "NVIDIA's compiler, NVRTC, could not be installed, and the system has none (is a CUDA module loaded?): {why:#}"
            ),
        }
        Ok(())
    }

    /// That, and whatever the GPU here lacks.
    pub fn nvidia(&self) -> Result<()> {
        self.nvrtc()?;
        let Some(card) = warpbook::devices()?.gpus.into_iter().next() else { return Ok(()) };
        let architecture = architecture(&card);
        let driver = driver_version()?.major;
        let Suited { nvrtc, cublas, .. } = suited_to(architecture, Some(driver));
        if nvrtc_version_for(architecture, Some(driver)).is_err() {
            self.try_wheels(&nvrtc);
        }
        if !is_ready(&cublas.folder()) && !has_cublas(architecture, driver) {
            self.try_wheels(&cublas);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_cards_and_old_drivers_get_cuda_11() {
        let nvrtc = |card, driver| suited_to(architecture_named(card).unwrap(), driver).nvrtc.name;
        assert_eq!(nvrtc("Tesla K80", None), "nvrtc-11.8.89");
        assert_eq!(nvrtc("V100", Some(11)), "nvrtc-11.8.89");
        assert_eq!(nvrtc("GTX 1080 Ti", Some(13)), "nvrtc-12.9.86");
        assert_eq!(architecture_named("A100").unwrap(), 80);
        assert!(architecture_named("m2090").unwrap_err().to_string().contains("2.0"));
    }
}
