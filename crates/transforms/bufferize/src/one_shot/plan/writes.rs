//! Whether one write may go to the buffer of its operand.

use laminir::prelude::*;
use laminir_bufferization::Bufferizable;

use super::{Planner, Reason};
use crate::one_shot::classes::{Need, Read};
use crate::one_shot::places::Place;

/// How many harmless reads are looked at before a write is taken to conflict with the next.
const MAX_HARMLESS: usize = 256;

impl Planner<'_> {
    /// Lets the op write to the buffer of `operand`, or gives it another.
    pub(super) fn place_write(&mut self, operand: Use) -> Result {
        let op = operand.op;
        let usage = self.usages.of(operand);
        let buffer = self.given(operand);
        let target = self.places.part(buffer.place, &usage.part, None, self.body);
        if let Some(index) = usage.source {
            if self
                .places
                .are_same(self.given(Use { op, index }).place, target)
            {
                self.decisions.idle.insert(op);
                return Ok(());
            }
            self.copy_overwritten_sources(operand, target);
        }
        if self.decisions.copy_for(operand).is_some() {
            return Ok(());
        }

        // An insertion into a shared tensor has no other place to go.
        let has_choice = usage.source.is_none() || usage.result.is_some();
        if let Some(reason) = self.obstacle(operand, target).filter(|_| has_choice) {
            let ty = usage
                .required
                .map(|required| self.allocatable(op, required))
                .transpose()?;
            self.copy(operand, ty, reason);
        } else if has_choice {
            self.hold(operand, buffer, self.order.of(op), Need::Held);
            self.classes.facts_mut(buffer.class).is_written = true;
        }
        Ok(())
    }

    /// Copies the source of an insertion if it overlaps the target, since it is the smaller of the
    /// two. In the terminator of a parallel loop, that goes for the sources of later insertions too.
    fn copy_overwritten_sources(&mut self, operand: Use, target: Place) {
        let body = self.body;
        let is_shared = self.usages.of(operand).result.is_none();
        let last = if is_shared {
            body.block_of(operand.op)
                .and_then(|block| body.last_op(block))
        } else {
            None
        };
        let end = self.order.of(last.unwrap_or(operand.op));
        let reads = self
            .classes
            .reads_from(self.given(operand).class, self.order.of(operand.op));
        let overwritten: Vec<Use> = reads
            .take_while(|&(position, _)| position <= end)
            .filter(|(_, read)| {
                read.need == Need::Read && !self.is_harmless(*read, operand, target)
            })
            .map(|(_, read)| read.by)
            .collect();
        for source in overwritten {
            self.copy(source, None, Reason::Overlap(operand.op));
        }
    }

    /// Why the op must not write to `target`, which is in the buffer of `operand`.
    pub(super) fn obstacle(&self, operand: Use, target: Place) -> Option<Reason> {
        let op = operand.op;
        let buffer = self.given(operand);
        let birth = self.classes.facts(buffer.class).birth;
        if self.always_copies {
            return Some(Reason::Requested);
        }
        if !buffer.is_writable {
            return Some(Reason::NotWritable);
        }
        if let Some(outer) = self
            .order
            .parallel_around(op, self.body)
            .filter(|&outer| birth < self.order.of(outer))
        {
            return Some(Reason::Parallel(outer));
        }

        // A new buffer now saves a copy at the end of the iteration.
        let is_free = buffer.is_undefined || !self.usages.needs_elements(operand);
        let is_carried = self
            .usages
            .of(operand)
            .result
            .is_some_and(|result| self.usages.carried.contains(&result));
        if is_free
            && is_carried
            && self
                .order
                .loop_start(op, self.body)
                .is_some_and(|start| birth < start)
        {
            return Some(Reason::NextIteration);
        }
        self.conflict(operand, target)
            .map(|read| Reason::Conflict(read.by, read.need))
    }

    /// A read that may follow the write, and would see it.
    fn conflict(&self, operand: Use, target: Place) -> Option<Read> {
        let class = self.given(operand).class;
        let mut reads = self.classes.reads_from(class, self.order.of(operand.op));
        let mut harmless = 0;
        loop {
            let (position, read) = reads.next()?;
            if let Some(end) = self
                .order
                .end_of_alternatives(operand.op, position, self.body)
            {
                reads = self.classes.reads_from(class, end);
            } else if harmless < MAX_HARMLESS && self.is_harmless(read, operand, target) {
                harmless += 1;
            } else {
                return Some(read);
            }
        }
    }

    fn is_harmless(&self, read: Read, written: Use, target: Place) -> bool {
        let op = written.op;
        if read.need == Need::Read {
            // A copy is made before its op runs.
            if read.by == written || self.decisions.copy_for(read.by).is_some() {
                return true;
            }
            let in_step = |it: &dyn Bufferizable| {
                it.is_elementwise(op, read.by.index, written.index, self.body)
            };
            if read.by.op == op
                && !self.usages.of(read.by).writes
                && self.places.are_same(read.place, target)
                && self.body.ask::<dyn Bufferizable, _>(op, |it| in_step(it)) == Some(true)
            {
                return true;
            }
        }
        read.except
            .is_some_and(|replaced| self.places.is_within(target, replaced))
            || self.places.are_disjoint(read.place, target, self.body)
    }
}
