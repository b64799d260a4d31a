//! The little of C++'s grammar that the rough reading needs.

use super::macros::Macros;
use super::tokens::{Kind, Token};

/// Each is followed by brackets, and changes neither what is declared nor its name.
const DECORATIONS: &[&str] = &[
    "__launch_bounds__",
    "__maxnreg__",
    "__cluster_dims__",
    "__attribute__",
    "__declspec",
    "__align__",
    "__builtin_align__",
    "alignas",
    "_Pragma",
];
/// Brackets after these hold an expression, and no parameters.
const OPERATORS: &[&str] = &["decltype", "typeof", "__typeof__", "sizeof", "noexcept", "requires"];
pub const CLASS_WORDS: &[&str] = &["struct", "class", "union", "enum"];

/// The position of the bracket that closes the one at `open`, or else the last position.
pub fn closer(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(open) {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return index;
        }
    }
    tokens.len() - 1
}

/// Without `[[nodiscard]]`, `__launch_bounds__(256)` and their like.
pub fn undecorated<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut plain = Vec::new();
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let next = text_at(tokens, index + 1);
        if token.text == "[" && next == "[" {
            index = closer(tokens, index);
        } else if token.is_any(DECORATIONS) && next == "(" {
            index = closer(tokens, index + 1);
        } else {
            plain.push(*token);
        }
        index += 1;
    }
    plain
}

/// Empty beyond the end.
pub fn text_at<'a>(tokens: &[Token<'a>], index: usize) -> &'a str {
    tokens.get(index).map_or("", |token| token.text)
}

/// The positions of the tokens that are inside no brackets, `<` and `>` included. An opening bracket stands for its group.
pub fn outer_positions<'t>(tokens: &'t [Token]) -> impl Iterator<Item = usize> + 't {
    let mut next = 0;
    let mut angles = 0_usize;
    std::iter::from_fn(move || {
        loop {
            let index = next;
            let token = tokens.get(index)?;
            next = if token.is_any(&["(", "[", "{"]) { closer(tokens, index) + 1 } else { index + 1 };
            match token.text {
                "<" => angles += 1,
                ">" => angles = angles.saturating_sub(1),
                _ if angles == 0 => return Some(index),
                _ => {}
            }
        }
    })
}

/// Positions in a function's undecorated tokens.
#[derive(Clone, Copy)]
pub struct Function {
    /// Its name, or the word `operator`.
    pub name: usize,
    /// The bracket that opens its parameters.
    pub parameters: usize,
}

/// `None` if the undecorated tokens declare something else.
pub fn function(tokens: &[Token], macros: &Macros) -> Option<Function> {
    let mut previous = None;
    let mut names_a_class = false;
    // A macro's brackets are the parameters only if no others follow, since it may be a decoration.
    let mut by_a_macro = None;
    for index in outer_positions(tokens) {
        let name = previous.replace(index);
        match (tokens[index].text, name) {
            ("operator", _) => return Some(Function { name: index, parameters: index }),
            ("=" | "{" | "[" | ";", _) => break,
            ("(", Some(name)) if macros.takes_arguments(&tokens[name]) => {
                by_a_macro = Some(Function { name, parameters: index });
            }
            ("(", Some(name)) if !tokens[name].is_any(OPERATORS) => {
                let is_a_variable = name > 0 && starts_no_parameter(tokens.get(index + 1)?);
                return (!is_a_variable).then_some(Function { name, parameters: index });
            }
            _ => names_a_class |= tokens[index].is_any(CLASS_WORDS),
        }
    }
    by_a_macro.filter(|_| !names_a_class)
}

/// As in `const int size(256)`, or `int (*pointer)(int)`.
fn starts_no_parameter(token: &Token) -> bool {
    matches!(token.kind, Kind::Number | Kind::Quoted) || token.is_any(&["*", "&"])
}

/// The name in `(*name)`, if the bracket at `open` is of that form.
pub fn pointer_name<'a>(tokens: &[Token<'a>], open: usize) -> Option<&'a str> {
    let inside = tokens.get(open + 1..closer(tokens, open))?;
    let is_a_pointer = tokens[open].text == "(" && inside.first()?.is_any(&["*", "&"]);
    let mut before_any_size = inside.iter().take_while(|token| token.text != "[");
    let name = before_any_size.find(|token| token.is_word() && !token.is_any(&["const", "__restrict__"]))?;
    is_a_pointer.then_some(name.text)
}

/// The names that a declaration of types or variables introduces. It errs towards too many.
pub fn declared_names<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    let mut names = Vec::new();
    let mut is_an_enum = false;
    // After `=` comes a value, and after `:` a base class.
    let mut is_past_the_name = false;
    for index in outer_positions(tokens) {
        let token = &tokens[index];
        let next = text_at(tokens, index + 1);
        match token.text {
            "enum" => is_an_enum = true,
            "=" | ":" => is_past_the_name = true,
            "," => is_past_the_name = false,
            "{" => {
                is_past_the_name = false;
                if is_an_enum {
                    let constants = &tokens[index..closer(tokens, index)];
                    names.extend(constants.iter().filter(|token| token.is_word()).map(|token| token.text));
                }
            }
            _ if is_past_the_name => {}
            "(" => names.extend(pointer_name(tokens, index)),
            "struct" | "class" | "union" | "template" => {}
            _ if token.is_word() => {
                let follows_a_class_word = index > 0 && tokens[index - 1].is_any(CLASS_WORDS);
                let opens_a_value = next == "(" && pointer_name(tokens, index + 1).is_none();
                if follows_a_class_word || opens_a_value || ["=", ";", ",", "[", "{", ":", "final"].contains(&next) {
                    names.push(token.text);
                }
            }
            _ => {}
        }
    }
    names
}
