//! The interfaces of ops that make views of memrefs, name them, and reach into them.
//!
//! [Effects](crate::Effect) say which memref an op reads or writes. These say which buffer that is,
//! and where in it.

use crate::{AffineMap, Body, Ident, Mixed, Op, Type, Value, interface};

/// An op whose memref results are views of its operands: they have no memory of their own.
#[interface]
pub trait ViewLike {
    /// What result number `result` is a view of. With several, it is one of them, as for a select.
    fn sources(&self, result: usize) -> Vec<Value>;

    /// Where the elements of the view are in its source.
    fn mapping(&self, _body: &Body) -> ViewMapping {
        ViewMapping::Anywhere
    }
}

/// How the subscripts of a view become those of its source.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub enum ViewMapping {
    /// They stay as they are.
    Same,
    /// Each list has an entry for each dimension of the source.
    Slice {
        /// Where the view starts.
        offsets: Vec<Mixed>,
        /// How far apart its elements are.
        steps: Vec<Mixed>,
        /// Whether the view has that dimension.
        kept: Vec<bool>,
    },
    /// For each dimension of the view, the one of the source that it is.
    Permuted(Vec<usize>),
    /// Each dimension of the source is split in row-major order.
    Expanded {
        /// For each dimension of the source, those of the view that it becomes.
        groups: Vec<Vec<usize>>,
        /// The sizes of the view.
        sizes: Vec<Mixed>,
    },
    /// For each dimension of the view, those of the source that it joins in row-major order.
    Collapsed(Vec<Vec<usize>>),
    /// The source is a row of bytes, in which the view lies in row-major order.
    Bytes {
        /// The byte at which the view starts.
        shift: Value,
        /// The sizes of the view.
        sizes: Vec<Mixed>,
    },
    /// The view lies anywhere in the buffer of its source.
    Strided {
        /// How many elements after the start of the buffer, not of the source, it starts.
        offset: Mixed,
        /// The distance of a step in each of its dimensions.
        strides: Vec<Mixed>,
    },
    /// Each element of the view is a different one of the source.
    Within,
    /// Nothing is known, but that the view is in the buffer of its source.
    Anywhere,
}

impl ViewMapping {
    /// Whether the view may give one element several subscripts, where its source does not.
    pub fn may_fold(&self, body: &Body) -> bool {
        match self {
            Self::Slice { steps, .. } => steps
                .iter()
                .any(|step| !matches!(step.folded(body), Mixed::Static(step) if step != 0)),
            _ => self.may_leave_source(),
        }
    }

    /// Whether the view may hold elements of the buffer that its source does not.
    pub fn may_leave_source(&self) -> bool {
        matches!(self, Self::Strided { .. } | Self::Anywhere)
    }
}

/// An op whose one result is the memref of a global.
#[interface]
pub trait GlobalReference {
    /// The name of the global.
    fn global(&self) -> Ident;
}

/// An op that touches only some elements of a memref. Without this, an op is taken to touch any of
/// them.
#[interface]
pub trait MemoryAccess {
    /// What it touches of `memref`, which is one of the operands that it has an effect on.
    fn footprint(&self, body: &Body, memref: Value) -> Option<Footprint>;
}

/// A box of elements that holds all that an op touches of a memref.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Footprint {
    /// The memref.
    pub memref: Value,
    /// The subscripts of the first element, from `operands`. Without a map, those are the
    /// subscripts.
    pub map: Option<AffineMap>,
    /// The subscripts, or the dimensions and symbols of `map`.
    pub operands: Vec<Value>,
    /// How far the box goes in each dimension, where that is known.
    pub lengths: Vec<Option<i64>>,
    /// Whether every element of the box is touched, and the op is undefined unless they are all in
    /// bounds.
    pub is_whole: bool,
    /// Whether a subscript past the end of a row reaches into the next one.
    pub runs_on: bool,
    /// What the op does, if an ordinary load or store of the element could stand for it.
    pub plain: Option<PlainAccess>,
}

