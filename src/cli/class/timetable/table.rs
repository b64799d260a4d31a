//! A day as a Markdown table. Classes run late, so it also says what can be cut.

use super::day::{Day, Entry};
use super::slots::Activity;
use chrono::{Duration, NaiveTime};

/// A lesson's first two exercises are always worth their time.
const FIRST_PLACE_TO_SKIP: usize = 3;

pub fn markdown(day: &Day, start: NaiveTime) -> String {
    let mut text = "| Starts | Minutes | What | If you are late |\n|---|---|---|---|\n".to_owned();
    for entry in &day.entries {
        let starts = clock(start, entry.start_minute);
        let slot = &entry.slot;
        let label = match slot.activity {
            Activity::Exercise { .. } => "Exercise ",
            Activity::Teaching | Activity::Pause => "",
        };
        text += &format!("| {starts} | {} | {label}{} | {} |\n", slot.minutes, slot.what, if_late(entry, day));
    }
    text += &format!("| {} | | End | |\n", clock(start, day.end_minute));
    if !day.homework.is_empty() {
        text += &format!("\nFor quick learners, or for home: {}.\n", day.homework.join(", "));
    }
    text
}

fn if_late(entry: &Entry, day: &Day) -> &'static str {
    let is_in_last_fifth = day.end_minute - entry.start_minute <= day.allowed_minutes / 5;
    match entry.slot.activity {
        Activity::Teaching if is_in_last_fifth => "stop before this",
        Activity::Exercise { place } if place >= FIRST_PLACE_TO_SKIP => "skip it",
        _ => "",
    }
}

fn clock(start: NaiveTime, minute: u32) -> String {
    let time = start + Duration::minutes(minute.into());
    time.format("%H:%M").to_string()
}
