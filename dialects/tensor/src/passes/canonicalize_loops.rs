//! `--scf-for-loop-canonicalization`: what tiling leaves behind is simplified.
//!
//! ```mlir
//! scf.for %i = %c0 to %c64 step %c8 iter_args(%t = %init) -> tensor<?xf32> {
//!   %size = affine.min affine_map<(i) -> (8, 64 - i)>(%i)      // becomes 8
//!   %n = tensor.dim %t, %c0 : tensor<?xf32>                    // becomes the size of %init
//! ```

use laminir::prelude::*;
use laminir_scf::For;

use crate::{Dim, tied_init};

/// How many ops are followed back from what a loop yields.
const MAX_STEPS: usize = 256;

/// Simplifies minima and maxima by the bounds of loops, and the sizes of tensors that loops carry.
#[derive(Default)]
pub struct CanonicalizeLoops;

impl Pass for CanonicalizeLoops {
    const NAME: &str = "scf-for-loop-canonicalization";
    const SUMMARY: &str = "Simplify the minima, maxima and tensor sizes that loops decide";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&Greedy::new(&PATTERNS))
    }
}

patterns! {
    PATTERNS;
    ..laminir_affine::SIMPLIFY_INDICES;
    size_of_init;
}

fn size_of_init(op: &View<Dim>, rw: &mut Rewriter) -> Option<()> {
    let init = unchanging_init(op.source, &mut { MAX_STEPS }, rw)?;
    rw.set(op, Dim::SOURCE, init)
}

/// If `tensor` is carried or given by a loop that never changes its shape, what it starts as.
fn unchanging_init(tensor: Value, steps: &mut usize, body: &Body) -> Option<Value> {
    let (owner, number) = match body.definition(tensor) {
        Definition::Result(op, number) => (op, number),
        Definition::Argument(block, position) => {
            (body.block_owner(block)?, position.checked_sub(1)?)
        }
    };
    let op = body.cast::<For>(owner)?;
    let end = body.last_op(body.entry(op.body)?)?;

    let mut next = body.operands(end)[number];
    while next != op.carried(body)[number] {
        *steps = steps.checked_sub(1)?;
        body.defining_op(next)?;
        next = tied_init(next, body).or_else(|| unchanging_init(next, steps, body))?;
    }
    Some(op.inits[number])
}
