//! Bit casts in which neither width divides the other, as from `i24` to `i32`. LLVM 22 folds them
//! wrongly.

use laminir::prelude::*;
use laminir_arith::{ExtUI, OrI, ShLI};

use super::lanes::select;
use crate::layout::Layout;
use crate::shape::{lane_count, with_row_length};
use crate::*;

patterns! {
    pub PATTERNS;
    join_pieces;
}

pub(super) fn is_complex(op: Op, body: &Body) -> bool {
    body.cast::<BitCast>(op)
        .and_then(|op| piece_width(&op, body))
        .is_some()
}

/// The greatest width that divides the old and the new one, unless it is one of them.
fn piece_width(op: &BitCast, body: &Body) -> Option<u32> {
    let old = body.type_of(op.source).element().width()?;
    let new = body.type_of(op.result).element().width()?;
    let mut width = old;
    let mut rest = new;
    while rest != 0 {
        (width, rest) = (rest, width % rest);
    }
    (width < old.min(new)).then_some(width)
}

fn join_pieces(op: &View<BitCast>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.type_of(op.result);
    let width = piece_width(op, rw)?;
    let narrow = ty.with_element(Type::integer(width));
    let wide = ty.with_element(Type::integer(ty.element().width()?));
    let count = i64::from(ty.element().width()? / width);
    let pieces = rw.value(BitCast::new(
        op.source,
        with_row_length(narrow, |length| length.checked_mul(count))?,
    ));
    let joined = (0..count).fold(rw.integer(wide, 0), |joined, index| {
        let piece = select(
            pieces,
            &Layout::new(index, [(lane_count(ty), count)]),
            narrow,
            rw,
        );
        let extended = rw.value(ExtUI::new(piece, wide));
        let place = rw.integer(wide, index * i64::from(width));
        let moved = rw.folded(ShLI::new(extended, place));
        rw.folded(OrI::new(moved, joined))
    });
    rw.replace(op, BitCast::new(joined, ty))
}
