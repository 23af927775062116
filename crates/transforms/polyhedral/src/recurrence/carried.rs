//! The polynomials of block arguments, and of the results of loops.

use laminir::{AffineOp, Counter, Definition, LoopHead, Op, Value, require};

use super::{Atom, AtomKind, Evolution, Interval, Polynomial, Recurrences};
use laminir::sources_of;

impl Recurrences<'_> {
    pub(super) fn of_received(&self, value: Value) -> Option<Evolution> {
        if let Some(counter) = self.counter(value) {
            let head = LoopHead::Op(self.body.block_owner(self.body.defining_block(value)?)?);
            let is_alone =
                self.step(&counter).as_constant().is_none() && self.counters(head).len() == 1;
            let polynomial = is_alone.then(|| self.counter_by_trips(&counter, head))??;
            return Some(Evolution {
                polynomial,
                is_exact: true,
            });
        }
        let sources = sources_of(self.body, value)?;
        match (self.body.definition(value), &sources[..]) {
            (Definition::Result(op, index), _) => self.exit_value(op, index),
            (_, &[(_, only)]) => Some(self.evolution(only)),
            (Definition::Argument(block, _), _) => {
                let head = *self.loops_around(block).first()?;
                let is_own = head == LoopHead::Block(block)
                    || self.body.previous_block(block).is_none()
                        && Some(head) == self.body.block_owner(block).map(LoopHead::Op);
                let Evolution {
                    polynomial,
                    is_exact,
                } = self.by_trips(value, is_own.then_some(head)?)?;
                let trips = self.atom(AtomKind::Trips(head));
                let elapsed = self.only_counter(head).and_then(|counter| {
                    self.steps_to(&counter, &self.opaque(counter.value).polynomial)
                });
                Some(Evolution {
                    polynomial: polynomial.with(trips, &elapsed.unwrap_or(trips.into()))?,
                    is_exact,
                })
            }
        }
    }

    fn only_counter(&self, head: LoopHead) -> Option<Counter> {
        let mut counters = self.counters(head);
        counters.pop().filter(|_| counters.is_empty())
    }

    pub(super) fn first_value(&self, counter: &Counter) -> Option<Polynomial> {
        let mut results = self.results(&counter.lower);
        results
            .pop()?
            .filter(|_| results.is_empty() && self.bounds(counter)[0] != [None])
    }

    fn counter_by_trips(&self, counter: &Counter, head: LoopHead) -> Option<Polynomial> {
        self.product(
            &self.step(counter),
            &self.atom(AtomKind::Trips(head)).into(),
        )?
        .plus(&self.first_value(counter)?)
    }

    /// How many steps take `counter` to `target`, or just past it.
    fn steps_to(&self, counter: &Counter, target: &Polynomial) -> Option<Polynomial> {
        self.divide(
            AffineOp::CeilDiv,
            &target.minus(&self.first_value(counter)?)?,
            self.step(counter).as_constant()?,
        )
    }

    /// `polynomial` with the counter of the loop stated by its trips.
    pub(super) fn in_trips(
        &self,
        polynomial: &Polynomial,
        head: LoopHead,
    ) -> Option<(Polynomial, Atom)> {
        let trips = self.atom(AtomKind::Trips(head));
        let counter = self
            .only_counter(head)
            .and_then(|counter| Some((counter.value, self.counter_by_trips(&counter, head)?)));
        let polynomial = match counter {
            Some((value, by_trips)) => {
                self.replaced(polynomial, self.atom(AtomKind::Value(value)), &by_trips)?
            }
            None => polynomial.clone(),
        };
        let is_closed = polynomial
            .atoms()
            .all(|atom| atom == trips || !self.varies_in(atom, head));
        is_closed.then_some((polynomial, trips))
    }

    /// `polynomial` with `value` for `atom`, inside other atoms too.
    pub(crate) fn replaced(
        &self,
        polynomial: &Polynomial,
        atom: Atom,
        value: &Polynomial,
    ) -> Option<Polynomial> {
        polynomial.substituted(|other| match self.kind(other) {
            _ if other == atom => Some(value.clone()),
            AtomKind::Quotient(inner, divisor) => self.divide(
                AffineOp::FloorDiv,
                &self.replaced(&inner, atom, value)?,
                divisor,
            ),
            _ => Some(other.into()),
        })
    }

    /// A value that the loop carries, and adds a polynomial to each time.
    fn by_trips(&self, value: Value, head: LoopHead) -> Option<Evolution> {
        let is_inside = |&(op, _): &(Op, Value)| {
            self.body
                .block_of(op)
                .is_some_and(|block| self.loops_around(block).contains(&head))
        };
        let (next, first): (Vec<_>, Vec<_>) = sources_of(self.body, value)?
            .into_iter()
            .partition(is_inside);
        let only = |sources: &[(Op, Value)]| {
            Some(sources.first()?.1).filter(|&one| sources.iter().all(|source| source.1 == one))
        };
        let next = only(&next)?;
        let first = only(&first)?;

        // What is found while the value stands for itself is true, but is not the last word.
        let start = self.history.borrow().len();
        let itself = self.opaque(value);
        self.remember(value, itself.clone());
        let next = self.evolution(next);
        let provisional = self.history.borrow_mut().split_off(start);
        for value in provisional.iter() {
            drop(self.known.borrow_mut().remove(value));
        }

        let (increase, trips) = self.in_trips(&next.polynomial.minus(&itself.polynomial)?, head)?;
        let sum = match increase.atoms().any(|atom| atom == trips) {
            true => increase.summed(trips)?,
            false => self.product(&increase, &trips.into())?,
        };
        let first = self.evolution(first);
        Some(Evolution {
            polynomial: first.polynomial.plus(&sum)?,
            is_exact: first.is_exact && next.is_exact,
        })
    }

    /// A result of a counted loop that carries its results.
    fn exit_value(&self, op: Op, index: usize) -> Option<Evolution> {
        let body = self.body;
        let head = LoopHead::Op(op);
        let counter = self.only_counter(head)?;
        let arguments = body.arguments(body.defining_block(counter.value)?);
        let carried = arguments[arguments
            .len()
            .checked_sub(body.results(op).len() - index)?];
        require(
            sources_of(self.body, carried)? == sources_of(self.body, body.results(op)[index])?,
        )?;
        let [Some(end)] = &self.results(&counter.upper)[..] else {
            return None;
        };
        let steps = self.steps_to(&counter, end)?;
        let count = match self.interval(&steps) {
            Interval { low: 0.., .. } => steps,
            Interval { high: ..=0, .. } => 0.into(),
            _ => self.atom(AtomKind::Clamp(steps)).into(),
        };
        let Evolution {
            polynomial,
            is_exact,
        } = self.by_trips(carried, head)?;
        Some(Evolution {
            polynomial: polynomial.with(self.atom(AtomKind::Trips(head)), &count)?,
            is_exact,
        })
    }
}
