//! CUDA C++ to cubin or PTX, with each kernel's true signature.

mod headers;
mod library;
mod log;
mod outline;
mod shapes;
mod signature;
mod tokens;

use crate::device::code::{Parameter, Resources};
use crate::report::error::{Error, Result};
use crate::report::listing::Listing;
use crate::sim::Hints;
use headers::Headers;
pub use headers::clean;
use library::{Built, Nvrtc};
use outline::Outline;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const MAX_SOURCE_BYTES: usize = 1 << 20;
/// The simulator stands for one architecture, so that a verdict is the same everywhere.
pub const SIMULATED_ARCHITECTURE: u32 = 80;

/// A whole program may take a few tries, each with less of its host code.
const MOST_ATTEMPTS: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    /// Unoptimised PTX, because the optimiser deletes some bugs.
    Debug,
    Optimised,
    Cubin {
        architecture: u32,
        driver_major: Option<i32>,
    },
}

/// A file of CUDA C++.
#[derive(Clone, Debug)]
pub struct Source {
    /// The file name that messages show.
    pub name: String,
    pub text: Arc<str>,
    headers: Arc<Headers>,
    outline: Arc<Outline>,
}

pub struct Compiled {
    pub image: Vec<u8>,
    /// The kernel's symbol.
    pub entry: String,
    pub parameters: Vec<Parameter>,
    pub warnings: String,
    pub hints: Hints,
    pub resources: Resources,
}

/// The version of the NVRTC that the simulator would use.
pub fn nvrtc_version() -> Result<(i32, i32)> {
    nvrtc_version_for(SIMULATED_ARCHITECTURE, None)
}

/// The version of the NVRTC that suits a card, such as 70 for sm_70, and its driver's CUDA.
pub fn nvrtc_version_for(architecture: u32, driver_major: Option<i32>) -> Result<(i32, i32)> {
    Ok(Nvrtc::find(architecture, driver_major)?.version)
}

/// Loads the simulator's NVRTC, and returns the folders of its headers.
pub fn nvrtc_folders() -> Result<Vec<PathBuf>> {
    Ok(Nvrtc::find(SIMULATED_ARCHITECTURE, None)?.includes.clone())
}

impl Source {
    /// `folder` is searched for the file's own headers.
    pub fn new(name: &str, text: &str, folder: Option<&Path>) -> Result<Source> {
        if text.len() > MAX_SOURCE_BYTES {
            return Err(Error::other(format!("{name} has {} bytes, and the limit is {MAX_SOURCE_BYTES}", text.len())));
        }
        let (text, mut headers) = (clean(text), Headers::default());
        let outline = outline::outline(&text, &mut |header| headers.admit(header, &text, folder));
        Ok(Source { name: name.into(), text: text.into(), headers: Arc::new(headers), outline: Arc::new(outline) })
    }

    pub(crate) fn listing(&self) -> Listing {
        Listing { name: self.name.clone(), text: self.text.clone() }
    }

    /// The kernels that it defines. Templates have no arguments here.
    pub fn kernel_names(&self) -> Vec<&str> {
        self.outline.kernels.iter().map(|kernel| kernel.name.as_str()).collect()
    }

    /// Whether it has a type that is aligned to more than its members are.
    pub(crate) fn has_wide_types(&self) -> bool {
        tokens::names_wide_type(&self.outline.device_code)
    }

    pub fn host_code_note(&self) -> Option<String> {
        let skipped = &self.outline.skipped;
        (!skipped.is_empty()).then(|| format!("the host code in {} was skipped: {}", self.name, skipped.join(", ")))
    }

    /// Compiles for the messages alone, and returns the warnings.
    pub fn check(&self) -> Result<String> {
        let built = self.build(Target::Optimised, &[]).map_err(|error| self.with_notes(error))?;
        Ok(self.messages(&built.log))
    }

    /// The machine code of every kernel, for a card that need not be here.
    pub fn cubin(&self, architecture: u32) -> Result<Vec<u8>> {
        Ok(self.build(Target::Cubin { architecture, driver_major: None }, &[])?.image.unwrap_or_default())
    }

