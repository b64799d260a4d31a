//! The kernels in tests/cases. Each starts with how to launch it and what to expect: see `case`.
//!
//! A faulty one has one fault, on a line marked `// here`, and may end with a change that follows its advice:
//! see `mend`. A clean one must show that its result is right: by a `// result:` line, by an H100's buffers in
//! h100.json, or by an `assert` that a thread reaches.

mod buffer;
pub mod case;
mod mend;

use crate::harness::{Learner, Ran, assert_has, files_in, gpu_test, read, stem, test, tests};
use case::{Case, Outcome};
use libtest_mimic::Trial;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;

pub fn all() -> Vec<Trial> {
    let mut tests = tests![test:
        a_clean_case_that_checks_nothing_is_refused,
        a_wrong_expectation_is_refused,
        every_kind_of_finding_has_a_mended_case,
    ];
    for path in files_in("tests/cases", "cu") {
        let name = stem(&path).to_owned();
        let case = Case::read(&path);
        if case.outcome == Outcome::Clean {
            let case = case.clone();
            tests.push(gpu_test(format!("gpu::case::{name}"), move || holds_on_a_gpu(&case)));
        }
        tests.push(test(format!("cases::{name}"), move || holds_on_the_simulator(&case)));
    }
    tests
}

/// Buffers are saved in the learner's folder, under the name of the device.
pub fn launch(learner: &Learner, path: &Path, device: &str) -> Ran {
    let case = Case::read(path);
    let saved = learner.path(device);
    let mut words = vec!["launch", "--device", device, "--json", "--save", &saved, path.to_str().unwrap()];
    words.extend(case.launch.split_whitespace());
    learner.run(words)
}

/// What an H100 gave for one case. Most cases have nothing recorded.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Recorded {
    /// By the index of the argument.
    buffers: BTreeMap<usize, Vec<f64>>,
    counters: BTreeMap<String, Value>,
}

impl Recorded {
    fn of(case: &Case) -> Recorded {
        let mut all: BTreeMap<String, Recorded> = serde_json::from_str(&read("tests/cases/h100.json")).unwrap();
        all.remove(&format!("{}.cu", stem(&case.path))).unwrap_or_default()
    }
}

fn holds_on_the_simulator(case: &Case) {
    let learner = Learner::new();
    let ran = launch(&learner, &case.path, "sim");
    match &case.outcome {
        Outcome::Clean => check_clean(case, &learner, &ran.exits(0)),
        Outcome::Finding { kind } => {
            let ran = ran.exits(1);
            check_finding(case, kind, &ran);
            check_advice(case, &learner, &ran);
        }
        Outcome::Unsupported => {
            ran.exits(2).says(&["does not support", "on line"]);
        }
    }
}

/// Its assertions and results hold on hardware too, so they state facts and not the simulator's habits.
fn holds_on_a_gpu(case: &Case) {
    let learner = Learner::new();
    let ran = launch(&learner, &case.path, "gpu").exits(0);
    if let Err(why) = compare_buffers(&case.results, &learner, "gpu") {
        panic!("{why}");
    }
    // A GPU's printf goes to the terminal, and not into the report.
    assert_eq!(missing_line(case, &ran.text), None, "{}", ran.text);
}

fn check_finding(case: &Case, kind: &str, ran: &Ran) {
    let report = ran.json();
    let findings = report["findings"].as_array().unwrap();
    assert!(findings.iter().all(|finding| finding["kind"] == kind), "{}", ran.text);
    let lines: Vec<usize> = serde_json::from_value(findings[0]["lines"].clone()).unwrap();
    let is_marked = |&line: &usize| case.source.lines().nth(line - 1).unwrap().contains("// here");
    assert!(lines.len() <= 4 && lines.iter().any(is_marked), "{}", ran.text);
}

fn check_advice(case: &Case, learner: &Learner, faulty: &Ran) {
    let Some(mend) = &case.mend else { return };
    let advice: Vec<&str> = mend.advice.iter().map(String::as_str).collect();
    assert_has(faulty.json()["findings"][0]["help"].as_str().unwrap(), &advice);
    let mended = learner.write("mended.cu", mend.source.replace("// result:", "//"));
    launch(learner, Path::new(&mended), "sim").exits(0);
    assert_eq!(compare_buffers(&case.results, learner, "sim"), Ok(()));
}

