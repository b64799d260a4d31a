// Every public item of the library of 7b73451, with its signature. Nothing here runs: it only has to compile.

use warpbook::{
    Analysis, Argument, Arguments, Blas, Buffer, ByValue, Card, Counters, Devices, Dimensions, Element, Error, Event,
    Expected, Finding, FindingKind, Gpu, Kernel, Limits, MathMode, Metric, Op, Output, Picture, Pinned, Report,
    Resources, Result, Show, Stream, Table, Timings, Transfer, Transpose, Usage, Work, cpu, cudarc, devices, half,
    kernels, peers, random, rayon, require, show,
};

mod prelude {
    use warpbook::prelude::{
        Analysis, Blas, Buffer, ByValue, Card, Counters, Devices, Error, Event, Expected, Finding, FindingKind, Gpu,
        Kernel, Limits, MathMode, Metric, Op, Picture, Pinned, Resources, Result, Stream, Table, Timings, Transfer,
        Transpose, Usage, Work, cpu, cudarc, devices, f16, kernels, peers, random, rayon, require, show,
    };
    // From rayon's prelude.
    use warpbook::prelude::{
        FromParallelIterator, IndexedParallelIterator, IntoParallelIterator, IntoParallelRefIterator,
        IntoParallelRefMutIterator, ParallelBridge, ParallelDrainFull, ParallelDrainRange, ParallelExtend,
        ParallelIterator, ParallelSlice, ParallelSliceMut, ParallelString,
    };
}

/// Compiles only if the type has the traits, whatever the parameters in square brackets are.
macro_rules! implements {
    ([$($parameter:tt)*] $type:ty => $($traits:tt)*) => {{
        fn check<$($parameter)*>(value: $type) -> impl $($traits)* {
            value
        }
    }};
    ($type:ty => $($traits:tt)*) => { implements!([] $type => $($traits)*) };
}

/// Compiles only if the statement does, whatever the parameters in square brackets are.
macro_rules! for_any {
    ([$($parameter:tt)*] $($statement:tt)*) => {{
        fn check<$($parameter)*>() {
            $($statement)*;
        }
    }};
}

/// A `&T`, and not something that can be turned into one.
trait Exactly<T> {}
impl<T> Exactly<T> for &T {}
fn is<T>(_: impl Exactly<T>) {}

fn the_type_analysis() {
    fn fields(value: &Analysis) {
        is::<Vec<Finding>>(&value.findings);
        is::<Counters>(&value.counters);
    }
    let _: fn(&Analysis) -> std::collections::BTreeMap<u32, Counters> = Analysis::lines;
    let _: fn(&Analysis, u32) -> Result<Picture> = Analysis::sectors;
    let _: fn(&Analysis, u32) -> Result<Picture> = Analysis::banks;
    let _: fn(&Analysis) -> Picture = Analysis::source;
    let _: fn(&Analysis) -> Result<(Resources, f64)> = Analysis::resources;
    implements!(Analysis => Send + Sync + Unpin + Clone + std::fmt::Display + std::fmt::Debug);
}

fn the_trait_argument() {
    implements!(i8 => Argument);
    implements!(i16 => Argument);
    implements!(i32 => Argument);
    implements!(i64 => Argument);
    implements!(isize => Argument);
    implements!(u8 => Argument);
    implements!(u16 => Argument);
    implements!(u32 => Argument);
    implements!(u64 => Argument);
    implements!(usize => Argument);
    implements!(bool => Argument);
    implements!(f32 => Argument);
    implements!(f64 => Argument);
    implements!(half::f16 => Argument);
    implements!(half::bf16 => Argument);
    implements!([T: Element] &Buffer<T> => Argument);
    implements!([T: Element] &mut Buffer<T> => Argument);
    implements!([T: bytemuck::Pod] ByValue<T> => Argument);
}

