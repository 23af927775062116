//! Integer values as polynomials in the counters of the loops around them.

mod carried;
mod evaluate;
mod polynomial;
mod text;

use std::cell::{Cell, OnceCell, RefCell};

use foldhash::HashMap;
use laminir::{
    Block, Body, Counter, Definition, Dominance, IntRange, LoopBound, LoopHead, LoopLike, Loops, Mixed, Value,
};
pub(crate) use polynomial::quotient;
pub use polynomial::{Atom, Monomial, Polynomial};

use crate::nest::MAX_DEPTH;

/// What an [`Atom`] stands for.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum AtomKind {
    /// The signed value of a parameter, of a loop's counter, or of something that is no polynomial.
    Value(Value),
    /// How many times the loop has gone round. It is used where the loop has no counter with a constant step.
    Trips(LoopHead),
    /// A quotient by a positive number, rounded down.
    Quotient(Polynomial, i64),
    /// A sum of parameters that is kept whole because it is a factor, and so may be the size of a dimension.
    Group(Polynomial),
    /// The greater of this and zero.
    Clamp(Polynomial),
}

/// A value as a polynomial.
#[derive(Clone, Debug)]
struct Evolution {
    polynomial: Polynomial,
    /// If not, the two are only equal modulo the range of the value's type.
    is_exact: bool,
}

/// The least and the greatest value of something.
pub(crate) type Interval = (i128, i128);

/// The scalar evolution of the integers of a body, found on demand.
///
/// Arithmetic on fewer than 64 bits may wrap, unless its flags or the ranges of its operands rule that out. Sums
/// and products of 64 bits are taken not to wrap, as the affine dialect takes them.
pub struct Recurrences<'a> {
    body: &'a Body,
    dominance: OnceCell<Dominance>,
    branch_loops: OnceCell<Loops>,
    atoms: RefCell<(Vec<AtomKind>, HashMap<AtomKind, Atom>)>,
    /// The [`size`](Self::size) of each atom.
    sizes: RefCell<Vec<usize>>,
    intervals: RefCell<HashMap<Atom, Interval>>,
    known: RefCell<HashMap<Value, Evolution>>,
    /// The keys of `known`, in the order that they were added.
    history: RefCell<Vec<Value>>,
    /// How deep the question at hand has gone, and how many more values it may look at.
    depth: Cell<u32>,
    fuel: Cell<u32>,
}

impl<'a> Recurrences<'a> {
    /// An analysis of `body` that has done no work yet.
    pub fn new(body: &'a Body) -> Self {
        let (dominance, branch_loops, atoms, sizes, intervals, known, history, depth, fuel) =
            Default::default();
        Self { body, dominance, branch_loops, atoms, sizes, intervals, known, history, depth, fuel }
    }

