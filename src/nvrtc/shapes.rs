//! NVRTC leaves a function's `__shared__` variables out of its debug information. A pointer to
//! each one's type, declared beside it, brings the dimensions and the element type back.

use crate::sim::SHAPE_PREFIX;
use crate::source::{Token, code_tokens};

/// No declaration is longer, and one with no end must not cost much.
const MOST_TOKENS: usize = 200;

pub struct Shaped {
    /// With the pointers, on the same lines.
    pub code: String,
    /// Each piece of text that was added.
    pub added: Vec<String>,
}

struct Declaration<'a> {
    names: Vec<&'a str>,
    /// The offset after its semicolon.
    end: usize,
}

pub fn declare(code: &str) -> Shaped {
    let tokens = code_tokens(code);
    let mut shaped = Shaped { code: String::new(), added: Vec::new() };
    let mut copied = 0;
    for (index, token) in tokens.iter().enumerate() {
        if token.text != "__shared__" || token.at < copied {
            continue;
        }
        let Some(Declaration { names, end }) = declaration(&tokens[index..]) else { continue };
        let pointer = |name: &&str| format!(" [[maybe_unused]] decltype({name})* {SHAPE_PREFIX}{name};");
        let pointers: String = names.iter().map(pointer).collect();
        shaped.code.extend([&code[copied..end], &pointers]);
        shaped.added.push(pointers);
        copied = end;
    }
    shaped.code += &code[copied..];
    shaped
}

/// The one that `tokens` start with. `None` if it has no end, or no name.
fn declaration<'a>(tokens: &[Token<'a>]) -> Option<Declaration<'a>> {
    let mut names = Vec::new();
    let mut brackets = 0;
    let mut angles = 0;
    for [token, next] in tokens.array_windows().take(MOST_TOKENS) {
        if brackets == 0 && angles == 0 && token.is_word() && next.is_any(&["[", ",", ";"]) {
            names.push(token.text);
        }
        match next.text {
            "(" | "[" | "{" => brackets += 1,
            ")" | "]" | "}" => brackets -= 1,
            "<" if brackets == 0 => angles += 1,
            ">" if brackets == 0 => angles -= 1,
            ";" if brackets == 0 => return (!names.is_empty()).then(|| Declaration { names, end: next.end() }),
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_declared_name_gets_a_pointer() {
        for (code, names) in [
            ("{ __shared__ float a[N][N + 1], b; f(); }", &["a", "b"][..]),
            ("__shared__ Pair<int, T> pairs[N >> 1];", &["pairs"]),
            ("__shared__ union { int i; float f; } both;", &["both"]),
            ("// __shared__ int a;\n__shared__ int unfinished[", &[]),
        ] {
            let Shaped { code: text, added } = declare(code);
            let found: Vec<_> = text.split(SHAPE_PREFIX).skip(1).map(|rest| rest.split_once(';').unwrap().0).collect();
            assert_eq!(found, names);
            assert_eq!(added.iter().fold(text.clone(), |text, piece| text.replace(piece, "")), code);
        }
    }
}
