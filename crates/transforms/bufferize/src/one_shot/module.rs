//! The order in which the functions of a module are planned and rewritten.

use std::collections::BTreeSet;

use foldhash::HashMap;
use laminir::prelude::*;
use laminir_bufferization::Buffers;

use super::OneShotBufferize;
use super::boundary::{Boundaries, Boundary};
use super::plan::{Plan, Setting};
use super::rewrite::carry_out;
use super::shared::redirect_foreign_reads;
use crate::flow::erase_unreachable_blocks;
use crate::functions::{Function, Group, callees_first, direct_call, inner_tables, signature};

pub fn bufferize(options: &OneShotBufferize, rw: &mut Rewriter) -> Result {
    if options.function_boundaries && signature(rw).is_some() {
        return Err(rw.error_at(
            rw.root(),
            "cannot change its signature alone; bufferize the module around it",
        ));
    }
    let mut buffers = Buffers::default();
    buffers.alignment = Some(options.alignment).filter(|&bytes| bytes > 0);
    let mut boundaries = Boundaries::default();

    for group in callees_first(rw) {
        let mut functions = Vec::new();
        for function in &group.functions {
            let body = rw.nested(function.op).expect("the function has a body");
            let signature = signature(body).expect("it is a function");
            let has_tensors = signature
                .inputs
                .iter()
                .chain(&signature.results)
                .any(|ty| ty.is_tensor());
            if has_tensors && options.function_boundaries && options.includes(function.op, rw) {
                boundaries.insert(function.name, Boundary::new(options, signature, body));
            }
            if has_tensors || mentions_tensors(body) {
                rw.inside(function.op, prepare);
                functions.push(*function);
            }
        }
        let group = Group { functions, ..group };
        let plans = plan_group(&group, options, &mut boundaries, rw)?;
        for (function, plan) in group.functions.iter().zip(plans) {
            let boundary = boundaries.get(&function.name);
            let done = rw.inside(function.op, |rw| {
                carry_out(&plan, options, &boundaries, boundary, &mut buffers, rw)
            });
            done.expect("the function has a body")?;
        }
    }
    refuse_other_references(&boundaries, rw)?;

    if mentions_tensors(rw) {
        prepare(rw);
        let callees = options.function_boundaries.then_some(&boundaries);
        let plan = Plan::new(
            Setting {
                options,
                callees,
                boundary: None,
                may_return_any_argument: false,
            },
            rw,
        )?;
        carry_out(&plan, options, &boundaries, None, &mut buffers, rw)?;
    }
    for table in inner_tables(rw) {
        rw.inside(table, |rw| bufferize(options, rw))
            .expect("the op has a body")?;
    }
    Ok(())
}

fn mentions_tensors(body: &Body) -> bool {
    body.values_in(body.root())
        .any(|value| body.type_of(value).is_tensor())
}

fn prepare(rw: &mut Rewriter) {
    erase_unreachable_blocks(rw);
    redirect_foreign_reads(rw);
}

/// Plans some functions, and records their boundaries.
///
/// For recursive ones, a first round guesses which results are arguments. Each further plan drops
/// the guesses that fail and adds the writes that it finds, until the plans agree with what they
/// assume. A function is planned again only if a boundary that it assumed has changed.
fn plan_group(
    group: &Group,
    options: &OneShotBufferize,
    boundaries: &mut Boundaries,
    table: &Body,
) -> Result<Vec<Plan>> {
    // Returns the plan, and whether it has changed the boundary.
    let mut plan = |function: &Function, is_guessing: bool| -> Result<(Plan, bool)> {
        let setting = Setting {
            options,
            callees: options.function_boundaries.then_some(boundaries),
            boundary: boundaries.get(&function.name),
            may_return_any_argument: !group.is_recursive,
        };
        let body = table.nested(function.op).expect("the function has a body");
        let plan = Plan::new(setting, body)?;
        let Some(mut found) = plan.decisions.boundary.clone() else {
            return Ok((plan, false));
        };
        if is_guessing {
            found.same_as.clone_from(&plan.decisions.candidates);
        }
        let has_changed = boundaries.insert(function.name, found.clone()) != Some(found);
        Ok((plan, has_changed))
    };

    let mut plans = Vec::new();
    for function in &group.functions {
        plans.push(plan(function, group.is_recursive)?.0);
    }
    if !group.is_recursive {
        return Ok(plans);
    }

    let callers = callers_in(group, table);
    let mut stale: BTreeSet<usize> = (0..plans.len()).collect();
    let mut next = 0;
    // It goes round in the order of the group, in which callees tend to come first.
    while let Some(&number) = stale.range(next..).next().or(stale.first()) {
        stale.remove(&number);
        next = number + 1;
        let function = &group.functions[number];
        let (new, has_changed) = plan(function, false)?;
        plans[number] = new;
        if has_changed {
            stale.insert(number);
            stale.extend(callers.get(&function.name).into_iter().flatten());
        }
    }
    Ok(plans)
}

/// For each callee, the positions in `group` of the functions that call it.
fn callers_in(group: &Group, table: &Body) -> HashMap<Ident, Vec<usize>> {
    let mut callers = HashMap::<Ident, Vec<usize>>::default();
    for (number, function) in group.functions.iter().enumerate() {
        let body = table.nested(function.op).expect("the function has a body");
        for (callee, _) in body
            .walk(body.root())
            .filter_map(|op| direct_call(op, body))
        {
            callers.entry(callee).or_default().push(number);
        }
    }
    callers
}

/// A function whose signature has changed must be named by calls alone.
fn refuse_other_references(changed: &Boundaries, table: &Body) -> Result {
    if changed.is_empty() {
        return Ok(());
    }
    let functions = table
        .nested_ops()
        .into_iter()
        .filter_map(|op| table.nested(op));
    for body in functions.filter(|body| signature(body).is_some()) {
        for op in body
            .walk(body.root())
            .skip(1)
            .filter(|&op| direct_call(op, body).is_none())
        {
            let mut named = None;
            body.for_each_symbol_ref(op, |path| {
                named = named.or(Some(path[0]).filter(|name| changed.contains_key(name)))
            });
            if let Some(name) = named.filter(|_| {
                body.results(op)
                    .iter()
                    .any(|&it| body.type_of(it).as_function().is_some())
            }) {
                return Err(body.error_at(
                    op,
                    format_args!(
                        "takes the address of @{name}, whose tensors cannot be bufferized then"
                    ),
                ));
            }
        }
    }
    Ok(())
}
