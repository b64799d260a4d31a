// A program of a user's own: memory, launches, streams, cuBLAS, analysis, errors and timings, all on the simulator.

use warpbook::prelude::*;

const SCALE: &str = "__constant__ float by[1];
template <int STEP> __global__ void scale(const float* x, float* y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = by[0] * x[i * STEP];
}";

const RACE: &str = "__global__ void swap(int* x) {
    __shared__ int tile[64];
    tile[threadIdx.x] = threadIdx.x;
    x[threadIdx.x] = tile[threadIdx.x ^ 1];
}";

fn main() -> Result<()> {
    let gpu = Gpu::simulator();
    println!("threads in a block: {}", gpu.limits().max_threads_per_block);
    println!("random: {:?} {:?}", random::<f32>(3, 7), random::<i32>(3, 7));
    add(&gpu)?;
    scale_in_a_stream(&gpu)?;
    multiply(&gpu)?;
    make_mistakes(&gpu)
}

fn add(gpu: &Gpu) -> Result<()> {
    let n = 1000_usize;
    let add = gpu.compile(kernels::VECTOR_ADD)?;
    let a_host = random::<f32>(n, 1);
    let b_host = random::<f32>(n, 2);
    let a = gpu.upload(&a_host)?;
    let b = gpu.upload(&b_host)?;
    let mut c = gpu.empty::<f32>(n)?;
    let expected = Expected::exact(a_host.par_iter().zip(&b_host).map(|(a, b)| a + b).collect());
    let mut timings = Timings::new(gpu, "Vector add");
    timings.kernel("add", Work::new(n).bytes(12 * n).flops(n), &mut c, &expected, |c| {
        add.launch(n.div_ceil(256), 256, (&a, &b, c, n))
    })?;
    println!("sums: {:?}", &c.download()?[..3]);
    println!("time on the simulator: {:?}", timings.median_ms("add", n));
    timings.save("timings.json")
}

fn scale_in_a_stream(gpu: &Gpu) -> Result<()> {
    let scale = gpu.compile_kernel(SCALE, "scale<2>")?;
    scale.set_variable("by", &[1.5f32])?;
    let values: Vec<f32> = (0..64u8).map(f32::from).collect();
    let mut x = gpu.empty::<f32>(64)?;
    let mut y = gpu.empty::<f32>(32)?;
    let stream = gpu.stream()?;
    gpu.clear_trace();
    let upload = stream.upload(gpu.pinned_from(&values)?, &mut x)?;
    stream.launch(&scale, 1, 32, (&x, &mut y, 32))?;
    let download = stream.download(&y, gpu.pinned(32)?)?;
    upload.wait()?;
    println!("scaled: {:?}", &download.wait()?[..4]);
    for op in gpu.trace() {
        if let Op::Upload { bytes, pinned, .. } = op {
            println!("upload: {bytes} bytes, pinned: {pinned}");
        }
    }
    let counters = scale.analyse(1, 32, (&x, &mut y, 32))?.counters;
    println!("sectors: {} loaded, {} stored", counters.global_load_sectors, counters.global_store_sectors);
    Ok(())
}

fn multiply(gpu: &Gpu) -> Result<()> {
    let a = gpu.upload(&[1.0f32, 2.0, 3.0, 4.0])?;
    let b = gpu.upload(&[5.0f32, 6.0, 7.0, 8.0])?;
    let mut c = gpu.zeros::<f32>(4)?;
    gpu.blas(MathMode::Fp32)?.sgemm(Transpose::No, Transpose::No, 2, 2, 2, 1.0, &a, 2, &b, 2, 0.0, &mut c, 2)?;
    println!("product: {:?}", c.download()?);
    Ok(())
}

fn make_mistakes(gpu: &Gpu) -> Result<()> {
    let swap = gpu.compile(RACE)?;
    let mut x = gpu.zeros::<i32>(64)?;
    if let Err(Error::Fault(report)) = swap.launch(1, 64, (&mut x,)) {
        println!("finding: {} on lines {:?}", report.findings[0].kind.name(), report.findings[0].lines);
    }
    println!("bad arguments: {}", matches!(swap.launch(1, 64, (1.0,)), Err(Error::Arguments(_))));
    println!("bad source: {}", matches!(gpu.compile("__global__ void k( {"), Err(Error::Compile(_))));
    println!("wrong result: {}", Expected::within(vec![1.0], 1e-3).check(&[1.1]).is_err_and(|why| why.is_mistake()));
    Ok(())
}
