//! `--lower-string`.
//!
//! ```mlir
//! %s = string.to_string %b     ==>     %s = call @string.to_string(%b) : (memref<memref<?xi8>>) -> memref<?xi8>
//!                                      call @string.str.keep(%slots, %c0, %s) : ...
//! ```

mod ownership;
mod runtime;

use laminir::prelude::*;
use laminir_arith as arith;
use laminir_func::Func;
use laminir_memref::Global;
use runtime::{Runtime, call, lowered};

use crate::*;

/// Turns strings and builders into reference-counted memrefs, and adds the functions that work on those.
#[derive(Default)]
pub struct LowerString;

impl Pass for LowerString {
    const NAME: &str = "lower-string";
    const SUMMARY: &str = "Turn strings into reference-counted memrefs";
    const SCOPE: Scope = Scope::Op("builtin.module");

    fn run(&self, cx: &mut PassContext) -> Result {
        lower_module(cx.body_mut())
    }
}

fn lower_module(module: &mut Body) -> Result {
    let (mut runtime, mut is_needed) = (Runtime::default(), false);
    for op in module.nested_ops() {
        let lower = |body: &mut Body| {
            if body.is::<Module>(body.root()) {
                return lower_module(body);
            }
            is_needed |= lower_function(&mut Rewriter::new(body, None), &mut runtime);
            Ok(())
        };
        module.edit_nested(op, lower).transpose()?;
    }
    let rw = &mut Rewriter::new(module, None);
    for global in rw.walk(rw.root()).filter_map(|op| rw.cast::<Global>(op)).collect::<Vec<_>>() {
        rw.set(&global, Global::TY, lowered(global.ty));
    }
    if is_needed { runtime.install(rw) } else { Ok(()) }
}

/// Whether it has strings or builders.
fn lower_function(rw: &mut Rewriter, runtime: &mut Runtime) -> bool {
    let has_any = rw.values_in(rw.root()).any(|value| is_managed(rw.type_of(value)));
    for op in rw.walk(rw.root()).filter(|&op| rw.is::<laminir_ub::Poison>(op)).collect::<Vec<_>>() {
        rw.focus(op);
        match rw.type_of(rw.result(op)) {
            ty if Str::admits(ty) => rw.replace(op, Constant::new("")),
            ty if StrBuilder::admits(ty) => rw.replace(op, NewBuilder::new(None)),
            _ => None,
        };
    }
    if has_any {
        ownership::count_owners(rw);
    }
    for op in rw.walk(rw.root()).filter(|&op| rw.kind(op).dialect() == "string").collect::<Vec<_>>() {
        rw.focus(op);
        let result = lower_op(op, rw, runtime);
        rw.replace(op, result.as_slice());
    }
    for value in rw.values_in(rw.root()).collect::<Vec<_>>() {
        rw.set_type(value, lowered(rw.type_of(value)));
    }
    if let Some(function) = rw.cast::<Func>(rw.root()) {
        rw.set(&function, Func::FUNCTION_TYPE, lowered(function.function_type));
    }
    has_any
}

fn lower_op(op: Op, rw: &mut Rewriter, runtime: &mut Runtime) -> Option<Value> {
    let (mut operands, types) = (rw.operands(op).to_vec(), rw.types_of(rw.results(op)));
    let mut name = rw.kind(op).name().trim_start_matches("string.").to_owned();
    if let Some(constant) = rw.cast::<Constant>(op) {
        return Some(runtime.constant(constant.value, rw));
    } else if rw.is::<Concat>(op) {
        return Some(concat(&operands, rw));
    } else if rw.is::<Safepoint>(op) {
        return None;
    } else if rw.is::<Append>(op) {
        call(&name, &operands, &[], rw);
        return Some(operands[0]);
    } else if rw.is::<NewBuilder>(op) && operands.is_empty() {
        operands.push(runtime.constant("", rw));
    } else if rw.is::<FromInt>(op) {
        operands[0] = widened(operands[0], rw);
        name = runtime.decimal(rw.type_of(operands[0]).width()?);
    }
    let call = call(&name, &operands, &types, rw);
    rw.results(call).first().copied()
}

fn concat(pieces: &[Value], rw: &mut Rewriter) -> Value {
    let mut total = rw.index(0);
    for &piece in pieces {
        let length = call("length", &[piece], &[Type::INDEX], rw);
        total = rw.folded(arith::AddI::new(rw.result(length), total));
    }
    let allocation = call("allocate", &[total], &[Str.into()], rw);
    let string = rw.result(allocation);
    pieces.iter().for_each(|&piece| _ = call("put", &[string, piece], &[], rw));
    string
}

/// `value` as a signless integer of at least 64 bits.
fn widened(mut value: Value, rw: &mut Rewriter) -> Value {
    let ty = rw.type_of(value);
    let width = ty.width().expect("it is an integer");
    if !ty.is_signless_or_index() {
        value = rw.value(UnrealizedCast::new(&[value], &[Type::integer(width)]));
    }
    match width {
        _ if ty == Type::INDEX => rw.value(arith::IndexCast::new(value, Type::I64)),
        0 => rw.integer(Type::I64, 0),
        1..64 => rw.value(arith::ExtSI::new(value, Type::I64)),
        _ => value,
    }
}
