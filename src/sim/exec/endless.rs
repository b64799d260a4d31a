//! Proves that a block will never finish.
//!
//! Now and then we take a snapshot and note which registers and arrays feed the branches that
//! run. If every path comes back to where it was with all of those unchanged, it will do so for
//! ever. Other values may differ, so a loop that keeps adding to a sum is caught too.

use super::access::Request;
use super::step::first;
use super::warp::{Path, State};
use super::{Block, Machine, Pause};
use crate::report::profile::Direction;
use crate::sim::address::Object;
use crate::sim::check::explain;
use crate::sim::program::{Flow, Instruction, Op, Special, Strength};
use crate::sim::{Row, Stop};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Control,
    Row(usize),
    Memory(Object),
    Clock,
}

fn memory(object: Object) -> Node {
    // A local variable can be reached as itself or through its frame, so all count as one.
    Node::Memory(if let Object::Local { .. } = object { Object::Wild } else { object })
}

#[derive(Default)]
pub struct Probe {
    snapshot: Vec<(Vec<Path>, Vec<Row>)>,
    ends_at: u64,
    seen: FxHashSet<(u32, usize)>,
    /// What each node is computed from.
    sources: FxHashMap<Node, FxHashSet<Node>>,
    /// All that control depends on. `None` after `sources` has grown.
    deciding: Option<Vec<Node>>,
    changed: FxHashSet<Node>,
    /// Global arrays that were read in a way that expects another thread's write.
    polled: FxHashSet<Node>,
    /// The outermost loop: its rank, its first and last instructions, and its caller's line.
    outermost: Option<((usize, i64), [u32; 2], u32)>,
}

impl Probe {
    fn depend(&mut self, node: Node, on: Node) {
        if self.sources.entry(node).or_default().insert(on) {
            self.deciding = None;
        }
    }

    #[cold]
    pub fn ran(&mut self, instruction: &Instruction, pc: u32, first_row: usize) {
        if !self.seen.insert((pc, first_row)) {
            return;
        }
        let row = |row: u32| Node::Row(first_row + row as usize);
        let pointer = instruction.inputs[0].register();
        match instruction.op {
            Op::Branch { .. } => instruction.reads().for_each(|read| self.depend(Node::Control, row(read))),
            Op::Switch { .. } | Op::Call(_) | Op::Collective(_) => {
                pointer.into_iter().for_each(|read| self.depend(Node::Control, row(read)))
            }
            Op::Special(Special::Clock) => self.depend(row(instruction.outputs[0]), Node::Clock),
            _ => {}
        }
        if !matches!(instruction.op, Op::Call(_) | Op::Compute(_, Flow::Foregone)) {
            instruction
                .writes()
                .for_each(|written| instruction.reads().for_each(|read| self.depend(row(written), row(read))));
        }
    }

    pub fn copied(&mut self, from: usize, to: usize) {
        self.depend(Node::Row(to), Node::Row(from));
    }

    pub fn accessed(&mut self, request: &Request, first_row: usize) {
        let (array, row) = (memory(request.object), |row: u32| Node::Row(first_row + row as usize));
        request.instruction.writes().for_each(|written| self.depend(row(written), array));
        if request.direction != Direction::Load {
            request.instruction.reads().for_each(|read| self.depend(array, row(read)));
        }
        if request.access.strength != Strength::Plain && matches!(request.object, Object::Global(_)) {
            self.polled.insert(array);
        }
    }

    pub fn changed(&mut self, object: Object) {
        self.changed.insert(memory(object));
    }

    pub fn looped(&mut self, pc: u32, target: u32, path: &Path) {
        let rank = (path.frames.len(), i64::from(target) - i64::from(pc));
        if self.outermost.is_none_or(|(best, ..)| rank < best) {
            self.outermost = Some((rank, [target, pc], path.frame().line));
        }
    }

