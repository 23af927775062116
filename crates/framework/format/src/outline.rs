//! What a format needs to know of an op.

use crate::{Error, Result, TypeRule, unknown};

/// What a field is to its op.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    /// Values that it takes.
    Operand,
    /// Values that it gives.
    Output,
    /// An attribute that belongs to it.
    Property,
    /// Regions.
    Region,
    /// Blocks that it branches to.
    Successor,
}

/// How many items a field has.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Arity {
    /// Exactly one.
    One,
    /// None or one.
    Optional,
    /// Any number.
    Many,
}

/// An operand, result, property, region or successor.
#[derive(Clone, Debug)]
pub struct Field {
    /// What follows the `$`.
    pub name: String,
    /// What it is.
    pub role: Role,
    /// How many items it has.
    pub arity: Arity,
    /// Its position in [`Outline::fields`].
    pub position: usize,
    /// Its position among the fields of its role. Results are numbered after operands.
    pub index: u8,
    /// Whether it is a property that has no value, and is only there or not.
    pub is_flag: bool,
    /// Whether text may leave it out.
    pub is_omissible: bool,
    /// The variables in its constraint.
    pub variables: Vec<String>,
    /// Those of them that each member of the constraint binds.
    pub bound_variables: Vec<String>,
}

impl Field {
    pub(crate) fn is_value(&self) -> bool {
        matches!(self.role, Role::Operand | Role::Output)
    }
}

/// The fields of an op, and how their types follow from each other.
#[derive(Debug)]
pub struct Outline {
    /// In the order of the declaration.
    pub fields: Vec<Field>,
    /// What the declaration states.
    pub rules: Vec<TypeRule>,
    /// Whether a function gives the types of all results.
    pub infers_results: bool,
}

impl Outline {
    /// The fields that have this role.
    pub fn of(&self, role: Role) -> impl Iterator<Item = &Field> + Clone {
        self.fields.iter().filter(move |field| field.role == role)
    }

    /// Operands, then results.
    pub(crate) fn values(&self) -> impl Iterator<Item = &Field> + Clone {
        self.of(Role::Operand).chain(self.of(Role::Output))
    }

    pub(crate) fn field(&self, name: &str) -> Result<&Field> {
        let names = || Vec::from_iter(self.fields.iter().map(|field| &field.name));
        let found = self.fields.iter().find(|field| field.name == name);
        found.ok_or_else(|| Error::new(unknown("field", name, &names())))
    }
}
