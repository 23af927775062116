//! Building loops and conditionals, with a closure for each region.
//!
//! Values go in and out as any [`ValueList`], and a closure may fail: see [`Yielded`].

use std::ops::Range;

use laminir::prelude::*;
use laminir::{ValueList, Yielded};

use crate::{Condition, For, If, While, Yield};

impl For {
    /// Builds a loop over `range`, of numbers or [`Mixed`] indices, in steps of 1. `body` is given
    /// the counter and the carried values, and returns the next ones. The last ones are returned.
    pub fn build<L: ValueList, R: Yielded<Values = L>>(
        rw: &mut Rewriter,
        range: Range<impl Into<Mixed>>,
        inits: L,
        body: impl FnOnce(&mut Rewriter, Value, L) -> R,
    ) -> R::Wrapped<L> {
        let lower = rw.index_value(range.start.into());
        let upper = rw.index_value(range.end.into());
        let step = rw.index(1);
        Self::build_with_step(rw, lower..upper, step, inits, body)
    }

    /// As [`build`](Self::build), with bounds and a step of any one integer type.
    pub fn build_with_step<L: ValueList, R: Yielded<Values = L>>(
        rw: &mut Rewriter,
        range: Range<Value>,
        step: Value,
        inits: L,
        body: impl FnOnce(&mut Rewriter, Value, L) -> R,
    ) -> R::Wrapped<L> {
        let inits = inits.to_values();
        let types = rw.types_of(&inits);
        let op = rw.build(Self::new(range.start, range.end, step, &inits, &types));

        let filled = rw.yielding_block(
            rw.regions(op)[0],
            &[&[rw.type_of(step)], &types[..]].concat(),
            |rw, arguments| body(rw, arguments[0], L::from_values(&arguments[1..])),
            Yield::new,
        );
        R::wrap(filled.map(|_| L::from_values(rw.results(op))))
    }
}

impl If {
    /// Builds a conditional with two branches, and returns its results, which have the types that
    /// `then` yields.
    pub fn build<R: Yielded>(
        rw: &mut Rewriter,
        condition: Value,
        then: impl FnOnce(&mut Rewriter) -> R,
        otherwise: impl FnOnce(&mut Rewriter) -> R,
    ) -> R::Wrapped<R::Values> {
        let op = rw.build(Self::new(condition, &[]));
        let filled = fill_branch(rw, op, 0, then)
            .and_then(|types| fill_branch(rw, op, 1, otherwise).map(|_| types));
        R::wrap(filled.map(|types| give_results(rw, op, &types)))
    }

    /// As [`build`](Self::build), with one closure that is called with `true` and then with
    /// `false`. Unlike two closures, it can borrow the state of a front end mutably.
    pub fn build_branches<R: Yielded>(
        rw: &mut Rewriter,
        condition: Value,
        branch: impl FnMut(&mut Rewriter, bool) -> R,
    ) -> R::Wrapped<R::Values> {
        let branch = std::cell::RefCell::new(branch);
        Self::build(
            rw,
            condition,
            |rw| branch.borrow_mut()(rw, true),
            |rw| branch.borrow_mut()(rw, false),
        )
    }

    /// Builds a conditional with no `else` and no results.
    pub fn build_then<R: Yielded<Values = ()>>(
        rw: &mut Rewriter,
        condition: Value,
        then: impl FnOnce(&mut Rewriter) -> R,
    ) -> R::Wrapped<()> {
        let op = rw.build(Self::new(condition, &[]));
        R::wrap(fill_branch(rw, op, 0, then).map(drop))
    }
}

fn fill_branch<R: Yielded>(
    rw: &mut Rewriter,
    op: Op,
    index: usize,
    fill: impl FnOnce(&mut Rewriter) -> R,
) -> Result<Vec<Type>, R::Failure> {
    rw.yielding_block(rw.regions(op)[index], &[], |rw, _| fill(rw), Yield::new)
}

impl While {
    /// Builds a loop that starts with `inits`. `before` is given the carried values, and returns the
    /// condition and the values to go on with. While the condition holds, `after` makes the next
    /// carried values of those. Once it fails, they are the results.
    pub fn build<L, M, Before, After>(
        rw: &mut Rewriter,
        inits: L,
        before: impl FnOnce(&mut Rewriter, L) -> Before,
        after: impl FnOnce(&mut Rewriter, M) -> After,
    ) -> After::Wrapped<M>
    where
        L: ValueList,
        M: ValueList,
        Before: Yielded<Values = (Value, M)>,
        After: Yielded<Values = L, Failure = Before::Failure>,
    {
        let inits = inits.to_values();
        let op = rw.build(Self::new(&inits, &[]));

        let tested = rw.yielding_block(
            rw.regions(op)[0],
            &rw.types_of(&inits),
            |rw, carried| before(rw, L::from_values(carried)),
            |values| Condition::new(values[0], &values[1..]),
        );
        After::wrap(tested.and_then(|types| {
            let passed_types = &types[1..];
            rw.yielding_block(
                rw.regions(op)[1],
                passed_types,
                |rw, passed| after(rw, M::from_values(passed)),
                Yield::new,
            )?;
            Ok(give_results(rw, op, passed_types))
        }))
    }
}

/// Replaces `op`, which was built before its result types were known, and returns the results.
fn give_results<L: ValueList>(rw: &mut Rewriter, op: Op, types: &[Type]) -> L {
    if types.is_empty() {
        return L::from_values(&[]);
    }
    let typed = rw.rebuild(op, rw.blueprint(op).with_result_types(types));
    rw.erase(op);
    L::from_values(rw.results(typed))
}
