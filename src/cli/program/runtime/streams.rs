//! Streams and events, and the host's waits for them.

use super::journal::Topic;
use super::protocol::Code;
use super::state::{Event, Failure, Launched, Outcome, Runtime, Stream, Work};
use warpbook::internal::runtime::{Footprint, Moment, StreamId};

/// The handles that the headers define.
const NULL_STREAM: u64 = 0;
const LEGACY_STREAM: u64 = 1;
const PER_THREAD_STREAM: u64 = 2;
/// Ours start here, and look like pointers. A thread's own stream has a handle above all of them.
const FIRST_HANDLE: u64 = 0x1000;
const FIRST_THREAD_HANDLE: u64 = 1 << 60;
const ELAPSED_MS: u64 = 1;

impl Stream {
    pub const DEFAULT: Stream = Stream { id: StreamId::DEFAULT, number: 0 };

    pub fn title(self) -> String {
        if self.number == 0 { "the default stream".into() } else { format!("stream {}", self.number) }
    }
}

impl Runtime {
    fn new_handle(&mut self) -> u64 {
        self.handles_made += 1;
        FIRST_HANDLE + 16 * self.handles_made
    }

    fn add_stream(&mut self, handle: u64, is_blocking: bool) {
        self.streams_made += 1;
        self.streams.insert(handle, Stream { id: self.order.add_stream(is_blocking), number: self.streams_made });
    }

    pub fn create_stream(&mut self, is_blocking: bool) -> u64 {
        let handle = self.new_handle();
        self.add_stream(handle, is_blocking);
        handle
    }

    pub fn stream(&mut self, handle: u64) -> Outcome<Stream> {
        match handle {
            NULL_STREAM | LEGACY_STREAM => Ok(Stream::DEFAULT),
            PER_THREAD_STREAM => {
                let own = FIRST_THREAD_HANDLE + self.caller.thread;
                if !self.streams.contains_key(&own) {
                    self.add_stream(own, true);
                }
                self.stream(own)
            }
            _ => self.streams.get(&handle).copied().ok_or_else(|| self.bad_handle("stream")),
        }
    }

    fn bad_handle(&mut self, what: &str) -> Failure {
        let note = format!("{}this {what} was never created, or has been destroyed, so the call failed", self.place());
        self.journal.note(Topic::Handled, note);
        Failure::Code(Code::INVALID_HANDLE)
    }

    pub fn destroy_stream(&mut self, handle: u64) -> Outcome {
        self.streams.remove(&handle).map(drop).ok_or_else(|| self.bad_handle("stream"))
    }

    pub fn create_event(&mut self, is_timed: bool) -> u64 {
        let handle = self.new_handle();
        self.events.insert(handle, Event { is_timed, recorded: None });
        handle
    }

    pub fn destroy_event(&mut self, handle: u64) -> Outcome {
        self.events.remove(&handle).map(drop).ok_or_else(|| self.bad_handle("event"))
    }

    /// An event that was never recorded has already happened.
    fn moment_of(&mut self, handle: u64) -> Outcome<Moment> {
        let recorded = self.events.get(&handle).map(|event| event.recorded.clone().unwrap_or_default());
        recorded.ok_or_else(|| self.bad_handle("event"))
    }

    pub fn record(&mut self, event: u64, stream: u64) -> Outcome {
        self.moment_of(event)?;
        let stream = self.stream(stream)?;
        let moment = self.order.mark(stream.id);
        self.events.entry(event).and_modify(|event| event.recorded = Some(moment));
        Ok(())
    }

    pub fn stream_waits(&mut self, stream: u64, event: u64) -> Outcome {
        let moment = self.moment_of(event)?;
        let stream = self.stream(stream)?;
        self.order.stream_waits(stream.id, &moment);
        Ok(())
    }

    /// Adds work that has been done to its stream, and reports its race if it has one.
    pub fn queue(&mut self, stream: Stream, kernel: Option<Launched>, footprint: Footprint) {
        let touched = footprint.iter().map(|(usage, _)| usage.allocation);
        self.guards_to_check.extend(touched.filter(|id| self.blocks.on_the_host.contains(id)));
        let work = Work { caller: self.caller.clone(), stream, kernel };
        if let Some(race) = self.order.queue(stream.id, work.clone(), footprint) {
            self.report_stream_race(&race, &work);
        }
    }

    fn wait_until(&mut self, moment: &Moment) -> Outcome {
        self.order.host_waits(moment);
        self.guards_to_check.extend(&self.blocks.guarded);
        self.show_printed()
    }

    /// A card keeps what kernels print until the host waits.
    pub fn show_printed(&mut self) -> Outcome {
        if !self.printed.is_empty() {
            self.process.print(&std::mem::take(&mut self.printed))?;
        }
        Ok(())
    }

    pub fn wait_for_device(&mut self) -> Outcome {
        self.wait_until(&self.order.end_of_all())
    }

    pub fn wait_for_stream(&mut self, stream: Stream) -> Outcome {
        let moment = self.order.mark(stream.id);
        self.wait_until(&moment)
    }

    pub fn wait_for_event(&mut self, event: u64) -> Outcome {
        let moment = self.moment_of(event)?;
        self.wait_until(&moment)
    }

    pub fn elapsed_ms(&mut self, start: u64, end: u64) -> Outcome<u64> {
        for handle in [start, end] {
            let Some(Event { is_timed: true, recorded: Some(moment) }) = self.events.get(&handle) else {
                return Err(Failure::Code(Code::INVALID_HANDLE));
            };
            if !self.order.host_has_waited_for(moment) {
                let note =
                    "the event may not have happened yet, so the call gave no time. Call cudaEventSynchronize first";
                self.journal.note(Topic::Unfinished, self.place() + note);
                return Err(Failure::Code(Code::NOT_READY));
            }
        }
        let note = format!(
            "the simulator has no clock, so every elapsed time was given as {ELAPSED_MS} ms. No time that the \
             program shows is a GPU's"
        );
        self.journal.note(Topic::Simulator, note);
        Ok(ELAPSED_MS)
    }

    pub fn exit(&mut self) -> Outcome {
        if self.journal.is_empty() && !self.order.host_has_waited_for(&self.order.end_of_all()) {
            let note = "the program ended before it had waited for all its work on the device, so it could miss an \
                        error. \
                        End with cudaDeviceSynchronize, and check the result";
            self.journal.note(Topic::Unfinished, note);
        }
        self.show_printed()
    }
}
