//! The attributes that belong to an op, as Rust values.

use std::marker::PhantomData;

use crate::{
    AffineMap, Attribute, AttributeKind, ConstraintTree, DenseArray, DenseElements, Float,
    FloatFormat, Ident, Int, IntegerSet, Parser, Printer, Result, Signedness, Sort, SymbolPath,
    Type, TypeConstraint, TypeKind,
};

/// A class of attributes, and the Rust value that an op's field shows for one.
///
/// | Class | Attribute |
/// |---|---|
/// | `bool`, `i8` to `i64`, `u8` to `u64`, `f32`, `f64` | `true`, `1 : i8`, `1 : ui8`, `1.5 : f32` |
/// | [`Int`], [`Float`] | A signless integer or a float of any width |
/// | `str` or `String`, [`Ident`], `[u8]` | `"text"` |
/// | `[bool]`, `[i32]`, `[i64]` | `array<i32: 1, 2>` |
/// | `Vec<P>`, `[Attribute]` | `[1, 2]` |
/// | [`SymbolRef`], [`SymbolPath`] | `@name`, `@outer::@inner` |
/// | [`Type`](struct@Type), [`Attribute`](struct@Attribute), [`AffineMap`], [`IntegerSet`], [`DenseElements`] | As anywhere else |
/// | What derives `Attribute` or `EnumAttribute`, and [`Flags`](crate::Flags) | As it is declared |
///
/// The markers of this module are classes too.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a property of an op",
    label = "not a property",
    note = "a property is a number, `bool`, `str`, `Ident`, `Type`, `Attribute`, `Int`, `Float`, \
            `AffineMap`, `IntegerSet`, `DenseElements`, `SymbolRef`, `SymbolPath`, `[i32]`, \
            `[i64]`, what derives `Attribute` or `EnumAttribute`, `Flags`, or a `Vec` of one"
)]
pub trait Property {
    /// What a field holds, and a builder takes.
    type Value<'a>;

    /// Whether the [tree](Self::tree) has a variable.
    const HAS_VARIABLES: bool = false;

    /// The class in words, to follow "must be".
    fn describe() -> String;

    /// Its cases, if it is an enumeration or a set of flags.
    #[doc(hidden)]
    fn enumeration() -> Option<&'static crate::attributes::EnumInfo> {
        None
    }

    /// The attributes that [`decode`](Self::decode) takes, as data.
    fn tree() -> ConstraintTree {
        ConstraintTree::Any.narrowed_attribute(Self::describe(), |it| Self::decode(it).is_some())
    }

    /// The value of `attribute`, unless it is outside the class.
    fn decode(attribute: Attribute) -> Option<Self::Value<'static>>;

    /// The attribute for `value`.
    fn encode(value: Self::Value<'_>) -> Attribute;

    /// Whether the next token starts the text that [`parse`](Self::parse) takes.
    fn is_next(parser: &Parser) -> bool {
        parser.is_at_attribute()
    }

    /// Reads `$name` in a format, where text may leave out what the class implies.
    fn parse(parser: &mut Parser) -> Result<Attribute> {
        parser.attribute()
    }

    /// Writes `$name` in a format.
    fn print(printer: &mut Printer, attribute: Attribute) {
        printer.attribute(attribute);
    }
}

/// Declares a property of class `P`. The field holds [`Property::Value`].
pub type Prop<P> = <P as Property>::Value<'static>;

/// Declares a property that is either `unit` or absent.
pub type Flag = bool;

/// The class of a [`Flag`].
#[doc(hidden)]
pub struct Unit;

/// An `index` constant, as an `i64`.
pub struct IndexValue;

/// An attribute that has a type, such as `1 : i32`.
pub struct TypedAttribute;

/// The name that an op defines: a string, written `@name`.
pub struct SymbolName;

/// A reference `@name` to a symbol of the nearest table.
pub struct SymbolRef;

/// An array of dictionaries, one for each argument or result.
pub struct Dictionaries;

/// A type attribute whose type is in `C`.
pub struct TypeOf<C>(PhantomData<C>);

macro_rules! properties {
    ($($class:ty => $value:ty, $words:literal, $tree:expr, |$a:ident| $decode:expr, |$v:pat_param| $encode:expr
        $(, { $($items:tt)* })?;)*) => {$(
        impl Property for $class {
            type Value<'a> = $value;

            fn describe() -> String {
                $words.to_owned()
            }

            fn tree() -> ConstraintTree {
                $tree.named($words)
            }

            #[inline]
            fn decode($a: Attribute) -> Option<Self::Value<'static>> {
                $decode
            }

            fn encode($v: Self::Value<'_>) -> Attribute {
                $encode
            }

            $($($items)*)?
        }
    )*};
}

