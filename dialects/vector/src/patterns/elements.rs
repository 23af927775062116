//! Vectors that are made of scalars, or taken apart into them.

use laminir::prelude::*;

use super::selections::Selection;
use crate::layout::Layout;
use crate::movement::lane_sources;
use crate::shape::{is_vector, lane_count, shape};
use crate::*;

patterns! {
    pub PATTERNS;
    /// A list of one repeated element is a broadcast.
    repeated_element;
    /// Scalars that were taken from one vector in a regular order are a selection of its lanes.
    regular_elements;
    /// The lanes of a selection are among those of its source, if that has no more.
    elements_of_selection;
    /// Lanes that all come from one scalar are a broadcast of that.
    one_scalar_throughout::<Insert>;
    /// Lanes that all come from one scalar are a broadcast of that.
    one_scalar_throughout::<InsertSlice>;
    /// Lanes that all come from one scalar are a broadcast of that.
    one_scalar_throughout::<Shuffle>;
    /// Lanes that all come from one scalar are a broadcast of that.
    one_scalar_throughout::<Interleave>;
}

fn repeated_element(op: &View<FromElements>, rw: &mut Rewriter) -> Option<()> {
    let first = op
        .elements
        .first()
        .filter(|&first| op.elements.iter().all(|other| other == first))?;
    rw.replace(op, Broadcast::new(*first, rw.type_of(op.result)))
}

fn regular_elements(op: &View<FromElements>, rw: &mut Rewriter) -> Option<()> {
    let origin = |&element: &Value| Selection::whole(element, rw)?.earlier(rw);
    let source = origin(&op.elements[0])?.source;
    let ty = rw.type_of(op.result);
    let lane = |element| {
        origin(element)
            .filter(|origin| origin.source == source)
            .map(|origin| origin.lanes.offset)
    };
    let lanes = Layout::of_list(
        &op.elements.iter().map(lane).collect::<Option<Vec<_>>>()?,
        shape(ty),
    )?;
    let selection = Selection { source, lanes };
    let from = rw.type_of(source);
    if let Some(new) = selection.build(ty, rw) {
        return rw.replace(op, new);
    }
    let position = (0..shape(from).len()).find_map(|depth| selection.position(depth, rw))?;
    require(ShapeCast::is_possible(part_type(from, position.len()), ty))?;
    let part = rw.value(Extract::at(source, &position, rw));
    rw.replace(op, ShapeCast::new(part, ty))
}

fn elements_of_selection(op: &View<ToElements>, rw: &mut Rewriter) -> Option<()> {
    let Selection { source, lanes } = Selection::whole(op.source, rw)?.earlier(rw)?;
    let ty = rw.type_of(source);
    require(
        Fixed::admits(rw.type_of(op.source))
            && Fixed::admits(ty)
            && lane_count(ty) <= lanes.count(),
    )?;
    let all = rw.build(ToElements::new(source));
    let picked: Vec<Value> = (0..lanes.count())
        .map(|index| rw.results(all)[lanes.lane(index) as usize])
        .collect();
    rw.replace(op, picked)
}

/// The scalar that `value` is, or has in all its lanes.
pub(super) fn only_scalar(value: Value, body: &Body) -> Option<Value> {
    let source = body
        .producer::<Broadcast>(value)
        .map_or(value, |op| op.source);
    Some(source).filter(|&source| !is_vector(body.type_of(source)))
}

fn one_scalar_throughout<T>(op: &View<T>, rw: &mut Rewriter) -> Option<()> {
    let sources = lane_sources(op.id, rw);
    let ty = rw.type_of(rw.result(op.id));
    let scalar = only_scalar(sources[1], rw)
        .filter(|&scalar| only_scalar(sources[0], rw) == Some(scalar))?;
    match sources.iter().find(|&&source| rw.type_of(source) == ty) {
        Some(&same) => rw.replace(op, same),
        None => rw.replace(op, Broadcast::new(scalar, ty)),
    }
}
