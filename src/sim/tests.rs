//! No PTX, however damaged, makes the parser or the decoder panic.

use super::{Hints, Program};
use crate::element::mix;

/// NVRTC's output for tests/ptx/sample.cu, with `-G` and with `-lineinfo`.
const SAMPLES: [&str; 2] = ["tests/ptx/debug.ptx", "tests/ptx/optimised.ptx"];
const ODD: [&str; 14] =
    ["", "{", "}", ";", "[", "\"", "/*", "é", "-1", "0", "18446744073709551615", "4294967296", ".v4", "%r99999999999"];

fn loads(ptx: &str) -> bool {
    Program::load(ptx, "sample", "sample.cu", &Hints::default()).is_ok()
}

/// Random numbers that are the same for the same seed.
struct Dice {
    seed: u64,
    throws: u64,
}

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        let number = mix(self.seed, self.throws);
        self.throws += 1;
        (number % limit as u64) as usize
    }
}

/// The text with up to four random changes.
fn mutate(pieces: &[&str], seed: u64) -> String {
    let mut dice = Dice { seed, throws: 0 };
    let mut mutant = pieces.to_vec();
    for _ in 0..=dice.below(4) {
        let at = dice.below(mutant.len());
        match dice.below(16) {
            0 => mutant.truncate(at + 1),
            1..8 => mutant[at] = pieces[dice.below(pieces.len())],
            8..12 => mutant[at] = ODD[dice.below(ODD.len())],
            _ => mutant.insert(at, ODD[dice.below(ODD.len())]),
        }
    }
    mutant.concat()
}

#[test]
fn mutated_ptx_is_loaded_or_refused() {
    for path in SAMPLES {
        let ptx = std::fs::read_to_string(path).unwrap();
        assert!(loads(&ptx));
        let pieces: Vec<_> = ptx.split_inclusive(|next: char| !next.is_alphanumeric()).collect();
        let refused = (0..3000).filter(|&seed| !loads(&mutate(&pieces, seed))).count();
        assert!((100..2900).contains(&refused), "the mutants should reach both outcomes");
    }
}
