//! Buffers, as what they hold at first and the list of the writes since.
//!
//! The memref arguments of a function lie anywhere in one buffer of the caller, so they may overlap. A
//! buffer is a row of cells, each as large as the smallest of their elements.

use laminir::interpreter::Element;
use laminir::prelude::*;
use laminir_terms::{Function, Term, Terms};

use super::*;

const BUFFER_BITS: u32 = 32;

/// The size of a cell, for a function with these parameters.
pub(crate) fn cell_bytes_for(parameters: &[Type]) -> usize {
    let elements = parameters
        .iter()
        .filter(|ty| ty.is_memref())
        .map(|ty| Element::of(ty.element()).bytes());
    elements.min().unwrap_or(8).max(1)
}

/// The first cell of an element.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Address<'t> {
    pub buffer: Term<'t>,
    cell: Term<'t>,
}

#[derive(Clone)]
pub(crate) struct Heap<'t> {
    pub cell_bytes: usize,
    /// The buffers with lower numbers are the caller's.
    pub caller_buffers: u32,
    next_buffer: u32,
    /// Whether the caller's buffers may hold poison.
    pub may_hold_poison: Term<'t>,
    /// Each cell that is written, with whether that happens.
    writes: Vec<(Term<'t>, Address<'t>, Lane<'t>)>,
    /// The same by elements.
    pub stores: Vec<(Term<'t>, Address<'t>, Type)>,
    frees: Vec<(Term<'t>, Term<'t>)>,
    stack: Vec<Term<'t>>,
}

impl<'t> Heap<'t> {
    pub fn new(cell_bytes: usize, caller_buffers: u32, may_hold_poison: Term<'t>) -> Self {
        Self {
            cell_bytes,
            caller_buffers,
            next_buffer: caller_buffers,
            may_hold_poison,
            writes: Vec::new(),
            stores: Vec::new(),
            frees: Vec::new(),
            stack: Vec::new(),
        }
    }

