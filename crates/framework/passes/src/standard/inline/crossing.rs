//! Code that is inlined out of its symbol table. Where `@m::@k` is copied, its `@g` becomes
//! `@m::@g`.

use laminir_core::{Body, Entity, Ident, Op, Region, Trait, Visibility};
use laminir_rewrite::Rewriter;

/// Checks that all that `function` refers to can be named from `table`, given the `prefix` that leads
/// from there to the function's own table.
pub(super) fn check(table: &Body, prefix: &[Ident], function: &Body) -> Result<(), &'static str> {
    let is_visible = |path: &[Ident]| {
        let path = [prefix, path].concat();
        (prefix.len()..path.len()).all(|last| {
            let found = table.resolve_symbol(table.root(), &path[..=last], None);
            found.is_some_and(|(body, op)| body.visibility(op) != Visibility::Private)
        })
    };

    for length in 1..=prefix.len() {
        let inner = table.resolve_symbol(table.root(), &prefix[..length], None);
        if inner.is_some_and(|(body, op)| body.layout_spec(op).is_some()) {
            return Err("the function's table has a data layout of its own");
        }
    }
    for op in function.walk(function.root()) {
        if has_type_with_reference(function, op) {
            return Err("a type in the function refers to a symbol of its table");
        }
        if op == function.root() || !has_reference(function, op) {
            continue;
        }
        let mut are_visible = true;
        function.for_each_symbol_ref(op, |path| are_visible &= is_visible(path));
        if !are_visible {
            return Err("the function refers to a symbol that is private to its table");
        }
        let may_be_table = |around| function.kind(around).might_have(Trait::SymbolTable);
        let has_meaning_unknown = function.ancestors(op).any(may_be_table);
        if has_meaning_unknown || function.with_symbol_prefix(op, prefix).is_none() {
            return Err("the function has an op that cannot refer to a symbol of another table");
        }
    }
    Ok(())
}

/// Puts `prefix` before each reference in `copy`, a copy of code that passed [`check`].
pub(super) fn prefix_references(copy: Region, prefix: &[Ident], rw: &mut Rewriter) {
    let top_level = rw.blocks(copy).flat_map(|block| rw.ops(block));
    let all = top_level.flat_map(|op| rw.walk(op));
    let referring: Vec<Op> = all.filter(|&op| has_reference(rw, op)).collect();
    for op in referring {
        let changed = rw.with_symbol_prefix(op, prefix);
        rw.update(op, changed.expect("the function was checked"));
    }
}

fn has_reference(body: &Body, op: Op) -> bool {
    let mut found = false;
    body.for_each_symbol_ref(op, |_| found = true);
    found
}

fn has_type_with_reference(body: &Body, op: Op) -> bool {
    let blocks = (body.regions(op).iter()).flat_map(|&region| body.blocks(region));
    let arguments = blocks.flat_map(|block| body.arguments(block));
    let mut found = false;
    for &value in arguments.chain(body.results(op)) {
        Entity::from(body.type_of(value)).for_each_symbol_ref(&mut |_| found = true);
    }
    found
}
