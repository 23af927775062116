//! What every op has. The classes of ops derive from this, by way of `laminir.Op`.

use laminir::{Block, Body, Op, OpKind, PrintOptions, Trait, Value, with_temporary_attributes};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyTuple};

use super::kind_class::class_of;
use super::{Home, Insertion, Module, Ops, Part, PyBlock, PyRegion, PyValue, builder, edit};
use crate::entities::{PyAttribute, convert};
use crate::errors::{ErasedError, position};
use crate::{contexts, work};

#[pyclass(module = "laminir._core", frozen, subclass, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct OpHandle(pub Part<Op>);

impl OpHandle {
    /// An instance of the class of `kind`.
    pub fn wrap(py: Python<'_>, op: Part<Op>, kind: OpKind) -> PyResult<Bound<'_, PyAny>> {
        // That of the class itself would build an op.
        static NEW: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let new = NEW.get_or_try_init(py, || {
            py.get_type::<Self>().getattr("__new__").map(Bound::unbind)
        })?;
        new.bind(py).call1((class_of(py, kind)?, Self(op)))
    }

    /// As [`wrap`](Self::wrap), for the op that `find` leads to from `start`.
    pub fn find<'py, H: super::place::Id>(
        py: Python<'py>,
        start: &Part<H>,
        find: impl FnOnce(&Body, H) -> Option<Op>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let locate =
            |body: &Body, id| find(body, id).map(|op| (start.place.op(body, op), body.kind(op)));
        let found = start.read(locate)?;
        found.map(|(op, kind)| Self::wrap(py, op, kind)).transpose()
    }

    /// The outermost op of `home`.
    pub fn root<'py>(py: Python<'py>, home: &std::sync::Arc<Home>) -> PyResult<Bound<'py, PyAny>> {
        let (root, kind) = home.read(|body| Ok((body.root(), body.kind(body.root()))))?;
        Self::wrap(py, super::Place::outermost(home).part(root), kind)
    }

    /// The module that it is the outermost op of.
    pub fn module(&self) -> PyResult<&Module> {
        let module = self.0.place.home.module()?;
        if !self.0.read(|body, op| op == body.root())? {
            let message = "only an outermost module can do this: work on its copy()";
            return Err(PyValueError::new_err(message));
        }
        Ok(module)
    }

    pub fn result_parts(&self) -> PyResult<Vec<Part<Value>>> {
        let place = &self.0.place;
        self.0
            .read(|body, op| body.results(op).iter().map(|&it| place.part(it)).collect())
    }

    pub fn only_result(&self) -> PyResult<Part<Value>> {
        self.0.read(|body, op| match *body.results(op) {
            [only] => Ok(self.0.place.part(only)),
            ref all => edit::refuse(format!(
                "'{}' has {} results, not one",
                body.kind(op),
                all.len()
            )),
        })?
    }

    fn values<'py>(
        &self,
        py: Python<'py>,
        list: fn(&Body, Op) -> &[Value],
    ) -> PyResult<Bound<'py, PyTuple>> {
        let wrap = |&value: &Value| PyValue(self.0.place.part(value));
        self.0
            .read(|body, op| PyTuple::new(py, list(body, op).iter().map(wrap)))?
    }

    /// Whether its custom form can be trusted with it.
    fn is_valid(&self, py: Python) -> PyResult<bool> {
        match self.0.place.home.module() {
            Ok(module) => Ok(module.errors(py)?.is_ok()),
            Err(_) => self.0.read(|body, op| {
                let is_plain =
                    body.kind(op).0.regions.is_empty() && body.kind(op).0.verify.is_none();
                is_plain && body.verify_declaration(op).is_ok()
            }),
        }
    }
}

#[pymethods]
impl OpHandle {
    #[new]
    fn new(existing: &Self) -> Self {
        Self(existing.0.clone())
    }

