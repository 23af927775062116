//! Asking for a shape, and changing it.

use laminir::interpreter::Lanes;
use laminir::prelude::*;
use laminir_memref::reassociation::collapsed_shape;

use super::{check_shape, integers};
use crate::*;

impl Semantics for Dim {
    fn decode(&self, d: &mut Decoder) -> Step {
        let [source, index] = [self.source, self.index].map(|value| d.slot(value));
        d.result_from(move |m| {
            let shape = m.tensor(source, "a tensor")?.shape();
            let index = m.index(index, "a dimension")?;
            let size = usize::try_from(index)
                .ok()
                .and_then(|index| shape.get(index));
            let rank = shape.len();
            let fault = || {
                Fault::new(format_args!(
                    "asks for dimension {index} of a tensor of rank {rank}"
                ))
            };
            size.copied().map(Datum::index).ok_or_else(fault)
        })
    }
}

impl Semantics for Rank {
    fn decode(&self, d: &mut Decoder) -> Step {
        let tensor = d.slot(self.tensor);
        d.result_from(move |m| {
            Ok(Datum::index(
                m.tensor(tensor, "a tensor")?.shape().len() as i64
            ))
        })
    }
}

/// A step that gives the lanes of `source` in the shape that `shape` makes of theirs.
fn reshape(
    source: Value,
    d: &mut Decoder,
    shape: impl Fn(&Machine, &[i64]) -> Result<Vec<i64>, Fault> + 'static,
) -> Step {
    let source = d.slot(source);
    let ty = d.type_of(d.result(d.op()));
    d.result_from(move |m| {
        let lanes = m.tensor(source, "a source")?;
        let shape = shape(m, lanes.shape())?;
        check_shape(&shape, ty)?;
        if m.count_lanes(&shape)? != lanes.len() {
            let count = lanes.len();
            return Err(Fault::new(format_args!(
                "cannot give {count} elements the shape {shape:?}"
            )));
        }
        Ok(lanes.clone().with_shape(&shape))
    })
}

impl Semantics for Cast {
    fn decode(&self, d: &mut Decoder) -> Step {
        reshape(self.source, d, |_, shape| Ok(shape.to_vec()))
    }
}

impl Semantics for Bitcast {
    fn decode(&self, d: &mut Decoder) -> Step {
        if d.type_of(self.source).element().width() > Some(64) {
            return Step::unsupported("cannot be interpreted on elements of more than 64 bits");
        }
        reshape(self.source, d, |_, shape| Ok(shape.to_vec()))
    }
}

impl Semantics for Reshape {
    fn decode(&self, d: &mut Decoder) -> Step {
        let element = d.type_of(self.shape).element();
        let shape = d.slot(self.shape);
        reshape(self.source, d, move |m, _| {
            integers(m.tensor(shape, "a shape")?, element, "a size")
        })
    }
}

impl Semantics for ExpandShape {
    fn decode(&self, d: &mut Decoder) -> Step {
        let sizes = d.indices(&self.output_shape(), "a size");
        let groups = self.groups.clone();
        reshape(self.source, d, move |m, from| {
            let shape = sizes(m)?;
            if collapsed_shape(&shape, &groups).is_none_or(|products| products != from) {
                return Err(Fault::new(format_args!(
                    "cannot split the shape {from:?} into {shape:?}"
                )));
            }
            Ok(shape)
        })
    }
}

impl Semantics for CollapseShape {
    fn decode(&self, d: &mut Decoder) -> Step {
        let groups = self.groups.clone();
        reshape(self.source, d, move |_, from| {
            collapsed_shape(from, &groups).ok_or_else(|| Fault::new("has a size that overflows"))
        })
    }
}

impl Semantics for Concat {
    fn decode(&self, d: &mut Decoder) -> Step {
        let inputs = d.slots(&self.inputs);
        let along = self.dimension as usize;
        let ty = d.type_of(self.result);
        d.result_from(move |m| {
            let inputs = inputs.iter().map(|&input| m.tensor(input, "an input"));
            let inputs = inputs.collect::<Result<Vec<_>, _>>()?;
            let mut shape = inputs[0].shape().to_vec();
            for other in inputs[1..].iter().map(|input| input.shape()) {
                if (0..shape.len()).any(|at| at != along && other[at] != shape[at]) {
                    let first = inputs[0].shape();
                    return Err(Fault::new(format_args!(
                        "cannot join the shapes {first:?} and {other:?}"
                    )));
                }
                shape[along] = shape[along].saturating_add(other[along]);
            }
            check_shape(&shape, ty)?;
            if m.count_lanes(&shape)? == 0 {
                return Ok(Lanes::splat(&shape, Datum::Bits(0)));
            }

            // Each input has one run of elements for each index into the outer dimensions.
            let runs = shape[..along].iter().product::<i64>() as usize;
            let lanes = (0..runs).flat_map(|run| {
                inputs.iter().flat_map(move |input| {
                    let length = input.len() / runs;
                    (run * length..(run + 1) * length).map(|at| input.get(at))
                })
            });
            Ok(lanes.collect::<Lanes>().with_shape(&shape))
        })
    }
}
