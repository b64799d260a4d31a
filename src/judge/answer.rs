//! Decides whether an answer gets as far as running: it must compile, and take the task's arguments.

use super::spec::Spec;
use super::verdict::Verdict;
use crate::device::code::KernelCode;
use crate::report::error::{Error, Result};

/// The exercise's kernel, as some compiler has built it from a learner's text.
pub trait Answer {
    fn code(&self) -> &dyn KernelCode;

    /// The compiler's warnings. Empty if there were none.
    fn warnings(&self) -> &str;
}

pub enum Admission<A> {
    Admitted(A),
    Refused(Box<Verdict>),
}

/// `compiled` is what the compiler gave. Its [`Error::Compile`] means that the text is wrong, and its
/// [`Error::Arguments`] that the text has no such kernel. Any other error is not the learner's, and is passed on.
pub fn admit<A: Answer>(spec: &Spec, compiled: Result<A>) -> Result<Admission<A>> {
    let misfit = |why: String| Verdict::fail("signature", format!("{why}\nThe task needs: {}", spec.declaration()));
    let verdict = match compiled {
        Ok(answer) if spec.suits(answer.code().parameters()) => return Ok(Admission::Admitted(answer)),
        Ok(answer) => misfit(format!("The kernel's parameters are ({}).", answer.code().signature())),
        Err(Error::Compile(log)) => Verdict::fail("compile-error", "The answer does not compile.").with_detail(log),
        Err(Error::Arguments(why)) => misfit(why),
        Err(other) => return Err(other),
    };
    Ok(Admission::Refused(Box::new(verdict)))
}
