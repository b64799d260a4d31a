//! Watches a block for a while, to prove that it will never finish.
//!
//! A probe takes a snapshot and notes which registers and arrays feed the branches that run. If
//! every path comes back to where it was with all of those unchanged, it will do so for ever.
//! Other values may differ, so a loop that keeps adding to a sum is caught too.

use super::path::Path;
use super::request::Request;
use super::warp::Warp;
use crate::report::profile::Direction;
use crate::sim::address::Object;
use crate::sim::lane::Aligned;
use crate::sim::program::{Flow, Instruction, Op, Special, Strength};
use rustc_hash::{FxHashMap, FxHashSet};

/// Something that can depend on something else.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    /// Which way the paths go.
    Control,
    Row(usize),
    Array(Object),
    /// A local variable can be reached as itself or through its frame, so all count as one.
    Stack,
    Clock,
}

impl Node {
    fn memory(object: Object) -> Node {
        if object.is_local() { Node::Stack } else { Node::Array(object) }
    }
}

/// A warp as it was when the probe started.
struct Snapshot {
    paths: Vec<Path>,
    rows: Vec<Aligned>,
}

impl Snapshot {
    fn has_same_paths(&self, warp: &Warp) -> bool {
        let same = |a: &Path, b: &Path| a.lanes == b.lanes && a.state == b.state && a.same_site(b);
        let was_there = |path: &Path| self.paths.iter().any(|before| same(path, before));
        warp.paths.len() == self.paths.len() && warp.paths.iter().all(was_there)
    }
}

/// An instruction, with the rows that it works on.
#[derive(PartialEq, Eq, Hash)]
struct Visit {
    pc: u32,
    first_row: usize,
}

/// The instructions from a backward branch's target to the branch.
#[derive(Clone, Copy, Default)]
pub struct Loop {
    pub first: u32,
    pub last: u32,
    /// The number of frames.
    depth: usize,
    pub caller_line: u32,
}

impl Loop {
    fn is_further_out_than(self, other: Loop) -> bool {
        let is_longer = self.last - self.first > other.last - other.first;
        self.depth < other.depth || (self.depth == other.depth && is_longer)
    }
}

#[derive(Default)]
pub struct Probe {
    /// In the block's steps.
    pub last_step: u64,
    pub outermost_loop: Option<Loop>,
    snapshots: Vec<Snapshot>,
    visited: FxHashSet<Visit>,
    /// What each node is computed from.
    sources: FxHashMap<Node, FxHashSet<Node>>,
    /// All that control depends on. Empty after `sources` has grown.
    deciding: Vec<Node>,
    changed: FxHashSet<Node>,
    /// Global arrays that were read in a way that expects another thread's write.
    polled: FxHashSet<Node>,
}

impl Probe {
    pub fn new(warps: &[Warp], last_step: u64) -> Probe {
        let snapshot = |warp: &Warp| Snapshot { paths: warp.paths.clone(), rows: warp.rows.clone() };
        Probe { last_step, snapshots: warps.iter().map(snapshot).collect(), ..Probe::default() }
    }

    fn depend(&mut self, node: Node, on: Node) {
        if self.sources.entry(node).or_default().insert(on) {
            self.deciding.clear();
        }
    }

    #[cold]
    pub fn ran(&mut self, instruction: &Instruction, pc: u32, first_row: usize) {
        if !self.visited.insert(Visit { pc, first_row }) {
            return;
        }
        let row = |register: u32| Node::Row(first_row + register as usize);
        match instruction.op {
            Op::Branch { .. } => {
                for read in instruction.reads() {
                    self.depend(Node::Control, row(read));
                }
            }
            Op::Switch { .. } | Op::Call(_) | Op::Collective(_) => {
                if let Some(read) = instruction.inputs[0].register() {
                    self.depend(Node::Control, row(read));
                }
            }
            Op::Special(Special::Clock) => self.depend(row(instruction.outputs[0]), Node::Clock),
            _ => {}
        }
        // A call's results come through `copied`, and a foregone comparison depends on nothing.
        if matches!(instruction.op, Op::Call(_) | Op::Compute(_, Flow::Foregone)) {
            return;
        }
        for written in instruction.writes() {
            for read in instruction.reads() {
                self.depend(row(written), row(read));
            }
        }
    }

    pub fn copied(&mut self, from_row: usize, to_row: usize) {
        self.depend(Node::Row(to_row), Node::Row(from_row));
    }

    pub fn accessed(&mut self, request: &Request, first_row: usize) {
        let array = Node::memory(request.object);
        let row = |register: u32| Node::Row(first_row + register as usize);
        for written in request.instruction.writes() {
            self.depend(row(written), array);
        }
        if request.direction != Direction::Load {
            for read in request.instruction.reads() {
                self.depend(array, row(read));
            }
        }
        if request.access.strength != Strength::Plain && request.object.is_global() {
            self.polled.insert(array);
        }
    }

    pub fn changed(&mut self, object: Object) {
        self.changed.insert(Node::memory(object));
    }

    /// The path is about to branch back to `target`.
    pub fn looped(&mut self, path: &Path, target: u32) {
        let this = Loop { first: target, last: path.pc, depth: path.frames.len(), caller_line: path.frame().line };
        if self.outermost_loop.is_none_or(|known| this.is_further_out_than(known)) {
            self.outermost_loop = Some(this);
        }
    }

    /// Whether the warps are back where they were, with nothing changed that decides where they go.
    pub fn is_repeating(&mut self, warps: &[Warp]) -> bool {
        let in_place = self.snapshots.iter().zip(warps).all(|(before, warp)| before.has_same_paths(warp));
        if !in_place || self.outermost_loop.is_none() {
            return false;
        }
        self.find_deciding();
        self.deciding.iter().all(|&node| self.is_unchanged(node, warps))
    }

    fn is_unchanged(&self, node: Node, warps: &[Warp]) -> bool {
        match node {
            Node::Control => true,
            Node::Clock => false,
            Node::Array(_) | Node::Stack => !self.changed.contains(&node),
            Node::Row(row) => {
                self.snapshots.iter().zip(warps).all(|(before, warp)| before.rows.get(row) == warp.rows.get(row))
            }
        }
    }

    /// Whether the loop depends on a flag that another block could set.
    pub fn waits_for_another_block(&mut self) -> bool {
        self.find_deciding();
        self.deciding.iter().any(|node| self.polled.contains(node))
    }

    /// Follows `sources` back from control.
    fn find_deciding(&mut self) {
        if !self.deciding.is_empty() {
            return;
        }
        let mut known = FxHashSet::default();
        let mut next = 0;
        self.deciding.push(Node::Control);
        while let Some(&node) = self.deciding.get(next) {
            next += 1;
            for &source in self.sources.get(&node).into_iter().flatten() {
                if known.insert(source) {
                    self.deciding.push(source);
                }
            }
        }
    }
}
