//! C's `printf` templates. Each conversion, such as `%-6.2f`, is read into a [`Conversion`], which
//! then turns one argument into a padded field.

use crate::sim::limits;
use crate::sim::memory::word_of;

/// Widths and precisions are cut to this.
const WIDEST: u64 = 4096;

/// The arguments lie one after another, each aligned to its size.
pub struct Arguments<'a> {
    bytes: &'a [u8],
    pub bytes_taken: usize,
    pub taken: u64,
}

impl<'a> Arguments<'a> {
    pub fn new(bytes: &'a [u8]) -> Arguments<'a> {
        Arguments { bytes, bytes_taken: 0, taken: 0 }
    }

    /// Bytes past the end count as zero.
    fn next(&mut self, size: usize) -> u64 {
        let start = self.bytes_taken.next_multiple_of(size);
        self.bytes_taken = start + size;
        self.taken += 1;
        let end = self.bytes_taken.min(self.bytes.len());
        word_of(self.bytes.get(start..end).unwrap_or_default())
    }

    /// An integer narrower than an `int` is passed as one.
    fn next_unsigned(&mut self, bits: u32) -> u64 {
        let word = self.next(if bits == 64 { 8 } else { 4 });
        word & u64::MAX >> (64 - bits)
    }

    fn next_signed(&mut self, bits: u32) -> i64 {
        let spare_bits = 64 - bits;
        (self.next_unsigned(bits) << spare_bits) as i64 >> spare_bits
    }
}

/// `string_at` reads the text that a `%s` argument points to.
pub fn format(template: &str, arguments: &mut Arguments, string_at: impl Fn(u64) -> String) -> String {
    let mut out = String::new();
    let mut rest = template;
    while out.len() <= limits::PRINTF_BYTES
        && let Some((text, after)) = rest.split_once('%')
    {
        out += text;
        rest = after;
        let Some(conversion) = Conversion::read(&mut rest, arguments) else { break };
        let field = conversion.pad(conversion.convert(arguments, &string_at));
        out += &if conversion.letter.is_ascii_uppercase() { field.to_uppercase() } else { field };
    }
    out + rest
}

enum Padding {
    SpacesBefore,
    SpacesAfter,
    Zeros,
}

/// What follows a `%`.
struct Conversion {
    padding: Padding,
    /// What stands before a number that is not negative.
    plus: &'static str,
    /// The `#` flag, which asks for `0x` or `0`.
    shows_base: bool,
    width: usize,
    precision: Option<usize>,
    integer_bits: u32,
    letter: char,
}

/// A converted value. Zeros that pad it go between its two parts.
struct Field {
    prefix: &'static str,
    body: String,
}

impl Conversion {
    /// Takes it from the front of `rest`. `None` if the template ends first.
    fn read(rest: &mut &str, arguments: &mut Arguments) -> Option<Conversion> {
        let flags = take_any(rest, "-+ #0");
        let width = take_count(rest, arguments);
        let has_precision = !take_any(rest, ".").is_empty();
        let precision = if has_precision { Some(take_count(rest, arguments)) } else { None };
        let integer_bits = match take_any(rest, "hlLzjt") {
            "" => 32,
            "h" => 16,
            "hh" => 8,
            _ => 64,
        };
        let letter = rest.chars().next()?;
        *rest = &rest[letter.len_utf8()..];

        let padding = if flags.contains('-') || width < 0 {
            Padding::SpacesAfter
        } else if flags.contains('0') {
            Padding::Zeros
        } else {
            Padding::SpacesBefore
        };
        Some(Conversion {
            padding,
            plus: ["+", " "].into_iter().find(|&flag| flags.contains(flag)).unwrap_or(""),
            shows_base: flags.contains('#'),
            width: width.unsigned_abs().min(WIDEST) as usize,
            precision: precision.map(|digits| digits.clamp(0, WIDEST as i64) as usize),
            integer_bits,
            letter,
        })
    }

