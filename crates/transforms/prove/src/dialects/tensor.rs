//! `tensor`, and the structured ops of `linalg` on small tensors.

use laminir::prelude::*;
use laminir_linalg::{LinalgOp, LoopIndex, Structured};
use laminir_tensor::*;
use laminir_terms::Term;

use super::{Slice, dimension, fit, new_sizes};
use crate::symbolic::*;

pub(super) fn attach(context: ContextBuilder) -> ContextBuilder {
    context
        .attach::<Empty, dyn Symbolic>()
        .attach::<Splat, dyn Symbolic>()
        .attach::<Generate, dyn Symbolic>()
        .attach::<Pad, dyn Symbolic>()
        .attach::<Dim, dyn Symbolic>()
        .attach::<Cast, dyn Symbolic>()
        .attach::<Extract, dyn Symbolic>()
        .attach::<Insert, dyn Symbolic>()
        .attach::<ExtractSlice, dyn Symbolic>()
        .attach::<InsertSlice, dyn Symbolic>()
        .attach::<FromElements, dyn Symbolic>()
        .attach::<Concat, dyn Symbolic>()
        .attach::<ExpandShape, dyn Symbolic>()
        .attach::<CollapseShape, dyn Symbolic>()
        .attach::<LinalgOp, dyn Symbolic>()
        .attach::<laminir_linalg::Yield, dyn Symbolic>()
        .attach::<LoopIndex, dyn Symbolic>()
}

fn fill<'t>(e: &mut Execution<'_, 't>, sizes: &[Value], lane: Lane<'t>) -> Encoded {
    let sizes = new_sizes(e, sizes, e.type_of(e.result(e.op())))?;
    e.set_result(Array::new(e.terms(), sizes, move |_| lane))
}

impl Symbolic for Empty {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let width = scalar_width(e.type_of(self.result).element())?;
        fill(e, &self.sizes, Lane::poison(e.terms(), width))
    }
}

impl Symbolic for Splat {
    fn encode(&self, e: &mut Execution) -> Encoded {
        fill(e, &self.sizes, e.lane(self.element)?)
    }
}

fn scalars<'t>(symbols: Vec<Symbol<'t>>) -> Vec<Lane<'t>> {
    let scalar = |symbol| match symbol {
        Symbol::Scalar(lane) => lane,
        _ => unreachable!("the elements are numbers"),
    };
    symbols.into_iter().map(scalar).collect()
}

fn small_shape(e: &Execution, sizes: &[Term]) -> Encoded<Vec<i64>> {
    let shape = known_sizes(sizes).filter(|it| !it.contains(&0));
    shape.ok_or_else(|| e.obstacle("has too many points, none, or an unknown number"))
}

impl Symbolic for Generate {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let sizes = new_sizes(e, &self.sizes, e.type_of(self.result))?;
        let shape = small_shape(e, &sizes)?;
        let mut lanes = Vec::new();
        for position in positions(&shape) {
            let indices = position
                .iter()
                .map(|&it| Lane::new(e.index(it)).into())
                .collect();
            lanes.extend(scalars(e.run(self.body, indices)?));
        }
        e.set_result(Array::listed(&shape, lanes))
    }
}

impl Symbolic for Pad {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let source = e.array(self.source)?;
        let low = e.mixed(&self.low, self.static_low)?;
        let high = e.mixed(&self.high, self.static_high)?;
        let sizes: Vec<Term> = (0..low.len())
            .map(|at| low[at] + source.sizes[at] + high[at])
            .collect();
        let shape = small_shape(e, &sizes)?;
        let is_too_much = low
            .iter()
            .zip(&sizes)
            .chain(high.iter().zip(&sizes))
            .map(|(amount, size)| size.ult(*amount));
        let fits = fit(
            e,
            &sizes,
            e.type_of(self.result).shape().unwrap_or_default(),
        );
        e.give_up_if(
            e.terms().any(is_too_much) | !fits,
            "may pad by a negative amount, or to another shape",
        );

