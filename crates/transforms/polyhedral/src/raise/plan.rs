//! Decides which ops of a loop nest become affine, and with which polynomials.

use foldhash::HashSet;
use laminir::Counter;
use laminir::prelude::*;
use laminir_affine as affine;
use laminir_scf as scf;

use super::wrap::Hopes;
use crate::guard::WidthLimit;
use crate::nest::{Condition, Extent};
use crate::synthesis::{is_affine_counter, is_expressible};
use crate::{AtomKind, Polynomial, Recurrences};

/// The bounds and the step of one counter.
pub(super) type Range = ([Vec<Polynomial>; 2], i64);

pub(super) enum Change {
    Loop(Op, Vec<Range>),
    /// With whether the conditions lead to the second region.
    Branch(Op, Vec<Condition>, bool),
    Access(Op, Vec<Polynomial>),
    /// A value that a loop carries or returns follows from counters and symbols.
    Carried(Carried),
}

pub(super) struct Carried {
    pub value: Value,
    pub polynomial: Polynomial,
    /// Whether the polynomial may be beyond 64 bits.
    pub may_wrap: bool,
}

pub(super) struct Plan {
    /// Outer ops come first.
    pub changes: Vec<Change>,
    pub limits: Vec<WidthLimit>,
    pub refusals: Vec<(Op, &'static str)>,
    pub kinds: Vec<AtomKind>,
}

struct Planner<'a> {
    top: &'a Extent<'a>,
    hopes: Hopes<'a>,
    counters: HashSet<Value>,
}

pub(super) fn plan(body: &Body, nest: Op, anchor: Op) -> Plan {
    let values = Recurrences::new(body);
    let top = Extent::new(&values, vec![anchor], None, false);
    let mut planner = Planner {
        top: &top,
        hopes: Hopes::new(&top),
        counters: HashSet::default(),
    };

    let mut changes = Vec::new();
    let mut refusals = Vec::new();
    let mut walk = body.walk(nest);
    while let Some(op) = walk.next() {
        let is_sequential = is_plain_loop(body, op);
        let is_parallel = body.is::<scf::Parallel>(op) && body.results(op).is_empty();
        let access = body
            .plain_access(op)
            .filter(|footprint| footprint.map.is_none());

        let hopes = &planner.hopes;
        let change = if is_sequential && !body.is::<affine::For>(op) || is_parallel {
            let change = hopes.attempt(|| planner.counted(op));
            Some(change.ok_or("its bounds are not affine, or its step is not constant"))
        } else if let Some(footprint) = access {
            let change = hopes.attempt(|| planner.access(op, &footprint));
            Some(change.ok_or("its subscripts are not affine"))
        } else if body.is::<scf::If>(op) {
            let change = hopes.attempt(|| planner.branch(op));
            Some(change.ok_or("its condition is not affine"))
        } else {
            None
        };
        if let Some(Ok(Change::Loop(..))) = change {
            let counters = values.counters(LoopHead::Op(op));
            planner
                .counters
                .extend(counters.iter().map(|counter| counter.value));
        }
        match change {
            Some(Ok(change)) => changes.push(change),
            Some(Err(reason)) => refusals.push((op, reason)),
            None => {}
        }

        if is_sequential {
            let carried = body
                .entry(body.regions(op)[0])
                .map_or(&[][..], |block| &body.arguments(block)[1..]);
            let used = carried
                .iter()
                .chain(body.results(op))
                .filter(|&&value| !body.is_unused(value));
            changes.extend(
                used.filter_map(|&value| planner.hopes.attempt(|| planner.carried(op, value))),
            );
        } else if !body.implements::<dyn RegionFlow>(op) && !body.implements::<dyn LoopLike>(op) {
            walk.skip_regions();
        }
    }

    Plan {
        changes,
        limits: planner.hopes.limits.take(),
        refusals,
        kinds: values.kinds(),
    }
}

