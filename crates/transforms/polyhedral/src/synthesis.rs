//! Builds affine ops from polynomials.

use foldhash::HashMap;
use laminir::prelude::*;
use laminir::{AffineExprKind, Constraint};
use laminir_affine::{self as affine, Applied, Inputs};
use laminir_arith as arith;

use crate::nest::Extent;
use crate::{Atom, AtomKind, Polynomial};

/// Makes the expressions of polynomials, and computes the symbols that they need when they are
/// first used.
///
/// The dimensions and symbols of its expressions are numbered by its own tables, until they are
/// [applied](Self::applied).
pub(crate) struct Synthesis {
    kinds: Vec<AtomKind>,
    /// The op at the top level of the affine scope that symbols go before.
    pub anchor: Op,
    /// What each atom stands for. Any other counter is a dimension.
    pub bindings: HashMap<Atom, AffineExpr>,
    inputs: [Vec<Value>; 2],
    hoisted: Mapping,
}

/// The op at the top level of the body's affine scope that holds `op`, unless something in between
/// is a barrier.
pub(crate) fn anchor_of(body: &Body, op: Op) -> Option<Op> {
    let path: Vec<Op> = body
        .ancestors(op)
        .take_while(|&around| around != body.root())
        .collect();
    let is_transparent = |&around: &Op| {
        body.implements::<dyn RegionFlow>(around) || body.implements::<dyn LoopLike>(around)
    };
    let is_scope = body.implements::<dyn AffineScope>(body.root())
        && body.is_ordered(body.parent_region(*path.last()?)?);
    (is_scope && path[1..].iter().all(is_transparent)).then(|| path[path.len() - 1])
}

pub(crate) fn is_affine_counter(body: &Body, value: Value) -> bool {
    let Definition::Argument(block, at) = body.definition(value) else {
        return false;
    };
    body.block_owner(block)
        .is_some_and(|op| body.is::<affine::Parallel>(op) || body.is::<affine::For>(op) && at == 0)
}

/// Whether [`Synthesis`] can make `polynomial`, in ops that `top` spans at the top level of their
/// affine scope.
pub(crate) fn is_expressible(
    top: &Extent,
    polynomial: &Polynomial,
    is_counter: &dyn Fn(Value) -> bool,
) -> bool {
    let is_symbol = |atom| {
        let is_number = |value| {
            top.values
                .body()
                .type_of(value)
                .width()
                .is_some_and(|width| width <= 64)
        };
        top.is_parameter(atom)
            && !top.values.any_leaf(
                atom,
                &|leaf| !matches!(*leaf, AtomKind::Value(value) if is_number(value)),
            )
    };
    let is_dimension = |atom| match top.values.kind(atom) {
        AtomKind::Value(value) => is_counter(value),
        AtomKind::Quotient(inner, _) | AtomKind::Group(inner) => {
            is_expressible(top, &inner, is_counter)
        }
        AtomKind::Trips(_) | AtomKind::Clamp(_) => false,
    };
    let is_term = |monomial: &[Atom]| match monomial
        .iter()
        .filter(|&&atom| !is_symbol(atom))
        .collect::<Vec<_>>()[..]
    {
        [] => true,
        [&only] => is_dimension(only),
        _ => false,
    };
    polynomial.denominator() == 1 && polynomial.terms().all(|term| is_term(term.0))
}

impl Synthesis {
    /// `kinds` are those of the atoms, by number.
    pub fn new(kinds: Vec<AtomKind>, anchor: Op) -> Self {
        Self {
            kinds,
            anchor,
            bindings: Default::default(),
            inputs: Default::default(),
            hoisted: Default::default(),
        }
    }

    /// Goes on with the atoms of another analysis. The expressions that it has made stay right.
    pub fn renumber(&mut self, kinds: Vec<AtomKind>) {
        self.kinds = kinds;
        self.bindings.clear();
    }

    pub fn dimension(&mut self, value: Value) -> AffineExpr {
        AffineExpr::dim(number(&mut self.inputs[0], value))
    }

    pub fn symbol(&mut self, value: Value) -> AffineExpr {
        AffineExpr::symbol(number(&mut self.inputs[1], value))
    }

    /// The values of its dimensions and of its symbols.
    pub fn inputs(&self) -> &[Vec<Value>; 2] {
        &self.inputs
    }

    /// The value of `leaf`, if that is one of its dimensions or symbols.
    pub fn value_of(&self, leaf: &AffineExpr) -> Option<Value> {
        match leaf.kind() {
            AffineExprKind::Dim(at) => Some(self.inputs[0][at as usize]),
            AffineExprKind::Symbol(at) => Some(self.inputs[1][at as usize]),
            _ => None,
        }
    }

