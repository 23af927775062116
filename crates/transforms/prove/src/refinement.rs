//! The condition under which one run fails to refine another.

use foldhash::HashSet;
use laminir::prelude::*;
use laminir_terms::{Term, Terms};

use crate::symbolic::*;

/// What some code has done on terms.
pub(crate) struct Run<'t> {
    pub results: Vec<Symbol<'t>>,
    pub effects: Effects<'t>,
}

impl<'t> Run<'t> {
    /// Runs the function at the root of `function`.
    pub fn of(
        module: Option<&Body>,
        function: &Body,
        arguments: &[Symbol<'t>],
        heap: &Heap<'t>,
        limits: Limits,
    ) -> Encoded<Self> {
        let mut execution = Execution::new(module, function, heap.clone(), limits);
        let results = execution.run_function(function, arguments.to_vec())?;
        Ok(Self {
            results,
            effects: execution.effects,
        })
    }

    fn has_gap(&self) -> Term<'t> {
        self.effects
            .heap
            .terms()
            .any(self.effects.gaps.iter().map(|gap| gap.0))
    }
}

/// Two runs on the same inputs, whose results have `types`.
pub(crate) struct Pair<'a, 't> {
    pub before: Run<'t>,
    pub after: Run<'t>,
    pub types: &'a [Type],
}

