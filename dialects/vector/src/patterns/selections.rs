//! A chain of ops that each select lanes is one op, where one can select the same lanes.

use laminir::prelude::*;

use crate::layout::{Layout, Window};
use crate::movement::{Movement, lane_sources, selected_constant};
use crate::shape::{Dim, Scale, coordinates, dimension_with_stride, dims, is_vector};
use crate::*;

patterns! {
    pub PATTERNS;
    /// Takes the lanes from a value that has them as they are, or else from as far back as one op
    /// can.
    shorten_chain::<Extract>;
    /// Takes the lanes from a value that has them as they are, or else from as far back as one op
    /// can.
    shorten_chain::<ExtractSlice>;
    /// Takes the lanes from a value that has them as they are, or else from as far back as one op
    /// can.
    shorten_chain::<Broadcast>;
    /// Takes the lanes from a value that has them as they are, or else from as far back as one op
    /// can.
    shorten_chain::<ShapeCast>;
    /// Takes the lanes from a value that has them as they are, or else from as far back as one op
    /// can.
    shorten_chain::<Transpose>;
    /// Takes the lanes from a value that has them as they are, or else from as far back as one op
    /// can.
    shorten_chain::<Insert>;
    /// Takes the lanes from a value that has them as they are, or else from as far back as one op
    /// can.
    shorten_chain::<InsertSlice>;
    /// Takes the lanes from a value that has them as they are, or else from as far back as one op
    /// can.
    shorten_chain::<Shuffle>;
    /// An op that takes a vector apart gives back the values that it was made of.
    forward_results::<ToElements>;
    /// An op that takes a vector apart gives back the values that it was made of.
    forward_results::<Deinterleave>;
    /// Interleaving the two halves of a `vector.deinterleave` gives its source.
    reunite: Interleave(even, odd) if let Some(op) = rw.producer::<Deinterleave>(even)
        && (op.even, op.odd) == (even, odd) => op.source;
    /// Two bit casts are one.
    cast_twice: root @ BitCast(BitCast(x)) => BitCast(x, rw.type_of(root.result));
}

/// Some lanes of a value, in some order.
#[derive(Clone, PartialEq)]
pub(super) struct Selection {
    pub source: Value,
    pub lanes: Layout,
}

impl Selection {
    pub fn whole(source: Value, body: &Body) -> Option<Self> {
        Some(Self {
            source,
            lanes: Layout::consecutive(0, Scale::ANY.lanes(body.type_of(source))?),
        })
    }

    /// The same lanes in an operand of the op that gives the source.
    pub fn earlier(&self, body: &Body) -> Option<Self> {
        let (op, movement) = Movement::behind(self.source, body)?;
        let (operand, lanes) = movement.narrow(&self.lanes)?;
        Some(Self {
            source: lane_sources(op, body)[operand],
            lanes,
        })
    }

    /// It and all that are earlier. `None` if they are too many to go through for each op. In a
    /// graph region they may never end.
    pub fn history(self, body: &Body) -> Option<Vec<Self>> {
        const LONGEST: usize = 256;
        let all = std::iter::successors(Some(self), |later| later.earlier(body));
        Some(all.take(LONGEST + 1).collect::<Vec<_>>()).filter(|all| all.len() <= LONGEST)
    }

    /// Whether the source itself is these lanes, as a value of type `ty`.
    fn is_source(&self, ty: Type, body: &Body) -> bool {
        body.type_of(self.source) == ty && self.lanes.is_whole(self.lanes.count())
    }

    /// Builds these lanes as a value of type `ty`, if that takes at most one op.
    pub fn build(&self, ty: Type, rw: &mut Rewriter) -> Option<Value> {
        if self.is_source(ty, rw) {
            return Some(self.source);
        }
        if let Some(constant) = rw
            .constant(self.source)
            .and_then(|all| selected_constant(all, &self.lanes, ty))
        {
            return rw.materialize(constant, ty);
        }
        let from = rw.type_of(self.source);
        let shapes = Shapes {
            from,
            to: ty,
            old: Scale::ANY.shape(from)?,
            new: Scale::ANY.shape(ty)?,
        };
        let ways = [
            Self::as_cast,
            Self::as_broadcast,
            Self::as_part,
            Self::as_slice,
            Self::as_transpose,
        ];
        let op = self
            .as_list(ty, rw)
            .or_else(|| ways.iter().find_map(|way| way(self, &shapes, rw)))?;
        Some(rw.value(op))
    }

    /// The position of these lanes in the source, if they are all that lies at one of `depth`
    /// indices.
    pub fn position(&self, depth: usize, body: &Body) -> Option<Vec<Mixed>> {
        let ty = body.type_of(self.source);
        let shape = Scale::ANY.shape(body.type_of(self.source))?;
        let position = &coordinates(self.lanes.offset, &shape)[..depth];
        let exists = position
            .iter()
            .zip(dims(ty))
            .all(|(&index, dim)| index < dim.size);
        let is_part = exists && is_vector(ty) && Window::at(shape, position).layout() == self.lanes;
        is_part.then(|| position.iter().copied().map(Mixed::Static).collect())
    }

