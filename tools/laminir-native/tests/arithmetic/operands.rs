//! Numbers at and beside the boundaries of their types.

use fastrand::Rng;
use laminir::prelude::*;

use crate::forms::Form;

pub fn choose(form: &Form, random: &mut Rng) -> Vec<Attribute> {
    let mut operands: Vec<Attribute> = Vec::new();
    for &ty in &form.inputs {
        let repeated = operands
            .last()
            .copied()
            .filter(|last| last.ty() == Some(ty) && random.u8(..10) == 0);
        operands.push(repeated.unwrap_or_else(|| match ty.as_float() {
            Some(format) => Attribute::float(ty, float(format, form.outputs[0], random)),
            None => Attribute::int(ty, integer(ty.width().expect("it is a number"), random)),
        }));
    }
    operands
}

fn integer(width: u32, random: &mut Rng) -> Int {
    let bit = |position: u32| {
        Int::new(width, 1)
            .shl(&Int::from_u64(width, position.into()))
            .unwrap_or(Int::zero(width))
    };
    let center = match random.u8(..7) {
        0 | 1 => Int::zero(width),
        2 => bit(width - 1),
        3 => bit(random.u32(..width)),
        4 => Int::from_u64(width, random.u64(..=u64::from(width))),
        // Halfway between two floats of some precision.
        5 => bit(width - 1 - random.u32(..width.min(3)))
            .add(&bit(width.saturating_sub(random.u32(4..28)))),
        _ => Int::from_le_bytes(
            width,
            &Vec::from_iter((0..width.div_ceil(8)).map(|_| random.u8(..))),
        ),
    };
    let near = center.add(&Int::new(width, random.i64(-2..=2) / random.i64(1..=2)));
    if random.u8(..4) == 0 {
        near.neg()
    } else {
        near
    }
}

/// `result` is the type that it may be converted to.
fn float(format: FloatFormat, result: Type, random: &mut Rng) -> Float {
    let of = |value: f64| Float::from_f64(format, value);
    let any_of = |format: FloatFormat, random: &mut Rng| random.u128(..) >> (128 - format.width());
    let center = match (random.u8(..8), result.as_float()) {
        (0, _) => of([0.0, 1.0, f64::INFINITY, f64::NAN][random.usize(..4)]),
        (1, _) => [
            Float::largest(format, false),
            Float::from_bits(format, 1),
            Float::zero(format),
        ][random.usize(..3)],
        (2, _) => of(f64::from(random.u8(..12)) / 2.0),
        (3, _) => of(random.f64() * [1.0, 4.0, 100.0][random.usize(..3)]),
        (4 | 5, Some(narrow)) if narrow.width() < format.width() && narrow.width() <= 64 => {
            // Halfway between two of its numbers, or between its largest and the one that would
            // follow.
            let largest = Float::largest(narrow, false).to_bits();
            let bits = [1, largest, random.u128(1..=largest)][random.usize(..3)];
            let [below, above] =
                [bits - 1, bits].map(|bits| of(Float::from_bits(narrow, bits).to_f64()));
            let half = above.sub(below).mul(of(0.5));
            if random.bool() {
                below.add(half)
            } else {
                above.add(half)
            }
        }
        (4, None) => {
            of(f64::from(result.width().expect("it is a number") - random.u32(..2)).exp2())
        }
        // Not every pattern of an `f80` is a number.
        _ if format == FloatFormat::F80 => {
            Float::from_bits(FloatFormat::F128, any_of(FloatFormat::F128, random))
                .convert(format, Rounding::NearestEven)
                .0
        }
        _ => Float::from_bits(format, any_of(format, random)),
    };
    let step = if format == FloatFormat::F80 || random.bool() {
        0
    } else {
        random.i128(-1..=1)
    };
    let near = Float::from_bits(
        format,
        center.to_bits().saturating_add_signed(step) & u128::MAX >> (128 - format.width()),
    );
    if random.u8(..3) == 0 {
        near.neg()
    } else {
        near
    }
}
