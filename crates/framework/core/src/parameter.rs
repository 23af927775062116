//! The fields of a dialect's types and attributes.

use std::hash::Hash;

use crate::attributes::FlagEnumeration;
use crate::entity::Entity;
use crate::{AffineMap, Attribute, Diagnostic, Flags, Ident, Parser, Printer, Result, Type};

/// What a field of a derived type or attribute can hold, and its text as `$field` in a format.
///
/// | Field | Text |
/// |---|---|
/// | Any integer, `bool` | `-3`, `true` |
/// | `String`, [`Ident`] | `"text"`; `name` or `"a name"` |
/// | [`Type`], [`Attribute`], [`AffineMap`] | As anywhere else |
/// | A derived enumeration, [`Flags`] | `add`; `nsw, nuw` |
/// | `Vec<T>` | `1, 2, 3`, or nothing |
/// | `Option<T>` | The value, or nothing |
pub trait Parameter: Clone + Eq + Hash + Send + Sync + 'static {
    /// Whether the next token starts a value.
    fn is_next(parser: &Parser) -> bool;

    /// Takes a value.
    fn parse(parser: &mut Parser) -> Result<Self>;

    /// Writes what [`parse`](Self::parse) takes.
    fn print(&self, printer: &mut Printer);

    /// Reports each type and attribute that [`print`](Self::print) writes, in order. Aliases depend
    /// on it.
    fn children(&self, _children: &mut Children) {}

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

/// Receives the types and attributes inside a [`Parameter`].
pub struct Children<'a>(pub(crate) &'a mut dyn FnMut(Entity));

impl Children<'_> {
    /// Reports a type.
    pub fn ty(&mut self, ty: Type) {
        self.0(ty.into());
    }

    /// Reports an attribute.
    pub fn attribute(&mut self, attribute: Attribute) {
        self.0(attribute.into());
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
pub(crate) fn parse_enclosed<T: Parameter>(parser: &mut Parser) -> Result<T> {
    if !T::has_commas() {
        return T::parse(parser);
    }
    parser.expect("[")?;
    let value = T::parse(parser)?;
    parser.expect("]").map(|()| value)
}

/// Writes a value that a comma may follow.
pub(crate) fn print_enclosed<T: Parameter>(printer: &mut Printer, value: &T) {
    let (open, close) = if T::has_commas() {
        ("[", "]")
    } else {
        ("", "")
    };
    printer.text(open);
    value.print(printer);
    printer.text(close);
}

macro_rules! parameters {
    ($(
        $($ty:ty),+: |$parser:ident| $is_next:expr, $parse:expr, |$value:ident, $printer:ident| $print:expr,
        |$children:pat_param| $report:expr;
    )*) => {$($(
        impl Parameter for $ty {
            fn is_next($parser: &Parser) -> bool {
                $is_next
            }

            fn parse($parser: &mut Parser) -> Result<Self> {
                $parse
            }

            fn print(&$value, $printer: &mut Printer) {
                $print;
            }

            fn children(&$value, $children: &mut Children) {
                $report
            }
        }
    )+)*};
}

parameters! {
    i8, i16, i32, i64, isize, u8, u16, u32, u64, usize:
        |parser| parser.is_at_number(), parser.integer(), |self, printer| write!(printer, "{self}"), |_| {};
    bool: |parser| parser.is_at("true") || parser.is_at("false"), parse_bool(parser),
        |self, printer| write!(printer, "{self}"), |_| {};
    String: |parser| parser.is_at_string(), parser.string().map(String::from),
        |self, printer| printer.string(self), |_| {};
    Ident: |parser| parser.is_at_string() || parser.peek_keyword().is_some(), parser.name(),
        |self, printer| printer.name(self.as_str()), |_| {};
    Type: |parser| parser.is_at_type(), parser.ty(),
        |self, printer| printer.ty(*self), |children| children.ty(*self);
    Attribute: |parser| parser.is_at_attribute(), parser.attribute(),
        |self, printer| printer.attribute(*self), |children| children.attribute(*self);
    AffineMap: |parser| parser.is_at("affine_map") || parser.is_at("#"), parse_map(parser),
        |self, printer| printer.attribute(self.clone().into()), |children| children.attribute(self.clone().into());
}

fn parse_bool(parser: &mut Parser) -> Result<bool> {
    if bool::is_next(parser) {
        Ok(parser.keyword()? == "true")
    } else {
        Err(parser.expected("true or false"))
    }
}

fn parse_map(parser: &mut Parser) -> Result<AffineMap> {
    let location = parser.location();
    let map = parser.attribute()?.as_affine_map().cloned();
    map.ok_or_else(|| Diagnostic::error(location, "this must be an affine map"))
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

    fn children(&self, children: &mut Children) {
        self.iter().for_each(|element| element.children(children));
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

    fn children(&self, children: &mut Children) {
        self.iter().for_each(|value| value.children(children));
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}

impl<E: FlagEnumeration + Eq + Hash + Send + Sync> Parameter for Flags<E> {
    fn is_next(parser: &Parser) -> bool {
        E::table().is_at_case(parser)
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        E::table().parse_cases(parser).map(Self::from_bits)
    }

    fn print(&self, printer: &mut Printer) {
        E::table().print_cases(printer, self.0);
    }

    fn has_commas() -> bool {
        E::table()
            .flags
            .as_ref()
            .is_some_and(|flags| flags.separator.contains(','))
    }

    fn absent() -> Option<Self> {
        Some(Self::NONE)
    }
}
