//! Which of clang's warnings become findings: those that NVRTC gives too.
//!
//! NVRTC warns of a variable that is used before it is set, or of a constant index outside its
//! array, and its PTX then loses the evidence. So such a warning is a finding wherever a thread
//! reaches it. clang warns in more places. There the simulator must decide, as it does for NVRTC.

use super::clang::SOURCE_FILE;
use super::llvm::{Function, Module, Op};
use super::log::{Fault, Log, Warning};
use crate::report::finding::FindingKind;
use crate::sim::Suspect;

pub fn find(log: &Log, module: &Module) -> Vec<Suspect> {
    log.warnings_of_faults().filter_map(|warning| as_suspect(&warning, module)).collect()
}

fn as_suspect(warning: &Warning, module: &Module) -> Option<Suspect> {
    let suspect = |kind, message| Suspect { kind, line: warning.line, column: warning.column, message };
    match warning.fault {
        Fault::Unset { variable } => {
            let is_certain = |function| is_read_before_any_store(module, function, variable, warning.line);
            let message = format!("variable `{variable}` is used before its value is set");
            module.functions.iter().any(is_certain).then(|| suspect(FindingKind::Uninitialised, message))
        }
        Fault::Index { is_just_past_the_end } => {
            (!is_just_past_the_end).then(|| suspect(FindingKind::OutOfBounds, "this index is outside the array".into()))
        }
    }
}

/// NVRTC goes through the source in order. In a loop, it lets a later store count too.
fn is_read_before_any_store(module: &Module, function: &Function, variable: &str, line: u32) -> bool {
    let has_the_name = |debug| module.metadata.label(debug).is_some_and(|label| label.name == variable);
    function.variables.iter().filter(|own| has_the_name(own.debug)).any(|own| {
        let accesses = Accesses::find(module, function, own.address, line);
        match accesses {
            Accesses { read_block: None, .. } => false,
            Accesses { store_block: None, .. } => true,
            Accesses { read_block: Some(read), store_block: Some(store) } => !are_in_one_loop(function, read, store),
        }
    })
}

/// Where a variable is first touched, as places among the function's blocks.
#[derive(Default)]
struct Accesses {
    /// Of a load on the warning's line, if no store comes before it.
    read_block: Option<usize>,
    store_block: Option<usize>,
}

impl Accesses {
    fn find(module: &Module, function: &Function, address: &str, line: u32) -> Accesses {
        let mut accesses = Accesses::default();
        for (index, block) in function.blocks.iter().enumerate() {
            for instruction in &block.instructions {
                let position = || module.metadata.position_in(SOURCE_FILE, instruction.location?);
                match &instruction.op {
                    Op::Store { place, .. } if place.address.value.local() == Some(address) => {
                        return Accesses { store_block: Some(index), ..accesses };
                    }
                    Op::Load { place, .. } if place.address.value.local() == Some(address) => {
                        let is_on_the_line = position().is_some_and(|at| at.line == u64::from(line));
                        accesses.read_block = accesses.read_block.or(is_on_the_line.then_some(index));
                    }
                    _ => {}
                }
            }
        }
        accesses
    }
}

fn are_in_one_loop(function: &Function, earlier: usize, later: usize) -> bool {
    let is_a_head = |label: &str| function.blocks[..=earlier].iter().any(|block| block.label == label);
    function.blocks[later..].iter().flat_map(|block| block.targets()).any(is_a_head)
}
