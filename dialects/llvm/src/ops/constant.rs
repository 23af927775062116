//! Constants, and the addresses of symbols.

use laminir::prelude::*;

use super::{Alias, Func, Global, IFunc};
use crate::metadata::{BlockAddressValue, BlockTagId, Node};
use crate::{
    ArrayType, Compatible, Linkage, PointerType, StructType, TargetType, TokenType, UndefValue,
    ZeroValue, array_of, is_compatible, is_pointer, is_scalable, lane_count, ptr,
};

/// A number, or a vector, an array or a struct of numbers.
///
/// The value may have another type than the result, as in `llvm.mlir.constant(1 : index) : i32`.
/// `body.constant(result)` gives such an integer in the type of the result.
#[derive(Op)]
#[op(
    name = "llvm.mlir.constant",
    format = "`(` $value `)` attr-dict `:` type($result)"
)]
#[op(traits(Pure, ConstantLike), verify = verify_constant)]
pub struct Constant {
    /// A number, a string, elements in row-major order, or an array with an item for each part.
    pub value: Prop<Attribute>,
    /// The value.
    pub result: Output<Compatible>,
}

impl Constant {
    /// An integer of type `ty`, or a vector of one in all lanes.
    pub fn integer(ty: Type, value: i64) -> NewOp<Self> {
        Self::new(Attribute::integer(ty, value), ty)
    }

    /// A constant in the type that it has. Panics if it has none.
    pub fn of(value: Attribute) -> NewOp<Self> {
        Self::new(value, value.ty().expect("the constant has a type"))
    }
}

/// The numbers that arrays and vectors hold, however they nest, and the type of those.
pub fn flat_shape(mut ty: Type) -> (u64, Type) {
    let mut count = 1u64;
    while let Some(array) = ty.get::<ArrayType>() {
        count = count.saturating_mul(array.length);
        ty = array.element;
    }
    (
        count.saturating_mul(lane_count(ty).unwrap_or(1) as u64),
        ty.element(),
    )
}

/// Whether a float of type `given` can stand for a `ty`: an integer takes its bits.
fn holds_float(ty: Type, given: Type) -> bool {
    ty == given || ty.is_integer() && ty.width() == given.width()
}

/// Why `value` is no constant of type `ty`.
pub(crate) fn constant_problem(value: Attribute, ty: Type) -> Option<String> {
    let fits = match &*value.kind() {
        AttributeKind::String(bytes, _) => ty == array_of(bytes.len() as u64, Type::I8),
        AttributeKind::Integer(..) => ty.is_integer(),
        AttributeKind::Float(_) => value.ty().is_some_and(|given| holds_float(ty, given)),
        AttributeKind::Array(items) => return items_problem(items, ty),
        AttributeKind::Dense(_) | AttributeKind::Sparse(_) | AttributeKind::DenseResource(..) => {
            return elements_problem(value, ty);
        }
        _ => {
            return Some(format!(
                "needs a number, a string or a list as its value, not {value}"
            ));
        }
    };
    (!fits).then(|| format!("cannot make a {ty} of {value}"))
}

fn items_problem(items: &[Attribute], ty: Type) -> Option<String> {
    let fits = if let Some(fields) = ty.get::<StructType>().map(StructType::fields) {
        let is_field = |(item, &field): (&Attribute, &Type)| {
            !field.is_shaped() && field.width().is_some() && item.ty() == Some(field)
        };
        fields.len() == items.len() && items.iter().zip(fields).all(is_field)
    } else if let Some(array) = ty.get::<ArrayType>() {
        let fields = array
            .element
            .get::<StructType>()
            .map(|it| it.fields().len());
        let is_struct = |item: &Attribute| {
            let is_filler = item.get::<ZeroValue>().is_some() || item.get::<UndefValue>().is_some();
            is_filler || item.as_array().map(<[_]>::len) == fields
        };
        fields.is_some() && array.length == items.len() as u64 && items.iter().all(is_struct)
    } else {
        false
    };
    (!fits).then(|| format!("has a list that is not one item for each part of {ty}"))
}

fn elements_problem(value: Attribute, ty: Type) -> Option<String> {
    let given = value.ty()?;
    if ty.as_vector().is_none() && ty.get::<ArrayType>().is_none() {
        return Some(format!(
            "has a list of elements, so it needs a vector or an array, not {ty}"
        ));
    }
    let mut innermost = ty;
    while let Some(array) = innermost.get::<ArrayType>() {
        innermost = array.element;
    }

    let (count, element) = flat_shape(ty);
    let given_count = given.element_count().unwrap_or(0) as u64;
    if is_scalable(innermost) {
        if !value.as_dense().is_some_and(|dense| dense.is_splat()) {
            return Some("can fill a scalable vector only with one repeated value".into());
        }
    } else if count != given_count {
        return Some(format!("has {given_count} elements, but {ty} has {count}"));
    }
    let fits = match given.element().kind() {
        TypeKind::Float(_) => holds_float(element, given.element()),
        TypeKind::Complex(_) => element.get::<StructType>().is_some(),
        _ => element.is_integer(),
    };
    (!fits).then(|| format!("cannot make a {element} of a {}", given.element()))
}

fn verify_constant(op: &View<Constant>, v: &Verifier) -> Result {
    constant_problem(op.value, v.type_of(op.result)).map_or(Ok(()), |problem| Err(v.error(problem)))
}