    fn deciding(&mut self) -> &[Node] {
        self.deciding.get_or_insert_with(|| {
            let (mut found, mut next) = (vec![Node::Control], 0);
            let mut known = FxHashSet::default();
            while let Some(node) = found.get(next) {
                let sources = self.sources.get(node).into_iter().flatten();
                found.extend(sources.filter(|&&source| known.insert(source)));
                next += 1;
            }
            found
        })
    }
}

impl Block {
    /// Called after each round.
    pub(super) fn watch_for_repeats(&mut self, machine: &mut Machine) -> Result<Option<Pause>, Stop> {
        let steps = self.common.steps;
        if self.common.probe.as_ref().is_some_and(|probe| steps > probe.ends_at) {
            self.common.probe = None;
        }
        if self.common.probe.is_none() {
            if steps >= self.next_probe {
                // Probing takes a sixteenth of the run, in ever longer windows.
                let snapshot = self.warps.iter().map(|warp| (warp.paths.clone(), warp.rows.clone())).collect();
                self.common.probe =
                    Some(Probe { snapshot, ends_at: steps + (steps / 16).min(1 << 21), ..Probe::default() });
                self.next_probe = steps + steps.min(1 << 25);
            }
            return Ok(None);
        }
        if !self.is_repeating() {
            return Ok(None);
        }
        // Lanes that wait for the looping ones may be what the loop is waiting for.
        if self.warps.iter_mut().fold(false, |any, warp| warp.stop_waiting() | any) {
            (self.common.probe, self.next_probe) = (None, steps + steps / 8);
            return Ok(None);
        }
        let Some(probe) = &mut self.common.probe else { return Ok(None) };
        let polled = std::mem::take(&mut probe.polled);
        if !probe.deciding().iter().any(|node| polled.contains(node)) {
            return Err(self.report_endless(machine));
        }
        (probe.ends_at, self.next_probe) = (0, steps + (1 << 12));
        Ok(Some(Pause::Waiting))
    }

    fn is_repeating(&mut self) -> bool {
        let Some(probe) = &mut self.common.probe else { return false };
        let same = |a: &Path, b: &Path| a.lanes == b.lanes && a.state == b.state && a.same_site(b);
        let in_place = self.warps.iter().zip(&probe.snapshot).all(|(warp, (paths, _))| {
            warp.paths.len() == paths.len()
                && warp.paths.iter().all(|path| paths.iter().any(|before| same(path, before)))
        });
        if !in_place || probe.outermost.is_none() {
            return false;
        }
        probe.deciding();
        probe.deciding.iter().flatten().all(|node| match *node {
            Node::Control => true,
            Node::Clock => false,
            Node::Memory(_) => !probe.changed.contains(node),
            Node::Row(row) => {
                self.warps.iter().zip(&probe.snapshot).all(|(warp, (_, rows))| warp.rows.get(row) == rows.get(row))
            }
        })
    }

    pub fn loop_line(&self, machine: &Machine) -> u32 {
        let code = &machine.linked.launch.program.code;
        let (ends, caller) = self
            .common
            .probe
            .as_ref()
            .and_then(|probe| probe.outermost)
            .map_or(([0; 2], 0), |(_, ends, caller)| (ends, caller));
        let lines = code[ends[0] as usize..=ends[1] as usize]
            .iter()
            .filter(|instruction| matches!(instruction.op, Op::Branch { .. }));
        lines.map(|instruction| instruction.line).filter(|&line| line != 0).min().unwrap_or(caller)
    }

    pub fn report_endless(&self, machine: &mut Machine) -> Stop {
        let line = self.loop_line(machine);
        let paths = self.warps.iter().flat_map(|warp| {
            warp.paths
                .iter()
                .map(move |path| (path.state != State::Yielded, warp.index * 32 + first(path.lanes) as u32))
        });
        let who = machine.linked.thread_name(self.common.index, paths.min().map_or(0, |(_, thread)| thread));
        machine.log.add(explain::endless(line, &who), 0, 1);
        Stop::Fault
    }
}
