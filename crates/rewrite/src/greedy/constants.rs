//! One op for each constant, at the start of its function.

use foldhash::HashMap;
use laminir_core::{Attribute, Block, InsertPoint, Op, OpKind, Table, Trait, Type};

use crate::Rewriter;

#[derive(Default)]
pub(super) struct Constants {
    known: HashMap<(Block, OpKind, Attribute, Type), Op>,
    /// The ops of `known`. They form a run at the start of their block.
    hoisted: Table<Op, Option<Op>>,
}

impl Constants {
    /// Merges the constant `op` into an equal one, or else hoists it. Returns whether it still exists.
    pub fn unique(&mut self, op: Op, rw: &mut Rewriter) -> bool {
        let (&[result], Some(home)) = (rw.results(op), home(op, rw)) else { return true };
        let Some(value) = rw.constant(result) else { return true };
        // Anything more than its value would be lost in a merge.
        if rw.properties(op).len() > 1 || !rw.attributes(op).is_empty() || !rw.operands(op).is_empty() {
            return true;
        }
        let known = self.known.entry((home, rw.kind(op), value, rw.type_of(result))).or_insert(op);
        if !rw.contains(*known)
            || rw.results(*known).first().and_then(|&known| rw.constant(known)) != Some(value)
        {
            *known = op;
        }
        let known = *known;
        let is_in_place = rw.block_of(known) == Some(home)
            && rw.previous_op(known).is_none_or(|previous| self.hoisted[previous] == Some(previous))
            && (known == op || rw.block_of(op) != Some(home) || rw.is_before(known, op));
        if !is_in_place {
            rw.move_op(known, InsertPoint::Start(home));
        }
        self.hoisted[known] = Some(known);
        if known != op {
            rw.replace(op, known);
        }
        known == op
    }
}

/// The entry block of the closest region that constants cannot be hoisted out of.
fn home(op: Op, rw: &Rewriter) -> Option<Block> {
    let is_last_inside = |&inner: &Op| {
        rw.parent_op(inner)
            .is_none_or(|parent| parent == rw.root() || rw.kind(parent).might_have(Trait::IsolatedFromAbove))
    };
    rw.entry(rw.parent_region(rw.ancestors(op).find(is_last_inside)?)?)
}
