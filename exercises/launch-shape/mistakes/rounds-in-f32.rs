// expect: too-few-threads
// An f32 cannot hold every length.
fn launch_add(add: &Kernel, a: &Buffer<f32>, b: &Buffer<f32>, c: &mut Buffer<f32>) -> Result<()> {
    let n = c.len();
    if n == 0 {
        return Ok(());
    }
    let threads = 256;
    add.launch((n as f32 / threads as f32).ceil() as usize, threads, (a, b, c, n))
}
