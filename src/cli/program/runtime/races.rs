//! The words for a race between two streams, or between the host and a stream.

use super::super::fault::Fault;
use super::state::{Runtime, Work};
use warpbook::FindingKind;
use warpbook::internal::runtime::{Direction, Race, Usage};

impl Runtime {
    pub fn report_stream_race(&mut self, race: &Race<Work>, later: &Work) {
        let earlier = &race.earlier_work;
        let message = format!(
            "nothing orders this {} and another stream's {}",
            race.later.direction.noun(),
            race.earlier.direction.noun()
        );
        let help = format!(
            "put both in one stream. Or record an event in {} after the first, and make {} wait for it with \
             cudaStreamWaitEvent",
            earlier.stream.title(),
            later.stream.title()
        );
        let mut fault = Fault::new(FindingKind::Race, message, help);
        fault = self.with_work(fault, earlier, race.earlier, race.offset);
        fault = self.with_work(fault, later, race.later, race.offset);
        if [earlier, later].iter().any(|work| work.stream.number == 0) {
            fault =
                fault.note("a stream that was made with cudaStreamNonBlocking is not ordered with the default stream");
        }
        self.report_race(fault, race);
    }

    pub fn report_host_race(&mut self, race: &Race<Work>) {
        let work = &race.earlier_work;
        let who = if work.kernel.is_some() { "a kernel" } else { &work.caller.name };
        let doing = if race.earlier.direction == Direction::Load { "reading" } else { "writing" };
        let verb = race.later.direction.verb();
        let message = format!("the host {verb} memory that {who} may still be {doing}");
        let help = "a launch or an asynchronous copy only queues the work. Wait for it first, \
                    with cudaDeviceSynchronize, cudaStreamSynchronize or cudaEventSynchronize";
        let fault = self.with_work(Fault::new(FindingKind::Race, message, help), work, race.earlier, race.offset);
        let element = self.element(race.later.allocation, race.offset);
        self.report_race(fault.at(self.here(), format!("the host {verb} {element}")), race);
    }

    fn report_race(&mut self, fault: Fault, race: &Race<Work>) {
        match self.blocks.all.get(&race.later.allocation) {
            Some(block) => self.report(self.with_history(fault, block)),
            None => self.report(fault),
        }
    }

    /// Adds what one piece of work did, and where the host queued it.
    fn with_work(&self, fault: Fault, work: &Work, usage: Usage, offset: usize) -> Fault {
        let deed = format!("{} {}", usage.direction.verb(), self.element(usage.allocation, offset));
        let queued = self.site_of(&work.caller);
        let stream = work.stream.title();
        let Some(kernel) = &work.kernel else {
            return fault.at(queued, format!("{} {deed}, in {stream}", work.caller.name));
        };
        let fault = fault.at(queued, format!("`{}` is launched in {stream}", kernel.name));
        fault.at(kernel.program.sources.locate(usage.line), format!("`{}` {deed}", kernel.name))
    }

    /// Such as `x[3]`, once a kernel has told us the type.
    fn element(&self, id: usize, offset: usize) -> String {
        let element_bytes = self.memory.get(id).map_or(0, |allocation| allocation.label.element_bytes);
        match self.blocks.all.get(&id) {
            Some(block)
                if let Some(name) = &block.name
                    && element_bytes > 0
                    && element_bytes < block.bytes =>
            {
                format!("{name}[{}]", offset / element_bytes)
            }
            Some(block) => format!("byte {offset} of {}", block.title()),
            None => format!("byte {offset}"),
        }
    }
}
