// remark: extra-copies
// Fills a buffer that is full already.
fn round_trip(gpu: &Gpu, kernel: &Kernel, data: &[f32]) -> Result<Vec<f32>> {
    let mut buffer = gpu.upload(data)?;
    buffer.upload_from(data)?;
    kernel.launch(1, 256, (&mut buffer, data.len()))?;
    buffer.download()
}
