//! `--linalg-fold-into-elementwise`: a `linalg.elementwise` transposes and broadcasts by its maps.
//!
//! ```mlir
//! %t = linalg.transpose ins(%a : tensor<8x4xf32>) outs(...) permutation = [1, 0]
//! %r = linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%t : tensor<4x8xf32>) outs(...)
//! ```
//! becomes
//! ```mlir
//! %r = linalg.elementwise kind=#linalg.elementwise_kind<exp>
//!        indexing_maps = [affine_map<(i, j) -> (j, i)>, ...] ins(%a : tensor<8x4xf32>) outs(...)
//! ```

use laminir::prelude::*;

use crate::{Broadcast, Elementwise, Structure, Transpose};

/// Folds each `linalg.transpose` and `linalg.broadcast` of an input into `linalg.elementwise`.
#[derive(Default)]
pub struct FoldIntoElementwise;

impl Pass for FoldIntoElementwise {
    const NAME: &str = "linalg-fold-into-elementwise";
    const SUMMARY: &str = "Fold transposes and broadcasts into the maps of linalg.elementwise";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&Greedy::new(&FOLD))
    }
}

patterns! {
    FOLD;
    /// An input is taken from before a transposition or a broadcast.
    fold_rearrangement;
}

fn fold_rearrangement(op: &View<Elementwise>, rw: &mut Rewriter) -> Option<()> {
    let mut outline = Structure::of(op, rw)?.outline;
    for (input, map) in outline.inputs.iter_mut().zip(&mut outline.maps) {
        let producer = rw
            .defining_op(*input)
            .filter(|&it| rw.is::<Transpose>(it) || rw.is::<Broadcast>(it));
        // The loops of both are the dimensions of their result.
        if let Some(producer) = producer.and_then(|it| Structure::of(it, rw)) {
            *input = producer.inputs[0];
            *map = producer.maps[0].compose(map);
        }
    }
    require(outline.inputs != op.inputs && outline.is_consistent(rw))?;
    let new = rw.copy_of(op).with(Elementwise::INPUTS, &outline.inputs);
    rw.update(
        op,
        new.with(
            Elementwise::INDEXING_MAPS,
            Some(outline.maps.iter().collect()),
        ),
    )
}
