//! The `arith` dialect: integer and floating-point arithmetic, on scalars and lane by lane.

extern crate laminir_framework as laminir;

mod attributes;
mod ops;
mod patterns;
mod ranges;
mod semantics;

pub use attributes::*;
use laminir::prelude::*;
pub use ops::*;
pub use patterns::CANONICALIZE;

/// Integer and floating-point arithmetic.
#[derive(Dialect)]
#[dialect(
    name = "arith",
    requires(laminir_ub::UbDialect),
    attributes(FastMath, Overflow)
)]
#[dialect(constant = ops::materialize, patterns(CANONICALIZE), setup = ranges::attach)]
#[dialect(ops(Constant, Select, CmpI, CmpF))]
#[dialect(ops(AddI, SubI, MulI, AddUIExtended, MulSIExtended, MulUIExtended))]
#[dialect(ops(DivSI, DivUI, CeilDivSI, CeilDivUI, FloorDivSI, RemSI, RemUI))]
#[dialect(ops(AndI, OrI, XOrI, ShLI, ShRSI, ShRUI, MaxSI, MaxUI, MinSI, MinUI))]
#[dialect(ops(
    NegF, AddF, SubF, MulF, DivF, RemF, MaximumF, MinimumF, MaxNumF, MinNumF
))]
#[dialect(ops(ExtSI, ExtUI, TruncI, IndexCast, IndexCastUI, Bitcast))]
#[dialect(ops(
    ExtF,
    TruncF,
    ScalingExtF,
    ScalingTruncF,
    SIToFP,
    UIToFP,
    FPToSI,
    FPToUI
))]
pub struct ArithDialect;
