//! The library's dependencies, vendored as a registry of their own.
//!
//! Cargo then never merges them with a crate that a cell adds with `:dep`, so the prebuilt library
//! stays valid, and crates.io stays as the learner configured it.

use super::Setup;
use super::toolchain::Toolchain;
use crate::cli::host::scratch::Scratch;
use crate::cli::host::{embedded, files, process};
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

/// Our manifest, without the command.
fn library_manifest() -> Result<Table> {
    let ours: Table = embedded::MANIFEST.parse()?;
    let mut dependencies = ours["dependencies"].as_table().cloned().context("the manifest has no dependencies")?;
    dependencies.retain(|_, dependency| dependency.get("optional").is_none());
    let version = env!("CARGO_PKG_VERSION");
    // A shared object, so that cells link quickly and share its statics, such as rayon's threads.
    Ok(toml::toml! {
        dependencies = dependencies
        [package]
        name = "warpbook"
        version = version
        edition = "2024"
        [features]
        default = ["session"]
        session = []
        [lib]
        crate-type = ["dylib"]
        [workspace]
    })
}

pub fn staged_manifest() -> Result<String> {
    let mut manifest = library_manifest()?;
    let all = manifest["dependencies"].as_table().cloned().unwrap_or_default();
    let (public, private): (Table, Table) = all.into_iter().partition(|(name, _)| IN_THE_API.contains(&name.as_str()));
    manifest.insert("dependencies".into(), public.into());
    let private = Table::from_iter([("dependencies".into(), private.into())]);
    manifest.insert("target".into(), Table::from_iter([(format!("cfg(not({ANALYSING}))"), private.into())]).into());
    use_our_registry(&mut manifest);
    Ok(manifest.to_string())
}

fn use_our_registry(manifest: &mut Table) {
    for (key, value) in manifest.iter_mut() {
        let Value::Table(table) = value else { continue };
        match key.as_str() {
            "dependencies" | "build-dependencies" | "dev-dependencies" => {
                table.iter_mut().for_each(|(_, dependency)| {
                    if let Value::String(version) = dependency {
                        *dependency = Table::from_iter([("version".into(), version.as_str().into())]).into();
                    }
                    dependency.as_table_mut().map(|table| table.insert("registry".into(), REGISTRY.into()));
                })
            }
            "target" => table.iter_mut().filter_map(|(_, target)| target.as_table_mut()).for_each(use_our_registry),
            // Only one package in a build may claim a `links` name.
            "package" => drop(table.remove("links")),
            _ => {}
        }
    }
}

pub fn folder() -> Result<PathBuf> {
    Ok(home().join(format!("crates-{}", files::fingerprint([embedded::LOCK, &staged_manifest()?]))))
}

impl Setup<'_> {
    pub(super) fn crates(&self, toolchain: &Toolchain) -> Result<PathBuf> {
        let folder = folder()?;
        self.once(&folder, || {
            self.step("fetching the crates that cells use");
            let stage = Scratch::new()?;
            files::write(&stage.path().join("Cargo.toml"), library_manifest()?.to_string())?;
            files::write(&stage.path().join("Cargo.lock"), embedded::LOCK)?;
            files::write(&stage.path().join("src/lib.rs"), "")?;
            let mut vendor = Command::new(toolchain.tool("cargo"));
            vendor.args(["vendor", "--quiet", "--respect-source-config", "--manifest-path"]).arg(stage.path().join("Cargo.toml"));
            vendor.arg(&folder).args(self.offline.then_some("--offline")).env("RUSTC", toolchain.tool("rustc"));
            process::output(&mut vendor).context("cannot fetch the crates. With no network, use a bundle, or run `setup --offline` in a checkout with `cargo vendor`'s folder and configuration")?;
            std::fs::read_dir(&folder)?.try_for_each(|package| adopt(&package?.path()))
        })?;
        Ok(folder)
    }
}

fn adopt(package: &Path) -> Result<()> {
    let mut manifest: Table = std::fs::read_to_string(package.join("Cargo.toml"))?.parse()?;
    use_our_registry(&mut manifest);
    std::fs::write(package.join("Cargo.toml"), manifest.to_string())?;
    // Cargo has checked the download against the lock file. The sums no longer fit the manifest.
    Ok(std::fs::write(package.join(".cargo-checksum.json"), r#"{"files":{},"package":null}"#)?)
}
