//! Pointers, structs, arrays and functions. Numbers and vectors of one dimension are the builtin ones.

mod constraints;
mod layout;
mod syntax;

pub use constraints::*;
use laminir::prelude::*;
use laminir::{Recursive, TypeLayout, VectorElement};
pub use layout::Layout;
use syntax::{AddressSpace, ArrayElement, Signature, StructBody, TargetParameters};

/// A pointer to anything.
#[derive(Type)]
#[ty(name = "llvm.ptr", format = "`` custom<AddressSpace>($address_space)")]
#[ty(implements(VectorElement, TypeLayout))]
pub struct PointerType {
    /// 0 for ordinary memory.
    pub address_space: u32,
}

impl VectorElement for PointerType {}

/// `!llvm.ptr`.
pub fn ptr() -> Type {
    static POINTER: std::sync::LazyLock<Type> = std::sync::LazyLock::new(|| ptr_in(0));
    *POINTER
}

/// `!llvm.ptr<address_space>`.
pub fn ptr_in(address_space: u32) -> Type {
    PointerType { address_space }.into()
}

/// Whether `ty` is a pointer, in any address space.
pub fn is_pointer(ty: Type) -> bool {
    ty.get::<PointerType>().is_some()
}

/// A struct. One without a name is equal to any other with the same fields.
#[derive(Type)]
#[ty(name = "llvm.struct", verify = verify_struct, implements(Recursive, TypeLayout))]
#[ty(format = "`<` custom<StructBody>($name, $is_packed, $is_opaque, $fields) `>`")]
pub struct StructType {
    /// What tells it from others with the same fields.
    pub name: Option<Ident>,
    /// Whether its fields follow each other with no padding.
    pub is_packed: bool,
    /// Whether it is declared to have unknown fields.
    pub is_opaque: bool,
    /// `None` if it is opaque, or stands for a struct of that name around it.
    pub fields: Option<Vec<Type>>,
}

impl StructType {
    /// Its fields; none if they are unknown.
    pub fn fields(&self) -> &[Type] {
        self.fields.as_deref().unwrap_or_default()
    }
}

impl Recursive for StructType {
    fn reference(&self) -> Type {
        let is_definition = self.name.is_some() && self.fields.is_some();
        Self {
            name: self.name,
            is_packed: self.is_packed && !is_definition,
            is_opaque: self.is_opaque,
            fields: self.fields.clone().filter(|_| !is_definition),
        }
        .into()
    }
}

fn verify_struct(ty: &StructType) -> Result<(), String> {
    if ty.fields.is_none() && ty.name.is_none() || ty.fields.is_some() && ty.is_opaque {
        return Err("a struct has either fields, or a name and none".into());
    }
    match ty.fields().iter().find(|&&field| !is_storable(field)) {
        Some(field) => Err(format!("a struct cannot hold {field}")),
        None => Ok(()),
    }
}

/// `!llvm.struct<(fields)>`.
pub fn struct_of(fields: impl Into<Vec<Type>>) -> Type {
    StructType {
        name: None,
        is_packed: false,
        is_opaque: false,
        fields: Some(fields.into()),
    }
    .into()
}

/// `!llvm.struct<"name", (fields)>`.
pub fn named_struct(name: impl Into<Ident>, fields: impl Into<Vec<Type>>) -> Type {
    StructType {
        name: Some(name.into()),
        is_packed: false,
        is_opaque: false,
        fields: Some(fields.into()),
    }
    .into()
}

/// A fixed number of elements in a row.
#[derive(Type)]
#[ty(name = "llvm.array", verify = verify_array, implements(TypeLayout))]
#[ty(format = "`<` $length custom<ArrayElement>($element) `>`")]
pub struct ArrayType {
    /// The number of elements.
    pub length: u64,
    /// Their type.
    pub element: Type,
}

fn verify_array(&ArrayType { element, .. }: &ArrayType) -> Result<(), String> {
    if is_storable(element) && element.get::<X86AmxType>().is_none() {
        Ok(())
    } else {
        Err(format!("an array cannot hold {element}"))
    }
}

/// `!llvm.array<length x element>`.
pub fn array_of(length: u64, element: Type) -> Type {
    ArrayType { length, element }.into()
}

/// The type of part number `index` of a struct or an array, if it has so many.
pub fn part_type(aggregate: Type, index: u64) -> Option<Type> {
    if let Some(array) = aggregate.get::<ArrayType>() {
        return (index < array.length).then_some(array.element);
    }
    let fields = aggregate.get::<StructType>()?.fields();
    fields.get(usize::try_from(index).ok()?).copied()
}

