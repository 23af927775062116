//! The ops of `arith`, `scf` and `vector`.

use laminir::prelude::*;
use laminir_arith::{Constant, Select};
use laminir_scf::Forall;
use laminir_vector::{Gather, Mask, Scatter, TransferRead, TransferWrite};

use crate::*;

impl Bufferizable for Constant {
    fn origin(&self, _: Value, _: &Body) -> Origin {
        Origin::ReadOnly
    }

    fn bufferize(&self, op: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        Some(vec![buffers.constant(rw, op, self.value)?])
    }
}

impl Bufferizable for Select {
    fn is_supported(&self, _: Op, body: &Body) -> bool {
        !body.type_of(self.condition).is_tensor()
    }

    fn access(&self, _: Op, _: usize, _: &Body) -> Access {
        Access::View(self.result, Part::Whole)
    }

    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        let [if_true, if_false] =
            [1, 2].map(|at| cast_buffer(rw, buffers.operands[at], buffers.result_types[0]));
        Some(vec![rw.folded(Select::new(
            self.condition,
            if_true,
            if_false,
        ))])
    }
}

/// The loop keeps its body, whose shared arguments bufferization removes.
impl Bufferizable for Forall {
    fn access(&self, op: Op, position: usize, body: &Body) -> Access {
        let from_end = body.operands(op).len() - position;
        let arguments = body.arguments(body.entry(self.body).expect("the region has a block"));
        Access::Shared {
            argument: arguments[arguments.len() - from_end],
            result: self.results[self.results.len() - from_end],
        }
    }

    fn bufferize(&self, op: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        let plain = rw.copy_of(&rw.cast::<Self>(op)?).with(Self::OUTPUTS, &[]);
        rw.rebuild(op, plain.with_result_types(&[]));
        Some(buffers.operands[buffers.operands.len() - self.outputs.len()..].to_vec())
    }
}

impl Bufferizable for TransferRead {}

impl Bufferizable for Gather {}

impl Bufferizable for Scatter {}

impl Bufferizable for TransferWrite {
    fn access(&self, op: Op, _: usize, body: &Body) -> Access {
        let result = body.result(op);
        let is_masked = body
            .parent_op(op)
            .is_some_and(|parent| body.is::<Mask>(parent));
        if self.fills_base(body) && !is_masked {
            Access::Overwrite(result)
        } else {
            Access::Update(result)
        }
    }
}
