//! `scf.for`: a counted loop that carries values.

use laminir::prelude::*;

use super::{Yield, block, verify_yields};

/// Counts from a lower bound up to, but not including, an upper one, and carries values from each
/// iteration to the next. The step must be positive. The counter never wraps.
#[derive(Op)]
#[op(name = "scf.for", terminator = Yield)]
#[op(traits(RecursiveEffects, AllocationScope), verify = verify)]
#[op(
    format = "(`unsigned` $unsigned^)? custom<InductionVariable>(arguments($body))
               `=` $lower `to` $upper `step` $step
               (`iter_args` `` custom<CarriedValues>($inits, type($inits), type($results),
                                                     arguments($body))^)?
               `` custom<CounterType>(type($lower), arguments($body)) $body attr-dict"
)]
#[op(speculatable = |op, body| body.constant_int(op.step).is_some_and(|step| step > 0))]
#[op(implements(Semantics, RegionFlow, LoopLike))]
pub struct For {
    /// The first value of the counter.
    pub lower: Operand<SignlessOrIndex>,
    /// The bound that the counter stays below.
    #[op(ty = lower)]
    pub upper: Operand<SignlessOrIndex>,
    /// What each iteration adds to the counter.
    #[op(ty = lower)]
    pub step: Operand<SignlessOrIndex>,
    /// The first of the carried values.
    pub inits: Vec<Operand>,
    /// Whether the bounds and the step are unsigned.
    #[op(name = "unsignedCmp")]
    pub unsigned: Flag,
    /// One block, whose arguments are the counter and the carried values.
    #[op(needs_block)]
    pub body: Region,
    /// The last of the carried values.
    pub results: Vec<Output>,
}

impl For {
    /// The counter.
    pub fn counter(&self, body: &Body) -> Value {
        body.arguments(block(self.body, body))[0]
    }

    /// The carried values, as an iteration sees them.
    pub fn carried<'a>(&self, body: &'a Body) -> &'a [Value] {
        &body.arguments(block(self.body, body))[1..]
    }
}

fn verify(op: &View<For>, v: &Verifier) -> Result {
    let carried = v.types_of(&op.inits);
    v.expect_types("its results", &op.results, &carried)?;
    let arguments = [&[v.type_of(op.lower)], &carried[..]].concat();
    v.expect_types(
        "the arguments of its block",
        v.arguments(block(op.body, v)),
        &arguments,
    )?;
    verify_yields(op.body, &carried, v)
}

/// `: type`, unless the counter is an `index`.
struct CounterType;

impl CounterType {
    fn parse(p: &mut OpParser, arguments: &mut [Argument]) -> Result<Type> {
        let counter = &mut arguments[0];
        if p.eat(":") {
            counter.ty = p.ty()?;
        }
        Ok(counter.ty)
    }

    fn print(p: &mut OpPrinter, ty: Type, _: &[Value]) {
        if ty != Type::INDEX {
            // Upstream writes two spaces.
            p.text("  : ");
            p.ty(ty);
        }
    }
}