    /// As in "arith.addi".
    #[getter]
    fn name(&self) -> PyResult<&'static str> {
        self.0.read(|body, op| body.kind(op).name())
    }

    /// Whether it is gone, so that all else raises `ErasedError`.
    #[getter]
    fn is_erased(&self, py: Python) -> PyResult<bool> {
        match self.0.read(|_, _| ()) {
            Err(error) if error.is_instance_of::<ErasedError>(py) => Ok(true),
            other => other.map(|()| false),
        }
    }

    #[getter]
    fn operands<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.values(py, Body::operands)
    }

    #[getter]
    fn results<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.values(py, Body::results)
    }

    /// Its only result.
    #[getter]
    fn result(&self) -> PyResult<PyValue> {
        self.only_result().map(PyValue)
    }

    #[getter]
    fn regions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.0.read(|body, op| {
            let (place, body, op) = self.0.place.contents(body, op);
            PyTuple::new(
                py,
                body.regions(op).iter().map(|&it| PyRegion(place.part(it))),
            )
        })?
    }

    #[getter]
    fn successors<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let wrap = |&block: &Block| PyBlock(self.0.place.part(block));
        self.0
            .read(|body, op| PyTuple::new(py, body.successors(op).iter().map(wrap)))?
    }

    /// The op around it. A pattern sees no further out than its function.
    #[getter]
    fn parent<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        Self::find(py, &self.0, Body::parent_op)
    }

    /// The block that it is in.
    #[getter]
    fn parent_block(&self) -> PyResult<Option<PyBlock>> {
        let block = self.0.read(Body::block_of)?;
        Ok(block.map(|block| PyBlock(self.0.place.part(block))))
    }

    #[getter]
    fn next_op<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        Self::find(py, &self.0, Body::next_op)
    }

    #[getter]
    fn previous_op<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        Self::find(py, &self.0, Body::previous_op)
    }

    fn _has_trait(&self, name: &str) -> PyResult<bool> {
        let marker = Trait::ALL.iter().find(|it| it.name() == name);
        self.0
            .read(|body, op| marker.is_some_and(|&it| body.kind(op).has(it)))
    }

    fn _position(&self) -> PyResult<Option<(&'static str, u32, u32)>> {
        self.0
            .read(|body, op| position(body.context(), body.location(op)))
    }

    fn _set_position(&self, location: &Bound<PyAny>) -> PyResult<()> {
        with_temporary_attributes(|| {
            let location = builder::explicit_location(location)?;
            self.0.edit(|rw, op| {
                rw.set_location(op, location);
                Ok(())
            })
        })
    }

    fn _attribute_names(&self) -> PyResult<Vec<&'static str>> {
        self.0
            .read(|body, op| body.named_attributes(op).map(|it| it.0.as_str()).collect())
    }

    fn _attribute<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        let wrap = |attribute| PyAttribute::wrap(py, attribute);
        self.0
            .read(|body, op| body.attribute(op, name).map(wrap).transpose())?
    }

    /// None removes it.
    fn _set_attribute(&self, name: &str, value: &Bound<PyAny>) -> PyResult<()> {
        let kind = self.0.read(Body::kind)?;
        with_temporary_attributes(|| {
            let attribute = match kind.0.slot_named(name) {
                _ if value.is_none() => None,
                Some(slot) => Some(convert::property(value, &kind.0.properties[slot])?),
                None => Some(convert::attribute(value)?),
            };
            edit::set_attribute(&self.0, name, attribute)
        })
    }

    /// The op that defines the symbol `name`, directly inside this one.
    fn _symbol<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        let table = self.0.read(|body, op| {
            let (place, _, op) = self.0.place.contents(body, op);
            place.part(op)
        })?;
        Self::find(py, &table, |body, table| body.symbol_in(table, name))
    }

    /// It and all the ops inside it, in the order of the text: those of some classes, or all.
    #[pyo3(signature = (*classes))]
    fn walk(&self, classes: Bound<PyTuple>) -> PyResult<Ops> {
        Ops::inside(&self.0, classes)
    }

    fn __iter__(&self) -> PyResult<Ops> {
        Ops::children(&self.0)
    }

    fn set_operand(&self, index: usize, value: &Bound<PyAny>) -> PyResult<()> {
        let value = PyValue::read(value)?;
        self.0.edit(|rw, op| {
            if index >= rw.operands(op).len() {
                return Err(PyIndexError::new_err(format!(
                    "the op has no operand {index}"
                )));
            }
            let value = value.within(&self.0.place, rw)?;
            rw.set_operand(op, index, value);
            Ok(())
        })
    }

    /// Erases it with all that is inside. Nothing else may still use its results.
    fn erase(&self) -> PyResult<()> {
        edit::erase(&self.0)
    }

    /// Gives the users of its results other values, and erases it.
    fn replace(&self, replacement: &Bound<PyAny>) -> PyResult<()> {
        edit::replace(&self.0, replacement)
    }

    /// The place just before it, for `with` or `move_to`.
    fn before(&self) -> PyResult<Insertion> {
        Insertion::beside(&self.0, false)
    }

    /// The place just after it, for `with` or `move_to`.
    fn after(&self) -> PyResult<Insertion> {
        Insertion::beside(&self.0, true)
    }

    /// Moves it to a place in the same function, or to the end of a block there.
    fn move_to(&self, place: &Bound<PyAny>) -> PyResult<()> {
        match place.cast::<PyBlock>() {
            Ok(block) => edit::move_op(&self.0, &block.get().end()),
            Err(_) => edit::move_op(&self.0, &place.cast::<Insertion>()?.get().0),
        }
    }

    /// Builds a copy at the insertion point, which may be in another module. `mapping` says what stands
    /// for the values that it uses, and learns the copies of its results.
    #[pyo3(signature = (mapping = None))]
    fn clone<'py>(
        &self,
        py: Python<'py>,
        mapping: Option<Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        edit::clone(py, self, &mapping.unwrap_or_else(|| PyDict::new(py)))
    }

    /// Its text. IR that is not valid is always in the generic form.
    #[pyo3(signature = (*, generic = false, locations = false))]
    fn to_text(&self, py: Python, generic: bool, locations: bool) -> PyResult<String> {
        let mut options = PrintOptions::default();
        options.generic = !self.is_valid(py)? || generic;
        options.locations = locations;
        let context = contexts::lenient();
        self.0.read(|body, op| {
            options.local_scope = op != body.root();
            match self.0.place.home.module() {
                Ok(_) => work::long(py, &context, || body.op_text(op, options)),
                // This is one of the compiler's threads already.
                Err(_) => Ok(py.detach(|| body.op_text(op, options))),
            }
        })?
    }
}
