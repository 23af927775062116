//! The passes that lower one dialect each, in any order. What stays is joined to what is lowered by
//! casts, and the last pass leaves none.

use std::marker::PhantomData;

use laminir::prelude::*;

use super::vectors::ReductionOrder;
use super::whole::lower;
use crate::lower::functions::Convention;
use crate::steps::Lowerer;

pub(super) trait OneDialect: Default + Send + Sync + 'static {
    const DIALECT: &str;
    const PASS: &str;
    const SUMMARY: &str;
}

#[derive(Default)]
pub(super) struct Part<D> {
    convention: Convention,
    /// Upstream's option, which may only say what holds anyway.
    index_width: u32,
    reductions: ReductionOrder,
    dialect: PhantomData<D>,
}

impl<D: OneDialect> Pass for Part<D> {
    const NAME: &str = D::PASS;
    const SUMMARY: &str = D::SUMMARY;

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "index-bitwidth",
            "The bits of an index: 64, or 0 for the same",
            &mut self.index_width,
        );
        if D::DIALECT == Func::DIALECT {
            let help = "Pass each memref as one pointer; it needs a static shape and no layout";
            options.add(
                "use-bare-ptr-memref-call-conv",
                help,
                &mut self.convention.has_bare_pointers,
            );
        }
        if D::DIALECT == Math::DIALECT {
            options.only("approximate-log1p", "Compute log1p(x) as log(1 + x)", false);
        }
        if D::DIALECT == MemRef::DIALECT {
            let help = "A buffer starts where its allocation does, however it is aligned";
            options.only("use-aligned-alloc", help, true);
        }
        if D::DIALECT == Vector::DIALECT {
            self.reductions.declare(options);
            let help = "Assume that the sizes of masks fit in 32 bits";
            options.only("force-32bit-vector-indices", help, false);
            let help = "What a contraction becomes, one for each step of its sum";
            options.only("vector-contract-lowering", help, "outerproduct".to_owned());
        }
    }

    fn prepare(&mut self, _: &Context) -> Result<(), String> {
        match self.index_width {
            0 | 64 => Ok(()),
            other => Err(format!("an index is lowered to 64 bits, not to {other}")),
        }
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        self.reductions.apply(cx)?;
        // Vectors are assembled from poison, which a pipeline for `mlir-opt` does not expect.
        let is_needed = |name: &str| D::DIALECT == Vector::DIALECT && name == Ub::DIALECT;
        let lowerer = Lowerer::new(cx.context()).only(|name| name == D::DIALECT || is_needed(name));
        lower(D::PASS, &lowerer.with_convention(self.convention), cx)
    }
}

#[derive(Default)]
pub(super) struct Arith;

impl OneDialect for Arith {
    const DIALECT: &str = "arith";
    const PASS: &str = "convert-arith-to-llvm";
    const SUMMARY: &str = "Lower arith to llvm";
}

#[derive(Default)]
pub(super) struct Cf;

impl OneDialect for Cf {
    const DIALECT: &str = "cf";
    const PASS: &str = "convert-cf-to-llvm";
    const SUMMARY: &str = "Lower cf to llvm";
}

#[derive(Default)]
pub(super) struct Complex;

impl OneDialect for Complex {
    const DIALECT: &str = "complex";
    const PASS: &str = "convert-complex-to-llvm";
    const SUMMARY: &str = "Lower complex to llvm";
}

#[derive(Default)]
pub(super) struct Func;

impl OneDialect for Func {
    const DIALECT: &str = "func";
    const PASS: &str = "convert-func-to-llvm";
    const SUMMARY: &str = "Lower func to llvm";
}

#[derive(Default)]
pub(super) struct Index;

impl OneDialect for Index {
    const DIALECT: &str = "index";
    const PASS: &str = "convert-index-to-llvm";
    const SUMMARY: &str = "Lower index to llvm";
}

#[derive(Default)]
pub(super) struct Math;

impl OneDialect for Math {
    const DIALECT: &str = "math";
    const PASS: &str = "convert-math-to-llvm";
    const SUMMARY: &str = "Lower math to llvm";
}

#[derive(Default)]
pub(super) struct MemRef;

impl OneDialect for MemRef {
    const DIALECT: &str = "memref";
    const PASS: &str = "finalize-memref-to-llvm";
    const SUMMARY: &str = "Lower memref to llvm";
}

#[derive(Default)]
pub(super) struct Ub;

impl OneDialect for Ub {
    const DIALECT: &str = "ub";
    const PASS: &str = "convert-ub-to-llvm";
    const SUMMARY: &str = "Lower ub to llvm";
}

#[derive(Default)]
pub(super) struct Vector;

impl OneDialect for Vector {
    const DIALECT: &str = "vector";
    const PASS: &str = "convert-vector-to-llvm";
    const SUMMARY: &str = "Lower vector to llvm";
}
