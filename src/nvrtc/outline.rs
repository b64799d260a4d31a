//! A rough reading of a .cu file's top level: which kernels it defines, and which parts are host
//! code. NVRTC refuses host code, so that is blanked, with every line left in its place.

use super::tokens::{Token, tokens};
use std::ops::Range;

const DEVICE_WORDS: [&str; 5] = ["__global__", "__device__", "__constant__", "__shared__", "__managed__"];
const TYPE_WORDS: [&str; 7] = ["struct", "class", "union", "enum", "typedef", "using", "static_assert"];

#[derive(Clone, Debug, PartialEq)]
pub struct Declared {
    /// With its namespace.
    pub name: String,
    pub is_template: bool,
    /// As written, such as `const float* a`.
    pub parameters: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Outline {
    pub device_code: String,
    pub kernels: Vec<Declared>,
    /// The host functions that were blanked.
    pub skipped: Vec<String>,
    /// The line that includes `mma.h`.
    pub tensor_cores: Option<u32>,
    /// In a whole program, the types, constants and methods that may be for the host. The compiler decides.
    doubtful: Vec<Range<usize>>,
}

/// `keeps` says whether the `#include` of a header stays.
pub fn outline(source: &str, keeps: &mut dyn FnMut(&str) -> bool) -> Outline {
    let mut outline = Outline::default();
    let (mut blanks, mut device_words) = (Vec::new(), DEVICE_WORDS.to_vec());
    let (mut item, mut namespaces, mut depth) = (Vec::<Token>::new(), Vec::new(), 0usize);
    let mut depths_at_if = Vec::new();
    for token in tokens(source) {
        if let Some(directive) = token.text.strip_prefix('#').map(str::trim_start) {
            if let Some(header) = directive.strip_prefix("include").and_then(|rest| rest.split(['<', '>', '"']).nth(1))
            {
                if !keeps(header) {
                    blanks.push(token.at..token.at + token.text.find("/*").unwrap_or(token.text.len()));
                } else if header == "mma.h" {
                    outline.tensor_cores = Some(source[..token.at].matches('\n').count() as u32 + 1);
                }
            } else if directive.starts_with("if") {
                depths_at_if.push(depth);
            } else if directive.starts_with("el") {
                // Each arm may open the same brace.
                depth = depths_at_if.last().copied().unwrap_or(depth);
            } else if directive.starts_with("endif") {
                depths_at_if.pop();
            } else if directive.starts_with("define") && device_words.iter().any(|word| directive.contains(word)) {
                device_words.extend(directive.split([' ', '\t', '(']).filter(|word| !word.is_empty()).nth(1));
            }
            continue;
        }
        let words: Vec<_> = item.iter().take(if depth == 0 { 8 } else { 0 }).map(|token| token.text).collect();
        match (token.text, &words[..]) {
            ("{", ["namespace", name @ ..] | ["inline", "namespace", name @ ..]) => namespaces.push(name.concat()),
            ("{", ["extern", "\"C\""]) => namespaces.push(String::new()),
            ("}", _) if depth == 0 => drop(namespaces.pop()),
            (text, _) => {
                depth = if matches!(text, "{" | "(") {
                    depth + 1
                } else {
                    depth.saturating_sub(usize::from(matches!(text, "}" | ")")))
                };
                item.push(token);
                let function = (depth == 0 && matches!(text, "}" | ";")).then(|| function_name(&item)).flatten();
                if depth > 0 || !(text == ";" || function.is_some()) {
                    continue;
                }
                let has = |wanted: &[&str]| item.iter().any(|token| wanted.contains(&token.text));
                if let (Some(name), true) = (function, text == "}" && has(&["__global__"])) {
                    outline.declare(source, &item, name, &namespaces);
                } else if !has(&device_words) && is_for_the_host(&item, function) {
                    outline.skipped.extend(function.filter(|_| text == "}").map(|name| item[name].text.to_owned()));
                    blanks.extend(item.iter().map(|token| token.at..token.at + token.text.len()));
                } else if !has(&device_words) {
                    outline.doubtful.push(extent(&item));
                } else if function.is_none() && has(&TYPE_WORDS) {
                    let is_plain = |member: &&[Token]| !member.iter().any(|token| device_words.contains(&token.text));
                    outline.doubtful.extend(members(&item).into_iter().filter(is_plain).map(extent));
                }
            }
        }
        item.clear();
    }
    outline.doubtful.retain(|_| !blanks.is_empty());
    outline.device_code = blank(source, blanks);
    outline
}

fn extent(item: &[Token]) -> Range<usize> {
    item.first().map_or(0, |first| first.at)..item.last().map_or(0, |last| last.at + last.text.len())
}

fn members<'i, 'a>(class: &'i [Token<'a>]) -> Vec<&'i [Token<'a>]> {
    let (mut members, mut depth, mut start) = (Vec::new(), 0, 0);
    for (at, token) in class.iter().enumerate() {
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        let is_label = token.text == ":" && at > 0 && ["public", "private", "protected"].contains(&class[at - 1].text);
        if depth == 1 && (is_label || ["{", "}", ";"].contains(&token.text)) {
            members.extend((!is_label && token.text != "{").then(|| &class[start..=at]));
            start = at + 1;
        }
    }
    members
}

