//! `--buffer-deallocation-simplification`: a `bufferization.dealloc` compares only the buffers that may
//! or may not be the same.
//!
//! ```mlir
//! %kept = bufferization.dealloc (%a, %b : ...) if (%c, %d) retain (%view_of_a : ...)
//! // becomes, if %a and %b are two allocations, with %c for %kept:
//! bufferization.dealloc (%b : ...) if (%d)
//! ```

use laminir::prelude::*;
use laminir_arith::OrI;
use laminir_bufferization::Dealloc;

use crate::deallocation::viewed;
use crate::functions::entry;

/// Splits and shortens each `bufferization.dealloc`, as far as its buffers are known to be the same or
/// to differ.
#[derive(Default)]
pub struct SimplifyDeallocations;

impl Pass for SimplifyDeallocations {
    const NAME: &str = "buffer-deallocation-simplification";
    const SUMMARY: &str = "Drop the comparisons of bufferization.dealloc whose outcome is known";

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&Greedy::new(&SIMPLIFY))
    }
}

patterns! {
    SIMPLIFY;
    /// A buffer whose relation to all the others is known is dealt with alone.
    settle_one;
}

/// Whether the two are views of one allocation, if that is known.
fn are_same(a: Value, b: Value, body: &Body) -> Option<bool> {
    let bases = [a, b].map(|view| {
        std::iter::successors(Some(view), |&it| viewed(it, body))
            .last()
            .unwrap_or(view)
    });
    let is_argument =
        |value| body.defining_op(value).is_none() && body.defining_block(value) == entry(body);
    let is_new = bases.map(|base| body.is_allocation(base));
    let differ =
        is_new[0] && (is_new[1] || is_argument(bases[1])) || is_new[1] && is_argument(bases[0]);
    if bases[0] == bases[1] {
        Some(true)
    } else {
        differ.then_some(false)
    }
}

fn settle_one(op: &View<Dealloc>, rw: &mut Rewriter) -> Option<()> {
    require(op.memrefs.len() + op.retained.len() > 1)?;
    let (number, is_retained) = (0..op.memrefs.len()).find_map(|number| {
        let buffer = op.memrefs[number];
        let is_retained: Vec<bool> = op
            .retained
            .iter()
            .map(|&other| are_same(buffer, other, rw))
            .collect::<Option<_>>()?;
        let mut others = (0..op.memrefs.len()).filter(|&other| other != number);
        let is_alone = others.all(|other| are_same(buffer, op.memrefs[other], rw) == Some(false));
        (is_alone || is_retained.contains(&true)).then_some((number, is_retained))
    })?;

    let mut memrefs = op.memrefs.to_vec();
    let mut conditions = op.conditions.to_vec();
    let buffer = memrefs.remove(number);
    let condition = conditions.remove(number);
    let mut results = if memrefs.is_empty() {
        op.retained
            .iter()
            .map(|_| rw.literal(Attribute::bool(false)))
            .collect()
    } else {
        let rest = rw.build(Dealloc::new(&memrefs, &conditions, &op.retained));
        rw.results(rest).to_vec()
    };
    if !is_retained.contains(&true) {
        rw.build(Dealloc::new(&[buffer], &[condition], &[]));
    }
    for (result, _) in results
        .iter_mut()
        .zip(is_retained)
        .filter(|(_, is_same)| *is_same)
    {
        *result = rw.folded(OrI::new(condition, *result));
    }
    rw.replace(op, results)
}
