//! The functions and constants that lowered code uses.

use std::collections::BTreeSet;

use foldhash::HashMap;
use laminir::prelude::*;
use laminir_func::{Call, Func};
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

/// What the code of one module needs beyond the fixed functions.
#[derive(Default)]
pub struct Runtime {
    constants: HashMap<&'static str, usize>,
    integer_widths: BTreeSet<u32>,
}

fn constant_symbol(number: usize) -> String {
    format!("string.constant.{number}")
}

fn constant_type(text: &str) -> Type {
    MemRefType::new([16 + text.len() as i64], Type::I8).into()
}

impl Runtime {
    pub fn constant(&mut self, text: &'static str, rw: &mut Rewriter) -> Value {
        let next = self.constants.len();
        let symbol = constant_symbol(*self.constants.entry(text).or_insert(next));
        let buffer = rw.value(memref::GetGlobal::new(
            symbol.as_str().into(),
            constant_type(text),
        ));
        rw.value(memref::Cast::new(buffer, lowered(Str.into())))
    }

    /// The name of the function that writes an integer of this width.
    pub fn decimal(&mut self, width: u32) -> String {
        self.integer_widths.insert(width);
        format!("from_i{width}")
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
        let runtime = rw.context().parse("<string runtime>", text)?;

        let only_block = |body: &Body| {
            body.entry(body.regions(body.root())[0])
                .expect("a module has a block")
        };
        rw.go_to(InsertPoint::Start(only_block(rw)));
        for op in runtime.ops(only_block(&runtime)) {
            let function = runtime
                .cast::<Func>(op)
                .expect("the runtime has only functions");
            match rw.symbol_in(rw.root(), function.name) {
                None => _ = rw.clone_op(Some(&runtime), op, &mut Mapping::default()),
                Some(existing)
                    if function.name == "putchar"
                        && is_declaration(existing, function.function_type, rw) => {}
                Some(existing) => {
                    return Err(
                        rw.error_at(existing, "has a name that the runtime of strings needs")
                    );
                }
            }
        }

        let mut constants: Vec<_> = self.constants.into_iter().collect();
        constants.sort_by_key(|&(_, number)| number);
        for (text, number) in constants {
            let bytes = [
                &(-1i64).to_ne_bytes(),
                &(text.len() as i64).to_ne_bytes(),
                text.as_bytes(),
            ]
            .concat();
            let tensor = TensorType::new([bytes.len() as i64], Type::I8).into();
            let contents = DenseElements::from_ints(
                tensor,
                bytes.into_iter().map(|byte| Int::from_u64(8, byte.into())),
            );
            rw.build(
                memref::Global::new(constant_symbol(number).as_str(), constant_type(text))
                    .with(memref::Global::VISIBILITY, Some("private"))
                    .with(memref::Global::INITIAL_VALUE, Some(contents.into()))
                    .with(memref::Global::ALIGNMENT, Some(8))
                    .with(memref::Global::CONSTANT, true),
            );
        }
        Ok(())
    }
}

fn is_declaration(op: Op, ty: Type, body: &Body) -> bool {
    body.nested(op)
        .and_then(|existing| Some((existing, existing.cast::<Func>(existing.root())?)))
        .is_some_and(|(existing, function)| {
            function.function_type == ty && existing.entry(function.body).is_none()
        })
}
