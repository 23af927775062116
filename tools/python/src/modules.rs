//! Modules from and to files, and the command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use laminir::{Body, Driver, bytecode, driver};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::contexts::{self, Purpose};
use crate::errors::{OrRaise, without_panic};
use crate::ir::{Home, OpHandle};
use crate::work;

fn purpose(allows_unregistered: bool) -> Purpose {
    Purpose {
        allows_unregistered,
        is_serial: false,
    }
}

/// Reads and verifies text or bytecode.
#[pyfunction]
pub fn parse<'py>(
    py: Python<'py>,
    name: &str,
    bytes: &[u8],
    allows_unregistered: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let context = &contexts::current(purpose(allows_unregistered));
    let read = || {
        let module = driver::parse_bytes(context, name, bytes.to_vec());
        let module = module.map_err(|error| vec![error])?;
        module.verify(None).map(|()| module)
    };
    let module = work::long(py, context, read)?.or_raise(py, context)?;
    OpHandle::root(py, &Home::owning(module, true))
}

#[pyfunction]
pub fn empty_module(py: Python<'_>, allows_unregistered: bool) -> PyResult<Bound<'_, PyAny>> {
    let (module, _) = Body::module(&contexts::current(purpose(allows_unregistered)));
    OpHandle::root(py, &Home::owning(module, true))
}

/// `module` may be nested in another.
#[pyfunction]
pub fn copy_module<'py>(py: Python<'py>, module: &OpHandle) -> PyResult<Bound<'py, PyAny>> {
    let copy = module.0.read(|body, op| {
        let own = if op == body.root() {
            Some(body)
        } else {
            body.nested(op)
        };
        py.detach(|| own.cloned())
    })?;
    let copy = copy.ok_or_else(|| PyValueError::new_err("this is no module"))?;
    OpHandle::root(py, &Home::owning(copy, false))
}

#[pyfunction]
pub fn verify(py: Python, module: &OpHandle) -> PyResult<()> {
    module.module()?.verify(py)
}

#[pyfunction]
pub fn to_bytecode<'py>(py: Python<'py>, module: &OpHandle) -> PyResult<Bound<'py, PyBytes>> {
    let encode = |body: &Body| bytecode::encode(body, &Default::default()).map(|it| it.to_vec());
    let bytes = module.module()?.study(py, encode)?;
    Ok(PyBytes::new(py, &bytes.or_raise(py, &contexts::lenient())?))
}

/// A file that is there is replaced only by the whole of the new one.
#[pyfunction]
pub fn write_file(py: Python, path: PathBuf, bytes: &[u8]) -> PyResult<()> {
    let written = py.detach(|| driver::write_file(&path, bytes));
    written.map_err(|error| PyOSError::new_err(format!("{error:#}")))
}

/// Acts as the `laminir` command, with all that Python has declared. Returns the status.
#[pyfunction]
pub fn command_line(py: Python, arguments: Vec<OsString>, is_standard: bool) -> PyResult<u8> {
    driver::use_arguments(arguments);
    let mut tool = Driver::empty().setup(|_| contexts::declarations());
    if is_standard {
        tool = tool.setup(driver::hand_over_to_native);
    }
    let status = py.detach(|| without_panic(|| tool.main_with_subcommands()))?;
    Ok((status != ExitCode::SUCCESS).into())
}
