//! Ops that describe the code around them, and so go stale when any pass changes that code.

use laminir_core::{Body, Enclosing, OpClass, OpKind};
use laminir_rewrite::Rewriter;

/// Brings the ops of one kind up to date after every pass that changes their body, and before the
/// verifier runs. A list of the values that are live at some place is such an op. Bodies without
/// one cost nothing.
///
/// [Provide](laminir_core::ContextBuilder::provide) it from the dialect's `setup`.
#[derive(Clone, Copy)]
pub struct Upkeep {
    kind: OpKind,
    update: fn(&mut Rewriter),
}

impl Upkeep {
    /// `update` is given each changed body that may hold a `T`.
    pub fn of<T: OpClass>(update: fn(&mut Rewriter)) -> Self {
        Self {
            kind: T::kind(),
            update,
        }
    }

    /// Applies those of the context of `body`. Returns whether that changed anything.
    pub(crate) fn apply_all(
        body: &mut Body,
        enclosing: Option<&Enclosing>,
        includes_nested: bool,
    ) -> bool {
        let due: Vec<Self> = Self::due_in(body).collect();
        let mut rw = Rewriter::new(body, enclosing);
        due.iter().for_each(|upkeep| (upkeep.update)(&mut rw));
        let changed = rw.has_edited();
        if !includes_nested {
            return changed;
        }

        let mut nested = body.nested_ops();
        nested.retain(|&op| body.nested(op).is_some_and(Self::may_be_due_within));
        let apply =
            |inner: &mut Body, around: &Enclosing| Self::apply_all(inner, Some(around), true);
        body.edit_in_parallel(&nested, enclosing, apply)
            .contains(&true)
            || changed
    }

    fn due_in(body: &Body) -> impl Iterator<Item = Self> {
        body.context()
            .provided::<Self>()
            .copied()
            .filter(|upkeep| body.may_hold(upkeep.kind))
    }

    fn may_be_due_within(body: &Body) -> bool {
        Self::due_in(body).next().is_some() || body.may_hold_nested()
    }
}
