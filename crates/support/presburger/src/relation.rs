//! Relations between tuples.

use crate::{Answer, Budget, Linear, Polyhedron, Set};

/// Pairs of tuples: a [`Set`] whose variables are the inputs, then the outputs, then the
/// parameters.
#[derive(Clone, Debug)]
pub struct Relation {
    inputs: usize,
    outputs: usize,
    pairs: Set,
}

impl Relation {
    /// The relation with these `pairs`, whose further variables are parameters.
    pub fn new(inputs: usize, outputs: usize, pairs: impl Into<Set>) -> Self {
        let pairs = pairs.into();
        assert!(
            inputs + outputs <= pairs.variables(),
            "the set lacks a variable"
        );
        Self {
            inputs,
            outputs,
            pairs,
        }
    }

    /// Each tuple of this length with those that follow it in lexicographic order.
    pub fn lexicographic_order(length: usize, parameters: usize) -> Self {
        let variables = 2 * length + parameters;
        let gap = |at| Linear::variable(length + at) - Linear::variable(at);
        let piece = |first_change| {
            let start = Polyhedron::universe(variables).with_non_negative(gap(first_change) - 1);
            (0..first_change)
                .map(gap)
                .fold(start, Polyhedron::with_zero)
        };
        Self::new(length, length, Set::new(variables, (0..length).map(piece)))
    }

    /// The length of an input.
    pub fn inputs(&self) -> usize {
        self.inputs
    }

    /// The length of an output.
    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// The number of parameters.
    pub fn parameters(&self) -> usize {
        self.pairs.variables() - self.inputs - self.outputs
    }

    /// The pairs.
    pub fn pairs(&self) -> &Set {
        &self.pairs
    }

    /// The pairs in a space of `tuples` variables and the parameters, with each tuple at the given
    /// position.
    fn placed(&self, tuples: usize, inputs: Option<usize>, outputs: Option<usize>) -> Set {
        let both = self.inputs + self.outputs;
        self.pairs
            .rearranged(tuples + self.parameters(), |at| match at {
                _ if at < self.inputs => Some(inputs? + at),
                _ if at < both => Some(outputs? + at - self.inputs),
                _ => Some(tuples + at - both),
            })
    }

    /// The inputs that have an output, followed by the parameters.
    pub fn domain(&self) -> Set {
        self.placed(self.inputs, Some(0), None)
    }

    /// The outputs, followed by the parameters.
    pub fn range(&self) -> Set {
        self.placed(self.outputs, None, Some(0))
    }

    /// The relation from outputs to inputs.
    pub fn inverse(&self) -> Self {
        Self::new(
            self.outputs,
            self.inputs,
            self.placed(self.inputs + self.outputs, Some(self.outputs), Some(0)),
        )
    }

    /// This relation followed by `next`, which has the same parameters.
    pub fn then(&self, next: &Self, budget: &Budget) -> Answer<Self> {
        assert!(self.outputs == next.inputs, "the relations do not fit");
        let middle = self.inputs + next.outputs;
        let tuples = self.inputs + next.outputs + self.outputs;
        let first = self.placed(tuples, Some(0), Some(middle));
        let second = next.placed(tuples, Some(middle), Some(self.inputs));
        let joined = Self::new(middle, self.outputs, first.intersection(&second, budget)?);
        Ok(Self::new(self.inputs, next.outputs, joined.domain()))
    }

    /// Each input with only its first output in lexicographic order, for each value of the
    /// parameters.
    pub fn lexicographic_minimum(&self, budget: &Budget) -> Answer<Self> {
        let later = self.then(
            &Self::lexicographic_order(self.outputs, self.parameters()),
            budget,
        )?;
        Ok(Self::new(
            self.inputs,
            self.outputs,
            self.pairs.difference(&later.pairs, budget)?,
        ))
    }
}
