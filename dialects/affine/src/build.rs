//! Building loops with a closure for the body, and accesses at plain subscripts.
//!
//! Values go in and out as any [`ValueList`], and a closure may fail: see [`Yielded`].

use std::ops::Range;

use laminir::prelude::*;
use laminir::{ValueList, Yielded};

use crate::{For, Load, Store, Yield, is_symbol};

impl For {
    /// Builds a loop over `range`, of numbers or [`Mixed`] indices, in steps of 1. `body` is given
    /// the induction variable and the carried values, and returns the next ones. The last ones are
    /// returned.
    pub fn build<L: ValueList, R: Yielded<Values = L>>(
        rw: &mut Rewriter,
        range: Range<impl Into<Mixed>>,
        inits: L,
        body: impl FnOnce(&mut Rewriter, Value, L) -> R,
    ) -> R::Wrapped<L> {
        Self::build_with_step(rw, range, 1, inits, body)
    }

    /// As [`build`](Self::build), with any positive step.
    pub fn build_with_step<L: ValueList, R: Yielded<Values = L>>(
        rw: &mut Rewriter,
        range: Range<impl Into<Mixed>>,
        step: i64,
        inits: L,
        body: impl FnOnce(&mut Rewriter, Value, L) -> R,
    ) -> R::Wrapped<L> {
        let inits = inits.to_values();
        let types = rw.types_of(&inits);
        let op = empty_loop(rw, range.start.into()..range.end.into(), step, &inits);

        let filled = rw.yielding_block(
            rw.regions(op)[0],
            &[&[Type::INDEX], &types[..]].concat(),
            |rw, arguments| body(rw, arguments[0], L::from_values(&arguments[1..])),
            Yield::new,
        );
        R::wrap(filled.map(|_| L::from_values(rw.results(op))))
    }

    /// Builds one loop from 0 to each of `sizes`, the first outermost. `body` is given their
    /// induction variables. With no sizes it builds in place, once.
    ///
    /// Panics if a size is [`DYNAMIC`]: pass the value of that size instead.
    pub fn build_nest<R: Yielded<Values = ()>>(
        rw: &mut Rewriter,
        sizes: &[impl Into<Mixed> + Copy],
        body: impl FnOnce(&mut Rewriter, &[Value]) -> R,
    ) -> R {
        rw.at(rw.insertion_point(), |rw| {
            let mut variables = Vec::new();
            for &size in sizes {
                let size = size.into();
                assert!(
                    size != Mixed::Static(DYNAMIC),
                    "a loop over a dynamic size needs its value, such as that of a `memref.dim`"
                );
                let op = empty_loop(rw, Mixed::Static(0)..size, 1, &[]);
                let end = rw.block(rw.regions(op)[0], &[Type::INDEX], |rw, arguments| {
                    variables.push(arguments[0]);
                    rw.build(Yield::new(&[]))
                });
                rw.go_to(InsertPoint::Before(end));
            }
            body(rw, &variables)
        })
    }
}

/// Builds a loop with no block. A bound is a symbol where it may be one, and otherwise a dimension.
fn empty_loop(rw: &mut Rewriter, range: Range<Mixed>, step: i64, inits: &[Value]) -> Op {
    let types = rw.types_of(inits);
    let with_bounds = |[lower, upper]: [LoopBound; 2]| {
        For::new(
            &lower.map,
            &lower.operands,
            &upper.map,
            &upper.operands,
            step,
            inits,
            &types,
        )
    };
    let mut bounds = [range.start, range.end].map(LoopBound::from);
    let op = rw.build(with_bounds(bounds.clone()));

    // What may be a symbol depends on where the loop is.
    for bound in &mut bounds {
        if bound
            .operands
            .iter()
            .any(|&value| !is_symbol(rw, op, value))
        {
            bound.map = identity(1);
        }
    }
    rw.update(op, with_bounds(bounds));
    op
}

impl Load {
    /// A load of `memref[indices]`.
    pub fn element(memref: Value, indices: &[Value]) -> NewOp<Self> {
        Self::new(memref, &identity(indices.len()), indices)
    }
}

impl Store {
    /// A store of `value` to `memref[indices]`.
    pub fn element(value: Value, memref: Value, indices: &[Value]) -> NewOp<Self> {
        Self::new(value, memref, &identity(indices.len()), indices)
    }
}

fn identity(rank: usize) -> AffineMap {
    let rank = rank as u32;
    AffineMap::new(rank, 0, (0..rank).map(AffineExpr::dim))
}
