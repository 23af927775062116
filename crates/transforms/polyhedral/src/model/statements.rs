//! Divides the ops of an area into statements, which share values only through memory.
//!
//! A value that follows from counters and parameters belongs to no statement, and is computed anew
//! by each that needs it. One that is read from memory is read again where that gives the same. Any
//! other keeps its neighbours in one statement, or goes through a scalar if a loop lies between.

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;

use super::Separation;
use super::area::{Area, is_control, outline};
use super::prepare::{load, scalar, store};
use crate::Nest;

/// The most ops that are repeated, so that a statement need not share a value.
const MAX_REPEATED: usize = 3;

/// The values from outside `op` that it, or an op in it, uses.
pub(crate) fn inputs(body: &Body, op: Op) -> Vec<Value> {
    let used = body
        .walk(op)
        .flat_map(|inner| body.operands(inner))
        .copied();
    used.filter(|&value| !body.is_defined_inside(value, op))
        .collect()
}

/// The statements as they are before any value is passed on.
pub(super) struct Division {
    /// The number of the statement of each op that touches memory or depends on what does.
    members: HashMap<Op, usize>,
    /// Each value that another statement uses, that user, and whether the value can be computed
    /// again there.
    crossings: Vec<(Value, Op, bool)>,
}

struct Flow<'a> {
    body: &'a Body,
    nest: &'a Nest<'a>,
    separation: &'a Separation,
    stateful: HashSet<Op>,
    /// The place of each op in the text.
    places: HashMap<Op, usize>,
}

impl Flow<'_> {
    fn source(&self, value: Value) -> Option<Op> {
        self.body
            .defining_op(value)
            .filter(|op| self.stateful.contains(op))
    }

    /// Whether `value` can be computed just before `user` with at most `allowance` more ops.
    fn can_repeat(&self, value: Value, user: Op, allowance: &mut usize) -> bool {
        let Some(op) = self.source(value) else {
            return true;
        };
        let is_slow = self.body.kind(op).has(Trait::Expensive);
        (*allowance > 0
            && !is_slow
            && self.body.regions(op).is_empty()
            && self.body.is_removable(op)
            && self.reads_the_same(op, user))
            && {
                *allowance -= 1;
                self.body
                    .operands(op)
                    .iter()
                    .all(|&operand| self.can_repeat(operand, user, allowance))
            }
    }

    fn reads_the_same(&self, reader: Op, user: Op) -> bool {
        let body = self.body;
        // A write anywhere in a loop that only the user is in may come first.
        let outer = body
            .ancestors(user)
            .find(|&op| body.block_of(op) == body.block_of(reader))
            .unwrap_or(user);
        let end = if outer == user {
            self.places[&user]
        } else {
            self.places[&outer] + body.walk(outer).count()
        };
        let accesses = self.nest.accesses();
        let writes = || {
            accesses.iter().filter(|access| {
                access.touch.is_write
                    && (self.places[&reader]..end).contains(&self.places[&access.op])
            })
        };
        let mut reads = accesses.iter().filter(|access| access.op == reader);
        reads.all(|read| !writes().any(|write| self.separation.may_meet(self.nest, read, write)))
    }
}

pub(super) fn divide(
    body: &Body,
    ops: &[Op],
    nest: &Nest,
    separation: &Separation,
    together: &HashSet<Op>,
) -> Division {
    let places = ops
        .iter()
        .flat_map(|&op| body.walk(op))
        .enumerate()
        .map(|(at, op)| (op, at))
        .collect();
    let mut flow = Flow {
        body,
        nest,
        separation,
        stateful: HashSet::default(),
        places,
    };

    // An op is stateful if it has effects or takes a value from one that is.
    let all = outline(body, ops);
    let mut uses = Vec::new();
    for &op in all.iter().filter(|&&op| !is_control(body, op)) {
        let sources: Vec<Value> = inputs(body, op)
            .into_iter()
            .filter(|&value| flow.source(value).is_some())
            .collect();
        if !sources.is_empty() || !body.is_effect_free(op) {
            flow.stateful.insert(op);
            for value in sources {
                let can_repeat = flow.can_repeat(value, op, &mut { MAX_REPEATED });
                uses.push((value, op, can_repeat));
            }
        }
    }

    // A statement ends after an op with effects, unless a value that cannot be computed again still
    // has users in the same stretch of code.
    let mut members = HashMap::default();
    let mut number = 0;
    let mut bound_until = 0;
    for &op in &all {
        if flow.stateful.contains(&op) {
            members.insert(op, number);
            let later = std::iter::successors(Some(op), |&op| body.next_op(op));
            let stretch = later.take_while(|&op| !is_control(body, op));
            for &(value, user, can_repeat) in &uses {
                if !can_repeat
                    && body.defining_op(value) == Some(op)
                    && stretch.clone().any(|op| op == user)
                {
                    bound_until = bound_until.max(flow.places[&user]);
                }
            }
        }
        let is_end = is_control(body, op) || body.kind(op).has(Trait::Terminator);
        let is_glued = together.contains(&op)
            && body
                .next_op(op)
                .is_some_and(|next| together.contains(&next));
        if is_end || !is_glued && !body.is_removable(op) && flow.places[&op] >= bound_until {
            number += 1;
        }
    }

    uses.retain(|&(value, user, _)| {
        flow.source(value)
            .is_some_and(|op| members[&op] != members[&user])
    });
    Division {
        members,
        crossings: uses,
    }
}

impl Division {
    /// Makes the statements independent, and returns the ops of each.
    pub fn separate(mut self, rw: &mut Rewriter, area: &Area) -> Vec<Vec<Op>> {
        let mut scalars = HashMap::default();
        for (value, user, can_repeat) in std::mem::take(&mut self.crossings) {
            let Some(source) = rw.defining_op(value) else {
                continue;
            };
            rw.focus(user);
            let copy = if can_repeat {
                self.repeat(rw, value, user)
            } else {
                let cell = *scalars.entry(value).or_insert_with(|| {
                    let cell = scalar(rw, area, rw.type_of(value));
                    self.members.insert(
                        store(rw, InsertPoint::After(source), value, cell),
                        self.members[&source],
                    );
                    cell
                });
                let copy = load(rw, InsertPoint::Before(user), cell);
                self.members
                    .extend(rw.defining_op(copy).map(|op| (op, self.members[&user])));
                copy
            };
            rw.replace_uses_where(value, copy, |rw, found| {
                rw.ancestors(found.op).any(|op| op == user)
            });
        }
        let mut all = outline(rw, &area.ops(rw));
        all.retain(|op| self.members.contains_key(op));
        for &op in all.iter().rev() {
            if rw.is_dead(op) {
                rw.erase(op);
            }
        }
        all.retain(|&op| rw.contains(op));
        all.chunk_by(|a, b| self.members[a] == self.members[b])
            .map(<[Op]>::to_vec)
            .collect()
    }

    fn repeat(&mut self, rw: &mut Rewriter, value: Value, user: Op) -> Value {
        let Some(op) = rw
            .defining_op(value)
            .filter(|op| self.members.contains_key(op))
        else {
            return value;
        };
        let mut copies = Mapping::default();
        for operand in rw.operands(op).to_vec() {
            copies.insert(operand, self.repeat(rw, operand, user));
        }
        self.members
            .insert(rw.clone_op(None, op, &mut copies), self.members[&user]);
        copies.get(value)
    }
}
