//! The attributes that belong to an op, as Rust values.

use std::marker::PhantomData;

use crate::{
    AffineMap, Attribute, AttributeKind, DenseArray, Ident, IntegerSet, Parser, Printer, Result,
    Type, TypeConstraint,
};

/// A class of attributes, and the Rust value that an op's field shows for one.
///
/// Every attribute that a dialect derives is one. So are `bool`, `i32`, `i64`, `str`, `[i32]`,
/// `[i64]`, `[bool]`, [`Attribute`], [`AffineMap`], [`IntegerSet`] and the markers of this module.
pub trait Property {
    /// What a field holds, and a builder takes.
    type Value<'a>;

    /// The class in words, to follow "must be".
    fn describe() -> String;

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
    ($($class:ty => $value:ty, $words:literal, |$a:ident| $decode:expr, |$v:pat_param| $encode:expr
        $(, { $($items:tt)* })?;)*) => {$(
        impl Property for $class {
            type Value<'a> = $value;

            fn describe() -> String {
                $words.to_owned()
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
    match attribute.kind() {
        AttributeKind::Integer(value, actual) if *actual == ty => value.to_i64(),
        _ => None,
    }
}

properties! {
    Attribute => Attribute, "an attribute", |a| Some(a), |v| v;
    TypedAttribute => Attribute, "an attribute with a type", |a| a.ty().map(|_| a), |v| v;
    Unit => (), "unit", |a| matches!(a.kind(), AttributeKind::Unit).then_some(()), |()| Attribute::unit();
    bool => bool, "true or false", |a| Some(scalar(a, Type::I1)? != 0), |v| Attribute::bool(v);
    i32 => i32, "an i32", |a| Some(scalar(a, Type::I32)? as i32), |v| Attribute::integer(Type::I32, v.into()),
        { untyped_text!(Type::I32); };
    i64 => i64, "an i64", |a| scalar(a, Type::I64), |v| Attribute::integer(Type::I64, v),
        { untyped_text!(Type::I64); };
    IndexValue => i64, "an index", |a| scalar(a, Type::INDEX), |v| Attribute::index(v),
        { untyped_text!(Type::INDEX); };
    AffineMap => &'a AffineMap, "an affine map", |a| a.as_affine_map(), |v| v.clone().into();
    IntegerSet => &'a IntegerSet, "an integer set", |a| a.as_integer_set(), |v| v.clone().into();
    [Attribute] => &'a [Attribute], "an array", |a| a.as_array(), |v| Attribute::array(v.iter().copied());
    Dictionaries => &'a [Attribute], "an array of dictionaries",
        |a| a.as_array().filter(|all| all.iter().all(|element| element.as_dictionary().is_some())),
        |v| Attribute::array(v.iter().copied());
    [bool] => &'a [bool], "an array<i1>",
        |a| if let DenseArray::Bool(elements) = a.as_dense_array()? { Some(elements) } else { None },
        |v| DenseArray::Bool(v.to_vec()).into(),
        { list_text!(|parser| if parser.eat("true") { Ok(true) } else { parser.expect("false").map(|()| false) }); };
    [i32] => &'a [i32], "an array<i32>",
        |a| if let DenseArray::I32(elements) = a.as_dense_array()? { Some(elements) } else { None },
        |v| DenseArray::I32(v.to_vec()).into(),
        { list_text!(|parser| parser.integer()); };
    [i64] => &'a [i64], "an array<i64>",
        |a| if let DenseArray::I64(elements) = a.as_dense_array()? { Some(elements) } else { None },
        |v| DenseArray::I64(v.to_vec()).into(),
        { list_text!(|parser| parser.integer()); };
    [u8] => &'a [u8], "a string", |a| a.as_bytes(), |v| Attribute::string(v), {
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
    str => &'a str, "a UTF-8 string", |a| a.as_str(), |v| Attribute::string(v), {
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
    SymbolName => &'a str, "a UTF-8 string", |a| a.as_str(), |v| Attribute::string(v), {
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
    SymbolRef => Ident, "a symbol such as @name",
        |a| if let [name] = a.as_symbol_ref()? { Some(*name) } else { None },
        |v| Attribute::symbol(v);
}

impl<C: TypeConstraint> Property for TypeOf<C> {
    type Value<'a> = Type;

    fn describe() -> String {
        format!("the type of {}", C::describe())
    }

    fn decode(attribute: Attribute) -> Option<Type> {
        attribute.as_type().filter(|&ty| C::admits(ty))
    }

    fn encode(ty: Type) -> Attribute {
        ty.into()
    }
}
