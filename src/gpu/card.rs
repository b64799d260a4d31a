//! What a device is, and what it allows.

use crate::report::{Rich, Show, Table, bytes, significant};
use crate::sim::limits;
use crate::{Gpu, Resources, Result, cuda};
use serde::{Deserialize, Serialize};

/// The limits that every launch is checked against.
#[derive(Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Limits {
    pub warp_size: u32,
    pub max_threads_per_block: u32,
    pub max_threads_per_sm: u32,
    pub max_blocks_per_sm: u32,
    pub registers_per_block: u32,
    pub registers_per_sm: u32,
    pub max_block_dim: [u32; 3],
    pub max_grid_dim: [u32; 3],
    pub memory_bytes: usize,
    pub constant_bytes: usize,
    pub shared_bytes_per_block: usize,
    /// For dynamic shared memory.
    pub shared_bytes_per_block_opt_in: usize,
    pub shared_bytes_per_sm: usize,
    /// What the driver takes from the SM for each block.
    pub reserved_shared_bytes: usize,
}

fn by(sizes: &[u32]) -> String {
    sizes.iter().map(u32::to_string).collect::<Vec<_>>().join(" x ")
}

impl Limits {
    /// Those of compute capability 8.0, but for memory.
    pub(crate) const SIMULATOR: Limits = Limits {
        warp_size: 32,
        max_threads_per_block: 1024,
        max_threads_per_sm: 2048,
        max_blocks_per_sm: 32,
        registers_per_block: 65536,
        registers_per_sm: 65536,
        max_block_dim: [1024, 1024, 64],
        max_grid_dim: [i32::MAX as u32, 65535, 65535],
        memory_bytes: limits::MEMORY_BYTES,
        constant_bytes: 64 << 10,
        shared_bytes_per_block: 48 << 10,
        shared_bytes_per_block_opt_in: limits::SHARED_BYTES,
        shared_bytes_per_sm: 164 << 10,
        reserved_shared_bytes: 1 << 10,
    };

    /// The share of an SM's warps that such blocks can fill.
    pub(crate) fn occupancy(&self, resources: Resources, threads: u32, dynamic_shared_bytes: usize) -> f64 {
        let warps = threads.div_ceil(32).max(1);
        // Registers go to warps 256 at a time, within each quarter of the SM.
        let by_registers =
            self.registers_per_sm / 4 / (resources.registers * 32).next_multiple_of(256).max(1) * 4 / warps;
        let shared = (resources.shared_bytes + dynamic_shared_bytes + self.reserved_shared_bytes).next_multiple_of(128);
        let by_shared = (self.shared_bytes_per_sm / shared.max(1)) as u32;
        let blocks =
            (self.max_threads_per_sm / 32 / warps).min(self.max_blocks_per_sm).min(by_registers).min(by_shared);
        f64::from(blocks * warps * 32) / f64::from(self.max_threads_per_sm)
    }

    fn rows(&self) -> [(&'static str, String); 12] {
        [
            ("Global memory", bytes(self.memory_bytes)),
            ("Constant memory", bytes(self.constant_bytes)),
            (
                "Shared memory a block",
                format!(
                    "{} ({} if dynamic)",
                    bytes(self.shared_bytes_per_block),
                    bytes(self.shared_bytes_per_block_opt_in)
                ),
            ),
            ("Shared memory an SM", bytes(self.shared_bytes_per_sm)),
            ("Registers a block", self.registers_per_block.to_string()),
            ("Registers an SM", self.registers_per_sm.to_string()),
            ("Warp size", self.warp_size.to_string()),
            ("Most threads a block", self.max_threads_per_block.to_string()),
            ("Most threads an SM", self.max_threads_per_sm.to_string()),
            ("Most blocks an SM", self.max_blocks_per_sm.to_string()),
            ("Largest block", by(&self.max_block_dim)),
            ("Largest grid", by(&self.max_grid_dim)),
        ]
    }

    fn table(&self, title: &str) -> Vec<Rich> {
        Table::of_properties(title, self.rows()).outputs()
    }
}

impl Show for Limits {
    fn outputs(&self) -> Vec<Rich> {
        self.table(if *self == Limits::SIMULATOR { "Limits of the simulator" } else { "Limits" })
    }
}

/// The properties of a real GPU.
#[derive(Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Card {
    pub name: String,
    #[serde(skip)]
    pub(crate) uuid: String,
    pub driver: String,
    /// The date of the recording, if this is not a card in this machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded: Option<String>,
    pub compute_capability: (u32, u32),
    pub sms: u32,
    /// `None` for an architecture newer than this library.
    pub cores_per_sm: Option<u32>,
    pub clock_mhz: u32,
    pub memory_clock_mhz: u32,
    pub bus_width_bits: u32,
    pub l2_bytes: usize,
    pub max_texture_1d: u32,
    pub max_texture_2d: [u32; 2],
    pub max_texture_3d: [u32; 3],
    pub copy_engines: u32,
    pub ecc: bool,
    pub unified_addressing: bool,
    pub managed_memory: bool,
    pub kernel_time_limit: bool,
    pub compute_mode: String,
    pub limits: Limits,
}

