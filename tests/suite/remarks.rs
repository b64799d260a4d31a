//! What a launch says beside the kind of its fault: above all, that its shape may not suit its kernel.

use crate::harness::{Learner, assert_has, read, test, tests};
use libtest_mimic::Trial;
use warpbook::prelude::*;

const TABLE: &str = "__global__ void k(float* table, int side) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r < side && c < side) table[r * side + c] = r;
}";

pub fn all() -> Vec<Trial> {
    tests![test:
        a_flat_launch_is_told_what_it_lacks_and_is_still_counted,
        a_missing_dimension_is_named_only_when_it_is_odd,
        the_pattern_of_unwritten_elements_is_named,
        padding_and_filled_buffers_are_not_unwritten,
        an_overrun_is_shown_with_a_word_on_the_race_beside_it,
        an_analysis_shows_the_notes,
        the_manual_shows_a_finding_as_it_is_printed,
    ]
}

fn report(source: &str, launch: &str, status: i32) -> serde_json::Value {
    let learner = Learner::new();
    let path = learner.write("k.cu", source);
    learner.run(["launch", "--json", &path, "k"].into_iter().chain(launch.split(' '))).exits(status).json()
}

fn notes(source: &str, launch: &str) -> Vec<String> {
    serde_json::from_value(report(source, launch, 0)["notes"].take()).unwrap()
}

fn a_flat_launch_is_told_what_it_lacks_and_is_still_counted() {
    let wanted = [
        "line 3 uses threadIdx.y, which is always 0, because the launch has no y dimension",
        "240 of the 256 elements of `table` were never written: indices 16 to 255, which is all after the first 16",
    ];
    assert_eq!(notes(TABLE, "--grid 2 --block 8 -- empty:256 16"), wanted);
    assert_eq!(notes(TABLE, "--fast --grid 2 --block 8 -- empty:256 16"), wanted);
    assert_eq!(report(TABLE, "--grid 2 --block 8 -- empty:256 16", 0)["counters"]["global_store_bytes"], 64);
    assert_eq!(notes(TABLE, "--grid 2,2 --block 8,8 -- empty:256 16"), [""; 0]);
}

fn a_missing_dimension_is_named_only_when_it_is_odd() {
    assert_eq!(notes(TABLE, "--grid 1 --block 16,16 -- empty:256 16"), [""; 0]);
    assert!(notes(TABLE, "--grid 2 --block 8,8 -- empty:256 16")[0].ends_with("the grid has no y dimension"));
    assert!(notes(TABLE, "--grid 2,2 --block 8 -- zeros:256 16")[0].ends_with("the block has no y dimension"));

    let by_macro = "#define LAYER blockIdx . z\n__global__ void k(int* x) {\nx[LAYER * 2 + blockIdx.x] = 1;\n}";
    assert!(notes(by_macro, "--grid 2 --block 1 -- zeros:4")[0].starts_with("line 3 uses blockIdx.z"));
    let by_library = "#include <cooperative_groups.h>\n__global__ void k(int* x) {\n\
                      x[cooperative_groups::this_thread_block().thread_rank()] = 1; // not threadIdx.y\n}";
    assert_eq!(notes(by_library, "--grid 1 --block 4 -- empty:4"), [""; 0]);
}

fn the_pattern_of_unwritten_elements_is_named() {
    let patterns = [
        ("i > 256", "none of the 256 elements of `x` was written"),
        ("i > 0", "1 of the 256 elements of `x` was never written: index 0"),
        ("i > 0 && i < 254", "3 of the 256 elements of `x` were never written: indices 0, 254 to 255"),
        ("i % 2 == 0", ": 1 in every 2, from index 1 to 255"),
        ("i % 16 < 12", ": 4 in every 16, from index 12 to 255"),
        ("i % 16 < 8 && i < 128", ": the kernel wrote only 8 in every 16, from index 0 to 119"),
        ("__popc(i) != 1", ": indices 1 to 2, 4, 8, and others, in 7 gaps"),
    ];
    for (guard, ending) in patterns {
        let source = format!("__global__ void k(double* x) {{ int i = threadIdx.x; if ({guard}) x[i] = i; }}");
        let notes = notes(&source, "--grid 1 --block 256 -- empty:256");
        assert!(notes.len() == 1 && notes[0].ends_with(ending), "{guard}: {notes:?}");
    }
}

fn padding_and_filled_buffers_are_not_unwritten() {
    let source = "struct Padded { char tag; int value; };
        __global__ void k(Padded* x) { x[threadIdx.x].tag = 1; x[threadIdx.x].value = -1; }";
    assert_eq!(notes(source, "--grid 1 --block 4 -- empty:4"), [""; 0]);
    assert_eq!(notes(source, "--grid 1 --block 3 -- zeros:4"), [""; 0]);
    assert!(notes(source, "--grid 1 --block 3 -- empty:4")[0].starts_with("1 of the 4 elements"));
}

fn an_overrun_is_shown_with_a_word_on_the_race_beside_it() {
    let source = "__global__ void k(int* x) {\n__shared__ int s;\ns = threadIdx.x;\nx[threadIdx.x + 1] = 1;\n}";
    let report = report(source, "--grid 1 --block 32 -- empty:32", 1);
    assert_eq!(report["findings"][0]["kind"], "out-of-bounds");
    assert!(report["findings"][0]["notes"].to_string().contains("line 3 also has a race"), "{report}");
    assert!(!report["notes"].to_string().contains("never written"), "{report}");
}

fn an_analysis_shows_the_notes() {
    let gpu = Gpu::simulator();
    let mut table = gpu.empty::<f32>(256).unwrap();
    let analysis = gpu.compile(TABLE).unwrap().analyse(2, 8, (&mut table, 16)).unwrap();
    assert!(analysis.to_string().contains("240 of the 256 elements"), "{analysis}");
}

fn the_manual_shows_a_finding_as_it_is_printed() {
    let learner = Learner::new();
    let source = "__global__ void fill(float* x) {\n    x[blockIdx.x * blockDim.x + threadIdx.x] = 1.0f;\n}";
    let path = learner.write("fill.cu", source);
    let ran = learner.run(["launch", &path, "fill", "--grid", "3", "--block", "4", "--", "empty:10"]).exits(1);
    assert_has(&read("docs/simulator.md"), &[&format!("```text\n{}```", ran.stdout)]);
}
