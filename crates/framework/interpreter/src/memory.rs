//! Buffers, which know of every byte whether it may be read, and views of them.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use laminir_core::{Attribute, Float, Int, Location, Number, Type, TypeKind};

use crate::datum::elements_of;
use crate::resources::check_system_room;
use crate::{Datum, Fault, Machine, Poison};

/// What a buffer counts as beyond its bytes, so that endless empty ones reach the limit too.
const OVERHEAD: usize = 256;
/// The marks of a byte.
pub(crate) const UNINITIALIZED: u8 = 0;
pub(crate) const VALID: u8 = 1;
pub(crate) const BOXED: u8 = 2;

/// How long a buffer lives.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Lifetime {
    /// Until it is [freed](Machine::free).
    Heap,
    /// Until control leaves the closest allocation scope.
    Stack,
    /// For the whole run.
    Static,
}

pub(crate) struct Buffer {
    lifetime: Lifetime,
    pub location: Location,
    pub address: u64,
    pub storage: RefCell<Storage>,
}

#[derive(Default)]
pub(crate) struct Storage {
    pub bytes: Vec<u8>,
    pub marks: Vec<u8>,
    /// What has no bytes, such as poison or a memref, by the offset of its first byte.
    pub boxed: HashMap<usize, Datum>,
    pub freed: Option<Location>,
    pub is_constant: bool,
}

/// How values of one type lie in memory.
#[derive(Clone, Copy)]
pub struct Element {
    scalar: Type,
    /// The bytes that a scalar takes, and the bits of those that count.
    size: usize,
    width: Option<u32>,
    /// For a vector or a complex number.
    lanes: Option<usize>,
    is_complex: bool,
}

impl Element {
    /// The layout of `ty`. A number takes a power of two of bytes.
    pub fn of(ty: Type) -> Self {
        if let TypeKind::Complex(part) = *ty.kind() {
            return Self {
                lanes: Some(2),
                is_complex: true,
                ..Self::of(part)
            };
        }
        let scalar = ty.as_vector().map_or(ty, |vector| vector.element);
        let lanes = ty.as_vector().map(|_| {
            ty.element_count()
                .map_or(usize::MAX, |count| count as usize)
        });
        let size = scalar
            .width()
            .map_or(8, |width| (width.div_ceil(8) as usize).next_power_of_two());
        Self {
            scalar,
            size,
            width: scalar.width(),
            lanes,
            is_complex: false,
        }
    }

    /// The size of a scalar all of whose bits count.
    pub(crate) fn word_size(&self) -> Option<usize> {
        (self.lanes.is_none() && self.width == Some(8 * self.size as u32)).then_some(self.size)
    }

    /// The bytes from one element to the next.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.size.saturating_mul(self.lanes.unwrap_or(1))
    }
}

/// A view of a buffer: element `i` lies `offset + Σ strides[k] * i[k]` elements after the view's
/// base.
#[derive(Clone)]
pub struct MemRef {
    pub(crate) buffer: Rc<Buffer>,
    /// In bytes.
    pub(crate) base: usize,
    pub(crate) offset: i64,
    pub(crate) sizes: Box<[i64]>,
    pub(crate) strides: Box<[i64]>,
}

impl From<MemRef> for Datum {
    fn from(memref: MemRef) -> Self {
        Self::MemRef(Rc::new(memref))
    }
}

