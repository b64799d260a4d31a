//! The words of every finding: what happened, where, to which thread, and what to try.

use super::Origin;
use crate::report::finding::{Finding, FindingKind as Kind};
use crate::report::profile::Direction;
use crate::sim::address::Object;
use crate::sim::memory::Label;

/// A position in a named array.
#[derive(Clone)]
pub struct Place {
    pub object: Object,
    pub label: Label,
    pub offset: i64,
    /// The array's size, and that of one value of the access.
    pub bytes: usize,
    pub width: usize,
}

impl Place {
    fn element(&self) -> String {
        self.label.element(self.offset, self.width)
    }

    fn size(&self) -> String {
        format!("`{}` has {}", self.label.name, self.label.length(self.bytes, self.width))
    }
}

/// One of the two accesses of a race.
pub struct Side {
    pub block: u64,
    pub thread: u32,
    pub name: String,
    pub line: u32,
    pub direction: Direction,
}

fn verb(direction: Direction) -> &'static str {
    ["reads", "writes", "atomically updates"][direction as usize]
}

fn noun(direction: Direction) -> &'static str {
    ["read", "write", "atomic update"][direction as usize]
}

pub fn out_of_bounds(line: u32, who: &str, direction: Direction, place: &Place, width: i64) -> Finding {
    let help = match place.object {
        _ if place.offset < 0 => "guard the first elements too: an index such as i - 1 is negative when i is 0",
        _ if place.offset >= 1 << 31 => "an index this large is usually an unsigned subtraction that went below zero",
        Object::Shared(_) if place.bytes == 0 => {
            "give the launch its dynamic shared memory: kernel.with_shared(bytes), or --shared BYTES"
        }
        Object::Shared(_) => "compare the array's size with the largest index that any thread of the block computes",
        Object::Local { .. } => "an array of N elements ends at index N - 1: check the loop's bound",
        _ => "check the index, and guard it (if (i < n)): the last block usually has threads to spare",
    };
    let side = if place.offset < 0 { "before the start" } else { "past the end" };
    let extent =
        if width as usize > place.label.stride(place.width) { format!("{width} bytes from ") } else { String::new() };
    Finding::new(Kind::OutOfBounds, format!("this {} is {side} of `{}`", noun(direction), place.label.name), help)
        .at(line, format!("{who} {} {extent}{}", verb(direction), place.element()))
        .note(place.size())
}

pub fn nowhere(line: u32, who: &str, direction: Direction, object: Object) -> Finding {
    let (target, help) = match object {
        Object::Global(0) => ("a null pointer", "give the pointer a value before using it"),
        Object::Local { .. } => {
            ("a variable of a function that has returned", "return the value, or let the caller own the array")
        }
        _ => (
            "an address that belongs to no array",
            "check how the pointer is computed, and that its buffer still exists",
        ),
    };
    Finding::new(Kind::OutOfBounds, format!("this {} goes to {target}", noun(direction)), help)
        .at(line, format!("{who} {} here", verb(direction)))
}

pub fn bad_call(line: u32, who: &str) -> Finding {
    Finding::new(
        Kind::OutOfBounds,
        "this call goes through a pointer that is not a function",
        "check the index into the table, and that the object was built on the device",
    )
    .at(line, format!("{who} calls here"))
}

pub fn misaligned(line: u32, who: &str, direction: Direction, place: &Place, width: i64) -> Finding {
    let message = format!("a {width}-byte {} must start at a multiple of {width} bytes", noun(direction));
    Finding::new(
        Kind::Misaligned,
        message,
        "use the wide type only at indices that keep it aligned, and single elements for the rest",
    )
    .at(
        line,
        format!(
            "{who} {} {width} bytes at {}, which is {} bytes into the array",
            verb(direction),
            place.element(),
            place.offset
        ),
    )
    .note(place.size())
}

pub fn race(earlier: &Side, later: &Side, place: &Place, in_loop: bool) -> Finding {
    let both = |direction| earlier.direction == direction || later.direction == direction;
    let same_warp = earlier.block == later.block && earlier.thread / 32 == later.thread / 32;
    let help = if both(Direction::Atomic) {
        "an atomic is safe only against other atomics: finish the plain access first, with __syncthreads() or in another launch"
    } else if !both(Direction::Load) {
        "give each element one writer, or combine the values with an atomic such as atomicAdd"
    } else if earlier.block != later.block {
        "blocks cannot wait for each other: use an atomic such as atomicAdd, write to a second buffer, or use a second launch"
    } else if earlier.line == later.line {
        "if many threads update one element, use an atomic such as atomicAdd; if they work in steps, put __syncthreads() between the steps"
    } else if in_loop {
        "in a loop, put one __syncthreads() between the write and the read, and another between the read and the next round's write"
    } else {
        "put __syncthreads() between the write and the read"
    };
    let message =
        format!("nothing orders this {} and another thread's {}", noun(later.direction), noun(earlier.direction));
    let label = |side: &Side| format!("{} {} {}", side.name, verb(side.direction), place.element());
    let finding = Finding::new(Kind::Race, message, help)
        .at(earlier.line, label(earlier))
        .at(later.line, label(later))
        .note(place.size());
    if same_warp && earlier.line != later.line && both(Direction::Load) {
        finding.note("sharing a warp does not order them: even its lanes need __syncwarp() or a barrier")
    } else {
        finding
    }
}

