//! Block arguments and results that may be any of several buffers.
//!
//! Where all the senders come first, their classes are merged. The argument of a loop also has senders
//! that the sweep has not reached. So it gets a class of its own until the loop ends, and the edges
//! keep that true:
//!
//! - If the argument is written, entering the loop counts as a write of the first buffer.
//! - The loop holds that buffer, so no other name of it is written inside.
//! - The next iteration gets the same buffer, or one that nothing from outside refers to, or a copy.

use foldhash::HashMap;
use laminir::prelude::*;
use laminir_bufferization::{any_layout, has_layout_of, plain_buffer};
use laminir_memref::layout;

use super::{Buffer, Planner, Reason};
use crate::flow::used;
use crate::one_shot::classes::Need;
use crate::one_shot::order::{Order, Position};

/// The most precise type that buffers of both types can be cast to. They have one shape.
fn common_type(a: Type, b: Type) -> Option<Type> {
    require(a.memory_space() == b.memory_space())?;
    if has_layout_of(b, a) {
        return Some(a);
    }
    let Some((first, second)) = a.as_memref().zip(b.as_memref()) else {
        return Some(any_layout(a, a.memory_space()));
    };
    let ours = first.strides_and_offset()?;
    let theirs = second.strides_and_offset()?;
    let common = |a: i64, b: i64| if a == b { a } else { DYNAMIC };
    let strides = ours
        .strides
        .iter()
        .zip(&theirs.strides)
        .map(|(&a, &b)| common(a, b));
    Some(
        layout::strided(
            first,
            &first.shape,
            strides.collect(),
            common(ours.offset, theirs.offset),
        )
        .into(),
    )
}