impl Machine<'_> {
    /// A new buffer of `count` uninitialized elements in a row, made by the op at `location`.
    pub fn allocate(
        &mut self,
        element: &Element,
        count: u64,
        lifetime: Lifetime,
        location: Location,
    ) -> Result<MemRef, Fault> {
        self.allocate_at(element, count, 0, lifetime, location)
    }

    /// As `allocate`, at an address that is `skew` past a round one.
    pub(crate) fn allocate_at(
        &mut self,
        element: &Element,
        count: u64,
        skew: u64,
        lifetime: Lifetime,
        location: Location,
    ) -> Result<MemRef, Fault> {
        let bytes = usize::try_from(count)
            .unwrap_or(usize::MAX)
            .saturating_mul(element.bytes());
        self.check_room(bytes.saturating_add(OVERHEAD))?;
        check_system_room(bytes)?;
        self.bytes_left -= bytes + OVERHEAD;
        let storage = RefCell::new(Storage {
            bytes: vec![0; bytes],
            marks: vec![UNINITIALIZED; bytes],
            ..Storage::default()
        });
        let buffer = Rc::new(Buffer {
            lifetime,
            location,
            address: self.addresses.get_mut().next() + skew,
            storage,
        });
        if lifetime == Lifetime::Stack {
            self.stack_buffers.push(buffer.clone());
        } else if let (Lifetime::Heap, Some(live)) = (lifetime, &mut self.heap_buffers) {
            live.insert(buffer.address, location);
        }
        Ok(MemRef {
            buffer,
            base: 0,
            offset: 0,
            sizes: [count as i64][..].into(),
            strides: [1][..].into(),
        })
    }

    /// Frees the heap buffer that `memref` views, at the op at `location`.
    pub fn free(&mut self, memref: &MemRef, location: Location) -> Result<(), Fault> {
        let buffer = &memref.buffer;
        if buffer.lifetime != Lifetime::Heap {
            return Err(Fault::new("frees a buffer that is not on the heap")
                .note(buffer.location, "it is made here"));
        }
        if let Some(freed) = buffer.storage.borrow().freed {
            return Err(Fault::new("frees a buffer twice").note(freed, "it is first freed here"));
        }
        self.release(buffer, location);
        Ok(())
    }

    /// Frees the stack buffers that were made since `mark`, at the op at `location`.
    #[cold]
    pub fn free_stack(&mut self, mark: usize, location: Location) {
        self.stack_buffers
            .split_off(mark.min(self.stack_buffers.len()))
            .iter()
            .for_each(|buffer| self.release(buffer, location));
    }

    /// Fails if a heap buffer that is looked after is neither freed nor among `results`.
    pub(crate) fn check_for_leaks(&mut self, results: &[Datum]) -> Result<(), Fault> {
        let mut live = self.heap_buffers.take().unwrap_or_default();
        for result in results {
            if let Some(memref) = result.allocation() {
                live.remove(&memref.buffer.address);
            }
        }
        let Some(&first) = live.values().next() else {
            return Ok(());
        };
        let fault = Fault::new(format_args!("does not free {} of its buffers", live.len()));
        Err(fault.note(first, "the first is made here"))
    }

    fn release(&mut self, buffer: &Buffer, location: Location) {
        if let Some(live) = &mut self.heap_buffers {
            live.remove(&buffer.address);
        }
        self.addresses.get_mut().note_freed(buffer.address);
        self.bytes_left += buffer
            .storage
            .replace(Storage {
                freed: Some(location),
                ..Storage::default()
            })
            .bytes
            .len()
            + OVERHEAD;
    }
}

impl MemRef {
    /// The size of each dimension.
    #[inline]
    pub fn sizes(&self) -> &[i64] {
        &self.sizes
    }

    /// The stride of each dimension, in elements.
    #[inline]
    pub fn strides(&self) -> &[i64] {
        &self.strides
    }

    /// Where its first element is, in elements.
    #[inline]
    pub fn offset(&self) -> i64 {
        self.offset
    }

    /// A made-up address of its base. Buffers never overlap, and start at multiples of 4,096.
    /// To reach the buffer by it, see [`Machine::expose`].
    pub fn address(&self) -> u64 {
        self.buffer.address.wrapping_add(self.base as u64)
    }

    /// Another view from the same base.
    pub fn view(&self, offset: i64, sizes: &[i64], strides: &[i64]) -> Self {
        Self {
            buffer: self.buffer.clone(),
            base: self.base,
            offset,
            sizes: sizes.into(),
            strides: strides.into(),
        }
    }

    /// A row-major view of this shape, from the same first element.
    pub fn reshaped(&self, sizes: &[i64]) -> Self {
        let mut strides = vec![1i64; sizes.len()];
        (1..sizes.len()).rev().for_each(|dimension| {
            strides[dimension - 1] = strides[dimension].wrapping_mul(sizes[dimension])
        });
        self.view(self.offset, sizes, &strides)
    }

    /// The same view from a base that is `bytes` further on.
    pub fn shifted(&self, bytes: i64) -> Self {
        Self {
            base: self.base.wrapping_add(bytes as usize),
            ..self.clone()
        }
    }

    /// Makes writing to its buffer a fault from now on.
    pub fn freeze(&self) {
        self.buffer.storage.borrow_mut().is_constant = true;
    }

