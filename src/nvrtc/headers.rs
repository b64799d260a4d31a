//! What becomes of each `#include`. NVRTC has no system headers, so most are dropped, and the prelude stands in.

use super::MAX_SOURCE_BYTES;
use super::outline::outline;
use std::path::Path;

const MOST_OWN_HEADERS: usize = 64;

/// The starts of the names of NVIDIA's headers that NVRTC can use.
const FOR_THE_DEVICE: [&str; 9] = [
    "cuda_fp",
    "cuda_bf16",
    "cooperative_groups",
    "cuda/",
    "cub/",
    "cuComplex.h",
    "math_constants.h",
    "cuda_pipeline",
    "cuda_awbarrier",
];

/// Headers that are slow to compile, each with a word that shows it is used.
const IF_USED: [(&str, &str); 3] = [("limits", "numeric_limits"), ("type_traits", "std::"), ("mma.h", "wmma")];

const MIN_AND_MAX: &str = "#define MIN(a, b) ((a) < (b) ? (a) : (b))\n#define MAX(a, b) ((a) > (b) ? (a) : (b))\n";
const STAND_INS: [(&str, &str); 6] = [
    ("limits", "#include <cuda/std/limits>\nnamespace std { using cuda::std::numeric_limits; }\n"),
    ("type_traits", "#include <cuda/std/type_traits>\nnamespace std { using namespace cuda::std; }\n"),
    (
        "cub/cub.cuh",
        "#include <cub/block/block_reduce.cuh>\n#include <cub/block/block_scan.cuh>\n#include <cub/warp/warp_scan.cuh>\n",
    ),
    ("helper_cuda.h", MIN_AND_MAX),
    ("helper_functions.h", MIN_AND_MAX),
    ("helper_math.h", include_str!("helper_math.h")),
];

#[derive(Clone, Debug, Default)]
pub struct Headers {
    /// Names and texts for NVRTC: stand-ins, and the file's own headers without their host code.
    pub texts: Vec<(String, String)>,
    pub dropped: Vec<String>,
}

/// Without a byte-order mark, and with Unix line endings.
pub fn clean(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

impl Headers {
    /// Whether an `#include` of `name` in `source` stays. `folder` holds that source.
    pub fn admit(&mut self, name: &str, source: &str, folder: Option<&Path>) -> bool {
        if self.texts.iter().any(|(known, _)| known == name) {
            return true;
        }
        let own = folder.map(|folder| folder.join(name)).filter(|path| {
            self.texts.len() < MOST_OWN_HEADERS
                && path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_SOURCE_BYTES as u64)
        });
        if let Some((bytes, path)) = own.and_then(|path| Some((std::fs::read(&path).ok()?, path))) {
            let (text, at) = (clean(&String::from_utf8_lossy(&bytes)), self.texts.len());
            // Listed first, since headers may include each other.
            self.texts.push((name.into(), String::new()));
            self.texts[at].1 = outline(&text, &mut |inner| self.admit(inner, &text, path.parent())).device_code;
            return true;
        }
        let needs = IF_USED.iter().find(|(known, _)| *known == name);
        if needs.is_some_and(|(_, word)| !source.contains(word)) {
            return false;
        }
        let stand_in = STAND_INS.iter().find(|(known, _)| *known == name);
        self.texts.extend(stand_in.map(|&(name, text)| (name.into(), text.into())));
        let stays = needs.is_some() || stand_in.is_some() || FOR_THE_DEVICE.iter().any(|known| name.starts_with(known));
        self.dropped.extend((!stays).then(|| name.into()));
        stays
    }
}
