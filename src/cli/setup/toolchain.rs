//! The Rust toolchain that builds cells. It is remembered, so that it need not be on PATH later.

use super::Setup;
use crate::cli::host::{files, process};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;
use warpbook::internal::home;

pub const SOURCE: &str = "lib/rustlib/src/rust/library";

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Toolchain {
    pub sysroot: PathBuf,
    /// Such as `x86_64-unknown-linux-gnu`.
    pub host: String,
    pub release: String,
}

pub fn bundled(home: &Path) -> PathBuf {
    home.join("rust")
}

fn remembered() -> PathBuf {
    home().join("toolchain")
}

pub fn require_cc() -> Result<()> {
    let fix = "there is no C compiler `cc` on PATH. Install gcc (build-essential), or load a compiler module";
    which::which("cc").map(drop).ok().context(fix)
}

impl Toolchain {
    /// A bundle's, or the one that set-up used before, or the one on PATH.
    pub fn find() -> Result<Toolchain> {
        let used_before = std::fs::read_to_string(remembered()).ok().map(PathBuf::from);
        let mut known = [bundled(&home())].into_iter().chain(used_before);
        if let Some(toolchain) = known.find_map(|sysroot| Toolchain::at(sysroot).ok()) {
            return Ok(toolchain);
        }
        let on_path = process::output(Command::new("rustc").args(["--print", "sysroot"])).ok();
        Toolchain::at(on_path.context("Rust was not found. Install it from https://rustup.rs, or use a bundle")?.into())
    }

    fn at(sysroot: PathBuf) -> Result<Toolchain> {
        let version = process::output(Command::new(sysroot.join("bin/rustc")).arg("-vV"))?;
        let field =
            |name| version.lines().find_map(|line| line.strip_prefix(name)).context("rustc did not give its version");
        let release = field("release: ")?;
        let oldest = env!("CARGO_PKG_RUST_VERSION");
        let numbers =
            |version: &str| version.split('.').take(2).map(|part| part.parse().unwrap_or(0)).collect::<Vec<u32>>();
        ensure!(
            numbers(release) >= numbers(oldest),
            "cells need Rust {oldest} or later, and this is {release}. Run `rustup update`"
        );
        Ok(Toolchain { host: field("host: ")?.into(), release: release.into(), sysroot })
    }

    pub fn tool(&self, name: &str) -> PathBuf {
        self.sysroot.join("bin").join(name)
    }

    /// Holds the standard library as a shared object.
    pub fn libraries(&self) -> PathBuf {
        self.sysroot.join("lib/rustlib").join(&self.host).join("lib")
    }

    /// The standard library's source.
    pub fn source(&self) -> PathBuf {
        let own = self.sysroot.join(SOURCE);
        files::folder_in("RUST_SRC_PATH").filter(|_| !own.is_dir()).unwrap_or(own)
    }

    pub fn has_source(&self) -> bool {
        self.source().join("core").is_dir()
    }
}

impl Setup<'_> {
    /// rust-analyzer, which works out the types of a cell's variables, reads the standard library's source.
    pub(super) fn complete(&self, toolchain: &Toolchain) -> Result<()> {
        let fix = "cells need the standard library's source: run `rustup component add rust-src`, or set RUST_SRC_PATH";
        if !toolchain.has_source() && !self.offline {
            let _lock = files::lock(&remembered().with_added_extension("lock"), || ())?;
            let name = toolchain.sysroot.file_name().context(fix)?;
            let mut rustup = Command::new("rustup");
            rustup.args(["component", "add", "rust-src", "--toolchain"]).arg(name);
            self.run_slowly("adding rust-src", &mut rustup, |_| None).context(fix)?;
        }
        ensure!(toolchain.has_source(), fix);
        if !std::fs::read_to_string(remembered()).is_ok_and(|known| Path::new(&known) == toolchain.sysroot) {
            files::write(&remembered(), toolchain.sysroot.as_os_str().as_encoded_bytes())?;
        }
        Ok(())
    }
}
