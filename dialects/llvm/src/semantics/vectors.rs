//! Moving and combining the lanes of vectors. A scalable one has the length that its type says.

use laminir::interpreter::Poison;
use laminir::prelude::*;

use super::values::{by_lane, replaced};
use crate::{self as llvm, lane_count};

fn length(vector: Value, d: &Decoder) -> usize {
    lane_count(d.type_of(vector)).unwrap_or(1)
}

/// A step whose result has, as lane `i`, the lane of an operand that `source(i)` names, or poison.
fn moved(d: &mut Decoder, source: impl Fn(usize) -> Option<(usize, usize)> + 'static) -> Step {
    let operands = d.operands(d.op()).to_vec();
    let lengths: Vec<_> = operands.iter().map(|&operand| length(operand, d)).collect();
    let slots = d.slots(&operands);
    let ty = d.type_of(d.result(d.op()));
    let poison = Datum::Poison(Poison::new(d.here()));
    Step::set(d.result_slots()[0], move |m| {
        by_lane(m, ty, |index| {
            let found = source(index).filter(|&(operand, lane)| lane < lengths[operand]);
            Ok(found.map_or_else(
                || poison.clone(),
                |(operand, lane)| m.get(slots[operand]).lane(lane),
            ))
        })
    })
}

/// A function that reads the number of a lane of `vector`.
fn lane_number(
    vector: Value,
    position: Value,
    d: &mut Decoder,
) -> impl Fn(&Machine) -> Result<usize, Fault> + use<> {
    let count = length(vector, d) as u64;
    let ty = d.type_of(position);
    let position = d.slot(position);
    move |m| {
        let lane = m.int(position, ty, "the number of a lane")?;
        let found = lane.to_u64().filter(|&lane| lane < count);
        found
            .map(|lane| lane as usize)
            .ok_or_else(|| Fault::new(format_args!("takes lane {lane} of {count}")))
    }
}

pub fn extract(op: &llvm::ExtractElement, d: &mut Decoder) -> Step {
    let lane = lane_number(op.vector, op.position, d);
    let vector = d.slot(op.vector);
    d.result_from(move |m| Ok(m.get(vector).lane(lane(m)?)))
}

pub fn insert(op: &llvm::InsertElement, d: &mut Decoder) -> Step {
    let lane = lane_number(op.vector, op.position, d);
    let ty = d.type_of(op.vector);
    let [vector, value] = [op.vector, op.value].map(|value| d.slot(value));
    d.result_from(move |m| replaced(m, m.get(vector), ty, &[lane(m)? as i64], m.get(value)))
}

pub fn shuffle(op: &llvm::ShuffleVector, d: &mut Decoder) -> Step {
    let count = length(op.first, d);
    let mask = op.mask;
    moved(d, move |index| {
        usize::try_from(mask[index])
            .ok()
            .map(|lane| (lane / count, lane % count))
    })
}

pub fn extract_run(op: &llvm::VectorExtract, d: &mut Decoder) -> Step {
    let start = op.position as usize;
    moved(d, move |index| Some((0, start.checked_add(index)?)))
}

pub fn insert_run(op: &llvm::VectorInsert, d: &mut Decoder) -> Step {
    let start = op.position as usize;
    let run = start..start.saturating_add(length(op.part, d));
    moved(d, move |index| {
        Some(if run.contains(&index) {
            (1, index - start)
        } else {
            (0, index)
        })
    })
}

pub fn interleave(_: &llvm::VectorInterleave2, d: &mut Decoder) -> Step {
    moved(d, |index| Some((index % 2, index / 2)))
}

pub fn deinterleave(op: &llvm::VectorDeinterleave2, d: &mut Decoder) -> Step {
    let half_type = llvm::Parts::type_of(d.type_of(op.result), 0);
    let vector = d.slot(op.vector);
    Step::set(d.slot(op.result), move |m| {
        let half = |first| {
            by_lane(m, half_type, |index| {
                Ok(m.get(vector).lane(2 * index + first))
            })
        };
        Ok(Datum::from_iter([half(0)?, half(1)?]))
    })
}

pub fn transpose(op: &llvm::MatrixTranspose, d: &mut Decoder) -> Step {
    let [rows, columns] = [op.rows, op.columns].map(|count| count.max(1) as usize);
    moved(d, move |index| {
        Some((0, index % columns * rows + index / columns))
    })
}

