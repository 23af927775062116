//! Ops that move lanes, or make them from their numbers.

use laminir::interpreter::Poison;
use laminir::prelude::*;

use super::{build, count_lanes, set_result};
use crate::layout::Window;
use crate::movement::{Movement, lane_sources};
use crate::shape::{Scale, coordinates, is_vector, lane_count, shape};
use crate::*;

/// Carries out the [`Movement`]s of an op.
struct Mover {
    sources: Vec<Slot>,
    poison: Datum,
}

impl Mover {
    fn new(d: &mut Decoder) -> Self {
        let sources = lane_sources(d.op(), d).to_vec();
        Self {
            sources: d.slots(&sources),
            poison: poison(d),
        }
    }

    fn run(&self, movement: &Movement, ty: Type, m: &Machine) -> Result<Datum, Fault> {
        let read = |(operand, lane): (usize, i64)| m.get(self.sources[operand]).lane(lane as usize);
        build(ty, m, |lane| {
            Ok(movement
                .origin(lane)
                .map_or_else(|| self.poison.clone(), read))
        })
    }
}

fn poison(d: &Decoder) -> Datum {
    Datum::Poison(Poison::new(d.here()))
}

/// `None` unless the op's movements are known before it runs.
fn fixed_movements(d: &mut Decoder) -> Option<Step> {
    let movement = |(result, &value)| {
        Some((
            Movement::of(d.op(), result, Scale::RUNNING, &Folder::new(d))?,
            d.type_of(value),
        ))
    };
    let movements = d
        .results(d.op())
        .iter()
        .enumerate()
        .map(movement)
        .collect::<Option<Vec<_>>>()?;
    let mover = Mover::new(d);
    let results = d.result_slots();
    Some(Step::new(move |m| {
        movements
            .iter()
            .zip(&results)
            .try_for_each(|((movement, ty), &slot)| {
                mover.run(movement, *ty, m).map(|datum| m.set(slot, datum))
            })
    }))
}

const TOO_LARGE: &str = "has more lanes than can be counted";

/// The step of an op that moves lanes in the same way each time.
fn move_lanes(d: &mut Decoder) -> Step {
    fixed_movements(d).unwrap_or_else(|| Step::unsupported(TOO_LARGE))
}

impl Semantics for Broadcast {
    fn decode(&self, d: &mut Decoder) -> Step {
        if is_vector(d.type_of(self.source)) {
            return move_lanes(d);
        }
        let source = d.slot(self.source);
        let shape = [lane_count(d.type_of(self.result))];
        set_result(d, move |m| {
            m.count_lanes(&shape)?;
            Ok(interpreter::Lanes::splat(&shape, m.get(source).clone()).into())
        })
    }
}

impl Semantics for ShapeCast {
    fn decode(&self, d: &mut Decoder) -> Step {
        move_lanes(d)
    }
}

impl Semantics for Transpose {
    fn decode(&self, d: &mut Decoder) -> Step {
        move_lanes(d)
    }
}

impl Semantics for ExtractSlice {
    fn decode(&self, d: &mut Decoder) -> Step {
        move_lanes(d)
    }
}

impl Semantics for InsertSlice {
    fn decode(&self, d: &mut Decoder) -> Step {
        move_lanes(d)
    }
}

impl Semantics for Shuffle {
    fn decode(&self, d: &mut Decoder) -> Step {
        move_lanes(d)
    }
}

impl Semantics for Interleave {
    fn decode(&self, d: &mut Decoder) -> Step {
        move_lanes(d)
    }
}

impl Semantics for Deinterleave {
    fn decode(&self, d: &mut Decoder) -> Step {
        move_lanes(d)
    }
}

impl Semantics for FromElements {
    fn decode(&self, d: &mut Decoder) -> Step {
        move_lanes(d)
    }
}

impl Semantics for ToElements {
    fn decode(&self, d: &mut Decoder) -> Step {
        move_lanes(d)
    }
}

fn at_position(
    position: &[Mixed],
    vector: Value,
    movement: fn(Window) -> Movement,
    d: &mut Decoder,
) -> Step {
    if let Some(step) = fixed_movements(d) {
        return step;
    }
    let Some(shape) = Scale::RUNNING.shape(d.type_of(vector)) else {
        return Step::unsupported(TOO_LARGE);
    };
    let indices = d.indices(position, "an index");
    let mover = Mover::new(d);
    let ty = d.type_of(d.result(d.op()));
    let is_inside = |position: &[i64], shape: &[i64]| {
        position
            .iter()
            .zip(shape)
            .all(|(at, size)| (0..*size).contains(at))
    };
    set_result(d, move |m| match indices(m) {
        Ok(position) if is_inside(&position, &shape) => {
            mover.run(&movement(Window::at(shape.clone(), &position)), ty, m)
        }
        _ => Ok(mover.poison.clone()),
    })
}

impl Semantics for Extract {
    fn decode(&self, d: &mut Decoder) -> Step {
        at_position(
            &self.position(),
            self.source,
            |window| Movement::Select(window.layout()),
            d,
        )
    }
}

impl Semantics for Insert {
    fn decode(&self, d: &mut Decoder) -> Step {
        at_position(&self.position(), self.dest, Movement::Overlay, d)
    }
}

