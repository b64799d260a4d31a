//! CUDA C++ to the simulator by way of clang, for a browser, where there is no NVRTC.
//!
//! clang runs as WebAssembly, and the caller runs it: see [`Clang`]. It cannot write PTX, only LLVM's
//! IR, so this module writes the PTX. From there on, a kernel goes the same way as one from NVRTC.
//!
//! ```text
//! source + our headers --clang--> IR ----------------lower--> PTX --> the debug build, for the checks
//!                                  `--clang--> IR ---lower--> PTX --> the optimised build, for counting
//! ```
//!
//! | Module | Job |
//! |---|---|
//! | `unit`, `kernel` | a source, and one compiled kernel of it |
//! | `headers`, and cuda/*.h | what stands in for NVRTC's built-in names, and for NVIDIA's headers |
//! | `clang` | the arguments of each run |
//! | `log`, `explain`, `gaps` | what clang printed; a failure in the reader's terms; what our headers lack |
//! | `suspects` | the warnings that become findings |
//! | `llvm` | reads the IR |
//! | `wide`, `optimise` | keep a `float4` whole; prepare the second run |
//! | `lower` | writes the PTX |

mod clang;
mod explain;
mod gaps;
mod headers;
mod kernel;
mod llvm;
mod log;
mod lower;
mod optimise;
mod suspects;
mod unit;
mod wide;

pub use clang::{CLANG_VERSION, Clang, Invocation, Outcome};
pub use kernel::Kernel;
pub use llvm::debug::Field;
pub use log::{Diagnostic, Severity, diagnostics};
pub use unit::Unit;