impl<'t> Pair<'_, 't> {
    fn terms(&self) -> &'t Terms {
        self.before.effects.heap.terms()
    }

    /// Where the new code is wrong, as far as both runs were followed.
    pub fn violation(&self) -> Encoded<Term<'t>> {
        let old = &self.before.effects;
        let new = &self.after.effects;
        let mut results = Vec::new();
        for position in 0..self.types.len() {
            self.check_limits()?;
            results.push(self.result_differs(position));
        }
        let end_differs = self.terms().any(results) | self.memory_differs()?;
        let differs = (old.is_aborted ^ new.is_aborted)
            | self.output_differs()
            | (!old.is_aborted & end_differs);
        Ok(!old.is_undefined
            & !self.before.has_gap()
            & (new.is_undefined | (!self.after.has_gap() & differs)))
    }

    /// Reading one element looks at all the writes, so a comparison may take quadratic time.
    fn check_limits(&self) -> Encoded {
        match self.before.effects.limits.passed(self.terms()) {
            Some(limit) => Err(Obstacle::new(format_args!(
                "comparing the two needs {limit}"
            ))),
            None => Ok(()),
        }
    }

    /// Where the violation says nothing, although the old code may be defined.
    pub fn is_unexplored(&self) -> Term<'t> {
        !self.before.effects.is_undefined & (self.before.has_gap() | self.after.has_gap())
    }

    /// A fast-math flag that would let a later pass change the new code, and not the old.
    pub fn new_permission(&self) -> Option<&'static str> {
        self.after
            .effects
            .permissions
            .0
            .difference(&self.before.effects.permissions.0)
            .next()
            .copied()
    }

    /// Whether it is proved wherever neither [`violation`](Self::violation) nor a gap can happen.
    pub fn failure(&self) -> Encoded<Term<'t>> {
        Ok(self.violation()?
            | self.is_unexplored()
            | self.terms().truth(self.new_permission().is_some()))
    }

    fn result_differs(&self, position: usize) -> Term<'t> {
        let element = self.types[position].element();
        match (
            &self.before.results[position],
            &self.after.results[position],
        ) {
            (Symbol::Scalar(old), Symbol::Scalar(new)) => lane_differs(*old, *new, element),
            (Symbol::Array(old), Symbol::Array(new)) => {
                let lanes = match (old.lanes(), new.lanes()) {
                    (Some(old), Some(new)) => self.terms().any(
                        old.iter()
                            .zip(new)
                            .map(|(&a, &b)| lane_differs(a, b, element)),
                    ),
                    _ => {
                        let at = self.any_indices(old.sizes.len());
                        old.contains(&at) & lane_differs(old.at(&at), new.at(&at), element)
                    }
                };
                !old.is_poison & (new.is_poison | !old.has_sizes_of(new) | lanes)
            }
            (Symbol::MemRef(old), Symbol::MemRef(new)) => {
                !old.is_poison & (new.is_poison | self.view_differs(old, new, element))
            }
            _ => unreachable!("the two have one type"),
        }
    }

    fn any_indices(&self, rank: usize) -> Vec<Term<'t>> {
        (0..rank)
            .map(|_| self.terms().variable("place", INDEX_BITS))
            .collect()
    }

    /// A view of the caller's memory must be the same. One of a new buffer must hold the same, and share
    /// that with the same other results.
    fn view_differs(&self, old: &MemRef<'t>, new: &MemRef<'t>, element: Type) -> Term<'t> {
        let old_heap = &self.before.effects.heap;
        let new_heap = &self.after.effects.heap;
        let descriptor = |view: &MemRef<'t>| {
            [&[view.base, view.offset], &view.sizes[..], &view.strides].concat()
        };
        let pairs = descriptor(old).into_iter().zip(descriptor(new));
        let mut differs = !self.terms().all(pairs.map(|(a, b)| a.equals(b)));
        differs |= (old_heap.is_callers(old.buffer) | new_heap.is_callers(new.buffer))
            & !old.buffer.equals(new.buffer);
        for pair in self.before.results.iter().zip(&self.after.results) {
            if let (Symbol::MemRef(old_other), Symbol::MemRef(new_other)) = pair {
                differs |=
                    old.buffer.equals(old_other.buffer) ^ new.buffer.equals(new_other.buffer);
            }
        }

        let at = self.any_indices(old.sizes.len());
        let [old_lane, new_lane] = [(old_heap, old), (new_heap, new)]
            .map(|(heap, view)| heap.read(heap.address(view, element, &at), element));
        let content_differs = new_heap.is_freed(new.buffer)
            | (old.contains(&at) & lane_differs(old_lane, new_lane, element));
        differs | (!old_heap.is_freed(old.buffer) & content_differs)
    }

    /// The caller's memory can only differ where one of the two has written.
    fn memory_differs(&self) -> Encoded<Term<'t>> {
        let old = &self.before.effects.heap;
        let new = &self.after.effects.heap;
        let mut seen = HashSet::default();
        let mut differs = self.terms().truth(false);
        for &(happens, address, element) in old.stores.iter().chain(&new.stores) {
            let is_visible = happens & old.is_callers(address.buffer);
            if !is_visible.is_false() && seen.insert((is_visible, address, element)) {
                self.check_limits()?;
                differs |= is_visible
                    & lane_differs(
                        old.read(address, element),
                        new.read(address, element),
                        element,
                    );
            }
        }
        Ok(differs)
    }

    fn output_differs(&self) -> Term<'t> {
        let terms = self.terms();
        let old = &self.before.effects;
        let new = &self.after.effects;
        let is_repeated = |print: &Print<'t>| {
            let is_same =
                |other: &Print<'t>| {
                    let is_in_place = other.happens & other.position.equals(print.position);
                    if is_in_place.is_false() {
                        return is_in_place;
                    }
                    let pairs = print.lanes.iter().zip(&other.lanes);
                    is_in_place
                        & !terms.any(pairs.map(|(&a, &b)| {
                            lane_differs(Lane::new(a), Lane::new(b), print.element)
                        }))
                };
            !print.happens
                | terms.any(
                    new.prints
                        .iter()
                        .filter(|it| it.form == print.form)
                        .map(is_same),
                )
        };
        !old.print_count.equals(new.print_count) | !terms.all(old.prints.iter().map(is_repeated))
    }
}

/// Any NaN may stand for another.
fn lane_differs<'t>(old: Lane<'t>, new: Lane<'t>, ty: Type) -> Term<'t> {
    if old == new {
        return old.is_poison.like(0);
    }
    let is_same = old.bits.equals(new.bits) | (is_nan(old.bits, ty) & is_nan(new.bits, ty));
    !old.is_poison & (new.is_poison | !is_same)
}
