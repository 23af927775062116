//! Combining lanes.

use std::collections::HashSet;

use laminir::prelude::*;
use laminir_arith::FastMath;

use super::{Maskable, Rows, expect_type, verify_kind};
use crate::CombiningKind;
use crate::shape::{Dim, dims, shape, vector_or_scalar};

/// All the lanes of a vector, combined from the first to the last.
#[derive(Op)]
#[op(name = "vector.reduction", traits(Pure), verify = verify_reduction)]
#[op(implements(Semantics, Maskable))]
#[op(
    format = "$kind `,` $source (`,` $acc^)? (`fastmath` `` $fastmath^)? attr-dict
               `:` type($source) `into` type($result)"
)]
pub struct Reduction {
    /// How they are combined.
    pub kind: Prop<CombiningKind>,
    /// The vector, of at most one dimension.
    pub source: Operand<AnyVector>,
    /// What comes before the first lane.
    #[op(ty = result)]
    pub acc: Option<Operand>,
    /// The liberties that it grants.
    #[op(default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The outcome.
    #[op(ty = Type::element(source))]
    pub result: Output,
}

fn verify_reduction(op: &View<Reduction>, v: &Verifier) -> Result {
    let source = v.type_of(op.source);
    ensure!(
        v,
        shape(source).len() <= 1,
        "cannot reduce {source}, which has several dimensions"
    );
    verify_kind(op.kind, op.source, v)
}

impl Maskable for Reduction {
    fn mask_type(&self, body: &Body) -> Type {
        body.type_of(self.source).with_element(Type::I1)
    }
}

/// The lanes of a vector, combined along some of its dimensions in row-major order.
#[derive(Op)]
#[op(name = "vector.multi_reduction", traits(Pure), verify = verify_multi_reduction)]
#[op(
    format = "$kind `,` $source `,` $acc attr-dict $reduction_dims `:` type($source) `to`
               type($result)"
)]
#[op(implements(Semantics, Maskable))]
pub struct MultiReduction {
    /// How they are combined.
    pub kind: Prop<CombiningKind>,
    /// The vector.
    pub source: Operand<Rows>,
    /// What comes before the first lanes.
    pub acc: Operand,
    /// The dimensions that go.
    pub reduction_dims: Prop<[i64]>,
    /// The outcome, which has the other dimensions.
    #[op(ty = acc)]
    pub result: Output,
}

impl MultiReduction {
    /// The numbers of the dimensions that stay.
    pub(crate) fn kept(&self, body: &Body) -> Vec<usize> {
        let mut is_kept = vec![true; shape(body.type_of(self.source)).len()];
        for &dimension in self.reduction_dims.iter() {
            is_kept[dimension as usize] = false;
        }
        (0..is_kept.len())
            .filter(|&dimension| is_kept[dimension])
            .collect()
    }
}

fn verify_dimension(dimension: i64, source: Type, v: &Verifier) -> Result {
    let exists = (0..shape(source).len() as i64).contains(&dimension);
    ensure!(
        v,
        exists,
        "cannot work along dimension {dimension}, which {source} does not have"
    );
    Ok(())
}

fn verify_multi_reduction(op: &View<MultiReduction>, v: &Verifier) -> Result {
    let source = v.type_of(op.source);
    op.reduction_dims
        .iter()
        .try_for_each(|&dimension| verify_dimension(dimension, source, v))?;
    let mut seen = HashSet::new();
    for dimension in op.reduction_dims {
        ensure!(
            v,
            seen.insert(dimension),
            "lists dimension {dimension} twice"
        );
    }
    verify_kind(op.kind, op.source, v)?;
    let all = dims(source);
    let kept: Vec<Dim> = op
        .kept(v)
        .into_iter()
        .map(|dimension| all[dimension])
        .collect();
    expect_type(
        "its result",
        op.result,
        vector_or_scalar(&kept, source.element()),
        v,
    )
}

impl Maskable for MultiReduction {
    fn mask_type(&self, body: &Body) -> Type {
        body.type_of(self.source).with_element(Type::I1)
    }
}

/// The running combination of the lanes along one dimension.
#[derive(Op)]
#[op(name = "vector.scan", traits(Pure, SameElementType))]
#[op(verify = verify_scan, implements(Semantics))]
#[op(format = "$kind `,` $source `,` $initial attr-dict `:` type($source) `,` type($initial)")]
pub struct Scan {
    /// How they are combined.
    pub kind: Prop<CombiningKind>,
    /// The vector.
    pub source: Operand<Rows>,
    /// What an exclusive scan starts with. An inclusive one does not read it.
    pub initial: Operand<AnyVector>,
    /// The dimension.
    pub reduction_dim: Prop<i64>,
    /// Whether each lane counts towards its own place, or only towards later ones.
    pub inclusive: Prop<bool>,
    /// The combination so far, at each place.
    #[op(ty = source, name = "dest")]
    pub result: Output<Rows>,
    /// The last item of `result` along the dimension.
    #[op(ty = initial, name = "accumulated_value")]
    pub last: Output<AnyVector>,
}

fn verify_scan(op: &View<Scan>, v: &Verifier) -> Result {
    let source = v.type_of(op.source);
    let initial = v.type_of(op.initial);
    verify_dimension(op.reduction_dim, source, v)?;
    let mut others = shape(source).to_vec();
    others.remove(op.reduction_dim as usize);
    ensure!(
        v,
        shape(initial) == others,
        "needs an initial value of shape {others:?}, not {initial}"
    );
    verify_kind(op.kind, op.source, v)
}
