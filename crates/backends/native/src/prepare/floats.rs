//! Floats that LLVM lacks, or would round twice. They are computed in `f64` and rounded once.
//!
//! Formats of eight bits or fewer are converted through tables that [`Float::convert`] fills.

use laminir::prelude::*;
use laminir_arith::*;
use laminir_math::{AbsF, AbsI, Ctlz, Fma};

use super::build::{each_lane, like, real};
use super::{Rule, Runtime};

pub(super) const RULES: &[Rule] = &[
    scale_up,
    scale_down,
    ignore_nan,
    wide_extremum,
    widen_bf16,
    conversion,
    from_integer,
    narrow_fma,
    tiny_arithmetic,
];

/// `value` with elements of the float type `element`, rounded to the nearest.
pub(super) fn convert(rw: &mut Rewriter, value: Value, element: Type) -> Value {
    let from = rw.type_of(value).element();
    let to = rw.type_of(value).with_element(element);
    if from == element {
        value
    } else if from.width() < element.width() {
        rw.value(ExtF::new(value, to))
    } else if from.width() > element.width() {
        rw.value(TruncF::new(value, to))
    } else {
        let wide = convert(rw, value, Type::F64);
        convert(rw, wide, element)
    }
}

/// `op` again, with each float in the format `working`, and its result converted back.
pub(super) fn compute_in(working: Type, op: Op, rw: &mut Rewriter) -> Option<()> {
    let widen = |rw: &mut Rewriter, value| {
        if format_of(rw, value).is_some() {
            convert(rw, value, working)
        } else {
            value
        }
    };
    let operands: Vec<Value> = rw
        .operands(op)
        .to_vec()
        .into_iter()
        .map(|value| widen(rw, value))
        .collect();
    let ty = rw.type_of(rw.result(op));
    if !ty.element().is_float() {
        let result = like(rw, op, &operands, &[ty]);
        return rw.replace(op, result);
    }
    let wide = like(rw, op, &operands, &[ty.with_element(working)])[0];
    let result = convert(rw, wide, ty.element());
    rw.replace(op, result)
}

pub(super) fn format_of(body: &Body, value: Value) -> Option<FloatFormat> {
    body.type_of(value).element().as_float()
}

fn is_tiny(format: FloatFormat) -> bool {
    format.width() <= 8
}

fn tiny_arithmetic(op: Op, rw: &mut Rewriter, _: &mut Runtime) -> Option<()> {
    let moves_bits = rw.is::<Select>(op) || rw.is::<Bitcast>(op);
    let computes = matches!(rw.kind(op).dialect(), "arith" | "math") && !moves_bits;
    format_of(rw, *rw.operands(op).first()?).filter(|&format| computes && is_tiny(format))?;
    compute_in(Type::F64, op, rw)
}

fn conversion(op: Op, rw: &mut Rewriter, runtime: &mut Runtime) -> Option<()> {
    let mode = if rw.is::<ExtF>(op) {
        None
    } else {
        rw.cast::<TruncF>(op)?.rounding
    };
    let input = rw.operands(op)[0];
    let ty = rw.type_of(rw.result(op));
    let from = format_of(rw, input)?;
    let to = ty.element().as_float()?;
    let rounding = mode.map_or(Rounding::NearestEven, Rounding::from);
    let is_directed = rounding != Rounding::NearestEven;
    if from.width() > 64 && (is_directed || is_tiny(to) || to == FloatFormat::BF16) {
        return runtime.reject(rw.error_at(
            op,
            format_args!("rounds {from} in a way that native code cannot"),
        ));
    }
    if !is_tiny(from) && !is_tiny(to) && !is_directed {
        // Upstream takes a mode for a promise about the processor's state.
        return mode.and_then(|_| rw.replace(op, TruncF::new(input, ty)));
    }
    let wide = if is_tiny(from) {
        decode(input, from, rw, runtime)
    } else {
        convert(rw, input, Type::F64)
    };
    let result = if is_tiny(to) {
        encode(wide, to, rounding, rw, runtime)
    } else {
        let rounded = mode
            .filter(|_| is_directed)
            .map_or(wide, |mode| round(wide, to, mode, rw, runtime));
        convert(rw, rounded, ty.element())
    };
    rw.replace(op, result)
}

