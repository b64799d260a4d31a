//! A learner's files and progress, and an instructor's own exercises.

use crate::harness::{Learner, read, test, tests};
use libtest_mimic::Trial;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

const ANSWER: &str = "workspace/exercises/vector-add/kernel.cu";
const PROGRESS: &str = "workspace/progress.json";

pub fn all() -> Vec<Trial> {
    tests![test:
        a_pass_is_remembered_and_the_answer_is_left_alone,
        check_with_no_name_takes_the_next_unsolved,
        hints_come_one_at_a_time,
        reset_keeps_a_backup,
        commands_at_once_lose_no_progress,
        progress_of_format_1_opens,
        progress_that_is_damaged_or_newer_is_refused_and_kept,
        an_answer_saved_on_windows_passes,
        an_answer_over_the_limit_is_refused,
        a_gap_in_the_simulator_is_not_a_mistake,
        watch_checks_again_after_a_save,
        the_manuals_own_exercise_works,
    ]
}

fn solution() -> String {
    read("exercises/vector-add/solution.cu")
}

fn solved(learner: &Learner) -> Vec<String> {
    let list = learner.run(["list", "--json"]).exits(0).json();
    let solved = list["exercises"].as_array().unwrap().iter().filter(|entry| entry["solved"] == true);
    solved.map(|entry| entry["id"].as_str().unwrap().into()).collect()
}

fn a_pass_is_remembered_and_the_answer_is_left_alone() {
    let learner = Learner::new();
    learner.run(["check", "vector-add"]).exits(1).says(&["warpbook hint vector-add"]);
    assert!(solved(&learner).is_empty());
    let path = learner.write(ANSWER, solution());
    learner.run(["check", "vector-add"]).exits(0);
    assert_eq!(solved(&learner), ["vector-add"]);
    assert_eq!(read(path), solution());
}

fn check_with_no_name_takes_the_next_unsolved() {
    let learner = Learner::new();
    let order = read("exercises/order.txt");
    let [first, second] = [0, 1].map(|place| order.lines().nth(place).unwrap());
    assert_eq!(learner.run(["check", "--json"]).exits(1).json()["exercise"], first);
    learner.write(&format!("workspace/exercises/{first}/answer.rs"), read(format!("exercises/{first}/solution.rs")));
    learner.run(["check"]).exits(0);
    assert_eq!(learner.run(["check", "--json"]).json()["exercise"], second);
}

fn hints_come_one_at_a_time() {
    let learner = Learner::new();
    assert!(!learner.run(["hint", "vector-add"]).exits(0).says(&["Hint 1 of"]).text.contains("Hint 2"));
    learner.run(["hint", "vector-add"]).says(&["Hint 2 of"]);
    learner.run(["hint", "vector-ad"]).exits(2).says(&["vector-add"]);
    assert_eq!(learner.run(["check", "vector-ad", "--json"]).exits(2).json()["passed"], false);
}

fn reset_keeps_a_backup() {
    let learner = Learner::new();
    let backups = ["// first", "// second"].map(|text| {
        learner.write(ANSWER, text);
        let ran = learner.run(["reset", "vector-add"]).exits(0);
        ran.stdout.split_once("kept in ").unwrap().1.trim().to_owned()
    });
    assert_eq!(backups.map(read), ["// first", "// second"]);
    assert_eq!(read(learner.path(ANSWER)), read("exercises/vector-add/starter.cu"));
}

fn commands_at_once_lose_no_progress() {
    let learner = Learner::new();
    let order = read("exercises/order.txt");
    let hint = |id| learner.command(["hint", id]).stdout(Stdio::null()).spawn().unwrap();
    for mut child in order.lines().map(hint).collect::<Vec<_>>() {
        assert!(child.wait().unwrap().success());
    }
    for id in order.lines() {
        learner.run(["hint", id]).says(&["Hint 2 of"]);
    }
}

fn progress_of_format_1_opens() {
    let learner = Learner::new();
    let entry = r#"{"solved": true, "checks": 3, "hints": 1, "saw_solution": false}"#;
    learner.write(
        PROGRESS,
        format!("\u{feff}{{\"format\": 1,\r\n\"exercises\": {{\"stencil\": {entry}, \"retired\": {entry}}}}}"),
    );
    learner.run(["hint", "stencil"]).says(&["Hint 2 of"]);
    assert_eq!(solved(&learner), ["stencil"]);
    assert!(read(learner.path(PROGRESS)).contains("retired"));
}

fn progress_that_is_damaged_or_newer_is_refused_and_kept() {
    for text in [r#"{"format": 99, "exercises": []}"#, r#"{"format": 1, "exer"#] {
        let learner = Learner::new();
        let path = learner.write(PROGRESS, text);
        learner.run(["hint", "stencil"]).exits(2).says(&["progress.json"]);
        assert_eq!(read(path), text);
    }
}

fn an_answer_saved_on_windows_passes() {
    let learner = Learner::new();
    learner.write(ANSWER, format!("\u{feff}{}", solution().replace('\n', "\r\n")));
    learner.run(["check", "vector-add"]).exits(0);
}

fn an_answer_over_the_limit_is_refused() {
    let learner = Learner::new();
    learner.write(ANSWER, solution() + &" ".repeat(1 << 20));
    learner.run(["check", "vector-add"]).exits(2).says(&["limit"]);
}

fn a_gap_in_the_simulator_is_not_a_mistake() {
    let learner = Learner::new();
    learner.write(
        ANSWER,
        "__global__ void vector_add(const float* a, const float* b, float* c, int n) { *(void**)c = malloc(n); }",
    );
    assert!(
        learner.run(["check", "vector-add", "--json"]).exits(2).says(&["does not support"]).json()["diagnosis"]
            .is_null()
    );
}

fn watch_checks_again_after_a_save() {
    let learner = Learner::new();
    let mut watch = learner.command(["check", "vector-add", "--watch", "--json"]);
    let mut child = watch.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let before = lines.next();
    learner.write(ANSWER, solution());
    let verdicts = [before, lines.next()];
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(verdicts.map(|line| line.unwrap().unwrap().contains(r#""passed":true"#)), [false, true]);
}

fn the_manuals_own_exercise_works() {
    let learner = Learner::new();
    let manual = read("docs/exercises.md");
    let block = |language: &str| manual.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0;
    let kernel = |body| format!("__global__ void square(const float* x, float* y, int n) {{ {body} }}");
    let solution = kernel("int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) y[i] = x[i] * x[i];");
    let files = [
        ("exercise.toml", block("toml")),
        ("reference.c", block("c")),
        ("starter.cu", &kernel("")),
        ("solution.cu", &solution),
        ("task.md", "Square them."),
        ("explanation.md", "Each thread takes one."),
    ];
    for (name, text) in files {
        learner.write(&format!("mine/square/{name}"), format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    learner.write("mine/order.txt", "\u{feff}square \r\n\r\n");
    let folder = learner.path("mine");
    let learner = learner.with("WARPBOOK_EXERCISES", folder);
    assert_eq!(learner.run(["check", "square", "--json"]).exits(1).json()["diagnosis"], "unwritten");
    learner.write("workspace/exercises/square/kernel.cu", solution);
    learner.run(["check", "square"]).exits(0);

    learner.write("mine/square/exercise.toml", block("toml").replace("minutes", "minuets"));
    learner.run(["list"]).exits(2).says(&["exercise.toml", "line 4", "minuets"]);
}