    /// The body.
    pub fn body(&self) -> &'a Body {
        self.body
    }

    /// The signed value of `value`, which is an integer. At worst that is an atom for the value itself.
    pub fn of(&self, value: Value) -> Polynomial {
        let evolution = self.evolution(value);
        if evolution.is_exact { evolution.polynomial } else { self.opaque(value).polynomial }
    }

    /// What `value` is modulo the range of its type, if it may wrap.
    pub(crate) fn modulo_width(&self, value: Value) -> Option<Polynomial> {
        Some(self.evolution(value))
            .filter(|evolution| !evolution.is_exact)
            .map(|evolution| evolution.polynomial)
    }

    /// What each atom stands for, by its number.
    pub(crate) fn kinds(&self) -> Vec<AtomKind> {
        self.atoms.borrow().0.clone()
    }

    /// What `atom` stands for.
    pub fn kind(&self, atom: Atom) -> AtomKind {
        self.atoms.borrow().0[atom.0].clone()
    }

    /// The atom that stands for `kind`.
    pub(crate) fn atom(&self, kind: AtomKind) -> Atom {
        let (kinds, numbers) = &mut *self.atoms.borrow_mut();
        *numbers.entry(kind).or_insert_with_key(|kind| {
            let size = match kind {
                AtomKind::Quotient(inner, _) | AtomKind::Group(inner) | AtomKind::Clamp(inner) => {
                    self.size(inner)
                }
                _ => 0,
            };
            self.sizes.borrow_mut().push(size + 1);
            kinds.push(kind.clone());
            Atom(kinds.len() - 1)
        })
    }

    /// The atoms in `polynomial` when those inside others are written out, as every walk over it meets them.
    fn size(&self, polynomial: &Polynomial) -> usize {
        let sizes = self.sizes.borrow();
        polynomial.terms().flat_map(|term| term.0).map(|atom| sizes[atom.0]).sum()
    }

    pub(crate) fn dominance(&self) -> &Dominance {
        self.dominance.get_or_init(|| Dominance::new(self.body))
    }

    fn opaque(&self, value: Value) -> Evolution {
        Evolution { polynomial: self.atom(AtomKind::Value(value)).into(), is_exact: true }
    }

    /// Whether a value or a count of trips in `atom` passes `test`.
    pub(crate) fn any_leaf(&self, atom: Atom, test: &dyn Fn(&AtomKind) -> bool) -> bool {
        match self.kind(atom) {
            AtomKind::Quotient(inner, _) | AtomKind::Group(inner) | AtomKind::Clamp(inner) => {
                inner.atoms().any(|atom| self.any_leaf(atom, test))
            }
            leaf => test(&leaf),
        }
    }

    /// Whether `atom` may change while the loop runs once.
    pub fn varies_in(&self, atom: Atom, head: LoopHead) -> bool {
        self.any_leaf(atom, &|leaf| match *leaf {
            AtomKind::Trips(other) if other == head => true,
            _ => self.home(leaf).is_some_and(|block| self.loops_around(block).contains(&head)),
        })
    }

    /// Whether `atom` may change in any loop.
    pub(crate) fn varies(&self, atom: Atom) -> bool {
        self.any_leaf(atom, &|leaf| {
            matches!(leaf, AtomKind::Trips(_))
                || self.home(leaf).is_some_and(|block| !self.loops_around(block).is_empty())
        })
    }

    fn home(&self, leaf: &AtomKind) -> Option<Block> {
        match *leaf {
            AtomKind::Value(value) => self.body.defining_block(value),
            AtomKind::Trips(LoopHead::Op(op)) => self.body.block_of(op),
            AtomKind::Trips(LoopHead::Block(block)) => Some(block),
            _ => None,
        }
    }

    /// The loops that hold `block`, from the inside out.
    pub(crate) fn loops_around(&self, block: Block) -> Vec<LoopHead> {
        let (body, mut heads) = (self.body, Vec::new());
        for block in std::iter::successors(Some(block), |&block| body.block_of(body.block_owner(block)?)) {
            if body.previous_block(block).is_some() {
                let loops = self.branch_loops.get_or_init(|| Loops::new(body, self.dominance()));
                let around = std::iter::successors(loops.innermost(block), |inner| loops.parent(inner));
                heads.extend(around.map(|around| around.head()));
                break;
            }
            heads.extend(
                body.block_owner(block).filter(|&op| body.implements::<dyn LoopLike>(op)).map(LoopHead::Op),
            );
        }
        heads
    }

    /// The counters of a loop.
    pub(crate) fn counters(&self, head: LoopHead) -> Vec<Counter> {
        let LoopHead::Op(op) = head else { return Vec::new() };
        self.body.interface::<dyn LoopLike>(op).map_or(Vec::new(), |op| op.counters(self.body))
    }

    /// The counter that `value` is, if it is among the first few of its loop. Each search lists all of them.
    pub(crate) fn counter(&self, value: Value) -> Option<Counter> {
        let Definition::Argument(block, ..=MAX_DEPTH) = self.body.definition(value) else { return None };
        self.counters(LoopHead::Op(self.body.block_owner(block)?))
            .into_iter()
            .find(|counter| counter.value == value)
    }

    /// The step of a counter.
    pub(crate) fn step(&self, counter: &Counter) -> Polynomial {
        match counter.step {
            Mixed::Static(step) => step.into(),
            Mixed::Dynamic(value) => self.of(value),
        }
    }

    /// Each result of `bound` that is a polynomial.
    pub(crate) fn results(&self, bound: &LoopBound) -> Vec<Option<Polynomial>> {
        bound
            .map
            .results()
            .iter()
            .map(|result| self.of_expr(result, bound.map.num_dims(), &bound.operands))
            .collect()
    }

    /// The lower and the upper bounds of a counter, with maxima and minima taken apart. One that is no polynomial
    /// is `None`.
    pub(crate) fn bounds(&self, counter: &Counter) -> [Vec<Option<Polynomial>>; 2] {
        let bounds = [(&counter.lower, false), (&counter.upper, true)].map(|(bound, is_min)| {
            self.results(bound)
                .into_iter()
                .flat_map(|result| self.alternatives(result, is_min, 4))
                .collect::<Vec<_>>()
        });
        let is_signed =
            |bound: &Option<Polynomial>| bound.as_ref().is_some_and(|bound| self.interval(bound).0 >= 0);
        let are_plain = !counter.is_unsigned
            || bounds.iter().flatten().all(is_signed) && self.interval(&self.step(counter)).0 > 0;
        if are_plain { bounds } else { [vec![None], vec![None]] }
    }

    /// Bounds on `polynomial`. No loop is taken to go round, and no memref to be as long as, 2^48.
    pub(crate) fn interval(&self, polynomial: &Polynomial) -> Interval {
        let mut sum: Interval = (0, 0);
        for (monomial, factor) in polynomial.terms() {
            let (low, high) =
                monomial.iter().fold((factor.into(), factor.into()), |(low, high): Interval, &atom| {
                    let own = self.atom_interval(atom);
                    let corners =
                        [low, high].map(|a| [own.0, own.1].map(|b| a.saturating_mul(b).clamp(-HUGE, HUGE)));
                    corners
                        .as_flattened()
                        .iter()
                        .fold((HUGE, -HUGE), |all, &corner| (all.0.min(corner), all.1.max(corner)))
                });
            sum = (sum.0 + low, sum.1 + high);
        }
        let denominator = i128::from(polynomial.denominator());
        (sum.0.div_euclid(denominator), sum.1.div_euclid(denominator))
    }

    /// Whether `polynomial` is sure to be a signed number of `width` bits.
    pub(crate) fn fits(&self, polynomial: &Polynomial, width: u32) -> bool {
        let (low, high) = self.interval(polynomial);
        IntRange::full(width).is_some_and(|any| any.signed().0 <= low && high <= any.signed().1)
    }

    fn atom_interval(&self, atom: Atom) -> Interval {
        if let Some(&known) = self.intervals.borrow().get(&atom) {
            return known;
        }
        // This ends a cycle through the bounds of a counter, which unreachable code can have.
        self.intervals.borrow_mut().insert(atom, (-HUGE, HUGE));
        let interval = match self.kind(atom) {
            AtomKind::Value(value) => self.value_interval(value),
            AtomKind::Trips(_) => (0, MANY),
            AtomKind::Group(inner) => self.interval(&inner),
            AtomKind::Clamp(inner) => (0, self.interval(&inner).1.max(0)),
            AtomKind::Quotient(inner, divisor) => {
                let (low, high) = self.interval(&inner);
                (low.div_euclid(divisor.into()), high.div_euclid(divisor.into()))
            }
        };
        self.intervals.borrow_mut().insert(atom, interval);
        interval
    }

    fn value_interval(&self, value: Value) -> Interval {
        let Some(any) = IntRange::of_type(self.body.type_of(value)) else { return (-HUGE, HUGE) };
        let Some(counter) = self.counter(value) else {
            let is_size = self.body.producer::<laminir_memref::Dim>(value).is_some();
            return if is_size { (0, MANY) } else { self.range(value, 3).unwrap_or(any).signed() };
        };
        // A bound that may wrap may be anything.
        let [lower, upper] = self.bounds(&counter).map(|bounds| {
            let interval = |bound: Option<Polynomial>| {
                bound.filter(|bound| self.fits(bound, any.width())).map(|bound| self.interval(&bound))
            };
            bounds.into_iter().map(|bound| interval(bound).unwrap_or(any.signed())).collect::<Vec<_>>()
        });
        let first = lower.into_iter().reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))).unwrap_or(any.signed());
        let reach = first.1.saturating_add(MANY.saturating_mul(self.interval(&self.step(&counter)).1));
        let last = upper.into_iter().map(|bound| bound.1 - 1).fold(reach, i128::min);
        if counter.is_unsigned && first.0 < 0 { any.signed() } else { (first.0, last.max(first.0)) }
    }

    /// The range of `value` by the rules of the nearest `depth` ops.
    fn range(&self, value: Value, depth: u32) -> Option<IntRange> {
        let any = IntRange::of_type(self.body.type_of(value))?;
        if let Some(constant) = self.body.constant_int(value) {
            return Some(any.wrapping(constant.into(), constant.into()));
        }
        let Definition::Result(op, index) = self.body.definition(value) else { return Some(any) };
        let rule = self.body.interface::<dyn laminir::RangeRule>(op).filter(|_| depth > 0);
        rule.and_then(|rule| rule.range(index, any, &|operand| self.range(operand, depth - 1), self.body))
            .or(Some(any))
    }
}

/// Beyond any number of 64 bits, with room for sums.
const HUGE: i128 = 1 << 110;
const MANY: i128 = 1 << 48;
