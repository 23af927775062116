//! Globals, and other names for addresses.

use laminir::Blob;
use laminir::prelude::*;

use super::linkage::{Keywords, parse_comdat, print_comdat, verify_comdat};
use super::{Func, Return};
use crate::metadata::{DiGlobalVariableExpression, ListOf};
use crate::{
    ArrayType, Compatible, GlobalVisibility, Layout, Linkage, TargetType, UnnamedAddr, array_of,
    flat_shape, is_pointer, is_storable,
};

/// A variable or a constant that lives as long as the program.
///
/// Its content is a `value`, or what its region returns. With neither, an external one is defined
/// elsewhere, and any other is undefined until it is written.
#[derive(Op)]
#[op(name = "llvm.mlir.global", syntax, verify = verify_global)]
#[op(traits(IsolatedFromAbove, Symbol), terminator = Return)]
pub struct Global {
    /// The symbol that it defines.
    #[op(name = "sym_name")]
    pub name: Prop<SymbolName>,
    /// The type of its content.
    pub global_type: Prop<Type>,
    /// Who sees it, and what the linker does with two of one name.
    pub linkage: Prop<Linkage>,
    /// Its content, as for `llvm.mlir.constant`.
    pub value: Option<Prop<Attribute>>,
    /// Whether it is never written.
    pub constant: Flag,
    /// What its address is a multiple of, if not the alignment of the type.
    pub alignment: Option<Prop<i64>>,
    /// The address space that it is in.
    #[op(name = "addr_space", default)]
    pub address_space: Prop<i32>,
    /// Whether each thread has its own.
    #[op(name = "thread_local_")]
    pub is_thread_local: Flag,
    /// Whether it is sure to be in this shared object.
    pub dso_local: Flag,
    /// Whether something outside the program may write it before that starts.
    pub externally_initialized: Flag,
    /// Whether other shared objects see it.
    #[op(name = "visibility_", default)]
    pub global_visibility: Prop<GlobalVisibility>,
    /// Whether its address means anything.
    pub unnamed_addr: Option<Prop<UnnamedAddr>>,
    /// The section of the object file that it goes to.
    pub section: Option<Prop<str>>,
    /// The `llvm.comdat_selector` of that section.
    pub comdat: Option<Prop<SymbolPath>>,
    /// The variables of the source that it holds.
    pub dbg_exprs: Option<Prop<ListOf<DiGlobalVariableExpression>>>,
    /// Further attributes of LLVM: each a name, or a pair of a name and a value.
    pub target_specific_attrs: Option<Prop<[Attribute]>>,
    /// Ops without effects that compute its content, or nothing.
    pub initializer: Region,
}

impl Global {
    /// A variable of type `ty` that starts as `value`.
    pub fn with_value(name: &str, ty: Type, linkage: Linkage, value: Attribute) -> NewOp<Self> {
        Self::new(name, ty, linkage).with(Self::VALUE, Some(value))
    }

    /// A private constant array of `bytes`. No zero is added.
    pub fn string(name: &str, bytes: &[u8]) -> NewOp<Self> {
        let ty = array_of(bytes.len() as u64, Type::I8);
        Self::with_value(name, ty, Linkage::Private, Attribute::string(bytes))
            .with(Self::CONSTANT, true)
    }

    /// The bytes of its value, if those are [many](Blob::LARGE) and lie in memory just as they are
    /// stored. A back end need not look at them one by one.
    pub fn large_content(&self) -> Option<Blob> {
        let value = self.value?;
        require(!matches!(&*value.kind(), AttributeKind::Sparse(_)))?;
        let elements = value.elements().ok()?;
        require(elements.blob().is_large() && cfg!(target_endian = "little"))?;

        let given = elements.ty().element();
        let (count, wanted) = flat_shape(self.global_type);
        let is_same = given == wanted
            || !given.is_float() && wanted.is_integer() && given.width() == wanted.width();
        require(is_same && matches!(wanted.width()?, 8 | 16 | 32 | 64))?;
        let size = Layout::of(self.global_type)?.size;
        require(count == elements.len() as u64 && size == elements.bytes().len() as u64)?;
        Some(elements.blob().clone())
    }
}

fn is_all_zeros(value: Attribute) -> bool {
    if let Some(items) = value.as_array() {
        return items.iter().all(|&item| is_all_zeros(item));
    }
    value.is_zero() || value.as_float().is_some_and(Float::is_zero)
}

fn verify_type(ty: Type, v: &Verifier) -> Result {
    ensure!(
        v,
        Compatible::admits(ty) && is_storable(ty),
        "cannot hold a {ty}"
    );
    Ok(())
}

