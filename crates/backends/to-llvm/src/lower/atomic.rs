//! Atomic updates. One that LLVM has no instruction for is a loop that tries until no other thread
//! has come between:
//!
//! ```mlir
//! ^try(%guess: i32):
//!   %new = ...
//!   %outcome = llvm.cmpxchg %address, %guess, %new ...
//!   llvm.cond_br %is_stored, ^done, ^try(%found : i32)
//! ```

use laminir::prelude::*;
use laminir_arith::{AtomicKind, Bitcast, ExtUI, TruncI};
use laminir_llvm::{self as llvm, AtomicBinOp, AtomicOrdering};
use laminir_memref::{AtomicRmw, AtomicYield, GenericAtomicRmw};

use crate::build::Build;
use crate::descriptor::Descriptor;
use crate::types::element_layout;

patterns! {
    pub PATTERNS;
    instruction;
    to_generic;
    retry;
}

fn instruction(op: &View<AtomicRmw>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.type_of(op.value);
    let is_whole = match ty.as_float() {
        Some(format) => [FloatFormat::F32, FloatFormat::F64].contains(&format),
        None => [8, 16, 32, 64].contains(&ty.width()?),
    };
    require(is_whole)?;
    let operation = match op.kind {
        AtomicKind::Assign => AtomicBinOp::Xchg,
        AtomicKind::Addf => AtomicBinOp::FAdd,
        AtomicKind::Addi => AtomicBinOp::Add,
        AtomicKind::Andi => AtomicBinOp::And,
        AtomicKind::Ori => AtomicBinOp::Or,
        AtomicKind::Xori => AtomicBinOp::Xor,
        AtomicKind::Maxs => AtomicBinOp::Max,
        AtomicKind::Maxu => AtomicBinOp::UMax,
        AtomicKind::Mins => AtomicBinOp::Min,
        AtomicKind::Minu => AtomicBinOp::UMin,
        _ => return None,
    };
    let address = Descriptor::of(op.memref, rw)?.element(&op.indices, rw);
    let value = rw.converted(op.value);
    rw.replace(
        op,
        llvm::AtomicRmw::new(operation, address, value, AtomicOrdering::AcqRel),
    )
}

fn to_generic(op: &View<AtomicRmw>, rw: &mut Rewriter) -> Option<()> {
    let generic = rw.build(GenericAtomicRmw::new(op.memref, &op.indices));
    rw.block(
        rw.regions(generic)[0],
        &[rw.type_of(op.value)],
        |rw, old| {
            let new = op
                .kind
                .op(old[0], op.value)
                .map_or(op.value, |combined| rw.value(combined));
            rw.build(AtomicYield::new(new));
        },
    );
    rw.replace(op, generic)
}

fn retry(op: &View<GenericAtomicRmw>, rw: &mut Rewriter) -> Option<()> {
    if rw.kind(rw.parent_op(op.id)?).has(Trait::SingleBlock) {
        return rw.decline(
            op,
            "it becomes a loop of branches, so --convert-scf-to-cf must run first",
        );
    }
    let region = rw.parent_region(op.id)?;
    let update = rw.entry(op.body)?;
    let ty = rw.converted_type(rw.type_of(op.result));
    let storage = Type::integer(8 * element_layout(rw.type_of(op.memref), rw)?.size as u32);
    let address = Descriptor::of(op.memref, rw)?.element(&op.indices, rw);
    // Bits that only pad the element may never have been written.
    let loaded = rw.load(storage, address);
    let first_guess = rw.value(llvm::Freeze::new(loaded));

    let (before, done) = rw.split_block(InsertPoint::Before(op.id));
    let attempt = rw.create_block(region, Some(done), &[storage]);
    rw.at(InsertPoint::End(before), |rw| {
        rw.build(llvm::Br::new(attempt, &[first_guess]))
    });
    let old = rw.at(InsertPoint::End(attempt), |rw| {
        let guess = rw.arguments(attempt)[0];
        let old = from_storage(guess, ty, rw);
        let yielded = rw.splice_block(update, rw.insertion_point(), &[old])[0];
        let new = to_storage(rw.converted(yielded), storage, rw);
        let exchange = llvm::AtomicCmpXchg::new(
            address,
            guess,
            new,
            AtomicOrdering::AcqRel,
            AtomicOrdering::Monotonic,
        );
        let outcome = rw.value(exchange);
        let [found, is_stored] = [0, 1].map(|field| rw.field(outcome, &[field]));
        rw.build(llvm::CondBr::new(is_stored, done, &[], attempt, &[found]));
        old
    });
    rw.replace(op, old)
}

fn from_storage(bits: Value, ty: Type, rw: &mut Rewriter) -> Value {
    match rw.type_of(bits) {
        storage if storage == ty => bits,
        _ if ty.is_float() => rw.value(Bitcast::new(bits, ty)),
        _ => rw.value(TruncI::new(bits, ty)),
    }
}

fn to_storage(value: Value, storage: Type, rw: &mut Rewriter) -> Value {
    match rw.type_of(value) {
        ty if ty == storage => value,
        ty if ty.is_float() => rw.value(Bitcast::new(value, storage)),
        _ => rw.value(ExtUI::new(value, storage)),
    }
}
