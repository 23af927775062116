//! `--linalg-fuse-elementwise-ops`: a `linalg.generic` computes the elements that it reads of an
//! elementwise one, so that the tensor between them is never stored.
//!
//! ```mlir
//! %e = linalg.generic ins(%x) outs(%empty) { math.exp }
//! %s = linalg.generic ins(%e) outs(%zero) { arith.addf }      // a reduction
//! ```
//! becomes
//! ```mlir
//! %s = linalg.generic ins(%x) outs(%zero) { math.exp, arith.addf }
//! ```

mod operands;
mod producer;
mod reshapes;

use laminir::prelude::*;

use crate::{CANONICALIZE, Generic, Structure};

/// Fuses elementwise `linalg.generic` ops into their consumers.
pub struct FuseElementwiseOps(Greedy);

impl Default for FuseElementwiseOps {
    fn default() -> Self {
        let mut driver = Greedy::new(
            Patterns::from(&FUSE)
                .with(&CANONICALIZE)
                .with(&laminir_tensor::CANONICALIZE),
        );
        driver.top_down = false;
        Self(driver)
    }
}

impl Pass for FuseElementwiseOps {
    const NAME: &str = "linalg-fuse-elementwise-ops";
    const SUMMARY: &str = "Fuse elementwise linalg.generic ops on tensors into their consumers";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&self.0)
    }
}

patterns! {
    /// The patterns of `--linalg-fuse-elementwise-ops`, without the canonicalizations.
    pub FUSE;
    ..operands::PATTERNS;
    ..producer::PATTERNS;
    ..reshapes::PATTERNS;
}

fn on_tensors(op: Op, body: &Body) -> Option<Structure> {
    require(body.is::<Generic>(op))?;
    Structure::of(op, body).filter(|op| op.is_on_tensors(body))
}
