//! The .cu file that is launched, and what only its compiler knows about the kernel.

use crate::cli::host::files;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use warpbook::Gpu;
use warpbook::internal::{RawBuffer, Scalar, Source, Value, decode, raw};

const PACKER: &str = "__warpbook_pack";

pub struct KernelFile {
    name: String,
    text: String,
    /// Where its own headers are.
    folder: Option<PathBuf>,
}

/// One parameter of one kernel, whose type is a struct.
pub struct StructParameter<'a> {
    pub kernel: &'a str,
    pub index: usize,
    pub bytes: usize,
}

impl KernelFile {
    pub fn read(path: &Path) -> Result<KernelFile> {
        Ok(KernelFile {
            name: path.file_name().unwrap_or_default().to_string_lossy().into(),
            text: decode(&files::read_bytes(path, files::MAX_SOURCE_BYTES)?),
            folder: std::path::absolute(path)?.parent().map(PathBuf::from),
        })
    }

    pub fn source(&self) -> Result<Source> {
        self.source_of(&self.text)
    }

    fn source_of(&self, text: &str) -> Result<Source> {
        Ok(Source::new(&self.name, text, self.folder.as_deref())?)
    }

    /// The bytes of a struct such as `{1.5,3}`. Its layout is the compiler's business, so a small kernel writes it out.
    pub fn pack(&self, parameter: &StructParameter, fields: &str) -> Result<Vec<u8>> {
        let StructParameter { kernel, index, bytes } = *parameter;
        let value = format!("decltype(__warpbook::argument<{index}>(&{kernel})) value = {fields};");
        let packer = format!("__global__ void {PACKER}(void* out) {{ {value} memcpy(out, &value, sizeof value); }}");
        let source = self.source_of(&format!("{}\n{packer}", self.text))?;

        let gpu = Gpu::simulator();
        let packer = raw::compile(&gpu, &source, PACKER, true).context("the values do not suit the struct")?.kernel;
        let out = RawBuffer::holding(&gpu, Scalar::U8, &vec![0; bytes])?;
        raw::launch(&packer, [1; 3], [1; 3], &[Value::Buffer { buffer: &out, mutable: true }])?;
        Ok(out.to_vec()?)
    }
}
