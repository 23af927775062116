//! `Constraint`: a set of types or attributes.

use std::sync::Arc;

use laminir::{
    AnyFloat, AnyInteger, ConstraintTree, EntityBase, Ident, Signless, SignlessOrIndex, Sort,
    StaticMemRef, TypeConstraint, did_you_mean,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::contexts;
use crate::entities::{Base, convert};

/// Far more than anyone writes. A few lines that double one could otherwise fill the memory.
const MAX_NODES: usize = 1000;

/// A set of types or attributes. `a | b` is the union of two, and `a & b` their intersection.
#[pyclass(module = "laminir", frozen)]
pub struct Constraint(pub ConstraintTree);

fn size(tree: &ConstraintTree) -> usize {
    1 + tree.parts().iter().map(size).sum::<usize>()
}

impl Constraint {
    fn new(tree: ConstraintTree) -> PyResult<Self> {
        if size(&tree) > MAX_NODES {
            return Err(PyValueError::new_err(format!(
                "a constraint may have {MAX_NODES} parts"
            )));
        }
        Ok(Self(tree))
    }

    /// `value` is a constraint, the class of a declared type or attribute, or the only member.
    pub fn read(value: &Bound<PyAny>) -> PyResult<ConstraintTree> {
        if let Ok(constraint) = value.cast::<Self>() {
            return Ok(constraint.get().0.clone());
        }
        match value
            .getattr_opt("_base")?
            .filter(|_| value.is_instance_of::<pyo3::types::PyType>())
        {
            Some(base) => members_of(base.cast::<Base>()?.get().0, &PyDict::new(value.py())),
            None => Ok(ConstraintTree::is(convert::attribute(value)?)),
        }
    }
}

/// Those of `base` whose parameters are in the constraints that `parameters` has for their names.
fn members_of(base: EntityBase, parameters: &Bound<PyDict>) -> PyResult<ConstraintTree> {
    let mut trees = vec![ConstraintTree::Any; base.parameter_names().len()];
    if parameters.is_empty() && !trees.is_empty() {
        return Ok(ConstraintTree::Base(base.sort(), base.name()));
    }
    for (name, constraint) in parameters {
        let name: &str = name.extract()?;
        let Some(position) = base.parameter_names().position(|it| it == name) else {
            let hint = did_you_mean(name, base.parameter_names());
            return Err(PyValueError::new_err(format!(
                "{base} has no parameter '{name}'{hint}"
            )));
        };
        trees[position] = Constraint::read(&constraint)?;
    }
    Ok(ConstraintTree::Parametric(base, trees))
}

#[pymethods]
impl Constraint {
    /// The types or attributes of a family, as in `Constraint.of("builtin.vector", element=f32)`.
    /// The family is a name, or a class that a dialect has declared.
    #[staticmethod]
    #[pyo3(signature = (family, /, **parameters))]
    fn of(family: &Bound<PyAny>, parameters: Option<Bound<PyDict>>) -> PyResult<Self> {
        let base = match family.extract::<&str>() {
            Ok(name) => {
                let context = contexts::lenient();
                let find =
                    |sort| EntityBase::builtin(sort, name).or_else(|| context.base(sort, name));
                let unknown =
                    || PyValueError::new_err(format!("there is no type or attribute '{name}'"));
                find(Sort::Type)
                    .or_else(|| find(Sort::Attribute))
                    .ok_or_else(unknown)?
            }
            Err(_) => family.getattr("_base")?.cast::<Base>()?.get().0,
        };
        let parameters = parameters.unwrap_or_else(|| PyDict::new(family.py()));
        Self::new(members_of(base, &parameters)?)
    }

    /// One member of `constraint`, the same wherever an op has a variable of this name.
    #[staticmethod]
    #[pyo3(signature = (name, constraint = None))]
    fn variable(name: &str, constraint: Option<&Bound<PyAny>>) -> PyResult<Self> {
        let within = constraint.map_or(Ok(ConstraintTree::Any), Self::read)?;
        Self::new(ConstraintTree::Variable(Ident::new(name), Arc::new(within)))
    }

    /// Those that the framework has in Rust.
    #[staticmethod]
    fn _standard() -> [Self; 6] {
        [
            ConstraintTree::Any,
            AnyInteger::tree(),
            Signless::tree(),
            SignlessOrIndex::tree(),
            AnyFloat::tree(),
            StaticMemRef::tree(),
        ]
        .map(Self)
    }

    fn __or__(&self, other: &Bound<PyAny>) -> PyResult<Self> {
        Self::new(ConstraintTree::AnyOf(vec![
            self.0.clone(),
            Self::read(other)?,
        ]))
    }

    fn __ror__(&self, other: &Bound<PyAny>) -> PyResult<Self> {
        Self::new(ConstraintTree::AnyOf(vec![
            Self::read(other)?,
            self.0.clone(),
        ]))
    }

    fn __and__(&self, other: &Bound<PyAny>) -> PyResult<Self> {
        Self::new(ConstraintTree::AllOf(vec![
            self.0.clone(),
            Self::read(other)?,
        ]))
    }

    /// The set of a type, of a declared class, or of any of several such.
    #[new]
    #[pyo3(signature = (*members))]
    fn any_of(members: Vec<Bound<PyAny>>) -> PyResult<Self> {
        let mut trees = members
            .iter()
            .map(Self::read)
            .collect::<PyResult<Vec<_>>>()?;
        Self::new(if trees.len() == 1 {
            trees.remove(0)
        } else {
            ConstraintTree::AnyOf(trees)
        })
    }

    fn __repr__(&self) -> String {
        self.0.to_string()
    }
}
