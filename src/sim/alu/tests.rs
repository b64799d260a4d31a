//! Arithmetic against Rust's own, on edge values and seeded ones.

use super::{Alu, Opcode};
use crate::element::mix;
use half::f16;

fn run(opcode: &str) -> impl Fn(u64, u64, u64) -> u64 + use<> {
    let alu = Alu::decode(&Opcode::new(opcode)).unwrap_or_else(|| panic!("{opcode} is not supported"));
    move |a, b, c| alu.apply_to_one([a, b, c, 0])
}

fn pairs<T: Copy>(values: &[T]) -> impl Iterator<Item = [T; 2]> {
    values.iter().flat_map(|&a| values.iter().map(move |&b| [a, b]))
}

/// Values around each power of two, whose upper bits are junk to a narrower type.
fn integers() -> Vec<u64> {
    let edges = [0, 1, 5, 6, 7, 15, 16, 31, 32, 63].into_iter().flat_map(|bit| [(1u64 << bit) - 1, 1 << bit]);
    edges.flat_map(|edge| [edge, !edge]).chain((0..20).map(|index| mix(1, index))).collect()
}

fn floats() -> Vec<f32> {
    let edges =
        [0.0, 1e-45, f32::MIN_POSITIVE, 0.1, 0.5, 1.0, 1.0 + f32::EPSILON, 2.5, 65520.0, 2147483648.0, f32::MAX];
    let seeded = (0..60).map(|index| f32::from_bits(mix(2, index) as u32));
    edges.into_iter().chain([f32::INFINITY, f32::NAN]).flat_map(|edge| [edge, -edge]).chain(seeded).collect()
}

fn bits(value: f32) -> u64 {
    value.to_bits().into()
}

#[track_caller]
fn assert_same(raw: u64, wanted: f32, what: impl std::fmt::Debug) {
    let got = f32::from_bits(raw as u32);
    assert!(
        got.to_bits() == wanted.to_bits() || (got.is_nan() && wanted.is_nan()),
        "{what:?}: {got:e}, not {wanted:e}"
    );
}

#[test]
fn integer_arithmetic_agrees_in_every_width() {
    macro_rules! check {
        ($($name:literal $type:ty, $wide:ty;)*) => {$({
            type Reference = fn($type, $type) -> $type;
            let references: [(&str, Reference); 12] = [
                ("add", <$type>::wrapping_add),
                ("sub", <$type>::wrapping_sub),
                ("mul.lo", <$type>::wrapping_mul),
                ("mul.hi", |a, b| ((<$wide>::from(a) * <$wide>::from(b)) >> <$type>::BITS) as $type),
                ("div", |a, b| if b == 0 { !0 } else { a.wrapping_div(b) }),
                ("rem", |a, b| if b == 0 { !0 } else { a.wrapping_rem(b) }),
                ("min", Ord::min),
                ("max", Ord::max),
                ("setp.lt", |a, b| (a < b).into()),
                ("setp.eq", |a, b| (a == b).into()),
                ("popc", |a, _| a.count_ones() as $type),
                ("clz", |a, _| a.leading_zeros() as $type),
            ];
            for (name, reference) in references {
                let ours = run(&format!("{name}.{}", $name));
                for [a, b] in pairs(&integers()) {
                    assert_eq!(ours(a, b, 0) as $type, reference(a as $type, b as $type), "{name}.{} {a:#x} {b:#x}", $name);
                }
            }
            let left = run(concat!("shl.", $name));
            let right = run(concat!("shr.", $name));
            for [a, by] in pairs(&integers()) {
                let narrow = a as $type;
                assert_eq!(left(a, by, 0) as $type, narrow.unbounded_shl(by as u32), "shl.{} {a:#x} {by:#x}", $name);
                assert_eq!(right(a, by, 0) as $type, narrow.unbounded_shr(by as u32), "shr.{} {a:#x} {by:#x}", $name);
            }
        })*};
    }
    check!("s16" i16, i32; "u16" u16, u32; "s32" i32, i64; "u32" u32, u64; "s64" i64, i128; "u64" u64, u128;);
}

#[test]
fn float_arithmetic_agrees_when_rounded_to_nearest() {
    type Reference = fn(f32, f32) -> f32;
    let references: [(&str, Reference); 6] = [
        ("add", |a, b| a + b),
        ("sub", |a, b| a - b),
        ("mul", |a, b| a * b),
        ("div", |a, b| a / b),
        ("fma", |a, b| a.mul_add(b, a)),
        ("sqrt", |a, _| a.sqrt()),
    ];
    let flush = |value: f32| if value.is_subnormal() { 0f32.copysign(value) } else { value };
    for (name, reference) in references {
        // `.ftz` takes the general path, and the plain form the quick one.
        let plain = run(&format!("{name}.rn.f32"));
        let flushing = run(&format!("{name}.rn.ftz.f32"));
        for [a, b] in pairs(&floats()) {
            assert_same(plain(bits(a), bits(b), bits(a)), reference(a, b), (name, a, b));
            assert_same(flushing(bits(a), bits(b), bits(a)), flush(reference(flush(a), flush(b))), (name, a, b));
        }
    }
}

#[test]
fn directed_rounding_gives_the_neighbours_of_the_exact_product() {
    let [down, up, zero] = ["rm", "rp", "rz"].map(|mode| run(&format!("mul.{mode}.f32")));
    for [a, b] in pairs(&floats()) {
        let exact = f64::from(a) * f64::from(b);
        let near = a * b;
        let below = if f64::from(near) > exact { near.next_down() } else { near };
        let above = if f64::from(near) < exact { near.next_up() } else { near };
        assert_same(down(bits(a), bits(b), 0), below, (a, b));
        assert_same(up(bits(a), bits(b), 0), above, (a, b));
        assert_same(zero(bits(a), bits(b), 0), if exact < 0.0 { above } else { below }, (a, b));
    }
}

#[test]
fn conversions_round_and_saturate() {
    let [truncate, unsigned, nearest, half] =
        ["rzi.s32", "rzi.u32", "rni.s32", "rn.f16"].map(|to| run(&format!("cvt.{to}.f32")));
    for a in floats() {
        assert_eq!(truncate(bits(a), 0, 0) as i32, a as i32, "{a:e}");
        assert_eq!(unsigned(bits(a), 0, 0) as u32, a as u32, "{a:e}");
        assert_eq!(nearest(bits(a), 0, 0) as i32, a.round_ties_even() as i32, "{a:e}");
        assert_same(bits(f16::from_bits(half(bits(a), 0, 0) as u16).into()), f16::from_f32(a).into(), a);
    }
    let [from_signed, from_unsigned] = ["s32", "u64"].map(|from| run(&format!("cvt.rn.f32.{from}")));
    for a in integers() {
        assert_same(from_signed(a, 0, 0), a as i32 as f32, a);
        assert_same(from_unsigned(a, 0, 0), a as f32, a);
    }
}

#[test]
fn a_bit_mask_is_cut_at_the_end_of_its_word() {
    assert_eq!(run("bmsk.clamp.b32")(1, 2, 0) as u32, 0b110);
    assert_eq!(run("bmsk.clamp.b32")(28, 40, 0) as u32, 0xf000_0000);
    assert_eq!(run("bmsk.clamp.b32")(32, 1, 0) as u32, 0);
    assert_eq!(run("bmsk.wrap.b32")(33, 34, 0) as u32, 0b110);
}
