//! Where each lane of a result comes from, for the ops that only move lanes.
//!
//! That is stated once, here. The folder, the interpreter and the patterns all read it.

use laminir::prelude::*;
use laminir_ub::{PoisonValue, is_poison};

use crate::layout::{Layout, Window};
use crate::shape::{Scale, dims, is_scalable, is_vector, lane_count};
use crate::*;

/// How one result is made from the operands.
pub(crate) enum Movement {
    /// Lanes of operand 0.
    Select(Layout),
    /// Operand 1, with operand 0 in a box.
    Overlay(Window),
    /// Items of `item_lanes` lanes each, of which operand 0 has `first_items` and operand 1 the
    /// rest.
    Shuffle {
        mask: &'static [i64],
        first_items: i64,
        item_lanes: i64,
    },
    /// The lanes of operands 0 and 1 in turn.
    Alternate,
    /// One operand for each lane.
    List,
}

impl Movement {
    /// What gives result number `result` of `op`. `None` for another kind of op, a position that is
    /// not a constant in bounds, or more lanes than can be counted.
    pub fn of(op: Op, result: usize, scale: Scale, f: &Folder) -> Option<Self> {
        require(f.kind(op).dialect() == "vector")?;
        let &operand = f.operands(op).first()?;
        let &output = f.results(op).get(result)?;
        let from = scale.shape(f.type_of(operand))?;
        let to = scale.shape(f.type_of(output))?;
        let count = to.iter().product();
        Some(if let Some(op) = f.cast::<Extract>(op) {
            Self::Select(Window::at(from, &known_position(&op.position(), op.source, f)?).layout())
        } else if let Some(op) = f.cast::<Insert>(op) {
            Self::Overlay(Window::at(to, &known_position(&op.position(), op.dest, f)?))
        } else if f.is::<Broadcast>(op) {
            Self::Select(Layout::repeated(&from, &to))
        } else if f.is::<ShapeCast>(op) {
            Self::Select(Layout::consecutive(0, count))
        } else if let Some(op) = f.cast::<Transpose>(op) {
            Self::Select(Layout::transposed(&from, op.permutation))
        } else if let Some(op) = f.cast::<ExtractSlice>(op) {
            Self::Select(Window::new(from, &op.offsets, &to).layout())
        } else if let Some(op) = f.cast::<InsertSlice>(op) {
            let sizes = [vec![1; to.len() - from.len()], from].concat();
            Self::Overlay(Window::new(to, &op.offsets, &sizes))
        } else if let Some(op) = f.cast::<Shuffle>(op) {
            let first_items = Shuffle::items(f.type_of(op.first));
            Self::Shuffle {
                mask: op.mask,
                first_items,
                item_lanes: count / to[0],
            }
        } else if f.is::<Interleave>(op) {
            Self::Alternate
        } else if f.is::<Deinterleave>(op) {
            Self::Select(Layout::new(result as i64, [(count, 2)]))
        } else if f.is::<ToElements>(op) {
            Self::Select(Layout::consecutive(result as i64, 1))
        } else {
            f.is::<FromElements>(op).then_some(Self::List)?
        })
    }

    /// The op that gives `value`, and how, in a way that holds at every scale.
    pub fn behind(value: Value, body: &Body) -> Option<(Op, Self)> {
        let Definition::Result(op, result) = body.definition(value) else {
            return None;
        };
        Some((op, Self::of(op, result, Scale::ANY, &Folder::new(body))?))
    }

    /// The operand that a lane comes from, and its lane. `None` for poison.
    pub fn origin(&self, lane: i64) -> Option<(usize, i64)> {
        Some(match *self {
            Self::Select(ref layout) => (0, layout.lane(lane)),
            Self::Overlay(ref window) => window
                .inner_lane(lane)
                .map_or((1, lane), |inner| (0, inner)),
            Self::Shuffle {
                mask,
                first_items,
                item_lanes,
            } => {
                let item = Some(mask[(lane / item_lanes) as usize])
                    .filter(|&item| item != POISON_INDEX)?;
                let (operand, item) = if item < first_items {
                    (0, item)
                } else {
                    (1, item - first_items)
                };
                (operand, item * item_lanes + lane % item_lanes)
            }
            Self::Alternate => (lane as usize % 2, lane / 2),
            Self::List => (lane as usize, 0),
        })
    }

