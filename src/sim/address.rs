//! Simulated addresses. Every array sits in the middle of a huge window of its own, so an
//! address still names its array after it has run off either end.
//!
//! ```text
//! | space: 3 bits | id: 23 bits | position in the window: 38 bits |
//! ```
//!
//! An address is a `u64` on every target. Only an id, or an offset that is in bounds, fits a `usize`.

use super::limits;
use crate::element::mix;

/// Bits of position within a window.
pub const WINDOW_BITS: u32 = 38;
/// Where an array starts in its window.
const MIDDLE: u64 = 1 << (WINDOW_BITS - 1);
const ID_BITS: u32 = 23;
/// The id of a local array ends with its call depth.
const DEPTH_BITS: u32 = 10;
/// PTX keeps shared addresses in 32 bits, so they have a second form with smaller windows.
const SHORT_BITS: u32 = 22;
const SHORT_MIDDLE: u64 = 1 << (SHORT_BITS - 1);

const GLOBAL_SPACE: u64 = 0;
const SHARED_SPACE: u64 = 1;
const LOCAL_SPACE: u64 = 2;
const FUNCTION_SPACE: u64 = 3;
const NO_SPACE: u64 = 4;

pub const MAX_GLOBAL_OBJECTS: usize = 1 << ID_BITS;
pub const MAX_SHARED_OBJECTS: usize = (1 << (32 - SHORT_BITS)) - 1;
pub const MAX_LOCAL_OBJECTS: usize = 1 << (ID_BITS - DEPTH_BITS);

const _: () = {
    assert!(NO_SPACE < 1 << (u64::BITS - ID_BITS - WINDOW_BITS), "every space must fit above the id");
    assert!(ID_BITS < usize::BITS, "an id must fit in a usize");
    assert!(limits::MEMORY_BYTES as u64 <= MIDDLE, "the largest buffer must fit in its window");
    assert!(limits::SHARED_BYTES as u64 <= SHORT_MIDDLE, "the largest shared array must fit in its short window");
    assert!(limits::CALL_DEPTH <= 1 << DEPTH_BITS, "every call depth must fit in an id");
};

/// What an address points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    /// A buffer, a `__device__` variable or a `__constant__` one. Number 0 is null.
    Global(usize),
    Shared(usize),
    Local {
        slot: usize,
        depth: usize,
    },
    Function(usize),
    /// Nothing at all.
    Wild,
}

impl Object {
    pub const NULL: Object = Object::Global(0);

    pub fn of(address: u64) -> Object {
        let id = (address >> WINDOW_BITS & ((1 << ID_BITS) - 1)) as usize;
        match address >> (WINDOW_BITS + ID_BITS) {
            GLOBAL_SPACE => Object::Global(id),
            SHARED_SPACE => Object::Shared(id),
            LOCAL_SPACE => Object::Local { slot: id >> DEPTH_BITS, depth: id & ((1 << DEPTH_BITS) - 1) },
            FUNCTION_SPACE => Object::Function(id),
            _ => Object::Wild,
        }
    }

    /// The same for every access to one array of the source, at any call depth.
    pub fn identity(self) -> Object {
        match self {
            Object::Local { slot, .. } => Object::Local { slot, depth: 0 },
            other => other,
        }
    }

    /// The address of its first byte.
    #[inline]
    pub fn address(self) -> u64 {
        let start = |space: u64, id: usize| (space << ID_BITS | id as u64) << WINDOW_BITS | MIDDLE;
        match self {
            Object::Global(id) => start(GLOBAL_SPACE, id),
            Object::Shared(id) => start(SHARED_SPACE, id),
            Object::Local { slot, depth } => start(LOCAL_SPACE, slot << DEPTH_BITS | depth),
            Object::Function(id) => start(FUNCTION_SPACE, id),
            Object::Wild => start(NO_SPACE, 0),
        }
    }

    #[inline]
    pub fn is_global(self) -> bool {
        matches!(self, Object::Global(_))
    }

    #[inline]
    pub fn is_local(self) -> bool {
        matches!(self, Object::Local { .. })
    }
}

/// It depends only on the name, since one kernel may store it for another to call.
pub fn of_function(name: &str) -> u64 {
    let hash = name.bytes().fold(0, |hash, byte| mix(hash, byte.into()));
    Object::Function((hash >> (u64::BITS - ID_BITS)) as usize).address()
}

/// Whether two addresses point into the same object.
#[inline]
pub fn same_window(a: u64, b: u64) -> bool {
    (a ^ b) >> WINDOW_BITS == 0
}

/// Bytes from the start of the address's object.
#[inline]
pub fn offset(address: u64) -> i64 {
    (address & ((1 << WINDOW_BITS) - 1)) as i64 - MIDDLE as i64
}

#[inline]
pub fn shared_to_generic(short: u64) -> u64 {
    let short = short & 0xffff_ffff;
    let within = short & ((1 << SHORT_BITS) - 1);
    Object::Shared((short >> SHORT_BITS) as usize).address() + within - SHORT_MIDDLE
}

pub fn generic_to_shared(address: u64) -> u64 {
    let start = (address >> WINDOW_BITS) << SHORT_BITS | SHORT_MIDDLE;
    start.wrapping_add(offset(address) as u64) & 0xffff_ffff
}
