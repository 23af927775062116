//! `scf.parallel` and its reductions.

use laminir::prelude::*;

use super::{block, terminator};

/// A nest of loops whose iterations may run in any order, or at once.
#[derive(Op)]
#[op(name = "scf.parallel", terminator = Reduce)]
#[op(traits(RecursiveEffects, AllocationScope), verify = verify_parallel)]
#[op(format = "custom<InductionVariables>(arguments($body))
               `=` `(` $lower `)` `to` ` ` `(` $upper `)` `step` ` ` `(` $steps `)`
               (`init` ` ` `(` $inits^ `)`)?
               (`->` custom<ReducedTypes>(type($results), type($inits))^)?
               custom<ParallelBody>(arguments($body), $body) attr-dict")]
#[op(implements(Semantics, LoopLike))]
pub struct Parallel {
    /// The first value of each counter.
    pub lower: Vec<Operand<Index>>,
    /// The bound that each counter stays below.
    pub upper: Vec<Operand<Index>>,
    /// The positive step of each counter.
    pub steps: Vec<Operand<Index>>,
    /// What each reduction starts from.
    pub inits: Vec<Operand>,
    /// One block, whose arguments are the counters.
    #[op(needs_block)]
    pub body: Region,
    /// What each reduction ends with.
    pub results: Vec<Output>,
}

impl Parallel {
    /// Moves the body to where `rw` builds, as one iteration. Returns `partial` combined with what
    /// that gives.
    pub(crate) fn inline_iteration(
        &self,
        counters: &[Value],
        partial: &[Value],
        rw: &mut Rewriter,
    ) -> Vec<Value> {
        let reduce = terminator(self.body, rw);
        rw.inline_block(block(self.body, rw), rw.insertion_point(), counters);
        let combine = |(index, &so_far): (usize, &Value)| {
            let block = block(rw.regions(reduce)[index], rw);
            let contribution = rw.operands(reduce)[index];
            rw.splice_block(block, InsertPoint::Before(reduce), &[so_far, contribution])[0]
        };
        let combined = partial.iter().enumerate().map(combine).collect();
        rw.erase(reduce);
        combined
    }
}

fn verify_parallel(op: &View<Parallel>, v: &Verifier) -> Result {
    let rank = op.steps.len();
    ensure!(v, rank > 0, "needs at least one counter");
    ensure!(
        v,
        op.lower.len() == rank && op.upper.len() == rank,
        "needs as many lower and upper bounds as steps"
    );
    v.expect_types(
        "the arguments of its block",
        v.arguments(block(op.body, v)),
        &vec![Type::INDEX; rank],
    )?;
    let types = v.types_of(&op.results);
    v.expect_types("its initial values", &op.inits, &types)?;
    v.expect_types(
        "what it reduces",
        v.operands(terminator(op.body, v)),
        &types,
    )
}

/// The types of the results, which are also those of the initial values.
struct ReducedTypes;

impl ReducedTypes {
    fn parse(p: &mut OpParser) -> Result<(Vec<Type>, Vec<Type>)> {
        let types = p.result_types()?;
        Ok((types.clone(), types))
    }

    fn print(p: &mut OpPrinter, results: &[Type], _: &[Type]) {
        p.result_types(results);
    }
}

/// The body. Text may leave out an empty `scf.reduce`, but it is always written.
struct ParallelBody;

impl ParallelBody {
    fn parse(p: &mut OpParser, counters: &[Argument]) -> Result<Region> {
        p.terminated_region(counters.to_vec())
    }

    fn print(p: &mut OpPrinter, _: &[Value], body: Region) {
        p.region(body, RegionStyle::Terminated);
    }
}

/// Ends the body of `scf.parallel`, and says how its values combine with those of the other
/// iterations.
#[derive(Op)]
#[op(
    name = "scf.reduce",
    format = "(`(` $values^ `:` type($values) `)`)? $reductions attr-dict"
)]
#[op(traits(Terminator, RecursiveEffects, SingleBlock), parent(Parallel), verify = verify_reduce)]
pub struct Reduce {
    /// What this iteration contributes.
    pub values: Vec<Operand>,
    /// For each value, a block that combines its two arguments.
    #[op(needs_block)]
    pub reductions: Vec<Region>,
}

fn verify_reduce(op: &View<Reduce>, v: &Verifier) -> Result {
    ensure!(
        v,
        op.values.len() == op.reductions.len(),
        "needs a region for each of its {} values",
        op.values.len()
    );
    for (&value, &region) in op.values.iter().zip(&op.reductions) {
        let ty = v.type_of(value);
        let last = terminator(region, v);
        v.expect_types(
            "the arguments of a reduction",
            v.arguments(block(region, v)),
            &[ty; 2],
        )?;
        ensure!(
            v,
            v.is::<ReduceReturn>(last),
            "needs each region to end in 'scf.reduce.return'"
        );
        v.expect_types("what a reduction returns", v.operands(last), &[ty])?;
    }
    Ok(())
}

/// Ends a region of `scf.reduce`.
#[derive(Op)]
#[op(
    name = "scf.reduce.return",
    format = "$value attr-dict `:` type($value)",
    traits(Pure, Terminator),
    parent(Reduce)
)]
pub struct ReduceReturn {
    /// The combination of the region's arguments.
    pub value: Operand,
}
