//! Follows values that nothing set through arithmetic and memory, and reports them where they are used.
//!
//! The methods named `unset_...` say which lanes of an instruction's result are unset. Those named
//! `require_set...` are called where such a value would change what the kernel does.

use super::request::Request;
use super::step::Step;
use crate::sim::address::{self, Object};
use crate::sim::check::{Mark, Origin, Unset, Use, explain};
use crate::sim::lane::{first_lane, has_lane, lanes, lanes_where, true_lanes};
use crate::sim::program::{Flow, Instruction, Source};

impl Step<'_, '_> {
    /// For arithmetic.
    #[inline]
    pub fn unset_result(&mut self, instruction: &Instruction, flow: Flow, mask: u32) -> Unset {
        let inputs: [Unset; 4] = std::array::from_fn(|index| self.unset(instruction.inputs[index]));
        let [a, b, c, d] = inputs.map(|input| input.lanes & mask);
        if a | b | c | d == 0 {
            return Unset::NONE;
        }
        let lanes = match flow {
            Flow::Move | Flow::Any | Flow::Foregone => a | b | c | d,
            Flow::Masked => {
                let a_is_zero = self.zero_lanes(instruction.inputs[0]);
                let b_is_zero = self.zero_lanes(instruction.inputs[1]);
                (a & b) | (a & !b_is_zero) | (b & !a_is_zero)
            }
            Flow::Both => a & b,
            Flow::Never => 0,
            Flow::Select => {
                let takes_a = true_lanes(self.read(instruction.inputs[2]));
                c | (a & takes_a) | (b & !takes_a)
            }
        };
        let mut culprits = inputs.iter().filter(|input| input.lanes & lanes != 0);
        // Pieces are put together in a register that starts unset, and that must not hide where they came from.
        let culprit = if flow == Flow::Both { culprits.max_by_key(|input| input.origin) } else { culprits.next() };
        let Some(culprit) = culprit else { return Unset::NONE };
        let is_a_use = matches!(flow, Flow::Any | Flow::Masked | Flow::Foregone);
        let origin = if is_a_use { self.origin_or_here(culprit.origin) } else { culprit.origin };
        Unset { lanes, origin }
    }

    fn zero_lanes(&self, source: Source) -> u32 {
        let values = self.read(source);
        lanes_where(|lane| values[lane] == 0)
    }

    /// The lanes that load bytes which nothing set. A load that is partly set counts as set
    /// if the rest may be padding, or other elements.
    #[inline]
    pub fn unset_load(&mut self, request: &Request, skip: usize) -> Unset {
        if matches!(request.object, Object::Shared(index) if self.common.quiet[index].is_all_set()) {
            return Unset::NONE;
        }
        let is_local = request.object.is_local();
        let Some(allocation) = self.allocation(request.object, 0) else { return Unset::NONE };
        if !is_local && allocation.unset.is_empty() {
            return Unset::NONE;
        }
        let width = request.access.element_bytes;
        let is_one_value = !is_local && !allocation.label.aggregate && allocation.label.element_bytes == width;
        let mut unset = Unset::NONE;
        for lane in lanes(request.lanes) {
            let marks = if is_local { &self.warp.stacks[lane].unset } else { &allocation.unset };
            let at = request.at(lane) + skip;
            let at_either_end = Mark(marks[at].max(marks[at + width - 1]));
            if at_either_end != Mark::NONE && (is_one_value || !marks[at..at + width].contains(&Mark::NONE.0)) {
                unset.lanes |= 1 << lane;
                unset.origin = unset.origin.max(at_either_end);
            }
        }
        if unset.lanes == 0 { Unset::NONE } else { self.give_load_an_origin(request, skip, unset) }
    }

    /// A value that was only parked in memory keeps the origin that it had.
    #[cold]
    fn give_load_an_origin(&mut self, request: &Request, skip: usize, unset: Unset) -> Unset {
        let offset = |lane: usize| request.offset(lane) + skip as i64;
        let first_offset = offset(first_lane(unset.lanes));
        let Some(place) = self.place(request, first_offset) else { return Unset::NONE };
        if request.access.copy_only && place.label.aggregate {
            return Unset::NONE;
        }
        if unset.origin != Mark::NEVER_WRITTEN {
            return unset;
        }
        // The place may count from a variable, where the request counts from the whole frame.
        let shift = place.offset - first_offset;
        let offsets = std::array::from_fn(|lane| has_lane(unset.lanes, lane).then(|| offset(lane) + shift));
        let origin = self.add_origin(Origin::Memory { line: self.line(), place, offsets: Box::new(offsets) });
        Unset { origin, ..unset }
    }

