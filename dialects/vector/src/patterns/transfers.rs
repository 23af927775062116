//! Transfers with known masks and bounds, and the flow of lanes through tensors.

use laminir::prelude::*;
use laminir_memref::bypass_casts;

use super::{uniform_mask, unmasked};
use crate::shape::{Dim, dims, is_vector, vector_of};
use crate::*;

patterns! {
    pub PATTERNS;
    /// An access takes its buffer from before a cast, if the layout allows it.
    bypass_casts::<TransferRead>;
    /// An access takes its buffer from before a cast, if the layout allows it.
    bypass_casts::<TransferWrite>;
    /// A dimension that is known to stay in bounds is marked so.
    read_in_bounds;
    /// A dimension that is known to stay in bounds is marked so.
    write_in_bounds;
    /// A mask of all true goes, and under one of all false the read gives its padding.
    read_uniform_mask;
    /// A mask of all true goes, and under one of all false the write does.
    write_uniform_mask;
    /// A read from within the box that a write filled takes its lanes from the written vector.
    read_written;
    /// Writing what was read from a tensor gives that tensor, if it goes back there or replaces all
    /// of another.
    write_read;
    /// A write goes if a later one fills the same elements, and nothing sees the tensors between
    /// them.
    write_over_write;
}

/// How many writes to a tensor a pattern looks back over.
const MAX_LOOKBACK: usize = 256;

impl Transfer<'_> {
    /// `in_bounds`, with all that constants prove.
    pub(crate) fn proven_bounds(&self, body: &Body) -> Vec<bool> {
        let sizes = body.type_of(self.base).shape().unwrap_or_default();
        let axes = self.axes();
        let fits = |axis: usize, dim: Dim| {
            let end = body
                .constant_int(self.indices[axis])
                .filter(|&start| start >= 0)
                .and_then(|start| start.checked_add(dim.size));
            !dim.is_scalable && sizes[axis] != DYNAMIC && end.is_some_and(|end| end <= sizes[axis])
        };
        let dims = axes
            .iter()
            .zip(dims(body.type_of(self.vector)))
            .zip(self.in_bounds);
        let proven: Vec<bool> = dims
            .map(|((axis, dim), &known)| known || axis.is_some_and(|axis| fits(axis, dim)))
            .collect();
        let is_whole = axes
            .iter()
            .zip(&proven)
            .all(|(axis, &known)| known || axis.is_none());
        if is_whole && axes.iter().any(Option::is_some) {
            vec![true; proven.len()]
        } else {
            proven
        }
    }

    /// How far it reaches along each dimension of the base, if its lanes are the base's elements.
    fn extents(&self, body: &Body) -> Option<Vec<Dim>> {
        let element = body.type_of(self.base).element();
        let vector = body.type_of(self.vector);
        require(!is_vector(element) && element == vector.element())?;
        let mut extents = vec![Dim::UNIT; self.indices.len()];
        for (axis, dim) in self.axes().into_iter().zip(dims(vector)) {
            if let Some(axis) = axis {
                extents[axis] = dim;
            }
        }
        Some(extents)
    }

    /// How far it starts after `other` in each dimension, where that is known.
    fn distances(&self, other: &Transfer, body: &Body) -> Vec<Option<i64>> {
        let distance = |(&ours, &theirs)| {
            if ours == theirs {
                Some(0)
            } else {
                body.constant_int(ours)?
                    .checked_sub(body.constant_int(theirs)?)
            }
        };
        self.indices
            .iter()
            .zip(other.indices)
            .map(distance)
            .collect()
    }

    /// Whether each lane has the same place in both, masks aside.
    fn is_like(&self, other: &Transfer, body: &Body) -> bool {
        (self.map, body.type_of(self.vector)) == (other.map, body.type_of(other.vector))
            && self
                .distances(other, body)
                .iter()
                .all(|&distance| distance == Some(0))
    }

    fn is_apart_from(&self, other: &Transfer, body: &Body) -> bool {
        let Some((ours, theirs)) = self.extents(body).zip(other.extents(body)) else {
            return false;
        };
        let passes = |distance: i64, dim: Dim| !dim.is_scalable && distance >= dim.size;
        self.distances(other, body)
            .into_iter()
            .zip(ours.into_iter().zip(theirs))
            .any(|(distance, (ours, theirs))| {
                distance.is_some_and(|distance| {
                    passes(distance, theirs) || passes(distance.saturating_neg(), ours)
                })
            })
    }

    /// Whether it moves every element of the base.
    fn is_total(&self, body: &Body) -> bool {
        let sizes = body.type_of(self.base).shape().unwrap_or_default();
        let spans = |extents: Vec<Dim>| {
            extents
                .iter()
                .zip(sizes)
                .all(|(dim, &size)| size != DYNAMIC && dim.size >= size)
        };
        self.mask.is_none()
            && self
                .indices
                .iter()
                .all(|&index| body.constant_int(index) == Some(0))
            && self.extents(body).is_some_and(spans)
    }
}

impl TransferWrite {
    /// Whether it is sure to write every element of its base, unless a `vector.mask` is around it.
    pub fn fills_base(&self, body: &Body) -> bool {
        self.transfer().is_total(body)
    }
}

fn read_in_bounds(op: &View<TransferRead>, rw: &mut Rewriter) -> Option<()> {
    require(op.in_bounds.contains(&false))?;
    rw.set(op, TransferRead::IN_BOUNDS, op.transfer().proven_bounds(rw))
}

