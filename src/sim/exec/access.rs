//! Loads, stores and atomics: finds each lane's array, checks its bounds and moves the bytes.

use super::Global;
use super::step::{Step, first};
use crate::report::profile::Direction;
use crate::sim::address::{self, Object, WINDOW_BITS};
use crate::sim::alu::Integer;
use crate::sim::memory::{Allocation, Label};
use crate::sim::program::{Access, Instruction, Op, Strength};
use crate::sim::{Row, lanes, lanes_where, limits};

/// One warp's access to one array.
pub struct Request<'r> {
    pub instruction: &'r Instruction,
    pub access: &'r Access,
    pub direction: Direction,
    pub addresses: &'r Row,
    pub object: Object,
    /// Where the array starts in its allocation. Only a local array does not start at 0.
    pub start: usize,
    pub lanes: u32,
}

impl Request<'_> {
    /// The position in the allocation, for a lane that is in bounds.
    #[inline]
    pub fn at(&self, lane: usize) -> usize {
        self.start + address::offset(self.addresses[lane]) as usize
    }
}

/// Each lane's generic address.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn locate(base: &Row, access: &Access, addresses: &mut Row) {
    for lane in 0..32 {
        let address = base[lane].wrapping_add(access.offset as u64);
        addresses[lane] = if access.short { address::shared_to_generic(address) } else { address };
    }
}

/// Whether every lane, active or not, is aligned and within `room` bytes of `start`.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn all_fit(addresses: &Row, start: u64, room: u64, width: u64) -> bool {
    let trouble = addresses.iter().fold(0, |trouble, address| {
        let offset = address.wrapping_sub(start);
        trouble | (offset | room.wrapping_sub(offset)) >> 63 | offset & (width - 1)
    });
    trouble == 0
}

#[inline(always)]
fn gather<const N: usize>(bytes: &[u8], request: &Request, skip: usize, out: &mut Row) {
    let mut load = |lane: usize| {
        let (at, mut word) = (request.at(lane) + skip, [0; 8]);
        word[..N].copy_from_slice(&bytes[at..at + N]);
        out[lane] = u64::from_le_bytes(word);
    };
    if request.lanes == u32::MAX { (0..32).for_each(load) } else { lanes(request.lanes).for_each(&mut load) }
}

#[inline(always)]
fn scatter<const N: usize>(request: &Request, skip: usize, values: &Row, mut store: impl FnMut(usize, usize, &[u8])) {
    lanes(request.lanes).for_each(|lane| store(lane, request.at(lane) + skip, &values[lane].to_le_bytes()[..N]));
}

/// Gives the compiler a copy of the loop for each width.
macro_rules! by_width {
    ($width:expr, $function:ident($($argument:expr),*)) => {
        match $width {
            1 => $function::<1>($($argument),*),
            2 => $function::<2>($($argument),*),
            4 => $function::<4>($($argument),*),
            _ => $function::<8>($($argument),*),
        }
    };
}

impl Step<'_, '_> {
    pub fn access(&mut self, instruction: &Instruction, access: &Access, mask: u32) {
        self.common.steps += limits::MEMORY_STEPS - 1;
        self.polled |= access.strength != Strength::Plain && !matches!(instruction.op, Op::Store(_));
        let direction = match instruction.op {
            Op::Load(_) => Direction::Load,
            Op::Store(_) => Direction::Store,
            _ => Direction::Atomic,
        };
        let mut addresses = [0; 32];
        locate(self.read(instruction.inputs[0]), access, &mut addresses);
        let mut pending = mask & !self.require_set(instruction.inputs[0], mask, "uses it as an address or index");
        let mut done = 0;
        let width = access.bytes() as u64;
        while pending != 0 {
            let leader = addresses[first(pending)];
            let object = Object::of(leader);
            let (start, length) = self.extent(object).unwrap_or((0, 0));
            let mut request =
                Request { instruction, access, direction, addresses: &addresses, object, start, lanes: pending };
            let room = (length as u64).wrapping_sub(width);
            if !all_fit(&addresses, object.address(), room, width) {
                request.lanes &= lanes_where(|lane| (addresses[lane] ^ leader) >> WINDOW_BITS == 0);
                pending &= !request.lanes;
                request.lanes &= !self.report_strays(&request, length);
            } else {
                pending = 0;
            }
            self.common.idle_polls += u32::from(
                access.strength != Strength::Plain
                    && direction != Direction::Store
                    && matches!(object, Object::Global(_)),
            );
            if request.lanes != 0 {
                done |= request.lanes;
                self.carry_out(&request);
            }
        }
        // A load that failed gives zero, so that the launch can go on and count the repeats.
        if done != mask {
            instruction.writes().for_each(|row| self.write(row, &[0; 32], mask & !done, (0, 0)));
        }
    }

    /// Where an array starts in its allocation, and its length.
    #[inline]
    pub fn extent(&self, object: Object) -> Option<(usize, usize)> {
        match object {
            Object::Global(id) => Some((0, self.machine.global.get(id)?.bytes.len())),
            Object::Shared(index) => Some((0, self.common.shared.get(index)?.bytes.len())),
            Object::Local { slot, depth } => {
                let slot = self.machine.linked.launch.program.locals.get(slot)?;
                let frame = self.path.frames.get(depth).filter(|frame| frame.function == slot.function)?;
                Some((frame.first_local + slot.offset, slot.bytes))
            }
            Object::Function(_) | Object::Wild => None,
        }
    }

