//! Memory by address, for dialects that have pointers.
//!
//! A pointer is a plain 64-bit number. Each buffer lies alone in the middle of a window of 16 GiB, and
//! windows are handed out in turn. So an address tells which buffer it was made from, even after it
//! has been an integer, has been stored, or has outlived that buffer.

use std::collections::VecDeque;
use std::rc::Rc;

use foldhash::HashMap;
use laminir_core::{Location, Type};

use crate::memory::{BOXED, Buffer, Storage, UNINITIALIZED, VALID};
use crate::{Datum, Element, Fault, Lifetime, Machine, MemRef, Poison};

const WINDOW_BITS: u32 = 34;
const HALF_WINDOW: u64 = 1 << (WINDOW_BITS - 1);
/// Of so many freed buffers, an error can still tell where they were made and freed.
const REMEMBERED: usize = 1 << 14;

/// The buffers whose addresses the program has, by window.
#[derive(Default)]
pub(crate) struct Addresses {
    buffers: HashMap<u64, Rc<Buffer>>,
    freed: VecDeque<u64>,
    last_window: u64,
}

impl Addresses {
    /// The middle of an unused window. That of null is never used.
    pub fn next(&mut self) -> u64 {
        loop {
            self.last_window = self.last_window % (u64::MAX >> (WINDOW_BITS + 1)) + 1;
            if !self.buffers.contains_key(&self.last_window) {
                return (self.last_window << WINDOW_BITS) + HALF_WINDOW;
            }
        }
    }

    pub fn note_freed(&mut self, address: u64) {
        if self.buffers.contains_key(&window(address)) {
            self.freed.push_back(window(address));
        }
        if self.freed.len() > REMEMBERED {
            self.freed
                .pop_front()
                .and_then(|oldest| self.buffers.remove(&oldest));
        }
    }
}

/// Two addresses that were made from one buffer are in the same window, unless one is gibibytes away
/// from it. Null and small numbers are in window 0.
#[inline]
pub fn window(address: u64) -> u64 {
    address >> WINDOW_BITS
}

/// Some bytes that were found to be inside a live buffer. Offsets count from the first of them.
pub struct Bytes {
    buffer: Rc<Buffer>,
    start: usize,
}

impl Machine<'_> {
    /// The address of `size` new uninitialized bytes, made by the op at `location`. It is a multiple
    /// of `alignment`, and of nothing greater, so code that counts on more is caught.
    pub fn allocate_bytes(
        &mut self,
        size: u64,
        alignment: u64,
        lifetime: Lifetime,
        location: Location,
    ) -> Result<u64, Fault> {
        if size.max(alignment) > HALF_WINDOW / 2 {
            return Err(Fault::undecided(format_args!(
                "needs {size} bytes, but a pointer reaches at most 4 GiB"
            )));
        }
        let buffer =
            self.allocate_at(&Element::of(Type::I8), size, alignment, lifetime, location)?;
        Ok(self.expose(&buffer))
    }

    /// The address of the base of `memref`, through which its buffer can be reached from now on.
    pub fn expose(&self, memref: &MemRef) -> u64 {
        let buffer = memref.buffer.clone();
        self.addresses
            .borrow_mut()
            .buffers
            .insert(window(buffer.address), buffer);
        memref.address()
    }

    #[inline]
    fn buffer_at(&self, address: u64) -> Result<Rc<Buffer>, Fault> {
        let addresses = self.addresses.borrow();
        addresses
            .buffers
            .get(&window(address))
            .cloned()
            .ok_or_else(|| match window(address) {
                0 if address == 0 => Fault::new("uses a null pointer"),
                known if (1..=addresses.last_window).contains(&known) => {
                    Fault::new("uses a buffer after it was freed")
                }
                _ => Fault::new(format_args!(
                    "uses the address {address:#x}, which is in no buffer"
                )),
            })
    }

    /// The addresses of the live buffer that `address` was made from.
    #[inline]
    pub fn extent(&self, address: u64) -> Option<std::ops::Range<u64>> {
        let addresses = self.addresses.borrow();
        let buffer = addresses.buffers.get(&window(address))?;
        let storage = buffer.storage.borrow();
        storage
            .freed
            .is_none()
            .then(|| buffer.address..buffer.address + storage.bytes.len() as u64)
    }

    /// The `size` bytes at `address`, to read.
    #[inline]
    pub fn readable(&self, address: u64, size: u64) -> Result<Bytes, Fault> {
        let buffer = self.buffer_at(address)?;
        let start = address.wrapping_sub(buffer.address);
        let storage = buffer.storage.borrow();
        if storage.freed.is_some() || start.saturating_add(size) > storage.bytes.len() as u64 {
            return Err(bad_access(&buffer, &storage, start as i64, size));
        }
        drop(storage);
        Ok(Bytes {
            buffer,
            start: start as usize,
        })
    }

    /// The `size` bytes at `address`, to write.
    #[inline]
    pub fn writable(&self, address: u64, size: u64) -> Result<Bytes, Fault> {
        let bytes = self.readable(address, size)?;
        if bytes.buffer.storage.borrow().is_constant {
            return Err(Fault::new("writes to a constant")
                .note(bytes.buffer.location, "the constant is defined here"));
        }
        Ok(bytes)
    }

    /// A view of no dimensions whose base is `address`.
    pub fn memref_at(&self, address: u64) -> Result<MemRef, Fault> {
        let buffer = self.buffer_at(address)?;
        let base = address.wrapping_sub(buffer.address) as usize;
        Ok(MemRef {
            buffer,
            base,
            offset: 0,
            sizes: [].into(),
            strides: [].into(),
        })
    }

    /// Frees the heap buffer that starts at `address`, at the op at `location`.
    pub fn free_bytes(&mut self, address: u64, location: Location) -> Result<(), Fault> {
        let memref = self.memref_at(address)?;
        if memref.base != 0 {
            let fault = Fault::new("frees a pointer that is not the start of its buffer");
            return Err(fault.note(memref.buffer.location, "the buffer is made here"));
        }
        self.free(&memref, location)
    }

    /// How many stack buffers are live, for [`free_stack`](Self::free_stack).
    pub fn stack_mark(&self) -> usize {
        self.stack_buffers.len()
    }
}

