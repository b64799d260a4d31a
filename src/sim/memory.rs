//! The simulated device's memory, which outlives any one launch.
//!
//! It is a numbered list of allocations, not one range of bytes, so each has its own bounds. Beside
//! its bytes, an allocation keeps its name in the source, and which bytes nothing has set.

use super::address::{MAX_GLOBAL_OBJECTS, Object};
use super::limits;
use super::windows::{RESERVED_IDS, Windows};

/// What fresh memory holds: NaN as a float, and -1 as an integer.
pub const POISON: u8 = 0xff;
/// In [`Allocation::unset`]. Larger marks say which unset value was copied there.
pub const NEVER_WRITTEN: u8 = 1;

/// How the learner's source names a piece of memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    pub name: String,
    /// Zero when unknown.
    pub element_bytes: usize,
    /// Elements may hold padding that nothing sets.
    pub aggregate: bool,
    /// One value, not an array.
    pub scalar: bool,
    /// Outermost first.
    pub dimensions: Vec<usize>,
}

impl Label {
    pub fn untyped(name: &str) -> Label {
        Label { name: name.into(), aggregate: true, ..Label::default() }
    }

    /// The size of one element, falling back on that of the access.
    pub fn stride(&self, access_bytes: usize) -> usize {
        if self.element_bytes == 0 { access_bytes.max(1) } else { self.element_bytes }
    }

    /// Such as `tile[3][5]`.
    pub fn element(&self, offset: i64, access_bytes: usize) -> String {
        let subscripts = self.subscripts(offset, access_bytes);
        if self.scalar && subscripts == [0] { self.name.clone() } else { self.subscripted(&subscripts) }
    }

    /// Of the element at an offset, outermost first.
    pub fn subscripts(&self, offset: i64, access_bytes: usize) -> Vec<i64> {
        let mut index = offset.div_euclid(self.stride(access_bytes) as i64);
        let mut subscripts = Vec::new();
        for &count in self.dimensions.iter().skip(1).rev() {
            let count = (count as i64).max(1);
            subscripts.insert(0, index.rem_euclid(count));
            index = index.div_euclid(count);
        }
        subscripts.insert(0, index);
        subscripts
    }

    pub fn subscripted(&self, subscripts: &[i64]) -> String {
        subscripts.iter().fold(self.name.clone(), |text, subscript| format!("{text}[{subscript}]"))
    }

    /// Such as `16 x 16 elements`.
    pub fn length(&self, bytes: usize, access_bytes: usize) -> String {
        if self.dimensions.len() > 1 {
            let counts: Vec<String> = self.dimensions.iter().map(usize::to_string).collect();
            return format!("{} elements", counts.join(" x "));
        }
        match bytes / self.stride(access_bytes) {
            1 => "1 element".into(),
            count => format!("{count} elements"),
        }
    }
}

/// A buffer, a variable, a shared array, or one thread's stack.
#[derive(Clone, Debug, Default)]
pub struct Allocation {
    pub bytes: Vec<u8>,
    /// A mark for each byte, zero once it is set. Empty when every byte is set.
    pub unset: Vec<u8>,
    pub label: Label,
    /// In constant memory, so not global traffic.
    pub constant: bool,
    /// The current launch has it only through pointers to const, so it cannot race.
    pub read_only: bool,
    /// Where a whole program has it.
    pub real_address: Option<u64>,
}

impl Allocation {
    pub fn holding(bytes: Vec<u8>) -> Allocation {
        Allocation { bytes, ..Allocation::default() }
    }

    pub fn unset(length: usize) -> Allocation {
        Allocation { unset: vec![NEVER_WRITTEN; length], ..Allocation::holding(vec![POISON; length]) }
    }

    pub fn set_all(&mut self, bytes: &[u8]) {
        self.bytes.copy_from_slice(bytes);
        self.unset = Vec::new();
    }

    pub fn part(&self, range: std::ops::Range<usize>) -> Allocation {
        let unset = self.unset.get(range.clone()).unwrap_or_default().into();
        Allocation { unset, ..Allocation::holding(self.bytes[range].into()) }
    }

    /// Copies in the bytes of another, with their marks.
    pub fn overwrite(&mut self, at: usize, other: &Allocation) {
        let length = other.bytes.len().min(self.bytes.len() - at);
        self.write(at, &other.bytes[..length], 0);
        if let Some(marks) = other.unset.get(..length) {
            self.unset.resize(self.bytes.len(), 0);
            self.unset[at..at + length].copy_from_slice(marks);
        }
    }

