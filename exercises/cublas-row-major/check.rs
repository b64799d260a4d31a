fn transposed(matrix: &[f32], rows: usize, cols: usize) -> Vec<f32> {
    (0..rows * cols).map(|i| matrix[i % rows * cols + i / rows]).collect()
}

fn close(got: &[f32], want: &[f32]) -> bool {
    got.iter().zip(want).all(|(got, want)| (got - want).abs() <= 1e-4 * want.abs())
}

fn check(gpu: &Gpu) -> Result<()> {
    let blas = gpu.blas(MathMode::Fp32)?;
    // A square case comes first: any mix-up of sizes is legal there, so the values show what went wrong.
    for (m, n, k) in [(5, 5, 5), (19, 37, 7), (33, 2, 31), (1, 33, 70), (31, 1, 1), (1, 1, 1)] {
        let x = random::<f32>(m * k, 1);
        let y = random::<f32>(k * n, 2);
        let old = random::<f32>(m * n, 3);
        let a = gpu.upload(&x)?;
        let b = gpu.upload(&y)?;
        let mut c = gpu.upload(&old)?;
        gpu.clear_trace();
        let outcome = answer::matmul(&blas, &a, &b, &mut c, (m, n, k));
        let trace = gpu.trace();

        let square = m == n && n == k;
        let sizes = format!("This works for square matrices, but not for m = {m}, n = {n} and k = {k}.");
        let advice = "The matrix that cuBLAS writes has n rows and m columns, \
                      and each leading dimension is the length of one of your rows.";
        if let Err(error) = &outcome {
            require(square, "not-square", &format!("{sizes} {advice}\nThe call failed: {error}"))?;
        }
        outcome?;

        let calls = trace.iter().filter(|op| matches!(op, Op::Gemm { .. })).count();
        require(calls > 0, "no-gemm", "cuBLAS was never called. Let blas.sgemm do the work.")?;
        require(
            calls == 1 && trace.iter().all(|op| matches!(op, Op::Gemm { .. } | Op::Wait { .. })),
            "extra-work",
            "One sgemm call is enough. Change its arguments, and leave the data where it is.",
        )?;

        let got = c.download()?;
        let want = cpu::matmul(&x, &y, m, n, k);
        if square && !close(&got, &want) {
            require(
                !close(&got, &cpu::matmul(&y, &x, m, n, k)),
                "column-major",
                "You got b * a. cuBLAS reads by columns, so it saw both matrices transposed, \
                 and you read its result transposed. Which product should you ask for?",
            )?;
            require(
                !close(&got, &transposed(&want, m, n)),
                "transposed",
                "The product is right, but stored by columns. \
                 No flag transposes the output, so ask for the transpose of the product.",
            )?;
            let added: Vec<f32> = want.iter().zip(&old).map(|(want, old)| want + old).collect();
            require(!close(&got, &added), "adds-to-c", "The old values of c were added in. Set beta to 0.")?;
        }
        require(square || close(&got, &want), "not-square", &format!("{sizes} {advice}"))?;
        Expected::within(want, 1e-4).check(&got)?;
    }
    Ok(())
}