    #[inline]
    pub fn allocation(&self, object: Object, lane: usize) -> Option<&Allocation> {
        match object {
            Object::Global(id) => self.machine.global.get(id),
            Object::Shared(index) => self.common.shared.get(index),
            _ => self.warp.local.get(lane),
        }
    }

    /// The array's name, the offset within it, and its size. An access to a whole frame is narrowed to its variable.
    pub fn label(&self, object: Object, offset: i64) -> Option<(&Label, i64, usize)> {
        let bytes = self.extent(object)?.1;
        let Object::Local { slot, .. } = object else {
            return Some((&self.allocation(object, 0)?.label, offset, bytes));
        };
        let locals = &self.machine.linked.launch.program.locals;
        let (slot, at) = (&locals[slot], locals[slot].offset as i64 + offset);
        let mut inside =
            locals.iter().filter(|other| slot.whole_frame && !other.whole_frame && other.function == slot.function);
        let slot = inside
            .find(|other| (other.offset as i64..(other.offset + other.bytes) as i64).contains(&at))
            .unwrap_or(slot);
        Some((&slot.label, at - slot.offset as i64, slot.bytes))
    }

    #[inline]
    fn carry_out(&mut self, request: &Request) {
        if self.machine.checks.is_some() || self.machine.profile.is_some() || self.common.probe.is_some() {
            self.watch(request);
        }
        if let (Global::Deferred(_, journal), Object::Global(id)) = (&mut self.machine.global, request.object)
            && request.direction != Direction::Store
        {
            journal.note_read(id);
        }
        let (instruction, width) = (request.instruction, request.access.element_bytes);
        let mut values = [0; 32];
        for element in 0..request.access.elements {
            let skip = element * width;
            match &instruction.op {
                Op::Load(access) => {
                    self.load(request, skip, &mut values);
                    if access.signed {
                        values = values.map(|value| Integer { bits: width as u32 * 8, signed: true }.extend(value));
                    }
                    let unset = if self.machine.checks.is_some() { self.unset_load(request, skip) } else { (0, 0) };
                    self.write(instruction.outputs[element], &values, request.lanes, unset);
                }
                Op::Atomic(_, update) => {
                    let unset = if self.machine.checks.is_some() { self.unset_atomic(request) } else { (0, 0) };
                    let (b, c, mut new) =
                        (*self.read(instruction.inputs[1]), *self.read(instruction.inputs[2]), [0; 32]);
                    for lane in lanes(request.lanes) {
                        let one = Request { lanes: 1 << lane, ..*request };
                        self.load(&one, 0, &mut values);
                        new[lane] = update(values[lane], b[lane], c[lane]);
                        self.store(&one, 0, &new, (0, 0));
                    }
                    self.common.steps += u64::from(request.lanes.count_ones());
                    self.write(instruction.outputs[0], &values, request.lanes, unset);
                }
                _ => {
                    let source = instruction.inputs[1 + element];
                    let unset = if self.machine.checks.is_some() { self.unset_store(request, source) } else { (0, 0) };
                    values = *self.read(source);
                    self.store(request, skip, &values, unset);
                }
            }
        }
    }

    #[inline]
    fn load(&self, request: &Request, skip: usize, out: &mut Row) {
        let width = request.access.element_bytes;
        if let Object::Local { .. } = request.object {
            for lane in lanes(request.lanes) {
                by_width!(
                    width,
                    gather(&self.warp.local[lane].bytes, &Request { lanes: 1 << lane, ..*request }, skip, out)
                );
            }
        } else if let Some(allocation) = self.allocation(request.object, 0) {
            by_width!(width, gather(&allocation.bytes, request, skip, out));
        }
    }

    #[inline]
    fn store(&mut self, request: &Request, skip: usize, values: &Row, (unset, mark): (u32, u8)) {
        let width = request.access.element_bytes;
        let mark = |lane: usize| if unset >> lane & 1 == 1 { mark } else { 0 };
        let mut changed = false;
        let allocation = match (request.object, &mut self.machine.global) {
            (Object::Global(id), Global::Deferred(_, journal)) => {
                return by_width!(width, scatter(request, skip, values, |_, at, bytes| journal.write(id, at, bytes)));
            }
            (Object::Global(id), Global::Direct(memory)) => memory.get_mut(id),
            (Object::Shared(index), _) => self.common.shared.get_mut(index),
            _ => None,
        };
        if let Some(allocation) = allocation {
            by_width!(
                width,
                scatter(request, skip, values, |lane, at, bytes| changed |= allocation.write(at, bytes, mark(lane)))
            );
        } else {
            let stacks = &mut self.warp.local;
            by_width!(
                width,
                scatter(request, skip, values, |lane, at, bytes| changed |= stacks[lane].write(at, bytes, mark(lane)))
            );
        }
        self.machine.global_changes += u64::from(changed && matches!(request.object, Object::Global(_)));
        if let (Some(probe), true) = (&mut self.common.probe, changed) {
            probe.changed(request.object);
        }
    }

    /// For printf's arguments: `None` outside any array.
    pub fn peek(&self, address: u64, lane: usize) -> Option<&[u8]> {
        let object = Object::of(address);
        let (start, length) = self.extent(object)?;
        self.allocation(object, lane)?
            .bytes
            .get(start..start + length)?
            .get(usize::try_from(address::offset(address)).ok()?..)
    }
}
