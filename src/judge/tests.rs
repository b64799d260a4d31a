//! The judge with no compiler, no C and no files: answers are PTX text, and the reference is Rust.

use super::*;
use crate::device::code::{Build, KernelCode, Parameter};
use crate::device::state::Host;
use crate::element::Scalar;
use crate::report::error::Error;
use crate::report::listing::Listing;
use crate::sim::{Hints, Program};
use std::sync::atomic::AtomicBool;

const SPEC: &str = r#"{
    "name": "twice", "grid": ["n.div_ceil(64)"], "block": ["64"], "cases": [{"n": 100}, {"n": 7}],
    "args": [
        {"name": "x", "type": "f32", "len": "n", "fill": "random", "read_only": true},
        {"name": "y", "type": "f32", "len": "n", "output": true},
        {"name": "n", "type": "i32", "value": "n"}
    ],
    "budgets": [{
        "code": "reloads", "case": {"n": 256}, "what": "bytes loaded for each element",
        "measure": "global_load_bytes / n", "at_most": 4, "advice": "Load each element once."
    }],
    "remarks": [{
        "code": "stores", "case": {"n": 256}, "what": "stores of each element",
        "measure": "global_store_bytes / (4 * n)", "at_most": 1, "advice": "Store <once>."
    }],
    "clues": [{"case": {"n": 128}, "advice": "Look at the last block."}],
    "slips": [{"code": "squared", "output": "y", "when": "(got[i] - x[i] * x[i]).abs() < 1e-6", "advice": "Add, do not multiply."}]
}"#;

/// `if (i < n) y[i] = x[i] + x[i];`
const RIGHT: &str = r#"
.version 8.0
.target sm_80
.address_size 64
.visible .entry twice(.param .u64 x, .param .u64 y, .param .u32 n)
{
    .reg .pred %p<2>;
    .reg .f32 %f<4>;
    .reg .b32 %r<6>;
    .reg .b64 %rd<6>;
    .loc 1 1 0
    ld.param.u64 %rd1, [x];
    ld.param.u64 %rd2, [y];
    ld.param.u32 %r1, [n];
    mov.u32 %r2, %ctaid.x;
    mov.u32 %r3, %ntid.x;
    mov.u32 %r4, %tid.x;
    mad.lo.s32 %r5, %r2, %r3, %r4;
    setp.ge.s32 %p1, %r5, %r1;
    @%p1 bra DONE;
    mul.wide.s32 %rd3, %r5, 4;
    add.s64 %rd4, %rd1, %rd3;
    add.s64 %rd5, %rd2, %rd3;
    ld.global.f32 %f1, [%rd4];
    mov.f32 %f2, %f1;
    add.f32 %f3, %f1, %f2;
    st.global.f32 [%rd5], %f3;
DONE:
    ret;
}
.file 1 "twice.cu"
"#;

struct Ptx {
    parameters: Vec<Parameter>,
    listing: Listing,
    program: Program,
}

impl Ptx {
    fn new(text: &str) -> Ptx {
        let parameter = |name: &str, c_type: &str, scalar| Parameter {
            name: name.into(),
            declaration: format!("{c_type} {name}"),
            is_pointer: scalar == Scalar::F32,
            is_const: false,
            scalar: Some(scalar),
            bytes: 4,
        };
        Ptx {
            parameters: vec![
                parameter("x", "float*", Scalar::F32),
                parameter("y", "float*", Scalar::F32),
                parameter("n", "int", Scalar::I32),
            ],
            listing: Listing { name: "twice.cu".into(), text: "if (i < n) y[i] = x[i] + x[i];".into() },
            program: Program::load(text, "twice", "twice.cu", &Hints::default()).unwrap(),
        }
    }

    /// The right answer, with one change.
    fn with(old: &str, new: &str) -> Ptx {
        assert!(RIGHT.contains(old));
        Ptx::new(&RIGHT.replace(old, new))
    }
}

impl KernelCode for Ptx {
    fn name(&self) -> &str {
        "twice"
    }

    fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    fn listing(&self) -> &Listing {
        &self.listing
    }

    fn program(&self, _: Build) -> Result<&Program, Error> {
        Ok(&self.program)
    }

    fn has_wide_types(&self) -> bool {
        false
    }
}

impl Answer for Ptx {
    fn code(&self) -> &dyn KernelCode {
        self
    }

    fn warnings(&self) -> &str {
        "a warning"
    }
}

struct Twice;

impl Reference for Twice {
    fn expected(&self, case: &Case) -> anyhow::Result<Vec<Vec<u8>>> {
        let mut arguments: Vec<_> = case.inputs.iter().map(|input| input.bytes.clone()).collect();
        let doubled = |x: &[u8]| Scalar::F32.to_bytes(2.0 * Scalar::F32.decode(x));
        arguments[1] = arguments[0].chunks(4).flat_map(doubled).collect();
        Ok(arguments)
    }
}

static NEVER: AtomicBool = AtomicBool::new(false);

fn judge(compiled: Result<Ptx, Error>) -> anyhow::Result<Verdict> {
    let spec: Spec = serde_json::from_str(SPEC)?;
    spec.validate()?;
    let host = Host { interrupt: &NEVER, threads: || 1 };
    Judge { spec: &spec, reference: &Twice, seed: 1, host }.verdict(compiled)
}

