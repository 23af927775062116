//! Which symbols are compiled, and which are visible.

use std::collections::HashSet;

use laminir::did_you_mean;
use laminir::prelude::*;
use laminir_func::{Call, Return};

use super::{ENTRY, add_function, build, top_block};

/// Erases what the roots do not lead to. The root is a new [`ENTRY`] that calls `entry`, or else
/// each public symbol. Returns the location of `entry`, or of the module.
pub(super) fn keep_what_is_needed(module: &mut Body, entry: Option<&str>) -> Result<Location> {
    let root = module.root();
    let block = top_block(module);
    let (location, mut pending) = match entry {
        Some(entry) => (
            add_entry(module, entry)?,
            Vec::from_iter(module.symbol_in(root, ENTRY)),
        ),
        None => {
            let is_root = |&op: &Op| {
                module.symbol_name(op).is_none() || module.visibility(op) == Visibility::Public
            };
            (
                module.location(root),
                module.ops(block).filter(is_root).collect(),
            )
        }
    };
    let mut needed: HashSet<Op> = pending.iter().copied().collect();
    while let Some(op) = pending.pop() {
        each_reference(module, op, &mut |name| {
            pending.extend(
                module
                    .symbol_in(root, name)
                    .filter(|&found| needed.insert(found)),
            );
        });
    }
    let unneeded: Vec<Op> = module
        .ops(block)
        .filter(|op| !needed.contains(op))
        .collect();
    module.erase_ops(&unneeded);
    Ok(location)
}

fn each_reference(body: &Body, op: Op, visit: &mut impl FnMut(&str)) {
    for op in body.walk(op) {
        match body.nested(op) {
            Some(nested) => each_reference(nested, nested.root(), visit),
            None => body.for_each_symbol_ref(op, |path| visit(path[0].as_str())),
        }
    }
}

fn add_entry(module: &mut Body, name: &str) -> Result<Location> {
    let root = module.root();
    let Some(function) = module
        .symbol_in(root, name)
        .and_then(|op| module.interface::<dyn FunctionLike>(op))
    else {
        let hint = did_you_mean(
            name,
            module.walk(root).filter_map(|op| module.symbol_name(op)),
        );
        return Err(Diagnostic::error(
            module.location(root),
            format_args!("the module has no function '{name}' to run{hint}"),
        ));
    };
    let location = module.location(function.id);
    let signature = function.signature();
    if !signature.inputs.is_empty() {
        let message = format_args!(
            "@{name} takes {:?}, but is run with no arguments",
            signature.inputs
        );
        return Err(Diagnostic::error(location, message));
    }
    if let Some(taken) = module.symbol_in(root, ENTRY) {
        return Err(module.error_at(taken, "has a name that the runtime needs"));
    }
    let mut entry =
        build::private_function(module.context(), ENTRY, Type::function([], []), location);
    let rw = &mut Rewriter::new(&mut entry, None);
    rw.locate(location);
    rw.block(rw.regions(rw.root())[0], &[], |rw, _| {
        rw.build(Call::new(Ident::from(name), &[], &signature.results));
        rw.build(Return::new(&[]));
    });
    add_function(module, entry);
    Ok(location)
}

/// The public symbols, and the wrappers that upstream makes for C.
pub(super) fn exports(module: &Body) -> HashSet<String> {
    let public = module
        .ops(top_block(module))
        .filter(|&op| module.visibility(op) == Visibility::Public);
    public
        .filter_map(|op| module.symbol_name(op))
        .flat_map(|name| [name.to_owned(), format!("_mlir_ciface_{name}")])
        .collect()
}
