//! Running the body of an op on tensors for many iterations at once.
//!
//! Arithmetic works lane by lane when its slots hold [`Lanes`]. So a *row* of result elements is
//! computed together, one in each lane. The loops that do not index the results still run one
//! iteration after another, so each element is combined in the order that it would be alone.

use laminir::interpreter::{Code, Lanes};
use laminir::prelude::*;
use laminir_arith::Select;

use super::array::{Array, Linear, advance, each_point};
use crate::{LoopIndex, Structure};

/// The most lanes in a row. What one step reads and writes then fits in the fastest cache.
const ROW: usize = 1024;

/// With fewer elements in a result, lanes cost more than they save.
const LEAST: i64 = 8;

/// The decoded body of a structured op.
pub struct Payload {
    pub code: Code,
    /// The slot and the loop of each `linalg.index`.
    pub counters: Vec<(Slot, usize)>,
    /// For each operand, whether its element is used.
    pub is_read: Vec<bool>,
}

pub struct Rows {
    /// For each loop, whether it indexes the results.
    is_across: Vec<bool>,
}

impl Rows {
    /// `None` unless the body is arithmetic on numbers, and the same loops index each result.
    pub fn plan(op: &Structure, body: &Body) -> Option<Self> {
        let is_number = |ty: Type| ty.width().is_some();
        let works_on_lanes = |inner: Op| {
            let mut values = body.operands(inner).iter().chain(body.results(inner));
            let is_arithmetic = body.implements::<dyn Arithmetic>(inner)
                && !body.implements::<dyn Semantics>(inner);
            values.all(|&value| is_number(body.type_of(value)))
                && (is_arithmetic
                    || body.is::<Select>(inner)
                    || body.is::<LoopIndex>(inner)
                    || body.kind(inner).has(Trait::ConstantLike))
        };
        require(op.is_on_tensors(body) && op.argument_types(body).into_iter().all(is_number))?;
        require(op.payload(body).into_iter().all(works_on_lanes))?;

        let used_loops = |map: &AffineMap| -> Vec<bool> {
            (0..map.num_dims())
                .map(|it| map.results().contains(&AffineExpr::dim(it)))
                .collect()
        };
        let is_across = used_loops(op.init_maps().first()?);
        let is_alike =
            |map: &AffineMap| map.is_projected_permutation(false) && used_loops(map) == is_across;
        op.init_maps()
            .iter()
            .all(is_alike)
            .then_some(Self { is_across })
    }

    /// The sizes of the loops across a row, or else of the others. The rest are 1.
    fn box_of(&self, sizes: &[i64], across: bool) -> Vec<i64> {
        let size = |(&size, &is_across): (&i64, &bool)| if is_across == across { size } else { 1 };
        sizes.iter().zip(&self.is_across).map(size).collect()
    }

    pub fn is_worthwhile(&self, sizes: &[i64]) -> bool {
        !sizes.contains(&0) && self.box_of(sizes, true).iter().product::<i64>() >= LEAST
    }

