//! Sorts nvcc's command line: what the simulator's build must choose for itself is taken out, and the rest is left alone.

use std::ffi::{OsStr, OsString};

/// These choose the card, or how device code is built for it. Each has a value.
const OURS_WITH_A_VALUE: [&str; 17] = [
    "-arch",
    "--gpu-architecture",
    "-code",
    "--gpu-code",
    "-gencode",
    "--generate-code",
    "-cudart",
    "--cudart",
    "-default-stream",
    "--default-stream",
    "-dopt",
    "--dopt",
    "-compress-mode",
    "--compress-mode",
    "-Xfatbin",
    "-Ofc",
    "--Ofast-compile",
];
const OURS_ALONE: [&str; 11] = [
    "-G",
    "--device-debug",
    "-g",
    "--debug",
    "-lineinfo",
    "--generate-line-info",
    "-no-compress",
    "--no-compress",
    "-dlto",
    "--dlink-time-opt",
    "-src-in-ptx",
];
/// With one of these, nothing that can run is made.
const FOR_THE_REAL_COMPILER: [&str; 14] = [
    "-V",
    "--version",
    "-h",
    "--help",
    "-ptx",
    "--ptx",
    "-cubin",
    "--cubin",
    "-fatbin",
    "--fatbin",
    "-arch-ls",
    "--list-gpu-arch",
    "-code-ls",
    "--list-gpu-code",
];
/// The word after one of these is meant for another tool.
const FORWARDING: [&str; 6] =
    ["-Xcompiler", "--compiler-options", "-Xlinker", "--linker-options", "-Xptxas", "--ptxas-options"];

fn is_among(word: &OsStr, flags: &[&str]) -> bool {
    flags.iter().any(|flag| word == *flag)
}

/// `None` if the real nvcc should get the words as they are.
pub fn for_the_simulator(words: &[OsString]) -> Option<Vec<OsString>> {
    let mut kept = Vec::new();
    let mut words = words.iter();
    while let Some(word) = words.next() {
        let before_value = word.to_str().and_then(|word| word.split_once('=')).map(|(flag, _)| OsStr::new(flag));
        if is_among(word, &FOR_THE_REAL_COMPILER) {
            return None;
        } else if is_among(word, &FORWARDING) {
            kept.extend([Some(word), words.next()].into_iter().flatten().cloned());
        } else if is_among(word, &OURS_WITH_A_VALUE) {
            words.next();
        } else if !is_among(word, &OURS_ALONE) && !before_value.is_some_and(|flag| is_among(flag, &OURS_WITH_A_VALUE)) {
            kept.push(word.clone());
        }
    }
    Some(kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(line: &str) -> Option<String> {
        let words: Vec<OsString> = line.split(' ').map(OsString::from).collect();
        Some(for_the_simulator(&words)?.join(" ".as_ref()).into_string().unwrap())
    }

    #[test]
    fn only_the_choice_of_device_code_is_taken_out() {
        let line = "-O3 -arch=sm_35 -gencode arch=compute_70,code=sm_70 -Xcompiler -g -G -DN=4 -c a.cu --cudart=shared";
        assert_eq!(kept(line).as_deref(), Some("-O3 -Xcompiler -g -DN=4 -c a.cu"));
        assert_eq!(kept("-ptx a.cu"), None);
        assert_eq!(kept("-Xcompiler --version").as_deref(), Some("-Xcompiler --version"));
    }
}
