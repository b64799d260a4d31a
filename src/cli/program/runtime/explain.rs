//! Adds the host's side to a kernel's finding: the launch, the allocation, and the copy that fell short.
//!
//! The simulator knows only that an address names no array. Here it may turn out to be the host's, or freed.

use super::super::fault::Fault;
use super::ends::SIZE_HELP;
use super::launch::Call;
use super::protocol::Space;
use super::state::{Outcome, Runtime};
use warpbook::internal::runtime::Footprint;
use warpbook::{Finding, FindingKind};

fn reworded(mut fault: Fault, kind: FindingKind, message: String, help: &str) -> Fault {
    fault.finding.kind = kind;
    fault.finding.message = message;
    fault.finding.help = help.into();
    fault
}

impl Runtime {
    pub fn explain(&mut self, finding: Finding, call: &Call) -> Outcome<Fault> {
        let Finding { kind, address, .. } = finding;
        let [grid, block] = [call.shape.grid, call.shape.block].map(|sizes| {
            let used = sizes.iter().rposition(|&size| size > 1).unwrap_or(0);
            sizes[..=used].iter().map(u32::to_string).collect::<Vec<_>>().join(" x ")
        });
        let launched = format!("`{}` is launched here, with a grid of {grid} and blocks of {block}", call.code.name);
        let fault = Fault { finding, sources: call.code.debug.sources.clone() }.after(self.here(), launched);
        let Some(address) = address else { return Ok(fault) };
        Ok(match self.resolve(address) {
            Some((_, block)) if block.freed.is_some() => {
                let message = format!("a kernel uses {} after it was freed", block.title());
                let fault = reworded(
                    fault,
                    FindingKind::UseAfterFree,
                    message,
                    "free it only after the last launch that uses it",
                );
                self.with_history(fault, block)
            }
            Some((pointer, _)) if kind == FindingKind::Uninitialised => self.with_last_fill(fault, pointer.allocation),
            Some((pointer, block)) => {
                let element_bytes =
                    self.memory.get(pointer.allocation).map_or(0, |allocation| allocation.label.element_bytes);
                let size_is_a_count = element_bytes > 1 && call.words().any(|word| word == block.bytes as u64);
                let mut fault = self.with_history(fault, block);
                if kind == FindingKind::OutOfBounds && size_is_a_count {
                    fault.finding.help = format!(
                        "the allocation has as many bytes as the kernel is told there are elements: {SIZE_HELP}"
                    );
                }
                fault
            }
            None if kind == FindingKind::OutOfBounds && self.process.has(address) => {
                self.on_the_host(fault, address, call)?
            }
            None => fault,
        })
    }

    fn on_the_host(&mut self, fault: Fault, address: u64, call: &Call) -> Outcome<Fault> {
        let object = self.host_object_at(address)?;
        let was_passed = |start: u64, bytes: u64| call.words().any(|word| (start..=start + bytes).contains(&word));
        let help = if self.modules.variable_around(address).is_some() {
            "in host code, the name of a __device__ variable is no pointer to it. Use the variable inside the \
             kernel, or pass what cudaGetSymbolAddress gives"
        } else if object.as_ref().is_some_and(|object| !was_passed(object.start, object.bytes)) {
            "this pointer came from memory. Copying a struct copies its pointers, not what they point to: give each \
             its own cudaMalloc and cudaMemcpy"
        } else {
            "give the kernel memory from cudaMalloc, filled by cudaMemcpy, or memory from cudaMallocManaged"
        };
        let fault = reworded(fault, FindingKind::WrongMemory, "a kernel touches ordinary host memory".into(), help);
        Ok(object.iter().fold(fault, |fault, object| object.add_to(fault)))
    }

    /// A library's kernel is not followed closely. But it must not read what the host should have filled, and did not.
    pub fn unset_input(&self, footprint: &Footprint) -> Option<Finding> {
        footprint.iter().find_map(|(usage, bytes)| {
            let block = self.blocks.all.get(&usage.allocation).filter(|block| !block.has_a_kernels_output)?;
            let marks = &self.memory.get(usage.allocation).filter(|input| !input.unset.is_empty())?.unset;
            let offset = bytes.ranges().into_iter().flatten().find(|&at| marks[at] != 0)?;
            let message = format!("byte {offset} of {} is read before anything has written it", block.title());
            let mut finding = Finding::new(FindingKind::Uninitialised, message, "");
            finding.address = Some(block.address + offset as u64);
            Some(finding)
        })
    }

    /// For a read of unset memory.
    pub fn with_last_fill(&self, mut fault: Fault, id: usize) -> Fault {
        let block = &self.blocks.all[&id];
        let short_fill = block.last_filled.as_ref().filter(|filled| filled.bytes < block.bytes);
        fault.finding.help = match (short_fill, block.space) {
            (Some(_), _) => format!("that call does not cover all that is read: {SIZE_HELP}"),
            (None, Space::Managed) => "new managed memory is not sure to hold zeros. Set it on the host first".into(),
            (None, _) => {
                "cudaMalloc leaves whatever was there before. Fill it first, with cudaMemcpy, cudaMemset or a kernel"
                    .into()
            }
        };
        if let Some(filled) = short_fill {
            fault = fault.after(
                self.image.site(&filled.by),
                format!("this writes only {} of the {} bytes", filled.bytes, block.bytes),
            );
        }
        self.with_history(fault, block)
    }
}
