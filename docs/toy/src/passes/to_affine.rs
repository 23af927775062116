//! `--toy-to-affine`.
//!
//! ```mlir
//!                                     %c = memref.alloc() : memref<2xf64>
//! %c = toy.add %a, %b : ...   ==>     affine.for %i = 0 to 2 {
//!                                       ...
//!                                       affine.store %sum, %c[%i] : memref<2xf64>
//!                                     }
//! ```

use laminir::arith::{AddF, MulF};
use laminir::prelude::*;
use laminir::{affine, func, memref, vector};

use crate::dialect::*;

#[derive(Default)]
pub struct ToAffine;

impl Pass for ToAffine {
    const NAME: &str = "toy-to-affine";
    const SUMMARY: &str = "Turn tensors into buffers, and ops into affine loops";

    fn run(&self, cx: &mut PassContext) -> Result {
        let buffer = |ty: Type| Some(MemRefType::new(ty.as_tensor()?.shape.clone(), Type::F64).into());
        let types = TypeConverter::default().rule(move |ty, _| buffer(ty));
        cx.apply(&Conversion::new(&LOWER).illegal_dialect("toy").types(types).forbid_casts())
    }
}

patterns! {
    LOWER;
    function;
    leave: Return(values) if values.is_empty() => func::Return(&[]);
    constant;
    binary;
    transpose;
    reshape;
    print;
}

fn function(op: &View<Func>, rw: &mut Rewriter) -> Option<()> {
    let head = func::Func::new(op.name, op.function_type).with(func::Func::VISIBILITY, op.visibility);
    let function = rw.rebuild(op, head);
    rw.replace(op, function)
}

fn constant(op: &View<Constant>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.converted_type(rw.type_of(op.result));
    let global = memref::Global::new("literal", ty)
        .with(memref::Global::VISIBILITY, Some("private"))
        .with(memref::Global::CONSTANT, true)
        .with(memref::Global::INITIAL_VALUE, Some(op.value));
    let name = rw.define(op, global, |_, _| ())?;
    rw.replace(op, memref::GetGlobal::new(name, ty))
}

/// Replaces `op` by a new buffer, which is freed when the function ends. `element` builds each element.
fn fill(op: Op, rw: &mut Rewriter, element: impl FnOnce(&mut Rewriter, &[Value]) -> Value) -> Option<()> {
    let ty = rw.converted_type(rw.type_of(rw.result(op)));
    let shape = ty.shape()?;
    let end = rw.last_op(rw.block_of(op)?)?;

    let buffer = rw.value(memref::Alloc::new(&[], &[], ty));
    rw.at(InsertPoint::Before(end), |rw| rw.build(memref::Dealloc::new(buffer)));
    affine::For::build_nest(rw, shape, |rw, indices| {
        let value = element(rw, indices);
        rw.build(affine::Store::element(value, buffer, indices));
    });
    rw.replace(op, buffer)
}

fn binary(op: &View<Binary>, rw: &mut Rewriter) -> Option<()> {
    fill(op.id, rw, |rw, indices| {
        let [lhs, rhs] = [op.lhs, op.rhs].map(|buffer| rw.value(affine::Load::element(buffer, indices)));
        if rw.is::<Add>(op.id) { rw.value(AddF::new(lhs, rhs)) } else { rw.value(MulF::new(lhs, rhs)) }
    })
}

fn transpose(op: &View<Transpose>, rw: &mut Rewriter) -> Option<()> {
    fill(op.id, rw, |rw, indices| {
        let reversed: Vec<Value> = indices.iter().rev().copied().collect();
        rw.value(affine::Load::element(op.input, &reversed))
    })
}

/// No buffer is written twice, so a view of the same one will do.
fn reshape(op: &View<Reshape>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.converted_type(rw.type_of(op.result));
    let shape = ty.shape()?;
    let strides: Vec<i64> = (1..=shape.len()).map(|next| shape[next..].iter().product()).collect();
    rw.replace(op, memref::ReinterpretCast::new(op.input, &[], &[], &[], &[0], shape, &strides, ty))
}

fn print(op: &View<Print>, rw: &mut Rewriter) -> Option<()> {
    let Some((&length, outer)) = rw.type_of(op.input).shape()?.split_last() else {
        let scalar = rw.value(affine::Load::element(op.input, &[]));
        return rw.replace(op, vector::Print::new(Some(scalar)));
    };
    let zero = rw.index(0);
    affine::For::build_nest(rw, outer, |rw, indices| {
        let start = [indices, &[zero]].concat();
        let row = rw.value(vector::Load::new(op.input, &start, VectorType::new([length], Type::F64).into()));
        rw.build(vector::Print::new(Some(row)));
    });
    rw.erase(op)
}
