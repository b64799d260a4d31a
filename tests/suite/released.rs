//! What was written against the library of 7b73451 still compiles, and gives the same results.
//!
//! tests/released/README.md says where the files came from, and which tests open the others.

use crate::harness::{Learner, assert_has, read, test, tests};
use libtest_mimic::Trial;
use serde_json::Value;
use std::process::{Command, ExitCode};

const SAVED: &str = "tests/released/7b73451";

/// Given this argument, the suite is the saved program. So the program needs no build of its own.
pub const AS_THE_PROGRAM: &str = "--as-the-released-program";

#[allow(unused, unreachable_patterns, clippy::all)]
mod api {
    include!("../released/7b73451/api.rs");
}

pub mod program {
    include!("../released/7b73451/program/main.rs");

    pub fn run() -> super::ExitCode {
        std::process::Termination::report(main())
    }
}

pub fn all() -> Vec<Trial> {
    tests![test: the_program_prints_and_saves_the_same, the_notebook_runs_whole_and_prints_the_same]
}

fn read_json(path: &str) -> Value {
    serde_json::from_str(&read(path)).unwrap()
}

/// `new` may have keys that `old` has not.
fn assert_holds(new: &Value, old: &Value, place: &str) {
    match old {
        Value::Object(fields) => {
            for (key, value) in fields {
                let place = format!("{place}.{key}");
                assert_holds(new.get(key).unwrap_or_else(|| panic!("{place} is gone")), value, &place);
            }
        }
        Value::Array(items) => {
            assert_eq!(new.as_array().map(Vec::len), Some(items.len()), "the length of {place}");
            for (index, item) in items.iter().enumerate() {
                assert_holds(&new[index], item, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(new, old, "{place}"),
    }
}

fn the_program_prints_and_saves_the_same() {
    let learner = Learner::new();
    let mut program = Command::new(std::env::current_exe().unwrap());
    let output = program.arg(AS_THE_PROGRAM).current_dir(learner.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(String::from_utf8(output.stdout).unwrap(), read(format!("{SAVED}/program/printed.txt")));
    let old = read_json(&format!("{SAVED}/program/timings.json"));
    assert_holds(&read_json(&learner.path("timings.json")), &old, "timings.json");
}

/// What each code cell printed.
fn printed(notebook: &Value) -> Vec<String> {
    let mut cells = Vec::new();
    for cell in notebook["cells"].as_array().unwrap() {
        let Some(outputs) = cell["outputs"].as_array() else { continue };
        let streams = outputs.iter().filter(|output| output["name"] == "stdout");
        cells.push(streams.map(|stream| text_of(&stream["text"])).collect());
    }
    cells
}

/// A notebook keeps text whole, or as a list of lines.
fn text_of(text: &Value) -> String {
    match text {
        Value::Array(lines) => lines.iter().map(text_of).collect(),
        _ => text.as_str().unwrap().to_owned(),
    }
}

fn the_notebook_runs_whole_and_prints_the_same() {
    let learner = Learner::new();
    let saved = format!("{SAVED}/notebook/halves");
    let notebook = learner.write("halves.ipynb", read(format!("{saved}.ipynb")));
    let summary = learner.run(["run", &notebook, "--json", "--out", &learner.path("out")]).exits(0).json();
    assert_holds(&summary, &serde_json::json!({"device": "the simulator"}), "the summary");
    assert_holds(
        &summary["lessons"][0],
        &serde_json::json!({"id": "halves", "passed": true, "error": null}),
        "the lesson",
    );
    assert!(summary["lessons"][0]["seconds"].is_number());

    let before = printed(&read_json(&format!("{saved}.ipynb")));
    assert_has(&before.concat(), &["[0.5, 1.0, 1.5, 2.0, 2.5]"]);
    assert_eq!(printed(&read_json(&learner.path("out/halves.ipynb"))), before);
    assert_holds(&read_json(&learner.path("out/halves.json")), &read_json(&format!("{saved}.json")), "halves.json");
    assert_has(&read(learner.path("out/halves-1.svg")), &["Halves"]);
    let list = learner.run(["list", "--json"]).exits(0).json();
    let mut exercises = list["exercises"].as_array().unwrap().iter();
    assert_eq!(exercises.find(|exercise| exercise["id"] == "vector-add").unwrap()["solved"], true);
}
