//! Integer values as polynomials in the counters of the loops around them.

mod carried;
mod evaluate;
mod interval;
mod polynomial;
mod subscript;
mod text;

use std::cell::{Cell, OnceCell, RefCell};

use foldhash::HashMap;
pub(crate) use interval::{Interval, Limits, MAX_TRIPS};
use laminir::{
    Block, Body, Counter, Definition, Dominance, LoopBound, LoopHead, LoopLike, Loops, Mixed, Value,
};
pub(crate) use polynomial::quotient;
pub use polynomial::{Atom, Monomial, Polynomial};
pub(crate) use subscript::in_bounds;

/// The most ops with regions that may be around an access, and the most counters of one loop.
pub(crate) const MAX_DEPTH: usize = 40;

/// What an [`Atom`] stands for.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum AtomKind {
    /// The signed value of a parameter, of a loop's counter, or of something that is no polynomial.
    Value(Value),
    /// How many times the loop has gone round. It is used where the loop has no counter with a
    /// constant step.
    Trips(LoopHead),
    /// A quotient by a positive number, rounded down.
    Quotient(Polynomial, i64),
    /// A sum of parameters that is kept whole because it is a factor, and so may be the size of a
    /// dimension.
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

/// The scalar evolution of the integers of a body, found on demand.
///
/// Arithmetic wraps, at any width. A value is only taken for its polynomial where flags or ranges
/// show that it has not.
pub struct Recurrences<'a> {
    body: &'a Body,
    dominance: OnceCell<Dominance>,
    branch_loops: OnceCell<Loops>,
    atoms: RefCell<(Vec<AtomKind>, HashMap<AtomKind, Atom>)>,
    /// The [`size`](Self::size) of each atom.
    sizes: RefCell<Vec<usize>>,
    intervals: RefCell<HashMap<Atom, Interval>>,
    limits: Limits,
    /// Whether values of 64 bits are given their polynomials unproved.
    is_modular: bool,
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
        Self::with_limits(body, Limits::default())
    }

    /// An analysis whose polynomials only hold modulo 2^64. They can be shown, but no change may
    /// rest on them.
    pub(crate) fn modular(body: &'a Body) -> Self {
        Self {
            is_modular: true,
            ..Self::new(body)
        }
    }

    /// An analysis that is right wherever `limits` hold.
    pub(crate) fn with_limits(body: &'a Body, limits: Limits) -> Self {
        Self {
            body,
            dominance: OnceCell::new(),
            branch_loops: OnceCell::new(),
            atoms: RefCell::default(),
            sizes: RefCell::default(),
            intervals: RefCell::default(),
            limits,
            is_modular: false,
            known: RefCell::default(),
            history: RefCell::default(),
            depth: Cell::new(0),
            fuel: Cell::new(0),
        }
    }

    /// The body.
    pub fn body(&self) -> &'a Body {
        self.body
    }

    /// The signed value of `value`, which is an integer. At worst that is an atom for the value
    /// itself.
    pub fn of(&self, value: Value) -> Polynomial {
        let evolution = self.evolution(value);
        if evolution.is_exact {
            evolution.polynomial
        } else {
            self.opaque(value).polynomial
        }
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

    /// The atoms in `polynomial` when those inside others are written out, as every walk over it
    /// meets them.
    fn size(&self, polynomial: &Polynomial) -> usize {
        let sizes = self.sizes.borrow();
        polynomial
            .terms()
            .flat_map(|term| term.0)
            .map(|atom| sizes[atom.0])
            .sum()
    }

    pub(crate) fn dominance(&self) -> &Dominance {
        self.dominance.get_or_init(|| Dominance::new(self.body))
    }

    fn opaque(&self, value: Value) -> Evolution {
        Evolution {
            polynomial: self.atom(AtomKind::Value(value)).into(),
            is_exact: true,
        }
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

    /// The values in `polynomial`, inside other atoms too.
    pub(crate) fn leaves(&self, polynomial: &Polynomial) -> Vec<Value> {
        let of_atom = |atom| match self.kind(atom) {
            AtomKind::Value(value) => vec![value],
            AtomKind::Trips(_) => Vec::new(),
            AtomKind::Quotient(inner, _) | AtomKind::Group(inner) | AtomKind::Clamp(inner) => {
                self.leaves(&inner)
            }
        };
        polynomial.atoms().flat_map(of_atom).collect()
    }

    /// The parts of `polynomial` that are divided or compared. To compute it, they must fit in 64
    /// bits, where any other part may wrap on the way.
    pub(crate) fn exact_parts(&self, polynomial: &Polynomial) -> Vec<Polynomial> {
        let of_atom = |atom| match self.kind(atom) {
            AtomKind::Value(_) | AtomKind::Trips(_) => Vec::new(),
            AtomKind::Group(inner) => self.exact_parts(&inner),
            AtomKind::Quotient(inner, _) | AtomKind::Clamp(inner) => {
                [self.exact_parts(&inner), vec![inner]].concat()
            }
        };
        polynomial.atoms().flat_map(of_atom).collect()
    }

    /// Whether `atom` may change while the loop runs once.
    pub fn varies_in(&self, atom: Atom, head: LoopHead) -> bool {
        self.any_leaf(atom, &|leaf| match *leaf {
            AtomKind::Trips(other) if other == head => true,
            _ => self
                .home(leaf)
                .is_some_and(|block| self.loops_around(block).contains(&head)),
        })
    }

    /// Whether `atom` may change in any loop.
    pub(crate) fn varies(&self, atom: Atom) -> bool {
        self.any_leaf(atom, &|leaf| {
            matches!(leaf, AtomKind::Trips(_))
                || self
                    .home(leaf)
                    .is_some_and(|block| !self.loops_around(block).is_empty())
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
        let body = self.body;
        let mut heads = Vec::new();
        for block in std::iter::successors(Some(block), |&block| {
            body.block_of(body.block_owner(block)?)
        }) {
            if body.previous_block(block).is_some() {
                let loops = self
                    .branch_loops
                    .get_or_init(|| Loops::new(body, self.dominance()));
                let around =
                    std::iter::successors(loops.innermost(block), |inner| loops.parent(inner));
                heads.extend(around.map(|around| around.head()));
                break;
            }
            heads.extend(
                body.block_owner(block)
                    .filter(|&op| body.implements::<dyn LoopLike>(op))
                    .map(LoopHead::Op),
            );
        }
        heads
    }

    /// The counters of a loop.
    pub(crate) fn counters(&self, head: LoopHead) -> Vec<Counter> {
        let LoopHead::Op(op) = head else {
            return Vec::new();
        };
        self.body
            .interface::<dyn LoopLike>(op)
            .map_or(Vec::new(), |op| op.counters(self.body))
    }

    /// The counter that `value` is, if it is among the first few of its loop. Each search lists all
    /// of them.
    pub(crate) fn counter(&self, value: Value) -> Option<Counter> {
        let Definition::Argument(block, ..=MAX_DEPTH) = self.body.definition(value) else {
            return None;
        };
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

    /// The lower and the upper bounds of a counter, with maxima and minima taken apart. One that is
    /// no polynomial is `None`.
    pub(crate) fn bounds(&self, counter: &Counter) -> [Vec<Option<Polynomial>>; 2] {
        let bounds = [(&counter.lower, false), (&counter.upper, true)].map(|(bound, is_min)| {
            self.results(bound)
                .into_iter()
                .flat_map(|result| self.alternatives(result, is_min, 4))
                .collect::<Vec<_>>()
        });
        let is_signed = |bound: &Option<Polynomial>| {
            bound
                .as_ref()
                .is_some_and(|bound| self.interval(bound).low >= 0)
        };
        let are_plain = !counter.is_unsigned
            || bounds.iter().flatten().all(is_signed) && self.interval(&self.step(counter)).low > 0;
        if are_plain {
            bounds
        } else {
            [vec![None], vec![None]]
        }
    }
}
