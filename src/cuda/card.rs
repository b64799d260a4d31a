//! Asks the driver about the cards, without opening them.

use crate::device::card::Card;
use crate::device::limits::Limits;
use crate::platform::hidden::Hidden;
use crate::platform::version::Version;
use crate::report::error::{Error, Result};
use cudarc::driver::sys::CUdevice_attribute::{self, *};
use cudarc::driver::{DriverError, result, sys};

fn require_driver() -> Result<()> {
    // SAFETY: this only tries to load the driver's library. cudarc panics if it is missing.
    if !unsafe { sys::is_culib_present() } {
        return Err(Error::Device("no NVIDIA driver was found (libcuda.so is missing)".into()));
    }
    Ok(())
}

/// How many GPUs are visible. None is an error that says why.
pub fn count() -> Result<usize> {
    require_driver()?;
    match result::init().and_then(|()| result::device::get_count()) {
        Ok(0) | Err(DriverError(sys::CUresult::CUDA_ERROR_NO_DEVICE)) => {
            let unexplained = "the NVIDIA driver sees no GPU (on a cluster, did the job ask for one?)";
            Err(Error::Device(Hidden::now().map_or(unexplained, Hidden::reason).into()))
        }
        Ok(count) => Ok(count as usize),
        // A toolkit's stub library has no error strings to offer.
        Err(DriverError(status)) => Err(Error::Device(format!("the NVIDIA driver could not start: {status:?}"))),
    }
}

/// The newest CUDA that a driver supports.
pub fn driver_version() -> Result<Version> {
    require_driver()?;
    let mut version = 0;
    // SAFETY: the pointer is to a live integer.
    unsafe { sys::cuDriverGetVersion(&mut version) }.result()?;
    Ok(Version { major: version / 1000, minor: version % 1000 / 10 })
}

pub fn card(index: usize) -> Result<Card> {
    let device = result::device::get(index as i32)?;
    // SAFETY: `device` came from the driver. An attribute that it does not know reads as 0.
    let get =
        |attribute: CUdevice_attribute| unsafe { result::device::get_attribute(device, attribute) }.unwrap_or(0) as u32;
    let bytes = |attribute| get(attribute) as usize;
    let version = driver_version()?;
    let release = super::nvml::driver_release().map(|release| format!("{release}, ")).unwrap_or_default();
    let compute_capability =
        (get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR), get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
    let shared_bytes_per_block = bytes(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
    Ok(Card {
        name: result::device::get_name(device)?,
        uuid: result::device::get_uuid(device)?.bytes.iter().map(|byte| format!("{byte:02x}")).collect(),
        driver: format!("{release}CUDA {version}"),
        recorded: None,
        compute_capability,
        sms: get(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
        cores_per_sm: cores_per_sm(compute_capability),
        clock_mhz: get(CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000,
        memory_clock_mhz: get(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) / 1000,
        bus_width_bits: get(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH),
        l2_bytes: bytes(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
        max_texture_1d: get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_WIDTH),
        max_texture_2d: [CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT]
            .map(get),
        max_texture_3d: [
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT,
            CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH,
        ]
        .map(get),
        copy_engines: get(CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT),
        ecc: get(CU_DEVICE_ATTRIBUTE_ECC_ENABLED) != 0,
        unified_addressing: get(CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING) != 0,
        managed_memory: get(CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY) != 0,
        kernel_time_limit: get(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT) != 0,
        compute_mode: match get(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) {
            0 => "default: many processes may share it",
            2 => "prohibited",
            _ => "exclusive: one process at a time",
        }
        .into(),
        limits: Limits {
            warp_size: get(CU_DEVICE_ATTRIBUTE_WARP_SIZE),
            max_threads_per_block: get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
            max_threads_per_sm: get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
            max_blocks_per_sm: get(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR),
            registers_per_block: get(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK),
            registers_per_sm: get(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR),
            max_block_dim: [
                CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X,
                CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y,
                CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z,
            ]
            .map(get),
            max_grid_dim: [
                CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X,
                CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y,
                CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z,
            ]
            .map(get),
            // SAFETY: `device` came from the driver.
            memory_bytes: unsafe { result::device::total_mem(device) }?,
            constant_bytes: bytes(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY),
            shared_bytes_per_block,
            shared_bytes_per_block_opt_in: bytes(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)
                .max(shared_bytes_per_block),
            shared_bytes_per_sm: bytes(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
            reserved_shared_bytes: bytes(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK),
        },
    })
}

/// FP32 lanes in an SM. The driver does not report this.
fn cores_per_sm(compute_capability: (u32, u32)) -> Option<u32> {
    match compute_capability {
        (3, _) => Some(192),
        (6, 0) | (7, _) | (8, 0) => Some(64),
        (5 | 6 | 8..=12, _) => Some(128),
        _ => None,
    }
}