/// The number of parts of a struct or an array.
pub fn part_count(aggregate: Type) -> Option<u64> {
    match aggregate.get::<ArrayType>() {
        Some(array) => Some(array.length),
        None => Some(aggregate.get::<StructType>()?.fields().len() as u64),
    }
}

/// The type that `position` leads to in nested structs and arrays.
pub fn type_at(aggregate: Type, position: &[i64]) -> Option<Type> {
    let step = |ty, &index: &i64| part_type(ty, index.try_into().ok()?);
    position.iter().try_fold(aggregate, step)
}

/// The type of a function.
#[derive(Type)]
#[ty(name = "llvm.func", verify = verify_function)]
#[ty(format = "`<` custom<Signature>($result, $parameters, $is_variadic) `>`")]
pub struct FuncType {
    /// What it returns, or `!llvm.void`.
    pub result: Type,
    /// What it always takes.
    pub parameters: Vec<Type>,
    /// Whether it takes any further arguments.
    pub is_variadic: bool,
}

impl FuncType {
    /// What it returns, unless that is nothing.
    pub fn returned(&self) -> Option<Type> {
        Some(self.result).filter(|ty| ty.get::<VoidType>().is_none())
    }
}

pub(crate) fn verify_function(ty: &FuncType) -> Result<(), String> {
    let result = ty.result;
    if is::<FuncType>(result) || is::<MetadataType>(result) || is::<LabelType>(result) {
        return Err(format!("a function cannot return {result}"));
    }
    let is_odd = |&&ty: &&Type| is::<VoidType>(ty) || is::<FuncType>(ty);
    match ty.parameters.iter().find(is_odd) {
        Some(parameter) => Err(format!("a function cannot take {parameter}")),
        None => Ok(()),
    }
}

/// `!llvm.func<result (parameters)>`, where `None` is `void`.
pub fn func_type(parameters: impl Into<Vec<Type>>, result: Option<Type>) -> Type {
    function(parameters.into(), result, false)
}

/// `!llvm.func<result (parameters, ...)>`, where `None` is `void`.
pub fn variadic_func_type(parameters: impl Into<Vec<Type>>, result: Option<Type>) -> Type {
    function(parameters.into(), result, true)
}

fn function(parameters: Vec<Type>, result: Option<Type>, is_variadic: bool) -> Type {
    FuncType {
        result: result.unwrap_or_else(|| VoidType.into()),
        parameters,
        is_variadic,
    }
    .into()
}

/// What a function returns if it returns nothing.
#[derive(Type)]
#[ty(name = "llvm.void")]
pub struct VoidType;

/// A value that ties ops together, and cannot be stored or chosen.
#[derive(Type)]
#[ty(name = "llvm.token")]
pub struct TokenType;

/// A block, as an argument.
#[derive(Type)]
#[ty(name = "llvm.label")]
pub struct LabelType;

/// Metadata, as an argument.
#[derive(Type)]
#[ty(name = "llvm.metadata")]
pub struct MetadataType;

/// A tile register of x86.
#[derive(Type)]
#[ty(name = "llvm.x86_amx")]
pub struct X86AmxType;

/// PowerPC's float of two doubles.
#[derive(Type)]
#[ty(name = "llvm.ppc_fp128", implements(VectorElement))]
pub struct PpcFp128Type;

impl VectorElement for PpcFp128Type {}

/// A type that only one target knows.
#[derive(Type)]
#[ty(name = "llvm.target")]
#[ty(format = "`<` $name `` custom<TargetParameters>($types, $integers) `>`")]
pub struct TargetType {
    /// What the target calls it.
    pub name: String,
    /// The types that it is made of.
    pub types: Vec<Type>,
    /// The numbers that it is made of.
    pub integers: Vec<u32>,
}

impl TargetType {
    /// Whether memory can hold it.
    pub fn has_bytes(&self) -> bool {
        self.has_zero() || self.name == "aarch64.svcount"
    }

    /// Whether it has a zero, and so a global can hold it.
    pub fn has_zero(&self) -> bool {
        self.name.starts_with("spirv.")
    }
}

fn is<T: 'static>(ty: Type) -> bool {
    ty.get::<T>().is_some()
}

/// Whether a struct or a global can hold a `ty`.
pub(crate) fn is_storable(ty: Type) -> bool {
    let has_no_bytes = is::<VoidType>(ty) || is::<FuncType>(ty) || is::<TokenType>(ty);
    !(has_no_bytes || is::<LabelType>(ty) || is::<MetadataType>(ty))
}
