//! Loads, stores and atomics.
//!
//! The lanes of one instruction may point into different arrays, so it is divided into one request
//! for each. Lanes that are out of bounds are reported and dropped. The checks and counters then
//! see the request, and last the bytes move.

use super::machine::Global;
use super::request::{Request, all_fit};
use super::step::Step;
use crate::report::profile::Direction;
use crate::sim::address::{self, Object};
use crate::sim::alu::Integer;
use crate::sim::alu::atomic::Update;
use crate::sim::check::{Unset, Use};
use crate::sim::footprint::Usage;
use crate::sim::lane::{Aligned, Row, first_lane, lanes, lanes_where};
use crate::sim::limits;
use crate::sim::program::{Access, Arrays, Instruction, Op, Strength};

/// Each lane's generic address.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn locate(base: &Row, access: &Access, addresses: &mut Row) {
    for lane in 0..32 {
        let address = base[lane].wrapping_add(access.offset as u64);
        addresses[lane] = if access.short { address::shared_to_generic(address) } else { address };
    }
}

impl Step<'_, '_> {
    pub fn access(&mut self, instruction: &Instruction, access: &Access, mask: u32) {
        self.common.steps += limits::MEMORY_STEPS - 1;
        let direction = match instruction.op {
            Op::Load(_) => Direction::Load,
            Op::Store(_) => Direction::Store,
            _ => Direction::Atomic,
        };
        let is_poll = access.strength != Strength::Plain && direction != Direction::Store;
        self.polled |= is_poll;
        let Aligned(addresses) = &mut Aligned::default();
        locate(self.read(instruction.inputs[0]), access, addresses);
        let windows = &self.machine.global.memory().windows;
        if !windows.is_empty() && !access.short {
            windows.translate_row(addresses);
        }
        let width = access.bytes() as u64;

        let mut pending = mask & !self.require_set(instruction.inputs[0], mask, Use::Address);
        let mut done = 0;
        while pending != 0 {
            let leader = addresses[first_lane(pending)];
            let object = Object::of(leader);
            let extent = self.extent(object).unwrap_or_default();
            let start = extent.start;
            let mut request = Request { instruction, access, direction, addresses, object, start, lanes: pending };
            let outside_their_rows = self.check_rows(&request);
            request.lanes &= !outside_their_rows;
            pending &= !outside_their_rows;
            let last_offset = (extent.bytes as u64).wrapping_sub(width);
            if all_fit(addresses, object.address(), last_offset, width) {
                pending = 0;
            } else {
                request.lanes &= lanes_where(|lane| address::same_window(addresses[lane], leader));
                pending &= !request.lanes;
                request.lanes &= !self.report_strays(&request, extent.bytes);
            }
            self.common.idle_polls += u32::from(is_poll && object.is_global());
            if request.lanes != 0 {
                done |= request.lanes;
                self.carry_out(&request);
            }
        }
        // A load that failed gives zero, so that the launch can go on and count the repeats.
        if done != mask {
            for register in instruction.writes() {
                self.write(register, &[0; 32], mask & !done, Unset::NONE);
            }
        }
    }

    #[inline]
    fn carry_out(&mut self, request: &Request) {
        if self.is_checked() || self.machine.profile.is_some() || self.common.probe.is_some() {
            self.observe(request);
        }
        if let Global::Deferred { journal, .. } = &mut self.machine.global
            && let Object::Global(id) = request.object
            && request.direction != Direction::Store
        {
            journal.note_read(id);
        }
        if self.machine.linked.launch.watch.keeps_footprint {
            self.leave_footprint(request);
        }
        for element in 0..request.access.elements {
            match &request.instruction.op {
                Op::Load(_) => self.load_element(request, element),
                Op::Atomic(_, update) => self.update_atomically(request, update),
                _ => self.store_element(request, element),
            }
        }
    }

    fn leave_footprint(&mut self, request: &Request) {
        let Object::Global(allocation) = request.object else { return };
        let usage = Usage { allocation, direction: request.direction, line: self.line() };
        let positions = lanes(request.lanes).map(|lane| request.at(lane));
        self.machine.footprint.of(usage).insert_aligned(positions, request.access.bytes());
    }

