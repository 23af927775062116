//! What cannot be lowered. It is found before anything is, so that the error can give the cause.

use laminir::prelude::*;
use laminir_arith::{Constant, IndexCastOp, RoundingMode, TruncF};
use laminir_func::Func;
use laminir_llvm as llvm;
use laminir_memref::{AtomicRmw, DmaStart, GenericAtomicRmw, Global, Store};
use laminir_vector::{Contract, TransferRead, TransferWrite};

use crate::lower::functions::{Convention, fits_bare_pointer};
use crate::types::is_tiny;
use crate::unranked::is_unranked;

/// The widest integer that every processor can exchange atomically.
const MAX_ATOMIC_BITS: u32 = 64;
/// Arithmetic on a vector is written out row by row, and some of it lane by lane.
const MAX_LANES: i64 = 1 << 20;

/// The results of a function become a struct, whose type the text repeats for each of them.
const MAX_RESULTS: usize = 4096;

/// Each stride of a memref is a product of the sizes after it.
const MAX_RANK: usize = 256;

/// Fails if `op` is one that the lowering has no pattern for, though it has some for its kind.
pub(crate) fn check(op: Op, body: &Body, types: &TypeConverter, convention: Convention) -> Result {
    let signature = body.cast::<Func>(op).map(|op| op.function_type);
    if let Some(signature) = signature
        .and_then(Type::as_function)
        .filter(|_| convention.has_bare_pointers)
    {
        let mut passed = signature.inputs.iter().chain(&signature.results);
        if let Some(ty) = passed.find(|ty| ty.is_memref() && !fits_bare_pointer(**ty)) {
            let message = format_args!(
                "cannot pass {ty} as a bare pointer, which needs a static shape and no layout"
            );
            return Err(body.error_at(op, message));
        }
    }

    if signature
        .and_then(Type::as_function)
        .is_some_and(|it| it.results.len() > MAX_RESULTS)
    {
        let message = format_args!("cannot be lowered, as it has more than {MAX_RESULTS} results");
        return Err(body.error_at(op, message));
    }

    let declared = signature.or_else(|| Some(body.cast::<Global>(op)?.ty));
    let values = body.results(op).iter().chain(body.operands(op));
    for ty in values.map(|&value| body.type_of(value)).chain(declared) {
        if ty.is_memref() && ty.rank() > Some(MAX_RANK) {
            let message =
                format_args!("cannot be lowered, as a memref has more than {MAX_RANK} dimensions");
            return Err(body.error_at(op, message));
        }
        if let Some((ty, missing)) = unsupported_part(ty, types) {
            return Err(body.error_at(
                op,
                format_args!("uses {ty}, but native code has no {missing}"),
            ));
        }
    }
    match problem_with(op, body) {
        Some(problem) => Err(body.error_at(op, problem)),
        None => Ok(()),
    }
}

/// A type in `ty` that has no counterpart, and the name of its kind.
fn unsupported_part(ty: Type, types: &TypeConverter) -> Option<(Type, &'static str)> {
    if let Some(signature) = ty.as_function() {
        let mut passed = signature.inputs.iter().chain(&signature.results);
        return passed.find_map(|&ty| unsupported_part(ty, types));
    }
    let missing = match ty {
        _ if ty.is_tensor() => "tensors",
        _ if ty.as_vector().is_some_and(VectorType::is_scalable) => "scalable vectors",
        _ if ty
            .as_memref()
            .is_some_and(|it| it.strides_and_offset().is_none()) =>
        {
            "layouts without strides"
        }
        _ if ty.is_shaped() => return unsupported_part(ty.element(), types),
        _ if ty.as_float() == Some(FloatFormat::TF32) => "such floats",
        _ if ty.width() == Some(0) => "integers without bits",
        _ if types
            .parts(ty)
            .is_ok_and(|parts| parts.iter().all(|&it| llvm::is_compatible(it))) =>
        {
            return None;
        }
        _ => "such type",
    };
    Some((ty, missing))
}

fn problem_with(op: Op, body: &Body) -> Option<String> {
    let element_of = |value: Value| body.type_of(value).element();
    if let Some(op) = body.cast::<Constant>(op) {
        missing_value(op.value)
    } else if let Some(op) = body.cast::<Global>(op) {
        if op.ty.as_memref()?.layout.is_some() {
            return Some("cannot be lowered with a layout other than the identity".into());
        }
        missing_value(op.initial_value?)
    } else if let Some(op) = body.cast::<TruncF>(op) {
        let from = element_of(op.input).as_float()?;
        let to = element_of(op.output).as_float()?;
        let is_directed = op
            .rounding
            .is_some_and(|mode| mode != RoundingMode::ToNearestEven);
        require(from.width() > 64 && (is_directed || is_tiny(to) || to == FloatFormat::BF16))?;
        Some(format!("rounds {from} in a way that native code cannot"))
    } else if let Some(op) = body.cast::<IndexCastOp>(op) {
        require(body.type_of(op.input).is_memref())?;
        require(element_of(op.input).width() != element_of(op.output).width())?;
        Some("cannot change the size of the elements of a buffer in native code".into())
    } else if let Some(op) = body.cast::<DmaStart>(op) {
        let transfer = op.transfer(body)?;
        require(element_of(transfer.source.0) != element_of(transfer.target.0))?;
        Some("cannot be compiled between different element types".into())
    } else if let Some(op) = body.cast::<Store>(op) {
        require(is_unranked(body.type_of(op.value)))?;
        Some(
            "cannot store an unranked memref in native code, where that points into the stack"
                .into(),
        )
    } else if body.is::<AtomicRmw>(op) || body.is::<GenericAtomicRmw>(op) {
        require(body.type_of(body.result(op)).width()? > MAX_ATOMIC_BITS)?;
        Some(format!(
            "cannot be atomic in native code on more than {MAX_ATOMIC_BITS} bits"
        ))
    } else if body.is::<TransferRead>(op) || body.is::<TransferWrite>(op) || body.is::<Contract>(op)
    {
        // `--vector-legalize` has lowered all others.
        Some("cannot be compiled to native code between these element types".into())
    } else if body.kind(op).has(Trait::Elementwise) {
        let ty = body.type_of(*body.results(op).first()?);
        require(ty.as_vector().is_some() && ty.element_count().is_none_or(|it| it > MAX_LANES))?;
        Some(format!(
            "cannot be lowered, as it works on more than {MAX_LANES} lanes"
        ))
    } else {
        None
    }
}

fn missing_value(constant: Attribute) -> Option<String> {
    require(constant.has_indirect_elements())?;
    Some(format!("has no value: {}", constant.elements().err()?))
}
