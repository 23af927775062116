//! Carried values that only gather terms, in an order that does not matter.

use laminir::prelude::*;
use laminir_arith::{AtomicKind, FastMath};

use super::loops::Loop;
use super::{Attempt, refuse_unless};

pub(super) struct Reduction {
    pub kind: AtomicKind,
    /// The op that combines the carried value with `term`.
    pub op: Op,
    pub term: Value,
}

impl Reduction {
    /// One for each value that `own` carries.
    pub fn all_of(body: &Body, looping: &Loop) -> Attempt<Vec<Self>> {
        looping
            .carried
            .iter()
            .zip(body.operands(looping.end))
            .map(|(&carried, &next)| Self::of(body, carried, next))
            .collect()
    }

    fn of(body: &Body, carried: Value, next: Value) -> Attempt<Self> {
        const OTHER: &str = "it carries a value that is not a reduction";
        let op = body
            .defining_op(next)
            .filter(|_| body.has_one_use(carried) && body.has_one_use(next))
            .ok_or(OTHER)?;
        let term = match *body.operands(op) {
            [first, term] | [term, first] if first == carried => term,
            _ => return Err(OTHER.into()),
        };
        let is_its_kind = |kind: &&AtomicKind| {
            kind.op(carried, term)
                .is_some_and(|new| new.kind() == body.kind(op))
        };
        let kind = *AtomicKind::CASES.iter().find(is_its_kind).ok_or(OTHER)?;
        let flags = body
            .attribute(op, "fastmath")
            .and_then(Flags::<FastMath>::decode)
            .unwrap_or_default();
        // A sum starts from +0, which would hide a sum of -0.
        let may_reorder = match kind {
            AtomicKind::Addf => flags.contains(FastMath::Reassoc) && flags.contains(FastMath::Nsz),
            AtomicKind::Mulf => flags.contains(FastMath::Reassoc),
            _ => true,
        };
        refuse_unless(
            may_reorder,
            "no fast-math flag lets its reduction of floats change order",
        )?;
        Ok(Self { kind, op, term })
    }

    pub fn combine(&self, rw: &mut Rewriter, first: Value, second: Value) -> Value {
        rw.value(self.kind.op(first, second).expect("it was found by its op"))
    }
}
