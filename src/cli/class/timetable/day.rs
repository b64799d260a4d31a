//! Fits slots into a day. Pauses are put in, and exercises become homework one by one until the day is short enough.

use super::slots::{Activity, Slot};
use anyhow::{Context, Result};

const ARRIVAL_MINUTES: u32 = 10;
const BREAK_MINUTES: u32 = 15;
const LUNCH_MINUTES: u32 = 60;
const MOST_MINUTES_WITHOUT_LUNCH: u32 = 300;
/// Lunch comes at the first chance after this long.
const MORNING_MINUTES: u32 = 180;
/// So does a break, unless lunch or the end is near.
const STRETCH_MINUTES: u32 = 70;
const NEAR_MINUTES: u32 = 30;

pub struct Day {
    pub entries: Vec<Entry>,
    pub end_minute: u32,
    pub allowed_minutes: u32,
    /// The exercises that did not fit.
    pub homework: Vec<String>,
}

pub struct Entry {
    /// Counted from the start of the day.
    pub start_minute: u32,
    pub slot: Slot,
}

impl Day {
    pub fn fit(mut slots: Vec<Slot>, allowed_minutes: u32) -> Result<Day> {
        let mut homework = Vec::new();
        loop {
            let layout = Layout::of(&slots, allowed_minutes);
            if layout.minute <= allowed_minutes {
                return Ok(Day { entries: layout.entries, end_minute: layout.minute, allowed_minutes, homework });
            }
            let index = least_needed_exercise(&slots)
                .with_context(|| format!("the lessons alone take more than {allowed_minutes} minutes"))?;
            homework.insert(0, slots.remove(index).what);
        }
    }
}

/// The index of the exercise that is furthest into its own lesson. Among equals, it is the latest in the day.
fn least_needed_exercise(slots: &[Slot]) -> Option<usize> {
    let mut chosen = None;
    let mut furthest = 0;
    for (index, slot) in slots.iter().enumerate() {
        if let Activity::Exercise { place } = slot.activity
            && place >= furthest
        {
            chosen = Some(index);
            furthest = place;
        }
    }
    chosen
}

/// A day as far as it has been laid out.
struct Layout {
    entries: Vec<Entry>,
    minute: u32,
    rested_at_minute: u32,
    needs_lunch: bool,
}

impl Layout {
    fn of(slots: &[Slot], allowed_minutes: u32) -> Layout {
        let needs_lunch = allowed_minutes > MOST_MINUTES_WITHOUT_LUNCH;
        let mut layout = Layout { entries: Vec::new(), minute: 0, rested_at_minute: 0, needs_lunch };
        layout.add(pause("Log in, and run the start script", ARRIVAL_MINUTES));
        let mut work_minutes_left: u32 = slots.iter().map(|slot| slot.minutes).sum();
        for slot in slots {
            // A pause comes only before teaching, so that slower learners can finish an exercise in it.
            if slot.activity == Activity::Teaching {
                layout.rest_if_due(work_minutes_left);
            }
            layout.add(slot.clone());
            work_minutes_left -= slot.minutes;
        }
        layout
    }

    fn rest_if_due(&mut self, work_minutes_left: u32) {
        let minutes_to_lunch_or_end =
            if self.needs_lunch { MORNING_MINUTES.saturating_sub(self.minute) } else { work_minutes_left };
        let is_tired = self.minute - self.rested_at_minute >= STRETCH_MINUTES;
        if self.needs_lunch && self.minute >= MORNING_MINUTES {
            self.rest("Lunch", LUNCH_MINUTES);
            self.needs_lunch = false;
        } else if is_tired && minutes_to_lunch_or_end > NEAR_MINUTES {
            self.rest("Break", BREAK_MINUTES);
        }
    }

    fn rest(&mut self, what: &str, minutes: u32) {
        self.add(pause(what, minutes));
        self.rested_at_minute = self.minute;
    }

    fn add(&mut self, slot: Slot) {
        let start_minute = self.minute;
        self.minute += slot.minutes;
        self.entries.push(Entry { start_minute, slot });
    }
}

fn pause(what: &str, minutes: u32) -> Slot {
    Slot { what: what.into(), minutes, activity: Activity::Pause }
}