/// The position of the name, if the item declares or defines a function.
fn function_name(item: &[Token]) -> Option<usize> {
    let decorations =
        ["__launch_bounds__", "__attribute__", "__align__", "alignas", "decltype", "__maxnreg__", "sizeof"];
    let (mut angles, mut round) = (0, 0);
    for (index, token) in item.iter().enumerate() {
        let after_operator = item[index.saturating_sub(2)..index].iter().any(|before| before.text == "operator");
        match token.text {
            "(" if round == 0 && angles <= 0 && index > 0 && !decorations.contains(&item[index - 1].text) => {
                return Some(index - 1);
            }
            "(" => round += 1,
            ")" => round -= 1,
            _ if after_operator || round > 0 => {}
            "<" => angles += 1,
            ">" => angles -= 1,
            "=" | "{" | "[" if angles <= 0 => return None,
            _ => {}
        }
    }
    None
}

fn is_for_the_host(item: &[Token], function: Option<usize>) -> bool {
    let head = &item[..function
        .unwrap_or_else(|| item.iter().position(|token| matches!(token.text, "=" | "{")).unwrap_or(item.len()))];
    let starts_with = |wanted: &[&str]| head.iter().any(|token| wanted.contains(&token.text));
    let host_types = [
        "vector",
        "string",
        "cout",
        "cerr",
        "chrono",
        "FILE",
        "thrust",
        "cudaError_t",
        "cudaEvent_t",
        "cudaStream_t",
        "cudaMalloc",
    ];
    if (function.is_some() || !starts_with(&["struct", "class"]))
        && item.iter().any(|token| host_types.contains(&token.text))
    {
        return true;
    }
    match function {
        // A bare `NAME(...);` is a macro or `static_assert`.
        Some(name) => name > 0 && !starts_with(&["constexpr", "typedef"]),
        None => {
            item.len() > 2
                && !starts_with(&TYPE_WORDS)
                && !starts_with(&["const", "constexpr", "namespace", "template"])
        }
    }
}

impl Outline {
    /// A kernel by its full name, or without its namespace if no other has that name.
    pub fn find(&self, name: &str) -> Option<&Declared> {
        let mut inner = self.kernels.iter().filter(|kernel| kernel.name.ends_with(&format!("::{name}")));
        self.kernels
            .iter()
            .find(|kernel| kernel.name == name)
            .or_else(|| inner.next().filter(|_| inner.next().is_none()))
    }

    /// `code` without the doubtful parts that have errors. `None` if there are none.
    pub fn without_doubts_on(&self, code: &str, error_lines: &[usize]) -> Option<String> {
        let starts: Vec<_> = code.match_indices('\n').map(|(at, _)| at).collect();
        let line = |at: usize| starts.partition_point(|&end| end < at) + 1;
        let is_wrong =
            |part: &&Range<usize>| error_lines.iter().any(|error| (line(part.start)..=line(part.end)).contains(error));
        Some(blank(code, self.doubtful.iter().filter(is_wrong).cloned().collect())).filter(|less| less != code)
    }

    fn declare(&mut self, source: &str, item: &[Token], name: usize, namespaces: &[String]) {
        // A specialisation, `kernel<32>(...)`, adds no name.
        if item[name].text == ">" {
            return;
        }
        let (mut parameters, mut depth, mut start) = (Vec::new(), 0, item[name + 1].at + 1);
        for token in &item[name + 2..] {
            match token.text {
                "," | ")" if depth == 0 => {
                    let words = tokens(&source[start..token.at]);
                    let written = words
                        .first()
                        .zip(words.last())
                        .map(|(first, last)| &source[start..][first.at..last.at + last.text.len()]);
                    parameters.extend(written.map(|text| text.split_whitespace().collect::<Vec<_>>().join(" ")));
                    start = token.at + 1;
                    if token.text == ")" {
                        break;
                    }
                }
                "(" | "<" => depth += 1,
                ")" | ">" => depth -= 1,
                _ => {}
            }
        }
        let path: Vec<_> =
            namespaces.iter().map(String::as_str).filter(|name| !name.is_empty()).chain([item[name].text]).collect();
        let name = path.join("::");
        if !self.kernels.iter().any(|known| known.name == name) {
            self.kernels.push(Declared { name, is_template: item[0].text == "template", parameters });
        }
    }
}

fn blank(source: &str, ranges: Vec<Range<usize>>) -> String {
    let mut bytes = source.as_bytes().to_vec();
    for range in ranges {
        bytes[range].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    String::from_utf8_lossy(&bytes).into()
}

#[cfg(test)]
mod tests {
    #[test]
    fn host_code_is_blanked_and_lines_stay_put() {
        let source = "#include <vector>\nconst int N = 4; int calls;\nnamespace a { template <int T>\n__global__ void __launch_bounds__(64) k(const float* x, /* count */ int n) {} }\nint main() {\n puts(\"}\"); }\n";
        let outline = super::outline(source, &mut |_| false);
        let lines: Vec<_> = outline.device_code.lines().map(str::trim).collect();
        assert_eq!((lines[0], lines[1], lines[4], lines[5]), ("", "const int N = 4;", "", ""));
        assert_eq!(lines[3], source.lines().nth(3).unwrap());
        assert_eq!(outline.skipped, ["main"]);
        assert_eq!((outline.kernels[0].name.as_str(), outline.kernels[0].is_template), ("a::k", true));
        assert_eq!(outline.kernels[0].parameters, ["const float* x", "int n"]);
    }
}