fn the_trait_arguments() {
    implements!(() => Arguments);
    implements!([A: Argument, B: Argument, C: Argument, D: Argument, E: Argument, F: Argument, G: Argument, H: Argument, I: Argument, J: Argument, K: Argument, L: Argument, M: Argument, N: Argument, O: Argument, P: Argument] (A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P) => Arguments);
    implements!([B: Argument, C: Argument, D: Argument, E: Argument, F: Argument, G: Argument, H: Argument, I: Argument, J: Argument, K: Argument, L: Argument, M: Argument, N: Argument, O: Argument, P: Argument] (B, C, D, E, F, G, H, I, J, K, L, M, N, O, P) => Arguments);
    implements!([C: Argument, D: Argument, E: Argument, F: Argument, G: Argument, H: Argument, I: Argument, J: Argument, K: Argument, L: Argument, M: Argument, N: Argument, O: Argument, P: Argument] (C, D, E, F, G, H, I, J, K, L, M, N, O, P) => Arguments);
    implements!([D: Argument, E: Argument, F: Argument, G: Argument, H: Argument, I: Argument, J: Argument, K: Argument, L: Argument, M: Argument, N: Argument, O: Argument, P: Argument] (D, E, F, G, H, I, J, K, L, M, N, O, P) => Arguments);
    implements!([E: Argument, F: Argument, G: Argument, H: Argument, I: Argument, J: Argument, K: Argument, L: Argument, M: Argument, N: Argument, O: Argument, P: Argument] (E, F, G, H, I, J, K, L, M, N, O, P) => Arguments);
    implements!([F: Argument, G: Argument, H: Argument, I: Argument, J: Argument, K: Argument, L: Argument, M: Argument, N: Argument, O: Argument, P: Argument] (F, G, H, I, J, K, L, M, N, O, P) => Arguments);
    implements!([G: Argument, H: Argument, I: Argument, J: Argument, K: Argument, L: Argument, M: Argument, N: Argument, O: Argument, P: Argument] (G, H, I, J, K, L, M, N, O, P) => Arguments);
    implements!([H: Argument, I: Argument, J: Argument, K: Argument, L: Argument, M: Argument, N: Argument, O: Argument, P: Argument] (H, I, J, K, L, M, N, O, P) => Arguments);
    implements!([I: Argument, J: Argument, K: Argument, L: Argument, M: Argument, N: Argument, O: Argument, P: Argument] (I, J, K, L, M, N, O, P) => Arguments);
    implements!([J: Argument, K: Argument, L: Argument, M: Argument, N: Argument, O: Argument, P: Argument] (J, K, L, M, N, O, P) => Arguments);
    implements!([K: Argument, L: Argument, M: Argument, N: Argument, O: Argument, P: Argument] (K, L, M, N, O, P) => Arguments);
    implements!([L: Argument, M: Argument, N: Argument, O: Argument, P: Argument] (L, M, N, O, P) => Arguments);
    implements!([M: Argument, N: Argument, O: Argument, P: Argument] (M, N, O, P) => Arguments);
    implements!([N: Argument, O: Argument, P: Argument] (N, O, P) => Arguments);
    implements!([O: Argument, P: Argument] (O, P) => Arguments);
    implements!([P: Argument] (P,) => Arguments);
}

fn the_type_blas() {
    let _: fn(
        &Blas,
        Transpose,
        Transpose,
        usize,
        usize,
        usize,
        f32,
        &Buffer<f32>,
        usize,
        &Buffer<f32>,
        usize,
        f32,
        &mut Buffer<f32>,
        usize,
    ) -> Result<()> = Blas::sgemm;
    implements!(Blas => Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug);
}

