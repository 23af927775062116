//! The same elements in the same row-major order, under another shape.

use laminir::prelude::*;
use laminir_memref::reassociation::{Groups, collapsed_shape, verify_groups};

use super::*;
use crate::{ResultShapes, product_of, size_of};

constraint! {
    pub ShapeTensor = "a tensor of one dimension, of signless integers or indices",
        |ty| ty.is_tensor() && ty.rank() == Some(1) && ty.element().is_signless_or_index();
}

/// A tensor in a shape that another tensor holds.
#[derive(Op)]
#[op(name = "tensor.reshape", traits(NoEffects), verify = verify_reshape)]
#[op(format = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)")]
#[op(fold = |op, f| reshaped_constant(op.source, op.result, f))]
#[op(implements(Semantics))]
pub struct Reshape {
    /// The tensor.
    pub source: Operand<AnyTensor>,
    /// The size of each dimension. They must multiply to the number of elements.
    pub shape: Operand<ShapeTensor>,
    /// The same elements.
    #[op(name = "reshape")]
    pub result: Output<AnyTensor>,
}

fn verify_reshape(op: &View<Reshape>, v: &Verifier) -> Result {
    verify_same_element(op.source, op.result, v)?;
    let from = v.type_of(op.source);
    let to = v.type_of(op.result);
    let counts = from.element_count().zip(to.element_count());
    ensure!(
        v,
        counts.is_none_or(|(from, to)| from == to),
        "cannot change the number of elements, as from {from} to {to}"
    );
    if let Some(rank) = to.rank() {
        ensure!(
            v,
            tensor(op.shape, v).shape == [rank as i64],
            "needs a shape of exactly {rank} sizes for its result"
        );
    }
    Ok(())
}

/// The constant `source`, under the type of `result`.
fn reshaped_constant(source: Value, result: Value, f: &Folder) -> Option<Attribute> {
    let dense = f.constant(source)?.as_dense()?;
    let ty = f.type_of(result);
    require(ty.element_count()? == dense.len() as i64)?;
    Some(dense.reshaped(ty).into())
}

/// If `source` is a constant splat, the splat of its element that has the type of `result`.
pub(crate) fn resized_splat(source: Value, result: Value, f: &Folder) -> Option<Attribute> {
    let dense = f
        .constant(source)?
        .as_dense()
        .filter(|dense| dense.is_splat())?;
    let ty = f.type_of(result);
    ty.element_count()?;
    Some(DenseElements::from_attributes(ty, [dense.element(0)?])?.into())
}

fn fold_regrouping(source: Value, result: Value, f: &Folder) -> Option<Fold> {
    if f.type_of(source) == f.type_of(result) {
        return Some(source.into());
    }
    reshaped_constant(source, result, f).map(Fold::from)
}

/// A tensor whose dimensions are split.
#[derive(Op)]
#[op(name = "tensor.expand_shape", verify = verify_expand)]
#[op(
    format = "$source $groups `output_shape` custom<IndexList>($sizes, $static_sizes) attr-dict
               `:` type($source) `into` type($result)"
)]
#[op(traits(NoEffects), speculatable = |op, body| op.sizes.is_empty() && is_static(op.result, body))]
#[op(fold = |op, f| fold_regrouping(op.source, op.result, f))]
#[op(implements(Semantics))]
pub struct ExpandShape {
    /// The tensor.
    pub source: Operand<RankedTensor>,
    /// The dimensions that each of its own becomes.
    #[op(name = "reassociation")]
    pub groups: Prop<Groups>,
    /// The values among the sizes of the result.
    pub sizes: Vec<Operand<Index>>,
    /// The sizes of the result. Those of a group must multiply to the size that it splits.
    #[op(name = "static_output_shape")]
    pub static_sizes: Prop<[i64]>,
    /// The same elements.
    #[op(name = "expanded")]
    pub result: Output<RankedTensor>,
}

impl ExpandShape {
    /// One with these sizes, whose result has the type `ty`.
    pub fn with_sizes(
        source: Value,
        groups: Vec<Vec<usize>>,
        sizes: &[Mixed],
        ty: Type,
    ) -> NewOp<Self> {
        let (sizes, static_sizes) = Mixed::split(sizes);
        Self::new(source, groups, &sizes, &static_sizes, ty)
    }

    /// The sizes of the result.
    pub fn output_shape(&self) -> Vec<Mixed> {
        Mixed::join(&self.sizes, self.static_sizes)
    }
}

fn verify_expand(op: &View<ExpandShape>, v: &Verifier) -> Result {
    let shape = &tensor(op.result, v).shape;
    verify_same_element(op.source, op.result, v)?;
    verify_groups(&tensor(op.source, v).shape, shape, &op.groups, v)?;
    v.expect_index_list("sizes", &op.sizes, op.static_sizes, shape.len())
}

/// A tensor whose neighbouring dimensions are merged.
#[derive(Op)]
#[op(name = "tensor.collapse_shape", traits(Pure), verify = verify_collapse, implements(Semantics, ResultShapes))]
#[op(format = "$source $groups attr-dict `:` type($source) `into` type($result)")]
#[op(fold = |op, f| fold_regrouping(op.source, op.result, f))]
pub struct CollapseShape {
    /// The tensor.
    pub source: Operand<RankedTensor>,
    /// The dimensions that each of the result's is made of.
    #[op(name = "reassociation")]
    pub groups: Prop<Groups>,
    /// The same elements.
    #[op(name = "collapsed")]
    pub result: Output<RankedTensor>,
}

impl CollapseShape {
    /// One whose type follows from its groups. `None` if a size would overflow.
    pub fn with_groups(source: Value, groups: Vec<Vec<usize>>, body: &Body) -> Option<NewOp<Self>> {
        let from = tensor(source, body);
        let shape = collapsed_shape(&from.shape, &groups)?;
        Some(Self::new(
            source,
            groups,
            TensorType { shape, ..*from }.into(),
        ))
    }
}

impl ResultShapes for CollapseShape {
    fn size(&self, _: Op, _: usize, dimension: usize, rw: &mut Rewriter) -> Option<Mixed> {
        let parts = self.groups[dimension].iter();
        let factors: Vec<_> = parts.map(|&part| size_of(rw, self.source, part)).collect();
        Some(product_of(rw, &factors))
    }
}

fn verify_collapse(op: &View<CollapseShape>, v: &Verifier) -> Result {
    verify_same_element(op.source, op.result, v)?;
    verify_groups(
        &tensor(op.result, v).shape,
        &tensor(op.source, v).shape,
        &op.groups,
        v,
    )
}
