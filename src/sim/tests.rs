//! No PTX, however damaged, makes the parser or the decoder panic. Blocks start in the order that is asked for.

use super::memory::{Allocation, Memory, word_of};
use super::{Argument, Hints, Launch, Mode, Program, Schedule, Variables};
use crate::element::mix;
use std::sync::atomic::AtomicBool;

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

/// Each block adds its own number, from 1, as a last digit to the number in the buffer.
const APPEND_DIGIT: &str = "
.visible .entry append(.param .u64 number) {
    .reg .b32 %r<3>;
    .reg .b64 %rd<2>;
    ld.param.u64 %rd1, [number];
    ld.u32 %r1, [%rd1];
    add.u32 %r2, %ctaid.x, 1;
    mad.lo.u32 %r1, %r1, 10, %r2;
    st.u32 [%rd1], %r1;
    ret;
}";

#[test]
fn blocks_start_in_the_order_of_the_schedule() {
    let program = Program::load(APPEND_DIGIT, "append", "append.cu", &Hints::default()).unwrap();
    let digits_after = |schedule| {
        let mut memory = Memory::default();
        let number = memory.allocate(4, || Allocation::holding(vec![0; 4])).unwrap();
        let launch = Launch {
            program: &program,
            source: "",
            grid: [4, 1, 1],
            block: [1; 3],
            dynamic_shared_bytes: 0,
            arguments: &[Argument::Buffer(number)],
            schedule,
            interrupt: &AtomicBool::new(false),
            host_threads: 1,
            watch: super::Watch::default(),
        };
        // In two parts, as a launch that is too big to check in full is run.
        for blocks in [0..1, 1..4] {
            assert_eq!(launch.run(&mut memory, &mut Variables::new(), Mode::Fast, blocks).stop, None);
        }
        word_of(&memory.get(number).unwrap().bytes)
    };
    assert_eq!(digits_after(Schedule::FirstToLast), 1234);
    assert_eq!(digits_after(Schedule::LastToFirst), 4321);
}
