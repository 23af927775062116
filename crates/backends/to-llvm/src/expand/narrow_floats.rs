//! Formats and roundings that LLVM lacks, or would round twice. They are computed in `f64` and
//! rounded once.
//!
//! Formats of eight bits or fewer are converted through tables that [`Float::convert`] fills.

use laminir::prelude::*;
use laminir_arith::*;
use laminir_math::{AbsF, Fma};

use super::lanes::{compute_in, convert, each_lane, format_of, real};
use crate::runtime;
use crate::types::is_tiny;

patterns! {
    pub PATTERNS;
    scale_up;
    scale_down;
    widen_bf16;
    extend;
    truncate;
    narrow_fma;
    tiny_arithmetic;
}

fn tiny_arithmetic(&op: &Op, rw: &mut Rewriter) -> Option<()> {
    let moves_bits = rw.is::<Select>(op) || rw.is::<Bitcast>(op);
    let computes = matches!(rw.kind(op).dialect(), "arith" | "math") && !moves_bits;
    format_of(rw, *rw.operands(op).first()?).filter(|&format| computes && is_tiny(format))?;
    compute_in(Type::F64, op, rw)
}

fn extend(op: &View<ExtF>, rw: &mut Rewriter) -> Option<()> {
    convert_exactly(op.id, None, rw)
}

fn truncate(op: &View<TruncF>, rw: &mut Rewriter) -> Option<()> {
    convert_exactly(op.id, op.rounding, rw)
}

/// Replaces a conversion of a tiny float, or one that does not round to the nearest.
fn convert_exactly(op: Op, mode: Option<RoundingMode>, rw: &mut Rewriter) -> Option<()> {
    let input = rw.operands(op)[0];
    let ty = rw.type_of(rw.result(op));
    let from = format_of(rw, input)?;
    let to = ty.element().as_float()?;
    let rounding = mode.map_or(Rounding::NearestEven, Rounding::from);
    let is_directed = rounding != Rounding::NearestEven;
    if !is_tiny(from) && !is_tiny(to) && !is_directed {
        return None;
    }
    let wide = if is_tiny(from) {
        decode(input, from, rw)
    } else {
        convert(rw, input, Type::F64)
    };
    let result = if is_tiny(to) {
        encode(wide, to, rounding, rw)
    } else {
        let rounded = mode
            .filter(|_| is_directed)
            .map_or(wide, |mode| round(wide, to, mode, rw));
        convert(rw, rounded, ty.element())
    };
    rw.replace(op, result)
}

/// LLVM widens vectors of `bf16` wrongly beyond `f64`, and would merge two extensions into that
/// one.
fn widen_bf16(op: &View<ExtF>, rw: &mut Rewriter) -> Option<()> {
    let input = op.input;
    let ty = rw.type_of(op.output);
    require(format_of(rw, input)? == FloatFormat::BF16 && ty.element().width()? > 64)?;
    let bits = rw.value(Bitcast::new(input, ty.with_element(Type::I16)));
    let words = ty.with_element(Type::I32);
    let low = rw.value(ExtUI::new(bits, words));
    let half = rw.integer(words, 16);
    let high = rw.value(ShLI::new(low, half));
    let single = rw.value(Bitcast::new(high, ty.with_element(Type::F32)));
    rw.replace(op, ExtF::new(single, ty))
}

/// Poison converts to poison, but the runtime would branch on it, or take it for an index.
fn frozen(number: Value, rw: &mut Rewriter) -> Value {
    rw.value(laminir_llvm::Freeze::new(number))
}

fn decode(tiny: Value, format: FloatFormat, rw: &mut Rewriter) -> Value {
    let values = (0..1 << format.width())
        .flat_map(|bits| Float::from_bits(format, bits).to_f64().to_ne_bytes());
    let table = runtime::bytes(rw, &values.collect::<Vec<u8>>());
    let bits = rw.value(Bitcast::new(
        tiny,
        rw.type_of(tiny).with_element(Type::integer(format.width())),
    ));
    each_lane(rw, &[bits], |rw, lane| {
        let bits = frozen(lane[0], rw);
        let entry = rw.value(ExtUI::new(bits, Type::I64));
        runtime::value(rw, "decode", &[entry, table], Type::F64)
    })
}

