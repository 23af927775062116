//! From subscripts to the position in row-major order, and back.

use laminir::require;
use laminir_kernels::{Loop, Polynomial, Variable};

/// How far apart the elements are along each dimension.
pub fn strides(shape: &[Polynomial]) -> Vec<Polynomial> {
    let stride = |dimension: usize| Polynomial::product(&shape[dimension + 1..]);
    (0..shape.len()).map(stride).collect()
}

pub fn flatten(subscripts: &[Polynomial], shape: &[Polynomial]) -> Polynomial {
    let add = |outer: Polynomial, (subscript, size)| &(&outer * size) + subscript;
    subscripts
        .iter()
        .zip(shape)
        .fold(Polynomial::default(), add)
}

/// The subscripts of the element at `position`, if they are sums of counters of `loops`. That fails
/// where one loop runs through several dimensions.
pub fn unflatten(
    position: &Polynomial,
    shape: &[Polynomial],
    loops: &[Loop],
) -> Option<Vec<Polynomial>> {
    let strides = strides(shape);
    let mut subscripts = vec![Polynomial::default(); shape.len()];
    let dimensions: Vec<usize> = (0..shape.len()).filter(|&it| !shape[it].is(1)).collect();
    if dimensions.is_empty() {
        return Some(subscripts);
    }

    // Each term goes to the outermost dimension that it fits, and a number is split up.
    for (product, factor) in position.terms() {
        let mut rest = Polynomial::of_terms([(product.to_vec(), factor)]);
        for &dimension in &dimensions {
            let part = match (rest.as_constant(), strides[dimension].as_constant()) {
                (Some(number), Some(stride)) => {
                    number.checked_div_euclid(stride).map(Polynomial::from)
                }
                _ => rest.divided(&strides[dimension]),
            };
            if let Some(part) = part {
                rest = &rest - &(&part * &strides[dimension]);
                subscripts[dimension] = &subscripts[dimension] + &part;
            }
        }
        require(rest.is(0))?;
    }

    // The outermost is then in its bounds too, since the position is.
    for &dimension in &dimensions[1..] {
        let subscript = &subscripts[dimension];
        let rises = |(product, factor): (&[Variable], i64)| {
            matches!(product, [] | [Variable::Loop(_)]) && factor > 0
        };
        require(subscript.terms().all(rises))?;
        let last = subscript.at(|it| &loops[it].size - &1.into());
        require((&shape[dimension] - &last).as_constant()? > 0)?;
    }
    Some(subscripts)
}
