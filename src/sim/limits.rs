//! Where the simulator gives up. docs/simulator.md lists these.
//!
//! A 32-bit target, such as a browser, has at most 4 GiB for everything, so some limits are lower there.

const MIB: usize = 1 << 20;
const IS_64_BIT: bool = usize::BITS >= 64;

/// All buffers and `__device__` variables together.
pub const MEMORY_BYTES: usize = MIB * if IS_64_BIT { 4096 } else { 512 };
/// In one launch.
pub const THREADS: u64 = 1 << 30;
/// A step is one instruction of one warp. Memory instructions count as [`MEMORY_STEPS`], and slow arithmetic as up to 9.
pub const STEPS_PER_BLOCK: u64 = 120_000_000;
pub const STEPS_PER_LAUNCH: u64 = 20_000_000_000;
pub const MEMORY_STEPS: u64 = 8;
/// Blocks that start after this many steps run without the race and unset-value checks.
pub const CHECKED_STEPS: u64 = 200_000_000;
/// Races in global memory are not looked for when the writable buffers are larger than this.
/// The check keeps 9 bytes for each byte of a buffer of words, and up to 60 in the worst case.
pub const RACE_CHECKED_BYTES: usize = MIB * if IS_64_BIT { 256 } else { 16 };
/// How long a launch goes on after its first fault, to count repeats and find the root cause.
pub const STEPS_AFTER_FAULT: u64 = 20_000_000;
pub const CALL_DEPTH: usize = 1000;
/// Over all the calls in progress.
pub const REGISTERS_PER_THREAD: usize = 1 << 17;
/// For each thread.
pub const LOCAL_BYTES: usize = 512 << 10;
/// For each block.
pub const SHARED_BYTES: usize = 163 << 10;
pub const PRINTF_BYTES: usize = MIB;
/// Threads of blocks that wait for each other at once.
pub const RESIDENT_THREADS: u64 = 1 << 16;
/// The size of an array or a frame is cut to this, so that a sum of two cannot overflow. No launch can hold as much.
pub const DECLARED_BYTES: usize = 1 << if IS_64_BIT { 40 } else { 30 };

const _: () = {
    assert!(MEMORY_BYTES <= isize::MAX as usize, "one buffer may take all the memory, and it must fit in a Vec");
    assert!(RACE_CHECKED_BYTES <= MEMORY_BYTES);
    assert!(MEMORY_BYTES < DECLARED_BYTES);
    assert!(RACE_CHECKED_BYTES <= isize::MAX as usize / 60, "the race check's records must fit in memory");
    assert!(THREADS <= u32::MAX as u64, "the race check numbers a launch's threads in 32 bits");
};
