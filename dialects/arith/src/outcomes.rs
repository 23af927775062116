//! When arithmetic gives poison or is undefined, for the `computes` of any dialect that follows the
//! same rules.

use laminir::prelude::*;

use crate::Overflow;

/// `value`, which is poison if it has wrapped in a way that `flags` forbid.
#[inline(always)]
pub fn wrap<S: Scalar>(
    value: S,
    flags: Flags<Overflow>,
    wraps_signed: impl FnOnce() -> S,
    wraps_unsigned: impl FnOnce() -> S,
) -> S::Outcome {
    let mut outcome = value.outcome();
    if flags.contains(Overflow::Nsw) {
        outcome = outcome.flagged_if(&wraps_signed());
    }
    if flags.contains(Overflow::Nuw) {
        outcome = outcome.flagged_if(&wraps_unsigned());
    }
    outcome
}

/// A shift to the left, which is poison if it is too long, or loses what `flags` promise to keep.
#[inline(always)]
pub fn shift_left<S: Scalar>(value: &S, amount: &S, flags: Flags<Overflow>) -> S::Outcome {
    let shifted = value.shl(amount);
    let loses_sign = || shifted.ashr(amount).equals(value).not();
    let loses_bits = || shifted.lshr(amount).equals(value).not();
    wrap(shifted.clone(), flags, loses_sign, loses_bits).poison_if(&amount.is_shift_amount().not())
}

/// `shifted`, which is poison if the shift is too long, or is promised to lose no bit and does.
#[inline(always)]
pub fn shift_right<S: Scalar>(shifted: S, value: &S, amount: &S, is_exact: bool) -> S::Outcome {
    let lost_bits = || value.xor(&shifted.shl(amount));
    without_remainder(shifted.clone(), is_exact, lost_bits)
        .poison_if(&amount.is_shift_amount().not())
}

/// `quotient`, which is poison if it is promised to be exact and is not.
#[inline(always)]
pub fn without_remainder<S: Scalar>(
    quotient: S,
    is_exact: bool,
    remainder: impl FnOnce() -> S,
) -> S::Outcome {
    if is_exact {
        quotient.outcome().flagged_if(&remainder().is_zero().not())
    } else {
        quotient.outcome()
    }
}

/// `outcome`, unless the divisor is zero.
#[inline(always)]
pub fn division<S: Scalar>(outcome: S::Outcome, divisor: &S) -> S::Outcome {
    outcome.undefined_if(&divisor.is_zero(), "divides by zero")
}

/// `outcome`, unless the divisor is zero or the quotient does not fit.
#[inline(always)]
pub fn signed_division<S: Scalar>(outcome: S::Outcome, dividend: &S, divisor: &S) -> S::Outcome {
    let overflows = dividend.is_signed_min().and(&divisor.is_all_ones());
    division(outcome, divisor).undefined_if(
        &overflows,
        "divides the least integer by -1, which overflows",
    )
}

/// Whether an unsigned division by `divisor` is sure to be defined.
pub fn is_safe_divisor(divisor: Value, body: &Body) -> bool {
    let divisor = body.constant(divisor).and_then(Attribute::as_int);
    divisor.is_some_and(|divisor| !divisor.is_zero())
}

/// Whether a signed division by `divisor` is sure to be defined.
pub fn is_safe_signed_divisor(divisor: Value, body: &Body) -> bool {
    is_safe_divisor(divisor, body) && !body.constant(divisor).is_some_and(Attribute::is_all_ones)
}

/// The low bits of `input`, which are poison if they differ from it in a way that `flags` forbid.
#[inline(always)]
pub fn truncate<S: Scalar>(input: &S, ty: Type, flags: Flags<Overflow>) -> S::Outcome {
    let low = input.zext(ty);
    let wide = || Type::integer(input.width());
    let changes_signed = || low.sext(wide()).equals(input).not();
    let changes_unsigned = || low.zext(wide()).equals(input).not();
    wrap(low.clone(), flags, changes_signed, changes_unsigned)
}

/// `integer`, which is poison unless the float that it was made of `fits` it.
#[inline(always)]
pub fn fitting<S: Scalar>(integer: S, fits: impl FnOnce(&S) -> S) -> S::Outcome {
    let is_too_large = fits(&integer).not();
    integer.outcome().poison_if(&is_too_large)
}
