//! A short cut through the commonest code: cheap arithmetic, for a whole warp, on values that are all set.
//!
//! Nothing has to be masked or checked there, so each result goes straight into its register. The
//! first instruction that needs more is left to `step`.

use super::step::Step;
use crate::sim::lane::{ALL_LANES, Row};
use crate::sim::program::{Instruction, Op, Source};

impl Step<'_, '_> {
    #[inline(always)]
    pub fn run_straight(&mut self, code: &[Instruction]) {
        if self.path.lanes != ALL_LANES || self.common.probe.is_some() {
            return;
        }
        let first = self.path.pc as usize;
        let join =
            self.path.joins.last().filter(|join| join.depth == self.path.frames.len() && join.pc as usize >= first);
        let before_join = &code[first..join.map_or(code.len(), |join| code.len().min(join.pc as usize))];
        let done = before_join.iter().take_while(|instruction| self.compute_in_place(instruction).is_some()).count();
        if self.machine.profile.is_some() {
            before_join[..done].iter().for_each(|instruction| self.count_instruction(instruction, ALL_LANES));
        }
        self.path.pc += done as u32;
        self.common.steps += done as u64;
    }

    /// `None` if it did nothing.
    #[inline(always)]
    fn compute_in_place(&mut self, instruction: &Instruction) -> Option<()> {
        let Instruction { op: Op::Compute(alu, _), guard: None, .. } = instruction else { return None };
        if alu.is_slow {
            return None;
        }
        let output = self.frame.row(instruction.outputs[0]);
        let (below, rest) = self.warp.rows.split_at_mut_checked(output)?;
        let (result, above) = rest.split_first_mut()?;
        let read = |source: Source| -> Option<&Row> {
            match source {
                Source::Constant(index) => Some(&self.constants.get(index as usize)?.0),
                Source::Register(register) => {
                    let row = self.frame.row(register);
                    // The result's own row is in neither part.
                    let stored = below.get(row).or_else(|| above.get(row.wrapping_sub(output + 1)))?;
                    (self.warp.unset[row].lanes == 0).then_some(&stored.0)
                }
            }
        };
        let [a, b, c, ..] = instruction.inputs;
        let c = read(c)?;
        alu.apply(&mut result.0, [read(a)?, read(b)?, c, c], ALL_LANES);
        self.warp.unset[output].lanes = 0;
        Some(())
    }
}
