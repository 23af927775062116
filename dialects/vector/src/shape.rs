//! The dimensions of vector types. A scalar counts as having none.

use laminir::prelude::*;

/// One dimension of a vector type.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Dim {
    pub size: i64,
    pub is_scalable: bool,
}

impl Dim {
    pub const UNIT: Self = Self::fixed(1);

    pub const fn fixed(size: i64) -> Self {
        Self {
            size,
            is_scalable: false,
        }
    }
}

pub(crate) fn dims(ty: Type) -> Vec<Dim> {
    let Some(vector) = ty.as_vector() else {
        return Vec::new();
    };
    vector
        .shape
        .iter()
        .zip(&vector.scalable)
        .map(|(&size, &is_scalable)| Dim { size, is_scalable })
        .collect()
}

/// The size of each dimension, where a scalable one counts at scale 1.
pub(crate) fn shape(ty: Type) -> &'static [i64] {
    ty.as_vector().map_or(&[], |vector| &vector.shape)
}

pub(crate) fn is_vector(ty: Type) -> bool {
    ty.as_vector().is_some()
}

pub(crate) fn is_scalable(ty: Type) -> bool {
    ty.as_vector().is_some_and(VectorType::is_scalable)
}

/// The number of lanes at scale 1, or `i64::MAX` if there are more.
pub(crate) fn lane_count(ty: Type) -> i64 {
    shape(ty)
        .iter()
        .fold(1, |count, &size| count.saturating_mul(size))
}

/// The type of a lane of a vector. Any other type is its own.
pub(crate) fn lane_type(ty: Type) -> Type {
    ty.as_vector().map_or(ty, |vector| vector.element)
}

pub(crate) fn vector_of(dims: impl IntoIterator<Item = Dim>, element: Type) -> Type {
    let (shape, scalable) = dims
        .into_iter()
        .map(|dim| (dim.size, dim.is_scalable))
        .unzip();
    VectorType {
        shape,
        scalable,
        element,
    }
    .into()
}

/// As [`vector_of`], but no dimensions give a scalar.
pub(crate) fn vector_or_scalar(dims: &[Dim], element: Type) -> Type {
    if dims.is_empty() {
        element
    } else {
        vector_of(dims.iter().copied(), element)
    }
}

/// `ty` with another size in its last dimension. A vector of no dimensions counts as having one
/// lane in one.
pub(crate) fn with_row_length(ty: Type, resize: impl FnOnce(i64) -> Option<i64>) -> Option<Type> {
    let element = ty.as_vector()?.element;
    let mut dims = dims(ty);
    let last = dims.pop().unwrap_or(Dim::UNIT);
    dims.push(Dim {
        size: resize(last.size)?,
        ..last
    });
    Some(vector_of(dims, element))
}

/// The distance between neighbours in each dimension of a row-major layout.
pub(crate) fn strides(shape: &[i64]) -> Vec<i64> {
    let mut strides = vec![1i64; shape.len()];
    for dimension in (1..shape.len()).rev() {
        strides[dimension - 1] = strides[dimension].saturating_mul(shape[dimension]);
    }
    strides
}

/// The dimension of more than one item in which neighbours are `stride` apart.
pub(crate) fn dimension_with_stride(stride: i64, shape: &[i64]) -> Option<usize> {
    strides(shape)
        .into_iter()
        .zip(shape)
        .position(|(axis_stride, &size)| axis_stride == stride && size > 1)
}

/// The coordinates of a lane in a row-major layout.
pub(crate) fn coordinates(mut lane: i64, shape: &[i64]) -> Vec<i64> {
    let mut coordinates = vec![0; shape.len()];
    for (coordinate, size) in coordinates.iter_mut().zip(shape).rev() {
        *coordinate = lane % size;
        lane /= size;
    }
    coordinates
}

pub(crate) fn dot(coordinates: &[i64], strides: &[i64]) -> i64 {
    coordinates
        .iter()
        .zip(strides)
        .map(|(coordinate, stride)| coordinate * stride)
        .sum()
}

/// The factor that scalable dimensions are taken at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Scale(pub i64);

impl Scale {
    /// That of the interpreter.
    pub const RUNNING: Self = Self(1);
    /// Stands for a scale that is not known. It is a prime above the number of lanes of every
    /// scalable type that it accepts, so two sizes or strides are equal at it only if they are
    /// equal at every scale.
    pub const ANY: Self = Self(65_537);

    /// The size of each dimension, if there are few enough lanes to calculate with.
    pub fn shape(self, ty: Type) -> Option<Vec<i64>> {
        self.lanes(ty)?;
        Some(
            dims(ty)
                .iter()
                .map(|dim| {
                    if dim.is_scalable {
                        dim.size * self.0
                    } else {
                        dim.size
                    }
                })
                .collect(),
        )
    }

    /// The number of lanes, if they are few enough to calculate with.
    pub fn lanes(self, ty: Type) -> Option<i64> {
        let scalable = ty
            .as_vector()
            .map_or(0, |vector| vector.scalable.iter().filter(|&&is| is).count());
        require(scalable == 0 || self != Self::ANY || lane_count(ty) < self.0)?;
        lane_count(ty)
            .checked_mul(self.0.checked_pow(scalable as u32)?)
            .filter(|&count| count < 1 << 61)
    }
}
