//! Running a structured op: one iteration at a time, unless whole [rows](super::rows) can be.

use laminir::prelude::*;

use super::array::{Array, Linear, Source, each_point, loop_sizes};
use super::rows::{self, Rows};
use crate::{LinalgOp, LoopIndex, Structure, Structured};

impl Semantics for LinalgOp {
    fn decode(&self, d: &mut Decoder) -> Step {
        self.step(d)
    }
}

impl Semantics for LoopIndex {
    fn decode(&self, d: &mut Decoder) -> Step {
        // The op around it fills its slot.
        if d.parent_op(d.op())
            .is_some_and(|parent| d.implements::<dyn Structured>(parent))
        {
            Step::nothing()
        } else {
            Step::unsupported("has no loops around it")
        }
    }
}

impl Structure {
    /// What the op does in the interpreter, for its `Semantics`. The iterations have the effect that
    /// they would have in order.
    pub fn step(&self, d: &mut Decoder) -> Step {
        let sources: Vec<Source> = self
            .operands()
            .into_iter()
            .map(|it| Source::new(it, d))
            .collect();
        let counters = self
            .indices(d)
            .into_iter()
            .map(|it| (d.slot(it.result), it.dim as usize))
            .collect();
        let body = rows::Payload {
            counters,
            is_read: (0..sources.len())
                .map(|operand| self.reads(operand, d))
                .collect(),
            code: d.region(d.regions(self.op)[0]),
        };
        let rows = Rows::plan(self, d);
        let results = d.result_slots();
        let outline = self.outline.clone();

        Step::new(move |m| {
            let mut arrays = sources
                .iter()
                .map(|it| it.read(m))
                .collect::<Result<Vec<_>, _>>()?;
            let sizes = loop_sizes(&outline, &arrays)?;
            let first_init = outline.inputs.len();
            let linear = |(array, map): (&Array, &AffineMap)| array.layout().after(map);
            let places: Vec<Option<Linear>> =
                arrays.iter().zip(&outline.maps).map(linear).collect();

            match (&rows, places.iter().cloned().collect::<Option<Vec<_>>>()) {
                (Some(rows), Some(places)) if rows.is_worthwhile(&sizes) => {
                    rows.run(&body, &mut arrays, &places, first_init, &sizes, m)?
                }
                _ => each_point(&sizes, &mut |point| {
                    let position = |array: &Array, operand: usize| match &places[operand] {
                        Some(linear) => Ok(linear.at(point)),
                        None => checked_position(array, &outline.maps[operand], point),
                    };
                    for (operand, array) in arrays.iter().enumerate() {
                        if body.is_read[operand] {
                            m.set(
                                body.code.arguments()[operand],
                                array.load(position(array, operand)?)?,
                            );
                        }
                    }
                    for &(slot, counter) in &body.counters {
                        m.set(slot, Datum::index(point[counter]));
                    }
                    for (operand, &slot) in (first_init..).zip(m.run(&body.code)?) {
                        let position = position(&arrays[operand], operand)?;
                        arrays[operand].store(position, m.get(slot))?;
                    }
                    Ok(())
                })?,
            }
            m.set_all(
                &results,
                arrays.drain(first_init..).filter_map(Array::into_result),
            );
            Ok(())
        })
    }
}

/// The position of the element that `map` gives, for subscripts that are not known to be in bounds.
fn checked_position(array: &Array, map: &AffineMap, point: &[i64]) -> Result<i64, Fault> {
    let subscripts = map
        .evaluate(point)
        .ok_or_else(|| Fault::new("has a subscript that cannot be computed"))?;
    if subscripts
        .iter()
        .zip(array.shape())
        .any(|(index, &size)| !(0..size).contains(index))
    {
        let shape = array.shape();
        return Err(Fault::new(format_args!(
            "has the subscripts {subscripts:?} in an operand of shape {shape:?}"
        )));
    }
    Ok(array.layout().at(&subscripts))
}
