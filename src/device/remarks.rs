//! What is odd about a launch, though it is no fault: an axis that it lacks, or an output that it
//! leaves partly unwritten. Either usually means that its shape does not suit the kernel.

use super::state::Call;
use super::unwritten;
use crate::sim::memory::Memory;
use crate::sim::{Argument, Index, Program};

/// A launch that had a fault may have stopped early, so its outputs say nothing.
pub fn after_launch(call: Call, program: &Program, memory: &Memory, had_a_fault: bool) -> Vec<String> {
    let mut outputs = if had_a_fault { Vec::new() } else { unwritten_outputs(call, memory) };
    let is_short = !outputs.is_empty();
    let mut remarks: Vec<String> = (1..3).filter_map(|axis| missing_axis(call, program, axis, is_short)).collect();
    remarks.append(&mut outputs);
    remarks
}

fn unwritten_outputs(call: Call, memory: &Memory) -> Vec<String> {
    let mut remarks = Vec::new();
    for (argument, parameter) in call.arguments.iter().zip(call.code.parameters()) {
        if let Argument::Buffer(id) = argument
            && let Some(allocation) = memory.get(*id)
            && !parameter.is_const
        {
            let element_bytes = parameter.scalar.map_or(parameter.bytes, |scalar| scalar.bytes()).max(1);
            remarks.extend(unwritten::describe(&parameter.name, &allocation.unset, element_bytes));
        }
    }
    remarks
}

/// `is_short` means that some output was left unwritten.
fn missing_axis(call: Call, program: &Program, axis: usize, is_short: bool) -> Option<String> {
    let lacks_threads = call.shape.block[axis] == 1;
    let lacks_blocks = call.shape.grid[axis] == 1;
    // One block along an axis is enough for a small input, so that alone is not odd.
    let grid_is_odd = lacks_blocks && (is_short || (lacks_threads && call.shape.blocks() > 1));
    let suspects = [lacks_threads.then_some(Index::Thread(axis)), grid_is_odd.then_some(Index::Block(axis))];
    let what = match [lacks_threads, lacks_blocks] {
        [true, true] => "launch",
        [true, false] => "block",
        [false, _] => "grid",
    };
    suspects.into_iter().flatten().find_map(|index| {
        let line = index.first_line_that_reads_it(program, &call.code.listing().text)?;
        Some(format!(
            "line {line} uses {index}, which is always 0, because the {what} has no {} dimension",
            index.letter()
        ))
    })
}
