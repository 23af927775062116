//! The ops of `tensor`, by family.

mod cast;
mod create;
mod element;
mod grow;
mod query;
mod reshape;
mod slice;

pub use cast::*;
pub use create::*;
pub use element::*;
pub use grow::*;
use laminir::prelude::*;
pub use query::*;
pub use reshape::*;
pub use slice::*;

constraint! {
    pub AnyTensor = "a tensor", |ty| ty.is_tensor();
}

/// Gives one element of a `tensor.generate` or a `tensor.pad`.
#[derive(Op)]
#[op(name = "tensor.yield", format = "$value attr-dict `:` type($value)")]
#[op(traits(Pure, ReturnLike), parent(Generate, Pad))]
pub struct Yield {
    /// The element.
    pub value: Operand,
}

/// The type of a value whose constraint admits only ranked tensors.
pub(crate) fn tensor(value: Value, body: &Body) -> &'static TensorType {
    body.type_of(value)
        .as_tensor()
        .expect("the op admits only ranked tensors")
}

/// The block of a `tensor.generate` or a `tensor.pad`, and the element that it yields.
pub(crate) fn element_block(region: Region, body: &Body) -> (Block, Value) {
    let block = body.entry(region).expect("the region has a block");
    let end = body.last_op(block).expect("the block has a terminator");
    (block, body.operands(end)[0])
}

/// Whether `value` is a tensor whose type gives all its sizes.
pub(crate) fn is_static(value: Value, body: &Body) -> bool {
    body.type_of(value)
        .shape()
        .is_some_and(|shape| !shape.contains(&DYNAMIC))
}

/// The type of one element of a tensor.
fn element_of(ty: Type) -> Type {
    ty.element()
}

/// Checks that there is one of `sizes` for each dynamic dimension of the ranked tensor `result`.
pub fn verify_dynamic_sizes(result: Value, sizes: &[Value], v: &Verifier) -> Result {
    let ty = v.type_of(result);
    let shape = ty.shape().unwrap_or_default();
    let dynamic = shape.iter().filter(|&&size| size == DYNAMIC).count();
    ensure!(
        v,
        sizes.len() == dynamic,
        "needs {dynamic} sizes for {ty}, but has {}",
        sizes.len()
    );
    Ok(())
}

fn verify_same_element(from: Value, to: Value, v: &Verifier) -> Result {
    let from = v.type_of(from);
    let to = v.type_of(to);
    ensure!(
        v,
        from.element() == to.element(),
        "cannot change the element type, as from {from} to {to}"
    );
    Ok(())
}

/// Checks that `region` takes the indices of an element of `result`, and yields such an element.
fn verify_element_region(region: Region, result: Value, v: &Verifier) -> Result {
    let ty = tensor(result, v);
    let (block, element) = element_block(region, v);
    v.expect_types(
        "the arguments of its block",
        v.arguments(block),
        &vec![Type::INDEX; ty.shape.len()],
    )?;
    v.expect_types("what it yields", &[element], &[ty.element])
}
