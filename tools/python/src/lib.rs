//! `laminir._core`: the part of the Python package that touches the compiler. The package beside it
//! has the public names, and all that is about NumPy or Python's syntax.
#![cfg(all(unix, feature = "python"))]

mod author;
mod callback;
mod classes;
mod contexts;
mod entities;
mod errors;
mod execute;
mod ir;
mod modules;
mod pipeline;
mod prove;
mod work;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule(name = "_core", gil_used = true)]
mod exports {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::author::{
        Constraint, PyPatterns, declare_dialect, declare_entity, declare_op, declare_pass,
        trait_names,
    };
    #[pymodule_export]
    use crate::contexts::{dialect_names, start_afresh};
    #[pymodule_export]
    use crate::entities::{Base, PyAttribute, PyType, bind_entity_class};
    #[pymodule_export]
    use crate::execute::{
        Buffer, Machine, compile, fits, interpret, public_functions, signature, strides_for,
    };
    #[pymodule_export]
    use crate::ir::{
        Field, Insertion, Kind, OpHandle, Ops, PyBlock, PyRegion, PyValue, bind_op_class, build,
        build_generic, kinds_of,
    };
    #[pymodule_export]
    use crate::modules::{
        command_line, copy_module, empty_module, parse, to_bytecode, verify, write_file,
    };
    #[pymodule_export]
    use crate::pipeline::{Step, run};
    #[pymodule_export]
    use crate::prove::{prove, prove_rules};
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Nobody imports all of it, and its stub would have to repeat the list.
    #[pymodule_init]
    fn drop_list_of_names(module: &Bound<PyModule>) -> PyResult<()> {
        module.delattr("__all__")
    }
}