macro_rules! untyped_text {
    ($ty:expr) => {
        fn parse(parser: &mut Parser) -> Result<Attribute> {
            parser.attribute_of_type($ty)
        }

        fn print(printer: &mut Printer, attribute: Attribute) {
            printer.untyped_attribute(attribute);
        }
    };
}

macro_rules! string_text {
    () => {
        fn is_next(parser: &Parser) -> bool {
            <[u8]>::is_next(parser)
        }

        fn parse(parser: &mut Parser) -> Result<Attribute> {
            <[u8]>::parse(parser)
        }

        fn print(printer: &mut Printer, attribute: Attribute) {
            <[u8]>::print(printer, attribute);
        }
    };
}

macro_rules! list_text {
    (|$parser:ident| $element:expr) => {
        fn is_next(parser: &Parser) -> bool {
            parser.is_at("[")
        }

        fn parse(parser: &mut Parser) -> Result<Attribute> {
            if !parser.is_at("[") {
                return parser.attribute();
            }
            Ok(Self::encode(&parser.list("[", "]", |$parser| $element)?))
        }

        fn print(printer: &mut Printer, attribute: Attribute) {
            let elements = Self::decode(attribute).unwrap_or_default();
            printer.list("[", "]", elements, |printer, element| {
                write!(printer, "{element}")
            });
        }
    };
}

fn scalar(attribute: Attribute, ty: Type) -> Option<i64> {
    if let Some((value, actual)) = attribute.integer_at_hand() {
        return (actual == ty).then_some(value);
    }
    match &*attribute.kind() {
        AttributeKind::Integer(value, actual) if *actual == ty => value.to_i64(),
        _ => None,
    }
}

fn unsigned(width: u32) -> Type {
    Type::new(TypeKind::Integer(width, Signedness::Unsigned))
}

/// The value of an unsigned integer of this width.
fn natural(attribute: Attribute, width: u32) -> Option<u64> {
    let (value, ty) = integer(attribute)?;
    let is_unsigned = *ty.kind() == TypeKind::Integer(width, Signedness::Unsigned);
    value.to_u64().filter(|_| is_unsigned)
}

fn encode_natural(value: u64, width: u32) -> Attribute {
    Attribute::int(unsigned(width), Int::from_u64(width, value))
}

fn integer(attribute: Attribute) -> Option<(Int, Type)> {
    match &*attribute.kind() {
        AttributeKind::Integer(value, ty) => Some((value.clone(), *ty)),
        _ => None,
    }
}

fn float(attribute: Attribute) -> Option<Float> {
    match &*attribute.kind() {
        AttributeKind::Float(value) => Some(*value),
        _ => None,
    }
}

fn float_bits(attribute: Attribute, format: FloatFormat) -> Option<u128> {
    let value = float(attribute).filter(|value| value.format() == format)?;
    Some(value.to_bits())
}

fn base(name: &'static str) -> ConstraintTree {
    ConstraintTree::Base(Sort::Attribute, name)
}

/// The attributes of the builtin `base` whose `parameter` is `ty`.
fn with_type(base: &str, parameter: &str, ty: Type) -> ConstraintTree {
    ConstraintTree::builtin(Sort::Attribute, base, parameter, ConstraintTree::is(ty))
}

fn integers_of(ty: Type) -> ConstraintTree {
    with_type("builtin.integer", "ty", ty)
}

/// The attributes of the base `name` that are of class `P`.
fn within<P: Property + ?Sized>(name: &'static str) -> ConstraintTree {
    base(name).narrowed_attribute(P::describe(), |it| P::decode(it).is_some())
}

