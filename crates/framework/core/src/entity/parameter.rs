//! The fields of a dialect's types and attributes.

use std::hash::{Hash, Hasher};

use super::Entity;
use crate::{
    AffineMap, Attribute, ConstraintTree, DenseElements, Diagnostic, Float, Ident, Int, IntegerSet,
    Parser, Printer, Property, Result, Sort, SymbolPath, Type,
};

/// What a field of a derived type or attribute can hold: its text as `$field` in a format, and the
/// attribute that it reads as among the [parameters](Type::parameters).
///
/// | Field | Text |
/// |---|---|
/// | Any integer, `f32`, `f64`, `bool` | `-3`, `1.5`, `true` |
/// | [`Int`], [`Float`] | `3 : i7`, `1.5 : bf16` |
/// | `String`, [`Ident`] | `"text"`; `name` or `"a name"` |
/// | [`Type`](struct@Type), [`Attribute`](struct@Attribute), [`AffineMap`], [`IntegerSet`], [`DenseElements`] | As anywhere else |
/// | [`SymbolPath`] | `@outer::@inner` |
/// | [`ResourceOf<D>`](crate::ResourceOf) | `weights`, the name of data at the end of the file |
/// | A derived enumeration, [`Flags`](crate::Flags) | `add`; `nsw, nuw` |
/// | `Vec<T>` | `1, 2, 3`, or nothing |
/// | `Option<T>` | The value, or nothing |
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a parameter of a type or attribute",
    label = "not a parameter",
    note = "a parameter is a number, `bool`, `String`, `Ident`, `Type`, `Attribute`, `Int`, `Float`, \
            `AffineMap`, `IntegerSet`, `DenseElements`, `SymbolPath`, an enum that derives \
            `EnumAttribute`, `Flags`, or a `Vec` or `Option` of one"
)]
pub trait Parameter: Clone + Send + Sync + 'static {
    /// Whether the next token starts a value.
    fn is_next(parser: &Parser) -> bool;

    /// Takes a value.
    fn parse(parser: &mut Parser) -> Result<Self>;

    /// Writes what [`parse`](Self::parse) takes.
    fn print(&self, printer: &mut Printer);

    /// What tells values apart: mostly `self`, but the bits of a float. It must not make a type or
    /// an attribute.
    fn key(&self) -> impl Eq + Hash;

    /// The attribute that it reads as.
    fn to_attribute(&self) -> Attribute;

    /// The value that reads as `attribute`, if there is one.
    fn from_attribute(attribute: Attribute) -> Option<Self>;

    /// The attributes that [`from_attribute`](Self::from_attribute) takes.
    fn constraint() -> ConstraintTree;

    /// A copy in which `children` has mapped each type and attribute that [`print`](Self::print)
    /// writes, in order. Aliases depend on it too. `None` if it cannot hold what they have become.
    fn map_children(&self, _children: &mut Children) -> Option<Self> {
        Some(self.clone())
    }

    /// Whether the text can have commas outside brackets. Among other values it is then put in `[`
    /// `]`.
    fn has_commas() -> bool {
        false
    }

    /// The value that text may leave out.
    #[doc(hidden)]
    fn absent() -> Option<Self> {
        None
    }
}

/// Maps the types and attributes inside a [`Parameter`].
pub struct Children<'a>(pub(crate) &'a mut dyn FnMut(Entity) -> Entity);

impl Children<'_> {
    /// What `ty` becomes, unless that is no type.
    pub fn ty(&mut self, ty: Type) -> Option<Type> {
        self.0(ty.into()).as_type()
    }

    /// What `attribute` becomes.
    pub fn attribute(&mut self, attribute: Attribute) -> Attribute {
        self.0(attribute.into()).to_attribute()
    }
}

fn is_at_enclosed<T: Parameter>(parser: &Parser) -> bool {
    if T::has_commas() {
        parser.is_at("[")
    } else {
        T::is_next(parser)
    }
}

/// Takes a value that a comma may follow.
pub(super) fn parse_enclosed<T: Parameter>(parser: &mut Parser) -> Result<T> {
    if !T::has_commas() {
        return T::parse(parser);
    }
    parser.expect("[")?;
    let value = T::parse(parser)?;
    parser.expect("]").map(|()| value)
}

/// Writes a value that a comma may follow.
pub(super) fn print_enclosed<T: Parameter>(printer: &mut Printer, value: &T) {
    if !T::has_commas() {
        return value.print(printer);
    }
    printer.text("[");
    value.print(printer);
    printer.text("]");
}

/// The parameter that `attribute` is. It was read at `location`.
fn narrow<T: Parameter>(attribute: Attribute, location: crate::Location) -> Result<T> {
    T::from_attribute(attribute).ok_or_else(|| {
        Diagnostic::error(location, format_args!("this must be {}", T::constraint()))
    })
}

