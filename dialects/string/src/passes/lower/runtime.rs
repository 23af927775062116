//! The functions and constants that lowered code uses.

use std::collections::BTreeSet;

use foldhash::HashMap;
use laminir::prelude::*;
use laminir_func::Call;
use laminir_memref as memref;

use super::types::lowered;
use crate::*;

/// Calls a function of the runtime, named without its prefix.
pub fn call(name: &str, arguments: &[Value], results: &[Type], rw: &mut Rewriter) -> Op {
    rw.build(Call::new(
        Ident::from(format!("string.{name}").as_str()),
        arguments,
        results,
    ))
}

/// A number for the text of each constant, which names its global.
#[derive(Default)]
pub struct Constants(HashMap<&'static str, usize>);

impl Constants {
    pub fn number_those_of(&mut self, body: &Body) {
        for op in body.walk(body.root()) {
            let text = match body.cast::<Constant>(op) {
                Some(constant) => constant.value,
                None if body.is::<NewBuilder>(op) && body.operands(op).is_empty() => "",
                None => continue,
            };
            let next = self.0.len();
            self.0.entry(text).or_insert(next);
        }
    }

    /// The lowered string `text`, for the op `from`.
    pub fn value(&self, text: &str, from: Op, rw: &mut Rewriter) -> Option<Value> {
        let ty = MemRefType::new([16 + text.len() as i64], Type::I8).into();
        let global = memref::Global::new(&format!("string.constant.{}", self.0[text]), ty)
            .with(memref::Global::VISIBILITY, Some("private"))
            .with(memref::Global::INITIAL_VALUE, Some(contents(text)))
            .with(memref::Global::ALIGNMENT, Some(8))
            .with(memref::Global::CONSTANT, true);
        let name = rw.declare(from, global)?;
        let buffer = rw.value(memref::GetGlobal::new(name, ty));
        Some(rw.value(memref::Cast::new(buffer, lowered(Str.into()))))
    }
}

/// A count that never reaches zero, the length, and the bytes.
fn contents(text: &str) -> Attribute {
    let bytes = [
        &(-1i64).to_ne_bytes(),
        &(text.len() as i64).to_ne_bytes(),
        text.as_bytes(),
    ]
    .concat();
    let tensor = TensorType::new([bytes.len() as i64], Type::I8).into();
    let elements = bytes.into_iter().map(|byte| Int::from_u64(8, byte.into()));
    DenseElements::from_ints(tensor, elements).into()
}

/// The width at which an integer of type `ty` is written.
fn decimal_width(ty: Type) -> u32 {
    ty.width().expect("it is an integer").max(64)
}

/// The name of the function that writes an integer of type `ty`.
pub fn decimal_function(ty: Type) -> String {
    format!("from_i{}", decimal_width(ty))
}

/// What the code of one module needs beyond the fixed functions.
#[derive(Default)]
pub struct Runtime {
    integer_widths: BTreeSet<u32>,
}

impl Runtime {
    pub fn note_needs_of(&mut self, body: &Body) {
        let conversions = body.walk(body.root()).filter(|&op| body.is::<FromInt>(op));
        let types = conversions.map(|op| body.type_of(body.operands(op)[0]));
        self.integer_widths.extend(types.map(decimal_width));
    }

    /// Adds it to the root of `rw`. A function that is declared there already is not declared
    /// again.
    pub fn install(self, rw: &mut Rewriter) -> Result {
        let mut text = include_str!("runtime.mlir").to_owned();
        text.extend(
            ["str", "builder"].map(|kind| include_str!("slots.mlir").replace("KIND", kind)),
        );
        text.extend(
            self.integer_widths
                .iter()
                .map(|width| include_str!("from_int.mlir").replace("INT", &format!("i{width}"))),
        );
        let putchar = rw.symbol_in(rw.root(), "putchar");
        if putchar.is_some_and(|op| rw.kind(op).name() == "llvm.func") {
            // A part of the lowering to `llvm` has declared it, and `func.call` cannot call that.
            text = text
                .replace("func.func private @putchar", "llvm.func @putchar")
                .replace("func.call @putchar", "llvm.call @putchar");
        }
        let runtime = rw.context().parse("<string runtime>", text)?;

        let only_block = |body: &Body| {
            body.entry(body.regions(body.root())[0])
                .expect("a module has a block")
        };
        rw.go_to(InsertPoint::Start(only_block(rw)));
        for op in runtime.ops(only_block(&runtime)) {
            let name = runtime
                .symbol_name(op)
                .expect("the runtime has only functions");
            match rw.symbol_in(rw.root(), name) {
                None => _ = rw.clone_op(Some(&runtime), op, &mut Mapping::default()),
                Some(existing)
                    if name == "putchar" && is_declaration(existing, op, &runtime, rw) => {}
                Some(existing) => {
                    return Err(
                        rw.error_at(existing, "has a name that the runtime of strings needs")
                    );
                }
            }
        }
        Ok(())
    }
}

/// Whether `op` declares the function that `wanted` of the `runtime` does.
fn is_declaration(op: Op, wanted: Op, runtime: &Body, body: &Body) -> bool {
    let has_no_code = |own: &Body| own.entry(own.regions(own.root())[0]).is_none();
    body.kind(op) == runtime.kind(wanted)
        && body.attribute(op, "function_type") == runtime.attribute(wanted, "function_type")
        && body.nested(op).is_some_and(has_no_code)
}
