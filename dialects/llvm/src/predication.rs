//! What the ops of vector predication mean, in plain ops. The interpreter runs those, and so does
//! native code.
//!
//! ```mlir
//! %r = "llvm.intr.vp.add"(%a, %b, %mask, %length)
//! // is, with %active for the lanes of %mask below %length:
//! %sum = llvm.add %a, %b : vector<4xi32>
//! %r = llvm.select %active, %sum, %poison : vector<4xi1>, vector<4xi32>
//! ```

use laminir::prelude::*;

use crate::{Constant, Or, Select, *};

/// The name of an op of vector predication, after `vp.`.
fn short_name(kind: OpKind) -> Option<&'static str> {
    let name = kind.name().strip_prefix("llvm.intr.")?;
    name.trim_start_matches("experimental.").strip_prefix("vp.")
}

/// Replaces each op of vector predication in `body` by plain ops.
pub fn expand_predicated(body: &mut Body) {
    let ops: Vec<Op> = body
        .walk(body.root())
        .filter(|&op| short_name(body.kind(op)).is_some())
        .collect();
    let rw = &mut Rewriter::new(body, None);
    for op in ops {
        rw.focus(op);
        let operands = rw.operands(op).to_vec();
        let ty = rw.results(op).first().map(|&result| rw.type_of(result));
        let result = build_plain(rw, rw.kind(op), &operands, ty);
        rw.replace(op, Vec::from_iter(result));
    }
}

/// Builds what an op of this `kind` does, and returns its result, which has the type `ty` if there is one.
pub(crate) fn build_plain(
    rw: &mut Rewriter,
    kind: OpKind,
    operands: &[Value],
    ty: Option<Type>,
) -> Option<Value> {
    let name = short_name(kind).expect("the op is one of vector predication");
    if let ("select" | "merge", &[condition, if_true, if_false, length]) = (name, operands) {
        let chosen = rw.value(Select::new(condition, if_true, if_false));
        let beyond = if name == "merge" {
            if_false
        } else {
            rw.value(Poison::new(ty?))
        };
        let counts = leading_lanes(rw, rw.type_of(condition), length);
        return Some(rw.value(Select::new(counts, chosen, beyond)));
    }

    let (inputs, &[mask, length]) = operands.split_last_chunk().expect("the op is valid");
    let counts = leading_lanes(rw, rw.type_of(mask), length);
    let none = rw.value(Zero::new(rw.type_of(mask)));
    let active = rw.value(Select::new(counts, mask, none));
    if let Some(reduction) = name.strip_prefix("reduce.") {
        return Some(reduce(rw, reduction, inputs[0], inputs[1], active));
    }
    if name.ends_with("load") || name.ends_with("store") {
        let access = access(rw, inputs, active, ty);
        let op = rw.build(access);
        return rw.results(op).first().copied();
    }

    let mut inputs = inputs.to_vec();
    if VpDivisionOp::includes(kind) {
        let ones = rw.value(Constant::integer(ty?, 1));
        inputs[1] = rw.value(Select::new(active, inputs[1], ones));
    }
    let all = rw.value(lane_by_lane(name, &inputs, ty?));
    let poison = rw.value(Poison::new(ty?));
    Some(rw.value(Select::new(active, all, poison)))
}

/// The vector of the type `like` but for its elements, with `scalar` in each lane.
fn splat(rw: &mut Rewriter, like: Type, scalar: Value) -> Value {
    let ty = like.with_element(rw.type_of(scalar));
    let poison = rw.value(Poison::new(ty));
    let zero = rw.value(Constant::integer(Type::I32, 0));
    let first = rw.value(InsertElement::new(poison, scalar, zero));
    rw.value(ShuffleVector::new(
        first,
        poison,
        &vec![0; lane_count(ty).unwrap_or(1)],
    ))
}

/// The mask of the lanes below `length`.
fn leading_lanes(rw: &mut Rewriter, mask: Type, length: Value) -> Value {
    let numbers = rw.value(StepVector::new(mask.with_element(Type::I32)));
    let lengths = splat(rw, mask, length);
    rw.value(ICmp::new(IntPredicate::Ult, numbers, lengths))
}

