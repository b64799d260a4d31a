//! Calls. Most are no call at all, but a way to ask for an instruction:
//!
//! - our headers declare each of CUDA's built-in functions under a name such as `ptx.atom.add.s32`,
//!   which stands for that PTX instruction. A last `.plain` only keeps two names apart;
//! - `llvm.…` is one of LLVM's own, which `builtin` knows;
//! - inline assembly is PTX already.

use super::body::Body;
use super::symbol;
use super::word::{Word, join};
use crate::ir::llvm::{Call, Callee, Instruction, Type, Value};
use crate::sim::FREE_COPY;

/// The instructions whose first input is an address.
const ACCESSES: [&str; 3] = ["ld.", "st.", "atom."];

impl<'m, 'a> Body<'m, 'a> {
    pub fn call(&mut self, call: &'m Call<'a>, instruction: &Instruction) -> Option<Vec<Word<'a>>> {
        // The learner may have written their own body for a function that we declare.
        let name = call.callee_name().filter(|name| self.context.module.function(name).is_none());
        if let Some(builtin) = name.and_then(|name| name.strip_prefix("llvm.")) {
            return self.builtin(builtin, call, instruction);
        }
        let mut inputs = Vec::new();
        for argument in &call.arguments {
            inputs.extend(self.words(&argument.typed)?);
        }
        let results = self.fresh_for(&call.result)?;
        match (&call.callee, name.and_then(|name| name.strip_prefix("ptx."))) {
            (_, Some(opcode)) => self.instruction(opcode.trim_end_matches(".plain"), &results, &inputs)?,
            (Callee::Assembly { text, constraints }, _) => self.assembly(text, constraints, &results, &inputs)?,
            (Callee::Value(callee), _) => self.call_function(callee, &results, &inputs)?,
        }
        Some(results)
    }

    fn instruction(&mut self, opcode: &str, results: &[Word<'a>], inputs: &[Word<'a>]) -> Option<()> {
        let mut operands: Vec<_> = results.iter().map(Word::to_string).collect();
        let mut values = inputs;
        if ACCESSES.iter().any(|start| opcode.starts_with(start)) {
            operands.push(format!("[{}]", inputs.first()?));
            values = &inputs[1..];
        }
        operands.extend(self.operands(values).iter().map(Word::to_string));
        self.emit(format_args!("{opcode} {}", operands.join(", ")));
        Some(())
    }

    fn call_function(&mut self, callee: &'m Value<'a>, results: &[Word<'a>], inputs: &[Word<'a>]) -> Option<()> {
        let callee = match callee {
            Value::Global(name) => symbol(name),
            pointer => {
                let pointer = *self.words_of(pointer, &Type::Pointer)?.first()?;
                self.in_register(pointer).to_string()
            }
        };
        let inputs: Vec<_> = inputs.iter().map(|&input| self.in_register(input)).collect();
        self.emit(format_args!("call ({}), {callee}, ({})", join(results), join(&inputs)));
        Some(())
    }

    /// The text names its outputs and then its inputs as `$0`, `$1` and so on.
    fn assembly(&mut self, text: &str, constraints: &str, results: &[Word<'a>], inputs: &[Word<'a>]) -> Option<()> {
        let mut operands = results.to_vec();
        for (constraint, &input) in constraints.split(',').skip(results.len()).zip(inputs) {
            let input = if constraint == "n" { input } else { self.in_register(input) };
            // A number means that the input starts in that output's register.
            match constraint.parse::<usize>() {
                Ok(output) => {
                    self.emit(format_args!("{FREE_COPY} {}, {input}", results.get(output)?));
                    operands.push(results[output]);
                }
                Err(_) => operands.push(input),
            }
        }
        let mut filled = String::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('$') {
            filled += before;
            let digits = after.bytes().take_while(u8::is_ascii_digit).count();
            if digits == 0 {
                filled.push('$');
                rest = after.strip_prefix('$')?;
            } else {
                filled += &operands.get(after[..digits].parse::<usize>().ok()?)?.to_string();
                rest = &after[digits..];
            }
        }
        self.text += &format!("{filled}{rest}\n");
        Some(())
    }
}
