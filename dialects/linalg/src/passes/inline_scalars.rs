//! `--linalg-inline-scalar-operands`: an input of which one element is read is no longer an operand.
//!
//! ```mlir
//! linalg.generic {...} ins(%scale : tensor<f32>) outs(...) { ^bb0(%s: f32, ...): ... }
//! ```
//! becomes
//! ```mlir
//! linalg.generic {...} outs(...) { ^bb0(...): %s = tensor.extract %scale[] : tensor<f32> ... }
//! ```

use laminir::prelude::*;
use laminir_tensor as tensor;

use crate::edit::subscripts;
use crate::{Generic, Structure};

/// Moves the inputs that no loop indexes into the body of each `linalg.generic` on tensors.
#[derive(Default)]
pub struct InlineScalarOperands;

impl Pass for InlineScalarOperands {
    const NAME: &str = "linalg-inline-scalar-operands";
    const SUMMARY: &str = "Move the inputs that no loop indexes into the body of linalg.generic";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&Greedy::new(&INLINE))
    }
}

patterns! {
    INLINE;
    /// An input whose subscripts are constants is read in the body.
    inline_scalars;
}

fn inline_scalars(op: &View<Generic>, rw: &mut Rewriter) -> Option<()> {
    let op = Structure::of(op, rw).filter(|op| op.is_on_tensors(rw))?;
    let is_scalar = |&position: &usize| {
        op.maps[position]
            .results()
            .iter()
            .all(|it| it.as_constant().is_some())
    };
    let scalars: Vec<usize> = (0..op.inputs.len()).filter(is_scalar).collect();
    op.remove_inputs(rw, &scalars, |rw, position, _| {
        let input = op.inputs[position];
        if !rw.type_of(input).is_tensor() {
            return input;
        }
        let indices = subscripts(rw, &op.maps[position], &[]);
        rw.value(tensor::Extract::new(input, &indices))
    })
}