pub fn steps(op: &llvm::StepVector, d: &mut Decoder) -> Step {
    let ty = d.type_of(op.result);
    let width = ty.element().width().unwrap_or(1);
    Step::set(d.slot(op.result), move |m| {
        by_lane(m, ty, |index| {
            Ok(Number::from(Int::from_u64(width, index as u64)).into())
        })
    })
}

pub fn active_lanes(op: &llvm::GetActiveLaneMask, d: &mut Decoder) -> Step {
    let [ty, mask_type] = [op.base, op.result].map(|value| d.type_of(value));
    let [base, end] = [op.base, op.end].map(|value| d.slot(value));
    d.result_from(move |m| {
        let (rest, is_past) = m
            .int(end, ty, "an index")?
            .usub_overflow(&m.int(base, ty, "an index")?);
        let active = if is_past {
            0
        } else {
            rest.to_u64().unwrap_or(u64::MAX)
        };
        by_lane(m, mask_type, |index| {
            Ok(Datum::Bits(((index as u64) < active).into()))
        })
    })
}

type Combine = fn(&Number, &Number) -> Number;

/// Combines `lanes` of type `ty` in order. One that is poison makes the outcome so.
fn combined(
    lanes: impl Iterator<Item = Datum>,
    ty: Type,
    combine: Combine,
) -> Result<Datum, Fault> {
    let mut total = None;
    for lane in lanes {
        if let Datum::Poison(_) = lane {
            return Ok(lane);
        }
        let number = lane.number(ty, "a lane")?;
        total = Some(total.map_or_else(|| number.clone(), |total| combine(&total, &number)));
    }
    total
        .map(Datum::from)
        .ok_or_else(|| Fault::new("has no lanes"))
}

/// Any reduction. If it has a value to start with, that is its first operand.
pub fn reduce<T>(_: &T, d: &mut Decoder) -> Step {
    let op = d.op();
    let combine: Combine = match d.kind(op).name().rsplit('.').next() {
        Some("add") => Number::add,
        Some("mul") => Number::mul,
        Some("and") => Number::and,
        Some("or") => Number::or,
        Some("xor") => Number::xor,
        Some("smax") => Number::smax,
        Some("smin") => Number::smin,
        Some("umax") => Number::umax,
        Some("umin") => Number::umin,
        Some("fadd") => Number::fadd,
        Some("fmul") => Number::fmul,
        Some("fmax") => Number::maxnum,
        Some("fmin") => Number::minnum,
        Some("fmaximum") => Number::maximum,
        _ => Number::minimum,
    };
    let operands = d.operands(op).to_vec();
    let sources: Vec<_> = operands
        .iter()
        .map(|&operand| (d.slot(operand), length(operand, d)))
        .collect();
    let ty = d.type_of(d.result(op));
    Step::set(d.result_slots()[0], move |m| {
        let m = &*m;
        let lanes = sources
            .iter()
            .flat_map(|&(slot, count)| (0..count).map(move |index| m.get(slot).lane(index)));
        combined(lanes, ty, combine)
    })
}

pub fn multiply(op: &llvm::MatrixMultiply, d: &mut Decoder) -> Step {
    let [rows, inner, columns] =
        [op.lhs_rows, op.lhs_columns, op.rhs_columns].map(|count| count.max(0) as usize);
    let ty = d.type_of(op.result);
    let shapes = [
        (op.lhs, rows * inner),
        (op.rhs, inner * columns),
        (op.result, rows * columns),
    ];
    let fits = |&(matrix, count): &(Value, usize)| {
        length(matrix, d) == count && d.type_of(matrix).element() == ty.element()
    };
    if !shapes.iter().all(fits) {
        return Step::unsupported("has matrices that do not fit its sizes");
    }
    let (product, sum): (Combine, Combine) = if ty.element().is_float() {
        (Number::fmul, Number::fadd)
    } else {
        (Number::mul, Number::add)
    };
    let [lhs, rhs] = [op.lhs, op.rhs].map(|value| d.slot(value));
    Step::set(d.slot(op.result), move |m| {
        by_lane(m, ty, |index| {
            let row = index % rows;
            let column = index / rows;
            let factors = |k| {
                [
                    m.get(lhs).lane(k * rows + row),
                    m.get(rhs).lane(column * inner + k),
                ]
            };
            let term = |k| combined(factors(k).into_iter(), ty.element(), product);
            let terms = (0..inner).map(term).collect::<Result<Vec<_>, _>>()?;
            combined(terms.into_iter(), ty.element(), sum)
        })
    })
}
