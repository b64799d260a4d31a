//! Joins the loads or stores of neighbouring numbers into one access, as NVRTC does when it knows
//! that the first is aligned enough. Without this, `p->x + p->y` would count as two requests.
//!
//! Only the optimised build is changed. Loads move up to the first of their group, and stores move
//! down to the last, so nothing between them may touch the same memory.

use super::body::Body;
use super::memory::{Access, MOST_ELEMENTS, WIDEST_BYTES};
use super::word::is_native;
use crate::device::code::Build;
use crate::ir::llvm::{Instruction, Op, Place, Type, Value};
use std::rc::Rc;

/// How many instructions either side of an access are searched for its neighbours.
const REACH: usize = 256;

/// A plain load or store of one number.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    is_store: bool,
    bytes: u64,
    align: u64,
    /// Its address is this value plus a constant.
    base: Origin<'a>,
    offset: i64,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin<'a> {
    Global(&'a str),
    Local(&'a str),
}

/// The places in the block of `count` accesses that lie side by side, from the leader up.
fn neighbours(candidates: &[Option<Candidate>], leader: usize, count: u64) -> Option<Vec<usize>> {
    let first = candidates[leader].filter(|first| count * first.bytes <= first.align.min(WIDEST_BYTES))?;
    let near = leader.saturating_sub(REACH)..candidates.len().min(leader + REACH);
    let find = |element: u64| {
        let is_wanted = |other: Candidate| {
            (other.is_store, other.bytes, other.base) == (first.is_store, first.bytes, first.base)
                && other.offset.wrapping_sub(first.offset) == (element * first.bytes) as i64
        };
        near.clone().filter(|&at| candidates[at].is_some_and(is_wanted)).min_by_key(|at| at.abs_diff(leader))
    };
    (0..count).map(find).collect()
}

fn accessed<'o, 'a>(op: &'o Op<'a>) -> Option<(&'o Type, &'o Place<'a>)> {
    match op {
        Op::Load { ty, place } => Some((ty, place)),
        Op::Store { value, place } => Some((&value.ty, place)),
        _ => None,
    }
}

impl<'m, 'a> Body<'m, 'a> {
    pub fn find_groups(&mut self, block: &'m [Instruction<'a>]) {
        self.groups.clear();
        if self.context.build == Build::Debug {
            return;
        }
        let mut candidates: Vec<_> = block.iter().map(|each| self.candidate(&each.op)).collect();
        for count in [MOST_ELEMENTS, 2] {
            for leader in 0..block.len() {
                let Some(members) = neighbours(&candidates, leader, count) else { continue };
                if self.can_meet(block, &members) {
                    let group: Rc<[_]> = members.iter().map(|&member| &block[member]).collect();
                    for member in members {
                        candidates[member] = None;
                        self.groups.insert(block[member].line_index, group.clone());
                    }
                }
            }
        }
    }

    fn candidate(&self, op: &Op<'a>) -> Option<Candidate<'a>> {
        let (ty, place) = accessed(op).filter(|(ty, place)| is_native(ty.bits()) && !place.is_volatile)?;
        let mut address = &place.address.value;
        let mut offset = 0i64;
        loop {
            match self.definition_of(address) {
                Some(Op::Cast { name: "addrspacecast", value, .. }) => address = &value.value,
                Some(Op::Offset { element, base, indices }) if element.offset_of(indices).is_some() => {
                    offset = offset.wrapping_add(element.offset_of(indices)?);
                    address = &base.value;
                }
                _ => break,
            }
        }
        let is_store = matches!(op, Op::Store { .. });
        Some(Candidate { is_store, bytes: ty.bytes(), align: place.align, base: origin(address)?, offset })
    }

    fn can_meet(&self, block: &[Instruction<'a>], members: &[usize]) -> bool {
        let leader = &block[members[0]].op;
        let is_in_the_way = |op: &Op<'a>| match op {
            Op::Load { .. } if matches!(leader, Op::Load { .. }) => false,
            Op::Load { .. } | Op::Store { .. } => !self.are_apart(leader, op),
            Op::Call(call) => !call.callee_name().is_some_and(|name| name.starts_with("llvm.f")),
            _ => false,
        };
        let first = members.iter().copied().min().unwrap_or(0);
        let last = members.iter().copied().max().unwrap_or(0);
        !(first..last).any(|at| !members.contains(&at) && is_in_the_way(&block[at].op))
    }

    /// Whether two accesses go to different variables. A kernel's pointers may all name one buffer,
    /// but never a shared or a local array.
    fn are_apart(&self, first: &Op<'a>, second: &Op<'a>) -> bool {
        let is_variable = |root: Origin| match root {
            Origin::Global(_) => true,
            Origin::Local(name) => matches!(self.definitions.get(name), Some(Op::Alloca { .. })),
        };
        let is_buffer = |root: Origin| {
            self.function.is_kernel && matches!(root, Origin::Local(name) if !self.definitions.contains_key(name))
        };
        // Every `extern __shared__` array starts at the same place.
        let is_dynamic = |root: Origin| matches!(root, Origin::Global(name) if self.context.module.global(name).is_none_or(|it| it.initial.is_none()));
        let (Some(first), Some(second)) = (self.root(first), self.root(second)) else { return false };
        let roots = [first, second];
        first != second
            && roots.into_iter().any(is_variable)
            && roots.into_iter().all(|root| is_variable(root) || is_buffer(root))
            && !roots.into_iter().all(is_dynamic)
    }

    /// What an access's address was worked out from.
    fn root(&self, op: &Op<'a>) -> Option<Origin<'a>> {
        let mut address = &accessed(op)?.1.address.value;
        while let Some(Op::Offset { base, .. } | Op::Cast { name: "addrspacecast", value: base, .. }) =
            self.definition_of(address)
        {
            address = &base.value;
        }
        origin(address)
    }

    /// Emits the whole group, if this member is the one that it meets at.
    pub fn access_together(&mut self, member: &'m Instruction<'a>) -> Option<()> {
        let group = self.groups.get(&member.line_index)?.clone();
        let lines = group.iter().map(|each| each.line_index);
        let is_store = matches!(member.op, Op::Store { .. });
        if Some(member.line_index) != if is_store { lines.max() } else { lines.min() } {
            return Some(());
        }
        let (ty, place) = accessed(&member.op)?;
        let element_bytes = ty.bytes();
        let access = Access { bytes: element_bytes * group.len() as u64, element_bytes, is_volatile: false };
        let element = group.iter().position(|each| each.line_index == member.line_index)?;
        let address = self.word(&place.address)?.plus(-(element as i64) * element_bytes as i64);
        if is_store {
            let value_of = |each: &&'m Instruction<'a>| match &each.op {
                Op::Store { value, .. } => self.word(value),
                _ => None,
            };
            let words: Vec<_> = group.iter().map(value_of).collect::<Option<_>>()?;
            self.store(access, address, &words);
        } else {
            for (each, word) in group.iter().zip(self.load(access, address)) {
                self.values.insert(each.result?, vec![word]);
            }
        }
        Some(())
    }
}

fn origin<'a>(address: &Value<'a>) -> Option<Origin<'a>> {
    match *address {
        Value::Global(name) => Some(Origin::Global(name)),
        Value::Local(name) => Some(Origin::Local(name)),
        _ => None,
    }
}
