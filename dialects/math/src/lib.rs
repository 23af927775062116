//! The `math` dialect: elementary functions and bit counts, on scalars and lane by lane.

extern crate laminir_framework as laminir;

mod ops;

use laminir::prelude::*;
pub use ops::*;

/// Elementary functions and bit counts.
#[derive(Dialect)]
#[dialect(name = "math", requires(laminir_arith::ArithDialect))]
#[dialect(ops(AbsI, Ctlz, Cttz, CtPop, IPowI))]
#[dialect(ops(AbsF, CopySign, Ceil, Floor, Round, RoundEven, Trunc, ClampF, Fma))]
#[dialect(ops(IsFinite, IsInf, IsNaN, IsNormal))]
#[dialect(ops(
    Sqrt, Rsqrt, Cbrt, PowF, FPowI, Exp, Exp2, ExpM1, Log, Log2, Log10, Log1p, Erf, Erfc
))]
#[dialect(ops(
    Sin, Cos, SinCos, Tan, Asin, Acos, Atan, Atan2, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh
))]
pub struct MathDialect;
