//! A parallel loop as a nest of ordinary ones.
//!
//! ```mlir
//! affine.parallel (%i, %j) = (0, 0) to (%n, 8) {        affine.for %i = 0 to %n {
//!   ...                                           ==>     affine.for %j = 0 to 8 {
//! }                                                         ...
//! ```

use laminir::prelude::*;

use super::lower::{cast, identities};
use crate::{For, Parallel, Yield};

/// Replaces `op` with an `affine.for` for each of its induction variables.
pub fn make_sequential(op: &View<Parallel>, rw: &mut Rewriter) -> Option<()> {
    rw.focus(op);
    let inits = identities(op, rw)?;
    let results = if op.steps.is_empty() {
        // It runs once, and then frees its stack memory as a loop does.
        For::build(rw, 0..1, inits, |rw, _, carried| {
            iteration(op, &[], &carried, rw)
        })?
    } else {
        nest(op, &[], &inits, rw)?
    };
    let results: Vec<Value> = std::iter::zip(results, &op.results)
        .map(|(new, &old)| cast(new, rw.type_of(old), rw))
        .collect();
    rw.replace(op, results)
}

/// Builds the loops inside those that have the `variables`, and returns their results.
fn nest(
    op: &View<Parallel>,
    variables: &[Value],
    inits: &[Value],
    rw: &mut Rewriter,
) -> Option<Vec<Value>> {
    let level = variables.len();
    let Some((lower, upper)) = op.bounds().nth(level) else {
        return iteration(op, variables, inits, rw);
    };
    let (lower_operands, upper_operands) = op.bound_operands();
    let step = op.steps[level];
    let types = rw.types_of(inits);
    let new = For::new(
        &lower,
        lower_operands,
        &upper,
        upper_operands,
        step,
        inits,
        &types,
    );
    let new = rw.build(new);

    let argument_types = [&[Type::INDEX], &types[..]].concat();
    rw.block(rw.regions(new)[0], &argument_types, |rw, arguments| {
        let (variable, carried) = arguments.split_at(1);
        let next = nest(op, &[variables, variable].concat(), carried, rw)?;
        Some(rw.build(Yield::new(&next)))
    })?;
    Some(rw.results(new).to_vec())
}

/// Moves the body of `op` to the insertion point, and combines what it yields with `carried`.
fn iteration(
    op: &View<Parallel>,
    variables: &[Value],
    carried: &[Value],
    rw: &mut Rewriter,
) -> Option<Vec<Value>> {
    let yielded = rw.splice_block(rw.entry(op.body)?, rw.insertion_point(), variables);
    let mut next = Vec::new();
    for ((kind, &so_far), term) in op.reductions.iter().zip(carried).zip(yielded) {
        let term = cast(term, rw.type_of(so_far), rw);
        next.push(rw.value(kind.op(so_far, term)?));
    }
    Some(next)
}
