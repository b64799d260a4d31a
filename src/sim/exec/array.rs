//! Finds the array that an address names: its bytes, its bounds, and its name in the source.
//!
//! A buffer or a shared array is a whole allocation. A local array is a part of each lane's stack,
//! and exists only while its function's call is in progress.

use super::request::Request;
use super::step::Step;
use crate::sim::address::{self, Object};
use crate::sim::check::Place;
use crate::sim::memory::{Allocation, Label};
use crate::sim::program::LocalSlot;

/// Where an array lies in its allocation.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub start: usize,
    pub bytes: usize,
}

/// A position in a variable of the source.
pub struct Named<'a> {
    pub label: &'a Label,
    pub offset: i64,
    pub array_bytes: usize,
}

impl Step<'_, '_> {
    /// `None` if there is no such array.
    #[inline]
    pub fn extent(&self, object: Object) -> Option<Extent> {
        let whole = |allocation: &Allocation| Extent { start: 0, bytes: allocation.bytes.len() };
        match object {
            Object::Global(id) => self.machine.global.get(id).map(whole),
            Object::Shared(index) => self.common.shared.get(index).map(whole),
            Object::Local { slot, depth } => {
                let slot = self.machine.program().locals.get(slot)?;
                let frame = self.path.frames.get(depth).filter(|frame| frame.function == slot.function)?;
                Some(Extent { start: frame.first_local + slot.offset, bytes: slot.bytes })
            }
            Object::Function(_) | Object::Wild => None,
        }
    }

    /// The lane matters only for a local array.
    #[inline]
    pub fn allocation(&self, object: Object, lane: usize) -> Option<&Allocation> {
        match object {
            Object::Global(id) => self.machine.global.get(id),
            Object::Shared(index) => self.common.shared.get(index),
            _ => self.warp.stacks.get(lane),
        }
    }

    pub fn named(&self, object: Object, offset: i64) -> Option<Named<'_>> {
        let array_bytes = self.extent(object)?.bytes;
        let Object::Local { slot, .. } = object else {
            return Some(Named { label: &self.allocation(object, 0)?.label, offset, array_bytes });
        };
        let locals = &self.machine.program().locals;
        let mut slot = &locals[slot];
        let offset_in_frame = slot.offset as i64 + offset;
        // An access through the whole frame is narrowed to its variable.
        if slot.whole_frame {
            slot = variable_at(locals, slot.function, offset_in_frame).unwrap_or(slot);
        }
        Some(Named { label: &slot.label, offset: offset_in_frame - slot.offset as i64, array_bytes: slot.bytes })
    }

    /// A position in a request's array, for a finding.
    pub fn place(&self, request: &Request, offset: i64) -> Option<Place> {
        let named = self.named(request.object, offset)?;
        Some(Place {
            object: request.object,
            label: named.label.clone(),
            offset: named.offset,
            array_bytes: named.array_bytes,
            value_bytes: request.access.element_bytes,
        })
    }

    /// The bytes from an address to the end of its array, with no check. `None` outside any array.
    pub fn peek(&self, address: u64, lane: usize) -> Option<&[u8]> {
        let address = self.machine.global.memory().windows.translate(address);
        let object = Object::of(address);
        let extent = self.extent(object)?;
        let array = self.allocation(object, lane)?.bytes.get(extent.start..extent.start + extent.bytes)?;
        let offset = usize::try_from(address::offset(address)).ok()?;
        array.get(offset..)
    }
}

fn variable_at(locals: &[LocalSlot], function: usize, offset_in_frame: i64) -> Option<&LocalSlot> {
    let offset = usize::try_from(offset_in_frame).ok()?;
    let mut variables = locals.iter().filter(|slot| slot.function == function && !slot.whole_frame);
    variables.find(|slot| (slot.offset..slot.offset + slot.bytes).contains(&offset))
}
