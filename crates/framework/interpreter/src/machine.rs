//! The state of a run, as the [`Step`](crate::Step) of an op sees it.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::io::Write;
use std::rc::Rc;

use laminir_core::{Ident, Interrupt, Location, Type};

use crate::addresses::Addresses;
use crate::code::{Function, Implementation};
use crate::decode::NamedCell;
use crate::memory::Buffer;
use crate::resources::{affordable_bytes, cap_hint};
use crate::{Datum, Fault, MemRef, Object, Poison};

/// Kept free, for the regions that one function can nest; at most half of the stack.
const STACK_RESERVE: usize = 32 << 20;
const MAX_CALL_DEPTH: usize = 100_000;

/// The place of a value in the frame of its function.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Slot(pub(crate) u32);

/// A running program: the frame of the current function, memory, and output.
///
/// The methods that take a `role`, such as "an index", fail on poison with a message that names it.
pub struct Machine<'a> {
    slots: Vec<Datum>,
    functions: &'a [Function],
    output: &'a mut dyn Write,
    /// The successor that the last terminator chose.
    pub(crate) successor: usize,
    pub(crate) steps_left: u64,
    pub(crate) max_steps: u64,
    pub(crate) interrupt: Interrupt,
    pub(crate) is_comparing: bool,
    is_reference: bool,
    pub(crate) is_parallel_in_order: bool,
    pub(crate) has_run_parallel: bool,
    /// The cell of each global that the code refers to, in a [`Session`](crate::Session).
    pub(crate) globals: Vec<NamedCell>,
    pub(crate) bytes_left: usize,
    /// Of those, what dialects' objects hold.
    bytes_reserved: Rc<Cell<usize>>,
    max_bytes: usize,
    pub(crate) addresses: RefCell<Addresses>,
    /// What dialects keep for the run.
    states: Vec<Rc<dyn Any>>,
    call_location: Location,
    /// Freed as their scopes end.
    pub(crate) stack_buffers: Vec<Rc<Buffer>>,
    /// If leaks are looked for: where each heap buffer that is not yet freed was made, by its address.
    pub(crate) heap_buffers: Option<std::collections::BTreeMap<u64, Location>>,
    call_depth: usize,
    stack_top: usize,
    /// How far from the top a call may start.
    stack_room: usize,
    spare: Vec<Datum>,
}

/// Memory that [`Machine::reserve`] has granted. The default is none.
#[derive(Default)]
pub struct Room {
    total: Option<Rc<Cell<usize>>>,
    bytes: usize,
}

impl Room {
    /// Takes over `more`, which is of the same run.
    pub fn join(&mut self, mut more: Room) {
        self.bytes += more.bytes;
        self.total = more.total.take().or(self.total.take());
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        self.total
            .iter()
            .for_each(|total| total.update(|reserved| reserved - self.bytes));
    }
}

fn stack_position() -> usize {
    std::ptr::from_ref(std::hint::black_box(&0u8.to_owned())).addr()
}

impl<'a> Machine<'a> {
    pub(crate) fn new(
        functions: &'a [Function],
        output: &'a mut dyn Write,
        max_steps: u64,
        max_bytes: usize,
        stack_bytes: usize,
    ) -> Self {
        Self {
            slots: Vec::new(),
            functions,
            output,
            successor: 0,
            steps_left: max_steps,
            max_steps,
            interrupt: Interrupt::default(),
            is_comparing: false,
            is_reference: false,
            is_parallel_in_order: false,
            has_run_parallel: false,
            globals: Vec::new(),
            bytes_left: max_bytes,
            bytes_reserved: Rc::default(),
            max_bytes,
            addresses: RefCell::default(),
            states: Vec::new(),
            call_location: Location::UNKNOWN,
            stack_buffers: Vec::new(),
            heap_buffers: None,
            call_depth: 0,
            stack_top: stack_position(),
            stack_room: stack_bytes - STACK_RESERVE.min(stack_bytes / 2),
            spare: Vec::new(),
        }
    }

    /// What `slot` holds, which may be poison.
    #[inline]
    pub fn get(&self, slot: Slot) -> &Datum {
        &self.slots[slot.0 as usize]
    }

    /// What each of `slots` holds.
    pub fn get_all(&self, slots: &[Slot]) -> Vec<Datum> {
        slots.iter().map(|&slot| self.get(slot).clone()).collect()
    }

