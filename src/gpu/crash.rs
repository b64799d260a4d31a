//! Explains a crash on a real card.
//!
//! The driver says only that something failed, in whichever call comes next, and the buffers are
//! then gone. So we keep the shape of the last few launches, and replay them on the simulator.

use super::Gpu;
use super::code::Code;
use super::raw::Bound;
use crate::device::code::{Build, KernelCode};
use crate::device::shape::Shape;
use crate::device::state::{Call, Device};
use crate::platform::session::{self, Signal};
use crate::platform::{HOST, lock};
use crate::report::Report;
use crate::report::error::{Error, Result};
use crate::report::finding::FindingKind;
use crate::sim::memory::Allocation;
use crate::sim::{Argument, Mode};
use std::collections::VecDeque;
use std::sync::Arc;

const MOST_SUSPECTS: usize = 8;

#[derive(Default)]
pub struct Health {
    /// Launches since the card was last seen to be healthy, oldest first.
    suspects: VecDeque<Suspect>,
    has_crashed: bool,
}

impl Health {
    pub fn clear_suspects(&mut self) {
        self.suspects.clear();
    }
}

/// Enough of a launch to replay it once its buffers are gone.
struct Suspect {
    code: Arc<Code>,
    shape: Shape,
    arguments: Vec<Saved>,
}

enum Saved {
    Scalar(Vec<u8>),
    Buffer { bytes: usize },
}

impl Gpu {
    pub(super) fn remember_launch(&self, code: &Arc<Code>, shape: Shape, bound: &[Bound]) {
        let save = |argument: &Bound| match argument {
            Bound::Bytes(bytes) => Saved::Scalar(bytes.clone()),
            Bound::Buffer(buffer) => Saved::Buffer { bytes: buffer.bytes },
        };
        let suspects = &mut lock(&self.inner.health).suspects;
        if suspects.len() == MOST_SUSPECTS {
            suspects.pop_front();
        }
        suspects.push_back(Suspect { code: code.clone(), shape, arguments: bound.iter().map(save).collect() });
    }

    /// Every driver call's result passes through here, since any of them may be the one to meet the crash.
    pub(super) fn explained<T>(&self, result: Result<T>) -> Result<T> {
        let Err(Error::Crashed(what)) = &result else { return result };
        let mut health = lock(&self.inner.health);
        if health.has_crashed {
            let message = format!("an earlier kernel failed ({what}), and this process cannot use the GPU again");
            return Err(Error::Crashed(message));
        }
        health.has_crashed = true;
        let message = explain(what, &health.suspects);
        session::send(&Signal::GpuLost(message.clone()));
        Err(Error::Crashed(message))
    }
}

fn explain(what: &str, suspects: &VecDeque<Suspect>) -> String {
    for suspect in suspects {
        if let Some(report) = suspect.replay() {
            return format!(
                "{} failed on the GPU: {what}.\nReplaying its first and last blocks on the simulator, \
                 with buffers of zeros, gives:\n\n{report}",
                suspect.code.name()
            );
        }
    }
    match suspects.back() {
        Some(newest) => format!(
            "{} failed on the GPU: {what}.\nReplaying its first and last blocks with buffers of zeros showed nothing, \
             so the fault may depend on the data. Try kernel.analyse(...) with the same arguments.",
            newest.code.name()
        ),
        None => format!("a kernel failed on the GPU: {what}"),
    }
}

impl Suspect {
    /// The first and last blocks, bounds only, on buffers of zeros.
    fn replay(&self) -> Option<Report> {
        let mut device = Device::new(HOST);
        let mut arguments = Vec::new();
        for saved in &self.arguments {
            arguments.push(match *saved {
                Saved::Scalar(ref bytes) => Argument::Bytes(bytes.clone()),
                Saved::Buffer { bytes } => {
                    Argument::Buffer(device.allocate(bytes, || Allocation::holding(vec![0; bytes])).ok()?)
                }
            });
        }
        let call = Call { code: &*self.code, shape: self.shape, arguments: &arguments };
        [0, self.shape.blocks() - 1].into_iter().find_map(|block| {
            let mut findings = device.run(call, Build::Debug, Mode::Fast, block..block + 1).ok()?.findings;
            // Anything else may only be the effect of the zeros.
            findings.retain(|finding| matches!(finding.kind, FindingKind::OutOfBounds | FindingKind::Misaligned));
            Report::new(self.code.listing(), findings)
        })
    }
}
