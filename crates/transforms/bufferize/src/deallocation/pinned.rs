//! Buffers whose last use cannot be told: those that are stored in memory, or used by the regions of
//! an `scf.reduce`.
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

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use laminir_memref::MemCopy;
use laminir_scf::{Reduce, free_on_exit};

use super::Contracts;
use super::aliases::{AliasClasses, is_given_away, origins};
use crate::flow::edges_of;
use crate::functions::returns;

/// Says whether the function had such a buffer.
pub fn free_pinned(contracts: &Contracts, rw: &mut Rewriter) -> bool {
    let has_containers = |op| {
        let mut operands = rw.operands(op).iter();
        rw.is::<Reduce>(op) || operands.any(|&it| is_container(it, rw))
    };
    if !rw.walk(rw.root()).any(has_containers) {
        return false;
    }
    let found = find_pinned(contracts, rw);
    for &(buffer, scope) in &found {
        rw.locate(rw.value_location(buffer));
        free_on_exit(buffer, scope, rw);
    }
    !found.is_empty()
}

fn is_container(value: Value, body: &Body) -> bool {
    let ty = body.type_of(value);
    ty.is_memref() && ty.element().is_memref()
}

/// Each pinned buffer that can be freed, with the region at whose end that is.
fn find_pinned(contracts: &Contracts, body: &Body) -> Vec<(Value, Region)> {
    let classes = AliasClasses::new(contracts, body);
    let families = families(contracts, body);
    let origins = origins(body);
    let leaving = leaving_values(&classes, &origins, body);
    let leaving: HashSet<_> = leaving.into_iter().map(|it| families.of(it)).collect();

    let mut scopes = HashMap::<usize, Option<Region>>::default();
    for value in body.values_in(body.root()) {
        if let Some(family) = families.of(value) {
            let home = home_of(value, body);
            let scope = scopes.entry(family).or_insert(home);
            *scope = scope.zip(home).and_then(|(a, b)| common_region(a, b, body));
        }
    }

    let scope_of = |buffer: Value| {
        require(classes.is_pinned(buffer) && is_given_away(buffer, contracts, body))?;
        require(body.type_of(buffer).rank().is_some())?;
        require(!leaving.contains(&families.of(buffer)))?;
        let scope = scopes[&families.of(buffer)?]?;
        can_free_on_exit(body.defining_op(buffer)?, scope, body).then_some((buffer, scope))
    };
    origins.into_iter().filter_map(scope_of).collect()
}

fn families(contracts: &Contracts, body: &Body) -> AliasClasses {
    let mut families = AliasClasses::new(contracts, body);
    for op in body.walk(body.root()) {
        let operands = body.operands(op);
        if let Some(&container) = operands.iter().find(|&&it| is_container(it, body)) {
            for &value in operands.iter().chain(body.results(op)) {
                families.merge(container, value);
            }
        }
    }
    families
}

/// The memrefs through which a buffer may get out of the function, or be freed by its code.
fn leaving_values(classes: &AliasClasses, origins: &[Value], body: &Body) -> Vec<Value> {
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
    let mut leaving: Vec<Value> = values.filter(|&it| classes.is_let_go(it)).collect();
    for exit in returns(body) {
        leaving.extend(body.operands(exit));
    }
    for op in body.walk(body.root()).filter(|&op| !is_followed(op)) {
        let operands = body.operands(op).iter();
        leaving.extend(operands.filter(|&&it| is_container(it, body)));
    }
    let containers = origins.iter().filter(|&&it| is_container(it, body));
    leaving.extend(containers.filter(|&&it| !is_local(it)));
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

/// Whether one thread runs all from the start of `scope` to `allocation`, and code fits before each
/// exit.
fn can_free_on_exit(allocation: Op, scope: Region, body: &Body) -> bool {
    let Some(owner) = body.owner_of(scope) else {
        return false;
    };
    let is_serial = |op| {
        let is_parallel = body.ask::<dyn LoopLike, _>(op, |it| it.is_parallel());
        body.implements::<dyn RegionFlow>(op) && is_parallel != Some(true)
    };
    let is_plain_exit = |block| {
        body.last_op(block).is_some_and(|op| {
            body.kind(op).has(Trait::Terminator)
                && (body.regions(op).is_empty() || body.is::<Reduce>(op))
        })
    };
    let mut between = body
        .ancestors(allocation)
        .skip(1)
        .take_while(|&op| op != owner);
    between.all(is_serial) && body.is_ordered(scope) && body.blocks(scope).all(is_plain_exit)
}
