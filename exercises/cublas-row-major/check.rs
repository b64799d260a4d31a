fn transposed(matrix: &[f32], rows: usize, cols: usize) -> Vec<f32> {
    (0..rows * cols).map(|i| matrix[i % rows * cols + i / rows]).collect()
}

fn close(got: &[f32], want: &[f32]) -> bool {
    got.iter().zip(want).all(|(got, want)| (got - want).abs() <= 1e-4 * want.abs())
}

/// One product, on the host. `old` is what c held before the call.
struct Product {
    m: usize,
    n: usize,
    k: usize,
    a: Vec<f32>,
    b: Vec<f32>,
    old: Vec<f32>,
}

fn check_calls(trace: &[Op]) -> Result<()> {
    let calls = trace.iter().filter(|op| matches!(op, Op::Gemm { .. })).count();
    require(calls > 0, "no-gemm", "cuBLAS was never called. Let blas.sgemm do the work.")?;
    require(
        calls == 1 && trace.iter().all(|op| matches!(op, Op::Gemm { .. } | Op::Wait { .. })),
        "extra-work",
        "One sgemm call is enough. Change its arguments, and leave the data where it is.",
    )
}

/// For square matrices, any mix-up of sizes is legal, so the values show what went wrong.
fn name_the_mix_up(product: &Product, got: &[f32], want: &[f32]) -> Result<()> {
    let Product { m, n, k, .. } = *product;
    require(
        !close(got, &cpu::matmul(&product.b, &product.a, m, n, k)),
        "column-major",
        "You got b * a. cuBLAS reads by columns, so it saw both matrices transposed, \
         and you read its result transposed. Which product should you ask for?",
    )?;
    require(
        !close(got, &transposed(want, m, n)),
        "transposed",
        "The product is right, but stored by columns. \
         No flag transposes the output, so ask for the transpose of the product.",
    )?;
    let added: Vec<f32> = want.iter().zip(&product.old).map(|(want, old)| want + old).collect();
    require(!close(got, &added), "adds-to-c", "The old values of c were added in. Set beta to 0.")
}

fn try_product(gpu: &Gpu, blas: &Blas, product: &Product) -> Result<()> {
    let Product { m, n, k, .. } = *product;
    let a = gpu.upload(&product.a)?;
    let b = gpu.upload(&product.b)?;
    let mut c = gpu.upload(&product.old)?;
    gpu.clear_trace();
    let outcome = answer::matmul(blas, &a, &b, &mut c, (m, n, k));

    let is_square = m == n && n == k;
    let not_square = format!(
        "This works for square matrices, but not for m = {m}, n = {n} and k = {k}. \
         The matrix that cuBLAS writes has n rows and m columns, \
         and each leading dimension is the length of one of your rows."
    );
    if let Err(error) = &outcome {
        require(is_square, "not-square", format!("{not_square}\nThe call failed: {error}"))?;
    }
    outcome?;
    check_calls(&gpu.trace())?;

    let got = c.download()?;
    let want = cpu::matmul(&product.a, &product.b, m, n, k);
    if !close(&got, &want) {
        require(is_square, "not-square", not_square)?;
        name_the_mix_up(product, &got, &want)?;
    }
    Expected::within(want, 1e-4).check(&got)
}

fn check(gpu: &Gpu) -> Result<()> {
    let blas = gpu.blas(MathMode::Fp32)?;
    for (m, n, k) in [(5, 5, 5), (19, 37, 7), (33, 2, 31), (1, 33, 70), (31, 1, 1), (1, 1, 1)] {
        let product = Product { m, n, k, a: random(m * k, 1), b: random(k * n, 2), old: random(m * n, 3) };
        try_product(gpu, &blas, &product)?;
    }
    Ok(())
}
