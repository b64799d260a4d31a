//! What the stand-in asks, and the orders that it obeys. ../stand_in/link.cpp is the other end.
//!
//! A request is one line of JSON. An order is eight words, and the last of each answer is `Done`.

use super::super::image::Frame;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Request {
    /// The function that the program called.
    pub name: String,
    pub thread: u64,
    /// Innermost first.
    pub frames: Vec<Frame>,
    pub call: Call,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(from = "u64")]
pub struct Flag(pub bool);

impl From<u64> for Flag {
    fn from(number: u64) -> Flag {
        Flag(number != 0)
    }
}

/// The kinds of memory that the device can reach.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(from = "u64")]
pub enum Space {
    Device,
    Pinned,
    Managed,
    /// Ordinary memory, after `cudaHostRegister`.
    Registered,
}

impl From<u64> for Space {
    fn from(number: u64) -> Space {
        [Space::Device, Space::Pinned, Space::Managed].get(number as usize).copied().unwrap_or(Space::Registered)
    }
}

/// What a library routine does with an operand.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(from = "u64")]
pub enum Transfer {
    Fetch,
    /// Half of it may hold nothing.
    FetchTriangle,
    Put,
}

impl From<u64> for Transfer {
    fn from(number: u64) -> Transfer {
        [Transfer::Fetch, Transfer::FetchTriangle].get(number as usize).copied().unwrap_or(Transfer::Put)
    }
}

/// A `cudaMemcpyKind`.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(from = "u64")]
pub enum Way {
    HostToHost,
    HostToDevice,
    DeviceToHost,
    DeviceToDevice,
    Default,
    Unknown,
}

impl From<u64> for Way {
    fn from(number: u64) -> Way {
        use Way::*;
        [HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, Default]
            .get(number as usize)
            .copied()
            .unwrap_or(Unknown)
    }
}

/// Pointers and handles are numbers here. A `kernel` or a `shadow` is the address that stands for it on the host.
#[derive(Deserialize)]
pub enum Call {
    Hello {
        version: u64,
        load_address: u64,
        page_bytes: usize,
    },
    AddCode {
        module: u64,
        fat_binary: u64,
    },
    AddKernel {
        module: u64,
        kernel: u64,
        symbol: u64,
        symbol_bytes: usize,
    },
    AddVariable {
        module: u64,
        shadow: u64,
        symbol: u64,
        symbol_bytes: usize,
        is_managed: Flag,
    },
    EndModule {
        module: u64,
    },
    Exit {},

    /// The stand-in refused the call by itself.
    Fail {
        error: u64,
    },
    LastError {
        clears: Flag,
    },
    LookAtError {},
    Unsupported {},
    Nothing {},
    Reset {},

    /// `holder` is where the program keeps the new pointer.
    Allocate {
        bytes: usize,
        space: Space,
        holder: u64,
    },
    Register {
        address: u64,
        bytes: usize,
    },
    Free {
        address: u64,
        space: Space,
        is_async: Flag,
        stream: u64,
    },
    FreeAsOrdinary {
        address: u64,
    },
    TypeOfMemory {
        address: u64,
    },
    FreeBytes {},
    FindSymbol {
        symbol: u64,
        kind: Way,
        is_target: Flag,
    },
    Copy(Copying),
    Fill(Filling),
    Fault {
        address: u64,
        is_write: Flag,
    },

    CreateStream {
        is_blocking: Flag,
    },
    DestroyStream {
        stream: u64,
    },
    CreateEvent {
        is_timed: Flag,
    },
    DestroyEvent {
        event: u64,
    },
    Record {
        event: u64,
        stream: u64,
    },
    StreamWaits {
        stream: u64,
        event: u64,
    },
    WaitForDevice {},
    WaitForStream {
        stream: u64,
    },
    WaitForEvent {
        event: u64,
    },
    Elapsed {
        start: u64,
        end: u64,
    },

    Launch(Launching),
    DescribeKernel {
        kernel: u64,
    },
    AllowShared {
        kernel: u64,
        bytes: usize,
    },
    BlocksPerSm {
        kernel: u64,
        threads: u32,
        shared_bytes: usize,
    },

    Operand(Operand),
    /// A library routine was given arguments that break this rule.
    Refuse {
        rule: u64,
        rule_bytes: usize,
    },
}

#[derive(Deserialize)]
pub struct Copying {
    pub to: u64,
    pub to_pitch: usize,
    pub from: u64,
    pub from_pitch: usize,
    pub width: usize,
    pub height: usize,
    pub kind: Way,
    pub is_async: Flag,
    pub stream: u64,
}

#[derive(Deserialize)]
pub struct Filling {
    pub to: u64,
    pub pitch: usize,
    pub byte: u8,
    pub width: usize,
    pub height: usize,
    pub is_async: Flag,
    pub stream: u64,
}

#[derive(Deserialize)]
pub struct Launching {
    pub kernel: u64,
    /// An array, with a pointer to each.
    pub arguments: u64,
    pub grid_x: u32,
    pub grid_y: u32,
    pub grid_z: u32,
    pub block_x: u32,
    pub block_y: u32,
    pub block_z: u32,
    pub shared_bytes: usize,
    pub stream: u64,
    /// A launch with `<<<>>>` returns nothing to the program.
    pub has_result: Flag,
}

#[derive(Deserialize)]
pub struct Operand {
    pub transfer: Transfer,
    /// Its name in the routine's documentation.
    pub letter: u8,
    pub address: u64,
    /// Where the routine keeps its own copy, with no gaps.
    pub host: u64,
    pub pitch: usize,
    pub width: usize,
    pub height: usize,
    pub stream: u64,
}

/// In the order of link.cpp's `OrderKind`.
#[derive(Clone, Copy)]
pub enum OrderKind {
    Done,
    Read,
    Write,
    Print,
    Map,
    Unmap,
    Protect,
    FindInHeap,
    Exit,
}

/// A `cudaError_t`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Code(pub u64);

impl Code {
    pub const SUCCESS: Code = Code(0);
    pub const INVALID_VALUE: Code = Code(1);
    pub const MEMORY_ALLOCATION: Code = Code(2);
    pub const INVALID_PITCH: Code = Code(12);
    pub const INVALID_SYMBOL: Code = Code(13);
    pub const INVALID_DIRECTION: Code = Code(21);
    pub const INVALID_FUNCTION: Code = Code(98);
    pub const INVALID_HANDLE: Code = Code(400);
    pub const NOT_READY: Code = Code(600);
    pub const ILLEGAL_ADDRESS: Code = Code(700);
    pub const OUT_OF_RESOURCES: Code = Code(701);
    pub const ASSERT: Code = Code(710);
    pub const ALREADY_REGISTERED: Code = Code(712);
    pub const NOT_REGISTERED: Code = Code(713);
    pub const MISALIGNED: Code = Code(716);
}
