//! Buffers whose last use cannot be told. They are stored in memory, used by the regions of an
//! `scf.reduce`, made between branches that take no memrefs, or hidden by the address of a `memref.view`.
//!
//! Such a buffer, the *containers* that it is stored in and all that is loaded from those are one
//! *family*. If a family never leaves the function, its buffers are freed at the end of the innermost
//! region that holds all of it:
//!
//! ```mlir
//! %cell = memref.alloca() : memref<memref<4xf32>>
//! %a = memref.alloc() : memref<4xf32>
//! memref.store %a, %cell[]
//! ...
//! memref.dealloc %a : memref<4xf32>       // New.
//! return
//! ```
//!
//! Buffers that a loop makes are noted in a list until then. That list is not safe to share between
//! threads, so a parallel loop becomes a sequential one.

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use laminir_memref::MemCopy;
use laminir_scf::{Reduce, free_on_exit};

use super::Contracts;
use super::aliases::{AliasClasses, is_given_away, origins, takes_no_buffers};
use crate::flow::edges_of;
use crate::functions::returns;

pub struct Families {
    members: AliasClasses,
    leaving: HashSet<usize>,
}

impl Families {
    pub fn new(classes: &AliasClasses, body: &Body) -> Self {
        let mut members = classes.clone();
        for op in body.walk(body.root()) {
            let operands = body.operands(op);
            if let Some(&container) = operands.iter().find(|&&it| is_container(it, body)) {
                for &value in operands.iter().chain(body.results(op)) {
                    members.merge(container, value);
                }
            }
        }
        let leaving = leaving_values(classes, body).into_iter();
        let leaving = leaving.filter_map(|it| members.of(it)).collect();
        Self { members, leaving }
    }

    /// Whether a buffer of the family of `value` may get out of the function, or be freed by its code.
    pub fn leaves(&self, value: Value) -> bool {
        let family = self.members.of(value);
        family.is_some_and(|family| self.leaving.contains(&family))
    }
}

/// Says whether the function had such a buffer. `undecided` are those that its plan cannot follow.
pub fn free_pinned(contracts: &Contracts, undecided: &[Value], rw: &mut Rewriter) -> bool {
    let may_pin = |op| {
        let mut operands = rw.operands(op).iter();
        rw.is::<Reduce>(op)
            || rw.regions(op).iter().any(|&it| takes_no_buffers(it, rw))
            || operands.any(|&it| is_container(it, rw))
    };
    if undecided.is_empty() && !rw.walk(rw.root()).any(may_pin) {
        return false;
    }
    let mut found = find_pinned(contracts, undecided, rw);
    let has_new_loops = make_loops_sequential(&found, rw);
    if has_new_loops {
        let mut undecided = undecided.to_vec();
        undecided.retain(|&value| rw.contains_value(value));
        found = find_pinned(contracts, &undecided, rw);
    }
    found.retain(|&(buffer, scope)| !ops_between(buffer, scope, rw).any(|op| is_parallel(op, rw)));

    for &(buffer, scope) in &found {
        rw.locate(rw.value_location(buffer));
        free_on_exit(buffer, scope, rw);
    }
    has_new_loops || !found.is_empty()
}

/// Does so to the parallel loops between each buffer and its scope. Says whether there were any.
fn make_loops_sequential(found: &[(Value, Region)], rw: &mut Rewriter) -> bool {
    let mut seen = HashSet::default();
    let loops: Vec<Op> = found
        .iter()
        .flat_map(|&(buffer, scope)| ops_between(buffer, scope, rw))
        .filter(|&op| is_parallel(op, rw) && seen.insert(op))
        .collect();
    for &op in &loops {
        match rw.cast::<laminir_affine::Parallel>(op) {
            Some(parallel) => laminir_affine::make_sequential(&parallel, rw),
            None => laminir_scf::make_sequential(op, rw),
        };
    }
    !loops.is_empty()
}

fn is_parallel(op: Op, body: &Body) -> bool {
    body.ask::<dyn LoopLike, _>(op, |it| it.is_parallel()) == Some(true)
}

/// The ops inside `scope` that are around the one that makes `buffer`.
fn ops_between(buffer: Value, scope: Region, body: &Body) -> impl Iterator<Item = Op> {
    let owner = body.owner_of(scope);
    let innermost = body.defining_op(buffer).and_then(|op| body.parent_op(op));
    let around = std::iter::successors(innermost, |&op| body.parent_op(op));
    around.take_while(move |&op| Some(op) != owner)
}

