//! A parser for the IR that clang prints, which has one item on each line.
//!
//! Each function is named for the part of the grammar that it takes from the [`Cursor`], and gives
//! `None` for a form that it does not know. Such an instruction becomes [`Op::Unknown`], which
//! stops a launch only if a thread reaches it.

mod instruction;
mod value;

use super::cursor::{Cursor, unescape};
use super::{Block, Function, Global, Instruction, Module, NodeId, Op, Space, Type, Variable};
use rustc_hash::FxHashMap;

#[derive(Default)]
struct Parser<'a> {
    /// The text of each named type. One may name another that comes later.
    definitions: FxHashMap<&'a str, Cursor<'a>>,
    types: FxHashMap<&'a str, Type>,
}

/// An error names what is not supported.
pub fn parse(text: &str) -> Result<Module<'_>, String> {
    let mut parser = Parser::default();
    let mut module = Module::default();
    let mut lines = text.lines().enumerate();
    while let Some((_, line)) = lines.next() {
        let mut cursor = Cursor::new(line);
        let unknown = || format!("this output of clang: `{}`", line.chars().take(120).collect::<String>());
        match line.as_bytes() {
            [b'%', ..] => parser.named_type(&mut cursor).ok_or_else(unknown)?,
            [b'@', ..] => module.globals.extend(parser.global(&mut cursor)),
            [b'!', ..] => module.metadata.add(line),
            _ if cursor.eat("define") => {
                let mut function = parser.signature(&mut cursor).ok_or_else(unknown)?;
                parser.body(&mut lines, &mut function);
                module.functions.push(function);
            }
            _ => {}
        }
    }
    Ok(module)
}

impl<'a> Parser<'a> {
    /// `%struct.float2 = type { float, float }`
    fn named_type(&mut self, cursor: &mut Cursor<'a>) -> Option<()> {
        let name = cursor.take()?;
        cursor.expect("=")?;
        cursor.expect("type")?;
        self.definitions.insert(name, *cursor);
        Some(())
    }

    /// `@tile = internal addrspace(3) global [4 x float] undef, align 4`
    fn global(&mut self, cursor: &mut Cursor<'a>) -> Option<Global<'a>> {
        let name = cursor.name('@')?;
        let mut space = None;
        let is_constant = loop {
            match cursor.take()? {
                "global" => break false,
                "constant" => break true,
                "addrspace" => space = cursor.after("("),
                _ => {}
            }
        };
        let space = match space {
            Some("3") => Space::Shared,
            Some("4") => Space::Constant,
            // The first values of a local array are no traffic in global memory.
            None if is_constant => Space::Constant,
            _ => Space::Global,
        };
        let ty = self.ty(cursor)?;
        let initial = if [",", ""].contains(&cursor.peek()) { None } else { Some(self.value(cursor, &ty)?) };
        Some(Global { name, space, ty, initial, align: cursor.align(), debug: attachment(cursor.rest(), "!dbg ") })
    }

    /// `ptx_kernel void @add(ptr %a, i32 %n) #0 !dbg !7 {`
    fn signature(&mut self, cursor: &mut Cursor<'a>) -> Option<Function<'a>> {
        let is_kernel = cursor.after("ptx_kernel").is_some();
        let result = self.ty(cursor)?;
        let name = cursor.name('@')?;
        let parameters = self.arguments(cursor)?;
        let debug = attachment(cursor.rest(), "!dbg ");
        Some(Function { name, is_kernel, result, parameters, blocks: Vec::new(), variables: Vec::new(), debug })
    }

    fn body(&mut self, lines: &mut impl Iterator<Item = (usize, &'a str)>, function: &mut Function<'a>) {
        while let Some((line_index, line)) = lines.next() {
            let mut cursor = Cursor::new(line);
            match cursor.peek() {
                "}" => return,
                "" => {}
                "#dbg_declare" => function.variables.extend(variable(&mut cursor)),
                record if record.starts_with('#') => {}
                label if !line.starts_with(' ') => function.blocks.push(Block { label, instructions: Vec::new() }),
                _ => {
                    let mut instruction = self.statement(&mut cursor, line_index);
                    if let Op::Switch { .. } = instruction.op {
                        self.cases(lines, &mut instruction);
                    }
                    if function.blocks.is_empty() {
                        function.blocks.push(Block { label: "", instructions: Vec::new() });
                    }
                    if let Some(block) = function.blocks.last_mut() {
                        block.instructions.push(instruction);
                    }
                }
            }
        }
    }

    /// `%sum = add i32 %a, 1, !dbg !9`
    fn statement(&mut self, cursor: &mut Cursor<'a>, line_index: usize) -> Instruction<'a> {
        let line = cursor.rest();
        let result = cursor.peek().strip_prefix('%');
        if result.is_some() {
            cursor.take();
            cursor.eat("=");
        }
        let name = cursor.peek();
        let op = self.op(cursor).unwrap_or(Op::Unknown { name });
        let location = attachment(line, "!dbg ");
        Instruction { result, op, location, accessed_type: attachment(line, "!tbaa "), line_index }
    }

    /// A `switch` has a line for each case, and then `], !dbg !9`.
    fn cases(&mut self, lines: &mut impl Iterator<Item = (usize, &'a str)>, switch: &mut Instruction<'a>) {
        for (_, line) in lines {
            let mut cursor = Cursor::new(line);
            if cursor.eat("]") {
                switch.location = attachment(line, "!dbg ");
                return;
            }
            match (self.case(&mut cursor), &mut switch.op) {
                (Some(case), Op::Switch { cases, .. }) => cases.push(case),
                _ => switch.op = Op::Unknown { name: "switch" },
            }
        }
    }
}

/// `#dbg_declare(ptr %x, !12, ...)`
fn variable<'a>(cursor: &mut Cursor<'a>) -> Option<Variable<'a>> {
    Some(Variable { address: cursor.after("ptr")?.strip_prefix('%')?, debug: NodeId::read(cursor.after(",")?)? })
}

/// The node in `!dbg !9`, at the end of a line.
fn attachment(line: &str, kind: &str) -> Option<NodeId> {
    NodeId::read(Cursor::new(line.rsplit_once(kind)?.1).peek())
}