fn lane_by_lane(name: &str, x: &[Value], ty: Type) -> NewOp {
    match name {
        "add" => Add::new(x[0], x[1]).untyped(),
        "sub" => Sub::new(x[0], x[1]).untyped(),
        "mul" => Mul::new(x[0], x[1]).untyped(),
        "ashr" => AShr::new(x[0], x[1]).untyped(),
        "lshr" => LShr::new(x[0], x[1]).untyped(),
        "shl" => Shl::new(x[0], x[1]).untyped(),
        "or" => Or::new(x[0], x[1]).untyped(),
        "and" => And::new(x[0], x[1]).untyped(),
        "xor" => XOr::new(x[0], x[1]).untyped(),
        "smax" => SMax::new(x[0], x[1]).untyped(),
        "smin" => SMin::new(x[0], x[1]).untyped(),
        "umax" => UMax::new(x[0], x[1]).untyped(),
        "umin" => UMin::new(x[0], x[1]).untyped(),
        "sdiv" => SDiv::new(x[0], x[1]).untyped(),
        "udiv" => UDiv::new(x[0], x[1]).untyped(),
        "srem" => SRem::new(x[0], x[1]).untyped(),
        "urem" => URem::new(x[0], x[1]).untyped(),
        "fadd" => FAdd::new(x[0], x[1]).untyped(),
        "fsub" => FSub::new(x[0], x[1]).untyped(),
        "fmul" => FMul::new(x[0], x[1]).untyped(),
        "fdiv" => FDiv::new(x[0], x[1]).untyped(),
        "frem" => FRem::new(x[0], x[1]).untyped(),
        "fmax" => MaxNum::new(x[0], x[1]).untyped(),
        "fmin" => MinNum::new(x[0], x[1]).untyped(),
        "fneg" => FNeg::new(x[0]).untyped(),
        "fmuladd" => FMulAdd::new(x[0], x[1], x[2]).untyped(),
        "fma" => Fma::new(x[0], x[1], x[2]).untyped(),
        "trunc" => Trunc::new(x[0], ty).untyped(),
        "zext" => ZExt::new(x[0], ty).untyped(),
        "sext" => SExt::new(x[0], ty).untyped(),
        "fptrunc" => FPTrunc::new(x[0], ty).untyped(),
        "fpext" => FPExt::new(x[0], ty).untyped(),
        "fptoui" => FPToUI::new(x[0], ty).untyped(),
        "fptosi" => FPToSI::new(x[0], ty).untyped(),
        "uitofp" => UIToFP::new(x[0], ty).untyped(),
        "sitofp" => SIToFP::new(x[0], ty).untyped(),
        "ptrtoint" => PtrToInt::new(x[0], ty).untyped(),
        "inttoptr" => IntToPtr::new(x[0], ty).untyped(),
        _ => unreachable!("'{name}' does not work lane by lane"),
    }
}

/// The lanes that are not active get a value that changes nothing.
fn reduce(rw: &mut Rewriter, name: &str, start: Value, vector: Value, active: Value) -> Value {
    let ty = rw.type_of(start);
    let float = |number: f64| {
        let format = ty.as_float().expect("the lanes are floats");
        Constant::of(Attribute::float(ty, Float::from_f64(format, number)))
    };
    let neutral = match name {
        "add" | "xor" => rw.value(Constant::integer(ty, 0)),
        "mul" => rw.value(Constant::integer(ty, 1)),
        "fadd" => rw.value(float(-0.0)),
        "fmul" => rw.value(float(1.0)),
        _ => start,
    };
    let others = splat(rw, rw.type_of(vector), neutral);
    let lanes = rw.value(Select::new(active, vector, others));
    let reduction = match name {
        "fadd" => return rw.value(ReduceFAdd::new(start, lanes)),
        "fmul" => return rw.value(ReduceFMul::new(start, lanes)),
        "add" => ReduceAdd::new(lanes).untyped(),
        "mul" => ReduceMul::new(lanes).untyped(),
        "and" => ReduceAnd::new(lanes).untyped(),
        "or" => ReduceOr::new(lanes).untyped(),
        "xor" => ReduceXor::new(lanes).untyped(),
        "smax" => ReduceSMax::new(lanes).untyped(),
        "smin" => ReduceSMin::new(lanes).untyped(),
        "umax" => ReduceUMax::new(lanes).untyped(),
        "umin" => ReduceUMin::new(lanes).untyped(),
        "fmax" => ReduceFMax::new(lanes).untyped(),
        "fmin" => ReduceFMin::new(lanes).untyped(),
        _ => unreachable!("there is no reduction '{name}'"),
    };
    let total = rw.value(reduction);
    rw.value(lane_by_lane(name, &[start, total], ty))
}

/// A load of the type `ty`, or else a store of the first input. An address and perhaps a stride follow.
fn access(rw: &mut Rewriter, inputs: &[Value], active: Value, ty: Option<Type>) -> NewOp {
    let place = &inputs[usize::from(ty.is_none())..];
    let &[base, stride] = place else {
        return match ty {
            Some(ty) => MaskedLoad::new(place[0], active, None, 1, ty).untyped(),
            None => MaskedStore::new(inputs[0], place[0], active, 1).untyped(),
        };
    };
    let stride = match rw.type_of(stride).width().cmp(&Some(64)) {
        std::cmp::Ordering::Less => rw.value(SExt::new(stride, Type::I64)),
        std::cmp::Ordering::Equal => stride,
        std::cmp::Ordering::Greater => rw.value(Trunc::new(stride, Type::I64)),
    };
    let mask = rw.type_of(active);
    let numbers = rw.value(StepVector::new(mask.with_element(Type::I64)));
    let strides = splat(rw, mask, stride);
    let offsets = rw.value(Mul::new(numbers, strides));
    let addresses = Gep::at(base, Type::I8, &[offsets.into()])
        .with_result_types(&[mask.with_element(rw.type_of(base))]);
    let addresses = rw.value(addresses);
    match ty {
        Some(ty) => MaskedGather::new(addresses, active, None, 1, ty).untyped(),
        None => MaskedScatter::new(inputs[0], addresses, active, 1).untyped(),
    }
}
