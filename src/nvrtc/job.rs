//! One call of the compiler: all that it depends on, and all that it gives.

use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize)]
pub struct Text {
    pub name: String,
    pub contents: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Image {
    Ptx,
    Cubin,
}

#[derive(Clone, Serialize)]
pub struct Job {
    pub source: Text,
    pub headers: Vec<Text>,
    pub options: Vec<String>,
    /// C++ expressions that name kernels. Each is compiled, and its mangled name comes back.
    pub expressions: Vec<String>,
    pub image: Image,
    /// If so, the same job may give another result, and is never cached.
    pub may_read_other_files: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Built {
    pub succeeded: bool,
    pub log: String,
    /// Why NVRTC could not even start.
    pub refusal: Option<String>,
    /// Empty unless it succeeded, as the image is.
    pub lowered_names: Vec<String>,
    #[serde(skip)]
    pub image: Vec<u8>,
}

impl Built {
    /// A line of JSON, and then the image.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = serde_json::to_vec(self).unwrap_or_default();
        bytes.push(b'\n');
        bytes.extend_from_slice(&self.image);
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Built> {
        let end = bytes.iter().position(|&byte| byte == b'\n')?;
        let described: Built = serde_json::from_slice(&bytes[..end]).ok()?;
        Some(Built { image: bytes[end + 1..].into(), ..described })
    }
}
