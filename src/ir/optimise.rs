//! Prepares the IR that the optimised build is made from.
//!
//! It is the unoptimised IR again, so that the source is compiled only once. It changes in four ways:
//!
//! - a copy of a wide type becomes a load and a store of a vector, which the optimiser keeps whole;
//! - every function but the kernel becomes private, so that no time goes on what is never called;
//! - an argument may be unset, as it is for a shuffle in the lanes that nobody reads. clang promises that none is;
//! - the names of local variables are dropped, since following them takes most of the optimiser's time.

use super::llvm::{Instruction, Module, Op};
use super::wide::WideTypes;
use crate::element::Scalar;
use rustc_hash::FxHashMap;

/// Larger types are left to `memcpy`.
const MOST_VECTOR_BYTES: i64 = 32;
const LINKAGES: [&str; 5] = ["dso_local ", "linkonce_odr ", "weak_odr ", "available_externally ", "internal "];

pub fn input(text: &str, module: &Module, entry: &str) -> String {
    let wide_types = WideTypes::of(module);
    let mut copies = FxHashMap::default();
    for instruction in module.functions.iter().flat_map(|function| function.instructions()) {
        copies.extend(as_vector(instruction, &wide_types).map(|copy| (instruction.line_index, copy)));
    }
    let entry = format!("@{entry}(");
    let mut input = String::with_capacity(text.len());
    for (index, line) in text.lines().enumerate() {
        // A line that starts with `@` may hold the learner's string.
        let line = &if line.starts_with('@') { line.into() } else { line.replace(" noundef", "") };
        if let Some(copy) = copies.get(&index) {
            let location = line.split(", ").find(|part| part.starts_with("!dbg "));
            let location = location.map(|location| format!(", {location}")).unwrap_or_default();
            input += &format!("{}{location}\n{}{location}", copy.load, copy.store);
        } else if let Some(rest) = line.strip_prefix("define ").filter(|_| !line.contains(&entry)) {
            input += "define internal ";
            input += LINKAGES.iter().fold(rest, |rest, linkage| rest.trim_start_matches(linkage));
        } else if !line.trim_start().starts_with("#dbg_") {
            input += line;
        }
        input.push('\n');
    }
    input
}

struct VectorCopy {
    load: String,
    store: String,
}

fn as_vector(instruction: &Instruction, wide_types: &WideTypes) -> Option<VectorCopy> {
    let wide = wide_types.copied_by(instruction)?;
    let Op::Call(call) = &instruction.op else { return None };
    let [to, from, bytes, is_volatile] = &call.arguments[..] else { return None };
    let bytes = bytes.typed.value.integer().filter(|&bytes| bytes <= MOST_VECTOR_BYTES)? as usize;
    let scalar = wide.scalar.filter(|scalar| bytes.is_multiple_of(scalar.bytes()))?;
    let element = match scalar {
        Scalar::F32 => "float".into(),
        Scalar::F64 => "double".into(),
        _ => format!("i{}", 8 * scalar.bytes()),
    };
    let volatile = if is_volatile.typed.value.integer()? == 0 { "" } else { "volatile " };
    let vector = format!("{volatile}<{} x {element}>", bytes / scalar.bytes());
    let value = format!("%warpbook.copy{}", instruction.line_index);
    Some(VectorCopy {
        load: format!("  {value} = load {vector}, ptr {}, align {}", from.text, wide.align),
        store: format!("  store {vector} {value}, ptr {}, align {}", to.text, wide.align),
    })
}