    /// The position of an element, counted from the base, if each index is within its dimension.
    #[inline]
    pub fn position(
        &self,
        indices: impl IntoIterator<Item = Result<i64, Fault>>,
    ) -> Result<i64, Fault> {
        let mut position = self.offset;
        for (dimension, (index, (&size, &stride))) in indices
            .into_iter()
            .zip(self.sizes.iter().zip(&self.strides))
            .enumerate()
        {
            let index = index?;
            if index as u64 >= size as u64 {
                return Err(Fault::new(format_args!(
                    "is out of bounds: index {index} in dimension {dimension}, whose size is {size}"
                )));
            }
            position = position.wrapping_add(index.wrapping_mul(stride));
        }
        Ok(position)
    }

    /// The position of each element, in row-major order.
    pub fn positions(&self) -> impl Iterator<Item = i64> {
        let count = self
            .sizes
            .iter()
            .fold(1i64, |count, &size| count.saturating_mul(size));
        (0..count).map(|flat| {
            let step = |(rest, position): (i64, i64), (size, stride): (&i64, &i64)| {
                (
                    rest / size,
                    position.wrapping_add((rest % size).wrapping_mul(*stride)),
                )
            };
            self.sizes
                .iter()
                .zip(&self.strides)
                .rfold((flat, self.offset), step)
                .1
        })
    }

    #[inline]
    fn byte_offset(
        &self,
        storage: &Storage,
        position: i64,
        element: &Element,
    ) -> Result<usize, Fault> {
        let start = position
            .checked_mul(element.bytes() as i64)
            .and_then(|start| self.base.checked_add_signed(start as isize));
        start
            .filter(|start| start.saturating_add(element.bytes()) <= storage.bytes.len())
            .ok_or_else(|| self.bad_access(storage))
    }

    #[cold]
    fn bad_access(&self, storage: &Storage) -> Fault {
        let fault = match storage.freed {
            Some(freed) => {
                Fault::new("uses a buffer after it was freed").note(freed, "it is freed here")
            }
            None => Fault::new(format_args!(
                "is out of bounds: its view reaches outside a buffer of {} bytes",
                storage.bytes.len()
            )),
        };
        fault.note(self.buffer.location, "the buffer is made here")
    }

    /// Reads the element at a [`position`](Self::position).
    #[inline]
    pub fn load(&self, position: i64, element: &Element) -> Result<Datum, Fault> {
        let storage = self.buffer.storage.borrow();
        let start = self.byte_offset(&storage, position, element)?;
        Ok(match element.lanes {
            None => storage.read(start, element, self.buffer.location),
            Some(lanes) => {
                let read =
                    |lane| storage.read(start + lane * element.size, element, self.buffer.location);
                if element.is_complex {
                    Datum::complex(read(0), read(1))
                } else {
                    (0..lanes).map(read).collect()
                }
            }
        })
    }

    /// Writes the element at a [`position`](Self::position).
    #[inline]
    pub fn store(&self, position: i64, element: &Element, datum: &Datum) -> Result<(), Fault> {
        let mut storage = self.buffer.storage.borrow_mut();
        let start = self.byte_offset(&storage, position, element)?;
        if storage.is_constant {
            return Err(Fault::new("writes to a constant")
                .note(self.buffer.location, "the constant is defined here"));
        }
        match element.lanes {
            None => storage.write(start, element, datum),
            Some(lanes) => (0..lanes).for_each(|lane| {
                storage.write(start + lane * element.size, element, &datum.part(lane))
            }),
        }
        Ok(())
    }

    #[inline(always)]
    fn word_range<const SIZE: usize>(&self, position: i64) -> Option<std::ops::Range<usize>> {
        let start = self
            .base
            .checked_add_signed(position.checked_mul(SIZE as i64)? as isize)?;
        Some(start..start.checked_add(SIZE)?)
    }

    /// As `load`, for an ordinary number of `SIZE` bytes.
    #[inline(always)]
    pub(crate) fn load_word<const SIZE: usize>(&self, position: i64) -> Option<u64> {
        let storage = self.buffer.storage.borrow();
        let range = self.word_range::<SIZE>(position)?;
        let mut word = [0; 8];
        word[..SIZE].copy_from_slice(storage.bytes.get(range.clone())?);
        (*storage.marks.get(range)? == [VALID; SIZE]).then_some(u64::from_le_bytes(word))
    }

    /// As `store`, for a number of `SIZE` bytes. `None` if that would fail.
    #[inline(always)]
    pub(crate) fn store_word<const SIZE: usize>(&self, position: i64, bits: u64) -> Option<()> {
        let mut storage = self.buffer.storage.borrow_mut();
        let range = self.word_range::<SIZE>(position)?;
        (!storage.is_constant && range.end <= storage.bytes.len())
            .then(|| storage.write_bytes(range.start, &bits.to_le_bytes()[..SIZE]))
    }

