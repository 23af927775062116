//! A vector as its rows. LLVM's vectors have one dimension, so one of more is an array of those.

use laminir::prelude::*;

use crate::build::Build;

/// The number of lanes in each row of the vector type `ty`.
pub(crate) fn row_length(ty: Type) -> i64 {
    ty.shape().and_then(<[i64]>::last).copied().unwrap_or(1)
}

/// The converted rows of a vector that still has its type.
pub(crate) fn rows_of(vector: Value, rw: &mut Rewriter) -> Vec<Value> {
    let converted = rw.converted(vector);
    rw.leaves(converted)
}

/// The converted vector of the original type `ty` that has these rows.
pub(crate) fn from_rows(ty: Type, rows: &[Value], rw: &mut Rewriter) -> Value {
    rw.assemble(rw.converted_type(ty), rows)
}

/// The lanes of `rows`, in rows of `length` lanes.
pub(crate) fn regroup(rows: &[Value], length: i64, rw: &mut Rewriter) -> Vec<Value> {
    let old_length = row_length(rw.type_of(rows[0]));
    let starts = (0..old_length * rows.len() as i64).step_by(length as usize);
    let row_from = |start: i64| {
        let first = (start / old_length) as usize;
        let last = ((start + length - 1) / old_length) as usize;
        let joined = concatenate(&rows[first..=last], rw);
        slice(joined, start % old_length, length, rw)
    };
    starts.map(row_from).collect()
}

/// Halves are joined, so that the masks of the shuffles stay short.
fn concatenate(rows: &[Value], rw: &mut Rewriter) -> Value {
    if let [only] = rows {
        return *only;
    }
    let (first, second) = rows.split_at(rows.len() / 2);
    let halves = [first, second].map(|half| concatenate(half, rw));
    let length: i64 = halves
        .iter()
        .map(|&half| row_length(rw.type_of(half)))
        .sum();
    shuffle(halves, &Vec::from_iter(0..length), rw)
}

/// Lanes past the end of `row` are poison.
fn slice(row: Value, start: i64, length: i64, rw: &mut Rewriter) -> Value {
    let old_length = row_length(rw.type_of(row));
    if (start, length) == (0, old_length) {
        return row;
    }
    let lanes = (start..start + length).map(|lane| if lane < old_length { lane } else { -1 });
    rw.shuffle(row, row, &Vec::from_iter(lanes))
}

/// As `vector.shuffle` on two rows, which may differ in length. A lane of -1 is poison.
pub(crate) fn shuffle(rows: [Value; 2], lanes: &[i64], rw: &mut Rewriter) -> Value {
    let [first_length, second_length] = rows.map(|row| row_length(rw.type_of(row)));
    let length = first_length.max(second_length);
    let [first, second] = rows.map(|row| slice(row, 0, length, rw));
    let moved = |&lane: &i64| {
        if lane < first_length {
            lane
        } else {
            lane - first_length + length
        }
    };
    rw.shuffle(first, second, &Vec::from_iter(lanes.iter().map(moved)))
}
