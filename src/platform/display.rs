//! Hands tables and plots to whichever front end is running: our session, stock evcxr, or a terminal.

use super::session::{self, Signal};
use crate::device::card::Card;
use crate::device::limits::Limits;
use crate::report::{Picture, Report, Rich, Show, Table, as_text};

/// Shows a value now. A cell's last expression is shown by itself.
pub fn show(value: &impl Show) {
    if session::is_open() {
        for rich in value.outputs() {
            session::send(&Signal::Display(rich));
        }
    } else if std::env::var_os("EVCXR_IS_RUNTIME").is_some() {
        // Stock evcxr keeps one display a cell.
        let html: String = value.outputs().iter().map(Rich::to_html).collect();
        println!("EVCXR_BEGIN_CONTENT text/html\n{html}\nEVCXR_END_CONTENT");
        println!("EVCXR_BEGIN_CONTENT text/plain\n{}\nEVCXR_END_CONTENT", as_text(value));
    } else {
        println!("{}", as_text(value));
    }
}

/// Gives types that implement [`Show`] the method that evcxr calls on a cell's last value.
macro_rules! evcxr_display {
    ($($type:ty),*) => {$(
        impl $type {
            #[doc(hidden)]
            pub fn evcxr_display(&self) {
                $crate::platform::display::show(self);
            }
        }
    )*};
}
pub(crate) use evcxr_display;

// The core does no printing, so its types get the method here.
evcxr_display!(Card, Limits, Picture, Report, Table);
