//! Random passes, and the target whose input is a pipeline.

use fastrand::Rng;
use laminir::{Context, PassInfo, Pipeline};

use crate::Outcome::{Checked, Refused};
use crate::{Verdict, running};

/// Every pass, and the options that change what one does.
pub const PASSES: &[&str] = &[
    "affine-loop-coalescing",
    "affine-expand-index-ops",
    "affine-loop-distribute",
    "affine-loop-fusion",
    "affine-loop-fusion{maximal}",
    "affine-loop-interchange",
    "affine-loop-interchange{order=1,0}",
    "affine-loop-invariant-code-motion",
    "affine-loop-normalize{promote-single-iter}",
    "affine-loop-skew",
    "affine-loop-skew{factor=2}",
    "affine-loop-tile{tile-size=2}",
    "affine-loop-tile{tile-sizes=3,2 separate}",
    "affine-loop-unroll{unroll-factor=3 cleanup-unroll}",
    "affine-loop-unroll{unroll-factor=-1 size-limit=200}",
    "affine-loop-unroll-jam{unroll-jam-factor=2}",
    "affine-parallelize",
    "affine-parallelize{parallel-reductions max-nested=1}",
    "affine-scalrep",
    "affine-simplify-structures",
    "affine-super-vectorize{virtual-vector-size=3 vectorize-reductions}",
    "affine-super-vectorize{virtual-vector-size=2,3}",
    concat!(
        "apply-rules{file=\"",
        env!("CARGO_MANIFEST_DIR"),
        "/rules.pdl\"}"
    ),
    "arith-expand",
    "buffer-deallocation-pipeline",
    "buffer-deallocation-simplification",
    "buffer-hoisting",
    "buffer-loop-hoisting",
    "buffer-results-to-out-params",
    "bufferization-lower-deallocations",
    "canonicalize",
    "canonicalize{region-simplify=aggressive}",
    "canonicalize{region-simplify=disabled}",
    "canonicalize{top-down=false max-iterations=1}",
    "control-flow-sink",
    "convert-arith-to-llvm",
    "convert-bufferization-to-memref",
    "convert-cf-to-llvm",
    "convert-complex-to-llvm",
    "convert-complex-to-standard",
    "convert-elementwise-to-linalg",
    "convert-func-to-llvm",
    "convert-index-to-llvm",
    "convert-linalg-to-affine-loops",
    "convert-linalg-to-loops",
    "convert-linalg-to-parallel-loops",
    "convert-math-to-funcs",
    "convert-math-to-libm",
    "convert-math-to-llvm",
    "convert-scf-to-cf",
    "convert-tensor-to-linalg",
    "convert-to-llvm",
    "convert-ub-to-llvm",
    "convert-vector-to-llvm",
    "convert-vector-to-scf",
    "cse",
    "drop-equivalent-buffer-results",
    "eliminate-empty-tensors",
    "empty-tensor-to-alloc-tensor",
    "expand-realloc",
    "expand-strided-metadata",
    "finalize-memref-to-llvm",
    "fold-memref-alias-ops",
    "fold-tensor-subset-ops",
    "inline",
    "inline{default-pipeline=cse growth-budget=40}",
    "int-range-optimizations",
    "linalg-decompose",
    "linalg-fold-into-elementwise",
    "linalg-fold-unit-extent-dims",
    "linalg-fuse-elementwise-ops",
    "linalg-generalize-named-ops",
    "linalg-inline-scalar-operands",
    "linalg-morph-ops",
    "linalg-specialize-generic-ops",
    "func.func(llvm-request-c-wrappers)",
    "llvm-legalize-for-export",
    "loop-invariant-code-motion",
    "lower-affine",
    "lower-string",
    "lower-vector-mask",
    "lower-vector-multi-reduction",
    "math-uplift-to-fma",
    "mem2reg",
    "memref-expand",
    "one-shot-bufferize",
    "optimize-allocation-liveness",
    "ownership-based-buffer-deallocation",
    "polyhedral-optimize",
    "polyhedral-optimize{any-size}",
    "print-delinearization",
    "print-dependences",
    "print-ir",
    "print-op-stats{json}",
    "promote-buffers-to-stack",
    "raise-to-affine",
    "reconcile-unrealized-casts",
    "remove-dead-stores",
    "remove-dead-values",
    "remove-dead-values{canonicalize=false}",
    "resolve-ranked-shaped-type-result-dims",
    "resolve-shaped-type-result-dims",
    "saturate{max-nodes=300}",
    "sccp",
    "scf-for-loop-canonicalization",
    "scf-forall-to-for",
    "scf-forall-to-parallel",
    "scf-parallel-for-to-nested-fors",
    "sroa",
    "string-simplify-builder",
    "strip-debuginfo",
    "symbol-dce",
    "symbol-privatize{exclude=main}",
    "tensor-optimize",
    "tensors-to-buffers",
    "test-lower-to-llvm",
    "vector-fix-scale",
    "vector-legalize",
    "vector-lower-shift",
    "vector-replace-shift",
    "view-op-graph",
];

