//! The types that a buffer can hold.

mod scalar;

pub use scalar::Scalar;

use half::{bf16, f16};

mod sealed {
    pub trait Sealed {}
}

/// A plain number: `f32`, `f64`, `f16`, `half::bf16`, or an integer of 8 to 64 bits.
pub trait Element: sealed::Sealed + bytemuck::Pod + PartialEq + std::fmt::Debug + Send + Sync {
    #[doc(hidden)]
    const SCALAR: Scalar;
    #[doc(hidden)]
    fn to_f64(self) -> f64;
    #[doc(hidden)]
    fn from_random(bits: u64) -> Self;
}

macro_rules! elements {
    ($($type:ty: $scalar:ident, $to_f64:expr, $from_random:expr;)*) => {$(
        impl sealed::Sealed for $type {}
        impl Element for $type {
            const SCALAR: Scalar = Scalar::$scalar;
            #[inline]
            fn to_f64(self) -> f64 {
                $to_f64(self)
            }
            #[inline]
            fn from_random(bits: u64) -> Self {
                $from_random(bits)
            }
        }
    )*};
}

elements! {
    f16: F16, f16::to_f64, |bits| f16::from_f32((bits >> 53) as f32 / 2048.0);
    bf16: Bf16, bf16::to_f64, |bits| bf16::from_f32((bits >> 56) as f32 / 256.0);
    f32: F32, f64::from, |bits| (bits >> 40) as f32 / (1 << 24) as f32;
    f64: F64, f64::from, |bits| (bits >> 11) as f64 / (1u64 << 53) as f64;
    i8: I8, f64::from, |bits| (bits % 128) as i8;
    u8: U8, f64::from, |bits| bits as u8;
    i16: I16, f64::from, |bits| (bits % 1000) as i16;
    u16: U16, f64::from, |bits| (bits % 1000) as u16;
    i32: I32, f64::from, |bits| (bits % 1000) as i32;
    u32: U32, f64::from, |bits| (bits % 1000) as u32;
    i64: I64, |value| value as f64, |bits| (bits % 1000) as i64;
    u64: U64, |value| value as f64, |bits| bits % 1000;
}

/// The `index`th number of the SplitMix64 sequence for `seed`. Recordings and exercises rely on
/// these never changing, which no random-number crate promises.
#[inline]
pub fn mix(seed: u64, index: u64) -> u64 {
    let mut bits =
        seed.wrapping_mul(0xd129_0d3b_51c6_8f4d).wrapping_add((index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// The same numbers for the same seed, everywhere. Floats are in `0.0..1.0`, bytes cover their
/// non-negative range, and other integers are in `0..1000`.
pub fn random<T: Element>(length: usize, seed: u64) -> Vec<T> {
    (0..length as u64).map(|index| T::from_random(mix(seed, index))).collect()
}
