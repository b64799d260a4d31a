//! NVRTC, loaded by path. cudarc's loader ties library names to one CUDA version.

use crate::platform::home::Wheels;
use crate::platform::library::{call, library_in, open, system_libraries, toolkits};
use crate::platform::lock;
use crate::report::error::{Error, Result};
use libloading::Library;
use std::collections::btree_map::{BTreeMap, Entry};
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::{Path, PathBuf};
use std::ptr;
use std::sync::Mutex;

type Handle = *mut c_void;

pub struct Nvrtc {
    library: Library,
    _builtins: Option<Library>,
    path: PathBuf,
    pub version: (i32, i32),
    architectures: Vec<c_int>,
    pub includes: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Built {
    pub log: String,
    /// `None` when the source has errors.
    pub image: Option<Vec<u8>>,
    pub lowered_names: Vec<String>,
    /// Text of ours in the source, which the log may echo.
    pub added: Vec<String>,
}

impl Nvrtc {
    /// The first that can build for this architecture and driver: `WARPBOOK_NVRTC`, ours, then the system's.
    pub fn find(architecture: u32, driver_major: Option<i32>) -> Result<&'static Nvrtc> {
        // A choice stands, since a confined compiler cannot look through the folders again.
        static CHOSEN: Mutex<BTreeMap<(u32, Option<i32>), &'static Nvrtc>> = Mutex::new(BTreeMap::new());
        match lock(&CHOSEN).entry((architecture, driver_major)) {
            Entry::Occupied(known) => Ok(known.get()),
            Entry::Vacant(slot) => Ok(slot.insert(Nvrtc::search(architecture, driver_major)?)),
        }
    }

