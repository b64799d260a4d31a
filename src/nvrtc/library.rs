//! NVRTC's C interface. It is loaded by path, since cudarc's loader ties library names to one CUDA version.

use super::job::{Built, Image, Job};
use crate::platform::library::{call, library_in, open};
use crate::platform::version::Version;
use libloading::Library;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::{Path, PathBuf};
use std::ptr;

type Handle = *mut c_void;
/// Says which call failed.
type Called<T> = Result<T, String>;

pub struct Nvrtc {
    library: Library,
    /// NVRTC 13 cannot find this by itself, unless it is already open.
    _builtins: Option<Library>,
    pub path: PathBuf,
    pub version: Version,
    architectures: Vec<c_int>,
    /// The folders of NVIDIA's headers.
    pub includes: Vec<PathBuf>,
}

impl Nvrtc {
    pub fn load(path: &Path) -> Option<Nvrtc> {
        let builtins = library_in(path.parent()?, "nvrtc-builtins").and_then(|path| open(&path));
        let library = open(path)?;
        let mut version = Version { major: 0, minor: 0 };
        call!(library, "nvrtcVersion", &mut version.major => *mut c_int, &mut version.minor => *mut c_int).ok()?;
        let mut count = 0;
        call!(library, "nvrtcGetNumSupportedArchs", &mut count => *mut c_int).ok()?;
        let mut architectures = vec![0; count as usize];
        call!(library, "nvrtcGetSupportedArchs", architectures.as_mut_ptr() => *mut c_int).ok()?;
        Some(Nvrtc { library, _builtins: builtins, path: path.into(), version, architectures, includes: Vec::new() })
    }

    pub fn can_target(&self, architecture: u32) -> bool {
        self.architectures.contains(&(architecture as c_int))
    }

    pub fn has_header(&self, name: &str) -> bool {
        self.includes.iter().any(|folder| folder.join(name).is_file())
    }

    /// Nothing can stop this call, so `run` makes it in another process.
    pub fn build(&self, job: &Job) -> Built {
        let built = Program::create(&self.library, job).and_then(|program| program.compile(job));
        built.unwrap_or_else(|why| Built { refusal: Some(why), ..Built::default() })
    }
}

/// Texts in the form of C's `const char**`.
struct CTexts {
    _owners: Vec<CString>,
    pointers: Vec<*const c_char>,
}

impl CTexts {
    fn new<'a>(texts: impl IntoIterator<Item = &'a String>) -> CTexts {
        // A zero byte would end the text early. Another control character is an error in just the same places.
        let c_text = |text: &String| CString::new(text.replace('\0', "\x01")).unwrap_or_default();
        let owners: Vec<CString> = texts.into_iter().map(c_text).collect();
        CTexts { pointers: owners.iter().map(|text| text.as_ptr()).collect(), _owners: owners }
    }

    fn count(&self) -> c_int {
        self.pointers.len() as c_int
    }
}

struct Program<'a> {
    library: &'a Library,
    handle: Handle,
}

impl<'a> Program<'a> {
    fn create(library: &'a Library, job: &Job) -> Called<Program<'a>> {
        let source = CTexts::new([&job.source.contents]);
        let name = CTexts::new([&job.source.name]);
        let headers = CTexts::new(job.headers.iter().map(|header| &header.contents));
        let header_names = CTexts::new(job.headers.iter().map(|header| &header.name));
        let mut handle: Handle = ptr::null_mut();
        call!(
            library,
            "nvrtcCreateProgram",
            &mut handle => *mut Handle,
            source.pointers[0] => *const c_char,
            name.pointers[0] => *const c_char,
            headers.count() => c_int,
            headers.pointers.as_ptr() => *const *const c_char,
            header_names.pointers.as_ptr() => *const *const c_char,
        )?;
        Ok(Program { library, handle })
    }

    fn compile(&self, job: &Job) -> Called<Built> {
        let expressions = CTexts::new(&job.expressions);
        for &expression in &expressions.pointers {
            call!(self.library, "nvrtcAddNameExpression", self.handle => Handle, expression => *const c_char)?;
        }
        let options = CTexts::new(&job.options);
        let compiled = call!(
            self.library,
            "nvrtcCompileProgram",
            self.handle => Handle,
            options.count() => c_int,
            options.pointers.as_ptr() => *const *const c_char,
        );
        let log = String::from_utf8_lossy(&self.fetch("nvrtcGetProgramLog")?).trim_end_matches('\0').to_owned();
        if let Err(why) = compiled {
            return if log.is_empty() { Err(why) } else { Ok(Built { log, ..Built::default() }) };
        }
        Ok(Built {
            succeeded: true,
            log,
            refusal: None,
            lowered_names: expressions.pointers.iter().map(|&each| self.lowered_name(each)).collect::<Called<_>>()?,
            image: self.fetch(match job.image {
                Image::Ptx => "nvrtcGetPTX",
                Image::Cubin => "nvrtcGetCUBIN",
            })?,
        })
    }

    fn lowered_name(&self, expression: *const c_char) -> Called<String> {
        let mut name = ptr::null();
        call!(
            self.library,
            "nvrtcGetLoweredName",
            self.handle => Handle,
            expression => *const c_char,
            &mut name => *mut *const c_char,
        )?;
        // SAFETY: on success this is a C string that lives as long as the program.
        Ok(unsafe { CStr::from_ptr(name) }.to_string_lossy().into())
    }

    /// Each of NVRTC's getters has a twin that gives the size.
    fn fetch(&self, getter: &str) -> Called<Vec<u8>> {
        let mut size = 0;
        call!(self.library, format!("{getter}Size"), self.handle => Handle, &mut size => *mut usize)?;
        let mut bytes = vec![0; size];
        call!(self.library, getter, self.handle => Handle, bytes.as_mut_ptr() => *mut u8)?;
        Ok(bytes)
    }
}

impl Drop for Program<'_> {
    fn drop(&mut self) {
        let _ = call!(self.library, "nvrtcDestroyProgram", &mut self.handle => *mut Handle);
    }
}
