//! Packed lists of numbers, and the other constants of shaped types.

use crate::{Attribute, AttributeKind, Blob, Float, FloatFormat, Int, Type, TypeKind};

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

impl DenseArray {
    pub(crate) fn stored_bytes(&self) -> usize {
        match self {
            Self::Bool(values) => size_of_val(&values[..]),
            Self::I32(values) => size_of_val(&values[..]),
            Self::I64(values) => size_of_val(&values[..]),
            Self::Other(_, bytes) => bytes.len(),
        }
    }
}

/// `dense<[1, 2]> : vector<2xi32>`: numbers in row-major order. Equal elements are stored once, as
/// a splat. Many elements are a shared [`Blob`], so a clone or another shape costs nothing.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct DenseElements {
    ty: Type,
    /// Each element in whole little-endian bytes.
    bytes: Blob,
}

/// The bytes of one element of `ty`.
pub(super) fn scalar_bytes(ty: Type) -> usize {
    match *ty.element().kind() {
        TypeKind::Complex(part) => 2 * scalar_bytes(part),
        _ => ty
            .element()
            .width()
            .map_or(1, |width| width.div_ceil(8).max(1) as usize),
    }
}

fn append_int(value: &Int, bytes: &mut Vec<u8>) {
    // Even an integer of no bits takes a byte, so that elements can be counted.
    if value.width() == 0 {
        bytes.push(0)
    } else {
        value.write_le_bytes(bytes)
    }
}

/// Appends `element`, if it is a constant of the numeric or complex type `ty`.
fn append_element(ty: Type, element: Attribute, bytes: &mut Vec<u8>) -> Option<()> {
    match (ty.kind(), &*element.kind()) {
        (TypeKind::Complex(part), AttributeKind::Array(parts)) if parts.len() == 2 => {
            parts
                .iter()
                .try_for_each(|&value| append_element(*part, value, bytes))?;
        }
        (_, AttributeKind::Integer(value, actual)) if *actual == ty => append_int(value, bytes),
        (TypeKind::Float(format), AttributeKind::Float(value)) if value.format() == *format => {
            bytes.extend_from_slice(&value.to_bits().to_le_bytes()[..scalar_bytes(ty)]);
        }
        _ => return None,
    }
    Some(())
}

/// `bytes` with only `used_bits` left in the last byte of each number of `size` bytes.
fn without_unused_bits(bytes: Blob, size: usize, used_bits: u32) -> Blob {
    let mask = (1 << used_bits) - 1;
    if bytes.chunks(size).all(|number| number[size - 1] <= mask) {
        return bytes;
    }
    let mut masked = bytes.to_vec();
    for number in masked.chunks_mut(size) {
        number[size - 1] &= mask;
    }
    masked.into()
}

fn read_float(format: FloatFormat, bytes: &[u8]) -> Float {
    Float::from_bits(
        format,
        bytes
            .iter()
            .rfold(0, |bits, &byte| bits << 8 | u128::from(byte)),
    )
}

fn read_element(ty: Type, bytes: &[u8]) -> Option<Attribute> {
    Some(match *ty.kind() {
        TypeKind::Complex(part) => {
            let (real, imaginary) = bytes.split_at(bytes.len() / 2);
            Attribute::array([read_element(part, real)?, read_element(part, imaginary)?])
        }
        TypeKind::Float(format) => read_float(format, bytes).into(),
        _ => Attribute::int(ty, Int::from_le_bytes(ty.width()?, bytes)),
    })
}

impl DenseElements {
    /// The elements of the static shape `ty`, from [`bytes`](Self::bytes). `None` if those are too
    /// many or too few, or if the elements are no numbers.
    pub fn from_le_bytes(ty: Type, bytes: impl Into<Blob>) -> Option<Self> {
        let mut bytes = bytes.into();
        let number = match *ty.element().kind() {
            TypeKind::Complex(part) => part,
            _ => ty.element(),
        };
        let width = number.width()?;
        let size = scalar_bytes(ty);
        let is_all = || {
            let count = usize::try_from(ty.element_count()?).ok()?;
            crate::require(count.checked_mul(size)? == bytes.len())
        };
        let is_static = ty.shape()?.iter().all(|&size| size >= 0);
        if !is_static || bytes.len() != size && is_all().is_none() {
            return None;
        }
        if width == 0 || width % 8 != 0 {
            bytes = without_unused_bits(bytes, scalar_bytes(number), width % 8);
        }
        Some(Self::from_bytes(ty, bytes))
    }

    /// As [`from_le_bytes`](Self::from_le_bytes), but booleans lie eight to a byte, as they do in
    /// bytecode and in a hexadecimal string.
    #[doc(hidden)]
    pub fn from_packed(ty: Type, bytes: Blob) -> Option<Self> {
        if ty.element().width() != Some(1) {
            return Self::from_le_bytes(ty, bytes);
        }
        if let [all @ (0 | 0xff)] = bytes[..] {
            return Self::from_le_bytes(ty, vec![all & 1]);
        }
        let count = usize::try_from(ty.element_count()?).ok()?;
        crate::require(count.div_ceil(8) == bytes.len())?;
        let bits = (0..count).map(|index| bytes[index / 8] >> (index % 8) & 1);
        Some(Self::from_bytes(ty, bits.collect::<Vec<u8>>()))
    }

