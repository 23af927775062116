//! Errors: what cannot be compiled, and what ends a program.

use laminir::prelude::*;
use laminir_cf::Assert;
use laminir_func::Func;
use laminir_memref::Global;
use laminir_ub::Unreachable;

use super::{Rule, Runtime, top_block};

pub(super) const RULES: &[Rule] = &[assertion, unreachable];

fn assertion(op: Op, rw: &mut Rewriter, runtime: &mut Runtime) -> Option<()> {
    let assert = rw.cast::<Assert>(op)?;
    let error = rw.error_at(
        op,
        format_args!("fails: {}", String::from_utf8_lossy(assert.message)),
    );
    runtime.check(rw, assert.condition, error);
    rw.erase(op)
}

fn unreachable(op: Op, rw: &mut Rewriter, runtime: &mut Runtime) -> Option<()> {
    rw.is::<Unreachable>(op)
        .then(|| runtime.fail(rw, rw.error_at(op, "is reached")))
}

/// Fails at the first op that upstream could only report obscurely, or not at all.
pub(super) fn reject_unsupported(module: &Body) -> Result {
    for op in module.ops(top_block(module)) {
        if let Some(global) = module.cast::<Global>(op) {
            check_type(module, op, global.ty)?;
        } else if let Some((function, body)) = module.cast::<Func>(op).zip(module.nested(op)) {
            check_type(module, op, function.function_type)?;
            for op in body.walk(body.root()).skip(1) {
                if body.kind(op).has(Trait::IsolatedFromAbove) {
                    return Err(
                        body.error_at(op, "cannot be compiled to native code inside a function")
                    );
                }
                let mut values = body.results(op).iter().chain(body.operands(op));
                values.try_for_each(|&value| check_type(body, op, body.type_of(value)))?;
            }
        } else if module.kind(op).is_registered() {
            return Err(module.error_at(
                op,
                "cannot be compiled to native code: it is no function or global",
            ));
        }
    }
    Ok(())
}

fn check_type(body: &Body, op: Op, ty: Type) -> Result {
    if let Some(signature) = ty.as_function() {
        return signature
            .inputs
            .iter()
            .chain(&signature.results)
            .try_for_each(|&ty| check_type(body, op, ty));
    }
    let problem = match ty {
        _ if ty.is_tensor() => "tensors",
        _ if ty.as_vector().is_some_and(VectorType::is_scalable) => "scalable vectors",
        _ if ty
            .as_memref()
            .is_some_and(|memref| memref.strides_and_offset().is_none()) =>
        {
            "layouts without strides"
        }
        _ if ty.is_shaped() => return check_type(body, op, ty.element()),
        _ if ty.as_float() == Some(FloatFormat::TF32) => "such floats",
        _ if ty.width() == Some(0) => "integers without bits",
        _ => return Ok(()),
    };
    Err(body.error_at(
        op,
        format_args!("uses {ty}, but native code has no {problem}"),
    ))
}
