//! Reads why nvcc failed. It gives only text, and this is the one place that reads it.
//!
//! Most failures are the program's. But a library that the simulator lacks looks like one too.

use warpbook::Error;

/// Of NVIDIA's libraries, the starts of their headers' and their files' names.
const MISSING_LIBRARIES: [&str; 12] = [
    "curand",
    "cufft",
    "cusparse",
    "cusolver",
    "cudnn",
    "cublas",
    "nccl",
    "npp",
    "nvrtc",
    "nvToolsExt",
    "nvtx3",
    "nvml",
];
/// What old tutorials use, and CUDA 13 does not have.
const REMOVED: [(&str, &str); 7] = [
    ("cudaThreadSynchronize", "cudaDeviceSynchronize"),
    ("cudaThreadExit", "cudaDeviceReset"),
    ("clockRate", "cudaDeviceGetAttribute with cudaDevAttrClockRate"),
    ("memoryClockRate", "cudaDeviceGetAttribute with cudaDevAttrMemoryClockRate"),
    ("computeMode", "cudaDeviceGetAttribute with cudaDevAttrComputeMode"),
    ("kernelExecTimeoutEnabled", "cudaDeviceGetAttribute with cudaDevAttrKernelExecTimeout"),
    ("deviceOverlap", "asyncEngineCount"),
];

fn between<'l>(line: &'l str, opening: &str, closing: &str) -> Option<&'l str> {
    Some(line.split_once(opening)?.1.split_once(closing)?.0)
}

/// A name that was never declared, in the words of nvcc or of g++.
fn undeclared(line: &str) -> Option<&str> {
    between(line, "error: identifier \"", "\" is undefined").or_else(|| between(line, "error: '", "' was not declared"))
}

fn what_we_lack(line: &str) -> Option<String> {
    let is_nvidias = |name: &&str| MISSING_LIBRARIES.iter().any(|library| name.starts_with(library));
    let is_of_the_driver =
        |name: &&str| name.strip_prefix("cu").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    // `cublasSgemm` has a capital and then small letters. A variable such as `cublasHandle` cannot be told from it.
    let is_of_cublas = |name: &&str| {
        name.strip_prefix("cublas").is_some_and(|rest| rest.starts_with(char::is_uppercase) && rest != "Handle")
    };
    let header = between(line, "fatal error: ", ": No such file").filter(is_nvidias);
    let library = between(&format!("{line}:"), "cannot find -l", ":")
        .filter(is_nvidias)
        .map(|name| format!("the library {name}"));
    let call = between(line, "undefined reference to `", "'")
        .filter(is_of_the_driver)
        .or(undeclared(line).filter(is_of_cublas));
    header.or(call).map(String::from).or(library)
}

/// The first error decides, since the rest may only follow from it.
pub fn gap_in_the_simulator(log: &str) -> Option<Error> {
    let is_an_error =
        |line: &&str| ["error", "undefined reference", "cannot find"].iter().any(|words| line.contains(words));
    let what = what_we_lack(log.lines().filter(|line| !line.starts_with(' ')).find(is_an_error)?)?;
    Some(Error::Unsupported { what, line: 0 })
}

pub fn compile_error(log: &str) -> Error {
    let mut text = format!("the program does not compile\n{}", log.trim_end());
    for (old, new) in REMOVED {
        if log.lines().any(|line| {
            undeclared(line) == Some(old) || line.ends_with(&format!("\"cudaDeviceProp\" has no member \"{old}\""))
        }) {
            text += &format!("\nhelp: CUDA 13 removed {old}. Use {new}");
        }
    }
    Error::Compile(text)
}
