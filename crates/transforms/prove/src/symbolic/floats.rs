//! The primitives on floats that have a circuit.

use laminir::Primitive;
use laminir::prelude::*;
use laminir_terms::{FloatTerm, Rounded, Term};

use super::numbers::{bits_of, evaluator};

/// `None` for another primitive, and for a format that has no circuits.
pub(super) fn apply<'t>(
    primitive: Primitive,
    operands: &[(Term<'t>, Type)],
    ty: Type,
) -> Option<Term<'t>> {
    use Primitive::*;
    require(operands.iter().any(|it| it.0.as_constant().is_none()))?;
    let mut operands = operands.to_vec();
    if matches!(
        primitive,
        FAdd | FMul | Fma | Maximum | Minimum | MaxNum | MinNum
    ) {
        [operands[0].0, operands[1].0] = operands[0].0.in_order(operands[1].0);
    }
    let bits = |at: usize| operands[at].0;
    let float = |at: usize| FloatTerm::new(bits(at), operands[at].1.as_float()?);
    let extreme = |is_maximum: bool| {
        let is_first = float(0)?.precedes(float(1)?) ^ bits(0).terms().truth(is_maximum);
        Some(is_first.select(bits(0), bits(1)))
    };

    let rounded = match primitive {
        FNeg => return Some(float(0)?.with_sign(!bits(0).is_negative())),
        FAbs => return Some(float(0)?.with_sign(bits(0).terms().truth(false))),
        CopySign => return Some(float(0)?.with_sign(bits(1).is_negative())),
        FEquals => return Some(float(0)?.equals(float(1)?)),
        FLess => return Some(float(0)?.is_less(float(1)?)),
        IsNan => return Some(float(0)?.is_nan()),
        IsInfinite => return Some(float(0)?.is_infinite()),
        IsNormal => return Some(float(0)?.is_normal()),
        SignedToFloat | UnsignedToFloat => {
            return FloatTerm::of_integer(bits(0), primitive == SignedToFloat, ty.as_float()?);
        }
        FitsSigned | FitsUnsigned => {
            return Some(
                float(0)?
                    .to_integer(bits(1).width(), primitive == FitsSigned)
                    .1,
            );
        }
        ToSigned | ToUnsigned => {
            let (integer, fits) = float(0)?.to_integer(ty.width()?, primitive == ToSigned);
            return Some(fits.select(integer, integer.like(0)));
        }
        Convert(_) if operands[0].1 == ty => return Some(bits(0)),

        FAdd => float(0)?.plus(float(1)?),
        FSub => {
            let negated = float(1)?.with_sign(!bits(1).is_negative());
            let [first, second] = bits(0)
                .in_order(negated)
                .map(|it| FloatTerm::new(it, ty.as_float()?));
            first?.plus(second?)
        }
        FMul => float(0)?.times(float(1)?),
        FDiv => float(0)?.over(float(1)?),
        Fma => float(0)?.times_plus(float(1)?, float(2)?),
        Convert(rounding) => float(0)?.converted(ty.as_float()?, rounding)?,
        Round(rounding) => float(0)?.integral(rounding),
        Maximum | Minimum => Rounded {
            bits: extreme(primitive == Maximum)?,
            is_invalid: float(0)?.either_is_nan(float(1)?),
        },
        MaxNum | MinNum => {
            let [first, second] = [float(0)?.is_nan(), float(1)?.is_nan()];
            let of_second_nan = second.select(bits(0), extreme(primitive == MaxNum)?);
            Rounded {
                bits: first.select(bits(1), of_second_nan),
                is_invalid: first & second,
            }
        }
        _ => return None,
    };
    Some(
        rounded
            .is_invalid
            .select(some_nan(primitive, &operands, ty)?, rounded.bits),
    )
}

/// Which NaN an op gives is not specified. An example gets the interpreter's, and a proof must hold for
/// any.
fn some_nan<'t>(primitive: Primitive, operands: &[(Term<'t>, Type)], ty: Type) -> Option<Term<'t>> {
    let format = ty.as_float()?;
    let arguments: Vec<Term> = operands.iter().map(|it| it.0).collect();
    let terms = arguments[0].terms();
    let any = terms.apply(
        &evaluator(primitive, operands, ty).loosely(),
        &arguments,
        format.width(),
    );
    Some(match Float::nan(format) {
        Some(usual) => FloatTerm::new(any, format)?
            .is_nan()
            .select(any, terms.constant(bits_of(&usual.into()))),
        None => any,
    })
}