properties! {
    Attribute => Attribute, "an attribute", ConstraintTree::Any,
        |a| Some(a), |v| v;
    TypedAttribute => Attribute, "an attribute with a type", ConstraintTree::Any.narrowed_attribute(Self::describe(), |it| it.ty().is_some()),
        |a| a.ty().map(|_| a), |v| v;
    Unit => (), "unit", ConstraintTree::is(Attribute::unit()),
        |a| crate::require(matches!(&*a.kind(), AttributeKind::Unit)), |()| Attribute::unit();
    bool => bool, "true or false", ConstraintTree::AnyOf([true, false].map(|it| ConstraintTree::is(Attribute::bool(it))).into()),
        |a| Some(scalar(a, Type::I1)? != 0), |v| Attribute::bool(v);
    i32 => i32, "an i32", integers_of(Type::I32),
        |a| Some(scalar(a, Type::I32)? as i32), |v| Attribute::integer(Type::I32, v.into()),
        { untyped_text!(Type::I32); };
    i64 => i64, "an i64", integers_of(Type::I64),
        |a| scalar(a, Type::I64), |v| Attribute::integer(Type::I64, v),
        { untyped_text!(Type::I64); };
    i8 => i8, "an i8", integers_of(Type::I8),
        |a| Some(scalar(a, Type::I8)? as i8), |v| Attribute::integer(Type::I8, v.into()),
        { untyped_text!(Type::I8); };
    i16 => i16, "an i16", integers_of(Type::I16),
        |a| Some(scalar(a, Type::I16)? as i16), |v| Attribute::integer(Type::I16, v.into()),
        { untyped_text!(Type::I16); };
    u8 => u8, "a ui8", integers_of(unsigned(8)),
        |a| natural(a, 8)?.try_into().ok(), |v| encode_natural(v.into(), 8),
        { untyped_text!(unsigned(8)); };
    u16 => u16, "a ui16", integers_of(unsigned(16)),
        |a| natural(a, 16)?.try_into().ok(), |v| encode_natural(v.into(), 16),
        { untyped_text!(unsigned(16)); };
    u32 => u32, "a ui32", integers_of(unsigned(32)),
        |a| natural(a, 32)?.try_into().ok(), |v| encode_natural(v.into(), 32),
        { untyped_text!(unsigned(32)); };
    u64 => u64, "a ui64", integers_of(unsigned(64)),
        |a| natural(a, 64), |v| encode_natural(v, 64),
        { untyped_text!(unsigned(64)); };
    f32 => f32, "an f32", with_type("builtin.float", "ty", Type::F32),
        |a| Some(f32::from_bits(float_bits(a, FloatFormat::F32)? as u32)), |v| Float::from(v).into(),
        { untyped_text!(Type::F32); };
    f64 => f64, "an f64", with_type("builtin.float", "ty", Type::F64),
        |a| Some(f64::from_bits(float_bits(a, FloatFormat::F64)? as u64)), |v| Float::from(v).into(),
        { untyped_text!(Type::F64); };
    Int => Int, "a signless integer constant", within::<Self>("builtin.integer"),
        |a| integer(a).filter(|(_, ty)| ty.is_signless_integer()).map(|(value, _)| value),
        |v| Attribute::int(Type::integer(v.width()), v);
    Float => Float, "a float constant", base("builtin.float"),
        |a| float(a), |v| v.into();
    DenseElements => DenseElements, "a dense<...> of numbers", base("builtin.dense_int_or_fp_elements"),
        |a| a.as_dense(), |v| v.into();
    Type => Type, "a type", base("builtin.type"),
        |a| a.as_type(), |v| v.into();
    IndexValue => i64, "an index", integers_of(Type::INDEX),
        |a| scalar(a, Type::INDEX), |v| Attribute::index(v),
        { untyped_text!(Type::INDEX); };
    AffineMap => &'a AffineMap, "an affine map", base("builtin.affine_map"),
        |a| a.as_affine_map(), |v| v.clone().into();
    IntegerSet => &'a IntegerSet, "an integer set", base("builtin.integer_set"),
        |a| a.as_integer_set(), |v| v.clone().into();
    [Attribute] => &'a [Attribute], "an array", base("builtin.array"),
        |a| a.as_array(), |v| Attribute::array(v.iter().copied());
    Dictionaries => &'a [Attribute], "an array of dictionaries", within::<Self>("builtin.array"),
        |a| a.as_array().filter(|all| all.iter().all(|element| element.as_dictionary().is_some())),
        |v| Attribute::array(v.iter().copied());
    [bool] => &'a [bool], "an array<i1>", with_type("builtin.dense_array", "element", Type::I1),
        |a| if let DenseArray::Bool(elements) = a.as_dense_array()? { Some(elements) } else { None },
        |v| DenseArray::Bool(v.to_vec()).into(),
        { list_text!(|parser| if parser.eat("true") { Ok(true) } else { parser.expect("false").map(|()| false) }); };
    [i32] => &'a [i32], "an array<i32>", with_type("builtin.dense_array", "element", Type::I32),
        |a| if let DenseArray::I32(elements) = a.as_dense_array()? { Some(elements) } else { None },
        |v| DenseArray::I32(v.to_vec()).into(),
        { list_text!(|parser| parser.integer()); };
    [i64] => &'a [i64], "an array<i64>", with_type("builtin.dense_array", "element", Type::I64),
        |a| if let DenseArray::I64(elements) = a.as_dense_array()? { Some(elements) } else { None },
        |v| DenseArray::I64(v.to_vec()).into(),
        { list_text!(|parser| parser.integer()); };
    [u8] => &'a [u8], "a string", base("builtin.string"),
        |a| a.as_bytes(), |v| Attribute::string(v), {
        fn is_next(parser: &Parser) -> bool {
            parser.is_at_string()
        }

        fn parse(parser: &mut Parser) -> Result<Attribute> {
            if parser.is_at("#") { parser.attribute() } else { Ok(Attribute::string(parser.bytes()?)) }
        }

        fn print(printer: &mut Printer, attribute: Attribute) {
            printer.untyped_attribute(attribute);
        }
    };
    str => &'a str, "a UTF-8 string", within::<Self>("builtin.string"),
        |a| a.as_str(), |v| Attribute::string(v), { string_text!(); };
    String => &'a str, "a UTF-8 string", str::tree(),
        |a| a.as_str(), |v| Attribute::string(v), { string_text!(); };
    Ident => Ident, "a UTF-8 string", str::tree(),
        |a| a.as_name().or_else(|| a.as_str().map(Ident::new)), |v| Attribute::string(v.as_str()), { string_text!(); };
    SymbolPath => SymbolPath, "a symbol such as @name or @outer::@inner", base("builtin.symbol_ref"),
        |a| SymbolPath::of(a), |v| v.into(), {
        fn is_next(parser: &Parser) -> bool {
            parser.is_at("@")
        }
    };
    SymbolName => &'a str, "a UTF-8 string", within::<Self>("builtin.string"),
        |a| a.as_str(), |v| Attribute::string(v), {
        fn is_next(parser: &Parser) -> bool {
            parser.is_at("@")
        }

        fn parse(parser: &mut Parser) -> Result<Attribute> {
            Ok(Attribute::string(parser.symbol_name()?.as_str()))
        }

        fn print(printer: &mut Printer, attribute: Attribute) {
            printer.symbol_name(attribute.as_str().unwrap_or_default());
        }
    };
    SymbolRef => Ident, "a symbol such as @name", within::<Self>("builtin.symbol_ref"),
        |a| if let [name] = a.as_symbol_ref()? { Some(*name) } else { None },
        |v| Attribute::symbol(v);
}

