//! `Region`.

use laminir::{Body, FunctionLike, Op, Region, Type};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyTuple};

use super::{OpHandle, Part, PyBlock, edit};
use crate::entities::PyType;

/// The blocks of an op. `with region as arguments` builds in the first, which it adds if there is none.
#[pyclass(name = "Region", module = "laminir", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct PyRegion(pub Part<Region>);

fn owner(body: &Body, region: Region) -> Op {
    body.owner_of(region)
        .expect("Python makes no region outside an op")
}

impl PyRegion {
    fn append(&self, types: &[Type]) -> PyResult<PyBlock> {
        self.0.place.require_room(self.0.read(owner)?, 0)?;
        let block = self.0.edit(|rw, region| {
            let block = rw.create_block(region, None, &[]);
            for &ty in types {
                rw.add_argument(block, ty);
            }
            Ok(block)
        })?;
        Ok(PyBlock(self.0.place.part(block)))
    }
}

#[pymethods]
impl PyRegion {
    #[getter]
    fn blocks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let wrap = |block| PyBlock(self.0.place.part(block));
        let blocks: Vec<_> = self
            .0
            .read(|body, region| body.blocks(region).map(wrap).collect())?;
        PyTuple::new(py, blocks)
    }

    /// The op that it belongs to.
    #[getter]
    fn parent<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        OpHandle::find(py, &self.0, Body::owner_of)
    }

    /// Appends a block with arguments of these types.
    #[pyo3(signature = (*types))]
    fn add_block(&self, types: &Bound<PyTuple>) -> PyResult<PyBlock> {
        let types = types.iter().map(|ty| PyType::read(&ty));
        self.append(&types.collect::<PyResult<Vec<_>>>()?)
    }

    /// Moves all the blocks of `source`, a region in the same function, to its end.
    fn take_blocks(&self, source: &Self) -> PyResult<()> {
        let place = &self.0.place;
        let height = source
            .0
            .read(|body, region| edit::height(body, owner(body, region)))?;
        place.require_room(self.0.read(owner)?, height)?;
        self.0.edit(|rw, target| {
            let source = source.0.within(place, rw)?;
            let mut around = rw.ancestors(owner(rw, target));
            if source == target || around.any(|op| rw.parent_region(op) == Some(source)) {
                return edit::refuse("blocks cannot move into themselves");
            }
            drop(around);
            rw.move_blocks(source, target, None);
            Ok(())
        })
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.blocks(py)?.try_iter()
    }

    /// A new block has the arguments of a function's signature, and otherwise none.
    fn __enter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let inputs = |body: &Body, region| {
            body.ask::<dyn FunctionLike, _>(owner(body, region), |it| &it.signature().inputs[..])
        };
        let entry = match self.0.read(Body::entry)? {
            Some(entry) => PyBlock(self.0.place.part(entry)),
            None => self.append(self.0.read(inputs)?.unwrap_or_default())?,
        };
        entry.__enter__(py)
    }

    #[pyo3(signature = (*exception))]
    fn __exit__(&self, exception: &Bound<PyTuple>) -> PyResult<()> {
        PyBlock::leave(exception)
    }
}
