//! `Type` and `Attribute`, and the bases that Python declares.

pub mod convert;

use laminir::{
    Attribute, Context, DYNAMIC, DenseElements, Entity, EntityBase, OwnedAttribute, Type,
    parse_attribute, parse_type, with_temporary_attributes,
};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyTuple};

use crate::errors::OrRaise;
use crate::{classes, contexts, work};

/// A longer text may nest too deeply for the stack of one of Python's threads.
const SHORT_TEXT_BYTES: usize = 256;

fn parse<T: Send>(
    py: Python,
    text: &str,
    read: impl FnOnce(&Context) -> laminir::Result<T> + Send,
) -> PyResult<T> {
    let context = &contexts::lenient();
    let parsed = if text.len() <= SHORT_TEXT_BYTES {
        with_temporary_attributes(|| read(context))
    } else {
        work::long(py, context, || read(context))?
    };
    parsed.or_raise(py, context)
}

/// `object` as an instance of the class that Python has declared for `base`, if there is one.
fn in_own_class<'py>(object: Bound<'py, PyAny>, base: EntityBase) -> PyResult<Bound<'py, PyAny>> {
    match classes::of_entity(object.py(), base) {
        Some(class) => object.get_type().call_method1("__new__", (class, &object)),
        None => Ok(object),
    }
}

fn parameters(py: Python<'_>, entity: Entity) -> PyResult<Bound<'_, PyDict>> {
    let all = PyDict::new(py);
    with_temporary_attributes(|| {
        for (name, parameter) in entity.base().parameter_names().zip(entity.parameters()) {
            all.set_item(name, convert::value(py, parameter)?)?;
        }
        Ok(all)
    })
}

fn types<'py>(py: Python<'py>, types: &[Type]) -> PyResult<Bound<'py, PyTuple>> {
    let wrapped = types.iter().map(|&ty| PyType::wrap(py, ty));
    PyTuple::new(py, wrapped.collect::<PyResult<Vec<_>>>()?)
}

/// A type. `Type("tensor<4xf32>")` reads one from its text.
#[pyclass(name = "Type", module = "laminir", frozen, subclass, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct PyType(pub Type);

impl PyType {
    pub fn wrap(py: Python<'_>, ty: Type) -> PyResult<Bound<'_, PyAny>> {
        in_own_class(Self(ty).into_bound_py_any(py)?, ty.base())
    }

    /// The type that `value` is, or is the text of.
    pub fn read(value: &Bound<PyAny>) -> PyResult<Type> {
        if let Ok(ty) = value.cast::<Self>() {
            return Ok(ty.get().0);
        }
        let Ok(text) = value.extract::<&str>() else {
            let class = value.get_type().name()?;
            return Err(PyTypeError::new_err(format!(
                "expected a type, not a {class}"
            )));
        };
        parse(value.py(), text, |context| parse_type(context, text))
    }

    fn function(&self) -> PyResult<&'static laminir::FunctionType> {
        let missing = || PyTypeError::new_err(format!("{} is no function type", self.0));
        self.0.as_function().ok_or_else(missing)
    }
}

#[pymethods]
impl PyType {
    #[new]
    fn new(text: &Bound<PyAny>) -> PyResult<Self> {
        Self::read(text).map(Self)
    }

    /// Reads a type. Unlike `Type(text)`, it gives an instance of the class that declares it.
    #[staticmethod]
    fn parse<'py>(text: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        Self::wrap(text.py(), Self::read(text)?)
    }

    /// The name of its family, as in "builtin.tensor".
    #[getter]
    fn name(&self) -> &'static str {
        self.0.base().name()
    }

    /// What tells it from the others of its family, by name.
    #[getter]
    fn parameters<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        parameters(py, self.0.into())
    }

    /// The sizes of a ranked vector, tensor or memref, with None for a dynamic one.
    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        let known = |&size: &i64| (size != DYNAMIC).then_some(size);
        let shape = self.0.shape();
        shape
            .map(|it| PyTuple::new(py, it.iter().map(known)))
            .transpose()
    }

    /// The type of the elements of a vector, tensor or memref. Any other type is its own element.
    #[getter]
    fn element<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Self::wrap(py, self.0.element())
    }

    /// The bits of an integer, an index or a float.
    #[getter]
    fn width(&self) -> Option<u32> {
        self.0.width()
    }

    /// What a function type takes.
    #[getter]
    fn inputs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        types(py, &self.function()?.inputs)
    }

    /// What a function type gives.
    #[getter]
    fn results<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        types(py, &self.function()?.results)
    }

    #[getter]
    fn is_integer(&self) -> bool {
        self.0.is_integer()
    }

    #[getter]
    fn is_float(&self) -> bool {
        self.0.is_float()
    }

    #[getter]
    fn is_tensor(&self) -> bool {
        self.0.is_tensor()
    }

    #[getter]
    fn is_memref(&self) -> bool {
        self.0.is_memref()
    }

    #[getter]
    fn is_vector(&self) -> bool {
        self.0.as_vector().is_some()
    }

    fn __repr__(&self) -> String {
        self.0.to_string()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((
            py.get_type::<Self>().getattr("parse")?,
            (self.0.to_string(),),
        ))
    }
}

