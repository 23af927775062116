//! The base of a type or attribute: what `vector<2xi8>` and `vector<4xf32>` have in common.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use super::value::LoadedValue;
use super::{DialectValue, Entity, LoadedFormat, builtin};
use crate::interface::Implementation;
use crate::{
    Attribute, AttributeKind, Bindings, ConstraintTree, FloatFormat, Parser, Result, Type, TypeKind,
};

/// Whether something is a type or an attribute.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Sort {
    /// A type.
    Type,
    /// An attribute.
    Attribute,
}

impl Sort {
    /// What text writes before a full name: `!` or `#`.
    pub fn sigil(self) -> char {
        match self {
            Self::Type => '!',
            Self::Attribute => '#',
        }
    }

    /// The word `type` or `attribute`.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Type => "type",
            Self::Attribute => "attribute",
        }
    }
}

/// The table behind an [`EntityBase`].
#[doc(hidden)]
pub struct EntityInfo {
    pub sort: Sort,
    /// The full name, such as `poly.poly`.
    pub name: &'static str,
    pub docs: &'static str,
    /// As it was declared.
    pub format: &'static str,
    pub parameters: &'static [ParameterField],
    /// The spellings of an enum's cases.
    pub cases: &'static [&'static str],
    pub interfaces: &'static [Implementation],
    pub origin: Origin,
}

#[doc(hidden)]
pub struct ParameterField {
    pub name: &'static str,
    /// The type of the field in Rust; empty if the dialect was loaded.
    pub rust_type: &'static str,
    /// Whether text may leave it out, and so does not write it as one attribute.
    pub is_omissible: bool,
    /// Unused if the dialect was loaded.
    pub constraint: fn() -> ConstraintTree,
}

/// Makes an entity of parameters that fit their constraints, or says why there is none.
type Build = fn(&[Attribute]) -> Result<Entity, String>;

/// Where a definition comes from, and so how its values are made.
#[doc(hidden)]
pub enum Origin {
    Builtin(Build),
    Float(FloatFormat),
    Derived {
        /// Reads what follows the name.
        parse: fn(&mut Parser) -> Result<Entity>,
        build: Build,
    },
    Loaded {
        /// One for each parameter. They may be set later, since they may refer to this base.
        constraints: OnceLock<Vec<ConstraintTree>>,
        /// With none, the parameters are a list of attributes, as in MLIR.
        format: Option<&'static LoadedFormat>,
    },
}

/// A type or attribute (`T` says which) that a dialect can register.
#[doc(hidden)]
pub trait DeclaredEntity<T> {
    /// How many parameters it has.
    const PARAMETERS: usize;

    fn info() -> &'static EntityInfo;
}

/// A family of types or attributes that differ only in their parameters, such as `builtin.vector`.
///
/// Every parameter reads as an attribute: an integer as an `i64`, a list as an array, and an
/// `Option` as an array of at most one element.
///
/// ```
/// # use laminir_core::{Attribute, Type, VectorType};
/// let vector = Type::from(VectorType::new([4], Type::F32));
/// let mut parameters = vector.parameters();
/// parameters[2] = Attribute::from(Type::I8);
/// assert_eq!(vector.base().build(&parameters).unwrap().to_string(), "vector<4xi8>");
/// ```
#[derive(Clone, Copy)]
pub struct EntityBase(#[doc(hidden)] pub &'static EntityInfo);

impl EntityBase {
    /// Every builtin base.
    pub fn builtins() -> impl Iterator<Item = Self> {
        builtin::all()
    }

    /// The builtin base with this full name, as MLIR spells it.
    pub fn builtin(sort: Sort, name: &str) -> Option<Self> {
        builtin::all().find(|base| base.sort() == sort && base.name() == name)
    }

    /// Whether it is a base of types or of attributes.
    pub fn sort(self) -> Sort {
        self.0.sort
    }

    /// The full name, such as `builtin.vector`.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// The names of its parameters, in order.
    pub fn parameter_names(self) -> impl ExactSizeIterator<Item = &'static str> {
        self.0.parameters.iter().map(|parameter| parameter.name)
    }

    pub(crate) fn loaded_format(self) -> Option<&'static LoadedFormat> {
        match self.0.origin {
            Origin::Loaded { format, .. } => format,
            _ => None,
        }
    }

    /// What each parameter must be.
    pub fn constraints(self) -> Vec<ConstraintTree> {
        if let Origin::Loaded { constraints, .. } = &self.0.origin {
            return constraints.get().cloned().unwrap_or_default();
        }
        let fields = self.0.parameters.iter();
        fields.map(|field| (field.constraint)()).collect()
    }

    /// The type or attribute with these parameters, or why there is none.
    pub fn build(self, parameters: &[Attribute]) -> Result<Entity, String> {
        match &self.0.origin {
            Origin::Builtin(build) | Origin::Derived { build, .. } => {
                self.check(parameters, &self.constraints())?;
                build(parameters)
            }
            Origin::Float(format) => {
                self.check(parameters, &[])?;
                Ok(Type::float(*format).into())
            }
            Origin::Loaded { constraints, .. } => {
                self.check(parameters, constraints.get().map_or(&[], Vec::as_slice))?;
                let value = DialectValue::new(LoadedValue {
                    base: self,
                    parameters: parameters.to_vec(),
                });
                Ok(match self.sort() {
                    Sort::Type => Type::new(TypeKind::Dialect(value)).into(),
                    Sort::Attribute => Attribute::new(AttributeKind::Dialect(value)).into(),
                })
            }
        }
    }

    fn check(self, parameters: &[Attribute], constraints: &[ConstraintTree]) -> Result<(), String> {
        let wanted = self.0.parameters.len();
        if parameters.len() != wanted {
            let plural = if wanted == 1 { "" } else { "s" };
            let given = parameters.len();
            return Err(format!(
                "{self} needs {wanted} parameter{plural}, but has {given}"
            ));
        }

        let mut bindings = Bindings::default();
        let fields = self.parameter_names().zip(constraints);
        for ((name, constraint), &parameter) in fields.zip(parameters) {
            constraint
                .check(parameter, &mut bindings)
                .map_err(|wanted| {
                    format!("{self} needs its parameter '{name}' to be {wanted}, not {parameter}")
                })?;
        }
        Ok(())
    }
}

impl PartialEq for EntityBase {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for EntityBase {}

impl Hash for EntityBase {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl fmt::Display for EntityBase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.sort().sigil(), self.name())
    }
}

impl fmt::Debug for EntityBase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Type {
    /// The family that it belongs to.
    pub fn base(self) -> EntityBase {
        builtin::type_base(self.kind())
    }

    /// What tells it from the other types of its [base](Self::base).
    pub fn parameters(self) -> Vec<Attribute> {
        builtin::type_parameters(self.kind())
    }
}

impl Attribute {
    /// The family that it belongs to.
    pub fn base(self) -> EntityBase {
        builtin::attribute_base(&self.kind())
    }

    /// What tells it from the other attributes of its [base](Self::base). Bulk data, such as the
    /// elements of `dense<...>` or the expressions of an affine map, are not among them.
    pub fn parameters(self) -> Vec<Attribute> {
        builtin::attribute_parameters(&self.kind())
    }
}
