//! Allocating and freeing.

use super::super::fault::Fault;
use super::block::{Block, MOST_BLOCKS, Mapping};
use super::journal::Topic;
use super::protocol::{Code, Space};
use super::state::{Failure, Outcome, Runtime};
use rustix::fs::{FallocateFlags, fallocate};
use std::collections::BTreeMap;
use warpbook::FindingKind;
use warpbook::internal::runtime::{
    Allocation, ByteSet, Direction, Footprint, Label, NEVER_WRITTEN, Pointer, Stop, Usage, Window, bytes, limits,
};

/// No card has more. A program that asks for more is wrong, or is testing its error handling.
const LARGEST_CARD_BYTES: usize = 256 << 30;
/// Linux allows a process some 65,000 mappings, and a guard splits one.
const MOST_ON_THE_HOST: usize = 30_000;

fn over_limit(what: String) -> Failure {
    Stop::OverLimit { what, line: 0 }.into()
}

fn fresh(space: Space, bytes: usize) -> Allocation {
    match space {
        Space::Device => Allocation::unset(bytes),
        Space::Managed => Allocation { unset: vec![NEVER_WRITTEN; bytes], ..Allocation::holding(vec![0; bytes]) },
        Space::Pinned | Space::Registered => Allocation::holding(vec![0; bytes]),
    }
}

impl Runtime {
    /// `None` for ordinary host memory, and for an address that is nothing at all.
    pub fn resolve(&self, address: u64) -> Option<(Pointer, &Block)> {
        let pointer = self.memory.windows.resolve(address)?;
        Some((pointer, self.blocks.all.get(&pointer.allocation)?))
    }

    /// Returns its address.
    pub fn allocate(&mut self, space: Space, bytes: usize, holder: u64) -> Outcome<u64> {
        if bytes == 0 {
            return Ok(0);
        }
        let id = self.new_allocation(space, bytes)?;
        let variable = self.image.variable_at(holder, &self.caller.frames);
        let name = variable.filter(|variable| variable.bytes == size_of::<u64>() as u64).map(|variable| variable.name);
        let address = self.give_address(id, space)?;
        self.describe(id, name);
        Ok(address)
    }

    fn new_allocation(&mut self, space: Space, size: usize) -> Outcome<usize> {
        if let Some(id) = self.memory.allocate(size, || fresh(space, size)) {
            return Ok(id);
        }
        if size <= LARGEST_CARD_BYTES {
            self.ran_out_of_memory = true;
            let free = bytes(self.memory.free_bytes());
            let note = format!("{}{} were asked for, and the simulator had {free} free", self.place(), bytes(size));
            self.journal.note(Topic::Simulator, note);
        }
        Err(Failure::Code(Code::MEMORY_ALLOCATION))
    }

    fn describe(&mut self, id: usize, name: Option<String>) {
        if let Some(allocation) = self.memory.get_mut(id) {
            // Until a parameter gives its type, it is taken to have no padding. So even a copy of an unset value counts.
            allocation.label = Label { name: name.clone().unwrap_or("buffer".into()), ..Label::default() };
        }
        if let Some(block) = self.blocks.all.get_mut(&id) {
            block.name = name;
            block.allocated = Some(self.caller.frames.as_slice().into());
        }
    }

    /// Makes an allocation of the simulator's a block of the program's.
    pub fn give_address(&mut self, id: usize, space: Space) -> Outcome<u64> {
        let bytes = self.memory.get(id).map_or(0, |allocation| allocation.bytes.len());
        let room =
            self.blocks.find_room(bytes).ok_or_else(|| over_limit(format!("{MOST_BLOCKS} allocations in a run")))?;
        let mut block = Block::new(space, room.start, bytes);
        if space != Space::Device {
            block.mapping = Some(self.map(&block)?);
        }
        self.add_block(Window { reach: room.reach, start: room.start, allocation: id }, block);
        Ok(room.start)
    }

