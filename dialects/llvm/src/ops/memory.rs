//! Stack memory, loads and stores.

use laminir::RestoresStack;
use laminir::prelude::*;

use crate::metadata::{AccessGroup, AliasScope, Dereferenceable, ListOf, TbaaTag};
use crate::{
    AtomicOrdering, Compatible, Loadable, PointerType, TargetType, bit_width, is_pointer, ptr,
};

/// Memory for some values, until the function returns.
#[derive(Op)]
#[op(name = "llvm.alloca", syntax, traits(StackAllocation), verify = verify_alloca)]
#[op(implements(RestoresStack))]
pub struct Alloca {
    /// The number of values.
    pub count: Operand<Signless>,
    /// Their type.
    #[op(name = "elem_type")]
    pub element_type: Prop<Type>,
    /// In bytes, if not that of the type.
    pub alignment: Option<Prop<i64>>,
    /// Whether it holds the arguments of a call, as on 32-bit Windows.
    pub inalloca: Flag,
    /// Where the memory starts.
    #[op(allocates)]
    pub result: Output<PointerType>,
}

impl Alloca {
    /// Memory for `count` values of type `element_type`, in the ordinary address space.
    pub fn of(count: Value, element_type: Type) -> NewOp<Self> {
        Self::new(count, element_type, ptr())
    }
}

impl Syntax for Alloca {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let inalloca = p.eat("inalloca");
        let count = p.value()?;
        p.expect("x")?;
        let element_type = p.ty()?;
        let mut attributes = p.attributes()?;
        attributes.retain(|&(name, value)| name.as_str() != "alignment" || !value.is_zero());

        p.expect(":")?;
        let location = p.location();
        let signature = p.function_type()?;
        let (&[count_type], &[result]) = (&signature.inputs[..], &signature.results[..]) else {
            return Err(Diagnostic::error(
                location,
                "expected a type such as (i64) -> !llvm.ptr",
            ));
        };
        let op = Self::new(p.resolve(count, count_type)?, element_type, result);
        Ok(op
            .with(Self::INALLOCA, inalloca)
            .with_attributes(&attributes))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        p.text(if op.inalloca { " inalloca " } else { " " });
        p.value(op.count);
        p.text(" x ");
        p.ty(op.element_type);
        let unaligned = if op.alignment == Some(0) {
            "alignment"
        } else {
            ""
        };
        p.attributes(op, &["elem_type", "inalloca", unaligned]);
        p.text(" : ");
        let body = p.body();
        p.function_type(&[body.type_of(op.count)], &[body.type_of(op.result)]);
    }
}

impl RestoresStack for Alloca {
    fn save(&self, rw: &mut Rewriter) -> Value {
        rw.value(crate::StackSave::new(ptr()))
    }

    fn restore(&self, saved: Value, rw: &mut Rewriter) {
        rw.build(crate::StackRestore::new(saved));
    }
}

fn verify_alloca(op: &View<Alloca>, v: &Verifier) -> Result {
    let ty = op.element_type;
    let is_register = ty.get::<TargetType>().is_some() && !Loadable::admits(ty);
    ensure!(v, !is_register, "cannot keep a {ty} in memory");
    Ok(())
}

/// Reads a value.
#[derive(Op)]
#[op(name = "llvm.load", verify = verify_load)]
#[op(effects = |op, _| access(EffectKind::Read, op.address, op.is_volatile, op.ordering))]
#[op(
    format = "(`volatile` $is_volatile^)? $address (`atomic` (`syncscope` `(` $syncscope^ `)`)? $ordering^)?
               (`invariant` $invariant^)? (`invariant_group` $invariant_group^)? (`dereferenceable` `` $dereferenceable^)?
               attr-dict `:` type($address) `->` type($result)"
)]
pub struct Load {
    /// Where it is.
    pub address: Operand<PointerType>,
    /// What the address is a multiple of, if not the alignment of the type.
    pub alignment: Option<Prop<i64>>,
    /// Whether it must happen exactly as written.
    #[op(name = "volatile_")]
    pub is_volatile: Flag,
    /// Whether the memory is not worth caching.
    pub nontemporal: Flag,
    /// Whether the memory never changes.
    pub invariant: Flag,
    /// Whether the memory is the same at all accesses with this flag through this pointer.
    #[op(name = "invariantGroup")]
    pub invariant_group: Flag,
    /// What it promises about the accesses around it.
    #[op(default)]
    pub ordering: Prop<AtomicOrdering>,
    /// The threads that it promises that to, if not all.
    pub syncscope: Option<Prop<str>>,
    /// If the value is a pointer, how many bytes can be read there.
    pub dereferenceable: Option<Prop<Dereferenceable>>,
    /// The groups of accesses that it is in.
    pub access_groups: Option<Prop<ListOf<AccessGroup>>>,
    /// The alias scopes that it is in.
    pub alias_scopes: Option<Prop<ListOf<AliasScope>>>,
    /// The alias scopes whose accesses it does not overlap.
    pub noalias_scopes: Option<Prop<ListOf<AliasScope>>>,
    /// The types that it accesses, for alias analysis.
    pub tbaa: Option<Prop<ListOf<TbaaTag>>>,
    /// The value.
    pub result: Output<Loadable>,
}

