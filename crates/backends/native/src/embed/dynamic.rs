//! Calls whose signature the host learns only at run time, with arrays of any layout in both
//! directions.

use std::ffi::c_void;
use std::sync::Arc;

use laminir::prelude::*;

use super::heap::Heap;

/// Where the elements of an array lie.
#[derive(Clone, Debug)]
pub struct Array {
    /// The address of the element whose subscripts are all 0.
    pub address: usize,
    /// The size of each dimension.
    pub sizes: Vec<i64>,
    /// For each dimension, the number of elements from one subscript to the next.
    pub strides: Vec<i64>,
}

/// An argument or a result of [`Compiled::call_dynamic`](super::Compiled::call_dynamic).
#[derive(Clone, Debug)]
pub enum Passed {
    /// The bits of an integer or a float of at most 64 bits.
    Number(u64),
    /// A ranked memref or tensor. A result that the call has allocated comes with its buffer. Any
    /// other is a view of an argument or a global.
    Array(Array, Option<Arc<Buffer>>),
}

/// Memory that compiled code has allocated, and that is freed with this.
#[derive(Debug)]
pub struct Buffer(usize);

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: the C library has given it, and it was taken out of the call's heap.
        unsafe { libc::free(std::ptr::with_exposed_provenance_mut(self.0)) };
    }
}

/// The memref that compiled code has in the place of `ty`. Tensors are row-major.
pub(super) fn as_buffer(ty: Type) -> Option<MemRefType> {
    match ty.as_tensor() {
        Some(tensor) => Some(MemRefType::new(tensor.shape.clone(), tensor.element)),
        None => ty.as_memref().cloned(),
    }
}

impl Array {
    /// An array with no gaps, whose last subscript changes fastest.
    pub fn row_major(address: usize, sizes: Vec<i64>) -> Self {
        let mut strides = vec![0; sizes.len()];
        let mut count = 1i64;
        for (stride, &size) in strides.iter_mut().zip(&sizes).rev() {
            *stride = count;
            count = count.saturating_mul(size);
        }
        Self {
            address,
            sizes,
            strides,
        }
    }

    /// Whether it can be passed as a `ty` where it lies. Its elements are taken to have the right type.
    pub fn fits(&self, ty: Type) -> bool {
        self.descriptor(ty).is_some()
    }

    /// Strides with which an array of these sizes [fits](Self::fits) `ty`. Those that the type leaves
    /// open keep the elements apart.
    pub fn strides_for(ty: Type, sizes: &[i64]) -> Option<Vec<i64>> {
        let memref = as_buffer(ty).filter(|it| it.shape.len() == sizes.len())?;
        if memref.layout.is_none() {
            return Some(Self::row_major(0, sizes.to_vec()).strides);
        }

        let mut strides = memref.strides_and_offset()?.strides;
        let mut extent = 1i64;
        for (&stride, &size) in strides.iter().zip(sizes).filter(|it| *it.0 != DYNAMIC) {
            extent = extent.checked_add(stride.abs().checked_mul(size.max(1) - 1)?)?;
        }
        for (stride, &size) in strides.iter_mut().zip(sizes).rev() {
            if *stride == DYNAMIC {
                *stride = extent;
                extent = extent.checked_mul(size.max(1))?;
            }
        }
        Some(strides)
    }

    /// The words that stand for it as a `ty`.
    pub(super) fn descriptor(&self, ty: Type) -> Option<Vec<u64>> {
        let memref = as_buffer(ty)?;
        let claimed = memref.strides_and_offset()?;
        let rank = memref.shape.len();
        require(self.sizes.len() == rank && self.strides.len() == rank)?;

        let row_major = Self::row_major(0, self.sizes.clone()).strides;
        let is_empty = self.sizes.contains(&0);
        let mut strides = Vec::new();
        for (dimension, &size) in self.sizes.iter().enumerate() {
            require([DYNAMIC, size].contains(&memref.shape[dimension]))?;
            let wanted = match claimed.strides[dimension] {
                // With no layout, even a stride that the type does not show is that of row-major order.
                _ if memref.layout.is_none() => row_major[dimension],
                DYNAMIC => self.strides[dimension],
                fixed => fixed,
            };
            // A stride that no subscript is multiplied with may be anything.
            require(wanted == self.strides[dimension] || size == 1 || is_empty)?;
            strides.push(wanted);
        }

        let offset = Some(claimed.offset)
            .filter(|&it| it != DYNAMIC)
            .unwrap_or(0);
        let skipped = offset.checked_mul(element_bytes(memref.element)?)?;
        let start = (self.address as u64).wrapping_sub(skipped as u64);
        let numbers = [offset]
            .into_iter()
            .chain(self.sizes.iter().copied())
            .chain(strides);
        Some(
            [start, start]
                .into_iter()
                .chain(numbers.map(|it| it as u64))
                .collect(),
        )
    }
}

fn element_bytes(element: Type) -> Option<i64> {
    match *element.kind() {
        TypeKind::Complex(part) => Some(2 * part.element_bytes()?),
        _ => element.element_bytes(),
    }
}

/// How many words a `ty` crosses as. `None` if it cannot.
pub(super) fn word_count(ty: Type) -> Option<usize> {
    match as_buffer(ty) {
        Some(memref) => {
            element_bytes(memref.element)?;
            Some(3 + 2 * memref.shape.len())
        }
        None => ty.width().filter(|&width| width <= 64).map(|_| 1),
    }
}

impl Passed {
    /// Its words as a `ty`, if it is one.
    pub(super) fn to_words(&self, ty: Type) -> Option<Vec<u64>> {
        match self {
            Self::Number(bits) => (word_count(ty) == Some(1)).then(|| vec![*bits]),
            Self::Array(array, _) => array.descriptor(ty),
        }
    }
}

/// The results of these types in `words`. Those that are in `heap` take their buffers out of it.
pub(super) fn results(types: &[Type], mut words: &[u64], heap: &Heap) -> Vec<Passed> {
    let mut buffers: Vec<Arc<Buffer>> = Vec::new();
    let mut results = Vec::new();
    for &ty in types {
        let count = word_count(ty).expect("the signature was checked");
        let own = words
            .split_off(..count)
            .expect("there was room for the results");
        let &[allocated, aligned, offset, ref shape @ ..] = own else {
            let unused_bits = 64 - ty.width().unwrap_or(64).max(1);
            results.push(Passed::Number(own[0] << unused_bits >> unused_bits));
            continue;
        };

        let allocated = allocated as usize;
        if heap.remove(std::ptr::without_provenance_mut::<c_void>(allocated)) {
            buffers.push(Arc::new(Buffer(allocated)));
        }
        let element_bytes = element_bytes(ty.element()).unwrap_or(0) as u64;
        let (sizes, strides) = shape.split_at(shape.len() / 2);
        let signed = |words: &[u64]| words.iter().map(|&word| word as i64).collect();
        let array = Array {
            address: aligned.wrapping_add(offset.wrapping_mul(element_bytes)) as usize,
            sizes: signed(sizes),
            strides: signed(strides),
        };
        let buffer = buffers.iter().find(|buffer| buffer.0 == allocated);
        results.push(Passed::Array(array, buffer.cloned()));
    }
    results
}