fn the_type_buffer() {
    for_any!([T: Element] let _: fn(&Buffer<T>) -> usize = <Buffer<T>>::len);
    for_any!([T: Element] let _: fn(&Buffer<T>) -> bool = <Buffer<T>>::is_empty);
    for_any!([T: Element] let _: fn(&Buffer<T>) -> Result<Vec<T>> = <Buffer<T>>::download);
    for_any!([T: Element] let _: fn(&Buffer<T>, &mut [T]) -> Result<()> = <Buffer<T>>::download_into);
    for_any!([T: Element] let _: fn(&mut Buffer<T>, &[T]) -> Result<()> = <Buffer<T>>::upload_from);
    for_any!([T: Element] let _: fn(&mut Buffer<T>, &Buffer<T>) -> Result<()> = <Buffer<T>>::copy_from);
    for_any!([T: Element] let _: fn(&mut Buffer<T>) -> Result<()> = <Buffer<T>>::zero);
    for_any!([T: Element] let _: fn(&Buffer<T>) -> Option<&cudarc::driver::CudaSlice<u8>> = <Buffer<T>>::cudarc);
    implements!([T: Element] Buffer<T> => Send + Sync + std::fmt::Debug);
    implements!([T: Unpin + Element] Buffer<T> => Unpin);
    implements!([T: std::panic::UnwindSafe + Element] Buffer<T> => std::panic::UnwindSafe);
    implements!([T: std::panic::RefUnwindSafe + Element] Buffer<T> => std::panic::RefUnwindSafe);
}

fn the_type_by_value() {
    fn fields<T: bytemuck::Pod>(value: ByValue<T>) {
        is::<T>(&value.0);
        let _ = ByValue(value.0);
    }
    implements!([T: Send + bytemuck::Pod] ByValue<T> => Send);
    implements!([T: Sync + bytemuck::Pod] ByValue<T> => Sync);
    implements!([T: Unpin + bytemuck::Pod] ByValue<T> => Unpin);
    implements!([T: std::panic::UnwindSafe + bytemuck::Pod] ByValue<T> => std::panic::UnwindSafe);
    implements!([T: std::panic::RefUnwindSafe + bytemuck::Pod] ByValue<T> => std::panic::RefUnwindSafe);
    implements!([T: Clone + bytemuck::Pod] ByValue<T> => Clone);
    implements!([T: Copy + bytemuck::Pod] ByValue<T> => Copy);
    implements!([T: std::fmt::Debug + bytemuck::Pod] ByValue<T> => std::fmt::Debug);
}

fn the_type_card() {
    fn fields(value: &Card) {
        is::<String>(&value.name);
        is::<String>(&value.driver);
        is::<Option<String>>(&value.recorded);
        is::<(u32, u32)>(&value.compute_capability);
        is::<u32>(&value.sms);
        is::<Option<u32>>(&value.cores_per_sm);
        is::<u32>(&value.clock_mhz);
        is::<u32>(&value.memory_clock_mhz);
        is::<u32>(&value.bus_width_bits);
        is::<usize>(&value.l2_bytes);
        is::<u32>(&value.max_texture_1d);
        is::<[u32; 2]>(&value.max_texture_2d);
        is::<[u32; 3]>(&value.max_texture_3d);
        is::<u32>(&value.copy_engines);
        is::<bool>(&value.ecc);
        is::<bool>(&value.unified_addressing);
        is::<bool>(&value.managed_memory);
        is::<bool>(&value.kernel_time_limit);
        is::<String>(&value.compute_mode);
        is::<Limits>(&value.limits);
    }
    let _: fn(&Card) -> f64 = Card::peak_gb_per_s;
    let _: fn(&Card) -> Option<f64> = Card::peak_gflops;
    implements!(Card => Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + Clone + PartialEq + Default + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Display + std::fmt::Debug);
}

fn the_type_counters() {
    fn fields(value: &Counters) {
        is::<u64>(&value.global_load_requests);
        is::<u64>(&value.global_load_sectors);
        is::<u64>(&value.global_load_bytes);
        is::<u64>(&value.global_store_requests);
        is::<u64>(&value.global_store_sectors);
        is::<u64>(&value.global_store_bytes);
        is::<u64>(&value.global_atomics);
        is::<u64>(&value.shared_load_requests);
        is::<u64>(&value.shared_store_requests);
        is::<u64>(&value.shared_load_bank_conflicts);
        is::<u64>(&value.shared_store_bank_conflicts);
        is::<u64>(&value.shared_atomics);
        is::<u64>(&value.flops);
        is::<u64>(&value.instructions);
        is::<u64>(&value.active_lanes);
        is::<u64>(&value.divergent_branches);
        is::<u64>(&value.barriers);
        is::<u64>(&value.shuffles);
        is::<u64>(&value.longest_warp_instructions);
    }
    implements!(Counters => Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug + Default + PartialEq + serde::Serialize + serde::de::DeserializeOwned + std::ops::AddAssign);
}

