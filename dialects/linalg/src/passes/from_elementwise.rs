//! `--convert-elementwise-to-linalg`: an elementwise op on tensors becomes a loop nest.
//!
//! ```mlir
//! %sum = arith.addf %a, %b : tensor<8xf32>
//! ```
//! becomes
//! ```mlir
//! %sum = linalg.generic {...} ins(%a, %b : tensor<8xf32>, tensor<8xf32>) outs(%a : tensor<8xf32>) {
//! ^bb0(%x: f32, %y: f32, %unused: f32):
//!   %0 = arith.addf %x, %y : f32
//!   linalg.yield %0 : f32
//! } -> tensor<8xf32>
//! ```

use laminir::prelude::*;
use laminir_tensor as tensor;

use crate::{Generic, Outline};

/// Makes a `linalg.generic` of each `Elementwise` op on ranked tensors.
#[derive(Default)]
pub struct ConvertElementwise;

impl Pass for ConvertElementwise {
    const NAME: &str = "convert-elementwise-to-linalg";
    const SUMMARY: &str = "Turn elementwise ops on ranked tensors into linalg.generic";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        let ops: Vec<Op> = cx
            .walk(cx.root())
            .filter(|&op| is_convertible(op, cx))
            .collect();
        cx.rewrite(|rw| {
            for op in ops {
                rw.focus(op);
                convert(op, rw);
            }
        });
        Ok(())
    }
}

fn is_convertible(op: Op, body: &Body) -> bool {
    let is_ranked = |&value: &Value| body.type_of(value).as_tensor().is_some();
    let is_scalar = |&value: &Value| !body.type_of(value).is_shaped();
    body.kind(op).has(Trait::Elementwise)
        && body.regions(op).is_empty()
        && !body.results(op).is_empty()
        && body.results(op).iter().all(is_ranked)
        && body.operands(op).iter().any(is_ranked)
        && body
            .operands(op)
            .iter()
            .all(|it| is_ranked(it) || is_scalar(it))
}

fn convert(op: Op, rw: &mut Rewriter) -> Option<()> {
    let inputs = rw.operands(op).to_vec();
    let result_types = rw.types_of(rw.results(op));
    let shaped = *inputs
        .iter()
        .find(|&&input| rw.type_of(input).is_tensor())?;

    // An operand of the right type lets bufferization reuse its memory.
    let mut inits = Vec::new();
    for &ty in &result_types {
        let reused = inputs
            .iter()
            .copied()
            .find(|&input| rw.type_of(input) == ty);
        inits.push(reused.unwrap_or_else(|| {
            let sizes = tensor::sizes_of(rw, shaped);
            let sizes = tensor::dynamic_sizes(rw, &sizes, ty.shape().unwrap_or_default());
            rw.value(tensor::Empty::new(&sizes, ty))
        }));
    }

    let elements: Vec<Type> = result_types.iter().map(|ty| ty.element()).collect();
    let outline = Outline::elementwise(&inputs, &inits, rw)?;
    let generic = Generic::build(rw, &outline, |rw, arguments| {
        let scalar = rw.blueprint(op).with_operands(&arguments[..inputs.len()]);
        let scalar = rw.build(scalar.with_result_types(&elements));
        rw.results(scalar).to_vec()
    });
    rw.replace(op, generic)
}
