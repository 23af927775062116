//! Splitting and merging dimensions.
//!
//! Neither changes the order of the elements. So two in a row are any one that leads to the same
//! shape.

use laminir::prelude::*;
use laminir_arith::MulI;

use super::{replace_as, with_constants};
use crate::reassociation::{collapsed_shape, cuts, groups_between};
use crate::*;

patterns! {
    pub PATTERNS;
    /// Two reshapes are one, or none.
    reshape_twice::<ExpandShape>;
    /// Two reshapes are one, or none.
    reshape_twice::<CollapseShape>;
    /// A reshape takes its source from before a cast, and so has a more static type.
    collapse_of_cast;
    /// A reshape takes its source from before a cast, and so has a more static type.
    expand_of_cast;
}

/// An expansion or a collapse.
struct Regrouping {
    source: Value,
    /// Pairs of a number of leading dimensions of the source, and one of the result, that span the
    /// same.
    cuts: Vec<(usize, usize)>,
}

impl Regrouping {
    fn of(result: Value, body: &Body) -> Option<Self> {
        if let Some(op) = body.producer::<ExpandShape>(result) {
            return Some(Self {
                source: op.source,
                cuts: cuts(&op.groups).collect(),
            });
        }
        let op = body.producer::<CollapseShape>(result)?;
        Some(Self {
            source: op.source,
            cuts: cuts(&op.groups).map(|(low, high)| (high, low)).collect(),
        })
    }
}

/// The sizes of what an expansion gives, or a collapse of one.
fn expanded_sizes(result: Value, rw: &mut Rewriter) -> Option<Vec<Mixed>> {
    let Some(collapse) = rw.producer::<CollapseShape>(result) else {
        return rw
            .producer::<ExpandShape>(result)
            .map(|op| Mixed::join(&op.sizes, op.static_sizes));
    };
    let shape = &memref(result, rw).shape;
    let parts = expanded_sizes(collapse.source, rw)?;
    let product = |(group, &size): (&Vec<usize>, &i64)| {
        if size != DYNAMIC {
            return Some(Mixed::Static(size));
        }
        let factors: Vec<Value> = group
            .iter()
            .map(|&dimension| rw.index_value(parts[dimension]))
            .collect();
        factors
            .into_iter()
            .reduce(|a, b| rw.folded(MulI::new(a, b)))
            .map(Mixed::Dynamic)
    };
    collapse.groups.iter().zip(shape).map(product).collect()
}

fn reshape_twice<T>(op: &View<T>, rw: &mut Rewriter) -> Option<()> {
    let result = rw.result(op.id);
    let second = Regrouping::of(result, rw)?;
    let first = Regrouping::of(second.source, rw)?;
    let cuts = first.cuts.iter().filter_map(|&(from, middle)| {
        let position = second
            .cuts
            .binary_search_by_key(&middle, |cut| cut.0)
            .ok()?;
        Some((from, second.cuts[position].1))
    });
    let source = first.source;
    let to = memref(result, rw);
    let ty = rw.type_of(result);
    let from = memref(source, rw);
    if from.shape.len() < to.shape.len() {
        let groups = groups_between(&to.shape, &from.shape, cuts.map(|(from, to)| (to, from)))?;
        require(layout::expanded(from, &to.shape, &groups)? == *to)?;
        let (sizes, static_sizes) = Mixed::split(&expanded_sizes(result, rw)?);
        return rw.replace(
            op,
            ExpandShape::new(source, groups, &sizes, &static_sizes, ty),
        );
    }
    let groups = groups_between(&from.shape, &to.shape, cuts)?;
    if from.shape.len() == to.shape.len() {
        return replace_as(op, rw.type_of(source), rw, |_| source);
    }
    require(layout::collapsed(from, &to.shape, &groups)? == *to)?;
    rw.replace(op, CollapseShape::new(source, groups, ty))
}

fn collapse_of_cast(op: &View<CollapseShape>, rw: &mut Rewriter) -> Option<()> {
    let source = Some(Cast::most_static(op.source, rw)).filter(|&source| source != op.source)?;
    let from = memref(source, rw);
    let ty =
        layout::collapsed(from, &collapsed_shape(&from.shape, &op.groups)?, &op.groups)?.into();
    replace_as(op, ty, rw, |rw| {
        rw.value(CollapseShape::new(source, op.groups.clone(), ty))
    })
}

/// A dimension that turns out to be static needs constants for all its parts, and the other way
/// round.
fn expand_of_cast(op: &View<ExpandShape>, rw: &mut Rewriter) -> Option<()> {
    let source = Some(Cast::most_static(op.source, rw)).filter(|&source| source != op.source)?;
    let from = memref(source, rw);
    let given = Mixed::join(&op.sizes, op.static_sizes);
    let (sizes, shape) = Mixed::split(&with_constants(&given, |size| size >= 0, rw));
    require(collapsed_shape(&shape, &op.groups)? == from.shape)?;
    let ty = layout::expanded(from, &shape, &op.groups)?.into();
    replace_as(op, ty, rw, |rw| {
        rw.value(ExpandShape::new(
            source,
            op.groups.clone(),
            &sizes,
            &shape,
            ty,
        ))
    })
}
