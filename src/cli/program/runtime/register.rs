//! Takes in a program's device code as it starts, and finds its kernels and variables afterwards.

use super::module::{Code as KernelCode, Shadow};
use super::protocol::{Code, Space, Way};
use super::state::{Failure, Outcome, Runtime};
use std::rc::Rc;
use warpbook::internal::runtime::create_variables;

/// A fat binary is a header and then entries, each with a header of its own. These are places in those.
const HEADER_BYTES: usize = 16;
const OWN_SIZE_AT: usize = 6;
const ENTRY_OWN_SIZE_AT: usize = 4;
const BODY_SIZE_AT: usize = 8;
const PTX_ENTRY: usize = 1;

fn number(bytes: &[u8], at: usize, length: usize) -> usize {
    bytes.iter().skip(at).take(length).rfold(0, |sum, &byte| sum << 8 | usize::from(byte))
}

/// NVIDIA's own libraries have none that we can read. That matters only if one of their kernels is launched.
fn ptx_in(mut entries: &[u8]) -> Vec<&str> {
    let mut texts = Vec::new();
    while let Some(body) = entries.get(number(entries, ENTRY_OWN_SIZE_AT, 4).max(HEADER_BYTES)..)
        && let Some((body, rest)) = body.split_at_checked(number(entries, BODY_SIZE_AT, 8))
    {
        if number(entries, 0, 2) == PTX_ENTRY
            && let Ok(text) = str::from_utf8(body)
        {
            texts.push(text.trim_end_matches('\0'));
        }
        entries = rest;
    }
    texts
}

/// Where a variable is, for the host.
pub struct Symbol {
    pub address: u64,
    pub bytes: usize,
}

impl Runtime {
    pub fn add_code(&mut self, module: u64, fat_binary: u64) -> Outcome {
        let header = self.process.bytes(fat_binary, HEADER_BYTES)?;
        let entries = self
            .process
            .bytes(fat_binary + number(&header, OWN_SIZE_AT, 2) as u64, number(&header, BODY_SIZE_AT, 8))?;
        self.modules.all.entry(module).or_default().add(&ptx_in(&entries));
        Ok(())
    }

    /// The host may use a managed variable with no call first, so all variables are made now.
    pub fn end_module(&mut self, handle: u64) -> Outcome {
        let Some(module) = self.modules.all.get_mut(&handle).filter(|module| !module.declared.is_empty()) else {
            return Ok(());
        };
        create_variables(&module.program_of_variables()?, &mut self.memory, &mut module.variables)?;
        let declared = std::mem::take(&mut module.declared);
        let variables = module.variables.clone();
        for variable in declared {
            let Some(&id) = variables.get(variable.symbol).filter(|id| !self.blocks.all.contains_key(id)) else {
                continue;
            };
            let address = self.give_address(id, if variable.is_managed { Space::Managed } else { Space::Device })?;
            let Some(block) = self.blocks.all.get_mut(&id) else { continue };
            block.name = self.memory.get(id).map(|allocation| allocation.label.name.clone());
            let bytes = block.bytes;
            if variable.is_managed {
                self.push(id, 0..bytes)?;
                self.process.write(variable.shadow, &address.to_ne_bytes())?;
            } else {
                self.modules.shadows.insert(variable.shadow, Shadow { allocation: id, bytes });
            }
        }
        Ok(())
    }

    pub fn find_symbol(&mut self, symbol: u64, way: Way, is_target: bool) -> Outcome<Symbol> {
        let shadowed = self.modules.shadows.get(&symbol).and_then(|shadow| self.blocks.all.get(&shadow.allocation));
        let managed = self
            .resolve(symbol)
            .map(|(_, block)| block)
            .filter(|block| block.space == Space::Managed && block.allocated.is_none());
        let Some(block) = shadowed.or(managed) else {
            let message = format!("{} is not given a __device__ or __constant__ variable", self.caller.name);
            let fault = self.bad_copy(
                message,
                "pass the variable itself, with no & and no quotes. For a pointer from cudaMalloc, use cudaMemcpy",
            );
            return Err(self.refuse(Code::INVALID_SYMBOL, fault));
        };
        if way.is_on_device(is_target) == Some(false) {
            let fault = self.bad_copy(
                format!("{} is on the device, but the direction is {}", block.title(), way.name()),
                "leave the direction out",
            );
            return Err(self.refuse(Code::INVALID_DIRECTION, fault));
        }
        Ok(Symbol { address: block.address, bytes: block.bytes })
    }

    /// Decodes it on first use.
    pub fn code_of(&mut self, kernel: u64) -> Outcome<Rc<KernelCode>> {
        let kernel = self.modules.kernels.get_mut(&kernel).ok_or(Failure::Code(Code::INVALID_FUNCTION))?;
        if let Some(code) = &kernel.code {
            return Ok(code.clone());
        }
        let module = self.modules.all.entry(kernel.module).or_default();
        let code = Rc::new(module.load(&kernel.symbol, &self.image.files)?);
        Ok(kernel.code.insert(code).clone())
    }
}