        let mut lanes = Vec::new();
        for position in positions(&shape) {
            let indices = e.known_indices(&position);
            let inner: Vec<Term> = indices
                .iter()
                .zip(&low)
                .map(|(&index, &low)| index - low)
                .collect();
            let is_inside = source.contains(&inner);
            let arguments = indices.iter().map(|&it| Lane::new(it).into()).collect();
            let padding = scalars(e.under(!is_inside, |e| e.run(self.body, arguments))?)[0];
            lanes.push(source.at(&inner).or_else(is_inside, padding));
        }
        e.set_result(Array::listed(&shape, lanes))
    }
}

impl Symbolic for Dim {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let source = e.array(self.source)?;
        dimension(e, &source.sizes, self.index)
    }
}

impl Symbolic for Cast {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let source = e.array(self.source)?;
        let shape = e.type_of(self.result).shape().unwrap_or_default();
        e.undefined_if(!fit(e, &source.sizes, shape));
        let sizes = source.sizes.iter().zip(shape).map(|(&actual, &size)| {
            if size == DYNAMIC {
                actual
            } else {
                e.index(size)
            }
        });
        e.set_result(Array::new(e.terms(), sizes.collect(), move |at| {
            source.at(at)
        }))
    }
}

impl Symbolic for Extract {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let source = e.array(self.tensor)?;
        let indices = e.indices(&self.indices)?;
        e.undefined_if(!source.contains(&indices));
        e.set_result(source.at(&indices))
    }
}

impl Symbolic for Insert {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let terms = e.terms();
        let dest = e.array(self.dest)?;
        let lane = e.lane(self.element)?;
        let indices = e.indices(&self.indices)?;
        e.undefined_if(!dest.contains(&indices));
        e.set_result(Array::new(terms, dest.sizes.clone(), move |at| {
            lane.or_else(
                terms.all(at.iter().zip(&indices).map(|(a, &b)| a.equals(b))),
                dest.at(at),
            )
        }))
    }
}

impl Symbolic for ExtractSlice {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let source = e.array(self.source)?;
        let lists = [
            (&self.offsets[..], self.static_offsets),
            (&self.sizes, self.static_sizes),
            (&self.strides, self.static_strides),
        ];
        let slice = Slice::new(e, lists, &source.sizes, e.type_of(self.result))?;
        e.set_result(Array::new(
            e.terms(),
            slice.of_kept(&slice.sizes),
            move |at| {
                let mut indices = slice.offsets.clone();
                for (&dimension, &index) in slice.kept.iter().zip(at) {
                    indices[dimension] = indices[dimension] + index * slice.steps[dimension];
                }
                source.at(&indices)
            },
        ))
    }
}

impl Symbolic for InsertSlice {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let terms = e.terms();
        let source = e.array(self.source)?;
        let dest = e.array(self.dest)?;
        let lists = [
            (&self.offsets[..], self.static_offsets),
            (&self.sizes, self.static_sizes),
            (&self.strides, self.static_strides),
        ];
        let slice = Slice::new(e, lists, &dest.sizes, e.type_of(self.source))?;
        let fits = terms.all(
            source
                .sizes
                .iter()
                .zip(slice.of_kept(&slice.sizes))
                .map(|(a, b)| a.equals(b)),
        );
        e.give_up_if(!fits, "may insert a tensor of other sizes");
        e.set_result(Array::new(terms, dest.sizes.clone(), move |at| {
            let mut is_inside = terms.truth(true);
            let mut indices = Vec::new();
            for (dimension, &index) in at.iter().enumerate() {
                let [offset, size, step] =
                    [&slice.offsets, &slice.sizes, &slice.steps].map(|list| list[dimension]);
                let distance = index - offset;
                indices.push(distance.udiv(step));
                is_inside &= !index.ult(offset)
                    & distance.urem(step).is_zero()
                    & distance.udiv(step).ult(size);
            }
            source
                .at(&slice.of_kept(&indices))
                .or_else(is_inside, dest.at(at))
        }))
    }
}

