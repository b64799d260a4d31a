//! `warpbook class timetable`: plans, worked out from the minutes that lessons and exercises state.

use crate::cli::course::{Catalogue, Kind, Lesson, Part, Source};
use anyhow::{Context, Result, ensure};

const ARRIVAL_MINUTES: u32 = 10;
const BREAK_MINUTES: u32 = 15;
const LUNCH_MINUTES: u32 = 60;
/// Lunch comes at the first chance after this long.
const MORNING_MINUTES: u32 = 180;
/// So does a break, unless lunch or the end is near.
const STRETCH_MINUTES: u32 = 70;
const NEAR_MINUTES: u32 = 30;
/// Every time is a multiple of this.
const STEP_MINUTES: u32 = 5;
const INSTRUCTORS_NOTES: &str = "<details class=\"notes\">";

struct Plan {
    name: &'static str,
    title: &'static str,
    day_minutes: u32,
    /// The lessons of each day.
    days: &'static [&'static [&'static str]],
}

const PLANS: [Plan; 3] = [
    Plan { name: "90-minutes", title: "90 minutes", day_minutes: 90, days: &[&["getting-started", "vector-add"]] },
    Plan {
        name: "half-day",
        title: "Half a day",
        day_minutes: 240,
        days: &[&["getting-started", "device-query", "vector-add", "memory"]],
    },
    Plan {
        name: "two-days",
        title: "Two days",
        day_minutes: 480,
        days: &[
            &["getting-started", "device-query", "vector-add", "timing", "memory", "debugging"],
            &["reductions", "matmul", "monitoring", "cluster"],
        ],
    },
];

#[derive(clap::Args)]
pub struct Arguments {
    /// [default: all three]
    #[arg(value_parser = PLANS.map(|plan| plan.name))]
    plan: Option<String>,
    /// When each day starts
    #[arg(long, value_name = "HH:MM", default_value = "09:00")]
    start: chrono::NaiveTime,
}

#[derive(Clone)]
struct Slot {
    what: String,
    minutes: u32,
    /// 0 for teaching, 1 for a lesson's first exercise, and so on. Higher ones are left out first. `None` for a pause.
    rank: Option<usize>,
}

/// Teaching and exercises, in the page's order.
fn slots(lesson: &Lesson, catalogue: &Catalogue) -> Result<Vec<Slot>> {
    // The text before each exercise, and after the last.
    let (mut passages, mut exercises) = (vec![String::new()], Vec::new());
    for part in &lesson.parts {
        match part {
            Part::Text(text) => passages[exercises.len()] += text.split(INSTRUCTORS_NOTES).next().unwrap_or_default(),
            Part::Cell(cell) => {
                if let Kind::Exercise { id, .. } = &cell.kind {
                    exercises.push((id, catalogue.get(id)?.about.minutes));
                    passages.push(String::new());
                }
            }
        }
    }
    // A lesson's minutes include its exercises. A room is slower than a reader, so teaching gets at least half.
    let whole = lesson.minutes().with_context(|| format!("the lesson {} states no minutes", lesson.id))?;
    let teaching = whole.saturating_sub(exercises.iter().map(|(_, minutes)| minutes).sum()).max(whole / 2);
    let (steps, length) = (teaching.div_ceil(STEP_MINUTES), passages.iter().map(String::len).sum::<usize>());
    let (mut slots, mut read, mut taken) = (Vec::new(), 0, 0);
    for (at, passage) in passages.iter().enumerate() {
        read += passage.len();
        let due = ((f64::from(steps) * read as f64 / length as f64).round() as u32).max(1);
        if due > taken {
            let what = match passage.lines().find_map(|line| line.strip_prefix("## ")) {
                _ if at == 0 => format!("**{}**", lesson.title()),
                Some(heading) => format!("Go on from “{heading}”"),
                None => "Go on with the lesson".into(),
            };
            slots.push(Slot { what, minutes: (due - taken) * STEP_MINUTES, rank: Some(0) });
            taken = due;
        }
        slots.extend(exercises.get(at).map(|(id, minutes)| Slot {
            what: format!("`{id}`"),
            minutes: minutes.next_multiple_of(STEP_MINUTES),
            rank: Some(at + 1),
        }));
    }
    Ok(slots)
}

/// Each with the minute at which it starts, and then the day's length.
fn lay_out(slots: &[Slot], day_minutes: u32) -> (Vec<(u32, Slot)>, u32) {
    let pause = |what: &str, minutes| Slot { what: what.into(), minutes, rank: None };
    let mut day = vec![(0, pause("Log in, and run the start script", ARRIVAL_MINUTES))];
    let (mut now, mut rested, mut needs_lunch) = (ARRIVAL_MINUTES, 0, day_minutes > 300);
    for (at, slot) in slots.iter().enumerate() {
        let left: u32 = slots[at..].iter().map(|slot| slot.minutes).sum();
        let until_rest = if needs_lunch { MORNING_MINUTES.saturating_sub(now) } else { left };
        let is_lunch = needs_lunch && until_rest == 0;
        let is_break = now - rested >= STRETCH_MINUTES && until_rest > NEAR_MINUTES;
        // A pause follows an exercise, so that slower learners can finish in it.
        if (is_lunch || is_break) && slot.rank == Some(0) {
            let rest = if is_lunch { pause("Lunch", LUNCH_MINUTES) } else { pause("Break", BREAK_MINUTES) };
            (rested, needs_lunch) = (now + rest.minutes, needs_lunch && !is_lunch);
            day.push((std::mem::replace(&mut now, rested), rest));
        }
        day.push((now, slot.clone()));
        now += slot.minutes;
    }
    (day, now)
}

fn day(mut slots: Vec<Slot>, day_minutes: u32, start: chrono::NaiveTime) -> Result<String> {
    let mut homework = Vec::new();
    while lay_out(&slots, day_minutes).1 > day_minutes {
        let last = (0..slots.len()).max_by_key(|&at| slots[at].rank).unwrap_or(0);
        ensure!(slots[last].rank > Some(0), "the lessons alone take more than {day_minutes} minutes");
        homework.insert(0, slots.remove(last).what);
    }
    let (rows, end) = lay_out(&slots, day_minutes);
    let clock = |minute: u32| (start + chrono::Duration::minutes(minute.into())).format("%H:%M");
    let mut text = "| Starts | Minutes | What | If you are late |\n|---|---|---|---|\n".to_owned();
    for (minute, slot) in &rows {
        let cut = match slot.rank {
            Some(0) if end - minute <= day_minutes / 5 => "stop before this",
            Some(3..) => "skip it",
            _ => "",
        };
        let kind = if slot.rank > Some(0) { "Exercise " } else { "" };
        text += &format!("| {} | {} | {kind}{} | {cut} |\n", clock(*minute), slot.minutes, slot.what);
    }
    text += &format!("| {} | | End | |\n", clock(end));
    Ok(if homework.is_empty() {
        text
    } else {
        format!("{text}\nFor quick learners, or for home: {}.\n", homework.join(", "))
    })
}

pub fn command(arguments: &Arguments) -> Result<()> {
    let (pages, catalogue) = (crate::cli::desk::open_course(&Source::default())?.pages()?, Catalogue::load()?);
    println!(
        "# Timetables\n\n`warpbook class timetable` writes this page, from the minutes that each lesson and exercise states.\n\
         `--start HH:MM` moves the clock. Skipped exercises make good homework."
    );
    for plan in PLANS.iter().filter(|plan| arguments.plan.as_ref().is_none_or(|name| name == plan.name)) {
        println!("\n## {}", plan.title);
        for (number, lessons) in (1..).zip(plan.days) {
            let find =
                |id: &str| pages.iter().find(|page| page.id == id).with_context(|| format!("there is no lesson {id}"));
            let all = lessons.iter().map(|id| slots(find(id)?, &catalogue)).collect::<Result<Vec<_>>>()?;
            let heading = if plan.days.len() > 1 { format!("\n### Day {number}\n") } else { String::new() };
            print!("{heading}\n{}", day(all.concat(), plan.day_minutes, arguments.start)?);
        }
    }
    Ok(())
}
