//! What the functions do that a module only declares: those of the interpreter's library, and those
//! that nothing defines.

use std::collections::HashMap;

use laminir::interpreter::scalar_named;
use laminir::prelude::*;
use laminir_func::{Call, Func, Return};
use laminir_llvm as llvm;
use laminir_memref::Cast;
use laminir_to_llvm::Build;
use laminir_to_llvm::backend::{
    C_INTERFACE, C_INTERFACE_PREFIX, Failures, PREFIX, is_declaration, top_block,
};

use super::functions::{each_function, has_code, signature_of};

/// Stands before the name of a function of the library in `library.mlir`.
const LIBRARY_PREFIX: &str = "laminir.library.";

/// How the names of the printers end. `U64` and `Ind` print an `index`.
const SCALARS: [&str; 10] = [
    "I8", "I16", "I32", "I64", "U64", "Ind", "F16", "BF16", "F32", "F64",
];

/// The text of the library, with the printers for each type.
pub(super) fn text() -> String {
    let printers = SCALARS.map(|name| {
        let ty = scalar_named(name).expect("the interpreter has these printers");
        // The elements of a memref of bytes are characters.
        let print_element = if ty == Type::I8 {
            "print_character"
        } else {
            &format!("print{name}")
        };
        include_str!("../runtime/printers.mlir")
            .replace("$PRINT_ELEMENT", print_element)
            .replace("$NAME", name)
            .replace("$TYPE", &ty.to_string())
            .replace("$STORED", &stored(ty).to_string())
            .replace("$BYTES", &(ty.width().unwrap_or(0) / 8).to_string())
    });
    include_str!("../runtime/library.mlir").to_owned() + &printers.concat()
}

fn stored(ty: Type) -> Type {
    if ty == Type::INDEX { Type::I64 } else { ty }
}

/// The function of the library that a lowered declaration stands for.
fn recognize(full_name: &str, signature: &FunctionType) -> Option<String> {
    let name = full_name
        .strip_prefix(C_INTERFACE_PREFIX)
        .unwrap_or(full_name);
    let scalar_after = |prefix| name.strip_prefix(prefix).and_then(scalar_named).map(stored);
    let is_pointer = |ty: &Type| *ty == llvm::ptr();
    let is_known = match (name, &signature.inputs[..], &signature.results[..]) {
        ("printNewline" | "printOpen" | "printClose" | "printComma", [], []) => true,
        ("rtclock", [], [Type::F64])
        | ("nanoTime", [], [Type::I64])
        | ("printFlops", [Type::F64], []) => true,
        ("printString", [text], []) => is_pointer(text),
        ("memrefCopy", [Type::I64, source, target], []) => is_pointer(source) && is_pointer(target),
        (_, [Type::I64, descriptor], []) => {
            is_pointer(descriptor) && scalar_after("printMemref").is_some()
        }
        (_, [unranked], []) if is_pointer(unranked) && name != full_name => {
            return scalar_after("printMemref").map(|_| format!("{LIBRARY_PREFIX}{full_name}"));
        }
        (_, &[ty], []) => scalar_after("print") == Some(ty),
        _ => false,
    };
    is_known.then(|| format!("{LIBRARY_PREFIX}{name}"))
}

/// Makes the calls of each lowered declaration that the library has go there.
pub(super) fn use_for_declarations(module: &mut Body) {
    let mut renamed = HashMap::new();
    for op in module.nested_ops() {
        if module.is::<llvm::Func>(op)
            && is_declaration(op, module)
            && let Some(name) = module.symbol_name(op)
            && let Some(own) = recognize(name, signature_of(op, module))
        {
            renamed.insert(Ident::new(name), Ident::new(&own));
            module.erase_op(op);
        }
    }
    module.redirect_references(&|name| renamed.get(&name).copied());
}

/// The interpreter's printers take any memref of their element type, and no other. Once that type
/// is lowered, nothing could tell.
pub(super) fn adapt_memref_printers(module: &mut Body, failures: &Failures) {
    each_function(module, |rw| {
        let Some(function) = rw.cast::<Func>(rw.root()).filter(|_| !has_code(rw)) else {
            return;
        };
        let name = function
            .name
            .strip_prefix(C_INTERFACE_PREFIX)
            .unwrap_or(function.name);
        let expected = name.strip_prefix("printMemref").and_then(scalar_named);
        let (Some(expected), &[ty], []) = (
            expected,
            &function.signature().inputs[..],
            &function.signature().results[..],
        ) else {
            return;
        };
        if !ty.is_memref() {
            return;
        }

        rw.update(
            function.id,
            rw.blueprint(function.id).without_attribute(C_INTERFACE),
        );
        if (ty.element().width(), ty.element().as_float())
            != (expected.width(), expected.as_float())
        {
            return fail_when_called(failures, rw);
        }
        rw.locate(rw.location(function.id));
        rw.block(function.body, &[ty], |rw, arguments| {
            let unranked = Type::new(TypeKind::UnrankedMemRef(ty.element(), ty.memory_space()));
            let memref = if ty == unranked {
                arguments[0]
            } else {
                rw.value(Cast::new(arguments[0], unranked))
            };
            rw.build(Call::new(
                Ident::new(&format!("{LIBRARY_PREFIX}{name}")),
                &[memref],
                &[],
            ));
            rw.build(Return::new(&[]));
        });
    });
}

/// Gives each declared function that is not `is_defined` a body that fails, since it may never be
/// called. Such a global is an error.
pub(super) fn fail_where_undefined(
    module: &mut Body,
    failures: &Failures,
    is_defined: impl Fn(&str) -> bool,
) -> Result {
    let is_missing = |&op: &Op| {
        let is_foreign = |name: &str| {
            !name.starts_with(PREFIX) && !name.starts_with("llvm.") && !is_defined(name)
        };
        is_declaration(op, module) && module.symbol_name(op).is_some_and(is_foreign)
    };
    let missing: Vec<Op> = module.ops(top_block(module)).filter(is_missing).collect();
    for op in missing {
        if !module.is::<llvm::Func>(op) {
            let name = module.symbol_name(op).unwrap_or_default();
            let message = format_args!(
                "@{name} has no initial value, so it is defined outside the module, but nothing defines it"
            );
            return Err(Diagnostic::error(module.location(op), message));
        }
        laminir_to_llvm::backend::make_local(op, module);
        Rewriter::new(module, None).inside(op, |rw| fail_when_called(failures, rw));
    }
    Ok(())
}

/// Gives the declaration at the root of `rw` a body that ends the program.
fn fail_when_called(failures: &Failures, rw: &mut Rewriter) {
    let root = rw.root();
    let name = rw.symbol_name(root).unwrap_or_default();
    let name = name.strip_prefix(C_INTERFACE_PREFIX).unwrap_or(name);
    let message =
        format_args!("@{name} is called, but has no body, and is no library function of that type");
    let error = Diagnostic::error(rw.location(root), message);
    rw.locate(rw.location(root));
    rw.block(
        rw.regions(root)[0],
        &signature_of(root, rw).inputs,
        |rw, _| {
            let never = rw.constant_of(Attribute::bool(false));
            failures.check(rw, never, error);
            rw.build(llvm::Unreachable::new());
        },
    );
}