fn is_container(value: Value, body: &Body) -> bool {
    let ty = body.type_of(value);
    ty.is_memref() && ty.element().is_memref()
}

/// Each pinned buffer that one thread could free, with the region at whose end that is.
fn find_pinned(contracts: &Contracts, undecided: &[Value], body: &Body) -> Vec<(Value, Region)> {
    let classes = AliasClasses::new(contracts, body);
    let families = Families::new(&classes, body);
    let undecided: HashSet<_> = undecided.iter().map(|&it| classes.of(it)).collect();

    let mut scopes = HashMap::<usize, Option<Region>>::default();
    for value in body.values_in(body.root()) {
        if let Some(family) = families.members.of(value) {
            let home = home_of(value, body);
            let scope = scopes.entry(family).or_insert(home);
            *scope = scope.zip(home).and_then(|(a, b)| common_region(a, b, body));
        }
    }

    let scope_of = |buffer: Value| {
        require(is_given_away(buffer, contracts, body) && body.type_of(buffer).rank().is_some())?;
        let scope = scopes[&families.members.of(buffer)?]?;
        require(body.defining_op(buffer).is_some())?;
        can_free_on_exit(buffer, scope, body).then_some((buffer, scope))
    };
    let is_pinned = |&buffer: &Value| {
        (classes.is_pinned(buffer) || undecided.contains(&classes.of(buffer)))
            && !families.leaves(buffer)
    };
    let pinned = origins(body).into_iter().filter(is_pinned);
    pinned.filter_map(scope_of).collect()
}

/// The memrefs through which a buffer may get out of the function, or be freed by its code.
fn leaving_values(classes: &AliasClasses, body: &Body) -> Vec<Value> {
    let is_access = |op| body.implements::<dyn MemoryAccess>(op) || body.is::<MemCopy>(op);
    let is_followed = |op| {
        is_access(op)
            || body.implements::<dyn ViewLike>(op)
            || body.kind(op).has(Trait::ShapeQuery)
            || body.kind(op).has(Trait::Terminator)
            || edges_of(op, body).is_some()
    };
    let is_local = |container| {
        let loads =
            |op| is_access(op) && body.operands(op).iter().any(|&it| is_container(it, body));
        body.is_allocation(container) || body.defining_op(container).is_some_and(loads)
    };

    let values = body.values_in(body.root());
    // A container that views bytes may be read under another type.
    let is_lost =
        |&it: &Value| classes.is_let_go(it) || is_container(it, body) && !classes.can_compare(it);
    let mut leaving: Vec<Value> = values.filter(is_lost).collect();
    for exit in returns(body) {
        leaving.extend(body.operands(exit));
    }
    for op in body.walk(body.root()).filter(|&op| !is_followed(op)) {
        let operands = body.operands(op).iter();
        leaving.extend(operands.filter(|&&it| is_container(it, body)));
    }
    let containers = origins(body)
        .into_iter()
        .filter(|&it| is_container(it, body));
    leaving.extend(containers.filter(|&it| !is_local(it)));
    leaving
}

fn home_of(value: Value, body: &Body) -> Option<Region> {
    body.region_of(body.defining_block(value)?)
}

fn regions_around(region: Region, body: &Body) -> impl Iterator<Item = Region> {
    std::iter::successors(Some(region), |&inner| {
        body.parent_region(body.owner_of(inner)?)
    })
}

fn common_region(a: Region, b: Region, body: &Body) -> Option<Region> {
    let around_a: HashSet<Region> = regions_around(a, body).collect();
    regions_around(b, body).find(|region| around_a.contains(region))
}

/// Whether control flow is known from the start of `scope` to `buffer`, and code fits before each exit.
fn can_free_on_exit(buffer: Value, scope: Region, body: &Body) -> bool {
    let is_known = |op| body.implements::<dyn RegionFlow>(op) || is_parallel(op, body);
    // The terminator of an `scf.forall` has a region, which is empty unless it has tensors.
    let is_plain_exit = |block| {
        body.last_op(block).is_some_and(|op| {
            body.kind(op).has(Trait::Terminator)
                && (body.walk(op).nth(1).is_none() || body.is::<Reduce>(op))
        })
    };
    ops_between(buffer, scope, body).all(is_known)
        && body.is_ordered(scope)
        && body.blocks(scope).all(is_plain_exit)
}
