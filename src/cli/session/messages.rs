//! What a front end and its worker say to each other, as lines of JSON, and the folder that they share.

use crate::cli::course::Output;
use crate::cli::setup::{Cache, cargo};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use warpbook::internal::Rich;

/// The parts of a session's scratch folder.
#[derive(Clone, Serialize, Deserialize)]
pub struct Folders {
    pub scratch: PathBuf,
}

impl Folders {
    /// evcxr's package.
    pub fn build(&self) -> PathBuf {
        self.scratch.join("build")
    }

    pub fn target(&self) -> PathBuf {
        self.build().join(cargo::TARGET)
    }

    /// What each kernel's name stands for.
    pub fn kernels(&self) -> PathBuf {
        self.scratch.join("kernels.json")
    }

    pub fn recorded(&self) -> PathBuf {
        self.scratch.join("recorded.json")
    }

    pub fn worker_log(&self) -> PathBuf {
        self.scratch.join("worker.log")
    }
}

/// The first line that a worker reads.
#[derive(Serialize, Deserialize)]
pub struct Start {
    pub cache: Cache,
    pub folders: Folders,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    Execute(String),
    Complete { code: String, cursor: usize },
    Inspect(String),
    Interrupt,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ready,
    Output(Output),
    Done { failure: Option<Rich>, variables: Vec<String>, restarted: bool },
    Completions(Option<Completions>),
    Documentation(Option<Documentation>),
}

#[derive(Serialize, Deserialize)]
pub struct Completions {
    pub matches: Vec<String>,
    /// The bytes that a match replaces.
    pub range: std::ops::Range<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Documentation {
    pub text: String,
    pub html: String,
}
