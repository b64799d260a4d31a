//! Whole programs. Each in tests/programs gets the finding that it declares, or prints what it printed on a card.

mod building;
mod running;

use crate::harness::{Learner, Ran, assert_has, files_in, gpu_test, plain_test, read, stem};
use libtest_mimic::Trial;
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Enough to show that the command builds for a card and runs there. record.py runs them all.
const ON_A_CARD: [&str; 3] = ["saxpy_with_events", "stdin_arguments_and_exit_status", "managed_list"];

pub fn all() -> Vec<Trial> {
    let mut tests = Vec::new();
    for path in files_in("tests/programs", "cu") {
        let name = stem(&path).to_owned();
        if ON_A_CARD.contains(&name.as_str()) {
            let program = Program::read(&path);
            tests.push(gpu_test(format!("gpu::programs::{name}"), move || {
                program.does_as_the_card(&program.run("gpu").ran)
            }));
        }
        tests.push(plain_test(format!("programs::{name}"), move || Program::read(&path).gets_its_verdict()));
    }
    tests.extend(building::all());
    tests.extend(running::all());
    tests
}

struct Program {
    path: PathBuf,
    text: String,
}

struct Run {
    ran: Ran,
    report: Value,
}

impl Program {
    fn read(path: &Path) -> Program {
        Program { path: path.canonicalize().unwrap(), text: read(path) }
    }

    fn header(&self, key: &str) -> Option<&str> {
        self.text.lines().find_map(|line| line.strip_prefix("// ")?.strip_prefix(key)?.strip_prefix(": "))
    }

    fn lines_marked(&self, mark: &str) -> BTreeSet<u64> {
        let comments =
            (1..).zip(self.text.lines()).filter_map(|(number, line)| Some((number, line.split_once(" // ")?.1)));
        comments.filter(|(_, comment)| comment.contains(mark)).map(|(number, _)| number).collect()
    }

    fn run(&self, device: &str) -> Run {
        let learner = Learner::new();
        let mut command = learner.command(["cuda", "--device", device, "--report", "report.json"]);
        command.arg(&self.path).arg("--").args(self.header("args").unwrap_or_default().split_whitespace());
        let stdin = learner.write("stdin", format!("{}\n", self.header("stdin").unwrap_or_default()));
        let ran = Ran::of(command.current_dir(learner.path("")).stdin(std::fs::File::open(stdin).unwrap()));
        let report = std::fs::read_to_string(learner.path("report.json")).expect(&ran.text);
        Run { ran, report: serde_json::from_str(&report).unwrap() }
    }

    fn on_the_card(&self) -> Value {
        let recorded: Value = serde_json::from_str(&read("tests/programs/card.json")).unwrap();
        recorded["programs"][self.path.file_name().unwrap().to_str().unwrap()].clone()
    }

    fn does_as_the_card(&self, ran: &Ran) {
        // The real cuBLAS complains on stdout. Ours gives a note.
        let own_lines = |text: &str| {
            text.split_inclusive('\n').filter(|line| !line.starts_with(" ** On entry to")).collect::<String>()
        };
        let recorded = own_lines(self.on_the_card()["stdout"].as_str().expect("run record.py"));
        assert_eq!(own_lines(&ran.stdout), recorded, "{}", ran.text);
        assert_eq!(ran.status, self.on_the_card()["exit"], "{}", ran.text);
    }

    fn gets_its_verdict(&self) {
        let Run { ran, report } = self.run("sim");
        let findings = report["findings"].as_array().unwrap();
        assert_has(&ran.text, self.header("says").as_slice());
        match self.header("expect").unwrap() {
            "clean" => {
                assert!(findings.is_empty(), "{}", ran.text);
                self.does_as_the_card(&ran);
                for (note, words) in [("leak", "a leak:"), ("unfinished", "ended before it had waited")] {
                    assert_eq!(ran.text.contains(words), self.header("note") == Some(note), "{}", ran.text);
                }
            }
            "unsupported" => assert!(findings.is_empty(), "{}", ran.exits(2).says(&["does not support"]).text),
            kind => {
                assert!(findings.iter().all(|finding| finding["kind"] == kind), "{}", ran.text);
                let lines: BTreeSet<u64> =
                    serde_json::from_value(report["findings"][0]["lines"].clone()).expect(&ran.text);
                let marked = &self.lines_marked("here") | &self.lines_marked("allocated");
                assert!(!lines.is_disjoint(&self.lines_marked("here")), "{}", ran.text);
                // The thirteen first programs mark alternatives, and no allocation.
                if !self.lines_marked("allocated").is_empty() {
                    assert!(lines.is_superset(&marked), "it should show lines {marked:?}:\n{}", ran.text);
                }
                if self.header("stdout").is_some() {
                    assert_eq!(ran.stdout, self.on_the_card()["stdout"].as_str().unwrap());
                }
                ran.exits(1);
            }
        }
    }
}
