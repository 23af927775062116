//! Reading a file.
//!
//! The tables of strings, dialects and resources are read first. Types and attributes are decoded
//! when an op first needs them, on whichever thread reads that op.

mod builtin;
mod cursor;
mod entities;
mod ops;
mod properties;
mod resources;
mod tables;

pub use cursor::ReadError;
pub use entities::EntityReader;
use laminir::__private::storage;
use laminir::{Blob, Body, Context, Diagnostic, Location, LocationKind, Result};
use tables::File;

use crate::Versioned;

/// How [`read_with`] reads.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Make the file's one op the root. Otherwise, unless it is a module, it is put in a new one.
    pub no_implicit_module: bool,
}

/// Reads and verifies a module. `name` is what diagnostics call the file. Large constants stay parts
/// of `bytes`.
pub fn read(context: &Context, name: &str, bytes: impl Into<Blob>) -> Result<Body> {
    let body = read_with(context, name, &bytes.into(), &ReadOptions::default())?;
    body.verify(None)
        .map_err(|mut errors| errors.swap_remove(0))?;
    Ok(body)
}

/// Reads a module, functions in parallel, and upgrades its [`Versioned`] dialects. It does not
/// [verify](Body::verify).
pub fn read_with(
    context: &Context,
    name: &str,
    bytes: &Blob,
    options: &ReadOptions,
) -> Result<Body> {
    let whole = Location::from(LocationKind::File {
        file: name.into(),
        start: (0, 0),
        end: (0, 0),
    });
    let located = |error: ReadError| {
        let (offset, message) = *error.0;
        Diagnostic::error(
            whole,
            format_args!("at byte {offset} of the bytecode: {message}"),
        )
    };
    context.run(|| {
        let mut file = File::open(context, bytes).map_err(located)?;
        let external = resources::read(&mut file).map_err(located)?;
        let mut body = ops::read(&file, whole, options.no_implicit_module).map_err(located)?;
        storage::set_external_resources(&mut body, external);

        for dialect in file.dialects.iter().filter(|dialect| dialect.is_outdated) {
            let hook = context.dialect_interface::<dyn Versioned>(dialect.name);
            hook.expect("only a dialect with a version is outdated")
                .upgrade(&mut body, dialect.version)?;
            check_upgraded(&body, dialect.name)?;
        }
        Ok(body)
    })
}

/// Fails at an op of `dialect` that no longer exists.
fn check_upgraded(body: &Body, dialect: &str) -> Result {
    for op in body.walk(body.root()) {
        let kind = body.kind(op);
        if !kind.is_registered() && kind.dialect() == dialect {
            let message = "no longer exists, and the upgrade of its dialect has left it";
            return Err(body.error_at(op, message));
        }
        if let Some(nested) = body.nested(op) {
            check_upgraded(nested, dialect)?;
        }
    }
    Ok(())
}
