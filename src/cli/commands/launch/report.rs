//! What a launch found, as text for a person or as JSON for a program.

use super::Arguments;
use super::run::Launched;
use anyhow::Result;
use serde::Serialize;
use std::collections::BTreeMap;
use warpbook::{Analysis, Counters, Finding, Resources};

#[derive(Serialize)]
struct Outcome<'a> {
    findings: &'a [Finding],
    counters: CountersOrEmpty<'a>,
    device: &'a str,
    printed: &'a str,
    notes: &'a [String],
    #[serde(flatten)]
    costs: Option<Costs>,
}

/// It has the two keys that a reader of an [`Outcome`] always looks for.
#[derive(Serialize)]
struct Failure<'a> {
    findings: &'a [Finding],
    counters: CountersOrEmpty<'a>,
    error: String,
}

/// `{}` when nothing was counted.
#[derive(Serialize)]
struct CountersOrEmpty<'a> {
    #[serde(flatten)]
    counters: Option<&'a Counters>,
}

#[derive(Serialize)]
struct Costs {
    /// By line number.
    lines: BTreeMap<u32, Counters>,
    resources: Option<Resources>,
    occupancy: Option<f64>,
}

impl Costs {
    fn of(analysis: &Analysis) -> Costs {
        let lines = analysis.lines();
        match analysis.resources() {
            Ok((resources, occupancy)) => Costs { lines, resources: Some(resources), occupancy: Some(occupancy) },
            Err(_) => Costs { lines, resources: None, occupancy: None },
        }
    }
}

pub fn as_json(launched: &Launched) -> Result<String> {
    let simulated = &launched.simulated;
    let analysis = launched.analysis.as_ref();
    let outcome = Outcome {
        findings: simulated.report.as_ref().map_or(&[], |report| &report.findings),
        counters: CountersOrEmpty { counters: analysis.map(|analysis| &analysis.counters) },
        device: &launched.device,
        printed: &simulated.printed,
        notes: &simulated.notes,
        costs: analysis.map(Costs::of),
    };
    Ok(serde_json::to_string_pretty(&outcome)?)
}

pub fn error_as_json(why: &anyhow::Error) -> Result<String> {
    let failure = Failure { findings: &[], counters: CountersOrEmpty { counters: None }, error: format!("{why:#}") };
    Ok(serde_json::to_string_pretty(&failure)?)
}

pub fn print(launched: &Launched, arguments: &Arguments) {
    let simulated = &launched.simulated;
    for note in &simulated.notes {
        eprintln!("note: {note}");
    }
    print!("{}", simulated.printed);
    if !simulated.printed.is_empty() && !simulated.printed.ends_with('\n') {
        println!();
    }
    match &simulated.report {
        Some(report) => println!("{report}"),
        None => println!("{} ran on {}, and no fault was found.", arguments.kernel, launched.device),
    }
    if let Some(analysis) = &launched.analysis {
        println!("\n{analysis}");
        if arguments.lines {
            println!("\n{}", analysis.source());
        }
    }
}