    fn as_list(&self, ty: Type, body: &Body) -> Option<NewOp> {
        let op = body
            .defining_op(self.source)
            .filter(|&op| body.is::<FromElements>(op))?;
        let all = body.operands(op);
        let count = self.lanes.count();
        require(Fixed::admits(ty) && count <= all.len() as i64)?;
        let picked: Vec<Value> = (0..count)
            .map(|index| all[self.lanes.lane(index) as usize])
            .collect();
        Some(FromElements::new(&picked, ty).untyped())
    }

    fn as_cast(&self, shapes: &Shapes, _: &Body) -> Option<NewOp> {
        let fits = ShapeCast::is_possible(shapes.from, shapes.to)
            && self.lanes.is_whole(self.lanes.count());
        fits.then(|| ShapeCast::new(self.source, shapes.to).untyped())
    }

    fn as_broadcast(&self, shapes: &Shapes, _: &Body) -> Option<NewOp> {
        let fits = Broadcast::is_possible(shapes.from, shapes.to)
            && self.lanes == Layout::repeated(&shapes.old, &shapes.new);
        fits.then(|| Broadcast::new(self.source, shapes.to).untyped())
    }

    fn as_part(&self, shapes: &Shapes, body: &Body) -> Option<NewOp> {
        let depth = shapes.old.len().checked_sub(shapes.new.len())?;
        let position = self
            .position(depth, body)
            .filter(|_| part_type(shapes.from, depth) == shapes.to)?;
        Some(Extract::at(self.source, &position, body).untyped())
    }

    fn as_slice(&self, shapes: &Shapes, _: &Body) -> Option<NewOp> {
        let Shapes {
            from,
            to,
            ref old,
            ref new,
        } = *shapes;
        require(old.len() == new.len() && !old.is_empty())?;
        let offsets = coordinates(self.lanes.offset, old);
        let is_within = |((whole, part), &offset): ((Dim, Dim), &i64)| {
            whole == part && offset == 0
                || !whole.is_scalable && !part.is_scalable && offset + part.size <= whole.size
        };
        let fits = dims(from)
            .into_iter()
            .zip(dims(to))
            .zip(&offsets)
            .all(is_within)
            && Window::new(old.clone(), &offsets, new).layout() == self.lanes;
        fits.then(|| ExtractSlice::at(self.source, offsets, to).untyped())
    }

    fn as_transpose(&self, shapes: &Shapes, _: &Body) -> Option<NewOp> {
        let Shapes {
            from,
            to,
            ref old,
            ref new,
        } = *shapes;
        require(old.len() == new.len() && !old.is_empty() && self.lanes.offset == 0)?;
        let mut units = (0..old.len()).filter(|&dimension| old[dimension] == 1);
        let old_dims = dims(from);
        let mut order = Vec::new();
        for (stride, dim) in self.lanes.strides_along(new)?.into_iter().zip(dims(to)) {
            let origin = if dim == Dim::UNIT {
                units.next()
            } else {
                dimension_with_stride(stride, old)
            };
            order.push(origin.filter(|&origin| old_dims[origin] == dim)? as i64);
        }
        Some(Transpose::new(self.source, &order, to).untyped())
    }
}

/// The types of a source and of what is selected from it, and their shapes at [`Scale::ANY`].
struct Shapes {
    from: Type,
    to: Type,
    old: Vec<i64>,
    new: Vec<i64>,
}

fn shorten_chain<T>(op: &View<T>, rw: &mut Rewriter) -> Option<()> {
    let result = rw.result(op.id);
    let ty = rw.type_of(rw.result(op.id));
    let history = Selection::whole(result, rw)?.earlier(rw)?.history(rw)?;
    if let Some(same) = history.iter().find(|earlier| earlier.is_source(ty, rw)) {
        return rw.replace(op, same.source);
    }
    // An insertion that leaves nothing of its destination gains by becoming an op of one operand.
    let is_insertion = rw.is::<Insert>(op.id) || rw.is::<InsertSlice>(op.id);
    let mut candidates = history[usize::from(!is_insertion)..].iter().rev();
    let new = candidates
        .find_map(|earlier| earlier.build(ty, rw))
        .or_else(|| history[0].as_list(ty, rw).map(|op| rw.value(op)))?;
    rw.replace(op, new)
}

fn forward_results<T>(op: &View<T>, rw: &mut Rewriter) -> Option<()> {
    let original = |&result: &Value| {
        let history = Selection::whole(result, rw)?.earlier(rw)?.history(rw)?;
        Some(
            history
                .iter()
                .find(|earlier| earlier.is_source(rw.type_of(result), rw))?
                .source,
        )
    };
    let values = rw
        .results(op.id)
        .iter()
        .map(original)
        .collect::<Option<Vec<_>>>()?;
    rw.replace(op, values)
}
