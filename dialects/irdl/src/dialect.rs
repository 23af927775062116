//! The registration of the dialect.

use laminir::Dialect;

use crate::ops::*;
use crate::types::*;

/// Dialects as IR.
#[derive(Dialect)]
#[dialect(name = "irdl")]
#[dialect(
    types(ConstraintHandle, RegionHandle),
    attributes(Variadicity, Variadicities)
)]
#[dialect(ops(DialectOp, Definition))]
#[dialect(ops(Parameters, ValueList, Attributes, Regions))]
#[dialect(ops(Any, Is, Base, ParametricOp, Combination, CPred, RegionOp))]
pub struct IrdlDialect;
