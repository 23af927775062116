//! `--convert-complex-to-standard`: only `constant`, `create`, `re` and `im` stay.
//!
//! ```mlir
//! %sum = complex.add %a, %b : complex<f32>
//! ```
//!
//! becomes a `complex.create` of two `arith.addf`, each on a part of `%a` and of `%b`. The new ops have
//! no fast-math flags, since a formula may pass through an infinity or a NaN on purpose.

use std::cell::RefCell;

use laminir::prelude::*;
use laminir_arith as arith;

use crate::formulas::{Complex, complex};
use crate::ops::*;
use crate::real::{Real, Sink};

/// Replaces complex arithmetic by real arithmetic on the parts.
#[derive(Default)]
pub struct ConvertToStandard {
    range: Range,
}

/// How a quotient is computed.
#[derive(Clone, Copy, PartialEq, Default)]
enum Range {
    #[default]
    Improved,
    Basic,
}

impl Pass for ConvertToStandard {
    const NAME: &str = "convert-complex-to-standard";
    const SUMMARY: &str = "Replace complex arithmetic by arithmetic on the parts";
    const SCOPE: Scope = Scope::EachBody;

    fn options(&mut self, options: &mut PassOptions) {
        let cases = [
            ("improved", Range::Improved),
            ("basic", Range::Basic),
            ("none", Range::Basic),
        ];
        let help = "Anything but improved lets a division overflow early, and lose infinities";
        options.choice("complex-range", help, &mut self.range, &cases);
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        let patterns = match self.range {
            Range::Improved => &TO_STANDARD,
            Range::Basic => &WITH_PLAIN_DIVISION,
        };
        let is_kept = |op, body: &Body| {
            body.is::<Constant>(op)
                || body.is::<Create>(op)
                || body.is::<PartOp>(op)
                || is_opaque_cast(op, body)
        };
        cx.apply(&Conversion::new(patterns).dialect_legal_if("complex", is_kept))
    }
}

patterns! {
    /// Replaces complex arithmetic by real arithmetic on the parts.
    pub TO_STANDARD;
    expand_complex;
}

patterns! {
    WITH_PLAIN_DIVISION;
    divide_plainly;
    ..TO_STANDARD;
}

fn expand_complex(&op: &Op, rw: &mut Rewriter) -> Option<()> {
    require(rw.kind(op).dialect() == "complex")?;
    let operands = rw.operands(op).to_vec();
    let result = expand(rw.kind(op), &operands, rw.type_of(rw.result(op)), rw)?;
    rw.replace(op, result)
}

fn divide_plainly(op: &View<Div>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.type_of(op.result);
    let quotient = apply(&[op.lhs, op.rhs], ty, rw, |z| {
        Some(z[0].divide_plainly(z[1]).into())
    })?;
    rw.replace(op, quotient)
}

/// Builds what an op of this `kind` computes, as a `ty`.
pub(crate) fn expand(
    kind: OpKind,
    operands: &[Value],
    ty: Type,
    rw: &mut Rewriter,
) -> Option<Value> {
    if kind == Bitcast::kind() {
        return bitcast(operands[0], ty, rw);
    }
    if kind == PowI::kind() {
        let part = Type::float(working_format(ty)?);
        let exponent = [
            rw.value(arith::SIToFP::new(operands[1], part)),
            rw.zero(part)?,
        ];
        let exponent = rw.value(Create::new(
            exponent[0],
            exponent[1],
            Type::new(TypeKind::Complex(part)),
        ));
        return expand(Pow::kind(), &[operands[0], exponent], ty, rw);
    }
    let name = kind.name().strip_prefix("complex.")?;
    require(!matches!(name, "constant" | "create" | "re" | "im"))?;
    apply(operands, ty, rw, |operands| formula(name, operands))
}

/// What a formula gives.
enum Outcome {
    Complex([Value; 2]),
    Real(Value),
    Truth(Value),
}

impl From<Complex<'_>> for Outcome {
    fn from(number: Complex) -> Self {
        Self::Complex([number.re.value, number.im.value])
    }
}

