//! Answers one call: hands it to its subject, and keeps the error that it leaves behind.

use super::module::{Declared, Kernel};
use super::protocol::{Call, Code, Request};
use super::state::{Caller, Failure, Outcome, Runtime};
use crate::cli::setup::nvcc;
use std::rc::Rc;
use warpbook::internal::runtime::{Direction, Stop};

/// What a call gives the program, besides its code.
type Values = Vec<u64>;

fn none((): ()) -> Values {
    Vec::new()
}

fn one(value: u64) -> Values {
    vec![value]
}

impl Runtime {
    /// A failure that comes back is never a mere code: it ends the run.
    pub fn answer(&mut self, request: Request) -> Outcome {
        let Request { name, thread, frames, call } = request;
        self.caller = Rc::new(Caller { name, thread, frames });
        let mut code = Code::SUCCESS;
        let values = match self.without_device(call) {
            Ok(values) => values,
            Err(Failure::Code(error)) => {
                code = error;
                if ![Code::SUCCESS, Code::NOT_READY].contains(&error) {
                    self.last_errors.insert(thread, error);
                }
                Vec::new()
            }
            Err(end) => return Err(end),
        };
        self.settle_guards()?;
        Ok(self.process.answer(code, &values)?)
    }

    /// The calls that still work after a kernel has failed.
    fn without_device(&mut self, call: Call) -> Outcome<Values> {
        match call {
            Call::Hello { version, load_address, page_bytes } => {
                if version != nvcc::stand_in_version() {
                    return Err(Failure::Error(warpbook::Error::other(
                        "another release of warpbook built this program: build it again",
                    )));
                }
                self.image.load_address = load_address;
                self.page_bytes = page_bytes;
            }
            Call::AddCode { module, fat_binary } => self.add_code(module, fat_binary)?,
            Call::AddKernel { module, kernel, symbol, symbol_bytes } => {
                let symbol = self.process.text(symbol, symbol_bytes)?;
                self.modules.kernels.insert(kernel, Kernel { module, symbol, code: None });
            }
            Call::AddVariable { module, shadow, symbol, symbol_bytes, is_managed } => {
                let symbol = self.process.text(symbol, symbol_bytes)?.leak();
                self.modules.all.entry(module).or_default().declared.push(Declared {
                    shadow,
                    symbol,
                    is_managed: is_managed.0,
                });
            }
            Call::EndModule { module } => self.end_module(module)?,
            Call::Exit {} => self.exit()?,
            Call::Fail { error } => return Err(Failure::Code(Code(error))),
            Call::LastError { clears } => return Ok(one(self.last_error(clears.0).0)),
            Call::LookAtError {} => self.journal.error_was_seen(),
            Call::Unsupported {} => {
                let place = self.here().map(|site| format!(", at {site}")).unwrap_or_default();
                return Err(Stop::Unsupported { what: format!("{}{place}", self.caller.name), line: 0 }.into());
            }
            Call::Reset {} => self.reset()?,
            Call::FreeAsOrdinary { address } => return Err(self.free_as_ordinary(address)),
            Call::Fault { address, is_write } => {
                let passage = self.host_fault(address, if is_write.0 { Direction::Store } else { Direction::Load })?;
                return Ok(vec![passage.page, passage.protection as u64]);
            }
            _ if let Some(error) = self.sticky => {
                self.wait_for_device()?;
                return Err(Failure::Code(error));
            }
            call => return self.on_device(call),
        }
        Ok(Vec::new())
    }

    fn on_device(&mut self, call: Call) -> Outcome<Values> {
        match call {
            Call::Allocate { bytes, space, holder } => self.allocate(space, bytes, holder).map(one),
            Call::Register { address, bytes } => self.register(address, bytes).map(none),
            Call::Free { address, space, is_async, stream } => {
                self.free(address, space, is_async.0.then_some(stream)).map(none)
            }
            Call::TypeOfMemory { address } => Ok(one(self.type_of_memory(address))),
            Call::FreeBytes {} => Ok(one(self.memory.free_bytes() as u64)),
            Call::FindSymbol { symbol, kind, is_target } => {
                self.find_symbol(symbol, kind, is_target.0).map(|found| vec![found.address, found.bytes as u64])
            }
            Call::Copy(copy) => self.copy(&copy).map(none),
            Call::Fill(fill) => self.fill(&fill).map(none),

            Call::CreateStream { is_blocking } => Ok(one(self.create_stream(is_blocking.0))),
            Call::DestroyStream { stream } => self.destroy_stream(stream).map(none),
            Call::CreateEvent { is_timed } => Ok(one(self.create_event(is_timed.0))),
            Call::DestroyEvent { event } => self.destroy_event(event).map(none),
            Call::Record { event, stream } => self.record(event, stream).map(none),
            Call::StreamWaits { stream, event } => self.stream_waits(stream, event).map(none),
            Call::WaitForDevice {} => self.wait_for_device().map(none),
            Call::WaitForStream { stream } => {
                self.stream(stream).and_then(|stream| self.wait_for_stream(stream)).map(none)
            }
            Call::WaitForEvent { event } => self.wait_for_event(event).map(none),
            Call::Elapsed { start, end } => self.elapsed_ms(start, end).map(one),

            Call::Launch(launch) => self.launch(&launch).map(none),
            Call::DescribeKernel { kernel } => self.describe_kernel(kernel),
            Call::AllowShared { kernel, bytes } => self.allow_shared(kernel, bytes).map(none),
            Call::BlocksPerSm { kernel, threads, shared_bytes } => {
                self.blocks_per_sm(kernel, threads, shared_bytes).map(one)
            }

            Call::Operand(operand) => self.move_operand(&operand).map(none),
            Call::Refuse { rule, rule_bytes } => {
                let rule = self.process.text(rule, rule_bytes)?;
                self.refuse_routine(&rule);
                Ok(Vec::new())
            }
            _ => Ok(Vec::new()),
        }
    }

    fn last_error(&mut self, clears: bool) -> Code {
        let thread = self.caller.thread;
        let error = if clears { self.last_errors.remove(&thread) } else { self.last_errors.get(&thread).copied() };
        if error.is_some() {
            self.journal.error_was_seen();
        }
        error.unwrap_or(Code::SUCCESS)
    }

    fn reset(&mut self) -> Outcome {
        self.wait_for_device()?;
        self.streams.clear();
        self.events.clear();
        self.sticky = None;
        self.free_everything()
    }
}
