//! Accesses and reductions of single rows. `--vector-legalize` has cut all others into these.

use laminir::prelude::*;
use laminir_llvm::{self as llvm, FastMath};
use laminir_vector::*;

use crate::build::{Access, Build, Wrapping};
use crate::descriptor::Descriptor;
use crate::types::element_layout;

patterns! {
    pub PATTERNS;
    load;
    store;
    selected_load;
    selected_store;
    gather;
    scatter;
    reduce;
}

/// Where a row starts in memory. Its lanes need not be in bounds, as a mask may leave them out.
struct Start {
    address: Value,
    /// A row is only as aligned as an element of its buffer, unless its op says more.
    alignment: u64,
}

impl Start {
    fn of(
        base: Value,
        indices: &[Value],
        row: Value,
        alignment: Option<u64>,
        rw: &mut Rewriter,
    ) -> Option<Self> {
        require(rw.type_of(row).rank()? <= 1)?;
        let address = Descriptor::of(base, rw)?.address(indices, rw);
        Some(Self {
            address,
            alignment: alignment.unwrap_or(element_layout(rw.type_of(base), rw)?.alignment),
        })
    }

    /// The address of each lane, at `offsets` elements from here.
    fn spread(&self, offsets: Value, row: Value, rw: &mut Rewriter) -> Value {
        let offsets = rw.converted(offsets);
        rw.advance(
            self.address,
            rw.type_of(row).element(),
            offsets,
            Wrapping::Allowed,
        )
    }
}

fn load(op: &View<Load>, rw: &mut Rewriter) -> Option<()> {
    let start = Start::of(op.base, &op.indices, op.result, op.alignment, rw)?;
    let access = Access {
        alignment: Some(start.alignment),
        is_nontemporal: op.nontemporal,
    };
    rw.replace(
        op,
        access.load(rw.converted_type(rw.type_of(op.result)), start.address),
    )
}

fn store(op: &View<Store>, rw: &mut Rewriter) -> Option<()> {
    let start = Start::of(op.base, &op.indices, op.value, op.alignment, rw)?;
    let value = rw.converted(op.value);
    let access = Access {
        alignment: Some(start.alignment),
        is_nontemporal: op.nontemporal,
    };
    rw.replace(op, access.store(value, start.address))
}

fn selected_load(op: &View<SelectedLoad>, rw: &mut Rewriter) -> Option<()> {
    let Start { address, alignment } =
        Start::of(op.base, &op.indices, op.result, op.alignment, rw)?;
    let passthru = rw.converted(op.passthru);
    if rw.is::<ExpandLoad>(op.id) {
        return rw.replace(op, llvm::MaskedExpandLoad::new(address, op.mask, passthru));
    }
    let ty = rw.type_of(passthru);
    rw.replace(
        op,
        llvm::MaskedLoad::new(address, op.mask, Some(passthru), alignment as i32, ty),
    )
}

fn selected_store(op: &View<SelectedStore>, rw: &mut Rewriter) -> Option<()> {
    let Start { address, alignment } = Start::of(op.base, &op.indices, op.value, op.alignment, rw)?;
    let value = rw.converted(op.value);
    if rw.is::<CompressStore>(op.id) {
        return rw.replace(op, llvm::MaskedCompressStore::new(value, address, op.mask));
    }
    rw.replace(
        op,
        llvm::MaskedStore::new(value, address, op.mask, alignment as i32),
    )
}

fn gather(op: &View<Gather>, rw: &mut Rewriter) -> Option<()> {
    let start = Start::of(op.base, &op.indices, op.result, op.alignment, rw)?;
    let passthru = rw.converted(op.passthru);
    let addresses = start.spread(op.offsets, passthru, rw);
    let ty = rw.type_of(passthru);
    rw.replace(
        op,
        llvm::MaskedGather::new(
            addresses,
            op.mask,
            Some(passthru),
            start.alignment as i32,
            ty,
        ),
    )
}

fn scatter(op: &View<Scatter>, rw: &mut Rewriter) -> Option<()> {
    let start = Start::of(op.base, &op.indices, op.value, op.alignment, rw)?;
    let value = rw.converted(op.value);
    let addresses = start.spread(op.offsets, value, rw);
    rw.replace(
        op,
        llvm::MaskedScatter::new(value, addresses, op.mask, start.alignment as i32),
    )
}

fn reduce(op: &View<Reduction>, rw: &mut Rewriter) -> Option<()> {
    let row = rw.converted(op.source);
    let ty = rw.type_of(row).element();
    let kind = op.kind.on(ty)?;
    let accumulator = op.acc.map(|value| rw.converted(value));
    let flags = FastMath::of_arith(op.fastmath);

    // A float sum or product goes in order, so it must start from the accumulator.
    if ty.is_float() && matches!(op.kind, CombiningKind::Add | CombiningKind::Mul) {
        let start = match accumulator {
            Some(start) => start,
            None => rw.constant_of(kind.identity(ty)?),
        };
        return match op.kind {
            CombiningKind::Add => rw.replace(
                op,
                llvm::ReduceFAdd::new(start, row).with(llvm::ReduceFAdd::FASTMATH, flags),
            ),
            _ => rw.replace(
                op,
                llvm::ReduceFMul::new(start, row).with(llvm::ReduceFMul::FASTMATH, flags),
            ),
        };
    }

    let mut result = rw.value(unordered_reduction(op.kind, row, flags));
    if let Some(accumulator) = accumulator {
        result = rw.value(kind.op(accumulator, result)?);
    }
    rw.replace(op, result)
}

fn unordered_reduction(kind: CombiningKind, row: Value, flags: Flags<FastMath>) -> NewOp {
    use llvm::*;
    match kind {
        CombiningKind::Add => ReduceAdd::new(row).untyped(),
        CombiningKind::Mul => ReduceMul::new(row).untyped(),
        CombiningKind::And => ReduceAnd::new(row).untyped(),
        CombiningKind::Or => ReduceOr::new(row).untyped(),
        CombiningKind::Xor => ReduceXor::new(row).untyped(),
        CombiningKind::Maxsi => ReduceSMax::new(row).untyped(),
        CombiningKind::Minsi => ReduceSMin::new(row).untyped(),
        CombiningKind::Maxui => ReduceUMax::new(row).untyped(),
        CombiningKind::Minui => ReduceUMin::new(row).untyped(),
        CombiningKind::Maxnumf => ReduceFMax::new(row)
            .with(ReduceFMax::FASTMATH, flags)
            .untyped(),
        CombiningKind::Minnumf => ReduceFMin::new(row)
            .with(ReduceFMin::FASTMATH, flags)
            .untyped(),
        CombiningKind::Maximumf => ReduceFMaximum::new(row)
            .with(ReduceFMaximum::FASTMATH, flags)
            .untyped(),
        CombiningKind::Minimumf => ReduceFMinimum::new(row)
            .with(ReduceFMinimum::FASTMATH, flags)
            .untyped(),
    }
}
