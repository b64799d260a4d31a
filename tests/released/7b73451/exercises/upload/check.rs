fn check(gpu: &Gpu) -> Result<()> {
    let data = random::<f32>(33, 1);
    gpu.clear_trace();
    let buffer = answer::to_device(gpu, &data)?;
    let uploads = gpu.trace().iter().filter(|op| matches!(op, Op::Upload { .. })).count();
    require(uploads == 1, "copy-count", "Upload the whole array with one call.")?;
    Expected::exact(data).check(&buffer.download()?)
}
