fn to_device(gpu: &Gpu, data: &[f32]) -> Result<Buffer<f32>> {
    gpu.upload(data)
}
