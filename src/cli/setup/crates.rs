//! The library's dependencies, vendored as a registry of their own.
//!
//! Cargo then never merges them with a crate that a cell adds with `:dep`, so the prebuilt library
//! stays valid, and crates.io stays as the learner configured it.

use super::Setup;
use super::toolchain::Toolchain;
use crate::cli::host::scratch::Scratch;
use crate::cli::host::{embedded, files};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::process::Command;
use toml::{Table, Value};
use warpbook::internal::home;

/// A session points this name at the folder.
const REGISTRY: &str = "warpbook";

/// A `cfg` that hides all other dependencies from rust-analyzer, which would take seconds to read them.
pub const ANALYSING: &str = "warpbook_analysing";
const IN_THE_API: [&str; 4] = ["bytemuck", "cudarc", "half", "rayon"];

/// The library's own: those that the command does not add, for any system and for those with processes.
fn library_dependencies() -> Result<Table> {
    let ours: Table = embedded::MANIFEST.parse()?;
    let targets = ours["target"].as_table().context("the manifest has no target table")?;
    let mut dependencies = Table::new();
    for table in targets.values().map(|target| &target["dependencies"]).chain([&ours["dependencies"]]) {
        dependencies.extend(table.as_table().cloned().context("the manifest's dependencies are no table")?);
    }
    dependencies.retain(|_, dependency| dependency.get("optional").is_none());
    Ok(dependencies)
}

fn manifest_with(dependencies: Table) -> Table {
    let version = env!("CARGO_PKG_VERSION");
    // A shared object, so that cells link quickly and share its statics, such as rayon's threads.
    // evcxr would take a warning in it, as any newer Rust may give, for one about the cell.
    toml::toml! {
        dependencies = dependencies
        [package]
        name = "warpbook"
        version = version
        edition = "2024"
        [features]
        default = ["session"]
        session = []
        judge = []
        [lib]
        crate-type = ["dylib"]
        [lints.rust]
        warnings = "allow"
        [workspace]
    }
}

fn table_of(key: impl Into<String>, value: impl Into<Value>) -> Table {
    Table::from_iter([(key.into(), value.into())])
}

/// The manifest of the library that cells link.
pub fn staged_manifest() -> Result<String> {
    let dependencies = library_dependencies()?.into_iter();
    let (public, private): (Table, Table) = dependencies.partition(|(name, _)| IN_THE_API.contains(&name.as_str()));
    let mut manifest = manifest_with(public);
    let hidden = table_of(format!("cfg(not({ANALYSING}))"), table_of("dependencies", private));
    manifest.insert("target".into(), hidden.into());
    use_our_registry(&mut manifest);
    Ok(manifest.to_string())
}

fn use_our_registry(manifest: &mut Table) {
    for (key, value) in manifest.iter_mut() {
        let Value::Table(table) = value else { continue };
        match key.as_str() {
            "dependencies" | "build-dependencies" | "dev-dependencies" => {
                for (_, dependency) in table.iter_mut() {
                    take_from_our_registry(dependency);
                }
            }
            "target" => table.iter_mut().filter_map(|(_, target)| target.as_table_mut()).for_each(use_our_registry),
            // Only one package in a build may claim a `links` name.
            "package" => drop(table.remove("links")),
            _ => {}
        }
    }
}

fn take_from_our_registry(dependency: &mut Value) {
    if let Value::String(version) = dependency {
        *dependency = table_of("version", version.as_str()).into();
    }
    if let Value::Table(table) = dependency {
        table.insert("registry".into(), REGISTRY.into());
    }
}

pub fn folder() -> Result<PathBuf> {
    Ok(home().join(format!("crates-{}", files::fingerprint([embedded::LOCK, &staged_manifest()?]))))
}

impl Setup<'_> {
    pub(super) fn crates(&self, toolchain: &Toolchain) -> Result<PathBuf> {
        let folder = folder()?;
        self.once(&folder, || self.vendor(toolchain, &folder))?;
        Ok(folder)
    }

    fn vendor(&self, toolchain: &Toolchain, folder: &Path) -> Result<()> {
        let stage = Scratch::new()?;
        let manifest = stage.path().join("Cargo.toml");
        files::write(&manifest, manifest_with(library_dependencies()?).to_string())?;
        files::write(&stage.path().join("Cargo.lock"), embedded::LOCK)?;
        files::write(&stage.path().join("src/lib.rs"), "")?;
        let mut cargo = Command::new(toolchain.tool("cargo"));
        cargo.args(["vendor", "--quiet", "--respect-source-config", "--manifest-path"]).arg(manifest).arg(folder);
        cargo.args(self.offline.then_some("--offline")).env("RUSTC", toolchain.tool("rustc"));
        self.run_slowly("fetching the crates that cells use", &mut cargo, |_| None).context(
            "cannot fetch the crates. With no network, use a bundle, or run `setup --offline` in a checkout with `cargo vendor`'s folder and configuration",
        )?;
        std::fs::read_dir(folder)?.try_for_each(|package| adopt(&package?.path()))
    }
}

fn adopt(package: &Path) -> Result<()> {
    let mut manifest: Table = std::fs::read_to_string(package.join("Cargo.toml"))?.parse()?;
    use_our_registry(&mut manifest);
    std::fs::write(package.join("Cargo.toml"), manifest.to_string())?;
    // Cargo has checked the download against the lock file. The sums no longer fit the manifest.
    Ok(std::fs::write(package.join(".cargo-checksum.json"), r#"{"files":{},"package":null}"#)?)
}
