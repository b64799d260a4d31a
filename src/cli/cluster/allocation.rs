//! Whether the job that we are in may use its node's GPUs.
//!
//! Slurm does not always keep a job that asked for no GPU away from other jobs' cards. But missing
//! variables prove nothing: a container or an SSH session drops them, and some clusters give out
//! whole nodes without counting GPUs. So cards are hidden only on Slurm's own word.

use super::scheduler;
use std::env;
use warpbook::internal::{DeviceChoice, Hidden, driver_version};

/// Any of these shows that the job has a GPU, or that someone has already chosen.
const SETTLED_BY: [&str; 3] = [Hidden::VISIBLE, "SLURM_JOB_GPUS", "SLURM_STEP_GPUS"];

/// Only on evidence. It may ask the scheduler.
pub fn asked_for_no_gpu() -> bool {
    if Hidden::now() == Some(Hidden::ByUs) {
        return true;
    }
    let is_settled = Hidden::now().is_none() && SETTLED_BY.iter().any(|name| env::var_os(name).is_some());
    !is_settled && env::var("SLURM_JOB_ID").is_ok_and(|id| scheduler::slurm_withholds_gpus_from(&id))
}

/// Hides other jobs' GPUs from this process and all that it starts, unless `--device gpu` insists.
/// Call it before there are other threads.
pub fn keep_to_our_gpus() {
    match DeviceChoice::from_environment() {
        // SAFETY: no other thread has started.
        Ok(DeviceChoice::Gpu) if Hidden::now() == Some(Hidden::ByUs) => unsafe {
            env::remove_var(Hidden::VISIBLE);
            env::remove_var(Hidden::MARK);
        },
        // SAFETY: as above.
        Ok(DeviceChoice::Auto) if may_see_others_gpus() && asked_for_no_gpu() => unsafe {
            env::set_var(Hidden::VISIBLE, "");
            env::set_var(Hidden::MARK, "1");
        },
        _ => {}
    }
}

/// If not, the scheduler is spared the question.
fn may_see_others_gpus() -> bool {
    env::var_os("SLURM_JOB_ID").is_some() && env::var_os(Hidden::VISIBLE).is_none() && driver_version().is_ok()
}
