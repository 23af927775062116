//! Copying and filling memory, the stack, and lists of variadic arguments.

use laminir::prelude::*;

use crate::metadata::{AccessGroup, AliasScope, ListOf, TbaaTag};
use crate::{AtomicOrdering, IntLike, PointerLike, PointerType, access};

/// A copy of some bytes.
#[derive(Op)]
#[op(effects = |op, _| copy_effects(op.destination, op.source, op.is_volatile))]
#[op(members(
    /// Copies bytes to memory that is the same as theirs, or does not overlap it.
    Memcpy(name = "llvm.intr.memcpy"),
    /// Copies bytes to memory that may overlap theirs.
    Memmove(name = "llvm.intr.memmove"),
))]
pub struct MemCopyOp {
    /// Where they go.
    pub destination: Operand<PointerType>,
    /// Where they are.
    pub source: Operand<PointerType>,
    /// How many there are.
    pub length: Operand<Signless>,
    /// Whether it must happen exactly as written.
    #[op(name = "isVolatile")]
    pub is_volatile: Prop<bool>,
    /// The groups of accesses that it is in.
    pub access_groups: Option<Prop<ListOf<AccessGroup>>>,
    /// The alias scopes that it is in.
    pub alias_scopes: Option<Prop<ListOf<AliasScope>>>,
    /// The alias scopes whose accesses it does not overlap.
    pub noalias_scopes: Option<Prop<ListOf<AliasScope>>>,
    /// The types that it accesses, for alias analysis.
    pub tbaa: Option<Prop<ListOf<TbaaTag>>>,
    /// The attributes of each argument.
    pub arg_attrs: Option<Prop<Dictionaries>>,
    /// The attributes of the result.
    pub res_attrs: Option<Prop<Dictionaries>>,
}

/// As `llvm.intr.memcpy`, but it never calls the C library.
#[derive(Op)]
#[op(name = "llvm.intr.memcpy.inline", effects = |op, _| copy_effects(op.destination, op.source, op.is_volatile))]
pub struct MemcpyInline {
    /// Where the bytes go.
    pub destination: Operand<PointerType>,
    /// Where they are.
    pub source: Operand<PointerType>,
    /// How many there are.
    #[op(name = "len")]
    pub length: Prop<Int>,
    /// Whether it must happen exactly as written.
    #[op(name = "isVolatile")]
    pub is_volatile: Prop<bool>,
    /// The groups of accesses that it is in.
    pub access_groups: Option<Prop<ListOf<AccessGroup>>>,
    /// The alias scopes that it is in.
    pub alias_scopes: Option<Prop<ListOf<AliasScope>>>,
    /// The alias scopes whose accesses it does not overlap.
    pub noalias_scopes: Option<Prop<ListOf<AliasScope>>>,
    /// The types that it accesses, for alias analysis.
    pub tbaa: Option<Prop<ListOf<TbaaTag>>>,
    /// The attributes of each argument.
    pub arg_attrs: Option<Prop<Dictionaries>>,
    /// The attributes of the result.
    pub res_attrs: Option<Prop<Dictionaries>>,
}

fn fill_effects(destination: Value, is_volatile: bool) -> Vec<Effect> {
    access(
        EffectKind::Write,
        destination,
        is_volatile,
        AtomicOrdering::NotAtomic,
    )
}

fn copy_effects(destination: Value, source: Value, is_volatile: bool) -> Vec<Effect> {
    [
        vec![Effect::new(EffectKind::Read, source)],
        fill_effects(destination, is_volatile),
    ]
    .concat()
}

/// Sets some bytes to one value.
#[derive(Op)]
#[op(name = "llvm.intr.memset", effects = |op, _| fill_effects(op.destination, op.is_volatile))]
pub struct Memset {
    /// Where they are.
    pub destination: Operand<PointerType>,
    /// The value.
    pub value: Operand<I8>,
    /// How many there are.
    pub length: Operand<Signless>,
    /// Whether it must happen exactly as written.
    #[op(name = "isVolatile")]
    pub is_volatile: Prop<bool>,
    /// The groups of accesses that it is in.
    pub access_groups: Option<Prop<ListOf<AccessGroup>>>,
    /// The alias scopes that it is in.
    pub alias_scopes: Option<Prop<ListOf<AliasScope>>>,
    /// The alias scopes whose accesses it does not overlap.
    pub noalias_scopes: Option<Prop<ListOf<AliasScope>>>,
    /// The types that it accesses, for alias analysis.
    pub tbaa: Option<Prop<ListOf<TbaaTag>>>,
    /// The attributes of each argument.
    pub arg_attrs: Option<Prop<Dictionaries>>,
    /// The attributes of the result.
    pub res_attrs: Option<Prop<Dictionaries>>,
}

