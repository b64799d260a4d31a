//! Does one job. A few lines of C++ can ask a compiler for endless work, so it has limits.

use super::cache::Entry;
use super::job::{Built, Job};
use super::library::Nvrtc;
use super::log::Log;
use crate::platform::apart::{self, Limits, Stopped};
use crate::platform::interrupt;
use crate::report::error::{Error, Result};

/// Overrides [`USUAL_SECONDS`].
const SECONDS_VARIABLE: &str = "WARPBOOK_COMPILE_SECONDS";
const USUAL_SECONDS: u64 = 20;
const MEMORY_MIB: u64 = 1024;

pub fn run(nvrtc: &Nvrtc, job: &Job) -> Result<Built> {
    let entry = Entry::of(nvrtc, job);
    if let Some(built) = entry.as_ref().and_then(Entry::read) {
        return Ok(built);
    }
    let built = within_limits(nvrtc, job)?;
    if let Some(why) = built.refusal {
        return Err(Error::Device(format!("NVRTC: {why}")));
    }
    let log = Log::read(&built.log);
    if log.ran_out_of_memory() {
        return Err(Error::CompilerLimit { what: "memory that this machine allows (see `ulimit -v`)".into() });
    }
    // Errors in the code are kept too, since a whole program fails a few times on its way.
    if let Some(entry) = entry.filter(|_| built.succeeded || log.depends_only_on_the_code()) {
        entry.write(&built);
    }
    Ok(built)
}

fn within_limits(nvrtc: &Nvrtc, job: &Job) -> Result<Built> {
    let seconds = match std::env::var(SECONDS_VARIABLE) {
        Ok(text) => {
            text.trim().parse().map_err(|_| Error::other(format!("{SECONDS_VARIABLE} must be a whole number")))?
        }
        Err(_) => USUAL_SECONDS,
    };
    let limits = Limits { seconds, memory_mib: MEMORY_MIB };
    let reply = apart::run(limits, &interrupt::REQUESTED, || nvrtc.build(job).to_bytes());
    reply.and_then(|bytes| Built::from_bytes(&bytes).ok_or(Stopped::Crashed)).map_err(|stopped| match stopped {
        Stopped::OutOfTime => Error::CompilerLimit { what: format!("{seconds} seconds of time ({SECONDS_VARIABLE})") },
        Stopped::OutOfMemory => Error::CompilerLimit { what: format!("{MEMORY_MIB} MiB of memory") },
        Stopped::Interrupted => Error::Interrupted,
        Stopped::Crashed => Error::Device(
            "NVIDIA's compiler, NVRTC, crashed. It may have reached this machine's limit on memory, \
             or on how deeply code can be nested"
                .into(),
        ),
    })
}
