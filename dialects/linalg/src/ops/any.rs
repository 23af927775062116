//! One view of all the structured ops of the dialect.

use std::ops::{Deref, Range};

use laminir::prelude::*;
use laminir_tensor::DestinationStyle;

use super::{
    Broadcast, CopyOp, Elementwise, Generic, Map, MatmulOp, Named, PlainOp, Reduce, Transpose,
    WindowOp,
};
use crate::Structure;

/// Any structured op of this dialect. It stands for them all as a family does: in `body.cast`, as
/// the root of a pattern, and in `attach::<LinalgOp, dyn Interface>()`.
#[derive(Clone)]
pub struct LinalgOp(pub Structure);

impl Deref for LinalgOp {
    type Target = Structure;

    fn deref(&self) -> &Structure {
        &self.0
    }
}

const UNNAMED: [OpKind; 6] = [
    Generic::KINDS[0],
    Map::KINDS[0],
    Reduce::KINDS[0],
    Transpose::KINDS[0],
    Broadcast::KINDS[0],
    Elementwise::KINDS[0],
];
const COUNT: usize = UNNAMED.len()
    + PlainOp::KINDS.len()
    + CopyOp::KINDS.len()
    + MatmulOp::KINDS.len()
    + WindowOp::KINDS.len();

impl OpFamily for LinalgOp {
    const KINDS: &'static [OpKind] = &laminir::__private::join_kinds::<COUNT>(&[
        &UNNAMED,
        PlainOp::KINDS,
        CopyOp::KINDS,
        MatmulOp::KINDS,
        WindowOp::KINDS,
    ]);

    fn includes(kind: OpKind) -> bool {
        UNNAMED.contains(&kind) || Named::of(kind).is_some()
    }

    fn decode(body: &Body, op: Op) -> Option<Self> {
        Structure::of(op, body).map(Self)
    }
}

impl DestinationStyle for LinalgOp {
    fn init_positions(&self) -> Range<usize> {
        self.inputs.len()..self.inputs.len() + self.inits.len()
    }
}