fn encode(wide: Value, format: FloatFormat, rounding: Rounding, rw: &mut Rewriter) -> Value {
    let steps = steps_of(format, rounding);
    let bytes: Vec<u8> = steps
        .iter()
        .flatten()
        .flat_map(|word| word.to_ne_bytes())
        .collect();
    let table = runtime::bytes(rw, &bytes);
    let count = rw.index(steps.len() as i64);
    let words = each_lane(rw, &[wide], |rw, lane| {
        let number = frozen(lane[0], rw);
        runtime::value(rw, "encode", &[number, table, count], Type::I64)
    });
    let ty = rw.type_of(wide);
    let bits = rw.value(TruncI::new(
        words,
        ty.with_element(Type::integer(format.width())),
    ));
    rw.value(Bitcast::new(bits, ty.with_element(Type::float(format))))
}

/// The bits of each `f64` from which on the conversion gives something new, and the bits that it
/// gives.
fn steps_of(format: FloatFormat, rounding: Rounding) -> Vec<[u64; 2]> {
    // A step is at a number of the format or halfway between two, or just after. Past the largest
    // number and before the least, the halfway points are among these multiples too.
    let numbers =
        (0..1 << format.width()).map(|bits| Float::from_bits(format, bits).to_f64().abs());
    let mut points: Vec<f64> = numbers.filter(|number| number.is_finite()).collect();
    let largest = Float::largest(format, false).to_f64();
    let last_place = (largest.log2().floor() + 1.0 - f64::from(format.precision())).exp2();
    points.extend([0.0, largest + last_place]);
    points.sort_by(f64::total_cmp);
    let halfway: Vec<f64> = points
        .windows(2)
        .map(|pair| pair[0].midpoint(pair[1]))
        .collect();
    let starts = points
        .into_iter()
        .chain(halfway)
        .chain([f64::INFINITY])
        .map(f64::to_bits);
    let mut starts: Vec<u64> = starts
        .flat_map(|bits| [bits, bits + 1])
        .flat_map(|bits| [bits, bits | 1 << 63])
        .collect();
    starts.sort_unstable();
    let converted = |bits| {
        Float::from(f64::from_bits(bits))
            .convert(format, rounding)
            .0
            .to_bits() as u64
    };
    let mut steps: Vec<[u64; 2]> = starts
        .into_iter()
        .map(|bits| [bits, converted(bits)])
        .collect();
    steps.dedup_by_key(|step| step[1]);
    steps
}

/// The `f64` that `wide` becomes in an IEEE `format`.
pub(super) fn round(
    wide: Value,
    format: FloatFormat,
    mode: RoundingMode,
    rw: &mut Rewriter,
) -> Value {
    let largest = Float::largest(format, false).to_f64();
    let least_exponent = 1 - largest.log2().floor() as i64;
    let [precision, least, mode] =
        [format.precision().into(), least_exponent, mode as i64].map(|it| rw.index(it));
    let largest = real(rw, Type::F64, largest);
    each_lane(rw, &[wide], |rw, lane| {
        let number = frozen(lane[0], rw);
        runtime::value(
            rw,
            "round",
            &[number, precision, least, largest, mode],
            Type::F64,
        )
    })
}

fn narrow_fma(op: &View<Fma>, rw: &mut Rewriter) -> Option<()> {
    let format = format_of(rw, op.result).filter(|format| format.width() < 32)?;
    let operands = [op.a, op.b, op.c].map(|operand| convert(rw, operand, Type::F64));
    let wide = each_lane(rw, &operands, |rw, lane| {
        runtime::value(rw, "fma_to_odd", lane, Type::F64)
    });
    let result = convert(rw, wide, Type::float(format));
    rw.replace(op, result)
}

fn scale_up(op: &View<ScalingExtF>, rw: &mut Rewriter) -> Option<()> {
    let element = rw.type_of(op.output).element();
    let input = convert(rw, op.input, element);
    let scale = power_of_two(op.scale, element, rw);
    rw.replace(op, MulF::new(input, scale))
}

fn scale_down(op: &View<ScalingTruncF>, rw: &mut Rewriter) -> Option<()> {
    let scale = power_of_two(op.scale, rw.type_of(op.input).element(), rw);
    let scaled = rw.value(DivF::new(op.input, scale));
    rw.replace(
        op,
        TruncF::new(scaled, rw.type_of(op.output)).with(TruncF::ROUNDING, op.rounding),
    )
}

/// The power of two in `scale`, in the format `element`.
fn power_of_two(scale: Value, element: Type, rw: &mut Rewriter) -> Value {
    let wide = convert(rw, scale, Type::F64);
    let magnitude = rw.value(AbsF::new(wide));
    let powers = rw
        .type_of(scale)
        .with_element(Type::float(FloatFormat::F8E8M0FNU));
    let power = rw.value(
        TruncF::new(magnitude, powers).with(TruncF::ROUNDING, Some(RoundingMode::TowardZero)),
    );
    convert(rw, power, element)
}