fn the_type_devices() {
    fn fields(value: &Devices) {
        is::<Vec<Card>>(&value.gpus);
        is::<Option<String>>(&value.why_none);
        is::<Option<Limits>>(&value.simulator);
        is::<Option<Card>>(&value.recorded);
    }
    implements!(Devices => Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + Clone + serde::Serialize + std::fmt::Display + std::fmt::Debug);
}

fn the_trait_dimensions() {
    implements!(i8 => Dimensions);
    implements!(i16 => Dimensions);
    implements!(i32 => Dimensions);
    implements!(i64 => Dimensions);
    implements!(isize => Dimensions);
    implements!(u8 => Dimensions);
    implements!(u16 => Dimensions);
    implements!(u32 => Dimensions);
    implements!(u64 => Dimensions);
    implements!(usize => Dimensions);
    implements!([X: Dimensions, Y: Dimensions] (X, Y) => Dimensions);
    implements!([X: Dimensions, Y: Dimensions, Z: Dimensions] (X, Y, Z) => Dimensions);
}

fn the_trait_element() {
    implements!([S: Element] S => bytemuck::Pod);
    implements!([S: Element] S => PartialEq);
    implements!([S: Element] S => std::fmt::Debug);
    implements!([S: Element] S => Send);
    implements!([S: Element] S => Sync);
    implements!(half::f16 => Element);
    implements!(half::bf16 => Element);
    implements!(f32 => Element);
    implements!(f64 => Element);
    implements!(i8 => Element);
    implements!(u8 => Element);
    implements!(i16 => Element);
    implements!(u16 => Element);
    implements!(i32 => Element);
    implements!(u32 => Element);
    implements!(i64 => Element);
    implements!(u64 => Element);
}

fn the_type_error() {
    fn variants(value: &Error) {
        match value {
            Error::Compile(field_0) => {
                is::<String>(field_0);
            }
            Error::Arguments(field_0) => {
                is::<String>(field_0);
            }
            Error::Fault(field_0) => {
                is::<Box<Report>>(field_0);
            }
            Error::Crashed(field_0) => {
                is::<String>(field_0);
            }
            Error::WrongResult(field_0) => {
                is::<String>(field_0);
            }
            Error::Mistake { code, message } => {
                is::<String>(code);
                is::<String>(message);
            }
            Error::Unsupported { what, line } => {
                is::<String>(what);
                is::<u32>(line);
            }
            Error::OverLimit { what, line } => {
                is::<String>(what);
                is::<u32>(line);
            }
            Error::Device(field_0) => {
                is::<String>(field_0);
            }
            Error::Interrupted => {}
            Error::Io(field_0) => {
                is::<std::io::Error>(field_0);
            }
            Error::Other(field_0) => {
                is::<String>(field_0);
            }
            _ => {}
        }
    }
    for_any!([I1: ToString] let _: fn(I1) -> Error = Error::other);
    let _: fn(&Error) -> bool = Error::is_mistake;
    implements!(Error => Send + Sync + Unpin + From<cudarc::driver::DriverError> + std::error::Error + std::fmt::Display + From<std::io::Error> + std::fmt::Debug);
}

fn the_type_event() {
    let _: fn(&Event) -> Result<()> = Event::wait;
    let _: fn(&Event, &Event) -> Result<Option<f64>> = Event::elapsed_ms;
    implements!(Event => Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug);
}

