//! Floating-point arithmetic against what a real card gave, which tests/floats/record.py wrote down.
//!
//! The file names the card, and lists the corner values of each type. Each other line is one instruction:
//!
//! ```text
//! KIND OPCODE OPERANDS CORNERS RESULT_BITS RESULTS...
//! ```
//!
//! It ran on every choice of operands from the first so many corners, the last operand changing fastest.
//!
//! | Kind | Results |
//! |---|---|
//! | `exact` | one digest of them all |
//! | `any-nan` | the same, with every NaN as all ones: which payload a double keeps is the assembler's choice |
//! | `near` | each of them, since the instruction is approximate |

use super::round::Format;
use super::{Alu, Opcode, atomic};
use std::collections::HashMap;

struct Recorded<'a> {
    kind: &'a str,
    opcode: &'a str,
    operands: u32,
    corners: Vec<u64>,
    result_mask: u64,
    results: Vec<u64>,
}

fn from_hex(words: &[&str]) -> Vec<u64> {
    words.iter().map(|word| u64::from_str_radix(word, 16).unwrap()).collect()
}

fn parse(text: &str) -> Vec<Recorded<'_>> {
    let mut tables = HashMap::new();
    let mut all = Vec::new();
    for line in text.lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["card", ..] => {}
            ["corners", ty, ref values @ ..] => {
                tables.insert(ty, from_hex(values));
            }
            [kind, opcode, operands, corners, bits, ref results @ ..] => all.push(Recorded {
                kind,
                opcode,
                operands: operands.parse().unwrap(),
                corners: tables[Opcode::new(opcode).ty().unwrap().name][..corners.parse().unwrap()].to_vec(),
                result_mask: u64::MAX >> (64 - bits.parse::<u32>().unwrap()),
                results: from_hex(results),
            }),
            _ => panic!("{line}"),
        }
    }
    all
}

impl Recorded<'_> {
    fn choices(&self) -> impl Iterator<Item = [u64; 4]> {
        let count = self.corners.len();
        (0..count.pow(self.operands)).map(move |mut number| {
            let mut choice = [0; 4];
            for operand in choice[..self.operands as usize].iter_mut().rev() {
                *operand = self.corners[number % count];
                number /= count;
            }
            choice
        })
    }

    /// `None` if the simulator refuses the instruction.
    fn simulate(&self) -> Option<Vec<u64>> {
        let opcode = Opcode::new(self.opcode);
        let results: Vec<u64> = if matches!(opcode.name, "atom" | "red") {
            let update = atomic::decode(&opcode)?;
            self.choices().map(|[old, operand, ..]| update.apply(old, [operand, 0], opcode.has("global"))).collect()
        } else {
            let alu = Alu::decode(&opcode)?;
            self.choices().map(|choice| alu.apply_to_one(choice)).collect()
        };
        Some(results.into_iter().map(|result| result & self.result_mask).collect())
    }

    fn agrees_with(&self, ours: Vec<u64>) -> bool {
        let without_payload = |raw| if f64::from_bits(raw).is_nan() { u64::MAX } else { raw };
        match self.kind {
            "exact" => self.results == [digest(ours)],
            "any-nan" => self.results == [digest(ours.into_iter().map(without_payload))],
            _ => {
                let opcode = Opcode::new(self.opcode);
                let is_near = |(at, choice): (usize, [u64; 4])| is_near(&opcode, choice[0], ours[at], self.results[at]);
                self.choices().enumerate().all(is_near)
            }
        }
    }
}

fn digest(values: impl IntoIterator<Item = u64>) -> u64 {
    const PRIME: u128 = (1 << 61) - 1;
    values.into_iter().fold(0, |digest, value| (digest * 1_000_003 + u128::from(value)) % PRIME) as u64
}

/// Within the error that the PTX manual allows. Infinities and NaNs must be the same.
fn is_near(opcode: &Opcode, operand: u64, ours: u64, theirs: u64) -> bool {
    let ty = opcode.ty().unwrap();
    let format = Format::of(ty);
    let relative = match format {
        Format::Brain => 2f64.powi(-7),
        Format::Half => 2f64.powi(-10),
        _ if opcode.name == "tanh" => 2f64.powi(-11),
        Format::Single => 2f64.powi(-21),
        Format::Double => 2f64.powi(-18),
    };
    let absolute = match opcode.name {
        // The error grows with the angle, until the result says nothing.
        "sin" | "cos" => 2f64.powi(-20) * format.read(operand).abs().max(1.0),
        "lg2" => 2f64.powi(-22),
        // A subnormal has fewer digits.
        _ => relative * format.smallest_normal(),
    };
    let shifts: &[u32] = if ty.is_pair() { &[0, 16] } else { &[0] };
    shifts.iter().all(|shift| {
        let mask = format.sign_bit() | (format.sign_bit() - 1);
        let is_same = (ours ^ theirs) >> shift & mask == 0;
        let wanted = format.read(theirs >> shift);
        let error = (format.read(ours >> shift) - wanted).abs();
        is_same || (wanted.is_finite() && error <= absolute + relative * wanted.abs())
    })
}

#[test]
fn every_float_instruction_gives_what_a_card_gave() {
    let text = std::fs::read_to_string("tests/floats/card.txt").unwrap();
    let all = parse(&text);
    assert!(all.len() > 1000);
    let is_wrong = |recorded: &&Recorded| match recorded.simulate() {
        Some(ours) => !recorded.agrees_with(ours),
        // These are for tensor cores, or for later cards than the one that is simulated.
        None => !Opcode::new(recorded.opcode).has_any(&["tf32", "xorsign", "satfinite"]),
    };
    let wrong: Vec<&str> = all.iter().filter(is_wrong).map(|recorded| recorded.opcode).collect();
    assert_eq!(wrong, [""; 0]);
}
