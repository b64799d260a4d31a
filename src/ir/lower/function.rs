//! One function: its parameters, and then each instruction of each block.
//!
//! A step gives `None` for a form that it does not know. The instruction then becomes one that the
//! simulator does not know either, which stops a launch only if a thread reaches it.

use super::body::Body;
use super::control::Order;
use super::copy::Span;
use super::word::{self, Word};
use super::{Context, Lowered, symbol};
use crate::ir::llvm::{Argument, Function, Instruction, Op, Value};

pub fn lower<'m, 'a>(context: &'m Context<'m, 'a>, function: &'m Function<'a>, lowered: &mut Lowered) {
    let mut body = Body::new(context, function);
    body.place_variables(lowered);
    let mut parameters = Vec::new();
    for parameter in &function.parameters {
        if body.receive(parameter, &mut parameters, lowered).is_none() {
            body.emit("llvm.parameter");
        }
    }
    let entry = std::mem::take(&mut body.text);
    let blocks = body.blocks();
    let result_words = word::widths(&function.result).unwrap_or_default().len();
    let results = (0..result_words).map(|index| format!(".param .b64 $result{index}")).collect::<Vec<_>>().join(", ");
    let parameters = parameters.join(", ");
    let name = symbol(function.name);
    let prologue = &body.prologue;
    lowered.ptx +=
        &format!(".func ({results}) {name}({parameters}) {{\n.reg .b64 %r<0>;\n{prologue}{entry}{blocks}}}\n");
}

impl<'m, 'a> Body<'m, 'a> {
    /// A kernel has one PTX parameter for each of its own. Any other function has one for each word.
    fn receive(
        &mut self,
        parameter: &'m Argument<'a>,
        declared: &mut Vec<String>,
        lowered: &mut Lowered,
    ) -> Option<()> {
        let Value::Local(name) = parameter.typed.value else { return None };
        let mut words = self.fresh_for(&parameter.typed.ty)?;
        if self.function.is_kernel {
            let own = format!("$parameter{}", declared.len());
            let bytes = parameter.copied.as_ref().unwrap_or(&parameter.typed.ty).bytes();
            declared.push(format!(".param .b8 {own}[{bytes}]"));
            for (index, word) in words.iter().enumerate() {
                match parameter.copied {
                    Some(_) => self.emit(format_args!("mov.u64 {word}, {own}")),
                    None => self.emit(format_args!("ld.param.b64 {word}, [{own}+{}]", 8 * index)),
                }
            }
        } else {
            for word in &words {
                self.emit(format_args!("ld.param.b64 {word}, [$parameter{}]", declared.len()));
                declared.push(format!(".param .b64 $parameter{}", declared.len()));
            }
        }
        // A struct comes as an address, but is the callee's own to change.
        if let Some(ty) = parameter.copied.as_ref().filter(|_| !parameter.is_read_only) {
            let from = Span { address: *words.first()?, align: parameter.align };
            let to = Span { address: self.declare_local(name, ty, parameter.align, lowered), ..from };
            self.copy(to, from, Word::number(ty.bytes() as i64));
            words = vec![to.address];
        }
        self.values.insert(name, words);
        Some(())
    }

    /// Blocks are lowered so that each value is known before it is used, and keep their places in the text.
    fn blocks(&mut self) -> String {
        let function = self.function;
        self.reserve_phis();
        let order = Order::of(function);
        let mut texts = vec![String::new(); function.blocks.len()];
        for &index in &order.blocks {
            let instructions = &function.blocks[index].instructions;
            self.find_groups(instructions);
            self.text = format!("$block{index}:\n");
            for instruction in instructions {
                self.locate(instruction, &function.blocks[index]);
                let done = match instruction.op {
                    Op::Jump { .. } | Op::Branch { .. } | Op::Switch { .. } => {
                        self.leave(index, &instruction.op, &order)
                    }
                    _ => self.add(instruction),
                };
                if done.is_none() {
                    self.emit(format_args!("llvm.{}", symbol(name_of(&instruction.op))));
                }
            }
            texts[index] = std::mem::take(&mut self.text);
        }
        texts.concat()
    }

    fn add(&mut self, instruction: &'m Instruction<'a>) -> Option<()> {
        let words = match &instruction.op {
            Op::Alloca { .. } | Op::Phi { .. } => return Some(()),
            _ if self.groups.contains_key(&instruction.line_index) => return self.access_together(instruction),
            Op::Load { ty, place } => self.load_value(ty, place)?,
            Op::Store { value, place } => return self.store_value(value, place),
            Op::Call(call) => self.call(call, instruction)?,
            Op::Return(value) => return self.give_back(value.as_ref()),
            Op::Unreachable => {
                self.emit("exit");
                return Some(());
            }
            op => self.evaluate(op)?,
        };
        self.values.extend(instruction.result.map(|name| (name, words)));
        Some(())
    }

    /// The instructions that only compute.
    pub fn evaluate(&mut self, op: &'m Op<'a>) -> Option<Vec<Word<'a>>> {
        match op {
            Op::Offset { element, base, indices } => Some(vec![self.offset(element, base, indices)?]),
            Op::Binary { name, left, right } => self.binary(name, left, right),
            Op::Negate(value) => self.negate(value),
            Op::Compare { predicate, left, right } => self.compare(predicate, left, right),
            Op::Cast { name, value, to } => self.cast(name, value, to),
            Op::Select { condition, yes, no } => self.select(condition, yes, no),
            Op::Extract { whole, path } => self.extract(whole, path),
            Op::Insert { whole, part, path } => self.insert(whole, part, path),
            Op::Shuffle { first, second, choices } => self.shuffle(first, second, choices),
            _ => None,
        }
    }
}

/// For the message that says what is not supported.
fn name_of<'a>(op: &Op<'a>) -> &'a str {
    match op {
        Op::Unknown { name } | Op::Binary { name, .. } | Op::Cast { name, .. } => name,
        Op::Call(call) => call.callee_name().map_or("call", |name| name.trim_start_matches("llvm.")),
        Op::Load { .. } => "load",
        Op::Store { .. } => "store",
        _ => "instruction",
    }
}