/// Integers read as an `i64`, which is what a bare number means as an attribute. One that does not
/// fit keeps its bits.
macro_rules! integers {
    ($($ty:ty),*) => {$(
        impl Parameter for $ty {
            fn is_next(parser: &Parser) -> bool {
                parser.is_at_number()
            }

            fn parse(parser: &mut Parser) -> Result<Self> {
                parser.integer()
            }

            fn print(&self, printer: &mut Printer) {
                write!(printer, "{self}");
            }

            fn key(&self) -> impl Eq + Hash {
                self
            }

            fn to_attribute(&self) -> Attribute {
                i64::encode(*self as i64)
            }

            fn from_attribute(attribute: Attribute) -> Option<Self> {
                let bits = i64::decode(attribute)?;
                (bits as Self as i64 == bits).then_some(bits as Self)
            }

            fn constraint() -> ConstraintTree {
                let any_i64 = <i64 as Property>::tree();
                if Self::BITS == 64 {
                    return any_i64;
                }
                let words = format!("an i64 from {} to {}", Self::MIN, Self::MAX);
                any_i64.narrowed_attribute(words, |it| Self::from_attribute(it).is_some())
            }
        }
    )*};
}

integers!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

/// Floats read as an `f64`, for the same reason.
macro_rules! floats {
    ($($ty:ty),*) => {$(
        impl Parameter for $ty {
            fn is_next(parser: &Parser) -> bool {
                parser.is_at_number()
            }

            fn parse(parser: &mut Parser) -> Result<Self> {
                let location = parser.location();
                let attribute = <Self as Property>::parse(parser)?;
                Self::decode(attribute)
                    .ok_or_else(|| Diagnostic::error(location, "this must be a float"))
            }

            fn print(&self, printer: &mut Printer) {
                printer.untyped_attribute(Self::encode(*self));
            }

            fn key(&self) -> impl Eq + Hash {
                self.to_bits()
            }

            fn to_attribute(&self) -> Attribute {
                f64::encode(f64::from(*self))
            }

            fn from_attribute(attribute: Attribute) -> Option<Self> {
                f64::decode(attribute).map(|value| value as Self)
            }

            fn constraint() -> ConstraintTree {
                <f64 as Property>::tree()
            }
        }
    )*};
}

floats!(f32, f64);

/// Parameters that are written as the attribute of the [`Property`] of the same name. `$owned`
/// turns that property's value into the parameter, and `$borrowed` does the reverse.
macro_rules! written_as_attributes {
    ($($ty:ty: |$parser:ident| $is_next:expr, $owned:expr, $borrowed:expr, is_child = $is_child:literal;)*) => {$(
        impl Parameter for $ty {
            fn is_next($parser: &Parser) -> bool {
                $is_next
            }

            fn parse(parser: &mut Parser) -> Result<Self> {
                let location = parser.location();
                narrow(parser.attribute()?, location)
            }

            fn print(&self, printer: &mut Printer) {
                printer.attribute(self.to_attribute());
            }

            fn key(&self) -> impl Eq + Hash {
                self
            }

            fn to_attribute(&self) -> Attribute {
                Self::encode($borrowed(self))
            }

            fn from_attribute(attribute: Attribute) -> Option<Self> {
                Self::decode(attribute).map($owned)
            }

            fn constraint() -> ConstraintTree {
                <Self as Property>::tree().named(Self::describe())
            }

            fn map_children(&self, children: &mut Children) -> Option<Self> {
                if $is_child {
                    Self::from_attribute(children.attribute(self.to_attribute()))
                } else {
                    Some(Clone::clone(self))
                }
            }
        }
    )*};
}

fn same<T>(value: T) -> T {
    value
}

written_as_attributes! {
    Int: |parser| parser.is_at_number() || <bool as Parameter>::is_next(parser), same, Clone::clone, is_child = false;
    Float: |parser| parser.is_at_number(), same, Clone::clone, is_child = false;
    Attribute: |parser| parser.is_at_attribute(), same, Clone::clone, is_child = true;
    SymbolPath: |parser| parser.is_at("@"), same, Clone::clone, is_child = true;
    AffineMap: |parser| parser.is_at("affine_map") || parser.is_at("#"), Clone::clone, same, is_child = true;
    IntegerSet: |parser| parser.is_at("affine_set") || parser.is_at("#"), Clone::clone, same, is_child = true;
    DenseElements: |parser| parser.is_at("dense") || parser.is_at("#"), same, Clone::clone, is_child = true;
}

impl Parameter for bool {
    fn is_next(parser: &Parser) -> bool {
        parser.is_at("true") || parser.is_at("false")
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        if parser.eat("true") {
            Ok(true)
        } else if parser.eat("false") {
            Ok(false)
        } else {
            Err(parser.expected("true or false"))
        }
    }

    fn print(&self, printer: &mut Printer) {
        write!(printer, "{self}");
    }

    fn key(&self) -> impl Eq + Hash {
        self
    }

    fn to_attribute(&self) -> Attribute {
        Self::encode(*self)
    }

    fn from_attribute(attribute: Attribute) -> Option<Self> {
        Self::decode(attribute)
    }