fn every_kind_of_finding_has_a_mended_case() {
    use warpbook::FindingKind::*;
    let cases: Vec<Case> = files_in("tests/cases", "cu").iter().map(|path| Case::read(path)).collect();
    for kind in [OutOfBounds, Misaligned, Race, Uninitialised, DivergentBarrier, BadWarpMask, EndlessLoop, Assertion] {
        let outcome = Outcome::Finding { kind: kind.name().into() };
        assert!(cases.iter().any(|case| case.outcome == outcome && case.mend.is_some()), "{kind}");
    }
}

fn check_clean(case: &Case, learner: &Learner, ran: &Ran) {
    let report = ran.json();
    let recorded = Recorded::of(case);
    for wanted in [&case.results, &recorded.buffers] {
        if let Err(why) = compare_buffers(wanted, learner, "sim") {
            panic!("{why}");
        }
    }
    for (name, count) in &recorded.counters {
        assert_eq!(&report["counters"][name], count, "{name}");
    }
    assert_eq!(missing_line(case, report["printed"].as_str().unwrap()), None, "{}", ran.text);
    assert!(
        checks_its_result(case, &recorded),
        "a wrong result would pass: add a `// result:` line, or an `assert` that a thread reaches"
    );
}

fn compare_buffers(wanted: &BTreeMap<usize, Vec<f64>>, learner: &Learner, device: &str) -> Result<(), String> {
    for (index, values) in wanted {
        let saved = buffer::read(&learner.path(&format!("{device}/arg{index}.npy")));
        let expected = warpbook::Expected::within(values.clone(), saved.relative_tolerance);
        expected.check(&saved.values).map_err(|why| format!("arg{index}: {why}"))?;
    }
    Ok(())
}

/// The first line that the case should have printed, and did not.
fn missing_line<'a>(case: &'a Case, printed: &str) -> Option<&'a String> {
    case.prints.iter().find(|wanted| !printed.lines().any(|line| line == *wanted))
}

fn checks_its_result(case: &Case, recorded: &Recorded) -> bool {
    !case.results.is_empty() || !recorded.buffers.is_empty() || reaches_an_assertion(case)
}

/// Launches a copy in which every assertion is false. Reading the source cannot tell whether one is reached.
fn reaches_an_assertion(case: &Case) -> bool {
    let learner = Learner::new();
    let falsified = case.source.replace("assert(", "REACHED(").replace("static_REACHED(", "static_assert(");
    let copy = learner.write("copy.cu", format!("#define REACHED(...) assert(false)\n{falsified}"));
    let report = launch(&learner, Path::new(&copy), "sim").json();
    assert!(report["error"].is_null(), "{report}");
    report["findings"][0]["kind"] == "assertion"
}

/// A clean case of four threads, with these lines in its header and this body.
fn small_case(learner: &Learner, header: &str, body: &str) -> Case {
    let start = "// launch: k --grid 1 --block 4 -- iota:4\n// expect: clean";
    let path = learner.write("small.cu", format!("{start}\n{header}\n__global__ void k(int* x) {{\n{body}\n}}\n"));
    Case::read(Path::new(&path))
}

fn a_clean_case_that_checks_nothing_is_refused() {
    let learner = Learner::new();
    let is_accepted = |header, body| checks_its_result(&small_case(&learner, header, body), &Recorded::default());
    assert!(!is_accepted("", "x[threadIdx.x] = 1;"));
    assert!(!is_accepted("", "// assert(x[0] == 0);"));
    assert!(!is_accepted("", "static_assert(sizeof(int) == 4);"));
    assert!(!is_accepted("", "if (threadIdx.x == 4) assert(x[0] == 0);"));
    assert!(is_accepted("", "if (threadIdx.x == 3) assert(x[0] == 0);"));
    assert!(is_accepted("// result: arg0 = 1*4", "x[threadIdx.x] = 1;"));
}

fn a_wrong_expectation_is_refused() {
    let learner = Learner::new();
    let body = "x[threadIdx.x] = min(3 - x[threadIdx.x], 2);";
    launch(&learner, &small_case(&learner, "", body).path, "sim").exits(0);
    let compare = |values: &str| {
        let case = small_case(&learner, &format!("// result: arg0 = {values}"), body);
        compare_buffers(&case.results, &learner, "sim")
    };
    for right in ["2 2 1 0", "2*2 1 0", "2 2..0"] {
        assert_eq!(compare(right), Ok(()));
    }
    for wrong in ["2 2 1 1", "2 2 1", "2*3 1 0", "2 0..2"] {
        assert!(compare(wrong).is_err(), "{wrong}");
    }

    let greeting = small_case(&learner, "// prints: Hello", body);
    assert_eq!(missing_line(&greeting, "first\nHello\n"), None);
    assert!(missing_line(&greeting, "Hello there\n").is_some());
}
