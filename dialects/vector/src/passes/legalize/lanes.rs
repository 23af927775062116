//! Moving lanes row by row, and making masks.

use laminir::prelude::*;
use laminir_arith::{AndI, CmpI, IndexCast, IntPredicate, MaxSI, MinSI, Select};
use laminir_ub::PoisonValue;

use super::{row_length, row_type};
use crate::layout::Layout;
use crate::movement::{Movement, lane_sources};
use crate::patterns::masks::empty_mask;
use crate::shape::{Scale, coordinates, is_vector, lane_count, lane_type, shape};
use crate::*;

patterns! {
    pub PATTERNS;
    move_rows::<Broadcast>;
    move_rows::<Transpose>;
    move_rows::<ExtractSlice>;
    move_rows::<InsertSlice>;
    move_rows::<Shuffle>;
    move_rows::<Interleave>;
    move_rows::<Deinterleave>;
    choose_extracted;
    choose_inserted;
    create_mask;
    empty_mask;
    choose_whole;
}

pub(super) fn is_complex(op: Op, body: &Body) -> bool {
    let has_dynamic_row = |position: &[i64], vector| {
        position
            .iter()
            .take(shape(body.type_of(vector)).len().saturating_sub(1))
            .any(|&at| at == DYNAMIC)
    };
    if let Some(op) = body.cast::<Extract>(op) {
        has_dynamic_row(op.static_position, op.source)
            || body.type_of(op.result) != op.part_type(body)
    } else if let Some(op) = body.cast::<Insert>(op) {
        has_dynamic_row(op.static_position, op.dest)
    } else if let Some(op) = body.cast::<Broadcast>(op) {
        is_vector(body.type_of(op.source))
    } else if let Some(op) = body.cast::<Shuffle>(op) {
        !Row::admits(body.type_of(op.first))
    } else if let Some(op) = body.cast::<Mask>(op) {
        op.masked_op(body).is_none()
    } else {
        [
            Transpose::kind(),
            ExtractSlice::kind(),
            InsertSlice::kind(),
            CreateMask::kind(),
        ]
        .into_iter()
        .chain([Interleave::kind(), Deinterleave::kind()])
        .any(|kind| kind == body.kind(op))
    }
}

/// A `vector.mask` around no op, whose value has not the lanes of its mask, selects by all of them.
fn choose_whole(op: &View<Mask>, rw: &mut Rewriter) -> Option<()> {
    let passthru = op.passthru?;
    require(op.masked_op(rw).is_none() && !op.has_lanes_of(passthru, rw))?;
    let row = row_type(lane_count(rw.type_of(op.mask)), Type::I1);
    let lanes = rw.folded(ShapeCast::new(op.mask, row));
    let are_all_set = rw.value(Reduction::new(CombiningKind::And, lanes, None));
    rw.replace(op, Select::new(are_all_set, op.yielded(rw)[0], passthru))
}

pub(super) fn poison(ty: Type, rw: &mut Rewriter) -> Value {
    rw.materialize(PoisonValue::encode(&PoisonValue), ty)
        .expect("the dialect requires ub")
}

/// The constant row 0, 1, 2, ...
pub(super) fn lane_numbers(ty: Type, rw: &mut Rewriter) -> Value {
    let width = ty.element().width().expect("the lanes are integers");
    rw.literal(
        DenseElements::from_ints(ty, (0..lane_count(ty)).map(|lane| Int::new(width, lane))).into(),
    )
}

fn static_position(number: i64, shape: &[i64]) -> Vec<Mixed> {
    coordinates(number, shape)
        .into_iter()
        .map(Mixed::Static)
        .collect()
}

/// Part `number` of those that the first `depth` dimensions of `vector` list.
fn part(vector: Value, number: i64, depth: usize, rw: &mut Rewriter) -> Value {
    let ty = rw.type_of(vector);
    if !is_vector(ty) || depth == 0 && !shape(ty).is_empty() {
        return vector;
    }
    let position = static_position(number, &shape(ty)[..depth]);
    inserted_at(vector, &position, rw)
        .unwrap_or_else(|| rw.folded(Extract::at(vector, &position, rw)))
}

