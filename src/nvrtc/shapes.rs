//! NVRTC leaves a function's `__shared__` variables out of its debug information. A pointer to
//! each one's type, declared beside it, brings the dimensions and the element type back.

use super::tokens::tokens;
use crate::sim::SHAPE_PREFIX;

/// The code with those pointers, on the same lines, and each piece of text that was added.
pub fn declare(code: &str) -> (String, Vec<String>) {
    let (tokens, mut text, mut added, mut copied) = (tokens(code), String::new(), Vec::new(), 0);
    for (start, _) in tokens.iter().enumerate().filter(|(_, token)| token.text == "__shared__") {
        let (mut brackets, mut angles, mut pointers) = (0, 0, String::new());
        for pair in tokens[start..].windows(2).take_while(|pair| pair[0].at >= copied).take(200) {
            let (name, next) = (pair[0].text, pair[1].text);
            let is_name = name.starts_with(|first: char| first.is_alphabetic() || first == '_');
            if (brackets, angles) == (0, 0) && is_name && ["[", ",", ";"].contains(&next) {
                pointers += &format!(" [[maybe_unused]] decltype({name})* {SHAPE_PREFIX}{name};");
            }
            match (next, brackets) {
                ("(" | "[" | "{", _) => brackets += 1,
                (")" | "]" | "}", _) => brackets -= 1,
                ("<", 0) => angles += 1,
                (">", 0) => angles -= 1,
                (";", 0) => {
                    text.extend([&code[copied..=pair[1].at], &pointers]);
                    copied = pair[1].at + 1;
                    added.push(pointers);
                    break;
                }
                _ => {}
            }
        }
    }
    added.retain(|pointers| !pointers.is_empty());
    (text + &code[copied..], added)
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
            let (text, added) = declare(code);
            let found: Vec<_> = text.split(SHAPE_PREFIX).skip(1).map(|rest| rest.split_once(';').unwrap().0).collect();
            assert_eq!(found, names);
            assert_eq!(added.iter().fold(text.clone(), |text, piece| text.replace(piece, "")), code);
        }
    }
}
