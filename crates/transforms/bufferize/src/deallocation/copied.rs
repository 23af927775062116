//! The views that a function will copy in order to return them.
//!
//! A view that is out of bounds is poison. It may be returned, but not read. So on its way to the
//! return it is tested, and a new buffer takes the place of one that fails:
//!
//! ```mlir
//! %view = memref.subview %argument[%i] [4] [1]         %view = memref.subview %argument[%i] [4] [1]
//! return %view                                  ==>    %fits = ...
//!                                                      %safe = scf.if %fits { %view } else { memref.alloc() }
//!                                                      return %safe
//! ```

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use laminir_bufferization::{allocate, can_allocate, cast_buffer, plain_buffer};
use laminir_memref as memref;
use laminir_scf::If;

use super::aliases::viewed;
use super::plan::Plan;
use super::validity::{and_then, is_valid, may_fail};
use super::{Owned, is_manual, plan_all};
use crate::flow::{edges_of, used};
use crate::functions::{callees_first, direct_call, entry, returns};

/// Guards the views that the functions of `table` will copy, also where a callee makes them.
pub fn guard_in_table(table: &mut Rewriter) -> Result {
    let groups = callees_first(table);
    let functions = groups.iter().flat_map(|group| &group.functions);
    let code = |op: Op| table.nested(op).filter(|body| entry(body).is_some());
    let mut defined = HashMap::default();
    let mut returned = Vec::new();
    for (function, body) in functions.filter_map(|it| Some((it, code(it.op)?))) {
        defined.insert(function.name, function.op);
        if !function.is_closed && !is_manual(body) {
            returned.push((function.op, returned_operands(body, |_| true)));
        }
    }
    // Plans tell which of those are copied. Most modules need not be planned twice.
    if find_doubtful(returned, &defined, table).is_empty() {
        return Ok(());
    }

    let plans = plan_all(groups, table)?;
    let copied = plans.iter().filter_map(|(function, plan)| {
        Some((
            function.op,
            copied_operands(plan, table.nested(function.op)?),
        ))
    });
    for (function, operands) in find_doubtful(copied.collect(), &defined, table) {
        table.inside(function, |rw| guard_all(&operands, rw));
    }
    Ok(())
}

/// Guards the views that `plan` copies, where the callees are out of sight. Says if there are any.
pub fn guard_in_function(plan: &Plan, rw: &mut Rewriter) -> bool {
    let mut trace = Trace::new(rw);
    trace.follow(copied_operands(plan, rw));
    let doubtful = trace.doubtful;
    guard_all(&doubtful, rw);
    !doubtful.is_empty()
}

/// The memref operands of the returns of `function` whose numbers are `wanted`.
fn returned_operands(function: &Body, wanted: impl Fn(usize) -> bool) -> Vec<Use> {
    let operands = |op| (0..function.operands(op).len()).map(move |index| Use { op, index });
    let all = returns(function).into_iter().flat_map(operands);
    all.filter(|&it| wanted(it.index) && function.type_of(used(it, function)).is_memref())
        .collect()
}

fn copied_operands(plan: &Plan, function: &Body) -> Vec<Use> {
    let handovers: HashMap<Op, _> = plan.handovers.iter().map(|it| (it.op, it)).collect();
    let mut operands = returned_operands(function, |_| plan.is_open);
    operands.retain(|operand| {
        let handover = handovers.get(&operand.op);
        handover.is_some_and(|it| it.owned[operand.index] != Owned::Always)
    });
    operands
}

/// For each function, the operands that may be poison and lead to those in `pending`.
fn find_doubtful(
    mut pending: Vec<(Op, Vec<Use>)>,
    defined: &HashMap<Ident, Op>,
    table: &Body,
) -> Vec<(Op, Vec<Use>)> {
    let body = |function: Op| table.nested(function).expect("the function has a body");
    let mut traces = HashMap::default();
    let mut seen = HashSet::default();
    while let Some((function, operands)) = pending.pop() {
        if operands.is_empty() {
            continue;
        }
        let trace = traces
            .entry(function)
            .or_insert_with(|| Trace::new(body(function)));
        for (name, number) in trace.follow(operands) {
            if let Some(&callee) = defined.get(&name)
                && seen.insert((callee, number))
            {
                pending.push((callee, returned_operands(body(callee), |it| it == number)));
            }
        }
    }
    let found = traces.into_iter().map(|(op, trace)| (op, trace.doubtful));
    found.filter(|(_, operands)| !operands.is_empty()).collect()
}

/// A search of one function, from some operands back to where their buffers come from.
struct Trace<'a> {
    body: &'a Body,
    /// The operands that are sent to each block argument and result.
    senders: HashMap<Value, Vec<Use>>,
    seen: HashSet<Value>,
    /// The operands on the way that may be poison.
    doubtful: Vec<Use>,
}

