//! Which iterations of two accesses touch the same memory.

use laminir::prelude::*;
use laminir_presburger::{Answer, Budget, Linear, Optimum, Polyhedron, Relation};

use super::{Access, Nest};

/// Pairs of iterations: values of the parameters, of the levels of a source, and of those of a
/// target.
#[derive(Clone, Debug)]
pub struct Pairs {
    pub(crate) set: Polyhedron,
    parameters: usize,
    source_levels: usize,
}

/// The least and the greatest difference of a counter between a source and its target. `None` is no
/// limit.
pub type Distance = (Option<i64>, Option<i64>);

impl Pairs {
    /// The variable of a level of the source.
    pub fn source(&self, level: usize) -> Linear {
        Linear::variable(self.parameters + level)
    }

    /// The variable of a level of the target.
    pub fn target(&self, level: usize) -> Linear {
        Linear::variable(self.parameters + self.source_levels + level)
    }

    /// An expression of the parameters and the levels of the target, in the variables of the pairs.
    /// One of the source needs no change.
    pub fn of_target(&self, expression: &Linear) -> Linear {
        expression.renamed(|at| {
            if at < self.parameters {
                at
            } else {
                at + self.source_levels
            }
        })
    }

    /// How far the target is ahead of the source at a level that both have.
    pub fn lead(&self, level: usize) -> Linear {
        self.target(level) - self.source(level)
    }

    /// Those where `expression == 0`.
    pub fn with_zero(&self, expression: Linear) -> Self {
        Self {
            set: self.set.clone().with_zero(expression),
            ..*self
        }
    }

    /// Those where `expression >= 0`.
    pub fn with_non_negative(&self, expression: Linear) -> Self {
        Self {
            set: self.set.clone().with_non_negative(expression),
            ..*self
        }
    }

    /// The same pairs, with each target as the source.
    pub(crate) fn reversed(&self) -> Self {
        let all = self.set.variables();
        let first_of_target = self.parameters + self.source_levels;
        let target_levels = all - first_of_target;
        let place = |at| match at {
            _ if at < self.parameters => Some(at),
            _ if at < first_of_target => Some(at + target_levels),
            _ => Some(at - self.source_levels),
        };
        Self {
            set: self.set.rearranged(all, place),
            parameters: self.parameters,
            source_levels: target_levels,
        }
    }

    /// Whether there is any. It says yes if it cannot tell.
    pub fn may_exist(&self, budget: &Budget) -> bool {
        self.set.is_empty(budget) != Ok(true)
    }

    /// Whether `expression` may be below zero for any.
    pub fn may_be_negative(&self, expression: &Linear, budget: &Budget) -> bool {
        self.set.implies(expression, budget) != Ok(true)
    }

    /// The range of `expression`. A limit that cannot be found is `None`.
    pub fn range(&self, expression: &Linear, budget: &Budget) -> Distance {
        let limit = |found: Answer<Optimum>| found.ok()?.reached();
        (
            limit(self.set.minimum(expression, budget)),
            limit(self.set.maximum(expression, budget)),
        )
    }

    /// The same as a relation from iterations of the source to those of the target.
    pub fn relation(&self) -> Relation {
        let all = self.set.variables();
        let levels = self.set.variables() - self.parameters;
        let pairs = self.set.rearranged(all, |at| {
            Some(at.checked_sub(self.parameters).unwrap_or(levels + at))
        });
        Relation::new(self.source_levels, levels - self.source_levels, pairs)
    }
}

/// What the two ends of a [`Dependence`] do.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum DependenceKind {
    /// A write, then a read.
    Flow,
    /// A read, then a write.
    Anti,
    /// Two writes.
    Output,
}

/// Pairs of iterations that must stay in their order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dependence {
    /// The earlier one's place among the [accesses](Nest::accesses).
    pub source: usize,
    /// The later one's.
    pub target: usize,
    /// What they do.
    pub kind: DependenceKind,
    /// The number of levels that are around both.
    pub common: usize,
    /// The first level at which they differ. It is `common` if they differ at none.
    pub level: usize,
    /// The iterations.
    pub pairs: Pairs,
    /// If not, some of the pairs may be independent after all.
    pub is_exact: bool,
}

impl Dependence {
    /// The distance vector, whose signs are the direction vector.
    pub fn distances(&self, budget: &Budget) -> Vec<Distance> {
        (0..self.common)
            .map(|level| self.pairs.range(&self.pairs.lead(level), budget))
            .collect()
    }
}