/// As `llvm.intr.memset`, but it never calls the C library.
#[derive(Op)]
#[op(name = "llvm.intr.memset.inline", effects = |op, _| fill_effects(op.destination, op.is_volatile))]
pub struct MemsetInline {
    /// Where the bytes are.
    pub destination: Operand<PointerType>,
    /// The value.
    pub value: Operand<I8>,
    /// How many there are.
    #[op(name = "len")]
    pub length: Prop<Int>,
    /// Whether it must happen exactly as written.
    #[op(name = "isVolatile")]
    pub is_volatile: Prop<bool>,
    /// The groups of accesses that it is in.
    pub access_groups: Option<Prop<ListOf<AccessGroup>>>,
    /// The alias scopes that it is in.
    pub alias_scopes: Option<Prop<ListOf<AliasScope>>>,
    /// The alias scopes whose accesses it does not overlap.
    pub noalias_scopes: Option<Prop<ListOf<AliasScope>>>,
    /// The types that it accesses, for alias analysis.
    pub tbaa: Option<Prop<ListOf<TbaaTag>>>,
    /// The attributes of each argument.
    pub arg_attrs: Option<Prop<Dictionaries>>,
    /// The attributes of the result.
    pub res_attrs: Option<Prop<Dictionaries>>,
}

/// Asks for memory to be brought into the cache. The address may be any.
#[derive(Op)]
#[op(name = "llvm.intr.prefetch")]
pub struct Prefetch {
    /// Where the memory is.
    pub address: Operand<PointerType>,
    /// 0 to read it, 1 to write it.
    pub rw: Prop<i32>,
    /// How long to keep it, from 0 to 3.
    pub hint: Prop<i32>,
    /// 0 for instructions, 1 for data.
    pub cache: Prop<i32>,
}

/// A pointer with some bits of its address cleared.
#[derive(Op)]
#[op(name = "llvm.intr.ptrmask", traits(Pure), verify = verify_mask)]
#[op(format = "$pointer `,` $mask attr-dict `:` functional-type(operands, results)")]
pub struct PtrMask {
    /// The pointer.
    pub pointer: Operand<PointerLike>,
    /// The bits that are kept.
    pub mask: Operand<IntLike>,
    /// The new pointer.
    #[op(ty = pointer)]
    pub result: Output<PointerLike>,
}

fn verify_mask(op: &View<PtrMask>, v: &Verifier) -> Result {
    let has_same_lanes = v.type_of(op.pointer).shape() == v.type_of(op.mask).shape();
    ensure!(v, has_same_lanes, "needs one mask for each pointer");
    Ok(())
}

/// A mark of the stack, for `llvm.intr.stackrestore`.
#[derive(Op)]
#[op(name = "llvm.intr.stacksave", format = "attr-dict `:` type($result)")]
pub struct StackSave {
    /// The mark.
    pub result: Output<PointerType>,
}

/// An intrinsic that takes one pointer, and gives nothing.
#[derive(Op)]
#[op(format = "$pointer attr-dict `:` type($pointer)")]
#[op(members(
    /// Frees what `llvm.alloca` has given since an `llvm.intr.stacksave`.
    StackRestore(name = "llvm.intr.stackrestore"),
    /// Says that stack memory is used from here on, and holds nothing yet.
    LifetimeStart(name = "llvm.intr.lifetime.start"),
    /// Says that stack memory is not used from here on.
    LifetimeEnd(name = "llvm.intr.lifetime.end"),
    /// Makes a `va_list` of the further arguments of this function.
    VaStart(name = "llvm.intr.vastart"),
    /// Ends the use of a `va_list`.
    VaEnd(name = "llvm.intr.vaend"),
))]
pub struct PointerUseOp {
    /// The pointer.
    pub pointer: Operand<PointerType>,
}

/// Copies a `va_list`.
#[derive(Op)]
#[op(
    name = "llvm.intr.vacopy",
    format = "$source `to` $destination attr-dict `:` type(operands)"
)]
pub struct VaCopy {
    /// The new list.
    pub destination: Operand<PointerType>,
    /// The old one.
    pub source: Operand<PointerType>,
}

/// Says that some memory does not change from here on.
#[derive(Op)]
#[op(
    name = "llvm.intr.invariant.start",
    format = "$size `,` $pointer attr-dict `:` type($pointer)"
)]
pub struct InvariantStart {
    /// Its bytes, or -1.
    pub size: Prop<i64>,
    /// Where it is.
    pub pointer: Operand<PointerType>,
    /// For `llvm.intr.invariant.end`.
    #[op(ty = ordinary_pointer(pointer))]
    pub result: Output<PointerType>,
}

/// Says that some memory may change again.
#[derive(Op)]
#[op(
    name = "llvm.intr.invariant.end",
    format = "$start `,` $size `,` $pointer attr-dict `:` type($pointer)"
)]
pub struct InvariantEnd {
    /// What `llvm.intr.invariant.start` gave.
    #[op(ty = ordinary_pointer(pointer))]
    pub start: Operand<PointerType>,
    /// Its bytes, or -1.
    pub size: Prop<i64>,
    /// Where it is.
    pub pointer: Operand<PointerType>,
}

fn ordinary_pointer(_: Type) -> Type {
    crate::ptr()
}

/// The same pointer, for which `invariant_group` promises nothing yet.
#[derive(Op)]
#[op(format = "$pointer attr-dict `:` type($pointer)", traits(SameType))]
#[op(members(
    /// The same pointer, in a new invariant group.
    LaunderInvariantGroup(name = "llvm.intr.launder.invariant.group"),
    /// The same pointer, in no invariant group.
    StripInvariantGroup(name = "llvm.intr.strip.invariant.group"),
))]
pub struct InvariantGroupOp {
    /// The pointer.
    pub pointer: Operand<PointerType>,
    /// The same.
    pub result: Output<PointerType>,
}
