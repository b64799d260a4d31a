//! The comparisons of floats, such as `lt`. One whose name ends in `u` also holds if either side is NaN.

/// Two floats compare in one of four ways. This has a bit for each way that it accepts.
#[derive(Clone, Copy)]
pub struct Comparison {
    accepted: usize,
}

const LESS: usize = 1;
const EQUAL: usize = 2;
const GREATER: usize = 4;
/// One of the two is NaN.
const UNORDERED: usize = 8;

impl Comparison {
    pub fn named(name: &str) -> Option<Comparison> {
        let mut accepted = match name.strip_suffix('u').unwrap_or(name) {
            "lt" => LESS,
            "le" => LESS | EQUAL,
            "eq" => EQUAL,
            "ne" => LESS | GREATER,
            "ge" => GREATER | EQUAL,
            "gt" => GREATER,
            "num" => LESS | EQUAL | GREATER,
            "nan" => UNORDERED,
            _ => return None,
        };
        if name.ends_with('u') {
            accepted |= UNORDERED;
        }
        Some(Comparison { accepted })
    }

    #[inline]
    pub fn holds(self, a: f64, b: f64) -> bool {
        // The number of the outcome's bit. Less, equal and greater are -1, 0 and 1 in Rust.
        let bit = match a.partial_cmp(&b) {
            Some(order) => order as i32 + 1,
            None => 3,
        };
        (self.accepted >> bit) & 1 == 1
    }
}