impl Semantics for ScalableExtract {
    fn decode(&self, d: &mut Decoder) -> Step {
        let source = d.slot(self.source);
        let length = lane_count(d.type_of(self.source));
        let start = self.pos;
        let ty = d.type_of(self.result);
        let poison = poison(d);
        set_result(d, move |m| {
            build(ty, m, |lane| {
                let origin = start
                    .checked_add(lane)
                    .filter(|origin| (0..length).contains(origin));
                Ok(origin.map_or_else(
                    || poison.clone(),
                    |origin| m.get(source).lane(origin as usize),
                ))
            })
        })
    }
}

impl Semantics for ScalableInsert {
    fn decode(&self, d: &mut Decoder) -> Step {
        let ty = d.type_of(self.dest);
        let length = lane_count(d.type_of(self.value));
        let mover = Mover::new(d);
        if !(0..=lane_count(ty) - length).contains(&self.pos) {
            return set_result(d, move |_| Ok(mover.poison.clone()));
        }
        let movement = Movement::Overlay(Window::new(shape(ty).to_vec(), &[self.pos], &[length]));
        set_result(d, move |m| mover.run(&movement, ty, m))
    }
}

fn slide(
    Slide {
        source,
        amount,
        border,
    }: Slide,
    d: &mut Decoder,
) -> Step {
    let ty = d.type_of(source);
    let amount_type = d.type_of(amount);
    let source = d.slot(source);
    let amount = d.slot(amount);
    let length = lane_count(ty);
    let zero = Attribute::zero(ty.element())
        .and_then(Datum::of_constant)
        .expect("the lanes are numbers");
    set_result(d, move |m| {
        if let poison @ Datum::Poison(_) = m.get(amount) {
            return Ok(poison.clone());
        }
        let distance = border.distance(&m.int(amount, amount_type, "an amount")?, length);
        let read = |origin: i64| m.get(source).lane(origin as usize);
        build(ty, m, |lane| {
            Ok(border
                .origin(lane, distance, length)
                .map_or_else(|| zero.clone(), read))
        })
    })
}

impl Semantics for Shift {
    fn decode(&self, d: &mut Decoder) -> Step {
        slide(self.slide(), d)
    }
}

impl Semantics for Rotate {
    fn decode(&self, d: &mut Decoder) -> Step {
        slide(self.slide(), d)
    }
}

impl Semantics for BitCast {
    fn decode(&self, d: &mut Decoder) -> Step {
        let source = d.slot(self.source);
        let from = d.type_of(self.source).element();
        let to = d.type_of(self.result);
        let width = from.width().expect("the lanes are numbers");
        set_result(d, move |m| {
            let read = |lane| {
                let datum = m.get(source).lane(lane);
                datum.number(from, "").map_err(|_| datum)
            };
            build(to, m, |lane| {
                Ok(BitCast::lane(lane as usize, to.element(), width, read)
                    .map_or_else(|poison| poison, Datum::from))
            })
        })
    }
}

impl Semantics for Iota {
    fn decode(&self, d: &mut Decoder) -> Step {
        let ty = d.type_of(self.result);
        set_result(d, move |m| build(ty, m, |lane| Ok(Datum::index(lane))))
    }
}

impl Semantics for VScale {
    fn decode(&self, d: &mut Decoder) -> Step {
        set_result(d, |_| Ok(Datum::index(Scale::RUNNING.0)))
    }
}

fn box_mask(sizes: &[Mixed], mask: Value, d: &mut Decoder) -> Step {
    let sizes = d.indices(sizes, "a size");
    let ty = d.type_of(mask);
    let poison = poison(d);
    set_result(d, move |m| {
        let Ok(sizes) = sizes(m) else {
            return Ok(poison.clone());
        };
        let is_set = |lane| {
            coordinates(lane, mask_shape(ty))
                .iter()
                .zip(&sizes)
                .all(|(at, size)| at < size)
        };
        build(ty, m, |lane| Ok(Datum::Bits(is_set(lane).into())))
    })
}

impl Semantics for ConstantMask {
    fn decode(&self, d: &mut Decoder) -> Step {
        box_mask(&Mixed::join(&[], self.sizes), self.result, d)
    }
}

impl Semantics for CreateMask {
    fn decode(&self, d: &mut Decoder) -> Step {
        box_mask(
            &self
                .sizes
                .iter()
                .copied()
                .map(Mixed::Dynamic)
                .collect::<Vec<_>>(),
            self.result,
            d,
        )
    }
}

impl Semantics for Mask {
    fn decode(&self, d: &mut Decoder) -> Step {
        // An op in the region reads the mask itself.
        let passthru = self.passthru.filter(|_| self.masked_op(d).is_none());
        let Some(passthru) = passthru else {
            return d.one_region(|_| Ok(0));
        };
        let ty = d.type_of(passthru);
        let mask_type = d.type_of(self.mask);
        let [mask, passthru, yielded] =
            [self.mask, passthru, self.yielded(d)[0]].map(|value| d.slot(value));
        if !is_vector(ty) || shape(ty) != shape(mask_type) {
            return set_result(d, move |m| {
                let mut chosen = yielded;
                for lane in 0..count_lanes(mask_type, m)? {
                    match m.get(mask).lane(lane as usize) {
                        Datum::Bits(0) => chosen = passthru,
                        Datum::Bits(_) => {}
                        poison => return Ok(poison),
                    }
                }
                Ok(m.get(chosen).clone())
            });
        }
        set_result(d, move |m| {
            build(ty, m, |lane| {
                let chosen = match m.get(mask).lane(lane as usize) {
                    Datum::Bits(0) => passthru,
                    Datum::Bits(_) => yielded,
                    _ => mask,
                };
                Ok(m.get(chosen).lane(lane as usize))
            })
        })
    }
}
