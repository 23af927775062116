//! Reductions, scans and products.

use laminir::prelude::*;
use laminir_arith::AtomicKind;

use super::{build, count_lanes, outer_mask, set_result};
use crate::layout::Layout;
use crate::shape::{lane_count, lane_type, shape, strides};
use crate::*;

/// A number, or the poison that takes its place.
type Lane = Result<Number, Datum>;

/// An operand, whose lanes are read as numbers.
#[derive(Clone, Copy)]
struct Numbers {
    slot: Slot,
    element: Type,
}

impl Numbers {
    fn of(value: Value, d: &mut Decoder) -> Self {
        Self {
            slot: d.slot(value),
            element: lane_type(d.type_of(value)),
        }
    }

    fn get(self, lane: i64, m: &Machine) -> Lane {
        let datum = m.get(self.slot).lane(lane as usize);
        datum.number(self.element, "an operand").map_err(|_| datum)
    }
}

fn datum(lane: Lane) -> Datum {
    lane.map_or_else(|poison| poison, Datum::from)
}

fn arithmetic(kind: CombiningKind, value: Value, body: &Body) -> AtomicKind {
    kind.on(body.type_of(value)).expect("the op is verified")
}

/// Whether a lane counts, or the poison in the mask.
fn counts(mask: Option<Slot>, lane: i64, m: &Machine) -> Result<bool, Datum> {
    match mask.map(|mask| m.get(mask).lane(lane as usize)) {
        None => Ok(true),
        Some(Datum::Bits(bits)) => Ok(bits != 0),
        Some(poison) => Err(poison),
    }
}

/// Reduces `source` along `reduced`, which are in ascending order, and keeps the dimensions `kept`.
fn reduce(
    kind: CombiningKind,
    source: Value,
    acc: Option<Value>,
    kept: &[usize],
    d: &mut Decoder,
) -> Step {
    let from = d.type_of(source);
    let to = d.type_of(d.result(d.op()));
    let kind = arithmetic(kind, source, d);
    let source = Numbers::of(source, d);
    let acc = acc.map(|acc| Numbers::of(acc, d));
    let mask = outer_mask(d);
    let reduced = (0..shape(from).len()).filter(|dimension| !kept.contains(dimension));
    let order: Vec<i64> = kept
        .iter()
        .copied()
        .chain(reduced)
        .map(|dimension| dimension as i64)
        .collect();
    let identity = kind
        .identity(source.element)
        .and_then(|identity| Number::of_constant(identity, 0));
    let poison = Datum::Poison(interpreter::Poison::new(d.here()));
    set_result(d, move |m| {
        let length = count_lanes(from, m)? / lane_count(to);
        let layout = Layout::transposed(shape(from), &order);
        let total = |result: i64| {
            let mut total = acc.map(|acc| acc.get(result, m)).transpose()?;
            for lane in (0..length).map(|index| layout.lane(result * length + index)) {
                if counts(mask, lane, m)? {
                    let next = source.get(lane, m)?;
                    total = Some(
                        total.map_or_else(|| next.clone(), |total| kind.combine(&total, &next)),
                    );
                }
            }
            total
                .or_else(|| identity.clone())
                .ok_or_else(|| poison.clone())
        };
        build(to, m, |result| Ok(datum(total(result))))
    })
}

impl Semantics for Reduction {
    fn decode(&self, d: &mut Decoder) -> Step {
        reduce(self.kind, self.source, self.acc, &[], d)
    }
}

impl Semantics for MultiReduction {
    fn decode(&self, d: &mut Decoder) -> Step {
        reduce(self.kind, self.source, Some(self.acc), &self.kept(d), d)
    }
}

impl Semantics for Scan {
    fn decode(&self, d: &mut Decoder) -> Step {
        let ty = d.type_of(self.source);
        let last_type = d.type_of(self.last);
        let kind = arithmetic(self.kind, self.source, d);
        let source = Numbers::of(self.source, d);
        let initial = Numbers::of(self.initial, d);
        let inclusive = self.inclusive;
        let dimension = self.reduction_dim as usize;
        let results = d.result_slots();
        let size = shape(ty)[dimension];
        let stride = strides(shape(ty))[dimension];
        Step::new(move |m| {
            let mut totals: Vec<Lane> = Vec::new();
            for lane in 0..count_lanes(ty, m)? {
                let next = |newest| {
                    Ok(kind.combine(
                        &totals[(lane - stride) as usize].clone()?,
                        &source.get(newest, m)?,
                    ))
                };
                totals.push(match (lane / stride % size, inclusive) {
                    (0, true) => source.get(lane, m),
                    (0, false) => initial.get(lane / stride / size * stride + lane % stride, m),
                    (_, true) => next(lane),
                    (_, false) => next(lane - stride),
                });
            }
            let total = |lane: i64| Ok(datum(totals[lane as usize].clone()));
            let last = build(last_type, m, |lane| {
                total((lane / stride * size + size - 1) * stride + lane % stride)
            })?;
            let all = build(ty, m, total)?;
            m.set_all(&results, [all, last]);
            Ok(())
        })
    }
}

