//! `--convert-linalg-to-loops`, `-affine-loops` and `-parallel-loops`: ops on memrefs become loops.
//!
//! ```mlir
//! linalg.matvec ins(%a, %x : memref<4x8xf32>, memref<8xf32>) outs(%y : memref<4xf32>)
//! ```
//! becomes
//! ```mlir
//! scf.for %i = %c0 to %c4 step %c1 {
//!   scf.for %k = %c0 to %c8 step %c1 {
//!     %0 = memref.load %a[%i, %k] : memref<4x8xf32>
//!     ...
//!     memref.store %sum, %y[%i] : memref<4xf32>
//!   }
//! }
//! ```

use laminir::prelude::*;
use laminir_affine as affine;
use laminir_memref as memref;
use laminir_scf as scf;

use crate::edit::subscripts;
use crate::{Softmax, Structure, Structured, decompose};

/// The loops that [`lower_to_loops`] builds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum LoopStyle {
    /// `scf.for`.
    Sequential,
    /// `affine.for`, with affine accesses; or `scf.for` where a size is not a valid symbol.
    Affine,
    /// `scf.parallel` for the loops that are independent, and `scf.for` for the others.
    Parallel,
}

macro_rules! passes {
    ($($pass:ident, $name:literal, $style:ident, $summary:literal;)*) => {$(
        #[doc = concat!("`--", $name, "`. ", $summary, ".")]
        #[derive(Default)]
        pub struct $pass;

        impl Pass for $pass {
            const NAME: &str = $name;
            const SUMMARY: &str = $summary;
            const SCOPE: Scope = Scope::EachBody;

            fn run(&self, cx: &mut PassContext) -> Result {
                lower_all(cx, LoopStyle::$style)
            }
        }
    )*};
}

passes! {
    ConvertToLoops, "convert-linalg-to-loops", Sequential, "Lower linalg ops on memrefs to scf.for";
    ConvertToAffineLoops, "convert-linalg-to-affine-loops", Affine, "Lower linalg ops on memrefs to affine.for";
    ConvertToParallelLoops, "convert-linalg-to-parallel-loops", Parallel, "Lower linalg ops on memrefs to scf.parallel and scf.for";
}

fn lower_all(cx: &mut PassContext, style: LoopStyle) -> Result {
    let is_on_tensors = |op: Op| {
        cx.operands(op)
            .iter()
            .any(|&operand| cx.type_of(operand).is_tensor())
    };
    let is_ours = |op: Op| cx.kind(op).dialect() == "linalg";
    if let Some(op) = cx
        .walk(cx.root())
        .find(|&op| is_ours(op) && is_on_tensors(op))
    {
        return Err(cx.error_at(
            op,
            "is on tensors, so it cannot become loops; run --one-shot-bufferize first",
        ));
    }

    cx.rewrite(|rw| {
        let softmaxes: Vec<Op> = rw
            .walk(rw.root())
            .filter(|&op| rw.is::<Softmax>(op))
            .collect();
        for op in softmaxes {
            decompose(rw, op).ok_or_else(|| rw.error_at(op, "can be lowered only on floats"))?;
        }

        // An inner op is lowered before the body that holds it is copied.
        let ops: Vec<Op> = rw
            .walk_post_order(rw.root())
            .filter(|&op| rw.implements::<dyn Structured>(op))
            .collect();
        for op in ops {
            lower_to_loops(rw, op, style);
        }
        Ok(())
    })
}

/// Replaces a structured op on memrefs by loops. `None` for any other op.
pub fn lower_to_loops(rw: &mut Rewriter, op: Op, style: LoopStyle) -> Option<()> {
    let op = &Structure::of(op, rw)?;
    require(
        !op.operands()
            .iter()
            .any(|&operand| rw.type_of(operand).is_tensor()),
    )?;
    rw.focus(op.op);
    let sizes = op.sizes(rw);
    if style == LoopStyle::Affine && can_be_affine(op, &sizes, rw) {
        affine::For::build_nest(rw, &sizes, |rw, counters| {
            build_iteration(rw, op, counters, true)
        });
    } else {
        // The order of a body's effects would show.
        let may_be_parallel = style == LoopStyle::Parallel && op.has_pure_body(rw);
        let is_parallel = |position| may_be_parallel && op.is_independent(position);
        let is_parallel: Vec<bool> = (0..sizes.len()).map(is_parallel).collect();
        let counters = enter_loops(rw, &sizes, &is_parallel);
        build_iteration(rw, op, &counters, false);
    }
    rw.focus(op.op);
    rw.erase(op.op)
}

fn can_be_affine(op: &Structure, sizes: &[Mixed], body: &Body) -> bool {
    // A `linalg.index` may be a symbol of a map, but an induction variable may not.
    let has_symbols = |inner| {
        body.cast::<affine::Apply>(inner)
            .is_some_and(|it| it.map.num_symbols() > 0)
    };
    let mut values = sizes.iter().filter_map(|size| size.as_value());
    values.all(|size| affine::is_symbol(body, op.op, size))
        && (op.indices(body).is_empty() || !body.walk(op.op).any(has_symbols))
}

/// Builds a nest of `scf` loops, and goes into the innermost. Returns the counters.
fn enter_loops(rw: &mut Rewriter, sizes: &[Mixed], is_parallel: &[bool]) -> Vec<Value> {
    let mut counters = Vec::new();
    if sizes.is_empty() {
        return counters;
    }
    let [zero, one] = [0, 1].map(|number| rw.index(number));
    let bounds: Vec<Value> = sizes.iter().map(|&size| rw.index_value(size)).collect();

    // Neighbouring parallel loops are one op.
    for group in is_parallel.chunk_by(|&a, &b| a && b) {
        let count = group.len();
        let upper = &bounds[counters.len()..][..count];
        let (new, terminator) = if group[0] {
            let new = scf::Parallel::new(&vec![zero; count], upper, &vec![one; count], &[], &[]);
            (new.untyped(), scf::Reduce::new(&[]).untyped())
        } else {
            (
                scf::For::new(zero, upper[0], one, &[], &[]).untyped(),
                scf::Yield::new(&[]).untyped(),
            )
        };
        let op = rw.build(new);
        let end = rw.block(
            rw.regions(op)[0],
            &vec![Type::INDEX; count],
            |rw, arguments| {
                counters.extend(arguments);
                rw.build(terminator)
            },
        );
        rw.go_to(InsertPoint::Before(end));
    }
    counters
}

/// Loads the elements that the body uses, runs a copy of it, and stores what that yields.
fn build_iteration(rw: &mut Rewriter, op: &Structure, counters: &[Value], is_affine: bool) {
    let indices: Vec<Mixed> = counters.iter().map(|&counter| counter.into()).collect();
    let mut elements = op.operands();
    for (position, (element, map)) in elements.iter_mut().zip(&op.maps).enumerate() {
        let operand = *element;
        if !rw.type_of(operand).is_memref() || !op.reads(position, rw) {
            continue;
        }
        *element = if is_affine {
            rw.value(affine::Load::new(operand, map, counters))
        } else {
            let subscripts = subscripts(rw, map, &indices);
            rw.value(memref::Load::new(operand, &subscripts))
        };
    }

    let yielded = op.copy_body(rw, &elements, counters);
    for ((value, &init), map) in yielded.into_iter().zip(&op.inits).zip(op.init_maps()) {
        if is_affine {
            rw.build(affine::Store::new(value, init, map, counters));
        } else {
            let subscripts = subscripts(rw, map, &indices);
            rw.build(memref::Store::new(value, init, &subscripts));
        }
    }
}
