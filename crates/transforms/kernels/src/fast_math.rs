//! `--fast-math`.
//!
//! ```mlir
//! %p = arith.mulf %a, %b : f32     ==>    %p = arith.mulf %a, %b fastmath<reassoc,contract,afn> : f32
//! %e = math.exp %p : f32                  // a polynomial in %p
//! ```

use laminir::prelude::*;
use laminir_arith::FastMath::{Afn, Contract, Reassoc};

/// Lets float ops be fused, reassociated and approximated. NaN, infinity and the sign of zero keep
/// their meaning.
#[derive(Default)]
pub struct FastMath;

impl Pass for FastMath {
    const NAME: &str = "fast-math";
    const SUMMARY: &str = "Allow contraction, reassociation and approximations of float ops";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.rewrite(|rw| {
            for op in rw.walk(rw.root()).collect::<Vec<_>>() {
                let flags = rw.attribute(op, "fastmath");
                if let Some(flags) = flags.and_then(Flags::<laminir_arith::FastMath>::decode) {
                    let wider = ("fastmath".into(), (flags | Reassoc | Contract | Afn).into());
                    rw.update(op, rw.blueprint(op).with_attributes(&[wider]));
                }
            }
            crate::approximate(rw);
        });
        Ok(())
    }
}
