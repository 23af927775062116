//! The `sample` dialect.

use laminir::prelude::*;

/// Negation of integers, as a start.
#[derive(Dialect)]
#[dialect(name = "sample", ops(Negate), patterns(CANONICALIZE))]
pub struct SampleDialect;

/// Subtracts an integer from zero.
#[derive(Op)]
#[op(name = "sample.negate", format = "$input attr-dict")]
#[op(traits(Pure), implements(Semantics))]
pub struct Negate {
    /// The integer.
    pub input: Operand<I64>,
    /// Its negation, which wraps.
    pub result: Output<I64>,
}

impl Semantics for Negate {
    fn decode(&self, d: &mut Decoder) -> Step {
        let input = d.slot(self.input);
        d.result_from(move |m| Ok(Datum::Bits(m.bits(input, "a number")?.wrapping_neg())))
    }
}

patterns! {
    /// What `--canonicalize` applies.
    pub CANONICALIZE;
    negate_twice: Negate(Negate(x)) => x;
}
