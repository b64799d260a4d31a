//! Two habits that are bad in any kernel, so that no exercise has to list them.

use super::case::Case;
use super::verdict::Verdict;
use crate::report::profile::Profile;
use crate::report::remark::Remark;

/// In a smaller case, all the threads of a block may well store its one result.
pub fn can_show_a_repeated_job(case: &Case) -> bool {
    case.output_bytes() >= 256 && case.threads() >= 64
}

/// A kernel that keeps the CPU's loop is right, since its threads store equal values.
/// At a budget's size it would run for minutes, so it is stopped before that.
pub fn repeated_job(case: &Case, profile: &Profile) -> Option<Verdict> {
    let times = profile.total().global_store_bytes / case.output_bytes();
    if 2 * times < case.threads() {
        return None;
    }
    let summary = format!(
        "With {}, each element is written {times} times.\n\
         Every thread does the whole job. The launch takes the place of the loop: give each thread its own share.",
        case.describe()
    );
    Some(Verdict::fail("serial", summary))
}

/// Threads that have left do not hold a barrier up, so this is no fault until someone adds a line.
pub fn guarded_barrier(case: &Case, profile: &Profile) -> Option<Remark> {
    let (line, _) = profile.lines().into_iter().find(|(_, line)| line.short_barriers > 0)?;
    let barrier = if line == 0 { "a barrier".into() } else { format!("the barrier on line {line}") };
    let text = format!(
        "With {}, some threads of a block never reach {barrier}. That works only as long as they have nothing more \
         to do. Guard the loads and the stores, and put the barrier outside every `if` and before every `return`.",
        case.describe()
    );
    Some(Remark { code: "guarded-barrier".into(), text })
}
