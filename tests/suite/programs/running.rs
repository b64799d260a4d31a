//! What `warpbook cuda` reports besides findings: counters, notes, limits and the program's own ending.

use crate::harness::{Learner, Ran, plain_test, read, tests};
use libtest_mimic::Trial;
use serde_json::{Value, json};

pub fn all() -> Vec<Trial> {
    tests![plain_test:
        each_launch_is_counted_and_an_elapsed_time_is_explained_once,
        a_big_launch_ends_as_a_fast_run_with_the_right_result,
        a_repeated_launch_runs_again_when_anything_has_changed,
        a_crash_and_a_limit_are_no_findings,
        a_checked_error_is_a_finding_only_if_the_program_gives_up,
    ]
}

fn run(text: &str, options: &[&str], arguments: &[&str]) -> (Ran, Value) {
    let learner = Learner::new();
    let [source, report] =
        [learner.write("p.cu", format!("#include <cstdio>\n#include <cstdlib>\n{text}")), learner.path("r.json")];
    let ran = learner.run([&["cuda", &source, "--report", &report], options, &["--"], arguments].concat());
    let report = serde_json::from_str(&read(report)).unwrap();
    (ran, report)
}

fn each_launch_is_counted_and_an_elapsed_time_is_explained_once() {
    let text = "__global__ void fill(int* x, int stride) { x[threadIdx.x * stride] = VALUE; }
int main() {
    int* x;
    cudaMalloc(&x, 4096);
    cudaEvent_t event;
    cudaEventCreate(&event);
    for (int stride : {1, 8}) {
        fill<<<1, 32>>>(x, stride);
        cudaEventRecord(event);
        cudaEventSynchronize(event);
        float ms = 0;
        cudaEventElapsedTime(&ms, event, event);
        printf(\"%g\\n\", 6 / ms);
    }
    cudaFree(x);
}";
    let (ran, report) = run(text, &["--lines", "-DVALUE=1"], &[]);
    let ran = ran.exits(0).says(&["fill, over 2 launches", "cost by line", "3 | __global__ void fill"]);
    assert_eq!(ran.stdout, "6\n6\n");
    assert_eq!(ran.text.matches("no clock").count(), 1);
    let launches = report["launches"].as_array().unwrap();
    let sectors: Vec<&Value> = launches.iter().map(|launch| &launch["counters"]["global_store_sectors"]).collect();
    assert_eq!(sectors, [4, 32]);
    assert_eq!(
        [&launches[0]["kernel"], &launches[0]["line"], &launches[0]["block"]],
        [&json!("fill"), &json!(10), &json!([32, 1, 1])]
    );
}

fn a_big_launch_ends_as_a_fast_run_with_the_right_result() {
    let text = "__global__ void mix(unsigned* x) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, value = i;
    for (int round = 0; round < 20000; round++) value += 3;
    x[i] = value;
}
int main() {
    unsigned* x;
    cudaMallocManaged(&x, 256 * 256 * 4);
    mix<<<256, 256>>>(x);
    cudaDeviceSynchronize();
    printf(\"%u %u\\n\", x[0], x[65535]);
    cudaFree(x);
}";
    let (ran, report) = run(text, &[], &[]);
    assert_eq!(ran.exits(0).says(&["too much work to check in full"]).stdout, "60000 125535\n");
    assert_eq!(report["launches"][0]["counters"], json!({}));
}

fn a_crash_and_a_limit_are_no_findings() {
    let (ran, report) = run("int main(int count, char** arguments) {\n    return *arguments[count];\n}", &[], &[]);
    ran.exits(128 + 11).says(&["p.cu:4: the host crashed"]);
    assert_eq!(report["findings"], json!([]));
    let (ran, report) =
        run("int main() {\n    char* x;\n    cudaMalloc(&x, 20L << 30);\n    cudaMemset(x, 0, 1);\n}", &[], &[]);
    ran.exits(2).says(&["limit of 4 GiB", "20 GiB were asked for"]);
    assert_eq!(report["findings"], json!([]));
}

fn a_checked_error_is_a_finding_only_if_the_program_gives_up() {
    let text = "int main(int count, char** arguments) {
    char host[8] = {}, *device;
    cudaMalloc(&device, 4);
    if (cudaMemcpy(device, host, 8, cudaMemcpyHostToDevice) != cudaSuccess && count > 1) return 3;
    cudaFree(device);
}";
    let (ran, report) = run(text, &[], &[]);
    ran.exits(0).says(&["p.cu:6: cudaMemcpy writes 8 bytes, but `device` has only 4. The program checked"]);
    assert_eq!(report["findings"], json!([]));
    let (ran, report) = run(text, &[], &["give up"]);
    ran.exits(1).says(&["error[bad-copy]"]);
    assert_eq!(report["status"], 3);
}

fn a_repeated_launch_runs_again_when_anything_has_changed() {
    let text = "__device__ int added;
__global__ void add(const int* in, int* out, int n) { *out = *in + added + n; }
int main() {
    int *a, *b, one = 1;
    cudaMalloc(&a, 4);
    cudaMalloc(&b, 4);
    auto show = [&](int* in, int* out, int n) {
        int result;
        for (int repeat = 0; repeat < 2; repeat++) add<<<1, 1>>>(in, out, n);
        cudaMemcpy(&result, out, 4, cudaMemcpyDeviceToHost);
        printf(\"%d \", result);
    };
    cudaMemset(a, 0, 4);
    show(a, b, 10);
    cudaMemcpy(a, &one, 4, cudaMemcpyHostToDevice);
    show(a, b, 10);
    cudaMemcpyToSymbol(added, &one, 4);
    show(a, b, 10);
    cudaMemset(b, 0, 4);
    show(a, b, 10);
    show(a, b, 20);
    show(a, a, 20);
}";
    let (ran, report) = run(text, &[], &[]);
    assert_eq!(ran.exits(0).stdout, "10 11 12 12 22 43 ");
    assert_eq!(report["launches"][1], report["launches"][0]);
}
