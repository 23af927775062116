//! `scf.while` and `scf.condition`.

use laminir::prelude::*;

use super::{Yield, block, terminator, verify_yields};

/// A loop of two regions: the first decides whether to go on, and the second prepares the next
/// round.
#[derive(Op)]
#[op(name = "scf.while", traits(RecursiveEffects, SingleBlock), verify = verify)]
#[op(format = "(custom<Assignments>($inits, arguments($before))^)?
               `:` functional-type($inits, $results)
               `` custom<ArgumentTypes>(ref(type($inits)), arguments($before))
               $before `do` $after attr-dict-with-keyword")]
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

/// `(%argument = %initial, ...)`
struct Assignments;

impl Assignments {
    fn is_next(p: &OpParser) -> bool {
        p.is_at("(")
    }

    fn parse(p: &mut OpParser, arguments: &mut Vec<Argument>) -> Result<Vec<ValueUse>> {
        let (declared, inits) = p.assignments()?;
        arguments.extend(declared);
        Ok(inits)
    }

    fn print(p: &mut OpPrinter, inits: &[Value], arguments: &[Value]) {
        p.assignments(arguments, inits);
    }
}

/// No text: it gives the arguments the types of their initial values, which come after them.
struct ArgumentTypes;

impl ArgumentTypes {
    fn parse(p: &mut OpParser, types: &[Type], arguments: &mut [Argument]) -> Result {
        if types.len() != arguments.len() {
            let values = arguments.len();
            return Err(p.error(format_args!(
                "there are {values} values here, but {} types",
                types.len()
            )));
        }
        for (argument, &ty) in arguments.iter_mut().zip(types) {
            argument.ty = ty;
        }
        Ok(())
    }

    fn print(_: &mut OpPrinter, _: &[Type], _: &[Value]) {}
}
