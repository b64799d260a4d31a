//! The learner's line for each instruction. Our headers' code has none, so the simulator gives it
//! the line of the learner's call.
//!
//! A statement may take several lines. clang then puts a load or a branch where its expression
//! starts, and NVRTC where it ends. Findings must be on the same lines, so we follow NVRTC.

use super::body::Body;
use crate::device::code::Build;
use crate::ir::llvm::debug::Position;
use crate::ir::llvm::{Block, Instruction, Op};

impl<'a> Body<'_, 'a> {
    pub fn locate(&mut self, instruction: &Instruction<'a>, block: &Block) {
        let metadata = &self.context.module.metadata;
        let own = instruction.location.and_then(|location| metadata.position_in(self.context.file, location));
        let position = match self.context.build {
            Build::Debug => own.and_then(|own| self.as_for_nvrtc(own, instruction, block)),
            Build::Optimised => own,
        };
        if let Some(Position { line, column }) = position {
            self.text += &format!(".loc 1 {line} {column}\n");
        }
    }

    /// `None` keeps the line of the instruction before.
    fn as_for_nvrtc(&mut self, own: Position, instruction: &Instruction<'a>, block: &Block) -> Option<Position> {
        let inputs = instruction.op.inputs();
        let ends = inputs.iter().filter_map(|input| self.ends.get(input.local()?));
        let end = ends.fold(own, |latest, &end| if end.line > latest.line { end } else { latest });
        self.ends.extend(instruction.result.map(|name| (name, end)));
        match instruction.op {
            Op::Load { .. } | Op::Branch { .. } => Some(end),
            // The way back from the third part of a `for`.
            Op::Jump { .. } if block.label.starts_with("for.inc") && block.instructions.len() > 1 => None,
            _ => Some(own),
        }
    }
}
