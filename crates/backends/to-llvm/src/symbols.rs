//! The functions and globals of a lowered module.

use std::collections::HashSet;

use laminir::prelude::*;
use laminir_llvm::{self as llvm, Linkage};

/// The head of a function that is not variadic.
pub fn function(
    name: &str,
    parameters: &[Type],
    result: Option<Type>,
    linkage: Linkage,
) -> NewOp<llvm::Func> {
    llvm::Func::with_linkage(name, llvm::func_type(parameters, result), linkage)
}

/// Whether the symbol `op` of `module` is a function or a global of `llvm` that is defined elsewhere.
pub fn is_declaration(op: Op, module: &Body) -> bool {
    let lacks_value = module.is::<llvm::Func>(op)
        || module
            .cast::<llvm::Global>(op)
            .is_some_and(|it| it.value.is_none());
    let lacks_code = module
        .nested(op)
        .is_some_and(|own| own.entry(own.regions(own.root())[0]).is_none());
    lacks_value && lacks_code && !is_local(op, module)
}

/// Whether the linkage of the symbol `op` hides it from other modules.
pub fn is_local(op: Op, module: &Body) -> bool {
    let linkage = module.attribute(op, "linkage").and_then(Linkage::decode);
    matches!(linkage, Some(Linkage::Internal | Linkage::Private))
}

fn set_properties(symbol: Op, properties: &[NamedAttribute], module: &mut Body) {
    module.edit_nested(symbol, |own| {
        own.update(
            own.root(),
            own.blueprint(own.root()).with_attributes(properties),
        )
    });
}

/// Hides a function or a global from other modules.
pub fn make_local(symbol: Op, module: &mut Body) {
    let properties = [
        ("linkage".into(), Linkage::encode(Linkage::Internal)),
        (
            "visibility_".into(),
            llvm::GlobalVisibility::encode(llvm::GlobalVisibility::Default),
        ),
    ];
    set_properties(symbol, &properties, module);
}

/// Gives a function or a global another name. References to it stay as they are.
pub fn rename(symbol: Op, new: Ident, module: &mut Body) {
    set_properties(
        symbol,
        &[("sym_name".into(), Attribute::string(new.as_str()))],
        module,
    );
}

/// If `symbol` is a function, keeps LLVM from taking it for the library function of that name.
pub fn forbid_builtin(symbol: Op, module: &mut Body) {
    let Some(function) = module.cast::<llvm::Func>(symbol) else {
        return;
    };
    let entries = function
        .passthrough
        .unwrap_or_default()
        .iter()
        .copied()
        .chain([Attribute::string("nobuiltin")]);
    set_properties(
        symbol,
        &[("passthrough".into(), Attribute::array(entries))],
        module,
    );
}

/// Makes a direct call one of an address, and returns the op that gives that.
pub fn call_by_address(call: &View<llvm::Call>, rw: &mut Rewriter) -> Option<Op> {
    let name = call.callee?;
    rw.focus(call);
    let reference = rw.build(llvm::AddressOf::of(name));
    let operands = [&[rw.result(reference)], &call.operands[..]].concat();
    let indirect = rw
        .copy_of(call)
        .with(llvm::Call::CALLEE, None)
        .with(llvm::Call::OPERANDS, &operands);
    rw.update(call, indirect);
    Some(reference)
}

/// What [`Rewriter::hoist_hidden_references`] asks of lowered code.
pub fn reference_of(op: Op, rw: &mut Rewriter) -> Option<Op> {
    if rw.is::<llvm::AddressOf>(op) {
        return Some(op);
    }
    call_by_address(&rw.cast(op)?, rw)
}

/// The block of the module at the root of `body`.
pub fn top_block(module: &Body) -> Block {
    module
        .entry(module.regions(module.root())[0])
        .expect("a module has a block")
}

/// Calls `visit` with the first name of each symbol reference in and below `op`, but for those in
/// other symbol tables.
pub fn each_reference(body: &Body, op: Op, visit: &mut impl FnMut(&'static str)) {
    for op in body.walk(op) {
        match body.nested(op) {
            Some(_) if body.kind(op).has(Trait::SymbolTable) => {}
            Some(nested) => each_reference(nested, nested.root(), visit),
            None => body.for_each_symbol_ref(op, |path| visit(path[0].as_str())),
        }
    }
}

/// Erases the symbols of `module` that the `roots` do not lead to. The search ends at the names
/// that pass `is_elsewhere`.
pub fn keep_reachable(module: &mut Body, roots: Vec<Op>, is_elsewhere: impl Fn(&str) -> bool) {
    let mut needed: HashSet<Op> = roots.iter().copied().collect();
    let mut pending = roots;
    while let Some(op) = pending.pop() {
        each_reference(module, op, &mut |name| {
            let found = module.symbol_in(module.root(), name);
            pending.extend(found.filter(|&op| !is_elsewhere(name) && needed.insert(op)));
        });
    }
    let unneeded: Vec<Op> = module
        .ops(top_block(module))
        .filter(|op| !needed.contains(op))
        .collect();
    module.erase_ops(&unneeded);
}
