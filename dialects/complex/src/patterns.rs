//! Identities and canonicalizations. Each holds for infinities, NaN and both zeros, or needs the flags
//! that rule those out.

use laminir::prelude::*;
use laminir_arith::{self as arith, FastMath};

use crate::ops::*;

patterns! {
    /// The folds that build nothing.
    pub IDENTITIES;
    /// A number is made of its own parts.
    complex_create_parts: Create(Re(z), Im(z)) => z;
    /// The real part is what the number was made of.
    complex_re_create: Re(Create(real, _)) => real;
    /// The imaginary part is what the number was made of.
    complex_im_create: Im(Create(_, imaginary)) => imaginary;
    /// Taking a number off and adding it again cancels out, if rounding may change.
    complex_add_sub: op @ Add(Sub(x, y), y) where has(op.fastmath, FastMath::Reassoc) => x;
    /// The same, with the difference second.
    complex_add_to_sub: op @ Add(y, Sub(x, y)) where has(op.fastmath, FastMath::Reassoc) => x;
    /// Adding a number and taking it off again cancels out, if rounding may change.
    complex_sub_add: op @ Sub(Add(x, y), y) where has(op.fastmath, FastMath::Reassoc) => x;
    /// The exponential undoes the logarithm, if it may be approximated.
    complex_exp_log: op @ Exp(Log(z)) where has(op.fastmath, FastMath::Afn) => z;
}

patterns! {
    /// What `--canonicalize` applies.
    pub CANONICALIZE;
    /// The real part of a negative is the negative of the real part.
    complex_re_neg: Re(Neg(Create(real, _))) => arith::NegF(real);
    /// The same for the imaginary part.
    complex_im_neg: Im(Neg(Create(_, imaginary))) => arith::NegF(imaginary);
    /// `z + 0`, `z - 0`, `z * 1` and `z / 1` are `z`, where the zeros' signs and the flags allow.
    drop_neutral_operand;
    /// A `complex.bitcast` of another cast is one cast.
    merge_bitcasts;
    /// An `arith.bitcast` of a `complex.bitcast` is one cast.
    merge_with_plain_bitcast;
}

fn drop_neutral_operand(op: &View<BinaryOp>, rw: &mut Rewriter) -> Option<()> {
    let parts = constant_parts(rw.constant(op.rhs)?, rw.type_of(op.rhs))?;
    let [real, imaginary] = [parts[0].as_float()?, parts[1].as_float()?];
    let allows = |flag| op.fastmath.contains(flag);

    let is_neutral = if rw.is::<Add>(op.id) || rw.is::<Sub>(op.id) {
        // Only a negative zero can be added without changing the sign of another.
        let keeps_sign = |zero: Float| zero.is_negative() == rw.is::<Add>(op.id);
        let is_nothing =
            |part: Float| part.is_zero() && (keeps_sign(part) || allows(FastMath::Nsz));
        is_nothing(real) && is_nothing(imaginary)
    } else {
        // Each part gains the other times zero, which is NaN for an infinity.
        let is_one = real == Float::one(real.format()) && imaginary.is_zero();
        let is_scaling = rw.is::<Mul>(op.id) || rw.is::<Div>(op.id);
        is_one && is_scaling && allows(FastMath::Nnan) && allows(FastMath::Nsz)
    };
    require(is_neutral)?;
    rw.replace(op, op.lhs)
}

/// One cast from `source` to the type of `op`'s result takes the place of `op`.
fn cast_directly(op: Op, source: Value, rw: &mut Rewriter) -> Option<()> {
    let from = rw.type_of(source);
    let to = rw.type_of(rw.result(op));
    let is_signless = |ty: Type| ty.is_float() || ty.is_signless_integer();
    match (part_of(from), part_of(to)) {
        _ if from == to => rw.replace(op, source),
        (None, None) if is_signless(from) && is_signless(to) => {
            rw.replace(op, arith::Bitcast::new(source, to))
        }
        (Some(_), None) | (None, Some(_)) => rw.replace(op, Bitcast::new(source, to)),
        _ => None,
    }
}

fn merge_bitcasts(op: &View<Bitcast>, rw: &mut Rewriter) -> Option<()> {
    let source = match rw.producer::<Bitcast>(op.operand) {
        Some(inner) => inner.operand,
        None => rw.producer::<arith::Bitcast>(op.operand)?.input,
    };
    cast_directly(op.id, source, rw)
}

fn merge_with_plain_bitcast(op: &View<arith::Bitcast>, rw: &mut Rewriter) -> Option<()> {
    let inner = rw.producer::<Bitcast>(op.input)?;
    cast_directly(op.id, inner.operand, rw)
}