    pub(crate) fn compile(&self, kernel: &str, target: Target) -> Result<Compiled> {
        if let (Some(line), Target::Debug | Target::Optimised) = (self.outline.tensor_cores, target) {
            return Err(Error::Unsupported { what: "tensor cores (wmma, from mma.h)".into(), line });
        }
        let (stem, arguments) = kernel.split_at(kernel.find('<').unwrap_or(kernel.len()));
        let (declared, given) = (self.outline.find(stem.trim()), kernel);
        let kernel = &match declared {
            // Its template arguments may all have defaults.
            Some(found) if found.is_template && arguments.is_empty() => format!("{}<>", found.name),
            Some(found) => format!("{}{arguments}", found.name),
            None => kernel.to_owned(),
        };
        let probe = format!("__warpbook::probe<decltype(__warpbook::describe(&{kernel}))>");
        let mut built = self.build(target, &[kernel.into(), probe.clone()]);
        if matches!(&built, Err(Error::Compile(log)) if log.contains(log::NAME_TABLE)) {
            // A kernel called `norm` or `max` shares its name with a built-in function.
            built = self.build(target, &[format!("(decltype(__warpbook::pointer(&{kernel})))&{kernel}"), probe]);
        }
        let built = built.map_err(|error| match error {
            Error::Compile(log) if log.starts_with(log::NAME_TABLE) => {
                self.no_such_kernel(given, declared.is_some_and(|found| found.is_template))
            }
            other => self.with_notes(other),
        })?;
        let code = &self.outline.device_code;
        let [entry, probe] = <[String; 2]>::try_from(built.lowered_names).unwrap_or_default();
        Ok(Compiled {
            image: built.image.unwrap_or_default(),
            parameters: signature::parameters(&probe, declared.map_or(&[], |declared| &declared.parameters)),
            warnings: built.added.iter().fold(self.messages(&built.log), |log, added| log.replace(added, "")),
            hints: Hints {
                suspects: if target == Target::Debug {
                    log::suspects(&built.log, self.compiled_name())
                } else {
                    Vec::new()
                },
                subscripts: tokens::constant_subscripts(code),
                traps_mean_grid_barrier: code.contains("this_grid") && !code.contains("trap"),
            },
            resources: log::resources(&built.log, &entry),
            entry,
        })
    }

    /// The name as NVRTC gets it. PTX would escape anything unusual.
    pub(crate) fn compiled_name(&self) -> &str {
        let plain = self.name.chars().all(|next| next.is_ascii_alphanumeric() || "._-".contains(next));
        if plain { &self.name } else { "kernel.cu" }
    }

    fn messages(&self, log: &str) -> String {
        log::messages(log).replace(&format!("{}(", self.compiled_name()), &format!("{}(", self.name))
    }

    fn build(&self, target: Target, expressions: &[String]) -> Result<Built> {
        let (architecture, driver_major, flag) = match target {
            Target::Debug => (SIMULATED_ARCHITECTURE, None, "-G"),
            Target::Optimised => (SIMULATED_ARCHITECTURE, None, "-lineinfo"),
            Target::Cubin { architecture, driver_major } => (architecture, driver_major, "--ptxas-options=-v"),
        };
        let (nvrtc, cubin) = (Nvrtc::find(architecture, driver_major)?, matches!(target, Target::Cubin { .. }));
        // Warning 47 is of NVIDIA's headers defining the prelude's macros again.
        let mut options =
            ["-std=c++17", "-default-device", "--device-int128", "-diag-suppress=47", flag].map(String::from).to_vec();
        options.push(format!("-arch={}_{architecture}", if cubin { "sm" } else { "compute" }));
        options.extend(nvrtc.includes.iter().map(|folder| format!("-I{}", folder.display())));
        let (mut code, mut first_log) = (self.outline.device_code.clone(), None);
        for _ in 0..MOST_ATTEMPTS {
            let build =
                |code: &str| nvrtc.build(self.compiled_name(), code, &self.headers.texts, &options, expressions, cubin);
            let shaped = (target == Target::Debug).then(|| shapes::declare(&code));
            if let Some((text, added)) = shaped.filter(|(_, added)| !added.is_empty())
                && let built @ Built { image: Some(_), .. } = build(&text)?
            {
                return Ok(Built { added, ..built });
            }
            let built = build(&code)?;
            if built.image.is_some() {
                return Ok(built);
            }
            let messages = self.messages(&built.log);
            // If what was blanked was not host code after all, the first errors are the true ones.
            first_log = first_log.filter(|_| !messages.starts_with(log::NAME_TABLE)).or(Some(messages));
            let Some(less) = self.outline.without_doubts_on(&code, &log::error_lines(&built.log, self.compiled_name()))
            else {
                break;
            };
            code = less;
        }
        Err(Error::Compile(first_log.unwrap_or_default()))
    }

    fn with_notes(&self, error: Error) -> Error {
        let Error::Compile(log) = error else { return error };
        let (dropped, is_undefined) = (&self.headers.dropped, log.contains("is undefined"));
        let legacy = ["__shfl", "__shfl_up", "__shfl_down", "__shfl_xor", "__ballot", "__any", "__all"];
        let notes = [
            self.host_code_note().map(|note| format!("{note}. A function that a kernel calls needs __device__")),
            (is_undefined && !dropped.is_empty()).then(|| {
                format!("these headers were skipped, and only C's common names stand in: {}", dropped.join(", "))
            }),
            legacy.iter().find(|name| log.contains(&format!("\"{name}\""))).map(|name| {
                format!("since Volta, {name}(...) is {name}_sync(0xffffffff, ...), where the mask names the lanes")
            }),
        ];
        Error::Compile(notes.into_iter().flatten().fold(log, |log, note| format!("{log}\nnote: {note}")))
    }

    pub(crate) fn no_such_kernel(&self, kernel: &str, is_template: bool) -> Error {
        Error::Arguments(match (is_template, self.kernel_names().join(", ")) {
            (true, _) => format!(
                "`{kernel}` does not name one instance of that template: give all its arguments, as in name<32>"
            ),
            (_, names) if names.is_empty() => {
                format!("{} has no kernel `{kernel}`, nor any other: a kernel starts with __global__ void", self.name)
            }
            (_, names) => format!("{} has no kernel `{kernel}`. It has: {names}", self.name),
        })
    }
}
