//! Running the functions of a module: as native code, or in the interpreter.
//!
//! These take addresses on trust. `laminir._running` checks each argument, and keeps it alive.

use std::io::{self, Write};
use std::sync::Arc;

use laminir::backend::Backend;
use laminir::interpreter::find_function;
use laminir::linalg::equal_argument_sizes;
use laminir::native::{self, Array, Compiled, Cranelift, Jit, NativeBackend, Passed};
use laminir::{
    AllowFastMath, Attribute, Body, Context, Float, FunctionLike, Int, Interpreter, Interrupt, Op,
    OwnedAttribute, Pipeline, Target, Type, Visibility, may_write_argument,
    with_temporary_attributes,
};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::contexts::{self, Purpose};
use crate::entities::{PyAttribute, PyType};
use crate::errors::OrRaise;
use crate::ir::OpHandle;
use crate::work;

/// The name in the source, the type, and whether the function may write to it.
type Parameter = (Option<String>, PyType, bool);

/// Dimensions of arguments that must have one size, and that size if it is fixed.
type EqualSizes = (Vec<(usize, usize)>, Option<i64>);

/// The parameters, the result types and the sizes that must agree.
type Signature = (Vec<Parameter>, Vec<PyType>, Vec<EqualSizes>);

#[pyfunction]
pub fn signature(py: Python, module: &OpHandle, name: &str) -> PyResult<Signature> {
    let module = module.module()?;
    module.verify(py)?;
    module.read(|body| {
        let (function, signature) = find_function(body, name).or_raise(py, body.context())?;
        let describe = |(position, &ty): (usize, &Type)| {
            let is_written = ty.is_memref() && may_write_argument(body, function, position);
            (
                source_name(body, function, position),
                PyType(ty),
                is_written,
            )
        };
        let parameters = signature.inputs.iter().enumerate().map(describe);
        let results = signature.results.iter().copied().map(PyType);
        let equal = body
            .nested(function)
            .map(equal_argument_sizes)
            .unwrap_or_default();
        let equal = equal
            .into_iter()
            .map(|class| (class.dimensions, class.size));
        Ok((parameters.collect(), results.collect(), equal.collect()))
    })
}

fn source_name(module: &Body, function: Op, position: usize) -> Option<String> {
    let body = module.nested(function)?;
    let entry = body.entry(*body.regions(body.root()).first()?)?;
    Some(
        body.source_name(*body.arguments(entry).get(position)?)?
            .to_owned(),
    )
}

/// The names of those that have code.
#[pyfunction]
pub fn public_functions(module: &OpHandle) -> PyResult<Vec<&'static str>> {
    module.module()?.read(|body| {
        let has_code = |function: &Body| function.op_count() > 1;
        let is_callable = |&op: &Op| {
            body.implements::<dyn FunctionLike>(op)
                && body.visibility(op) == Visibility::Public
                && body.nested(op).is_some_and(has_code)
        };
        let functions = body.nested_ops().into_iter().filter(is_callable);
        Ok(functions.filter_map(|op| body.symbol_name(op)).collect())
    })
}

/// Whether an array with these sizes and strides, in elements, can be a `ty` where it lies.
#[pyfunction]
pub fn fits(ty: &PyType, sizes: Vec<i64>, strides: Vec<i64>) -> bool {
    let array = Array {
        address: 0,
        sizes,
        strides,
    };
    array.fits(ty.0)
}

/// Strides with which an array of these sizes fits `ty`.
#[pyfunction]
pub fn strides_for(ty: &PyType, sizes: Vec<i64>) -> Option<Vec<i64>> {
    Array::strides_for(ty.0, &sizes)
}

#[pyfunction]
pub fn compile(py: Python, module: &OpHandle, fast_math: bool) -> PyResult<Machine> {
    let module = module.module()?;
    let target = NativeBackend(&Cranelift).usable(Target::host());
    let mut builder = contexts::builder(module.purpose()).provide(target);
    if fast_math {
        builder = builder.provide(AllowFastMath);
    }
    let context = &builder.build();
    let mut copy = module.copy_in(py, context)?;

    let interrupt = Interrupt::default();
    let jit = Jit::new(&Cranelift).interrupt(interrupt.clone());
    let generate = || {
        if fast_math {
            let pipeline = Pipeline::parse(context, "builtin.module(fast-math)");
            pipeline
                .map_err(|error| error.to_diagnostic(context))?
                .run(&mut copy)
                .into_result()?;
        }
        jit.compile(copy)
    };
    let code = work::long(py, context, generate)?.or_raise(py, context)?;
    Ok(Machine { code, interrupt })
}

