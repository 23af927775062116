//! `--input` and `--output`: the arguments of a run, and where its results go.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use laminir_core::{
    Attribute, Body, Context, DYNAMIC, DenseElements, Diagnostic, OwnedAttribute, TensorType, Type,
    TypeKind, parse_attribute,
};
use laminir_interpreter::{find_function, fits_parameter};

#[cfg(feature = "npy")]
use super::npy;

/// A sparse literal is written out, however short its text is.
const MAX_SPARSE_ELEMENTS: i64 = 1 << 24;

/// The data of a call, checked against the signature before anything runs.
pub(super) struct Plan {
    /// Each is a tensor.
    pub arguments: Vec<OwnedAttribute>,
    /// The type of each result, and the file that it goes to instead of the standard output. It is
    /// empty if some result has no literal, as a pointer has none.
    results: Vec<(Type, Option<PathBuf>)>,
}

impl Plan {
    pub fn new(
        module: &Body,
        entry: &str,
        inputs: &[String],
        outputs: &[String],
    ) -> laminir_core::Result<Self> {
        let (function, signature) = find_function(module, entry)?;
        let error = |problem: String| Diagnostic::error(module.location(function), problem);
        let parameters = &signature.inputs;
        if inputs.len() != parameters.len() {
            return Err(error(format!(
                "@{entry} takes {parameters:?}, so it needs {} --input, but has {}",
                parameters.len(),
                inputs.len()
            )));
        }
        if outputs.len() > signature.results.len() {
            return Err(error(format!(
                "@{entry} returns {:?}, which is too few for {} --output",
                signature.results,
                outputs.len()
            )));
        }

        let mut arguments = Vec::new();
        for (index, (input, &ty)) in inputs.iter().zip(parameters).enumerate() {
            let argument = read_argument(input, ty, module.context());
            let explain = |problem| {
                error(format!(
                    "argument {index} of @{entry} must be {ty}: {problem:#}"
                ))
            };
            arguments.push(argument.map_err(explain)?);
        }

        let mut results = Vec::new();
        if !outputs.is_empty() || signature.results.iter().all(|&ty| has_literal(ty)) {
            for (index, &ty) in signature.results.iter().enumerate() {
                let file = destination(outputs.get(index).map_or("-", String::as_str), ty);
                let explain = |problem| {
                    error(format!(
                        "result {index} of @{entry}, which is {ty}: {problem:#}"
                    ))
                };
                results.push((ty, file.map_err(explain)?));
            }
        }
        Ok(Self { arguments, results })
    }

    pub fn wants_results(&self) -> bool {
        !self.results.is_empty()
    }

    /// Prints or stores each result. There are none if the program has called `exit`.
    pub fn deliver(&self, tensors: &[OwnedAttribute]) -> Result<()> {
        for (tensor, (ty, file)) in tensors.iter().zip(&self.results) {
            let elements = &tensor.as_dense().expect("a result is a dense tensor");
            match file {
                Some(file) => npy::write(file, elements)
                    .with_context(|| format!("cannot write {}", file.display()))?,
                None => writeln!(io::stdout(), "{}", as_literal(elements, *ty))
                    .context("cannot write the output")?,
            }
        }
        Ok(())
    }
}

/// Whether values of `ty` are numbers, or arrays of a known number of those.
fn has_literal(ty: Type) -> bool {
    let is_scalable = ty.as_vector().is_some_and(|vector| vector.is_scalable());
    let element = ty.element();
    !is_scalable && (element.width().is_some() || matches!(element.kind(), TypeKind::Complex(_)))
}

/// What `--input` would take for a result of type `ty`.
fn as_literal(tensor: &DenseElements, ty: Type) -> Attribute {
    match ty.width() {
        Some(_) => tensor.element(0).expect("a number is one element"),
        None if ty.as_vector().is_some() => tensor.reshaped(ty).into(),
        None => tensor.clone().into(),
    }
}

