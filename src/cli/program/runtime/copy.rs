//! Copies and fills, and which of them the host waits for.

use super::super::fault::Fault;
use super::ends::{End, Given, SIZE_HELP};
use super::journal::Topic;
use super::protocol::{Code, Copying, Filling, Space, Way};
use super::rows::{Contents, Region, Rows};
use super::state::{Failure, Outcome, Runtime};
use warpbook::FindingKind;
use warpbook::internal::runtime::{Direction, Footprint, NEVER_WRITTEN, describe_unwritten};

const PITCH_HELP: &str =
    "a pitch is the bytes from the start of one row to the start of the next. A width is in bytes too";

/// Both ends of a copy.
#[derive(Clone, Copy)]
struct Ends<T> {
    to: T,
    from: T,
}

impl Runtime {
    pub fn copy(&mut self, copy: &Copying) -> Outcome {
        if copy.width == 0 || copy.height == 0 {
            return Ok(());
        }
        let stream = self.stream(copy.stream)?;
        if copy.kind == Way::Unknown {
            let fault = self.bad_copy(
                "the direction is not one that CUDA has",
                "give one such as cudaMemcpyHostToDevice, after the size",
            );
            return Err(self.refuse(Code::INVALID_DIRECTION, fault));
        }
        self.require_pitch(copy.to_pitch.min(copy.from_pitch), copy.width, Code::INVALID_PITCH)?;
        let given = Ends {
            to: Given { address: copy.to, rows: Rows::new(copy.to_pitch, copy.width, copy.height), is_target: true },
            from: Given {
                address: copy.from,
                rows: Rows::new(copy.from_pitch, copy.width, copy.height),
                is_target: false,
            },
        };
        let ends = Ends { to: self.check_end(given.to)?, from: self.check_end(given.from)? };
        self.check_direction(copy.kind, given, ends)?;
        let mut footprint = Footprint::default();
        let mut fits = true;
        for (end, given, direction) in [(ends.from, given.from, Direction::Load), (ends.to, given.to, Direction::Store)]
        {
            match end {
                End::Block(region, _) => region.add_to(&mut footprint, direction),
                End::Ordinary => fits &= self.check_ordinary(given)?,
            }
        }
        self.queue(stream, None, footprint);
        if fits {
            self.move_bytes(given, ends)?;
        }
        // The driver must finish a copy to ordinary memory before it returns, and never waits within the device.
        let is_within_device = ends.to.is_device() && ends.from.is_device();
        let waits = matches!(ends.to, End::Ordinary) || !(copy.is_async.0 || is_within_device);
        if waits { self.wait_for_stream(stream) } else { Ok(()) }
    }

    fn require_pitch(&mut self, pitch: usize, width: usize, code: Code) -> Outcome {
        if pitch >= width {
            return Ok(());
        }
        let fault = self.bad_copy(format!("each row is {width} bytes wide, but the pitch is only {pitch}"), PITCH_HELP);
        Err(self.refuse(code, fault))
    }

    /// A card refuses ordinary memory as the device's. It lets the opposite pass, though it is undefined.
    fn check_direction(&mut self, way: Way, given: Ends<Given>, ends: Ends<End>) -> Outcome {
        let is_on_device = |end: End| matches!(end, End::Block(_, Space::Device | Space::Managed));
        let right = match [ends.from, ends.to].map(is_on_device) {
            [false, false] => Way::HostToHost,
            [false, true] => Way::HostToDevice,
            [true, false] => Way::DeviceToHost,
            [true, true] => Way::DeviceToDevice,
        };
        let help = format!(
            "these pointers need {}. If that is not what you meant, check them: the destination comes first",
            right.name()
        );
        let claim = format!("the direction is {}", way.name());
        let both = [(given.to, ends.to), (given.from, ends.from)];
        for (given, end) in both {
            if matches!(end, End::Ordinary) && way.is_on_device(given.is_target) == Some(true) {
                return Err(self.refuse_ordinary(given, &claim, &help));
            }
        }
        for (given, end) in both {
            if let End::Block(region, Space::Device) = end
                && way.is_on_device(given.is_target) == Some(false)
            {
                let fault = self.bad_copy(format!("the {} is device memory, but {claim}", given.role()), &help);
                self.report(self.with_history(fault, &self.blocks.all[&region.id]));
            }
        }
        Ok(())
    }

    fn move_bytes(&mut self, given: Ends<Given>, ends: Ends<End>) -> Outcome {
        let mut contents = match ends.from {
            End::Block(region, _) => self.gather(region)?,
            End::Ordinary => self
                .gather_from_host(given.from.address, given.from.rows)?
                .ok_or_else(|| self.no_such_memory(given.from))?,
        };
        if !(ends.from.is_device() && ends.to.is_device()) {
            let unset = std::mem::take(&mut contents.unset);
            if let End::Block(region, Space::Device) = ends.from {
                self.check_written(region, &unset);
            }
        }
        match ends.to {
            End::Block(region, _) => self.scatter(region, &contents),
            End::Ordinary if self.scatter_to_host(given.to.address, given.to.rows, &contents.bytes)? => Ok(()),
            End::Ordinary => Err(self.no_such_memory(given.to)),
        }
    }

    fn no_such_memory(&mut self, given: Given) -> Failure {
        let message = format!("{} {} memory that the program does not have", self.caller.name, given.verb());
        self.stop_at(
            self.bad_copy(message, format!("check that the {} was allocated. Also, {SIZE_HELP}", given.role())),
        )
    }

    /// Right programs bring back padding and borders that nothing wrote. So only a copy of nothing else is a fault.
    fn check_written(&mut self, from: Region, unset: &[u8]) {
        let block = &self.blocks.all[&from.id];
        if !unset.is_empty() && unset.iter().all(|&mark| mark == NEVER_WRITTEN) {
            let message = format!("{} is copied to the host before anything has written it", block.title());
            let help = "check that a kernel was launched with this pointer, and that it stores its result";
            let fault = Fault::new(FindingKind::Uninitialised, message, help)
                .at(self.here(), format!("{} bytes are copied here", unset.len()));
            return self.report(self.with_history(fault, block));
        }
        let element_bytes = self.memory.get(from.id).map_or(1, |allocation| allocation.label.stride(1));
        let name = block.name.as_deref().unwrap_or("the source");
        if self.journal.is_empty()
            && let Some(gaps) = describe_unwritten(name, unset, element_bytes)
        {
            self.journal.note(Topic::Unwritten, format!("{}in this copy, {gaps}", self.place()));
        }
    }

    pub fn fill(&mut self, fill: &Filling) -> Outcome {
        if fill.width == 0 || fill.height == 0 {
            return Ok(());
        }
        let stream = self.stream(fill.stream)?;
        self.require_pitch(fill.pitch, fill.width, Code::INVALID_VALUE)?;
        let given = Given { address: fill.to, rows: Rows::new(fill.pitch, fill.width, fill.height), is_target: true };
        let End::Block(region, space) = self.check_end(given)? else {
            let claim = format!("{} fills the device's", self.caller.name);
            return Err(self.refuse_ordinary(
                given,
                &claim,
                "give it a pointer from cudaMalloc. For the host's memory, use memset",
            ));
        };
        let mut footprint = Footprint::default();
        region.add_to(&mut footprint, Direction::Store);
        self.queue(stream, None, footprint);
        self.scatter(region, &Contents::set(vec![fill.byte; region.rows.bytes()]))?;
        // Even cudaMemset returns early, unless the host can see the memory.
        if fill.is_async.0 || space == Space::Device { Ok(()) } else { self.wait_for_stream(stream) }
    }
}