pub fn unset(origin: &Origin, used_on: u32, who: &str, lane: usize, action: &str) -> Finding {
    let finding = match origin {
        Origin::Variable { line } => Finding::new(
            Kind::Uninitialised,
            "a variable is used before anything has set it",
            "give it a starting value where it is declared, as in float sum = 0;",
        )
        .at(*line, "a variable that has no value yet is used here"),
        Origin::Memory { line, place, offsets } => {
            let help = match place.object {
                Object::Shared(_) => {
                    "shared memory starts with leftovers: write every element that is read, the edges too"
                }
                Object::Local { .. } => "a local array starts with leftovers: fill it first, as in float a[4] = {};",
                _ => "an empty buffer holds leftovers: write it first, or start from zeros",
            };
            let place = Place { offset: offsets[lane].unwrap_or(place.offset), ..place.clone() };
            let finding = Finding::new(
                Kind::Uninitialised,
                format!("{} is read before anything has written it", place.element()),
                help,
            );
            let finding = finding.at(*line, format!("{} is read here", place.element()));
            if matches!(place.object, Object::Local { .. }) && place.label.scalar {
                finding
            } else {
                finding.note(place.size())
            }
        }
        Origin::Shuffle { line } => Finding::new(
            Kind::BadWarpMask,
            "a shuffle reads from a lane that takes no part in it",
            "let every lane of the warp run the shuffle, and give the spare ones a neutral value such as 0",
        )
        .at(*line, "the lane read from has exited, does not exist, or is not in the mask"),
    };
    finding.at(used_on, format!("{who} {action}"))
}

pub fn suspect(kind: Kind, line: u32, who: &str, message: &str) -> Finding {
    let help = match kind {
        Kind::OutOfBounds => "an array of N elements runs from index 0 to N - 1",
        _ => "give it a starting value where it is declared, as in float sum = 0;",
    };
    Finding::new(kind, message, help).at(line, format!("{who} gets here"))
}

const BARRIER_HELP: &str = "every thread of a block must reach the same __syncthreads(): move it out of the if, or make the loop run equally often for all";

pub fn different_barriers((line, who): (u32, &str), (other_line, other): (u32, &str), barrier_line: u32) -> Finding {
    let finding = Finding::new(Kind::DivergentBarrier, "threads of one block wait at different barriers", BARRIER_HELP);
    let finding = finding.at(line, format!("{who} waits here")).at(other_line, format!("{other} waits here"));
    if finding.lines.contains(&barrier_line) {
        finding
    } else {
        finding.at(barrier_line, "each call of this function is a barrier of its own")
    }
}

pub fn skipped_barrier((line, who): (u32, &str), (other_line, other): (u32, &str)) -> Finding {
    Finding::new(Kind::DivergentBarrier, "only some threads of a block reach this barrier", BARRIER_HELP)
        .at(line, format!("{who} waits here"))
        .at(other_line, format!("{other} goes round the barrier and carries on here"))
}

const MASK_HELP: &str = "the mask must name exactly the lanes that make the call: move the call out of the if, or get the mask from __ballot_sync before it";

pub fn outside_mask(line: u32, who: &str, lane: usize, mask: u32) -> Finding {
    Finding::new(Kind::BadWarpMask, "a lane calls a warp function with a mask that leaves it out", MASK_HELP)
        .at(line, format!("{who} is lane {lane}, which is not in {mask:#010x}"))
}

pub fn bad_width(line: u32, who: &str, width: u64) -> Finding {
    Finding::new(Kind::BadWarpMask, "a shuffle's width must be a power of two", "use 2, 4, 8, 16 or 32")
        .at(line, format!("{who} gives the width {width}"))
}

pub fn masks_differ((line, who, mask): (u32, &str, u32), (other_line, other, other_mask): (u32, &str, u32)) -> Finding {
    Finding::new(Kind::BadWarpMask, "lanes that take part in one warp function give different masks", MASK_HELP)
        .at(line, format!("{who} gives {mask:#010x}"))
        .at(other_line, format!("{other} gives {other_mask:#010x}"))
}

pub fn absent_lane((line, who, mask): (u32, &str, u32), (other_line, other): (u32, &str)) -> Finding {
    Finding::new(Kind::BadWarpMask, "the mask names a lane that never makes this call", MASK_HELP)
        .at(line, format!("{who} waits for the lanes in {mask:#010x}"))
        .at(other_line, format!("{other} goes here instead"))
}

pub fn endless(line: u32, who: &str) -> Finding {
    Finding::new(
        Kind::EndlessLoop,
        "this loop never ends",
        "check that the loop's variable moves towards its bound, or that another thread can set what it waits for",
    )
    .at(line, format!("{who} came back here with nothing changed that could end the loop"))
}

pub fn assertion(line: u32, who: &str, condition: Option<&str>) -> Finding {
    let message =
        condition.map_or("the kernel called __trap()".into(), |condition| format!("assertion failed: {condition}"));
    Finding::new(Kind::Assertion, message, "printf the values in the condition, for this thread")
        .at(line, format!("{who} fails here"))
}
