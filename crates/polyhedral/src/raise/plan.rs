//! Decides which ops of a loop nest become affine, and with which polynomials.

use foldhash::HashSet;
use laminir::prelude::*;
use laminir_affine as affine;
use laminir_memref as memref;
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
    let mut planner = Planner { top: &top, hopes: Hopes::new(&top), counters: HashSet::default() };
    let (mut changes, mut refusals, mut walk) = (Vec::new(), Vec::new(), body.walk(nest));
    while let Some(op) = walk.next() {
        let change = if body.is::<scf::For>(op) || body.is::<scf::Parallel>(op) && body.results(op).is_empty()
        {
            planner
                .hopes
                .attempt(|| planner.counted(op))
                .ok_or("its bounds are not affine, or its step is not constant")
        } else if body.is::<memref::Load>(op) || body.is::<memref::Store>(op) {
            planner.hopes.attempt(|| planner.access(op)).ok_or("its subscripts are not affine")
        } else if body.is::<scf::If>(op) {
            planner.hopes.attempt(|| planner.branch(op)).ok_or("its condition is not affine")
        } else {
            Err("")
        };
        if let Ok(Change::Loop(..)) = change {
            planner.counters.extend(values.counters(LoopHead::Op(op)).iter().map(|counter| counter.value));
        }
        match change {
            Ok(change) => changes.push(change),
            Err(reason) => refusals.extend((!reason.is_empty()).then_some((op, reason))),
        }
        if body.is::<scf::For>(op) || body.is::<affine::For>(op) {
            let carried =
                body.entry(body.regions(op)[0]).map_or(&[][..], |block| &body.arguments(block)[1..]);
            let used = carried.iter().chain(body.results(op)).filter(|&&value| !body.is_unused(value));
            changes.extend(used.filter_map(|&value| planner.hopes.attempt(|| planner.carried(op, value))));
        } else if !body.implements::<dyn RegionFlow>(op) && !body.implements::<dyn LoopLike>(op) {
            walk.skip_regions();
        }
    }
    Plan { changes, limits: planner.hopes.limits.take(), refusals, kinds: values.kinds() }
}

impl Planner<'_> {
    /// `polynomial`, if affine ops can compute it in the place of `op`.
    fn checked(&self, op: Op, polynomial: Polynomial) -> Option<Polynomial> {
        let values = self.top.values;
        let is_counter = |value| self.counters.contains(&value) || is_affine_counter(values.body(), value);
        if !is_expressible(self.top, &polynomial, &is_counter) {
            return None;
        }
        values.exact_parts(&polynomial).iter().try_for_each(|part| self.hopes.fit(part, op))?;
        Some(polynomial)
    }

    fn affine(&self, op: Op, polynomial: Option<Polynomial>) -> Option<Polynomial> {
        self.checked(op, self.hopes.unwrapped(&polynomial?)?)
    }

    fn counted(&self, op: Op) -> Option<Change> {
        let values = self.top.values;
        let range = |counter: &Counter| {
            values.body().type_of(counter.value).width().filter(|&width| width <= 64)?;
            let [lower, upper] = values
                .bounds(counter)
                .map(|all| all.into_iter().map(|bound| self.affine(op, bound)).collect::<Option<_>>());
            Some(([lower?, upper?], values.step(counter).as_constant().filter(|&step| step > 0)?))
        };
        Some(Change::Loop(op, values.counters(LoopHead::Op(op)).iter().map(range).collect::<Option<_>>()?))
    }

    fn access(&self, op: Op) -> Option<Change> {
        let (values, body) = (self.top.values, self.top.values.body());
        // An affine access has no place for these.
        let is_plain = |name| body.attribute(op, name).is_none_or(|own| own.as_bool() == Some(false));
        let access = body
            .interface::<dyn memref::IndexedAccess>(op)
            .filter(|_| is_plain("nontemporal") && is_plain("alignment"))?;
        let (memref, indices) = access.place();
        let subscripts =
            indices.iter().map(|&index| self.affine(op, Some(values.subscript(op, memref, index))));
        Some(Change::Access(op, subscripts.collect::<Option<_>>()?))
    }

    fn branch(&self, op: Op) -> Option<Change> {
        let branch = self.top.values.body().cast::<scf::If>(op)?;
        let side = |value| self.affine(op, Some(self.top.values.of(value)));
        let change = |is_turned: bool| {
            let mut cases = self.top.truth(branch.condition, !is_turned, &side);
            let only =
                cases.all.pop().filter(|only| cases.is_exact && cases.all.is_empty() && !only.is_empty())?;
            // The source compares two numbers, where an `affine.if` takes their difference.
            only.iter().try_for_each(|condition| self.hopes.fit(&condition.polynomial, op))?;
            Some(Change::Branch(op, only, is_turned))
        };
        [false, true].into_iter().find_map(|is_turned| self.hopes.attempt(|| change(is_turned)))
    }

    /// `value` is one that the loop `op` carries or returns.
    fn carried(&self, op: Op, value: Value) -> Option<Change> {
        let values = self.top.values;
        // The cast to its type wraps as it does.
        let inexact = values.modulo_width(value);
        let may_wrap = inexact.as_ref().is_some_and(|polynomial| !values.fits(polynomial, 64));
        let polynomial = inexact.unwrap_or_else(|| values.of(value));
        if polynomial.atoms().any(|atom| values.kind(atom) == AtomKind::Value(value)) {
            return None;
        }
        let polynomial = self.checked(op, polynomial)?;
        Some(Change::Carried(Carried { value, polynomial, may_wrap }))
    }
}
