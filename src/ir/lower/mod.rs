//! From LLVM's IR to PTX, which the simulator then reads as it reads NVRTC's.
//!
//! This PTX is for the simulator alone, so it is simpler than a GPU would accept. Every register
//! has 64 bits, every address is generic, and each local variable is an array of its own. It stays
//! near to one instruction for each of the IR's, so that counters are near to NVRTC's.
//!
//! | Module | Job |
//! |---|---|
//! | `word`, `body` | how a value is held, and the function under construction |
//! | `function`, `control` | a function's parameters and blocks, and the jumps between blocks |
//! | `variables`, `lines` | where the source's variables live; the line of each instruction |
//! | `arithmetic`, `parts` | numbers, and taking values apart. **To add an instruction, start in `function`** |
//! | `memory`, `copy`, `merge` | addresses, loads and stores; `memcpy`; neighbouring accesses as one |
//! | `call`, `builtin` | calls; those that stand for an instruction |

mod arithmetic;
mod body;
mod builtin;
mod call;
mod control;
mod copy;
mod function;
mod lines;
mod memory;
mod merge;
mod parts;
mod variables;
mod word;

use super::llvm::Module;
use super::wide::WideTypes;
use crate::device::code::Build;
use crate::sim::memory::Label;
use std::collections::HashMap;

/// A module as PTX.
#[derive(Default)]
pub struct Lowered {
    pub ptx: String,
    /// The name and shape of each variable, by its symbol.
    pub labels: HashMap<String, Label>,
}

/// What all the functions of a module are lowered with.
struct Context<'m, 'a> {
    module: &'m Module<'a>,
    build: Build,
    /// The learner's.
    file: &'m str,
    wide_types: WideTypes<'m, 'a>,
}

pub fn lower(module: &Module, file: &str, build: Build) -> Lowered {
    let context = Context { module, build, file, wide_types: WideTypes::of(module) };
    let mut lowered = Lowered { ptx: format!(".file 1 \"{file}\"\n"), ..Lowered::default() };
    for global in &module.globals {
        variables::declare_global(module, global, &mut lowered);
    }
    for function in &module.functions {
        function::lower(&context, function, &mut lowered);
    }
    lowered
}

/// The PTX name of a function or a variable.
pub fn symbol(name: &str) -> String {
    name.replace(|next: char| !next.is_ascii_alphanumeric() && next != '_', "$")
}