fn formula(name: &str, operands: &[Complex]) -> Option<Outcome> {
    let number = match (name, operands) {
        ("abs", &[z]) => return Some(Outcome::Real(z.abs().value)),
        ("angle", &[z]) => return Some(Outcome::Real(z.angle().value)),
        ("eq", &[z, w]) => {
            return Some(Outcome::Truth(
                (z.re.equals(w.re) & z.im.equals(w.im)).value,
            ));
        }
        ("neq", &[z, w]) => {
            let differs = z.re.differs_from(w.re) | z.im.differs_from(w.im);
            return Some(Outcome::Truth(differs.value));
        }
        ("add", &[z, w]) => z + w,
        ("sub", &[z, w]) => z - w,
        ("mul", &[z, w]) => z * w,
        ("div", &[z, w]) => z.divide(w),
        ("pow", &[z, w]) => z.pow(w),
        ("atan2", &[z, w]) => z.atan2(w),
        ("neg", &[z]) => -z,
        ("conj", &[z]) => z.conjugate(),
        ("sign", &[z]) => z.sign(),
        ("sqrt", &[z]) => z.sqrt(),
        ("rsqrt", &[z]) => z.rsqrt(),
        ("exp", &[z]) => z.exp(),
        ("expm1", &[z]) => z.exp_m1(),
        ("log", &[z]) => z.ln(),
        ("log1p", &[z]) => z.ln_1p(),
        ("sin", &[z]) => z.sin(),
        ("cos", &[z]) => z.cos(),
        ("tan", &[z]) => z.tan(),
        ("tanh", &[z]) => z.tanh(),
        _ => return None,
    };
    Some(number.into())
}

/// The format in which the parts of a `ty` are computed. A narrow one would overflow too soon.
fn working_format(ty: Type) -> Option<FloatFormat> {
    let format = part_of(ty)?.as_float()?;
    Some(if format.width() < 32 {
        FloatFormat::F32
    } else {
        format
    })
}

/// Builds `formula` on the complex `operands`, and gives its outcome as a `ty`.
fn apply(
    operands: &[Value],
    ty: Type,
    rw: &mut Rewriter,
    formula: impl FnOnce(&[Complex]) -> Option<Outcome>,
) -> Option<Value> {
    let format = working_format(rw.type_of(operands[0]))?;
    let working = Type::float(format);
    let mut parts = Vec::new();
    for &operand in operands {
        let pair = [rw.folded(Re::new(operand)), rw.folded(Im::new(operand))];
        parts.push(pair.map(|part| resize(part, working, rw)));
    }

    let outcome = {
        let sink: &dyn Sink = &RefCell::new(&mut *rw);
        let real = |value| Real {
            value,
            format,
            sink,
        };
        let numbers: Vec<Complex> = parts
            .iter()
            .map(|&[re, im]| complex(real(re), real(im)))
            .collect();
        formula(&numbers)?
    };
    Some(match outcome {
        Outcome::Truth(value) => value,
        Outcome::Real(value) => resize(value, ty, rw),
        Outcome::Complex(parts) => {
            let part_type = part_of(ty)?;
            let [re, im] = parts.map(|part| resize(part, part_type, rw));
            rw.value(Create::new(re, im, ty))
        }
    })
}

fn resize(float: Value, ty: Type, rw: &mut Rewriter) -> Value {
    match rw.type_of(float) {
        from if from == ty => float,
        from if from.width() < ty.width() => rw.value(arith::ExtF::new(float, ty)),
        _ => rw.value(arith::TruncF::new(float, ty)),
    }
}

/// Whether `op` is a `complex.bitcast` with a type that `complex.create` or `arith` does not take.
fn is_opaque_cast(op: Op, body: &Body) -> bool {
    body.cast::<Bitcast>(op).is_some_and(|cast| {
        let [from, to] = [cast.operand, cast.result].map(|value| body.type_of(value));
        from != to && !(is_castable(from) && is_castable(to))
    })
}

fn is_castable(ty: Type) -> bool {
    part_of(ty).unwrap_or(ty).is_float() || ty.is_signless_integer()
}

fn bitcast(operand: Value, to: Type, rw: &mut Rewriter) -> Option<Value> {
    let from = rw.type_of(operand);
    if from == to {
        return Some(operand);
    }
    require(is_castable(from) && is_castable(to))?;
    let part = part_of(from).or(part_of(to))?;
    let half = Type::integer(part.width()?);
    let whole = Type::integer(2 * part.width()?);
    let shift = rw.integer(whole, part.width()?.into());

    if part_of(from).is_some() {
        let parts = [rw.folded(Re::new(operand)), rw.folded(Im::new(operand))];
        let [low, high] = parts.map(|part| {
            let bits = rw.value(arith::Bitcast::new(part, half));
            rw.value(arith::ExtUI::new(bits, whole))
        });
        let high = rw.value(arith::ShLI::new(high, shift));
        let bits = rw.value(arith::OrI::new(low, high));
        return Some(rw.folded(arith::Bitcast::new(bits, to)));
    }
    let bits = rw.folded(arith::Bitcast::new(operand, whole));
    let high = rw.value(arith::ShRUI::new(bits, shift));
    let [re, im] = [bits, high].map(|bits| {
        let bits = rw.value(arith::TruncI::new(bits, half));
        rw.value(arith::Bitcast::new(bits, part))
    });
    Some(rw.value(Create::new(re, im, to)))
}