    /// An atomic that builds on unset memory is reported at once, as nobody may read its result.
    pub fn unset_atomic(&mut self, request: &Request) -> Unset {
        for &operand in &request.instruction.inputs[1..3] {
            self.require_set(operand, request.lanes, Use::AtomicOperand);
        }
        let old_value = self.unset_load(request, 0);
        if request.access.exchange {
            return old_value;
        }
        self.report_unset(old_value, Use::AtomicTarget);
        Unset::NONE
    }

    /// An unset value may be parked in shared or local memory, but not sent out of the kernel.
    #[inline]
    pub fn unset_store(&mut self, request: &Request, source: Source) -> Unset {
        let unset = self.unset(source).within(request.lanes);
        if unset.lanes == 0 {
            Unset::NONE
        } else if request.object.is_global() {
            self.require_set(source, request.lanes, Use::GlobalStore);
            Unset::NONE
        } else {
            Unset { origin: self.origin_or_here(unset.origin), ..unset }
        }
    }

    /// A variable that nothing set has no origin until the first line that uses it.
    #[cold]
    fn origin_or_here(&mut self, origin: Mark) -> Mark {
        if origin == Mark::NONE { self.add_origin(Origin::Variable { line: self.line() }) } else { origin }
    }

    fn add_origin(&mut self, origin: Origin) -> Mark {
        match &mut self.machine.checks {
            Some(checks) => checks.origins.add(origin),
            None => Mark::NONE,
        }
    }

    /// Reports the lanes of `mask` in which `source` is unset, and returns them.
    #[inline]
    pub fn require_set(&mut self, source: Source, mask: u32, used_for: Use) -> u32 {
        let unset = self.unset(source).within(mask);
        if unset.lanes == 0 || !self.is_checked() {
            return 0;
        }
        self.report_unset(unset.within(!self.warp.spoilt.lanes), used_for);
        unset.lanes
    }

    /// The maths library branches on its arguments. That is no use of them, but it spoils the result.
    #[inline]
    pub fn require_set_to_branch(&mut self, instruction: &Instruction, source: Source) {
        let unset = self.unset(source).within(self.path.lanes);
        if unset.lanes == 0 {
            return;
        }
        let is_in_library = instruction.line == 0 && self.path.frames.len() > 1;
        if is_in_library {
            self.warp.spoilt.include(unset);
        } else {
            self.require_set(source, self.path.lanes, Use::Branch);
        }
    }

    /// printf's arguments lie in the lane's stack. Bytes there that were never written are padding.
    pub fn require_set_to_print(&mut self, address: u64, lane: usize, bytes: usize) {
        let marks = self.marks_in_stack(address, lane, bytes).unwrap_or_default();
        if let Some(origin) = marks.iter().copied().map(Mark).find(|&mark| mark > Mark::NEVER_WRITTEN) {
            self.report_unset(Unset { lanes: 1 << lane, origin }, Use::Print);
        }
    }

    fn marks_in_stack(&self, address: u64, lane: usize, bytes: usize) -> Option<&[u8]> {
        let object = Object::of(address);
        if !object.is_local() {
            return None;
        }
        let at = usize::try_from(self.extent(object)?.start as i64 + address::offset(address)).ok()?;
        self.allocation(object, lane)?.unset.get(at..at.checked_add(bytes)?)
    }

    #[cold]
    fn report_unset(&mut self, unset: Unset, used_for: Use) {
        let Some(checks) = &self.machine.checks else { return };
        if unset.lanes == 0 {
            return;
        }
        let first_used_here = Origin::Variable { line: self.line() };
        let origin = checks.origins.get(unset.origin).unwrap_or(&first_used_here);
        let key = origin.key();
        let cases = unset.lanes.count_ones();
        if !self.machine.log.count_repeats(key, cases) {
            let lane = first_lane(unset.lanes);
            let finding = explain::unset(origin, &self.spot(lane), lane, used_for);
            self.machine.log.insert(key, finding, cases, None);
        }
    }
}
