//! A kernel's name and parameters, as the source spells them. Their true types come from the compiler.

use super::syntax::{self, Function, text_at};
use super::tokens::Token;

#[derive(Clone, Debug, PartialEq)]
pub struct Declared {
    /// With its namespace.
    pub name: String,
    pub is_template: bool,
    pub parameters: Vec<Written>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Written {
    /// Such as `const float* a`.
    pub declaration: String,
    pub name: String,
}

impl Declared {
    /// `None` for a specialisation, `kernel<32>(...)`, which adds no name, and for a name that a macro makes.
    pub(super) fn read(tokens: &[Token], function: Function, namespace_prefix: &str) -> Option<Declared> {
        let name = &tokens[function.name];
        if function.name == 0 || !name.is_word() || function.parameters != function.name + 1 {
            return None;
        }
        let list = tokens.get(function.parameters + 1..syntax::closer(tokens, function.parameters))?;
        Some(Declared {
            name: format!("{namespace_prefix}{}", name.text),
            is_template: text_at(tokens, 0) == "template",
            parameters: split_at_commas(list).into_iter().map(Written::read).collect(),
        })
    }
}

fn split_at_commas<'t, 'a>(list: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let commas = syntax::outer_positions(list).filter(|&index| list[index].text == ",");
    let mut groups = Vec::new();
    let mut start = 0;
    for end in commas.chain([list.len()]) {
        if end > start {
            groups.push(&list[start..end]);
        }
        start = end + 1;
    }
    groups
}

impl Written {
    fn read(tokens: &[Token]) -> Written {
        let mut declaration = String::new();
        for (index, token) in tokens.iter().enumerate() {
            if index > 0 && tokens[index - 1].end() < token.at {
                declaration.push(' ');
            }
            declaration += token.text;
        }
        let mut name = "";
        for index in syntax::outer_positions(tokens).take_while(|&index| tokens[index].text != "=") {
            if tokens[index].is_word() {
                name = tokens[index].text;
            } else if let Some(pointer) = syntax::pointer_name(tokens, index) {
                name = pointer;
                break;
            }
        }
        Written { declaration, name: name.into() }
    }
}
