//! The bases and parameters of the builtin types and attributes, under the names that MLIR gives
//! them.

use std::sync::LazyLock;

use super::{Entity, EntityBase, EntityInfo, Origin, Parameter, ParameterField, Sort};
use crate::{
    Attribute, AttributeKind, DenseArray, Float, FloatFormat, FunctionType, Ident, Int,
    LocationKind, MemRefType, Signedness, StridedLayout, TensorType, Type, TypeKind, VectorType,
};

/// Declares a static for each base, and `$all`, which lists them. The expression makes a value of
/// the parameters.
macro_rules! bases {
    ($all:ident: $sort:ident; $($info:ident $name:literal ($($field:ident: $ty:ty),*) => $build:expr;)*) => {
        $(static $info: EntityInfo = EntityInfo {
            sort: Sort::$sort,
            name: concat!("builtin.", $name),
            docs: "",
            format: "",
            parameters: &[$(ParameterField {
                name: stringify!($field),
                rust_type: stringify!($ty),
                is_omissible: false,
                constraint: <$ty>::constraint,
            }),*],
            cases: &[],
            interfaces: &[],
            origin: Origin::Builtin(|parameters| {
                let &[$($field),*] = parameters else {
                    unreachable!("the parameters have been counted");
                };
                $(let $field = <$ty>::from_attribute($field).ok_or("a parameter is malformed")?;)*
                $build
            }),
        };)*

        static $all: &[&EntityInfo] = &[$(&$info),*];
    };
}

bases! {
    TYPES: Type;
    INTEGER "integer" (width: u32, signedness: Ident) => integer_type(width, signedness);
    INDEX "index" () => Ok(Type::INDEX.into());
    NONE "none" () => Ok(Type::NONE.into());
    COMPLEX "complex" (element: Type) => checked(TypeKind::Complex(element));
    TUPLE "tuple" (types: Vec<Type>) => checked(TypeKind::Tuple(types));
    FUNCTION "function" (inputs: Vec<Type>, results: Vec<Type>) =>
        checked(TypeKind::Function(FunctionType { inputs, results }));
    VECTOR "vector" (shape: Vec<i64>, scalable: Vec<bool>, element: Type) =>
        checked(TypeKind::Vector(VectorType { shape, scalable, element }));
    TENSOR "tensor" (shape: Vec<i64>, element: Type, encoding: Option<Attribute>) =>
        checked(TypeKind::Tensor(TensorType { shape, element, encoding }));
    UNRANKED_TENSOR "unranked_tensor" (element: Type) => checked(TypeKind::UnrankedTensor(element));
    MEMREF "memref"
        (shape: Vec<i64>, element: Type, layout: Option<Attribute>, space: Option<Attribute>) =>
        checked(TypeKind::MemRef(MemRefType { shape, element, layout, space }));
    UNRANKED_MEMREF "unranked_memref" (element: Type, space: Option<Attribute>) =>
        checked(TypeKind::UnrankedMemRef(element, space));
    OPAQUE_TYPE "opaque" (dialect: Ident) => holds_data(dialect);
}

