//! The passes that change the form of structured ops.
//!
//! ```mlir
//! %sum = linalg.add ins(%a, %b : !T, !T) outs(%c : !T) -> !T
//! ```
//! is the named form of
//! ```mlir
//! %sum = linalg.elementwise kind=#linalg.elementwise_kind<add> ins(%a, %b : !T, !T) outs(%c : !T) -> !T
//! ```
//! which is the category form of a `linalg.generic` around an `arith.addf`.

use laminir::prelude::*;

use crate::{Contract, Elementwise, Structured, categorize, generalize, specialize};

/// Calls `change` on each structured op.
fn change_each(cx: &mut PassContext, change: &dyn Fn(&mut Rewriter, Op) -> Option<Op>) {
    let is_structured = |&op: &Op| cx.implements::<dyn Structured>(op);
    let ops: Vec<Op> = cx
        .walk_post_order(cx.root())
        .filter(is_structured)
        .collect();
    cx.rewrite(|rw| {
        for op in ops {
            change(rw, op);
        }
    });
}

/// Applies [`generalize`] to each structured op.
#[derive(Default)]
pub struct GeneralizeNamedOps;

impl Pass for GeneralizeNamedOps {
    const NAME: &str = "linalg-generalize-named-ops";
    const SUMMARY: &str = "Turn every structured op into linalg.generic";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        change_each(cx, &generalize);
        Ok(())
    }
}

/// Applies [`specialize`] to each `linalg.generic`.
#[derive(Default)]
pub struct SpecializeGenericOps;

impl Pass for SpecializeGenericOps {
    const NAME: &str = "linalg-specialize-generic-ops";
    const SUMMARY: &str = "Turn linalg.generic into the named op that does the same";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        change_each(cx, &specialize);
        Ok(())
    }
}

/// Makes the changes of form that its options ask for, in the order of its fields.
#[derive(Default)]
pub struct MorphOps {
    /// Whether ops such as `linalg.add` become `linalg.elementwise`.
    pub named_to_category: bool,
    /// Whether `linalg.elementwise` and `linalg.contract` become `linalg.generic`.
    pub category_to_generic: bool,
    /// Whether all structured ops become `linalg.generic`.
    pub named_to_generic: bool,
    /// Whether `linalg.generic` becomes a named op where it can.
    pub generic_to_named: bool,
}

impl Pass for MorphOps {
    const NAME: &str = "linalg-morph-ops";
    const SUMMARY: &str = "Convert between named, category and generic linalg ops";
    const SCOPE: Scope = Scope::EachBody;

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "named-to-category",
            "Turn ops such as linalg.add into linalg.elementwise",
            &mut self.named_to_category,
        );
        options.add(
            "category-to-generic",
            "Turn linalg.elementwise and linalg.contract into linalg.generic",
            &mut self.category_to_generic,
        );
        options.add(
            "named-to-generic",
            "Turn every structured op into linalg.generic",
            &mut self.named_to_generic,
        );
        options.add(
            "generic-to-named",
            "Turn linalg.generic into named ops",
            &mut self.generic_to_named,
        );
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        if self.named_to_category {
            change_each(cx, &categorize);
        }
        if self.category_to_generic {
            change_each(cx, &|rw, op| {
                require(rw.is::<Elementwise>(op) || rw.is::<Contract>(op))?;
                generalize(rw, op)
            });
        }
        if self.named_to_generic {
            change_each(cx, &generalize);
        }
        if self.generic_to_named {
            change_each(cx, &specialize);
        }
        Ok(())
    }
}
