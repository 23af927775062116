//! The interface of ops that can do their work a part at a time.

use laminir::prelude::*;

use crate::{Slice, size_of};

/// A [`DestinationStyle`](crate::DestinationStyle) op whose work is a nest of loops, of which it can
/// do any box alone. `linalg::tile` makes loops over such boxes, and `linalg::fuse_producer` computes
/// only the box that a slice needs.
#[interface]
pub trait Tiling {
    /// The loops of `op`, which `self` was read from. `None` if it cannot be tiled after all.
    fn loops(&self, op: Op, body: &Body) -> Option<TiledLoops>;

    /// Builds the op that does the iterations in `tile`, which has an entry for each loop: its span,
    /// or `None` for all of it. That op takes slices of the inputs, and `inits`, which are sliced
    /// already. It is returned, and has a result for each tensor among those.
    fn build_tile(&self, op: Op, tile: &[Option<Span>], inits: &[Value], rw: &mut Rewriter) -> Op;
}

/// The loops of an op with [`Tiling`].
#[derive(Clone, Debug)]
pub struct TiledLoops {
    /// The outermost comes first.
    pub loops: Vec<TiledLoop>,
    /// For each dimension of each init, the loop that indexes it, or `None` if any tile may touch
    /// all of it.
    pub inits: Vec<Vec<Option<usize>>>,
    /// Whether the results are the same for any order of the iterations of its reductions. That is
    /// not so for sums of floats.
    pub may_reorder: bool,
}

impl TiledLoops {
    /// One loop of each of these kinds for each dimension of `init`, the op's only one.
    pub fn over(init: Value, kinds: impl IntoIterator<Item = LoopKind>) -> Self {
        let along = |(dimension, kind)| TiledLoop {
            kind,
            shaped: init,
            dimension,
        };
        let loops: Vec<_> = kinds.into_iter().enumerate().map(along).collect();
        Self {
            inits: vec![(0..loops.len()).map(Some).collect()],
            loops,
            may_reorder: false,
        }
    }
}

/// A loop from 0 to the size of a dimension.
#[derive(Clone, Copy, Debug)]
pub struct TiledLoop {
    /// How it may be split.
    pub kind: LoopKind,
    /// The operand that has the dimension.
    pub shaped: Value,
    /// The dimension.
    pub dimension: usize,
}

/// How a loop may be split.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum LoopKind {
    /// It indexes every init, and its parts may run in any order.
    Parallel,
    /// Each of its parts goes on from what the last has left in the inits.
    Reduction,
    /// Not at all.
    Whole,
}

/// Some neighbouring iterations of a loop, or elements of a dimension.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Span {
    /// The first.
    pub offset: Mixed,
    /// How many.
    pub size: Mixed,
}

impl Slice {
    /// The box of `shaped` that has these spans. Where there is none, it has all of a dimension.
    pub fn of_spans(rw: &mut Rewriter, shaped: Value, spans: &[Option<Span>]) -> Self {
        let mut offsets = Vec::new();
        let mut sizes = Vec::new();
        for (dimension, span) in spans.iter().enumerate() {
            offsets.push(span.map_or(Mixed::Static(0), |span| span.offset));
            sizes.push(span.map_or_else(|| size_of(rw, shaped, dimension), |span| span.size));
        }
        Self::new(offsets, sizes)
    }
}

/// Builds the [box](Slice::of_spans) of a tensor or memref, unless that is all of it.
pub fn part_of(rw: &mut Rewriter, shaped: Value, spans: &[Option<Span>]) -> Value {
    if spans.iter().all(Option::is_none) {
        return shaped;
    }
    Slice::of_spans(rw, shaped, spans).build(rw, shaped)
}
