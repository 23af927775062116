//! How values lie in memory: on a 64-bit host, and under a module's own data layout.

use std::sync::{LazyLock, RwLock};

use foldhash::HashMap;
use laminir::prelude::*;
use laminir::{DataLayout, Size, TypeLayout};

use super::{ArrayType, PointerType, StructType, bit_width, is_pointer, is_scalable, lane_count};

/// The size, the alignment and the field offsets of a type, as LLVM lays it out for x86-64 and
/// AArch64. All are in bytes.
///
/// The lanes of a vector follow each other with no padding at all, so `vector<8xi1>` is one byte.
#[derive(PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Layout {
    /// From one element of an array to the next. It is a multiple of the alignment.
    pub size: u64,
    /// What a load or a store touches, which is less than `size` for an `i24` or a `vector<3xf32>`.
    pub store_size: u64,
    /// A power of two.
    pub alignment: u64,
    /// Where each field of a struct starts. Empty for other types.
    pub offsets: Vec<u64>,
}

/// Types live as long as the process, and a few of them can nest to a great many.
static LAYOUTS: LazyLock<RwLock<HashMap<Type, Option<&'static Layout>>>> =
    LazyLock::new(RwLock::default);

impl Layout {
    /// `None` if `ty` has no fixed size, or one that does not fit in 63 bits.
    pub fn of(ty: Type) -> Option<&'static Self> {
        if let Some(&known) = LAYOUTS.read().expect("no holder panics").get(&ty) {
            return known;
        }
        let layout = Self::compute(ty).filter(|layout| i64::try_from(layout.size).is_ok());
        let layout = layout.map(|layout| &*Box::leak(Box::new(layout)));
        LAYOUTS
            .write()
            .expect("no holder panics")
            .insert(ty, layout);
        layout
    }

    /// Where part number `index` of a struct or an array starts.
    pub fn offset_of(aggregate: Type, index: u64) -> Option<u64> {
        match aggregate.get::<ArrayType>() {
            Some(array) => Self::of(array.element)?.size.checked_mul(index),
            None => Self::of(aggregate)?.offsets.get(index as usize).copied(),
        }
    }

    fn compute(ty: Type) -> Option<Self> {
        if let Some(array) = ty.get::<ArrayType>() {
            let element = Self::of(array.element)?;
            return Self::padded(element.size.checked_mul(array.length)?, element.alignment);
        }
        if let Some(fields) = ty.get::<StructType>() {
            return Self::of_struct(fields);
        }
        require(!is_scalable(ty) && (!ty.is_shaped() || ty.as_vector()?.shape.len() == 1))?;

        let bits = match is_pointer(ty.element()) {
            true => 64u64.checked_mul(lane_count(ty).unwrap_or(1) as u64)?,
            false => bit_width(ty)?,
        };
        let bytes = bits.div_ceil(8);
        let most = if ty.is_shaped() { u64::MAX } else { 16 };
        Self::padded(bytes, bytes.checked_next_power_of_two()?.min(most))
    }

    fn padded(store_size: u64, alignment: u64) -> Option<Self> {
        Some(Self {
            size: store_size.checked_next_multiple_of(alignment)?,
            store_size,
            alignment,
            offsets: Vec::new(),
        })
    }

    fn of_struct(ty: &StructType) -> Option<Self> {
        let mut offsets = Vec::new();
        let mut end = 0u64;
        let mut alignment = 1;
        for &field in ty.fields.as_ref()? {
            let field = Self::of(field)?;
            if !ty.is_packed {
                end = end.checked_next_multiple_of(field.alignment)?;
                alignment = alignment.max(field.alignment);
            }
            offsets.push(end);
            end = end.checked_add(field.size)?;
        }
        let whole = Self::padded(end.checked_next_multiple_of(alignment)?, alignment)?;
        Some(Self { offsets, ..whole })
    }
}

/// Number `position` of the entry for `key`, which lists bits, in bytes.
fn listed_bytes(layout: &DataLayout, key: Type, position: usize) -> Option<u64> {
    let numbers = layout.entry(key)?.as_dense()?;
    require(position < numbers.len())?;
    Some(numbers.int(position)?.to_u64()? / 8).filter(|&bytes| bytes > 0)
}

impl TypeLayout for PointerType {
    fn size(&self, layout: &DataLayout) -> Option<Size> {
        let listed = |position| {
            let own = listed_bytes(layout, super::ptr_in(self.address_space), position);
            own.or_else(|| listed_bytes(layout, super::ptr(), position))
        };
        let mut size = Size::new(listed(0).unwrap_or(8), listed(1).unwrap_or(8));
        size.preferred_alignment = listed(2).unwrap_or(size.alignment);
        Some(size)
    }
}

impl TypeLayout for ArrayType {
    fn size(&self, layout: &DataLayout) -> Option<Size> {
        let mut size = layout.size(self.element)?;
        let stride = size.bytes().checked_next_multiple_of(size.alignment)?;
        size.bits = stride.checked_mul(self.length)?.checked_mul(8)?;
        Some(size)
    }
}

impl TypeLayout for StructType {
    fn size(&self, layout: &DataLayout) -> Option<Size> {
        let mut end = 0u64;
        let mut alignment = 1;
        for &field in self.fields.as_ref()? {
            let field = layout.size(field)?;
            if !self.is_packed {
                end = end.checked_next_multiple_of(field.alignment)?;
                alignment = alignment.max(field.alignment);
            }
            end = end.checked_add(field.bytes())?;
        }

        let mut size = Size::new(end.checked_next_multiple_of(alignment)?, alignment);
        let listed = |position| listed_bytes(layout, super::struct_of([]), position);
        if !self.is_packed {
            size.alignment = alignment.max(listed(0).unwrap_or(1));
        }
        size.preferred_alignment = size.alignment.max(listed(1).unwrap_or(1));
        Some(size)
    }
}