fn the_type_expected() {
    for_any!([T: Element] let _: fn(Vec<T>) -> Expected<T> = <Expected<T>>::exact);
    for_any!([T: Element] let _: fn(Vec<T>, f64) -> Expected<T> = <Expected<T>>::within);
    for_any!([T: Element] let _: fn(Expected<T>, f64) -> Expected<T> = <Expected<T>>::or_absolute);
    for_any!([T: Element] let _: fn(&Expected<T>, &[T]) -> Result<()> = <Expected<T>>::check);
    for_any!([T: Element] let _: fn(&Expected<T>, &[T]) -> f64 = <Expected<T>>::max_relative_error);
    implements!([T: Send] Expected<T> => Send);
    implements!([T: Sync] Expected<T> => Sync);
    implements!([T: Unpin] Expected<T> => Unpin);
    implements!([T: std::panic::UnwindSafe] Expected<T> => std::panic::UnwindSafe);
    implements!([T: std::panic::RefUnwindSafe] Expected<T> => std::panic::RefUnwindSafe);
    implements!([T: Clone] Expected<T> => Clone);
    implements!([T] Expected<T> => std::fmt::Debug);
}

fn the_type_finding() {
    fn fields(value: &Finding) {
        is::<FindingKind>(&value.kind);
        is::<Vec<u32>>(&value.lines);
        is::<String>(&value.message);
        is::<Vec<(u32, String)>>(&value.labels);
        is::<Vec<String>>(&value.notes);
        is::<String>(&value.help);
        is::<u64>(&value.repeats);
    }
    implements!(Finding => Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + Clone + std::fmt::Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned);
}

fn the_type_finding_kind() {
    fn variants(value: &FindingKind) {
        match value {
            FindingKind::OutOfBounds => {}
            FindingKind::Misaligned => {}
            FindingKind::Race => {}
            FindingKind::Uninitialised => {}
            FindingKind::DivergentBarrier => {}
            FindingKind::BadWarpMask => {}
            FindingKind::EndlessLoop => {}
            FindingKind::Assertion => {}
            _ => {}
        }
    }
    let _: fn(FindingKind) -> &'static str = FindingKind::name;
    implements!(FindingKind => Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug + PartialEq + Eq + std::hash::Hash + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Display);
}

fn the_type_gpu() {
    let _: fn(&Gpu, MathMode) -> Result<Blas> = Gpu::blas;
    for_any!([T: Element] let _: fn(&Gpu, &[T]) -> Result<Buffer<T>> = Gpu::upload::<T>);
    for_any!([T: Element] let _: fn(&Gpu, usize) -> Result<Buffer<T>> = Gpu::empty::<T>);
    for_any!([T: Element] let _: fn(&Gpu, usize) -> Result<Buffer<T>> = Gpu::zeros::<T>);
    for_any!([T: Element] let _: fn(&Gpu, usize) -> Result<Pinned<T>> = Gpu::pinned::<T>);
    for_any!([T: Element] let _: fn(&Gpu, &[T]) -> Result<Pinned<T>> = Gpu::pinned_from::<T>);
    let _: fn(&Gpu, &str) -> Result<Kernel> = Gpu::compile;
    let _: fn(&Gpu, &str, &str) -> Result<Kernel> = Gpu::compile_kernel;
    let _: fn(&Gpu, &str) -> Result<Kernel> = Gpu::kernel;
    let _: fn(&Gpu) -> Result<Stream> = Gpu::stream;
    let _: fn() -> Result<Gpu> = Gpu::open;
    let _: fn(usize) -> Result<Gpu> = Gpu::open_index;
    let _: fn() -> Gpu = Gpu::simulator;
    let _: fn(&Gpu) -> bool = Gpu::is_simulator;
    for_any!([T] let _: fn(&Gpu, T, T) -> T = Gpu::pick::<T>);
    let _: fn(&Gpu) -> String = Gpu::name;
    let _: fn(&Gpu) -> Limits = Gpu::limits;
    let _: fn(&Gpu) -> Result<Card> = Gpu::card;
    let _: fn(&Gpu) -> Option<std::sync::Arc<cudarc::driver::CudaContext>> = Gpu::cudarc;
    let _: fn(&Gpu) -> Result<()> = Gpu::wait;
    let _: fn(&Gpu) -> Vec<Op> = Gpu::trace;
    let _: fn(&Gpu) = Gpu::clear_trace;
    for_any!([I1: FnMut() -> Result<()>] let _: fn(&Gpu, f64, I1) -> Result<Usage> = Gpu::monitor);
    implements!(Gpu => Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + Clone + std::fmt::Debug);
}