fn verify_global(op: &View<Global>, v: &Verifier) -> Result {
    let ty = op.global_type;
    verify_type(ty, v)?;
    verify_comdat(op.comdat, v)?;
    ensure!(
        v,
        op.address_space >= 0,
        "cannot be in a negative address space"
    );
    let is_aligned = op
        .alignment
        .is_none_or(|alignment| (alignment as u64).is_power_of_two());
    ensure!(v, is_aligned, "needs an alignment that is a power of two");

    if let Some(bytes) = op.value.and_then(Attribute::as_bytes) {
        let wanted = array_of(bytes.len() as u64, Type::I8);
        ensure!(
            v,
            ty == wanted,
            "holds a string, so it needs the type {wanted}, not {ty}"
        );
    }
    if let Some(target) = ty.get::<TargetType>() {
        ensure!(
            v,
            target.has_zero() && op.value.is_none(),
            "cannot hold this {ty}"
        );
    }
    let is_array = ty.get::<ArrayType>().is_some();
    ensure!(
        v,
        op.linkage != Linkage::Appending || is_array,
        "is appending, so it must be an array"
    );
    let is_zero = op.value.is_none_or(is_all_zeros);
    ensure!(
        v,
        op.linkage != Linkage::Common || is_zero,
        "is common, so it must be zero"
    );

    if v.entry(op.initializer).is_some() {
        ensure!(
            v,
            op.value.is_none(),
            "cannot have both a value and a region"
        );
        let returned = returned_type(op.initializer, v)?;
        ensure!(
            v,
            returned == ty,
            "has the type {ty}, but its region returns {returned}"
        );
    }
    Ok(())
}

/// The type of the constant that `region` computes.
fn returned_type(region: Region, v: &Verifier) -> Result<Type> {
    let block = v.entry(region).ok_or_else(|| v.error("needs a region"))?;
    if let Some(op) = v.ops(block).find(|&op| !v.is_effect_free(op)) {
        return Err(v.error_at(op, "has effects, so it cannot compute a constant"));
    }
    let returned = v.last_op(block).and_then(|end| v.operands(end).first());
    returned
        .map(|&value| v.type_of(value))
        .ok_or_else(|| v.error("needs its region to return a value"))
}

/// Takes a region if one comes next. `{}` is none.
fn parse_initializer<T>(op: NewOp<T>, p: &mut OpParser) -> Result<NewOp<T>> {
    let region = p.is_at("{").then(|| p.region(Vec::new()));
    Ok(op.with_regions(region.transpose()?))
}

fn print_initializer(p: &mut OpPrinter, ty: Type, region: Region) {
    p.text(" : ");
    p.ty(ty);
    if p.body().entry(region).is_some() {
        p.text(" ");
        p.region(region, RegionStyle::Terminated);
    }
}

fn print_head(p: &mut OpPrinter, op: Op, linkage: Linkage) {
    write!(p, " {linkage}");
    Keywords::print(p, op);
}

impl Syntax for Global {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let keywords = Keywords::parse(p, true)?;
        let constant = p.eat("constant");
        let name = p.symbol_name()?;
        p.expect("(")?;
        let value = (!p.is_at(")")).then(|| p.attribute()).transpose()?;
        p.expect(")")?;
        let comdat = parse_comdat(p)?;
        let attributes = p.attributes()?;
        let ty = match value.and_then(Attribute::as_bytes) {
            Some(bytes) if !p.is_at(":") => array_of(bytes.len() as u64, Type::I8),
            _ => p.colon_type()?,
        };
        let op = keywords
            .apply(Self::new(name.as_str(), ty, Linkage::External))
            .with(Self::CONSTANT, constant)
            .with(Self::VALUE, value)
            .with(Self::COMDAT, comdat);
        parse_initializer(op.with_attributes(&attributes), p)
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        print_head(p, op.id, op.linkage);
        p.text(if op.constant { " constant " } else { " " });
        p.symbol_name(op.name);
        p.list("(", ")", op.value, |p, value| p.attribute(value));
        print_comdat(p, op.comdat);

        // The address space is written even if it is 0.
        let shown = [
            &["global_type", "constant", "value", "comdat"][..],
            &Keywords::SHOWN,
        ]
        .concat();
        let attributes = p.body().named_attributes(op.id);
        let mut rest: Vec<_> = attributes
            .map(|(name, value)| (name.as_str(), value))
            .collect();
        rest.retain(|(name, _)| !shown.contains(name));
        rest.sort_by_key(|&(name, _)| name);
        if !rest.is_empty() {
            p.text(" ");
            p.dictionary(rest);
        }
        if op.value.and_then(Attribute::as_bytes).is_none() {
            print_initializer(p, op.global_type, op.initializer);
        }
    }
}

