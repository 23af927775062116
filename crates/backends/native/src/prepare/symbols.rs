//! Which symbols are compiled, and which are visible.

use std::collections::HashMap;

use laminir::interpreter::find_function;
use laminir::prelude::*;
use laminir_llvm as llvm;
use laminir_to_llvm::Build;
use laminir_to_llvm::backend::{
    self, C_INTERFACE_PREFIX, IMPLICIT_IMPORTS, PREFIX, is_declaration, is_local, keep_reachable,
    top_block,
};

use super::functions::{add_function, new_function, signature_of};
use crate::runtime::{ENTRY, take_hooks};

/// Stands before the name of each definition that is not exported, so that a private `@malloc` or
/// `@exp` is not taken for the C library's.
const HIDDEN_PREFIX: &str = "mlir.";

/// Erases what `entry` does not lead to, or else what no public symbol does. Returns the location of
/// `entry`, or of the module.
pub(super) fn keep_what_is_needed(module: &mut Body, entry: Option<&str>) -> Result<Location> {
    let entry = entry.map(|name| find_function(module, name)).transpose()?;
    let entry = entry.map(|(function, _)| function);
    let is_root = |&op: &Op| match module.symbol_name(op) {
        Some(_) if entry.is_some() => Some(op) == entry,
        Some(_) => module.visibility(op) == Visibility::Public,
        // The lists of constructors and destructors are no symbols.
        None if entry.is_some() => module.kind(op).dialect() == "llvm",
        None => module.kind(op).is_registered(),
    };
    let roots = module.ops(top_block(module)).filter(is_root).collect();
    keep_reachable(module, roots, |_| false);
    Ok(module.location(entry.unwrap_or(module.root())))
}

/// The lowerings then neither erase the function `name` nor change its signature, and it hands over
/// the buffers of the tensors that it returns.
pub(super) fn make_public(module: &mut Body, name: &str) -> Result {
    let (function, _) = find_function(module, name)?;
    Rewriter::new(module, None).inside(function, |rw| {
        let function = rw.cast::<laminir_func::Func>(rw.root());
        if let Some(function) = function.filter(|it| rw.entry(it.body).is_some()) {
            rw.set(&function, laminir_func::Func::VISIBILITY, None);
        }
    });
    Ok(())
}

/// Fails unless the function `name` takes nothing.
pub(super) fn require_no_parameters(module: &Body, name: &str) -> Result {
    let (function, signature) = find_function(module, name)?;
    if !signature.inputs.is_empty() {
        let message = format_args!(
            "@{name} takes {:?}, but is run with no arguments",
            signature.inputs
        );
        return Err(Diagnostic::error(module.location(function), message));
    }
    Ok(())
}

/// Adds the function that the runtime starts a program with. It calls the lowered function `name`,
/// between the module's constructors and its destructors.
pub(super) fn add_entry(module: &mut Body, name: &str) -> Result {
    let (function, signature) = find_function(module, name)?;
    let result = signature.results.first().copied();
    let [constructors, destructors] = take_hooks(module);
    run_on_exit(&destructors, module);
    let head =
        backend::function(ENTRY, &[], None, llvm::Linkage::Internal).at(module.location(function));
    let entry = new_function(module.context(), head, |rw, _| {
        constructors
            .into_iter()
            .for_each(|hook| _ = rw.call(hook, &[], None));
        rw.call(Ident::new(name), &[], result);
        destructors
            .into_iter()
            .for_each(|hook| _ = rw.call(hook, &[], None));
        None
    });
    add_function(module, entry);
    Ok(())
}

/// Makes a program that calls C's `exit` run its `destructors` first.
fn run_on_exit(destructors: &[Ident], module: &mut Body) {
    let exit = module.symbol_in(module.root(), "exit").filter(|&op| {
        let takes_status = |op| signature_of(op, module).inputs == [Type::I32];
        module.is::<llvm::Func>(op) && is_declaration(op, module) && takes_status(op)
    });
    let Some(exit) = exit.filter(|_| !destructors.is_empty()) else {
        return;
    };
    Rewriter::new(module, None).inside(exit, |rw| {
        rw.locate(rw.location(rw.root()));
        rw.block(rw.regions(rw.root())[0], &[Type::I32], |rw, status| {
            for &hook in destructors {
                rw.call(hook, &[], None);
            }
            rw.call("laminir.c.exit".into(), status, None);
            rw.build(llvm::Unreachable::new());
        });
    });
}

/// Makes the module's own definitions local, and renames them. With `has_exports`, those that are
/// public stay as they are.
pub(super) fn hide_definitions(module: &mut Body, has_exports: bool) -> Result {
    let mut renamed = HashMap::new();
    for op in module.nested_ops() {
        let name = module.symbol_name(op).unwrap_or(PREFIX);
        let is_function_or_global = module.is::<llvm::Func>(op) || module.is::<llvm::Global>(op);
        if !is_function_or_global
            || is_declaration(op, module)
            || name.starts_with(PREFIX)
            || name.starts_with("llvm.")
        {
            continue;
        }
        if has_exports && is_public(op, module) {
            if IMPLICIT_IMPORTS.contains(&name) {
                let message = "has the name of a function of the C library that native code calls: rename it, or make it private";
                return Err(module.error_at(op, message));
            }
            backend::forbid_builtin(op, module);
            continue;
        }
        let hidden =
            module.unused_symbol_name(&format!("{HIDDEN_PREFIX}{name}"), module.root(), None);
        renamed.insert(Ident::new(name), (op, hidden));
    }

    for &(op, hidden) in renamed.values() {
        backend::rename(op, hidden, module);
        backend::make_local(op, module);
    }
    module.redirect_references(&|name| Some(renamed.get(&name)?.1));
    Ok(())
}

/// A C interface is as public as its function.
fn is_public(op: Op, module: &Body) -> bool {
    let wrapped = module
        .symbol_name(op)
        .and_then(|name| name.strip_prefix(C_INTERFACE_PREFIX));
    let wrapped = wrapped.and_then(|name| module.symbol_in(module.root(), name));
    let is_hidden = |op| is_local(op, module) || module.visibility(op) != Visibility::Public;
    !is_hidden(op) && !wrapped.is_some_and(is_hidden)
}

/// Renames a symbol that nothing refers to.
pub(super) fn rename(module: &mut Body, old: &str, new: &str) {
    let symbol = module
        .symbol_in(module.root(), old)
        .expect("the symbol is there");
    backend::rename(symbol, Ident::new(new), module);
}
