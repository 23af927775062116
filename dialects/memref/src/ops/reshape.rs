//! Views of all the elements in another arrangement.

use laminir::prelude::*;

use super::*;
use crate::layout;
use crate::reassociation::{Groups, verify_groups};

/// A view with the dimensions in another order.
#[derive(Op)]
#[op(name = "memref.transpose", traits(Pure), verify = verify_transpose, implements(Semantics))]
#[op(fold = |op, _| op.permutation.is_identity().then_some(op.source))]
#[op(
    format = "$source custom<BareMap>($permutation) attr-dict `:` type($source) `to` type($result)"
)]
#[op(implements(ViewLike))]
pub struct Transpose {
    /// The buffer.
    pub source: Operand<Strided>,
    /// For each dimension of the result, the one of the source that it is.
    pub permutation: Prop<AffineMap>,
    /// The view.
    #[op(name = "transpose")]
    pub result: Output<Strided>,
}

impl ViewLike for Transpose {
    fn sources(&self, _: usize) -> Vec<Value> {
        vec![self.source]
    }

    fn mapping(&self, _: &Body) -> ViewMapping {
        let order = self
            .permutation
            .results()
            .iter()
            .map(|dimension| Some(dimension.as_dim()? as usize));
        order
            .collect::<Option<_>>()
            .map_or(ViewMapping::Within, ViewMapping::Permuted)
    }
}

/// `(d0, d1) -> (d1, d0)`, with no `affine_map<...>` around it.
struct BareMap;

impl BareMap {
    fn parse(p: &mut OpParser) -> Result<Attribute> {
        let names = p.list("(", ")", |p| p.keyword())?;
        p.expect("->")?;
        let results = p.list("(", ")", |p| {
            let position = names
                .iter()
                .position(|name| p.eat(name))
                .ok_or_else(|| p.expected("one of the map's dimensions"))?;
            Ok(AffineExpr::dim(position as u32))
        })?;
        Ok(AffineMap::new(names.len() as u32, 0, results).into())
    }

    fn print(p: &mut OpPrinter, map: &AffineMap) {
        write!(p, "{map}");
    }
}

fn verify_transpose(op: &View<Transpose>, v: &Verifier) -> Result {
    let source = memref(op.source, v);
    let result = memref(op.result, v);
    let is_permutation = op.permutation.is_permutation()
        && op.permutation.num_inputs() as usize == source.shape.len();
    let expected = layout::transposed(source, op.permutation).filter(|_| is_permutation);
    let expected =
        expected.ok_or_else(|| v.error("needs a permutation of the dimensions of its source"))?;
    let is_equivalent = expected.shape == result.shape
        && expected.strides_and_offset() == result.strides_and_offset();
    ensure!(
        v,
        is_equivalent,
        "needs its result to be {}",
        Type::from(expected)
    );
    verify_same_elements(op.source, op.result, v)
}

/// A row-major buffer in a shape that is read from memory.
#[derive(Op)]
#[op(name = "memref.reshape", verify = verify_reshape, implements(Semantics))]
#[op(format = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)")]
#[op(implements(ViewLike))]
pub struct Reshape {
    /// The buffer.
    pub source: Operand<AnyMemRef>,
    /// The size of each dimension.
    #[op(reads)]
    pub shape: Operand<Of<Flat, SignlessOrIndex>>,
    /// The view.
    #[op(name = "reshape")]
    pub result: Output<AnyMemRef>,
}

impl ViewLike for Reshape {
    fn sources(&self, _: usize) -> Vec<Value> {
        vec![self.source]
    }

    fn mapping(&self, _: &Body) -> ViewMapping {
        ViewMapping::Within
    }
}

fn verify_reshape(op: &View<Reshape>, v: &Verifier) -> Result {
    ensure!(
        v,
        v.type_of(op.source).element() == v.type_of(op.result).element(),
        "cannot change the element type"
    );
    if let Some(rank) = v.type_of(op.result).rank() {
        ensure!(
            v,
            memref(op.shape, v).shape == [rank as i64],
            "needs a shape of exactly {rank} sizes for its result"
        );
    }
    verify_no_layouts([op.source, op.result], v)
}

/// A view in which dimensions are split.
#[derive(Op)]
#[op(name = "memref.expand_shape", traits(Pure), verify = verify_expand)]
#[op(fold = |op, _| Some(op.source))]
#[op(
    format = "$source $groups `output_shape` custom<IndexList>($sizes, $static_sizes) attr-dict
               `:` type($source) `into` type($result)"
)]
#[op(implements(Semantics))]
#[op(implements(ViewLike))]
pub struct ExpandShape {
    /// The buffer.
    pub source: Operand<Strided>,
    /// The dimensions that each of its own becomes.
    #[op(name = "reassociation")]
    pub groups: Prop<Groups>,
    /// The values among the sizes of the result.
    pub sizes: Vec<Operand<Index>>,
    /// The sizes of the result.
    #[op(name = "static_output_shape")]
    pub static_sizes: Prop<[i64]>,
    /// The view.
    #[op(name = "expand_shape")]
    pub result: Output<Strided>,
}

impl ViewLike for ExpandShape {
    fn sources(&self, _: usize) -> Vec<Value> {
        vec![self.source]
    }

    fn mapping(&self, _: &Body) -> ViewMapping {
        ViewMapping::Expanded {
            groups: self.groups.to_vec(),
            sizes: Mixed::join(&self.sizes, self.static_sizes),
        }
    }
}

/// A view in which contiguous dimensions are merged.
#[derive(Op)]
#[op(name = "memref.collapse_shape", traits(Pure), verify = verify_collapse)]
#[op(fold = |op, _| Some(op.source))]
#[op(format = "$source $groups attr-dict `:` type($source) `into` type($result)")]
#[op(implements(Semantics))]
#[op(implements(ViewLike))]
pub struct CollapseShape {
    /// The buffer.
    pub source: Operand<Strided>,
    /// The dimensions that each of the result's is made of.
    #[op(name = "reassociation")]
    pub groups: Prop<Groups>,
    /// The view.
    #[op(name = "collapse_shape")]
    pub result: Output<Strided>,
}

impl ViewLike for CollapseShape {
    fn sources(&self, _: usize) -> Vec<Value> {
        vec![self.source]
    }

    fn mapping(&self, _: &Body) -> ViewMapping {
        ViewMapping::Collapsed(self.groups.to_vec())
    }
}

fn verify_expand(op: &View<ExpandShape>, v: &Verifier) -> Result {
    let source = memref(op.source, v);
    let shape = &memref(op.result, v).shape;
    verify_groups(&source.shape, shape, &op.groups, v)?;
    v.expect_index_list("sizes", &op.sizes, op.static_sizes, shape.len())?;
    let agree = shape
        .iter()
        .zip(op.static_sizes)
        .all(|(&in_type, &given)| in_type == DYNAMIC || in_type == given);
    ensure!(
        v,
        agree,
        "is given other sizes than its type {} has",
        v.type_of(op.result)
    );
    v.expect_types(
        "its result",
        &[op.result],
        &[layout::expanded(source, shape, &op.groups)
            .expect("the source is strided")
            .into()],
    )
}

fn verify_collapse(op: &View<CollapseShape>, v: &Verifier) -> Result {
    let source = memref(op.source, v);
    let shape = &memref(op.result, v).shape;
    verify_groups(shape, &source.shape, &op.groups, v)?;
    let expected = layout::collapsed(source, shape, &op.groups)
        .ok_or_else(|| v.error("merges dimensions that are not contiguous"))?;
    v.expect_types("its result", &[op.result], &[expected.into()])
}