fn the_type_kernel() {
    for_any!([I1: Dimensions, I2: Dimensions, I3: Arguments] let _: fn(&Kernel, I1, I2, I3) -> Result<Analysis> = Kernel::analyse);
    for_any!([I1: Dimensions, I2: Dimensions, I3: Arguments] let _: fn(&Kernel, I1, I2, I3) -> Result<()> = Kernel::launch);
    let _: fn(&Kernel, usize) -> Kernel = Kernel::with_shared;
    let _: fn(&Kernel) -> Kernel = Kernel::fast;
    for_any!([T: Element] let _: fn(&Kernel, &str, &[T]) -> Result<()> = Kernel::set_variable::<T>);
    let _: fn(&Kernel) -> Result<Resources> = Kernel::resources;
    for_any!([I1: Dimensions] let _: fn(&Kernel, I1) -> Result<f64> = Kernel::occupancy);
    let _: fn(&Kernel) -> Option<cudarc::driver::CudaFunction> = Kernel::cudarc;
    implements!(Kernel => Send + Sync + Unpin + Clone + std::fmt::Debug);
}

fn the_type_limits() {
    fn fields(value: &Limits) {
        is::<u32>(&value.warp_size);
        is::<u32>(&value.max_threads_per_block);
        is::<u32>(&value.max_threads_per_sm);
        is::<u32>(&value.max_blocks_per_sm);
        is::<u32>(&value.registers_per_block);
        is::<u32>(&value.registers_per_sm);
        is::<[u32; 3]>(&value.max_block_dim);
        is::<[u32; 3]>(&value.max_grid_dim);
        is::<usize>(&value.memory_bytes);
        is::<usize>(&value.constant_bytes);
        is::<usize>(&value.shared_bytes_per_block);
        is::<usize>(&value.shared_bytes_per_block_opt_in);
        is::<usize>(&value.shared_bytes_per_sm);
        is::<usize>(&value.reserved_shared_bytes);
    }
    implements!(Limits => Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + Clone + PartialEq + Default + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Display + std::fmt::Debug);
}

fn the_type_math_mode() {
    fn variants(value: &MathMode) {
        match value {
            MathMode::Fp32 => {}
            MathMode::Tf32 => {}
            _ => {}
        }
    }
    implements!(MathMode => Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug + PartialEq);
}

fn the_type_metric() {
    fn variants(value: &Metric) {
        match value {
            Metric::Time => {}
            Metric::Bandwidth => {}
            Metric::Flops => {}
            _ => {}
        }
    }
    implements!(Metric => Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug + PartialEq);
}

fn the_type_op() {
    fn variants(value: &Op) {
        match value {
            Op::Upload { bytes, pinned, stream, .. } => {
                is::<usize>(bytes);
                is::<bool>(pinned);
                is::<usize>(stream);
            }
            Op::Download { bytes, pinned, stream, .. } => {
                is::<usize>(bytes);
                is::<bool>(pinned);
                is::<usize>(stream);
            }
            Op::Copy { bytes, .. } => {
                is::<usize>(bytes);
            }
            Op::Launch { kernel, grid, block, stream, .. } => {
                is::<String>(kernel);
                is::<[u32; 3]>(grid);
                is::<[u32; 3]>(block);
                is::<usize>(stream);
            }
            Op::Gemm { m, n, k, .. } => {
                is::<usize>(m);
                is::<usize>(n);
                is::<usize>(k);
            }
            Op::Record { event, stream, .. } => {
                is::<usize>(event);
                is::<usize>(stream);
            }
            Op::Wait { stream, event, .. } => {
                is::<Option<usize>>(stream);
                is::<Option<usize>>(event);
            }
            Op::Elapsed { start, end, .. } => {
                is::<usize>(start);
                is::<usize>(end);
            }
            _ => {}
        }
    }
    implements!(Op => Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + Clone + std::fmt::Debug + PartialEq + serde::Serialize);
}

