//! Instructions that read and write at once, and fences. As far as other ops can tell, they may do
//! anything to memory.

use laminir::prelude::*;

use super::memory::verify_atomic_type;
use crate::metadata::{AccessGroup, AliasScope, ListOf, TbaaTag};
use crate::{
    AtomicBinOp, AtomicOrdering, Compatible, FloatLike, PointerType, StructType, is_scalable,
    struct_of,
};

/// Combines the content of memory with a value, and gives the old content.
#[derive(Op)]
#[op(name = "llvm.atomicrmw", verify = verify_update)]
#[op(
    format = "(`volatile` $is_volatile^)? $kind $address `,` $value (`syncscope` `(` $syncscope^ `)`)? $ordering
               attr-dict `:` type($address) `,` type($value)"
)]
pub struct AtomicRmw {
    /// How the two are combined.
    #[op(name = "bin_op")]
    pub kind: Prop<AtomicBinOp>,
    /// Where the content is.
    pub address: Operand<PointerType>,
    /// What it is combined with.
    pub value: Operand<Compatible>,
    /// What it promises about the accesses around it.
    pub ordering: Prop<AtomicOrdering>,
    /// The threads that it promises that to, if not all.
    pub syncscope: Option<Prop<str>>,
    /// What the address is a multiple of, if not the size of the type.
    pub alignment: Option<Prop<i64>>,
    /// Whether it must happen exactly as written.
    #[op(name = "volatile_")]
    pub is_volatile: Flag,
    /// The groups of accesses that it is in.
    pub access_groups: Option<Prop<ListOf<AccessGroup>>>,
    /// The alias scopes that it is in.
    pub alias_scopes: Option<Prop<ListOf<AliasScope>>>,
    /// The alias scopes whose accesses it does not overlap.
    pub noalias_scopes: Option<Prop<ListOf<AliasScope>>>,
    /// The types that it accesses, for alias analysis.
    pub tbaa: Option<Prop<ListOf<TbaaTag>>>,
    /// The old content.
    #[op(ty = value)]
    pub result: Output<Compatible>,
}

fn verify_update(op: &View<AtomicRmw>, v: &Verifier) -> Result {
    use AtomicBinOp::{FAdd, FMax, FMaximum, FMin, FMinimum, FSub, Xchg};
    let ty = v.type_of(op.value);
    match op.kind {
        Xchg => verify_atomic_type(v, ty)?,
        FAdd | FSub | FMax | FMin | FMaximum | FMinimum => {
            let is_float = FloatLike::admits(ty) && !is_scalable(ty);
            ensure!(
                v,
                is_float,
                "needs a float or a fixed vector of floats, not {ty}"
            );
        }
        _ => {
            let is_word = matches!(ty, Type::I8 | Type::I16 | Type::I32 | Type::I64);
            ensure!(
                v,
                is_word,
                "needs an integer of 8, 16, 32 or 64 bits, not {ty}"
            );
        }
    }
    verify_is_ordered(v, op.ordering)
}

fn verify_is_ordered(v: &Verifier, ordering: AtomicOrdering) -> Result {
    let is_ordered = ordering as u8 >= AtomicOrdering::Monotonic as u8;
    ensure!(
        v,
        is_ordered,
        "needs an ordering of at least monotonic, not {ordering}"
    );
    Ok(())
}

/// Writes a value if memory holds the expected one.
#[derive(Op)]
#[op(name = "llvm.cmpxchg", verify = verify_exchange)]
#[op(
    format = "(`weak` $weak^)? (`volatile` $is_volatile^)? $address `,` $expected `,` $value
               (`syncscope` `(` $syncscope^ `)`)? $success_ordering $failure_ordering
               attr-dict `:` type($address) `,` type($value)"
)]
pub struct AtomicCmpXchg {
    /// Where the content is.
    pub address: Operand<PointerType>,
    /// What it is compared with.
    #[op(ty = value)]
    pub expected: Operand<Or<Signless, PointerType>>,
    /// What is written.
    pub value: Operand<Or<Signless, PointerType>>,
    /// What it promises about the accesses around it, if it writes.
    pub success_ordering: Prop<AtomicOrdering>,
    /// The same, if it does not.
    pub failure_ordering: Prop<AtomicOrdering>,
    /// The threads that it promises that to, if not all.
    pub syncscope: Option<Prop<str>>,
    /// What the address is a multiple of, if not the size of the type.
    pub alignment: Option<Prop<i64>>,
    /// Whether it may fail although the content is as expected.
    pub weak: Flag,
    /// Whether it must happen exactly as written.
    #[op(name = "volatile_")]
    pub is_volatile: Flag,
    /// The groups of accesses that it is in.
    pub access_groups: Option<Prop<ListOf<AccessGroup>>>,
    /// The alias scopes that it is in.
    pub alias_scopes: Option<Prop<ListOf<AliasScope>>>,
    /// The alias scopes whose accesses it does not overlap.
    pub noalias_scopes: Option<Prop<ListOf<AliasScope>>>,
    /// The types that it accesses, for alias analysis.
    pub tbaa: Option<Prop<ListOf<TbaaTag>>>,
    /// The old content, and whether it was replaced.
    #[op(ty = with_flag(value))]
    pub result: Output<StructType>,
}

fn with_flag(ty: Type) -> Option<Type> {
    Or::<Signless, PointerType>::admits(ty).then(|| struct_of([ty, Type::I1]))
}

fn verify_exchange(op: &View<AtomicCmpXchg>, v: &Verifier) -> Result {
    verify_atomic_type(v, v.type_of(op.value))?;
    verify_is_ordered(v, op.success_ordering)?;
    verify_is_ordered(v, op.failure_ordering)?;
    let releases = matches!(
        op.failure_ordering,
        AtomicOrdering::Release | AtomicOrdering::AcqRel
    );
    ensure!(
        v,
        !releases,
        "writes nothing if it fails, so it cannot then release"
    );
    Ok(())
}

/// Orders the accesses around it.
#[derive(Op)]
#[op(name = "llvm.fence", verify = verify_fence)]
#[op(format = "(`syncscope` `(` $syncscope^ `)`)? $ordering attr-dict")]
pub struct Fence {
    /// What it promises.
    pub ordering: Prop<AtomicOrdering>,
    /// The threads that it promises that to, if not all.
    pub syncscope: Option<Prop<str>>,
}

fn verify_fence(op: &View<Fence>, v: &Verifier) -> Result {
    let orders = op.ordering as u8 >= AtomicOrdering::Acquire as u8;
    ensure!(
        v,
        orders,
        "needs the ordering acquire, release, acq_rel or seq_cst"
    );
    Ok(())
}