    /// Runs all iterations, and replaces the inits among `arrays`.
    pub fn run(
        &self,
        body: &Payload,
        arrays: &mut [Array],
        places: &[Linear],
        first_init: usize,
        sizes: &[i64],
        m: &mut Machine,
    ) -> Result<(), Fault> {
        let across = self.box_of(sizes, true);
        let along = self.box_of(sizes, false);
        let count = m.count_lanes(&across)?;
        let arguments = body.code.arguments();

        let mut feeds = Vec::new();
        for (operand, array) in arrays
            .iter()
            .enumerate()
            .filter(|(operand, _)| body.is_read[*operand])
        {
            feeds.push(Feed::new(
                arguments[operand],
                Elements::of(array, m)?,
                &places[operand],
                operand < first_init,
                &along,
            ));
        }
        for &(slot, counter) in &body.counters {
            let steps = (0..sizes.len())
                .map(|it| i64::from(it == counter))
                .collect();
            feeds.push(Feed::new(
                slot,
                Elements::Positions,
                &Linear { start: 0, steps },
                true,
                &along,
            ));
        }
        let mut outputs: Vec<Output> = (first_init..arrays.len())
            .map(|_| Output::new(count))
            .collect();

        let mut corner = vec![0; sizes.len()];
        let mut points = Vec::new();
        let mut buffer = Vec::new();
        for start in (0..count).step_by(ROW) {
            let lanes = ROW.min(count - start);
            points.clear();
            for _ in 0..lanes {
                points.extend_from_slice(&corner);
                advance(&mut corner, &across);
            }
            let positions = |place: &Linear| {
                points
                    .chunks(sizes.len())
                    .map(|point| place.at(point))
                    .collect::<Vec<_>>()
            };
            for feed in &mut feeds {
                feed.row = positions(&feed.place);
                feed.fill(0, &mut buffer, m);
            }

            // From one iteration to the next, an init's lanes are what the body has yielded.
            let mut yielded: &[Slot] = &[];
            each_point(&along, &mut |point| {
                if !yielded.is_empty() {
                    m.copy(yielded, &arguments[first_init..]);
                    for feed in feeds.iter().filter(|feed| feed.moves) {
                        feed.fill(feed.place.at(point) - feed.place.start, &mut buffer, m);
                    }
                }
                yielded = m.run(&body.code)?;
                Ok(())
            })?;
            for ((output, &slot), place) in
                outputs.iter_mut().zip(yielded).zip(&places[first_init..])
            {
                output.scatter(m.get(slot), &positions(place));
            }
        }

        for (array, output) in arrays[first_init..].iter_mut().zip(outputs) {
            *array = Array::Tensor(output.finish().with_shape(array.shape()));
        }
        Ok(())
    }
}

/// What the lanes of a slot are taken from.
enum Elements {
    Same(Datum),
    Bits(Vec<u64>),
    /// Some are poison, or wider than 64 bits.
    Any(Lanes),
    /// Each element is its own position.
    Positions,
}

impl Elements {
    fn of(array: &Array, m: &Machine) -> Result<Self, Fault> {
        let Array::Tensor(lanes) = array else {
            return array.load(0).map(Self::Same);
        };
        if let Some(datum) = lanes.as_splat() {
            return Ok(Self::Same(datum));
        }
        m.count_lanes(lanes.shape())?;
        Ok(lanes
            .to_bits()
            .map_or_else(|| Self::Any(lanes.clone()), Self::Bits))
    }
}

/// Fills one slot of the body.
struct Feed {
    slot: Slot,
    elements: Elements,
    place: Linear,
    /// Whether each iteration needs other elements.
    moves: bool,
    /// The position for each lane of the present row, in its first iteration.
    row: Vec<i64>,
}

impl Feed {
    fn new(slot: Slot, elements: Elements, place: &Linear, is_input: bool, along: &[i64]) -> Self {
        let moves = is_input
            && place
                .steps
                .iter()
                .zip(along)
                .any(|(&step, &size)| step != 0 && size > 1);
        Self {
            slot,
            elements,
            place: place.clone(),
            moves,
            row: Vec::new(),
        }
    }

    fn fill(&self, shift: i64, buffer: &mut Vec<u64>, m: &mut Machine) {
        let positions = self.row.iter().map(|&position| (position + shift) as usize);
        buffer.clear();
        match &self.elements {
            Elements::Same(datum) => return m.set(self.slot, datum.clone()),
            Elements::Any(lanes) => {
                return m.set(
                    self.slot,
                    positions.map(|it| lanes.get(it)).collect::<Lanes>(),
                );
            }
            Elements::Bits(bits) => buffer.extend(positions.map(|it| bits[it])),
            Elements::Positions => buffer.extend(positions.map(|it| it as u64)),
        }
        m.set(self.slot, Lanes::from_bits(buffer));
    }
}

/// The elements of a result.
struct Output {
    bits: Vec<u64>,
    /// Those that have no bits, with their positions.
    others: Vec<(usize, Datum)>,
}

impl Output {
    fn new(count: usize) -> Self {
        Self {
            bits: vec![0; count],
            others: Vec::new(),
        }
    }

    fn scatter(&mut self, row: &Datum, positions: &[i64]) {
        for (lane, &position) in positions.iter().enumerate() {
            match row.lane(lane) {
                Datum::Bits(bits) => self.bits[position as usize] = bits,
                other => self.others.push((position as usize, other)),
            }
        }
    }

    fn finish(self) -> Lanes {
        let mut lanes = Lanes::from_bits(&self.bits);
        for (position, datum) in self.others {
            lanes.set(position, datum);
        }
        lanes
    }
}
