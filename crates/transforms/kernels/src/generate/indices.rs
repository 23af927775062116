//! The values of sizes and subscripts.

use foldhash::HashMap;
use laminir::prelude::*;
use laminir_arith::{AddI, MulI, RemUI, SubI};

use crate::{Polynomial, Variable};

/// The values that a nest refers to by number.
#[derive(Default)]
pub struct Bindings {
    /// A memref for each buffer.
    pub buffers: Vec<Value>,
    /// The parameters.
    pub parameters: HashMap<usize, Value>,
}

impl Bindings {
    /// Builds a polynomial that has no counters.
    pub fn value(&self, rw: &mut Rewriter, polynomial: &Polynomial) -> Value {
        self.for_loops(0).value(rw, polynomial)
    }

    pub(super) fn for_loops(&self, count: usize) -> Indices<'_> {
        Indices {
            parameters: &self.parameters,
            counters: vec![None; count],
            built: HashMap::default(),
        }
    }
}

/// The counters at one place, and the polynomials that have been built before it.
#[derive(Clone)]
pub(super) struct Indices<'a> {
    pub parameters: &'a HashMap<usize, Value>,
    counters: Vec<Option<Value>>,
    built: HashMap<Polynomial, Value>,
}

impl Indices<'_> {
    pub fn set_counter(&mut self, position: usize, counter: Value) {
        self.counters[position] = Some(counter);
    }

    /// Terms are added from the outermost loop in and the constant last, so that subscripts share
    /// their partial sums.
    pub fn value(&mut self, rw: &mut Rewriter, polynomial: &Polynomial) -> Value {
        if let Some(&value) = self.built.get(polynomial) {
            return value;
        }
        let lateness = |(product, _): &(&[Variable], i64)| match product.first() {
            Some(Variable::Loop(position)) => *position,
            Some(Variable::Parameter(_)) => usize::MAX - 1,
            None => usize::MAX,
        };
        let value = match polynomial.terms().max_by_key(lateness) {
            None => rw.index(0),
            Some((product, factor)) if polynomial.terms().count() == 1 => {
                self.product(rw, product, factor)
            }
            Some((product, factor)) => {
                let last = Polynomial::of_terms([(product.to_vec(), factor)]);
                let [rest, last] = [&(polynomial - &last), &last].map(|it| self.value(rw, it));
                rw.value(AddI::new(rest, last))
            }
        };
        self.built.insert(polynomial.clone(), value);
        value
    }

    fn product(&mut self, rw: &mut Rewriter, variables: &[Variable], factor: i64) -> Value {
        let Some((first, rest)) = variables.split_first() else {
            return rw.index(factor);
        };
        let first = match first {
            Variable::Loop(position) => self.counters[*position].expect("its loop is around here"),
            Variable::Parameter(number) => self.parameters[number],
        };
        if rest.is_empty() && factor == 1 {
            return first;
        }
        let rest = self.value(rw, &Polynomial::of_terms([(rest.to_vec(), factor)]));
        rw.value(MulI::new(first, rest))
    }
}

/// Where the last step from `start` ends that does not pass `end`.
pub(super) fn end_of_whole_steps(rw: &mut Rewriter, [start, end]: [Value; 2], step: i64) -> Value {
    let step = rw.index(step);
    let length = rw.folded(SubI::new(end, start));
    let rest = rw.folded(RemUI::new(length, step));
    rw.folded(SubI::new(end, rest))
}
