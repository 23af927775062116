//! `--mem2reg`.
//!
//! ```mlir
//! %slot = memref.alloca() : memref<i32>
//! memref.store %x, %slot[] : memref<i32>        ==>        return %x : i32
//! %y = memref.load %slot[] : memref<i32>
//! return %y : i32
//! ```
//!
//! Across blocks the content becomes block arguments, and across regions it becomes values that
//! their op carries:
//!
//! ```mlir
//! scf.for %i = %a to %b step %c {                   %last = scf.for %i = %a to %b step %c
//!   %old = memref.load %slot[] : memref<i32>            iter_args(%old = %first) -> i32 {
//!   %new = arith.muli %old, %old : i32        ==>     %new = arith.muli %old, %old : i32
//!   memref.store %new, %slot[] : memref<i32>          scf.yield %new : i32
//! }                                                 }
//! ```

mod carriers;
mod contents;
mod plan;
mod promote;

use laminir_core::{Body, MemorySlot, Op, Result};
use laminir_rewrite::Rewriter;
use plan::{Analyses, Plan};

use crate::{Pass, PassContext, PassOptions, Scope};

/// Turns each [`MemorySlot`] that is only loaded and stored into SSA values, which branches and
/// [extensible](laminir_core::RegionFlow::is_extensible) ops with regions pass on.
pub struct Mem2Reg {
    simplify_regions: bool,
}

impl Default for Mem2Reg {
    fn default() -> Self {
        Self {
            simplify_regions: true,
        }
    }
}

impl Pass for Mem2Reg {
    const NAME: &str = "mem2reg";
    const SUMMARY: &str = "Turn memory for one value into SSA values";
    const SCOPE: Scope = Scope::EachBody;

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "region-simplify",
            "Remove unreachable blocks first",
            &mut self.simplify_regions,
        );
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        let find = |body: &Body| -> Vec<Op> {
            body.walk(body.root())
                .filter(|&op| body.implements::<dyn MemorySlot>(op))
                .collect()
        };
        if self.simplify_regions && !find(cx).is_empty() {
            cx.rewrite(|rw| rw.erase_unreachable_blocks());
        }
        let slots = find(cx);
        if !slots.is_empty() {
            cx.rewrite(|rw| promote_all(slots, rw));
        }
        Ok(())
    }
}

/// Works in rounds, since a slot that is kept in another can go once that has.
fn promote_all(mut slots: Vec<Op>, rw: &mut Rewriter) {
    let mut analyses = Analyses::new(rw);
    loop {
        let mut plans = Vec::new();
        let mut refusals = Vec::new();
        for slot in slots {
            match Plan::new(rw, slot, &mut analyses) {
                Ok(plan) => plans.push(plan),
                Err(refusal) => refusals.extend(refusal.map(|reason| (slot, reason))),
            }
        }
        if plans.is_empty() {
            for (slot, reason) in refusals {
                rw.decline::<()>(slot, reason);
            }
            return;
        }

        promote::promote(&plans, rw);
        slots = refusals.iter().map(|refusal| refusal.0).collect();
        let has_new_regions = plans.iter().any(|plan| !plan.carriers.is_empty());
        if has_new_regions && !slots.is_empty() {
            analyses = Analyses::new(rw);
        }
    }
}
