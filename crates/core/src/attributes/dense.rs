//! Packed lists of numbers.

use crate::{Float, Int, Type};

/// `array<i32: 1, 2>`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum DenseArray {
    /// `array<i1: ...>`.
    Bool(Vec<bool>),
    /// `array<i32: ...>`.
    I32(Vec<i32>),
    /// `array<i64: ...>`.
    I64(Vec<i64>),
    /// Any other element type, and the elements' little-endian bytes.
    Other(Type, Vec<u8>),
}

/// `dense<[1, 2]> : vector<2xi32>`: numbers in row-major order. Equal elements are stored once, as a splat.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct DenseElements {
    ty: Type,
    /// Each element in whole little-endian bytes.
    bytes: Vec<u8>,
}

fn scalar_bytes(ty: Type) -> usize {
    ty.element().width().map_or(1, |width| width.div_ceil(8).max(1) as usize)
}

impl DenseElements {
    pub(crate) fn from_bytes(ty: Type, mut bytes: Vec<u8>) -> Self {
        let size = scalar_bytes(ty);
        if bytes.chunks(size).all(|element| *element == bytes[..size]) {
            bytes.truncate(size);
            bytes.shrink_to_fit();
        }
        Self { ty, bytes }
    }

    /// One integer for each element of `ty`.
    pub fn from_ints(ty: Type, values: impl IntoIterator<Item = Int>) -> Self {
        let mut bytes = Vec::new();
        values.into_iter().for_each(|value| value.write_le_bytes(&mut bytes));
        Self::from_bytes(ty, bytes)
    }

    /// One float for each element of `ty`.
    pub fn from_floats(ty: Type, values: impl IntoIterator<Item = Float>) -> Self {
        let size = scalar_bytes(ty);
        let bytes = values.into_iter().flat_map(|value| value.to_bits().to_le_bytes().into_iter().take(size));
        Self::from_bytes(ty, bytes.collect())
    }

    pub(crate) fn splat(ty: Type, value: &Int) -> Self {
        Self::from_ints(ty, [value.clone()])
    }

    pub(crate) fn splat_float(ty: Type, value: Float) -> Self {
        Self::from_floats(ty, [value])
    }

    /// The vector or tensor type.
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.ty.element_count().map_or(usize::MAX, |count| count as usize)
    }

    /// Whether there is no element.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether one stored element stands for all.
    pub fn is_splat(&self) -> bool {
        self.bytes.len() == scalar_bytes(self.ty)
    }

    /// The same elements under a type of the same element type and count.
    pub fn reshaped(&self, ty: Type) -> Self {
        Self { ty, bytes: self.bytes.clone() }
    }

    fn element_bytes(&self, index: usize) -> Option<&[u8]> {
        self.bytes.chunks(scalar_bytes(self.ty)).nth(if self.is_splat() { 0 } else { index })
    }

    /// Element `index`, if the elements are integers.
    pub fn int(&self, index: usize) -> Option<Int> {
        let element = self.ty.element();
        Some(Int::from_le_bytes(element.width().filter(|_| !element.is_float())?, self.element_bytes(index)?))
    }

    /// Element `index`, if the elements are floats.
    pub fn float(&self, index: usize) -> Option<Float> {
        let format = self.ty.element().as_float()?;
        let bits = self.element_bytes(index)?.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte));
        Some(Float::from_bits(format, bits))
    }
}
