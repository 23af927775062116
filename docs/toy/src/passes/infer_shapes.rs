//! `--toy-infer-shapes`.
//!
//! ```mlir
//! toy.transpose %a : tensor<2x3xf64> to tensor<*xf64>     ==>     ... to tensor<3x2xf64>
//! ```

use laminir::prelude::*;

use crate::dialect::ShapeInference;

#[derive(Default)]
pub struct InferShapes;

impl Pass for InferShapes {
    const NAME: &str = "toy-infer-shapes";
    const SUMMARY: &str = "Give each tensor its shape";
    const SCOPE: Scope = Scope::Op("toy.func");

    fn run(&self, cx: &mut PassContext) -> Result {
        // A function is one block, so each op comes after those that define its operands.
        for op in cx.walk(cx.root()).collect::<Vec<_>>() {
            if let Some(inference) = cx.interface::<dyn ShapeInference>(op) {
                let ty = inference.result_type(cx).map_err(|problem| cx.error_at(op, problem))?;
                cx.rewrite(|rw| rw.set_type(rw.result(op), ty));
            }
            if cx.results(op).iter().any(|&result| cx.type_of(result).shape().is_none()) {
                return Err(cx.error_at(op, "has a result whose shape cannot be inferred"));
            }
        }
        Ok(())
    }
}