/// A constant. `Attribute(3, i32)` makes one from a value, and `Attribute.parse` from its text.
#[pyclass(name = "Attribute", module = "laminir", frozen, subclass, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct PyAttribute(pub OwnedAttribute);

impl PyAttribute {
    pub fn wrap(py: Python<'_>, attribute: Attribute) -> PyResult<Bound<'_, PyAny>> {
        let object = Self(attribute.into()).into_bound_py_any(py)?;
        in_own_class(object, attribute.base())
    }
}

#[pymethods]
impl PyAttribute {
    #[new]
    #[pyo3(signature = (value, r#type = None))]
    fn new(value: &Bound<PyAny>, r#type: Option<&Bound<PyAny>>) -> PyResult<Self> {
        with_temporary_attributes(|| {
            let attribute = match r#type {
                Some(ty) => convert::number(value, PyType::read(ty)?)?,
                None => convert::attribute(value)?,
            };
            Ok(Self(attribute.into()))
        })
    }

    /// Reads an attribute, such as "affine_map<(i) -> (i + 1)>".
    #[staticmethod]
    fn parse<'py>(py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
        let read = |context: &Context| parse_attribute(context, text).map(OwnedAttribute::from);
        Self::wrap(py, *parse(py, text, read)?)
    }

    /// A tensor or vector with these little-endian elements, in row-major order.
    #[staticmethod]
    fn _dense(ty: &PyType, bytes: &[u8]) -> PyResult<Self> {
        let dense = DenseElements::from_le_bytes(ty.0, bytes.to_vec());
        let mismatch = || PyValueError::new_err(format!("the bytes are no {}", ty.0));
        Ok(Self(dense.ok_or_else(mismatch)?.into()))
    }

    /// The reverse of `_dense`. Of elements that are all equal, it may give only one.
    fn _bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let dense = self.0.elements().map_err(PyTypeError::new_err)?;
        Ok(PyBytes::new(py, dense.bytes()))
    }

    /// The name of its family, as in "builtin.integer".
    #[getter]
    fn name(&self) -> &'static str {
        self.0.base().name()
    }

    /// What tells it from the others of its family, by name.
    #[getter]
    fn parameters<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        parameters(py, (*self.0).into())
    }

    /// It as a number, string, list, dictionary or type. Any other attribute is its own value.
    #[getter]
    fn value<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        with_temporary_attributes(|| convert::value(py, *self.0))
    }

    /// The type of a number or of elements.
    #[getter]
    fn r#type<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.ty().map(|ty| PyType::wrap(py, ty)).transpose()
    }

    #[pyo3(signature = (dtype = None, copy = None))]
    fn __array__<'py>(
        this: &Bound<'py, Self>,
        dtype: Option<&Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if copy == Some(false) {
            return Err(PyValueError::new_err(
                "the elements of an attribute must be copied",
            ));
        }
        let arrays = this.py().import("laminir._arrays")?;
        arrays.call_method1("from_attribute", (this, dtype))
    }

    fn __repr__(&self) -> String {
        self.0.to_string()
    }
}

/// A family of types or attributes that Python has declared.
#[pyclass(module = "laminir._core", frozen)]
pub struct Base(pub EntityBase);

#[pymethods]
impl Base {
    /// The member with these parameters, as a plain `Type` or `Attribute`.
    fn build<'py>(
        &self,
        py: Python<'py>,
        values: Vec<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        with_temporary_attributes(|| {
            let fields = self.0.parameter_names().zip(self.0.constraints());
            let fitted = fields.zip(&values);
            let fitted = fitted.map(|((name, tree), value)| convert::parameter(value, name, &tree));
            let parameters = fitted.collect::<PyResult<Vec<_>>>()?;
            let entity = self.0.build(&parameters).map_err(PyTypeError::new_err)?;
            match convert::within_limits(entity)? {
                Entity::Type(ty) => PyType(ty).into_bound_py_any(py),
                Entity::Attribute(it) => PyAttribute(it.into()).into_bound_py_any(py),
            }
        })
    }
}

#[pyfunction]
pub fn bind_entity_class(base: &Base, entity_class: Py<pyo3::types::PyType>) {
    classes::bind_entity(base.0, entity_class);
}
