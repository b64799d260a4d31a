//! The lessons through real evcxr, and what is generated from them.

use crate::harness::{Learner, assert_has, files_in, read, stem, test, tests};
use libtest_mimic::Trial;
use serde_json::Value;

const CORE: [&str; 4] = ["device-query", "vector-add", "matmul", "reductions"];

pub fn all() -> Vec<Trial> {
    let mut tests = tests![test:
        every_recording_is_fresh,
        an_edit_makes_a_recording_stale,
        the_notebooks_are_up_to_date,
        a_failed_cell_fails_the_run_and_keeps_what_came_before,
        nothing_is_recorded_on_the_simulator,
    ];
    let lessons = files_in("book/src", "md").into_iter().filter(|path| read(path).contains("```rust\n"));
    tests.extend(lessons.map(|path| test(format!("lessons::{}", stem(&path)), move || runs(stem(&path)))));
    tests
}

fn runs(id: &str) {
    let learner = Learner::new();
    let summary = learner.run(["run", id, "--json", "--out", &learner.path("out")]).exits(0).json();
    assert_eq!(summary["lessons"][0]["passed"], true);
    let result = |suffix: &str| read(learner.path(&format!("out/{id}{suffix}")));
    assert_has(&result(".html"), &["Run on the simulator"]);
    let notebook: Value = serde_json::from_str(&result(".ipynb")).unwrap();
    assert!(notebook["cells"].as_array().unwrap().iter().any(|cell| cell["outputs"][0].is_object()));
    if CORE[1..].contains(&id) {
        roxmltree::Document::parse(&result("-1.svg")).unwrap();
        assert!(serde_json::from_str::<Value>(&result(".json")).unwrap()["timings"][0].is_object());
    }
}

fn every_recording_is_fresh() {
    let learner = Learner::new();
    learner.run(["book", "--strict", "--out", &learner.path("site")]).exits(0);
    for id in CORE {
        let page = read(learner.path(&format!("site/{id}.html")));
        assert_has(&page, &["Recorded on NVIDIA"]);
        assert!(!page.contains("src=\"http"), "{id} needs a network");
    }
}

fn an_edit_makes_a_recording_stale() {
    let learner = Learner::new();
    let copied = std::process::Command::new("cp").args(["-r", "book", "kernels", &learner.path("")]).status();
    assert!(copied.unwrap().success());
    learner.write(
        "book/src/vector-add.md",
        read("book/src/vector-add.md").replacen("```rust\n", "```rust\nlet new = 1;\n", 1),
    );
    let words = ["book", "--source", &learner.path("book"), "--out", &learner.path("site"), "--strict"];
    learner.run(words).exits(1).says(&["--record vector-add\n"]);
    assert_has(&read(learner.path("site/vector-add.html")), &["Stale"]);
    learner.run(&words[..5]).exits(0);
}

fn the_notebooks_are_up_to_date() {
    let learner = Learner::new();
    let images = "../book/src/img";
    learner.run(["notebooks", "--out", &learner.path("out"), "--images", images]).exits(0);
    let [fresh, committed] = [learner.path("out"), "notebooks".into()]
        .map(|folder| files_in(folder, "ipynb").into_iter().map(read).collect::<Vec<_>>());
    assert!(fresh == committed, "run: warpbook notebooks --replace --out notebooks --images {images}");
}

fn a_failed_cell_fails_the_run_and_keeps_what_came_before() {
    let learner = Learner::new();
    let cells = ["println!(\"{}\", 6 * 7);", "assert_eq!(1 + 1, 3);", "println!(\"{}\", 9 * 111);"];
    let path = learner.write("mine.md", cells.map(|cell| format!("```rust\n{cell}\n```\n")).concat());
    let ran = learner.run(["run", &path, "--out", &learner.path("out")]).exits(1).says(&["42", "cell 2 failed"]);
    assert!(!ran.text.contains("999"));
    assert_has(&read(learner.path("out/mine.ipynb")), &["42", "left == right"]);
}

fn nothing_is_recorded_on_the_simulator() {
    let learner = Learner::new();
    let record = format!("--record={}", learner.path("recordings"));
    learner.run(["run", "vector-add", &record, "--out", &learner.path("out")]).exits(2).says(&["needs a real GPU"]);
}
