//! `Value`.

use laminir::{Body, Definition, Value, with_temporary_attributes};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::{OpHandle, Part, PyBlock};
use crate::entities::{PyType, convert};

/// A result of an op, or an argument of a block.
#[pyclass(name = "Value", module = "laminir", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct PyValue(pub Part<Value>);

impl PyValue {
    /// The value that `object` is. An op stands for its only result.
    pub fn read(object: &Bound<PyAny>) -> PyResult<Part<Value>> {
        if let Ok(value) = object.cast::<Self>() {
            return Ok(value.get().0.clone());
        }
        match object.cast::<OpHandle>() {
            Ok(op) => op.get().only_result(),
            Err(_) => {
                let class = object.get_type().name()?;
                Err(PyTypeError::new_err(format!(
                    "expected a value, not a {class}"
                )))
            }
        }
    }
}

#[pymethods]
impl PyValue {
    #[getter]
    fn get_type<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        PyType::wrap(py, self.0.read(Body::type_of)?)
    }

    #[setter]
    fn set_type(&self, ty: &Bound<PyAny>) -> PyResult<()> {
        let ty = PyType::read(ty)?;
        self.0.edit(|rw, value| {
            rw.set_type(value, ty);
            Ok(())
        })
    }

    /// The op that it is a result of.
    #[getter]
    fn op<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        OpHandle::find(py, &self.0, Body::defining_op)
    }

    /// The block that it is an argument of, or that its op is in.
    #[getter]
    fn block(&self) -> PyResult<Option<PyBlock>> {
        let block = self.0.read(Body::defining_block)?;
        Ok(block.map(|block| PyBlock(self.0.place.part(block))))
    }

    /// The constant that it is, as `Attribute.value` gives that, or else None.
    #[getter]
    fn constant<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.read(|body, value| {
            let decode = |it| with_temporary_attributes(|| convert::value(py, it));
            body.constant(value).map(decode).transpose()
        })?
    }

    /// The ops that use it, each once for every use.
    #[getter]
    fn users<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let users =
            |body: &Body, value| Vec::from_iter(body.users(value).map(|op| (op, body.kind(op))));
        let wrap = |(op, kind)| OpHandle::wrap(py, self.0.place.part(op), kind);
        self.0.read(users)?.into_iter().map(wrap).collect()
    }

    #[getter]
    fn is_unused(&self) -> PyResult<bool> {
        self.0.read(Body::is_unused)
    }

    #[getter]
    fn has_one_use(&self) -> PyResult<bool> {
        self.0.read(Body::has_one_use)
    }

    /// Makes its users use `new` instead, but for the op that defines `new`.
    fn replace_uses(&self, new: &Bound<PyAny>) -> PyResult<()> {
        let new = Self::read(new)?;
        self.0.edit(|rw, old| {
            let new = new.within(&self.0.place, rw)?;
            let definition = rw.defining_op(new);
            if rw.users(old).any(|user| Some(user) == definition) {
                rw.replace_uses_where(old, new, |_, found| Some(found.op) != definition);
            } else {
                rw.replace_uses(old, new);
            }
            Ok(())
        })
    }

    fn __repr__(&self) -> String {
        let describe = |body: &Body, value| {
            let origin = match body.definition(value) {
                Definition::Result(op, index) => format!("result {index} of {}", body.kind(op)),
                Definition::Argument(_, index) => format!("argument {index}"),
            };
            format!("<{origin}: {}>", body.type_of(value))
        };
        self.0
            .read(describe)
            .unwrap_or_else(|_| "<a value that is out of reach>".into())
    }
}
