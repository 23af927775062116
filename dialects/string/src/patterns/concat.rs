//! Concats with fewer pieces, and fewer concats.

use laminir::prelude::*;

use super::safepoints::{only_reader, unlist};
use crate::ops::MAX_FOLDED_BYTES;
use crate::*;

/// Any number of strings in a row.
pub fn joined(pieces: &[Value], rw: &mut Rewriter) -> Value {
    match pieces {
        [] => rw.value(Constant::new("")),
        [only] => *only,
        _ => rw.value(Concat::new(pieces)),
    }
}

pub fn merge_constant_pieces(op: &View<Concat>, rw: &mut Rewriter) -> Option<()> {
    // Each piece, with the constants that it is joined by.
    let mut runs: Vec<(Value, Vec<&str>)> = Vec::new();
    let mut length = 0;
    for &piece in op.pieces.iter() {
        match (
            rw.constant(piece).and_then(Attribute::as_str),
            runs.last_mut(),
        ) {
            (Some(""), _) => {}
            (Some(text), Some((_, run)))
                if !run.is_empty() && length + text.len() <= MAX_FOLDED_BYTES =>
            {
                length += text.len();
                run.push(text);
            }
            (text, _) => {
                length = text.map_or(0, str::len);
                runs.push((piece, text.into_iter().collect()));
            }
        }
    }
    require(runs.len() < op.pieces.len())?;
    let merged = |(piece, run): (Value, Vec<&str>)| {
        if run.len() < 2 {
            piece
        } else {
            rw.value(Constant::new(&run.concat()))
        }
    };
    let pieces: Vec<Value> = runs.into_iter().map(merged).collect();
    let text = joined(&pieces, rw);
    rw.replace(op, text)
}

pub fn flatten_concats(_: &WholeBody<Concat>, rw: &mut Rewriter) -> Option<()> {
    let is_inner = |op: &View<Concat>, body: &Body| {
        only_reader(op.result, body).is_some_and(|user| body.is::<Concat>(user))
    };
    let outermost: Vec<Op> = rw
        .walk(rw.root())
        .filter(|&op| rw.cast(op).is_some_and(|op| !is_inner(&op, rw)))
        .collect();
    let mut absorbed = Vec::new();
    for op in outermost {
        let mut pending = rw.operands(op).to_vec();
        let mut pieces = Vec::new();
        while let Some(piece) = pending.pop() {
            match rw.producer(piece).filter(|inner| is_inner(inner, rw)) {
                Some(inner) => {
                    pending.extend(inner.pieces.iter());
                    absorbed.push(piece);
                }
                None => pieces.push(piece),
            }
        }
        pieces.reverse();
        rw.update(op, rw.blueprint(op).with_operands(&pieces));
    }
    absorbed.first()?;
    unlist(&absorbed, rw);
    rw.erase_all(
        &absorbed
            .iter()
            .filter_map(|&text| rw.defining_op(text))
            .collect::<Vec<_>>(),
    );
    Some(())
}
