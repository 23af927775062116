//! What a value holds while code runs on terms.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use laminir::prelude::*;
use laminir_terms::{Term, Terms};

use super::{Encoded, Obstacle};

pub(crate) const INDEX_BITS: u32 = 64;
/// The most lanes that are listed one by one.
const MAX_LISTED: i64 = 4096;
const MAX_WIDTH: u32 = 1024;

/// A number, or one lane of a vector or tensor.
#[derive(Clone, Copy, PartialEq)]
pub struct Lane<'t> {
    /// They mean nothing where it is poison.
    pub bits: Term<'t>,
    /// Whether it is.
    pub is_poison: Term<'t>,
}

/// A value of any type that can be followed.
#[derive(Clone)]
pub enum Symbol<'t> {
    /// An integer or a float.
    Scalar(Lane<'t>),
    /// A vector or a tensor.
    Array(Array<'t>),
    /// A view of a buffer.
    MemRef(MemRef<'t>),
}

type LaneAt<'t> = dyn Fn(&[Term<'t>]) -> Lane<'t> + 't;

/// The lanes of a vector or a tensor.
#[derive(Clone)]
pub struct Array<'t> {
    /// The size of each dimension.
    pub sizes: Vec<Term<'t>>,
    /// Whether it is a tensor that is poison as a whole, and so has no sizes.
    pub is_poison: Term<'t>,
    lanes: Lanes<'t>,
}

#[derive(Clone)]
enum Lanes<'t> {
    /// At least one, in row-major order.
    Listed(Rc<[Lane<'t>]>),
    Computed(Rc<LaneAt<'t>>),
}

/// A view of a buffer.
#[derive(Clone)]
pub struct MemRef<'t> {
    pub(crate) buffer: Term<'t>,
    /// The cell of the buffer that the offset counts from.
    pub(crate) base: Term<'t>,
    /// Where the first element is, in elements.
    pub offset: Term<'t>,
    /// The size of each dimension.
    pub sizes: Vec<Term<'t>>,
    /// The stride of each dimension, in elements.
    pub strides: Vec<Term<'t>>,
    pub(crate) is_poison: Term<'t>,
}

/// The bits of a number of type `ty`.
pub(crate) fn scalar_width(ty: Type) -> Encoded<u32> {
    let width = ty.width().filter(|width| (1..=MAX_WIDTH).contains(width));
    width.ok_or_else(|| Obstacle::new(format_args!("the type {ty} has no symbolic form")))
}

/// The sizes as numbers, if they are known and give few enough lanes to list.
pub(crate) fn known_sizes(sizes: &[Term]) -> Option<Vec<i64>> {
    let sizes: Vec<i64> = sizes
        .iter()
        .map(|it| it.as_constant()?.to_i64())
        .collect::<Option<_>>()?;
    let count = sizes
        .iter()
        .try_fold(1i64, |count, &size| count.checked_mul(size))?;
    (sizes.iter().all(|size| (0..=MAX_LISTED).contains(size)) && count <= MAX_LISTED)
        .then_some(sizes)
}

/// The indices of each lane of `shape`, in row-major order.
pub(crate) fn positions(shape: &[i64]) -> Vec<Vec<i64>> {
    laminir::rule::combinations(shape.iter().map(|&size| (0..size).collect()))
}

/// Those of a row-major array.
pub(crate) fn dense_strides<'t>(sizes: &[Term<'t>]) -> Vec<Term<'t>> {
    let mut strides = sizes.to_vec();
    for dimension in (0..sizes.len()).rev() {
        let next = dimension + 1;
        strides[dimension] = sizes
            .get(next)
            .map_or(sizes[0].like(1), |&size| size * strides[next]);
    }
    strides
}

impl<'t> Lane<'t> {
    /// One that is no poison.
    pub fn new(bits: Term<'t>) -> Self {
        Self {
            bits,
            is_poison: bits.terms().truth(false),
        }
    }

    /// One that is.
    pub fn poison(terms: &'t Terms, width: u32) -> Self {
        Self::new(terms.integer(width, 0)).poison_if(terms.truth(true))
    }

    /// The same, which is also poison where `condition` holds.
    #[must_use]
    pub fn poison_if(self, condition: Term<'t>) -> Self {
        Self {
            is_poison: self.is_poison | condition,
            ..self
        }
    }

    /// This where `condition` holds, and else `other`.
    #[must_use]
    pub fn or_else(self, condition: Term<'t>, other: Self) -> Self {
        Self {
            bits: condition.select(self.bits, other.bits),
            is_poison: condition.select(self.is_poison, other.is_poison),
        }
    }
}