    fn add_block(&mut self, window: Window, block: Block) {
        let id = window.allocation;
        if let Some(allocation) = self.memory.get_mut(id) {
            allocation.real_address = Some(block.address);
        }
        self.memory.windows.open(window);
        self.blocks.on_the_host.extend((block.space != Space::Device).then_some(id));
        self.blocks.all.insert(id, block);
    }

    fn map(&mut self, block: &Block) -> Outcome<Mapping> {
        let bytes = block.bytes.next_multiple_of(self.page_bytes) as u64;
        let offset_in_shared = self.blocks.shared_bytes_used;
        // A hole after each block ends the search for the pages that the host has touched.
        self.blocks.shared_bytes_used += bytes + self.page_bytes as u64;
        self.process.shared.set_len(self.blocks.shared_bytes_used)?;
        let has_room = self.blocks.on_the_host.len() < MOST_ON_THE_HOST;
        if !has_room || !self.process.map(block.address..block.address + bytes, offset_in_shared)? {
            return Err(over_limit(format!(
                "{MOST_ON_THE_HOST} pinned or managed allocations, or what `ulimit -v` allows"
            )));
        }
        Ok(Mapping { offset_in_shared, bytes, guarded: BTreeMap::new(), is_watched: true })
    }

    pub fn register(&mut self, address: u64, bytes: usize) -> Outcome {
        if address == 0 || bytes == 0 {
            return Err(Failure::Code(Code::INVALID_VALUE));
        }
        let reach = address..address.saturating_add(bytes as u64);
        if self.resolve(reach.start).or(self.resolve(reach.end - 1)).is_some() {
            return Err(Failure::Code(Code::ALREADY_REGISTERED));
        }
        let id = self.new_allocation(Space::Registered, bytes)?;
        self.add_block(Window { reach, start: address, allocation: id }, Block::new(Space::Registered, address, bytes));
        self.describe(id, None);
        Ok(())
    }

    /// `space` is the kind that the call is for. With a stream, the host does not wait.
    pub fn free(&mut self, address: u64, space: Space, stream: Option<u64>) -> Outcome {
        if address == 0 {
            return Ok(());
        }
        let id = match self.block_to_free(address, space) {
            Ok(id) => id,
            Err(_) if space == Space::Registered => return Err(Failure::Code(Code::NOT_REGISTERED)),
            Err(fault) => return Err(self.refuse(Code::INVALID_VALUE, *fault)),
        };
        match stream {
            None => self.wait_for_device()?,
            Some(handle) => {
                let mut footprint = Footprint::default();
                let usage = Usage { allocation: id, direction: Direction::Store, line: 0 };
                footprint.add(usage, ByteSet::of(Some(0..self.blocks.all[&id].bytes)));
                let stream = self.stream(handle)?;
                self.queue(stream, None, footprint);
            }
        }
        self.release(id)
    }

    fn block_to_free(&self, address: u64, space: Space) -> Result<usize, Box<Fault>> {
        let call = &self.caller.name;
        let wrong = |message: String, help: &str| {
            Fault::new(FindingKind::WrongMemory, message, help).at(self.here(), "freed here")
        };
        let Some((pointer, block)) = self.resolve(address) else {
            let help = "memory from malloc goes back to free, and memory from new to delete";
            return Err(wrong(format!("{call} is given a pointer that CUDA did not allocate"), help).into());
        };
        let title = block.title();
        let fault = if block.freed.is_some() {
            let help =
                "free each allocation once. Setting the pointer to nullptr afterwards makes a second call harmless";
            Fault::new(FindingKind::UseAfterFree, format!("{title} is freed a second time"), help)
                .at(self.here(), "freed again here")
        } else if block.allocated.is_none() {
            wrong(
                format!("{call} is given the variable {title}"),
                "a variable lasts as long as the program, so do not free it",
            )
        } else if block.space.freeing_call() != space.freeing_call() {
            let help = format!("free it with {}", block.space.freeing_call());
            wrong(format!("{call} is given {}", block.space.noun()), &help)
        } else if pointer.offset != 0 {
            let message =
                format!("{call} is given a pointer that is {} bytes from the start of {title}", pointer.offset);
            wrong(message, "keep the pointer that the allocation gave, and free that")
        } else {
            return Ok(pointer.allocation);
        };
        Err(self.with_history(fault, block).into())
    }