/// The part of `vector` at `position`, if it is among the last ones that were inserted at such
/// positions.
fn inserted_at(vector: Value, position: &[Mixed], body: &Body) -> Option<Value> {
    const MAX_LOOKBACK: usize = 64;
    let is_alike = |op: &View<Insert>| {
        op.dynamic_position.is_empty() && op.static_position.len() == position.len()
    };
    let chain = std::iter::successors(body.producer::<Insert>(vector), |later| {
        body.producer(later.dest)
    });
    chain
        .take(MAX_LOOKBACK)
        .take_while(is_alike)
        .find(|op| op.position() == position)
        .map(|op| op.value)
}

/// One lane of a vector. A scalar is its own.
pub(super) fn scalar(vector: Value, lane: i64, rw: &mut Rewriter) -> Value {
    part(vector, lane, shape(rw.type_of(vector)).len(), rw)
}

/// A scalar or a vector in which each lane is the lane of a value that `origin` names, or else
/// poison.
pub(super) fn assemble(
    ty: Type,
    origin: impl Fn(i64) -> Option<(Value, i64)>,
    rw: &mut Rewriter,
) -> Value {
    let Some((&length, rows)) = shape(ty).split_last() else {
        let only = lane_or_poison(origin(0), lane_type(ty), rw);
        return if is_vector(ty) {
            rw.value(Broadcast::new(only, ty))
        } else {
            only
        };
    };
    let row = |number: i64, rw: &mut Rewriter| {
        let origins: Vec<_> = (0..length)
            .map(|lane| origin(number * length + lane))
            .collect();
        assemble_row(&origins, ty.element(), rw)
    };
    if rows.is_empty() {
        return row(0, rw);
    }
    (0..lane_count(ty) / length).fold(poison(ty, rw), |rest, number| {
        let row = row(number, rw);
        rw.value(Insert::new(row, rest, &[], &coordinates(number, rows)))
    })
}

fn lane_or_poison(origin: Option<(Value, i64)>, element: Type, rw: &mut Rewriter) -> Value {
    match origin {
        Some((source, lane)) => scalar(source, lane, rw),
        None => poison(element, rw),
    }
}

/// One shuffle if at most two rows have all the lanes, and otherwise a list of scalars.
fn assemble_row(origins: &[Option<(Value, i64)>], element: Type, rw: &mut Rewriter) -> Value {
    let ty = row_type(origins.len() as i64, element);
    let mut rows = Vec::<(Value, i64)>::new();
    let mut mask = Vec::new();
    let fits = origins.iter().all(|&origin| {
        mask.push(origin.map_or(POISON_INDEX, |(source, lane)| {
            let length = row_length(rw.type_of(source));
            let row = (source, lane / length);
            rows.extend((!rows.contains(&row)).then_some(row));
            lane % length
                + if row == rows[0] {
                    0
                } else {
                    row_length(rw.type_of(rows[0].0))
                }
        }));
        rows.len() <= 2
            && rows
                .iter()
                .all(|&(source, _)| Rows::admits(rw.type_of(source)))
    });
    if !fits || rows.is_empty() {
        let lanes: Vec<Value> = origins
            .iter()
            .map(|&origin| lane_or_poison(origin, element, rw))
            .collect();
        return rw.value(FromElements::new(&lanes, ty));
    }
    let rows: Vec<Value> = rows
        .into_iter()
        .map(|(source, number)| part(source, number, shape(rw.type_of(source)).len() - 1, rw))
        .collect();
    rw.folded(Shuffle::new(rows[0], rows[rows.len() - 1], &mask))
}

/// The lanes of `source` that `layout` selects, as a value of type `ty`.
pub(super) fn select(source: Value, layout: &Layout, ty: Type, rw: &mut Rewriter) -> Value {
    if rw.type_of(source) == ty && layout.is_whole(lane_count(ty)) {
        return source;
    }
    assemble(ty, |lane| Some((source, layout.lane(lane))), rw)
}

