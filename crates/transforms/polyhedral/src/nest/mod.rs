//! The accesses of some loops, as integer sets, and the dependences between them.

mod arrays;
mod condition;
mod dependence;
mod extent;
mod limits;
mod shape;
mod space;
mod text;

use std::cell::OnceCell;

pub(crate) use arrays::Array;
pub(crate) use condition::Condition;
pub use dependence::{Dependence, DependenceKind, Distance, Pairs};
pub(crate) use extent::Extent;
pub use extent::Level;
use laminir::prelude::*;
use laminir_presburger::{Answer, Budget, Linear, Polyhedron, Unknown};
pub(crate) use limits::{limits_around, size_parameters};
pub(crate) use space::Space;

use crate::place::Stretch;
use crate::recurrence::MAX_DEPTH;
use crate::{Aliases, CallFacts, Polynomial, Recurrences, Touch};

/// The analyses of one body. They do their work on demand, and are right until the body changes.
#[non_exhaustive]
pub struct LoopAnalysis<'a> {
    /// Its integers.
    pub values: Recurrences<'a>,
    /// Its memory.
    pub aliases: Aliases<'a>,
}

impl<'a> LoopAnalysis<'a> {
    /// Those of `body`, which is in the module that `facts` are about.
    pub fn new(body: &'a Body, facts: &'a CallFacts) -> Self {
        Self {
            values: Recurrences::new(body),
            aliases: Aliases::new(body, facts),
        }
    }

    /// The accesses of `ops`, which are in one block, as they run once. Only what is proved is
    /// used.
    pub fn nest(&self, ops: &[Op]) -> Answer<Nest<'_>> {
        Nest::new(
            Extent::new(&self.values, ops.to_vec(), None, false),
            &self.aliases,
        )
    }

    /// As [`nest`](Self::nest), but flat arrays get a shape even if that [needs](Nest::needs) a
    /// run-time check.
    pub(crate) fn hopeful_nest(&self, ops: &[Op]) -> Answer<Nest<'_>> {
        Nest::new(
            Extent::new(&self.values, ops.to_vec(), None, true),
            &self.aliases,
        )
    }
}

/// One way in which an op touches memory, under one list of conditions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Access {
    /// The op.
    pub op: Op,
    /// What it does.
    pub touch: Touch,
    /// The loops of the nest that are around it, from the outside in.
    pub levels: Vec<Level>,
    /// When it may run: values of the parameters, and then of the levels.
    pub domain: Polyhedron,
    /// Whether it does run then, and touches just the elements that are known.
    pub is_exact: bool,
    pub(crate) conditions: Vec<Condition>,
    pub(crate) array: Option<usize>,
    /// Each is affine, or unknown.
    pub(crate) subscripts: Vec<Option<Stretch>>,
    /// The subscripts before delinearization.
    pub(crate) flat: Vec<Option<Stretch>>,
}

/// The accesses of some ops. Whatever those do not change, such as the counter of a loop around
/// them, is a parameter.
pub struct Nest<'a> {
    pub(crate) extent: Extent<'a>,
    pub(crate) aliases: &'a Aliases<'a>,
    pub(crate) space: Space,
    pub(crate) arrays: Vec<Array>,
    pub(crate) accesses: Vec<Access>,
    needs: Vec<Polynomial>,
    budget: Budget,
    dependences: OnceCell<Answer<Vec<Dependence>>>,
}

/// The work that the questions about one nest may do.
const BUDGET: u64 = 4_000_000;
impl<'a> Nest<'a> {
    pub(crate) fn new(extent: Extent<'a>, aliases: &'a Aliases<'a>) -> Answer<Self> {
        let mut nest = Self {
            extent,
            aliases,
            space: Default::default(),
            arrays: Default::default(),
            accesses: Default::default(),
            needs: Default::default(),
            budget: Budget::new(BUDGET),
            dependences: Default::default(),
        };
        if nest.has_too_many_counters() {
            return Err(Unknown::OutOfBudget);
        }
        nest.find_accesses()?;
        nest.find_arrays();
        nest.declare_parameters();
        nest.find_domains();
        Ok(nest)
    }

