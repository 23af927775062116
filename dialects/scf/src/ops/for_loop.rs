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
    /// Builds a loop over `range`, of numbers or [`Mixed`] indices, in steps of 1. `body` is given
    /// the counter and the carried values, and returns the next ones. The last ones are returned.
    pub fn build<const N: usize>(
        rw: &mut Rewriter,
        range: std::ops::Range<impl Into<Mixed>>,
        inits: [Value; N],
        body: impl FnOnce(&mut Rewriter, Value, [Value; N]) -> [Value; N],
    ) -> [Value; N] {
        let [lower, upper, step] =
            [range.start.into(), range.end.into(), Mixed::Static(1)].map(|it| rw.index_value(it));
        let types = rw.types_of(&inits);
        let op = rw.build(Self::new(lower, upper, step, &inits, &types));
        rw.block(
            rw.regions(op)[0],
            &[&[Type::INDEX], &types[..]].concat(),
            |rw, arguments| {
                let next = body(
                    rw,
                    arguments[0],
                    std::array::from_fn(|index| arguments[index + 1]),
                );
                rw.build(Yield::new(&next));
            },
        );
        std::array::from_fn(|index| rw.results(op)[index])
    }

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