/// LLVM widens vectors of `bf16` wrongly beyond `f64`, and would merge two extensions into that
/// one.
fn widen_bf16(op: Op, rw: &mut Rewriter, _: &mut Runtime) -> Option<()> {
    require(rw.is::<ExtF>(op))?;
    let input = rw.operands(op)[0];
    let ty = rw.type_of(rw.result(op));
    require(format_of(rw, input)? == FloatFormat::BF16 && ty.element().width()? > 64)?;
    let bits = rw.value(Bitcast::new(input, ty.with_element(Type::I16)));
    let words = ty.with_element(Type::I32);
    let low = rw.value(ExtUI::new(bits, words));
    let half = rw.integer(words, 16);
    let high = rw.value(ShLI::new(low, half));
    let single = rw.value(Bitcast::new(high, ty.with_element(Type::F32)));
    rw.replace(op, ExtF::new(single, ty))
}

fn decode(tiny: Value, format: FloatFormat, rw: &mut Rewriter, runtime: &mut Runtime) -> Value {
    let values = (0..1 << format.width())
        .flat_map(|bits| Float::from_bits(format, bits).to_f64().to_ne_bytes());
    let table = rw.index(runtime.intern(&values.collect::<Vec<u8>>()) as i64);
    let bits = rw.value(Bitcast::new(
        tiny,
        rw.type_of(tiny).with_element(Type::integer(format.width())),
    ));
    let entries = rw.value(ExtUI::new(bits, rw.type_of(tiny).with_element(Type::I64)));
    each_lane(rw, &[entries], |rw, lane| {
        runtime.value(rw, "laminir_decode", &[lane[0], table], Type::F64)
    })
}

