//! Whether a plain op fits its declaration and traits depends only on its kind, types and
//! properties. A module repeats few such signatures, so each thread remembers those that passed.

use std::cell::Cell;

use crate::ir::Plain;
use crate::{Body, Trait, Type, Value};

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
    /// The numbers of the types of the operands, in 32 bits each.
    operands: u128,
    /// Likewise, those of the type of the result and of the properties. 0 is none.
    others: u128,
}

impl Signature {
    const EMPTY: Self = Self {
        kind: 0,
        operands: 0,
        others: 0,
    };

    /// `None` for an op that has more to it, or whose checks look beyond it, and where
    /// `operand_type` gives none.
    #[inline(always)]
    pub fn of(
        body: &Body,
        op: &Plain,
        operand_type: impl Fn(Value) -> Option<Type>,
    ) -> Option<Self> {
        let kind = op.kind;
        let has_place =
            kind.has(Trait::Terminator) || kind.has(Trait::Symbol) || kind.needs_parent();
        let is_large = op.operands.len() > OPERANDS || op.properties.len() > PROPERTIES;
        if has_place || is_large || kind.0.infer.is_some() || kind.has(Trait::IsolatedFromAbove) {
            return None;
        }

        let mut operands = 0;
        for &operand in op.operands {
            operands = operands << 32 | u128::from(operand_type(operand)?.0.get());
        }
        let mut others = u128::from(op.result.map_or(0, |result| body.type_of(result).0.get()));
        for property in op.properties {
            others = others << 32 | u128::from(property.map_or(0, |attribute| attribute.0.get()));
        }
        Some(Self {
            kind: std::ptr::from_ref(kind.0).addr(),
            operands,
            others,
        })
    }

    #[inline]
    fn slot(&self) -> usize {
        let parts = self.operands ^ self.others.rotate_left(11);
        let sum = self.kind as u64 ^ parts as u64 ^ ((parts >> 64) as u64).rotate_left(21);
        (sum.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize
    }

    #[inline]
    pub fn has_passed(&self) -> bool {
        PASSED.with(|passed| passed[self.slot()].get() == *self)
    }

    pub fn remember(&self) {
        PASSED.with(|passed| passed[self.slot()].set(*self));
    }
}
