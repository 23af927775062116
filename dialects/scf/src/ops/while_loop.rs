//! `scf.while` and `scf.condition`.

use laminir::prelude::*;

use super::{Yield, block, terminator, verify_yields};

/// A loop of two regions: the first decides whether to go on, and the second prepares the next
/// round.
#[derive(Op)]
#[op(name = "scf.while", syntax, traits(RecursiveEffects, SingleBlock), verify = verify)]
#[op(implements(Semantics, RegionFlow, LoopLike))]
pub struct While {
    /// The arguments of `before` in the first round.
    pub inits: Vec<Operand>,
    /// Ends in `scf.condition`, whose values go to `after` or become the results.
    #[op(needs_block)]
    pub before: Region,
    /// Ends in `scf.yield`, whose values go to `before`.
    #[op(needs_block)]
    pub after: Region,
    /// The values of the condition that ended the loop.
    pub results: Vec<Output>,
}

/// Ends the first region of `scf.while`.
#[derive(Op)]
#[op(
    name = "scf.condition",
    format = "`(` $condition `)` attr-dict ($values^ `:` type($values))?"
)]
#[op(traits(Pure, Terminator), parent(While))]
pub struct Condition {
    /// Whether the loop goes on.
    pub condition: Operand<I1>,
    /// What it goes on with, or ends with.
    pub values: Vec<Operand>,
}

fn verify(op: &View<While>, v: &Verifier) -> Result {
    let inits = v.types_of(&op.inits);
    let results = v.types_of(&op.results);
    let condition = v.cast::<Condition>(terminator(op.before, v));
    let condition =
        condition.ok_or_else(|| v.error("needs its first region to end in 'scf.condition'"))?;
    ensure!(
        v,
        v.is::<Yield>(terminator(op.after, v)),
        "needs its second region to end in 'scf.yield'"
    );
    v.expect_types(
        "the arguments of its first region",
        v.arguments(block(op.before, v)),
        &inits,
    )?;
    v.expect_types("the values of its condition", &condition.values, &results)?;
    v.expect_types(
        "the arguments of its second region",
        v.arguments(block(op.after, v)),
        &results,
    )?;
    verify_yields(op.after, &inits, v)
}

impl Syntax for While {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let (mut arguments, inits) = if p.is_at("(") {
            p.assignments()?
        } else {
            Default::default()
        };
        p.expect(":")?;
        let signature = p.function_type()?;
        let inits = p.resolve_all(&inits, &signature.inputs)?;
        arguments
            .iter_mut()
            .zip(signature.inputs)
            .for_each(|(argument, ty)| argument.ty = ty);
        let before = p.region(arguments)?;
        p.expect("do")?;
        let op =
            Self::new(&inits, &signature.results).with_regions([before, p.region(Vec::new())?]);
        Ok(op.with_attributes(&p.attributes_with_keyword()?))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        let body = p.body();
        if !op.inits.is_empty() {
            p.text(" ");
            p.assignments(body.arguments(block(op.before, body)), &op.inits);
        }
        p.text(" : ");
        p.function_type(&body.types_of(&op.inits), &body.types_of(&op.results));
        p.text(" ");
        p.region(op.before, RegionStyle::Unlabelled);
        p.text(" do ");
        p.region(op.after, RegionStyle::Labelled);
        p.attributes_with_keyword(op, &[]);
    }
}
