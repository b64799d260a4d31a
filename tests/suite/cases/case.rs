//! A case, as the comments at the top of its file describe it.
//!
//! ```text
//! // launch: count --grid 2 --block 4 -- zeros:1 empty:8
//! // expect: clean
//! // result: arg0 = 8
//! // result: arg1 = 0.5 1..4 -1*3
//! // prints: Hello from block 1
//! ```
//!
//! `expect` is `clean`, `unsupported` or the kind of a finding. `result` gives the whole of one buffer after the
//! launch: `1..4` counts up or down and includes both ends, and `-1*3` is three times -1. `prints` gives one whole
//! line of output. Work both out from the source, and state only what holds in any order of the threads.

use super::mend::Mend;
use crate::harness::read;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Case {
    pub path: PathBuf,
    pub source: String,
    /// The words that follow the file's name in `warpbook launch`.
    pub launch: String,
    pub outcome: Outcome,
    /// The values that buffers end with, by the index of the argument.
    pub results: BTreeMap<usize, Vec<f64>>,
    /// Lines that it prints, in any order.
    pub prints: Vec<String>,
    pub mend: Option<Mend>,
}

#[derive(Clone, PartialEq)]
pub enum Outcome {
    Clean,
    Unsupported,
    Finding { kind: String },
}

impl Case {
    pub fn read(path: &Path) -> Case {
        let source = read(path);
        Case::parse(path, &source).unwrap_or_else(|why| panic!("{}: {why}", path.display()))
    }

    fn parse(path: &Path, source: &str) -> Result<Case, String> {
        let launch = lines_with(source, "// launch:").next().ok_or("it has no `// launch:` line")?;
        let outcome = match lines_with(source, "// expect:").next().and_then(|text| text.split_whitespace().next()) {
            None => return Err("it has no `// expect:` line".into()),
            Some("clean") => Outcome::Clean,
            Some("unsupported") => Outcome::Unsupported,
            Some(kind) => Outcome::Finding { kind: kind.into() },
        };
        let results = parse_results(source)?;
        let prints: Vec<String> = lines_with(source, "// prints:").map(String::from).collect();
        let mend = Mend::parse(source)?;
        if outcome != Outcome::Clean && mend.is_none() && !(results.is_empty() && prints.is_empty()) {
            return Err("only a clean or mended case can have `// result:` or `// prints:` lines".into());
        }
        Ok(Case { path: path.into(), source: source.into(), launch: launch.into(), outcome, results, prints, mend })
    }
}

/// The rest of each line that starts with the key.
fn lines_with<'a>(source: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    source.lines().filter_map(move |line| line.strip_prefix(key)).map(str::trim)
}

fn parse_results(source: &str) -> Result<BTreeMap<usize, Vec<f64>>, String> {
    let mut results = BTreeMap::new();
    for line in lines_with(source, "// result:") {
        let malformed = || format!("`{line}` should look like `arg0 = 0.5 1..4 -1*3`");
        let (name, terms) = line.split_once(" = ").ok_or_else(malformed)?;
        let index: usize = name.strip_prefix("arg").and_then(|digits| digits.parse().ok()).ok_or_else(malformed)?;
        let mut values = Vec::new();
        for term in terms.split_whitespace() {
            values.extend(expand(term).ok_or_else(malformed)?);
        }
        if results.insert(index, values).is_some() {
            return Err(format!("{name} has two `// result:` lines"));
        }
    }
    Ok(results)
}

/// The values that a number, a range or a repeat stands for.
fn expand(term: &str) -> Option<Vec<f64>> {
    if let Some((value, count)) = term.split_once('*') {
        return Some(vec![value.parse().ok()?; count.parse().ok()?]);
    }
    if let Some((first, last)) = term.split_once("..") {
        let first: i32 = first.parse().ok()?;
        let last: i32 = last.parse().ok()?;
        if first <= last {
            return Some((first..=last).map(f64::from).collect());
        }
        return Some((last..=first).rev().map(f64::from).collect());
    }
    Some(vec![term.parse().ok()?])
}
