//! Gets a machine ready for Rust cells.

use crate::cli::session;
use crate::cli::setup::{Cache, Setup};
use anyhow::Result;

/// All that a lesson needs.
pub fn prepare(setup: &Setup) -> Result<Cache> {
    setup.nvidia()?;
    setup.cells(session::prebuild)
}

/// Compute nodes may have no network, so this is done before a job is submitted.
pub fn prepare_for_a_job(setup: &Setup, card: Option<&str>) -> Result<()> {
    setup.for_a_card(card)?;
    prepare(setup).map(drop)
}
