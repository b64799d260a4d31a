//! Shows what the simulator found, and makes it the error of the call that met it.

use crate::platform::session::{self, Signal};
use crate::report::error::Error;
use crate::report::{Report, Show};

pub fn shown_as_an_error(report: Report) -> Error {
    for rich in report.outputs() {
        session::send(&Signal::Explanation(rich));
    }
    Error::Fault(Box::new(report))
}