bases! {
    ATTRIBUTES: Attribute;
    UNIT "unit" () => Ok(Attribute::unit().into());
    INTEGER_VALUE "integer" (value: Int, ty: Type) => integer(value, ty).map(Entity::from);
    FLOAT_VALUE "float" (value: Float, ty: Type) => float(value, ty);
    STRING "string" (value: Attribute, ty: Option<Type>) => string(value, ty);
    TYPE "type" (value: Type) => Ok(Attribute::from(value).into());
    ARRAY "array" (elements: Vec<Attribute>) => Ok(Attribute::array(elements).into());
    DICTIONARY "dictionary" (names: Vec<Ident>, values: Vec<Attribute>) => dictionary(names, values);
    SYMBOL_REF "symbol_ref" (names: Vec<Ident>) => symbol_ref(names);
    STRIDED "strided_layout" (strides: Vec<i64>, offset: i64) =>
        Ok(Attribute::from(StridedLayout { strides, offset }).into());
    AFFINE_MAP "affine_map" () => holds_data(());
    INTEGER_SET "integer_set" () => holds_data(());
    DENSE_ARRAY "dense_array" (element: Type) => holds_data(element);
    DENSE "dense_int_or_fp_elements" (ty: Type) => holds_data(ty);
    DENSE_STRINGS "dense_string_elements" (ty: Type) => holds_data(ty);
    DENSE_RESOURCE "dense_resource_elements" (ty: Type) => holds_data(ty);
    SPARSE "sparse_elements" (ty: Type) => holds_data(ty);
    DISTINCT "distinct" (referenced: Attribute) => Ok(Attribute::distinct(referenced).into());
    OPAQUE_ATTRIBUTE "opaque" (dialect: Ident) => holds_data(dialect);
    UNKNOWN_LOCATION "unknown_loc" () => Ok(Attribute::from(LocationKind::Unknown).into());
    FILE_LOCATION "file_line_range" (file: Ident) => holds_data(file);
    NAME_LOCATION "name_loc" (name: Ident, child: Option<Attribute>) =>
        location(LocationKind::Name(name, child)).map(Entity::from);
    CALL_LOCATION "call_site_loc" (callee: Attribute, caller: Attribute) =>
        location(LocationKind::CallSite(callee, caller)).map(Entity::from);
    FUSED_LOCATION "fused_loc" (locations: Vec<Attribute>, metadata: Option<Attribute>) =>
        location(LocationKind::Fused(locations, metadata)).map(Entity::from);
}

/// Each format is a base of its own, in the order of [`FloatFormat::ALL`].
static FLOATS: LazyLock<Vec<EntityInfo>> = LazyLock::new(|| {
    let base = |format: &FloatFormat| EntityInfo {
        sort: Sort::Type,
        name: format!("builtin.{}", format.name()).leak(),
        docs: "",
        format: "",
        parameters: &[],
        cases: &[],
        interfaces: &[],
        origin: Origin::Float(*format),
    };
    FloatFormat::ALL.iter().map(base).collect()
});

pub(super) fn all() -> impl Iterator<Item = EntityBase> {
    let listed = TYPES.iter().chain(ATTRIBUTES).copied();
    listed.chain(FLOATS.iter()).map(EntityBase)
}

const SIGNEDNESS: [(Signedness, &str); 3] = [
    (Signedness::Signless, "signless"),
    (Signedness::Signed, "signed"),
    (Signedness::Unsigned, "unsigned"),
];

fn checked(kind: TypeKind) -> Result<Entity, String> {
    Type::checked(kind).map(Entity::from)
}

fn holds_data<T>(_parameters: T) -> Result<Entity, String> {
    Err("this holds data that are not among its parameters".to_owned())
}

fn integer_type(width: u32, signedness: Ident) -> Result<Entity, String> {
    let found = SIGNEDNESS.iter().find(|it| it.1 == signedness.as_str());
    let (signedness, _) = found.ok_or("an integer type is signless, signed or unsigned")?;
    checked(TypeKind::Integer(width, *signedness))
}

pub(super) fn integer(value: Int, ty: Type) -> Result<Attribute, String> {
    if ty.is_float() || ty.width() != Some(value.width()) {
        let width = value.width();
        return Err(format!("an integer of {width} bits cannot have type {ty}"));
    }
    Ok(Attribute::int(ty, value))
}

fn float(value: Float, ty: Type) -> Result<Entity, String> {
    let attribute = Attribute::from(value);
    if attribute.ty() != Some(ty) {
        return Err(format!("{attribute} cannot have type {ty}"));
    }
    Ok(attribute.into())
}

fn string(value: Attribute, ty: Option<Type>) -> Result<Entity, String> {
    let bytes = value.as_bytes().ok_or("a string holds a string")?;
    Ok(Attribute::new(AttributeKind::String(bytes.to_vec(), ty)).into())
}

