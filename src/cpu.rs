//! CPU versions of the course's computations, to check and to race the GPU against.

use rayon::prelude::*;

/// The row-major product of `a` (m by k) and `b` (k by n), summed in `f64`.
///
/// # Panics
/// If a slice's length does not match the sizes.
pub fn matmul(a: &[f32], b: &[f32], m: usize, n: usize, k: usize) -> Vec<f32> {
    assert!(
        m.checked_mul(k) == Some(a.len()) && k.checked_mul(n) == Some(b.len()),
        "cpu::matmul needs a to be {m} x {k} and b to be {k} x {n}"
    );
    let widen = |values: &[f32]| values.iter().map(|&value| f64::from(value)).collect::<Vec<_>>();
    let b = widen(b);
    let mut c = vec![0.0; m * n];
    if n > 0 && k > 0 {
        c.par_chunks_mut(128 * n).zip(a.par_chunks(128 * k)).for_each(|(c, a)| {
            let a = widen(a);
            let rows = a.len() / k;
            let mut sums = vec![0.0; c.len()];
            // SAFETY: the three slices hold rows * k, k * n and rows * n elements, row by row.
            unsafe {
                matrixmultiply::dgemm(
                    rows,
                    k,
                    n,
                    1.0,
                    a.as_ptr(),
                    k as isize,
                    1,
                    b.as_ptr(),
                    n as isize,
                    1,
                    0.0,
                    sums.as_mut_ptr(),
                    n as isize,
                    1,
                )
            };
            c.iter_mut().zip(sums).for_each(|(out, sum)| *out = sum as f32);
        });
    }
    c
}

/// The sum of sin(x)·exp(−x/50), with vector instructions on every core.
pub fn damped_sine(x: &[f64]) -> f64 {
    // Collecting first fixes the order of the additions, whatever the number of threads.
    x.par_chunks(1 << 14).map(chunk_sum).collect::<Vec<_>>().iter().sum()
}

#[multiversion::multiversion(targets("x86_64+avx512f+fma", "x86_64+avx2+fma"))]
fn chunk_sum(x: &[f64]) -> f64 {
    let plain = |x: &[f64]| x.iter().map(|x| x.sin() * (-x / 50.0).exp()).sum::<f64>();
    if !x.iter().fold(true, |all, x| all & (x.abs() < 1e4)) {
        return plain(x);
    }
    let (groups, rest) = x.as_chunks::<32>();
    let mut sums = [0.0; 32];
    for group in groups {
        for lane in 0..32 {
            sums[lane] += term(group[lane]);
        }
    }
    sums.iter().sum::<f64>() + plain(rest)
}

/// Reduces each argument to a small range, then sums its Taylor series. No branches, so it vectorises.
#[inline(always)]
fn term(x: f64) -> f64 {
    use std::f64::consts::{FRAC_1_PI, LN_2, LOG2_E, PI};
    // Adding this rounds to an integer, and leaves that integer in the low bits.
    const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
    const PI_LOW: f64 = 1.224_646_799_147_353_2e-16;
    const INVERSE_FACTORIAL: [f64; 22] = {
        let mut table = [1.0; 22];
        let mut n = 1;
        while n < 22 {
            table[n] = table[n - 1] / n as f64;
            n += 1;
        }
        table
    };
    let half_turns = x.mul_add(FRAC_1_PI, ROUNDER);
    let angle = (half_turns - ROUNDER).mul_add(-PI_LOW, (half_turns - ROUNDER).mul_add(-PI, x));
    let sine = angle * (0..11).rev().fold(0.0, |sum: f64, n| sum.mul_add(-angle * angle, INVERSE_FACTORIAL[2 * n + 1]));
    let doublings = (x * -0.02).mul_add(LOG2_E, ROUNDER);
    let small = (doublings - ROUNDER).mul_add(-LN_2, x * -0.02);
    let growth = (0..14).rev().fold(0.0, |sum: f64, n| sum.mul_add(small, INVERSE_FACTORIAL[n]));
    sine * f64::from_bits(growth.to_bits().wrapping_add(doublings.to_bits() << 52) ^ half_turns.to_bits() << 63)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_vectorised_term_agrees_with_the_library() {
        for x in (-9999..9999).map(|step| f64::from(step) * 0.999_37) {
            let wanted = x.sin() * (-x / 50.0).exp();
            assert!((super::term(x) - wanted).abs() <= 1e-12 * wanted.abs(), "x = {x}");
        }
    }

    #[test]
    fn arguments_beyond_the_series_range_are_summed_too() {
        assert_eq!(super::damped_sine(&[1e5; 64]), 0.0);
    }

    #[test]
    fn matmul_is_row_major() {
        assert_eq!(super::matmul(&[1., 2., 3., 4., 5., 6.], &[1., 0., 10.], 2, 1, 3), [31., 64.]);
    }
}
