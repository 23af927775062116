//! Smaller buffers for what lives only through one iteration.

use laminir::prelude::*;
use laminir_affine as affine;
use laminir_memref as memref;

use super::edit::tidy;
use super::legality::keep_all;
use super::{Attempt, refuse_unless};
use crate::surrounding_guards::is_guard;
use crate::{CallFacts, DependenceKind, LoopAnalysis};

/// Gives the allocation `buffer` a size of one in each dimension that only tells the iterations of
/// the loops around all of its accesses apart, if none of those reads what another wrote. Fusion
/// leaves such buffers.
pub fn contract(rw: &mut Rewriter, facts: &CallFacts, buffer: Value) -> Attempt {
    let source = rw
        .defining_op(buffer)
        .filter(|&op| rw.is::<memref::Alloc>(op) || rw.is::<memref::Alloca>(op));
    let ty = rw
        .type_of(buffer)
        .as_memref()
        .filter(|ty| ty.layout.is_none() && !ty.shape.contains(&DYNAMIC));
    let (source, ty) = source
        .zip(ty)
        .ok_or("it is not a plain allocation of a static size")?;

    let uses: Vec<Use> = rw
        .uses(buffer)
        .filter(|found| !rw.is::<memref::Dealloc>(found.op))
        .collect();
    let is_access = |found: &Use| {
        rw.is::<affine::Load>(found.op) || rw.is::<affine::Store>(found.op) && found.index == 1
    };
    refuse_unless(
        !uses.is_empty() && uses.iter().all(is_access),
        "it has other users than affine loads and stores",
    )?;
    let users: Vec<Op> = uses.iter().map(|found| found.op).collect();

    let dropped = fixed_dimensions(rw, facts, source, &users)?;
    let shape: Vec<i64> = ty
        .shape
        .iter()
        .zip(&dropped)
        .map(|(&size, &is_dropped)| if is_dropped { 1 } else { size })
        .collect();
    refuse_unless(
        shape != ty.shape,
        "each dimension is needed within one iteration",
    )?;

    let contracted = MemRefType {
        shape,
        ..ty.clone()
    };
    rw.set_type(buffer, contracted.into());
    let narrowed = |map: &AffineMap| {
        let results = map
            .results()
            .iter()
            .zip(&dropped)
            .map(|(expr, &is_dropped)| if is_dropped { 0.into() } else { expr.clone() });
        AffineMap::new(map.num_dims(), map.num_symbols(), results)
    };
    for &op in &users {
        if let Some(load) = rw.cast::<affine::Load>(op) {
            rw.set(&load, affine::Load::MAP, &narrowed(load.map));
        } else if let Some(store) = rw.cast::<affine::Store>(op) {
            rw.set(&store, affine::Store::MAP, &narrowed(store.map));
        }
    }
    tidy(rw, &users);
    Ok(())
}

/// If only one guard uses the allocation `buffer`, gives each of its regions one of its own, and
/// returns the first. That can then be contracted, whatever the fallback needs.
pub(crate) fn sink_into_guard(rw: &mut Rewriter, buffer: Value) -> Option<Value> {
    let source = rw
        .defining_op(buffer)
        .filter(|&op| rw.is::<memref::Alloc>(op) || rw.is::<memref::Alloca>(op))?;
    let home = |op| {
        rw.ancestors(op)
            .find(|&around| rw.block_of(around) == rw.block_of(source))
    };
    let (frees, users): (Vec<Op>, Vec<Op>) = rw
        .users(buffer)
        .partition(|&op| rw.is::<memref::Dealloc>(op) && home(op) == Some(op));
    let guard = home(*users.first()?).filter(|&guard| is_guard(rw, guard))?;
    let is_access = |op: Op| {
        rw.is::<affine::Load>(op) || rw.is::<affine::Store>(op) && rw.operands(op)[0] != buffer
    };
    if !users
        .iter()
        .all(|&op| home(op) == Some(guard) && (is_access(op) || rw.is::<memref::Dealloc>(op)))
    {
        return None;
    }

    let blocks: Vec<Block> = rw
        .regions(guard)
        .iter()
        .filter_map(|&region| rw.entry(region))
        .collect();
    let mut buffers = Vec::new();
    for block in blocks {
        let mut mapping = Mapping::default();
        rw.at(InsertPoint::Start(block), |rw| {
            rw.clone_op(None, source, &mut mapping)
        });
        let is_inside = |body: &Body, op| {
            body.ancestors(op)
                .any(|around| body.block_of(around) == Some(block))
        };
        rw.replace_uses_where(buffer, mapping.get(buffer), |rw, found| {
            is_inside(rw, found.op)
        });
        buffers.push(mapping.get(buffer));
        rw.go_to(InsertPoint::Before(rw.last_op(block)?));
        for &op in frees.iter() {
            rw.clone_op(None, op, &mut mapping);
        }
    }
    for op in frees.into_iter().chain([source]) {
        rw.erase(op);
    }
    Some(buffers[0])
}

/// For each dimension, whether all of `users` have one subscript in it, which stays through an
/// iteration.
fn fixed_dimensions(
    body: &Body,
    facts: &CallFacts,
    source: Op,
    users: &[Op],
) -> Attempt<Vec<bool>> {
    let is_around_all = |&op: &Op| {
        users
            .iter()
            .all(|&user| body.ancestors(user).any(|around| around == op))
    };
    let is_inside = |&op: &Op| Some(op) != body.parent_op(source);
    let loops: Vec<Op> = body
        .ancestors(users[0])
        .skip(1)
        .take_while(is_inside)
        .filter(is_around_all)
        .collect();
    let top = loops
        .last()
        .filter(|&&top| body.block_of(top) == body.block_of(source));
    let top = top
        .filter(|_| loops.iter().all(|&op| body.is::<affine::For>(op)))
        .ok_or("its accesses are not in one sequential loop")?;

    let users: foldhash::HashSet<Op> = users.iter().copied().collect();
    let analysis = LoopAnalysis::new(body, facts);
    let nest = analysis.nest(&[*top])?;
    keep_all(&nest, |dependence| {
        dependence.kind == DependenceKind::Flow
            && dependence.level < loops.len()
            && users.contains(&nest.accesses()[dependence.target].op)
    })?;

    let accesses: Vec<_> = nest
        .accesses()
        .iter()
        .filter(|access| users.contains(&access.op))
        .collect();
    let rank = body.type_of(body.result(source)).rank().unwrap_or(0);
    let first = *accesses
        .first()
        .filter(|first| first.subscripts.len() == rank)
        .ok_or("its subscripts are flat")?;
    let is_fixed = |dimension| {
        let subscript = nest.subscript(first, dimension);
        subscript.is_some_and(|subscript| {
            nest.extent
                .is_affine(subscript, &first.levels[..loops.len()])
        }) && accesses
            .iter()
            .all(|access| nest.subscript(access, dimension) == subscript)
    };
    Ok((0..rank).map(is_fixed).collect())
}
