//! What each atomic operation stores. This is only the arithmetic, for one lane: the interpreter
//! reads the old value, and stores the new one before any other lane has a turn.

use super::exact::Exact;
use super::round::{Format, Rounding};
use super::{Integer, Opcode, Type};

/// From the old value and the two operands to the new value.
type Operation = Box<dyn Fn(u64, u64, u64) -> u64 + Send + Sync>;

pub struct Update {
    operation: Operation,
    /// A sum of `f32`, which takes subnormals as zero in global memory but not in shared memory.
    flushes_in_global: bool,
}

impl Update {
    #[inline]
    pub fn apply(&self, old: u64, [first, second]: [u64; 2], is_global: bool) -> u64 {
        if self.flushes_in_global && is_global {
            let flush = |raw| Format::Single.flush(raw);
            return flush((self.operation)(flush(old), flush(first), second));
        }
        (self.operation)(old, first, second)
    }
}

/// Also serves `redux`, whose operations are a subset.
pub fn decode(opcode: &Opcode) -> Option<Update> {
    let ty = opcode.ty()?;
    let operation = if ty.is_float() {
        opcode.has("add").then(|| float_sum(ty))?
    } else {
        opcode.modifiers.iter().find_map(|modifier| integer_update(modifier, ty.integer()))?
    };
    Some(Update { operation, flushes_in_global: ty.name == "f32" })
}

fn float_sum(ty: Type) -> Operation {
    let format = Format::of(ty);
    let add = move |a, b| format.write(Exact::sum(format.read(a), format.read(b)), Rounding::Nearest);
    if ty.is_pair() {
        Box::new(move |old, b, _| (add(old >> 16, b >> 16) << 16) | add(old, b))
    } else {
        Box::new(move |old, b, _| add(old, b))
    }
}

fn integer_update(operation: &str, int: Integer) -> Option<Operation> {
    Some(match operation {
        "add" => Box::new(|old, b, _| old.wrapping_add(b)),
        "and" => Box::new(|old, b, _| old & b),
        "or" => Box::new(|old, b, _| old | b),
        "xor" => Box::new(|old, b, _| old ^ b),
        "exch" => Box::new(|_, b, _| b),
        "cas" => Box::new(move |old, expected, new| if int.extend(old) == int.extend(expected) { new } else { old }),
        // These two count round and round, from 0 to `top`.
        "inc" => Box::new(move |old, top, _| if int.value(old) >= int.value(top) { 0 } else { old.wrapping_add(1) }),
        "dec" => Box::new(move |old, top, _| if old == 0 || int.value(old) > int.value(top) { top } else { old - 1 }),
        "min" => Box::new(move |old, b, _| int.value(old).min(int.value(b)) as u64),
        "max" => Box::new(move |old, b, _| int.value(old).max(int.value(b)) as u64),
        _ => return None,
    })
}
