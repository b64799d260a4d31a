//! The two runs of clang: from CUDA to IR, and from IR to optimised IR.
//!
//! Both call its front end directly (`-cc1`), since its driver looks for a CUDA toolkit.

use crate::report::error::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Of the npm package `@yowasp/clang`. The arguments, and the IR that we read, are this version's.
pub const CLANG_VERSION: &str = "22.0.0-git20695-13";

/// What clang calls the learner's file, whatever its own name is.
pub const SOURCE_FILE: &str = "kernel.cu";
const HEADER_FILE: &str = "warpbook.h";
const IR_FILE: &str = "kernel.ll";

const ALWAYS: &str =
    "clang -cc1 -triple nvptx64-nvidia-cuda -target-cpu sm_80 -target-feature +ptx80 -emit-llvm -o out -O2";

const FRONT_END: [&str; 9] = [
    "-x cuda -fcuda-is-device -std=c++17 -nostdsysteminc -nobuiltininc -fdeclspec -fno-rtti -fno-threadsafe-statics",
    // The IR is fit to be optimised later, but is not changed yet, since the optimiser deletes some bugs.
    "-disable-llvm-passes -disable-llvm-verifier",
    // These markers add branches that the source does not have.
    "-disable-lifetime-markers",
    // A missing `return` and an endless loop are for the simulator to find.
    "-fno-strict-return -fno-finite-loops",
    // Lines, names and types; and the type that each copy moves.
    "-debug-info-kind=standalone -new-struct-path-tbaa -ffp-contract=on",
    // NVRTC only warns of these.
    "-Wno-error=c++11-narrowing -Wno-error=register -Wno-error=parentheses",
    // NVRTC refuses these.
    "-Werror=vla-cxx-extension",
    "-Wuninitialized -Wunused-variable -Wno-unused-const-variable -Wno-unknown-pragmas",
    "-ferror-limit 50 -fmacro-backtrace-limit=1 -fno-diagnostics-fixit-info",
];

/// This clang knows nothing of a GPU's costs. These bring its choices near to NVRTC's.
const OPTIMISER: [&str; 7] = [
    // NVRTC inlines nearly everything, and unrolls a loop of unknown length four times.
    "-inline-threshold=20000",
    "-unroll-runtime",
    "-unroll-max-count=4",
    // It unrolls a short loop of 256 rounds whole, and a longer one in part.
    "-unroll-threshold=1500",
    "-unroll-allow-partial",
    // Kernels often read memory as another type.
    "-enable-tbaa=false",
    // It would take apart the load of a `float4`.
    "-disable-vector-combine",
];

/// Runs the compiler, and waits for it.
pub trait Clang {
    /// An error means that clang itself failed. A source that does not compile gives an [`Outcome`].
    fn run(&self, invocation: &Invocation) -> Result<Outcome>;
}

#[derive(Serialize)]
pub struct Invocation {
    /// The first is the program's name.
    pub arguments: Vec<String>,
    /// Every file that it reads, by name. All are in the current folder.
    pub files: BTreeMap<String, String>,
}

#[derive(Deserialize)]
pub struct Outcome {
    /// The file `out`, if clang succeeded.
    pub output: Option<String>,
    /// What it wrote to stderr.
    pub log: String,
}

impl Invocation {
    pub(super) fn compiling(header: String, source: String) -> Invocation {
        let groups = [ALWAYS].into_iter().chain(FRONT_END).chain(["-include", HEADER_FILE, SOURCE_FILE]);
        Invocation::new(groups, [(HEADER_FILE, header), (SOURCE_FILE, source)])
    }

    pub(super) fn optimising(ir: String) -> Invocation {
        let options = OPTIMISER.into_iter().flat_map(|option| ["-mllvm", option]);
        Invocation::new([ALWAYS, "-funroll-loops -w -x ir", IR_FILE].into_iter().chain(options), [(IR_FILE, ir)])
    }

    fn new<'t>(
        groups: impl Iterator<Item = &'t str>,
        files: impl IntoIterator<Item = (&'t str, String)>,
    ) -> Invocation {
        Invocation {
            arguments: groups.flat_map(str::split_whitespace).map(String::from).collect(),
            files: files.into_iter().map(|(name, text)| (name.into(), text)).collect(),
        }
    }
}