    /// The one operand that all of `lanes` come from, and its lanes, if they are regular there too.
    /// It may name a lane in place of poison.
    pub fn narrow(&self, lanes: &Layout) -> Option<(usize, Layout)> {
        if lanes.count() == 1 {
            return self
                .origin(lanes.offset)
                .map(|(operand, lane)| (operand, Layout::consecutive(lane, 1)));
        }
        match *self {
            Self::Select(ref layout) => Some((0, lanes.through(layout)?)),
            Self::Overlay(ref window) => {
                let path = lanes.path(&window.shape)?;
                let outside = || window.is_apart_from(&path).then(|| (1, lanes.clone()));
                window
                    .inner_layout(&path)
                    .map(|inner| (0, inner))
                    .or_else(outside)
            }
            Self::Shuffle {
                mask, item_lanes, ..
            } => {
                let path = lanes.path(&[mask.len() as i64, item_lanes])?;
                let mut moves = (path.first[0]..=path.last[0]).filter_map(|item| {
                    self.origin(item * item_lanes)
                        .map(|(operand, lane)| (operand, lane - item * item_lanes))
                });
                let (operand, distance) = moves
                    .next()
                    .filter(|&first| moves.all(|other| other == first))?;
                // Poison at either end must stand for lanes that exist.
                let is_poison = |item: i64| mask[item as usize] == POISON_INDEX;
                require(!is_poison(path.first[0]) && !is_poison(path.last[0]))?;
                Some((operand, path.under(distance, &[item_lanes, 1])))
            }
            Self::Alternate => {
                let path = lanes.path(&[lanes.lane(lanes.count() - 1) / 2 + 1, 2])?;
                (path.first[1] == path.last[1])
                    .then(|| (path.first[1] as usize, path.under(0, &[1, 0])))
            }
            Self::List => None,
        }
    }
}

/// The indices of a position in `vector`, if each is a constant that is in bounds at every scale.
fn known_position(position: &[Mixed], vector: Value, f: &Folder) -> Option<Vec<i64>> {
    let indices = position.iter().zip(dims(f.type_of(vector)));
    indices
        .map(|(&index, dim)| known_index(index, f).filter(|at| (0..dim.size).contains(at)))
        .collect()
}

fn known_index(index: Mixed, f: &Folder) -> Option<i64> {
    index
        .as_static()
        .or_else(|| f.constant_int(index.as_value()?))
}

/// Whether `op` extracts or inserts at a position that is poison, or out of bounds at every scale.
fn is_out_of_bounds(op: Op, f: &Folder) -> bool {
    let extracted = f.cast::<Extract>(op).map(|op| (op.position(), op.source));
    let found = extracted.or_else(|| f.cast::<Insert>(op).map(|op| (op.position(), op.dest)));
    let Some((position, vector)) = found else {
        return false;
    };
    position
        .into_iter()
        .zip(dims(f.type_of(vector)))
        .any(|(index, dim)| {
            index
                .as_value()
                .and_then(|value| f.constant(value))
                .is_some_and(is_poison)
                || known_index(index, f)
                    .is_some_and(|at| at < 0 || at >= dim.size && !dim.is_scalable)
        })
}

/// The operands that the lanes of a moving op come from: all but the indices.
pub(crate) fn lane_sources(op: Op, body: &Body) -> &[Value] {
    let operands = body.operands(op);
    if body.is::<Extract>(op) {
        &operands[..1]
    } else if body.is::<Insert>(op) {
        &operands[..2]
    } else {
        operands
    }
}

