//! Chooses the NVRTC and cuBLAS that suit the simulator, a card and its driver.

use super::{Setup, is_ready, require_linux};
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

struct Suited {
    nvrtc: Wheels,
    cublas: Wheels,
}

fn suited_to(architecture: u32, driver_major: Option<i32>) -> Suited {
    let is_old = architecture < 50 || driver_major.is_some_and(|major| major < 12);
    if is_old {
        Suited { nvrtc: Wheels::NVRTC_11, cublas: Wheels::CUBLAS_11 }
    } else {
        Suited { nvrtc: Wheels::NVRTC, cublas: Wheels::CUBLAS }
    }
}

impl Wanted {
    pub(super) fn wheels(&self) -> Result<Vec<Wheels>> {
        let architecture = self.card.as_deref().map(architecture_named).transpose()?;
        let Suited { nvrtc, cublas } = suited_to(architecture.unwrap_or(90), self.driver);
        Ok(architecture.map(|_| nvrtc).into_iter().chain(self.cublas.then_some(cublas)).collect())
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

    /// Compute nodes may have no network, so the NVRTC for a job's card is fetched before it is submitted.
    pub fn for_a_card(&self, card: Option<&str>) -> Result<()> {
        let Some(card) = card.filter(|card| capability_of(card).is_some()) else { return Ok(()) };
        // The node's CUDA module may have one.
        self.try_wheels(&suited_to(architecture_named(card)?, None).nvrtc);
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
        let Suited { nvrtc, cublas } = suited_to(architecture, Some(driver));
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
