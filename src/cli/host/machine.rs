//! Where we are running, and how much of the machine is ours.

use anyhow::Result;
use std::env;
use warpbook::internal::Hidden;

const LOGIN_NODE_THREADS: usize = 2;
/// Each malloc arena reserves 64 MiB, which counts against `ulimit -v`.
const THREAD_LIMITS: [&str; 4] = ["RAYON_NUM_THREADS", "CARGO_BUILD_JOBS", "OMP_NUM_THREADS", "MALLOC_ARENA_MAX"];

pub fn in_job() -> bool {
    env::var_os("SLURM_JOB_ID").is_some() || (env::var_os("JOB_ID").is_some() && env::var_os("SGE_ROOT").is_some())
}

/// It has a scheduler's commands, no GPU, and no job around it.
pub fn is_login_node() -> bool {
    !in_job()
        && !std::path::Path::new("/dev/nvidiactl").exists()
        && ["sbatch", "qsub"].iter().any(|command| which::which(command).is_ok())
}

/// Not every scheduler confines a job to the cores that it was given.
pub fn cpus() -> usize {
    let given = ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE", "NSLOTS"]
        .iter()
        .find_map(|name| env::var(name).ok()?.parse().ok());
    let ours = given.or_else(|| is_login_node().then_some(LOGIN_NODE_THREADS)).unwrap_or(usize::MAX);
    std::thread::available_parallelism().map_or(1, usize::from).min(ours).max(1)
}

/// Whether a variable describes this machine's share, and so must not reach a job on another.
pub fn is_limit(variable: &str) -> bool {
    [Hidden::VISIBLE, Hidden::MARK].contains(&variable) || THREAD_LIMITS.contains(&variable)
}

/// For this process and all that it starts. Call it before there are other threads.
pub fn keep_to_our_share() {
    let cpus = cpus().to_string();
    for name in THREAD_LIMITS.into_iter().filter(|name| env::var_os(name).is_none()) {
        // SAFETY: no other thread has started.
        unsafe { env::set_var(name, &cpus) };
    }
}

/// Rayon's global pool panics if `ulimit -u` refuses it a thread. This carries on with one.
pub fn with_threads<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let pool = || rayon::ThreadPoolBuilder::new().stack_size(16 << 20);
    pool().build().or_else(|_| pool().num_threads(1).use_current_thread().build())?.install(work)
}

pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into()
}

pub fn user_name() -> String {
    env::var("USER").or_else(|_| env::var("LOGNAME")).unwrap_or("USER".into())
}
