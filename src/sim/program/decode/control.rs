//! Instructions that choose what runs next: branches, calls, returns and traps. A call to one of
//! the runtime's functions, such as `vprintf`, has no body to go to, and is an [`Op`] of its own.

use crate::sim::GRID_BARRIER;
use crate::sim::program::lower::{Lowering, Name};
use crate::sim::program::{Call, Op, Source};
use crate::sim::ptx::Operand;

impl<'a> Lowering<'_, 'a> {
    /// `bra label`
    pub(super) fn branch(&mut self, operands: &[Operand<'a>]) -> Option<()> {
        let [Operand::Name { name: label, .. }] = operands else { return None };
        self.emit_branch(label);
        Some(())
    }

    /// `brx.idx choice, table`
    pub(super) fn switch(&mut self, operands: &[Operand<'a>]) -> Option<()> {
        let [choice, Operand::Name { name: table, .. }] = operands else { return None };
        let mut labels = Vec::new();
        for entry in *self.body.jump_tables.get(table)? {
            let Operand::Name { name, .. } = *entry else { return None };
            labels.push(name);
        }
        let choice = self.input(choice, 4)?;
        self.emit_switch(choice, labels);
        Some(())
    }

    /// `ret`. Every return goes through the function's end, where lanes that left early wait.
    pub(super) fn leave(&mut self, operands: &[Operand]) -> Option<()> {
        let [] = operands else { return None };
        self.emit_branch_to_end();
        Some(())
    }

    pub(super) fn trap(&mut self, operands: &[Operand]) -> Option<()> {
        self.without_operands(Op::Trap, operands)
    }

    /// `call (results), callee, (arguments)`, where either list may be left out.
    pub(super) fn call(&mut self, mut operands: &[Operand<'a>]) -> Option<()> {
        let mut results = Vec::new();
        if let [Operand::List(list), rest @ ..] = operands {
            results = self.parameter_rows(list)?;
            operands = rest;
        }
        let [Operand::Name { name: callee, offset: 0 }, rest @ ..] = operands else { return None };
        let mut arguments = Vec::new();
        if let [Operand::List(list), ..] = rest {
            arguments.extend(self.parameter_rows(list)?.into_iter().map(Source::Register));
        }
        if let Some(pointer) = self.register(callee) {
            self.emit(Op::Call(Call { function: None, arguments, results }), &[], &[Source::Register(pointer)]);
        } else if let Some(function) = self.function_index(callee) {
            self.emit(Op::Call(Call { function: Some(function), arguments, results }), &[], &[]);
        } else {
            self.call_runtime(callee, &results, &arguments);
        }
        Some(())
    }

    fn call_runtime(&mut self, callee: &str, results: &[u32], arguments: &[Source]) {
        match callee {
            "vprintf" => self.emit(Op::Printf, results, arguments),
            "__assertfail" => self.emit(Op::AssertFailed, &[], arguments),
            GRID_BARRIER => self.emit(Op::Unsupported("a barrier across the whole grid".into()), &[], &[]),
            _ => self.emit(Op::Unsupported(format!("calling `{callee}`")), &[], &[]),
        };
    }

    fn parameter_rows(&mut self, operands: &[Operand<'a>]) -> Option<Vec<u32>> {
        let mut all = Vec::new();
        for operand in operands {
            let Operand::Name { name, offset: 0 } = operand else { return None };
            match self.look_up(name)? {
                Name::Parameter { rows, .. } => all.extend(rows),
                Name::Register { row } => all.push(row),
                Name::KernelParameter { .. } | Name::Local { .. } => return None,
            }
        }
        Some(all)
    }
}
