//! What an op does besides computing its results.

use smallvec::SmallVec;

use super::info::{Arity, ValueField};
use crate::{Body, Op, Trait, Value};

/// A way to touch memory or other state.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum EffectKind {
    /// Reads it.
    Read,
    /// Changes it.
    Write,
    /// Creates it.
    Allocate,
    /// Ends its life.
    Free,
}

/// One effect of an op.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Effect {
    /// What is done.
    pub kind: EffectKind,
    /// The operand or result that it is done to, or `None` if it could be done to anything.
    pub value: Option<Value>,
}

impl Effect {
    /// An effect on `value`, or on anything.
    pub fn new(kind: EffectKind, value: impl Into<Option<Value>>) -> Self {
        Self {
            kind,
            value: value.into(),
        }
    }
}

impl Body {
    /// The effects of `op` itself, or `None` if they are unknown and so could be any.
    pub fn own_effects(&self, op: Op) -> Option<impl Iterator<Item = Effect> + use<>> {
        let kind = self.kind(op);
        let mut effects = SmallVec::<[Effect; 2]>::new();
        if kind.has(Trait::NoEffects) {
            return Some(effects.into_iter());
        }
        let mut is_known = kind.has(Trait::RecursiveEffects) && !kind.has_own_body();
        for (index, field) in kind.0.operands.iter().chain(kind.0.results).enumerate() {
            for &effect in field.effects {
                is_known = true;
                let values = match index.checked_sub(kind.0.operands.len()) {
                    None => &self.operands(op)[self.operand_segments(op)?.range(index)],
                    Some(index) => &self.results(op)[self.result_segments(op)?.range(index)],
                };
                effects.extend(values.iter().map(|&value| Effect::new(effect, value)));
            }
        }
        if let Some(hook) = kind.0.effects {
            is_known = true;
            effects.extend(hook(self, op)?);
        }
        is_known.then(|| effects.into_iter())
    }

    /// Whether the effects of running `op`, with those of the ops that it runs, are all known and
    /// all pass `test`, which is also given the op that has each.
    pub fn all_effects(&self, op: Op, mut test: impl FnMut(Op, Effect) -> bool) -> bool {
        let mut walk = self.walk(op);
        while let Some(inner) = walk.next() {
            if !self
                .own_effects(inner)
                .is_some_and(|mut effects| effects.all(|effect| test(inner, effect)))
            {
                return false;
            }
            if !self.kind(inner).has(Trait::RecursiveEffects) {
                walk.skip_regions();
            }
        }
        true
    }

    /// Whether `value` is memory that its op allocates.
    pub fn is_allocation(&self, value: Value) -> bool {
        let effects = self.defining_op(value).and_then(|op| self.own_effects(op));
        effects.is_some_and(|mut effects| {
            effects.any(|effect| effect == Effect::new(EffectKind::Allocate, value))
        })
    }

    /// Whether running `op` touches no memory or other state.
    #[inline]
    pub fn is_effect_free(&self, op: Op) -> bool {
        self.kind(op).has(Trait::NoEffects) || self.all_effects(op, |_, _| false)
    }

    /// Whether `op` could be erased if nothing used its results.
    #[inline]
    pub fn is_removable(&self, op: Op) -> bool {
        let kind = self.kind(op);
        if kind.might_have(Trait::Terminator) || kind.has(Trait::Symbol) || op == self.root() {
            return false;
        }
        let is_written = |field: &ValueField| {
            field.arity == Arity::One && field.effects.contains(&EffectKind::Write)
        };
        let is_harmless = |inner, effect: Effect| match effect.kind {
            EffectKind::Read => true,
            EffectKind::Allocate => effect
                .value
                .is_some_and(|value| self.defining_op(value) == Some(inner)),
            EffectKind::Write | EffectKind::Free => false,
        };
        // A store is told by its declaration, which is much faster than listing its effects.
        kind.has(Trait::NoEffects)
            || !kind.0.operands.iter().any(is_written) && self.all_effects(op, is_harmless)
    }

    /// Whether `op` is unused and removable.
    #[inline]
    pub fn is_dead(&self, op: Op) -> bool {
        self.results(op)
            .iter()
            .all(|&result| self.is_unused(result))
            && self.is_removable(op)
    }
}
