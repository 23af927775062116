//! Decides which operands need a buffer of their own, in one sweep over a body.
//!
//! When a tensor is defined, its reads are noted in its class. An op may then write in place if the
//! buffer is writable, and the class has no read at or after that op of the elements that change. A
//! view counts as a read of its source, so no tensor that joins the class later can miss a write.

mod merges;
mod reasons;
mod returns;
mod writes;

use foldhash::{HashMap, HashSet};
use laminir::Table;
use laminir::prelude::*;
use laminir_bufferization::{
    Bufferizable, Origin, Part, any_layout, can_allocate, has_layout_of, plain_buffer,
};
pub use reasons::Reason;

use super::boundary::{Boundaries, Boundary};
use super::classes::{Class, Classes, FOR_EVER, FOREIGN, Need, Read};
use super::order::{Event, Order, Position};
use super::places::{Place, Places};
use super::usage::{Role, Usages};
use super::{Layout, OneShotBufferize};
use crate::flow::used;
use crate::functions::entry;

/// What is to be done to a body.
pub struct Plan {
    pub order: Order,
    pub usages: Usages,
    pub decisions: Decisions,
}

#[derive(Default)]
pub struct Decisions {
    buffers: Table<Value, Option<Buffer>>,
    /// The operands that get a new buffer.
    copies: HashMap<(Op, usize), NewBuffer>,
    /// The insertions whose source is already where it goes.
    pub idle: HashSet<Op>,
    /// The arguments of loops that are in every iteration the buffer of this operand.
    pub unchanged: HashMap<Value, Use>,
    /// What callers can rely on, if the signature changes.
    pub boundary: Option<Boundary>,
    /// For each result, an argument that it might be if recursive calls returned theirs.
    pub candidates: Vec<Option<usize>>,
}

impl Decisions {
    pub fn buffer_type(&self, tensor: Value) -> Type {
        self.buffers[tensor].expect("the tensor is planned").ty
    }

    pub fn copy_for(&self, operand: Use) -> Option<&NewBuffer> {
        self.copies.get(&(operand.op, operand.index))
    }
}

/// A buffer that an op gets in the place of that of its operand.
pub struct NewBuffer {
    buffer: Buffer,
    pub reason: Reason,
}

impl NewBuffer {
    pub fn ty(&self) -> Type {
        self.buffer.ty
    }

    /// Whether the elements have to be copied.
    pub fn is_copy(&self) -> bool {
        !self.buffer.is_undefined
    }
}

/// What is known of the buffer of a tensor.
#[derive(Clone, Copy)]
struct Buffer {
    class: Class,
    place: Place,
    ty: Type,
    is_writable: bool,
    /// Whether no element has a value that matters.
    is_undefined: bool,
}

/// All that a plan depends on, beside the body.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub options: &'a OneShotBufferize,
    /// The functions of the table, unless signatures stay.
    pub callees: Option<&'a Boundaries>,
    /// What is assumed of this function so far.
    pub boundary: Option<&'a Boundary>,
    /// Whether a result may turn out to be an argument, although it was assumed not to be.
    pub may_return_any_argument: bool,
}

impl Plan {
    pub fn new(setting: Setting, body: &Body) -> Result<Self> {
        let order = Order::new(body);
        let usages = Usages::new(setting.options, setting.callees, &order, body)?;
        let name = body.symbol_name(body.root());
        let options = setting.options;
        let always_copies = options.copy_before_write
            || options
                .copying_functions
                .iter()
                .any(|it| Some(it.as_str()) == name);

        // Each further round starts more loops from row-major copies, which is seldom needed.
        let mut row_major_loops = HashSet::default();
        loop {
            let known = row_major_loops.len();
            let mut planner = Planner {
                setting,
                body,
                order: &order,
                usages: &usages,
                always_copies,
                classes: Classes::default(),
                places: Places::default(),
                open_loops: Vec::new(),
                row_major_loops: &mut row_major_loops,
                decisions: Decisions::default(),
            };
            planner.sweep()?;
            let decisions = planner.decisions;
            if row_major_loops.len() == known {
                return Ok(Self {
                    order,
                    usages,
                    decisions,
                });
            }
        }
    }
}

struct Planner<'a> {
    setting: Setting<'a>,
    body: &'a Body,
    order: &'a Order,
    usages: &'a Usages,
    always_copies: bool,
    classes: Classes,
    places: Places,
    /// The arguments of the loops that the sweep is in, each with the end of its loop.
    open_loops: Vec<(Position, Value)>,
    /// The arguments of loops whose first buffer has a layout that later ones cannot have.
    row_major_loops: &'a mut HashSet<Value>,
    decisions: Decisions,
}