fn encode(
    wide: Value,
    format: FloatFormat,
    rounding: Rounding,
    rw: &mut Rewriter,
    runtime: &mut Runtime,
) -> Value {
    let steps = steps_of(format, rounding);
    let bytes: Vec<u8> = steps
        .iter()
        .flatten()
        .flat_map(|word| word.to_ne_bytes())
        .collect();
    let [table, count] =
        [runtime.intern(&bytes), steps.len()].map(|number| rw.index(number as i64));
    let words = each_lane(rw, &[wide], |rw, lane| {
        runtime.value(rw, "laminir_encode", &[lane[0], table, count], Type::I64)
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
fn round(
    wide: Value,
    format: FloatFormat,
    mode: RoundingMode,
    rw: &mut Rewriter,
    runtime: &mut Runtime,
) -> Value {
    let largest = Float::largest(format, false).to_f64();
    let least_exponent = 1 - largest.log2().floor() as i64;
    let [precision, least, mode] =
        [format.precision().into(), least_exponent, mode as i64].map(|it| rw.index(it));
    let largest = real(rw, Type::F64, largest);
    each_lane(rw, &[wide], |rw, lane| {
        runtime.value(
            rw,
            "laminir_round",
            &[lane[0], precision, least, largest, mode],
            Type::F64,
        )
    })
}

fn from_integer(op: Op, rw: &mut Rewriter, runtime: &mut Runtime) -> Option<()> {
    let is_signed = rw.is::<SIToFP>(op);
    require(is_signed || rw.is::<UIToFP>(op))?;
    let input = rw.operands(op)[0];
    let ty = rw.type_of(rw.result(op));
    let format = ty.element().as_float()?;
    let width = rw.type_of(input).element().width()?;
    if format.width() >= 32 {
        require(width > 128)?;
        let result = keeping_sign(input, is_signed, rw, |magnitude, rw| {
            from_huge(magnitude, format, rw)
        });
        return rw.replace(op, result);
    }
    let mut wide = if width <= f64::MANTISSA_DIGITS {
        like(rw, op, &[input], &[ty.with_element(Type::F64)])[0]
    } else {
        keeping_sign(input, is_signed, rw, to_odd_double)
    };
    if format == FloatFormat::BF16 && width > f32::MANTISSA_DIGITS {
        // LLVM would merge the two conversions into one, which it then does by way of `f32`.
        wide = round(wide, format, RoundingMode::ToNearestEven, rw, runtime);
    }
    let result = convert(rw, wide, ty.element());
    rw.replace(op, result)
}

/// `integer` as a float, given the conversion of an unsigned one.
fn keeping_sign(
    integer: Value,
    is_signed: bool,
    rw: &mut Rewriter,
    to_float: impl FnOnce(Value, &mut Rewriter) -> Value,
) -> Value {
    if !is_signed {
        return to_float(integer, rw);
    }
    let magnitude = rw.value(AbsI::new(integer));
    let zero = rw.integer(rw.type_of(integer), 0);
    let positive = to_float(magnitude, rw);
    let is_negative = rw.value(CmpI::new(IntPredicate::Slt, integer, zero));
    let negative = rw.value(NegF::new(positive));
    rw.value(Select::new(is_negative, negative, positive))
}

/// An unsigned integer of more than 128 bits, as its top 128 times a power of two. LLVM's own code
/// for these lets the exponent wrap, and gives an `f80` the wrong sign.
fn from_huge(magnitude: Value, format: FloatFormat, rw: &mut Rewriter) -> Value {
    let ty = rw.type_of(magnitude);
    let floats = ty.with_element(Type::float(format));
    let bits = ty.with_element(Type::integer(format.width()));
    // An `f80` stores its leading bit.
    let fraction_width = format.precision() - u32::from(format != FloatFormat::F80);
    let excess = ty.element().width().expect("it is an integer") - 128;
    let [excess, largest_exponent] = [
        excess.into(),
        (Float::one(format).to_bits() >> fraction_width) as i64,
    ]
    .map(|it| rw.integer(ty, it));
    let zeros = rw.value(Ctlz::new(magnitude));
    let spare = rw.value(MinUI::new(zeros, excess));
    let shift = rw.value(SubI::new(excess, spare));
    let top = rw.value(ShRUI::new(magnitude, shift));
    let restored = rw.value(ShLI::new(top, shift));
    let is_inexact = rw.value(CmpI::new(IntPredicate::Ne, restored, magnitude));
    let words = ty.with_element(Type::integer(128));
    let top = rw.value(TruncI::new(top, words));
    let sticky = rw.value(ExtUI::new(is_inexact, words));
    let top = rw.value(OrI::new(top, sticky));
    // Where the shift is capped, the product is infinite all the same.
    let exponent = rw.value(MinUI::new(shift, largest_exponent));
    let exponent = rw.value(TruncI::new(exponent, bits));
    let place = rw.integer(bits, fraction_width.into());
    let field = rw.value(ShLI::new(exponent, place));
    let one = real(rw, floats, 1.0);
    let one = rw.value(Bitcast::new(one, bits));
    let power = rw.value(AddI::new(one, field));
    let power = rw.value(Bitcast::new(power, floats));
    let rounded = rw.value(UIToFP::new(top, floats));
    rw.value(MulF::new(rounded, power))
}

/// The top bits of an unsigned integer as an `f64`, whose last bit is set if any was dropped. A
/// second rounding then gives what a single one would.
fn to_odd_double(magnitude: Value, rw: &mut Rewriter) -> Value {
    let ty = rw.type_of(magnitude);
    let [one, ones, digits] =
        [1, -1, f64::MANTISSA_DIGITS.into()].map(|number| rw.integer(ty, number));
    let nonzero = rw.value(OrI::new(magnitude, one));
    let zeros = rw.value(Ctlz::new(nonzero));
    let low_ones = rw.value(ShRUI::new(ones, digits));
    let dropped_mask = rw.value(ShRUI::new(low_ones, zeros));
    let dropped = rw.value(AndI::new(magnitude, dropped_mask));
    let carry = rw.value(AddI::new(dropped, dropped_mask));
    let sticky = rw.value(OrI::new(magnitude, carry));
    let kept_mask = rw.value(XOrI::new(dropped_mask, ones));
    let kept = rw.value(AndI::new(sticky, kept_mask));
    rw.value(UIToFP::new(kept, ty.with_element(Type::F64)))
}

fn narrow_fma(op: Op, rw: &mut Rewriter, runtime: &mut Runtime) -> Option<()> {
    let fma = rw.cast::<Fma>(op)?;
    let format = format_of(rw, fma.result).filter(|format| format.width() < 32)?;
    let operands = [fma.a, fma.b, fma.c].map(|operand| convert(rw, operand, Type::F64));
    let wide = each_lane(rw, &operands, |rw, lane| {
        runtime.value(rw, "laminir_fma_to_odd", lane, Type::F64)
    });
    let result = convert(rw, wide, Type::float(format));
    rw.replace(op, result)
}

/// LLVM's `maxnum` and `minnum` choose freely between zeros, and need not ignore a signalling NaN.
fn ignore_nan(op: Op, rw: &mut Rewriter, _: &mut Runtime) -> Option<()> {
    let flags = rw
        .cast::<MaxNumF>(op)
        .map(|op| op.fastmath)
        .or_else(|| Some(rw.cast::<MinNumF>(op)?.fastmath))?;
    require(!flags.contains(FastMath::Nsz))?;
    let [lhs, rhs] = *rw.operands(op) else {
        return None;
    };
    let mut result = if rw.is::<MaxNumF>(op) {
        rw.value(MaximumF::new(lhs, rhs))
    } else {
        rw.value(MinimumF::new(lhs, rhs))
    };
    for (tested, other) in [(lhs, rhs), (rhs, lhs)] {
        let is_nan = rw.value(CmpF::new(FloatPredicate::Uno, tested, tested));
        result = rw.value(Select::new(is_nan, other, result));
    }
    rw.replace(op, result)
}

/// LLVM cannot generate code for the `maximum` and `minimum` of all formats wider than `f64`.
fn wide_extremum(op: Op, rw: &mut Rewriter, _: &mut Runtime) -> Option<()> {
    let is_maximum = rw.is::<MaximumF>(op);
    require(is_maximum || rw.is::<MinimumF>(op))?;
    let [lhs, rhs] = *rw.operands(op) else {
        return None;
    };
    let width = format_of(rw, lhs)?.width();
    require(width > 64)?;
    // Of two equal numbers, only zeros differ, and only in their signs.
    let integers = rw.type_of(lhs).with_element(Type::integer(width));
    let [left, right] = [lhs, rhs].map(|operand| rw.value(Bitcast::new(operand, integers)));
    let tie = if is_maximum {
        rw.value(AndI::new(left, right))
    } else {
        rw.value(OrI::new(left, right))
    };
    let tie = rw.value(Bitcast::new(tie, rw.type_of(lhs)));
    let nan = rw.value(AddF::new(lhs, rhs));
    let wins = if is_maximum {
        FloatPredicate::Ogt
    } else {
        FloatPredicate::Olt
    };
    let mut result = rhs;
    for (predicate, value) in [
        (wins, lhs),
        (FloatPredicate::Oeq, tie),
        (FloatPredicate::Uno, nan),
    ] {
        let holds = rw.value(CmpF::new(predicate, lhs, rhs));
        result = rw.value(Select::new(holds, value, result));
    }
    rw.replace(op, result)
}

fn scale_up(op: Op, rw: &mut Rewriter, _: &mut Runtime) -> Option<()> {
    let op = rw.cast::<ScalingExtF>(op)?;
    let element = rw.type_of(op.output).element();
    let input = convert(rw, op.input, element);
    let scale = power_of_two(op.scale, element, rw);
    rw.replace(&op, MulF::new(input, scale))
}

fn scale_down(op: Op, rw: &mut Rewriter, _: &mut Runtime) -> Option<()> {
    let op = rw.cast::<ScalingTruncF>(op)?;
    let scale = power_of_two(op.scale, rw.type_of(op.input).element(), rw);
    let scaled = rw.value(DivF::new(op.input, scale));
    rw.replace(
        &op,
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
