//! Tensors that are made of no other.

use laminir::prelude::*;

use super::*;

constraint! {
    pub StaticTensor = "a tensor of static shape",
        |ty| ty.as_tensor().is_some_and(|tensor| !tensor.shape.contains(&DYNAMIC));
}

/// A tensor that has only a shape. Its elements are not initialized, and each is poison.
#[derive(Op)]
#[op(
    name = "tensor.empty",
    format = "`(` $sizes `)` attr-dict `:` type($result)"
)]
#[op(traits(NoEffects), speculatable = |op, _| op.sizes.is_empty())]
#[op(verify = |op, v| verify_dynamic_sizes(op.result, &op.sizes, v))]
#[op(implements(Semantics))]
pub struct Empty {
    /// The size of each dynamic dimension. None may be negative.
    pub sizes: Vec<Operand<Index>>,
    /// The tensor.
    pub result: Output<RankedTensor>,
}

impl Empty {
    /// One with these sizes and elements.
    pub fn with_sizes(sizes: &[Mixed], element: Type) -> NewOp<Self> {
        let (sizes, shape) = Mixed::split(sizes);
        Self::new(&sizes, TensorType::new(shape, element).into())
    }

    /// Builds one with the sizes of a ranked tensor or memref, and with these elements.
    pub fn like(rw: &mut Rewriter, shaped: Value, element: Type) -> Value {
        let sizes = crate::sizes_of(rw, shaped);
        rw.value(Self::with_sizes(&sizes, element))
    }
}

/// A tensor whose elements are all the same.
#[derive(Op)]
#[op(
    name = "tensor.splat",
    format = "$element (`[` $sizes^ `]`)? attr-dict `:` type($result)"
)]
#[op(traits(NoEffects), speculatable = |op, _| op.sizes.is_empty())]
#[op(verify = |op, v| verify_dynamic_sizes(op.result, &op.sizes, v))]
#[op(fold = |op, f| constant_of(f.type_of(op.result), &[op.element], f))]
#[op(implements(Semantics))]
pub struct Splat {
    /// The element.
    #[op(ty = element_of(result))]
    pub element: Operand,
    /// The size of each dynamic dimension. None may be negative.
    pub sizes: Vec<Operand<Index>>,
    /// The tensor.
    #[op(name = "splat")]
    pub result: Output<RankedTensor>,
}

/// A tensor of the given elements, in row-major order.
#[derive(Op)]
#[op(name = "tensor.from_elements", traits(Pure))]
#[op(
    format = "$elements attr-dict `:` custom<ElementTypes>(ref($elements), type($elements), type($result))"
)]
#[op(verify = verify_elements, fold = |op, f| constant_of(f.type_of(op.result), &op.elements, f))]
#[op(implements(Semantics))]
pub struct FromElements {
    /// The elements.
    pub elements: Vec<Operand>,
    /// The tensor.
    #[op(name = "from_elements")]
    pub result: Output<StaticTensor>,
}

/// The type of a tensor, which gives that of its elements.
struct ElementTypes;

impl ElementTypes {
    fn parse(p: &mut OpParser, elements: &[ValueUse]) -> Result<(Vec<Type>, Type)> {
        let ty = p.ty()?;
        Ok((vec![ty.element(); elements.len()], ty))
    }

    fn print(p: &mut OpPrinter, _: &[Value], _: &[Type], ty: Type) {
        p.ty(ty);
    }
}

fn verify_elements(op: &View<FromElements>, v: &Verifier) -> Result {
    let ty = v.type_of(op.result);
    let count = op.elements.len();
    ensure!(
        v,
        ty.element_count() == Some(count as i64),
        "cannot make {ty} of {count} elements"
    );
    v.expect_types("its elements", &op.elements, &vec![ty.element(); count])
}

/// The constant of type `ty` that has these elements, or has the only one everywhere.
fn constant_of(ty: Type, elements: &[Value], f: &Folder) -> Option<Attribute> {
    ty.element_count()?;
    let constants: Option<Vec<_>> = elements
        .iter()
        .map(|&element| f.constant(element))
        .collect();
    Some(DenseElements::from_attributes(ty, constants?)?.into())
}

/// A tensor whose elements are computed from their indices.
#[derive(Op)]
#[op(
    name = "tensor.generate",
    format = "$sizes $body attr-dict `:` type($result)"
)]
#[op(traits(RecursiveEffects), terminator = Yield, verify = verify_generate)]
#[op(implements(Semantics))]
pub struct Generate {
    /// The size of each dynamic dimension. None may be negative.
    pub sizes: Vec<Operand<Index>>,
    /// One block, which takes the indices of an element and yields it.
    #[op(needs_block)]
    pub body: Region,
    /// The tensor.
    #[op(name = "generated")]
    pub result: Output<RankedTensor>,
}

impl Generate {
    /// Builds a tensor of type `ty`, with these dynamic `sizes`. `element` is given the indices.
    pub fn build(
        rw: &mut Rewriter,
        sizes: &[Value],
        ty: Type,
        element: impl FnOnce(&mut Rewriter, &[Value]) -> Value,
    ) -> Value {
        build_with_elements(rw, Self::new(sizes, ty), element)
    }
}

/// Builds an op whose region gives an element of its result.
pub(crate) fn build_with_elements<T>(
    rw: &mut Rewriter,
    new: NewOp<T>,
    element: impl FnOnce(&mut Rewriter, &[Value]) -> Value,
) -> Value {
    let op = rw.build(new);
    let result = rw.result(op);
    let types = vec![Type::INDEX; tensor(result, rw).shape.len()];
    rw.block(rw.regions(op)[0], &types, |rw, indices| {
        let element = element(rw, indices);
        rw.build(Yield::new(element));
    });
    result
}

fn verify_generate(op: &View<Generate>, v: &Verifier) -> Result {
    verify_dynamic_sizes(op.result, &op.sizes, v)?;
    verify_element_region(op.body, op.result, v)
}