    /// What [`from_packed`](Self::from_packed) takes.
    #[doc(hidden)]
    pub fn packed(&self) -> Blob {
        if self.ty.element().width() != Some(1) {
            return self.bytes.clone();
        }
        if self.is_splat() {
            return vec![self.bytes[0] * 0xff].into();
        }
        let pack = |bits: &[u8]| bits.iter().rfold(0, |byte, bit| byte << 1 | bit);
        Blob::from(self.bytes.chunks(8).map(pack).collect::<Vec<u8>>())
    }

    pub(crate) fn from_bytes(ty: Type, bytes: impl Into<Blob>) -> Self {
        let mut bytes = bytes.into();
        let size = scalar_bytes(ty);
        // Each element equals the next.
        if bytes.len() > size && bytes[size..] == bytes[..bytes.len() - size] {
            bytes = bytes.slice(0..size);
        }
        Self { ty, bytes }
    }

    /// One integer for each element of `ty`.
    pub fn from_ints(ty: Type, values: impl IntoIterator<Item = Int>) -> Self {
        let mut bytes = Vec::new();
        values
            .into_iter()
            .for_each(|value| append_int(&value, &mut bytes));
        Self::from_bytes(ty, bytes)
    }

    /// One float for each element of `ty`.
    pub fn from_floats(ty: Type, values: impl IntoIterator<Item = Float>) -> Self {
        let size = scalar_bytes(ty);
        let bytes = values
            .into_iter()
            .flat_map(|value| value.to_bits().to_le_bytes().into_iter().take(size));
        Self::from_bytes(ty, bytes.collect::<Vec<u8>>())
    }

    /// One constant for each element of `ty`, or one for all. A complex number is an array of two
    /// parts. `None` if their number is wrong, or one is not of the element type.
    pub fn from_attributes(
        ty: Type,
        elements: impl IntoIterator<Item = Attribute>,
    ) -> Option<Self> {
        let element_type = ty.element();
        let mut bytes = Vec::new();
        elements
            .into_iter()
            .try_for_each(|element| append_element(element_type, element, &mut bytes))?;
        let given = bytes.len() / scalar_bytes(ty);
        let wanted = ty.element_count()?;
        let is_numeric =
            element_type.width().is_some() || matches!(element_type.kind(), TypeKind::Complex(_));
        (is_numeric && (given == 1 || given as i64 == wanted)).then(|| Self::from_bytes(ty, bytes))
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
        self.ty
            .element_count()
            .map_or(usize::MAX, |count| count as usize)
    }

    /// Whether there is no element.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether one stored element stands for all.
    pub fn is_splat(&self) -> bool {
        self.bytes.len() == scalar_bytes(self.ty)
    }

    /// The same bits under a type of the same count, whose elements have the same width.
    pub fn reshaped(&self, ty: Type) -> Self {
        Self {
            ty,
            bytes: self.bytes.clone(),
        }
    }

    /// The stored elements: one for a splat, or else all. Each number is in whole little-endian bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// As [`bytes`](Self::bytes), to be shared.
    pub fn blob(&self) -> &Blob {
        &self.bytes
    }

    /// Element `index` as a constant, if there is one. A complex number is an array of two parts.
    pub fn element(&self, index: usize) -> Option<Attribute> {
        read_element(
            self.ty.element(),
            self.element_bytes(index).filter(|_| index < self.len())?,
        )
    }

    pub(super) fn element_bytes(&self, index: usize) -> Option<&[u8]> {
        self.bytes
            .chunks(scalar_bytes(self.ty))
            .nth(if self.is_splat() { 0 } else { index })
    }

    /// Element `index`, if the elements are integers.
    pub fn int(&self, index: usize) -> Option<Int> {
        let element = self.ty.element();
        Some(Int::from_le_bytes(
            element.width().filter(|_| !element.is_float())?,
            self.element_bytes(index)?,
        ))
    }

    /// Element `index`, if the elements are floats.
    pub fn float(&self, index: usize) -> Option<Float> {
        Some(read_float(
            self.ty.element().as_float()?,
            self.element_bytes(index)?,
        ))
    }
}

/// `dense<["a", "b"]> : tensor<2x!my.string>`: the constant of any element type that is not a
/// number.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct DenseStrings {
    ty: Type,
    strings: Vec<Vec<u8>>,
}

impl DenseStrings {
    #[doc(hidden)]
    pub fn new(ty: Type, mut strings: Vec<Vec<u8>>) -> Self {
        if strings.iter().all(|string| *string == strings[0]) {
            strings.truncate(1);
        }
        Self { ty, strings }
    }

    /// The shaped type.
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// One string if all are equal, or else all of them in row-major order.
    pub fn stored(&self) -> &[Vec<u8>] {
        &self.strings
    }
}

/// `sparse<[[0, 1]], [5]> : tensor<2x2xi32>`: values at some places, and zero at the others.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct SparseElements {
    ty: Type,
    indices: DenseElements,
    values: Attribute,
}

impl SparseElements {
    #[doc(hidden)]
    pub fn new(ty: Type, indices: DenseElements, values: Attribute) -> Self {
        Self {
            ty,
            indices,
            values,
        }
    }

    /// The shaped type.
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// The `i64` coordinates of each place, one place after another.
    pub fn indices(&self) -> &DenseElements {
        &self.indices
    }

    /// A `dense` list with the value at each place.
    pub fn values(&self) -> Attribute {
        self.values
    }
}
