//! The library's one error type.

use crate::report::Report;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Prints as a message for people, with `{:?}` too.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The compiler's messages.
    #[error("{0}")]
    Compile(String),
    /// Arguments or a launch shape that do not suit the kernel or the device.
    #[error("{0}")]
    Arguments(String),
    /// The simulator found the kernel to be wrong.
    #[error("{0}")]
    Fault(Box<Report>),
    /// The kernel failed on a real GPU.
    #[error("{0}")]
    Crashed(String),
    #[error("{0}")]
    WrongResult(String),
    /// From [`require`].
    #[error("{message}")]
    Mistake { code: String, message: String },
    /// A gap in the simulator, not a mistake in the kernel.
    #[error("the simulator does not support {what}{}; this says nothing about whether the kernel is right", on(*.line))]
    Unsupported { what: String, line: u32 },
    #[error("the launch went over the simulator's limit of {what}{}", on(*.line))]
    OverLimit { what: String, line: u32 },
    #[error(
        "the compiler was stopped at the limit of {what}. \
         Look for a template, a macro or an unrolled loop that grows into a great deal of code"
    )]
    CompilerLimit { what: String },
    /// The driver, the card or one of NVIDIA's libraries is missing or refused.
    #[error("{0}")]
    Device(String),
    #[error("interrupted")]
    Interrupted,
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("{0}")]
    Other(String),
}

fn on(line: u32) -> String {
    if line == 0 { String::new() } else { format!(", on line {line}") }
}

impl Error {
    pub fn other(message: impl ToString) -> Error {
        Error::Other(message.to_string())
    }

    /// The code that an exercise's check gives this error. `None` is not the learner's fault.
    #[doc(hidden)]
    pub fn diagnosis(&self) -> Option<&str> {
        Some(match self {
            Error::Compile(_) => "compile-error",
            Error::Fault(report) => report.findings.first()?.kind.name(),
            Error::WrongResult(_) => "wrong-values",
            Error::Mistake { code, .. } => code,
            Error::Arguments(_) | Error::Crashed(_) | Error::Other(_) => "error",
            _ => return None,
        })
    }

    /// Whether the user's own code is to blame.
    pub fn is_mistake(&self) -> bool {
        use Error::*;
        matches!(self, Compile(_) | Arguments(_) | Fault(_) | Crashed(_) | WrongResult(_) | Mistake { .. })
    }
}

impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

/// For an exercise's check: fails with a short diagnosis code and advice.
pub fn require(condition: bool, code: &str, message: impl ToString) -> Result<()> {
    if condition { Ok(()) } else { Err(Error::Mistake { code: code.into(), message: message.to_string() }) }
}
