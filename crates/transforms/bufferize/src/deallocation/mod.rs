//! `--ownership-based-buffer-deallocation`: each heap buffer is freed once, right after its last use.
//!
//! ```mlir
//! %a = memref.alloc() : memref<4xf32>
//! %r = scf.for ... iter_args(%p = %a) -> memref<4xf32> {
//!   %n = memref.alloc() : memref<4xf32>
//!   memref.copy %p, %n : memref<4xf32> to memref<4xf32>
//!   memref.dealloc %p : memref<4xf32>     // New: the loop took over %a, so it always owns %p.
//!   scf.yield %n : memref<4xf32>
//! }
//! memref.dealloc %r : memref<4xf32>       // New.
//! ```
//!
//! At any time, exactly one value *owns* a buffer. Its other names *borrow* it, and keep the owner
//! alive. Ownership moves along with an operand to a block argument or a result. Where that depends
//! on the path, an `i1` moves along too. Addresses are compared only if an owner dies while a value
//! that may or may not be its buffer goes on.
//!
//! A function never owns its arguments. The caller owns all that a public or a declared function
//! returns, so such a function returns a copy of what it does not own. Other functions return their
//! buffers as they are.

mod aliases;
mod borrowed;
mod copied;
mod emit;
mod ledger;
mod pinned;
mod plan;
mod resize;
mod threading;
mod uses;
mod validity;

use foldhash::HashMap;
use laminir::prelude::*;

pub(crate) use self::aliases::viewed;
pub(crate) use self::borrowed::keep_conventions;
use self::plan::Plan;
use crate::flow::erase_unreachable_blocks;
use crate::functions::{Function, Group, callees_first, entry, inner_tables, signature};

/// Whether a value owns its buffer.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Owned {
    Always,
    Never,
    /// A flag tells at run time.
    Sometimes,
}

impl Owned {
    fn or(self, other: Self) -> Self {
        if self == other { self } else { Self::Sometimes }
    }
}

/// What a caller needs to know of a function with code.
#[derive(Clone, PartialEq)]
struct Contract {
    /// Whether the caller owns each result.
    results: Vec<Owned>,
    /// For each argument, whether the function frees it, or stores it somewhere.
    keeps: Vec<bool>,
    /// For each argument and then each result, a number that those share which may be one buffer.
    classes: Vec<usize>,
}

type Contracts = HashMap<Ident, Contract>;

/// Frees each heap buffer once, after its last use. Buffers that the code frees itself are left alone.
#[derive(Default)]
pub struct OwnershipBasedDeallocation;

impl OwnershipBasedDeallocation {
    /// Frees the buffers of the root of `rw`, and of all the functions in it.
    pub fn apply(rw: &mut Rewriter) -> Result {
        if signature(rw).is_some() {
            // The callees are out of sight, and so count as declarations.
            let contracts = &Contracts::default();
            prepare(rw)?;
            let mut plan = Plan::new(contracts, None, false, rw);
            if take_over_manual_buffers(&plan, contracts, rw) {
                plan = Plan::new(contracts, None, false, rw);
            }
            if copied::guard_in_function(&plan, rw) {
                prepare(rw)?;
                plan = Plan::new(contracts, None, false, rw);
            }
            return emit::carry_out(&plan, rw);
        }

        copied::guard_in_table(rw)?;
        let mut contracts = Contracts::default();
        for group in callees_first(rw) {
            for (function, plan) in prepare_and_plan(group, &mut contracts, rw)? {
                rw.inside(function.op, |rw| emit::carry_out(&plan, rw))
                    .expect("the function has a body")?;
            }
        }
        for table in inner_tables(rw) {
            rw.inside(table, Self::apply).expect("the op has a body")?;
        }
        Ok(())
    }
}

/// Whether the callers of the function do not free what it returns.
fn is_manual(function: &Body) -> bool {
    let mark = laminir_bufferization::MANUAL_DEALLOCATION;
    function.attribute(function.root(), mark).is_some()
}

