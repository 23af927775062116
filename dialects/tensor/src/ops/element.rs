//! Reading and replacing elements at given indices.

use std::ops::Range;

use laminir::prelude::*;

use super::*;
use crate::{DestinationStyle, ResultShapes, size_of};

/// One element of a tensor.
#[derive(Op)]
#[op(
    name = "tensor.extract",
    format = "$tensor `[` $indices `]` attr-dict `:` type($tensor)"
)]
#[op(traits(NoEffects))]
#[op(speculatable = |op, body| position(op.tensor, &op.indices, &Folder::new(body)).is_some())]
#[op(verify = |op, v| verify_indices(op.tensor, &op.indices, v), fold = fold_extract)]
#[op(implements(Semantics))]
pub struct Extract {
    /// The tensor.
    pub tensor: Operand<RankedTensor>,
    /// One index for each dimension. They must be in bounds.
    pub indices: Vec<Operand<Index>>,
    /// The element.
    #[op(name = "extracted", ty = element_of(tensor))]
    pub result: Output,
}

/// The row-major position of an element of a static tensor, if its indices are constants in bounds.
fn position(of: Value, indices: &[Value], f: &Folder) -> Option<usize> {
    let mut position: i64 = 0;
    for (&index, &size) in indices.iter().zip(&tensor(of, f).shape) {
        let index = f
            .constant_int(index)
            .filter(|index| (0..size).contains(index))?;
        position = position.checked_mul(size)?.checked_add(index)?;
    }
    Some(position as usize)
}

fn fold_extract(op: &View<Extract>, f: &Folder) -> Option<Fold> {
    if let Some(constant) = f.constant(op.tensor) {
        let dense = constant.dense_if_small().as_dense()?;
        let position = if dense.is_splat() {
            0
        } else {
            position(op.tensor, &op.indices, f)?
        };
        return dense.element(position).map(Fold::from);
    }
    let origin = f.defining_op(op.tensor)?;
    if let Some(splat) = f.cast::<Splat>(origin) {
        return Some(splat.element.into());
    }
    if f.is::<FromElements>(origin) {
        return Some(f.operands(origin)[position(op.tensor, &op.indices, f)?].into());
    }
    let insert = f.cast::<Insert>(origin)?;
    let is_same = |(&a, &b): (&Value, &Value)| Mixed::from(a).folded(f) == Mixed::from(b).folded(f);
    require(insert.indices.iter().zip(op.indices.iter()).all(is_same))?;
    Some(insert.element.into())
}

/// A tensor with one element replaced.
#[derive(Op)]
#[op(
    name = "tensor.insert",
    format = "$element `into` $dest `[` $indices `]` attr-dict `:` type($dest)"
)]
#[op(traits(NoEffects))]
#[op(speculatable = |op, body| position(op.dest, &op.indices, &Folder::new(body)).is_some())]
#[op(verify = |op, v| verify_indices(op.dest, &op.indices, v), fold = fold_insert)]
#[op(implements(Semantics, DestinationStyle))]
pub struct Insert {
    /// The new element.
    #[op(ty = element_of(dest))]
    pub element: Operand,
    /// The tensor.
    pub dest: Operand<RankedTensor>,
    /// One index for each dimension. They must be in bounds.
    pub indices: Vec<Operand<Index>>,
    /// The changed tensor.
    #[op(name = "inserted", ty = dest)]
    pub result: Output<RankedTensor>,
}

impl DestinationStyle for Insert {
    fn init_positions(&self) -> Range<usize> {
        1..2
    }
}

fn fold_insert(op: &View<Insert>, f: &Folder) -> Option<Value> {
    let dense = f.constant(op.dest)?.as_dense()?;
    require(dense.is_splat() && dense.element(0)? == f.constant(op.element)?)?;
    Some(op.dest)
}

fn verify_indices(of: Value, indices: &[Value], v: &Verifier) -> Result {
    let rank = tensor(of, v).shape.len();
    ensure!(
        v,
        indices.len() == rank,
        "needs {rank} indices for {}, but has {}",
        v.type_of(of),
        indices.len()
    );
    Ok(())
}

