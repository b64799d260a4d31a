//! Reads what NVRTC and its assembler print.

use crate::device::code::Resources;
use crate::report::finding::FindingKind;
use crate::sim::Suspect;

/// The made-up file in which NVRTC compiles the names that we ask for.
pub const NAME_TABLE: &str = "__nv_name_map";

/// The errors and warnings about the learner's code.
pub fn messages(log: &str) -> String {
    let noise = ["Remark:", "ptxas info", "nvrtc: warning: Architectures", "Compilation terminated"];
    let lines = log
        .lines()
        .filter(|line| !noise.iter().any(|start| line.starts_with(start)) && !line.contains("bytes stack frame"));
    let text = lines.filter(|line| !line.contains("detected in the compilation of")).collect::<Vec<_>>().join("\n");
    let all: Vec<_> =
        text.split("\n\n").map(|message| message.trim_matches('\n')).filter(|message| !message.is_empty()).collect();
    // An error in the source also breaks the names that we ask for, which would only confuse.
    let (ours, theirs): (Vec<_>, Vec<_>) = all.into_iter().partition(|message| message.starts_with(NAME_TABLE));
    let source_is_wrong =
        theirs.iter().any(|message| message.lines().next().is_some_and(|line| line.contains("error")));
    if ours.is_empty() || source_is_wrong { theirs } else { ours }.join("\n\n")
}

pub fn error_lines(log: &str, file: &str) -> Vec<usize> {
    log.lines()
        .filter_map(|line| line.strip_prefix(file)?.strip_prefix('(')?.split_once("): error")?.0.parse().ok())
        .collect()
}

/// Warnings that mean a certain fault on any thread that reaches them.
pub fn suspects(log: &str, file: &str) -> Vec<Suspect> {
    let lines: Vec<_> = log.lines().collect();
    let read = |window: &[&str]| {
        let (line, rest) = window[0].strip_prefix(file)?.strip_prefix('(')?.split_once("): warning #")?;
        let (kind, message) = match rest.split_once("-D: ")? {
            ("549", message) => (FindingKind::Uninitialised, message.replace('"', "`")),
            ("175", _) => (FindingKind::OutOfBounds, "this index is outside the array".into()),
            _ => return None,
        };
        // The source line is echoed with two spaces before it.
        Some(Suspect { kind, line: line.parse().ok()?, column: window[2].find('^')?.saturating_sub(1) as u32, message })
    };
    lines.windows(3).filter_map(read).collect()
}

pub fn resources(log: &str, entry: &str) -> Resources {
    let section = log
        .split("Compiling entry function")
        .find(|section| section.starts_with(&format!(" '{entry}'")))
        .unwrap_or_default();
    let before = |unit: &str| {
        section.split_once(unit).and_then(|(head, _)| head.rsplit(' ').next()?.parse::<usize>().ok()).unwrap_or(0)
    };
    Resources {
        registers: before(" registers") as u32,
        shared_bytes: before(" bytes smem"),
        local_bytes: before(" bytes stack frame"),
    }
}
