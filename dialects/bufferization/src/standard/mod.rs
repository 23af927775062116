//! [`Bufferizable`] for the ops of this dialect, and of those that it depends on.

mod creation;
mod elements;
mod others;
mod own;
mod views;

use laminir::prelude::*;
use laminir_arith as arith;
use laminir_scf as scf;
use laminir_tensor as tensor;
use laminir_vector as vector;

use crate::Bufferizable;

pub fn attach(context: ContextBuilder) -> ContextBuilder {
    macro_rules! attached {
        ($($dialect:ident: $($op:ident),*;)*) => {
            context $($(.attach::<$dialect::$op, dyn Bufferizable>())*)*
        };
    }
    attached! {
        tensor: Empty, Splat, FromElements, Generate, Pad, Concat, Bitcast;
        tensor: Dim, Rank, Extract, Insert, Gather, Scatter, InsertSlice, ParallelInsertSlice;
        tensor: Cast, ExtractSlice, ExpandShape, CollapseShape, Reshape;
        arith: Constant, Select;
        scf: Forall;
        vector: TransferRead, TransferWrite, Gather, Scatter;
    }
}