impl<C: TypeConstraint> Property for TypeOf<C> {
    type Value<'a> = Type;

    const HAS_VARIABLES: bool = C::HAS_VARIABLES;

    fn describe() -> String {
        format!("the type of {}", C::describe())
    }

    fn tree() -> ConstraintTree {
        ConstraintTree::AllOf(vec![base("builtin.type"), C::tree()]).named(Self::describe())
    }

    fn decode(attribute: Attribute) -> Option<Type> {
        attribute.as_type().filter(|&ty| C::admits(ty))
    }

    fn encode(ty: Type) -> Attribute {
        ty.into()
    }
}

impl<P: Property> Property for Vec<P> {
    type Value<'a> = Vec<P::Value<'a>>;

    fn describe() -> String {
        format!("an array in which each item is {}", P::describe())
    }

    fn tree() -> ConstraintTree {
        within::<Self>("builtin.array")
    }

    fn decode(attribute: Attribute) -> Option<Self::Value<'static>> {
        match &*attribute.kind() {
            AttributeKind::Array(items) => items.iter().copied().map(P::decode).collect(),
            _ => None,
        }
    }

    fn encode(items: Self::Value<'_>) -> Attribute {
        Attribute::array(items.into_iter().map(P::encode))
    }

    fn is_next(parser: &Parser) -> bool {
        parser.is_at("[") || parser.is_at("#")
    }

    fn parse(parser: &mut Parser) -> Result<Attribute> {
        if parser.is_at("[") {
            parser.list("[", "]", P::parse).map(Attribute::array)
        } else {
            parser.attribute()
        }
    }

    fn print(printer: &mut Printer, attribute: Attribute) {
        let items = attribute.as_array().unwrap_or_default();
        printer.list("[", "]", items.iter().copied(), P::print);
    }
}
