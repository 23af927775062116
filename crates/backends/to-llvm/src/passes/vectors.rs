//! The passes that simplify vector ops on the way to `llvm`.
//!
//! ```mlir
//! %v = vector.mask %m { vector.transfer_read %a[%i], %pad : ... } : ...
//! ```
//! becomes, with `--lower-vector-mask`,
//! ```mlir
//! %v = vector.transfer_read %a[%i], %pad, %m : ...
//! ```

use laminir::prelude::*;
use laminir_arith::{AndI, FastMath, Select};
use laminir_vector::{
    CombiningKind, FixScale, Gather, Legalize, LowerShift, Mask, MultiReduction, Reduction,
    TransferRead, TransferWrite,
};

#[derive(Default)]
pub(super) struct VectorToScf;

impl Pass for VectorToScf {
    const NAME: &str = "convert-vector-to-scf";
    const SUMMARY: &str = "Lower transfers and other vector ops to ops on single rows";

    fn options(&mut self, options: &mut PassOptions) {
        options.only("full-unroll", "Write out each row", true);
        options.only("target-rank", "The rank of the vectors that are left", 1);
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
    let shifts = LowerShift::default();
    let others = Legalize::default();
    cx.each_body(|cx| shifts.run(cx).and_then(|()| others.run(cx)))
}

/// The option that lets each sum or product of float lanes go in any order.
#[derive(Default)]
pub(super) struct ReductionOrder {
    is_free: bool,
}

impl ReductionOrder {
    pub fn declare(&mut self, options: &mut PassOptions) {
        let help = "Let sums and products of float lanes go in any order";
        options.add("reassociate-fp-reductions", help, &mut self.is_free);
    }

    pub fn apply(&self, cx: &mut PassContext) -> Result {
        if !self.is_free {
            return Ok(());
        }
        cx.each_body(|cx| {
            cx.rewrite(reassociate_reductions);
            Ok(())
        })
    }
}

fn reassociate_reductions(rw: &mut Rewriter) {
    let reductions: Vec<View<Reduction>> =
        rw.walk(rw.root()).filter_map(|op| rw.cast(op)).collect();
    for op in reductions {
        let ty = rw.type_of(op.source).element();
        let Some(format) = ty.as_float() else {
            continue;
        };
        if !matches!(op.kind, CombiningKind::Add | CombiningKind::Mul) {
            continue;
        }

        // A sum becomes one instruction only if it says what it starts from.
        let mut start = op.acc;
        if start.is_none() && op.kind == CombiningKind::Add && [Type::F32, Type::F64].contains(&ty)
        {
            rw.focus(Mask::around(&op, rw).map_or(op.id, |mask| mask.id));
            let sign = 1 << (format.width() - 1);
            start = Some(rw.literal(Attribute::float(ty, Float::from_bits(format, sign))));
        }
        let relaxed = rw.copy_of(&op).with(Reduction::ACC, start);
        rw.update(
            &op,
            relaxed.with(Reduction::FASTMATH, op.fastmath | FastMath::Reassoc),
        );
    }
}

#[derive(Default)]
pub(super) struct LowerMultiReduction;

impl Pass for LowerMultiReduction {
    const NAME: &str = "lower-vector-multi-reduction";
    const SUMMARY: &str = "Lower vector.multi_reduction to elementwise arithmetic";
    const SCOPE: Scope = Scope::EachBody;

    fn options(&mut self, options: &mut PassOptions) {
        let help = "What the inner dimension of the new ops does";
        options.only("lowering-strategy", help, "inner-parallel".to_owned());
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        Legalize::only(|op, body| body.is::<MultiReduction>(op)).run(cx)
    }
}

#[derive(Default)]
pub(super) struct LowerMask;

impl Pass for LowerMask {
    const NAME: &str = "lower-vector-mask";
    const SUMMARY: &str = "Move the mask of a vector.mask into the transfer or gather inside it";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&Greedy::new(&UNWRAP))
    }
}

patterns! {
    UNWRAP;
    masked_read;
    masked_write;
    masked_gather;
}

fn masked_read(op: &View<Mask>, rw: &mut Rewriter) -> Option<()> {
    let read = rw.cast::<TransferRead>(op.masked_op(rw)?)?;
    // The mask follows the dimensions of the base, and a pass-through value those of the result.
    require(op.passthru.is_none() || read.permutation_map.is_minor_identity())?;
    require(has_scalar_elements(read.base, rw))?;
    let mask = intersection(op.mask, read.mask, rw);
    let lanes = rw.value(rw.copy_of(&read).with(TransferRead::MASK, Some(mask)));
    match op.passthru {
        Some(passthru) => rw.replace(op, Select::new(op.mask, lanes, passthru)),
        None => rw.replace(op, lanes),
    }
}

fn masked_write(op: &View<Mask>, rw: &mut Rewriter) -> Option<()> {
    let write = rw.cast::<TransferWrite>(op.masked_op(rw)?)?;
    require(has_scalar_elements(write.base, rw))?;
    let mask = intersection(op.mask, write.mask, rw);
    rw.replace(op, rw.copy_of(&write).with(TransferWrite::MASK, Some(mask)))
}

fn masked_gather(op: &View<Mask>, rw: &mut Rewriter) -> Option<()> {
    let gather = rw.cast::<Gather>(op.masked_op(rw)?)?;
    let mask = intersection(op.mask, Some(gather.mask), rw);
    rw.replace(op, rw.copy_of(&gather).with(Gather::MASK, mask))
}

/// A transfer of a container of vectors cannot have a mask.
fn has_scalar_elements(base: Value, body: &Body) -> bool {
    body.type_of(base).element().as_vector().is_none()
}

fn intersection(outer: Value, own: Option<Value>, rw: &mut Rewriter) -> Value {
    own.map_or(outer, |own| rw.folded(AndI::new(outer, own)))
}