    /// Makes a dimension or a symbol stand for `value`, in the expressions that were made before
    /// too.
    pub fn rebind(&mut self, leaf: &AffineExpr, value: Value) {
        match leaf.kind() {
            AffineExprKind::Dim(at) => self.inputs[0][at as usize] = value,
            AffineExprKind::Symbol(at) => self.inputs[1][at as usize] = value,
            _ => panic!("{leaf} is no dimension or symbol"),
        }
    }

    /// `polynomial` must be [expressible](is_expressible).
    pub fn expr(&mut self, rw: &mut Rewriter, polynomial: &Polynomial) -> AffineExpr {
        let mut sum = AffineExpr::constant(0);
        for (monomial, factor) in polynomial.terms() {
            let product = monomial
                .iter()
                .fold(AffineExpr::constant(1), |product, &atom| {
                    product * self.atom(rw, atom)
                });
            sum = sum + product * factor;
        }
        sum
    }

    fn atom(&mut self, rw: &mut Rewriter, atom: Atom) -> AffineExpr {
        if let Some(bound) = self.bindings.get(&atom) {
            return bound.clone();
        }
        let symbol = match self.kinds[atom.number()].clone() {
            AtomKind::Value(value) if is_affine_counter(rw, value) => return self.dimension(value),
            AtomKind::Quotient(inner, divisor) => return self.expr(rw, &inner).floor_div(divisor),
            AtomKind::Group(inner) => return self.expr(rw, &inner),
            AtomKind::Value(value) => {
                let value = self.hoist(rw, value);
                let cast = |rw: &mut Rewriter| rw.folded(arith::IndexCast::new(value, Type::INDEX));
                let is_cast = |&op: &Op| {
                    rw.is::<arith::IndexCast>(op)
                        && rw.block_of(op) == rw.block_of(self.anchor)
                        && rw.is_before(op, self.anchor)
                };
                let known = if rw.type_of(value) == Type::INDEX {
                    Some(value)
                } else {
                    rw.users(value)
                        .take(16)
                        .find(is_cast)
                        .map(|op| rw.result(op))
                };
                known.unwrap_or_else(|| rw.at(InsertPoint::Before(self.anchor), cast))
            }
            AtomKind::Clamp(inner) => {
                let inner = self.expr(rw, &inner);
                let Applied { map, operands } = self.applied(&[inner, 0.into()]);
                rw.at(InsertPoint::Before(self.anchor), |rw| {
                    rw.value(affine::Max::new(&map, &operands))
                })
            }
            AtomKind::Trips(_) => unreachable!("a count of trips is not expressible"),
        };
        let symbol = self.symbol(symbol);
        self.bindings.insert(atom, symbol.clone());
        symbol
    }

    /// `value`, which does not change in the ops from the anchor on, as it is before them.
    pub fn hoist(&mut self, rw: &mut Rewriter, value: Value) -> Value {
        let is_ready = |op| {
            rw.parent_op(op) == Some(rw.root())
                && (rw.block_of(op) != rw.block_of(self.anchor) || rw.is_before(op, self.anchor))
        };
        if let Some(op) = rw
            .defining_op(value)
            .filter(|&op| !is_ready(op) && self.hoisted.get(value) == value)
        {
            for operand in rw.operands(op).to_vec() {
                self.hoist(rw, operand);
            }
            rw.at(InsertPoint::Before(self.anchor), |rw| {
                rw.clone_op(None, op, &mut self.hoisted)
            });
        }
        self.hoisted.get(value)
    }

    /// A map with these results, over just the values that they use.
    pub fn applied(&self, results: &[AffineExpr]) -> Applied {
        let mut inputs = Inputs::default();
        let mut leaf = |leaf: &AffineExpr| match leaf.kind() {
            AffineExprKind::Dim(at) => inputs.leaf(self.inputs[0][at as usize], false),
            AffineExprKind::Symbol(at) => inputs.leaf(self.inputs[1][at as usize], true),
            _ => leaf.clone(),
        };
        let results: Vec<_> = results
            .iter()
            .map(|result| result.map_leaves(&mut leaf))
            .collect();
        inputs.finish(results)
    }

    pub fn map(&mut self, rw: &mut Rewriter, results: &[Polynomial]) -> Applied {
        let results: Vec<_> = results.iter().map(|result| self.expr(rw, result)).collect();
        self.applied(&results)
    }

