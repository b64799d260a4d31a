//! The browser's clang, under Node.js. It takes seconds to start, so all the tests share one process.
//! Its outcomes are kept in cargo's target folder, and a later run repeats only what has changed.

use crate::harness::{Learner, install_nvrtc};
use libtest_mimic::{Completion, Trial};
use sha2::{Digest, Sha256};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Mutex, PoisonError};
use warpbook::internal::home;
use warpbook::internal::ir::{CLANG_VERSION, Clang, Invocation, Outcome};

pub fn node_test(name: String, body: impl FnOnce() + Send + 'static) -> Trial {
    Trial::ignorable_test(name, || {
        if which::which("node").is_err() && std::env::var_os("WARPBOOK_REQUIRE_ALL").is_none() {
            return Ok(Completion::ignored_with("skipped: it needs Node.js"));
        }
        install_nvrtc();
        body();
        Ok(Completion::Completed)
    })
}

pub struct Node;

/// It ends when its stdin does, with the tests.
struct Server {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Clang for Node {
    fn run(&self, invocation: &Invocation) -> warpbook::Result<Outcome> {
        static SERVER: Mutex<Option<Server>> = Mutex::new(None);
        let request = serde_json::to_string(invocation).unwrap();
        let digest: String = Sha256::digest(&request).iter().map(|byte| format!("{byte:02x}")).collect();
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("clang-{CLANG_VERSION}"));
        let kept = folder.join(digest);
        if let Some(outcome) = std::fs::read(&kept).ok().and_then(|reply| serde_json::from_slice(&reply).ok()) {
            return Ok(outcome);
        }
        let reply =
            SERVER.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(Server::start).ask(&request);
        std::fs::create_dir_all(folder)?;
        std::fs::write(kept, &reply)?;
        Ok(serde_json::from_str(&reply).expect("Node.js has stopped"))
    }
}

impl Server {
    fn start() -> Server {
        let mut node = Command::new("node");
        node.arg("tests/suite/verdicts/clang.mjs").arg(package()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = node.spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        Server { process, replies }
    }

    fn ask(&mut self, request: &str) -> String {
        writeln!(self.process.stdin.as_ref().unwrap(), "{request}").unwrap();
        let mut reply = String::new();
        self.replies.read_line(&mut reply).unwrap();
        reply
    }
}

/// The folder with its script and its modules.
fn package() -> PathBuf {
    let path = home().join(format!("clang-{CLANG_VERSION}/package/gen"));
    if !path.exists() {
        Learner::new().run(["setup", "--runnable"]).exits(0);
    }
    path
}