fn dictionary(names: Vec<Ident>, values: Vec<Attribute>) -> Result<Entity, String> {
    let distinct: foldhash::HashSet<_> = names.iter().collect();
    if names.len() != values.len() || distinct.len() != names.len() {
        return Err("a dictionary needs a name of its own for each value".to_owned());
    }
    Ok(Attribute::dictionary(names.into_iter().zip(values)).into())
}

fn symbol_ref(names: Vec<Ident>) -> Result<Entity, String> {
    if names.is_empty() {
        return Err("a symbol reference needs a name".to_owned());
    }
    Ok(Attribute::new(AttributeKind::SymbolRef(names)).into())
}

pub(super) fn location(kind: LocationKind) -> Result<Attribute, String> {
    let nested = match &kind {
        LocationKind::Unknown | LocationKind::File { .. } => Vec::new(),
        LocationKind::Name(_, child) => child.iter().copied().collect(),
        LocationKind::CallSite(callee, caller) => vec![*callee, *caller],
        LocationKind::Fused(locations, _) => locations.clone(),
    };
    if let Some(other) = nested.iter().find(|it| it.as_location().is_none()) {
        return Err(format!("a location cannot hold {other}"));
    }
    Ok(match kind {
        LocationKind::Fused(locations, metadata) => Attribute::fused_location(locations, metadata),
        other => other.into(),
    })
}

/// The attributes of these parameters.
macro_rules! reflect {
    ($($parameter:expr),*) => {
        vec![$(Parameter::to_attribute($parameter)),*]
    };
}

pub(super) fn type_base(kind: &TypeKind) -> EntityBase {
    EntityBase(match kind {
        TypeKind::Integer(..) => &INTEGER,
        TypeKind::Index => &INDEX,
        TypeKind::Float(format) => &FLOATS[*format as usize],
        TypeKind::None => &NONE,
        TypeKind::Complex(_) => &COMPLEX,
        TypeKind::Tuple(_) => &TUPLE,
        TypeKind::Function(_) => &FUNCTION,
        TypeKind::Vector(_) => &VECTOR,
        TypeKind::Tensor(_) => &TENSOR,
        TypeKind::UnrankedTensor(_) => &UNRANKED_TENSOR,
        TypeKind::MemRef(_) => &MEMREF,
        TypeKind::UnrankedMemRef(..) => &UNRANKED_MEMREF,
        TypeKind::Opaque(..) => &OPAQUE_TYPE,
        TypeKind::Dialect(value) => return value.0.base(),
    })
}

pub(super) fn type_parameters(kind: &TypeKind) -> Vec<Attribute> {
    match kind {
        TypeKind::Integer(width, signedness) => {
            let (_, word) = SIGNEDNESS[*signedness as usize];
            reflect![width, &Ident::new(word)]
        }
        TypeKind::Index | TypeKind::Float(_) | TypeKind::None => Vec::new(),
        TypeKind::Complex(element) | TypeKind::UnrankedTensor(element) => reflect![element],
        TypeKind::Tuple(types) => reflect![types],
        TypeKind::Function(it) => reflect![&it.inputs, &it.results],
        TypeKind::Vector(it) => reflect![&it.shape, &it.scalable, &it.element],
        TypeKind::Tensor(it) => reflect![&it.shape, &it.element, &it.encoding],
        TypeKind::MemRef(it) => reflect![&it.shape, &it.element, &it.layout, &it.space],
        TypeKind::UnrankedMemRef(element, space) => reflect![element, space],
        TypeKind::Opaque(dialect, _) => reflect![dialect],
        TypeKind::Dialect(value) => value.0.parameters(),
    }
}

