//! Takes arithmetic not to wrap, and notes what a run-time check must test for that.

use std::cell::RefCell;

use laminir::AffineOp;
use laminir::prelude::*;

use crate::guard::{Magnitude, WidthLimit};
use crate::nest::Extent;
use crate::recurrence::Interval;
use crate::synthesis::is_expressible;
use crate::{AtomKind, Polynomial};

/// The values of integers if none wraps, and what that rests on.
pub(super) struct Hopes<'a> {
    top: &'a Extent<'a>,
    pub limits: RefCell<Vec<WidthLimit>>,
}

/// How many casts and loop bounds are looked through.
const REACH: u32 = 8;

impl<'a> Hopes<'a> {
    pub fn new(top: &'a Extent<'a>) -> Self {
        Self {
            top,
            limits: RefCell::default(),
        }
    }

    /// Keeps the limits that `plan` adds only if it succeeds.
    pub fn attempt<T>(&self, plan: impl FnOnce() -> Option<T>) -> Option<T> {
        let before = self.limits.borrow().len();
        let found = plan();
        if found.is_none() {
            self.limits.borrow_mut().truncate(before);
        }
        found
    }

    /// `polynomial` with each value that changes in the loops, and may wrap, taken not to.
    pub fn unwrapped(&self, polynomial: &Polynomial) -> Option<Polynomial> {
        self.unwrapped_within(polynomial, REACH)
    }

    fn unwrapped_within(&self, polynomial: &Polynomial, reach: u32) -> Option<Polynomial> {
        let values = self.top.values;
        polynomial.substituted(|atom| match values.kind(atom) {
            AtomKind::Value(value)
                if !self.top.is_parameter(atom) && values.counter(value).is_none() =>
            {
                let ideal =
                    self.unwrapped_within(&values.modulo_width(value)?, reach.checked_sub(1)?)?;
                self.require(&ideal, values.body().type_of(value).width()?, reach - 1)?;
                Some(ideal)
            }
            AtomKind::Quotient(inner, divisor) => values.divide(
                AffineOp::FloorDiv,
                &self.unwrapped_within(&inner, reach)?,
                divisor,
            ),
            _ => Some(atom.into()),
        })
    }

    /// Sees to it that `polynomial` fits in 64 bits at `op`. One with large factors is likely meant
    /// to wrap.
    pub fn fit(&self, polynomial: &Polynomial, op: Op) -> Option<()> {
        let values = self.top.values;
        let is_proved = values.fits(polynomial, 64)
            || values
                .interval_under(polynomial, &self.top.limits_at(op))
                .is_within(Interval::INDEX);
        if is_proved {
            return Some(());
        }
        if polynomial
            .terms()
            .any(|(_, factor)| factor.abs() >= 1 << 32)
        {
            return None;
        }
        self.require(polynomial, 64, REACH)
    }

    fn require(&self, polynomial: &Polynomial, width: u32, reach: u32) -> Option<()> {
        // Fewer bits than this are rarely enough for a subscript, and are more likely meant to
        // wrap.
        let limit = WidthLimit {
            magnitude: self.magnitude(polynomial, reach).filter(|_| width >= 32)?,
            width,
        };
        let mut limits = self.limits.borrow_mut();
        if !limits.contains(&limit) {
            limits.push(limit);
        }
        Some(())
    }

    fn magnitude(&self, polynomial: &Polynomial, reach: u32) -> Option<Magnitude> {
        let values = self.top.values;
        let factor = |atom| match values.kind(atom) {
            _ if is_expressible(self.top, &Polynomial::from(atom), &|_| false) => {
                Some(Magnitude::Symbol(atom))
            }
            AtomKind::Quotient(inner, _) => self.magnitude(&inner, reach),
            AtomKind::Value(value) => {
                let reach = reach.checked_sub(1)?;
                let of = |bound: Option<Polynomial>| {
                    self.magnitude(&self.unwrapped_within(&bound?, reach)?, reach)
                };
                let [lower, upper] = values
                    .bounds(&values.counter(value)?)
                    .map(|all| all.into_iter().find_map(of));
                Some(Magnitude::Greater(Box::new([lower?, upper?])))
            }
            _ => None,
        };
        Magnitude::of(polynomial, factor)
    }
}
