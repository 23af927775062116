//! Each view of a buffer as a `memref.reinterpret_cast`, with its offset, sizes and strides spelt out.
//!
//! ```mlir
//! %v = memref.subview %m[%i] [4] [2] : memref<?xf32> to memref<4xf32, strided<[2], offset: ?>>
//! ```
//! becomes
//! ```mlir
//! %base, %offset, %size, %stride = memref.extract_strided_metadata %m ...
//! %v = memref.reinterpret_cast %base to offset: [%i], sizes: [4], strides: [2] ...
//! ```

use laminir::prelude::*;
use laminir_arith::{CmpI, IntPredicate, Select};
use laminir_memref::{
    CollapseShape, ExpandShape, ExtractStridedMetadata, ReinterpretCast, SubView, Transpose,
};

use crate::indices::{dense_strides, product, static_or, sum};

patterns! {
    pub PATTERNS;
    subview;
    transpose;
    expand_shape;
    collapse_shape;
}

/// Where the elements of a memref are.
struct Metadata {
    base: Value,
    offset: Mixed,
    sizes: Vec<Mixed>,
    strides: Vec<Mixed>,
}

impl Metadata {
    fn of(memref: Value, rw: &mut Rewriter) -> Option<Self> {
        let ty = rw.type_of(memref).as_memref()?;
        let layout = ty.strides_and_offset()?;
        let read = rw.build(ExtractStridedMetadata::new(memref));
        let read = rw.cast::<ExtractStridedMetadata>(read)?;
        let list = |known: &[i64], values: &[Value]| {
            Vec::from_iter(
                known
                    .iter()
                    .zip(values)
                    .map(|(&known, &value)| static_or(known, || value)),
            )
        };
        Some(Self {
            base: read.base,
            offset: static_or(layout.offset, || read.offset),
            sizes: list(&ty.shape, &read.sizes),
            strides: list(&layout.strides, &read.strides),
        })
    }

    /// Replaces `op` by this view. What its type leaves open must be an operand, and no more.
    fn replace(self, op: Op, rw: &mut Rewriter) -> Option<()> {
        let ty = rw.type_of(rw.result(op));
        let layout = ty.as_memref()?.strides_and_offset()?;
        let mut as_claimed = |claimed: &[i64], computed: &[Mixed]| {
            let pairs = claimed.iter().zip(computed);
            Vec::from_iter(
                pairs.map(|(&claimed, &computed)| static_or(claimed, || rw.index_value(computed))),
            )
        };
        let offset = as_claimed(&[layout.offset], &[self.offset]);
        let sizes = as_claimed(ty.shape()?, &self.sizes);
        let strides = as_claimed(&layout.strides, &self.strides);
        rw.replace(
            op,
            ReinterpretCast::with_lists(self.base, [&offset, &sizes, &strides], ty),
        )
    }
}

fn subview(op: &View<SubView>, rw: &mut Rewriter) -> Option<()> {
    let kept = op.kept_dimensions(rw)?;
    let [offsets, sizes, steps] = op.lists();
    let source = Metadata::of(op.source, rw)?;
    let mut view = Metadata {
        sizes: Vec::new(),
        strides: Vec::new(),
        ..source
    };
    for (dimension, &stride) in source.strides.iter().enumerate() {
        let skipped = product(offsets[dimension], stride, rw);
        view.offset = sum(view.offset, skipped, rw);
        if kept[dimension] {
            view.sizes.push(sizes[dimension]);
            view.strides.push(product(steps[dimension], stride, rw));
        }
    }
    view.replace(op.id, rw)
}

fn transpose(op: &View<Transpose>, rw: &mut Rewriter) -> Option<()> {
    let source = Metadata::of(op.source, rw)?;
    let order = op
        .permutation
        .results()
        .iter()
        .filter_map(AffineExpr::as_dim);
    let (sizes, strides) = order
        .map(|it| (source.sizes[it as usize], source.strides[it as usize]))
        .unzip();
    Metadata {
        sizes,
        strides,
        ..source
    }
    .replace(op.id, rw)
}

fn expand_shape(op: &View<ExpandShape>, rw: &mut Rewriter) -> Option<()> {
    let source = Metadata::of(op.source, rw)?;
    let sizes = Mixed::join(&op.sizes, op.static_sizes);
    let mut strides = Vec::new();
    for (group, &stride) in op.groups.iter().zip(&source.strides) {
        let group_sizes: Vec<Mixed> = group.iter().map(|&dimension| sizes[dimension]).collect();
        strides.extend(dense_strides(&group_sizes, stride, rw));
    }
    // A source of rank 0 has no groups.
    strides.resize(sizes.len(), Mixed::Static(1));
    Metadata {
        sizes,
        strides,
        ..source
    }
    .replace(op.id, rw)
}

fn collapse_shape(op: &View<CollapseShape>, rw: &mut Rewriter) -> Option<()> {
    let source = Metadata::of(op.source, rw)?;
    let layout = rw.type_of(op.result).as_memref()?.strides_and_offset()?;
    let mut view = Metadata {
        sizes: Vec::new(),
        strides: Vec::new(),
        ..source
    };
    for (group, &claimed) in op.groups.iter().zip(&layout.strides) {
        let sizes = group.iter().map(|&dimension| source.sizes[dimension]);
        view.sizes
            .push(sizes.fold(Mixed::Static(1), |all, size| product(all, size, rw)));
        view.strides.push(match claimed {
            DYNAMIC => merged_stride(group, &source, rw),
            known => Mixed::Static(known),
        });
    }
    view.replace(op.id, rw)
}

/// The stride of the innermost dimension whose size is not 1. Those of the others mean nothing.
fn merged_stride(group: &[usize], source: &Metadata, rw: &mut Rewriter) -> Mixed {
    let mut merged = source.strides[group[group.len() - 1]];
    for &dimension in group {
        let stride = source.strides[dimension];
        merged = match source.sizes[dimension] {
            Mixed::Static(1) => merged,
            Mixed::Dynamic(size) if stride != merged => {
                let one = rw.index(1);
                let is_unit = rw.value(CmpI::new(IntPredicate::Eq, size, one));
                let [outer, inner] = [merged, stride].map(|it| rw.index_value(it));
                Mixed::Dynamic(rw.value(Select::new(is_unit, outer, inner)))
            }
            _ => stride,
        };
    }
    merged
}