impl Nest<'_> {
    /// All the dependences through memory. Those through values, such as what a loop carries, are
    /// not among them.
    pub fn dependences(&self) -> Answer<&[Dependence]> {
        self.dependences
            .get_or_init(|| self.find_dependences())
            .as_deref()
            .map_err(|&unknown| unknown)
    }

    /// The dependences that the loop `head` carries.
    pub fn carried_by(&self, head: LoopHead) -> Answer<impl Iterator<Item = &Dependence>> {
        let is_carried = move |dependence: &&Dependence| {
            dependence.level < dependence.common
                && self.accesses[dependence.source].levels[dependence.level].head == head
        };
        Ok(self.dependences()?.iter().filter(is_carried))
    }

    /// The iterations, in any order, in which two accesses may touch the same memory. `None` if it
    /// is plain that they never do.
    pub fn overlaps(&self, source: &Access, target: &Access) -> Option<Pairs> {
        require(
            self.aliases
                .may_meet(source.touch.memory, target.touch.memory),
        )?;
        let is_fixed = source
            .array
            .is_some_and(|array| self.arrays[array].depth == 0);
        Some(self.pairs(source, target, is_fixed))
    }

    /// All pairs of iterations, or those with equal subscripts if both use one array.
    pub(crate) fn pairs(&self, source: &Access, target: &Access, by_subscripts: bool) -> Pairs {
        let mut pairs = Pairs::product(self.parameters(), &source.domain, &target.domain);
        if by_subscripts && source.array == target.array {
            for (a, b) in source.subscripts.iter().zip(&target.subscripts) {
                let (Some(a), Some(b)) = (a, b) else { continue };
                let set = &mut pairs.set;
                let first = self.space.linear(
                    &self.extent,
                    &a.start,
                    &self.space.numbering(&source.levels, 0),
                    set,
                );
                let theirs = self.space.numbering(&target.levels, source.levels.len());
                let gap = self.space.linear(&self.extent, &b.start, &theirs, set) - first;
                if (a.length, b.length) == (1, 1) {
                    set.require_zero(gap);
                } else {
                    set.require_non_negative(&gap + (b.length - 1));
                    set.require_non_negative(-gap + (a.length - 1));
                }
            }
        }
        pairs
    }

    fn find_dependences(&self) -> Answer<Vec<Dependence>> {
        let mut all = Vec::new();
        for (from, source) in self.accesses.iter().enumerate() {
            self.budget.spend(self.accesses.len() / 4)?;
            for (to, target) in self.accesses.iter().enumerate() {
                if (source.touch.is_write || target.touch.is_write)
                    && self
                        .aliases
                        .may_meet(source.touch.memory, target.touch.memory)
                {
                    all.extend(self.between(from, to)?);
                }
            }
        }
        Ok(all)
    }

    /// The dependences from one access to another, if they may touch the same memory and one
    /// writes.
    pub(crate) fn between(&self, from: usize, to: usize) -> Answer<Vec<Dependence>> {
        let source = &self.accesses[from];
        let target = &self.accesses[to];
        let mut all = Vec::new();
        let kind = match (source.touch.is_write, target.touch.is_write) {
            (true, false) => DependenceKind::Flow,
            (false, _) => DependenceKind::Anti,
            (true, true) => DependenceKind::Output,
        };
        let common = source
            .levels
            .iter()
            .zip(&target.levels)
            .take_while(|(a, b)| a == b)
            .count();
        let array = source
            .array
            .filter(|_| source.array == target.array)
            .map(|array| &self.arrays[array]);

        // The loops around an allocation carry nothing, since each iteration has its own.
        let first = array
            .filter(|array| array.is_fresh)
            .map_or(0, |array| array.depth.min(common));
        // After the common loops comes the level of dependences within one iteration.
        let has_inner_level = may_precede(self.extent.values.body(), source.op, target.op);

        for level in first..common + usize::from(has_inner_level) {
            // Building the pairs takes about as long as this many steps.
            self.budget.spend(60)?;
            let is_one_memref = array.is_some_and(|array| array.depth <= level);
            let mut pairs = self.pairs(source, target, is_one_memref);
            for outer in 0..level {
                pairs.set.require_zero(pairs.lead(outer));
            }
            if level < common {
                pairs.set.require_non_negative(pairs.lead(level) - 1);
            }
            if !pairs.set.is_empty(&self.budget)? {
                let is_exact = is_one_memref && source.is_exact && target.is_exact;
                all.push(Dependence {
                    source: from,
                    target: to,
                    kind,
                    common,
                    level,
                    pairs,
                    is_exact,
                });
            }
        }
        Ok(all)
    }
}

impl Pairs {
    /// All pairs of a point of `source` and one of `target`, whose first variables are the same
    /// parameters.
    pub(crate) fn product(parameters: usize, source: &Polyhedron, target: &Polyhedron) -> Self {
        let source_levels = source.variables() - parameters;
        let mut set = source.rearranged(source_levels + target.variables(), Some);
        set.require_within(target, |at| {
            Linear::variable(if at < parameters {
                at
            } else {
                at + source_levels
            })
        });
        Self {
            set,
            parameters,
            source_levels,
        }
    }
}

/// Whether `first` may run before `second` in one iteration of all the loops around both.
pub(crate) fn may_precede(body: &Body, first: Op, second: Op) -> bool {
    let path = |op| body.ancestors(op).collect::<Vec<_>>();
    let ours = path(first);
    let theirs = path(second);
    match ours
        .iter()
        .rev()
        .zip(theirs.iter().rev())
        .find(|(a, b)| a != b)
    {
        None => first != second,
        Some((&a, &b)) if body.block_of(a) == body.block_of(b) => body.is_before(a, b),
        Some((&a, &b)) => {
            body.parent_region(a) == body.parent_region(b)
                || !body.parent_op(a).is_some_and(|op| body.is_conditional(op))
        }
    }
}