/// Another name for an address.
#[derive(Op)]
#[op(name = "llvm.mlir.alias", syntax, verify = verify_alias)]
#[op(traits(IsolatedFromAbove, Symbol), terminator = Return)]
pub struct Alias {
    /// The symbol that it defines.
    #[op(name = "sym_name")]
    pub name: Prop<SymbolName>,
    /// The type of what is at the address.
    pub alias_type: Prop<Type>,
    /// Who sees it, and what the linker does with two of one name.
    pub linkage: Prop<Linkage>,
    /// Whether each thread has its own.
    #[op(name = "thread_local_")]
    pub is_thread_local: Flag,
    /// Whether it is sure to be in this shared object.
    pub dso_local: Flag,
    /// Whether other shared objects see it.
    #[op(name = "visibility_", default)]
    pub global_visibility: Prop<GlobalVisibility>,
    /// Whether its address means anything.
    pub unnamed_addr: Option<Prop<UnnamedAddr>>,
    /// Ops without effects that compute the address.
    pub initializer: Region,
}

fn verify_is_definition(linkage: Linkage, v: &Verifier) -> Result {
    let is_odd = matches!(
        linkage,
        Linkage::Appending | Linkage::Common | Linkage::ExternWeak
    );
    ensure!(v, !is_odd, "cannot have the linkage {linkage}");
    Ok(())
}

fn verify_alias(op: &View<Alias>, v: &Verifier) -> Result {
    if op.alias_type.get::<crate::FuncType>().is_none() {
        verify_type(op.alias_type, v)?;
    }
    verify_is_definition(op.linkage, v)?;
    let returned = returned_type(op.initializer, v)?;
    ensure!(
        v,
        is_pointer(returned),
        "needs its region to return a pointer, not {returned}"
    );
    Ok(())
}

impl Syntax for Alias {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let keywords = Keywords::parse(p, true)?;
        let name = p.symbol_name()?;
        let attributes = p.attributes()?;
        let op = keywords.apply(Self::new(name.as_str(), p.colon_type()?, Linkage::External));
        parse_initializer(op.with_attributes(&attributes), p)
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        print_head(p, op.id, op.linkage);
        p.text(" ");
        p.symbol_name(op.name);
        p.attributes(op, &[&["alias_type"][..], &Keywords::SHOWN].concat());
        print_initializer(p, op.alias_type, op.initializer);
    }
}

/// A function whose address another function gives when the program is loaded.
#[derive(Op)]
#[op(name = "llvm.mlir.ifunc", syntax, traits(Symbol), verify = verify_ifunc)]
pub struct IFunc {
    /// The symbol that it defines.
    #[op(name = "sym_name")]
    pub name: Prop<SymbolName>,
    /// Its `!llvm.func`.
    #[op(name = "i_func_type")]
    pub function_type: Prop<Type>,
    /// The function that gives the address.
    pub resolver: Prop<SymbolRef>,
    /// The type of a pointer to that function.
    pub resolver_type: Prop<Type>,
    /// Who sees it, and what the linker does with two of one name.
    pub linkage: Prop<Linkage>,
    /// Whether it is sure to be in this shared object.
    pub dso_local: Flag,
    /// The address space that it is in.
    #[op(default)]
    pub address_space: Prop<i32>,
    /// Whether its address means anything.
    #[op(default)]
    pub unnamed_addr: Prop<UnnamedAddr>,
    /// Whether other shared objects see it.
    #[op(name = "visibility_", default)]
    pub global_visibility: Prop<GlobalVisibility>,
}

fn verify_ifunc(op: &View<IFunc>, v: &Verifier) -> Result {
    verify_is_definition(op.linkage, v)?;
    ensure!(
        v,
        op.linkage != Linkage::AvailableExternally,
        "cannot have the linkage {}",
        op.linkage
    );
    let resolves =
        v.symbol(op.resolver)
            .is_some_and(|(body, symbol)| match body.cast::<Func>(symbol) {
                Some(function) => {
                    is_pointer(function.ty().result)
                        && function.linkage != Linkage::AvailableExternally
                }
                None => body.is::<Alias>(symbol),
            });
    ensure!(
        v,
        resolves,
        "needs @{} to be a function that returns a pointer",
        op.resolver
    );
    Ok(())
}

impl Syntax for IFunc {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let keywords = Keywords::parse(p, false)?;
        let name = p.symbol_name()?;
        let ty = p.colon_type()?;
        p.expect(",")?;
        let resolver_type = p.ty()?;
        let op = Self::new(
            name.as_str(),
            ty,
            p.symbol_name()?,
            resolver_type,
            Linkage::External,
        );
        Ok(keywords.apply(op).with_attributes(&p.attributes()?))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        print_head(p, op.id, op.linkage);
        p.text(" ");
        p.symbol_name(op.name);
        p.text(" : ");
        p.types([op.function_type, op.resolver_type]);
        p.text(" ");
        p.symbol_name(op.resolver.as_str());
        p.attributes(
            op,
            &[
                &["i_func_type", "resolver", "resolver_type"][..],
                &Keywords::SHOWN,
            ]
            .concat(),
        );
    }
}
