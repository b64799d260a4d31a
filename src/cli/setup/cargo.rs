//! How cargo builds for cells.
//!
//! Set-up builds the library once, and every session starts from a copy of that build. Cargo reuses
//! it only if the two are configured alike, so both take their settings from here. Where cargo puts
//! things differs between its releases, so every path comes from its JSON messages.

use super::toolchain::Toolchain;
use crate::cli::host::files;
use anyhow::{Context, Result};
use cargo_metadata::{Artifact, Message};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::DLL_EXTENSION;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// evcxr builds in a folder of this name beside its manifest, whatever `build.build-dir` says.
pub const TARGET: &str = "target";

/// The starts of the names of variables that would make cargo build everything again.
const UNWANTED: [&str; 11] = [
    "CUDA",
    "CUTENSOR",
    "CUDNN",
    "CONDA_PREFIX",
    "CARGO_PROFILE_",
    "CARGO_ENCODED_",
    "CARGO_INCREMENTAL",
    "CARGO_BUILD_TARGET",
    "RUSTC_W",
    UNSTABLE[0],
    UNSTABLE[1],
];
/// Those that turn on cargo's unstable features. Sessions get the values that set-up had.
const UNSTABLE: [&str; 2] = ["RUSTC_BOOTSTRAP", "CARGO_UNSTABLE_"];

/// Crates that take long to optimise and gain nothing from it: they run in the compiler, or seldom.
const UNOPTIMISED: [&str; 19] = [
    "annotate-snippets",
    "cpp_demangle",
    "cudarc",
    "darling",
    "darling_core",
    "darling_macro",
    "multiversion-macros",
    "nvml-wrapper",
    "nvml-wrapper-sys",
    "plotters",
    "plotters-backend",
    "plotters-svg",
    "proc-macro2",
    "quote",
    "serde_derive",
    "syn",
    "thiserror-impl",
    "wrapcenum-derive",
    "zerocopy-derive",
];

pub type Variables = BTreeMap<String, String>;

pub fn variables_starting(starts: &[&str]) -> impl Iterator<Item = String> {
    let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    names.filter(|name| starts.iter().any(|start| name.starts_with(start)))
}

pub fn unstable_variables() -> Variables {
    variables_starting(&UNSTABLE).filter_map(|name| Some((name.clone(), std::env::var(name).ok()?))).collect()
}

/// What to change in the shell's environment before cargo runs.
pub struct Environment {
    pub remove: Vec<String>,
    pub set: BTreeMap<String, OsString>,
}

impl Environment {
    pub fn new(toolchain: &Toolchain, unstable: &Variables) -> Result<Environment> {
        let mut folders = vec![toolchain.sysroot.join("bin")];
        folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
        let mut set = BTreeMap::from([
            ("PATH".into(), std::env::join_paths(folders)?),
            ("RUSTUP_TOOLCHAIN".into(), toolchain.sysroot.clone().into()),
            ("CARGO".into(), toolchain.tool("cargo").into()),
            ("RUSTC".into(), toolchain.tool("rustc").into()),
        ]);
        set.extend(unstable.iter().map(|(name, value)| (name.clone(), value.into())));
        Ok(Environment { remove: variables_starting(&UNWANTED).collect(), set })
    }

    /// Cargo in this environment, with no arguments yet.
    pub fn cargo(self, toolchain: &Toolchain) -> Command {
        let mut cargo = Command::new(toolchain.tool("cargo"));
        for name in self.remove {
            cargo.env_remove(name);
        }
        cargo.envs(self.set);
        cargo
    }
}

/// Configures every build below `folder`. The profile is given in full, so a manifest's own has no say.
pub fn write_config(folder: &Path, crates: &Path) -> Result<()> {
    let index = "sparse+https://warpbook.invalid/";
    let crates = crates.to_str().context("WARPBOOK_HOME must be valid UTF-8")?;
    let config = toml::toml! {
        [registries.warpbook]
        index = index
        [source.warpbook]
        registry = index
        replace-with = "warpbook-crates"
        [source.warpbook-crates]
        directory = crates
        [profile.dev]
        debug = false
        strip = "debuginfo"
        rpath = true
        lto = false
        panic = "unwind"
        codegen-units = 16
        debug-assertions = false
        overflow-checks = false
        [profile.dev.package."*"]
        opt-level = 3
        incremental = false
    };
    let exceptions = UNOPTIMISED.map(|name| format!("[profile.dev.package.{name}]\nopt-level = 0\n"));
    files::write(&folder.join(".cargo/config.toml"), format!("{config}{}", exceptions.concat()))
}

/// `cargo build` or `cargo check` in `package`, as evcxr runs it.
pub fn command(verb: &str, package: &Path, toolchain: &Toolchain, unstable: &Variables) -> Result<Command> {
    let mut cargo = Environment::new(toolchain, unstable)?.cargo(toolchain);
    cargo.env("CARGO_TARGET_DIR", TARGET).env("CARGO_BUILD_BUILD_DIR", TARGET).env("RUSTFLAGS", "-Cprefer-dynamic");
    cargo.current_dir(package).args([verb, "--offline", "--quiet", "--message-format=json-render-diagnostics"]);
    cargo.arg("--target").arg(&toolchain.host);
    Ok(cargo)
}

/// The crates that cargo's messages say are done.
pub fn artifacts(messages: &str) -> Vec<Artifact> {
    let mut artifacts = Vec::new();
    for message in Message::parse_stream(messages.as_bytes()) {
        if let Ok(Message::CompilerArtifact(artifact)) = message
            && !artifact.target.is_custom_build()
        {
            artifacts.push(artifact);
        }
    }
    artifacts
}

/// Where a build left the library, relative to its target folder.
#[derive(Clone, Serialize, Deserialize)]
pub struct Layout {
    pub shared_object: PathBuf,
    /// The shared object, and the crate's metadata if that is a file of its own.
    pub library_files: Vec<PathBuf>,
    /// Where rustc must look for the crates that the library uses.
    pub dependency_folders: BTreeSet<PathBuf>,
}

impl Layout {
    pub fn of(artifacts: &[Artifact], target: &Path) -> Result<Layout> {
        let mut library_files = Vec::new();
        let mut dependency_folders = BTreeSet::new();
        for artifact in artifacts {
            for file in &artifact.filenames {
                let file = file.as_std_path().strip_prefix(target);
                let file = file.with_context(|| format!("cargo built outside {}", target.display()))?;
                if artifact.target.name == "warpbook" {
                    library_files.push(file.to_owned());
                } else {
                    dependency_folders.extend(file.parent().map(PathBuf::from));
                }
            }
        }
        let shared_object = library_files.iter().find(|file| file.extension() == Some(DLL_EXTENSION.as_ref()));
        let shared_object = shared_object.context("cargo did not say where it put the library")?.clone();
        Ok(Layout { shared_object, library_files, dependency_folders })
    }
}
