//! `--tensor-optimize`: from a model of tensors to kernels over buffers.
//!
//! ```mlir
//! %p = linalg.matmul ins(%x, %weights) outs(%zeros)
//! %b = linalg.broadcast ins(%bias) ...         ==>    call @kernel(%x, %packed_weights, %bias, %y)
//! %y = linalg.add ins(%p, %b) ...
//! ```
//!
//! Each run of structured ops, slices, reshapes and pads in a block is read into a graph. Then
//! fusion decides which of its tensors are stored, and makes a loop nest for each of those. The
//! temporaries share one arena. Bufferization takes care of all the other ops.

extern crate laminir_framework as laminir;

mod arena;
mod constants;
mod draft;
mod emit;
mod fuse;
mod graph;
mod payload;
mod read;
mod subscripts;

use laminir::prelude::*;
use laminir::{AllowFastMath, Target};
use laminir_bufferize::TensorsToBuffers;
use laminir_kernels::FastMath;
use laminir_linalg::{ConvertElementwise, Decompose};

use crate::emit::Emitter;
use crate::graph::Graph;

/// Adds `--tensor-optimize` and the passes of bufferization to a context, and makes it the way of
/// tensors to native code.
pub fn register(context: ContextBuilder) -> ContextBuilder {
    let context = laminir_kernels::register(laminir_bufferize::register(context));
    context
        .dialect(laminir_func::FuncDialect)
        .provide(PassInfo::of::<TensorOptimize>())
        .provide(Lowering::of_types::<TensorOptimize>(
            Type::is_tensor,
            laminir_bufferize::can_bufferize,
        ))
}

/// Does what [`TensorsToBuffers`] does, with fused and vectorized kernels for the structured ops.
#[derive(Default)]
pub struct TensorOptimize {
    /// Whether to run [`FastMath`] on the ops that it decomposes others into.
    pub fast_math: bool,
}

impl Pass for TensorOptimize {
    const NAME: &str = "tensor-optimize";
    const SUMMARY: &str = "Fuse, vectorize and bufferize a module of tensors";

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "fast-math",
            "Run --fast-math once ops such as linalg.softmax are decomposed",
            &mut self.fast_math,
        );
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        if calls_with_tensors(cx) {
            let mut pipeline = Pipeline::default();
            let added = pipeline.add_pass(cx.context(), &PassInfo::of::<Inline>());
            added.map_err(|error| cx.error_at(cx.root(), error))?;
            pipeline.run(cx.body_mut()).into_result()?;
        }
        let target = Target::of(cx.context());
        let fast_math = self.fast_math || cx.context().provided::<AllowFastMath>().next().is_some();
        cx.each_body(|cx| {
            Decompose.run(cx)?;
            ConvertElementwise.run(cx)?;
            if fast_math {
                FastMath.run(cx)?;
            }
            if cx.is::<laminir_func::Func>(cx.root()) && cx.enclosing().is_some() {
                cx.rewrite(|rw| optimize_function(rw, &target));
            }
            Ok(())
        })?;
        TensorsToBuffers.run(cx)
    }
}

/// Whether a call stands in the way of fusion.
fn calls_with_tensors(body: &Body) -> bool {
    body.walk(body.root()).any(|op| match body.nested(op) {
        Some(nested) => calls_with_tensors(nested),
        None => {
            let mut values = body.operands(op).iter().chain(body.results(op));
            body.is::<laminir_func::Call>(op) && values.any(|&it| body.type_of(it).is_tensor())
        }
    })
}

fn optimize_function(rw: &mut Rewriter, target: &Target) {
    laminir_kernels::approximate(rw);
    let mut emitter = Emitter::new(target);
    let mut pending = vec![rw.root()];
    while let Some(owner) = pending.pop() {
        let regions = rw.regions(owner).iter();
        let blocks: Vec<Block> = regions.flat_map(|&region| rw.blocks(region)).collect();
        for block in blocks {
            optimize_block(rw, block, &mut emitter, &mut pending);
        }
    }
}

/// Tensors are values, so the ops of a graph can wait until another op needs one of them. Adds the
/// loops and branches of the block to `inner`.
fn optimize_block(rw: &mut Rewriter, block: Block, emitter: &mut Emitter, inner: &mut Vec<Op>) {
    let mut graph = Graph::default();
    for op in rw.ops(block).collect::<Vec<_>>() {
        rw.focus(op);
        if graph.read(rw, op) {
            continue;
        }
        let mut operands = rw.walk(op).flat_map(|it| rw.operands(it));
        if operands.any(|&it| graph.computes(it)) || rw.next_op(op).is_none() {
            drop(operands);
            emitter.replace(rw, std::mem::take(&mut graph));
        }
        if rw.implements::<dyn RegionFlow>(op) || rw.implements::<dyn LoopLike>(op) {
            inner.push(op);
        }
    }
}