/// The parts of a tensor at a list of coordinates.
#[derive(Op)]
#[op(
    name = "tensor.gather",
    traits(NoEffects),
    implements(Semantics, ResultShapes)
)]
#[op(
    format = "$source `[` $indices `]` `gather_dims` `(` $dimensions `)` (`unique` $unique^)?
               attr-dict `:` functional-type(operands, results)"
)]
#[op(verify = |op, v| verify_parts(op.source, op.indices, op.dimensions, op.result, v))]
#[op(fold = |op, f| resized_splat(op.source, op.result, f))]
pub struct Gather {
    /// The tensor.
    pub source: Operand<RankedTensor>,
    /// Along its last dimension, the coordinates of one part. They must be in bounds.
    pub indices: Operand<Of<RankedTensor, SignlessOrIndex>>,
    /// The dimensions that the coordinates are in. A part has all of each other one.
    #[op(name = "gather_dims")]
    pub dimensions: Prop<[i64]>,
    /// A promise that no coordinates are repeated.
    pub unique: Flag,
    /// The other dimensions of `indices`, and then those of a part. That has a size of 1 in each
    /// of `dimensions`, or lacks them all.
    #[op(name = "gather")]
    pub result: Output<RankedTensor>,
}

impl ResultShapes for Gather {
    fn size(&self, _: Op, _: usize, dimension: usize, rw: &mut Rewriter) -> Option<Mixed> {
        let outer = tensor(self.indices, rw).shape.len() - 1;
        let Some(inner) = dimension.checked_sub(outer) else {
            return Some(size_of(rw, self.indices, dimension));
        };
        let rank = tensor(self.source, rw).shape.len();
        let keeps_all = tensor(self.result, rw).shape.len() == outer + rank;
        let mut kept = (0..rank).filter(|&it| keeps_all || !self.dimensions.contains(&(it as i64)));
        Some(size_of(rw, self.source, kept.nth(inner)?))
    }
}

/// A tensor with its parts at a list of coordinates replaced.
#[derive(Op)]
#[op(name = "tensor.scatter", traits(NoEffects), verify = verify_scatter, implements(Semantics, ResultShapes))]
#[op(
    format = "$source `into` $dest `[` $indices `]` `scatter_dims` `(` $dimensions `)`
               (`unique` $unique^)? attr-dict `:` functional-type(operands, results)"
)]
pub struct Scatter {
    /// The new parts, as `tensor.gather` gives them.
    pub source: Operand<RankedTensor>,
    /// The tensor.
    pub dest: Operand<RankedTensor>,
    /// Along its last dimension, the coordinates of one part. They must be in bounds.
    pub indices: Operand<Of<RankedTensor, SignlessOrIndex>>,
    /// The dimensions that the coordinates are in. A part has all of each other one.
    #[op(name = "scatter_dims")]
    pub dimensions: Prop<[i64]>,
    /// A promise that no coordinates are repeated, which is required.
    pub unique: Flag,
    /// The changed tensor.
    #[op(name = "scatter")]
    pub result: Output<RankedTensor>,
}

impl ResultShapes for Scatter {
    fn size(&self, _: Op, _: usize, dimension: usize, rw: &mut Rewriter) -> Option<Mixed> {
        require(rw.type_of(self.dest) == rw.type_of(self.result))?;
        Some(size_of(rw, self.dest, dimension))
    }
}

fn verify_scatter(op: &View<Scatter>, v: &Verifier) -> Result {
    ensure!(
        v,
        op.unique,
        "must promise that its coordinates are 'unique'"
    );
    verify_parts(op.dest, op.indices, op.dimensions, op.source, v)
}

/// Checks that `parts` has the type of the parts of `whole` at `indices`.
fn verify_parts(
    whole: Value,
    indices: Value,
    dimensions: &[i64],
    parts: Value,
    v: &Verifier,
) -> Result {
    let whole = tensor(whole, v);
    let rank = whole.shape.len() as i64;
    let is_list = !dimensions.is_empty()
        && dimensions.is_sorted_by(|a, b| a < b)
        && dimensions
            .iter()
            .all(|dimension| (0..rank).contains(dimension));
    ensure!(
        v,
        is_list,
        "needs some dimensions below {rank}, in increasing order"
    );
    let count = dimensions.len() as i64;
    let Some(outer) = tensor(indices, v).shape.strip_suffix(&[count]) else {
        return Err(v.error(format_args!(
            "needs the last dimension of its indices to be {count}"
        )));
    };

    let [full, reduced] = [Some(1), None].map(|chosen| {
        let sizes = (0..).zip(&whole.shape);
        let inner = sizes.filter_map(|(at, &size)| {
            if dimensions.contains(&at) {
                chosen
            } else {
                Some(size)
            }
        });
        Type::from(TensorType {
            shape: outer.iter().copied().chain(inner).collect(),
            ..*whole
        })
    });
    let found = v.type_of(parts);
    ensure!(
        v,
        found == full || found == reduced,
        "needs its parts to be {full} or {reduced}, not {found}"
    );
    Ok(())
}
