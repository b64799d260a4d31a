//! CUDA C++ as people have it: whole programs, pasted text, and code that a compiler never finishes.

use crate::harness::{Learner, Ran, test, tests};
use libtest_mimic::Trial;
use warpbook::internal::Wheels;

const WRITES_ONE: &str = "__global__ void k(int* x) { x[0] = 1; }";

pub fn all() -> Vec<Trial> {
    tests![test:
        host_code_is_skipped_in_own_headers_too,
        a_class_keeps_its_fields_without_its_host_methods,
        a_mistake_in_a_whole_program_is_shown_alone,
        a_skipped_header_leaves_its_device_types,
        a_forgotten_header_is_named,
        a_library_that_we_lack_is_not_a_mistake,
        invisible_characters_are_accepted,
        other_characters_are_named_with_their_fix,
        a_grid_barrier_is_told_from_a_trap,
        the_compiler_is_stopped_at_its_limits,
        unchanged_code_is_not_compiled_again,
    ]
}

fn launch(learner: &Learner, source: impl AsRef<[u8]>) -> Ran {
    let path = learner.write("k.cu", source);
    learner.run(["launch", &path, "k", "--grid", "1", "--block", "1", "--fast", "--", "zeros:4"])
}

fn host_code_is_skipped_in_own_headers_too() {
    let learner = Learner::new();
    let header = "#pragma once\n#include <vector>\n#define HD __host__ __device__\nstruct Once { int x; };\n\
        const std::vector<int> sizes = {1};\n[[nodiscard]] cudaError_t copy(void* p) { return cudaFree(p); }";
    learner.write("lib/common.h", header);
    learner.write("lib/other.h", "#include \"common.h\"");
    let source = "#include \"lib/common.h\"\n#include \"lib/other.h\"\nHD int seven() { return 7; }\n\
        __global__ void k(int* x) { printf(\"got %d\", Once{seven()}.x); }\n\
        [[nodiscard]] int helper() { return 1; }\nint main() { int* p; cudaMalloc(&p, 4); }";
    launch(&learner, source).exits(0).says(&["got 7", "skipped: helper, main"]);
}

const CLASS: &str = "#include <iostream>\nstruct M { int a, b; void show() { std::cout << a; } };\nint main() {}\n";

fn a_class_keeps_its_fields_without_its_host_methods() {
    let source = format!("{CLASS}__global__ void k(int* x) {{ printf(\"got %d\", M{{1, 2}}.b); }}");
    launch(&Learner::new(), source).exits(0).says(&["got 2"]);
}

fn a_mistake_in_a_whole_program_is_shown_alone() {
    let learner = Learner::new();
    let ran = launch(&learner, format!("{CLASS}__global__ void k(int* x) {{ x[0] = M{{}}.a + typo; }}"));
    let ran = ran.exits(1).says(&["k.cu(4): error", "typo"]);
    assert!(!ran.text.contains("cout"), "{}", ran.text);
    let needed = "typedef flaot real;\n__global__ void k(real* x) {}\nint main() {}";
    launch(&learner, needed).exits(1).says(&["k.cu(1): error", "flaot"]);
}

fn a_skipped_header_leaves_its_device_types() {
    for (header, two) in [
        ("cublas_v2.h", "float(__nv_bfloat16(2.0f)) * __half2float(half(1.0f))"),
        ("cufft.h", "cuCrealf(cufftComplex{2, 0})"),
        ("vector", "std::numeric_limits<char>::digits / 3 * std::pair<int, int>(1, 2).first"),
        ("stdint.h", "uint_fast8_t(2)"),
        ("cub/cub.cuh", "sizeof(cub::BlockLoad<int, 32, 2>) * 0 + 2"),
    ] {
        let source = format!("#include <{header}>\n__global__ void k(int* x) {{ printf(\"got %d\", int({two})); }}");
        launch(&Learner::new(), source).exits(0).says(&["got 2"]);
    }
    let own = "#include \"gone.h\"\nstruct cuComplex { int r; };\n__global__ void k(int* x) { x[0] = cuComplex{1}.r; }";
    launch(&Learner::new(), own).exits(0);
}

