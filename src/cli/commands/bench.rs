//! `warpbook bench`: our best kernels beside their peers, in one run and on the same data.

use crate::cli::host::scratch::Scratch;
use crate::cli::setup::Setup;
use anyhow::{Context, Result};
use serde::Serialize;
use warpbook::prelude::*;

#[derive(clap::Args)]
pub struct Arguments {
    /// Which to run [default: all]
    #[arg(value_parser = BENCHMARKS.map(|(name, _)| name))]
    names: Vec<String>,
    #[arg(long)]
    json: bool,
}

type Benchmark = fn(&mut Bench) -> Result<()>;
const BENCHMARKS: [(&str, Benchmark); 5] = [
    ("vector-add", vector_add),
    ("sum", sum),
    ("damped-sine", damped_sine),
    ("damped-sine-cpu", damped_sine_cpu),
    ("matmul", matmul),
];
const OURS: &str = "ours";
const ELEMENTS: usize = 1 << 28;
const POINTS: usize = 50_000_000;

#[derive(Serialize)]
struct Row {
    name: String,
    ours: f64,
    peer: f64,
    unit: &'static str,
    /// Above 1, ours is faster.
    ratio: f64,
    against: String,
}

struct Bench {
    gpu: Gpu,
    timings: Timings,
    rows: Vec<Row>,
    /// What could not run, and why.
    skipped: Vec<serde_json::Value>,
}

pub fn command(arguments: Arguments) -> Result<()> {
    Setup::in_terminal().nvidia()?;
    let gpu = Gpu::open()?;
    let mut bench = Bench { timings: Timings::new(&gpu, ""), gpu, rows: Vec::new(), skipped: Vec::new() };
    for (name, run) in BENCHMARKS
        .into_iter()
        .filter(|(name, _)| arguments.names.is_empty() || arguments.names.iter().any(|wanted| wanted == name))
    {
        if bench.gpu.is_simulator() && !name.ends_with("-cpu") {
            bench.skip(name, "it needs a real GPU");
            continue;
        }
        bench.timings = Timings::new(&bench.gpu, name);
        run(&mut bench).with_context(|| format!("the benchmark {name} failed"))?;
    }
    if arguments.json {
        println!(
            "{:#}",
            serde_json::json!({"device": bench.gpu.name(), "results": bench.rows, "skipped": bench.skipped})
        );
        return Ok(());
    }
    let mut table = Table::new(
        &format!("Measured on {}. A ratio above 1 means that ours is faster", bench.gpu.name()),
        &["", "ours", "peer", "unit", "ratio", "against"],
    );
    let number = warpbook::internal::significant;
    bench.rows.iter().for_each(|row| {
        table.row([
            &row.name,
            &number(row.ours),
            &number(row.peer),
            row.unit,
            &format!("{:.3}", row.ratio),
            &row.against,
        ])
    });
    println!("{table}");
    Ok(())
}

impl Bench {
    fn skip(&mut self, name: &str, why: &str) {
        eprintln!("{name} is skipped: {why}");
        self.skipped.push(serde_json::json!({"name": name, "reason": why}));
    }

    /// `billions` of the unit's work are done in a run. With none, the unit is milliseconds.
    fn compare(&mut self, name: &str, peer: &str, size: usize, rate: Option<(f64, &'static str)>) {
        let Some((ours_ms, peer_ms)) = self.timings.median_ms(OURS, size).zip(self.timings.median_ms(peer, size))
        else {
            return self.skip(name, &format!("{peer} did not run: python3 needs that library"));
        };
        let figure = |ms: f64| rate.map_or(ms, |(billions, _)| billions * 1e3 / ms);
        self.rows.push(Row {
            name: name.into(),
            ours: figure(ours_ms),
            peer: figure(peer_ms),
            unit: rate.map_or("ms", |rate| rate.1),
            ratio: peer_ms / ours_ms,
            against: peer.into(),
        });
    }
}

fn total(values: &[f32]) -> f64 {
    values.par_iter().map(|&value| f64::from(value)).sum()
}

/// Leaves the data where a peer's script can read it.
fn share(scratch: &Scratch, name: &str, values: &[f32]) -> Result<String> {
    let path = scratch.path().join(name);
    std::fs::write(&path, bytemuck::cast_slice(values)).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path.display().to_string())
}

fn vector_add(bench: &mut Bench) -> Result<()> {
    let (gpu, n, scratch) = (&bench.gpu, ELEMENTS, Scratch::new()?);
    let (a_host, b_host, work) = (random::<f32>(n, 1), random::<f32>(n, 2), Work::new(n).bytes(12 * n));
    let sums: Vec<_> = a_host.par_iter().zip(&b_host).map(|(a, b)| a + b).collect();
    let files = [share(&scratch, "a", &a_host)?, share(&scratch, "b", &b_host)?];
    bench.timings.python(
        "PyTorch",
        peers::VECTOR_ADD,
        &[&files[0], &files[1]],
        work,
        &Expected::within(vec![total(&sums)], 1e-9),
    )?;
    let (add, a, b) = (gpu.compile(kernels::VECTOR_ADD_FLOAT4)?, gpu.upload(&a_host)?, gpu.upload(&b_host)?);
    bench.timings.kernel(OURS, work, &mut gpu.empty::<f32>(n)?, &Expected::exact(sums), |c| {
        add.launch(n.div_ceil(1024), 256, (&a, &b, c, n))
    })?;
    bench.compare("vector-add", "PyTorch", n, Some((12e-9 * n as f64, "GB/s")));
    Ok(())
}

