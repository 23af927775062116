//! From what the decorators have gathered to the tables of a dialect.

use laminir::declare::{Arity, DialectDeclaration, EntityDeclaration, Field, OpDeclaration};
use laminir::{Attribute, Sort, SymbolName, SymbolRef, Trait, Type, Verifier};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;

use super::{Constraint, PyPatterns, lasting};
use crate::callback::call_python;
use crate::contexts;
use crate::entities::Base;
use crate::ir::{Home, Kind, OpHandle, Place};

/// A `laminir._fields.Declared`, with its name.
#[derive(FromPyObject)]
pub struct FieldSpec<'py> {
    name: String,
    role: String,
    arity: String,
    /// For a property, the name of its class if it has one.
    holds: Option<String>,
    constraint: Option<Bound<'py, PyAny>>,
}

impl FieldSpec<'_> {
    fn field(&self) -> PyResult<Field> {
        let name = lasting(&self.name);
        let tree = || {
            self.constraint
                .as_ref()
                .map_or(Ok(laminir::ConstraintTree::Any), Constraint::read)
        };
        let arity = match &*self.arity {
            "optional" => Arity::Optional,
            "many" => Arity::Many,
            _ => Arity::One,
        };
        let field = match (&*self.role, self.holds.as_deref()) {
            ("operand", _) => Field::operand(name, arity, tree()?),
            ("result", _) => Field::result(name, arity, tree()?),
            ("region", _) => Field::region(name, false, Default::default()),
            ("successor", _) => Field::successor(name),
            ("flag", _) => Field::flag(name),
            (_, None) => Field::attribute(name, tree()?),
            (_, Some(class)) => property(name, class)?,
        };
        Ok(if arity == Arity::Optional {
            field.optional()
        } else {
            field
        })
    }
}

fn property(name: &'static str, class: &str) -> PyResult<Field> {
    let make = match class {
        "bool" => Field::property::<bool>,
        "i32" => Field::property::<i32>,
        "i64" => Field::property::<i64>,
        "f32" => Field::property::<f32>,
        "f64" => Field::property::<f64>,
        "str" => Field::property::<str>,
        "list[bool]" => Field::property::<[bool]>,
        "list[i32]" => Field::property::<[i32]>,
        "list[i64]" => Field::property::<[i64]>,
        "type" => Field::property::<Type>,
        "attribute" => Field::property::<Attribute>,
        "symbol name" => Field::property::<SymbolName>,
        "symbol reference" => Field::property::<SymbolRef>,
        _ => {
            return Err(PyTypeError::new_err(format!(
                "'{name}' cannot hold a {class}"
            )));
        }
    };
    Ok(make(name))
}

fn fields(specs: &[FieldSpec]) -> PyResult<Vec<Field>> {
    specs.iter().map(FieldSpec::field).collect()
}

#[pyfunction]
pub fn trait_names() -> Vec<&'static str> {
    Trait::ALL.iter().map(|it| it.name()).collect()
}

/// A `laminir._dialect.OpSpec`.
#[derive(FromPyObject)]
pub struct OpSpec<'py> {
    name: String,
    docs: String,
    fields: Vec<FieldSpec<'py>>,
    format: Option<String>,
    traits: Vec<String>,
    parents: Vec<String>,
    terminator: Option<String>,
    has_verifier: bool,
}

#[pyfunction]
pub fn declare_op(spec: OpSpec) -> PyResult<Kind> {
    let mut op = OpDeclaration::new(lasting(&spec.name));
    op.docs = lasting(&spec.docs);
    op.fields = fields(&spec.fields)?;
    op.format = spec.format.as_deref().map(lasting);
    let is_listed = |it: &Trait| spec.traits.iter().any(|name| name == it.name());
    op.traits = Trait::ALL.iter().copied().filter(is_listed).collect();
    op.parents = spec.parents.iter().map(|it| lasting(it)).collect();
    op.terminator = spec.terminator.as_deref().map(lasting);
    op.verify = spec.has_verifier.then_some(verify);

    let refusal = |problem| PyValueError::new_err(format!("'{}' {problem}", spec.name));
    op.finish().map(Kind::new).map_err(refusal)
}

/// Calls the method `verify` of the op. What that raises is the error.
fn verify(v: &Verifier) -> laminir::Result {
    call_python(v.context(), |py| {
        let verdict = Home::lend(v, |home| {
            let op = Place::outermost(home).part(v.op());
            OpHandle::wrap(py, op, v.kind(v.op()))?
                .call_method0(intern!(py, "verify"))
                .map(drop)
        });
        verdict.map_err(|error| match error.is_instance_of::<PyValueError>(py) {
            true => v.error(error.value(py)).caused_by(error),
            false => v
                .error(format_args!("has a verifier that failed: {error}"))
                .caused_by(error),
        })
    })
}

#[pyfunction]
pub fn declare_entity(
    is_type: bool,
    name: &str,
    docs: &str,
    parameters: Vec<FieldSpec>,
    format: Option<&str>,
) -> PyResult<Base> {
    let sort = if is_type { Sort::Type } else { Sort::Attribute };
    let mut entity = EntityDeclaration::new(sort, lasting(name));
    entity.docs = lasting(docs);
    entity.parameters = fields(&parameters)?;
    entity.format = format.map(lasting);
    let refusal = |problem| PyValueError::new_err(format!("'{name}' {problem}"));
    entity.finish().map(Base).map_err(refusal)
}

/// Registers a dialect, in the place of any that Python has declared under its name. The names of its
/// members must differ, and start with its own.
#[pyfunction]
pub fn declare_dialect(
    name: &str,
    docs: &str,
    kinds: Vec<PyRef<Kind>>,
    bases: Vec<PyRef<Base>>,
    canonicalizations: &PyPatterns,
) -> PyResult<()> {
    if contexts::is_standard_dialect(name) {
        return Err(PyValueError::new_err(format!(
            "'{name}' is one of Laminir's own dialects"
        )));
    }
    let mut dialect = DialectDeclaration::new(lasting(name));
    dialect.docs = lasting(docs);
    dialect.ops = kinds.iter().map(|it| it.kind).collect();
    dialect.bases = bases.iter().map(|it| it.0).collect();
    contexts::set_dialect(dialect, canonicalizations.patterns.clone());
    Ok(())
}
