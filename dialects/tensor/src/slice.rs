//! Offsets, sizes and strides.

use laminir::prelude::*;
use laminir_memref::{SubView, layout};

use crate::*;

/// A strided box within a tensor or memref. Each list has an entry for each dimension of that.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Slice {
    /// Where it starts.
    pub offsets: Vec<Mixed>,
    /// How many elements it has.
    pub sizes: Vec<Mixed>,
    /// How far apart they are.
    pub strides: Vec<Mixed>,
}

impl Slice {
    /// A slice whose strides are 1.
    pub fn new(offsets: impl Into<Vec<Mixed>>, sizes: impl Into<Vec<Mixed>>) -> Self {
        let sizes = sizes.into();
        Self {
            offsets: offsets.into(),
            strides: vec![Mixed::Static(1); sizes.len()],
            sizes,
        }
    }

    /// A slice that starts at the first element, and whose strides are 1.
    pub fn leading(sizes: impl Into<Vec<Mixed>>) -> Self {
        let sizes = sizes.into();
        Self::new(vec![Mixed::Static(0); sizes.len()], sizes)
    }

    pub(crate) fn stored(lists: [(&[Value], &[i64]); 3]) -> Self {
        lists
            .map(|(values, integers)| Mixed::join(values, integers))
            .into()
    }

    /// The offsets, the sizes and the strides.
    pub fn lists(&self) -> [&[Mixed]; 3] {
        [&self.offsets, &self.sizes, &self.strides]
    }

    /// The static entries of the three lists, with [`DYNAMIC`] for the others.
    pub fn statics(&self) -> [Vec<i64>; 3] {
        self.lists().map(|list| Mixed::split(list).1)
    }

    /// The same slice with each constant made static.
    pub fn folded(&self, body: &Body) -> Self {
        let fold = |list: &[Mixed]| list.iter().map(|item| item.folded(body)).collect();
        self.lists().map(fold).into()
    }

    /// Whether the two are sure to be the same.
    pub fn is_same(&self, other: &Self, body: &Body) -> bool {
        self == other || self.folded(body) == other.folded(body)
    }

    /// Whether the two are sure to share no element.
    pub fn is_disjoint(&self, other: &Self, body: &Body) -> bool {
        let span = |slice: &Self, dimension: usize| {
            let [offset, size, stride] = slice
                .lists()
                .map(|list| list[dimension].folded(body).as_static().map(i128::from));
            let last = offset? + (size? - 1) * stride?;
            Some((last.min(offset?), last.max(offset?)))
        };
        (0..self.sizes.len()).any(|dimension| {
            let spans = span(self, dimension).zip(span(other, dimension));
            spans.is_some_and(|(ours, theirs)| ours.1 < theirs.0 || theirs.1 < ours.0)
        })
    }

    /// Whether all its strides are 1.
    pub fn has_unit_strides(&self, body: &Body) -> bool {
        self.strides
            .iter()
            .all(|stride| stride.folded(body) == Mixed::Static(1))
    }

    /// Whether it is sure to be all of `shaped`, in order.
    pub fn is_all_of(&self, shaped: Value, body: &Body) -> bool {
        let mut sizes = self.sizes.iter().enumerate();
        self.offsets
            .iter()
            .all(|offset| offset.folded(body) == Mixed::Static(0))
            && self.has_unit_strides(body)
            && sizes.all(|(dimension, &size)| is_size_of(size, shaped, dimension, body))
    }

    /// Whether its static parts leave a tensor of this shape, which a verifier refuses.
    pub fn leaves(&self, shape: &[i64]) -> bool {
        let [offsets, sizes, strides] = self.statics();
        SubView::out_of_bounds(shape, &offsets, &sizes, &strides).is_some()
    }

    /// For each dimension, whether a tensor of the shape `reduced` that holds the slice has it. It
    /// may lack those whose size is a static 1. `None` if the shape does not fit.
    pub fn kept_dimensions(&self, reduced: &[i64]) -> Option<Vec<bool>> {
        let mut wanted = reduced.iter().rev().peekable();
        let mut kept = vec![false; self.sizes.len()];
        for (dimension, size) in self.sizes.iter().enumerate().rev() {
            let size = size.as_static().unwrap_or(DYNAMIC);
            kept[dimension] = wanted.next_if_eq(&&size).is_some();
            require(kept[dimension] || size == 1)?;
        }
        wanted.next().is_none().then_some(kept)
    }

    /// The type of this slice of a ranked tensor, or of a strided memref, with only the dimensions
    /// that are `kept`.
    pub fn type_in(&self, whole: Type, kept: &[bool]) -> Type {
        let [offsets, sizes, strides] = self.statics();
        if let Some(tensor) = whole.as_tensor() {
            return TensorType {
                shape: retained(&sizes, kept),
                ..*tensor
            }
            .into();
        }
        let full = whole
            .as_memref()
            .and_then(|it| layout::slice(it, &offsets, &sizes, &strides));
        let reduced = full.and_then(|full| layout::reduced(&full, kept));
        reduced
            .expect("it is a ranked tensor or a strided memref")
            .into()
    }

    /// Builds the `tensor.extract_slice` of a tensor, or the `memref.subview` of a memref.
    pub fn build(&self, rw: &mut Rewriter, whole: Value) -> Value {
        self.build_reduced(rw, whole, &vec![true; self.sizes.len()])
    }

    /// As [`build`](Self::build), with only the dimensions that are `kept`.
    pub fn build_reduced(&self, rw: &mut Rewriter, whole: Value, kept: &[bool]) -> Value {
        let ty = self.type_in(rw.type_of(whole), kept);
        if ty.is_memref() {
            rw.value(SubView::with_lists(whole, self.lists(), ty))
        } else {
            rw.value(ExtractSlice::with_slice(whole, self, ty))
        }
    }
}

impl From<[Vec<Mixed>; 3]> for Slice {
    fn from([offsets, sizes, strides]: [Vec<Mixed>; 3]) -> Self {
        Self {
            offsets,
            sizes,
            strides,
        }
    }
}

/// The items whose flag is set.
pub(crate) fn retained<T: Copy>(items: &[T], kept: &[bool]) -> Vec<T> {
    let flagged = items.iter().zip(kept).filter(|(_, kept)| **kept);
    flagged.map(|(&item, _)| item).collect()
}
