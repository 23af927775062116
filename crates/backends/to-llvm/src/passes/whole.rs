//! `--convert-to-llvm`.
//!
//! ```mlir
//! func.func @first(%m: memref<4xf32>) -> f32 {
//!   %x = affine.load %m[0] : memref<4xf32>
//! ```
//! becomes
//! ```mlir
//! llvm.func @first(%allocated: !llvm.ptr, %aligned: !llvm.ptr, %offset: i64, %size: i64, %stride: i64) -> f32 {
//!   ...
//!   %x = llvm.load %address : !llvm.ptr -> f32
//! ```

use laminir::did_you_mean;
use laminir::prelude::*;

use super::vectors::{ReductionOrder, legalize_vectors};
use crate::steps::Lowerer;

/// Lowers every dialect that has a [`Lowering`] or implements [`ToLlvm`](crate::ToLlvm), and the
/// standard ones, to `llvm`.
#[derive(Default)]
pub struct ConvertToLlvm {
    dialects: Vec<String>,
}

impl Pass for ConvertToLlvm {
    const NAME: &str = "convert-to-llvm";
    const SUMMARY: &str = "Lower all dialects to llvm";

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "filter-dialects",
            "Lower only these dialects",
            &mut self.dialects,
        );
    }

    fn prepare(&mut self, context: &Context) -> Result<(), String> {
        let lowerer = Lowerer::new(context);
        let known = lowerer.dialects();
        match self
            .dialects
            .iter()
            .find(|name| !known.contains(&name.as_str()))
        {
            Some(name) => {
                let hint = did_you_mean(name, known.iter().copied());
                Err(format!(
                    "the dialect '{name}' has no patterns to llvm{hint}"
                ))
            }
            None => Ok(()),
        }
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        let is_chosen = |name: &str| self.dialects.iter().any(|it| it == name);
        let mut lowerer = Lowerer::new(cx.context());
        if self.dialects.is_empty() {
            require_module(Self::NAME, cx)?;
            Lowering::apply_all(cx.body_mut())?;
        } else {
            lowerer = lowerer.only(is_chosen);
        }
        lower(Self::NAME, &lowerer, cx)
    }
}

/// The name under which tutorials for `mlir-opt` lower everything.
#[derive(Default)]
pub(super) struct TestLowerToLlvm {
    reductions: ReductionOrder,
}

impl Pass for TestLowerToLlvm {
    const NAME: &str = "test-lower-to-llvm";
    const SUMMARY: &str = "The same as --convert-to-llvm";

    fn options(&mut self, options: &mut PassOptions) {
        self.reductions.declare(options);
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        self.reductions.apply(cx)?;
        ConvertToLlvm::default().run(cx)
    }
}

/// Runs `lowerer` for the pass of this name.
pub(super) fn lower(pass: &str, lowerer: &Lowerer, cx: &mut PassContext) -> Result {
    if lowerer.dialects().contains(&"func") {
        require_module(pass, cx)?;
    }
    if lowerer.dialects().contains(&"vector") {
        legalize_vectors(cx)?;
    }
    let enclosing = cx.enclosing();
    for note in lowerer.convert(cx.body_mut(), enclosing)? {
        cx.emit(note);
    }
    lowerer.link(cx.body_mut(), enclosing, "", &[])
}

fn require_module(pass: &str, body: &Body) -> Result {
    if body.is::<Module>(body.root()) {
        return Ok(());
    }
    Err(body.error_at(
        body.root(),
        format_args!("is no module, which '{pass}' needs to change signatures"),
    ))
}
