//! Starts evcxr so that it finds the library already built, whatever the learner's shell has set.

use super::messages::Folders;
use crate::cli::setup::{ANALYSING, Cache, cargo};
use anyhow::{Result, anyhow};
use evcxr::{CommandContext, EvalContext};
use std::path::PathBuf;
use std::process::Command;

/// What rust-analyzer is shown of the standard library's source.
fn standard_library(folders: &Folders) -> PathBuf {
    folders.build().join("rust-src")
}

/// evcxr takes its settings from this process's environment. Call this before there are other threads.
pub fn configure(cache: &Cache, folders: &Folders) -> Result<()> {
    cargo::write_config(&folders.scratch, &cache.place.crates)?;
    // It stays empty while evcxr starts, which spares rust-analyzer from reading it twice.
    std::fs::create_dir_all(standard_library(folders).join("core"))?;
    let mut environment = cargo::Environment::new(&cache.place.toolchain, &cache.built.unstable_variables)?;
    environment.remove.extend(cargo::variables_starting(&["EVCXR_"]));
    environment.set.extend([
        ("RUST_SRC_PATH".into(), standard_library(folders).into()),
        // Only rust-analyzer sees this, as evcxr sets its own for builds.
        ("RUSTFLAGS".into(), format!("--cfg {ANALYSING}").into()),
        ("CARGO_NET_OFFLINE".into(), "true".into()),
        // rust-analyzer's cargo would otherwise write wherever the learner's configuration says.
        ("CARGO_BUILD_BUILD_DIR".into(), folders.target().into()),
        ("TMPDIR".into(), folders.scratch.clone().into()),
        ("EVCXR_TMPDIR".into(), folders.build().into()),
        ("EVCXR_CONFIG_DIR".into(), folders.scratch.clone().into()),
    ]);
    for name in environment.remove {
        // SAFETY: no other thread has started yet.
        unsafe { std::env::remove_var(name) };
    }
    for (name, value) in environment.set {
        // SAFETY: as above.
        unsafe { std::env::set_var(name, value) };
    }
    Ok(())
}

/// With the library in scope.
pub fn start(runner: Command, cache: &Cache, folders: &Folders) -> Result<CommandContext> {
    // An evcxr.toml in the learner's folder would override our settings.
    let learners_folder = std::env::current_dir()?;
    std::env::set_current_dir(&folders.scratch)?;
    let started = EvalContext::with_subprocess_command(runner);
    let (context, _outputs) = started.map_err(|error| anyhow!("evcxr did not start: {error}"))?;
    std::env::set_current_dir(learners_folder)?;

    // Its manifest is left out. With that, rust-analyzer wants crates that are not here, and then knows no types.
    let shown = standard_library(folders);
    std::fs::remove_dir(shown.join("core"))?;
    for name in ["core", "alloc", "std"] {
        std::os::unix::fs::symlink(cache.place.toolchain.source().join(name), shown.join(name))?;
    }

    let mut context = CommandContext::with_eval_context(context);
    // Only rust-analyzer's cargo stays offline. The last line spares the first `?` a second build.
    let prelude = format!(
        ":linker system\n:build_env CARGO_NET_OFFLINE=false\n:dep warpbook = {{ path = {} }}\n\
         use warpbook::prelude::*;\n\
         use warpbook::{{cell_eprint as eprint, cell_eprintln as eprintln, internal::ShowValue}};\n\
         Ok::<(), u8>(())?;",
        serde_json::to_string(&cache.place.package())?
    );
    context.execute(&prelude).map_err(|error| {
        anyhow!("the library cannot be loaded, which is not a fault in your code: {error}\n{}", cache.how_to_rebuild())
    })?;
    Ok(context)
}
