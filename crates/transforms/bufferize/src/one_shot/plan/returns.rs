//! What a function returns, and what it turns out to do with its arguments.

use foldhash::HashSet;
use laminir::prelude::*;
use laminir_bufferization::{has_layout_of, plain_buffer};

use super::{Planner, Reason};
use crate::functions::{entry, returns, signature};
use crate::one_shot::classes::FOREIGN;

impl Planner<'_> {
    pub(super) fn plan_returns(&mut self) {
        let body = self.body;
        let (Some(assumed), Some(signature), Some(entry)) =
            (self.setting.boundary, signature(body), entry(body))
        else {
            return;
        };
        let arguments = body.arguments(entry);
        let exits = returns(body);
        let mut boundary = assumed.clone();
        let mut candidates = vec![None; signature.results.len()];
        let mut returned_arguments = HashSet::default();
        let mut returned_classes = HashSet::default();

        for (index, &ty) in signature
            .results
            .iter()
            .enumerate()
            .filter(|(_, ty)| ty.is_tensor())
        {
            let given: Vec<_> = exits
                .iter()
                .map(|&op| self.given(Use { op, index }))
                .collect();
            let mut suitable = (0..arguments.len()).filter(|position| {
                signature.inputs[*position] == ty
                    && !assumed.returns_only_new
                    && !returned_arguments.contains(position)
            });
            let own = |position: usize| self.buffer_of(arguments[position]);
            candidates[index] = suitable.clone().find(|&position| {
                given
                    .iter()
                    .any(|it| self.classes.find(it.class) == self.classes.find(own(position).class))
            });
            boundary.same_as[index] = suitable.find(|&position| {
                (self.setting.may_return_any_argument || assumed.same_as[index] == Some(position))
                    && given
                        .iter()
                        .all(|it| self.places.are_same(it.place, own(position).place))
            });
            if let Some(position) = boundary.same_as[index] {
                returned_arguments.insert(position);
                continue;
            }

            let plain = plain_buffer(ty, None);
            for (&op, buffer) in exits.iter().zip(given) {
                let is_new = self.classes.facts(buffer.class).birth != FOREIGN;
                let is_alone =
                    |taken: &mut HashSet<_>| taken.insert((op, self.classes.find(buffer.class)));
                if !has_layout_of(buffer.ty, boundary.result_type(index)) {
                    self.copy(
                        Use { op, index },
                        Some(plain),
                        if is_new {
                            Reason::Layout(buffer.ty)
                        } else {
                            Reason::Returned
                        },
                    );
                } else if !(is_new
                    && buffer.may_be_written_by_caller()
                    && is_alone(&mut returned_classes))
                {
                    self.copy(Use { op, index }, Some(plain), Reason::Returned);
                }
            }
        }

        for (argument, &value) in boundary.arguments.iter_mut().zip(arguments) {
            if let Some(buffer) = self.decisions.buffers[value] {
                let facts = self.classes.facts(buffer.class);
                argument.reads =
                    !self.setting.may_return_any_argument || self.usages.read.contains(&value);
                argument.writes |= argument.is_writable && facts.is_written;
                argument.exposes |= facts.is_exposed;
            }
        }
        self.decisions.boundary = Some(boundary);
        self.decisions.candidates = candidates;
    }
}

impl super::Buffer {
    /// A new buffer is marked as not writable if only a loop that never writes has seen it, which is
    /// no obstacle, or if it may have a stride of 0.
    fn may_be_written_by_caller(&self) -> bool {
        self.is_writable || self.ty.as_memref().is_some_and(|ty| ty.layout.is_none())
    }
}
