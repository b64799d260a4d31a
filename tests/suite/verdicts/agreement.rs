//! One kernel from each compiler, launched with the same arguments. The signature, the kind and
//! the lines of each finding, what it prints and what it computes must all agree.

use super::launch::{Launch, Seen};
use super::node::Node;
use warpbook::internal::{KernelCode, Source, ir, raw};
use warpbook::{Error, Gpu, Kernel, Result};

pub struct Both {
    pub nvrtc: Seen,
    pub clang: Seen,
}

/// Whether it needs something that docs/browser-compiler.md lists as unsupported.
pub fn is_only_for_nvrtc(text: &str) -> bool {
    ["cub::", "#include \"own.h\""].iter().any(|sign| text.contains(sign))
}

#[track_caller]
pub fn assert_unsupported(error: Option<&Error>) {
    assert!(matches!(error, Some(Error::Unsupported { line: 1.., .. })), "{error:?}");
}

pub fn with_nvrtc(text: &str, name: &str) -> Result<Kernel> {
    Ok(raw::compile(&Gpu::simulator(), &Source::new("kernel.cu", text, None)?, name, false)?.kernel)
}

pub fn with_clang(text: &str, name: &str) -> Result<ir::Kernel<'static>> {
    ir::Unit::new("kernel.cu", text)?.compile(name, &Node)
}

/// `launch` has the words of a case's `// launch:` line.
pub fn agree(text: &str, launch: &str) -> Both {
    let launch = Launch::read(launch);
    let from_nvrtc = with_nvrtc(text, launch.kernel).expect("NVRTC");
    let from_clang = with_clang(text, launch.kernel).expect("clang");
    assert_eq!(raw::parameters(&from_nvrtc), from_clang.parameters());

    let nvrtc = launch.run(raw::code(&from_nvrtc), &from_clang).expect("NVRTC's kernel");
    let clang = launch.run(&from_clang, &from_clang).expect("clang's kernel");
    assert_eq!(nvrtc.findings, clang.findings, "NVRTC:\n{}\nclang:\n{}", nvrtc.report, clang.report);
    if let (Some(counted_from_nvrtc), Some(counted_from_clang)) = (&nvrtc.counted, &clang.counted) {
        assert_eq!(nvrtc.printed, clang.printed);
        assert_near("checked", &nvrtc.buffers, &clang.buffers);
        assert_near("counted", &counted_from_nvrtc.buffers, &counted_from_clang.buffers);
    }
    Both { nvrtc, clang }
}

fn assert_near(run: &str, nvrtc: &[Vec<f64>], clang: &[Vec<f64>]) {
    for (argument, (wanted, got)) in nvrtc.iter().zip(clang).enumerate() {
        for (index, (&wanted, &got)) in wanted.iter().zip(got).enumerate() {
            assert!(
                is_near(wanted, got),
                "after the {run} run, element {index} of argument {argument} is {wanted} from NVRTC, and {got} from clang"
            );
        }
    }
}

/// The two maths libraries may differ in the last bits of a fraction.
fn is_near(a: f64, b: f64) -> bool {
    let has_a_fraction = a.fract() != 0.0 || b.fract() != 0.0;
    a == b || (a.is_nan() && b.is_nan()) || (has_a_fraction && (a - b).abs() <= 1e-5 * a.abs().max(1.0))
}
