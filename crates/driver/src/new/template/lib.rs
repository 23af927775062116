//! The `sample` dialect.

use laminir::prelude::*;

/// Negation of integers, as a start.
#[derive(Dialect)]
#[dialect(name = "sample", ops(Negate), patterns(CANONICALIZE))]
pub struct SampleDialect;

/// Subtracts an integer from zero.
#[derive(Op)]
#[op(name = "sample.negate", format = "$input attr-dict")]
#[op(traits(Pure), computes = input.neg())]
pub struct Negate {
    /// The integer.
    pub input: Operand<I64>,
    /// Its negation, which wraps.
    pub result: Output<I64>,
}

patterns! {
    /// What `--canonicalize` applies.
    pub CANONICALIZE;
    negate_twice: Negate(Negate(x)) => x;
}