impl<'t> Array<'t> {
    /// One whose lanes `lane_at` gives. It may be asked for indices out of bounds, whose lanes then
    /// do not count.
    pub fn new(
        terms: &'t Terms,
        sizes: Vec<Term<'t>>,
        lane_at: impl Fn(&[Term<'t>]) -> Lane<'t> + 't,
    ) -> Self {
        let lanes = match known_sizes(&sizes).filter(|shape| !shape.contains(&0)) {
            Some(shape) => Lanes::Listed(
                positions(&shape)
                    .iter()
                    .map(|it| lane_at(&indices(terms, it)))
                    .collect(),
            ),
            None => {
                let known = RefCell::new(HashMap::<Vec<Term>, Lane>::default());
                Lanes::Computed(Rc::new(move |indices| {
                    let earlier = known.borrow().get(indices).copied();
                    let lane = earlier.unwrap_or_else(|| lane_at(indices));
                    known.borrow_mut().insert(indices.to_vec(), lane);
                    lane
                }))
            }
        };
        Self {
            sizes,
            is_poison: terms.truth(false),
            lanes,
        }
    }

    /// One with all the lanes of `shape`, which are at least one, in row-major order.
    pub fn listed(shape: &[i64], lanes: Vec<Lane<'t>>) -> Self {
        let terms = lanes[0].bits.terms();
        Self {
            sizes: indices(terms, shape),
            is_poison: terms.truth(false),
            lanes: Lanes::Listed(lanes.into()),
        }
    }

    pub(super) fn without_poison(self) -> Self {
        Self {
            is_poison: self.is_poison.like(0),
            ..self
        }
    }

    /// Its lanes in row-major order, if they are few and their number is known.
    pub fn lanes(&self) -> Option<&[Lane<'t>]> {
        match &self.lanes {
            Lanes::Listed(lanes) => Some(lanes),
            Lanes::Computed(_) => None,
        }
    }

    /// The lane at `indices`. Out of bounds it means nothing.
    pub fn at(&self, indices: &[Term<'t>]) -> Lane<'t> {
        let lanes = match &self.lanes {
            Lanes::Computed(lane_at) => return lane_at(indices),
            Lanes::Listed(lanes) => lanes,
        };
        let zero = self.is_poison.terms().integer(INDEX_BITS, 0);
        let position = indices
            .iter()
            .zip(&self.sizes)
            .fold(zero, |position, (&index, &size)| position * size + index);
        if let Some(known) = position.as_constant() {
            return lanes[known.low_u64() as usize % lanes.len()];
        }
        // Each bit of the position halves the candidates.
        let mut candidates = lanes.to_vec();
        for bit in 0..lanes.len().next_power_of_two().ilog2() {
            let choose =
                |pair: &[Lane<'t>]| pair[pair.len() - 1].or_else(position.bit(bit), pair[0]);
            candidates = candidates.chunks(2).map(choose).collect();
        }
        candidates[0]
    }

    /// Whether `indices` are in bounds.
    pub fn contains(&self, indices: &[Term<'t>]) -> Term<'t> {
        self.is_poison.terms().all(
            indices
                .iter()
                .zip(&self.sizes)
                .map(|(index, &size)| index.ult(size)),
        )
    }

    /// Whether `other` has the same sizes.
    pub fn has_sizes_of(&self, other: &Self) -> Term<'t> {
        self.is_poison.terms().all(
            self.sizes
                .iter()
                .zip(&other.sizes)
                .map(|(a, &b)| a.equals(b)),
        )
    }
}

fn indices<'t>(terms: &'t Terms, numbers: &[i64]) -> Vec<Term<'t>> {
    numbers
        .iter()
        .map(|&it| terms.integer(INDEX_BITS, it))
        .collect()
}

impl<'t> Symbol<'t> {
    /// This where `condition` holds, and else `other`, which has the same type.
    #[must_use]
    pub fn or_else(&self, condition: Term<'t>, other: &Self) -> Self {
        let each = |a: &[Term<'t>], b: &[Term<'t>]| {
            a.iter()
                .zip(b)
                .map(|(&a, &b)| condition.select(a, b))
                .collect()
        };
        match (self, other) {
            _ if condition.is_true() => self.clone(),
            _ if condition.is_false() => other.clone(),
            (Self::Scalar(a), Self::Scalar(b)) => Self::Scalar(a.or_else(condition, *b)),
            (Self::Array(a), Self::Array(b)) => {
                let first = a.clone();
                let second = b.clone();
                let lane_at = move |at: &[Term<'t>]| first.at(at).or_else(condition, second.at(at));
                Self::Array(Array {
                    is_poison: condition.select(a.is_poison, b.is_poison),
                    ..Array::new(condition.terms(), each(&a.sizes, &b.sizes), lane_at)
                })
            }
            (Self::MemRef(a), Self::MemRef(b)) => Self::MemRef(MemRef {
                buffer: condition.select(a.buffer, b.buffer),
                base: condition.select(a.base, b.base),
                offset: condition.select(a.offset, b.offset),
                sizes: each(&a.sizes, &b.sizes),
                strides: each(&a.strides, &b.strides),
                is_poison: condition.select(a.is_poison, b.is_poison),
            }),
            _ => unreachable!("the two have one type"),
        }
    }

    /// The same value of type `ty`, which is also poison where `condition` holds.
    #[must_use]
    pub fn poison_if(self, condition: Term<'t>, ty: Type) -> Self {
        match self {
            Self::Scalar(lane) => Self::Scalar(lane.poison_if(condition)),
            Self::Array(array) if ty.is_tensor() => Self::Array(Array {
                is_poison: array.is_poison | condition,
                ..array
            }),
            Self::Array(array) => {
                let sizes = array.sizes.clone();
                Self::Array(Array::new(condition.terms(), sizes, move |at| {
                    array.at(at).poison_if(condition)
                }))
            }
            Self::MemRef(view) => Self::MemRef(MemRef {
                is_poison: view.is_poison | condition,
                ..view
            }),
        }
    }
}

impl<'t> From<Lane<'t>> for Symbol<'t> {
    fn from(lane: Lane<'t>) -> Self {
        Self::Scalar(lane)
    }
}

impl<'t> From<Array<'t>> for Symbol<'t> {
    fn from(array: Array<'t>) -> Self {
        Self::Array(array)
    }
}

impl<'t> From<MemRef<'t>> for Symbol<'t> {
    fn from(view: MemRef<'t>) -> Self {
        Self::MemRef(view)
    }
}
