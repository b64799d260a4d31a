// expect: launch-count
// Runs the kernel again on its own result.
fn round_trip(gpu: &Gpu, kernel: &Kernel, data: &[f32]) -> Result<Vec<f32>> {
    let mut buffer = gpu.upload(data)?;
    kernel.launch(1, 256, (&mut buffer, data.len()))?;
    kernel.launch(1, 256, (&mut buffer, data.len()))?;
    buffer.download()
}
