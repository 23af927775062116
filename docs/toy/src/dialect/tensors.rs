//! The ops on tensors. Until shapes are inferred, most results have the type `tensor<*xf64>`.

use laminir::prelude::*;

/// An op whose one result has a shape that follows from those of its operands.
#[interface]
pub trait ShapeInference {
    /// The error says what is wrong with the operands.
    fn result_type(&self, body: &Body) -> Result<Type, String>;
}

constraint! {
    pub Tensor = "a tensor of f64", |ty| ty == any_tensor() || ShapedTensor::admits(ty);
    pub ShapedTensor = "a tensor of f64 with a static shape that is not empty",
        |ty| ty.is_tensor() && ty.element() == Type::F64 && ty.element_count() > Some(0);
}

pub fn tensor(shape: &[i64]) -> Type {
    TensorType::new(shape, Type::F64).into()
}

pub fn any_tensor() -> Type {
    Type::new(TypeKind::UnrankedTensor(Type::F64))
}

/// A literal.
#[derive(Op)]
#[op(name = "toy.constant", format = "attr-dict $value", traits(Pure, ConstantLike))]
pub struct Constant {
    pub value: Prop<TypedAttribute>,
    #[op(ty = value)]
    pub result: Output<ShapedTensor>,
}

/// An op on each pair of elements of two tensors of one shape.
#[derive(Op)]
#[op(format = "$lhs `,` $rhs attr-dict `:` functional-type(operands, results)")]
#[op(traits(Pure, Commutative), implements(ShapeInference))]
#[op(members(Add(name = "toy.add"), Mul(name = "toy.mul")))]
pub struct Binary {
    pub lhs: Operand<Tensor>,
    pub rhs: Operand<Tensor>,
    pub result: Output<Tensor>,
}

impl ShapeInference for Binary {
    fn result_type(&self, body: &Body) -> Result<Type, String> {
        let [lhs, rhs] = [self.lhs, self.rhs].map(|operand| body.type_of(operand));
        if lhs == rhs { Ok(lhs) } else { Err(format!("needs operands of one shape, not {lhs} and {rhs}")) }
    }
}

/// Reverses the order of the dimensions.
#[derive(Op)]
#[op(name = "toy.transpose", format = "$input attr-dict `:` type($input) `to` type($result)")]
#[op(traits(Pure), implements(ShapeInference))]
pub struct Transpose {
    pub input: Operand<Tensor>,
    pub result: Output<Tensor>,
}

impl ShapeInference for Transpose {
    fn result_type(&self, body: &Body) -> Result<Type, String> {
        let mut shape = body.type_of(self.input).shape().ok_or("needs an operand with a shape")?.to_vec();
        shape.reverse();
        Ok(tensor(&shape))
    }
}

/// The same elements, in row-major order, in another shape.
#[derive(Op)]
#[op(name = "toy.reshape", format = "$input attr-dict `:` type($input) `to` type($result)")]
#[op(traits(Pure), implements(ShapeInference), verify = verify_reshape, fold = fold_reshape)]
pub struct Reshape {
    pub input: Operand<Tensor>,
    pub result: Output<ShapedTensor>,
}

impl ShapeInference for Reshape {
    fn result_type(&self, body: &Body) -> Result<Type, String> {
        let [from, to] = [self.input, self.result].map(|value| body.type_of(value));
        let fits = from.element_count().is_none_or(|count| Some(count) == to.element_count());
        if fits { Ok(to) } else { Err(format!("cannot make a {to} of the elements of a {from}")) }
    }
}

fn verify_reshape(op: &View<Reshape>, v: &Verifier) -> Result {
    op.result_type(v).map(drop).map_err(|problem| v.error(problem))
}

fn fold_reshape(op: &View<Reshape>, f: &Folder) -> Option<Fold> {
    let ty = f.type_of(op.result);
    if f.type_of(op.input) == ty {
        return Some(op.input.into());
    }
    Some(Attribute::from(f.constant(op.input)?.as_dense()?.reshaped(ty)).into())
}

/// Prints each row on a line.
#[derive(Op)]
#[op(name = "toy.print", format = "$input attr-dict `:` type($input)", traits(Prints))]
pub struct Print {
    pub input: Operand<Tensor>,
}

patterns! {
    pub SIMPLIFY;
    /// Transposing twice changes nothing.
    transpose_twice: op @ Transpose(Transpose(x)) where type_of(op) == type_of(x) => x;
    /// Only the last of two reshapes counts, once the first is known to fit.
    reshape_twice: Reshape(Reshape(x)) if rw.type_of(x) != any_tensor() => Reshape(x, _);
}
