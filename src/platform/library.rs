//! Finding, opening and calling NVIDIA's shared libraries. They are loaded by path, so that one
//! binary works with CUDA 11 to 13, and on a machine with none.

use libloading::Library;
use std::path::{Path, PathBuf};

/// The CUDA toolkits that are installed, those named in the environment first.
pub fn toolkits() -> impl Iterator<Item = PathBuf> {
    let named = ["CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"].into_iter().filter_map(std::env::var_os).map(PathBuf::from);
    named.chain(["/usr/local/cuda".into()]).filter(|folder| folder.is_dir())
}

/// The files in `folder` whose names start with `prefix`, shortest name first.
pub fn files_starting_with(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let Ok(entries) = std::fs::read_dir(folder) else { return Vec::new() };
    let mut found: Vec<_> = entries
        .flatten()
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
        .map(|entry| entry.path())
        .collect();
    found.sort();
    found.sort_by_key(|path| path.as_os_str().len());
    found
}

/// `libNAME.so.VERSION` in `folder`, if it is there.
pub fn library_in(folder: &Path, name: &str) -> Option<PathBuf> {
    files_starting_with(folder, &format!("lib{name}.so.")).into_iter().next()
}

/// Where a system copy of `libNAME.so` may be: in a toolkit, then wherever the loader looks.
pub fn system_libraries(name: &str) -> Vec<PathBuf> {
    let in_toolkits = toolkits().filter_map(|toolkit| library_in(&toolkit.join("lib64"), name));
    let for_the_loader = ["13", "12", "11.2", "11"].map(|version| PathBuf::from(format!("lib{name}.so.{version}")));
    in_toolkits.chain(for_the_loader).collect()
}

/// Opens one of NVIDIA's libraries. `None` if it is missing, or cannot be loaded.
pub fn open(path: &Path) -> Option<Library> {
    // SAFETY: NVIDIA's libraries have no harmful initialisers.
    unsafe { Library::new(path) }.ok()
}

/// Calls a function of a library by name, giving `Err` with its status unless that is zero.
/// Each argument is written `value => its C type`.
macro_rules! call {
    ($library:expr, $name:expr, $($argument:expr => $type:ty),* $(,)?) => {{
        // SAFETY: each use spells out the function's C signature, and its pointers outlive the call.
        let status = unsafe {
            $library
                .get::<unsafe extern "C" fn($($type),*) -> std::ffi::c_int>($name.as_bytes())
                .map(|function| function($($argument),*))
        };
        match status {
            Ok(0) => Ok(()),
            Ok(status) => Err(format!("{} failed with status {status}", $name)),
            Err(_) => Err(format!("{} is missing", $name)),
        }
    }};
}
pub(crate) use call;
