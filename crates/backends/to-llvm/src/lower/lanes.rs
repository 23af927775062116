//! The vector ops that move lanes. `--vector-legalize` has made all others out of these.

use laminir::prelude::*;
use laminir_llvm as llvm;
use laminir_vector::*;

use crate::build::Build;
use crate::rows::{from_rows, regroup, row_length, rows_of, shuffle};
use crate::types::row_type;

/// A position in `vector.extract` or `vector.insert` that makes the result poison.
const POISON_POSITION: Mixed = Mixed::Static(-1);

patterns! {
    pub PATTERNS;
    extract;
    insert;
    splat;
    from_elements;
    to_elements;
    step;
    constant_mask;
    shuffle_rows;
    shape_cast;
    bit_cast;
}

/// A position in a vector of type `ty`, as the way through its arrays and perhaps a lane in a row.
fn split_position(position: &[Mixed], ty: Type) -> Option<(Vec<i64>, Option<Mixed>)> {
    let rank = ty.rank()?;
    let (outer, lane) = match position {
        _ if rank == 0 => (position, Some(Mixed::Static(0))),
        [outer @ .., lane] if position.len() == rank => (outer, Some(*lane)),
        _ => (position, None),
    };
    Some((
        outer
            .iter()
            .map(|it| it.as_static())
            .collect::<Option<_>>()?,
        lane,
    ))
}

fn replace_by_poison(op: Op, rw: &mut Rewriter) -> Option<()> {
    let poison = rw.poison(rw.converted_type(rw.type_of(rw.result(op))));
    rw.replace(op, poison)
}

fn extract(op: &View<Extract>, rw: &mut Rewriter) -> Option<()> {
    let position = op.position();
    if position.contains(&POISON_POSITION) {
        return replace_by_poison(op.id, rw);
    }
    let (outer, lane) = split_position(&position, rw.type_of(op.source))?;
    let source = rw.converted(op.source);
    let mut part = rw.field(source, &outer);
    if let Some(lane) = lane {
        part = rw.lane(part, lane);
    }
    let part = as_type(part, rw.converted_type(rw.type_of(op.result)), rw)?;
    rw.replace(op, part)
}

/// A scalar and a vector of one lane may stand for each other.
fn as_type(value: Value, ty: Type, rw: &mut Rewriter) -> Option<Value> {
    match rw.type_of(value) {
        same if same == ty => Some(value),
        row if row == row_type(1, ty.element()) => Some(rw.lane(value, Mixed::Static(0))),
        scalar if ty == row_type(1, scalar.element()) => Some(row_of(&[value], rw)),
        _ => None,
    }
}

fn insert(op: &View<Insert>, rw: &mut Rewriter) -> Option<()> {
    let position = op.position();
    if position.contains(&POISON_POSITION) {
        return replace_by_poison(op.id, rw);
    }
    let (outer, lane) = split_position(&position, rw.type_of(op.dest))?;
    let [mut part, dest] = [op.value, op.dest].map(|value| rw.converted(value));
    if let Some(lane) = lane {
        let row = rw.field(dest, &outer);
        let scalar = as_type(part, rw.type_of(row).element(), rw)?;
        part = rw.with_lane(row, scalar, lane);
    }
    let whole = rw.with_field(dest, part, &outer);
    rw.replace(op, whole)
}

fn row_count(ty: Type) -> Option<usize> {
    Some((ty.element_count()? / row_length(ty)) as usize)
}

fn row_of(lanes: &[Value], rw: &mut Rewriter) -> Value {
    let empty = rw.poison(row_type(lanes.len() as i64, rw.type_of(lanes[0])));
    lanes.iter().zip(0..).fold(empty, |row, (&lane, at)| {
        rw.with_lane(row, lane, Mixed::Static(at))
    })
}

fn replace_by_rows(op: Op, rows: &[Value], rw: &mut Rewriter) -> Option<()> {
    let whole = from_rows(rw.type_of(rw.result(op)), rows, rw);
    rw.replace(op, whole)
}

fn splat(op: &View<Broadcast>, rw: &mut Rewriter) -> Option<()> {
    require(rw.type_of(op.source).as_vector().is_none())?;
    let ty = rw.type_of(op.result);
    let scalar = rw.converted(op.source);
    let empty = rw.poison(row_type(row_length(ty), rw.type_of(scalar)));
    let first = rw.with_lane(empty, scalar, Mixed::Static(0));
    let row = rw.shuffle(first, empty, &vec![0; row_length(ty) as usize]);
    replace_by_rows(op.id, &vec![row; row_count(ty)?], rw)
}

fn from_elements(op: &View<FromElements>, rw: &mut Rewriter) -> Option<()> {
    let lanes: Vec<Value> = op.elements.iter().map(|&lane| rw.converted(lane)).collect();
    let length = row_length(rw.type_of(op.result)) as usize;
    let rows: Vec<Value> = lanes
        .chunks(length)
        .map(|lanes| row_of(lanes, rw))
        .collect();
    replace_by_rows(op.id, &rows, rw)
}

fn to_elements(op: &View<ToElements>, rw: &mut Rewriter) -> Option<()> {
    let mut lanes = Vec::new();
    for row in rows_of(op.source, rw) {
        lanes
            .extend((0..row_length(rw.type_of(row))).map(|lane| rw.lane(row, Mixed::Static(lane))));
    }
    rw.replace(op, lanes)
}

fn step(op: &View<Iota>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.converted_type(rw.type_of(op.result));
    let numbers = (0..row_length(ty)).map(|lane| Int::from_u64(64, lane as u64));
    let row = rw.constant_of(DenseElements::from_ints(ty, numbers).into());
    rw.replace(op, row)
}

fn constant_mask(op: &View<ConstantMask>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.type_of(op.result);
    let length = row_length(ty);
    let (&set_lanes, set_rows) = op.sizes.split_last()?;
    let [unset, set] = [0, set_lanes].map(|count| {
        let lanes = (0..length).map(|lane| Int::from_u64(1, (lane < count).into()));
        rw.constant_of(DenseElements::from_ints(row_type(length, Type::I1), lanes).into())
    });

    let mut rows = vec![set];
    for (&size, &set_count) in ty.shape()?.iter().zip(set_rows).rev() {
        let inner = rows.len();
        rows = rows.repeat(set_count as usize);
        rows.resize(inner * size as usize, unset);
    }
    replace_by_rows(op.id, &rows, rw)
}

fn shuffle_rows(op: &View<Shuffle>, rw: &mut Rewriter) -> Option<()> {
    require(rw.type_of(op.first).rank()? <= 1)?;
    let rows = [op.first, op.second].map(|row| rw.converted(row));
    let shuffled = shuffle(rows, op.mask, rw);
    rw.replace(op, shuffled)
}

fn shape_cast(op: &View<ShapeCast>, rw: &mut Rewriter) -> Option<()> {
    let rows = rows_of(op.source, rw);
    let rows = regroup(&rows, row_length(rw.type_of(op.result)), rw);
    replace_by_rows(op.id, &rows, rw)
}

fn bit_cast(op: &View<BitCast>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.type_of(op.result);
    let new_row = row_type(row_length(ty), rw.converted_type(ty.element()));
    let mut rows = rows_of(op.source, rw);
    for row in &mut rows {
        if rw.type_of(*row) != new_row {
            *row = rw.value(llvm::Bitcast::new(*row, new_row));
        }
    }
    replace_by_rows(op.id, &rows, rw)
}
