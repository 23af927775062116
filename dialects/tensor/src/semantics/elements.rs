//! Making tensors, and reading and replacing their elements.

use laminir::interpreter::{Code, Lanes, Poison};
use laminir::prelude::*;

use super::{check_shape, for_each_index, integers, position, shape_reader};
use crate::*;

impl Semantics for Empty {
    fn decode(&self, d: &mut Decoder) -> Step {
        let shape = shape_reader(self.result, &self.sizes, d);
        let nothing = Datum::Poison(Poison::uninitialized(d.here()));
        d.result_from(move |m| Ok(Lanes::splat(&shape(m)?, nothing.clone())))
    }
}

impl Semantics for Splat {
    fn decode(&self, d: &mut Decoder) -> Step {
        let shape = shape_reader(self.result, &self.sizes, d);
        let element = d.slot(self.element);
        d.result_from(move |m| Ok(Lanes::splat(&shape(m)?, m.get(element).clone())))
    }
}

impl Semantics for FromElements {
    fn decode(&self, d: &mut Decoder) -> Step {
        let shape = &tensor(self.result, d).shape;
        let elements = d.slots(&self.elements);
        d.result_from(move |m| Ok(Lanes::from_iter(m.get_all(&elements)).with_shape(shape)))
    }
}

/// What the region of a `tensor.generate` or a `tensor.pad` yields at `indices`.
fn element_at(m: &mut Machine, code: &Code, indices: &[i64]) -> Result<Datum, Fault> {
    m.set_all(code.arguments(), indices.iter().copied().map(Datum::index));
    let yielded = m.run(code)?[0];
    Ok(m.get(yielded).clone())
}

impl Semantics for Generate {
    fn decode(&self, d: &mut Decoder) -> Step {
        let shape = shape_reader(self.result, &self.sizes, d);
        let code = d.region(self.body);
        Step::set(d.slot(self.result), move |m| {
            let shape = shape(m)?;
            let mut lanes = Lanes::splat(&shape, Datum::Bits(0));
            let mut next = 0;
            for_each_index(&shape, |indices| {
                lanes.set(next, element_at(m, &code, indices)?);
                next += 1;
                Ok(())
            })?;
            Ok(lanes)
        })
    }
}

impl Semantics for Pad {
    fn decode(&self, d: &mut Decoder) -> Step {
        let source = d.slot(self.source);
        let [low, high] = self
            .amounts()
            .map(|list| d.indices(&list, "an amount of padding"));
        let ty = d.type_of(self.result);
        let code = d.region(self.body);
        Step::set(d.slot(self.result), move |m| {
            let source = m.tensor(source, "a source")?.clone();
            let low = low(m)?;
            let high = high(m)?;
            if let Some(amount) = low.iter().chain(&high).find(|&&amount| amount < 0) {
                return Err(Fault::new(format_args!(
                    "pads by the negative amount {amount}"
                )));
            }
            let sizes = source.shape();
            let padded = |at: usize| sizes[at].saturating_add(low[at]).saturating_add(high[at]);
            let shape: Vec<i64> = (0..sizes.len()).map(padded).collect();
            m.count_lanes(&shape)?;
            check_shape(&shape, ty)?;

            let mut lanes = Lanes::splat(&shape, Datum::Bits(0));
            let mut originals = source.iter();
            let mut next = 0;
            for_each_index(&shape, |indices| {
                let is_inside =
                    (0..sizes.len()).all(|at| (0..sizes[at]).contains(&(indices[at] - low[at])));
                let original = if is_inside { originals.next() } else { None };
                lanes.set(
                    next,
                    original.map_or_else(|| element_at(m, &code, indices), Ok)?,
                );
                next += 1;
                Ok(())
            })?;
            Ok(lanes)
        })
    }
}

/// A function that reads the position of `tensor[indices]`.
fn position_reader(
    indices: &[Value],
    d: &mut Decoder,
) -> impl Fn(&Machine, &Lanes) -> Result<usize, Fault> + use<> {
    let indices = d.slots(indices);
    move |m, lanes| {
        position(
            lanes.shape(),
            &m.indices(&indices).collect::<Result<Vec<_>, _>>()?,
        )
    }
}