    /// Reads every element, in row-major order.
    pub fn read_all(&self, element: &Element) -> Result<Vec<Datum>, Fault> {
        self.positions()
            .map(|position| self.load(position, element))
            .collect()
    }

    /// Writes the numbers of a `dense`, `sparse` or `dense_resource` constant to the elements, in
    /// row-major order. A lone number goes to all.
    pub fn fill(&self, element: &Element, constant: Attribute) -> Result<(), Fault> {
        if !constant.ty().is_some_and(Type::is_shaped) {
            let datum = Datum::try_of_constant(constant)?;
            return self
                .positions()
                .try_for_each(|position| self.store(position, element, &datum));
        }
        let elements = elements_of(constant)?;
        self.positions()
            .enumerate()
            .try_for_each(|(index, position)| {
                self.store(position, element, &Datum::of_element(&elements, index)?)
            })
    }
}

impl Storage {
    #[inline]
    fn read(&self, start: usize, element: &Element, allocation: Location) -> Datum {
        let bytes = &self.bytes[start..][..element.size];
        let marks = &self.marks[start..][..element.size];
        match (element.width, bytes, marks) {
            (
                Some(64),
                &[a, b, c, d, e, f, g, h],
                [VALID, VALID, VALID, VALID, VALID, VALID, VALID, VALID],
            ) => Datum::Bits(u64::from_le_bytes([a, b, c, d, e, f, g, h])),
            (Some(32), &[a, b, c, d], [VALID, VALID, VALID, VALID]) => {
                Datum::Bits(u32::from_le_bytes([a, b, c, d]).into())
            }
            _ => self.read_any(start, element, allocation),
        }
    }

    fn read_any(&self, start: usize, element: &Element, allocation: Location) -> Datum {
        let bytes = &self.bytes[start..][..element.size];
        let marks = &self.marks[start..][..element.size];
        match (element.scalar.as_float(), element.width) {
            _ if marks.iter().any(|&mark| mark != VALID) => {
                let boxed = self
                    .boxed
                    .get(&start)
                    .filter(|_| marks.iter().all(|&mark| mark == BOXED));
                boxed
                    .cloned()
                    .unwrap_or(Datum::Poison(Poison::uninitialized(allocation)))
            }
            (Some(format), _) => Number::from(Float::from_bits(
                format,
                bytes
                    .iter()
                    .rfold(0, |bits, &byte| bits << 8 | u128::from(byte)),
            ))
            .into(),
            (None, Some(width)) => Number::from(Int::from_le_bytes(width, bytes)).into(),
            (None, None) => Datum::Poison(Poison::uninitialized(allocation)),
        }
    }

    #[inline]
    fn write(&mut self, start: usize, element: &Element, datum: &Datum) {
        match (datum, element.size) {
            // The value of a dialect's type has no bytes, even where a number stands for it.
            _ if element.width.is_none() => self.write_boxed(start, element.size, datum),
            (Datum::Bits(bits), 8) => self.write_bytes(start, &bits.to_le_bytes()),
            (Datum::Bits(bits), 4) => self.write_bytes(start, &bits.to_le_bytes()[..4]),
            _ => self.write_any(start, element.size, datum),
        }
    }

    #[inline(always)]
    pub fn write_bytes(&mut self, start: usize, bytes: &[u8]) {
        self.bytes[start..][..bytes.len()].copy_from_slice(bytes);
        self.marks[start..][..bytes.len()].fill(VALID);
    }

    pub fn write_boxed(&mut self, start: usize, size: usize, datum: &Datum) {
        self.marks[start..][..size].fill(BOXED);
        self.boxed.insert(start, datum.clone());
    }

    fn write_any(&mut self, start: usize, size: usize, datum: &Datum) {
        let mut bytes = Vec::new();
        match datum {
            Datum::Bits(bits) => return self.write_bytes(start, &bits.to_le_bytes()[..size]),
            Datum::Wide(number) => match &**number {
                Number::Int(value) => value.write_le_bytes(&mut bytes),
                Number::Float(value) => bytes.extend(value.to_bits().to_le_bytes()),
            },
            _ => return self.write_boxed(start, size, datum),
        }
        bytes.resize(size, 0);
        self.write_bytes(start, &bytes);
    }
}