impl<'a> Trace<'a> {
    fn new(body: &'a Body) -> Self {
        let mut senders = HashMap::<Value, Vec<Use>>::default();
        let edges = body.walk(body.root()).skip(1);
        for edge in edges.filter_map(|op| edges_of(op, body)).flatten() {
            for (operand, receiver) in edge.pairs() {
                senders.entry(receiver).or_default().push(operand);
            }
        }
        Self {
            body,
            senders,
            seen: HashSet::default(),
            doubtful: Vec::new(),
        }
    }

    /// Returns the callees that the search has come to, each with the number of the result.
    fn follow(&mut self, mut pending: Vec<Use>) -> Vec<(Ident, usize)> {
        let body = self.body;
        let mut callees = Vec::new();
        while let Some(operand) = pending.pop() {
            let views = views_of(used(operand, body), body);
            let base = views[0];
            if is_poison(base, body) || failing_ops(&views, body).next().is_some() {
                self.doubtful.push(operand);
            }
            if !self.seen.insert(base) {
                continue;
            }

            pending.extend(self.senders.get(&base).into_iter().flatten());
            let Definition::Result(op, number) = body.definition(base) else {
                continue;
            };
            let callee = direct_call(op, body).map(|(name, _)| (name, number));
            if callee.is_some() || body.implements::<dyn ViewLike>(op) {
                let operands = (0..body.operands(op).len()).map(|index| Use { op, index });
                pending.extend(operands.filter(|&it| body.type_of(used(it, body)).is_memref()));
            }
            callees.extend(callee);
        }
        callees
    }
}

/// The buffers that `view` is sure to be a view of, from the first to `view` itself.
fn views_of(view: Value, body: &Body) -> Vec<Value> {
    let mut seen = HashSet::default();
    let chain = std::iter::successors(Some(view), |&it| viewed(it, body));
    // In a graph region, views can form a cycle.
    let mut views: Vec<Value> = chain.take_while(|&it| seen.insert(it)).collect();
    views.reverse();
    views
}

fn failing_ops(views: &[Value], body: &Body) -> impl Iterator<Item = Op> {
    let ops = views[1..].iter().filter_map(|&it| body.defining_op(it));
    ops.filter(|&op| may_fail(op, body))
}

/// No other constant is a memref.
fn is_poison(buffer: Value, body: &Body) -> bool {
    body.constant(buffer).is_some()
}

fn guard_all(operands: &[Use], rw: &mut Rewriter) {
    for &operand in operands {
        rw.focus(operand.op);
        let guarded = guard(used(operand, rw), rw);
        rw.set_operand(operand.op, operand.index, guarded);
    }
}

/// Builds a memref that is `view`, unless that is poison.
fn guard(view: Value, rw: &mut Rewriter) -> Value {
    let ty = rw.type_of(view);
    let views = views_of(view, rw);
    if is_poison(views[0], rw) {
        return stand_in(ty, rw);
    }

    let ops: Vec<Op> = failing_ops(&views, rw).collect();
    let tests: Vec<Value> = ops.into_iter().map(|op| is_valid(op, rw)).collect();
    let all = tests
        .into_iter()
        .reduce(|all, next| and_then(all, next, rw));
    match all.filter(|&all| rw.constant(all) != Some(Attribute::bool(true))) {
        Some(is_valid) => If::build(rw, is_valid, |_| view, |rw| stand_in(ty, rw)),
        None => view,
    }
}

/// Builds the smallest heap buffer of type `ty`.
fn stand_in(ty: Type, rw: &mut Rewriter) -> Value {
    let Some(ranked) = ty.as_memref() else {
        let empty = MemRefType::new([0], ty.element()).into();
        let empty = stand_in(plain_buffer(empty, ty.memory_space()), rw);
        return cast_buffer(rw, empty, ty);
    };
    let least = |&size: &i64| if size == DYNAMIC { 0 } else { size };
    if can_allocate(ty) {
        let sizes: Vec<Mixed> = ranked.shape.iter().map(least).map(Mixed::Static).collect();
        return allocate(rw, ty, &sizes, None);
    }

    let zero = rw.index(0);
    let sizes = vec![zero; ranked.shape.iter().filter(|&&it| it == DYNAMIC).count()];
    let mut symbols = vec![zero; ranked.layout_symbols()];
    if let Some(layout) = ranked.layout.and_then(Attribute::as_strided)
        && layout.offset == DYNAMIC
    {
        // The first symbol is the offset, which leaves room for the strides that go back.
        let dimensions = std::iter::zip(&ranked.shape, &layout.strides);
        let behind =
            dimensions.map(|(size, stride)| least(size).saturating_mul(least(stride).min(0)));
        symbols[0] = rw.index(behind.fold(0, i64::saturating_sub));
    }
    rw.value(memref::Alloc::new(&sizes, &symbols, ty))
}