impl Card {
    /// Memory moves data on both edges of its clock.
    pub fn peak_gb_per_s(&self) -> f64 {
        2.0 * f64::from(self.memory_clock_mhz) * f64::from(self.bus_width_bits) / 8e3
    }

    /// FP32 without tensor cores: one fused multiply-add a core a cycle.
    pub fn peak_gflops(&self) -> Option<f64> {
        Some(2.0 * f64::from(self.sms * self.cores_per_sm?) * f64::from(self.clock_mhz) / 1e3)
    }
}

impl Show for Card {
    fn outputs(&self) -> Vec<Rich> {
        let yes = |on| if on { "yes" } else { "no" }.to_owned();
        let unknown = || "unknown for this architecture".to_owned();
        let hardware = [
            ("Driver", self.driver.clone()),
            ("Compute capability", format!("{}.{}", self.compute_capability.0, self.compute_capability.1)),
            ("SMs", self.sms.to_string()),
            (
                "FP32 cores",
                self.cores_per_sm.map_or_else(unknown, |cores| format!("{} ({cores} an SM)", cores * self.sms)),
            ),
            ("SM clock", format!("{} MHz", self.clock_mhz)),
            ("Memory clock", format!("{} MHz", self.memory_clock_mhz)),
            ("Memory bus", format!("{} bits", self.bus_width_bits)),
            ("L2 cache", bytes(self.l2_bytes)),
        ];
        let features = [
            (
                "Largest textures",
                format!("{}; {}; {}", self.max_texture_1d, by(&self.max_texture_2d), by(&self.max_texture_3d)),
            ),
            ("Copy engines", self.copy_engines.to_string()),
            ("ECC", yes(self.ecc)),
            ("Unified addressing", yes(self.unified_addressing)),
            ("Managed memory", yes(self.managed_memory)),
            ("Time limit on kernels", yes(self.kernel_time_limit)),
            ("Compute mode", self.compute_mode.clone()),
            ("Peak bandwidth", format!("{} GB/s", significant(self.peak_gb_per_s()))),
            ("Peak FP32", self.peak_gflops().map_or_else(unknown, |peak| format!("{} GFLOP/s", significant(peak)))),
        ];
        let title = self
            .recorded
            .as_ref()
            .map_or(self.name.clone(), |date| format!("{} (recorded {date}; not in this machine)", self.name));
        Table::of_properties(&title, hardware.into_iter().chain(self.limits.rows()).chain(features)).outputs()
    }
}

/// The result of [`devices`].
#[derive(Clone, Serialize)]
#[non_exhaustive]
pub struct Devices {
    /// Every visible GPU.
    pub gpus: Vec<Card>,
    /// The rest are given only when there is none.
    pub why_none: Option<String>,
    pub simulator: Option<Limits>,
    pub recorded: Option<Card>,
}

/// Every visible GPU. With none, the simulator's limits and a recorded card.
pub fn devices() -> Result<Devices> {
    let choice = std::env::var("WARPBOOK_DEVICE").unwrap_or_default().trim().to_lowercase();
    let why = match cuda::count() {
        _ if choice == "sim" => "the simulator was chosen".into(),
        Ok(count) => {
            return Ok(Devices {
                gpus: (0..count).map(cuda::card).collect::<Result<_>>()?,
                why_none: None,
                simulator: None,
                recorded: None,
            });
        }
        Err(why) if choice == "gpu" => return Err(why),
        Err(why) => why.to_string(),
    };
    Ok(Devices {
        gpus: Vec::new(),
        why_none: Some(why),
        simulator: Some(Limits::SIMULATOR),
        recorded: Gpu::simulator().card().ok(),
    })
}

impl Show for Devices {
    fn outputs(&self) -> Vec<Rich> {
        let why = self.why_none.iter().map(|why| Rich::note(&format!("No GPU is in use: {why}.")));
        let numbered =
            self.gpus.iter().enumerate().flat_map(|(index, card)| {
                Card { name: format!("GPU {index}: {}", card.name), ..card.clone() }.outputs()
            });
        why.chain(numbered)
            .chain(self.simulator.iter().flat_map(Show::outputs))
            .chain(self.recorded.iter().flat_map(Show::outputs))
            .collect()
    }
}

crate::report::shown!(Limits, Card, Devices);
