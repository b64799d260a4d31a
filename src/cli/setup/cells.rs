//! The library, built once, so that a session starts in seconds.

use super::toolchain::{Toolchain, require_cc};
use super::{Setup, crates, is_ready, require_linux};
use crate::cli::host::{embedded, files};
use anyhow::Result;
use include_dir::File;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use warpbook::internal::home;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Cache {
    pub toolchain: Toolchain,
    pub crates: PathBuf,
    pub library: PathBuf,
    pub target: PathBuf,
}

impl Cache {
    /// Where the cache for this build is, whether or not it has been filled.
    fn locate() -> Result<(PathBuf, Cache)> {
        let (toolchain, crates) = (Toolchain::find()?, crates::folder()?);
        let paths = [&toolchain.sysroot, &crates].map(|path| path.as_os_str().as_encoded_bytes());
        let base =
            files::fingerprint(paths.into_iter().chain([toolchain.release.as_bytes(), toolchain.host.as_bytes()]));
        let source =
            files::fingerprint(library_files().iter().flat_map(|(_, files)| files).map(|file| file.contents()));
        let folder = home().join(format!("cells-{}-{}", &base[..10], &source[..10]));
        let cache = Cache { toolchain, crates, library: folder.join("library"), target: folder.join("target") };
        Ok((folder, cache))
    }

    pub fn if_ready() -> Option<Cache> {
        Cache::locate().ok().filter(|(folder, _)| is_ready(folder)).map(|(_, cache)| cache)
    }

    /// The library and its dependencies, within this or a session's target folder.
    pub fn built(&self, target: &Path) -> PathBuf {
        target.join(&self.toolchain.host).join("debug/deps")
    }

    /// `LD_LIBRARY_PATH` for a process that loads the library.
    pub fn library_path(&self, target: &Path) -> Result<OsString> {
        let theirs = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        let theirs = std::env::split_paths(&theirs).filter(|path| !path.as_os_str().is_empty());
        Ok(std::env::join_paths([self.built(target), self.toolchain.libraries()].into_iter().chain(theirs))?)
    }
}

fn library_files() -> [(&'static str, Vec<&'static File<'static>>); 2] {
    let mut source = embedded::files(&embedded::SOURCE);
    source.retain(|file| {
        !file.path().starts_with("cli")
            && file.path() != "main.rs"
            && file.path() != "build.rs"
            && !file.path().ends_with("tests.rs")
    });
    [("src", source), ("kernels", embedded::KERNELS.files().collect())]
}

/// A cache of another version of the library, with the same dependencies.
fn sibling(folder: &Path) -> Option<PathBuf> {
    let base = folder.file_name()?.to_str()?.rsplit_once('-')?.0;
    let entries = std::fs::read_dir(home()).ok()?.flatten();
    entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(base))
        .map(|entry| entry.path())
        .find(|path| is_ready(path))
}

impl Setup<'_> {
    pub fn cells(&self, prebuild: impl Fn(&Cache, Option<&Path>, &dyn Fn(&str)) -> Result<()>) -> Result<Cache> {
        require_linux()?;
        require_cc()?;
        let (folder, cache) = Cache::locate()?;
        self.complete(&cache.toolchain)?;
        self.crates(&cache.toolchain)?;
        self.once(&folder, || {
            self.step("building the library for cells, which takes a few minutes, once");
            for (name, files) in library_files() {
                embedded::unpack(files, &cache.library.join(name))?;
            }
            files::write(&cache.library.join("Cargo.toml"), crates::staged_manifest()?)?;
            let seed = sibling(&folder).map(|sibling| sibling.join("target"));
            prebuild(&cache, seed.as_deref(), &|step| self.step(step))
        })?;
        Ok(cache)
    }
}