fn a_forgotten_header_is_named() {
    let source = "#include <stdio.h>\n__global__ void k(half* x) {}";
    launch(&Learner::new(), source).exits(1).says(&["#include <cuda_fp16.h>"]);
}

fn a_library_that_we_lack_is_not_a_mistake() {
    let learner = Learner::new();
    let random = |name| {
        format!("#include <curand_kernel.h>\n__global__ void {name}(int* x) {{\ncurandState s; x[0] = curand(&s); }}\n")
    };
    launch(&learner, random("k")).exits(2).says(&["does not support cuRAND", "line 3"]);
    launch(&learner, random("other") + WRITES_ONE).exits(0).says(&["left out: k.cu(3)"]);
}

fn invisible_characters_are_accepted() {
    let learner = Learner::new();
    launch(&learner, WRITES_ONE.replace(' ', "\u{a0}").replace("x[", "x\u{200b}[")).exits(0);
    launch(&learner, [b"// caf\xe9\n", WRITES_ONE.as_bytes()].concat()).exits(0);
    let utf16: Vec<u8> = format!("\u{feff}{WRITES_ONE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    launch(&learner, utf16).exits(0);
}

fn other_characters_are_named_with_their_fix() {
    let ran = launch(&Learner::new(), "// “a comment” may\n__global__ void k(int* x) { x[0] = 2 – 1; }").exits(1);
    let ran = ran.says(&["k.cu(2): error: column 38 has – (U+2013)", "Type -"]);
    assert!(!ran.text.contains("unrecognized") && !ran.text.contains("U+201C"), "{}", ran.text);
    let dashes = "x[0] = 2 – 1;\n".repeat(500);
    let flood = launch(&Learner::new(), format!("__global__ void k(int* x) {{\n{dashes}}}")).exits(1);
    assert_eq!(flood.text.matches("(U+2013)").count(), 12, "{}", flood.text);
}

fn a_grid_barrier_is_told_from_a_trap() {
    let learner = Learner::new();
    let source = |condition| {
        format!(
            "#include <cooperative_groups.h>\n// bootstrap the sum\n__global__ void k(int* x) {{\n\
             if ({condition}) __trap();\ncooperative_groups::this_grid().sync(); }}"
        )
    };
    launch(&learner, source("x[0]")).exits(2).says(&["a barrier across the whole grid", "line 5"]);
    launch(&learner, source("!x[0]")).exits(1).says(&["error[assertion]", "k.cu:4"]);
}

fn the_compiler_is_stopped_at_its_limits() {
    let source = "template <int N, long long I> struct T {\n\
        static __device__ int f(int x) { return T<N - 1, 2 * I>::f(x) + T<N - 1, 2 * I + 1>::f(x); } };\n\
        template <long long I> struct T<0, I> { static __device__ int f(int x) { return x ^ I; } };\n\
        __global__ void k(int* x) { x[0] = T<30, 1>::f(x[0]); }";
    let learner = Learner::new().with("WARPBOOK_COMPILE_SECONDS", "1");
    launch(&learner, source).exits(2).says(&["the compiler was stopped at the limit of 1 second"]);
}

/// With no time allowed, only what is in the cache compiles.
fn unchanged_code_is_not_compiled_again() {
    let learner = Learner::new();
    let own_home = learner.path("home");
    let nvrtc = Wheels::NVRTC.folder().join("nvidia/cuda_nvrtc/lib/libnvrtc.so.12");
    let learner = learner.with("WARPBOOK_HOME", &own_home).with("WARPBOOK_NVRTC", nvrtc);
    let source =
        "#include <cooperative_groups.h>\n#include \"n.h\"\n__global__ void k(int* x) { printf(\"got %d\", N); }";
    learner.write("n.h", "#define N 1");
    launch(&learner, source).exits(0);

    let learner = learner.with("WARPBOOK_COMPILE_SECONDS", "0");
    launch(&learner, source).exits(0).says(&["got 1"]);
    learner.write("n.h", "#define N 2");
    launch(&learner, source).exits(2).says(&["limit"]);
    learner.write("n.h", "#define N 1");
    launch(&learner.with("WARPBOOK_CACHE_MIB", "0"), source).exits(2).says(&["limit"]);
}
