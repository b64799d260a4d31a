//! A path is the lanes of a warp that are at the same place, and so run together.
//!
//! A warp starts as one path. A branch on which its lanes disagree splits it, and both halves note
//! the *join*: the place where the branch's arms meet, and where they will wait for each other.

use crate::sim::program::Trail;

/// A call in progress. Lanes on different paths may use the same rows for different functions,
/// which is safe because every write is masked.
#[derive(Clone, Copy, PartialEq, Default)]
pub struct Frame {
    pub function: usize,
    /// The call instruction that made this frame.
    pub call: u32,
    /// Where its registers start among the warp's rows.
    pub first_row: usize,
    /// Where its variables start in each lane's stack.
    pub first_local: usize,
    /// The nearest line of the learner's that led here.
    pub line: u32,
}

impl Frame {
    /// The warp's row that holds one of this call's registers.
    #[inline]
    pub fn row(self, register: u32) -> usize {
        self.first_row + register as usize
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum State {
    Ready,
    /// Has had its turn for this round.
    Yielded,
    /// Waiting for the lanes that it parted from.
    Joining,
    AtBarrier,
    AtCollective,
}

/// Where lanes that parted will meet again.
#[derive(Clone, Copy, PartialEq)]
pub struct Join {
    pub pc: u32,
    /// The number of frames, which tells recursive calls apart.
    pub depth: usize,
}

/// The outermost calls in progress, then the position, padded with zeros.
pub type Site = [u32; 4];

#[derive(Clone)]
pub struct Path {
    pub lanes: u32,
    /// The index of its next instruction.
    pub pc: u32,
    pub state: State,
    /// The kernel's comes first.
    pub frames: Vec<Frame>,
    /// Where it will wait for others, innermost last.
    pub joins: Vec<Join>,
    /// How often it has polled memory in a loop since it last split.
    pub polls: u32,
    /// Where it last touched shared or global memory.
    pub last_access: Option<Site>,
}

impl Path {
    /// At the kernel's first instruction.
    pub fn new(lanes: u32) -> Path {
        let frames = vec![Frame::default()];
        Path { lanes, pc: 0, state: State::Ready, frames, joins: Vec::new(), polls: 0, last_access: None }
    }

    #[inline]
    pub fn frame(&self) -> Frame {
        self.frames.last().copied().unwrap_or_default()
    }

    #[inline]
    pub fn site(&self) -> Site {
        std::array::from_fn(|depth| match self.frames.get(depth + 1) {
            Some(callee) => callee.call,
            None if depth + 1 == self.frames.len() => self.pc,
            None => 0,
        })
    }

    pub fn trail(&self) -> Trail {
        self.frames[1..].iter().map(|frame| frame.call).chain([self.pc]).collect()
    }

    pub fn same_site(&self, other: &Path) -> bool {
        self.pc == other.pc && self.frames == other.frames
    }

    #[inline]
    pub fn is_at_join(&self) -> bool {
        self.joins.last() == Some(&Join { pc: self.pc, depth: self.frames.len() })
    }

    /// Goes on past the join at which it was waiting.
    pub fn leave_join(&mut self) {
        self.joins.pop();
        self.state = State::Ready;
    }

    /// Goes on past the barrier or collective at which it was waiting.
    pub fn resume(&mut self) {
        self.pc += 1;
        self.state = State::Ready;
    }

    pub fn can_absorb(&self, other: &Path) -> bool {
        self.state == other.state
            && self.same_site(other)
            && (self.state != State::Joining || self.joins == other.joins)
    }

    pub fn absorb(&mut self, other: Path) {
        self.lanes |= other.lanes;
        self.last_access = self.last_access.max(other.last_access);
        self.joins.truncate(common_length(&self.joins, &other.joins));
    }
}

/// How many items at the start of two lists are the same.
pub fn common_length<T: PartialEq>(one: &[T], other: &[T]) -> usize {
    one.iter().zip(other).take_while(|(a, b)| a == b).count()
}
