// Warms up with blocking launches, and waits for the whole device.
fn timed_run(gpu: &Gpu, kernel: &Kernel, input: &[f32]) -> Result<(Vec<f32>, Event, Event)> {
    let n = input.len();
    let blocks = n.div_ceil(256);
    let x = gpu.upload(input)?;
    let mut y = gpu.zeros::<f32>(n)?;
    for _ in 0..3 {
        kernel.launch(blocks, 256, (&x, &mut y, n))?;
    }
    let output = y.download()?;

    let stream = gpu.stream()?;
    let start = stream.record()?;
    stream.launch(kernel, blocks, 256, (&x, &mut y, n))?;
    let end = stream.record()?;
    gpu.wait()?;
    Ok((output, start, end))
}
