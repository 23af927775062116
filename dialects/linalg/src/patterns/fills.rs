//! What is made of a filled tensor holds the same scalar everywhere.

use laminir::prelude::*;
use laminir_tensor as tensor;

use crate::edit::{fill, filled_with, replace_casting};
use crate::{Broadcast, CopyElements, Fill, Pack, Transpose};

patterns! {
    pub PATTERNS;
    /// An element of a filled tensor is its scalar.
    extract_of_fill;
    /// A copy of a filled tensor is a fill, and a copy into one does not need the fill.
    copy_and_fill;
    /// The transposition of a filled tensor is a fill.
    transpose_of_fill;
    /// The broadcast of a filled tensor is a fill.
    broadcast_of_fill;
    /// A filled tensor that is packed with the same padding is a fill.
    pack_of_fill;
    /// A filled tensor is expanded before it is filled.
    reshape_of_fill::<tensor::ExpandShape>;
    /// A filled tensor is collapsed before it is filled.
    reshape_of_fill::<tensor::CollapseShape>;
    /// Tensors that are filled alike are concatenated before they are filled.
    concat_of_fills;
    /// A filled tensor that is padded with the same scalar is a larger fill.
    pad_of_fill;
    /// Padding is not inserted where a fill has put the same scalar.
    insert_pad_into_fill;
}

fn is_same_scalar(a: impl Into<Fold>, b: Value, body: &Body) -> bool {
    let resolved = |fold| match fold {
        Fold::Value(value) => body.constant(value).map_or(fold, Fold::from),
        constant => constant,
    };
    resolved(a.into()) == resolved(b.into())
}

/// Replaces `op` by a fill of `init`, if its `input` is a filled tensor.
fn fill_instead(op: Op, input: Value, init: Value, rw: &mut Rewriter) -> Option<()> {
    let scalar = filled_with(input, rw)?;
    require(rw.type_of(scalar) == rw.type_of(init).element())?;
    let filled = fill(rw, scalar, init);
    rw.replace(op, filled)
}

fn extract_of_fill(op: &View<tensor::Extract>, rw: &mut Rewriter) -> Option<()> {
    rw.replace(op, filled_with(op.tensor, rw)?)
}

fn copy_and_fill(op: &View<CopyElements>, rw: &mut Rewriter) -> Option<()> {
    fill_instead(op.id, op.inputs[0], op.inits[0], rw).or_else(|| {
        let unfilled = rw.producer::<Fill>(op.inits[0])?.inits[0];
        rw.set(op, CopyElements::INITS, &[unfilled])
    })
}

fn transpose_of_fill(op: &View<Transpose>, rw: &mut Rewriter) -> Option<()> {
    fill_instead(op.id, op.input, op.init, rw)
}

fn broadcast_of_fill(op: &View<Broadcast>, rw: &mut Rewriter) -> Option<()> {
    fill_instead(op.id, op.input, op.init, rw)
}

fn pack_of_fill(op: &View<Pack>, rw: &mut Rewriter) -> Option<()> {
    let scalar = filled_with(op.source, rw)?;
    require(
        op.padding
            .is_none_or(|padding| is_same_scalar(padding, scalar, rw)),
    )?;
    fill_instead(op.id, op.source, op.init, rw)
}

fn reshape_of_fill<T>(op: &View<T>, rw: &mut Rewriter) -> Option<()> {
    let source = rw.producer::<Fill>(rw.operands(op.id)[0])?;
    let mut operands = rw.operands(op.id).to_vec();
    operands[0] = source.inits[0];
    let reshaped = rw.value(rw.blueprint(op.id).with_operands(&operands));
    let filled = fill(rw, source.inputs[0], reshaped);
    rw.replace(op, filled)
}

fn concat_of_fills(op: &View<tensor::Concat>, rw: &mut Rewriter) -> Option<()> {
    let scalar = filled_with(*op.inputs.first()?, rw)?;
    let mut inits = Vec::new();
    for &input in &op.inputs {
        let part = rw.producer::<Fill>(input)?;
        require(is_same_scalar(part.inputs[0], scalar, rw))?;
        inits.push(part.inits[0]);
    }
    let joined = rw.value(rw.copy_of(op).with(tensor::Concat::INPUTS, &inits));
    let filled = fill(rw, scalar, joined);
    rw.replace(op, filled)
}

fn pad_of_fill(op: &View<tensor::Pad>, rw: &mut Rewriter) -> Option<()> {
    let scalar = filled_with(op.source, rw)?;
    require(!op.nofold && is_same_scalar(op.constant_padding(rw)?, scalar, rw))?;
    let ty = rw
        .type_of(op.result)
        .as_tensor()
        .filter(|ty| ty.encoding.is_none())?;

    let mut sizes = Vec::new();
    for dimension in 0..ty.shape.len() {
        let size = tensor::size_from_operands(rw, op.result, dimension)?;
        require(size.as_static().is_none_or(|size| size >= 0))?;
        sizes.push(size);
    }
    let empty = rw.value(tensor::Empty::with_sizes(&sizes, ty.element));
    let filled = fill(rw, scalar, empty);
    replace_casting(rw, op.id, &[filled])
}

/// How many insertions into other places may lie between a fill and the insertion of padding.
const MAX_INSERTIONS: usize = 64;

fn insert_pad_into_fill(op: &View<tensor::InsertSlice>, rw: &mut Rewriter) -> Option<()> {
    let pad = rw.producer::<tensor::Pad>(op.source)?;
    let slice = op.slice();
    require(!pad.nofold && rw.type_of(op.source).rank() == Some(slice.sizes.len()))?;
    require(slice.has_unit_strides(rw))?;

    let before = |&dest: &Value| {
        let earlier = rw.producer::<tensor::InsertSlice>(dest)?;
        earlier
            .slice()
            .is_disjoint(&slice, rw)
            .then_some(earlier.dest)
    };
    let base = std::iter::successors(Some(op.dest), before)
        .take(MAX_INSERTIONS)
        .last()?;
    require(is_same_scalar(
        pad.constant_padding(rw)?,
        filled_with(base, rw)?,
        rw,
    ))?;

    let [low, _] = pad.amounts();
    let shift = |(&offset, low)| tensor::sum_of(rw, &[offset, low]);
    let offsets: Vec<Mixed> = slice.offsets.iter().zip(low).map(shift).collect();
    let inner = tensor::Slice::new(offsets, tensor::sizes_of(rw, pad.source));
    require(!inner.leaves(rw.type_of(op.dest).shape()?))?;
    rw.replace(
        op,
        tensor::InsertSlice::with_slice(pad.source, op.dest, &inner),
    )
}
