//! The part of a body that is analyzed, and the conditions under which each of its blocks runs.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use laminir::{AffineOp, Constraint, Counter};
use laminir_affine as affine;
use laminir_arith::{self as arith, IntPredicate};
use laminir_cf as cf;
use laminir_scf as scf;

use super::condition::{Cases, Condition};
use crate::{Atom, AtomKind, Polynomial, Recurrences};

/// One dimension of the iterations of a nest. A loop with several counters has several.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Level {
    /// The loop.
    pub head: LoopHead,
    /// Its counter if that has a constant step, and otherwise the number of its trips.
    pub atom: Atom,
}

/// What is around a block.
#[derive(Clone)]
pub(crate) struct Enclosure {
    /// The loops of the scope, from the outside in.
    pub levels: Vec<Level>,
    /// When it runs, given what is known outside the scope too.
    pub cases: Cases,
}

/// Some ops, which are analyzed as they run once. What they do not change is a parameter.
pub(crate) struct Extent<'a> {
    pub values: &'a Recurrences<'a>,
    pub ops: Vec<Op>,
    members: HashSet<Op>,
    /// The loop of branches that the ops make up, if they do.
    cycle: Option<LoopHead>,
    outer_loops: Vec<LoopHead>,
    /// Whether shapes may rest on a run-time check.
    pub is_hopeful: bool,
    /// Whether a run-time check will see that a memref's strides give each element one subscript.
    pub trusts_strides: &'a dyn Fn(Value) -> bool,
    enclosures: RefCell<HashMap<Block, Rc<Enclosure>>>,
    invariants: RefCell<HashMap<Value, bool>>,
}

type Sides<'a> = &'a dyn Fn(Value) -> Option<Polynomial>;

/// How many ops, or dominating blocks, are looked through.
const REACH: usize = 24;

impl<'a> Extent<'a> {
    pub fn new(
        values: &'a Recurrences<'a>,
        ops: Vec<Op>,
        cycle: Option<LoopHead>,
        is_hopeful: bool,
    ) -> Self {
        let home = match cycle {
            Some(LoopHead::Block(header)) => Some(header),
            _ => ops.first().and_then(|&op| values.body().block_of(op)),
        };
        let mut outer_loops = home.map_or(Vec::new(), |block| values.loops_around(block));
        outer_loops.retain(|&head| Some(head) != cycle);
        let members = ops.iter().copied().collect();

        Self {
            values,
            ops,
            members,
            cycle,
            outer_loops,
            is_hopeful,
            trusts_strides: &|_| false,
            enclosures: Default::default(),
            invariants: Default::default(),
        }
    }

    fn holds_op(&self, op: Op) -> bool {
        self.values
            .body()
            .ancestors(op)
            .any(|op| self.members.contains(&op))
    }

    pub fn holds_block(&self, block: Block) -> bool {
        self.values
            .body()
            .block_owner(block)
            .is_some_and(|op| self.holds_op(op))
            || self
                .cycle
                .is_some_and(|head| self.values.loops_around(block).contains(&head))
    }

    pub fn defines(&self, value: Value) -> bool {
        match self.values.body().definition(value) {
            Definition::Result(op, _) => self.holds_op(op),
            Definition::Argument(block, _) => self.holds_block(block),
        }
    }

    /// Whether `value` is there, or could be computed, before the ops run.
    pub fn is_invariant(&self, value: Value) -> bool {
        self.is_invariant_within(value, REACH)
    }

    fn is_invariant_within(&self, value: Value, reach: usize) -> bool {
        if let Some(&known) = self.invariants.borrow().get(&value) {
            return known;
        }
        let body = self.values.body();
        let is_recomputable = |op| {
            (reach > 0
                && body.regions(op).is_empty()
                && body.is_effect_free(op)
                && body.is_speculatable(op))
                && body
                    .operands(op)
                    .iter()
                    .all(|&operand| self.is_invariant_within(operand, reach - 1))
        };
        let answer = !self.defines(value) || body.defining_op(value).is_some_and(is_recomputable);
        self.invariants.borrow_mut().insert(value, answer);
        answer
    }

    pub fn is_parameter(&self, atom: Atom) -> bool {
        !self.values.any_leaf(atom, &|leaf| match *leaf {
            AtomKind::Value(value) => !self.is_invariant(value),
            AtomKind::Trips(LoopHead::Op(op)) => self.holds_op(op),
            AtomKind::Trips(LoopHead::Block(header)) => self.holds_block(header),
            _ => true,
        })
    }

