//! One check of one answer, and its result in words.
//!
//! There can be two opinions of it: the learner's report, and the instructor's grade. It counts as a pass only if
//! neither is a failure. A reported pass may be forged, and a reported failure may be one that the simulator cannot see.

use super::protocol::Timing;

/// By the server's clock.
pub type UnixSeconds = i64;

#[derive(Clone)]
pub struct Attempt {
    /// Its row in the database. Numbers rise in the order that reports arrived.
    pub number: i64,
    pub at: UnixSeconds,
    /// What the learner's machine said. It can be forged.
    pub reported: Outcome,
    /// What the simulator said on the instructor's machine, if this attempt was graded.
    pub graded: Option<Outcome>,
    pub timing: Option<Timing>,
    /// Whether a GPU gave the reported outcome.
    pub on_gpu: bool,
    pub before_joining: bool,
    pub source_digest: Option<String>,
}

#[derive(Clone)]
pub enum Outcome {
    Passed,
    Failed { diagnosis: String },
}

impl Attempt {
    pub fn outcome(&self) -> &Outcome {
        match &self.graded {
            Some(failure @ Outcome::Failed { .. }) => failure,
            Some(Outcome::Passed) | None => &self.reported,
        }
    }

    /// Whether [`Attempt::outcome`] is what grading found.
    pub fn is_verified(&self) -> bool {
        self.graded.as_ref().is_some_and(|graded| graded.is_pass() == self.outcome().is_pass())
    }

    /// The outcome in words, with how far it can be trusted.
    pub fn describe(&self) -> String {
        use Outcome::{Failed, Passed};
        match (&self.reported, &self.graded) {
            (Passed, None) => "passed (self-reported)".into(),
            (Passed, Some(Passed)) => "passed (verified)".into(),
            (Passed, Some(Failed { diagnosis })) if self.before_joining => {
                format!("failed ({diagnosis}), but reported as solved before joining")
            }
            (Passed, Some(Failed { diagnosis })) => format!("failed ({diagnosis}), but reported as passed"),
            (Failed { diagnosis }, Some(Passed)) => {
                let place = if self.on_gpu { "on a GPU" } else { "for the learner" };
                format!("failed ({diagnosis}) {place}, but passes on the simulator")
            }
            (Failed { diagnosis: reported }, Some(Failed { diagnosis })) if self.on_gpu => {
                format!("failed ({diagnosis}), and failed ({reported}) on a GPU")
            }
            (Failed { .. }, Some(Failed { diagnosis })) | (Failed { diagnosis }, None) => {
                format!("failed ({diagnosis})")
            }
        }
    }

    pub fn has_the_code_of(&self, other: &Attempt) -> bool {
        self.source_digest.is_some() && self.source_digest == other.source_digest
    }

    /// Within one second, the order of arrival decides.
    pub fn compare_times(&self, other: &Attempt) -> std::cmp::Ordering {
        self.at.cmp(&other.at).then(self.number.cmp(&other.number))
    }
}

impl Outcome {
    /// Verdicts, reports and the database all write a pass as no diagnosis.
    pub fn from_diagnosis(diagnosis: Option<String>) -> Outcome {
        match diagnosis {
            None => Outcome::Passed,
            Some(diagnosis) => Outcome::Failed { diagnosis },
        }
    }

    pub fn diagnosis(&self) -> Option<&str> {
        match self {
            Outcome::Passed => None,
            Outcome::Failed { diagnosis } => Some(diagnosis),
        }
    }

    pub fn is_pass(&self) -> bool {
        matches!(self, Outcome::Passed)
    }
}
