//! Positions that are not all constants. One that is out of bounds gives poison, so any may be
//! taken to be within.

use laminir::prelude::*;

use super::selections::Selection;
use crate::layout::Layout;
use crate::shape::{Dim, Scale, dimension_with_stride, dims, dot, shape};
use crate::*;

patterns! {
    pub PATTERNS;
    /// An index that is a constant moves into the op's static position.
    settle_extract;
    /// An index that is a constant moves into the op's static position.
    settle_insert;
    /// Two extractions are one.
    extract_twice;
    /// An extraction from within what was inserted takes from that.
    extract_inserted;
    /// An index along which the source only repeats does not matter, and others carry over to what
    /// the source was selected from.
    extract_selected;
}

/// The position with a constant wherever only one index is possible.
fn settled(position: Vec<Mixed>, vector: Value, body: &Body) -> (Vec<Value>, Vec<i64>) {
    let settle = |(index, dim): (Mixed, Dim)| match index.folded(body) {
        Mixed::Static(at) if (0..dim.size).contains(&at) => Mixed::Static(at),
        Mixed::Dynamic(_) if dim == Dim::UNIT => Mixed::Static(0),
        _ => index,
    };
    Mixed::split(
        &position
            .into_iter()
            .zip(dims(body.type_of(vector)))
            .map(settle)
            .collect::<Vec<_>>(),
    )
}

fn settle_extract(op: &View<Extract>, rw: &mut Rewriter) -> Option<()> {
    op.dynamic_position.first()?;
    move_extract(op, settled(op.position(), op.source, rw), rw)
}

pub(super) fn move_extract(
    op: &View<Extract>,
    (values, integers): (Vec<Value>, Vec<i64>),
    rw: &mut Rewriter,
) -> Option<()> {
    rw.update(
        op,
        rw.copy_of(op)
            .with(Extract::DYNAMIC_POSITION, &values)
            .with(Extract::STATIC_POSITION, &integers),
    )
}

fn settle_insert(op: &View<Insert>, rw: &mut Rewriter) -> Option<()> {
    op.dynamic_position.first()?;
    let (values, integers) = settled(op.position(), op.dest, rw);
    rw.update(
        op,
        rw.copy_of(op)
            .with(Insert::DYNAMIC_POSITION, &values)
            .with(Insert::STATIC_POSITION, &integers),
    )
}

/// Replaces `op` with the part of `source` at `position`, if that has its type.
fn extract_instead(
    op: &View<Extract>,
    source: Value,
    position: &[Mixed],
    rw: &mut Rewriter,
) -> Option<()> {
    let from = rw.type_of(source);
    let to = rw.type_of(op.result);
    if position.is_empty() && from == to {
        return rw.replace(op, source);
    }
    let fits = from.as_vector().is_some()
        && position.len() <= shape(from).len()
        && part_type(from, position.len()) == to;
    require(fits)?;
    rw.replace(op, Extract::at(source, position, rw))
}

fn extract_twice(op: &View<Extract>, rw: &mut Rewriter) -> Option<()> {
    let inner = rw.producer::<Extract>(op.source)?;
    extract_instead(
        op,
        inner.source,
        &[inner.position(), op.position()].concat(),
        rw,
    )
}

fn extract_inserted(op: &View<Extract>, rw: &mut Rewriter) -> Option<()> {
    let insert = rw.producer::<Insert>(op.source)?;
    extract_instead(
        op,
        insert.value,
        op.position().strip_prefix(&insert.position()[..])?,
        rw,
    )
}

fn extract_selected(op: &View<Extract>, rw: &mut Rewriter) -> Option<()> {
    op.dynamic_position.first()?;
    let Selection { source, lanes } = Selection::whole(op.source, rw)?.earlier(rw)?;
    let mut position = op.position();
    let sizes = Scale::ANY.shape(rw.type_of(op.source))?;
    let source_sizes = Scale::ANY.shape(rw.type_of(source))?;
    let strides = lanes.strides_along(&sizes)?;
    let depth = position.len();
    if let Some(idle) = (0..depth).find(|&at| strides[at] == 0 && position[at].as_value().is_some())
    {
        position[idle] = Mixed::Static(0);
        return move_extract(op, Mixed::split(&position), rw);
    }
    let first: Vec<i64> = position
        .iter()
        .map(|index| index.as_static().unwrap_or(0))
        .collect();
    require(first.iter().all(|&index| index >= 0))?;
    let part = sizes
        .iter()
        .copied()
        .zip(strides.iter().copied())
        .skip(depth);
    let first = Selection {
        source,
        lanes: Layout::new(lanes.offset + dot(&first, &strides), part),
    };
    let mut moved = first.position(source_sizes.len().checked_sub(sizes.len() - depth)?, rw)?;
    for at in (0..depth).filter(|&at| position[at].as_value().is_some()) {
        let dimension = dimension_with_stride(strides[at], &source_sizes)?;
        let index = moved
            .get_mut(dimension)
            .filter(|index| **index == Mixed::Static(0))?;
        *index = (sizes[at] <= source_sizes[dimension]).then_some(position[at])?;
    }
    extract_instead(op, source, &moved, rw)
}
