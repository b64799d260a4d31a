//! Instructions on addresses. A simulated address names its own space, so there is little to do:
//! only shared memory has a second, short form.

use super::{Alu, Opcode};
use crate::sim::address::{self, Object};

/// `cvta`, which converts from a space's own form to the generic one, or back with `.to`.
pub fn convert(opcode: &Opcode) -> Alu {
    if !opcode.has("shared") {
        Alu::copy()
    } else if opcode.has("to") {
        Alu::each(|[generic, ..]| address::generic_to_shared(generic))
    } else {
        Alu::wide(|short, _, _| address::shared_to_generic(short))
    }
}

/// `isspacep`
pub fn is_in_space(opcode: &Opcode) -> Alu {
    let is_inside: fn(Object) -> bool = match opcode.one_of(&["global", "shared", "local"]) {
        Some("global") => |object| matches!(object, Object::Global(_)),
        Some("shared") => |object| matches!(object, Object::Shared(_)),
        Some("local") => |object| matches!(object, Object::Local { .. }),
        _ => |_| false,
    };
    Alu::each(move |[address, ..]| is_inside(Object::of(address)).into())
}
