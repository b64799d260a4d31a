//! What clang's path says of a source that does not compile, and what it counts for vectors.

use super::agreement::{Both, agree};
use super::node::{Node, node_test};
use crate::harness::{assert_has, tests};
use libtest_mimic::Trial;
use warpbook::Error;
use warpbook::internal::ir::{self, Severity};

pub fn all() -> Vec<Trial> {
    tests![node_test:
        an_error_points_to_the_readers_own_line,
        an_open_bracket_is_not_blamed_on_our_lines,
        a_missing_kernel_is_not_a_compile_error,
        a_library_is_unsupported_only_where_it_is_used,
        what_no_gpu_has_is_a_mistake,
        a_float4_moves_in_one_access,
    ]
}

fn refusal(text: &str, kernel: &str) -> Error {
    ir::Unit::new("mine.cu", text).unwrap().compile(kernel, &Node).err().expect("it compiled")
}

/// The lines of its errors.
fn error_lines(text: &str) -> Vec<u32> {
    let Error::Compile(log) = refusal(text, "k") else { panic!("{}", refusal(text, "k")) };
    assert!(log.starts_with("mine.cu") && !log.contains("warpbook"), "{log}");
    let errors = ir::diagnostics(&log).into_iter().filter(|found| found.severity == Severity::Error);
    errors.map(|error| error.line).collect()
}

fn an_error_points_to_the_readers_own_line() {
    assert_eq!(error_lines("\u{feff}#include <cstdio>\r\n__global__ void k(int* x) {\r\n  __syncthread();\r\n}"), [3]);
    assert_eq!(error_lines("__global__ void k(int* x) {\n\n  atomicAdd(x);\n}"), [3]);
    assert_eq!(error_lines("__global__ void k(int* x) {\n  printf(“hello”);\n}")[0], 2);
    let in_our_template = "#include <cooperative_groups.h>\nusing namespace cooperative_groups;\n\
                           __global__ void k() {\n  tiled_partition<12>(this_thread_block());\n}";
    assert_eq!(error_lines(in_our_template), [4]);
}

fn an_open_bracket_is_not_blamed_on_our_lines() {
    assert_eq!(error_lines("__global__ void k(int* x) {\n  if (*x) {\n  *x = 1;\n}\n"), [4]);
}

fn a_missing_kernel_is_not_a_compile_error() {
    let text = "__device__ void helper() {}\ntemplate <int N> __global__ void k() {}";
    for (name, words) in [("other", "It has: k"), ("helper", "It has: k"), ("k", "give all its arguments")] {
        let Error::Arguments(message) = refusal(text, name) else { panic!("{}", refusal(text, name)) };
        assert_has(&message, &[words]);
    }
}

fn a_library_is_unsupported_only_where_it_is_used() {
    let with = |line: &str| format!("#include <cub/block/block_scan.cuh>\n__global__ void k(int* x) {{\n{line}\n}}");
    for line in ["typedef cub::BlockScan<int, 32> Scan;", "*x = tex2D<int>(0, 1, 2);"] {
        assert!(matches!(refusal(&with(line), "k"), Error::Unsupported { line: 3, .. }), "{line}");
    }
    assert_eq!(error_lines(&with("*x = y; // not cub::y")), [3]);
    assert_eq!(error_lines(&with("int byte = 1, barrier = byte + tuple;")), [3]);
    for line in ["using namespace nvcuda;", "std::tuple<int> one;", "cuda::std::span<int> all;"] {
        assert!(matches!(refusal(&with(line), "k"), Error::Unsupported { line: 3, .. }), "{line}");
    }
}

fn what_no_gpu_has_is_a_mistake() {
    let with = |line: &str| format!("#include <iostream>\n__global__ void k(int* x) {{\n{line}\n}}");
    for line in ["std::cout << *x;", "*x = __shfl_down(*x, 1);", "__shared__ int tile[*x];"] {
        assert_eq!(error_lines(&with(line)), [3]);
    }
    assert_has(&refusal(&with("*x = __ballot(1);"), "k").to_string(), &["__ballot_sync(0xffffffff"]);
}

fn a_float4_moves_in_one_access() {
    for body in [
        "out[t] = in[t];",
        "const float4& v = in[t]; out[t] = make_float4(v.w, v.z, v.y, v.x + 1);",
        "__shared__ float tile[128]; *(float4*)&tile[4 * t] = in[t]; __syncthreads(); out[t] = *(float4*)&tile[124 - 4 * t];",
    ] {
        let text = format!("__global__ void k(const float4* in, float4* out) {{ int t = threadIdx.x; {body} }}");
        let Both { nvrtc, clang } = agree(&text, "k --grid 1 --block 32 -- rand:128 empty:128");
        for seen in [nvrtc, clang] {
            let counted = seen.counted.unwrap().counters;
            assert_eq!([counted.global_load_requests, counted.global_store_requests], [1, 1], "{body}");
            assert_eq!(
                [counted.shared_load_requests, counted.shared_store_requests],
                [u64::from(body.contains("tile")); 2],
                "{body}"
            );
        }
    }
}
