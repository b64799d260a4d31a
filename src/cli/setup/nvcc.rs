//! What whole programs need: NVIDIA's nvcc, and our stand-in for the CUDA runtime, built by the g++ that is here.

use super::{Setup, require_linux};
use crate::cli::host::scratch::Scratch;
use crate::cli::host::{embedded, files, process};
use anyhow::{Context, Result};
use include_dir::File;
use object::{Object, ObjectSymbol};
use std::fmt::Write;
use std::ops::Range;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use warpbook::Limits;
use warpbook::internal::{SIMULATED_ARCHITECTURE, Wheels, home};

/// Tells a program the descriptors by which it reaches us.
pub const LINK_VARIABLE: &str = "WARPBOOK_LINK";
/// Where a program's device, pinned and managed memory lies. Linux puts nothing there by itself.
pub const ADDRESSES: Range<u64> = 0x2000_0000_0000..0x5000_0000_0000;

const REAL_RUNTIME: &str = "lib/libcudart.so.13";
const WRAPPED_TOOLS: [&str; 2] = ["cicc", "fatbinary"];
/// Makefiles name these. The stand-in holds all that we have of each.
const LIBRARIES: [&str; 5] = ["cudart_static", "cudart", "cublas", "cublas_static", "cuda"];

/// The folder with nvcc's `bin`, `include` and `lib`.
pub fn toolkit() -> PathBuf {
    Wheels::NVCC.folder().join("nvidia/cu13")
}

fn limits_header() -> String {
    let limits = Limits::SIMULATOR;
    let [block_x, block_y, block_z] = limits.max_block_dim;
    let [grid_x, grid_y, grid_z] = limits.max_grid_dim;
    let numbers: [(&str, u64); 20] = [
        ("FIRST_ADDRESS", ADDRESSES.start),
        ("END_ADDRESS", ADDRESSES.end),
        ("ARCHITECTURE", SIMULATED_ARCHITECTURE.into()),
        ("MEMORY_BYTES", limits.memory_bytes as u64),
        ("CONSTANT_BYTES", limits.constant_bytes as u64),
        ("SHARED_BYTES_PER_BLOCK", limits.shared_bytes_per_block as u64),
        ("SHARED_BYTES_PER_BLOCK_OPT_IN", limits.shared_bytes_per_block_opt_in as u64),
        ("SHARED_BYTES_PER_SM", limits.shared_bytes_per_sm as u64),
        ("RESERVED_SHARED_BYTES", limits.reserved_shared_bytes as u64),
        ("REGISTERS_PER_BLOCK", limits.registers_per_block.into()),
        ("REGISTERS_PER_SM", limits.registers_per_sm.into()),
        ("MAX_THREADS_PER_BLOCK", limits.max_threads_per_block.into()),
        ("MAX_THREADS_PER_SM", limits.max_threads_per_sm.into()),
        ("MAX_BLOCKS_PER_SM", limits.max_blocks_per_sm.into()),
        ("MAX_BLOCK_X", block_x.into()),
        ("MAX_BLOCK_Y", block_y.into()),
        ("MAX_BLOCK_Z", block_z.into()),
        ("MAX_GRID_X", grid_x.into()),
        ("MAX_GRID_Y", grid_y.into()),
        ("MAX_GRID_Z", grid_z.into()),
    ];
    numbers.map(|(name, value)| format!("#define {name} {value}ul\n")).concat()
}

fn fingerprint() -> String {
    let sources = embedded::files(&embedded::STAND_IN).into_iter().map(File::contents);
    files::fingerprint(sources.chain([limits_header().as_bytes(), Wheels::NVCC.name.as_bytes()]))
}

/// A program and the `warpbook` that runs it must agree on this.
pub fn stand_in_version() -> u64 {
    u64::from_str_radix(&fingerprint()[..15], 16).unwrap_or_default()
}

