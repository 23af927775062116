//! A string that is extended on the chance that it will be needed. These patterns end the life of
//! the shorter string where the longer one is made, so that a loop can append in place.

use laminir::prelude::*;
use laminir_arith::Select;

use super::safepoints::{only_reader, unlist};
use crate::*;

/// `c ? s + a : s` is `s + (c ? a : "")`, and `c ? s + a : s + b` is `s + (c ? a : b)`.
pub fn selected_concat(op: &View<Select>, rw: &mut Rewriter) -> Option<()> {
    require(Str::admits(rw.type_of(op.result)))?;
    let pieces = |side: Value| {
        let concat = rw
            .producer::<Concat>(side)
            .filter(|_| only_reader(side, rw).is_some());
        concat.map_or(vec![side], |concat| concat.pieces.to_vec())
    };
    let if_true = pieces(op.if_true);
    let if_false = pieces(op.if_false);
    require(if_true[0] == if_false[0])?;
    let empty = rw.value(Constant::new(""));
    let mut pieces = vec![if_true[0]];
    for index in 1..if_true.len().max(if_false.len()) {
        let [a, b] = [&if_true, &if_false].map(|side| side.get(index).copied().unwrap_or(empty));
        pieces.push(rw.value(Select::new(op.condition, a, b)));
    }
    let text = super::concat::joined(&pieces, rw);
    rw.replace(op, text)
}

/// A concat that only one side of a conditional reads moves there.
pub fn sink_concat(op: &View<Concat>, rw: &mut Rewriter) -> Option<()> {
    let reader = only_reader(op.result, rw)?;
    let is_beside = |around| rw.block_of(around) == rw.block_of(op.id);
    let inside = std::iter::successors(Some(reader), |&op| rw.parent_op(op))
        .take_while(|&op| !is_beside(op))
        .find(|&op| rw.parent_op(op).is_some_and(is_beside))?;
    require(rw.is_conditional(rw.parent_op(inside)?))?;
    let entry = rw.entry(rw.parent_region(inside)?)?;
    unlist(&[op.result], rw);
    rw.move_op(op, InsertPoint::Start(entry));
    Some(())
}
