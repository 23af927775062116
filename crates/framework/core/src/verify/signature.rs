//! Whether a plain op fits its declaration and traits depends only on its kind, types and
//! properties. A module repeats few such signatures, so each thread remembers those that passed.

use std::cell::Cell;

use crate::ir::Plain;
use crate::{Body, Trait};

const SLOTS: usize = 512;
const OPERANDS: usize = 4;
const PROPERTIES: usize = 3;

thread_local! {
    static PASSED: [Cell<Signature>; SLOTS] = const { [const { Cell::new(Signature::EMPTY) }; SLOTS] };
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Signature {
    /// The address of its description.
    kind: usize,
    /// The types of the result and the operands, and the properties, by their numbers. 0 is none.
    parts: [u32; 1 + OPERANDS + PROPERTIES],
}

impl Signature {
    const EMPTY: Self = Self {
        kind: 0,
        parts: [0; _],
    };

    /// `None` for an op that has more to it, or whose checks look beyond it.
    #[inline]
    pub fn of(body: &Body, op: &Plain) -> Option<Self> {
        let kind = op.kind;
        let has_place =
            kind.has(Trait::Terminator) || kind.has(Trait::Symbol) || kind.needs_parent();
        let is_large = op.operands.len() > OPERANDS || op.properties.len() > PROPERTIES;
        if has_place || is_large || kind.0.infer.is_some() || kind.has(Trait::IsolatedFromAbove) {
            return None;
        }
        let mut parts = [0; _];
        let number = |value| body.type_of(value).0.get();
        parts[0] = op.result.map_or(0, number);
        parts[1..]
            .iter_mut()
            .zip(op.operands)
            .for_each(|(part, &value)| *part = number(value));
        for (part, property) in parts[1 + OPERANDS..].iter_mut().zip(op.properties) {
            *part = property.map_or(0, |attribute| attribute.0.get());
        }
        Some(Self {
            kind: std::ptr::from_ref(kind.0).addr(),
            parts,
        })
    }

    #[inline]
    fn slot(&self) -> usize {
        let sum = self
            .parts
            .iter()
            .fold(self.kind as u32, |sum, &part| sum.rotate_left(5) ^ part);
        (sum.wrapping_mul(0x9e37_79b9) >> (32 - SLOTS.ilog2())) as usize
    }

    #[inline]
    pub fn has_passed(&self) -> bool {
        PASSED.with(|passed| passed[self.slot()].get() == *self)
    }

    pub fn remember(&self) {
        PASSED.with(|passed| passed[self.slot()].set(*self));
    }
}
