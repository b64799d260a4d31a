//! `WARPBOOK_HOME`, and the copies of NVIDIA's libraries that set-up keeps there.

use super::library::library_in;
use std::env;
use std::path::PathBuf;

/// The folder of things that can be rebuilt.
pub fn home() -> PathBuf {
    let home = path_in("WARPBOOK_HOME").or_else(own_cache).unwrap_or_else(|| env::temp_dir().join("warpbook"));
    std::path::absolute(&home).unwrap_or(home)
}

/// Where the home is unless another is named, such as one that a class shares.
pub fn own_cache() -> Option<PathBuf> {
    let caches = path_in("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")))?;
    Some(caches.join("warpbook"))
}

fn path_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Pinned Python wheels that set-up unpacks into one folder.
pub struct Wheels {
    pub name: &'static str,
    pub requirements: &'static [&'static str],
}

impl Wheels {
    pub const NVRTC: Wheels = Wheels {
        name: "nvrtc-12.9.86",
        requirements: &[
            "nvidia-cuda-nvrtc-cu12==12.9.86",
            "nvidia-cuda-runtime-cu12==12.9.79",
            "nvidia-cuda-cccl-cu12==12.9.27",
        ],
    };
    /// For Kepler cards, and for drivers older than CUDA 12.
    pub const NVRTC_11: Wheels = Wheels {
        name: "nvrtc-11.8.89",
        requirements: &[
            "nvidia-cuda-nvrtc-cu11==11.8.89",
            "nvidia-cuda-runtime-cu11==11.8.89",
            "nvidia-cuda-cccl-cu11==11.8.89.post1",
        ],
    };
    /// For `mma.h`, most of which is in nvcc's wheel. Only a card with tensor cores needs it.
    pub const TENSOR_HEADERS: Wheels =
        Wheels { name: "mma-12.9.86", requirements: &["nvidia-cuda-nvcc-cu12==12.9.86"] };
    pub const TENSOR_HEADERS_11: Wheels =
        Wheels { name: "mma-11.8.89", requirements: &["nvidia-cuda-nvcc-cu11==11.8.89"] };
    /// For whole programs. pip would mix versions, so all five are pinned.
    pub const NVCC: Wheels = Wheels {
        name: "nvcc-13.5.37",
        requirements: &[
            "nvidia-cuda-nvcc==13.5.37",
            "nvidia-nvvm==13.5.79",
            "nvidia-cuda-crt==13.5.79",
            "nvidia-cuda-runtime==13.5.76",
            "nvidia-cuda-cccl==13.3.5.0.6",
        ],
    };
    pub const CUBLAS_11: Wheels = Wheels { name: "cublas-11.11.3.6", requirements: &["nvidia-cublas-cu11==11.11.3.6"] };
    pub const CUBLAS: Wheels = Wheels { name: "cublas-12.9.1.4", requirements: &["nvidia-cublas-cu12==12.9.1.4"] };
    /// The last that installs with a glibc before 2.27, as CentOS 7 has.
    pub const CUBLAS_OLD_GLIBC: Wheels =
        Wheels { name: "cublas-12.6.4.1", requirements: &["nvidia-cublas-cu12==12.6.4.1"] };

    pub fn folder(&self) -> PathBuf {
        home().join(self.name)
    }

    /// `libNAME.so` in one of the wheels' packages, if it is installed.
    pub(crate) fn library(&self, package: &str, name: &str) -> Option<PathBuf> {
        library_in(&self.folder().join("nvidia").join(package).join("lib"), name)
    }
}