pub(crate) fn materialize(value: Attribute, ty: Type) -> Option<NewOp> {
    if let Some(name) = SymbolRef::decode(value) {
        return is_pointer(ty).then(|| AddressOf::new(name, ty).untyped());
    }
    let fits = is_compatible(ty) && constant_problem(value, ty).is_none();
    fits.then(|| Constant::new(value, ty).untyped())
}

/// A value of any type that is the same throughout.
#[derive(Op)]
#[op(format = "attr-dict `:` type($result)", traits(Pure))]
#[op(members(
    /// Any bits, which may differ at each use.
    Undef(name = "llvm.mlir.undef"),
    /// A value that may be passed on, but that must not decide what the program does.
    Poison(name = "llvm.mlir.poison"),
    /// All bits zero, which for a pointer is null.
    Zero(name = "llvm.mlir.zero", verify = verify_zero),
))]
pub struct FilledOp {
    /// The value.
    pub result: Output<Compatible>,
}

fn verify_zero(op: &View<Zero>, v: &Verifier) -> Result {
    let ty = v.type_of(op.result);
    ensure!(
        v,
        ty.get::<TargetType>().is_none_or(TargetType::has_zero),
        "needs a type that has a zero, not {ty}"
    );
    Ok(())
}

/// The token that stands for nothing.
#[derive(Op)]
#[op(
    name = "llvm.mlir.none",
    format = "attr-dict `:` type($result)",
    traits(Pure)
)]
pub struct NoneToken {
    /// The token.
    pub result: Output<TokenType>,
}

/// The address of a global or a function.
#[derive(Op)]
#[op(
    name = "llvm.mlir.addressof",
    format = "$symbol attr-dict `:` type($result)"
)]
#[op(traits(Pure, ConstantLike), verify = verify_address)]
pub struct AddressOf {
    /// Its name.
    #[op(name = "global_name")]
    pub symbol: Prop<SymbolRef>,
    /// The address.
    pub result: Output<PointerType>,
}

impl AddressOf {
    /// The address of `symbol`, which is in the ordinary address space.
    pub fn of(symbol: impl Into<Ident>) -> NewOp<Self> {
        Self::new(symbol.into(), ptr())
    }
}

fn verify_address(op: &View<AddressOf>, v: &Verifier) -> Result {
    let name = op.symbol;
    let has_address = |&(body, op): &(&Body, Op)| {
        body.is::<Func>(op) || body.is::<Global>(op) || body.is::<Alias>(op) || body.is::<IFunc>(op)
    };
    let Some((body, symbol)) = v.symbol(name).filter(has_address) else {
        return Err(v.error(format_args!(
            "refers to @{name}, which is no function or global of the llvm dialect"
        )));
    };
    if let Some(global) = body.cast::<Global>(symbol) {
        let wanted = crate::ptr_in(global.address_space as u32);
        return v.expect_types(
            format_args!("the address of @{name}"),
            &[op.result],
            &[wanted],
        );
    }
    Ok(())
}

/// The address of a function, or of a stub for it in this shared object.
#[derive(Op)]
#[op(
    name = "llvm.dso_local_equivalent",
    format = "$function attr-dict `:` type($result)"
)]
#[op(traits(Pure), verify = verify_equivalent)]
pub struct DsoLocalEquivalent {
    /// Its name.
    #[op(name = "function_name")]
    pub function: Prop<SymbolRef>,
    /// The address.
    pub result: Output<PointerType>,
}

fn verify_equivalent(op: &View<DsoLocalEquivalent>, v: &Verifier) -> Result {
    let name = op.function;
    let found = v
        .symbol(name)
        .filter(|&(body, op)| body.is::<Func>(op) || body.is::<Alias>(op));
    let Some((body, symbol)) = found else {
        return Err(v.error(format_args!(
            "refers to @{name}, which is no function or alias"
        )));
    };
    let linkage = body.attribute(symbol, "linkage").and_then(Linkage::decode);
    ensure!(
        v,
        linkage != Some(Linkage::ExternWeak),
        "cannot refer to @{name}, which is extern_weak"
    );
    Ok(())
}

/// The address of a block, for `llvm.indirectbr`.
#[derive(Op)]
#[op(
    name = "llvm.blockaddress",
    format = "$block attr-dict `:` type($result)"
)]
#[op(traits(Pure), verify = verify_block_address)]
pub struct BlockAddress {
    /// Its function, and the number of the `llvm.blocktag` in it.
    #[op(name = "block_addr")]
    pub block: Prop<BlockAddressValue>,
    /// The address.
    pub result: Output<PointerType>,
}

impl BlockAddress {
    /// The function, and the tag of the block.
    pub fn target(&self) -> (Ident, Attribute) {
        let parts = Node::of(self.block).and_then(|block| {
            Some((
                SymbolRef::decode(block.get("function")?)?,
                block.get("tag")?,
            ))
        });
        parts.expect("both fields are required")
    }
}

fn verify_block_address(op: &View<BlockAddress>, v: &Verifier) -> Result {
    let name = op.target().0;
    let is_function = v.symbol(name).is_some_and(|(body, op)| body.is::<Func>(op));
    ensure!(
        v,
        is_function,
        "refers to @{name}, which is no function of the llvm dialect"
    );
    Ok(())
}

/// Gives its block a number, by which `llvm.blockaddress` refers to it.
#[derive(Op)]
#[op(name = "llvm.blocktag", format = "$tag attr-dict")]
pub struct BlockTag {
    /// The number.
    pub tag: Prop<BlockTagId>,
}
