//! Special registers, such as `%tid.x`. One that varies is read by an [`Op::Special`]. The rest
//! are constants, which describe a GPU with one multiprocessor.

use crate::sim::program::lower::Lowering;
use crate::sim::program::{Constant, Op, Source, Special};

impl Lowering<'_, '_> {
    pub(super) fn special_register(&mut self, name: &str) -> Option<Source> {
        let (stem, axis) = name.split_once('.').unwrap_or((name, "x"));
        let axis = ["x", "y", "z"].iter().position(|&known| known == axis)?;
        if let Some(special) = varying(stem, axis) {
            return Some(self.emit_value(Op::Special(special), &[]));
        }
        if stem == "%reserved_smem_offset_1" {
            return Some(self.reserved_shared_memory());
        }
        Some(self.constant(Constant::Bits(fixed(stem)?)))
    }
}

fn varying(stem: &str, axis: usize) -> Option<Special> {
    Some(match stem {
        "%tid" => Special::Thread(axis),
        "%ntid" => Special::BlockSize(axis),
        "%ctaid" => Special::Block(axis),
        "%nctaid" => Special::GridSize(axis),
        "%laneid" => Special::Lane,
        "%warpid" => Special::Warp,
        "%lanemask_lt" => Special::LaneMask([true, false, false]),
        "%lanemask_le" => Special::LaneMask([true, true, false]),
        "%lanemask_eq" => Special::LaneMask([false, true, false]),
        "%lanemask_ge" => Special::LaneMask([false, true, true]),
        "%lanemask_gt" => Special::LaneMask([false, false, true]),
        "%dynamic_smem_size" => Special::DynamicShared,
        "%clock" | "%clock64" | "%globaltimer" => Special::Clock,
        _ => return None,
    })
}

fn fixed(stem: &str) -> Option<u64> {
    match stem {
        "WARP_SZ" => Some(32),
        "%nsmid" => Some(1),
        "%smid" | "%gridid" => Some(0),
        _ if stem.starts_with("%envreg") => Some(0),
        _ => None,
    }
}