fn write_in_bounds(op: &View<TransferWrite>, rw: &mut Rewriter) -> Option<()> {
    op.in_bounds.contains(&false).then(|| {
        rw.set(
            op,
            TransferWrite::IN_BOUNDS,
            op.transfer().proven_bounds(rw),
        )
    })?
}

fn read_uniform_mask(op: &View<TransferRead>, rw: &mut Rewriter) -> Option<()> {
    if uniform_mask(op.mask?, rw)? {
        return rw.set(op, TransferRead::MASK, None);
    }
    unmasked(op, rw).and(op.transfer().extents(rw))?;
    rw.replace(op, Broadcast::new(op.padding, rw.type_of(op.result)))
}

fn write_uniform_mask(op: &View<TransferWrite>, rw: &mut Rewriter) -> Option<()> {
    if uniform_mask(op.mask?, rw)? {
        return rw.set(op, TransferWrite::MASK, None);
    }
    unmasked(op, rw)?;
    rw.replace(op, Vec::from_iter(op.result.map(|_| op.base)))
}

/// The writes that `tensor` is the outcome of, the latest first.
fn writes_behind(tensor: Value, body: &Body) -> impl Iterator<Item = View<TransferWrite>> {
    let earlier = |later: &View<TransferWrite>| body.producer(later.base);
    std::iter::successors(body.producer(tensor), earlier).take(MAX_LOOKBACK)
}

fn read_written(op: &View<TransferRead>, rw: &mut Rewriter) -> Option<()> {
    let read = op.transfer();
    let ty = rw.type_of(op.result);
    let source =
        writes_behind(op.base, rw).find(|write| !read.is_apart_from(&write.transfer(), rw))?;
    let write = source.transfer();
    let stays_within = read
        .axes()
        .iter()
        .zip(read.in_bounds)
        .all(|(axis, &known)| known || axis.is_none());
    unmasked(op, rw)?;
    require(stays_within && read.mask.is_none() && write.mask.is_none())?;
    if read.is_like(&write, rw) {
        return rw.replace(op, write.vector);
    }
    let extents = read.extents(rw)?;
    let offsets = read
        .distances(&write, rw)
        .into_iter()
        .collect::<Option<Vec<_>>>()?;
    let is_within = |((part, whole), &offset): ((&Dim, Dim), &i64)| {
        *part == whole && offset == 0
            || !part.is_scalable
                && !whole.is_scalable
                && (0..=whole.size - part.size).contains(&offset)
    };
    require(
        extents
            .iter()
            .zip(write.extents(rw)?)
            .zip(&offsets)
            .all(is_within),
    )?;

    // Cut out the box, repeat it along new leading dimensions, and put all dimensions in order.
    let written: Vec<usize> = write.axes().into_iter().flatten().collect();
    let axes = read.axes();
    let mut lanes = write.vector;
    if !written.is_empty() {
        let part = vector_of(written.iter().map(|&axis| extents[axis]), ty.element());
        lanes = rw.folded(ExtractSlice::at(
            lanes,
            written.iter().map(|&axis| offsets[axis]).collect(),
            part,
        ));
    }
    let place =
        |at: usize| axes[at].and_then(|axis| written.iter().position(|&other| other == axis));
    let mut order: Vec<usize> = (0..axes.len()).collect();
    let all = dims(ty);
    order.sort_by_key(|&at| place(at));
    let sizes = order
        .iter()
        .filter(|&&at| place(at).is_some())
        .map(|&at| all[at]);
    lanes = rw.folded(ShapeCast::new(lanes, vector_of(sizes, ty.element())));
    lanes = rw.folded(Broadcast::new(
        lanes,
        vector_of(order.iter().map(|&at| all[at]), ty.element()),
    ));
    let mut permutation = vec![0; order.len()];
    for (from, to) in (0..).zip(order) {
        permutation[to] = from;
    }
    lanes = rw.folded(Transpose::new(lanes, &permutation, ty));
    rw.replace(op, lanes)
}

fn write_read(op: &View<TransferWrite>, rw: &mut Rewriter) -> Option<()> {
    let source = rw
        .producer::<TransferRead>(op.value)
        .filter(|_| op.result.is_some())?;
    let read = source.transfer();
    let write = op.transfer();
    let goes_back =
        read.base == write.base && read.mask.is_none_or(|mask| write.mask == Some(mask));
    let copies_all = rw.type_of(read.base) == rw.type_of(write.base)
        && read.mask.is_none()
        && write.is_total(rw);
    unmasked(op, rw)?;
    require((goes_back || copies_all) && read.is_like(&write, rw))?;
    rw.replace(op, read.base)
}

fn write_over_write(op: &View<TransferWrite>, rw: &mut Rewriter) -> Option<()> {
    let later = unmasked(op, rw).map(|()| op.transfer())?;
    let is_covered = |earlier: &View<TransferWrite>| {
        later.mask.is_none_or(|mask| earlier.mask == Some(mask))
            && later.is_like(&earlier.transfer(), rw)
            || later.is_total(rw)
    };
    let is_private =
        |write: &View<TransferWrite>| write.result.is_some_and(|tensor| rw.has_one_use(tensor));
    let earlier = writes_behind(op.base, rw)
        .take_while(is_private)
        .find(is_covered)?;
    rw.replace(&earlier, earlier.base)
}
