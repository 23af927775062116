//! The shape of a tensor.

use laminir::prelude::*;

use super::AnyTensor;
use crate::known_size;

constraint! {
    pub HasDimensions = "a tensor that is unranked or has a dimension",
        |ty| ty.is_tensor() && ty.rank() != Some(0);
}

/// The size of one dimension.
#[derive(Op)]
#[op(
    name = "tensor.dim",
    format = "attr-dict $source `,` $index `:` type($source)"
)]
#[op(traits(NoEffects, ShapeQuery), speculatable = |op, body| op.dimension(body).is_some())]
#[op(fold = |op, f| Some(Fold::from(known_size(op.source, op.dimension(f)?, f)?)))]
#[op(implements(Semantics, RangeRule))]
pub struct Dim {
    /// The tensor.
    pub source: Operand<HasDimensions>,
    /// Which dimension. It must be less than the rank.
    pub index: Operand<Index>,
    /// Its size.
    #[op(name = "dim")]
    pub result: Output<Index>,
}

impl Dim {
    /// Which dimension, if that is a constant and known to be in range.
    pub fn dimension(&self, body: &Body) -> Option<usize> {
        let index = usize::try_from(body.constant_int(self.index)?).ok()?;
        (index < body.type_of(self.source).rank()?).then_some(index)
    }
}

impl RangeRule for Dim {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, body: &Body) -> Option<IntRange> {
        laminir_memref::Dim::size_range(self.source, self.index, any, of, body)
    }
}

/// The number of dimensions.
#[derive(Op)]
#[op(
    name = "tensor.rank",
    format = "$tensor attr-dict `:` type($tensor)",
    traits(Pure, ShapeQuery)
)]
#[op(fold = |op, f| Some(Attribute::index(f.type_of(op.tensor).rank()? as i64)))]
#[op(implements(Semantics))]
pub struct Rank {
    /// The tensor.
    pub tensor: Operand<AnyTensor>,
    /// Its rank.
    #[op(name = "rank")]
    pub result: Output<Index>,
}