    /// Computes `expr` as a value of the integer type `ty`.
    pub fn value(&self, rw: &mut Rewriter, expr: AffineExpr, ty: Type) -> Value {
        let Applied { map, operands } = self.applied(&[expr]);
        let index = rw.folded(affine::Apply::new(&map, &operands));
        if ty == Type::INDEX {
            index
        } else {
            rw.folded(arith::IndexCast::new(index, ty))
        }
    }

    /// Computes `polynomial` modulo the range of the integer type `ty`. An affine expression may
    /// not wrap, so this takes `arith` ops. `polynomial` must be [expressible](is_expressible).
    pub fn wrapping_value(
        &mut self,
        rw: &mut Rewriter,
        polynomial: &Polynomial,
        ty: Type,
    ) -> Value {
        let mut sum = rw.index(0);
        for (monomial, factor) in polynomial.terms() {
            let mut product = rw.index(factor);
            for &atom in monomial {
                let value = if let AtomKind::Group(inner) = self.kinds[atom.number()].clone() {
                    self.wrapping_value(rw, &inner, Type::INDEX)
                } else {
                    let expr = self.atom(rw, atom);
                    self.value(rw, expr, Type::INDEX)
                };
                product = rw.folded(arith::MulI::new(value, product));
            }
            sum = rw.folded(arith::AddI::new(product, sum));
        }
        if ty == Type::INDEX {
            sum
        } else {
            rw.folded(arith::IndexCast::new(sum, ty))
        }
    }

    /// Builds an `affine.if`, without blocks.
    pub fn branch(&self, rw: &mut Rewriter, tests: &[Constraint], types: &[Type]) -> Op {
        let Applied { map, operands } = self.applied(
            &tests
                .iter()
                .map(|test| test.expr.clone())
                .collect::<Vec<_>>(),
        );
        let tests = map
            .results()
            .iter()
            .zip(tests)
            .map(|(expr, test)| Constraint {
                expr: expr.clone(),
                ..*test
            });
        rw.build(affine::If::new(
            &IntegerSet::new(map.num_dims(), map.num_symbols(), tests),
            &operands,
            types,
        ))
    }
}

/// An `affine.parallel` without reductions, whose lower and upper bounds come in groups of these
/// sizes.
pub(crate) fn parallel_loop(
    bounds: [Applied; 2],
    groups: [Vec<usize>; 2],
    steps: Vec<i64>,
) -> NewOp<affine::Parallel> {
    let [lower, upper] = bounds;
    let [lower_groups, upper_groups] = groups;
    let operands = [lower.operands, upper.operands].concat();
    affine::Parallel::new(
        Vec::new(),
        &lower.map,
        lower_groups,
        &upper.map,
        upper_groups,
        steps,
        &operands,
        &[],
    )
}

fn number(values: &mut Vec<Value>, value: Value) -> u32 {
    let position = values
        .iter()
        .rposition(|&known| known == value)
        .unwrap_or(values.len());
    values.extend((position == values.len()).then_some(value));
    position as u32
}

/// Erases the ops without effects or regions, in `scope`, whose results nothing needs.
pub(crate) fn sweep(rw: &mut Rewriter, scope: Op) {
    erase_dead(rw, rw.walk(scope).collect());
}

/// Erases the ops without effects or regions that compute `values`, as far as nothing needs them.
pub(crate) fn erase_unused(rw: &mut Rewriter, values: Vec<Value>) {
    let ops = values
        .into_iter()
        .filter(|&value| rw.contains_value(value))
        .filter_map(|value| rw.defining_op(value));
    erase_dead(rw, ops.collect());
}

fn erase_dead(rw: &mut Rewriter, mut pending: Vec<Op>) {
    while let Some(op) = pending.pop() {
        if rw.contains(op) && rw.regions(op).is_empty() && rw.is_effect_free(op) && rw.is_dead(op) {
            pending.extend(
                rw.operands(op)
                    .iter()
                    .filter_map(|&operand| rw.defining_op(operand)),
            );
            rw.erase(op);
        }
    }
}

/// Gives the new op `op` these discardable attributes. Of two with one name, the later counts.
pub(crate) fn set_attributes(rw: &mut Rewriter, op: Op, attributes: &[NamedAttribute]) {
    if !attributes.is_empty() {
        rw.update(op, rw.blueprint(op).with_attributes(attributes));
    }
}

/// How often a loop over `index` with these bounds and this positive step runs, as an unsigned
/// number.
pub(crate) fn count_trips(rw: &mut Rewriter, [lower, upper, step]: [Value; 3]) -> Value {
    let end = rw.folded(arith::MaxSI::new(upper, lower));
    let span = rw.folded(arith::SubI::new(end, lower));
    rw.folded(arith::CeilDivUI::new(span, step))
}
