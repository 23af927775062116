//! Facts about a buffer.

use laminir::prelude::*;

use super::Strided;

constraint! {
    pub HasDimensions = "a memref that is unranked or has a dimension",
        |ty| ty.is_memref() && ty.rank() != Some(0);
}

/// The size of one dimension.
#[derive(Op)]
#[op(
    name = "memref.dim",
    format = "attr-dict $source `,` $index `:` type($source)"
)]
#[op(traits(NoEffects, ShapeQuery))]
#[op(speculatable = |op, body| op.dimension(body).is_some())]
#[op(implements(Semantics, RangeRule))]
pub struct Dim {
    /// The buffer.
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

/// The number of dimensions.
#[derive(Op)]
#[op(
    name = "memref.rank",
    format = "$memref attr-dict `:` type($memref)",
    traits(Pure, ShapeQuery)
)]
#[op(fold = |op, f| Some(Attribute::index(f.type_of(op.memref).rank()? as i64)))]
#[op(implements(Semantics))]
pub struct Rank {
    /// The buffer.
    pub memref: Operand<AnyMemRef>,
    /// Its rank.
    pub result: Output<Index>,
}

/// All that it takes to address the elements of a buffer.
#[derive(Op)]
#[op(
    name = "memref.extract_strided_metadata",
    format = "$source `:` type($source) `->` type(results) attr-dict"
)]
#[op(traits(Pure), infer = metadata_types, implements(Semantics))]
#[op(implements(ViewLike))]
pub struct ExtractStridedMetadata {
    /// The buffer.
    pub source: Operand<Strided>,
    /// The start of the allocation that it views.
    #[op(name = "base_buffer")]
    pub base: Output<RankedMemRef>,
    /// Where its first element is, from there.
    #[op(name = "offset")]
    pub offset: Output<Index>,
    /// The size of each dimension.
    #[op(name = "sizes")]
    pub sizes: Vec<Output<Index>>,
    /// The stride of each dimension.
    #[op(name = "strides")]
    pub strides: Vec<Output<Index>>,
}

impl ViewLike for ExtractStridedMetadata {
    fn sources(&self, _: usize) -> Vec<Value> {
        vec![self.source]
    }

    fn mapping(&self, _: &Body) -> ViewMapping {
        ViewMapping::Strided {
            offset: Mixed::Static(0),
            strides: Vec::new(),
        }
    }
}

fn metadata_types(op: &NewOp, body: &Body) -> Option<Vec<Type>> {
    let source = body.type_of(*op.operands().first()?).as_memref()?;
    let base = MemRefType {
        shape: Vec::new(),
        layout: None,
        ..*source
    }
    .into();
    Some([vec![base], vec![Type::INDEX; 1 + 2 * source.shape.len()]].concat())
}

/// The address of the allocation that a buffer views. It is never poison, so code may branch on it.
#[derive(Op)]
#[op(
    name = "memref.extract_aligned_pointer_as_index",
    traits(Pure),
    implements(Semantics)
)]
#[op(format = "$source `:` type($source) `->` type($address) attr-dict")]
pub struct ExtractAlignedPointer {
    /// The buffer.
    pub source: Operand<AnyMemRef>,
    /// The address.
    #[op(name = "intptr")]
    pub address: Output<Index>,
}
