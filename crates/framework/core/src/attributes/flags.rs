//! Sets of flags.

use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::{BitAnd, BitOr, Sub};

use super::enums::Enumeration;
use crate::{Attribute, ConstraintTree, Parameter, Parser, Printer, Property, Result};

/// An enumeration that is declared with `#[attr(flags)]`.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an enumeration of flags",
    note = "derive `EnumAttribute` for it, with `#[attr(name = \"dialect.name\", flags)]`"
)]
pub trait FlagEnumeration: Enumeration {}

/// A set of the cases of `E`, which derives `EnumAttribute` with `#[attr(flags)]`.
///
/// Sets and single cases combine with `|` (union), `&` (intersection) and `-` (difference).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Flags<E>(pub(crate) u64, PhantomData<E>);

impl<E: FlagEnumeration> Flags<E> {
    /// The empty set.
    pub const NONE: Self = Self::from_bits(0);

    /// The set of every case.
    pub const ALL: Self = Self::from_bits(u64::MAX >> (64 - E::CASES.len()));

    pub(crate) const fn from_bits(bits: u64) -> Self {
        Self(bits, PhantomData)
    }

    /// Whether this set has a case, or every case of another set.
    pub fn contains(self, flags: impl Into<Self>) -> bool {
        (flags.into() - self).is_empty()
    }

    /// Whether this set has no case.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl<E: FlagEnumeration> Default for Flags<E> {
    fn default() -> Self {
        Self::NONE
    }
}

impl<E: FlagEnumeration> From<E> for Flags<E> {
    fn from(case: E) -> Self {
        Self::from_bits(1 << case.position())
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident |$a:ident, $b:ident| $bits:expr;)*) => {$(
        impl<E: FlagEnumeration, Other: Into<Self>> $operator<Other> for Flags<E> {
            type Output = Self;

            fn $method(self, other: Other) -> Self {
                let combine = |$a: u64, $b: u64| $bits;
                Self::from_bits(combine(self.0, other.into().0))
            }
        }
    )*};
}

operators! {
    BitOr bitor |a, b| a | b;
    BitAnd bitand |a, b| a & b;
    Sub sub |a, b| a & !b;
}

impl<E: FlagEnumeration> From<Flags<E>> for Attribute {
    fn from(flags: Flags<E>) -> Self {
        E::table().encode(flags.0)
    }
}

impl<E: FlagEnumeration> Property for Flags<E> {
    type Value<'a> = Self;

    fn describe() -> String {
        E::table().describe()
    }

    fn enumeration() -> Option<&'static super::EnumInfo> {
        Some(E::table())
    }

    fn tree() -> ConstraintTree {
        E::table().tree()
    }

    fn decode(attribute: Attribute) -> Option<Self> {
        E::table().decode(attribute).map(Self::from_bits)
    }

    fn encode(flags: Self) -> Attribute {
        flags.into()
    }

    fn is_next(parser: &Parser) -> bool {
        E::table().is_at_property(parser)
    }

    fn parse(parser: &mut Parser) -> Result<Attribute> {
        E::table().parse_property(parser)
    }

    fn print(printer: &mut Printer, attribute: Attribute) {
        E::table().print_property(printer, attribute);
    }
}

impl<E: FlagEnumeration> fmt::Display for Flags<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        E::table().display(f, self.0)
    }
}

impl<E: FlagEnumeration> fmt::Debug for Flags<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<E: FlagEnumeration + Send + Sync> Parameter for Flags<E> {
    fn is_next(parser: &Parser) -> bool {
        E::table().is_at_case(parser)
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        E::table().parse_cases(parser).map(Self::from_bits)
    }

    fn print(&self, printer: &mut Printer) {
        E::table().print_cases(printer, self.0);
    }

    fn key(&self) -> impl Eq + Hash {
        self.0
    }

    fn to_attribute(&self) -> Attribute {
        (*self).into()
    }

    fn from_attribute(attribute: Attribute) -> Option<Self> {
        Self::decode(attribute)
    }

    fn constraint() -> ConstraintTree {
        E::table().tree()
    }

    fn has_commas() -> bool {
        let flags = E::table().flags.as_ref();
        flags.is_some_and(|flags| flags.separator.contains(','))
    }

    fn absent() -> Option<Self> {
        Some(Self::NONE)
    }
}
