//! Chooses the NVRTC and cuBLAS that suit the simulator, a card and its driver.

use super::{Setup, is_ready, require_linux};
use anyhow::{Context, Result, bail, ensure};
use warpbook::Card;
use warpbook::internal::{Wheels, driver_version, has_cublas, nvrtc_version, nvrtc_version_for};

const CARDS: [(&str, u32); 25] = [
    ("m2090", 20),
    ("k20", 35),
    ("k40", 35),
    ("k80", 37),
    ("m40", 52),
    ("m60", 52),
    ("p100", 60),
    ("p40", 61),
    ("1080", 61),
    ("v100", 70),
    ("t4", 75),
    ("2080", 75),
    ("a100", 80),
    ("a30", 80),
    ("a40", 86),
    ("a10", 86),
    ("3090", 86),
    ("l40", 89),
    ("l4", 89),
    ("4090", 89),
    ("h100", 90),
    ("h200", 90),
    ("b100", 100),
    ("b200", 100),
    ("5090", 120),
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
    let is_named = |known: &str| name.split_once(known).is_some_and(|(_, rest)| !rest.starts_with('0'));
    let known = || CARDS.iter().find(|(known, _)| is_named(known)).map(|card| card.1);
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

/// The NVRTC and the cuBLAS.
fn suited_to(architecture: u32, driver_major: Option<i32>) -> [Wheels; 2] {
    let is_old = architecture < 50 || driver_major.is_some_and(|major| major < 12);
    if is_old { [Wheels::NVRTC_11, Wheels::CUBLAS_11] } else { [Wheels::NVRTC, Wheels::CUBLAS] }
}

impl Wanted {
    pub(super) fn wheels(&self) -> Result<Vec<Wheels>> {
        let architecture = self.card.as_deref().map(architecture_named).transpose()?;
        let [nvrtc, cublas] = suited_to(architecture.unwrap_or(90), self.driver);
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
        let [nvrtc, _] = suited_to(architecture_named(card)?, None);
        // The node's CUDA module may have one.
        if let Err(why) = self.wheels(&nvrtc) {
            self.step(&format!("{why:#}"));
        }
        Ok(())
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
            Ok((major, minor)) => {
                self.step(&format!("using the system's NVRTC {major}.{minor}, as ours could not be installed: {why:#}"))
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
        let (architecture, driver) = (architecture(&card), driver_version()?.0);
        let [nvrtc, cublas] = suited_to(architecture, Some(driver));
        let present = [
            (nvrtc_version_for(architecture, Some(driver)).is_ok(), nvrtc),
            (is_ready(&cublas.folder()) || has_cublas(architecture, driver), cublas),
        ];
        for (_, wheels) in present.iter().filter(|(present, _)| !present) {
            // Much works without it, and what needs it says so again.
            if let Err(why) = self.wheels(wheels) {
                self.step(&format!("{why:#}"));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_cards_and_old_drivers_get_cuda_11() {
        let nvrtc = |card, driver| suited_to(architecture_named(card).unwrap(), driver)[0].name;
        assert_eq!(nvrtc("Tesla K80", None), "nvrtc-11.8.89");
        assert_eq!(nvrtc("V100", Some(11)), "nvrtc-11.8.89");
        assert_eq!(nvrtc("GTX 1080 Ti", Some(13)), "nvrtc-12.9.86");
        assert_eq!(architecture_named("A100").unwrap(), 80);
        assert!(architecture_named("m2090").unwrap_err().to_string().contains("2.0"));
    }
}
