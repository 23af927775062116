//! Tests of what kind of number a float is.

use laminir::prelude::*;
use laminir_arith::{FastMath, FloatLike, bool_like};

macro_rules! tests {
    ($($(#[$meta:meta])* $name:ident |$x:ident| $test:expr;)*) => {$(
        #[derive(Op)]
        $(#[$meta])*
        #[op(format = "$operand attr-dict `:` type($operand)", traits(Pure, Elementwise), implements(Arithmetic))]
        pub struct $name {
            /// What is tested.
            pub operand: Operand<FloatLike>,
            /// The liberties that it grants.
            #[op(default)]
            pub fastmath: Prop<Flags<FastMath>>,
            /// The answer.
            #[op(ty = bool_like(operand))]
            pub result: Output<Like<I1>>,
        }

        impl Arithmetic for $name {
            fn compute(&self, operands: &[Number], _: usize, _: Type) -> Computed {
                let $x = operands[0].float();
                $test.into()
            }
        }
    )*};
}

tests! {
    /// Whether a float is neither infinite nor NaN.
    #[op(name = "math.isfinite")]
    IsFinite |x| !x.is_infinite() && !x.is_nan();
    /// Whether a float is infinite.
    #[op(name = "math.isinf")]
    IsInf |x| x.is_infinite();
    /// Whether a float is NaN.
    #[op(name = "math.isnan")]
    IsNaN |x| x.is_nan();
    /// Whether a float is finite, and neither zero nor subnormal.
    #[op(name = "math.isnormal")]
    IsNormal |x| !x.is_infinite() && !x.is_nan() && x.abs().to_bits() >> (x.format().precision() - 1) != 0
        && (x.format() != FloatFormat::F80 || x.abs().to_bits() >> 64 != 0);
}
