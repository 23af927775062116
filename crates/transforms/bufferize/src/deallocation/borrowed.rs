//! Functions that return a buffer which they do not own, such as a view of an argument.
//!
//! A caller outside the module frees what it gets, so it is given a copy. A caller inside may rely on
//! getting that very buffer, so it calls a private twin of the function, which makes none.

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use laminir_bufferization::MANUAL_DEALLOCATION;

use super::{Owned, is_manual, plan_all};
use crate::functions::{callees_first, direct_call, entry, signature};

/// Gives a twin to each function of `table` that would return a copy to code in `table`.
pub fn spare_inner_callers(table: &mut Body) -> Result {
    let mut twins = HashMap::default();
    for (function, name) in find_copying(table)? {
        let twin = table.clone_op(None, function, &mut Mapping::default());
        let twin_name = table.unused_symbol_name(&format!("{name}_borrowing"), table.root(), None);
        let head = [
            ("sym_name", twin_name.as_str()),
            ("sym_visibility", "private"),
        ];
        let head = head.map(|(key, text)| (Ident::new(key), Attribute::string(text)));
        table.edit_nested(twin, |body| {
            body.update(
                body.root(),
                body.blueprint(body.root()).with_attributes(&head),
            )
        });
        table.move_op(twin, InsertPoint::After(function));
        twins.insert(name, twin_name);
    }
    if twins.is_empty() {
        return Ok(());
    }
    table.redirect_references(&|name| twins.get(&name).copied());

    // An indirect call cannot tell whether it owns a result.
    let twins: HashSet<Ident> = twins.into_values().collect();
    let functions = callees_first(table)
        .into_iter()
        .flat_map(|group| group.functions);
    let address_taken: Vec<Op> = functions
        .filter(|it| twins.contains(&it.name) && !it.is_closed)
        .map(|it| it.op)
        .collect();
    if !address_taken.is_empty() {
        leave_alone(table, &address_taken, |call, body| {
            direct_call(call, body).is_none()
        });
    }
    Ok(())
}

/// The functions that are used in `table` and from outside, and return a buffer that they may not own.
fn find_copying(table: &mut Body) -> Result<Vec<(Op, Ident)>> {
    let used = used_symbols(table);
    let mut groups = callees_first(table);
    let mut candidates = HashSet::default();
    for function in groups.iter_mut().flat_map(|group| &mut group.functions) {
        let has_buffers =
            |body: &Body| entry(body).is_some() && returns_buffers(body) && !is_manual(body);
        if !function.is_closed
            && used.contains(&function.name)
            && table.nested(function.op).is_some_and(has_buffers)
        {
            candidates.insert(function.name);
            function.is_closed = true;
        }
    }
    if candidates.is_empty() {
        return Ok(Vec::new());
    }

    let mut copying = Vec::new();
    for (function, plan) in plan_all(groups, &mut Rewriter::new(table, None))? {
        let mut results = plan.contract.results.iter();
        if candidates.contains(&function.name) && results.any(|&owned| owned != Owned::Always) {
            copying.push((function.op, function.name));
        }
    }
    Ok(copying)
}

fn used_symbols(table: &Body) -> HashSet<Ident> {
    let mut used = HashSet::default();
    for body in table
        .nested_ops()
        .into_iter()
        .filter_map(|op| table.nested(op))
    {
        for op in body.walk(body.root()) {
            body.for_each_symbol_ref(op, |path| _ = used.insert(path[0]));
        }
    }
    used
}

fn returns_buffers(function: &Body) -> bool {
    signature(function).is_some_and(|it| it.results.iter().any(|ty| ty.is_memref()))
}

/// Keeps deallocation from copying or freeing the memrefs that `table` now exchanges with code that is
/// out of sight. Those have a convention of their own.
pub fn keep_conventions(table: &mut Body) {
    let functions = callees_first(table)
        .into_iter()
        .flat_map(|group| group.functions);
    let mut open = Vec::new();
    let mut defined = HashSet::default();
    for function in functions {
        let Some(body) = table
            .nested(function.op)
            .filter(|body| entry(body).is_some())
        else {
            continue;
        };
        defined.insert(function.name);
        if !function.is_closed && returns_buffers(body) {
            open.push(function.op);
        }
    }
    let is_out_of_sight = |call, body: &Body| {
        direct_call(call, body).is_none_or(|(name, _)| !defined.contains(&name))
    };
    leave_alone(table, &open, is_out_of_sight);
}

/// Marks the `functions`, and the calls that give a memref and pass `test`.
fn leave_alone(table: &mut Body, functions: &[Op], test: impl Fn(Op, &Body) -> bool) {
    let mark = |op: Op, body: &mut Body| {
        let attribute = [(Ident::new(MANUAL_DEALLOCATION), Attribute::unit())];
        body.update(op, body.blueprint(op).with_attributes(&attribute));
    };
    for &function in functions {
        table.edit_nested(function, |body| mark(body.root(), body));
    }
    for function in table.nested_ops() {
        table.edit_nested(function, |body| {
            let gives_buffer = |op| {
                body.results(op)
                    .iter()
                    .any(|&result| body.type_of(result).is_memref())
            };
            let is_wanted = |&op: &Op| {
                body.implements::<dyn CallLike>(op) && gives_buffer(op) && test(op, body)
            };
            for call in body.walk(body.root()).filter(is_wanted).collect::<Vec<_>>() {
                mark(call, body);
            }
        });
    }
}