pub(super) fn attribute_base(kind: &AttributeKind) -> EntityBase {
    EntityBase(match kind {
        AttributeKind::Unit => &UNIT,
        AttributeKind::Integer(..) => &INTEGER_VALUE,
        AttributeKind::Float(_) => &FLOAT_VALUE,
        AttributeKind::String(..) => &STRING,
        AttributeKind::Type(_) => &TYPE,
        AttributeKind::Array(_) => &ARRAY,
        AttributeKind::Dictionary(_) => &DICTIONARY,
        AttributeKind::SymbolRef(_) => &SYMBOL_REF,
        AttributeKind::AffineMap(_) => &AFFINE_MAP,
        AttributeKind::IntegerSet(_) => &INTEGER_SET,
        AttributeKind::Strided(_) => &STRIDED,
        AttributeKind::DenseArray(_) => &DENSE_ARRAY,
        AttributeKind::Dense(_) => &DENSE,
        AttributeKind::DenseStrings(_) => &DENSE_STRINGS,
        AttributeKind::Sparse(_) => &SPARSE,
        AttributeKind::DenseResource(..) => &DENSE_RESOURCE,
        AttributeKind::Distinct(_) => &DISTINCT,
        AttributeKind::Location(LocationKind::Unknown) => &UNKNOWN_LOCATION,
        AttributeKind::Location(LocationKind::File { .. }) => &FILE_LOCATION,
        AttributeKind::Location(LocationKind::Name(..)) => &NAME_LOCATION,
        AttributeKind::Location(LocationKind::CallSite(..)) => &CALL_LOCATION,
        AttributeKind::Location(LocationKind::Fused(..)) => &FUSED_LOCATION,
        AttributeKind::Opaque(..) => &OPAQUE_ATTRIBUTE,
        AttributeKind::Enum(value) => return value.base(),
        AttributeKind::Dialect(value) => return value.0.base(),
    })
}

pub(super) fn attribute_parameters(kind: &AttributeKind) -> Vec<Attribute> {
    match kind {
        AttributeKind::Unit | AttributeKind::AffineMap(_) | AttributeKind::IntegerSet(_) => {
            Vec::new()
        }
        AttributeKind::Integer(value, ty) => reflect![value, ty],
        AttributeKind::Float(value) => reflect![value, &Type::float(value.format())],
        AttributeKind::String(bytes, ty) => reflect![&Attribute::string(bytes.clone()), ty],
        AttributeKind::Type(ty) | AttributeKind::DenseResource(_, ty) => reflect![ty],
        AttributeKind::Array(elements) => reflect![elements],
        AttributeKind::Dictionary(entries) => {
            let (names, values): (Vec<_>, Vec<_>) = entries.iter().copied().unzip();
            reflect![&names, &values]
        }
        AttributeKind::SymbolRef(names) => reflect![names],
        AttributeKind::Strided(layout) => reflect![&layout.strides, &layout.offset],
        AttributeKind::DenseArray(DenseArray::Bool(_)) => reflect![&Type::I1],
        AttributeKind::DenseArray(DenseArray::I32(_)) => reflect![&Type::I32],
        AttributeKind::DenseArray(DenseArray::I64(_)) => reflect![&Type::I64],
        AttributeKind::DenseArray(DenseArray::Other(element, _)) => reflect![element],
        AttributeKind::Dense(dense) => reflect![&dense.ty()],
        AttributeKind::DenseStrings(dense) => reflect![&dense.ty()],
        AttributeKind::Sparse(sparse) => reflect![&sparse.ty()],
        AttributeKind::Distinct(distinct) => reflect![&distinct.referenced()],
        AttributeKind::Location(location) => match location {
            LocationKind::Unknown => Vec::new(),
            LocationKind::File { file, .. } => reflect![file],
            LocationKind::Name(name, child) => reflect![name, child],
            LocationKind::CallSite(callee, caller) => reflect![callee, caller],
            LocationKind::Fused(locations, metadata) => reflect![locations, metadata],
        },
        AttributeKind::Opaque(dialect, ..) => reflect![dialect],
        AttributeKind::Enum(value) => vec![value.cases()],
        AttributeKind::Dialect(value) => value.0.parameters(),
    }
}
