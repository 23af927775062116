//! Memory accesses.

use laminir::prelude::*;
use laminir_memref::{Cast, GetGlobal, Global};

use crate::applied::Applied;
use crate::simplify::simplified;
use crate::{Access, DmaStart, DmaWait, Load, Prefetch, Store, VectorLoad, VectorStore};

patterns! {
    pub PATTERNS;
    /// The subscripts take in constants and `affine.apply`s.
    simplify_load;
    /// The subscripts take in constants and `affine.apply`s.
    simplify_store;
    /// The subscripts take in constants and `affine.apply`s.
    simplify_vector_load;
    /// The subscripts take in constants and `affine.apply`s.
    simplify_vector_store;
    /// The subscripts take in constants and `affine.apply`s.
    simplify_prefetch;
    /// The subscripts take in constants and `affine.apply`s.
    simplify_dma_start;
    /// The subscripts take in constants and `affine.apply`s.
    simplify_dma_wait;
    /// A load of a known element of a constant global is that element.
    load_from_constant;
}

/// The same place, with simpler subscripts, in the memref that a cast was made from.
fn simplified_access(access: Access, user: Op, body: &Body) -> (Value, Applied) {
    let source = body.producer::<Cast>(access.memref).map(|cast| cast.source);
    let memref = source
        .filter(|&source| body.type_of(source).as_memref().is_some())
        .unwrap_or(access.memref);
    (memref, simplified(body, user, access.map, access.operands))
}

fn simplify_access(op: Op, access: Access, rw: &mut Rewriter) -> Option<()> {
    let (memref, subscripts) = simplified_access(access, op, rw);
    access.redirect(op, memref, subscripts, rw)
}

pub(super) fn simplify_load(op: &View<Load>, rw: &mut Rewriter) -> Option<()> {
    simplify_access(op.id, op.access(), rw)
}

pub(super) fn simplify_store(op: &View<Store>, rw: &mut Rewriter) -> Option<()> {
    simplify_access(op.id, op.access(), rw)
}

pub(super) fn simplify_vector_load(op: &View<VectorLoad>, rw: &mut Rewriter) -> Option<()> {
    simplify_access(op.id, op.access(), rw)
}

pub(super) fn simplify_vector_store(op: &View<VectorStore>, rw: &mut Rewriter) -> Option<()> {
    simplify_access(op.id, op.access(), rw)
}

pub(super) fn simplify_prefetch(op: &View<Prefetch>, rw: &mut Rewriter) -> Option<()> {
    simplify_access(op.id, op.access(), rw)
}

fn simplify_dma_start(op: &View<DmaStart>, rw: &mut Rewriter) -> Option<()> {
    let (accesses, sizes) = op.parts(op.id, rw)?;
    simplify_dma(op.id, &DmaStart::MAPS, &accesses, sizes, rw)
}

fn simplify_dma_wait(op: &View<DmaWait>, rw: &mut Rewriter) -> Option<()> {
    let (accesses, sizes) = op.parts(op.id, rw)?;
    simplify_dma(op.id, &DmaWait::MAPS, &accesses, sizes, rw)
}

fn simplify_dma(
    op: Op,
    names: &[&str],
    accesses: &[Access],
    sizes: &[Value],
    rw: &mut Rewriter,
) -> Option<()> {
    let mut operands = Vec::new();
    let mut maps = Vec::new();
    for (&name, &access) in names.iter().zip(accesses) {
        let (memref, subscripts) = simplified_access(access, op, rw);
        operands.push(memref);
        operands.extend(subscripts.operands);
        maps.push((name.into(), subscripts.map.into()));
    }
    operands.extend(sizes);
    rw.update(
        op,
        rw.blueprint(op)
            .with_operands(&operands)
            .with_attributes(&maps),
    )
}

/// A constant global has known elements.
fn load_from_constant(op: &View<Load>, rw: &mut Rewriter) -> Option<()> {
    let (body, global) = rw.symbol(op, rw.producer::<GetGlobal>(op.memref)?.name)?;
    let global = body
        .cast::<Global>(global)
        .filter(|global| global.constant)?;
    let elements = global.initial_value?.as_dense()?;
    let step = |offset: i64, (subscript, &size): (&AffineExpr, &i64)| {
        offset.checked_mul(size)?.checked_add(
            subscript
                .as_constant()
                .filter(|at| (0..size).contains(at))?,
        )
    };
    let offset = if elements.is_splat() {
        0
    } else {
        op.map
            .results()
            .iter()
            .zip(global.ty.shape()?)
            .try_fold(0, step)?
    };
    rw.replace(op, elements.element(offset as usize)?)
}
