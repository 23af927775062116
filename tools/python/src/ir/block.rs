//! `Block`.

use laminir::{Block, Body, InsertPoint, NewOp, Rewriter, Trait, Value};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::insertion::{self, Point};
use super::{OpHandle, Ops, Part, PyRegion, PyValue, edit};
use crate::contexts;
use crate::entities::PyType;

/// A list of ops, with arguments. Inside `with block as arguments`, new ops go to its end.
#[pyclass(name = "Block", module = "laminir", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct PyBlock(pub Part<Block>);

impl PyBlock {
    pub fn read(object: &Bound<PyAny>) -> PyResult<Part<Block>> {
        Ok(object.cast::<Self>()?.get().0.clone())
    }

    pub fn end(&self) -> Part<Point> {
        self.0.place.part(Point::End(self.0.id))
    }

    /// Ends the innermost `with`. If all went well, its block gets the terminator that text may leave out.
    pub fn leave(exception: &Bound<PyTuple>) -> PyResult<()> {
        let Some(Part {
            place,
            id: Point::End(block),
        }) = insertion::pop()
        else {
            return Ok(());
        };
        let has_failed = exception.iter().any(|part| !part.is_none());
        let missing = place.part(block).read(missing_terminator);
        if let (false, Ok(Some(terminator))) = (has_failed, missing) {
            let build = |rw: &mut Rewriter| rw.build(terminator);
            place.edit(|rw| Ok(rw.at(InsertPoint::End(block), build)))?;
        }
        Ok(())
    }
}

fn missing_terminator(body: &Body, block: Block) -> Option<NewOp> {
    let owner = body.block_owner(block)?;
    let kind = contexts::lenient().op_kind(body.kind(owner).0.terminator_name()?)?;
    let last = body.last_op(block);
    let is_ended = last.is_some_and(|op| body.kind(op).might_have(Trait::Terminator));
    let is_implicit = body.results(owner).is_empty() || kind.0.operands.is_empty();
    (!is_ended && is_implicit).then(|| NewOp::of_kind(kind).at(body.location(owner)))
}

#[pymethods]
impl PyBlock {
    #[getter]
    pub fn arguments<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let wrap = |&value: &Value| PyValue(self.0.place.part(value));
        self.0
            .read(|body, block| PyTuple::new(py, body.arguments(block).iter().map(wrap)))?
    }

    /// The op that it is in a region of.
    #[getter]
    fn parent<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        OpHandle::find(py, &self.0, Body::block_owner)
    }

    #[getter]
    fn region(&self) -> PyResult<Option<PyRegion>> {
        let region = self.0.read(Body::region_of)?;
        Ok(region.map(|region| PyRegion(self.0.place.part(region))))
    }

    #[getter]
    fn first_op<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        OpHandle::find(py, &self.0, Body::first_op)
    }

    #[getter]
    fn last_op<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        OpHandle::find(py, &self.0, Body::last_op)
    }

    /// The blocks that branch to it, each once for every edge.
    #[getter]
    fn predecessors(&self) -> PyResult<Vec<Self>> {
        let wrap = |block| Self(self.0.place.part(block));
        self.0
            .read(|body, block| body.predecessors(block).map(wrap).collect())
    }

    fn add_argument(&self, r#type: &Bound<PyAny>) -> PyResult<PyValue> {
        let ty = PyType::read(r#type)?;
        let value = self.0.edit(|rw, block| Ok(rw.add_argument(block, ty)))?;
        Ok(PyValue(self.0.place.part(value)))
    }

    /// Erases an argument that nothing uses.
    fn erase_argument(&self, index: usize) -> PyResult<()> {
        self.0.edit(|rw, block| {
            let missing = || PyIndexError::new_err(format!("the block has no argument {index}"));
            let argument = *rw.arguments(block).get(index).ok_or_else(missing)?;
            edit::require_unused(rw, [argument], |_| false)?;
            rw.retain_arguments(block, |position| position != index);
            Ok(())
        })
    }

    /// Erases it with its ops. Nothing else may still use their values, or branch to it.
    fn erase(&self) -> PyResult<()> {
        self.0.edit(edit::erase_block)
    }

    fn __iter__(&self) -> PyResult<Ops> {
        Ops::of_block(&self.0)
    }

    pub fn __enter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let arguments = self.arguments(py)?;
        insertion::push(self.end());
        Ok(arguments)
    }

    #[pyo3(signature = (*exception))]
    fn __exit__(&self, exception: &Bound<PyTuple>) -> PyResult<()> {
        Self::leave(exception)
    }
}
