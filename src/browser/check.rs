//! An exercise's check: the judge, with clang's kernel and the site's stored values.

use super::HOST;
use super::course::Exercise;
use super::protocol::{Judged, Reply, Status};
use super::sheet::Sheet;
use crate::ir::{Clang, Unit};
use crate::judge::{Answer, Judge};
use crate::report::error::{Error, Result};

pub fn check(exercise: &Exercise, unit: Result<Unit>, clang: &dyn Clang) -> Reply {
    let mut sheet = Sheet::default();
    let spec = &exercise.spec;
    let compiled = unit.and_then(|unit| unit.compile(&spec.name, clang));
    match &compiled {
        Ok(kernel) => sheet.mark_messages(kernel.warnings()),
        Err(Error::Compile(log)) => sheet.mark_messages(log),
        Err(_) => {}
    }
    let judge = Judge { spec, reference: exercise, seed: exercise.seed, host: HOST };
    let verdict = match judge.verdict(compiled) {
        Ok(verdict) => verdict,
        Err(why) => {
            sheet.note("The answer could not be judged.");
            sheet.error(&why.downcast().unwrap_or_else(|other| Error::other(format!("{other:#}"))));
            return sheet.into_reply();
        }
    };
    let rich = verdict.rich();
    sheet.raise(if verdict.passed() { Status::Ok } else { Status::Wrong });
    sheet.rich(&rich);
    sheet.printed(&verdict.printed);
    for notice in &verdict.notices {
        sheet.printed(notice);
    }
    Reply { verdict: Some(Judged { diagnosis: verdict.diagnosis, message: rich.text }), ..sheet.into_reply() }
}