impl Symbolic for FromElements {
    fn encode(&self, e: &mut Execution) -> Encoded {
        e.move_lanes(&self.elements)
    }
}

impl Symbolic for Concat {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let operands = e.operands(e.op()).to_vec();
        e.move_lanes(&operands)
    }
}

impl Symbolic for ExpandShape {
    fn encode(&self, e: &mut Execution) -> Encoded {
        e.move_lanes(&[self.source])
    }
}

impl Symbolic for CollapseShape {
    fn encode(&self, e: &mut Execution) -> Encoded {
        e.move_lanes(&[self.source])
    }
}

impl Symbolic for LinalgOp {
    fn prefers_lowering(&self, body: &Body) -> bool {
        body.results(self.op).is_empty()
    }

    fn encode(&self, e: &mut Execution) -> Encoded {
        let op = e.op();
        let outline = e
            .ask::<dyn Structured, _>(op, |it| it.outline(op, e))
            .flatten();
        let is_static = |&value: &Value| {
            !e.type_of(value).is_memref()
                && !e
                    .type_of(value)
                    .shape()
                    .unwrap_or_default()
                    .contains(&DYNAMIC)
        };
        let outline =
            outline.filter(|it| it.operands().iter().all(is_static) && it.is_consistent(e));
        let outline = outline.ok_or_else(|| e.obstacle("is not on tensors of known sizes"))?;
        let loops = small_shape(e, &e.known_indices(&outline.static_sizes(e)))?;

        // The shape and the lanes of each operand.
        let mut operands = Vec::new();
        for value in outline.operands() {
            let shape = e.type_of(value).shape().unwrap_or_default();
            let lanes = if e.type_of(value).is_shaped() {
                e.array(value)?.lanes().map(<[Lane]>::to_vec)
            } else {
                Some(vec![e.lane(value)?])
            };
            operands.push((
                shape,
                lanes.ok_or_else(|| e.obstacle("has too many elements"))?,
            ));
        }
        let outer_point = std::mem::take(&mut e.point);
        for point in positions(&loops) {
            let mut places = Vec::new();
            for (map, (shape, _)) in outline.maps.iter().zip(&operands) {
                let indices = e.apply_map(map, &e.known_indices(&point));
                places.push(
                    position_in(shape, &indices)
                        .ok_or_else(|| e.obstacle("reads out of bounds"))?,
                );
            }
            let arguments = operands
                .iter()
                .zip(&places)
                .map(|(operand, &at)| operand.1[at].into())
                .collect();
            e.point = point;
            let yielded = scalars(e.run(e.regions(op)[0], arguments)?);
            for (init, lane) in (outline.inputs.len()..).zip(yielded) {
                operands[init].1[places[init]] = lane;
            }
        }
        e.point = outer_point;
        let results = operands.drain(outline.inputs.len()..);
        e.set_results(
            results
                .map(|(shape, lanes)| Array::listed(shape, lanes).into())
                .collect(),
        )
    }
}

fn position_in(shape: &[i64], indices: &[Term]) -> Option<usize> {
    shape
        .iter()
        .zip(indices)
        .try_fold(0, |position, (&size, index)| {
            let index = index
                .as_constant()?
                .to_i64()
                .filter(|it| (0..size).contains(it))?;
            Some(position * size as usize + index as usize)
        })
}

impl Symbolic for laminir_linalg::Yield {
    /// Its parent reads its operands.
    fn encode(&self, _: &mut Execution) -> Encoded {
        Ok(())
    }
}

impl Symbolic for LoopIndex {
    fn encode(&self, e: &mut Execution) -> Encoded {
        let index = e
            .point
            .get(self.dim as usize)
            .ok_or_else(|| e.obstacle("is outside its loops"))?;
        e.set_result(Lane::new(e.index(*index)))
    }
}
