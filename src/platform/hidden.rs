//! GPUs that are hidden from this process by `CUDA_VISIBLE_DEVICES`, and who hid them.
//!
//! warpbook hides a node's GPUs from a job that asked for none, and leaves a mark beside that
//! variable. So it can say why there is no GPU, and undo its own doing and nobody else's.

use std::env;

#[derive(Clone, Copy, PartialEq)]
pub enum Hidden {
    /// Since this job asked for no GPU.
    ByUs,
    /// By the person, the scheduler or a container.
    ByOthers,
}

impl Hidden {
    pub const VISIBLE: &str = "CUDA_VISIBLE_DEVICES";
    pub const MARK: &str = "WARPBOOK_HID_GPUS";

    /// `None` unless the variable hides every GPU.
    pub fn now() -> Option<Hidden> {
        let visible = env::var_os(Hidden::VISIBLE)?;
        if visible.is_empty() && env::var_os(Hidden::MARK).is_some() {
            return Some(Hidden::ByUs);
        }
        // Older releases of Slurm write the last of these.
        ["", "-1", "NoDevFiles"].iter().any(|none| visible == *none).then_some(Hidden::ByOthers)
    }

    /// Why no GPU is seen.
    pub fn reason(self) -> &'static str {
        match self {
            Hidden::ByUs => {
                "this job asked for no GPU, so warpbook hides any NVIDIA card on its node (`--device gpu` overrules that)"
            }
            Hidden::ByOthers => "CUDA_VISIBLE_DEVICES hides every NVIDIA card from this process",
        }
    }
}
