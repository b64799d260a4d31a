// expect: allocation-timed
// The warm-up's output is freed between the events.
fn timed_run(gpu: &Gpu, kernel: &Kernel, input: &[f32]) -> Result<(Vec<f32>, Event, Event)> {
    let n = input.len();
    let blocks = n.div_ceil(256);
    let stream = gpu.stream()?;
    let x = gpu.upload(input)?;
    let mut spare = gpu.empty::<f32>(n)?;
    let mut y = gpu.empty::<f32>(n)?;
    stream.launch(kernel, blocks, 256, (&x, &mut spare, n))?;

    let start = stream.record()?;
    stream.launch(kernel, blocks, 256, (&x, &mut y, n))?;
    drop(spare);
    let end = stream.record()?;
    end.wait()?;
    Ok((y.download()?, start, end))
}
