//! The simulated device: what stands between a host program and the simulator.
//!
//! The simulator runs some blocks of one program in one mode. A device does the rest. It keeps
//! memory and variables from launch to launch, refuses a shape or an argument that does not suit
//! the kernel, and decides which runs of the simulator a launch gets. A real GPU's launches pass
//! the same checks of shape and arguments, so a mistake reads the same on both.
//!
//! It knows no compiler: kernels arrive through [`code::KernelCode`].

pub mod binding;
pub mod card;
pub mod code;
pub mod fill;
pub mod launch;
pub mod limits;
pub mod order;
mod remarks;
pub mod shape;
pub mod state;
pub mod unwritten;
