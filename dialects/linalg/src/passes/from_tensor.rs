//! `--convert-tensor-to-linalg`.
//!
//! ```mlir
//! %p = tensor.pad %t low[1] high[2] { ... tensor.yield %x : f32 } : tensor<4xf32> to tensor<7xf32>
//! ```
//! becomes
//! ```mlir
//! %filled = linalg.fill ins(%x : f32) outs(%empty : tensor<7xf32>) -> tensor<7xf32>
//! %p = tensor.insert_slice %t into %filled[1] [4] [1] : tensor<4xf32> into tensor<7xf32>
//! ```

use laminir::TypeKind;
use laminir::prelude::*;
use laminir_tensor::{Empty, InsertSlice, Pad, Slice, sizes_of, sum_of};

use crate::edit::fill;

/// Turns each `tensor.pad` by one value into a fill and an insertion.
///
/// One whose region computes each element stays: that may fail at the indices of the source.
#[derive(Default)]
pub struct ConvertTensor;

impl Pass for ConvertTensor {
    const NAME: &str = "convert-tensor-to-linalg";
    const SUMMARY: &str = "Turn tensor.pad into linalg.fill and tensor.insert_slice";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&Conversion::new(&PATTERNS).legal_if::<Pad>(|op, body| !is_plain(op, body)))
    }
}

patterns! {
    PATTERNS;
    fill_and_insert;
}

fn is_plain(op: &Pad, body: &Body) -> bool {
    let has_encoding =
        |value| (body.type_of(value).as_tensor()).is_some_and(|ty| ty.encoding.is_some());
    let element = body.type_of(op.source).element();
    op.constant_padding(body).is_some()
        && (element.width().is_some() || matches!(element.kind(), TypeKind::Complex(_)))
        && fits(op, body)
        && !has_encoding(op.source)
        && !has_encoding(op.result)
}

fn fill_and_insert(op: &View<Pad>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.type_of(op.result);
    let padding = rw.materialize(op.constant_padding(rw)?, ty.element())?;
    let [low, high] = op.amounts();
    let inner = sizes_of(rw, op.source);

    let mut dynamic_sizes = Vec::new();
    for (dimension, &size) in ty.shape()?.iter().enumerate() {
        if size == DYNAMIC {
            let sum = sum_of(rw, &[low[dimension], inner[dimension], high[dimension]]);
            dynamic_sizes.push(rw.index_value(sum));
        }
    }
    let empty = rw.value(Empty::new(&dynamic_sizes, ty));
    let filled = fill(rw, padding, empty);
    rw.replace(
        op,
        InsertSlice::with_slice(op.source, filled, &Slice::new(low, inner)),
    )
}

/// Whether the static numbers put the source inside the result, as an insertion must.
fn fits(op: &Pad, body: &Body) -> bool {
    let [inner, outer] =
        [op.source, op.result].map(|it| body.type_of(it).shape().unwrap_or_default());
    (0..inner.len()).all(|at| {
        let offset = op.static_low[at];
        let end = offset.max(0).saturating_add(inner[at].max(1));
        (offset == DYNAMIC || offset >= 0) && (outer[at] == DYNAMIC || end <= outer[at])
    })
}
