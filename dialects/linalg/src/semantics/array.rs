//! Operands at run time, and the places of their elements.

use std::rc::Rc;

use laminir::interpreter::{Element, Lanes, MemRef};
use laminir::prelude::*;

use crate::Outline;

/// A decoded operand.
pub struct Source {
    slot: Slot,
    ty: Type,
    element: Option<Element>,
}

/// A tensor, a memref or a scalar. Storing to a tensor changes only this copy of it.
pub enum Array<'a> {
    Tensor(Lanes),
    Buffer(Rc<MemRef>, &'a Element),
    Scalar(Datum),
}

impl Source {
    pub fn new(value: Value, d: &mut Decoder) -> Self {
        let ty = d.type_of(value);
        Self {
            slot: d.slot(value),
            ty,
            element: ty.is_memref().then(|| d.element(value)),
        }
    }

    pub fn read(&self, m: &Machine) -> Result<Array<'_>, Fault> {
        if let Some(element) = &self.element {
            return Ok(Array::Buffer(m.memref(self.slot)?.clone(), element));
        }
        let Some(ty) = self.ty.as_tensor() else {
            return Ok(Array::Scalar(m.get(self.slot).clone()));
        };
        Ok(Array::Tensor(match m.get(self.slot) {
            poison @ Datum::Poison(_) if !ty.shape.contains(&DYNAMIC) => {
                m.count_lanes(&ty.shape)?;
                Lanes::splat(&ty.shape, poison.clone())
            }
            _ => m.tensor(self.slot, "an operand")?.clone(),
        }))
    }
}

impl Array<'_> {
    pub fn shape(&self) -> &[i64] {
        match self {
            Self::Tensor(lanes) => lanes.shape(),
            Self::Buffer(memref, _) => memref.sizes(),
            Self::Scalar(_) => &[],
        }
    }

    /// From its subscripts to the positions of its elements.
    pub fn layout(&self) -> Linear {
        if let Self::Buffer(memref, _) = self {
            return Linear {
                start: memref.offset(),
                steps: memref.strides().to_vec(),
            };
        }
        let mut steps = vec![1_i64; self.shape().len()];
        for dimension in (1..steps.len()).rev() {
            steps[dimension - 1] = steps[dimension].wrapping_mul(self.shape()[dimension]);
        }
        Linear { start: 0, steps }
    }

    #[inline]
    pub fn load(&self, position: i64) -> Result<Datum, Fault> {
        match self {
            Self::Tensor(lanes) => Ok(lanes.get(position as usize)),
            Self::Buffer(memref, element) => memref.load(position, element),
            Self::Scalar(datum) => Ok(datum.clone()),
        }
    }

    #[inline]
    pub fn store(&mut self, position: i64, datum: &Datum) -> Result<(), Fault> {
        match self {
            Self::Tensor(lanes) => lanes.set(position as usize, datum.clone()),
            Self::Buffer(memref, element) => memref.store(position, element, datum)?,
            Self::Scalar(scalar) => *scalar = datum.clone(),
        }
        Ok(())
    }

    /// The result that an init has become, if it is a tensor.
    pub fn into_result(self) -> Option<Datum> {
        if let Self::Tensor(lanes) = self {
            Some(lanes.into())
        } else {
            None
        }
    }
}

/// `start + Σ steps[k] * point[k]`. It wraps, which does no harm where the outcome is in bounds.
#[derive(Clone)]
pub struct Linear {
    pub start: i64,
    pub steps: Vec<i64>,
}

impl Linear {
    #[inline]
    pub fn at(&self, point: &[i64]) -> i64 {
        let terms = self.steps.iter().zip(point);
        terms.fold(self.start, |sum, (step, index)| {
            sum.wrapping_add(step.wrapping_mul(*index))
        })
    }

    /// This function of the results of `map`, if those are linear.
    pub fn after(&self, map: &AffineMap) -> Option<Self> {
        let mut sums = vec![0_i64; map.num_dims() as usize + 1];
        for (subscript, step) in map.results().iter().zip(&self.steps) {
            for (sum, factor) in sums
                .iter_mut()
                .zip(subscript.linear_form(map.num_dims(), 0)?)
            {
                *sum = sum.wrapping_add(factor.wrapping_mul(*step));
            }
        }
        let start = self.start.wrapping_add(sums.pop()?);
        Some(Self { start, steps: sums })
    }
}

/// Moves `point` to the next one in the box of these sizes, in row-major order. After the last, it
/// is back at the first and `false` is returned.
#[inline]
pub fn advance(point: &mut [i64], sizes: &[i64]) -> bool {
    for (index, &size) in point.iter_mut().zip(sizes).rev() {
        *index += 1;
        if *index < size {
            return true;
        }
        *index = 0;
    }
    false
}

/// Calls `visit` on each point of the box of these sizes, in row-major order.
pub fn each_point(
    sizes: &[i64],
    visit: &mut dyn FnMut(&[i64]) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut point = vec![0; sizes.len()];
    let mut goes_on = !sizes.contains(&0);
    while goes_on {
        visit(&point)?;
        goes_on = advance(&mut point, sizes);
    }
    Ok(())
}

/// The size of each loop. It fails unless the operands fit those, as far as their subscripts are
/// linear.
pub fn loop_sizes(outline: &Outline, arrays: &[Array]) -> Result<Vec<i64>, Fault> {
    let shapes: Vec<&[i64]> = arrays.iter().map(Array::shape).collect();
    let sizes = outline.first_sizes(&shapes);
    outline.check_shapes(&shapes, &sizes).map_err(Fault::new)?;
    Ok(sizes)
}