fn product(lhs: &Number, rhs: &Number) -> Number {
    if let Number::Float(_) = lhs {
        AtomicKind::Mulf
    } else {
        AtomicKind::Muli
    }
    .combine(lhs, rhs)
}

/// `acc` combined with `lhs * rhs`. A sum of floats is rounded once.
fn accumulate(kind: AtomicKind, acc: &Number, lhs: &Number, rhs: &Number) -> Number {
    match kind {
        AtomicKind::Addf => lhs.float().mul_add(rhs.float(), acc.float()).into(),
        _ => kind.combine(&product(lhs, rhs), acc),
    }
}

impl Semantics for OuterProduct {
    fn decode(&self, d: &mut Decoder) -> Step {
        let ty = d.type_of(self.result);
        let kind = arithmetic(self.kind, self.result, d);
        let mask = outer_mask(d);
        let lhs = Numbers::of(self.lhs, d);
        let rhs = Numbers::of(self.rhs, d);
        let columns = lane_count(d.type_of(self.rhs));
        let acc = self.acc.map(|acc| Numbers::of(acc, d));
        let lane = move |lane: i64, m: &Machine| match acc {
            Some(acc) if !counts(mask, lane, m)? => acc.get(lane, m),
            _ => {
                let lhs = lhs.get(lane / columns, m)?;
                let rhs = rhs.get(lane % columns, m)?;
                acc.map_or_else(
                    || Ok(product(&lhs, &rhs)),
                    |acc| Ok(accumulate(kind, &acc.get(lane, m)?, &lhs, &rhs)),
                )
            }
        };
        set_result(d, move |m| build(ty, m, |index| Ok(datum(lane(index, m)))))
    }
}

/// `number` in the type of a contraction's result.
fn promoted(number: Number, ty: Type) -> Number {
    let width = ty.width().expect("the lanes are numbers");
    match (number, ty.as_float()) {
        (Number::Float(value), Some(format)) => {
            value.convert(format, Rounding::NearestEven).0.into()
        }
        (Number::Int(value), _) if value.width() <= width => value.sext(width).into(),
        (number, _) => number.int().trunc(width).into(),
    }
}

impl Semantics for Contract {
    fn decode(&self, d: &mut Decoder) -> Step {
        let values = [self.lhs, self.rhs, self.acc];
        let types = values.map(|value| d.type_of(value));
        let [lhs, rhs, acc] = values.map(|value| Numbers::of(value, d));
        let are_numbers = types.iter().all(|ty| ty.element().width().is_some());
        if lhs.element.is_float() != acc.element.is_float() || !are_numbers {
            return Step::unsupported(
                "cannot be interpreted unless its lanes are all integers or all floats",
            );
        }

        let space = self.mask_type(d);
        let kind = arithmetic(self.kind, self.acc, d);
        let mask = outer_mask(d);
        let iterators = self.iterators();
        set_result(d, move |m| {
            // For each operand, its lane at each point of the iteration space.
            let layouts: [Layout; 3] = std::array::from_fn(|operand| {
                let mut along = vec![0; shape(space).len()];
                let operand_strides = iterators[operand]
                    .iter()
                    .zip(strides(shape(types[operand])));
                for (&iterator, stride) in operand_strides {
                    along[iterator] = stride;
                }
                Layout::new(0, shape(space).iter().copied().zip(along))
            });

            let points = count_lanes(space, m)?;
            let mut totals: Vec<Lane> = (0..lane_count(types[2]))
                .map(|lane| acc.get(lane, m))
                .collect();
            for point in 0..points {
                let [left, right, result] = layouts.each_ref().map(|layout| layout.lane(point));
                let factor = |operand: Numbers, lane| {
                    operand.get(lane, m).map(|lane| promoted(lane, acc.element))
                };
                let total = &mut totals[result as usize];
                *total = total.clone().and_then(|total| {
                    if !counts(mask, point, m)? {
                        return Ok(total);
                    }
                    let left = factor(lhs, left)?;
                    let right = factor(rhs, right)?;
                    Ok(accumulate(kind, &total, &left, &right))
                });
            }
            build(types[2], m, |lane| Ok(datum(totals[lane as usize].clone())))
        })
    }
}