fn the_trait_output() {
    implements!([T: Element] Buffer<T> => Output<T>);
    implements!([T: Element] Vec<T> => Output<T>);
    implements!([T: Element] Pinned<T> => Output<T>);
    implements!([T: Element] Vec<Pinned<T>> => Output<T>);
    implements!(f32 => Output<f32>);
    implements!(f64 => Output<f64>);
}

fn the_type_picture() {
    let _: fn(&str, &str, &[(&str, f64)]) -> Result<Picture> = Picture::bars;
    let _: fn(&str, &str, &str, &[(&str, Vec<(f64, f64)>)]) -> Result<Picture> = Picture::lines;
    let _: fn(&Picture) -> Vec<String> = Picture::svgs;
    implements!(Picture => Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + Clone + std::fmt::Display + std::fmt::Debug);
}

fn the_type_pinned() {
    implements!([T: Element] Pinned<T> => Send + Sync + std::ops::Deref<Target = [T]> + std::ops::DerefMut + std::fmt::Debug);
    implements!([T: Unpin + Element] Pinned<T> => Unpin);
    implements!([T: std::panic::UnwindSafe + Element] Pinned<T> => std::panic::UnwindSafe);
    implements!([T: std::panic::RefUnwindSafe + Element] Pinned<T> => std::panic::RefUnwindSafe);
}

fn the_type_report() {
    fn fields(value: &Report) {
        is::<Vec<Finding>>(&value.findings);
    }
    implements!(Report => Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + Clone + std::fmt::Display + std::fmt::Debug);
}

fn the_type_resources() {
    fn fields(value: &Resources) {
        is::<u32>(&value.registers);
        is::<usize>(&value.shared_bytes);
        is::<usize>(&value.local_bytes);
    }
    implements!(Resources => Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug + Default + PartialEq + serde::Serialize);
}

fn the_type_result() {
    fn same<T, E>(value: Result<T, E>) -> std::result::Result<T, E> {
        value
    }
}

fn the_trait_show() {
    implements!(Analysis => Show);
    implements!(Limits => Show);
    implements!(Card => Show);
    implements!(Devices => Show);
    implements!(Timings => Show);
    implements!(Usage => Show);
    implements!(Report => Show);
    implements!(Table => Show);
    implements!(Picture => Show);
}

fn the_type_stream() {
    let _: fn(&Stream) -> usize = Stream::id;
    for_any!([I1: Dimensions, I2: Dimensions, I3: Arguments] let _: fn(&Stream, &Kernel, I1, I2, I3) -> Result<()> = Stream::launch);
    for_any!([T: Element] let _: fn(&Stream, Pinned<T>, &mut Buffer<T>) -> Result<Transfer<T>> = Stream::upload::<T>);
    for_any!([T: Element] let _: fn(&Stream, &Buffer<T>, Pinned<T>) -> Result<Transfer<T>> = Stream::download::<T>);
    let _: fn(&Stream) -> Result<Event> = Stream::record;
    let _: fn(&Stream) -> Result<()> = Stream::wait;
    implements!(Stream => Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug);
}

fn the_type_table() {
    let _: fn(&str, &[&str]) -> Table = Table::new;
    for_any!([I1: ToString, I2: IntoIterator<Item = I1>] let _: fn(&mut Table, I2) = Table::row);
    implements!(Table => Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + Clone + std::fmt::Display + std::fmt::Debug);
}

