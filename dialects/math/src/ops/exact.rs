//! Functions of floats that round at most once, and so work in every format.

use laminir::prelude::*;
use laminir_arith::FloatLike;

macro_rules! unary {
    ($($(#[$meta:meta])* $name:ident |$x:ident| $compute:expr;)*) => {$(
        declare! {
            $(#[$meta])*
            #[op(traits(Idempotent))]
            $name<FloatLike>(operand) fastmath, "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"
        }

        impl Arithmetic for $name {
            fn compute(&self, operands: &[Number], _: usize, _: Type) -> Computed {
                let $x = operands[0].float();
                $compute.into()
            }
        }
    )*};
}

unary! {
    /// The magnitude.
    #[op(name = "math.absf")]
    AbsF |x| x.abs();
    /// The nearest integer above.
    #[op(name = "math.ceil")]
    Ceil |x| x.round_to_integral(Rounding::Upward);
    /// The nearest integer below.
    #[op(name = "math.floor")]
    Floor |x| x.round_to_integral(Rounding::Downward);
    /// The nearest integer, and for a tie the one further from zero.
    #[op(name = "math.round")]
    Round |x| x.round_to_integral(Rounding::NearestAway);
    /// The nearest integer, and for a tie the even one.
    #[op(name = "math.roundeven")]
    RoundEven |x| x.round_to_integral(Rounding::NearestEven);
    /// The nearest integer toward zero.
    #[op(name = "math.trunc")]
    Trunc |x| x.round_to_integral(Rounding::TowardZero);
}

declare! {
    /// The magnitude of the first operand with the sign of the second.
    #[op(name = "math.copysign")]
    CopySign<FloatLike>(lhs, rhs) fastmath, "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"
}

impl Arithmetic for CopySign {
    fn compute(&self, operands: &[Number], _: usize, _: Type) -> Computed {
        operands[0].float().copysign(operands[1].float()).into()
    }
}

declare! {
    /// `a * b + c`, rounded once.
    #[op(name = "math.fma")]
    Fma<FloatLike>(a, b, c) fastmath, "$a `,` $b `,` $c (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"
}

impl Arithmetic for Fma {
    fn compute(&self, operands: &[Number], _: usize, _: Type) -> Computed {
        operands[0]
            .float()
            .mul_add(operands[1].float(), operands[2].float())
            .into()
    }
}

declare! {
    /// The value, moved into a range. An empty range gives poison.
    #[op(name = "math.clampf")]
    ClampF<FloatLike>(value, min, max) fastmath,
    "$value `to` ` ` `[` $min `,` $max `]` (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"
}

impl Arithmetic for ClampF {
    fn compute(&self, operands: &[Number], _: usize, _: Type) -> Computed {
        let [value, min, max] = [0, 1, 2].map(|index| operands[index].float());
        if min.compare(max).is_some_and(|order| order.is_gt()) {
            Computed::Poison(None)
        } else {
            value.minimum(max).maximum(min).into()
        }
    }
}
