//! What only a real card can show. Other modules add the GPU's half of their own tests.

use crate::harness::{Learner, gpu_test, tests};
use libtest_mimic::Trial;
use warpbook::Gpu;

pub fn all() -> Vec<Trial> {
    tests![gpu_test:
        devices_describes_the_card,
        monitor_samples_the_card,
        an_illegal_address_names_its_line,
        a_kernel_has_the_same_resources_each_time_it_is_compiled,
        a_job_number_alone_hides_no_card,
        a_card_that_we_hid_is_explained_and_can_be_had,
    ]
}

fn learner() -> Learner {
    Learner::new().with("WARPBOOK_DEVICE", "gpu")
}

fn devices_describes_the_card() {
    learner().run(["devices"]).exits(0).says(&[&warpbook::Gpu::open_index(0).unwrap().name(), "GB/s", "ECC"]);
}

fn monitor_samples_the_card() {
    learner().run(["monitor", "--seconds", "1"]).exits(0).says(&["%", "MiB"]);
}

fn an_illegal_address_names_its_line() {
    let learner = learner();
    let path = learner.write("k.cu", "__global__ void k(float* x) {\n    x[(size_t)blockIdx.x << 32] = 1;\n}");
    learner
        .run(["launch", &path, "k", "--grid", "64", "--block", "1", "--", "zeros:4"])
        .exits(1)
        .says(&["illegal", "k.cu:2"]);
}

/// NVRTC 12.9 has a cache of its own where there is a driver, and a hit there prints no figures.
fn a_kernel_has_the_same_resources_each_time_it_is_compiled() {
    // It is new to every cache.
    let source = format!(
        "__global__ void k(float* x) {{ __shared__ float tile[12000]; tile[threadIdx.x] = x[threadIdx.x]; __syncthreads();\n\
         x[threadIdx.x] = tile[(int)x[threadIdx.x]] + {}; }}",
        std::time::UNIX_EPOCH.elapsed().unwrap().as_micros()
    );
    let devices: [fn() -> Gpu; 2] = [|| Gpu::open_index(0).unwrap(), Gpu::simulator];
    for open in devices {
        let first = open().compile(&source).unwrap();
        let second = open().compile(&source).unwrap();
        let resources = second.resources().unwrap();
        assert_eq!(resources, first.resources().unwrap());
        assert!(resources.registers > 0 && resources.shared_bytes >= 48_000, "{resources:?}");
        // So much shared memory leaves room for only a few blocks.
        assert!(second.occupancy(32).unwrap() < 0.25);
    }
    // Our own cache would hide NVRTC's.
    let learner = learner().with("WARPBOOK_CACHE_MIB", "0");
    let path = learner.write("k.cu", &source);
    for _ in 0..2 {
        let words =
            ["--device", "sim", "launch", &path, "k", "--grid", "1", "--block", "32", "--json", "--", "zeros:32"];
        let report = learner.run(words).exits(0).json();
        assert!(report["resources"]["registers"].as_u64() > Some(0), "{report}");
        assert!(report["occupancy"].as_f64().unwrap() < 0.25, "{report}");
    }
}

fn cards_seen(learner: &Learner, device: &str) -> usize {
    learner.run(["--device", device, "devices", "--json"]).exits(0).json()["gpus"].as_array().unwrap().len()
}

/// As in a container, or an SSH session, inside a job.
fn a_job_number_alone_hides_no_card() {
    let mut command = learner().with("SLURM_JOB_ID", "999999999").command(["--device", "auto", "devices", "--json"]);
    for name in ["CUDA_VISIBLE_DEVICES", "SLURM_JOB_GPUS", "SLURM_STEP_GPUS", "SLURM_GPUS_ON_NODE"] {
        command.env_remove(name);
    }
    let devices: serde_json::Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
    assert!(devices["gpus"][0]["name"].is_string(), "{}", devices["why_none"]);
}

/// With the variables that the script of a job with `--gpus 0` sets.
fn a_card_that_we_hid_is_explained_and_can_be_had() {
    let learner = learner().with("CUDA_VISIBLE_DEVICES", "").with("WARPBOOK_HID_GPUS", "1");
    assert_eq!(cards_seen(&learner, "auto"), 0);
    learner.run(["--device", "auto", "devices"]).says(&["this job asked for no GPU", "--device gpu"]);
    assert!(cards_seen(&learner, "gpu") > 0);
}
