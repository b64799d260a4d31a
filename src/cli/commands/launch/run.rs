//! Compiles the kernel and launches it.
//!
//! The first launch looks for faults. On the simulator, a launch without any is repeated from the
//! same start, to count what it costs.

use super::argument::{self, Given, Word};
use super::source::{KernelFile, StructParameter};
use super::{Arguments, npy};
use crate::cli::host::streams::TakenStdout;
use crate::cli::setup::Setup;
use anyhow::{Context, Result, bail};
use std::path::Path;
use warpbook::internal::raw::{self, Simulated};
use warpbook::internal::{Parameter, Value};
use warpbook::{Analysis, Gpu, Kernel};

pub struct Launched {
    pub device: String,
    pub simulated: Simulated,
    pub analysis: Option<Analysis>,
}

pub fn launch(arguments: &Arguments) -> Result<Launched> {
    let file = KernelFile::read(&arguments.file)?;
    let source = file.source()?;
    Setup::in_terminal().nvidia()?;
    let gpu = Gpu::open()?;
    let raw::Loaded { kernel, warnings } = raw::compile(&gpu, &source, &arguments.kernel, arguments.fast)?;
    let kernel = kernel.with_shared(arguments.shared);
    let call = Call { arguments, file: &file, parameters: raw::parameters(&kernel) };
    call.require_a_word_for_each_parameter()?;
    let mut simulated = call.run(&gpu, &kernel)?;

    let mut analysis = None;
    if !gpu.is_simulator() {
        simulated.notes.push("a GPU reports few faults, and gives no counters. For both, use --device sim".into());
    } else if !simulated.notes.is_empty() {
        simulated.notes.push("nothing was counted: use a smaller launch for that".into());
    } else if !arguments.fast && simulated.report.is_none() {
        // A new simulator, so that the `__device__` variables are fresh too.
        let gpu = Gpu::simulator();
        let kernel = raw::compile(&gpu, &source, &arguments.kernel, true)?.kernel;
        let given = call.prepare(&gpu)?;
        match raw::count(&kernel.with_shared(arguments.shared), arguments.grid, arguments.block, &values(&given)) {
            Ok(counted) => analysis = Some(counted),
            Err(why) => simulated.notes.push(format!("nothing was counted: {why}")),
        }
    }
    simulated.notes.append(&mut simulated.remarks);
    simulated.notes.extend(source.host_code_note());
    if !warnings.is_empty() {
        simulated.notes.push(warnings);
    }
    Ok(Launched { device: gpu.name(), simulated, analysis })
}

/// The command line, beside the kernel that it calls.
struct Call<'a> {
    arguments: &'a Arguments,
    file: &'a KernelFile,
    parameters: &'a [Parameter],
}

impl Call<'_> {
    fn require_a_word_for_each_parameter(&self) -> Result<()> {
        let wanted = self.parameters.len();
        let given = self.arguments.arguments.len();
        if wanted == given {
            return Ok(());
        }
        let declarations: Vec<&str> = self.parameters.iter().map(|parameter| parameter.declaration.as_str()).collect();
        let signature = format!("{}({})", self.arguments.kernel, declarations.join(", "));
        let complaint = format!("{signature} takes {wanted} arguments, but was given {given} after --");
        bail!(warpbook::Error::Arguments(complaint))
    }

    fn run(&self, gpu: &Gpu, kernel: &Kernel) -> Result<Simulated> {
        let arguments = self.arguments;
        let given = self.prepare(gpu)?;
        // On a real GPU, printf goes straight to our stdout, which must hold only the JSON.
        let stdout = if arguments.json && !gpu.is_simulator() { Some(TakenStdout::take()?) } else { None };
        let launched = raw::launch_quietly(kernel, arguments.grid, arguments.block, &values(&given));
        if let Some(stdout) = stdout {
            stdout.restore()?;
        }
        let simulated = launched?;
        if let Some(folder) = &arguments.save {
            save_buffers(&given, folder)?;
        }
        Ok(simulated)
    }

    /// The same values every time.
    fn prepare(&self, gpu: &Gpu) -> Result<Vec<Given>> {
        let mut given = Vec::new();
        for (index, parameter) in self.parameters.iter().enumerate() {
            let place = || format!("argument {} of {}, `{}`", index + 1, self.arguments.kernel, parameter.declaration);
            given.push(self.prepare_one(gpu, index).with_context(place)?);
        }
        Ok(given)
    }

    fn prepare_one(&self, gpu: &Gpu, index: usize) -> Result<Given> {
        let parameter = &self.parameters[index];
        Ok(match Word::read(self.arguments.arguments[index].trim())? {
            Word::Number(value) => Given::Plain(value),
            Word::Buffer { fill, length } => {
                let seed = index as u64 + 1;
                Given::Buffer(argument::buffer(gpu, parameter, fill, length, seed)?)
            }
            Word::NumpyFile(path) => Given::Buffer(npy::read(gpu, path)?),
            Word::Struct(fields) => {
                let parameter = StructParameter { kernel: &self.arguments.kernel, index, bytes: parameter.bytes };
                Given::Plain(Value::Bytes(self.file.pack(&parameter, fields)?))
            }
        })
    }
}

fn values(given: &[Given]) -> Vec<Value<'_>> {
    given.iter().map(Given::value).collect()
}

fn save_buffers(given: &[Given], folder: &Path) -> Result<()> {
    for (index, argument) in given.iter().enumerate() {
        if let Given::Buffer(buffer) = argument {
            npy::write(&folder.join(format!("arg{index}.npy")), buffer)?;
        }
    }
    Ok(())
}
