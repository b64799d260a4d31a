//! Memory that both the host and the device can touch exists twice: in the program, and in the simulator.
//!
//! The program's copy is the true one. Work *pulls* it before it starts, and *pushes* what it wrote when it ends.

use super::block::Block;
use super::process::Process;
use super::state::Runtime;
use rustix::fs::{SeekFrom, seek};
use std::io::Result;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use warpbook::internal::runtime::Allocation;

impl Runtime {
    fn mirrored(&mut self, id: usize) -> Option<Mirror<'_>> {
        let block = self.blocks.all.get(&id).filter(|_| self.blocks.on_the_host.contains(&id))?;
        Some(Mirror { process: &mut self.process, block, allocation: self.memory.get_mut(id)? })
    }

    /// Neither of these does anything for device memory.
    pub fn pull(&mut self, id: usize, range: Range<usize>) -> Result<()> {
        self.mirrored(id).map_or(Ok(()), |mut mirror| mirror.pull(range))
    }

    pub fn push(&mut self, id: usize, range: Range<usize>) -> Result<()> {
        self.mirrored(id).map_or(Ok(()), |mut mirror| mirror.push(range))
    }

    /// A kernel may follow a pointer to any block.
    pub fn pull_all(&mut self) -> Result<()> {
        for id in self.blocks.on_the_host.clone() {
            self.pull(id, 0..self.blocks.all[&id].bytes)?;
        }
        Ok(())
    }
}

struct Mirror<'r> {
    process: &'r mut Process,
    block: &'r Block,
    allocation: &'r mut Allocation,
}

impl Mirror<'_> {
    fn pull(&mut self, range: Range<usize>) -> Result<()> {
        let Some(mapping) = &self.block.mapping else {
            return self
                .process
                .read(self.block.address + range.start as u64, &mut self.allocation.bytes[range])
                .map(drop);
        };
        let base = mapping.offset_in_shared;
        if self.allocation.unset.is_empty() {
            return self
                .process
                .shared
                .read_exact_at(&mut self.allocation.bytes[range.clone()], base + range.start as u64);
        }
        // We do not see the host's stores. But a page that it has never touched is still a hole in the file.
        let find = |next: SeekFrom| {
            seek(&self.process.shared, next).map_or(range.end, |at| range.end.min((at - base) as usize))
        };
        let mut end = range.start;
        while let start = find(SeekFrom::Data(base + end as u64))
            && start < range.end
        {
            end = find(SeekFrom::Hole(base + start as u64));
            self.process.shared.read_exact_at(&mut self.allocation.bytes[start..end], base + start as u64)?;
            if end - start == self.block.bytes {
                self.allocation.unset = Vec::new();
            } else {
                self.allocation.unset[start..end].fill(0);
            }
        }
        Ok(())
    }

    fn push(&mut self, range: Range<usize>) -> Result<()> {
        let bytes = &self.allocation.bytes[range.clone()];
        match &self.block.mapping {
            Some(mapping) => self.process.shared.write_all_at(bytes, mapping.offset_in_shared + range.start as u64),
            None => self.process.write(self.block.address + range.start as u64, bytes).map(drop),
        }
    }
}
