//! Padding and concatenation.

use laminir::prelude::*;

use super::{most_known, replace_as, with_constants, with_shape};
use crate::*;

patterns! {
    pub PATTERNS;
    /// Padding by nothing is the source.
    idle_pad;
    /// Puts into the type what constant amounts, and the source from before a cast, tell.
    refine_pad;
    /// A padded tensor gets the sizes that a cast claims for it.
    cast_of_pad;
    /// Padding twice with one value is padding once.
    pad_twice;
    /// Slicing and padding in some dimensions, and then in others, is done at once.
    orthogonal_pads;
    /// Inputs that have no elements to add go.
    concat_of_nothing;
    /// Puts into the type what the inputs from before casts tell.
    refine_concat;
}

fn is_zero(amount: &Mixed, body: &Body) -> bool {
    amount.folded(body) == Mixed::Static(0)
}

fn idle_pad(op: &View<Pad>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.type_of(op.result);
    let keeps_shape = rw.type_of(op.source) == ty && is_static(op.source, rw);
    require(
        !op.nofold
            && (keeps_shape
                || op
                    .amounts()
                    .iter()
                    .flatten()
                    .all(|amount| is_zero(amount, rw))),
    )?;
    let cast = Cast::build(rw, op.source, ty);
    rw.replace(op, cast)
}

/// Replaces `op` with the same padding of `source` by these amounts.
fn repad(
    op: &View<Pad>,
    source: Value,
    low: &[Mixed],
    high: &[Mixed],
    rw: &mut Rewriter,
) -> Option<()> {
    let inferred = Pad::padded_shape(&tensor(source, rw).shape, low, high);
    let ty = with_shape(
        op.result,
        most_known(&inferred, &tensor(op.result, rw).shape),
        rw,
    );
    let new = Pad::with_amounts(source, low, high, ty).with(Pad::NOFOLD, op.nofold);
    replace_as(op, new, ty, rw)
}

fn refine_pad(op: &View<Pad>, rw: &mut Rewriter) -> Option<()> {
    let source = Cast::most_static(op.source, rw);
    let amounts = op.amounts().map(|list| with_constants(&list, rw));
    require(source != op.source || amounts != op.amounts())?;
    repad(op, source, &amounts[0], &amounts[1], rw)
}

fn cast_of_pad(op: &View<Cast>, rw: &mut Rewriter) -> Option<()> {
    let pad = rw.producer::<Pad>(op.source)?;
    let ty = rw.type_of(op.result);
    require(rw.has_one_use(op.source) && Cast::forgets(ty, rw.type_of(op.source)))?;
    // The claim must not move to where the program may not make it.
    require(rw.block_of(pad.id) == rw.block_of(op.id))?;
    rw.set_type(pad.result, ty);
    rw.replace(op, pad.result)
}

fn has_same_padding(a: &Pad, b: &Pad, body: &Body) -> bool {
    let padding = |pad: &Pad| match pad.constant_padding(body)? {
        Fold::Value(value) => Some(body.constant(value).map_or(value.into(), Fold::from)),
        constant => Some(constant),
    };
    padding(a).is_some() && padding(a) == padding(b)
}

fn pad_twice(op: &View<Pad>, rw: &mut Rewriter) -> Option<()> {
    let inner = rw.producer::<Pad>(op.source)?;
    require(!op.nofold && !inner.nofold && has_same_padding(op, &inner, rw))?;
    let [low, high] = [0, 1].map(|side| {
        let pairs = op.amounts()[side]
            .clone()
            .into_iter()
            .zip(inner.amounts()[side].clone());
        pairs.map(|(a, b)| sum_of(rw, &[a, b])).collect::<Vec<_>>()
    });
    repad(op, inner.source, &low, &high, rw)
}

/// A slice that keeps its dimensions and has strides of 1, and what pads it only at the high end.
fn padded_slice(pad: &Pad, body: &Body) -> Option<(Value, Slice, Vec<Mixed>)> {
    let extract = body.producer::<ExtractSlice>(pad.source)?;
    let slice = extract.slice();
    let [low, high] = pad.amounts();
    require(low.len() == slice.sizes.len() && slice.has_unit_strides(body))?;
    require(low.iter().all(|amount| is_zero(amount, body)))?;
    Some((extract.source, slice, high))
}

fn orthogonal_pads(op: &View<Pad>, rw: &mut Rewriter) -> Option<()> {
    let (middle, second, second_high) = padded_slice(op, rw)?;
    let first_pad = rw.producer::<Pad>(middle).filter(|pad| !pad.nofold)?;
    let (source, mut slice, mut high) = padded_slice(&first_pad, rw)?;
    require(has_same_padding(op, &first_pad, rw))?;

    // In each dimension, one of the two steps must change nothing but the size.
    for at in 0..high.len() {
        let starts_at_zero = |slice: &Slice| is_zero(&slice.offsets[at], rw);
        if is_zero(&high[at], rw) && (starts_at_zero(&slice) || starts_at_zero(&second)) {
            if starts_at_zero(&slice) {
                slice.offsets[at] = second.offsets[at];
            }
            slice.sizes[at] = second.sizes[at];
            high[at] = second_high[at];
        } else {
            let takes_all = starts_at_zero(&second) && is_size_of(second.sizes[at], middle, at, rw);
            require(takes_all && is_zero(&second_high[at], rw))?;
        }
    }
    require(!slice.leaves(&tensor(source, rw).shape))?;
    let part = slice.build(rw, source);
    repad(op, part, &vec![Mixed::Static(0); high.len()], &high, rw)
}

fn concat_of_nothing(op: &View<Concat>, rw: &mut Rewriter) -> Option<()> {
    let mut inputs = op.inputs.to_vec();
    inputs.retain(|&input| tensor(input, rw).shape[op.dimension as usize] != 0);
    inputs.first()?;
    rw.set(op, Concat::INPUTS, &inputs)
}

fn refine_concat(op: &View<Concat>, rw: &mut Rewriter) -> Option<()> {
    let inputs: Vec<Value> = op
        .inputs
        .iter()
        .map(|&input| Cast::most_static(input, rw))
        .collect();
    let joined = Concat::joined_shape(op.dimension as usize, &inputs, rw)?;
    let ty = with_shape(
        op.result,
        most_known(&joined, &tensor(op.result, rw).shape),
        rw,
    );
    require(inputs != *op.inputs || ty != rw.type_of(op.result))?;
    replace_as(op, Concat::new(op.dimension, &inputs, ty), ty, rw)
}