fn prepare(rw: &mut Rewriter) -> Result {
    let may_allocate = |op: Op| {
        let mut buffers = rw
            .results(op)
            .iter()
            .filter(|&&result| rw.type_of(result).is_memref());
        buffers.any(|&result| {
            aliases::is_heap_allocation(result, rw) || rw.implements::<dyn CallLike>(op)
        })
    };
    if rw.branching_regions().next().is_none() || !rw.walk(rw.root()).any(may_allocate) {
        return Ok(());
    }
    erase_unreachable_blocks(rw);
    threading::pass_buffers_as_arguments(rw)
}

/// Deals with the buffers that `plan` leaves alone. Says whether there were any.
fn take_over_manual_buffers(plan: &Plan, contracts: &Contracts, rw: &mut Rewriter) -> bool {
    let has_pinned = pinned::free_pinned(contracts, &plan.undecided, rw);
    let has_resized = resize::expand_reallocations(contracts, rw);
    has_pinned || has_resized
}

/// Plans the functions with code in `groups`, where callees come first.
fn plan_all(groups: Vec<Group>, table: &mut Rewriter) -> Result<Vec<(Function, Plan)>> {
    let mut contracts = Contracts::default();
    let mut plans = Vec::new();
    for group in groups {
        plans.extend(prepare_and_plan(group, &mut contracts, table)?);
    }
    Ok(plans)
}

fn prepare_and_plan(
    mut group: Group,
    contracts: &mut Contracts,
    table: &mut Rewriter,
) -> Result<Vec<(Function, Plan)>> {
    group
        .functions
        .retain(|function| table.nested(function.op).and_then(entry).is_some());
    for function in &group.functions {
        table.inside(function.op, prepare).transpose()?;
    }
    let mut plans = plan_group(&group, contracts, table);

    // This needs the contracts of recursive calls, and may change them.
    let mut has_changed = false;
    for (function, plan) in group.functions.iter().zip(&plans) {
        let take_over = |rw: &mut Rewriter| take_over_manual_buffers(plan, contracts, rw);
        has_changed |= table.inside(function.op, take_over) == Some(true);
    }
    if has_changed {
        for function in &group.functions {
            contracts.remove(&function.name);
        }
        let earlier = std::mem::replace(&mut plans, plan_group(&group, contracts, table));
        // The new code frees no argument, though it may look so.
        for (function, earlier) in group.functions.iter().zip(earlier) {
            let contract = contracts.get_mut(&function.name).expect("it is planned");
            contract.keeps = earlier.contract.keeps;
        }
    }
    Ok(group.functions.into_iter().zip(plans).collect())
}

/// Plans some functions, and records their contracts. Recursive ones are first assumed to give away
/// all that they return, and to keep nothing.
fn plan_group(group: &Group, contracts: &mut Contracts, table: &Body) -> Vec<Plan> {
    let body = |op: Op| table.nested(op).expect("the function has a body");
    for function in group.functions.iter().filter(|_| group.is_recursive) {
        let FunctionType { inputs, results } =
            signature(body(function.op)).expect("it is a function");
        let assumed = Contract {
            results: vec![Owned::Always; results.len()],
            keeps: vec![false; inputs.len()],
            classes: vec![0; inputs.len() + results.len()],
        };
        contracts.insert(function.name, assumed);
    }
    loop {
        let mut plans = Vec::new();
        let mut is_settled = true;
        for function in &group.functions {
            let plan = Plan::new(
                contracts,
                contracts.get(&function.name),
                function.is_closed,
                body(function.op),
            );
            let earlier = contracts.insert(function.name, plan.contract.clone());
            is_settled &= earlier.is_none_or(|earlier| earlier == plan.contract);
            plans.push(plan);
        }
        if is_settled {
            return plans;
        }
    }
}

impl Pass for OwnershipBasedDeallocation {
    const NAME: &str = "ownership-based-buffer-deallocation";
    const SUMMARY: &str = "Free each heap buffer once, after its last use";

    fn run(&self, cx: &mut PassContext) -> Result {
        if signature(cx).is_none() {
            borrowed::spare_inner_callers(cx.body_mut())?;
        }
        cx.rewrite(Self::apply)
    }
}