    /// Whether `polynomial` is a sum of parameters, multiples of these levels, and quotients of
    /// such sums.
    pub fn is_affine(&self, polynomial: &Polynomial, levels: &[Level]) -> bool {
        polynomial.denominator() == 1
            && polynomial.terms().all(|(monomial, _)| match *monomial {
                _ if monomial.iter().all(|&atom| self.is_parameter(atom)) => true,
                [atom] => match self.values.kind(atom) {
                    AtomKind::Quotient(inner, _) | AtomKind::Group(inner) => {
                        self.is_affine(&inner, levels)
                    }
                    _ => levels.iter().any(|level| level.atom == atom),
                },
                _ => false,
            })
    }

    pub fn enclosure(&self, block: Block) -> Rc<Enclosure> {
        let body = self.values.body();
        let outward = std::iter::successors(Some(block), |&block| {
            body.block_of(body.block_owner(block)?)
        });
        let blocks: Vec<Block> = outward.collect();
        let mut around = Rc::new(Enclosure {
            levels: Vec::new(),
            cases: Cases::always(),
        });
        for &block in blocks.iter().rev() {
            let known = self.enclosures.borrow().get(&block).cloned();
            around = known.unwrap_or_else(|| Rc::new(self.enter(block, &around)));
            self.enclosures.borrow_mut().insert(block, around.clone());
        }
        around
    }

    fn enter(&self, block: Block, around: &Enclosure) -> Enclosure {
        let values = self.values;
        let body = self.values.body();
        let mut levels = around.levels.clone();
        for head in values.loops_around(block).into_iter().rev() {
            if self.outer_loops.contains(&head) || levels.iter().any(|level| level.head == head) {
                continue;
            }
            let trips = values.atom(AtomKind::Trips(head));
            let counters = values.counters(head);
            let new_levels = counters.iter().map(|counter| {
                let atom = values.atom(AtomKind::Value(counter.value));
                if values.of(counter.value) == atom.into() {
                    atom
                } else {
                    trips
                }
            });
            levels.extend(
                new_levels
                    .chain(counters.is_empty().then_some(trips))
                    .map(|atom| Level { head, atom }),
            );
        }
        let mut cases = self.entry_cases(block).and(&self.branch_cases(block));
        cases = cases.retain(|condition| self.is_affine(&condition.polynomial, &levels));
        for level in &levels[around.levels.len()..] {
            if matches!(values.kind(level.atom), AtomKind::Trips(_)) {
                cases = cases.and(&Condition::non_negative(level.atom.into()).into());
            }
        }
        cases.is_exact &= body.previous_block(block).is_none();
        if !self.holds_block(block) {
            cases = cases.into_context();
        }
        Enclosure {
            levels,
            cases: around.cases.and(&cases),
        }
    }

    /// When the op around `block` runs its region.
    pub fn entry_cases(&self, block: Block) -> Cases {
        let values = self.values;
        let body = self.values.body();
        let Some(owner) = body.block_owner(block) else {
            return Cases::always();
        };
        let is_first = body.region_of(block) == body.regions(owner).first().copied();
        let counters = values.counters(LoopHead::Op(owner));

        if let Some(branch) = body.cast::<affine::If>(owner) {
            let test = |constraint: &Constraint| {
                let value = values.of_expr(
                    &constraint.expr,
                    branch.condition.num_dims(),
                    &branch.operands,
                );
                value.map(|polynomial| Condition {
                    polynomial,
                    is_equation: constraint.is_equality,
                })
            };
            let tests: Vec<_> = branch.condition.constraints().iter().map(test).collect();
            if is_first {
                Cases::all_of(tests)
            } else {
                Cases::not_all_of(&tests)
            }
        } else if let Some(branch) = body.cast::<scf::If>(owner) {
            self.truth(branch.condition, is_first, &|value| Some(values.of(value)))
        } else if counters.is_empty() {
            if owner == body.root() || body.is::<scf::ExecuteRegion>(owner) {
                Cases::always()
            } else {
                Cases::unknown()
            }
        } else {
            Cases::all_of(
                counters
                    .iter()
                    .flat_map(|counter| self.counter_conditions(counter)),
            )
        }
    }