    /// Whether one op in or around the nest has more counters than the analysis takes.
    fn has_too_many_counters(&self) -> bool {
        let body = self.extent.values.body();
        let ops = &self.extent.ops;
        let inside = ops.iter().flat_map(|&op| body.walk(op));
        let around = ops.iter().take(1).flat_map(|&op| body.ancestors(op));
        inside
            .chain(around)
            .filter(|&op| !body.regions(op).is_empty())
            .filter_map(|op| body.interface::<dyn LoopLike>(op))
            .any(|looping| looping.counters(body).len() > MAX_DEPTH)
    }

    /// Lists each touch of memory, once for each case of the conditions around it.
    fn find_accesses(&mut self) -> Answer<()> {
        let body = self.extent.values.body();
        let aliases = self.aliases;
        for (op, touch) in self
            .extent
            .ops
            .iter()
            .flat_map(|&op| aliases.all_touches(op))
        {
            let block = body
                .block_of(op)
                .filter(|_| body.ancestors(op).nth(MAX_DEPTH).is_none());
            let around = self.extent.enclosure(block.ok_or(Unknown::OutOfBudget)?);
            self.budget.spend(100 * around.cases.all.len())?;
            self.accesses
                .extend(around.cases.all.iter().map(|conditions| Access {
                    op,
                    touch,
                    levels: around.levels.clone(),
                    domain: Polyhedron::universe(0),
                    is_exact: around.cases.is_exact,
                    conditions: conditions.clone(),
                    array: None,
                    subscripts: Vec::new(),
                    flat: Vec::new(),
                }));
        }
        Ok(())
    }

    fn declare_parameters(&mut self) {
        for access in &self.accesses {
            for condition in &access.conditions {
                self.space.declare(&self.extent, &condition.polynomial);
            }
            for stretch in access.subscripts.iter().flatten() {
                self.space.declare(&self.extent, &stretch.start);
            }
        }
        for need in &self.needs {
            self.space.declare(&self.extent, need);
        }
    }

    /// Must follow any addition to the space.
    pub(crate) fn find_domains(&mut self) {
        for index in 0..self.accesses.len() {
            self.accesses[index].domain = self.domain(
                &self.accesses[index].levels,
                &self.accesses[index].conditions,
            );
        }
    }

    pub(crate) fn domain(&self, levels: &[Level], conditions: &[Condition]) -> Polyhedron {
        let needs = self.needs.iter().cloned().map(Condition::non_negative);
        self.space.polyhedron(
            &self.extent,
            levels,
            &conditions.iter().cloned().chain(needs).collect::<Vec<_>>(),
        )
    }

    /// The accesses, in the order of the text.
    pub fn accesses(&self) -> &[Access] {
        &self.accesses
    }

    /// What must be at least zero, before the ops run, for the shapes to hold.
    pub(crate) fn needs(&self) -> &[Polynomial] {
        &self.needs
    }

    /// The number of parameters.
    pub fn parameters(&self) -> usize {
        self.space.len()
    }

    /// `polynomial` in the variables of the parameters, if it is a sum of those.
    pub(crate) fn in_parameters(&self, polynomial: &Polynomial) -> Option<Linear> {
        let add = |sum: Linear, (monomial, factor): (&[_], i64)| match monomial {
            [] => Some(sum + factor),
            _ => Some(
                sum + Linear::variable(
                    self.space
                        .parameters
                        .iter()
                        .position(|parameter| parameter == monomial)?,
                ) * factor,
            ),
        };
        polynomial
            .terms()
            .try_fold(0.into(), add)
            .filter(|_| polynomial.denominator() == 1)
    }

    /// What is left for further questions about the nest.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Subscript number `dimension` of `access`, after views and delinearization, if it is known.
    pub fn subscript<'b>(&self, access: &'b Access, dimension: usize) -> Option<&'b Polynomial> {
        Some(&access.subscripts.get(dimension)?.as_ref()?.start)
    }

    /// The memref that the subscripts of `access` refer to, and their number.
    pub fn array(&self, access: &Access) -> Option<(Value, usize)> {
        Some((self.arrays[access.array?].base, access.subscripts.len()))
    }
}
