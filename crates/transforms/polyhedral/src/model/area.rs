//! The ops that a model is made of, while they are being worked on.

use foldhash::HashSet;
use laminir::prelude::*;
use laminir_affine as affine;
use laminir_memref as memref;

use crate::guard::Fallback;
use crate::{Aliases, Memory};

/// The most ops that one model may span.
const MAX_OPS: usize = 1500;

/// Neighbouring ops between two markers, with a copy of how they were.
pub(crate) struct Area {
    pub start: Op,
    pub end: Op,
    pub fallback: Fallback,
    /// What now stands for each result of the ops as they were.
    pub results: Vec<Value>,
}

impl Area {
    pub fn open(rw: &mut Rewriter, ops: &[Op]) -> Self {
        let results = ops.iter().flat_map(|&op| rw.results(op)).copied().collect();
        let fallback = Fallback::of(rw, ops);
        rw.focus(ops[0]);
        let marker = |rw: &mut Rewriter| rw.build(laminir_ub::Poison::new(Type::INDEX));
        let start = marker(rw);
        let end = rw.at(InsertPoint::After(ops[ops.len() - 1]), marker);
        Self {
            start,
            end,
            fallback,
            results,
        }
    }

    pub fn ops(&self, body: &Body) -> Vec<Op> {
        std::iter::successors(body.next_op(self.start), |&op| body.next_op(op))
            .take_while(|&op| op != self.end)
            .collect()
    }

    /// Puts the ops back as they were, and returns them.
    pub fn restore(self, rw: &mut Rewriter) -> Vec<Op> {
        let changed = [self.ops(rw), vec![self.start, self.end]].concat();
        self.fallback.restore(rw, &changed, &self.results)
    }
}

/// Whether `op` is a loop or a condition that a model states in its domains, if all around it are
/// too.
pub(crate) fn is_control(body: &Body, op: Op) -> bool {
    body.is::<affine::For>(op)
        || body.is::<affine::If>(op)
        || body.is::<affine::Parallel>(op) && body.results(op).is_empty()
}

/// Those of `ops`, and of the ops in them, that only control ops are around. Each comes before
/// those in it.
pub(crate) fn outline(body: &Body, ops: &[Op]) -> Vec<Op> {
    let mut all = Vec::new();
    for mut walk in ops.iter().map(|&op| body.walk(op)) {
        while let Some(op) = walk.next() {
            all.push(op);
            if !is_control(body, op) {
                walk.skip_regions();
            }
        }
    }
    all
}

/// Why `op` cannot be a part of a model.
pub(crate) fn obstacle(body: &Body, aliases: &Aliases, op: Op) -> Option<(Op, &'static str)> {
    if body.walk(op).nth(MAX_OPS).is_some() || body.values_in(op).nth(2 * MAX_OPS).is_some() {
        return Some((op, "it is too large"));
    } else if body.walk(op).any(|inner| {
        body.ancestors(inner)
            .nth(crate::recurrence::MAX_DEPTH)
            .is_some()
    }) {
        return Some((op, "it is nested too deeply"));
    }
    let unknown = aliases
        .all_touches(op)
        .into_iter()
        .find(|found| !matches!(found.1.memory, Memory::Of(_)));
    let is_obstacle = |&inner: &Op| {
        let manages_memory = body
            .own_effects(inner)
            .into_iter()
            .flatten()
            .any(|effect| matches!(effect.kind, EffectKind::Allocate | EffectKind::Free));
        let is_plain_buffer = body.cast::<memref::Alloca>(inner).is_some_and(|alloca| {
            body.operands(inner).is_empty() && !aliases.escapes(alloca.memref)
        });
        // Values that pass from one statement to another go through memory.
        let is_storable = |&value: &Value| {
            body.type_of(value).element().width().is_some()
                && !body.type_of(value).is_tensor()
                && !body.type_of(value).is_memref()
        };
        let is_pure = body.regions(inner).is_empty() && body.is_effect_free(inner);
        let is_fit =
            |value: &Value| is_storable(value) || is_pure && body.type_of(*value).is_memref();
        !is_plain_buffer && (manages_memory || !body.results(inner).iter().all(is_fit))
    };
    (unknown.map(|found| (found.0, "it prints, or may touch any memory"))).or_else(|| {
        Some((
            outline(body, &[op]).into_iter().find(is_obstacle)?,
            "it allocates, frees, or passes on something other than numbers",
        ))
    })
}

