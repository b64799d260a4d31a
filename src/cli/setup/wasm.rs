//! The library's core as WebAssembly, built from the source that this program carries.

use super::Setup;
use super::cargo::{self, Environment, Variables};
use super::toolchain::{Toolchain, require_cc};
use crate::cli::host::scratch::Scratch;
use crate::cli::host::{embedded, files};
use anyhow::{Context, Result, ensure};
use cargo_metadata::Artifact;
use include_dir::File;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use toml::Table;
use warpbook::internal::home;

const TARGET: &str = "wasm32-unknown-unknown";
/// A step's folder has these two files.
pub const MODULE: &str = "warpbook.wasm";
pub const LICENCES: &str = "licences.txt";
/// The starts of the names of a crate's licence files.
const LICENCE_FILES: [&str; 5] = ["LICEN", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE"];

fn source() -> Vec<&'static File<'static>> {
    let mut source = embedded::files(&embedded::SOURCE);
    source.retain(|file| !["cli", "main.rs", "build.rs"].iter().any(|part| file.path().starts_with(part)));
    source
}

/// It does not depend on this machine, so a bundle can carry the folder.
pub fn name() -> String {
    let contents = source().into_iter().map(File::contents);
    format!("wasm-{}", files::fingerprint(contents.chain([embedded::LOCK.as_bytes()])))
}

/// The variable is for work on warpbook itself, where every change to the source would mean a new build.
pub fn folder() -> PathBuf {
    files::folder_in("WARPBOOK_WASM").unwrap_or_else(|| home().join(name()))
}

impl Setup<'_> {
    /// Returns its folder.
    pub fn wasm(&self) -> Result<PathBuf> {
        let folder = folder();
        // Not `once`, which would empty a folder that the variable names.
        self.until_ready(&folder, || self.build_wasm(&folder).context("the simulator for the browser did not build"))?;
        Ok(folder)
    }

    fn build_wasm(&self, folder: &Path) -> Result<()> {
        require_cc()?;
        let toolchain = Toolchain::find()?;
        self.add_wasm_target(&toolchain)?;
        let scratch = Scratch::new()?;
        let package = scratch.path();
        embedded::unpack(source(), &package.join("src"))?;
        embedded::unpack(embedded::KERNELS.files(), &package.join("kernels"))?;
        files::write(&package.join("Cargo.toml"), manifest()?.to_string())?;
        files::write(&package.join("Cargo.lock"), embedded::LOCK)?;

        let mut build = Environment::new(&toolchain, &Variables::new())?.cargo(&toolchain);
        build.args(["build", "--release", "--quiet", "--message-format=json-render-diagnostics", "--target", TARGET]);
        build.args(self.offline.then_some("--offline")).arg("--manifest-path").arg(package.join("Cargo.toml"));
        build.env("CARGO_TARGET_DIR", package.join(cargo::TARGET));
        build.env("CARGO_BUILD_BUILD_DIR", package.join(cargo::TARGET));
        build.env("CARGO_ENCODED_RUSTFLAGS", flags(package));
        let messages = self.run_slowly("building the simulator for the browser", &mut build, |messages| {
            Some(format!("{} crates done", cargo::artifacts(messages).len()))
        })?;

        let artifacts = cargo::artifacts(&messages);
        let mut built = artifacts.iter().flat_map(|artifact| &artifact.filenames);
        let module =
            built.find(|file| file.file_name() == Some(MODULE)).context("cargo did not say where it put it")?;
        files::write(&folder.join(MODULE), std::fs::read(module)?)?;
        files::write(&folder.join(LICENCES), licences(&artifacts, package)?)
    }

    fn add_wasm_target(&self, toolchain: &Toolchain) -> Result<()> {
        if toolchain.sysroot.join("lib/rustlib").join(TARGET).is_dir() {
            return Ok(());
        }
        let fix = format!(
            "Rust needs another target: run `rustup target add {TARGET}`, or use a bundle made with --runnable"
        );
        ensure!(!self.offline, fix);
        let mut rustup = Command::new("rustup");
        rustup.args(["target", "add", TARGET, "--toolchain"]).arg(toolchain.sysroot.file_name().unwrap_or_default());
        self.run_slowly("adding Rust's WebAssembly target", &mut rustup, |_| None).map(drop).context(fix)
    }
}

/// Parsers recurse, so the stack is as large as on Linux. A warp's lanes suit vector instructions.
/// A published site should not name the builder's folders.
fn flags(package: &Path) -> String {
    let mut flags = vec![format!("-Clink-arg=-zstack-size={}", 8 << 20), "-Ctarget-feature=+simd128".into()];
    let private = std::env::home_dir().into_iter().chain(files::folder_in("CARGO_HOME")).chain([package.into()]);
    flags.extend(private.map(|folder| format!("--remap-path-prefix={}=.", folder.display())));
    flags.join("\x1f")
}

/// Ours, with only the dependencies that the core and its judge have.
fn manifest() -> Result<Table> {
    let ours: Table = embedded::MANIFEST.parse()?;
    let judge = ours["features"]["judge"].as_array().context("the manifest has no feature `judge`")?.clone();
    let mut dependencies = ours["dependencies"].as_table().context("the manifest has no dependencies")?.clone();
    dependencies
        .retain(|name, wanted| wanted.get("optional").is_none() || judge.contains(&format!("dep:{name}").into()));
    let version = env!("CARGO_PKG_VERSION");
    Ok(toml::toml! {
        dependencies = dependencies
        [package]
        name = "warpbook"
        version = version
        edition = "2024"
        [features]
        default = ["judge"]
        judge = judge
        session = []
        [lib]
        crate-type = ["cdylib"]
        [profile.release]
        opt-level = 1
        panic = "abort"
        strip = true
        [profile.release.package]
        warpbook = { opt-level = 3, codegen-units = 1 }
        libm = { opt-level = 3 }
        [workspace]
    })
}

/// The licence files of every crate that was built for the browser, as one text.
fn licences(artifacts: &[Artifact], package: &Path) -> Result<String> {
    let in_the_module =
        artifacts.iter().filter(|artifact| artifact.filenames.iter().any(|file| file.as_str().contains(TARGET)));
    let folders: BTreeSet<_> = in_the_module.filter_map(|artifact| artifact.manifest_path.parent()).collect();
    let mut text = String::new();
    for folder in folders.into_iter().filter(|&folder| folder != package) {
        let manifest: Table = std::fs::read_to_string(folder.join("Cargo.toml"))?.parse()?;
        let field = |name| manifest["package"].get(name).and_then(toml::Value::as_str).unwrap_or_default();
        text += &format!("\n\n==== The crate {} {}: {} ====\n", field("name"), field("version"), field("license"));
        for entry in walkdir::WalkDir::new(folder).max_depth(1).sort_by_file_name() {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().to_uppercase();
            if entry.file_type().is_file() && LICENCE_FILES.iter().any(|start| name.starts_with(start)) {
                text += &format!("\n{}", String::from_utf8_lossy(&std::fs::read(entry.path())?));
            }
        }
    }
    Ok(text)
}
