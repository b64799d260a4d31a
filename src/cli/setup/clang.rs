//! Clang as WebAssembly, which compiles a reader's CUDA in the browser. It is a package on npm.
//!
//! npm fetches it where npm is installed, since that knows the user's registry, proxy and login.
//! Otherwise curl does. Either way it must have the checksum below.

use super::Setup;
use crate::cli::host::scratch::Scratch;
use crate::cli::host::{files, gzip, process};
use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};
use std::process::Command;
use warpbook::internal::home;
use warpbook::internal::ir::CLANG_VERSION;

const PACKAGE: &str = "@yowasp/clang";
const SHA256: &str = "1fb5582be2ef27b0d2452ea5972b59bbc64b6cbbf99c33c4ac3510c60f3f56d6";
const PUBLIC_REGISTRY: &str = "https://registry.npmjs.org";

/// The package's files that a site needs. Its headers and libraries are for other targets.
pub const FILES: [&str; 5] = ["bundle.js", "llvm.core.wasm", "llvm.core2.wasm", "llvm.core3.wasm", "llvm.core4.wasm"];
/// The folder that has each of them compressed, under its own name.
pub const COMPRESSED: &str = "compressed";

pub fn folder() -> PathBuf {
    home().join(format!("clang-{CLANG_VERSION}"))
}

impl Setup<'_> {
    /// Returns the folder of compressed files.
    pub fn clang(&self) -> Result<PathBuf> {
        let folder = folder();
        self.once(&folder, || self.install_clang(&folder))?;
        Ok(folder.join(COMPRESSED))
    }

    fn install_clang(&self, folder: &Path) -> Result<()> {
        ensure!(
            !self.offline,
            "the browser's compiler is not installed, and set-up is offline. \
             Run `warpbook setup --runnable` where there is a network, or make the bundle with --runnable"
        );
        let scratch = Scratch::new()?;
        let archive = scratch.path().join(format!("yowasp-clang-{CLANG_VERSION}.tgz"));
        self.run_slowly("downloading clang for the browser (27 MB)", &mut download(&archive)?, |_| None)
            .with_context(|| format!("cannot fetch {PACKAGE} {CLANG_VERSION} from the npm registry"))?;
        let found: String = Sha256::digest(std::fs::read(&archive)?).iter().map(|byte| format!("{byte:02x}")).collect();
        ensure!(found == SHA256, "the registry's {PACKAGE} {CLANG_VERSION} has the wrong checksum, so it was not used");

        self.step("compressing clang");
        process::output(Command::new("tar").args(["--no-same-owner", "-xzf"]).arg(&archive).arg("-C").arg(folder))?;
        for name in FILES {
            let contents = std::fs::read(folder.join("package/gen").join(name))?;
            files::write(&folder.join(COMPRESSED).join(name), gzip::compress(&contents)?)?;
        }
        Ok(())
    }
}

/// `archive` has the name that npm gives it.
fn download(archive: &Path) -> Result<Command> {
    if which::which("npm").is_ok() {
        let mut npm = Command::new("npm");
        npm.args(["pack", "--ignore-scripts", "--loglevel=error", &format!("{PACKAGE}@{CLANG_VERSION}")]);
        npm.current_dir(archive.parent().unwrap_or(archive));
        return Ok(npm);
    }
    which::which("curl").ok().context("fetching the browser's compiler needs npm or curl on PATH")?;
    let mut curl = Command::new("curl");
    curl.args(["--fail", "--silent", "--show-error", "--location", "--connect-timeout", "30", "--output"]).arg(archive);
    curl.arg("--url").arg(format!("{}/{PACKAGE}/-/clang-{CLANG_VERSION}.tgz", registry().trim_end_matches('/')));
    Ok(curl)
}

/// The one that npm would use.
fn registry() -> String {
    let setting = |name: &str| {
        let mut values = [name.to_owned(), name.to_uppercase()].into_iter().filter_map(|name| std::env::var(name).ok());
        values.find(|value| !value.is_empty())
    };
    let file =
        setting("npm_config_userconfig").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".npmrc")));
    let npmrc = file.and_then(|file| files::read_text(&file, files::MAX_SOURCE_BYTES).ok()).unwrap_or_default();
    let chosen = value_in(&npmrc, "@yowasp:registry").or_else(|| setting("npm_config_registry"));
    chosen.or_else(|| value_in(&npmrc, "registry")).unwrap_or(PUBLIC_REGISTRY.into())
}

/// The last line that sets a key wins.
fn value_in(npmrc: &str, key: &str) -> Option<String> {
    let mut settings = npmrc.lines().filter_map(|line| line.split_once('='));
    let (_, value) = settings.rfind(|(name, _)| name.trim() == key)?;
    Some(value.trim().trim_matches(['"', '\'']).into())
}