fn move_rows<T>(op: &View<T>, rw: &mut Rewriter) -> Option<()> {
    let sources = lane_sources(op.id, rw).to_vec();
    let types = rw.types_of(rw.results(op.id));
    let results = types.into_iter().enumerate().map(|(result, ty)| {
        let movement = Movement::of(op.id, result, Scale::RUNNING, &Folder::new(rw))?;
        Some(assemble(
            ty,
            |lane| {
                movement
                    .origin(lane)
                    .map(|(operand, lane)| (sources[operand], lane))
            },
            rw,
        ))
    });
    let results = results.collect::<Option<Vec<_>>>()?;
    rw.replace(op, results)
}

/// Each position that the first value in `position` may make of it, and whether it does.
fn candidates(
    position: &[Mixed],
    vector: Value,
    rw: &mut Rewriter,
) -> Option<Vec<(Vec<Mixed>, Value)>> {
    let (at, index) = position
        .iter()
        .enumerate()
        .find_map(|(at, index)| Some((at, index.as_value()?)))?;
    let size = shape(rw.type_of(vector))[at];
    let candidate = |item| {
        let mut position = position.to_vec();
        let number = rw.index(item);
        position[at] = Mixed::Static(item);
        (
            position,
            rw.value(CmpI::new(IntPredicate::Eq, index, number)),
        )
    };
    Some((0..size).map(candidate).collect())
}

/// Rows are in different registers, so an index chooses among them by comparisons.
fn choose_extracted(op: &View<Extract>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.type_of(op.result);
    if ty != op.part_type(rw) {
        let part = rw.value(Extract::at(op.source, &op.position(), rw));
        let only = assemble(ty, |_| Some((part, 0)), rw);
        return rw.replace(op, only);
    }
    let mut chosen = None;
    for (position, is_meant) in candidates(&op.position(), op.source, rw)? {
        let part = rw.value(Extract::at(op.source, &position, rw));
        chosen = Some(chosen.map_or(part, |other| rw.value(Select::new(is_meant, part, other))));
    }
    rw.replace(op, chosen?)
}

fn choose_inserted(op: &View<Insert>, rw: &mut Rewriter) -> Option<()> {
    let depth = 1 + op.static_position.iter().position(|&at| at == DYNAMIC)?;
    let mut result = op.dest;
    for (position, is_meant) in candidates(&op.position(), op.dest, rw)? {
        let (outer, inner) = position.split_at(depth);
        let old = rw.value(Extract::at(op.dest, outer, rw));
        let new = if inner.is_empty() {
            op.value
        } else {
            rw.value(Insert::at(op.value, old, inner))
        };
        let part = rw.value(Select::new(is_meant, new, old));
        result = rw.value(Insert::at(part, result, outer));
    }
    rw.replace(op, result)
}

/// The lanes that both masks select, where no mask selects all.
pub(super) fn both(
    first: Option<Value>,
    second: Option<Value>,
    rw: &mut Rewriter,
) -> Option<Value> {
    first
        .into_iter()
        .chain(second)
        .reduce(|first, second| rw.folded(AndI::new(first, second)))
}

/// A mask of type `ty` that repeats `row` along all dimensions but one.
pub(super) fn spread(row: Value, dimension: usize, ty: Type, rw: &mut Rewriter) -> Value {
    let along = mask_shape(ty)
        .iter()
        .enumerate()
        .map(|(at, &size)| (size, i64::from(at == dimension)));
    select(row, &Layout::new(0, along), ty, rw)
}

/// The sizes are clamped, so that narrow lanes can be compared with them.
fn create_mask(op: &View<CreateMask>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.type_of(op.result);
    let mut mask = None;
    for (dimension, (&size, &length)) in op.sizes.iter().zip(mask_shape(ty)).enumerate() {
        let least = rw.index(0);
        let most = rw.index(length);
        let row = row_type(length, Type::I32);
        let capped = rw.value(MinSI::new(size, most));
        let clamped = rw.value(MaxSI::new(capped, least));
        let narrow = rw.value(IndexCast::new(clamped, Type::I32));
        let numbers = lane_numbers(row, rw);
        let sizes = rw.value(Broadcast::new(narrow, row));
        let within = rw.value(CmpI::new(IntPredicate::Slt, numbers, sizes));
        mask = both(mask, Some(spread(within, dimension, ty, rw)), rw);
    }
    rw.replace(op, mask?)
}