/// The scalar or vector constant with these lanes. One lane stands for all.
pub(crate) fn constant_of(ty: Type, lanes: &[Number]) -> Option<Attribute> {
    Some(match lanes {
        [Number::Int(only)] => Attribute::int(ty, only.clone()),
        [Number::Float(only)] => Attribute::float(ty, *only),
        _ if is_scalable(ty) || lanes.len() as i64 != lane_count(ty) => return None,
        [Number::Float(_), ..] => {
            DenseElements::from_floats(ty, lanes.iter().map(Number::float)).into()
        }
        _ => DenseElements::from_ints(ty, lanes.iter().map(|lane| lane.int().clone())).into(),
    })
}

/// The number in every lane of a scalar constant or a splat.
pub(crate) fn uniform_lane(constant: Attribute) -> Option<Number> {
    Number::of_constant(constant, 0)
        .filter(|_| constant.as_dense().is_none_or(|dense| dense.is_splat()))
}

/// The lanes of `constant` that `layout` selects, as a constant of type `ty`.
pub(crate) fn selected_constant(
    constant: Attribute,
    layout: &Layout,
    ty: Type,
) -> Option<Attribute> {
    if is_poison(constant) {
        return Some(constant);
    }
    if let Some(lane) = uniform_lane(constant) {
        return constant_of(ty, &[lane]);
    }
    require(constant.as_dense().is_some() && ty.is_foldable_by_lane())?;
    let lanes =
        (0..layout.count()).map(|index| Number::of_constant(constant, layout.lane(index) as usize));
    constant_of(ty, &lanes.collect::<Option<Vec<_>>>()?)
}

/// The fold of every op that has a [`Movement`].
pub(crate) fn fold_moved<T>(op: &View<T>, f: &Folder) -> Option<Vec<Fold>> {
    (0..f.results(op.id).len())
        .map(|result| fold_result(op.id, result, f))
        .collect()
}

fn fold_result(op: Op, result: usize, f: &Folder) -> Option<Fold> {
    let sources = lane_sources(op, f);
    let ty = f.type_of(f.results(op)[result]);
    let poison = || Fold::from(PoisonValue::encode(&PoisonValue));
    if is_out_of_bounds(op, f)
        || sources
            .iter()
            .all(|&source| f.constant(source).is_some_and(is_poison))
    {
        return Some(poison());
    }

    let mut uniform = sources
        .iter()
        .map(|&source| f.constant(source).and_then(uniform_lane));
    if let Some(lane) = uniform
        .next()?
        .filter(|first| uniform.all(|other| other.as_ref() == Some(first)))
    {
        return constant_of(ty, &[lane]).map(Fold::from);
    }

    let movement = Movement::of(op, result, Scale::ANY, f)?;
    let count = Scale::ANY.lanes(ty)?;
    if let Some((operand, lanes)) = movement.narrow(&Layout::consecutive(0, count)) {
        let source = sources[operand];
        if f.type_of(source) == ty && lanes.is_whole(count) {
            return Some(source.into());
        }
        // A constant for each lane would be more ops than the one that takes the vector apart.
        let is_worthwhile = is_vector(ty) || f.results(op).len() == 1;
        return selected_constant(f.constant(source).filter(|_| is_worthwhile)?, &lanes, ty)
            .map(Fold::from);
    }

    // Lanes of several constants, one by one.
    require(ty.is_foldable_by_lane())?;
    let lane = |lane| match movement.origin(lane) {
        None => Some(None),
        Some((operand, lane)) => match f.constant(sources[operand])? {
            constant if is_poison(constant) => Some(None),
            constant => Number::of_constant(constant, lane as usize).map(Some),
        },
    };
    let lanes = (0..count)
        .map(lane)
        .collect::<Option<Vec<Option<Number>>>>()?;
    let Some(any) = lanes.iter().flatten().next() else {
        return Some(poison());
    };
    // A constant has no poison lanes. Those of a shuffle are not wanted; others are yet to be
    // filled in.
    let filler = Some(any).filter(|_| matches!(movement, Movement::Shuffle { .. }));
    let lanes = lanes
        .iter()
        .map(|lane| lane.as_ref().or(filler).cloned())
        .collect::<Option<Vec<_>>>()?;
    constant_of(ty, &lanes).map(Fold::from)
}
