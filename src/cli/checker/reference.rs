//! An exercise's reference.c, built with the host's compiler. Expected values come only from here.

use super::case::{Case, Spec};
use super::expression;
use super::pattern::Comparison;
use crate::cli::host::process;
use crate::cli::host::scratch::Scratch;
use anyhow::{Context, Result};
use libloading::Library;
use std::process::Command;
use warpbook::internal::RawBuffer;

pub struct Reference(Library);

impl Reference {
    pub fn build(spec: &Spec, source: &str) -> Result<Reference> {
        crate::cli::setup::require_cc()?;
        let pass = |(index, argument): (usize, &super::case::Argument)| match argument.len {
            Some(_) => format!("a[{index}]"),
            None => format!("*({}*)a[{index}]", argument.scalar.c_name()),
        };
        let arguments = spec.args.iter().enumerate().map(pass).collect::<Vec<_>>().join(", ");
        let scratch = Scratch::new()?;
        let text = format!(
            "#include <math.h>\n#include <stdint.h>\n#line 1 \"reference.c\"\n{source}\nvoid warpbook_reference(void** a) {{ reference({arguments}); }}\n"
        );
        std::fs::write(scratch.path().join("reference.c"), text)?;
        let mut cc = Command::new("cc");
        cc.current_dir(scratch.path()).args([
            "-std=gnu11",
            "-O2",
            "-ffp-contract=off",
            "-shared",
            "-fPIC",
            "-Wl,--no-undefined",
            "reference.c",
            "-o",
            "reference.so",
            "-lm",
        ]);
        process::output(&mut cc).context("the exercise's reference.c does not build")?;
        // SAFETY: the exercise's author is trusted, as with any program that the learner runs.
        Ok(Reference(unsafe { Library::new(scratch.path().join("reference.so")) }?))
    }

    /// Every argument as it should be after the launch.
    pub fn expected(&self, case: &Case) -> Result<Vec<Vec<u8>>> {
        let mut arguments = case.inputs.clone();
        let mut pointers: Vec<_> = arguments.iter_mut().map(|bytes| bytes.as_mut_ptr()).collect();
        // SAFETY: `build` wrote this function, and each buffer has the length that the exercise states.
        unsafe { self.0.get::<unsafe extern "C" fn(*mut *mut u8)>(b"warpbook_reference")?(pointers.as_mut_ptr()) };
        Ok(arguments)
    }
}

/// The diagnosis code and message for the first output that is wrong.
pub fn compare(
    case: &Case,
    buffers: &[Option<RawBuffer>],
    expected: &[Vec<u8>],
) -> Result<Option<(&'static str, String)>> {
    for (index, argument) in case.spec.args.iter().enumerate() {
        let (Some(buffer), true) = (&buffers[index], argument.output) else { continue };
        let got = buffer.to_vec()?;
        let decode = |bytes: &[u8]| {
            bytes.chunks(argument.scalar.bytes()).map(|value| argument.scalar.decode(value)).collect::<Vec<_>>()
        };
        let mut unwritten = buffer.unwritten()?;
        if argument.starts_distinct() || got == case.inputs[index] {
            // An output that is also an input starts set. What still holds its first value was left alone.
            let width = argument.scalar.bytes();
            unwritten =
                got.chunks(width).zip(case.inputs[index].chunks(width)).map(|(now, first)| now == first).collect();
        }
        let comparison = Comparison {
            name: &argument.name,
            got: decode(&got),
            want: decode(&expected[index]),
            unwritten,
            relative: argument.tolerance,
            absolute: argument.absolute,
            scalar: argument.scalar,
            columns: argument
                .columns
                .as_ref()
                .map(|columns| expression::whole(columns, case.variables))
                .transpose()?
                .map(|columns| columns.max(1) as usize),
            grid: case.grid,
        };
        if let Some(wrong) = comparison.diagnose() {
            return Ok(Some(wrong));
        }
    }
    Ok(None)
}