/// A module as machine code.
#[pyclass(module = "laminir._core", frozen)]
pub struct Machine {
    code: Compiled,
    interrupt: Interrupt,
}

/// Memory that compiled code has allocated, and that is freed with this.
#[pyclass(module = "laminir._core", frozen)]
pub struct Buffer {
    _memory: Arc<native::Buffer>,
}

#[pymethods]
impl Machine {
    /// An argument or a result is an `Attribute` for a number. For an array it is the address, the sizes
    /// and the strides, and for a result also the `Buffer`, unless it is a view of other memory.
    fn call<'py>(
        &self,
        py: Python<'py>,
        name: &str,
        arguments: Vec<Bound<'py, PyAny>>,
        result_types: Vec<PyRef<PyType>>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let arguments = arguments.iter().map(passed).collect::<PyResult<Vec<_>>>()?;
        let context = &contexts::current(Purpose::default());
        // SAFETY: the caller in Python vouches for the arrays, and the user for the code.
        let call = || unsafe { self.code.call_dynamic(context, name, &arguments) };
        let results = work::native(py, context, &self.interrupt, call)?.or_raise(py, context)?;
        let typed = results.into_iter().zip(&result_types);
        typed
            .map(|(result, ty)| returned(py, result, ty.0))
            .collect()
    }
}

fn passed(argument: &Bound<PyAny>) -> PyResult<Passed> {
    let Ok(number) = argument.cast::<PyAttribute>() else {
        let (address, sizes, strides) = argument.extract()?;
        return Ok(Passed::Array(
            Array {
                address,
                sizes,
                strides,
            },
            None,
        ));
    };
    let number = *number.get().0;
    let of_float = || u64::try_from(number.as_float()?.to_bits()).ok();
    let bits = number.as_int().and_then(|it| it.to_u64()).or_else(of_float);
    let too_wide = || PyTypeError::new_err(format!("{number} is too wide for native code to take"));
    bits.map(Passed::Number).ok_or_else(too_wide)
}

fn returned(py: Python<'_>, result: Passed, ty: Type) -> PyResult<Bound<'_, PyAny>> {
    match result {
        Passed::Number(bits) => with_temporary_attributes(|| {
            let number = match ty.as_float() {
                Some(format) => Attribute::float(ty, Float::from_bits(format, bits.into())),
                None => Attribute::int(ty, Int::from_u64(ty.width().unwrap_or(64), bits)),
            };
            PyAttribute::wrap(py, number)
        }),
        Passed::Array(array, memory) => {
            let buffer = memory.map(|_memory| Buffer { _memory });
            (array.address, array.sizes, array.strides, buffer).into_bound_py_any(py)
        }
    }
}

/// A constant is None if part of it is poison.
type Constants = Vec<Option<PyAttribute>>;

/// The results of a call, and its arguments afterwards. `write` is given the bytes that it prints.
#[pyfunction]
pub fn interpret(
    py: Python,
    module: &OpHandle,
    name: &str,
    arguments: Vec<PyRef<PyAttribute>>,
    max_steps: Option<u64>,
    write: Py<PyAny>,
) -> PyResult<(Constants, Constants)> {
    let arguments: Vec<OwnedAttribute> = arguments.iter().map(|it| it.0.clone()).collect();
    let interpreter = Interpreter::default().max_steps(max_steps.unwrap_or(u64::MAX));
    let mut output = Output(write);
    let call = |body: &Body| interpreter.call(body, name, &arguments, &mut output);
    let context: Context = contexts::lenient();
    let returned = module.module()?.study(py, call)??.or_raise(py, &context)?;
    let wrap =
        |all: Vec<Option<OwnedAttribute>>| all.into_iter().map(|it| it.map(PyAttribute)).collect();
    Ok((wrap(returned.results), wrap(returned.arguments)))
}

struct Output(Py<PyAny>);

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Python::attach(|py| self.0.call1(py, (bytes,)).map(|_| bytes.len()))
            .map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
