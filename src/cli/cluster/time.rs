//! A job's time limit. It is read in Slurm's forms or as a number with a unit, and written as HH:MM:SS.

use std::fmt;

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Time {
    seconds: u64,
}

impl Time {
    pub const fn minutes(minutes: u64) -> Time {
        Time { seconds: minutes * MINUTE }
    }
}

/// The letters after a number, as in `30m`.
struct Unit {
    suffix: &'static str,
    seconds: u64,
}

const UNITS: [Unit; 5] = [
    Unit { suffix: "s", seconds: 1 },
    Unit { suffix: "m", seconds: MINUTE },
    Unit { suffix: "min", seconds: MINUTE },
    Unit { suffix: "h", seconds: HOUR },
    Unit { suffix: "d", seconds: DAY },
];

fn read_seconds(text: &str) -> Option<u64> {
    for unit in UNITS {
        if let Some(number) = text.strip_suffix(unit.suffix) {
            return add_up(number, &[unit.seconds]);
        }
    }
    // Slurm's forms: D-H:M:S, H:M:S and M:S. The first and last may stop early.
    if text.contains('-') {
        add_up(text, &[DAY, HOUR, MINUTE, 1])
    } else if text.matches(':').count() >= 2 {
        add_up(text, &[HOUR, MINUTE, 1])
    } else {
        add_up(text, &[MINUTE, 1])
    }
}

/// The seconds in some numbers, each of which counts the next of `units_in_seconds`.
fn add_up(numbers: &str, units_in_seconds: &[u64]) -> Option<u64> {
    let mut seconds = 0;
    for (place, number) in numbers.split([':', '-']).enumerate() {
        let count: u32 = number.parse().ok()?;
        seconds += u64::from(count) * units_in_seconds.get(place)?;
    }
    Some(seconds)
}

impl std::str::FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Time, String> {
        match read_seconds(&text.replace(' ', "").to_lowercase()) {
            Some(seconds) if seconds > 0 => Ok(Time { seconds }),
            _ => Err(format!("`{text}` is not a time. Write 30m, 2h, 1d or HH:MM:SS")),
        }
    }
}

impl TryFrom<String> for Time {
    type Error = String;

    fn try_from(text: String) -> Result<Time, String> {
        text.parse()
    }
}

/// Both schedulers read this form.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}:{:02}:{:02}", self.seconds / HOUR, self.seconds / MINUTE % 60, self.seconds % 60)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_as_slurm_reads_them() {
        let read = |text: &str| text.parse::<Time>().ok().map(|time| time.to_string());
        assert_eq!(read("90").unwrap(), "01:30:00");
        assert_eq!(read("10:30").unwrap(), "00:10:30");
        assert_eq!(read("1:02:03").unwrap(), "01:02:03");
        assert_eq!(read("2-1").unwrap(), "49:00:00");
        assert_eq!(read(" 2 H").unwrap(), "02:00:00");
        assert_eq!(read("5min").unwrap(), "00:05:00");
        for text in ["", "0", "-5", "1.5h", "1:2:3:4", "1:30h", "soon", "99999999999"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
