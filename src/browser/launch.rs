//! Launches on a new simulated device each, and all that is worth showing of them.
//!
//! As in `warpbook launch`, the first run looks for faults. A launch without any is repeated from
//! the same start, to count what it costs.

use super::HOST;
use super::argument::{Buffer, Word};
use super::course::{Detail, Launch, Replay};
use super::protocol::{Reply, Status};
use super::sheet::Sheet;
use super::values::{self, Agreement, Contents};
use crate::device::binding::{Bound, Value, bind};
use crate::device::code::{Build, KernelCode, fixed_shared_bytes};
use crate::device::launch::Checks;
use crate::device::limits::Limits;
use crate::device::shape::{Shape, Sizes};
use crate::device::state::{Call, Device, unwritten_elements};
use crate::ir::{Clang, Kernel, Unit};
use crate::judge::Answer;
use crate::report::error::{Error, Result};
use crate::report::profile::{LineProfile, Profile, Sample};
use crate::report::{Picture, access, cost};
use crate::sim::Argument;
use std::cmp::Reverse;

/// Of sectors, and again of banks.
const MOST_PICTURES: usize = 4;

pub fn replay(unit: &Unit, clang: &dyn Clang, replays: &[Replay]) -> Reply {
    let mut sheet = Sheet::default();
    let mut warnings = String::new();
    for of_one_kernel in replays.chunk_by(|one, next| one.launch.kernel == next.launch.kernel) {
        match unit.compile(&of_one_kernel[0].launch.kernel, clang) {
            Ok(kernel) => {
                warnings = kernel.warnings().into();
                for replay in of_one_kernel {
                    sheet.section(|sheet| show_launch(sheet, &kernel, replay).unwrap_or_else(|why| sheet.error(&why)));
                }
            }
            // Only this kernel is missing.
            Err(why @ Error::Arguments(_)) => sheet.error(&why),
            Err(why) => return Sheet::of_error(&why).into_reply(),
        }
    }
    sheet.note(&unit.host_code_note().unwrap_or_default());
    sheet.mark_messages(&warnings);
    sheet.printed(&warnings);
    sheet.into_reply()
}

fn show_launch(sheet: &mut Sheet, kernel: &Kernel, replay: &Replay) -> Result<()> {
    sheet.paragraph("wb-call", &describe(&replay.launch));
    sheet.note(replay.note.as_deref().unwrap_or_default());
    let mut ready = Ready::new(kernel, &replay.launch)?;
    let call = Call { code: kernel, shape: ready.shape, arguments: &ready.arguments };
    let simulated = ready.device.launch(call, Checks::All)?;
    sheet.printed(&simulated.printed);
    for note in simulated.remarks.iter().chain(&simulated.notes) {
        sheet.note(note);
    }
    if let Some(report) = &simulated.report {
        sheet.faults(report);
        return Ok(());
    }
    ready.show_values(sheet, kernel, replay);
    // Its memory is needed for the count.
    drop(ready);
    if !simulated.notes.is_empty() {
        sheet.note("Nothing was counted: use a smaller launch for that.");
        return Ok(());
    }
    match count(kernel, &replay.launch) {
        Ok(profile) => show_costs(sheet, kernel, &profile, replay.detail),
        Err(why) => sheet.note(&format!("Nothing was counted: {why}")),
    }
    Ok(())
}

/// Such as `add<<<4, 256>>>(rand:1000, empty:1000, 1000)`.
fn describe(launch: &Launch) -> String {
    let sizes = |sizes: &[i64]| match sizes {
        [size] => size.to_string(),
        _ => format!("dim3({})", sizes.iter().map(i64::to_string).collect::<Vec<_>>().join(", ")),
    };
    let shared = if launch.shared > 0 { format!(", {}", launch.shared) } else { String::new() };
    let Launch { kernel, grid, block, arguments, .. } = launch;
    format!("{kernel}<<<{}, {}{shared}>>>({})", sizes(grid), sizes(block), arguments.join(", "))
}

fn count(kernel: &Kernel, launch: &Launch) -> Result<Profile> {
    let mut ready = Ready::new(kernel, launch)?;
    ready.device.count(Call { code: kernel, shape: ready.shape, arguments: &ready.arguments })
}

fn show_costs(sheet: &mut Sheet, kernel: &Kernel, profile: &Profile, detail: Detail) {
    sheet.show(&cost::totals(kernel.name(), &profile.total()));
    let by_line = cost::by_line(kernel.listing(), &profile.counters_by_line());
    sheet.folded("The cost of each line", detail, |sheet| sheet.show(&by_line));
    let mut fold = |title: &str, pictures: Vec<Picture>| {
        if !pictures.is_empty() {
            sheet.folded(title, detail, |sheet| pictures.iter().for_each(|picture| sheet.show(picture)));
        }
    };
    fold("Sectors of global memory", costliest(profile, |line| line.global.as_ref(), access::sectors));
    fold("Banks of shared memory", costliest(profile, |line| line.shared.as_ref(), access::banks));
}

