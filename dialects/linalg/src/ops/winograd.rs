//! The three transforms of a convolution by Winograd's minimal filtering algorithm (Lavin and Gray,
//! "Fast Algorithms for Convolutional Neural Networks").
//!
//! Each multiplies small matrices `X` by a constant one from both sides, as `M * X * transpose(M)`.
//! Along a dimension whose transformed size is 1, nothing is multiplied.

use std::ops::Range;

use laminir::prelude::*;
use laminir_tensor::DestinationStyle;

use super::{may_agree, shape_of, spell_shape};
use crate::WinogradSize;

/// One of Winograd's transforms. With `a = m + r - 1`, a transformed tile is `a` by `a`.
#[derive(Op)]
#[op(
    format = "attr-dict `fmr` `(` $fmr `)` `ins` `(` $input `:` type($input) `)`
               `outs` `(` $init `:` type($init) `)` `->` type($result)"
)]
#[op(traits(NoEffects), verify = verify_winograd, implements(DestinationStyle, Semantics))]
#[op(members(
    /// Transforms an FHWC filter into a tensor of shape `[a, a, C, F]`.
    WinogradFilter(name = "linalg.winograd_filter_transform"),
    /// Transforms overlapping tiles of an NHWC image into a tensor of shape
    /// `[a, a, rows of tiles, columns of tiles, N, C]`.
    WinogradInput(name = "linalg.winograd_input_transform"),
    /// Transforms a tensor of shape `[a, a, rows of tiles, columns of tiles, N, F]` back, and adds
    /// it to an NHWF init.
    WinogradOutput(name = "linalg.winograd_output_transform"),
))]
pub struct WinogradOp {
    /// What is transformed.
    pub input: Operand<RankedTensor>,
    /// It gives the result its shape.
    pub init: Operand<RankedTensor>,
    /// The sizes `m` and `r`.
    pub fmr: Prop<WinogradSize>,
    /// The outcome.
    pub result: Output<RankedTensor>,
}

impl DestinationStyle for WinogradOp {
    fn init_positions(&self) -> Range<usize> {
        1..2
    }
}

impl WinogradSize {
    /// `m`, the outputs that one tile gives along a dimension, and `r`, the size of the filter.
    pub fn sizes(self) -> (i64, i64) {
        match self {
            Self::F2x3 => (2, 3),
            Self::F4x3 => (4, 3),
            Self::F2x5 => (2, 5),
        }
    }

    /// The shape of the result of an op of this kind, or `None` if its input cannot have this shape.
    /// Of the `init`, only the dimensions that are not transformed count.
    pub(crate) fn result_shape(
        self,
        kind: OpKind,
        input: &[i64],
        init: &[i64],
    ) -> Option<Vec<i64>> {
        let (m, r) = self.sizes();
        let a = m + r - 1;
        match (input, init) {
            (&[f, h, w, c], _) if kind == WinogradFilter::kind() => {
                require([h, w] == [r, r] || [h, w] == [r, 1] || [h, w] == [1, r])?;
                let [h, w] = [h, w].map(|size| if size == r { a } else { 1 });
                Some(vec![h, w, c, f])
            }
            (&[n, h, w, c], &[tile_h, tile_w, ..]) if kind == WinogradInput::kind() => {
                let [h, w] = [(h, tile_h), (w, tile_w)].map(|sizes| match sizes {
                    (size, 1) => [1, size],
                    (DYNAMIC, _) => [a, DYNAMIC],
                    (size, _) => [a, (size - (r - 1)) / m],
                });
                Some(vec![h[0], w[0], h[1], w[1], n, c])
            }
            (&[tile_h, tile_w, rows, columns, n, f], _) if kind == WinogradOutput::kind() => {
                let [h, w] = [(tile_h, rows), (tile_w, columns)].map(|sizes| match sizes {
                    (DYNAMIC, _) | (_, DYNAMIC) => Some(DYNAMIC),
                    (1, count) => Some(count),
                    (tile, count) => count.checked_mul(m).filter(|_| tile == a),
                });
                Some(vec![n, h?, w?, f])
            }
            _ => None,
        }
    }
}

fn verify_winograd(op: &View<WinogradOp>, v: &Verifier) -> Result {
    let [input, init] = [op.input, op.init].map(|operand| v.type_of(operand));
    ensure!(
        v,
        input.element() == init.element(),
        "cannot change the element type"
    );
    let shape = shape_of(op.init, v);
    let Some(expected) = op
        .fmr
        .result_shape(v.kind(op.id), shape_of(op.input, v), shape)
    else {
        return Err(v.error(format_args!(
            "cannot transform {input} into {init} with {}",
            op.fmr
        )));
    };
    ensure!(
        v,
        may_agree(&expected, shape),
        "needs its init to have the shape {}, but it is {init}",
        spell_shape(&expected)
    );
    Ok(())
}
