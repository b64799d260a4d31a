//! All that is known about a running program and its device. Each other file here adds the methods for one subject.

use super::super::fault::Fault;
use super::super::image::{Frame, Image};
use super::block::Blocks;
use super::costs::Costs;
use super::journal::{Journal, Standing};
use super::module::Modules;
use super::process::Process;
use super::progress::Progress;
use super::protocol::Code;
use super::repeat::Repeats;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use warpbook::internal::runtime::{Memory, Moment, Order, Program, Site, Stop, StreamId};

/// A call that the program made.
#[derive(Default)]
pub struct Caller {
    pub name: String,
    pub thread: u64,
    pub frames: Vec<Frame>,
}

/// Something that was queued in a stream.
#[derive(Clone)]
pub struct Work {
    pub caller: Rc<Caller>,
    pub stream: Stream,
    pub kernel: Option<Launched>,
}

#[derive(Clone)]
pub struct Launched {
    pub name: Rc<str>,
    pub program: Rc<Program>,
}

#[derive(Clone, Copy)]
pub struct Stream {
    pub id: StreamId,
    /// From 1, in the order of creation. The default stream is 0.
    pub number: usize,
}

pub struct Event {
    pub is_timed: bool,
    pub recorded: Option<Moment>,
}

/// Why a call does not succeed.
pub enum Failure {
    /// The call returns this, and the program goes on.
    Code(Code),
    /// After a finding, the program cannot usefully go on.
    Fault,
    /// The run ends, through no fault of the program's or through a compile error.
    Error(warpbook::Error),
}

impl From<std::io::Error> for Failure {
    fn from(why: std::io::Error) -> Failure {
        Failure::Error(why.into())
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Failure {
        Failure::Error(stop.into())
    }
}

pub type Outcome<T = ()> = Result<T, Failure>;

pub struct Runtime {
    pub process: Process,
    pub image: Image,
    pub page_bytes: usize,
    /// The call that is being answered.
    pub caller: Rc<Caller>,

    pub memory: Memory,
    pub blocks: Blocks,
    pub modules: Modules,
    pub order: Order<Work>,
    /// Both are by handle.
    pub streams: HashMap<u64, Stream>,
    pub events: HashMap<u64, Event>,
    pub handles_made: u64,
    pub streams_made: usize,
    /// The blocks whose pages may need another protection before the program goes on.
    pub guards_to_check: BTreeSet<usize>,
    pub harmless_faults: usize,

    /// By thread.
    pub last_errors: HashMap<u64, Code>,
    /// A kernel has failed, so every later call fails with this.
    pub sticky: Option<Code>,
    /// By kernels, and not yet shown.
    pub printed: String,
    /// An allocation failed that a real card could have held.
    pub ran_out_of_memory: bool,
    pub journal: Journal,
    pub repeats: Repeats,
    pub costs: Costs,
    pub progress: Progress,
}

impl Runtime {
    pub fn site_of(&self, caller: &Caller) -> Option<Site> {
        self.image.site(&caller.frames)
    }

    /// The line of the call that is being answered.
    pub fn here(&self) -> Option<Site> {
        self.site_of(&self.caller)
    }

    /// Such as `sum.cu:12: `, to start a note.
    pub fn place(&self) -> String {
        self.here().map(|site| format!("{site}: ")).unwrap_or_default()
    }

    pub fn report(&mut self, fault: Fault) {
        self.journal.add(fault, Standing::Certain);
    }

    /// Reports a fault at which a real program would crash.
    pub fn stop_at(&mut self, fault: Fault) -> Failure {
        self.report(fault);
        Failure::Fault
    }

    /// The call returns an error. It is a finding unless the program handles that.
    pub fn refuse(&mut self, code: Code, fault: Fault) -> Failure {
        let is_seen = self.image.uses_result(&self.caller.frames);
        self.journal.add(fault, if is_seen { Standing::RefusedAndSeen } else { Standing::Refused });
        Failure::Code(code)
    }
}
