//! Buffers as NumPy files.

use crate::cli::host::files;
use anyhow::{Context, Result, bail, ensure};
use npyz::{DType, NpyHeader, Order, WriterBuilder};
use std::io::{BufReader, Read};
use std::path::Path;
use warpbook::Gpu;
use warpbook::internal::{RawBuffer, Scalar};

/// Such as `f4`. NumPy has no bfloat16, so that is saved as its bits.
fn code(scalar: Scalar) -> String {
    let scalar = if scalar == Scalar::Bf16 { Scalar::U16 } else { scalar };
    format!("{}{}", &scalar.rust_name()[..1], scalar.bytes())
}

pub fn read(gpu: &Gpu, path: &Path) -> Result<RawBuffer> {
    let read = || {
        let mut file = BufReader::new(std::fs::File::open(path)?);
        let header = NpyHeader::from_reader(&mut file)?;
        let DType::Plain(kind) = header.dtype() else { bail!("it holds records, not plain numbers") };
        let kind = kind.to_string().replace("b1", "u1");
        let scalar = Scalar::ALL
            .into_iter()
            .find(|&scalar| code(scalar) == kind[1..])
            .with_context(|| format!("its type, {kind}, is not one that a buffer can hold"))?;
        ensure!(
            header.order() == Order::C || header.shape().len() < 2,
            "it is in Fortran order: save numpy.ascontiguousarray(array)"
        );
        let buffer = RawBuffer::to_fill(
            gpu,
            scalar,
            header.shape().iter().fold(1usize, |length, &size| length.saturating_mul(size as usize)),
        )?;
        let mut bytes = vec![0; buffer.bytes];
        file.read_exact(&mut bytes).context("it is cut short")?;
        if kind.starts_with('>') {
            bytes.chunks_mut(scalar.bytes()).for_each(<[u8]>::reverse);
        }
        buffer.adopt(bytes)?;
        Ok(buffer)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

pub fn write(path: &Path, buffer: &RawBuffer) -> Result<()> {
    let (mut file, width) = (Vec::new(), buffer.scalar.bytes());
    let kind = DType::Plain(format!("{}{}", if width == 1 { "|" } else { "<" }, code(buffer.scalar)).parse()?);
    npyz::WriteOptions::new_header_only()
        .dtype(kind)
        .shape(&[(buffer.bytes / width) as u64])
        .writer(&mut file)
        .write_header_only()?;
    file.extend(buffer.to_vec()?);
    files::write(path, file)
}