    pub fn terms(&self) -> &'t Terms {
        self.may_hold_poison.terms()
    }

    /// What the caller's buffers hold at first, and where that is poison, by buffer and cell.
    pub fn contents() -> [Function; 2] {
        ["memory", "poison in memory"].map(Function::unknown)
    }

    pub fn buffer(&self, number: u32) -> Term<'t> {
        self.terms().integer(BUFFER_BITS, number.into())
    }

    pub fn is_callers(&self, buffer: Term<'t>) -> Term<'t> {
        buffer.ult(self.buffer(self.caller_buffers))
    }

    pub fn cells_of(&self, element: Type) -> u32 {
        Element::of(element).bytes().div_ceil(self.cell_bytes) as u32
    }

    pub fn is_freed(&self, buffer: Term<'t>) -> Term<'t> {
        self.terms().any(
            self.frees
                .iter()
                .map(|&(happens, freed)| happens & freed.equals(buffer)),
        )
    }

    pub(super) fn stack_mark(&self) -> usize {
        self.stack.len()
    }

    pub(super) fn free_stack(&mut self, mark: usize) {
        let always = self.terms().truth(true);
        self.frees
            .extend(self.stack.drain(mark..).map(|buffer| (always, buffer)));
    }

    pub fn address(&self, view: &MemRef<'t>, element: Type, indices: &[Term<'t>]) -> Address<'t> {
        let position = indices
            .iter()
            .zip(&view.strides)
            .fold(view.offset, |sum, (&index, &stride)| sum + index * stride);
        Address {
            buffer: view.buffer,
            cell: view.base + position * position.like(self.cells_of(element).into()),
        }
    }

    fn cell_bits(&self) -> u32 {
        8 * self.cell_bytes as u32
    }

    fn cells(
        &self,
        first: Address<'t>,
        element: Type,
    ) -> impl Iterator<Item = Address<'t>> + use<'t> {
        (0..self.cells_of(element)).map(move |number| Address {
            cell: first.cell + first.cell.like(number.into()),
            ..first
        })
    }

    fn read_cell(&self, address: Address<'t>) -> Lane<'t> {
        let mut candidates = Vec::new();
        let mut lane = None;
        for &(happens, written, value) in self.writes.iter().rev() {
            let is_same_buffer = written.buffer.equals(address.buffer);
            if is_same_buffer.is_false() {
                continue;
            }
            let is_it = happens & is_same_buffer & written.cell.equals(address.cell);
            if is_it.is_true() {
                lane = Some(value);
                break;
            }
            candidates.push((is_it, value));
        }
        let oldest = lane.unwrap_or_else(|| self.first_content(address));
        candidates
            .into_iter()
            .rfold(oldest, |older, (is_it, value)| value.or_else(is_it, older))
    }

    fn first_content(&self, address: Address<'t>) -> Lane<'t> {
        let terms = self.terms();
        let [bits, poison] = Self::contents();
        let place = [address.buffer, address.cell];
        let given = Lane {
            bits: terms.apply(&bits, &place, self.cell_bits()),
            is_poison: self.may_hold_poison & terms.apply(&poison, &place, 1),
        };
        given.or_else(
            self.is_callers(address.buffer),
            Lane::poison(terms, self.cell_bits()),
        )
    }

    /// `element` is a number.
    pub fn read(&self, address: Address<'t>, element: Type) -> Lane<'t> {
        let cells = self.cells(address, element).map(|it| self.read_cell(it));
        let whole = cells.reduce(|low, high| Lane {
            bits: high.bits.concat(low.bits),
            is_poison: high.is_poison | low.is_poison,
        });
        let whole = whole.expect("an element has a cell");
        Lane {
            bits: whole.bits.zext(element.width().expect("it is a number")),
            ..whole
        }
    }

    fn write(&mut self, happens: Term<'t>, address: Address<'t>, element: Type, lane: Lane<'t>) {
        let width = self.cell_bits();
        let padded = lane.bits.zext(self.cells_of(element) * width);
        for (number, cell) in (0..).zip(self.cells(address, element)) {
            self.writes.push((
                happens,
                cell,
                Lane {
                    bits: padded.extract(number * width, width),
                    ..lane
                },
            ));
        }
        self.stores.push((happens, address, element));
    }
}

impl<'t> MemRef<'t> {
    /// Whether `indices` are in bounds.
    pub fn contains(&self, indices: &[Term<'t>]) -> Term<'t> {
        self.base.terms().all(
            indices
                .iter()
                .zip(&self.sizes)
                .map(|(index, &size)| index.ult(size)),
        )
    }

    /// Another view from the same base.
    #[must_use]
    pub fn view(&self, offset: Term<'t>, sizes: Vec<Term<'t>>, strides: Vec<Term<'t>>) -> Self {
        Self {
            offset,
            sizes,
            strides,
            ..*self
        }
    }
}

impl<'t> Execution<'_, 't> {
    /// A memref.
    pub fn memref(&mut self, value: Value) -> Encoded<MemRef<'t>> {
        let Symbol::MemRef(view) = self.get(value)? else {
            return Err(self.obstacle(format_args!(
                "has no symbolic meaning for a {}",
                self.type_of(value)
            )));
        };
        self.give_up_if(view.is_poison, "may get a memref that is poison");
        Ok(MemRef {
            is_poison: self.terms.truth(false),
            ..view
        })
    }

    /// A new row-major buffer. One on the stack lasts until the nearest allocation scope ends.
    pub fn allocate(&mut self, sizes: Vec<Term<'t>>, is_on_stack: bool) -> MemRef<'t> {
        let zero = self.index(0);
        let heap = &mut self.effects.heap;
        let buffer = heap.buffer(heap.next_buffer);
        heap.next_buffer += 1;
        heap.stack.extend(is_on_stack.then_some(buffer));
        MemRef {
            buffer,
            base: zero,
            offset: zero,
            strides: dense_strides(&sizes),
            sizes,
            is_poison: self.terms.truth(false),
        }
    }

    /// Frees the heap buffer that `view` is all of.
    pub fn free(&mut self, view: &MemRef<'t>) {
        self.undefined_if(self.effects.heap.is_freed(view.buffer));
        self.effects.heap.frees.push((self.path, view.buffer));
    }

    fn checked_address(
        &mut self,
        view: &MemRef<'t>,
        element: Type,
        indices: &[Term<'t>],
    ) -> Encoded<Address<'t>> {
        scalar_width(element)?;
        self.undefined_if(!view.contains(indices) | self.effects.heap.is_freed(view.buffer));
        Ok(self.effects.heap.address(view, element, indices))
    }

    /// Reads an element, which must be in bounds and not freed.
    pub fn load(
        &mut self,
        view: &MemRef<'t>,
        element: Type,
        indices: &[Term<'t>],
    ) -> Encoded<Lane<'t>> {
        let address = self.checked_address(view, element, indices)?;
        Ok(self.effects.heap.read(address, element))
    }

    /// Writes one.
    pub fn store(
        &mut self,
        view: &MemRef<'t>,
        element: Type,
        indices: &[Term<'t>],
        lane: Lane<'t>,
    ) -> Encoded {
        let address = self.checked_address(view, element, indices)?;
        self.effects.heap.write(self.path, address, element, lane);
        Ok(())
    }
}
