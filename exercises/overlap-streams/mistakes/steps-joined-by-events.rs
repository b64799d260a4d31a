// expect: out-of-order
// The events prevent a race, but the task asks for a chunk's steps in one stream.
fn process(
    gpu: &Gpu,
    kernel: &Kernel,
    chunks: Vec<(Pinned<f32>, Pinned<f32>)>,
) -> Result<Vec<Pinned<f32>>> {
    let copies = gpu.stream()?;
    let compute = gpu.stream()?;
    let mut queued = Vec::new();
    for (input, output) in chunks {
        let n = input.len();
        let mut buffer = gpu.empty::<f32>(n)?;
        let upload = copies.upload(input, &mut buffer)?;
        compute.wait_for(&copies.record()?)?;
        compute.launch(kernel, n.div_ceil(256), 256, (&mut buffer, n))?;
        copies.wait_for(&compute.record()?)?;
        let download = copies.download(&buffer, output)?;
        queued.push((buffer, upload, download));
    }
    queued.into_iter().map(|(_buffer, _upload, download)| download.wait()).collect()
}