    /// Makes a range unset again, growing to hold it.
    pub fn forget(&mut self, range: std::ops::Range<usize>) {
        let length = self.bytes.len().max(range.end);
        self.bytes.resize(length, POISON);
        self.unset.resize(length, 0);
        self.bytes[range.clone()].fill(POISON);
        self.unset[range].fill(NEVER_WRITTEN);
    }

    /// Gives each byte the `mark`, which is zero for a value that is set. Returns whether the contents changed.
    #[inline]
    pub fn write(&mut self, at: usize, bytes: &[u8], mark: u8) -> bool {
        let place = &mut self.bytes[at..at + bytes.len()];
        let changed = place != bytes;
        place.copy_from_slice(bytes);
        if let Some(marks) = self.unset.get_mut(at..at + bytes.len()) {
            marks.fill(mark);
        }
        changed
    }
}

/// Global and constant memory.
#[derive(Debug)]
pub struct Memory {
    /// By id. Id 0 stays empty, for the null pointer.
    objects: Vec<Option<Allocation>>,
    free_ids: Vec<usize>,
    used_bytes: usize,
    /// Empty but in a whole program.
    pub windows: Windows,
}

impl Default for Memory {
    fn default() -> Memory {
        Memory { objects: vec![None], free_ids: Vec::new(), used_bytes: 0, windows: Windows::default() }
    }
}

impl Memory {
    /// One that can have [`windows`](Self::windows).
    pub fn with_real_addresses() -> Memory {
        Memory { objects: vec![None; RESERVED_IDS], ..Memory::default() }
    }

    /// What a pointer to an allocation holds.
    pub fn address_of(&self, id: usize) -> u64 {
        self.get(id).and_then(|allocation| allocation.real_address).unwrap_or(Object::Global(id).address())
    }

    pub fn free_bytes(&self) -> usize {
        limits::MEMORY_BYTES - self.used_bytes
    }

    /// Calls `make` only if `bytes` more fit, and returns the new id.
    pub fn allocate(&mut self, bytes: usize, make: impl FnOnce() -> Allocation) -> Option<usize> {
        let out_of_ids = self.free_ids.is_empty() && self.objects.len() == MAX_GLOBAL_OBJECTS;
        if bytes > self.free_bytes() || out_of_ids {
            return None;
        }
        self.used_bytes += bytes;
        let id = self.free_ids.pop().unwrap_or(self.objects.len());
        if id == self.objects.len() {
            self.objects.push(None);
        }
        self.objects[id] = Some(make());
        Some(id)
    }

    /// A memory that holds copies of only these allocations, under the same numbers.
    pub fn copy_of(&self, ids: &[usize]) -> Memory {
        let mut objects = vec![None; self.objects.len()];
        for &id in ids {
            if let Some(copy) = objects.get_mut(id) {
                *copy = self.get(id).cloned();
            }
        }
        let used_bytes = objects.iter().flatten().map(|allocation| allocation.bytes.len()).sum();
        Memory { objects, free_ids: Vec::new(), used_bytes, windows: self.windows.clone() }
    }

    pub fn release(&mut self, id: usize) {
        if self.retire(id) {
            self.free_ids.push(id);
        }
    }

    /// Frees an allocation and never uses its number again, so that an old pointer still names it.
    /// Returns whether it existed.
    pub fn retire(&mut self, id: usize) -> bool {
        let Some(allocation) = self.objects.get_mut(id).and_then(Option::take) else { return false };
        self.used_bytes -= allocation.bytes.len();
        true
    }

    #[inline]
    pub fn get(&self, id: usize) -> Option<&Allocation> {
        self.objects.get(id)?.as_ref()
    }

    #[inline]
    pub fn get_mut(&mut self, id: usize) -> Option<&mut Allocation> {
        self.objects.get_mut(id)?.as_mut()
    }
}

/// The first eight bytes as a little-endian number. Missing bytes count as zero.
pub(super) fn word_of(bytes: &[u8]) -> u64 {
    let mut word = [0; 8];
    let length = bytes.len().min(8);
    word[..length].copy_from_slice(&bytes[..length]);
    u64::from_le_bytes(word)
}
