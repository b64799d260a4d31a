//! The library, built once, so that a session starts in seconds and a Rust answer needs only rustc.
//!
//! Its folder passes through two stages. It is *built* when `built.json` is there, and `ready` only
//! when a self-test has then passed on it.

use super::cargo::{self, Layout, Variables};
use super::toolchain::{Toolchain, require_cc};
use super::{Setup, crates, is_ready, require_linux};
use crate::cli::host::scratch::Scratch;
use crate::cli::host::{embedded, files};
use anyhow::{Context, Result};
use include_dir::File;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use warpbook::internal::home;

const BUILT: &str = "built.json";
/// Smaller files of a build are copied, not linked, since cargo may rewrite them.
const LINK_FROM_BYTES: u64 = 32 << 10;
/// The parts of `src/` that cells do not link.
const NOT_IN_THE_LIBRARY: [&str; 5] = ["browser", "cli", "judge", "main.rs", "build.rs"];

/// Where the library for this program and toolchain belongs, whether or not it is there yet.
#[derive(Clone, Serialize, Deserialize)]
pub struct Place {
    pub folder: PathBuf,
    pub toolchain: Toolchain,
    pub crates: PathBuf,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Built {
    pub layout: Layout,
    pub unstable_variables: Variables,
}

/// The built library.
#[derive(Clone, Serialize, Deserialize)]
pub struct Cache {
    pub place: Place,
    pub built: Built,
}

impl Place {
    fn find() -> Result<Place> {
        let toolchain = Toolchain::find()?;
        let crates = crates::folder()?;
        let dependencies = files::fingerprint([
            toolchain.sysroot.as_os_str().as_encoded_bytes(),
            crates.as_os_str().as_encoded_bytes(),
            toolchain.release.as_bytes(),
            toolchain.host.as_bytes(),
        ]);
        let source =
            files::fingerprint(library_source().into_iter().chain(embedded::KERNELS.files()).map(File::contents));
        let folder = home().join(format!("cells-{}-{}", &dependencies[..10], &source[..10]));
        Ok(Place { folder, toolchain, crates })
    }

    /// The library's source, as a package.
    pub fn package(&self) -> PathBuf {
        self.folder.join("library")
    }

    pub fn target(&self) -> PathBuf {
        self.folder.join(cargo::TARGET)
    }

    /// The build of another version of the library, with the same dependencies.
    fn sibling_target(&self) -> Option<PathBuf> {
        let (same_dependencies, _) = self.folder.file_name()?.to_str()?.rsplit_once('-')?;
        let entries = std::fs::read_dir(home()).ok()?.flatten();
        let siblings = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(same_dependencies));
        let sibling = siblings.map(|entry| entry.path()).find(|folder| is_ready(folder))?;
        Some(sibling.join(cargo::TARGET))
    }
}

impl Cache {
    fn read(place: Place) -> Result<Cache> {
        let path = place.folder.join(BUILT);
        let built = serde_json::from_str(&files::read_text(&path, files::MAX_SOURCE_BYTES)?);
        let built = built.with_context(|| format!("{} is damaged. {}", path.display(), how_to_rebuild(&place)))?;
        Ok(Cache { place, built })
    }

    pub fn if_ready() -> Option<Cache> {
        Cache::read(Place::find().ok().filter(|place| is_ready(&place.folder))?).ok()
    }

    pub fn how_to_rebuild(&self) -> String {
        how_to_rebuild(&self.place)
    }

    /// Gives a session a target folder of its own, in which the library is already built.
    pub fn copy_build(&self, target: &Path) -> Result<()> {
        files::copy_tree(&self.place.target(), target, LINK_FROM_BYTES, |_| false)
    }

    /// The library, within this or a session's target folder.
    pub fn shared_object(&self, target: &Path) -> PathBuf {
        target.join(&self.built.layout.shared_object)
    }

    /// `LD_LIBRARY_PATH` for a process that loads the library.
    pub fn library_path(&self, target: &Path) -> Result<OsString> {
        let mut folders: Vec<_> = self.shared_object(target).parent().map(PathBuf::from).into_iter().collect();
        folders.push(self.place.toolchain.libraries());
        let theirs = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        folders.extend(std::env::split_paths(&theirs).filter(|path| !path.as_os_str().is_empty()));
        Ok(std::env::join_paths(folders)?)
    }

