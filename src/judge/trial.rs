//! The steps of a check: every case, then every budget, then the remarks.
//!
//! Each case runs twice. The first run has all the simulator's checks. The second is optimised and
//! counted, and starts the blocks from last to first, since a card promises no order. Atomics never
//! race, so only a second order shows that one block's atomic relies on coming before another's.

use super::answer::{Admission, Answer, admit};
use super::bench::{Attempt, Bench, Pass};
use super::budget::{Budget, Reading};
use super::case::Case;
use super::expression::Variables;
use super::habits;
use super::inquiry::Inquiry;
use super::outputs::Reference;
use super::spec::Spec;
use super::verdict::Verdict;
use crate::device::state::Host;
use crate::report::error::Error;
use crate::report::profile::Profile;
use crate::report::remark::{Remark, Remarks};
use anyhow::Result;

/// Everything that a verdict depends on, but for the answer.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub spec: &'a Spec,
    pub reference: &'a dyn Reference,
    /// Chooses the random inputs.
    pub seed: u64,
    pub host: Host,
}

impl Judge<'_> {
    /// `compiled` is what the compiler made of the answer, as for [`admit`].
    pub fn verdict(self, compiled: Result<impl Answer, Error>) -> Result<Verdict> {
        let answer = match admit(self.spec, compiled)? {
            Admission::Admitted(answer) => answer,
            Admission::Refused(verdict) => return Ok(*verdict),
        };
        let bench = Bench::new(answer.code(), self.host);
        let trial = Trial { judge: self, bench, measured: Vec::new(), remarks: Remarks::default() };
        match trial.run() {
            Ok(pass) => Ok(pass),
            Err(End::Unjudged(why)) => Err(why),
            Err(End::Missed(verdict)) => Ok(*verdict),
            Err(End::Wrong(mut verdict)) => {
                // A warning often explains a wrong result.
                if !answer.warnings().is_empty() {
                    verdict.notices.push(answer.warnings().into());
                }
                Ok(*verdict)
            }
        }
    }
}

/// Why a trial ended without a pass.
enum End {
    Wrong(Box<Verdict>),
    /// The results are right, but cost too much.
    Missed(Box<Verdict>),
    /// This is not the learner's mistake.
    Unjudged(anyhow::Error),
}

impl From<anyhow::Error> for End {
    fn from(why: anyhow::Error) -> End {
        End::Unjudged(why)
    }
}

/// One answer on its way through the steps.
struct Trial<'a> {
    judge: Judge<'a>,
    bench: Bench<'a>,
    /// Budgets often share a case, which then runs only once.
    measured: Vec<Measured<'a>>,
    remarks: Remarks,
}

struct Measured<'a> {
    stated: &'a Variables,
    case: Case<'a>,
    profile: Profile,
}

/// A budget's reading, with the case that gave it in words.
struct Standing {
    reading: Reading,
    sizes: String,
}

impl<'a> Trial<'a> {
    fn run(mut self) -> Result<Verdict, End> {
        let spec = self.judge.spec;
        self.try_cases()?;
        let mut summary = format!("It is right in all {} cases, and the simulator found no fault.", spec.cases.len());
        for budget in &spec.budgets {
            let Standing { reading, sizes } = self.measure(budget)?;
            let figures = format!("{} (budget: {})", reading.figure, reading.limits);
            if !reading.is_kept {
                let summary = format!(
                    "The result is right, but it misses a budget. With {sizes}:\n  {figures}\n{}",
                    reading.advice
                );
                return Err(End::Missed(Box::new(Verdict::fail(&budget.code, summary))));
            }
            summary += &format!("\n  {figures}");
        }
        for budget in &spec.remarks {
            let Standing { reading, sizes } = self.measure(budget)?;
            if !reading.is_kept {
                let figures = format!("{} (aim: {})", reading.figure, reading.limits);
                let text = format!("With {sizes}:\n  {figures}\n{}", reading.advice);
                self.remarks.add(Remark { code: budget.code.clone(), text });
            }
        }
        Ok(Verdict { remarks: self.remarks.into_list(), ..Verdict::pass(summary) })
    }

    fn try_cases(&mut self) -> Result<(), End> {
        let Judge { spec, reference, seed, .. } = self.judge;
        let mut has_looked_for_a_repeated_job = false;
        for index in 0..spec.cases.len() {
            let case = Case::listed(spec, index, seed)?;
            let expected = reference.expected(&case)?;
            let checked = Attempt::new(&case, &expected, Pass::Checked);
            self.require_right(checked)?;
            let profile = self.require_right(Attempt { pass: Pass::Counted, ..checked }.in_the_other_order())?;
            if !has_looked_for_a_repeated_job && habits::can_show_a_repeated_job(&case) {
                has_looked_for_a_repeated_job = true;
                if let Some(verdict) = habits::repeated_job(&case, &profile) {
                    return Err(End::Missed(Box::new(verdict)));
                }
            }
            if let Some(remark) = habits::guarded_barrier(&case, &profile) {
                self.remarks.add(remark);
            }
        }
        Ok(())
    }

    fn measure(&mut self, budget: &'a Budget) -> Result<Standing, End> {
        let Judge { spec, reference, seed, .. } = self.judge;
        let known = self.measured.iter().position(|measured| *measured.stated == budget.case);
        if known.is_none() {
            let case = Case::new(spec, &budget.case, seed)?;
            // An answer must not meet a budget by skipping the work at this size.
            let expected = reference.expected(&case)?;
            let profile = self.require_right(Attempt::new(&case, &expected, Pass::Counted))?;
            self.measured.push(Measured { stated: &budget.case, case, profile });
        }
        let Measured { case, profile, .. } = &self.measured[known.unwrap_or(self.measured.len() - 1)];
        Ok(Standing { reading: budget.read(profile, &case.variables)?, sizes: case.describe() })
    }

    /// Runs a case, and ends the trial if anything is wrong.
    fn require_right(&mut self, attempt: Attempt) -> Result<Profile, End> {
        let run = self.bench.run(attempt)?;
        let Some(flaw) = run.flaw else { return Ok(run.profile) };
        let Judge { reference, seed, .. } = self.judge;
        let verdict = Inquiry { bench: &self.bench, reference, seed, failed: attempt }.verdict(flaw)?;
        Err(End::Wrong(Box::new(verdict.with_printed(&run.printed))))
    }
}
