//! Gives a launch's arguments, variables and shared arrays their places.
//!
//! A program is decoded once and launched many times, so its constants only say what they stand
//! for, such as "parameter 2". Linking turns each into a row of real values.

use super::address::Object;
use super::lane::Row;
use super::launch::{Argument, Launch, Variables};
use super::memory::{Allocation, Memory, word_of};
use super::program::{Constant, Variable};
use super::{Stop, limits};
use std::ops::Range;

/// A launch that is ready to run.
pub struct Linked<'a> {
    pub launch: &'a Launch<'a>,
    /// The value of each of the program's constants.
    pub constants: Vec<Row>,
    /// Where each array lies in a block's shared memory.
    pub shared: Vec<Range<usize>>,
}

/// Adds to `temporary` the allocations that only this launch needs, even if it fails.
pub fn link<'a>(
    launch: &'a Launch<'a>,
    memory: &mut Memory,
    variables: &mut Variables,
    temporary: &mut Vec<usize>,
) -> Result<Linked<'a>, Stop> {
    let program = launch.program;
    let shared = lay_out_shared(launch)?;
    let mut values = Values { arguments: launch.arguments, variable_ids: Vec::new() };
    let mut fresh = Vec::new();
    for (index, variable) in program.variables.iter().enumerate() {
        let id = match variables.get(&variable.symbol) {
            Some(&id) => id,
            None => {
                let id = allocate(memory, variable)?;
                if outlives_launch(variable) {
                    variables.insert(variable.symbol.clone(), id);
                } else {
                    temporary.push(id);
                }
                fresh.push(index);
                id
            }
        };
        if let Some(allocation) = memory.get_mut(id) {
            allocation.label = variable.label.clone();
            allocation.constant = variable.constant;
        }
        values.variable_ids.push(id);
    }
    // A variable may start with the address of a later one, so this waits until all have a place.
    for index in fresh {
        if let Some(allocation) = memory.get_mut(values.variable_ids[index]) {
            values.initialise(&program.variables[index], &mut allocation.bytes);
        }
    }
    let constants = program.constants.iter().map(|&constant| [values.of(constant); 32]).collect();
    Ok(Linked { launch, constants, shared })
}

/// Dynamic shared memory comes after the fixed arrays.
fn lay_out_shared(launch: &Launch) -> Result<Vec<Range<usize>>, Stop> {
    let arrays = &launch.program.shared;
    let fixed = (0..arrays.len()).filter(|&index| arrays[index].bytes.is_some());
    let dynamic = (0..arrays.len()).filter(|&index| arrays[index].bytes.is_none());
    let mut places = vec![0..0; arrays.len()];
    let mut end = 0usize;
    for index in fixed.chain(dynamic) {
        let array = &arrays[index];
        let start = end.next_multiple_of(array.align.clamp(1, 4096));
        end = start.saturating_add(array.bytes.unwrap_or(launch.dynamic_shared_bytes));
        if end > limits::SHARED_BYTES {
            let what = format!("{} bytes of shared memory a block", limits::SHARED_BYTES);
            return Err(Stop::OverLimit { what, line: 0 });
        }
        places[index] = start..end;
    }
    Ok(places)
}

fn allocate(memory: &mut Memory, variable: &Variable) -> Result<usize, Stop> {
    let id = memory.allocate(variable.bytes, || Allocation::holding(vec![0; variable.bytes]));
    id.ok_or_else(|| Stop::OverLimit { what: format!("{} bytes of device memory", limits::MEMORY_BYTES), line: 0 })
}

/// The compiler's own strings and tables are numbered anew in each build, so they cannot be kept
/// by symbol. PTX marks them only by how the symbol starts.
fn outlives_launch(variable: &Variable) -> bool {
    let is_the_compilers = ["$", ".", "__"].iter().any(|prefix| variable.symbol.starts_with(prefix));
    variable.parameter.is_none() && !is_the_compilers
}

/// What the program's constants stand for in one launch.
struct Values<'a> {
    arguments: &'a [Argument],
    /// The allocation of each of the program's variables.
    variable_ids: Vec<usize>,
}

impl Values<'_> {
    fn of(&self, constant: Constant) -> u64 {
        match constant {
            Constant::Bits(bits) => bits,
            Constant::Variable { index, offset } => {
                Object::Global(self.variable_ids[index]).address().wrapping_add_signed(offset)
            }
            Constant::Parameter { index, offset } => match self.arguments.get(index) {
                Some(Argument::Buffer(id)) => Object::Global(*id).address() >> (8 * offset.min(7)),
                Some(Argument::Bytes(bytes)) => word_of(bytes.get(offset..).unwrap_or_default()),
                None => 0,
            },
        }
    }

    fn initialise(&self, variable: &Variable, bytes: &mut [u8]) {
        if let Some(index) = variable.parameter {
            for (number, word) in bytes.chunks_mut(8).enumerate() {
                put(word, self.of(Constant::Parameter { index, offset: 8 * number }));
            }
        }
        let elements = bytes.chunks_mut(variable.element_bytes.clamp(1, 8));
        for (element, &(constant, shift)) in elements.zip(&variable.init) {
            put(element, self.of(constant) >> shift);
        }
    }
}

/// Writes as many of the value's low bytes as fit.
fn put(place: &mut [u8], value: u64) {
    place.copy_from_slice(&value.to_le_bytes()[..place.len()]);
}
