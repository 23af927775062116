//! One op for each constant, at the start of its function.

use foldhash::HashMap;
use laminir_core::{Attribute, Block, Body, InsertPoint, Op, OpKind, Table, Trait, Type, Value};

use crate::Rewriter;

type Key = (Block, OpKind, Attribute, Type);

#[derive(Default)]
pub(super) struct Constants {
    /// Patterns may have erased, changed or moved these ops since.
    known: HashMap<Key, Op>,
    /// The ops of `known`. They form a run at the start of their block.
    hoisted: Table<Op, Option<Op>>,
}

impl Constants {
    /// Merges the constant `op` into an equal one, or else hoists it. Returns whether it still
    /// exists.
    pub fn unique(&mut self, op: Op, rw: &mut Rewriter) -> bool {
        let Some((home, outermost)) = home(op, rw) else {
            return true;
        };
        let Some(key) = key_of(op, home, rw) else {
            return true;
        };
        let known = self.known.entry(key).or_insert(op);
        if *known != op && key_of(*known, home, rw) != Some(key) {
            *known = op;
        }
        let known = *known;
        if !self.is_in_place(known, home, outermost, rw) {
            rw.move_op(known, InsertPoint::Start(home));
        }
        self.hoisted[known] = Some(known);
        if known != op {
            rw.replace(op, known);
        }
        known == op
    }

    /// A value that is the `constant` to which the one result of `op` folds.
    pub fn find_or_build(&self, constant: Attribute, op: Op, rw: &mut Rewriter) -> Option<Value> {
        let ty = rw.type_of(rw.result(op));
        let new = rw.context().constant_op(constant, ty, Some(rw.kind(op)))?;
        let found = home(op, rw).and_then(|(home, outermost)| {
            let key = (home, new.kind(), constant, ty);
            let known = *self.known.get(&key)?;
            (key_of(known, home, rw) == Some(key) && self.is_in_place(known, home, outermost, rw))
                .then(|| rw.result(known))
        });
        found.or_else(|| rw.build_constant(new, ty))
    }

    #[inline]
    pub fn is_hoisted(&self, op: Op) -> bool {
        self.hoisted[op] == Some(op)
    }

    /// To call before `op` is erased. It keeps the table small enough for the cache.
    #[inline]
    pub fn forget(&mut self, op: Op, body: &Body) {
        if self.is_hoisted(op)
            && let Some(key) = body.block_of(op).and_then(|home| key_of(op, home, body))
            && self.known.get(&key) == Some(&op)
        {
            self.known.remove(&key);
        }
    }

    /// Whether `known` is among the constants of `home`, and serves `outermost` and all inside it.
    fn is_in_place(&self, known: Op, home: Block, outermost: Op, body: &Body) -> bool {
        body.block_of(known) == Some(home)
            && body
                .previous_op(known)
                .is_none_or(|previous| self.is_hoisted(previous))
            && (known == outermost
                || body.block_of(outermost) != Some(home)
                || body.is_before(known, outermost))
    }
}

/// `None` unless `op` exists and is a constant with nothing but its value, which is all that a
/// merge keeps.
#[inline]
fn key_of(op: Op, home: Block, body: &Body) -> Option<Key> {
    if !body.contains(op) || !body.attributes(op).is_empty() || !body.operands(op).is_empty() {
        return None;
    }
    let (&[result], &[Some(value)]) = (body.results(op), body.properties(op)) else {
        return None;
    };
    Some((home, body.kind(op), value, body.type_of(result)))
}

/// The entry block of the closest region that constants cannot be hoisted out of, and the op in
/// that region that is or holds `op`.
fn home(op: Op, body: &Body) -> Option<(Block, Op)> {
    let is_last_inside = |&inner: &Op| {
        body.parent_op(inner).is_none_or(|parent| {
            parent == body.root() || body.kind(parent).might_have(Trait::IsolatedFromAbove)
        })
    };
    let outermost = body.ancestors(op).find(is_last_inside)?;
    Some((body.entry(body.parent_region(outermost)?)?, outermost))
}