/// What pipelines run on, so that their options are used.
const MODULE: &str = "func.func private @square(%x: i32) -> i32 { %y = arith.muli %x, %x : i32  return %y : i32 }
    func.func @f(%m: memref<8x8xi32>, %n: index, %x: i32) -> vector<[2]xindex> {
      %y = call @square(%x) : (i32) -> i32
      affine.for %i = 0 to 8 step 2 { affine.for %j = 0 to %n { affine.store %y, %m[%i, %j] : memref<8x8xi32> } }
      %steps = vector.step : vector<[2]xindex>
      return %steps : vector<[2]xindex>
    }";

pub fn draw(random: &mut Rng) -> &'static str {
    PASSES[random.usize(..PASSES.len())]
}

/// Each pass with each of its options, and the forms of nesting and quoting.
pub fn samples(context: &Context) -> Vec<String> {
    let mut items: Vec<String> = PASSES.iter().map(|&pass| pass.into()).collect();
    for pass in PassInfo::all(context) {
        for option in pass.options() {
            let value = if option.default.is_empty() {
                "2,3"
            } else {
                &option.default
            };
            items.push(format!("{}{{{}={value}}}", pass.name(), option.name));
        }
    }
    items.push("func.func(cse, canonicalize), any(cse), builtin.module(func.func())".into());
    items.push(
        "inline{default-pipeline='cse,sccp' op-pipelines={func.func(canonicalize{top-down=false})}}".into(),
    );
    items.push("vector-replace-shift{functions=\"a b\",{c,d}}".into());
    items
        .iter()
        .map(|item| format!("builtin.module({item})"))
        .collect()
}

pub fn check(context: &Context, input: &str) -> Verdict {
    let Ok(pipeline) = Pipeline::parse(context, input) else {
        return Ok(Refused);
    };
    let mut module = context
        .parse("module", MODULE)
        .map_err(|error| error.to_string())?;
    let print = |pipeline: &Pipeline| pipeline.to_text(module.kind(module.root()));
    let text = print(&pipeline);
    match Pipeline::parse(context, &text).map(|copy| print(&copy)) {
        Ok(again) if again == text => {}
        Ok(again) => {
            return Err(format!(
                "a printed pipeline reads back as another\n{text}\n{again}"
            ));
        }
        Err(error) => {
            return Err(format!(
                "a printed pipeline cannot be read\n{text}\n{error}"
            ));
        }
    }
    Ok(running::run(&mut module, &pipeline, "a pipeline")?.map_or(Refused, |()| Checked))
}

#[test]
fn every_pass_is_drawn() {
    // It is meant to change results.
    let all = PassInfo::all(&crate::contexts().0);
    for pass in all.into_iter().filter(|pass| pass.name() != "fast-math") {
        assert!(
            PASSES
                .iter()
                .any(|it| it.split(['{', '(', ')']).any(|word| word == pass.name())),
            "{}",
            pass.name()
        );
    }
}