#[cold]
fn bad_access(buffer: &Buffer, storage: &Storage, offset: i64, size: u64) -> Fault {
    let fault = match storage.freed {
        Some(freed) => {
            Fault::new("uses a buffer after it was freed").note(freed, "it is freed here")
        }
        None => Fault::new(format_args!(
            "is out of bounds: it reaches {size} bytes at offset {offset} of a buffer of {} bytes",
            storage.bytes.len()
        )),
    };
    fault.note(buffer.location, "the buffer is made here")
}

impl Bytes {
    /// Fills `out` from `offset` on, unless one of those bytes is poison or was never written.
    #[inline]
    pub fn read(&self, offset: usize, out: &mut [u8]) -> Result<(), Poison> {
        let storage = self.buffer.storage.borrow();
        let start = self.start + offset;
        let marks = &storage.marks[start..][..out.len()];
        let Some(at) = marks.iter().position(|&mark| mark != VALID) else {
            out.copy_from_slice(&storage.bytes[start..][..out.len()]);
            return Ok(());
        };
        Err(match storage.boxed.get(&(start + at)) {
            _ if marks[at] == UNINITIALIZED => Poison::uninitialized(self.buffer.location),
            Some(Datum::Poison(poison)) => poison.clone(),
            _ => Poison::because(
                self.buffer.location,
                "makes a buffer that poison is stored in",
            ),
        })
    }

    /// Writes `bytes` from `offset` on.
    #[inline]
    pub fn write(&self, offset: usize, bytes: &[u8]) {
        self.buffer
            .storage
            .borrow_mut()
            .write_bytes(self.start + offset, bytes);
    }

    /// Makes `size` bytes poison.
    pub fn poison(&self, offset: usize, size: usize, poison: &Poison) {
        let poison = Datum::Poison(poison.clone());
        self.buffer
            .storage
            .borrow_mut()
            .write_boxed(self.start + offset, size, &poison);
    }

    /// Sets `size` bytes to `byte`, or with `None` makes them uninitialized.
    pub fn fill(&self, offset: usize, size: usize, byte: Option<u8>) {
        let mut storage = self.buffer.storage.borrow_mut();
        let range = self.start + offset..self.start + offset + size;
        storage.bytes[range.clone()].fill(byte.unwrap_or(0));
        storage.marks[range].fill(if byte.is_some() { VALID } else { UNINITIALIZED });
    }

    /// Copies the first `size` of `source`, which may overlap these, as they are: poison stays poison.
    pub fn copy_from(&self, source: &Bytes, size: usize) {
        let from = source.buffer.storage.borrow();
        let bytes = from.bytes[source.start..][..size].to_vec();
        let marks = from.marks[source.start..][..size].to_vec();
        let boxed_at = |at: usize| {
            Some((
                self.start + at,
                from.boxed.get(&(source.start + at))?.clone(),
            ))
        };
        let boxed: Vec<_> = (0..size)
            .filter(|&at| marks[at] == BOXED)
            .filter_map(boxed_at)
            .collect();
        drop(from);

        let mut to = self.buffer.storage.borrow_mut();
        to.bytes[self.start..][..size].copy_from_slice(&bytes);
        to.marks[self.start..][..size].copy_from_slice(&marks);
        to.boxed.extend(boxed);
    }

    /// Makes writing to their buffer a fault from now on.
    pub fn freeze(&self) {
        self.buffer.storage.borrow_mut().is_constant = true;
    }
}