    fn constraint() -> ConstraintTree {
        <Self as Property>::tree().named(Self::describe())
    }
}

impl Parameter for String {
    fn is_next(parser: &Parser) -> bool {
        parser.is_at_string()
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        parser.string().map(String::from)
    }

    fn print(&self, printer: &mut Printer) {
        printer.string(self);
    }

    fn key(&self) -> impl Eq + Hash {
        self
    }

    fn to_attribute(&self) -> Attribute {
        Attribute::string(self.as_str())
    }

    fn from_attribute(attribute: Attribute) -> Option<Self> {
        attribute.as_str().map(String::from)
    }

    fn constraint() -> ConstraintTree {
        str::tree()
    }
}

impl Parameter for Ident {
    fn is_next(parser: &Parser) -> bool {
        parser.is_at_string() || parser.peek_keyword().is_some()
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        parser.name()
    }

    fn print(&self, printer: &mut Printer) {
        printer.name(self.as_str());
    }

    fn key(&self) -> impl Eq + Hash {
        self
    }

    fn to_attribute(&self) -> Attribute {
        Attribute::string(self.as_str())
    }

    fn from_attribute(attribute: Attribute) -> Option<Self> {
        attribute.as_str().map(Ident::new)
    }

    fn constraint() -> ConstraintTree {
        str::tree()
    }
}

impl Parameter for Type {
    fn is_next(parser: &Parser) -> bool {
        parser.is_at_type()
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        parser.ty()
    }

    fn print(&self, printer: &mut Printer) {
        printer.ty(*self);
    }

    fn key(&self) -> impl Eq + Hash {
        self
    }

    fn to_attribute(&self) -> Attribute {
        (*self).into()
    }

    fn from_attribute(attribute: Attribute) -> Option<Self> {
        attribute.as_type()
    }

    fn constraint() -> ConstraintTree {
        ConstraintTree::Base(Sort::Attribute, "builtin.type").named("a type")
    }

    fn map_children(&self, children: &mut Children) -> Option<Self> {
        children.ty(*self)
    }
}

/// The key of a list, which compares and hashes the keys of its elements in place.
struct Keys<'a, T>(&'a [T]);

impl<T: Parameter> PartialEq for Keys<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().map(T::key).eq(other.0.iter().map(T::key))
    }
}

impl<T: Parameter> Eq for Keys<'_, T> {}

impl<T: Parameter> Hash for Keys<'_, T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.len().hash(state);
        self.0.iter().for_each(|element| element.key().hash(state));
    }
}

impl<T: Parameter> Parameter for Vec<T> {
    fn is_next(parser: &Parser) -> bool {
        is_at_enclosed::<T>(parser)
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        if Self::is_next(parser) {
            parser.separated(parse_enclosed)
        } else {
            Ok(Vec::new())
        }
    }

    fn print(&self, printer: &mut Printer) {
        printer.separated(self, print_enclosed);
    }

    fn key(&self) -> impl Eq + Hash {
        Keys(self)
    }

    fn to_attribute(&self) -> Attribute {
        Attribute::array(self.iter().map(T::to_attribute))
    }

    fn from_attribute(attribute: Attribute) -> Option<Self> {
        let elements = attribute.as_array()?.iter().copied();
        elements.map(T::from_attribute).collect()
    }

    fn constraint() -> ConstraintTree {
        let words = format!("an array in which each item is {}", T::constraint());
        <[Attribute]>::tree().narrowed_attribute(words, |it| Self::from_attribute(it).is_some())
    }

    fn map_children(&self, children: &mut Children) -> Option<Self> {
        self.iter().map(|it| it.map_children(children)).collect()
    }

    fn has_commas() -> bool {
        true
    }

    fn absent() -> Option<Self> {
        Some(Vec::new())
    }
}

impl<T: Parameter> Parameter for Option<T> {
    fn is_next(parser: &Parser) -> bool {
        is_at_enclosed::<T>(parser)
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        Self::is_next(parser)
            .then(|| parse_enclosed(parser))
            .transpose()
    }

    fn print(&self, printer: &mut Printer) {
        self.iter().for_each(|value| print_enclosed(printer, value));
    }

    fn key(&self) -> impl Eq + Hash {
        Keys(self.as_slice())
    }

    fn to_attribute(&self) -> Attribute {
        Attribute::array(self.iter().map(T::to_attribute))
    }

    fn from_attribute(attribute: Attribute) -> Option<Self> {
        match attribute.as_array()? {
            [] => Some(None),
            [only] => T::from_attribute(*only).map(Some),
            _ => None,
        }
    }

    fn constraint() -> ConstraintTree {
        let words = format!("an array that is empty or holds {}", T::constraint());
        <[Attribute]>::tree().narrowed_attribute(words, |it| Self::from_attribute(it).is_some())
    }

    fn map_children(&self, children: &mut Children) -> Option<Self> {
        match self {
            Some(value) => value.map_children(children).map(Some),
            None => Some(None),
        }
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}
