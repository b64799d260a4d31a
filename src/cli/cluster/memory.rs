//! An amount of the host's memory, as a job asks for it.

use std::fmt;

const MIB_IN_A_GIB: u64 = 1024;
/// Slurm reads a bare number as megabytes. Someone who writes less than this meant gigabytes.
const LEAST_BARE_MIB: u64 = 256;
const MOST_MIB: f64 = 1e9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Memory {
    mib: u64,
}

impl Memory {
    pub fn gib(gib: u32) -> Memory {
        Memory { mib: u64::from(gib) * MIB_IN_A_GIB }
    }

    /// Rounded up.
    pub fn shared_among(self, cpus: u32) -> Memory {
        Memory { mib: self.mib.div_ceil(cpus.into()) }
    }
}

impl std::str::FromStr for Memory {
    type Err = String;

    fn from_str(given: &str) -> Result<Memory, String> {
        let refusal = || format!("`{given}` is not an amount of memory. Write it as 500M, 16G or 1.5T");
        let text = given.trim().to_lowercase();
        let number = text.trim_end_matches(char::is_alphabetic);
        let unit = &text[number.len()..];
        let mib_in_the_unit = match unit {
            "" | "m" | "mb" | "mib" => 1,
            "g" | "gb" | "gib" => MIB_IN_A_GIB,
            "t" | "tb" | "tib" => MIB_IN_A_GIB * 1024,
            _ => return Err(refusal()),
        };
        let count: f64 = number.trim().parse().map_err(|_| refusal())?;
        let mib = (count * mib_in_the_unit as f64).ceil();
        if !(1.0..=MOST_MIB).contains(&mib) {
            return Err(refusal());
        }
        if unit.is_empty() && (mib as u64) < LEAST_BARE_MIB {
            return Err(format!("{number} alone would mean megabytes. Give the unit, as in {number}G"));
        }
        Ok(Memory { mib: mib as u64 })
    }
}

/// Both schedulers read `M` and `G` as powers of two.
impl fmt::Display for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.mib.is_multiple_of(MIB_IN_A_GIB) {
            write!(f, "{}G", self.mib / MIB_IN_A_GIB)
        } else {
            write!(f, "{}M", self.mib)
        }
    }
}
