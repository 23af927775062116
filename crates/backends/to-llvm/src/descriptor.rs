//! The struct that a ranked memref becomes. It is upstream's, so C declares it as:
//!
//! ```c
//! struct { T *allocated, *aligned; int64_t offset, sizes[RANK], strides[RANK]; }
//! ```

use laminir::prelude::*;
use laminir_llvm as llvm;

use crate::build::{Build, Wrapping};
use crate::indices::{dense_strides, static_or};
use crate::types::descriptor_type;

const ALLOCATED: i64 = 0;
const ALIGNED: i64 = 1;
const OFFSET: i64 = 2;
const SIZES: i64 = 3;
const STRIDES: i64 = 4;

/// Reads the fields of a ranked memref in a pattern of the lowering. What its type tells is static.
pub struct Descriptor {
    value: Value,
    ty: &'static MemRefType,
    layout: StridedLayout,
}

impl Descriptor {
    /// That of a value which still has its memref type. `None` unless it has a rank and strides.
    pub fn of(memref: Value, rw: &mut Rewriter) -> Option<Self> {
        let ty = rw.type_of(memref);
        Self::new(rw.converted(memref), ty)
    }

    /// That in the struct `value`, which a memref of type `ty` has become.
    pub fn new(value: Value, ty: Type) -> Option<Self> {
        let ty = ty.as_memref()?;
        Some(Self {
            value,
            ty,
            layout: ty.strides_and_offset()?,
        })
    }

    /// The pointer to free.
    pub fn allocated(&self, rw: &mut Rewriter) -> Value {
        rw.field(self.value, &[ALLOCATED])
    }

    /// The pointer that the offset counts from.
    pub fn aligned(&self, rw: &mut Rewriter) -> Value {
        rw.field(self.value, &[ALIGNED])
    }

    /// The number of elements before the first.
    pub fn offset(&self, rw: &mut Rewriter) -> Mixed {
        static_or(self.layout.offset, || rw.field(self.value, &[OFFSET]))
    }

    /// The size of a dimension.
    pub fn size(&self, dimension: usize, rw: &mut Rewriter) -> Mixed {
        static_or(self.ty.shape[dimension], || {
            rw.field(self.value, &[SIZES, dimension as i64])
        })
    }

    /// The stride of a dimension, in elements.
    pub fn stride(&self, dimension: usize, rw: &mut Rewriter) -> Mixed {
        static_or(self.layout.strides[dimension], || {
            rw.field(self.value, &[STRIDES, dimension as i64])
        })
    }

    /// All the fields.
    pub fn parts(&self, rw: &mut Rewriter) -> DescriptorParts {
        let dimensions = 0..self.ty.shape.len();
        DescriptorParts {
            allocated: self.allocated(rw),
            aligned: self.aligned(rw),
            offset: self.offset(rw),
            sizes: dimensions.clone().map(|it| self.size(it, rw)).collect(),
            strides: dimensions.map(|it| self.stride(it, rw)).collect(),
        }
    }

    /// The address of an element, which must exist. With no indices, that of the first.
    pub fn element(&self, indices: &[Value], rw: &mut Rewriter) -> Value {
        let wrapping = match self.ty.layout {
            None => Wrapping::Never,
            Some(_) => Wrapping::OnlyUnsigned,
        };
        self.address_with(indices, wrapping, rw)
    }

    /// As [`element`](Self::element), for indices that may be out of bounds.
    pub fn address(&self, indices: &[Value], rw: &mut Rewriter) -> Value {
        self.address_with(indices, Wrapping::Allowed, rw)
    }

    fn address_with(&self, indices: &[Value], wrapping: Wrapping, rw: &mut Rewriter) -> Value {
        let mut position = match self.offset(rw) {
            Mixed::Static(0) => None,
            offset => Some(rw.word_of(offset)),
        };
        for (dimension, &index) in indices.iter().enumerate() {
            let mut distance = rw.converted(index);
            let stride = self.stride(dimension, rw);
            if stride != Mixed::Static(1) {
                let stride = rw.word_of(stride);
                distance = rw.multiply(distance, stride, wrapping);
            }
            position = Some(match position {
                Some(before) => rw.add(before, distance, wrapping),
                None => distance,
            });
        }

        let aligned = self.aligned(rw);
        let element = rw.converted_type(self.ty.element);
        position.map_or(aligned, |position| {
            rw.advance(aligned, element, position, wrapping)
        })
    }
}

/// The fields of a descriptor that is to be built.
pub struct DescriptorParts {
    /// The pointer to free.
    pub allocated: Value,
    /// The pointer that the offset counts from.
    pub aligned: Value,
    /// The number of elements before the first.
    pub offset: Mixed,
    /// One for each dimension.
    pub sizes: Vec<Mixed>,
    /// One for each dimension, in elements.
    pub strides: Vec<Mixed>,
}

impl DescriptorParts {
    /// Those of a buffer that starts at `pointer`, in row-major order.
    pub fn row_major(pointer: Value, sizes: Vec<Mixed>, rw: &mut Rewriter) -> Self {
        Self {
            allocated: pointer,
            aligned: pointer,
            offset: Mixed::Static(0),
            strides: dense_strides(&sizes, Mixed::Static(1), rw),
            sizes,
        }
    }

    /// The struct for a memref of type `ty`. The numbers may be `i64` or `index`.
    pub fn build(&self, ty: Type, rw: &mut Rewriter) -> Value {
        let mut fields = vec![self.allocated, self.aligned];
        let numbers = [&[self.offset], &self.sizes[..], &self.strides[..]].concat();
        fields.extend(numbers.into_iter().map(|number| rw.word_of(number)));
        rw.assemble(descriptor_type(ty), &fields)
    }
}

/// The bytes of the struct for a memref of this rank.
pub(crate) fn descriptor_bytes(rank: i64) -> i64 {
    8 * (3 + 2 * rank)
}

/// The sizes in `shape`, with `dynamic` in the place of each `?`, as `i64`.
pub(crate) fn converted_shape(shape: &[i64], dynamic: &[Value], rw: &mut Rewriter) -> Vec<Mixed> {
    let converted: Vec<Value> = dynamic.iter().map(|&size| rw.converted(size)).collect();
    Mixed::join(&converted, shape)
}

/// The address of a word of the struct at `descriptor`: 0 and 1 are the pointers, 2 is the offset.
pub(crate) fn word_address(descriptor: Value, word: Mixed, rw: &mut Rewriter) -> Value {
    let word = rw.word_of(word);
    rw.advance(descriptor, llvm::ptr(), word, Wrapping::Never)
}
