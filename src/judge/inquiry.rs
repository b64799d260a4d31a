//! Turns a flaw into a verdict. It runs the answer again, in other ways, to get nearer to the mistake.

use super::bench::{Attempt, Bench, Flaw, Pass};
use super::case::Case;
use super::outputs::Reference;
use super::verdict::Verdict;
use crate::report::Show;
use crate::sim::Schedule;
use anyhow::Result;

pub struct Inquiry<'a> {
    pub bench: &'a Bench<'a>,
    pub reference: &'a dyn Reference,
    pub seed: u64,
    pub failed: Attempt<'a>,
}

impl Inquiry<'_> {
    pub fn verdict(self, flaw: Flaw) -> Result<Verdict> {
        let sizes = self.failed.case.describe();
        match flaw {
            Flaw::NotLaunched(why) => {
                Ok(Verdict::fail("signature", format!("It cannot be launched with {sizes}: {why}")))
            }
            Flaw::Fault(report) => {
                let summary = format!("With {sizes}, the simulator found a fault.");
                let verdict = Verdict::fail(report.findings[0].kind.name(), summary);
                self.with_a_clue(Verdict { detail: report.outputs().pop(), ..verdict })
            }
            Flaw::WrongResult(_) if self.is_right(self.failed) => Ok(works_only_once(&sizes)),
            Flaw::WrongResult(_) if self.is_right(self.failed.in_the_other_order()) => {
                Ok(depends_on_order(&sizes, self.failed.schedule))
            }
            Flaw::WrongResult(mismatch) => {
                let verdict = Verdict::fail(&mismatch.code, format!("With {sizes}, {}", mismatch.message));
                if mismatch.names_the_cause { Ok(verdict) } else { self.with_a_clue(verdict) }
            }
        }
    }

    /// Adds the first of the exercise's clues in whose case the answer is right.
    fn with_a_clue(&self, mut verdict: Verdict) -> Result<Verdict> {
        if !self.failed.case.is_first() {
            return Ok(verdict);
        }
        let spec = self.failed.case.spec;
        for clue in &spec.clues {
            let case = Case::new(spec, &clue.case, self.seed)?;
            let expected = self.reference.expected(&case)?;
            if self.is_right(Attempt::new(&case, &expected, Pass::Checked)) {
                verdict.summary += &format!("\nA clue: it is right with {}. {}", case.describe(), clue.advice);
                break;
            }
        }
        Ok(verdict)
    }

    /// In a first launch. The answer is known to be wrong, so a limit that is met here must not hide that.
    fn is_right(&self, attempt: Attempt) -> bool {
        self.bench.fresh().run(attempt).is_ok_and(|run| run.flaw.is_none())
    }
}

fn works_only_once(sizes: &str) -> Verdict {
    let summary = format!(
        "With {sizes}, the result is right in the kernel's first launch, and wrong in a later one.\n\
         A __device__ variable keeps its value from one launch to the next. Set it back before the kernel ends."
    );
    Verdict::fail("works-once", summary)
}

fn depends_on_order(sizes: &str, failed: Schedule) -> Verdict {
    let wrong_order = if failed == Schedule::FirstToLast { "first to last" } else { "last to first" };
    let summary = format!(
        "With {sizes}, the result is wrong when blocks and warps run from {wrong_order}, \
         and right in the opposite order.\n\
         A GPU runs them in any order. Does one thread set or clear a value that others use? \
         An atomic does not make that safe, and a barrier orders only the threads of one block."
    );
    Verdict::fail("block-order", summary)
}