/// Writes a value.
#[derive(Op)]
#[op(name = "llvm.store", verify = verify_store)]
#[op(effects = |op, _| access(EffectKind::Write, op.address, op.is_volatile, op.ordering))]
#[op(
    format = "(`volatile` $is_volatile^)? $value `,` $address (`atomic` (`syncscope` `(` $syncscope^ `)`)? $ordering^)?
               (`invariant_group` $invariant_group^)? attr-dict `:` type($value) `,` type($address)"
)]
pub struct Store {
    /// The value.
    pub value: Operand<Loadable>,
    /// Where it goes.
    pub address: Operand<PointerType>,
    /// What the address is a multiple of, if not the alignment of the type.
    pub alignment: Option<Prop<i64>>,
    /// Whether it must happen exactly as written.
    #[op(name = "volatile_")]
    pub is_volatile: Flag,
    /// Whether the memory is not worth caching.
    pub nontemporal: Flag,
    /// Whether the memory is the same at all accesses with this flag through this pointer.
    #[op(name = "invariantGroup")]
    pub invariant_group: Flag,
    /// What it promises about the accesses around it.
    #[op(default)]
    pub ordering: Prop<AtomicOrdering>,
    /// The threads that it promises that to, if not all.
    pub syncscope: Option<Prop<str>>,
    /// The groups of accesses that it is in.
    pub access_groups: Option<Prop<ListOf<AccessGroup>>>,
    /// The alias scopes that it is in.
    pub alias_scopes: Option<Prop<ListOf<AliasScope>>>,
    /// The alias scopes whose accesses it does not overlap.
    pub noalias_scopes: Option<Prop<ListOf<AliasScope>>>,
    /// The types that it accesses, for alias analysis.
    pub tbaa: Option<Prop<ListOf<TbaaTag>>>,
}

/// A volatile or ordered access keeps its place among all others.
pub(crate) fn access(
    kind: EffectKind,
    address: Value,
    is_volatile: bool,
    ordering: AtomicOrdering,
) -> Vec<Effect> {
    let mut effects = vec![Effect::new(kind, address)];
    if is_volatile || ordering as u8 > AtomicOrdering::Unordered as u8 {
        effects.extend([EffectKind::Read, EffectKind::Write].map(|kind| Effect::new(kind, None)));
    }
    effects
}

fn verify_load(op: &View<Load>, v: &Verifier) -> Result {
    let ty = v.type_of(op.result);
    let is_odd = op.dereferenceable.is_some() && !is_pointer(ty);
    ensure!(
        v,
        !is_odd,
        "can be 'dereferenceable' only if it loads a pointer"
    );
    verify_ordering(v, ty, op.ordering, AtomicOrdering::Release)
}

fn verify_store(op: &View<Store>, v: &Verifier) -> Result {
    verify_ordering(v, v.type_of(op.value), op.ordering, AtomicOrdering::Acquire)
}

fn verify_ordering(
    v: &Verifier,
    ty: Type,
    ordering: AtomicOrdering,
    forbidden: AtomicOrdering,
) -> Result {
    let has = |name| v.attribute(v.op(), name).is_some();
    if ordering == AtomicOrdering::NotAtomic {
        ensure!(v, !has("syncscope"), "has a syncscope, but is not atomic");
        return Ok(());
    }
    verify_atomic_type(v, ty)?;
    let is_allowed = ordering != forbidden && ordering != AtomicOrdering::AcqRel;
    ensure!(v, is_allowed, "cannot have the ordering {ordering}");
    ensure!(v, has("alignment"), "is atomic, so it needs an alignment");
    Ok(())
}

pub(super) fn verify_atomic_type(v: &Verifier, ty: Type) -> Result {
    let bits = bit_width(ty).filter(|_| !ty.is_shaped());
    ensure!(
        v,
        is_pointer(ty) || bits.is_some_and(|bits| bits >= 8 && bits.is_power_of_two()),
        "is atomic, so it needs a pointer or a number of 1, 2, 4, ... bytes, not {ty}"
    );
    Ok(())
}

/// Takes the next of the further arguments of a variadic function.
#[derive(Op)]
#[op(
    name = "llvm.va_arg",
    format = "$list attr-dict `:` functional-type($list, $result)"
)]
pub struct VaArg {
    /// The `va_list`.
    pub list: Operand<PointerType>,
    /// The argument.
    pub result: Output<Compatible>,
}
