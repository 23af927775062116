//! Passes that replace `tensor.empty`.
//!
//! `--eliminate-empty-tensors` lets a tensor be computed where it is to be inserted, which saves a
//! buffer and a copy:
//!
//! ```mlir
//! %room = tensor.empty() : tensor<4xf32>          // becomes tensor.extract_slice %t[2] [4] [1]
//! %part = linalg.fill ins(%x : f32) outs(%room : tensor<4xf32>) -> tensor<4xf32>
//! %all = tensor.insert_slice %part into %t[2] [4] [1] : tensor<4xf32> into tensor<8xf32>
//! ```

use foldhash::HashMap;
use laminir::prelude::*;
use laminir_bufferization::{
    Access, AllocTensor, Bufferizable, MaterializeInDestination, Part, ToTensor,
};
use laminir_scf::InParallel;
use laminir_tensor::{Empty, ExtractSlice};

use crate::flow::used;

/// Replaces a `tensor.empty` by the part of the destination that its changed version is inserted into.
#[derive(Default)]
pub struct EliminateEmptyTensors;

impl Pass for EliminateEmptyTensors {
    const NAME: &str = "eliminate-empty-tensors";
    const SUMMARY: &str = "Compute a tensor in the slice that it is inserted into";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.rewrite(Self::apply);
        Ok(())
    }
}

impl EliminateEmptyTensors {
    /// Runs on the root of `rw`, but not on the functions in it.
    pub fn apply(rw: &mut Rewriter) {
        let dominance = Dominance::new(rw);
        // For each tensor, the use of an empty one that it is a changed version of.
        let mut starts = HashMap::<Value, Use>::default();
        for op in rw.walk(rw.root()).collect::<Vec<_>>() {
            let Some(own) = rw
                .contains(op)
                .then(|| rw.interface::<dyn Bufferizable>(op))
                .flatten()
            else {
                continue;
            };
            for index in 0..rw.operands(op).len() {
                let operand = Use { op, index };
                let value = used(operand, rw);
                if !rw.type_of(value).is_tensor() && !rw.is::<MaterializeInDestination>(op) {
                    continue;
                }
                let result = match own.access(op, index, rw) {
                    Access::Update(result)
                    | Access::Overwrite(result)
                    | Access::Shared { result, .. } => Some(result),
                    Access::Insert {
                        source,
                        part,
                        result,
                    } => {
                        if let Some(start) = starts.remove(&rw.operands(op)[source]) {
                            start_in_destination(start, operand, &part, &dominance, rw);
                        }
                        result
                    }
                    _ => None,
                };
                let start = rw
                    .producer::<Empty>(value)
                    .map(|_| operand)
                    .or_else(|| starts.get(&value).copied());
                starts.extend(result.zip(start));
            }
        }
    }
}

/// Gives the op at `start` a `part` of the destination `dest` in the place of an empty tensor.
fn start_in_destination(
    start: Use,
    dest: Use,
    part: &Part,
    dominance: &Dominance,
    rw: &mut Rewriter,
) -> Option<()> {
    let empty = rw.producer::<Empty>(used(start, rw))?;
    let ty = rw.type_of(empty.result);
    let whole = used(dest, rw);
    // The slice is known to be in bounds only where the insertion is sure to follow.
    let insertion = rw
        .parent_op(dest.op)
        .filter(|&parent| rw.is::<InParallel>(parent))
        .unwrap_or(dest.op);
    require(rw.block_of(start.op) == rw.block_of(insertion))?;
    let mut needed = rw
        .operands(dest.op)
        .iter()
        .filter(|&&value| value == whole || rw.type_of(value) == Type::INDEX);
    require(needed.all(|&value| dominance.is_available(rw, value, start.op)))?;

    rw.focus(start.op);
    let room = match part {
        Part::Slice(slice, _) => rw.value(ExtractSlice::with_slice(whole, slice, ty)),
        _ if rw.type_of(whole) == ty => whole,
        _ => {
            let is_private = rw.cast::<MaterializeInDestination>(dest.op)?.restrict;
            require(is_private && rw.type_of(whole).shape() == ty.shape())?;
            rw.value(
                ToTensor::new(whole, ty)
                    .with(ToTensor::RESTRICT, true)
                    .with(ToTensor::WRITABLE, true),
            )
        }
    };
    rw.set_operand(start.op, start.index, room);
    if rw.is_unused(empty.result) {
        rw.erase(&empty);
    }
    Some(())
}

/// Replaces each `tensor.empty` by a `bufferization.alloc_tensor`.
#[derive(Default)]
pub struct EmptyTensorToAllocTensor;

patterns! {
    TO_ALLOC_TENSOR;
    /// An empty tensor gets a buffer of its own.
    allocate_empty: op @ Empty { .. } => AllocTensor::new(&op.sizes, None, None, rw.type_of(op.result));
}

impl Pass for EmptyTensorToAllocTensor {
    const NAME: &str = "empty-tensor-to-alloc-tensor";
    const SUMMARY: &str = "Replace tensor.empty by bufferization.alloc_tensor";

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&Conversion::new(&TO_ALLOC_TENSOR).illegal::<Empty>())
    }
}
