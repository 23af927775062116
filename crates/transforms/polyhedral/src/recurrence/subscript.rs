//! Proofs that a subscript does not wrap, from the fact that its access is in bounds.
//!
//! A subscript equals its polynomial modulo 2^64, and lies between zero and the size of the memref.
//! So the two are equal unless the polynomial is about 2^64 away from that range. That settles
//! `%i + %n`.
//!
//! For `%i * %n + %j` it takes induction over the loops. The first subscript is zero. Each
//! iteration adds to one that was in bounds a number of 64 bits, which cannot go all the way round.
//! This needs the access to run in every iteration: with `step 4` and `%n` = 2^62, or under a
//! condition, `%i * %n` does come back to zero.

use laminir::{Counter, LoopHead, Op, Type, Value, require};

use super::{Atom, AtomKind, Interval, Polynomial, Recurrences};

/// The most loops that a proof goes through.
const MAX_LOOPS: usize = 8;

/// How an atom changes in one loop.
struct Progress {
    atom: Atom,
    step: Polynomial,
    first: Polynomial,
    last: Option<Polynomial>,
}

/// The subscripts that are in bounds in some dimension of a memref of type `memref`.
pub(crate) fn in_bounds(memref: Type) -> Interval {
    // Without a layout each element has an address of its own. With one, a stride may be zero.
    let is_dense = memref.as_memref().is_some_and(|ty| ty.layout.is_none());
    Interval {
        low: 0,
        high: if is_dense { 1 << 62 } else { i64::MAX.into() },
    }
}

impl Recurrences<'_> {
    /// The value of `index` whenever `access` runs, which is undefined unless that is a subscript
    /// of `memref`.
    pub(crate) fn subscript(&self, access: Op, memref: Value, index: Value) -> Polynomial {
        let valid = in_bounds(self.body.type_of(memref));
        let ideal = self
            .modulo_width(index)
            .filter(|ideal| self.never_wraps(access, ideal, valid).is_some());
        ideal.unwrap_or_else(|| self.of(index))
    }

    fn never_wraps(&self, access: Op, subscript: &Polynomial, valid: Interval) -> Option<()> {
        // The numbers that are equal to every valid subscript which has their low 64 bits.
        let unambiguous = Interval {
            low: valid.high + 1 - (1 << 64),
            high: (1 << 64) - 1,
        };
        let is_safe_step = |from: &Polynomial, to: &Polynomial| {
            to.minus(from)
                .is_some_and(|step| valid.plus(self.interval(&step)).is_within(unambiguous))
        };

        // The subscript in the first and in the last iteration of the loops that have been passed.
        let mut first = subscript.clone();
        let mut last = Some(subscript.clone());
        let mut inner_counters = Vec::new();
        for around in self.body.ancestors(access).skip(1).take(MAX_LOOPS) {
            if self.interval(&first).is_within(unambiguous) {
                return Some(());
            }
            let head = LoopHead::Op(around);
            let counters = self.counters(head);
            let is_counted = !counters.is_empty()
                && self
                    .body
                    .only_block(*self.body.regions(around).first()?)
                    .is_some();
            if !is_counted
                || !inner_counters
                    .iter()
                    .all(|inner| self.runs_in_each_iteration(inner, head))
            {
                return None;
            }

            for counter in counters.iter().rev() {
                let progress = self.progress(counter, head)?;
                let next = Polynomial::from(progress.atom).plus(&progress.step)?;
                let next_first = self.replaced(&first, progress.atom, &next)?;
                let follows_last = last
                    .as_ref()
                    .is_some_and(|last| is_safe_step(last, &next_first));
                if !is_safe_step(&first, &next_first) && !follows_last {
                    return None;
                }
                first = self.replaced(&first, progress.atom, &progress.first)?;
                last = last
                    .zip(progress.last)
                    .and_then(|(last, end)| self.replaced(&last, progress.atom, &end));
            }
            if first.atoms().any(|atom| self.varies_in(atom, head)) {
                return None;
            }
            last = last.filter(|last| !last.atoms().any(|atom| self.varies_in(atom, head)));
            inner_counters.extend(counters);
        }
        require(self.interval(&first).is_within(unambiguous))
    }

    fn progress(&self, counter: &Counter, head: LoopHead) -> Option<Progress> {
        let atom = self.atom(AtomKind::Value(counter.value));
        if self.of(counter.value) != atom.into() {
            let atom = self.atom(AtomKind::Trips(head));
            return Some(Progress {
                atom,
                step: 1.into(),
                first: 0.into(),
                last: None,
            });
        }
        let step = self.step(counter);
        let last = match &self.bounds(counter)[1][..] {
            [Some(end)] if step.as_constant() == Some(1) => end.minus(&step),
            _ => None,
        };
        Some(Progress {
            atom,
            step,
            first: self.first_value(counter)?,
            last,
        })
    }

    /// Whether the loop of `counter` has an iteration in every iteration of `outer`, if it has one
    /// in any.
    fn runs_in_each_iteration(&self, counter: &Counter, outer: LoopHead) -> bool {
        let [lower, upper] = self.bounds(counter);
        let is_steady = |start: &Option<Polynomial>, end: &Option<Polynomial>| {
            let length = start
                .as_ref()
                .zip(end.as_ref())
                .and_then(|(start, end)| end.minus(start));
            length.is_some_and(|length| {
                self.interval(&length).low > 0
                    || !length.atoms().any(|atom| self.varies_in(atom, outer))
            })
        };
        lower
            .iter()
            .all(|start| upper.iter().all(|end| is_steady(start, end)))
    }
}