/// Whether `op` does what an `affine.for` does: it runs one block for each value of one counter, in
/// order, and carries its results round from its last operands.
fn is_plain_loop(body: &Body, op: Op) -> bool {
    let Some(looping) = body
        .interface::<dyn LoopLike>(op)
        .filter(|looping| !looping.is_parallel())
    else {
        return false;
    };
    let (&[region], [counter]) = (body.regions(op), &looping.counters(body)[..]) else {
        return false;
    };
    let Some(block) = body.only_block(region) else {
        return false;
    };
    let carried = body.results(op).len();

    let arguments = body.arguments(block);
    let takes_counter = arguments.len() == 1 + carried && arguments[0] == counter.value;
    let only_yields = body.last_op(block).is_some_and(|end| {
        body.kind(end).has(Trait::ReturnLike)
            && body.is_effect_free(end)
            && body.operands(end).len() == carried
    });
    let flows_round = body
        .interface::<dyn RegionFlow>(op)
        .is_some_and(|flow| flow.transfers(body, op) == RegionTransfer::of_loop(body, op));
    let has_no_effects = body
        .own_effects(op)
        .is_some_and(|mut effects| effects.next().is_none());
    let frees_stack =
        body.kind(op).has(Trait::AllocationScope) || body.stack_allocations(op).is_empty();
    takes_counter && only_yields && flows_round && has_no_effects && frees_stack
}

impl Planner<'_> {
    /// `polynomial`, if affine ops can compute it in the place of `op`.
    fn checked(&self, op: Op, polynomial: Polynomial) -> Option<Polynomial> {
        let values = self.top.values;
        let is_counter =
            |value| self.counters.contains(&value) || is_affine_counter(values.body(), value);
        if !is_expressible(self.top, &polynomial, &is_counter) {
            return None;
        }
        values
            .exact_parts(&polynomial)
            .iter()
            .try_for_each(|part| self.hopes.fit(part, op))?;
        Some(polynomial)
    }

    fn affine(&self, op: Op, polynomial: Option<Polynomial>) -> Option<Polynomial> {
        self.checked(op, self.hopes.unwrapped(&polynomial?)?)
    }

    fn counted(&self, op: Op) -> Option<Change> {
        let values = self.top.values;
        let range = |counter: &Counter| {
            values
                .body()
                .type_of(counter.value)
                .width()
                .filter(|&width| width <= 64)?;
            let [lower, upper] = values.bounds(counter).map(|all| {
                all.into_iter()
                    .map(|bound| self.affine(op, bound))
                    .collect::<Option<_>>()
            });
            Some((
                [lower?, upper?],
                values
                    .step(counter)
                    .as_constant()
                    .filter(|&step| step > 0)?,
            ))
        };
        Some(Change::Loop(
            op,
            values
                .counters(LoopHead::Op(op))
                .iter()
                .map(range)
                .collect::<Option<_>>()?,
        ))
    }

    fn access(&self, op: Op, footprint: &Footprint) -> Option<Change> {
        let subscript = |&index: &Value| {
            self.affine(
                op,
                Some(self.top.values.subscript(op, footprint.memref, index)),
            )
        };
        let subscripts = footprint
            .operands
            .iter()
            .map(subscript)
            .collect::<Option<_>>()?;
        Some(Change::Access(op, subscripts))
    }

    fn branch(&self, op: Op) -> Option<Change> {
        let branch = self.top.values.body().cast::<scf::If>(op)?;
        let side = |value| self.affine(op, Some(self.top.values.of(value)));
        let change = |is_turned: bool| {
            let mut cases = self.top.truth(branch.condition, !is_turned, &side);
            let only = cases
                .all
                .pop()
                .filter(|only| cases.is_exact && cases.all.is_empty() && !only.is_empty())?;
            // The source compares two numbers, where an `affine.if` takes their difference.
            only.iter()
                .try_for_each(|condition| self.hopes.fit(&condition.polynomial, op))?;
            Some(Change::Branch(op, only, is_turned))
        };
        [false, true]
            .into_iter()
            .find_map(|is_turned| self.hopes.attempt(|| change(is_turned)))
    }

    /// `value` is one that the loop `op` carries or returns.
    fn carried(&self, op: Op, value: Value) -> Option<Change> {
        let values = self.top.values;
        // The cast to its type wraps as it does.
        let inexact = values.modulo_width(value);
        let may_wrap = inexact
            .as_ref()
            .is_some_and(|polynomial| !values.fits(polynomial, 64));
        let polynomial = inexact.unwrap_or_else(|| values.of(value));
        if polynomial
            .atoms()
            .any(|atom| values.kind(atom) == AtomKind::Value(value))
        {
            return None;
        }
        let polynomial = self.checked(op, polynomial)?;
        Some(Change::Carried(Carried {
            value,
            polynomial,
            may_wrap,
        }))
    }
}
