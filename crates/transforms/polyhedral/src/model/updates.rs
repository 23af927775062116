//! Updates of one element that give the same result in any order.
//!
//! Dynamic programming often starts an element with a few cheap candidates, and then scans for more:
//!
//! ```text
//! for j:                                        for j:
//!   T[j] = max(T[j], T[j - 1])          ==>       for k < j: T[j] = max(T[j], T[k] + W[k][j])
//!   for k < j: T[j] = max(T[j], ...)              T[j] = max(T[j], T[j - 1])
//! ```
//!
//! On the left, no scan can start before the one of the last element has ended. On the right, `j` and
//! `k` can change places.

use laminir::prelude::*;
use laminir_arith::{AtomicKind, CmpI, IntPredicate, Select};

use super::{Description, Edge, Statement, stored_value};

/// A statement of the form `X[a] = combine(X[a], term)`, on integers.
#[derive(Clone, Copy)]
pub(super) struct Update {
    combine: AtomicKind,
    /// The load and the store of `X[a]`.
    accesses: [Op; 2],
}

impl Update {
    pub fn of(body: &Body, statement: &Statement) -> Option<Self> {
        let mut writes = statement.references.iter().filter(|it| it.is_write);
        let write = writes.next().filter(|it| it.place.is_some())?;
        require(writes.next().is_none())?;
        let result = stored_value(body, write.op)?;
        require(body.type_of(result).is_signless_or_index() && body.has_one_use(result))?;

        let (combine, ops) = combination(body, result)?;
        let operands = body.operands(ops[0]);
        let read = statement.references.iter().find(|it| {
            !it.is_write
                && (it.array, &it.place) == (write.array, &write.place)
                && operands.contains(&body.result(it.op))
        })?;
        let is_private = body.users(body.result(read.op)).all(|it| ops.contains(&it));
        require(is_private && operands[0] != operands[1])?;
        Some(Self {
            combine,
            accesses: [read.op, write.op],
        })
    }

    /// Whether `access` of this and `theirs` of `other` need no order between them.
    pub fn commutes(self, access: Op, other: Self, theirs: Op) -> bool {
        self.combine == other.combine
            && self.accesses.contains(&access)
            && other.accesses.contains(&theirs)
    }
}

/// How `result` combines the two operands of the first of some ops, if in an associative way.
fn combination(body: &Body, result: Value) -> Option<(AtomicKind, Vec<Op>)> {
    let op = body.defining_op(result)?;
    if let Some(select) = body.cast::<Select>(op) {
        let test = body.defining_op(select.condition)?;
        let compare = body.cast::<CmpI>(test)?;
        require(body.has_one_use(select.condition))?;
        require([compare.lhs, compare.rhs] == [select.if_true, select.if_false])?;
        let combine = match compare.predicate {
            IntPredicate::Sgt | IntPredicate::Sge => AtomicKind::Maxs,
            IntPredicate::Slt | IntPredicate::Sle => AtomicKind::Mins,
            IntPredicate::Ugt | IntPredicate::Uge => AtomicKind::Maxu,
            IntPredicate::Ult | IntPredicate::Ule => AtomicKind::Minu,
            IntPredicate::Eq | IntPredicate::Ne => return None,
        };
        return Some((combine, vec![test, op]));
    }

    let &[first, second] = body.operands(op) else {
        return None;
    };
    // Another order has other partial results, which may wrap.
    let flags = body.attribute(op, "overflowFlags");
    let flags = flags.and_then(Flags::<laminir_arith::Overflow>::decode);
    require(flags.unwrap_or_default() == Flags::default())?;
    let is_its_kind = |kind: &&AtomicKind| {
        let new = kind.op(first, second);
        new.is_some_and(|new| new.kind() == body.kind(op))
    };
    Some((*AtomicKind::CASES.iter().find(is_its_kind)?, vec![op]))
}

impl Description {
    /// Puts each loop of updates before the updates that wait for its earlier runs.
    pub fn advance_scans(&mut self) {
        for scan in 0..self.statements.len() {
            let Some((own_loop, around)) = self.statements[scan].loops.split_last() else {
                continue;
            };
            let members = self.statements.iter();
            let is_alone = members.filter(|it| it.loops.contains(own_loop)).count() == 1;
            // These are all that keeps the loop from being the first op of its block.
            let holds_back = |edge: &Edge| {
                edge.target == scan
                    && edge.source != scan
                    && edge.level == around.len()
                    && self.statements[edge.source].loops.starts_with(around)
            };
            let waits_for_scan = |edge: &Edge| {
                self.edges.iter().any(|back| {
                    (back.source, back.target) == (scan, edge.source)
                        && back.level + 1 == around.len()
                })
            };
            let can_turn =
                |edge: &Edge| edge.commutes && self.statements[edge.source].loops == around;
            let obstacles = || self.edges.iter().filter(|edge| holds_back(edge));
            if !is_alone || !obstacles().all(can_turn) || !obstacles().any(waits_for_scan) {
                continue;
            }

            let turned = |edge: &Edge| {
                if !holds_back(edge) {
                    return edge.clone();
                }
                Edge {
                    source: edge.target,
                    target: edge.source,
                    pairs: edge.pairs.reversed(),
                    ..*edge
                }
            };
            self.edges = self.edges.iter().map(turned).collect();
        }
    }
}
