//! The core as a web page uses it: one request in, one reply out, both as JSON.
//!
//! The page lends a way to run clang, and shows the HTML that it gets back. Every decision is made
//! here or below, so a page and the command cannot disagree. Nothing is kept between requests.

mod argument;
mod check;
mod course;
#[cfg(target_family = "wasm")]
mod exports;
mod launch;
mod protocol;
mod sheet;
mod values;

pub use argument::Word;
pub use course::{Bytes, Detail, Exercise, Expected, Launch, Output, Replay};

use crate::device::code::KernelCode;
use crate::device::state::Host;
use crate::ir::{Clang, Unit};
use crate::report::error::{Error, Result};
use protocol::{Job, Reply, Request, Signature};
use sheet::Sheet;
use std::sync::atomic::AtomicBool;

/// What messages call the reader's text.
const FILE_NAME: &str = "kernel.cu";

/// A page stops a run by ending its worker.
static NEVER: AtomicBool = AtomicBool::new(false);
const HOST: Host = Host { interrupt: &NEVER, threads: || 1 };

/// A request that cannot be read gets a reply too.
pub fn answer(request: &str, clang: &dyn Clang) -> String {
    let reply = match serde_json::from_str::<Request>(request) {
        Ok(request) => reply_to(&request, clang),
        Err(why) => Sheet::of_error(&Error::other(format!("the page's request cannot be read: {why}"))).into_reply(),
    };
    serde_json::to_string(&reply).expect("a reply holds only text, numbers and lists")
}

fn reply_to(Request { source, job }: &Request, clang: &dyn Clang) -> Reply {
    let unit = Unit::new(FILE_NAME, source);
    let reply = match job {
        Job::Check { exercise } => Ok(check::check(exercise, unit, clang)),
        Job::Replay { cell } => unit.map(|unit| launch::replay(&unit, clang, cell)),
        Job::Launch { launch } => unit.map(|unit| {
            let replay = Replay { launch: launch.clone(), note: None, expected: None, detail: Detail::Open };
            launch::replay(&unit, clang, &[replay])
        }),
        Job::Inspect { kernel } => unit.map(|unit| inspect(&unit, clang, kernel.as_deref())),
    };
    reply.unwrap_or_else(|why| Sheet::of_error(&why).into_reply())
}

/// The source's kernels, and the parameters of the chosen one, or else of the first.
fn inspect(unit: &Unit, clang: &dyn Clang, chosen: Option<&str>) -> Reply {
    let kernels: Vec<String> = unit.kernel_names().into_iter().map(String::from).collect();
    let parameters = || -> Result<_> {
        let none = || Error::Arguments("there is no kernel here: a kernel starts with `__global__ void`".into());
        let name = chosen.or(kernels.first().map(String::as_str)).ok_or_else(none)?;
        Ok(unit.compile(name, clang)?.parameters().to_vec())
    };
    let (sheet, parameters) = match parameters() {
        Ok(parameters) => (Sheet::default(), Some(parameters)),
        Err(why) => (Sheet::of_error(&why), None),
    };
    Reply { signature: Some(Signature { kernels, parameters }), ..sheet.into_reply() }
}