    /// Shows a request to the probe, the counters and the race check.
    fn observe(&mut self, request: &Request) {
        if let Some(probe) = &mut self.common.probe {
            probe.accessed(request, self.frame.first_row);
        }
        if request.object.is_local() {
            return self.note_touched(request.object);
        }
        let Some(allocation) = self.allocation(request.object, 0) else { return };
        let is_traffic = !allocation.constant;
        let can_race = !allocation.constant && !allocation.read_only;
        if self.machine.profile.is_some() && is_traffic {
            self.count_request(request);
        }
        if self.is_checked() {
            self.path.last_access = Some(self.path.site());
            if is_traffic {
                self.note_touched(request.object);
            }
            if can_race {
                self.check_for_races(request);
            }
        }
    }

    #[inline]
    fn note_touched(&mut self, array: Object) {
        if let Some(checks) = &mut self.machine.checks {
            checks.touched[self.path.pc as usize].include(Arrays::of(array));
        }
    }

    /// A vector such as a `float4` has several elements, each with a register of its own.
    #[inline]
    fn load_element(&mut self, request: &Request, element: usize) {
        let width = request.access.element_bytes;
        let skip = element * width;
        let Aligned(values) = &mut Aligned::default();
        self.load(request, skip, values);
        if request.access.signed {
            let integer = Integer { bits: width as u32 * 8, signed: true };
            *values = values.map(|value| integer.extend(value));
        }
        let unset = if self.is_checked() { self.unset_load(request, skip) } else { Unset::NONE };
        self.write(request.instruction.outputs[element], values, request.lanes, unset);
    }

    #[inline]
    fn store_element(&mut self, request: &Request, element: usize) {
        let source = request.instruction.inputs[1 + element];
        let unset = if self.is_checked() { self.unset_store(request, source) } else { Unset::NONE };
        let values = *self.read(source);
        self.store(request, element * request.access.element_bytes, &values, unset);
    }

    /// The lanes go one by one, as several may update the same word.
    fn update_atomically(&mut self, request: &Request, update: &Update) {
        let instruction = request.instruction;
        let unset = if self.is_checked() { self.unset_atomic(request) } else { Unset::NONE };
        let first_operand = *self.read(instruction.inputs[1]);
        let second_operand = *self.read(instruction.inputs[2]);
        let mut old = [0; 32];
        let mut new = [0; 32];
        for lane in lanes(request.lanes) {
            let one = request.only(lane);
            self.load(&one, 0, &mut old);
            new[lane] =
                update.apply(old[lane], [first_operand[lane], second_operand[lane]], request.object.is_global());
            self.store(&one, 0, &new, Unset::NONE);
        }
        self.common.steps += u64::from(request.lanes.count_ones());
        self.write(instruction.outputs[0], &old, request.lanes, unset);
    }

    #[inline]
    fn load(&self, request: &Request, skip: usize, out: &mut Row) {
        if request.object.is_local() {
            for lane in lanes(request.lanes) {
                request.only(lane).gather(&self.warp.stacks[lane].bytes, skip, out);
            }
        } else if let Some(allocation) = self.allocation(request.object, 0) {
            request.gather(&allocation.bytes, skip, out);
        }
    }

    #[inline]
    fn store(&mut self, request: &Request, skip: usize, values: &Row, unset: Unset) {
        // The compiler makes a copy of the loops for each width.
        let changed = match request.access.element_bytes {
            1 => self.store_width::<1>(request, skip, values, unset),
            2 => self.store_width::<2>(request, skip, values, unset),
            4 => self.store_width::<4>(request, skip, values, unset),
            _ => self.store_width::<8>(request, skip, values, unset),
        };
        if changed {
            self.machine.global_changes += u64::from(request.object.is_global());
            if let Some(probe) = &mut self.common.probe {
                probe.changed(request.object);
            }
        }
    }

    /// Returns whether memory changed.
    #[inline]
    fn store_width<const BYTES: usize>(&mut self, request: &Request, skip: usize, values: &Row, unset: Unset) -> bool {
        let common_to_all_lanes = match request.object {
            Object::Global(id) => match &mut self.machine.global {
                Global::Direct(memory) => memory.get_mut(id),
                Global::Deferred { journal, .. } => {
                    request.scatter::<BYTES>(skip, values, |_, at, bytes| journal.write(id, at, bytes));
                    return false;
                }
            },
            Object::Shared(index) => self.common.shared.get_mut(index),
            _ => None,
        };
        let mut changed = false;
        match common_to_all_lanes {
            Some(allocation) => request.scatter::<BYTES>(skip, values, |lane, at, bytes| {
                changed |= allocation.write(at, bytes, unset.mark_of(lane).0);
            }),
            None => request.scatter::<BYTES>(skip, values, |lane, at, bytes| {
                changed |= self.warp.stacks[lane].write(at, bytes, unset.mark_of(lane).0);
            }),
        }
        changed
    }
}