fn sum(bench: &mut Bench) -> Result<()> {
    let (gpu, n, scratch) = (&bench.gpu, ELEMENTS, Scratch::new()?);
    let (values, work, tolerance) = (random::<f32>(n, 1), Work::new(n).bytes(4 * n), 2e-5);
    let expected = total(&values);
    bench.timings.python(
        "CuPy (CUB)",
        peers::SUM,
        &[&share(&scratch, "x", &values)?],
        work,
        &Expected::within(vec![expected], tolerance),
    )?;
    let (kernel, x) = (gpu.compile(kernels::SUM_FLOAT4)?, gpu.upload(&values)?);
    bench.timings.kernel(
        OURS,
        work,
        &mut gpu.empty::<f32>(1)?,
        &Expected::within(vec![expected as f32], tolerance),
        |out| {
            out.zero()?;
            kernel.launch(n.div_ceil(32768), 256, (&x, out, n))
        },
    )?;
    bench.compare("sum", "CuPy (CUB)", n, Some((4e-9 * n as f64, "GB/s")));
    Ok(())
}

/// The points, and their sum by the maths library, added in short runs to keep its digits.
fn damped_sine_problem() -> (Vec<f64>, Expected<f64>, Work) {
    let x: Vec<_> = (0..POINTS).into_par_iter().map(|i| 100.0 * i as f64 / (POINTS - 1) as f64).collect();
    let sum = x.par_chunks(4096).map(|run| run.iter().map(|x| x.sin() * (-x / 50.0).exp()).sum::<f64>()).sum();
    (x, Expected::within(vec![sum], 1e-12), Work::new(POINTS).bytes(8 * POINTS))
}

fn damped_sine(bench: &mut Bench) -> Result<()> {
    let (gpu, (points, expected, work)) = (bench.gpu.clone(), damped_sine_problem());
    let (kernel, x) = (gpu.compile(kernels::DAMPED_SINE_FAST)?, gpu.upload(&points)?);
    bench.timings.kernel(OURS, work, &mut gpu.empty::<f64>(1)?, &expected, |out| {
        out.zero()?;
        kernel.launch(POINTS.div_ceil(512).min(8192), 256, (&x, out, POINTS))
    })?;
    for (name, peer, library) in [
        ("damped-sine", "CuPy's array expression", "cupy"),
        ("damped-sine-reduction-kernel", "CuPy's ReductionKernel", "cupy-reduction"),
    ] {
        bench.timings.python(peer, peers::DAMPED_SINE, &[library, &POINTS.to_string()], work, &expected)?;
        bench.compare(name, peer, POINTS, None);
    }
    Ok(())
}

fn damped_sine_cpu(bench: &mut Bench) -> Result<()> {
    let (x, expected, work) = damped_sine_problem();
    bench.timings.cpu(OURS, work, &mut 0.0, &expected, |out| {
        *out = cpu::damped_sine(&x);
        Ok(())
    })?;
    bench.timings.python(
        "PyTorch on the CPU",
        peers::DAMPED_SINE,
        &["torch-cpu", &POINTS.to_string()],
        work,
        &expected,
    )?;
    bench.compare("damped-sine-cpu", "PyTorch on the CPU", POINTS, None);
    Ok(())
}

fn matmul(bench: &mut Bench) -> Result<()> {
    let (gpu, n) = (&bench.gpu, 4096_usize);
    let (a_host, b_host, work) = (random::<f32>(n * n, 1), random::<f32>(n * n, 2), Work::new(n).bytes(12 * n * n));
    let expected = Expected::within(cpu::matmul(&a_host, &b_host, n, n, n), 2e-5);
    let (a, b, mut c) = (gpu.upload(&a_host)?, gpu.upload(&b_host)?, gpu.empty::<f32>(n * n)?);
    let (kernel, blas) = (gpu.compile(kernels::MATMUL_DOUBLE_BUFFERED)?, gpu.blas(MathMode::Fp32)?);
    bench.timings.kernel("cuBLAS in FP32", work, &mut c, &expected, |c| {
        blas.sgemm(Transpose::No, Transpose::No, n, n, n, 1.0, &b, n, &a, n, 0.0, c, n)
    })?;
    bench.timings.kernel(OURS, work, &mut c, &expected, |c| {
        kernel.launch((n.div_ceil(128), n.div_ceil(128)), 256, (&a, &b, c, n, n, n))
    })?;
    bench.compare("matmul", "cuBLAS in FP32", n, Some((2e-9 * (n * n * n) as f64, "GFLOP/s")));
    Ok(())
}
