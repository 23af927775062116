//! The declaration of one operand, result, property or region.

use std::borrow::Cow;

use crate::{
    Attribute, Bindings, ConstraintTree, EffectKind, Entity, Parser, Printer, Property, Result,
    Type, TypeConstraint,
};

/// What the type of a value (`T` is `Type`) or a property must be.
pub enum FieldConstraint<T> {
    Derived {
        tree: fn() -> ConstraintTree,
        /// The tree as straight code, with every variable free.
        admits: fn(T) -> bool,
        has_variables: bool,
    },
    Loaded(&'static ConstraintTree),
}

impl<T: Into<Entity>> FieldConstraint<T> {
    pub fn tree(&self) -> Cow<'static, ConstraintTree> {
        match *self {
            Self::Derived { tree, .. } => Cow::Owned(tree()),
            Self::Loaded(tree) => Cow::Borrowed(tree),
        }
    }

    /// Whether `value` fits, whatever the other fields hold.
    #[inline]
    pub fn admits(&self, value: T) -> bool {
        match self {
            Self::Derived { admits, .. } => admits(value),
            Self::Loaded(tree) => tree.admits(value, &mut Bindings::default()),
        }
    }

    pub(super) fn has_variables(&self) -> bool {
        matches!(
            self,
            Self::Derived {
                has_variables: true,
                ..
            }
        )
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arity {
    One,
    Optional,
    Many,
}

pub struct ValueField {
    pub name: &'static str,
    pub arity: Arity,
    pub constraint: FieldConstraint<Type>,
    /// The only member of the constraint, as straight code.
    pub exact: fn() -> Option<Type>,
    pub effects: &'static [EffectKind],
    /// What the printer calls a result.
    pub printed_as: Option<&'static str>,
}

impl ValueField {
    pub const fn new<C: TypeConstraint>(
        name: &'static str,
        arity: Arity,
        effects: &'static [EffectKind],
        printed_as: Option<&'static str>,
    ) -> Self {
        Self {
            name,
            arity,
            constraint: FieldConstraint::Derived {
                tree: C::tree,
                admits: C::admits,
                has_variables: C::HAS_VARIABLES,
            },
            exact: C::exact,
            effects,
            printed_as,
        }
    }

    pub fn loaded(name: &'static str, arity: Arity, tree: &'static ConstraintTree) -> Self {
        Self {
            name,
            arity,
            constraint: FieldConstraint::Loaded(tree),
            exact: || None,
            effects: &[],
            printed_as: None,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Presence {
    Required,
    Optional,
    /// A missing one is filled in with this.
    Default(fn() -> Attribute),
    /// A missing one reads as this, and stays missing.
    Implied(fn() -> Attribute),
}

/// How bytecode stores a property, where it has to agree with an op that MLIR declares otherwise.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stored {
    /// As an attribute that cannot be missing, although the field has a default.
    Required,
    /// After the attributes, as the number in its `i32`.
    Number,
    /// After the attributes, as a byte that says whether it is `unit`.
    Flag,
}

/// Gives the attribute that a class makes for the value of another.
type Normalize = fn(Attribute) -> Option<Attribute>;

pub struct PropertyField {
    pub name: &'static str,
    pub presence: Presence,
    pub stored: Option<(Stored, Normalize)>,
    pub constraint: FieldConstraint<Attribute>,
    pub enumeration: fn() -> Option<&'static crate::attributes::EnumInfo>,
    pub is_next: fn(&Parser) -> bool,
    pub parse: fn(&mut Parser) -> Result<Attribute>,
    pub print: fn(&mut Printer, Attribute),
}

impl PropertyField {
    pub const fn new<P: Property + ?Sized>(name: &'static str, presence: Presence) -> Self {
        Self {
            name,
            presence,
            stored: None,
            constraint: FieldConstraint::Derived {
                tree: P::tree,
                admits: |attribute| P::decode(attribute).is_some(),
                has_variables: P::HAS_VARIABLES,
            },
            enumeration: P::enumeration,
            is_next: P::is_next,
            parse: P::parse,
            print: P::print,
        }
    }

    pub const fn stored_as<P: Property + ?Sized>(mut self, form: Stored) -> Self {
        self.stored = Some((form, |attribute| P::decode(attribute).map(P::encode)));
        self
    }

    /// What a slot that holds `stored` reads as.
    #[inline]
    pub fn read(&self, stored: Option<Attribute>) -> Option<Attribute> {
        match (stored, self.presence) {
            (None, Presence::Default(default) | Presence::Implied(default)) => Some(default()),
            _ => stored,
        }
    }

    /// Whether custom syntax leaves `attribute` out.
    pub(crate) fn is_default(&self, attribute: Attribute) -> bool {
        matches!(self.presence, Presence::Default(default) | Presence::Implied(default) if default() == attribute)
    }
}

pub struct RegionField {
    pub name: &'static str,
    pub arity: Arity,
    pub needs_block: bool,
}
