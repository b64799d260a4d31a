//! The running program, as its stand-in lets us reach it: its requests, its memory and its pages.

use super::protocol::{Code, OrderKind, Request};
use crate::cli::host::process::tied;
use crate::cli::setup::nvcc::LINK_VARIABLE;
use anyhow::Context;
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::io::{FdFlags, fcntl_setfd};
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Result, Write};
use std::ops::Range;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};

const WORDS_PER_ORDER: usize = 8;

/// What the host may do with a page, as `mprotect` numbers it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Protection {
    Nothing = 0,
    Read = 1,
    ReadAndWrite = 3,
}

/// A block from `malloc` or `new`.
pub struct HeapBlock {
    pub start: u64,
    pub bytes: u64,
    /// The instruction that allocated it.
    pub caller: u64,
}

pub struct Process {
    from: BufReader<UnixStream>,
    to: BufWriter<UnixStream>,
    /// Holds pinned and managed memory. The program maps parts of it.
    pub shared: File,
    pub id: u32,
}

impl Process {
    pub fn start(command: &mut Command) -> anyhow::Result<(Process, Child)> {
        let (ours, theirs) = UnixStream::pair()?;
        let shared = File::from(memfd_create("warpbook", MemfdFlags::empty())?);
        fcntl_setfd(theirs.as_fd(), FdFlags::empty())?;
        command.env(LINK_VARIABLE, format!("{},{}", theirs.as_raw_fd(), shared.as_raw_fd()));
        let child =
            tied(command).spawn().with_context(|| format!("cannot start {}", command.get_program().display()))?;
        let process =
            Process { from: BufReader::new(ours.try_clone()?), to: BufWriter::new(ours), shared, id: child.id() };
        Ok((process, child))
    }

    /// `None` when the program has ended.
    pub fn next_request(&mut self) -> Result<Option<Request>> {
        self.to.flush()?;
        let mut line = String::new();
        self.from.read_line(&mut line)?;
        Ok(if line.ends_with('\n') { Some(serde_json::from_str(&line)?) } else { None })
    }

    fn order(&mut self, kind: OrderKind, words: &[u64]) -> Result<()> {
        let mut order = [0; WORDS_PER_ORDER];
        order[0] = kind as u64;
        order[1..=words.len()].copy_from_slice(words);
        self.to.write_all(bytemuck::bytes_of(&order))
    }

    fn receive(&mut self, bytes: &mut [u8]) -> Result<()> {
        self.to.flush()?;
        self.from.read_exact(bytes)
    }

    fn word(&mut self) -> Result<u64> {
        let mut word = [0; 8];
        self.receive(&mut word)?;
        Ok(u64::from_ne_bytes(word))
    }

    pub fn answer(&mut self, code: Code, values: &[u64]) -> Result<()> {
        self.order(OrderKind::Done, &[&[code.0], values].concat())
    }

    /// Returns whether the program has all of that memory.
    pub fn read(&mut self, address: u64, into: &mut [u8]) -> Result<bool> {
        self.order(OrderKind::Read, &[address, into.len() as u64])?;
        self.receive(into)?;
        Ok(self.word()? != 0)
    }

    /// Returns whether the program has all of that memory, and may write it.
    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Result<bool> {
        self.order(OrderKind::Write, &[address, bytes.len() as u64])?;
        self.to.write_all(bytes)?;
        Ok(self.word()? != 0)
    }

    /// For memory that the stand-in or the compiler vouches for.
    pub fn bytes(&mut self, address: u64, length: usize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        self.read(address, &mut bytes)?;
        Ok(bytes)
    }

    pub fn text(&mut self, address: u64, length: usize) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes(address, length)?).into())
    }

    pub fn print(&mut self, text: &str) -> Result<()> {
        self.order(OrderKind::Print, &[0, text.len() as u64])?;
        self.to.write_all(text.as_bytes())
    }

    /// Returns whether the system allowed it.
    pub fn map(&mut self, addresses: Range<u64>, offset_in_shared: u64) -> Result<bool> {
        self.order(OrderKind::Map, &[addresses.start, addresses.end - addresses.start, offset_in_shared])?;
        Ok(self.word()? != 0)
    }

    pub fn unmap(&mut self, addresses: Range<u64>) -> Result<()> {
        self.order(OrderKind::Unmap, &[addresses.start, addresses.end - addresses.start])
    }

    pub fn protect(&mut self, addresses: Range<u64>, protection: Protection) -> Result<()> {
        self.order(OrderKind::Protect, &[addresses.start, addresses.end - addresses.start, protection as u64])
    }

    pub fn heap_block_at(&mut self, address: u64) -> Result<Option<HeapBlock>> {
        self.order(OrderKind::FindInHeap, &[address])?;
        let block = HeapBlock { start: self.word()?, bytes: self.word()?, caller: self.word()? };
        Ok((block.start != 0).then_some(block))
    }

    /// Whether the address is in any of its mappings.
    pub fn has(&self, address: u64) -> bool {
        let holds_it = |line: &str| {
            let mut bounds = line.split(['-', ' ']).map(|number| u64::from_str_radix(number, 16).ok());
            Some((bounds.next()??..bounds.next()??).contains(&address))
        };
        let mappings = std::fs::read_to_string(format!("/proc/{}/maps", self.id)).unwrap_or_default();
        mappings.lines().any(|line| holds_it(line) == Some(true))
    }

    /// It flushes what it has printed, and exits.
    pub fn stop(&mut self) -> Result<()> {
        self.order(OrderKind::Exit, &[])?;
        self.to.flush()
    }
}
