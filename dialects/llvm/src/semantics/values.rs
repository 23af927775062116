//! Constants, choices, and the parts of structs and arrays.

use std::cell::OnceCell;

use laminir::prelude::*;

use super::storage::{Packed, value_of};
use crate::{self as llvm, Content, Parts, is_pointer, lane_count};

/// A step that makes a constant the first time that it is reached, since it may be large.
fn content(content: Result<Content, String>, d: &mut Decoder) -> Step {
    let ty = d.type_of(d.result(d.op()));
    let origin = d.here();
    let known = OnceCell::new();
    Step::set(d.result_slots()[0], move |m| match known.get() {
        Some(value) => Ok(Datum::clone(value)),
        None => {
            let value = value_of(m, content.as_ref().map_err(Fault::undecided)?, ty, origin)?;
            Ok(known.get_or_init(|| value).clone())
        }
    })
}

pub fn constant(op: &llvm::Constant, d: &mut Decoder) -> Step {
    content(Content::of(op.value, d.type_of(op.result)), d)
}

pub fn filled(_: &llvm::FilledOp, d: &mut Decoder) -> Step {
    let filling = if d.is::<llvm::Zero>(d.op()) {
        Content::Zero
    } else {
        Content::Poison
    };
    content(Ok(filling), d)
}

/// `lane(i)` for each lane of a `ty`, or `lane(0)` for a scalar.
pub fn by_lane(
    m: &Machine,
    ty: Type,
    mut lane: impl FnMut(usize) -> Result<Datum, Fault>,
) -> Result<Datum, Fault> {
    let Some(count) = lane_count(ty) else {
        return lane(0);
    };
    m.check_room(count.saturating_mul(size_of::<Datum>()))?;
    (0..count).map(lane).collect()
}

pub fn select(op: &llvm::Select, d: &mut Decoder) -> Step {
    let mask_type = d.type_of(op.condition);
    let [condition, if_true, if_false] =
        [op.condition, op.if_true, op.if_false].map(|value| d.slot(value));
    Step::set(d.slot(op.result), move |m| {
        by_lane(m, mask_type, |index| {
            let chosen = match m.get(condition).lane(index) {
                Datum::Bits(0) => m.get(if_false),
                Datum::Bits(_) => m.get(if_true),
                poison => return Ok(poison),
            };
            Ok(if mask_type.is_shaped() {
                chosen.lane(index)
            } else {
                chosen.clone()
            })
        })
    })
}

pub fn freeze(op: &llvm::Freeze, d: &mut Decoder) -> Step {
    fn frozen(m: &Machine, datum: &Datum, ty: Type) -> Result<Datum, Fault> {
        match datum {
            Datum::Poison(_) => value_of(m, &Content::Zero, ty, Location::UNKNOWN),
            Datum::Lanes(parts) => {
                let part = |(index, part)| frozen(m, &part, Parts::type_of(ty, index));
                (0..).zip(parts.iter()).map(part).collect()
            }
            _ => Ok(datum.clone()),
        }
    }
    let ty = d.type_of(op.operand);
    let operand = d.slot(op.operand);
    Step::set(d.slot(op.result), move |m| frozen(m, m.get(operand), ty))
}

pub fn bitcast(op: &llvm::Bitcast, d: &mut Decoder) -> Step {
    let [from, to] = [op.input, op.output].map(|value| d.type_of(value));
    let input = d.slot(op.input);
    Step::set(d.slot(op.output), move |m| match m.get(input) {
        datum @ Datum::Poison(_) => Ok(datum.clone()),
        datum @ Datum::Bits(_) if !from.is_shaped() && !to.is_shaped() => Ok(datum.clone()),
        datum if from == to => Ok(datum.clone()),
        datum => Packed::of(datum, from)?.unpack(to),
    })
}

pub fn extract(op: &llvm::ExtractValue, d: &mut Decoder) -> Step {
    let container = d.slot(op.container);
    let position = op.position;
    Step::set(d.slot(op.result), move |m| {
        Ok(position
            .iter()
            .fold(m.get(container).clone(), |whole, &index| {
                whole.lane(index as usize)
            }))
    })
}

pub fn insert(op: &llvm::InsertValue, d: &mut Decoder) -> Step {
    let ty = d.type_of(op.container);
    let [container, value] = [op.container, op.value].map(|value| d.slot(value));
    let position = op.position;
    Step::set(d.slot(op.result), move |m| {
        replaced(m, m.get(container), ty, position, m.get(value))
    })
}

