//! Device `printf`. Each lane passes the address of a template, and that of its packed arguments.

use super::format::{Arguments, format};
use super::step::Step;
use crate::sim::check::Unset;
use crate::sim::lane::lanes;
use crate::sim::limits;
use crate::sim::program::Instruction;

impl Step<'_, '_> {
    pub fn printf(&mut self, instruction: &Instruction) {
        // On a GPU, printf returns how many arguments it took.
        let mut counts = [0; 32];
        for lane in lanes(self.path.lanes) {
            if self.machine.printed.len() > limits::PRINTF_BYTES {
                break;
            }
            let template = self.string_at(self.read(instruction.inputs[0])[lane], lane);
            let address = self.read(instruction.inputs[1])[lane];
            let mut arguments = Arguments::new(self.peek(address, lane).unwrap_or_default());
            let text = format(&template, &mut arguments, |address| self.string_at(address, lane));
            counts[lane] = arguments.taken;
            self.require_set_to_print(address, lane, arguments.bytes_taken);
            self.common.steps += 16 + template.len() as u64 / 8;
            self.machine.printed += &text;
        }
        self.write(instruction.outputs[0], &counts, self.path.lanes, Unset::NONE);
        self.path.pc += 1;
    }

    /// A C string, which ends at a zero or at the end of its array.
    pub fn string_at(&self, address: u64, lane: usize) -> String {
        let bytes = self.peek(address, lane).unwrap_or(b"(null)");
        let length = bytes.iter().take(limits::PRINTF_BYTES).take_while(|&&byte| byte != 0).count();
        String::from_utf8_lossy(&bytes[..length]).into()
    }
}
