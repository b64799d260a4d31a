//! Instructions that involve other threads: a barrier for the whole block, or a *collective* for
//! the lanes of a warp that its member mask names.

use crate::sim::alu::{Opcode, atomic};
use crate::sim::program::lower::Lowering;
use crate::sim::program::{Collective, Op, Reduce, Scope, Shuffle, Special};
use crate::sim::ptx::Operand;

impl<'a> Lowering<'_, 'a> {
    pub(super) fn barrier(&mut self, opcode: &Opcode, operands: &[Operand<'a>]) -> Option<()> {
        let aligned = opcode.name == "bar" || opcode.has("aligned");
        match operands {
            // __syncwarp
            [members] if opcode.name == "bar" && opcode.has("warp") => {
                let members = self.input(members, 4)?;
                self.emit(Op::Collective(Collective::Sync), &[], &[members]);
            }
            // __syncthreads
            [_barrier] if opcode.has("sync") => {
                self.emit(Op::Barrier { aligned, reduce: None }, &[], &[]);
            }
            // __syncthreads_count and its relatives
            [output, _barrier, predicate] if opcode.has("red") => {
                let reduce = Some(barrier_reduction(opcode)?);
                let outputs = self.outputs(output)?;
                let predicate = self.input(predicate, 4)?;
                self.emit(Op::Barrier { aligned, reduce }, &outputs, &[predicate]);
            }
            _ => return None,
        }
        Some(())
    }

    /// `shfl.sync.down.b32 output, values..., members`
    pub(super) fn collective(&mut self, opcode: &Opcode, operands: &[Operand<'a>]) -> Option<()> {
        let [output, values @ .., members] = operands else { return None };
        if !opcode.has("sync") {
            return None;
        }
        let outputs = self.outputs(output)?;
        let mut inputs = self.inputs(values, 4)?;
        inputs.insert(0, self.input(members, 4)?);
        self.emit(Op::Collective(collective_kind(opcode)?), &outputs, &inputs);
        Some(())
    }

    pub(super) fn active_mask(&mut self, operands: &[Operand<'a>]) -> Option<()> {
        let [output] = operands else { return None };
        let outputs = self.outputs(output)?;
        self.emit(Op::Special(Special::ActiveMask), &outputs, &[]);
        Some(())
    }
}

/// Which threads a fence or a release speaks to.
pub fn scope(opcode: &Opcode) -> Scope {
    if opcode.has("cta") { Scope::Block } else { Scope::Device }
}

fn barrier_reduction(opcode: &Opcode) -> Option<Reduce> {
    opcode.modifiers.iter().find_map(|&modifier| match modifier {
        "popc" => Some(Reduce::Count),
        "and" => Some(Reduce::All),
        "or" => Some(Reduce::Any),
        _ => None,
    })
}

fn collective_kind(opcode: &Opcode) -> Option<Collective> {
    Some(match opcode.name {
        "shfl" if opcode.has("up") => Collective::Shuffle(Shuffle::Up),
        "shfl" if opcode.has("down") => Collective::Shuffle(Shuffle::Down),
        "shfl" if opcode.has("bfly") => Collective::Shuffle(Shuffle::Butterfly),
        "shfl" if opcode.has("idx") => Collective::Shuffle(Shuffle::Index),
        "vote" if opcode.has("all") => Collective::Vote(Reduce::All),
        "vote" if opcode.has("any") => Collective::Vote(Reduce::Any),
        "vote" if opcode.has("uni") => Collective::Uniform,
        "vote" if opcode.has("ballot") => Collective::Ballot,
        "match" => Collective::Match { all: opcode.has("all"), mask: opcode.ty()?.integer().mask() },
        "redux" => Collective::Redux(atomic::decode(opcode)?),
        _ => return None,
    })
}
