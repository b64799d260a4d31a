//! Calls and returns. A callee's registers and variables lie just after its caller's, and
//! arguments and results are copied from one frame's rows to the other's.

use super::path::{Frame, State};
use super::step::Step;
use crate::sim::check::{Use, explain};
use crate::sim::lane::first_lane;
use crate::sim::program::{Call, Op, Source};
use crate::sim::{Stop, limits};

impl Step<'_, '_> {
    pub fn call(&mut self, call: &Call, pointer: Source) -> Result<(), Stop> {
        let line = self.line();
        let Some(function) = call.function.or_else(|| self.follow_pointer(pointer)) else { return Ok(()) };
        if self.path.frames.len() >= limits::CALL_DEPTH {
            return Err(Stop::OverLimit { what: format!("{} calls within each other", limits::CALL_DEPTH), line });
        }
        let functions = &self.machine.program().functions;
        let caller = &functions[self.frame.function];
        let callee = &functions[function];
        let frame = Frame {
            function,
            call: self.path.pc,
            first_row: self.frame.first_row + caller.rows,
            first_local: self.frame.first_local + caller.local_bytes,
            line,
        };
        self.warp.enter(frame, callee, self.path.lanes)?;
        for (&argument, &parameter) in call.arguments.iter().zip(&callee.parameters) {
            self.pass(argument, frame.row(parameter));
        }
        // A large frame takes longer to clear.
        self.common.steps += 4 + callee.rows as u64 / 32 + callee.local_bytes as u64 / 16;
        self.path.frames.push(frame);
        self.frame = frame;
        self.path.pc = callee.start;
        // Recursion can run for ever without a backward branch.
        if self.turn_is_over() {
            self.path.state = State::Yielded;
        }
        Ok(())
    }

    /// If the pointer is not a function's, the lanes that hold it are reported, and exit.
    fn follow_pointer(&mut self, pointer: Source) -> Option<usize> {
        self.require_set(pointer, self.path.lanes, Use::CallTarget);
        let address = self.keep_lanes_that_agree(pointer, u64::MAX, self.path.pc + 1);
        if let Some(index) = self.machine.program().functions.iter().position(|function| function.address == address) {
            return Some(index);
        }
        let finding = explain::bad_call(&self.spot(first_lane(self.path.lanes)));
        self.machine.log.add(finding, self.path.lanes.count_ones());
        self.exit();
        None
    }

    pub fn return_to_caller(&mut self) {
        let program = self.machine.program();
        let [.., caller, callee] = self.path.frames[..] else { return self.exit() };
        let instruction = &program.code[callee.call as usize];
        if let Op::Call(call) = &instruction.op {
            let spoilt = self.warp.spoilt.within(self.path.lanes);
            for (&result, &register) in program.functions[callee.function].results.iter().zip(&call.results) {
                self.pass(Source::Register(result), caller.row(register));
                self.warp.unset[caller.row(register)].include(spoilt);
            }
        }
        let is_back_in_learners_code = instruction.line != 0;
        if is_back_in_learners_code {
            self.warp.spoilt.lanes &= !self.path.lanes;
        }
        self.path.frames.pop();
        let depth = self.path.frames.len();
        self.path.joins.retain(|join| join.depth <= depth);
        self.frame = caller;
        self.path.pc = callee.call + 1;
    }

    /// Copies from the current frame to a row of another.
    fn pass(&mut self, source: Source, row: usize) {
        let values = *self.read(source);
        let unset = self.unset(source);
        self.warp.write(row, &values, self.path.lanes, unset);
        if let Some(probe) = &mut self.common.probe
            && let Some(register) = source.register()
        {
            probe.copied(self.frame.row(register), row);
        }
    }
}