    /// What rustc needs to link a program against the library.
    pub fn rustc_arguments(&self) -> Vec<OsString> {
        let target = self.place.target();
        let argument = |flag: &str, path: &Path| OsString::from_iter([flag.as_ref(), target.join(path).as_os_str()]);
        let layout = &self.built.layout;
        let folders = layout.dependency_folders.iter().map(|folder| argument("-Ldependency=", folder));
        folders.chain(layout.library_files.iter().map(|file| argument("--extern=warpbook=", file))).collect()
    }
}

fn how_to_rebuild(place: &Place) -> String {
    format!("To build the library for cells again, remove {} and run `warpbook setup`", place.folder.display())
}

fn library_source() -> Vec<&'static File<'static>> {
    let mut source = embedded::files(&embedded::SOURCE);
    source.retain(|file| !NOT_IN_THE_LIBRARY.iter().any(|part| file.path().starts_with(part)));
    source.retain(|file| !file.path().ends_with("tests.rs"));
    source
}

impl Setup<'_> {
    /// The library, which `self_test` has passed, now or earlier.
    pub fn cells(&self, self_test: impl FnOnce(&Cache) -> Result<()>) -> Result<Cache> {
        require_linux()?;
        require_cc()?;
        let place = Place::find()?;
        self.complete(&place.toolchain)?;
        self.crates(&place.toolchain)?;
        self.until_ready(&place.folder, || {
            if !place.folder.join(BUILT).exists() {
                self.build(&place).context("the library for cells did not build")?;
            }
            self_test(&Cache::read(place.clone())?)
        })?;
        Cache::read(place)
    }

    fn build(&self, place: &Place) -> Result<()> {
        super::start_afresh(&place.folder)?;
        embedded::unpack(library_source(), &place.package().join("src"))?;
        embedded::unpack(embedded::KERNELS.files(), &place.package().join("kernels"))?;
        files::write(&place.package().join("Cargo.toml"), crates::staged_manifest()?)?;

        // WARPBOOK_HOME may be on a slow shared disk, so the build is made in scratch and then copied.
        let scratch = Scratch::new()?;
        let user = scratch.path().canonicalize()?;
        let target = user.join(cargo::TARGET);
        write_user_of_library(&user, place)?;
        if let Some(sibling) = place.sibling_target() {
            files::copy_tree(&sibling, &target, LINK_FROM_BYTES, |name| name.contains("warpbook"))?;
        }
        let unstable_variables = cargo::unstable_variables();
        let run = |verb: &str, step: &str| {
            let mut cargo = cargo::command(verb, &user, &place.toolchain, &unstable_variables)?;
            self.run_slowly(step, &mut cargo, |messages| {
                Some(format!("{} crates done", cargo::artifacts(messages).len()))
            })
        };
        let messages = run("build", "building the library for cells")?;
        let layout = Layout::of(&cargo::artifacts(&messages), &target)?;
        // evcxr explains a variable that it cannot keep with `cargo check`, which has a build of its own.
        run("check", "preparing error messages for cells")?;
        files::copy_tree(&target, &place.target(), u64::MAX, |name| name == "incremental")?;
        files::write(&place.folder.join(BUILT), serde_json::to_vec(&Built { layout, unstable_variables })?)
    }
}

/// An empty package that depends on the library, as a cell does.
fn write_user_of_library(folder: &Path, place: &Place) -> Result<()> {
    let package = place.package();
    let path = package.to_str().context("WARPBOOK_HOME must be valid UTF-8")?;
    let manifest = toml::toml! {
        [package]
        name = "empty-cell"
        edition = "2024"
        [dependencies.warpbook]
        path = path
        [workspace]
    };
    cargo::write_config(folder, &place.crates)?;
    files::write(&folder.join("Cargo.toml"), manifest.to_string())?;
    files::write(&folder.join("src/lib.rs"), "")
}