    /// Fills `slot`.
    #[inline(always)]
    pub fn set(&mut self, slot: Slot, datum: impl Into<Datum>) {
        match datum.into() {
            Datum::Bits(bits) => self.set_bits(slot, bits),
            other => self.slots[slot.0 as usize] = other,
        }
    }

    #[inline(always)]
    pub(crate) fn set_bits(&mut self, slot: Slot, bits: u64) {
        match &mut self.slots[slot.0 as usize] {
            Datum::Bits(old) => *old = bits,
            other => *other = Datum::Bits(bits),
        }
    }

    /// Fills each of `slots`.
    pub fn set_all(&mut self, slots: &[Slot], data: impl IntoIterator<Item = Datum>) {
        slots
            .iter()
            .zip(data)
            .for_each(|(&slot, datum)| self.set(slot, datum));
    }

    /// Copies slots to others, all at once: the two lists may overlap.
    #[inline]
    pub fn copy(&mut self, from: &[Slot], to: &[Slot]) {
        match (from, to) {
            ([], _) => {}
            (&[from], &[to]) if let Datum::Bits(bits) = *self.get(from) => self.set_bits(to, bits),
            (&[from], &[to]) => self.set(to, self.get(from).clone()),
            _ => {
                let mut spare = std::mem::take(&mut self.spare);
                spare.extend(from.iter().map(|&slot| self.get(slot).clone()));
                self.set_all(to, spare.drain(..));
                self.spare = spare;
            }
        }
    }

    /// The bits of an integer of at most 64 bits, padded with zeros.
    #[inline]
    pub fn bits(&self, slot: Slot, role: &str) -> Result<u64, Fault> {
        match self.get(slot) {
            Datum::Bits(bits) => Ok(*bits),
            other => Err(other.unusable(role)),
        }
    }

    /// An `index`.
    #[inline]
    pub fn index(&self, slot: Slot, role: &str) -> Result<i64, Fault> {
        self.bits(slot, role).map(|bits| bits as i64)
    }

    /// Each of `slots` as an index, for [`MemRef::position`].
    #[inline]
    pub fn indices(&self, slots: &[Slot]) -> impl Iterator<Item = Result<i64, Fault>> {
        slots.iter().map(|&slot| self.index(slot, "an index"))
    }

    /// An `i1` that decides what runs next.
    #[inline]
    pub fn condition(&self, slot: Slot) -> Result<bool, Fault> {
        self.bits(slot, "a condition").map(|bits| bits != 0)
    }

    /// An integer of any width, given its type.
    pub fn int(&self, slot: Slot, ty: Type, role: &str) -> Result<laminir_core::Int, Fault> {
        self.get(slot)
            .number(ty, role)
            .map(|number| number.int().clone())
    }

    /// A memref.
    #[inline]
    pub fn memref(&self, slot: Slot) -> Result<&Rc<MemRef>, Fault> {
        match self.get(slot) {
            Datum::MemRef(memref) => Ok(memref),
            other => Err(other.unusable("a buffer")),
        }
    }

    /// A value of a dialect's own type.
    #[inline]
    pub fn object<T: Object>(&self, slot: Slot, role: &str) -> Result<&T, Fault> {
        let datum = self.get(slot);
        let object = if let Datum::Object(object) = datum {
            (&**object as &dyn Any).downcast_ref()
        } else {
            None
        };
        object.ok_or_else(|| datum.unusable(role))
    }

    /// Makes the running terminator go to its successor number `successor`, and not to the first.
    #[inline]
    pub fn jump(&mut self, successor: usize) {
        self.successor = successor;
    }

    /// Whether the run has [stand-ins](crate::Interpreter::opaque), and so is one to compare with
    /// another. An op should then be [undecided](Fault::undecided) where rewrites may change its
    /// result, rather than give the likely one.
    pub fn is_comparing(&self) -> bool {
        self.is_comparing
    }

    /// Whether this is the run that others are compared with. An op may be undecided in it alone,
    /// where the program must not do what a rewrite may: overflow in an affine expression, say, and
    /// come back into range.
    pub fn is_reference(&self) -> bool {
        self.is_reference
    }

    /// Makes this run the [reference](Self::is_reference).
    #[doc(hidden)]
    pub fn run_as_reference(&mut self) {
        self.is_reference = true;
    }

    /// Sets the limit on steps of a run that has not begun.
    #[doc(hidden)]
    pub fn limit_steps(&mut self, steps: u64) {
        self.max_steps = steps;
        self.steps_left = steps;
    }