    fn convert(&self, arguments: &mut Arguments, string_at: impl Fn(u64) -> String) -> Field {
        let bits = self.integer_bits;
        let digits = self.precision.unwrap_or(1);
        let plain = |body| Field { prefix: "", body };
        let signed = |is_negative, body| Field { prefix: if is_negative { "-" } else { self.plus }, body };
        let in_base = |prefix, body| Field { prefix: if self.shows_base { prefix } else { "" }, body };
        match self.letter.to_ascii_lowercase() {
            'd' | 'i' => {
                let value = arguments.next_signed(bits);
                signed(value < 0, format!("{:0digits$}", value.unsigned_abs()))
            }
            'u' => plain(format!("{:0digits$}", arguments.next_unsigned(bits))),
            'o' => in_base("0", format!("{:0digits$o}", arguments.next_unsigned(bits))),
            'x' => in_base("0x", format!("{:0digits$x}", arguments.next_unsigned(bits))),
            'p' => Field { prefix: "0x", body: format!("{:x}", arguments.next(8)) },
            'c' => plain(char::from(arguments.next(4) as u8).into()),
            's' => plain(string_at(arguments.next(8)).chars().take(self.precision.unwrap_or(usize::MAX)).collect()),
            style @ ('f' | 'e' | 'g' | 'a') => {
                let value = f64::from_bits(arguments.next(8));
                let is_negative = value.is_sign_negative() && !value.is_nan();
                signed(is_negative, float(value.abs(), style, self.precision.unwrap_or(6)))
            }
            _ => plain(self.letter.into()),
        }
    }

    fn pad(&self, Field { prefix, body }: Field) -> String {
        let missing = self.width.saturating_sub(prefix.len() + body.chars().count());
        match self.padding {
            Padding::SpacesBefore => format!("{}{prefix}{body}", " ".repeat(missing)),
            Padding::SpacesAfter => format!("{prefix}{body}{}", " ".repeat(missing)),
            Padding::Zeros => format!("{prefix}{}{body}", "0".repeat(missing)),
        }
    }
}

/// Takes from the front of `rest` all the characters that are among `allowed`.
fn take_any<'t>(rest: &mut &'t str, allowed: &str) -> &'t str {
    let end = rest.find(|next| !allowed.contains(next)).unwrap_or(rest.len());
    let (taken, after) = rest.split_at(end);
    *rest = after;
    taken
}

/// A width or precision: digits, or `*` for the next argument.
fn take_count(rest: &mut &str, arguments: &mut Arguments) -> i64 {
    match take_any(rest, "0123456789*") {
        "*" => arguments.next_signed(32),
        digits => digits.parse().unwrap_or(0),
    }
}

/// A number with no sign, in the style of `%f`, `%g` or `%e`.
fn float(value: f64, style: char, precision: usize) -> String {
    if !value.is_finite() {
        return if value.is_nan() { "nan" } else { "inf" }.into();
    }
    let significant = if style == 'g' { precision.max(1) } else { precision + 1 };
    let scientific = format!("{value:.0$e}", significant - 1);
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    let exponent: i32 = exponent.parse().unwrap_or(0);
    match style {
        'f' => format!("{value:.precision$}"),
        'g' if (-4..significant as i32).contains(&exponent) => {
            let decimals = (significant as i32 - 1 - exponent) as usize;
            without_trailing_zeros(&format!("{value:.decimals$}")).into()
        }
        'g' => format!("{}e{exponent:+03}", without_trailing_zeros(mantissa)),
        _ => format!("{mantissa}e{exponent:+03}"),
    }
}

fn without_trailing_zeros(number: &str) -> &str {
    if number.contains('.') { number.trim_end_matches('0').trim_end_matches('.') } else { number }
}

#[cfg(test)]
mod tests {
    use super::{Arguments, format};

    #[test]
    fn conversions_read_as_in_c() {
        let mut bytes = [(-42i32).to_le_bytes(), 255u32.to_le_bytes()].concat();
        for value in [3.25f64, 1234567.0, 0.0001, -0.5] {
            bytes.extend(value.to_le_bytes());
        }
        bytes.extend(u64::MAX.to_le_bytes());
        let text = format("%05d|%#x|%-6.2f|%g|%g|%+.1E|%llu|%%|%4s", &mut Arguments::new(&bytes), |_| "ab".into());
        assert_eq!(text, "-0042|0xff|3.25  |1.23457e+06|0.0001|-5.0E-01|18446744073709551615|%|  ab");
    }
}
