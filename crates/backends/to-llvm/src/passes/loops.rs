//! The passes that turn one kind of `scf` loop into another.
//!
//! ```mlir
//! scf.forall (%i, %j) in (4, %n) { ... }     ==>     scf.for %i = %c0 to %c4 step %c1 {
//!                                                      scf.for %j = %c0 to %n step %c1 { ... }
//!                                                    }
//! ```

use laminir::prelude::*;
use laminir_scf::{Forall, Parallel, Reduce, TO_CF};

#[derive(Default)]
pub(super) struct ForallToFor;

impl Pass for ForallToFor {
    const NAME: &str = "scf-forall-to-for";
    const SUMMARY: &str = "Turn scf.forall on memrefs into nests of scf.for";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        require_buffers(cx)?;
        cx.apply(&Conversion::new(&TO_CF).illegal::<Forall>())
    }
}

#[derive(Default)]
pub(super) struct ParallelToFor;

impl Pass for ParallelToFor {
    const NAME: &str = "scf-parallel-for-to-nested-fors";
    const SUMMARY: &str = "Turn scf.parallel into nests of scf.for";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&Conversion::new(&TO_CF).illegal::<Parallel>())
    }
}

#[derive(Default)]
pub(super) struct ForallToParallel;

impl Pass for ForallToParallel {
    const NAME: &str = "scf-forall-to-parallel";
    const SUMMARY: &str = "Turn scf.forall on memrefs into scf.parallel";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        require_buffers(cx)?;
        cx.apply(&Conversion::new(&TO_PARALLEL).illegal::<Forall>())
    }
}

fn require_buffers(body: &Body) -> Result {
    let mut loops = body
        .walk(body.root())
        .filter_map(|op| body.cast::<Forall>(op));
    match loops.find(|op| !op.outputs.is_empty()) {
        Some(op) => Err(body.error_at(op.id, "shares tensors, so it must be bufferized first")),
        None => Ok(()),
    }
}

patterns! {
    TO_PARALLEL;
    forall_to_parallel;
    // For one without counters, which `scf.parallel` cannot be.
    ..TO_CF;
}

fn forall_to_parallel(op: &View<Forall>, rw: &mut Rewriter) -> Option<()> {
    require(!op.static_steps.is_empty() && !op.has_updates(rw))?;
    let block = rw.entry(op.body)?;
    let [lower, upper, steps] = op.bounds().map(|bounds| {
        let values = bounds.into_iter().map(|bound| rw.index_value(bound));
        values.collect::<Vec<Value>>()
    });

    let mut attributes = rw.attributes(op.id).to_vec();
    attributes.extend(
        rw.attribute(op.id, "mapping")
            .map(|it| ("mapping".into(), it)),
    );
    let parallel = Parallel::new(&lower, &upper, &steps, &[], &[]);
    let parallel = rw.build(parallel.with_attributes(&attributes));
    let types = vec![Type::INDEX; steps.len()];
    rw.block(rw.regions(parallel)[0], &types, |rw, counters| {
        rw.splice_block(block, rw.insertion_point(), counters);
        rw.build(Reduce::new(&[]));
    });
    rw.erase(op)
}