/// The longest run of ops from the loop `first` on that can be one model. It ends in a loop, and
/// only that may give results to other ops.
pub(crate) fn run_from(body: &Body, aliases: &Aliases, first: Op) -> Vec<Op> {
    const MAX_LOOPS: usize = 12;
    let is_loop = |op| is_control(body, op) && !body.is::<affine::If>(op);
    let mut run = Vec::new();
    let mut size = 0;
    for op in std::iter::successors(Some(first), |&op| body.next_op(op)) {
        size += body.walk(op).take(MAX_OPS + 1).count();
        let is_fit = size <= MAX_OPS
            && !body.kind(op).might_have(Trait::Terminator)
            && !body.is::<memref::Alloca>(op)
            && !body.is::<affine::If>(op);
        if !is_fit
            || obstacle(body, aliases, op).is_some()
            || run.iter().filter(|&&member| is_loop(member)).count() == MAX_LOOPS
        {
            break;
        }
        run.push(op);
    }

    // Cut the run after the first op whose results are needed outside it, until there is none.
    loop {
        let last_loop = run.iter().rposition(|&op| is_loop(op));
        run.truncate(last_loop.map_or(0, |last| last + 1));
        let members: HashSet<Op> = run.iter().copied().collect();
        let leaves = |&value: &Value| {
            may_be_symbol(body, value)
                || body
                    .users(value)
                    .any(|user| !body.ancestors(user).any(|op| members.contains(&op)))
        };
        // What is free to move goes before the run instead.
        let mut moved = HashSet::default();
        let ends_run = |&op: &Op| {
            let stays = |&value: &Value| {
                body.defining_op(value)
                    .is_some_and(|source| members.contains(&source) && !moved.contains(&source))
            };
            if is_free(body, op) && !body.operands(op).iter().any(stays) {
                return !moved.insert(op);
            }
            body.results(op).iter().any(leaves)
        };
        match run[..run.len().saturating_sub(1)].iter().position(ends_run) {
            Some(position) => run.truncate(position + 1),
            None => return run,
        }
    }
}

/// Whether an affine op may take `value`, or what is computed from it, as a symbol.
fn may_be_symbol(body: &Body, value: Value) -> bool {
    let mut pending = vec![value];
    let mut seen = HashSet::default();
    while let Some(value) = pending.pop() {
        if body.type_of(value) == Type::INDEX || body.type_of(value).is_memref() {
            return true;
        }
        let computations = body
            .users(value)
            .filter(|&user| body.is_effect_free(user) && seen.insert(user));
        pending.extend(computations.flat_map(|user| body.results(user)));
    }
    false
}

/// Whether `op` may run earlier than it does.
pub(crate) fn is_free(body: &Body, op: Op) -> bool {
    body.regions(op).is_empty()
        && body.is_effect_free(op)
        && body.is_speculatable(op)
        && !body.kind(op).might_have(Trait::Terminator)
}

/// Moves before `run` those of its ops that need none of the others, and returns the rest.
pub(crate) fn tighten(rw: &mut Rewriter, run: &[Op]) -> Vec<Op> {
    let mut rest: Vec<Op> = Vec::new();
    for &op in run {
        let stays = |&value: &Value| {
            rw.defining_op(value)
                .is_some_and(|source| rest.contains(&source))
        };
        match rest.first() {
            Some(&first) if is_free(rw, op) && !rw.operands(op).iter().any(stays) => {
                rw.move_op(op, InsertPoint::Before(first))
            }
            _ => rest.push(op),
        }
    }
    rest
}