/// The folder with the stand-in's libraries, its `include`, and our wrappers for nvcc's tools.
pub fn stand_in() -> PathBuf {
    home().join(format!("runtime-{}", &fingerprint()[..10]))
}

/// A C string with any bytes in it.
pub fn c_string(path: &Path) -> String {
    let escaped: String = path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("\\{byte:03o}")).collect();
    format!("\"{escaped}\"")
}

impl Setup<'_> {
    pub fn nvcc(&self) -> Result<()> {
        require_linux()?;
        which::which("g++")
            .ok()
            .context("whole programs need g++. Install build-essential, or load a compiler module")?;
        self.wheels(&Wheels::NVCC)
    }

    pub fn nvcc_unless_offline(&self) -> Result<()> {
        if self.offline { Ok(()) } else { self.wheels(&Wheels::NVCC) }
    }

    /// nvcc, and all that a program on the simulator links.
    pub fn programs(&self) -> Result<()> {
        self.nvcc()?;
        self.once(&stand_in(), || self.build_stand_in(&stand_in()))
    }

    fn build_stand_in(&self, folder: &Path) -> Result<()> {
        let stage = Scratch::new()?;
        let sources = embedded::files(&embedded::STAND_IN);
        embedded::unpack(sources.iter().copied(), stage.path())?;
        embedded::unpack(sources.iter().copied().filter(|file| file.path().starts_with("include")), folder)?;
        for tool in WRAPPED_TOOLS {
            std::fs::copy(stage.path().join(format!("{tool}.sh")), folder.join(tool))?;
            std::fs::set_permissions(folder.join(tool), std::fs::Permissions::from_mode(0o755))?;
        }

        // One object, so that a program gets all of it, `malloc` too, or none.
        let mut whole = limits_header();
        writeln!(whole, "#define VERSION {}ul", stand_in_version())?;
        writeln!(whole, "#define LINK_VARIABLE \"{LINK_VARIABLE}\"")?;
        writeln!(whole, "#define REAL_RUNTIME {}", c_string(&toolkit().join(REAL_RUNTIME)))?;
        for source in sources.iter().filter(|file| file.path().extension().is_some_and(|ending| ending == "cpp")) {
            writeln!(whole, "#include \"{}\"", source.path().display())?;
        }
        std::fs::write(stage.path().join("whole.cc"), whole)?;
        std::fs::write(stage.path().join("missing.cc"), missing_calls()?)?;

        let mut compiler = Command::new("g++");
        compiler.current_dir(stage.path()).args([
            "-c",
            "whole.cc",
            "missing.cc",
            "-std=c++17",
            "-O2",
            "-ftree-vectorize",
            "-fPIC",
            "-w",
        ]);
        compiler.args(["-Iinclude", "-I"]).arg(toolkit().join("include"));
        self.run_slowly("building the stand-in for the CUDA runtime", &mut compiler, |_| None)?;
        process::output(Command::new("ar").current_dir(stage.path()).args(["rcs", "all.a", "whole.o", "missing.o"]))?;
        for name in LIBRARIES {
            std::fs::copy(stage.path().join("all.a"), folder.join(format!("lib{name}.a")))?;
        }
        Ok(())
    }
}

/// A weak function for each that the real runtime has. One that we define takes its place, and the rest refuse by name.
fn missing_calls() -> Result<String> {
    let bytes = std::fs::read(toolkit().join(REAL_RUNTIME))?;
    let library = object::File::parse(&*bytes).map_err(anyhow::Error::msg)?;
    let mut source = String::from("extern \"C\" {\nint warpbook_refuse(const char*);\n");
    for symbol in
        library.dynamic_symbols().filter(|symbol| symbol.is_definition() && symbol.kind() == object::SymbolKind::Text)
    {
        let name = symbol.name().map_err(anyhow::Error::msg)?;
        writeln!(source, "__attribute__((weak)) int {name}() {{ return warpbook_refuse(\"{name}\"); }}")?;
    }
    Ok(source + "}\n")
}
