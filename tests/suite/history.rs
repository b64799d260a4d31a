//! The history in a terminal, notebooks that were edited, and damaged files.

use crate::harness::{Learner, assert_has, plain_test, read, test, tests};
use libtest_mimic::Trial;

const ANSWER: &str = "workspace/exercises/vector-add/kernel.cu";
const OWN_FILES: [&str; 3] = ["progress.json", "site.json", "class.json"];

pub fn all() -> Vec<Trial> {
    let mut all = tests![plain_test:
        a_restore_brings_back_the_same_bytes_and_can_be_undone,
        backups_of_the_first_release_are_versions,
        a_wrong_name_or_number_changes_nothing,
        an_edit_outlasts_its_cell,
        an_edited_notebook_is_kept,
        an_untouched_notebook_is_renewed,
        a_file_from_a_later_release_is_not_set_aside,
    ];
    all.extend(tests![test:
        each_checked_answer_is_a_version,
        a_run_keeps_the_notebook_that_it_replaces,
        damaged_files_are_named_and_set_aside,
    ]);
    all
}

fn a_restore_brings_back_the_same_bytes_and_can_be_undone() {
    let learner = Learner::new();
    let latin_1 = b"// caf\xe9\r\n\x1b[2J";
    let path = learner.write(ANSWER, latin_1);
    learner.run(["reset", "vector-add"]).exits(0).says(&["warpbook history vector-add --restore 1"]);
    learner.write(ANSWER, "// second\n");
    learner.run(["history", "Vector_Add", "--restore", "1"]).exits(0).says(&["--restore 2"]);
    assert_eq!(std::fs::read(&path).unwrap(), latin_1);

    let listed = learner.run(["history", "vector-add"]).exits(0).says(&["before a reset", "// caf", "// second"]);
    assert!(!listed.text.contains('\x1b'));
    assert_eq!(learner.run(["history", "vector-add", "--show", "2"]).exits(0).stdout, "// second\n");
    learner.run(["history"]).exits(0).says(&["2  vector-add"]);
}

fn backups_of_the_first_release_are_versions() {
    let learner = Learner::new();
    let backup = "workspace/exercises/stencil/backups/20261226-201228-3d37ab-kernel.cu";
    let first_idea = read(format!("tests/released/7b73451/{backup}"));
    learner.write(backup, &first_idea);
    let path = learner.write("workspace/exercises/stencil/kernel.cu", "// later\n");
    learner.run(["history", "stencil"]).exits(0).says(&["1  2026-12-26 20:12:28", first_idea.trim()]);
    learner.run(["history", "stencil", "--restore", "1"]).exits(0);
    assert_eq!(read(path), first_idea);
    let listed = learner.run(["history", "stencil", "--json"]).exits(0).json();
    assert_eq!(listed["documents"][0]["versions"][1]["source"], "// later\n");
}

fn a_wrong_name_or_number_changes_nothing() {
    let learner = Learner::new();
    let path = learner.write(ANSWER, "// mine\n");
    learner.run(["history", "vector-ad"]).exits(2).says(&["vector-add"]);
    for number in ["0", "1"] {
        learner.run(["history", "vector-add", "--restore", number]).exits(2).says(&["has no version"]);
    }
    assert_eq!(read(path), "// mine\n");
}

fn an_edit_outlasts_its_cell() {
    let learner = Learner::new();
    let path = learner.write("workspace/cells/matmul/0123abcd-0/cell.cu", "// for an earlier book\n");
    learner.run(["history"]).exits(0).says(&["matmul:0123abcd-0"]);
    learner.run(["history", "matmul"]).exits(0).says(&[&path]);
}

fn each_checked_answer_is_a_version() {
    let learner = Learner::new();
    learner.run(["check", "vector-add"]).exits(1);
    for answer in ["// wrong".into(), "// wrong".into(), read("exercises/vector-add/solution.cu")] {
        learner.write(ANSWER, answer);
        learner.run(["check", "vector-add"]);
    }
    let listed = learner.run(["history", "vector-add", "--json"]).exits(0).json();
    let versions = listed["documents"][0]["versions"].as_array().unwrap();
    assert_eq!(versions.iter().map(|version| &version["reason"]).collect::<Vec<_>>(), ["failed", "passed"]);
}