fn destination(output: &str, ty: Type) -> Result<Option<PathBuf>> {
    ensure!(
        has_literal(ty),
        "only numbers and arrays of them can be written"
    );
    if output == "-" {
        return Ok(None);
    }
    let Some(file) = output.strip_prefix('@') else {
        bail!("--output must be - or @FILE, as in @{output}");
    };
    npy::check_element(ty.element())?;
    Ok(Some(file.into()))
}

/// The tensor that `--input` passes for `input`, to a parameter of type `ty`.
pub fn read_argument(input: &str, ty: Type, context: &Context) -> Result<OwnedAttribute> {
    ensure!(
        has_literal(ty),
        "only numbers and arrays of them can be given"
    );
    let (tensor, source) = match input.strip_prefix('@') {
        Some(file) => (npy::read(Path::new(file), ty.element())?, file),
        None => (read_literal(input, ty, context)?, "the literal"),
    };
    let given = tensor.ty();
    ensure!(fits_parameter(given, ty), "{source} is {}", describe(given));
    ensure!(
        admits_row_major(ty, given.shape().unwrap_or_default()),
        "an array in row-major order does not have that layout"
    );
    Ok(tensor.into())
}

fn describe(tensor: Type) -> Type {
    if tensor.rank() == Some(0) {
        tensor.element()
    } else {
        tensor
    }
}

/// A literal with no type has that of the parameter.
fn read_literal(text: &str, ty: Type, context: &Context) -> Result<DenseElements> {
    let tensor_of = |ty: Type| {
        Type::from(TensorType::new(
            ty.shape().unwrap_or_default(),
            ty.element(),
        ))
    };
    let literal_type = if text.trim_start().starts_with("dense") {
        tensor_of(ty)
    } else {
        ty.element()
    };
    let literal = parse_attribute(context, &format!("{text} : {literal_type}"))
        .or_else(|_| parse_attribute(context, text))
        .map_err(|error| anyhow!("'{text}' is no literal, and no @FILE: {}", error.message()))?;

    let no_numbers = || anyhow!("'{text}' is no number, and no array of numbers");
    let given = literal.ty().ok_or_else(no_numbers)?;
    if given.is_shaped() {
        let is_small = given
            .element_count()
            .is_some_and(|count| count <= MAX_SPARSE_ELEMENTS);
        ensure!(
            is_small || literal.as_dense().is_some(),
            "a sparse literal may have at most {MAX_SPARSE_ELEMENTS} elements; give a @FILE"
        );
        let elements = literal.elements().map_err(|problem| anyhow!("{problem}"))?;
        return Ok(elements.reshaped(tensor_of(given)));
    }
    DenseElements::from_attributes(tensor_of(given), [literal]).ok_or_else(no_numbers)
}

/// Whether `ty` admits a buffer of this shape that has no gaps.
fn admits_row_major(ty: Type, shape: &[i64]) -> bool {
    let Some(memref) = ty.as_memref().filter(|memref| memref.layout.is_some()) else {
        return true;
    };
    let Some(layout) = memref.strides_and_offset() else {
        return false;
    };
    let mut stride = 1;
    for (&claimed, &size) in layout.strides.iter().zip(shape).rev() {
        if claimed != DYNAMIC && claimed != stride {
            return false;
        }
        stride = stride.saturating_mul(size);
    }
    layout.offset == DYNAMIC || layout.offset == 0
}

#[cfg(not(feature = "npy"))]
mod npy {
    use super::*;

    fn missing<T>() -> Result<T> {
        bail!("this tool has no NumPy files; the feature `npy` of the crate `laminir` adds them")
    }

    pub fn check_element(_: Type) -> Result<()> {
        missing()
    }

    pub fn read(_: &Path, _: Type) -> Result<DenseElements> {
        missing()
    }

    pub fn write(_: &Path, _: &DenseElements) -> Result<()> {
        missing()
    }
}
