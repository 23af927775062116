//! `--lower-string`.
//!
//! ```mlir
//! %s = string.to_string %b     ==>     %s = call @string.to_string(%b) : (memref<memref<?xi8>>) -> memref<?xi8>
//!                                      call @string.str.keep(%slots, %c0, %s) : ...
//! ```

mod buffers;
mod ownership;
mod runtime;
mod types;

use laminir::prelude::*;
use laminir_arith as arith;
use laminir_memref::Global;
use runtime::{Runtime, call};
use types::{
    attribute_mentions_strings, is_managed_buffer, lowered, lowered_attribute, mentions_strings,
};

use crate::*;

/// Turns strings and builders into reference-counted memrefs, and adds the functions that work on
/// those.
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

/// The work on one symbol table, which gets a runtime of its own.
struct Table {
    runtime: Runtime,
    needs_runtime: bool,
    has_unfilled_globals: bool,
}

fn lower_module(module: &mut Body) -> Result {
    let globals = buffers::unfilled_globals(module);
    let has_unfilled_globals = !globals.is_empty();
    let mut table = Table {
        runtime: Runtime::default(),
        needs_runtime: has_unfilled_globals,
        has_unfilled_globals,
    };
    table.lower_body(module)?;

    let block = module.entry(module.regions(module.root())[0]);
    let Some(block) = block.filter(|_| table.needs_runtime) else {
        return Ok(());
    };
    if has_unfilled_globals {
        let (mut function, flag) = buffers::global_filler(&globals, module);
        replace_ops_and_types(&mut Rewriter::new(&mut function, None), &mut table.runtime)?;
        for op in [module.create(flag), module.adopt(function)] {
            module.move_op(op, InsertPoint::Start(block));
        }
    }
    table.runtime.install(&mut Rewriter::new(module, None))
}

impl Table {
    fn lower_body(&mut self, body: &mut Body) -> Result {
        for op in body.nested_ops() {
            let is_table = body.kind(op).has(Trait::SymbolTable);
            let lower = |nested: &mut Body| {
                if is_table {
                    lower_module(nested)
                } else {
                    self.lower_body(nested)
                }
            };
            body.edit_nested(op, lower).transpose()?;
        }

        let rw = &mut Rewriter::new(body, None);
        let is_counted = |ty| is_managed(ty) || is_managed_buffer(ty);
        if rw
            .values_in(rw.root())
            .any(|value| is_counted(rw.type_of(value)))
        {
            self.needs_runtime = true;
            // A builder there may be appended to its own result.
            rw.erase_unreachable_blocks();
            replace_poison(rw);
            ownership::count_owners(rw);
            buffers::count_elements(rw)?;
        }
        if self.has_unfilled_globals {
            buffers::fill_globals_on_entry(rw);
        }
        replace_ops_and_types(rw, &mut self.runtime)
    }
}

/// Poison has no owners to count.
fn replace_poison(rw: &mut Rewriter) {
    for op in rw
        .walk(rw.root())
        .filter(|&op| rw.is::<laminir_ub::Poison>(op))
        .collect::<Vec<_>>()
    {
        let ty = rw.type_of(rw.result(op));
        if is_managed(ty) {
            rw.focus(op);
            let placeholder = ownership::placeholder(ty, rw);
            rw.replace(op, placeholder);
        }
    }
}

fn replace_ops_and_types(rw: &mut Rewriter, runtime: &mut Runtime) -> Result {
    for op in rw
        .walk(rw.root())
        .filter(|&op| rw.kind(op).dialect() == "string")
        .collect::<Vec<_>>()
    {
        rw.focus(op);
        let result = lower_op(op, rw, runtime);
        if rw.replace(op, result.as_slice()).is_none() {
            return Err(rw.error_at(op, "cannot be lowered: it is computed from its own result"));
        }
    }
    for value in rw.values_in(rw.root()).collect::<Vec<_>>() {
        let ty = lowered(rw.type_of(value));
        if mentions_strings(ty) {
            let message = format_args!(
                "the strings in the type {} cannot be lowered",
                rw.type_of(value)
            );
            return Err(Diagnostic::error(rw.value_location(value), message));
        }
        rw.set_type(value, ty);
    }
    for op in rw
        .walk(rw.root())
        .filter(|&op| rw.nested(op).is_none())
        .collect::<Vec<_>>()
    {
        lower_attributes(op, rw)?;
    }
    Ok(())
}

/// Lowers the signature of a function, the type of a global, and the types in discardable
/// attributes.
fn lower_attributes(op: Op, rw: &mut Rewriter) -> Result {
    let has_strings = |body: &Body| {
        let discardable = body.attributes(op).iter().map(|entry| entry.1);
        body.properties(op)
            .iter()
            .flatten()
            .copied()
            .chain(discardable)
            .any(attribute_mentions_strings)
    };
    if !has_strings(rw) {
        return Ok(());
    }

    let discardable: Vec<_> = rw
        .attributes(op)
        .iter()
        .map(|&(name, it)| (name, lowered_attribute(it)))
        .collect();
    rw.update(op, rw.blueprint(op).with_attributes(&discardable));
    if let Some(global) = rw.cast::<Global>(op) {
        rw.set(&global, Global::TY, lowered(global.ty));
    } else if let Some(function) = rw.interface::<dyn FunctionLike>(op) {
        let FunctionType { inputs, results } = function.signature();
        let changed =
            function.with_signature(rw, op, lowered(Type::function(&inputs[..], &results[..])));
        changed.and_then(|changed| rw.update(op, changed));
    }
    if has_strings(rw) {
        return Err(rw.error_at(
            op,
            "has strings in a property or an attribute that cannot be lowered",
        ));
    }
    Ok(())
}

fn lower_op(op: Op, rw: &mut Rewriter, runtime: &mut Runtime) -> Option<Value> {
    let mut operands = rw.operands(op).to_vec();
    let types = rw.types_of(rw.results(op));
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
    for &piece in pieces.iter() {
        call("put", &[string, piece], &[], rw);
    }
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
