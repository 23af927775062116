//! What the ops do in the interpreter.

mod elements;
mod shapes;
mod slices;

use laminir::interpreter::Lanes;
use laminir::prelude::*;

/// Every list of indices into `shape`, in row-major order.
fn for_each_index(
    shape: &[i64],
    mut visit: impl FnMut(&[i64]) -> Result<(), Fault>,
) -> Result<(), Fault> {
    if shape.contains(&0) {
        return Ok(());
    }
    let mut indices = vec![0; shape.len()];
    loop {
        visit(&indices)?;
        let Some(level) = (0..shape.len()).rfind(|&level| indices[level] + 1 < shape[level]) else {
            return Ok(());
        };
        indices[level] += 1;
        indices[level + 1..].fill(0);
    }
}

/// The row-major position of an element, if each index is within its dimension.
fn position(shape: &[i64], indices: &[i64]) -> Result<usize, Fault> {
    let mut position = 0;
    for (dimension, (&index, &size)) in indices.iter().zip(shape).enumerate() {
        if !(0..size).contains(&index) {
            return Err(Fault::new(format_args!(
                "has the index {index} in dimension {dimension}, whose size is {size}"
            )));
        }
        position = position * size + index;
    }
    Ok(position as usize)
}

/// Fails unless a tensor of type `ty` can have this shape.
fn check_shape(shape: &[i64], ty: Type) -> Result<(), Fault> {
    let fits = ty.shape().is_none_or(|claimed| {
        claimed.len() == shape.len()
            && claimed
                .iter()
                .zip(shape)
                .all(|(claimed, size)| claimed == size || *claimed == DYNAMIC)
    });
    if fits {
        Ok(())
    } else {
        Err(Fault::new(format_args!(
            "gives the shape {shape:?}, which is not that of {ty}"
        )))
    }
}

/// A function that reads the shape of `result`, which has these dynamic `sizes`.
fn shape_reader(
    result: Value,
    sizes: &[Value],
    d: &mut Decoder,
) -> impl Fn(&Machine) -> Result<Vec<i64>, Fault> + use<> {
    let shape = d.indices(
        &Mixed::join(sizes, &crate::tensor(result, d).shape),
        "a size",
    );
    move |m| {
        let shape = shape(m)?;
        m.count_lanes(&shape)?;
        Ok(shape)
    }
}

/// The integers in a tensor of indices or sizes, whose elements have the type `element`.
fn integers(lanes: &Lanes, element: Type, role: &str) -> Result<Vec<i64>, Fault> {
    let integer = |lane: Datum| {
        let constant = lane
            .number(element, role)
            .ok()
            .and_then(|_| lane.to_constant(element));
        constant
            .and_then(Attribute::as_i64)
            .ok_or_else(|| lane.unusable(role))
    };
    lanes.iter().map(integer).collect()
}