#[track_caller]
fn assert_fails(compiled: Result<Ptx, Error>, diagnosis: &str, words: &str) -> Verdict {
    let verdict = judge(compiled).unwrap();
    let text = verdict.rich().text;
    assert_eq!(verdict.diagnosis.as_deref(), Some(diagnosis), "{text}");
    assert!(text.contains(words), "{text}");
    verdict
}

#[test]
fn a_right_answer_passes_with_its_figures() {
    let verdict = judge(Ok(Ptx::new(RIGHT))).unwrap();
    assert_eq!(
        verdict.rich().text,
        "Passed. It is right in all 2 cases, and the simulator found no fault.\n  \
         bytes loaded for each element: 4 (budget: at most 4)"
    );
    assert!(verdict.notices.is_empty());
    assert!(verdict.published().notes.is_empty());
}

#[test]
fn a_poor_answer_passes_with_a_remark_in_every_rendering() {
    let stores_twice = Ptx::with("st.global", "st.global.f32 [%rd5], %f1;\nst.global");
    let verdict = judge(Ok(stores_twice)).unwrap();
    let words = "stores of each element: 2 (aim: at most 1)\nMost of that is on line 1. Store <once>.";
    assert!(verdict.passed());
    assert!(verdict.rich().text.ends_with(words));
    assert!(verdict.rich().to_html().contains("Store &lt;once&gt;."));
    assert!(verdict.published().notes[0].ends_with(words));
}

#[test]
fn a_clue_is_given_only_if_its_case_is_right() {
    let verdict = assert_fails(Ok(Ptx::with("%p1, %r5, %r1", "%p1, %r5, 90")), "tail-unwritten", "y[90]");
    assert!(!verdict.summary.contains("clue"));
}

#[test]
fn a_slip_is_named_before_any_pattern() {
    assert_fails(Ok(Ptx::with("add.f32", "mul.f32")), "squared", "Add, do not multiply.");
}

#[test]
fn an_input_must_be_left_as_it_was() {
    let overwrites = Ptx::with("st.global", "st.global.f32 [%rd4], %f3;\nst.global");
    assert_fails(Ok(overwrites), "input-changed", "changed x[0]");
}

#[test]
fn the_list_of_cases_has_each_budgets_case_once() {
    let spec: Spec = serde_json::from_str(SPEC).unwrap();
    let sizes: Vec<_> = cases(&spec, 1).unwrap().iter().map(|case| case.variables["n"]).collect();
    assert_eq!(sizes, [100.0, 7.0, 256.0, 128.0]);
}

#[test]
fn the_notes_of_an_older_jobs_verdict_are_notices() {
    let json = r#"{"diagnosis":null,"summary":"","detail":null,"printed":"","timing":null,"notes":["busy"]}"#;
    let published = serde_json::from_str::<Verdict>(json).unwrap().published();
    assert!(published.notes.is_empty());
    assert_eq!(published.notices, ["busy"]);
}

#[test]
fn a_fault_is_shown_against_the_source_with_the_warnings() {
    let verdict = assert_fails(Ok(Ptx::with("setp.ge", "setp.gt")), "out-of-bounds", "y[i] = x[i] + x[i];");
    assert_eq!(
        verdict.summary,
        "With n = 100 (2 blocks of 64 threads), the simulator found a fault.\n\
         A clue: it is right with n = 128 (2 blocks of 64 threads). Look at the last block."
    );
    assert_eq!(verdict.notices, ["a warning"]);
}

#[test]
fn a_wrong_result_is_named_by_its_pattern() {
    assert_fails(Ok(Ptx::with("add.f32 %f3, %f1, %f2", "mov.f32 %f3, %f1")), "scaled", "0.500 times");
    assert_fails(Ok(Ptx::with("%p1, %r5, %r1", "%p1, %r5, 90")), "tail-unwritten", "y[90] was never written");
}

#[test]
fn a_right_but_wasteful_answer_misses_the_budget() {
    let reloads = Ptx::with("mov.f32 %f2, %f1", "ld.global.f32 %f2, [%rd4]");
    assert_fails(Ok(reloads), "reloads", "element: 8 (budget: at most 4)\nMost of that is on line 1. Load each");
}

#[test]
fn a_budget_cannot_be_met_by_skipping_the_work() {
    let stops_early = Ptx::with("setp.ge", "min.s32 %r1, %r1, 100;\nsetp.ge");
    assert_fails(Ok(stops_early), "tail-unwritten", "With n = 256");
}

#[test]
fn other_parameters_are_refused_before_anything_runs() {
    let mut answer = Ptx::new(RIGHT);
    answer.parameters.swap(1, 2);
    assert_fails(Ok(answer), "signature", "needs: __global__ void twice(const float* x, float* y, int n)");
}

#[test]
fn a_compile_error_is_a_verdict_but_a_gap_of_ours_is_not() {
    assert_fails(Err(Error::Compile("expected a ;".into())), "compile-error", "expected a ;");
    let gap = judge(Err(Error::Unsupported { what: "textures".into(), line: 1 }));
    assert!(matches!(gap.err().unwrap().downcast_ref(), Some(Error::Unsupported { .. })));
}

#[test]
fn a_library_time_is_a_pair_in_json() {
    let json = r#"{"card":"c","case":"n = 1","answer_ms":3.0,"solution_ms":2.0,"library":["a copy",1.0]}"#;
    let timing: Timing = serde_json::from_str(json).unwrap();
    assert!(timing.to_string().ends_with("\n  a copy: 1 ms"));
    assert_eq!(serde_json::to_string(&timing).unwrap(), json);
}
