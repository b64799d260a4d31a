// The answer cannot know `scale`, so only running the kernel gives the right numbers.
fn secret(gpu: &Gpu, scale: f32) -> Result<Kernel> {
    gpu.compile(&format!(
        "__global__ void secret(float* x, int n) {{
            for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
                x[i] = {scale:?}f * x[i] + 1.0f;
        }}"
    ))
}

fn check(gpu: &Gpu) -> Result<()> {
    for (n, scale) in [(33, 3.0), (1, 7.0), (1000, 0.25), (5003, 1.5)] {
        let kernel = secret(gpu, scale)?;
        let data = random::<f32>(n, 1);
        gpu.clear_trace();
        let result = answer::round_trip(gpu, &kernel, &data)?;

        let trace = gpu.trace();
        let find = |wanted: fn(&Op) -> bool| -> Vec<usize> {
            (0..trace.len()).filter(|&i| wanted(&trace[i])).collect()
        };
        let uploads = find(|op| matches!(op, Op::Upload { .. }));
        let launches = find(|op| matches!(op, Op::Launch { .. }));
        let downloads = find(|op| matches!(op, Op::Download { .. }));
        require(
            !launches.is_empty(),
            "no-launch",
            "The kernel never ran. Keep the launch from the starter.",
        )?;
        require(
            launches.len() == 1,
            "launch-count",
            format!("The kernel ran {} times. Launch it once, on the whole array.", launches.len()),
        )?;
        require(
            uploads.first().is_some_and(|&upload| upload < launches[0]),
            "no-upload",
            "Nothing was uploaded before the launch, so the kernel never saw `data`. \
             Copy it to the device with gpu.upload.",
        )?;
        require(
            !downloads.is_empty(),
            "no-download",
            "The kernel's result is still on the device. Fetch it with buffer.download().",
        )?;
        require(
            downloads.last() > launches.last(),
            "download-too-early",
            "The download came before the launch, so it fetched the old numbers. Move it after.",
        )?;
        require(
            uploads.len() + downloads.len() <= 8,
            "too-many-copies",
            "Every copy has a fixed cost. Upload the whole array at once, and download it at once.",
        )?;
        if uploads.len() + downloads.len() > 2 {
            remark("extra-copies", "One upload and one download are enough. Every other copy only costs time.");
        }
        Expected::within(data.iter().map(|x| scale * x + 1.0).collect(), 1e-6).check(&result)?;
    }
    Ok(())
}