/// `whole`, a `ty`, with `new` at `position`.
pub fn replaced(
    m: &Machine,
    whole: &Datum,
    ty: Type,
    position: &[i64],
    new: &Datum,
) -> Result<Datum, Fault> {
    let [first, rest @ ..] = position else {
        return Ok(new.clone());
    };
    let count = Parts::count_of(ty).unwrap_or(0) as usize;
    m.check_room(count.saturating_mul(size_of::<Datum>()))?;
    let at = *first as usize;
    let part = replaced(m, &whole.lane(at), Parts::type_of(ty, at as u64), rest, new)?;
    let choose = |index| {
        if index == at {
            part.clone()
        } else {
            whole.lane(index)
        }
    };
    Ok((0..count).map(choose).collect())
}

/// A step for an op whose result is a pair, of which `compute` gives a lane from a lane of each operand.
fn pair(
    d: &mut Decoder,
    compute: impl Fn(&[Number]) -> Result<[Number; 2], Fault> + 'static,
) -> Step {
    let operands = d.operands(d.op()).to_vec();
    let ty = d.type_of(operands[0]);
    let slots = d.slots(&operands);
    Step::set(d.result_slots()[0], move |m| {
        let half = |half: usize| {
            by_lane(m, ty, |index| {
                let mut numbers = Vec::new();
                for &slot in &slots {
                    match m.get(slot).lane(index) {
                        poison @ Datum::Poison(_) => return Ok(poison),
                        lane => numbers.push(lane.number(ty.element(), "an operand")?),
                    }
                }
                Ok(compute(&numbers)?[half].clone().into())
            })
        };
        Ok(Datum::from_iter([half(0)?, half(1)?]))
    })
}

pub fn with_overflow(_: &llvm::WithOverflowOp, d: &mut Decoder) -> Step {
    let op = d.op();
    let compute = match () {
        _ if d.is::<llvm::SAddWithOverflow>(op) => Int::sadd_overflow,
        _ if d.is::<llvm::UAddWithOverflow>(op) => Int::uadd_overflow,
        _ if d.is::<llvm::SSubWithOverflow>(op) => Int::ssub_overflow,
        _ if d.is::<llvm::USubWithOverflow>(op) => Int::usub_overflow,
        _ if d.is::<llvm::SMulWithOverflow>(op) => Int::smul_overflow,
        _ => Int::umul_overflow,
    };
    pair(d, move |operands| {
        let (value, has_wrapped) = compute(operands[0].int(), operands[1].int());
        Ok([value.into(), Number::truth(has_wrapped)])
    })
}

pub fn float_pair(op: &llvm::FloatPairOp, d: &mut Decoder) -> Step {
    let second = Parts::type_of(d.type_of(op.result), 1).element();
    pair(d, move |operands| {
        let value = operands[0].float();
        let format = value.format();
        let float = |value: f64| Number::from(Float::from_f64(format, value));
        let wide = value.to_f64();
        Ok(match (format.width(), second.as_float(), second.width()) {
            (..=64, None, Some(width)) => {
                let (fraction, power) = libm::frexp(wide);
                [float(fraction), Int::new(width, power.into()).into()]
            }
            (..=32, ..) => [(wide as f32).sin(), (wide as f32).cos()].map(|it| float(it.into())),
            (..=64, ..) => [wide.sin(), wide.cos()].map(float),
            _ => return Err(Fault::undecided("cannot be interpreted in so wide a type")),
        })
    })
}

/// A made-up value for `--check-rewrites`. A pointer is null or a small number, and so leads nowhere.
pub fn sample(ty: Type, draw: &mut dyn FnMut() -> i64) -> Option<Datum> {
    const MAX_NUMBERS: u64 = 64;
    if is_pointer(ty) {
        return Some(Datum::Bits(draw() as u64 % 4 * 8));
    }
    let count = llvm::part_count(ty)
        .filter(|_| llvm::Layout::of(ty).is_some_and(|it| it.size <= 16 * MAX_NUMBERS))?;
    sample_parts(ty, count.min(MAX_NUMBERS + 1), draw).filter(|_| count <= MAX_NUMBERS)
}

fn sample_parts(ty: Type, count: u64, draw: &mut dyn FnMut() -> i64) -> Option<Datum> {
    let part = |index| {
        let part = Parts::type_of(ty, index);
        match (part.kind(), lane_count(part)) {
            (TypeKind::Integer(width, _), _) => Some(Number::from(Int::new(*width, draw())).into()),
            (TypeKind::Float(format), _) => {
                Some(Number::from(Float::from_f64(*format, draw() as f64)).into())
            }
            (_, Some(lanes)) => sample_parts(part, lanes as u64, draw),
            _ => sample(part, draw),
        }
    };
    (0..count).map(part).collect()
}