impl Planner<'_> {
    fn common_type(&self, value: Value, buffers: &[Buffer]) -> Result<Type> {
        buffers.iter().try_fold(buffers[0].ty, |ty, buffer| {
            common_type(ty, buffer.ty).ok_or_else(|| {
                let message = format_args!(
                    "this tensor cannot be bufferized, since it may be {ty} or {}",
                    buffer.ty
                );
                Diagnostic::error(self.body.value_location(value), message)
            })
        })
    }

    /// The buffer of `value`, which is one of `buffers`.
    pub(super) fn merge(&mut self, value: Value, buffers: &[Buffer]) -> Result<Buffer> {
        let first = buffers[0];
        let ty = self.common_type(value, buffers)?;
        buffers
            .iter()
            .for_each(|other| self.classes.merge(first.class, other.class));
        let is_one = buffers
            .iter()
            .all(|other| self.places.are_same(first.place, other.place));
        Ok(Buffer {
            class: first.class,
            place: if is_one {
                first.place
            } else {
                self.places.fresh(ty)
            },
            ty,
            is_writable: buffers.iter().all(|buffer| buffer.is_writable),
            is_undefined: buffers.iter().all(|buffer| buffer.is_undefined),
        })
    }

    /// The argument of a loop that `operand` is sent to, and whether it is sent back from inside.
    fn loop_receiver(&self, operand: Use) -> Option<(Value, bool)> {
        let mut receivers = self.usages.of(operand).receivers.iter().copied();
        let argument = receivers.find(|&receiver| self.usages.is_loop_argument(receiver))?;
        Some((
            argument,
            self.order.definition(argument, self.body) <= self.order.of(operand.op),
        ))
    }

    /// The buffer that `operand` sends. One that also goes to a loop's argument has the type of that.
    pub(super) fn sent(&self, operand: Use) -> Buffer {
        let buffer = self.given(operand);
        let carried = self
            .loop_receiver(operand)
            .and_then(|(argument, _)| self.decisions.buffers[argument]);
        Buffer {
            ty: carried.map_or(buffer.ty, |it| it.ty),
            ..buffer
        }
    }

    /// Decides on the operands that `op` sends to the arguments of loops.
    pub(super) fn place_sent(&mut self, op: Op) -> Result {
        let mut repeated = Vec::new();
        for (operand, _) in self.usages.of_op(op) {
            match self.loop_receiver(operand) {
                Some((argument, true)) => repeated.push((operand, argument)),
                Some((argument, false)) if self.row_major_loops.contains(&argument) => {
                    self.copy(operand, None, Reason::Layout(self.given(operand).ty));
                }
                Some((argument, false)) if self.usages.written.contains(&argument) => {
                    self.place_write(operand)?
                }
                _ => {}
            }
        }

        // An argument that gets its own buffer back has the first claim on it.
        repeated.sort_by_key(|&(operand, argument)| !self.is_sent_back(operand, argument));
        let mut claims = HashMap::default();
        for (operand, argument) in repeated {
            let is_written = self.usages.written.contains(&argument);
            let class = self.classes.find(self.given(operand).class);
            let is_taken = claims
                .get(&class)
                .is_some_and(|&by_writer| by_writer || is_written);
            if !is_taken && self.suits_next_iteration(operand, argument) {
                claims.insert(class, is_written);
                continue;
            }
            let carried = self.buffer_of(argument).ty;
            let plain = plain_buffer(carried, carried.memory_space());
            if !has_layout_of(plain, carried) {
                self.row_major_loops.insert(argument);
            }
            self.copy(operand, Some(plain), Reason::NextIteration);
        }
        Ok(())
    }

    fn is_sent_back(&self, operand: Use, argument: Value) -> bool {
        self.places
            .are_same(self.given(operand).place, self.buffer_of(argument).place)
    }

    fn suits_next_iteration(&mut self, operand: Use, argument: Value) -> bool {
        let next = self.given(operand);
        let carried = self.buffer_of(argument);
        let is_exposed = self.classes.facts(next.class).is_exposed;
        if self.is_sent_back(operand, argument) {
            return !(is_exposed && carried.is_writable);
        }
        let (start, _) = self.span_of(argument);
        let is_private = self.classes.facts(next.class).birth >= start;
        // The loop reads a tensor from outside in every iteration, so nothing overwrites that.
        let is_from_outside = self.order.definition(used(operand, self.body), self.body) < start;
        let is_safe = if carried.is_writable {
            is_private && next.is_writable
        } else {
            is_private || is_from_outside
        };
        is_safe && has_layout_of(next.ty, carried.ty)
    }

    fn span_of(&self, argument: Value) -> (Position, Position) {
        let block = self
            .body
            .defining_block(argument)
            .expect("it is an argument");
        self.order.loop_span(block, self.body)
    }

    fn is_of_region(&self, argument: Value) -> bool {
        self.body
            .defining_block(argument)
            .is_some_and(|block| self.body.previous_block(block).is_none())
    }

    /// The operands that `argument` gets from outside its loop, or from inside.
    fn operands_for(&self, argument: Value, is_backward: bool) -> Vec<Use> {
        let senders = self.usages.senders(argument).iter();
        senders
            .filter(|sender| sender.is_backward == is_backward)
            .map(|sender| sender.operand)
            .collect()
    }

    pub(super) fn open_loop(&mut self, argument: Value) -> Result<Buffer> {
        let (start, end) = self.span_of(argument);
        let mut first = Vec::new();
        for operand in self.operands_for(argument, false) {
            first.push(self.given(operand));
            self.hold(operand, self.given(operand), end, Need::Held);
        }
        if first.is_empty() {
            return Err(Diagnostic::error(
                self.body.value_location(argument),
                "this tensor cannot be bufferized, since only later regions lead to it",
            ));
        }
        let ty = self.common_type(argument, &first)?;
        let place = self.open_loops.partition_point(|&(other, _)| other >= end);
        self.open_loops.insert(place, (end, argument));

        // Loops of branches need not nest, so one does not take another's argument for a new buffer.
        let birth = if self.is_of_region(argument) {
            start
        } else {
            Order::START
        };
        Ok(Buffer {
            is_writable: self.usages.written.contains(&argument),
            ..self.new_buffer(ty, birth)
        })
    }

    /// Merges the argument of each loop that ends by `position` with all that it may have been.
    pub(super) fn close_loops(&mut self, position: Position) -> Result {
        while let Some((_, argument)) = self.open_loops.pop_if(|&mut (end, _)| end <= position) {
            let own = self.buffer_of(argument);
            let first = self.operands_for(argument, false);
            let later = self.operands_for(argument, true);
            let initial = self.given(first[0]).place;
            let changing = later
                .iter()
                .find(|&&operand| !self.is_sent_back(operand, argument));
            if let Some(operand) =
                changing.filter(|_| !self.setting.options.allow_return_allocs_from_loops)
            {
                let problem = format_args!(
                    "gives the next iteration another buffer as operand #{}, which the options forbid",
                    operand.index
                );
                return Err(self.body.error_at(operand.op, problem));
            }
            if changing.is_none()
                && first
                    .iter()
                    .all(|&operand| self.places.are_same(self.given(operand).place, initial))
            {
                self.places.identify(own.place, initial);
                if self.is_of_region(argument) && first.len() == 1 {
                    self.decisions.unchanged.insert(argument, first[0]);
                }
            }
            for operand in first.into_iter().chain(later) {
                self.classes.merge(own.class, self.given(operand).class);
            }
        }
        Ok(())
    }
}