fn the_type_timings() {
    let _: fn(&mut Timings, &str, &str, &[&str], Work, &Expected<f64>) -> Result<()> = Timings::python;
    let _: fn(&Timings, Metric) -> Result<Picture> = Timings::bars;
    let _: fn(&Timings, Metric) -> Result<Picture> = Timings::sweep;
    let _: fn(&Timings) -> Result<Picture> = Timings::roofline;
    let _: fn(&Timings, &str, &str) -> Table = Timings::crossover;
    let _: fn(&Gpu, &str) -> Timings = Timings::new;
    for_any!([T: Element, O: Output<T>, I1: FnMut(&mut O) -> Result<()>] let _: fn(&mut Timings, &str, Work, &mut O, &Expected<T>, I1) -> Result<()> = Timings::kernel::<T, O>);
    for_any!([T: Element, O: Output<T>, I1: FnMut(&mut O) -> Result<()>] let _: fn(&mut Timings, &str, Work, &mut O, &Expected<T>, I1) -> Result<()> = Timings::wall::<T, O>);
    for_any!([T: Element, O: Output<T>, I1: FnMut(&mut O) -> Result<()>] let _: fn(&mut Timings, &str, Work, &mut O, &Expected<T>, I1) -> Result<()> = Timings::cpu::<T, O>);
    let _: fn(&Timings, &str, usize) -> Option<f64> = Timings::median_ms;
    for_any!([I1: AsRef<std::path::Path>] let _: fn(&Timings, I1) -> Result<()> = Timings::save);
    implements!(Timings => Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Display + std::fmt::Debug + Clone);
}

fn the_type_transfer() {
    for_any!([T: Element] let _: fn(Transfer<T>) -> Result<Pinned<T>> = <Transfer<T>>::wait);
    implements!([T: Element] Transfer<T> => Send + Sync + std::fmt::Debug);
    implements!([T: Unpin + Element] Transfer<T> => Unpin);
    implements!([T: std::panic::UnwindSafe + Element] Transfer<T> => std::panic::UnwindSafe);
    implements!([T: std::panic::RefUnwindSafe + Element] Transfer<T> => std::panic::RefUnwindSafe);
}

fn the_type_transpose() {
    fn variants(value: &Transpose) {
        match value {
            Transpose::No => {}
            Transpose::Yes => {}
            _ => {}
        }
    }
    implements!(Transpose => Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug + PartialEq);
}

fn the_type_usage() {
    let _: fn(&Usage) -> Option<f64> = Usage::mean_utilisation;
    implements!(Usage => Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + Clone + Default + serde::Serialize + std::fmt::Display + std::fmt::Debug);
}

fn the_type_work() {
    let _: fn(usize) -> Work = Work::new;
    let _: fn(Work, usize) -> Work = Work::bytes;
    let _: fn(Work, usize) -> Work = Work::flops;
    implements!(Work => Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug + Default + PartialEq + serde::Serialize + serde::de::DeserializeOwned);
}

fn the_module_cpu() {
    let _: fn(&[f64]) -> f64 = cpu::damped_sine;
    let _: fn(&[f32], &[f32], usize, usize, usize) -> Vec<f32> = cpu::matmul;
}

fn the_module_at_the_root() {
    let _: fn() -> Result<Devices> = devices;
    for_any!([T: Element] let _: fn(usize, u64) -> Vec<T> = random::<T>);
    for_any!([I1: ToString] let _: fn(bool, &str, I1) -> Result<()> = require);
    for_any!([I1: Show] let _: fn(&I1) = show);
}

fn the_module_kernels() {
    let _: &str = kernels::DAMPED_SINE_FAST;
    let _: &str = kernels::DAMPED_SINE_FUSED;
    let _: &str = kernels::DAMPED_SINE_MAP;
    let _: &str = kernels::MATMUL_COALESCED;
    let _: &str = kernels::MATMUL_DOUBLE_BUFFERED;
    let _: &str = kernels::MATMUL_NAIVE;
    let _: &str = kernels::MATMUL_REGISTERS;
    let _: &str = kernels::MATMUL_TILED;
    let _: &str = kernels::MATMUL_VECTOR;
    let _: &str = kernels::MATMUL_WARP;
    let _: &str = kernels::SUM_ATOMIC;
    let _: &str = kernels::SUM_FLOAT4;
    let _: &str = kernels::SUM_SHUFFLE;
    let _: &str = kernels::SUM_TREE;
    let _: &str = kernels::VECTOR_ADD;
    let _: &str = kernels::VECTOR_ADD_FLOAT4;
}

fn the_module_peers() {
    let _: &str = peers::DAMPED_SINE;
    let _: &str = peers::SUM;
    let _: &str = peers::VECTOR_ADD;
}
