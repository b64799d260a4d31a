// Clears c, and then adds the product to it.
fn matmul(
    blas: &Blas,
    a: &Buffer<f32>,
    b: &Buffer<f32>,
    c: &mut Buffer<f32>,
    (m, n, k): (usize, usize, usize),
) -> Result<()> {
    let rows = n;
    let cols = m;
    let plain = Transpose::No;
    c.zero()?;
    blas.sgemm(plain, plain, rows, cols, k, 1.0, b, rows, a, k, 1.0, c, rows)?;
    Ok(())
}
