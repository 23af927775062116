//! Reshapes. None changes the order of the elements, so two in a row are any one that leads to the
//! same shape.

use laminir::prelude::*;
use laminir_memref::reassociation::{collapsed_shape, cuts, groups_between};

use super::{most_known, replace_as, uncast, with_constants, with_shape};
use crate::*;

patterns! {
    pub PATTERNS;
    /// Two reshapes are one, or none.
    regroup_twice::<ExpandShape>;
    /// Two reshapes are one, or none.
    regroup_twice::<CollapseShape>;
    /// A splat or a list of elements is made in its final shape.
    reshape_of_elements::<ExpandShape>;
    /// A splat or a list of elements is made in its final shape.
    reshape_of_elements::<CollapseShape>;
    /// A collapse takes its source from before a cast, and so has a more static type.
    collapse_of_cast;
    /// An expansion takes its source from before a cast, and so has a more static type.
    expand_of_cast;
    /// Only the last of two reshapes matters.
    reshape_twice: Reshape(Reshape(source, _), shape) => Reshape(source, shape, _);
    /// A reshape to the shape that a tensor has is that tensor.
    idle_reshape;
}

/// The source of an expansion or a collapse, and the pairs of a number of leading dimensions of that,
/// and one of the result, that span the same.
fn regrouping(result: Value, body: &Body) -> Option<(Value, Vec<(usize, usize)>)> {
    if let Some(op) = body.producer::<ExpandShape>(result) {
        return Some((op.source, cuts(&op.groups).collect()));
    }
    let op = body.producer::<CollapseShape>(result)?;
    Some((
        op.source,
        cuts(&op.groups).map(|(low, high)| (high, low)).collect(),
    ))
}

fn regroup_twice<T>(op: &View<T>, rw: &mut Rewriter) -> Option<()> {
    let result = rw.result(op.id);
    let (middle, second) = regrouping(result, rw)?;
    let (source, first) = regrouping(middle, rw)?;
    let cuts = first.iter().filter_map(|&(from, middle)| {
        let position = second.binary_search_by_key(&middle, |cut| cut.0).ok()?;
        Some((from, second[position].1))
    });
    let from = &tensor(source, rw).shape;
    let to = &tensor(result, rw).shape;
    let ty = rw.type_of(result);

    if from.len() < to.len() {
        let groups = groups_between(to, from, cuts.map(|(from, to)| (to, from)))?;
        require(collapsed_shape(to, &groups)? == *from && may_match(&groups, to))?;
        let sizes: Option<Vec<_>> = (0..to.len())
            .map(|at| size_from_operands(rw, result, at))
            .collect();
        return rw.replace(op, ExpandShape::with_sizes(source, groups, &sizes?, ty));
    }
    if from.len() == to.len() {
        let states_source =
            |at| known_size(result, at, rw).is_some_and(|size| is_size_of(size, source, at, rw));
        require(groups_between(from, to, cuts).is_some() || (0..to.len()).all(states_source))?;
        require(rw.type_of(source).has_compatible_shape(ty))?;
        let cast = Cast::build(rw, source, ty);
        return rw.replace(op, cast);
    }
    let groups = groups_between(from, to, cuts)?;
    require(may_match(&groups, from))?;
    let collapsed = with_shape(result, collapsed_shape(from, &groups)?, rw);
    replace_as(
        op,
        CollapseShape::new(source, groups, collapsed),
        collapsed,
        rw,
    )
}

/// Only static dimensions of size 1 can be merged into none.
fn may_match(groups: &[Vec<usize>], expanded: &[i64]) -> bool {
    !groups.is_empty() || expanded.iter().all(|&size| size == 1)
}

fn reshape_of_elements<T>(op: &View<T>, rw: &mut Rewriter) -> Option<()> {
    let source = rw.operands(op.id)[0];
    let result = rw.result(op.id);
    let ty = rw.type_of(result);
    require(is_static(result, rw))?;
    if let Some(splat) = rw.producer::<Splat>(source) {
        return rw.replace(op, Splat::new(splat.element, &[], ty));
    }
    let list = rw.producer::<FromElements>(source)?;
    rw.replace(op, FromElements::new(&list.elements, ty))
}

fn collapse_of_cast(op: &View<CollapseShape>, rw: &mut Rewriter) -> Option<()> {
    let source = uncast(op.source, rw)?;
    let ty = with_shape(
        op.result,
        collapsed_shape(&tensor(source, rw).shape, &op.groups)?,
        rw,
    );
    replace_as(
        op,
        CollapseShape::new(source, op.groups.clone(), ty),
        ty,
        rw,
    )
}

/// A dimension that turns out to be static needs constants for all its parts, and the other way
/// round. The others keep a cast.
fn expand_of_cast(op: &View<ExpandShape>, rw: &mut Rewriter) -> Option<()> {
    let source = uncast(op.source, rw)?;
    let known = &tensor(source, rw).shape;
    let mut sizes = op.output_shape();
    let constants = with_constants(&sizes, rw);
    for (group, _) in op
        .groups
        .iter()
        .zip(known)
        .filter(|(_, size)| **size != DYNAMIC)
    {
        if group.iter().all(|&at| constants[at].as_static().is_some()) {
            group.iter().for_each(|&at| sizes[at] = constants[at]);
        }
    }
    let shape = most_known(&tensor(op.result, rw).shape, &Mixed::split(&sizes).1);
    let needed = with_shape(source, collapsed_shape(&shape, &op.groups)?, rw);
    require(needed != rw.type_of(op.source) && Cast::forgets(rw.type_of(source), needed))?;
    let source = Cast::build(rw, source, needed);
    let ty = with_shape(op.result, shape, rw);
    replace_as(
        op,
        ExpandShape::with_sizes(source, op.groups.clone(), &sizes, ty),
        ty,
        rw,
    )
}

fn idle_reshape(op: &View<Reshape>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.type_of(op.result);
    require(rw.type_of(op.source) == ty)?;
    let dynamic = ty.shape()?.iter().filter(|&&size| size == DYNAMIC).count();
    let restates = |list: View<FromElements>| {
        let mut sizes = list.elements.iter().enumerate();
        sizes.all(|(at, &size)| is_size_of(size.into(), op.source, at, rw))
    };
    // The number of elements settles one size, unless it is 0.
    let is_settled = dynamic == 0 || dynamic == 1 && !ty.shape()?.contains(&0);
    require(is_settled || rw.producer(op.shape).is_some_and(restates))?;
    rw.replace(op, op.source)
}