fn an_edited_notebook_is_kept() {
    let learner = Learner::new();
    let write = ["notebooks", "--out", &learner.path("out")];
    assert!(!learner.run(write).exits(0).text.contains("edited"));
    let ours = read(learner.path("out/matmul.ipynb"));
    let edited = ours.replacen("# ", "# My own ", 1);
    let path = learner.write("out/matmul.ipynb", &edited);

    let ran = learner.run(write).exits(0).says(&["matmul.ipynb was edited", "kept"]);
    assert_eq!(ran.text.matches("edited").count(), 1);
    assert_eq!(read(&path), edited);

    learner.run(write.into_iter().chain(["--replace"])).exits(0).says(&["--restore 1"]);
    assert_eq!(read(&path), ours);
    learner.run(["history", "matmul.ipynb"]).exits(0).says(&["# My own "]);
    std::fs::remove_dir_all(learner.path("out")).unwrap();
    learner.run(["history", &path, "--restore", "1"]).exits(0);
    assert_eq!(read(&path), edited);
}

fn an_untouched_notebook_is_renewed() {
    let learner = Learner::new();
    learner.run(["notebooks", "--out", &learner.path("out"), "--images", "old-pictures"]).exits(0);
    let name = "out/vector-add.ipynb";
    // As a checkout on Windows would leave it.
    let path = learner.write(name, read(learner.path(name)).replace('\n', "\r\n"));
    learner.run(["notebooks", "--out", &learner.path("out"), "--images", "new-pictures"]).exits(0);
    assert_has(&read(path), &["](new-pictures/"]);
}

fn a_run_keeps_the_notebook_that_it_replaces() {
    let learner = Learner::new();
    let mine = r#"{"cells": [{"cell_type": "code", "source": "%%cuda\n__global__ void mine() {}"}]}"#;
    let edited = mine.replace("mine()", "edited()");
    learner.write("out/mine.ipynb", &edited);
    let run = ["run", &learner.write("mine.ipynb", mine), "--out", &learner.path("out")];
    learner.run(run).exits(0).says(&["kept in its history"]);
    assert!(!learner.run(run).exits(0).text.contains("history"));
    assert_eq!(learner.run(["history", "mine.ipynb", "--show", "1"]).exits(0).stdout, edited);
}

fn damaged_files_are_named_and_set_aside() {
    let solution = read("exercises/vector-add/solution.cu");
    for damage in ["", "\0\0\0\0", r#"{"format": 1, "exer"#, "[]", r#"{"format": 1}"#] {
        let learner = Learner::new();
        let answer = learner.write(ANSWER, &solution);
        learner.run(["check", "vector-add"]).exits(0);
        for name in OWN_FILES {
            learner.write(&format!("workspace/{name}"), damage);
        }
        learner.run(["list"]).exits(2).says(&["progress.json", "warpbook repair"]);
        learner.run(["doctor"]).exits(2).says(&OWN_FILES).says(&["warpbook repair"]);

        let repaired = learner.run(["repair"]).exits(0).says(&OWN_FILES);
        let set_aside = repaired.stdout.lines().filter_map(|line| line.split_once("set aside as "));
        assert_eq!(set_aside.map(|(_, path)| read(path)).collect::<Vec<_>>(), [damage; 3]);
        assert_eq!(read(answer), solution);
        learner.run(["list"]).exits(0).says(&["solved  vector-add"]);
        learner.run(["repair"]).exits(0).says(&["Nothing"]);
    }
}

fn a_file_from_a_later_release_is_not_set_aside() {
    let learner = Learner::new();
    let later = r#"{"format": 99}"#;
    let path = learner.write("workspace/progress.json", later);
    learner.run(["doctor"]).exits(2).says(&["progress.json", "upgrade warpbook"]);
    learner.run(["repair"]).exits(2).says(&["progress.json", "upgrade warpbook"]);
    assert_eq!(read(path), later);
}