/// Pictures of the lines with the costliest requests, in the order of the source.
fn costliest(
    profile: &Profile,
    pick: fn(&LineProfile) -> Option<&Sample>,
    draw: fn(&Sample, u32) -> Picture,
) -> Vec<Picture> {
    let lines = profile.lines().into_iter().filter(|&(line, _)| line > 0);
    let mut samples: Vec<_> = lines.filter_map(|(line, profile)| Some((line, pick(profile)?))).collect();
    samples.sort_by_key(|(_, sample)| Reverse(sample.cost));
    samples.truncate(MOST_PICTURES);
    samples.sort_by_key(|&(line, _)| line);
    samples.into_iter().map(|(line, sample)| draw(sample, line)).collect()
}

/// A device that holds a launch's inputs, with the shape and the arguments checked.
struct Ready {
    device: Device,
    shape: Shape,
    values: Vec<Value<Buffer>>,
    arguments: Vec<Argument>,
}

impl Ready {
    fn new(kernel: &Kernel, launch: &Launch) -> Result<Ready> {
        let limits = &Limits::SIMULATOR;
        let shared_bytes = usize::try_from(launch.shared).unwrap_or(usize::MAX);
        let shape = Shape::checked(sizes(&launch.grid)?, sizes(&launch.block)?, shared_bytes, limits)?;
        shape.check_shared(kernel.name(), fixed_shared_bytes(kernel.program(Build::Debug)?), limits)?;

        let mut device = Device::new(HOST);
        let mut values = Vec::new();
        for (index, (word, parameter)) in launch.arguments.iter().zip(kernel.parameters()).enumerate() {
            let value =
                Word::read(word).and_then(|word| word.value(&mut device, parameter, index, kernel.fields(index)));
            values.push(value.map_err(|error| match error {
                Error::Arguments(why) => Error::Arguments(format!(
                    "argument {} of {}, `{}`: {why}",
                    index + 1,
                    kernel.name(),
                    parameter.declaration
                )),
                other => other,
            })?);
        }
        // Words with no parameter still count, so that `bind` can say how many there are.
        values.resize(launch.arguments.len(), Value::Integer(0));
        let mut arguments = Vec::new();
        for bound in bind(kernel, &values)? {
            arguments.push(match bound {
                Bound::Bytes(bytes) => Argument::Bytes(bytes),
                Bound::Buffer(buffer) => Argument::Buffer(buffer.id),
            });
        }
        Ok(Ready { device, shape, values, arguments })
    }

    fn contents<'a>(&'a self, kernel: &'a Kernel) -> Vec<Contents<'a>> {
        let mut buffers = Vec::new();
        for (index, (value, parameter)) in self.values.iter().zip(kernel.parameters()).enumerate() {
            if let Value::Buffer { buffer, .. } = value
                && let Some(allocation) = self.device.memory.get(buffer.id)
            {
                buffers.push(Contents {
                    index,
                    name: &parameter.name,
                    is_input: parameter.is_const,
                    scalar: buffer.scalar,
                    bytes: &allocation.bytes,
                    unwritten: unwritten_elements(allocation, buffer.scalar),
                });
            }
        }
        buffers
    }

    fn show_values(&self, sheet: &mut Sheet, kernel: &Kernel, replay: &Replay) {
        let buffers = self.contents(kernel);
        let expected = replay.expected.as_ref();
        match expected.map(|expected| values::compare(&buffers, expected, self.shape)) {
            None => sheet.paragraph("wb-pass", "No fault was found."),
            Some(Agreement::Agrees) => {
                sheet.paragraph("wb-pass", "No fault was found, and the values are those that the lesson expects.");
            }
            Some(Agreement::Unlike) => sheet.paragraph(
                "wb-pass",
                "No fault was found. The values were not compared, as the parameters are not the lesson's.",
            ),
            Some(Agreement::Differs(mismatch)) => {
                sheet.raise(Status::Wrong);
                let headline = "No fault was found, but the values are not those that the lesson expects.";
                sheet.paragraph("wb-fail", &format!("{headline}\n{}", mismatch.message));
            }
        }
        values::show(sheet, &buffers, expected.and_then(|expected| expected.columns));
    }
}

/// An axis that is not given has size 1.
fn sizes(given: &[i64]) -> Result<Sizes> {
    if !(1..=3).contains(&given.len()) {
        return Err(Error::Arguments("a grid or a block has one to three sizes".into()));
    }
    Ok(std::array::from_fn(|axis| given.get(axis).map_or(1, |&size| size.into())))
}

#[cfg(test)]
mod tests {
    use super::sizes;

    #[test]
    fn a_shape_has_one_to_three_sizes() {
        assert_eq!(sizes(&[4, 2]).unwrap(), [4, 2, 1]);
        assert!(sizes(&[]).is_err());
        assert!(sizes(&[1, 2, 3, 4]).is_err());
    }
}
