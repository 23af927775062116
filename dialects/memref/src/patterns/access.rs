//! Reads whose outcome is known, and writes that change nothing.

use laminir::prelude::*;

use crate::*;

patterns! {
    pub PATTERNS;
    /// A load from a constant global of one repeated value is that value.
    load_of_splat;
    /// A copy onto itself, or of no elements, goes.
    idle_copy;
}

fn load_of_splat(op: &View<Load>, rw: &mut Rewriter) -> Option<()> {
    let (body, found) = rw.symbol(op, rw.producer::<GetGlobal>(op.memref)?.name)?;
    let global = body
        .cast::<Global>(found)
        .filter(|global| global.constant)?;
    let element = global
        .initial_value?
        .as_dense()
        .filter(|elements| elements.is_splat())?
        .element(0)?;
    rw.replace(op, element)
}

fn idle_copy(op: &View<MemCopy>, rw: &mut Rewriter) -> Option<()> {
    let is_empty = |buffer| {
        rw.type_of(buffer)
            .shape()
            .is_some_and(|shape| shape.contains(&0))
    };
    require(op.source == op.target || is_empty(op.source) || is_empty(op.target))?;
    rw.erase(op)
}