/// All that an op does to one element.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum PlainAccess {
    /// It gives the element as its one result.
    Load,
    /// It sets the element to this.
    Store(Value),
}

impl Footprint {
    /// The one element at `indices`.
    pub fn element(memref: Value, indices: &[Value]) -> Self {
        let lengths = vec![Some(1); indices.len()];
        Self {
            memref,
            map: None,
            operands: indices.to_vec(),
            lengths,
            is_whole: true,
            runs_on: false,
            plain: None,
        }
    }

    /// The one element at the results of `map`.
    pub fn affine(memref: Value, map: &AffineMap, operands: &[Value]) -> Self {
        let lengths = vec![Some(1); map.results().len()];
        Self {
            map: Some(map.clone()),
            lengths,
            ..Self::element(memref, operands)
        }
    }

    /// Every element of `memref`, if it is ranked.
    pub fn all(body: &Body, memref: Value) -> Option<Self> {
        let shape = body.type_of(memref).shape()?;
        let origin = AffineMap::new(0, 0, shape.iter().map(|_| 0.into()));
        let lengths = shape
            .iter()
            .map(|&size| Some(size).filter(|&size| size > 0))
            .collect();
        Some(Self {
            lengths,
            ..Self::affine(memref, &origin, &[])
        })
    }

    /// The same for an op that only loads the element.
    pub fn loaded(self) -> Self {
        Self {
            plain: Some(PlainAccess::Load),
            ..self
        }
    }

    /// The same for an op that only stores `value` in the element.
    pub fn stored(self, value: Value) -> Self {
        Self {
            plain: Some(PlainAccess::Store(value)),
            ..self
        }
    }

    /// The box from there on that has the shape of `vector` in the last dimensions. If the elements
    /// of the memref are such vectors, that is still one element.
    pub fn of_vector(self, body: &Body, vector: Type) -> Self {
        let rank = vector.rank().unwrap_or(0);
        if body.type_of(self.memref).element() == vector {
            return self;
        }
        let Some(first) = self.lengths.len().checked_sub(rank) else {
            // Its lanes follow each other in memory.
            let mut lengths = self.lengths.clone();
            lengths
                .last_mut()
                .into_iter()
                .for_each(|length| *length = vector.element_count());
            return Self {
                lengths,
                runs_on: true,
                ..self
            };
        };
        self.along(vector, (first..first + rank).map(Some))
    }

    /// The box from there on in which each of the first dimensions of `vector` lies along one of
    /// the memref, or none.
    pub fn along(
        mut self,
        vector: Type,
        dimensions: impl IntoIterator<Item = Option<usize>>,
    ) -> Self {
        let Some(vector) = vector.as_vector() else {
            return self;
        };
        for (at, dimension) in dimensions.into_iter().enumerate() {
            if let Some(dimension) = dimension {
                self.lengths[dimension] = Some(vector.shape[at]).filter(|_| !vector.scalable[at]);
            }
        }
        self
    }

    /// The same for an op that may leave elements out, such as those that are masked or out of
    /// bounds.
    pub fn partly(self) -> Self {
        Self {
            is_whole: false,
            ..self
        }
    }

    /// The same for an op whose subscripts may pass the end of a row.
    pub fn running_on(self) -> Self {
        Self {
            runs_on: true,
            ..self
        }
    }
}

impl Body {
    /// What `op` touches of `memref`, if it tells.
    pub fn footprint(&self, op: Op, memref: Value) -> Option<Footprint> {
        self.ask::<dyn MemoryAccess, _>(op, |access| access.footprint(self, memref))?
    }

    /// What `op` touches, if it is [only a load or a store](PlainAccess) of one element.
    pub fn plain_access(&self, op: Op) -> Option<Footprint> {
        let access = self.interface::<dyn MemoryAccess>(op)?;
        let memref = self.own_effects(op)?.next()?.value?;
        access
            .footprint(self, memref)
            .filter(|footprint| footprint.plain.is_some())
    }
}
