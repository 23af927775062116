//! The fields of an op, and the parameters of a type or attribute.

use laminir_core::__private::{
    Arity, FieldConstraint, Presence, PropertyField, RegionConstraint, RegionField, ValueField,
};
use laminir_core::{Attribute, ConstraintTree, Property, Unit};
use laminir_format::{self as format, Outline, Role};

use crate::leak;

/// An operand, result, property, region or successor.
pub struct Field {
    pub(crate) name: &'static str,
    pub(crate) table: Table,
    is_flag: bool,
}

pub(crate) enum Table {
    Operand(ValueField),
    Result(ValueField),
    Property(PropertyField),
    Region(RegionField, RegionConstraint),
    Successor(Arity),
}

impl Field {
    fn new(name: &'static str, table: Table) -> Self {
        Self {
            name,
            table,
            is_flag: false,
        }
    }

    /// Operands whose types are in `constraint`.
    pub fn operand(name: &'static str, arity: Arity, constraint: ConstraintTree) -> Self {
        let table = ValueField::loaded(name, arity, leak(constraint));
        Self::new(name, Table::Operand(table))
    }

    /// Results whose types are in `constraint`.
    pub fn result(name: &'static str, arity: Arity, constraint: ConstraintTree) -> Self {
        let table = ValueField::loaded(name, arity, leak(constraint));
        Self::new(name, Table::Result(table))
    }

    /// A property of the class `P`, which also says how a format writes it.
    pub fn property<P: Property + ?Sized>(name: &'static str) -> Self {
        let table = PropertyField::new::<P>(name, Presence::Required);
        Self::new(name, Table::Property(table))
    }

    /// A property that is any attribute in `constraint`.
    pub fn attribute(name: &'static str, constraint: ConstraintTree) -> Self {
        let table = PropertyField {
            constraint: FieldConstraint::Loaded(leak(constraint)),
            ..PropertyField::new::<Attribute>(name, Presence::Required)
        };
        Self::new(name, Table::Property(table))
    }

    /// A property that has no value, and is only there or not.
    pub fn flag(name: &'static str) -> Self {
        Self {
            is_flag: true,
            ..Self::property::<Unit>(name).optional()
        }
    }

    /// Lets a property be absent.
    #[must_use]
    pub fn optional(mut self) -> Self {
        if let Table::Property(property) = &mut self.table {
            property.presence = Presence::Optional;
        }
        self
    }

    /// One region.
    pub fn region(name: &'static str, needs_block: bool, constraint: RegionConstraint) -> Self {
        let table = RegionField {
            name,
            arity: Arity::One,
            needs_block,
        };
        Self::new(name, Table::Region(table, constraint))
    }

    /// One block to branch to.
    pub fn successor(name: &'static str) -> Self {
        Self::new(name, Table::Successor(Arity::One))
    }

    fn role(&self) -> Role {
        match self.table {
            Table::Operand(_) => Role::Operand,
            Table::Result(_) => Role::Output,
            Table::Property(_) => Role::Property,
            Table::Region(..) => Role::Region,
            Table::Successor(_) => Role::Successor,
        }
    }

    fn arity(&self) -> format::Arity {
        let arity = match &self.table {
            Table::Operand(values) | Table::Result(values) => values.arity,
            Table::Property(it) if matches!(it.presence, Presence::Required) => Arity::One,
            Table::Property(_) => Arity::Optional,
            Table::Region(region, _) => region.arity,
            Table::Successor(arity) => *arity,
        };
        match arity {
            Arity::One => format::Arity::One,
            Arity::Optional => format::Arity::Optional,
            Arity::Many => format::Arity::Many,
        }
    }

    pub(crate) fn constraint(&self) -> ConstraintTree {
        match &self.table {
            Table::Operand(values) | Table::Result(values) => values.constraint.tree().into_owned(),
            Table::Property(property) => property.constraint.tree().into_owned(),
            Table::Region(..) | Table::Successor(_) => ConstraintTree::Any,
        }
    }
}

/// `fields` as the compiler of formats takes them, with no rules yet.
pub(crate) fn outline(fields: &[Field]) -> Outline {
    let count = |fields: &[Field], role| fields.iter().filter(|it| it.role() == role).count();
    let describe = |(position, field): (usize, &Field)| {
        let role = field.role();
        let first_index = match role {
            Role::Output => count(fields, Role::Operand),
            _ => 0,
        };
        let constraint = field.constraint();
        format::Field {
            name: field.name.to_owned(),
            role,
            arity: field.arity(),
            position,
            index: (first_index + count(&fields[..position], role)) as u8,
            is_flag: field.is_flag,
            is_omissible: field.arity() != format::Arity::One,
            variables: variables(&constraint, true),
            bound_variables: variables(&constraint, false),
        }
    };
    Outline {
        fields: fields.iter().enumerate().map(describe).collect(),
        rules: Vec::new(),
        infers_results: false,
    }
}

/// The variables in `tree`. Those under an `AnyOf` may stay unbound, and count only `with_choices`.
fn variables(tree: &ConstraintTree, with_choices: bool) -> Vec<String> {
    let mut found = Vec::new();
    match tree {
        ConstraintTree::AnyOf(_) if !with_choices => return found,
        ConstraintTree::Variable(name, _) => found.push(name.to_string()),
        _ => {}
    }
    for part in tree.parts() {
        found.extend(variables(part, with_choices));
    }
    found
}

/// Whether `tree` has one member once its variables are bound.
pub(crate) fn is_exact(tree: &ConstraintTree) -> bool {
    match tree {
        ConstraintTree::Is(_) | ConstraintTree::Variable(..) => true,
        ConstraintTree::Parametric(_, parts) => parts.iter().all(is_exact),
        ConstraintTree::AllOf(parts) => parts.iter().any(is_exact),
        ConstraintTree::Named(_, tree) => is_exact(tree),
        _ => false,
    }
}
