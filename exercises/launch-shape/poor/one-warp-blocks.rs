// remark: small-blocks
// The smallest block that the task allows.
fn launch_add(add: &Kernel, a: &Buffer<f32>, b: &Buffer<f32>, c: &mut Buffer<f32>) -> Result<()> {
    let n = c.len();
    if n == 0 {
        return Ok(());
    }
    let threads = 32;
    add.launch(n.div_ceil(threads), threads, (a, b, c, n))
}
