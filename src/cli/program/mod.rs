//! Whole CUDA programs, host code and all.
//!
//! NVIDIA's nvcc builds them (`build`), and g++ runs the host code as it is. For the simulator, a
//! program is linked with the C++ in `stand_in/` in place of the CUDA runtime. That sends each call
//! to `runtime`, which has the device, and which finds the host's lines through `image`.

mod build;
pub mod captured;
mod fault;
mod flags;
mod image;
pub mod judge;
mod log;
mod runtime;

pub use build::{Target, for_the_simulator};
pub use fault::{Fault, Published};
pub use runtime::{Ended, Listed, Progress, Started};
