//! A position in memory, as the learner's source would name it.

use crate::sim::address::Object;
use crate::sim::memory::Label;

/// A position in a named array. It may be out of bounds.
#[derive(Clone)]
pub struct Place {
    pub object: Object,
    pub label: Label,
    /// Bytes from the array's start.
    pub offset: i64,
    pub array_bytes: usize,
    /// The size of one value of the access.
    pub value_bytes: usize,
}

impl Place {
    pub fn address(&self) -> u64 {
        self.object.address().wrapping_add_signed(self.offset)
    }

    /// Such as `tile[3][5]`.
    pub fn element(&self) -> String {
        self.label.element(self.offset, self.value_bytes)
    }

    /// Such as "`tile` has 16 x 16 elements".
    pub fn size_note(&self) -> String {
        format!("`{}` has {}", self.label.name, self.label.length(self.array_bytes, self.value_bytes))
    }
}