impl Semantics for Extract {
    fn decode(&self, d: &mut Decoder) -> Step {
        let tensor = d.slot(self.tensor);
        let position = position_reader(&self.indices, d);
        d.result_from(move |m| {
            let lanes = m.tensor(tensor, "a tensor")?;
            Ok(lanes.get(position(m, lanes)?))
        })
    }
}

impl Semantics for Insert {
    fn decode(&self, d: &mut Decoder) -> Step {
        let [element, dest] = [self.element, self.dest].map(|value| d.slot(value));
        let position = position_reader(&self.indices, d);
        d.result_from(move |m| {
            let mut lanes = m.tensor(dest, "a destination")?.clone();
            lanes.set(position(m, &lanes)?, m.get(element).clone());
            Ok(lanes)
        })
    }
}

/// The parts of a tensor that a gather or a scatter reaches.
struct Parts {
    indices: Slot,
    index_type: Type,
    dimensions: &'static [i64],
    keeps_dimensions: bool,
    are_unique: bool,
}

impl Parts {
    fn new(
        whole: Value,
        indices: Value,
        dimensions: &'static [i64],
        parts: Value,
        are_unique: bool,
        d: &mut Decoder,
    ) -> Self {
        let rank = |value| tensor(value, d).shape.len();
        Self {
            keeps_dimensions: rank(parts) + 1 == rank(indices) + rank(whole),
            index_type: d.type_of(indices).element(),
            indices: d.slot(indices),
            dimensions,
            are_unique,
        }
    }

    /// The shape of the parts, and the position of each of their elements in a tensor of `shape`.
    fn find(&self, m: &Machine, shape: &[i64]) -> Result<(Vec<i64>, Vec<usize>), Fault> {
        let list = m.tensor(self.indices, "a list of coordinates")?;
        let coordinates = integers(list, self.index_type, "a coordinate")?;
        let mut part = shape.to_vec();
        self.dimensions.iter().for_each(|&at| part[at as usize] = 1);
        let is_kept =
            |at: &usize| self.keeps_dimensions || !self.dimensions.contains(&(*at as i64));
        let mut all = list.shape()[..list.shape().len() - 1].to_vec();
        all.extend((0..part.len()).filter(is_kept).map(|at| part[at]));

        let mut positions = Vec::with_capacity(m.count_lanes(&all)?);
        let mut seen = std::collections::HashSet::new();
        for coordinate in coordinates.chunks(self.dimensions.len()) {
            if self.are_unique && !seen.insert(coordinate) {
                return Err(Fault::new(format_args!(
                    "repeats the coordinates {coordinate:?}"
                )));
            }
            for_each_index(&part, |indices| {
                let mut indices = indices.to_vec();
                for (&at, &index) in self.dimensions.iter().zip(coordinate) {
                    indices[at as usize] = index;
                }
                positions.push(position(shape, &indices)?);
                Ok(())
            })?;
        }
        Ok((all, positions))
    }
}

impl Semantics for Gather {
    fn decode(&self, d: &mut Decoder) -> Step {
        let parts = Parts::new(
            self.source,
            self.indices,
            self.dimensions,
            self.result,
            self.unique,
            d,
        );
        let source = d.slot(self.source);
        d.result_from(move |m| {
            let source = m.tensor(source, "a source")?;
            let (shape, positions) = parts.find(m, source.shape())?;
            let lanes: Lanes = positions.into_iter().map(|at| source.get(at)).collect();
            Ok(lanes.with_shape(&shape))
        })
    }
}

impl Semantics for Scatter {
    fn decode(&self, d: &mut Decoder) -> Step {
        let parts = Parts::new(
            self.dest,
            self.indices,
            self.dimensions,
            self.source,
            true,
            d,
        );
        let [source, dest] = [self.source, self.dest].map(|value| d.slot(value));
        let ty = d.type_of(self.result);
        d.result_from(move |m| {
            let source = m.tensor(source, "a source")?;
            let mut dest = m.tensor(dest, "a destination")?.clone();
            check_shape(dest.shape(), ty)?;
            let (shape, positions) = parts.find(m, dest.shape())?;
            if shape != source.shape() {
                let found = source.shape();
                return Err(Fault::new(format_args!(
                    "needs a source of the shape {shape:?}, not {found:?}"
                )));
            }
            positions
                .into_iter()
                .zip(source.iter())
                .for_each(|(at, lane)| dest.set(at, lane));
            Ok(dest)
        })
    }
}