    fn search(architecture: u32, driver_major: Option<i32>) -> Result<&'static Nvrtc> {
        static LOADED: Mutex<Vec<&'static Nvrtc>> = Mutex::new(Vec::new());
        let mut loaded = lock(&LOADED);
        let candidates = match std::env::var_os("WARPBOOK_NVRTC") {
            Some(path) => vec![path.into()],
            None => {
                let ours = [Wheels::NVRTC, Wheels::NVRTC_11].map(|wheels| wheels.library("cuda_nvrtc", "nvrtc"));
                ours.into_iter().flatten().chain(system_libraries("nvrtc")).collect()
            }
        };
        let mut unsuitable = None;
        for path in candidates {
            let known = loaded.iter().copied().find(|nvrtc| nvrtc.path == path);
            let Some(nvrtc) = known.or_else(|| Some(&**loaded.push_mut(Box::leak(Box::new(Nvrtc::load(&path)?)))))
            else {
                continue;
            };
            if nvrtc.architectures.contains(&(architecture as c_int))
                && driver_major.is_none_or(|major| nvrtc.version.0 <= major)
            {
                return Ok(nvrtc);
            }
            unsuitable = Some(nvrtc.version);
        }
        Err(Error::Device(match unsuitable {
            Some((major, minor)) => format!(
                "NVRTC {major}.{minor} cannot target this card (sm_{architecture}) with this driver. Where there is a network, run `warpbook setup --card sm_{architecture}`, adding `--driver 11` for a driver older than CUDA 12. Or load a CUDA module that can"
            ),
            None => "NVIDIA's compiler, NVRTC, was not found. Run `warpbook setup`, or set CUDA_HOME to a CUDA toolkit"
                .into(),
        }))
    }

    fn load(path: &Path) -> Option<Nvrtc> {
        let folder = path.parent()?;
        // NVRTC 13 cannot find this by itself.
        let builtins = library_in(folder, "nvrtc-builtins").and_then(|path| open(&path));
        let library = open(path)?;
        let (mut version, mut count) = ((0, 0), 0);
        call!(library, "nvrtcVersion", &mut version.0 => *mut c_int, &mut version.1 => *mut c_int).ok()?;
        call!(library, "nvrtcGetNumSupportedArchs", &mut count => *mut c_int).ok()?;
        let mut architectures = vec![0; count as usize];
        call!(library, "nvrtcGetSupportedArchs", architectures.as_mut_ptr() => *mut c_int).ok()?;
        let beside = ["../../cuda_runtime/include", "../../cuda_cccl/include", "../include", "../include/cccl"]
            .map(|relative| folder.join(relative));
        let system = toolkits().flat_map(|toolkit| [toolkit.join("include"), toolkit.join("include/cccl")]);
        let includes =
            beside.into_iter().filter(|_| path.is_absolute()).chain(system).filter(|folder| folder.is_dir()).collect();
        Some(Nvrtc { library, _builtins: builtins, path: path.into(), version, architectures, includes })
    }

    pub fn build(
        &self,
        name: &str,
        source: &str,
        headers: &[(String, String)],
        options: &[String],
        expressions: &[String],
        cubin: bool,
    ) -> Result<Built> {
        let text = |text: &str| {
            CString::new(text).map_err(|_| {
                Error::Compile(format!("{name} holds a zero byte: is it saved as UTF-16? Save it as UTF-8"))
            })
        };
        let all = |texts: &[String]| texts.iter().map(|each| text(each)).collect::<Result<Vec<_>>>();
        let (name, source, prelude) = (text(name)?, text(source)?, text(include_str!("prelude.h"))?);
        let (options, expressions) =
            (all(&[options, &["--pre-include=warpbook.h".into()]].concat())?, all(expressions)?);
        let failed = |why| Error::Device(format!("NVRTC: {why}"));
        let headers = headers.iter().map(|(name, contents)| Ok((text(name)?, text(contents)?)));
        let texts = headers.chain([Ok((c"warpbook.h".into(), prelude))]).collect::<Result<Vec<_>>>()?;
        let (header_names, headers): (Vec<_>, Vec<_>) =
            texts.iter().map(|(name, text)| (name.as_ptr(), text.as_ptr())).unzip();
        let mut program: Handle = ptr::null_mut();
        call!(self.library, "nvrtcCreateProgram", &mut program => *mut Handle, source.as_ptr() => *const c_char, name.as_ptr() => *const c_char,
            headers.len() as c_int => c_int, headers.as_ptr() => *const *const c_char, header_names.as_ptr() => *const *const c_char)
        .map_err(failed)?;
        let built = self.compile(program, &options, &expressions, cubin);
        let _ = call!(self.library, "nvrtcDestroyProgram", &mut program => *mut Handle);
        built.map_err(failed)
    }

    fn compile(
        &self,
        program: Handle,
        options: &[CString],
        expressions: &[CString],
        cubin: bool,
    ) -> Result<Built, String> {
        for expression in expressions {
            call!(self.library, "nvrtcAddNameExpression", program => Handle, expression.as_ptr() => *const c_char)?;
        }
        let options: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
        let status = call!(self.library, "nvrtcCompileProgram", program => Handle, options.len() as c_int => c_int, options.as_ptr() => *const *const c_char);
        let log =
            String::from_utf8_lossy(&self.fetch(program, "nvrtcGetProgramLog")?).trim_end_matches('\0').to_owned();
        if let Err(why) = status {
            return if log.is_empty() { Err(why) } else { Ok(Built { log, ..Built::default() }) };
        }
        let lowered = |expression: &CString| {
            let mut name = ptr::null();
            call!(self.library, "nvrtcGetLoweredName", program => Handle, expression.as_ptr() => *const c_char, &mut name => *mut *const c_char)?;
            // SAFETY: on success this is a C string that lives as long as the program.
            Ok(unsafe { CStr::from_ptr(name) }.to_string_lossy().into())
        };
        let lowered_names = expressions.iter().map(lowered).collect::<Result<_, String>>()?;
        Ok(Built {
            added: Vec::new(),
            log,
            image: Some(self.fetch(program, if cubin { "nvrtcGetCUBIN" } else { "nvrtcGetPTX" })?),
            lowered_names,
        })
    }

    fn fetch(&self, program: Handle, getter: &str) -> Result<Vec<u8>, String> {
        let mut size = 0;
        call!(self.library, format!("{getter}Size"), program => Handle, &mut size => *mut usize)?;
        let mut bytes = vec![0; size];
        call!(self.library, getter, program => Handle, bytes.as_mut_ptr() => *mut u8)?;
        Ok(bytes)
    }
}