    fn counter_conditions(&self, counter: &Counter) -> Vec<Option<Condition>> {
        let values = self.values;
        let value = values.of(counter.value);
        let [lower, upper] = values.bounds(counter);
        let at_least = |a: Option<&Polynomial>, b: Option<&Polynomial>, gap: i64| {
            Some(Condition::non_negative(a?.minus(b?)?.minus(&gap.into())?))
        };
        let mut conditions: Vec<_> = lower
            .iter()
            .map(|bound| at_least(Some(&value), bound.as_ref(), 0))
            .collect();
        conditions.extend(
            upper
                .iter()
                .map(|bound| at_least(bound.as_ref(), Some(&value), 1)),
        );
        let step = values.step(counter);
        match (step.as_constant(), &values.results(&counter.lower)[..]) {
            (Some(1), _) => {}
            (Some(step), [Some(first)]) if !counter.is_unsigned || lower != [None] => {
                let rest = value
                    .minus(first)
                    .and_then(|travelled| values.divide(AffineOp::Mod, &travelled, step));
                conditions.push(rest.map(|polynomial| Condition {
                    polynomial,
                    is_equation: true,
                }));
            }
            _ => conditions.extend([
                None,
                at_least(Some(&step), Some(&0.into()), 1).filter(|_| !counter.is_unsigned),
            ]),
        }
        conditions
    }

    /// What the branches that lead to `block` have tested.
    fn branch_cases(&self, block: Block) -> Cases {
        let body = self.values.body();
        if body.previous_block(block).is_none() {
            return Cases::always();
        }
        let dominance = self.values.dominance();
        let dominators =
            std::iter::successors(Some(block), |&block| dominance.immediate_dominator(block));
        let tested = |block| {
            let [edge] = body.block_uses(block).take(2).collect::<Vec<_>>()[..] else {
                return None;
            };
            Some(self.truth(
                body.cast::<cf::CondBr>(edge.op)?.condition,
                edge.index == 0,
                &|value| Some(self.values.of(value)),
            ))
        };
        dominators
            .take(REACH)
            .filter_map(tested)
            .fold(Cases::always(), |all, cases| all.and(&cases))
    }

    /// When `condition` is `wanted`, if `of` gives the values that it compares.
    pub fn truth(&self, condition: Value, wanted: bool, of: Sides) -> Cases {
        self.truth_within(condition, wanted, of, 4)
    }

    fn truth_within(&self, condition: Value, wanted: bool, of: Sides, depth: u32) -> Cases {
        let body = self.values.body();
        let both = body
            .producer::<arith::AndI>(condition)
            .map(|op| (op.lhs, op.rhs, true));
        let either = || {
            body.producer::<arith::OrI>(condition)
                .map(|op| (op.lhs, op.rhs, false))
        };
        if let Some((lhs, rhs, is_and)) = both.or_else(either).filter(|_| depth > 0) {
            let side = |value, wanted| self.truth_within(value, wanted, of, depth - 1);
            return match wanted == is_and {
                true => side(lhs, wanted).and(&side(rhs, wanted)),
                false => side(lhs, wanted).or(side(lhs, !wanted).and(&side(rhs, wanted))),
            };
        }
        match self.comparison(condition, of) {
            Some((test, is_negated)) if wanted != is_negated => test.into(),
            Some((test, _)) => Cases::not_all_of(&[Some(test)]),
            None => Cases::unknown(),
        }
    }

    /// The test that `condition` makes, and whether it is the opposite of that.
    fn comparison(&self, condition: Value, of: Sides) -> Option<(Condition, bool)> {
        use IntPredicate::*;
        let values = self.values;
        let body = self.values.body();
        let compare = body.producer::<arith::CmpI>(condition)?;
        body.type_of(compare.lhs)
            .width()
            .filter(|&width| width <= 64)?;
        let is_unsigned = matches!(compare.predicate, Ult | Ule | Ugt | Uge);
        let side = |value| of(value).filter(|side| !is_unsigned || values.interval(side).low >= 0);
        let lhs = side(compare.lhs)?;
        let rhs = side(compare.rhs)?;
        let polynomial = if matches!(compare.predicate, Sle | Ule | Sgt | Ugt) {
            rhs.minus(&lhs)?
        } else {
            lhs.minus(&rhs)?
        };
        let is_negated = matches!(compare.predicate, Ne | Slt | Ult | Sgt | Ugt);
        Some((
            Condition {
                polynomial,
                is_equation: matches!(compare.predicate, Eq | Ne),
            },
            is_negated,
        ))
    }
}
