//! The library's streams: races between them, the events that mend those, and slices for working in chunks.

use crate::harness::{assert_has, gpu_test, test};
use libtest_mimic::Trial;
use warpbook::prelude::*;

const FILL: &str = "__global__ void fill(float* c, int n) {\n    int i = threadIdx.x;\n    if (i < n) c[i] = i;\n}";
const TWICE: &str = "__global__ void twice(const float* a, float* c, int n) {\n    int i = threadIdx.x;\n    if (i < n) c[i] = 2 * a[i];\n}";

pub fn all() -> Vec<Trial> {
    macro_rules! on_both {
        ($($name:ident,)*) => {
            vec![$(
                test(format!("streams::{}", stringify!($name)), || $name(&Gpu::simulator()).unwrap()),
                gpu_test(format!("gpu::streams::{}", stringify!($name)), || $name(&Gpu::open_index(0).unwrap()).unwrap()),
            )*]
        };
    }
    let mut tests = on_both![an_event_orders_two_streams, chunks_go_through_slices_in_several_streams,];
    tests.push(test("streams::two_streams_race".into(), || two_streams_race().unwrap()));
    tests.push(test("streams::slices_have_bounds_and_race".into(), || slices_have_bounds_and_race().unwrap()));
    tests
}

fn two_streams_race() -> Result<()> {
    let gpu = Gpu::simulator();
    let [first, second] = [gpu.stream()?, gpu.stream()?];
    let mut a = gpu.empty::<f32>(8)?;
    let mut b = gpu.empty::<f32>(8)?;
    let too_early = first.record()?;
    first.launch(&gpu.compile(FILL)?, 1, 32, (&mut a, 8))?;
    second.wait_for(&too_early)?;
    let Err(Error::Fault(report)) = second.launch(&gpu.compile(TWICE)?, 1, 32, (&a, &mut b, 8)) else {
        panic!("no race")
    };
    assert_eq!(report.findings[0].kind, FindingKind::Race);
    assert_has(
        &report.to_string(),
        &["c[i] = i;", "`fill`, in stream 1, writes element 0", "c[i] = 2 * a[i];", "wait_for"],
    );
    Ok(())
}

fn an_event_orders_two_streams(gpu: &Gpu) -> Result<()> {
    let [first, second] = [gpu.stream()?, gpu.stream()?];
    let mut a = gpu.empty::<f32>(4)?;
    let mut b = gpu.empty::<f32>(4)?;
    first.launch(&gpu.compile(FILL)?, 1, 32, (&mut a, 4))?;
    second.wait_for(&first.record()?)?;
    second.launch(&gpu.compile(TWICE)?, 1, 32, (&a, &mut b, 4))?;
    // Work outside any stream orders them too.
    b.copy_from(&gpu.upload(&b.download()?)?)?;
    first.launch(&gpu.compile(TWICE)?, 1, 32, (&b, &mut a, 4))?;
    assert_eq!(a.download()?, [0.0, 4.0, 8.0, 12.0]);
    Ok(())
}

fn chunks_go_through_slices_in_several_streams(gpu: &Gpu) -> Result<()> {
    let twice = gpu.compile(TWICE)?;
    let values = random::<f32>(50, 1);
    let mut input = gpu.empty::<f32>(50)?;
    let mut output = gpu.empty::<f32>(50)?;
    let mut transfers = Vec::new();
    for chunk in [0..17, 17..34, 34..50] {
        let stream = gpu.stream()?;
        let upload = stream.upload(gpu.pinned_from(&values[chunk.clone()])?, &mut *input.slice_mut(chunk.clone())?)?;
        stream.launch(
            &twice,
            1,
            32,
            (&input.slice(chunk.clone())?, &mut output.slice_mut(chunk.clone())?, chunk.len()),
        )?;
        transfers.push((upload, stream.download(&*output.slice(chunk.clone())?, gpu.pinned(chunk.len())?)?, stream));
    }
    let mut results = Vec::new();
    for (_, download, _) in transfers {
        results.extend_from_slice(&download.wait()?);
    }
    let doubled: Vec<f32> = values.iter().map(|value| 2.0 * value).collect();
    assert_eq!(results, doubled);
    output.slice_mut(10..)?.slice_mut(..=1)?.zero()?;
    assert_eq!(output.slice(9..13)?.download()?, [doubled[9], 0.0, 0.0, doubled[12]]);
    assert_has(&output.slice(40..51).unwrap_err().to_string(), &["40..51", "50 elements"]);
    Ok(())
}

fn slices_have_bounds_and_race() -> Result<()> {
    let gpu = Gpu::simulator();
    let fill = gpu.compile(FILL)?;
    let mut x = gpu.zeros::<f32>(20)?;
    assert_has(&fill.launch(1, 32, (&mut x.slice_mut(..8)?, 9)).unwrap_err().to_string(), &["out-of-bounds", "c[8]"]);
    let [first, second] = [gpu.stream()?, gpu.stream()?];
    first.launch(&fill, 1, 32, (&mut x.slice_mut(4..12)?, 8))?;
    let overlap = second.upload(gpu.pinned(9)?, &mut *x.slice_mut(11..)?).unwrap_err();
    assert_has(&overlap.to_string(), &["error[race]", "a copy, in stream 2, writes element 11"]);
    Ok(())
}
