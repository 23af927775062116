//! Reading and replacing slices.

use laminir::interpreter::Lanes;
use laminir::prelude::*;

use crate::slice::retained;
use crate::*;

/// A slice that is known to be within its tensor.
struct Found {
    /// Its sizes, without the dimensions that the op drops.
    shape: Vec<i64>,
    first: i64,
    /// For each dimension, its size and the distance of a step.
    steps: Vec<(i64, i64)>,
}

impl Found {
    /// The position of each element in the tensor, in row-major order.
    fn positions(&self) -> impl Iterator<Item = usize> {
        let count = if self.shape.contains(&0) {
            0
        } else {
            self.shape.iter().product()
        };
        let mut indices = vec![0; self.steps.len()];
        let mut next = self.first;
        (0..count).map(move |_| {
            let position = next as usize;
            for (index, &(size, step)) in indices.iter_mut().zip(&self.steps).rev() {
                if *index + 1 < size {
                    *index += 1;
                    next += step;
                    break;
                }
                next -= std::mem::take(index) * step;
            }
            position
        })
    }
}

/// A function that finds `slice` in a tensor.
fn finder(
    slice: Slice,
    kept: Vec<bool>,
    d: &mut Decoder,
) -> impl Fn(&Machine, &Lanes) -> Result<Found, Fault> + use<> {
    let offsets = d.indices(&slice.offsets, "an offset");
    let sizes = d.indices(&slice.sizes, "a size");
    let strides = d.indices(&slice.strides, "a stride");
    move |m, whole| {
        let [offsets, sizes, strides] = [offsets(m)?, sizes(m)?, strides(m)?];
        m.count_lanes(&sizes)?;
        let mut first: i64 = 0;
        let mut steps = vec![(0, 0); sizes.len()];
        let mut row: i64 = 1;
        for (at, &bound) in whole.shape().iter().enumerate().rev() {
            let [offset, size, stride] = [offsets[at], sizes[at], strides[at]];
            let last = i128::from(offset) + i128::from(size - 1) * i128::from(stride);
            if size > 0 && !((0..bound).contains(&offset) && (0..bound.into()).contains(&last)) {
                return Err(Fault::new(format_args!(
                    "reaches from {offset} to {last} in dimension {at}, whose size is {bound}"
                )));
            }
            // What wraps here is never used: the slice is empty, or takes no such step.
            first = first.wrapping_add(offset.wrapping_mul(row));
            steps[at] = (size, stride.wrapping_mul(row));
            row = row.wrapping_mul(bound);
        }
        Ok(Found {
            shape: retained(&sizes, &kept),
            first,
            steps,
        })
    }
}

impl Semantics for ExtractSlice {
    fn decode(&self, d: &mut Decoder) -> Step {
        let source = d.slot(self.source);
        let find = finder(self.slice(), self.kept_dimensions(d), d);
        d.result_from(move |m| {
            let source = m.tensor(source, "a source")?;
            let found = find(m, source)?;
            if let Some(element) = source.as_splat() {
                return Ok(Lanes::splat(&found.shape, element));
            }
            let lanes: Lanes = found.positions().map(|at| source.get(at)).collect();
            Ok(lanes.with_shape(&found.shape))
        })
    }
}

/// A function that gives `dest` with a slice replaced.
fn insertion(
    source: Value,
    dest: Value,
    slice: Slice,
    kept: Vec<bool>,
    d: &mut Decoder,
) -> impl Fn(&Machine) -> Result<Lanes, Fault> + use<> {
    let [source, dest] = [source, dest].map(|value| d.slot(value));
    let find = finder(slice, kept, d);
    move |m| {
        let source = m.tensor(source, "a source")?;
        let mut dest = m.tensor(dest, "a destination")?.clone();
        let found = find(m, &dest)?;
        if found.shape != source.shape() {
            let [wanted, given] = [&found.shape, source.shape()];
            return Err(Fault::new(format_args!(
                "needs a source of the shape {wanted:?}, not {given:?}"
            )));
        }
        found
            .positions()
            .zip(source.iter())
            .for_each(|(at, lane)| dest.set(at, lane));
        Ok(dest)
    }
}

impl Semantics for InsertSlice {
    fn decode(&self, d: &mut Decoder) -> Step {
        let insert = insertion(
            self.source,
            self.dest,
            self.slice(),
            self.kept_dimensions(d),
            d,
        );
        d.result_from(insert)
    }
}

/// The insertions collect in the result of the loop, so its iterations see the initial tensor.
impl Semantics for ParallelInsertSlice {
    fn decode(&self, d: &mut Decoder) -> Step {
        let (forall, number) = shared_output(self.dest, d).expect("the op is valid");
        let result = forall.results[number];
        let insert = insertion(
            self.source,
            result,
            self.slice(),
            self.kept_dimensions(d),
            d,
        );
        Step::set(d.slot(result), move |m| insert(m))
    }
}
