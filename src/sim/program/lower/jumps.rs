//! Labels to positions. A branch may name a label that comes later, so it is emitted with no
//! target, and all targets are filled in at the function's end.

use super::Lowering;
use crate::sim::program::{Op, Source};

/// A branch whose target is still to be filled in.
pub struct Jump<'a> {
    at: usize,
    scope: usize,
    /// No label means the function's end.
    labels: Vec<&'a str>,
}

impl<'a> Lowering<'_, 'a> {
    pub fn emit_branch(&mut self, label: &'a str) {
        self.emit_jump(Op::Branch { target: 0, join: 0 }, &[], vec![label]);
    }

    pub fn emit_branch_to_end(&mut self) {
        self.emit_jump(Op::Branch { target: 0, join: 0 }, &[], Vec::new());
    }

    pub fn emit_switch(&mut self, choice: Source, labels: Vec<&'a str>) {
        self.emit_jump(Op::Switch { targets: Vec::new(), join: 0 }, &[choice], labels);
    }

    fn emit_jump(&mut self, op: Op, inputs: &[Source], labels: Vec<&'a str>) {
        self.body.jumps.push(Jump { at: self.program.code.len(), scope: self.body.scopes.current(), labels });
        self.emit(op, &[], inputs);
    }

    /// To be called once the function's last instruction is emitted.
    pub fn resolve_jumps(&mut self) -> Result<(), String> {
        let end = self.program.code.len() as u32 - 1;
        for jump in &self.body.jumps {
            let mut positions = Vec::new();
            for label in &jump.labels {
                let position = self.body.scopes.label_position(label, jump.scope);
                positions.push(position.ok_or("a branch to a missing label")?);
            }
            match &mut self.program.code[jump.at].op {
                Op::Branch { target, .. } => *target = positions.first().copied().unwrap_or(end),
                Op::Switch { targets, .. } => *targets = positions,
                _ => {}
            }
        }
        Ok(())
    }
}
