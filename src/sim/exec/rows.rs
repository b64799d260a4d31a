//! Reports a subscript that leaves its row, as `tile[3][16]` does in an array of 16 x 16.

use super::path::Frame;
use super::request::{Request, all_fit};
use super::step::Step;
use crate::report::finding::FindingKind;
use crate::report::profile::Direction;
use crate::sim::check::{Key, Row, explain};
use crate::sim::lane::{self, first_lane, lanes_where};
use crate::sim::program::{Dimension, Subscripted, Term};

/// The lanes whose subscript is outside a dimension.
struct Overrun {
    lanes: u32,
    dimension: Dimension,
    /// From the start of its row, for the first of those lanes.
    bytes: i64,
}

/// Where the subscripts of an access were worked out.
struct Site<'c> {
    access: &'c Subscripted,
    frame: Frame,
}

impl Step<'_, '_> {
    /// Returns the lanes that it reported, which must not touch memory.
    #[inline]
    pub fn check_rows(&mut self, request: &Request) -> u32 {
        let Some(site) = self.site_of(request) else { return 0 };
        let Some(overrun) = self.find_overrun(request, site) else { return 0 };
        self.report_row(request, &overrun);
        overrun.lanes
    }

    #[inline]
    fn site_of(&self, request: &Request) -> Option<Site<'_>> {
        let accesses = &self.machine.checks.as_ref()?.subscripted;
        let site = |at: u32, frame| Some(Site { access: accesses.get(at as usize)?.as_ref()?, frame });
        if request.direction != Direction::Atomic || request.instruction.line != 0 {
            return site(self.path.pc, self.frame);
        }
        // `atomicAdd` is library code, and the learner's call gave it the address.
        let code = &self.machine.program().code;
        let frames = self.path.frames.windows(2).rfind(|frames| code[frames[1].call as usize].line != 0)?;
        site(frames[1].call, frames[0])
    }

    fn find_overrun(&self, request: &Request, site: Site) -> Option<Overrun> {
        let array = self.named(request.object, 0)?.label;
        for &pair in &site.access.pairs {
            let Some(dimension) = pair.dimension_in(array) else { continue };
            let bytes: &lane::Row = match pair.inner {
                Term::Fixed(bytes) if bytes < dimension.row_bytes => continue,
                Term::Fixed(bytes) => &[bytes; 32],
                Term::Scaled { bytes, .. } => self.warp.read(&self.machine.linked.constants, site.frame, bytes),
            };
            if all_fit(bytes, 0, dimension.row_bytes - 1, 1) {
                continue;
            }
            // A negative subscript is a very large one here.
            let lanes = request.lanes & lanes_where(|lane| bytes[lane] >= dimension.row_bytes);
            if lanes != 0 && site.access.is_in_the_source(pair, array) {
                return Some(Overrun { lanes, dimension, bytes: bytes[first_lane(lanes)] as i64 });
            }
        }
        None
    }

    #[cold]
    fn report_row(&mut self, request: &Request, overrun: &Overrun) {
        let key = Key::on_line(FindingKind::OutOfBounds, self.line()).in_array(request.object);
        let cases = overrun.lanes.count_ones();
        if self.machine.log.count_repeats(key, cases) {
            return;
        }
        let lane = first_lane(overrun.lanes);
        let subscript = overrun.bytes.div_euclid(overrun.dimension.stride as i64);
        let bytes_into_row = subscript.wrapping_mul(overrun.dimension.stride as i64);
        let Some(start_of_row) = self.place(request, request.offset(lane).wrapping_sub(bytes_into_row)) else { return };
        let row = Row { axis: overrun.dimension.axis, subscript };
        let finding = explain::outside_row(&self.spot(lane), request.direction, &start_of_row, row);
        let evidence = self.stray(request, lane, start_of_row, Some(row));
        self.machine.log.insert(key, finding, cases, Some(evidence));
    }
}
