//! The passes that upstream's pipelines name before and after the conversions.

use std::collections::HashSet;

use laminir::interpreter::is_library_function;
use laminir::prelude::*;
use laminir_affine::{DelinearizeIndex, LinearizeIndex};
use laminir_arith::{CeilDivSI, CeilDivUI, FloorDivSI};
use laminir_func::Func;
use laminir_llvm as llvm;
use laminir_memref::{CollapseShape, ExpandShape, Realloc, Reshape, SubView};

use crate::lower::functions::C_INTERFACE;
use crate::{expand, tidy};

#[derive(Default)]
pub(super) struct ExpandStridedMetadata;

impl Pass for ExpandStridedMetadata {
    const NAME: &str = "expand-strided-metadata";
    const SUMMARY: &str = "Spell out the offsets, sizes and strides of views";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        let views = Conversion::new(&expand::views::PATTERNS);
        cx.apply(
            &views
                .illegal::<SubView>()
                .illegal::<ExpandShape>()
                .illegal::<CollapseShape>(),
        )
    }
}

#[derive(Default)]
pub(super) struct ArithExpand;

impl Pass for ArithExpand {
    const NAME: &str = "arith-expand";
    const SUMMARY: &str = "Spell out the divisions that round up or down";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        let divisions = Conversion::new(&expand::integers::PATTERNS);
        cx.apply(
            &divisions
                .illegal::<CeilDivSI>()
                .illegal::<CeilDivUI>()
                .illegal::<FloorDivSI>(),
        )
    }
}

pub(super) struct ExpandRealloc {
    frees: bool,
}

impl Default for ExpandRealloc {
    fn default() -> Self {
        Self { frees: true }
    }
}

impl Pass for ExpandRealloc {
    const NAME: &str = "expand-realloc";
    const SUMMARY: &str =
        "Spell out each memref.realloc as an allocation, a copy and a deallocation";
    const SCOPE: Scope = Scope::EachBody;

    fn options(&mut self, options: &mut PassOptions) {
        let help = "Free the old buffer; if not, that is left to deallocation";
        options.add("emit-deallocs", help, &mut self.frees);
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        let patterns = if self.frees {
            &expand::buffers::PATTERNS
        } else {
            &expand::buffers::WITHOUT_FREEING
        };
        cx.apply(&Conversion::new(patterns).illegal::<Realloc>())
    }
}

#[derive(Default)]
pub(super) struct ExpandIndexOps;

impl Pass for ExpandIndexOps {
    const NAME: &str = "affine-expand-index-ops";
    const SUMMARY: &str = "Spell out affine.linearize_index and affine.delinearize_index in arith";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        let indices = Conversion::new(&laminir_affine::LOWER);
        cx.apply(
            &indices
                .illegal::<LinearizeIndex>()
                .illegal::<DelinearizeIndex>(),
        )
    }
}

#[derive(Default)]
pub(super) struct MemRefExpand;

impl Pass for MemRefExpand {
    const NAME: &str = "memref-expand";
    const SUMMARY: &str =
        "Spell out the sizes and strides of each memref.reshape between known ranks";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        let reshapes = Conversion::new(&expand::buffers::PATTERNS);
        cx.apply(&reshapes.legal_if::<Reshape>(|op, body| !expand::buffers::has_ranks(op, body)))
    }
}

#[derive(Default)]
pub(super) struct ReconcileCasts;

impl Pass for ReconcileCasts {
    const NAME: &str = "reconcile-unrealized-casts";
    const SUMMARY: &str = "Remove the casts of a conversion that cancel or are unused";
    const SCOPE: Scope = Scope::EachBody;
    const SUITS_ANY_INDEX: bool = true;

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.rewrite(tidy::reconcile_casts);
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct RequestCWrappers;

impl Pass for RequestCWrappers {
    const NAME: &str = "llvm-request-c-wrappers";
    const SUMMARY: &str = "Ask for the C interface of each function";
    const SCOPE: Scope = Scope::Op("func.func");

    fn run(&self, cx: &mut PassContext) -> Result {
        let root = cx.root();
        // On a declaration the request means that C defines the interface, and no library does.
        let is_from_library = cx.cast::<Func>(root).is_some_and(|function| {
            let signature = function.signature();
            cx.entry(function.body).is_none()
                && is_library_function(cx.context(), function.name, signature)
        });
        if is_from_library {
            return Ok(());
        }
        let request = [(C_INTERFACE.into(), Attribute::unit())];
        cx.rewrite(|rw| rw.update(root, rw.blueprint(root).with_attributes(&request)));
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct LegalizeForExport;

impl Pass for LegalizeForExport {
    const NAME: &str = "llvm-legalize-for-export";
    const SUMMARY: &str = "Give each edge of a branch its own block where two pass values to one";
    const SCOPE: Scope = Scope::EachBody;
    const SUITS_ANY_INDEX: bool = true;

    fn run(&self, cx: &mut PassContext) -> Result {
        let is_branch = |&op: &Op| cx.is::<llvm::CondBr>(op) || cx.is::<llvm::Switch>(op);
        let branches: Vec<Op> = cx.walk(cx.root()).filter(is_branch).collect();
        cx.rewrite(|rw| branches.into_iter().for_each(|op| separate_edges(op, rw)));
        Ok(())
    }
}

/// A phi of LLVM IR has one value for each predecessor, not for each edge.
fn separate_edges(branch: Op, rw: &mut Rewriter) {
    let region = rw.parent_region(branch).expect("the op is in a block");
    let mut reached = HashSet::new();
    rw.focus(branch);
    for (edge, target) in rw.successors(branch).to_vec().into_iter().enumerate() {
        if rw.arguments(target).is_empty() || reached.insert(target) {
            continue;
        }
        let detour = rw.create_block(region, None, &rw.types_of(rw.arguments(target)));
        let values = rw.arguments(detour).to_vec();
        rw.at(InsertPoint::End(detour), |rw| {
            rw.build(llvm::Br::new(target, &values))
        });
        rw.set_successor(branch, edge, detour);
    }
}
