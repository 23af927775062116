//! The passes that upstream's pipelines name before and after the conversions.

use laminir::prelude::*;
use laminir_arith::{CeilDivSI, CeilDivUI, FloorDivSI};
use laminir_memref::{CollapseShape, ExpandShape, Realloc, Reshape, SubView};
use laminir_vector::{FixScale, Legalize, LowerShift};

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

#[derive(Default)]
pub(super) struct ExpandRealloc;

impl Pass for ExpandRealloc {
    const NAME: &str = "expand-realloc";
    const SUMMARY: &str =
        "Spell out each memref.realloc as an allocation, a copy and a deallocation";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&Conversion::new(&expand::buffers::PATTERNS).illegal::<Realloc>())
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
        let request = [(C_INTERFACE.into(), Attribute::unit())];
        cx.rewrite(|rw| rw.update(root, rw.blueprint(root).with_attributes(&request)));
        Ok(())
    }
}

pub(super) struct VectorToScf {
    is_unrolled: bool,
}

impl Default for VectorToScf {
    fn default() -> Self {
        Self { is_unrolled: true }
    }
}

impl Pass for VectorToScf {
    const NAME: &str = "convert-vector-to-scf";
    const SUMMARY: &str = "Lower transfers and other vector ops to ops on single rows";

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "full-unroll",
            "Write out each row; it must be true",
            &mut self.is_unrolled,
        );
    }

    fn prepare(&mut self, _: &Context) -> Result<(), String> {
        match self.is_unrolled {
            true => Ok(()),
            false => Err(
                "the rows of a vector are always written out, so 'full-unroll' must be true".into(),
            ),
        }
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        legalize_vectors(cx)
    }
}

/// Leaves only the vector ops that the conversion has patterns for.
pub(super) fn legalize_vectors(cx: &mut PassContext) -> Result {
    if cx.is::<Module>(cx.root()) {
        FixScale::default().run(cx)?;
    }
    let (shifts, others) = (LowerShift::default(), Legalize::default());
    cx.each_body(|cx| shifts.run(cx).and_then(|()| others.run(cx)))
}