impl Planner<'_> {
    fn sweep(&mut self) -> Result {
        for &(position, event) in &self.order.events {
            self.close_loops(position)?;
            match event {
                Event::Enter(block) => self.define_all(self.body.arguments(block))?,
                Event::Op(op) if self.usages.role(op) == Role::Bystander => {}
                Event::Op(op) => {
                    self.place_operands(op)?;
                    if self.body.regions(op).is_empty() {
                        self.define_all(self.body.results(op))?;
                    }
                }
                Event::Leave(op) => self.define_all(self.body.results(op))?,
            }
        }
        self.close_loops(FOR_EVER)?;
        self.plan_returns();
        Ok(())
    }

    fn buffer_of(&self, tensor: Value) -> Buffer {
        self.decisions.buffers[tensor].expect("a tensor is defined before it is used")
    }

    /// The buffer that the op gets for this operand.
    fn given(&self, operand: Use) -> Buffer {
        let copy = self.decisions.copy_for(operand);
        copy.map_or_else(
            || self.buffer_of(used(operand, self.body)),
            |copy| copy.buffer,
        )
    }

    fn new_buffer(&mut self, ty: Type, birth: Position) -> Buffer {
        Buffer {
            class: self.classes.add(birth),
            place: self.places.fresh(ty),
            ty,
            is_writable: true,
            is_undefined: false,
        }
    }

    /// Gives the op a new buffer for `operand`: of type `ty`, or else a row-major one.
    fn copy(&mut self, operand: Use, ty: Option<Type>, reason: Reason) {
        let old = self.buffer_of(used(operand, self.body));
        let ty = ty.unwrap_or(plain_buffer(old.ty, old.ty.memory_space()));
        let mut buffer = self.new_buffer(ty, self.order.of(operand.op));
        buffer.is_undefined = old.is_undefined || !self.usages.needs_elements(operand);
        self.decisions
            .copies
            .insert((operand.op, operand.index), NewBuffer { buffer, reason });
    }

    /// The type of a new buffer that can be cast to `required`.
    fn allocatable(&self, op: Op, required: Type) -> Result<Type> {
        let plain = plain_buffer(required, required.memory_space());
        if !can_allocate(required) {
            return Err(self.body.error_at(
                op,
                format_args!("needs a copy of the type {required}, which cannot be allocated"),
            ));
        }
        Ok(if has_layout_of(plain, required) {
            plain
        } else {
            required
        })
    }

    fn place_operands(&mut self, op: Op) -> Result {
        let body = self.body;
        if let Some(early) = body
            .operands(op)
            .iter()
            .find(|&&it| body.type_of(it).is_tensor() && self.decisions.buffers[it].is_none())
        {
            let error = body.error_at(
                op,
                "cannot be bufferized, since it uses a tensor before that is defined",
            );
            return Err(error.note(body.value_location(*early), "it is defined here"));
        }
        for (operand, usage) in self.usages.of_op(op) {
            let ty = self.given(operand).ty;
            if let Some(required) = usage
                .required
                .filter(|&required| !has_layout_of(ty, required))
            {
                self.copy(
                    operand,
                    Some(self.allocatable(op, required)?),
                    Reason::Layout(ty),
                );
            } else if usage.result.is_some() && !usage.writes && self.view_type(operand).is_none()
                || usage.source.is_some()
                    && ty
                        .as_memref()
                        .is_some_and(|it| it.strides_and_offset().is_none())
            {
                self.copy(operand, None, Reason::Layout(ty));
            }
        }
        for (operand, usage) in self.usages.of_op(op) {
            if usage.writes {
                self.place_write(operand)?;
            }
        }
        self.place_sent(op)?;
        for (operand, _) in self.usages.of_op(op).filter(|(_, usage)| usage.exposes) {
            let buffer = self.given(operand);
            self.hold(operand, buffer, FOR_EVER, Need::Exposed);
            let facts = self.classes.facts_mut(buffer.class);
            facts.is_exposed = true;
            facts.birth = FOREIGN;
        }
        Ok(())
    }

    /// Keeps other writes from `buffer` up to a position.
    fn hold(&mut self, by: Use, buffer: Buffer, until: Position, need: Need) {
        self.classes.add_read(
            buffer.class,
            until,
            Read {
                by,
                need,
                place: buffer.place,
                except: None,
            },
        );
    }

    /// The type of the result that has, or views, the buffer of this operand.
    fn view_type(&self, operand: Use) -> Option<Type> {
        let body = self.body;
        let usage = self.usages.of(operand);
        let source = self.given(operand).ty;
        if usage.writes || self.usages.role(operand.op) != Role::Own {
            return Some(source);
        }
        let tensor = body.type_of(usage.result?);
        body.ask::<dyn Bufferizable, _>(operand.op, |it| it.view_type(source, tensor, body))?
    }

    fn define_all(&mut self, values: &[Value]) -> Result {
        for &value in values
            .iter()
            .filter(|&&value| self.body.type_of(value).is_tensor())
        {
            let buffer = if self.usages.is_loop_argument(value) {
                self.open_loop(value)?
            } else if !self.usages.senders(value).is_empty() {
                let senders = self.usages.senders(value).iter();
                let sent: Vec<Buffer> = senders.map(|sender| self.sent(sender.operand)).collect();
                self.merge(value, &sent)?
            } else if !self.usages.origins(value).is_empty() {
                let origins = self.usages.origins(value).iter();
                let views = origins
                    .map(|&operand| self.passed_on(operand))
                    .collect::<Result<Vec<_>>>()?;
                self.merge(value, &views)?
            } else {
                self.first_buffer(value)
            };
            self.decisions.buffers[value] = Some(buffer);
            self.note_reads(value, buffer);
        }
        Ok(())
    }

    /// The buffer of the result that is, or views, that of `operand`.
    fn passed_on(&mut self, operand: Use) -> Result<Buffer> {
        let usage = self.usages.of(operand);
        let buffer = self.given(operand);
        if usage.writes {
            return Ok(Buffer {
                is_undefined: false,
                ..buffer
            });
        }
        let ty = self.view_type(operand).ok_or_else(|| {
            self.body.error_at(
                operand.op,
                "cannot be bufferized for any layout of its source",
            )
        })?;
        let place = self
            .places
            .part(buffer.place, &usage.part, Some(ty), self.body);
        // What a cast claims holds only where it runs.
        if matches!(usage.part, Part::Slice(..)) {
            self.places.learn_shape(place, ty);
        }
        // With a stride of 0, a write to one element would change others.
        let may_be_zero = |stride: &Mixed| {
            stride
                .folded(self.body)
                .as_static()
                .is_none_or(|it| it == 0)
        };
        let may_fold =
            matches!(&usage.part, Part::Slice(slice, _) if slice.strides.iter().any(may_be_zero));
        Ok(Buffer {
            place,
            ty,
            is_writable: buffer.is_writable && !may_fold,
            ..buffer
        })
    }

    /// The buffer of a tensor that no other passes its own on to.
    fn first_buffer(&mut self, value: Value) -> Buffer {
        let body = self.body;
        let (ty, origin) = match body.definition(value) {
            Definition::Argument(block, position) => {
                let owner = body.block_owner(block).expect("the block is in a region");
                let shared = self
                    .usages
                    .of_op(owner)
                    .find(|(_, usage)| usage.argument == Some(value));
                if let Some((operand, _)) = shared {
                    let class = self.classes.add(self.order.of(owner));
                    return Buffer {
                        class,
                        is_undefined: false,
                        ..self.given(operand)
                    };
                }
                let boundary = self.setting.boundary.filter(|_| entry(body) == Some(block));
                match boundary.map(|boundary| boundary.arguments[position]) {
                    Some(argument) if argument.is_writable => (argument.ty, Origin::Borrowed),
                    Some(argument) => (argument.ty, Origin::ReadOnly),
                    None => (self.unknown_type(value), Origin::ReadOnly),
                }
            }
            Definition::Result(op, number) => match (self.usages.role(op), self.setting.callees) {
                (Role::Own, _) => {
                    let stated = body.ask::<dyn Bufferizable, _>(op, |it| {
                        (it.buffer_type(value, body), it.origin(value, body))
                    });
                    stated.expect("the op has the interface")
                }
                (Role::Call(name), Some(callees)) => {
                    (callees[&name].result_type(number), Origin::Filled)
                }
                _ => (self.unknown_type(value), Origin::ReadOnly),
            },
        };
        let is_new = matches!(origin, Origin::Filled | Origin::Empty);
        let birth = if is_new {
            self.order.definition(value, body)
        } else {
            FOREIGN
        };
        Buffer {
            is_writable: origin != Origin::ReadOnly,
            is_undefined: origin == Origin::Empty,
            ..self.new_buffer(ty, birth)
        }
    }

    fn unknown_type(&self, tensor: Value) -> Type {
        let is_plain = self.setting.options.unknown_layout == Layout::Identity;
        (if is_plain { plain_buffer } else { any_layout })(self.body.type_of(tensor), None)
    }

    fn note_reads(&mut self, value: Value, buffer: Buffer) {
        if buffer.is_undefined {
            return;
        }
        let body = self.body;
        for by in body
            .uses(value)
            .filter(|&by| self.usages.needs_elements(by))
        {
            let usage = self.usages.of(by);
            let mut read = Read {
                by,
                need: Need::Read,
                place: buffer.place,
                except: None,
            };
            if matches!(usage.part, Part::Slice(..)) {
                let slice = self.places.part(buffer.place, &usage.part, None, body);
                if usage.writes {
                    read.except = Some(slice);
                } else {
                    read.place = slice;
                }
            }
            self.classes
                .add_read(buffer.class, self.order.of(by.op), read);
            if let Some(end) = self.order.repeated_until(value, by.op, body) {
                self.classes.add_read(
                    buffer.class,
                    end,
                    Read {
                        need: Need::Repeated,
                        except: None,
                        ..read
                    },
                );
            }
        }
    }
}
