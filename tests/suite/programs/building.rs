//! `warpbook nvcc` under a Makefile, and what `warpbook cuda` says when a program cannot be built.

use crate::harness::{Learner, Ran, binary, plain_test, read, tests};
use libtest_mimic::Trial;
use serde_json::{Value, json};
use std::process::Command;

pub fn all() -> Vec<Trial> {
    tests![plain_test:
        a_makefile_builds_several_files_and_a_finding_names_each,
        a_compile_error_is_the_programs_and_a_missing_library_is_ours,
        a_file_from_windows_with_an_odd_name_works,
    ]
}

const MAKEFILE: &str = "NVCC = nvcc
FLAGS = -O2 -arch=sm_35 -Xcompiler -Wall -MD -I/usr/local/cuda/include
sum: main.o scale.o size.o
\t$(NVCC) -arch sm_35 $^ -o $@ -L/usr/local/cuda/lib64 -lcudart -lm
%.o: %.cu
\t$(NVCC) $(FLAGS) -dc $< -o $@
%.o: %.cpp
\t$(NVCC) $(FLAGS) -c $< -o $@
-include *.d
";

const MAIN: &str = r#"#include <cstdio>
#include "store.cuh"
int size_from(int count, char** arguments);
__global__ void fill(int* x, int n) {
    int parts[2] = {scaled(threadIdx.x), 1};
    if (threadIdx.x < n) store(x, threadIdx.x, parts[0] + parts[n > 0]);
}
int main(int count, char** arguments) {
    int *x, last;
    cudaMalloc(&x, 8 * sizeof(int));
    fill<<<1, 32>>>(x, size_from(count, arguments));
    if (cudaMemcpy(&last, x + 7, sizeof last, cudaMemcpyDeviceToHost) == cudaSuccess) printf("%s %d\n", arguments[0], last);
    cudaFree(x);
}
"#;

const STORE: &str = "__device__ int scaled(int value);\ninline __device__ void store(int* x, int i, int value) {\n    x[i] = value;\n}\n";
const SCALE: &str = "__device__ int factor = 3;\n__device__ int scaled(int value) {\n    int three[3] = {0, factor, 0};\n    return three[value >= 0] * value;\n}\n";
const SIZE: &str =
    "#include <cstdlib>\nint size_from(int count, char** arguments) { return count > 1 ? atoi(arguments[1]) : 8; }\n";

fn a_makefile_builds_several_files_and_a_finding_names_each() {
    let learner = Learner::new();
    for (name, text) in
        [("Makefile", MAKEFILE), ("main.cu", MAIN), ("store.cuh", STORE), ("scale.cu", SCALE), ("size.cpp", SIZE)]
    {
        learner.write(name, text);
    }
    let in_folder = |program: &str, words: &[&str]| {
        Ran::of(Command::new(program).args(words).current_dir(learner.path("")).env("WARPBOOK_REPORT", "report.json"))
    };
    let nvcc = format!("NVCC='{}' nvcc", binary().display());
    in_folder("make", &[&nvcc]).exits(0);
    in_folder("make", &[&nvcc]).exits(0).says(&["up to date"]);
    assert_eq!(in_folder("sh", &["-c", "./sum"]).exits(0).stdout, "./sum 22\n");

    in_folder("sh", &["-c", "./sum 9"]).exits(1).says(&[
        "error[out-of-bounds]",
        "main.cu:11",
        "store.cuh:3",
        "x[i] = value;",
    ]);
    let report: Value = serde_json::from_str(&read(learner.path("report.json"))).unwrap();
    assert_eq!(report["findings"][0]["lines"], json!([3, 10, 11]));
    assert_eq!(report["findings"][0]["files"], json!(["main.cu", "main.cu", "store.cuh"]));

    learner.write("store.cuh", format!("// edited\n{STORE}"));
    let stale = in_folder("sh", &["-c", "./sum 9"]).exits(1).says(&["store.cuh:3", "store.cuh has changed"]);
    assert!(!stale.text.contains("inline __device__"), "{}", stale.text);
}

fn a_compile_error_is_the_programs_and_a_missing_library_is_ours() {
    let learner = Learner::new();
    let report = learner.path("report.json");
    let run = |text: &str| learner.run(["cuda", "--report", &report, &learner.write("p.cu", text)]);
    run("int main() {\n    cudaThreadSynchronize();\n}").exits(1).says(&["p.cu(2)", "Use cudaDeviceSynchronize"]);
    let written: Value = serde_json::from_str(&read(&report)).unwrap();
    assert_eq!(written["findings"], json!([]));
    assert!(written["error"].as_str().unwrap().contains("does not compile"));
    run("#include <mine.h>\nint main() {}").exits(1).says(&["mine.h"]);
    run("#include <cufft.h>\nint main() {}").exits(2).says(&["does not support cufft.h"]);
    run("#include <cublas_v2.h>\nint main() { cublasCgemm(0); }").exits(2).says(&["does not support cublasCgemm"]);
    learner.run(["cuda", &learner.path("absent.cu")]).exits(2).says(&["cannot read", "absent.cu"]);
}

fn a_file_from_windows_with_an_odd_name_works() {
    let learner = Learner::new();
    let text = "\u{feff}int main() {\r\n    int* x;\r\n    cudaMalloc(&x, 4);\r\n    return *x;\r\n}\r\n";
    let ran = learner.run(["cuda", &learner.write("Mon Devoir (1).CU", text)]).exits(1);
    ran.says(&["error[wrong-memory]", "Mon Devoir (1).CU:4", "4 |     return *x;\n"]);
}
