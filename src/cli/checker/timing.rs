//! Runs a passing kernel at full size on a real GPU, in a process of its own.

use super::Verdict;
use super::case::{Case, Library};
use super::judge::{self, Question};
use super::reference::{self, Reference};
use crate::cli::host::process;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use warpbook::internal::{RawBuffer, raw, significant};
use warpbook::{Error, Gpu, MathMode};

#[derive(Clone, Serialize, Deserialize)]
pub struct Timing {
    pub card: String,
    pub case: String,
    pub answer_ms: f64,
    pub solution_ms: f64,
    pub library: Option<(String, f64)>,
}

impl std::fmt::Display for Timing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Measured on {}, with {}:", self.card, self.case)?;
        let rows = [("your kernel", self.answer_ms), ("the solution", self.solution_ms)]
            .into_iter()
            .chain(self.library.iter().map(|(name, ms)| (name.as_str(), *ms)));
        rows.into_iter().try_for_each(|(name, ms)| write!(f, "\n  {name}: {} ms", significant(ms)))
    }
}

pub fn serve() -> Result<()> {
    process::answer(|question: Question| match time(&question) {
        Err(error) if matches!(error.downcast_ref(), Some(Error::Crashed(_))) => {
            Ok(Verdict::fail("crashed", "It passed on the simulator, but failed at full size.").with_detail(error))
        }
        other => other,
    })
}

fn time(question: &Question) -> Result<Verdict> {
    let spec = question.exercise.about.kernel.as_ref().context("it is not a kernel exercise")?;
    let Some(full) = &spec.full else { return Ok(Verdict::pass("")) };
    let (gpu, case) = (Gpu::open_index(0)?, Case::new(spec, full, question.seed)?);
    let expected = Reference::build(spec, &question.exercise.judge)?.expected(&case)?;
    let bytes = case.inputs.iter().map(Vec::len).sum();
    let median_ms = |work: &mut dyn FnMut() -> warpbook::Result<()>| {
        raw::median_ms(&gpu, bytes, work)?.context("the device gave no time")
    };
    let mut times_ms = Vec::new();
    for text in [&question.source, &question.exercise.solution] {
        let kernel = match judge::compile(&gpu, spec, text)? {
            Ok((kernel, _)) => kernel,
            Err(verdict) => return Ok(verdict),
        };
        let buffers = case.upload(&gpu)?;
        case.launch(raw::launch, &kernel, &buffers)?;
        if let Some((code, how)) = reference::compare(&case, &buffers, &expected)? {
            anyhow::ensure!(times_ms.is_empty(), "the exercise's own solution is wrong at full size: {how}");
            return Ok(Verdict::fail(
                code,
                format!("It passed on the simulator. But on {}, with {}, {how}", gpu.name(), case.describe()),
            ));
        }
        times_ms.push(median_ms(&mut || case.launch(raw::launch, &kernel, &buffers))?);
    }
    let buffers = case.upload(&gpu)?;
    let library = match spec.library {
        None => None,
        Some(Library::Copy) => {
            let (index, from) = buffers
                .iter()
                .enumerate()
                .find_map(|(index, buffer)| Some((index, buffer.as_ref()?)))
                .context("there is no buffer to copy")?;
            let to = RawBuffer::new(&gpu, from.scalar, from.bytes / from.scalar.bytes())?;
            Some((format!("a device copy of {}", spec.args[index].name), median_ms(&mut || to.copy_from(from))?))
        }
        Some(Library::Sgemm) => {
            let needs = "`sgemm` needs variables m, n and k, and buffers a, b and c";
            let buffer = |name| {
                buffers[spec.args.iter().position(|argument| argument.name == name).context(needs)?]
                    .as_ref()
                    .context(needs)
            };
            let size = |name: &str| full.get(name).map(|&size| size as usize).context(needs);
            let (sizes, a, b, c) = ([size("m")?, size("n")?, size("k")?], buffer("a")?, buffer("b")?, buffer("c")?);
            // The answer's own time is still worth having on a node with no cuBLAS.
            let time = gpu.blas(MathMode::Fp32).ok().map(|blas| {
                raw::row_major_sgemm(&blas, sizes, a, b, c)
                    .map_err(Into::into)
                    .and_then(|()| median_ms(&mut || raw::row_major_sgemm(&blas, sizes, a, b, c)))
            });
            time.transpose()?.map(|ms| ("cuBLAS in FP32".into(), ms))
        }
    };
    let timing =
        Timing { card: gpu.name(), case: case.describe(), answer_ms: times_ms[0], solution_ms: times_ms[1], library };
    Ok(Verdict { timing: Some(timing), ..Verdict::pass("") })
}
