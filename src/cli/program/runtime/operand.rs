//! The operands of cuBLAS's routines. The stand-in computes on the host, and these are its kernels' accesses.

use super::super::fault::Fault;
use super::ends::fit;
use super::protocol::{Code, Operand, Transfer};
use super::rows::{Contents, Region, Rows};
use super::state::{Failure, Outcome, Runtime};
use warpbook::FindingKind;
use warpbook::internal::runtime::{Direction, Footprint};

impl Runtime {
    pub fn move_operand(&mut self, operand: &Operand) -> Outcome {
        let rows = Rows::new(operand.pitch, operand.width, operand.height);
        if rows.bytes() == 0 {
            return Ok(());
        }
        let stream = self.stream(operand.stream)?;
        let direction = if operand.transfer == Transfer::Put { Direction::Store } else { Direction::Load };
        let deed = format!("{} {} its `{}`", self.caller.name, direction.verb(), char::from(operand.letter));
        let region = match self.region_of(operand, rows, &deed)? {
            Ok(region) => region,
            Err(fault) => {
                self.report(fault);
                self.sticky = Some(Code::ILLEGAL_ADDRESS);
                return Ok(());
            }
        };
        let mut footprint = Footprint::default();
        region.add_to(&mut footprint, direction);
        self.queue(stream, None, footprint);
        if operand.transfer == Transfer::Put {
            let bytes = self.process.bytes(operand.host, rows.bytes())?;
            return self.scatter(region, &Contents::set(bytes));
        }
        let contents = self.gather(region)?;
        if operand.transfer == Transfer::Fetch && !contents.unset.is_empty() {
            let fault = Fault::new(FindingKind::Uninitialised, format!("{deed}, and part of it was never written"), "");
            self.report(self.with_last_fill(fault.at(self.here(), "called here"), region.id));
        }
        self.process.write(operand.host, &contents.bytes)?;
        Ok(())
    }

    fn region_of(&mut self, operand: &Operand, rows: Rows, deed: &str) -> Outcome<Result<Region, Fault>> {
        let Some((pointer, block)) = self.resolve(operand.address) else {
            let help = "cuBLAS runs on the device, so give it pointers from cudaMalloc. Only alpha, beta and a \
                        single result may be the host's";
            let fault = Fault::new(FindingKind::WrongMemory, format!("{deed}, which is not on the device"), help)
                .at(self.here(), "called here");
            return Ok(Err(self
                .host_object_at(operand.address)?
                .iter()
                .fold(fault, |fault, object| object.add_to(fault))));
        };
        if block.freed.is_some() {
            return Ok(Err(self.used_after_free(block)));
        }
        let offset = fit(pointer.offset, rows, block).ok_or_else(|| {
            let last = pointer.offset.saturating_add(rows.span() as i64) - 1;
            let message = format!("{deed} up to byte {last}, but {} has only {}", block.title(), block.bytes);
            let help = "cuBLAS stores a matrix column by column. A leading dimension is the elements from one \
                        column to the next";
            self.with_history(Fault::new(FindingKind::OutOfBounds, message, help).at(self.here(), "called here"), block)
        });
        Ok(offset.map(|offset| Region { id: pointer.allocation, offset, rows }))
    }

    /// A routine's error is its own status, and is not the runtime's last error.
    pub fn refuse_routine(&mut self, rule: &str) {
        let message = format!("{} is refused, because {rule}", self.caller.name);
        let help = "cuBLAS stores a matrix column by column. Check the sizes, and compare each call's result with \
                    CUBLAS_STATUS_SUCCESS";
        let fault = Fault::new(FindingKind::FailedLaunch, message, help).at(self.here(), "called here");
        let _: Failure = self.refuse(Code::INVALID_VALUE, fault);
    }
}
