//! Copies of *wide* types: those such as `float4`, which are aligned to more than their members are.
//!
//! NVRTC trusts a cast to such a type, and moves it in one access. clang writes every copy of a
//! struct as a `memcpy`, and for `*(float4*)&tile[i]` gives it only the alignment of `tile`. But it
//! also tags the `memcpy` with the C++ type, so the true alignment can be found.

use super::llvm::debug::WideType;
use super::llvm::{Instruction, Metadata, Module, Op};
use rustc_hash::FxHashMap;

pub struct WideTypes<'m, 'a> {
    metadata: &'m Metadata<'a>,
    by_name: FxHashMap<&'a str, WideType>,
}

impl<'m, 'a> WideTypes<'m, 'a> {
    pub fn of(module: &'m Module<'a>) -> Self {
        WideTypes { metadata: &module.metadata, by_name: module.metadata.wide_types().collect() }
    }

    /// The type that an instruction copies, if it is a wide one.
    pub fn copied_by(&self, instruction: &Instruction) -> Option<WideType> {
        let Op::Call(call) = &instruction.op else { return None };
        call.callee_name()?.strip_prefix("llvm.memcpy.")?;
        self.by_name.get(self.metadata.accessed_type(instruction.accessed_type?)?).copied()
    }
}
