//! A built program's debug information: from its instructions to lines of its source, and from
//! addresses to its variables.
//!
//! It only improves findings. A program that was stripped, or that cannot be read, has none.

mod files;
mod variables;

pub use files::Files;
pub use variables::Variable;

use anyhow::{Context as _, Result};
use gimli::{Dwarf, EndianSlice, LittleEndian};
use object::{Object, ObjectSection, ObjectSegment};
use serde::Deserialize;
use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;
use variables::Variables;
use warpbook::internal::runtime::Site;

type Reader = EndianSlice<'static, LittleEndian>;

/// A call in progress in the running program.
#[derive(Clone, Copy, Deserialize)]
pub struct Frame {
    pub instruction: u64,
    /// Its variables lie at offsets from this.
    pub base: u64,
}

pub struct Image {
    pub files: Files,
    /// How far the running program is from the addresses in its file.
    pub load_address: u64,
    object: object::File<'static>,
    dwarf: Arc<Dwarf<Reader>>,
    lines: OnceCell<Option<addr2line::Context<Reader>>>,
    variables: OnceCell<Variables>,
}

/// The instruction of the learner's own code that a call came from.
struct Origin {
    site: Site,
    instruction: u64,
}

impl Image {
    pub fn open(executable: &Path) -> Result<Image> {
        let cannot_read = || format!("cannot read {}", executable.display());
        // It is needed until this process ends.
        let bytes = &*std::fs::read(executable).with_context(cannot_read)?.leak();
        let object = object::File::parse(bytes).map_err(anyhow::Error::msg).with_context(cannot_read)?;
        let Ok(dwarf) = Dwarf::load(|id| {
            let data = object.section_by_name(id.name()).and_then(|section| section.data().ok());
            Ok::<_, std::convert::Infallible>(Reader::new(data.unwrap_or_default(), LittleEndian))
        });
        Ok(Image {
            files: Files::as_of(executable.metadata()?.modified()?),
            load_address: 0,
            object,
            dwarf: Arc::new(dwarf),
            lines: OnceCell::new(),
            variables: OnceCell::new(),
        })
    }

    /// The innermost line of the learner's own among these calls.
    pub fn site(&self, frames: &[Frame]) -> Option<Site> {
        Some(self.origin(frames)?.site)
    }

    fn origin(&self, frames: &[Frame]) -> Option<Origin> {
        frames.iter().find_map(|frame| {
            let instruction = frame.instruction.checked_sub(self.load_address)?;
            Some(Origin { site: self.site_of(instruction)?, instruction })
        })
    }

    /// One instruction has several lines if a call was inlined.
    fn site_of(&self, instruction: u64) -> Option<Site> {
        let lines = self.lines.get_or_init(|| addr2line::Context::from_arc_dwarf(self.dwarf.clone()).ok());
        let mut calls = lines.as_ref()?.find_frames(instruction).skip_all_loads().ok()?;
        while let Some(call) = calls.next().ok()? {
            if let Some(addr2line::Location { file: Some(path), line: Some(line @ 1..), .. }) = call.location
                && let Some(file) = self.files.learners(Path::new(path))
            {
                return Some(Site { file, line });
            }
        }
        None
    }

    /// The learner's variable that holds this address: a global one, or one of these calls'.
    pub fn variable_at(&self, address: u64, frames: &[Frame]) -> Option<Variable> {
        let variables = self.variables.get_or_init(|| Variables::read(&self.dwarf, &self.files));
        variables.at(address, frames, self.load_address)
    }

    /// Whether the learner's code tests or keeps what this call returns, and does not drop it.
    ///
    /// The result comes back in `eax`, so the next instruction tells. Other processors always say no.
    pub fn uses_result(&self, frames: &[Frame]) -> bool {
        const LOOKED_AT: u64 = 8;
        let next = self.origin(frames).map(|origin| origin.instruction + 1);
        let code =
            next.and_then(|next| self.object.segments().find_map(|part| part.data_range(next, LOOKED_AT).ok()?));
        cfg!(target_arch = "x86_64") && code.is_some_and(reads_eax)
    }
}

fn reads_eax(code: &[u8]) -> bool {
    match code {
        // `add rsp, N` drops the arguments that were on the stack.
        [0x48, 0x83, 0xc4, _, rest @ ..] => reads_eax(rest),
        // A prefix that widens only the other operand.
        [0x41, rest @ ..] => reads_eax(rest),
        // `test`, `mov` or `cmp` of a register, and then `cmp` with a number.
        [0x85 | 0x89 | 0x39, operands, ..] => operands >> 3 & 7 == 0,
        [0x83, 0xf8, ..] | [0x3d, ..] => true,
        _ => false,
    }
}