    fn release(&mut self, id: usize) -> Outcome {
        self.memory.retire(id);
        self.order.forget(id);
        self.repeats.forget(id);
        self.blocks.on_the_host.remove(&id);
        self.blocks.guarded.remove(&id);
        let Some(block) = self.blocks.all.get_mut(&id) else { return Ok(()) };
        block.freed = Some(self.caller.frames.as_slice().into());
        if block.space == Space::Registered {
            self.memory.windows.close(block.address);
        }
        if let Some(mapping) = block.mapping.take() {
            self.process.unmap(block.address..block.address + mapping.bytes)?;
            let flags = FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE;
            // This only gives the pages back early.
            let _ = fallocate(&self.process.shared, flags, mapping.offset_in_shared, mapping.bytes);
        }
        Ok(())
    }

    /// `free` or `delete` was given one of our addresses.
    pub fn free_as_ordinary(&mut self, address: u64) -> Failure {
        let Some((_, block)) = self.resolve(address) else { return Failure::Code(Code::SUCCESS) };
        let message = format!("{} is given to free or delete", block.space.noun());
        let help = format!("free it with {}", block.space.freeing_call());
        let fault = Fault::new(FindingKind::WrongMemory, message, help).at(self.here(), "freed here");
        self.stop_at(self.with_history(fault, block))
    }

    fn allocated_and_alive(&self) -> impl Iterator<Item = (&usize, &Block)> {
        self.blocks.all.iter().filter(|(_, block)| block.allocated.is_some() && block.freed.is_none())
    }

    pub fn free_everything(&mut self) -> Outcome {
        let alive: Vec<usize> = self.allocated_and_alive().map(|(&id, _)| id).collect();
        alive.into_iter().try_for_each(|id| self.release(id))
    }

    /// As `cudaMemoryType` numbers it.
    pub fn type_of_memory(&self, address: u64) -> u64 {
        match self.resolve(address).filter(|(_, block)| block.freed.is_none()).map(|(_, block)| block.space) {
            None => 0,
            Some(Space::Pinned | Space::Registered) => 1,
            Some(Space::Device) => 2,
            Some(Space::Managed) => 3,
        }
    }

    pub fn note_leaks(&mut self) {
        let leaked: Vec<&Block> = self.allocated_and_alive().map(|(_, block)| block).collect();
        let Some(first) = leaked.first() else { return };
        let total = bytes(leaked.iter().map(|block| block.bytes).sum());
        let site = first.allocated.as_ref().and_then(|trace| self.image.site(trace));
        let place = site.map(|site| format!(". It was allocated at {site}")).unwrap_or_default();
        let note = match leaked.len() {
            1 => format!("a leak: {total} of {} were never freed{place}", first.space.noun()),
            count => format!(
                "a leak: {count} allocations, of {total} in all, were never freed. The first is {}{place}",
                first.title()
            ),
        };
        self.journal.note(Topic::Leak, note);
    }

    /// Adds where a block was allocated, and where it was freed.
    pub fn with_history(&self, mut fault: Fault, block: &Block) -> Fault {
        if let Some(freed) = &block.freed {
            fault = fault.after(self.image.site(freed), "it was freed here");
        }
        let what = format!("{} bytes of {}", block.bytes, block.space.noun());
        match &block.allocated {
            Some(trace) => fault.after(self.image.site(trace), format!("{what} are allocated here")),
            None => fault.note(format!("{} is a variable, with {what}", block.title())),
        }
    }

    pub fn memory_limit() -> warpbook::Error {
        warpbook::Error::OverLimit { what: format!("{} of device memory", bytes(limits::MEMORY_BYTES)), line: 0 }
    }
}
