//! `linalg.softmax`.

use std::ops::Range;

use laminir::prelude::*;
use laminir_tensor::{DestinationStyle, Tiling};

use super::{Shaped, may_agree, shape_of};

/// `exp(x - max) / sum` of each element, where `max` is the greatest element along one dimension, and
/// `sum` that of the exponentials along it.
#[derive(Op)]
#[op(name = "linalg.softmax", verify = verify_softmax, effects = softmax_effects)]
#[op(
    format = "attr-dict `dimension` `(` $dimension `)` `ins` `(` $input `:` type($input) `)`
               `outs` `(` $init `:` type($init) `)` (`->` type($results)^)?"
)]
#[op(implements(DestinationStyle, Semantics, Tiling))]
pub struct Softmax {
    /// What is read.
    pub input: Operand<Shaped>,
    /// The tensor that gives the result its shape, or the buffer that is written.
    pub init: Operand<Shaped>,
    /// The dimension along which the elements of the result sum to 1.
    pub dimension: Prop<i64>,
    /// The outcome, if the init is a tensor.
    pub results: Vec<Output<RankedTensor>>,
}

impl DestinationStyle for Softmax {
    fn init_positions(&self) -> Range<usize> {
        1..2
    }
}

fn softmax_effects(op: &View<Softmax>, body: &Body) -> Vec<Effect> {
    if body.type_of(op.init).is_tensor() {
        return Vec::new();
    }
    vec![
        Effect::new(EffectKind::Read, op.input),
        Effect::new(EffectKind::Write, op.init),
    ]
}

fn verify_softmax(op: &View<Softmax>, v: &Verifier) -> Result {
    let [input, init] = [op.input, op.init].map(|operand| v.type_of(operand));
    let shape = shape_of(op.input, v);
    ensure!(
        v,
        input.is_tensor() == init.is_tensor(),
        "cannot mix tensors and memrefs"
    );
    ensure!(
        v,
        input.element() == init.element() && may_agree(shape, shape_of(op.init, v)),
        "needs its input and init to have one shape and element type, but they are {input} and {init}"
    );
    ensure!(
        v,
        (0..shape.len() as i64).contains(&op.dimension),
        "has no dimension {} in {input}",
        op.dimension
    );
    Ok(())
}