    /// Whether the run has ended at its limit on steps.
    #[doc(hidden)]
    pub fn is_out_of_steps(&self) -> bool {
        self.steps_left == 0
    }

    /// Makes `value` that of the global `name`, in place of its initial one, in a run that has not
    /// begun.
    #[doc(hidden)]
    pub fn bind_global(&mut self, name: Ident, value: &Datum) {
        for (_, cell) in self.globals.iter().filter(|global| global.0 == name) {
            cell.get_or_init(|| value.clone());
        }
    }

    /// About how many ops have run.
    pub fn steps(&self) -> u64 {
        self.max_steps - self.steps_left
    }

    /// The bytes of the buffers that have not been freed.
    #[doc(hidden)]
    pub fn bytes_in_use(&self) -> usize {
        self.max_bytes - self.bytes_left
    }

    /// The program's standard output.
    pub fn output(&mut self) -> &mut dyn Write {
        self.output
    }

    /// Fails if `bytes` more would pass the limit on memory. Ask before making something large.
    pub fn check_room(&self, bytes: usize) -> Result<(), Fault> {
        let left = self.bytes_left - self.bytes_reserved.get();
        if bytes <= left {
            return Ok(());
        }
        let used = self.max_bytes - left;
        let limit = self.max_bytes;
        let hint = if limit == affordable_bytes() {
            cap_hint()
        } else {
            String::new()
        };
        Err(Fault::undecided(format_args!(
            "needs {bytes} bytes, with {used} in use, which passes the limit of {limit} on memory{hint}"
        )))
    }

    /// Counts `bytes` against the limit on memory, until the answer is dropped. An [`Object`] keeps
    /// it.
    pub fn reserve(&self, bytes: usize) -> Result<Room, Fault> {
        self.check_room(bytes)?;
        self.bytes_reserved.update(|reserved| reserved + bytes);
        Ok(Room {
            total: Some(self.bytes_reserved.clone()),
            bytes,
        })
    }

    /// The one `T` of this run, for what a dialect keeps beside its values.
    pub fn state<T: Any + Default>(&mut self) -> Rc<T> {
        let found = self.states.iter().find_map(|it| it.clone().downcast().ok());
        found.unwrap_or_else(|| {
            let state = Rc::new(T::default());
            self.states.push(state.clone());
            state
        })
    }

    /// Where the latest call is, for a function that is [provided](crate::Interpreter::external).
    pub fn call_location(&self) -> Location {
        self.call_location
    }

    /// Calls a [`Datum::Function`] from the op at `location`.
    pub fn call(
        &mut self,
        callee: &Datum,
        arguments: Vec<Datum>,
        location: Location,
    ) -> Result<Vec<Datum>, Fault> {
        let Datum::Function(callee) = callee else {
            return Err(callee.unusable("a function"));
        };
        let function = &self.functions[*callee];
        self.call_location = location;
        self.run_function(function, arguments)
            .map_err(|fault| fault.called_from(location, function.name))
    }

    pub(crate) fn run_function(
        &mut self,
        function: &Function,
        arguments: Vec<Datum>,
    ) -> Result<Vec<Datum>, Fault> {
        let (code, slot_count) = match &function.implementation {
            Implementation::Code(code, slot_count) => (code, *slot_count),
            Implementation::External(external) => return external(self, &arguments),
        };
        if self.call_depth == MAX_CALL_DEPTH
            || self.stack_top.abs_diff(stack_position()) > self.stack_room
        {
            return Err(Fault::undecided(format_args!(
                "recurses too deeply: {} calls are already running{}",
                self.call_depth,
                if self.call_depth < MAX_CALL_DEPTH {
                    cap_hint()
                } else {
                    String::new()
                }
            )));
        }
        let frame_bytes = slot_count * size_of::<Datum>();
        self.check_room(frame_bytes)?;
        let caller = std::mem::replace(
            &mut self.slots,
            vec![Datum::Poison(Poison::new(function.location)); slot_count],
        );
        self.call_depth += 1;
        self.bytes_left -= frame_bytes;
        self.set_all(code.arguments(), arguments);
        let results = self.run(code).map(|results| self.get_all(results));
        (self.slots, self.call_depth, self.bytes_left) =
            (caller, self.call_depth - 1, self.bytes_left + frame_bytes);
        results
    }
}
