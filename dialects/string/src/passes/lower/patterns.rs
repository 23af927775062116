//! The ops of the dialect as calls of the runtime.

use laminir::prelude::*;
use laminir_arith as arith;

use super::runtime::{Constants, call, decimal_function};
use crate::*;

patterns! {
    pub LOWER;
    constant;
    concat;
    safepoint;
    append;
    new_builder;
    from_int;
    #[benefit(0)]
    same_name;
}

fn constant(op: &View<Constant>, rw: &mut Rewriter) -> Option<()> {
    let string = rw.held::<Constants>().value(op.value, op.id, rw)?;
    rw.replace(op, string)
}

fn concat(op: &View<Concat>, rw: &mut Rewriter) -> Option<()> {
    let pieces = rw.operands(op.id).to_vec();
    let mut total = rw.index(0);
    for &piece in &pieces {
        let length = call("length", &[piece], &[Type::INDEX], rw);
        total = rw.folded(arith::AddI::new(rw.result(length), total));
    }
    let allocation = call("allocate", &[total], &[rw.converted_type(Str.into())], rw);
    let string = rw.result(allocation);
    for &piece in &pieces {
        call("put", &[string, piece], &[], rw);
    }
    rw.replace(op, string)
}

fn safepoint(op: &View<Safepoint>, rw: &mut Rewriter) -> Option<()> {
    rw.erase(op)
}

fn append(op: &View<Append>, rw: &mut Rewriter) -> Option<()> {
    let operands = rw.operands(op.id).to_vec();
    call("append", &operands, &[], rw);
    rw.replace(op, operands[0])
}

/// The runtime starts every builder from a string.
fn new_builder(op: &View<NewBuilder>, rw: &mut Rewriter) -> Option<()> {
    require(rw.operands(op.id).is_empty())?;
    let empty = rw.held::<Constants>().value("", op.id, rw)?;
    replace_by_call(op.id, runtime_name(op.id, rw), &[empty], rw)
}

fn from_int(op: &View<FromInt>, rw: &mut Rewriter) -> Option<()> {
    let integer = rw.operands(op.id)[0];
    let function = decimal_function(rw.type_of(integer));
    let integer = widened(integer, rw);
    replace_by_call(op.id, &function, &[integer], rw)
}

/// Any other op is a call of the function with its name.
fn same_name(&op: &Op, rw: &mut Rewriter) -> Option<()> {
    let is_special = rw.is::<Constant>(op)
        || rw.is::<Append>(op)
        || rw.is::<NewBuilder>(op) && rw.operands(op).is_empty();
    require(rw.kind(op).dialect() == "string" && !is_special)?;
    let operands = rw.operands(op).to_vec();
    replace_by_call(op, runtime_name(op, rw), &operands, rw)
}

fn runtime_name(op: Op, body: &Body) -> &'static str {
    body.kind(op).name().trim_start_matches("string.")
}

fn replace_by_call(op: Op, name: &str, arguments: &[Value], rw: &mut Rewriter) -> Option<()> {
    let results = rw
        .results(op)
        .iter()
        .map(|&result| rw.converted_type(rw.type_of(result)));
    let call = call(name, arguments, &results.collect::<Vec<_>>(), rw);
    rw.replace(op, call)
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
