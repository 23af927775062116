//! Whether a plain op fits its declaration and traits depends only on its kind, types and properties. A module
//! repeats few such signatures, so each thread remembers those that passed.

use std::cell::Cell;

use crate::{Attribute, Body, Op, OpKind, Result, Trait, Type};

const SLOTS: usize = 512;

thread_local! {
    static PASSED: [Cell<Option<Signature>>; SLOTS] = const { [const { Cell::new(None) }; SLOTS] };
}

#[derive(Clone, Copy, PartialEq)]
struct Signature {
    kind: OpKind,
    operands: [Option<Type>; 4],
    result: Option<Type>,
    properties: [Option<Attribute>; 3],
}

impl Signature {
    /// `None` for an op that has more to it, or whose checks can read more.
    #[inline]
    fn of(body: &Body, op: Op) -> Option<Self> {
        let (kind, operands, results) = (body.kind(op), body.operands(op), body.results(op));
        let (properties, mut signature) =
            (body.properties(op), Self { kind, operands: [None; 4], result: None, properties: [None; 3] });
        let fits = operands.len() <= signature.operands.len()
            && results.len() <= 1
            && properties.len() <= signature.properties.len();
        let is_plain = body.regions(op).is_empty() && body.successors(op).is_empty();
        if !fits || !is_plain || kind.0.infer.is_some() || kind.has(Trait::Symbol) {
            return None;
        }
        signature.operands = std::array::from_fn(|at| operands.get(at).map(|&value| body.type_of(value)));
        signature.result = results.first().map(|&value| body.type_of(value));
        signature.properties = std::array::from_fn(|at| properties.get(at).copied().flatten());
        Some(signature)
    }

    #[inline]
    fn slot(&self) -> usize {
        let Self { kind, operands: [first, second, ..], result, properties: [property, ..] } = *self;
        std::hash::BuildHasher::hash_one(
            &foldhash::fast::FixedState::default(),
            (kind, first.unwrap_or(Type::NONE), second.or(result).unwrap_or(Type::NONE), property),
        ) as usize
            % SLOTS
    }
}

/// Runs `check`, unless it is known to pass for the signature of `op`.
#[inline]
pub(super) fn check_once(body: &Body, op: Op, check: impl FnOnce() -> Result) -> Result {
    let signature = Signature::of(body, op);
    let slot = signature.as_ref().map(Signature::slot);
    if slot.is_some_and(|slot| PASSED.with(|passed| passed[slot].get() == signature)) {
        return Ok(());
    }
    check()?;
    slot.inspect(|&slot| PASSED.with(|passed| passed[slot].set(signature)));
    Ok(())
}
