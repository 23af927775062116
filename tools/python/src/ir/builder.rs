//! Building an op from the arguments of a call in Python.

use laminir::{
    Attribute, Block, Ident, Location, LocationKind, NamedAttribute, NewOp, OpKind, Trait, Type,
    Value, linalg, with_temporary_attributes,
};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::insertion::{self, Point};
use super::{Field, Kind, OpHandle, Part, PyBlock, PyValue, Role};
use crate::contexts;
use crate::entities::{PyType, convert};
use crate::errors::OrRaise;

/// No op has nearly so many, and each takes memory.
const MAX_REGIONS: usize = 1 << 20;

/// What an op is made of. The lists have one entry for each field.
#[derive(Default)]
struct Draft {
    /// Whether it has the parts of the generic form instead, each as one list.
    is_generic: bool,
    operands: Vec<Vec<Part<Value>>>,
    successors: Vec<Vec<Part<Block>>>,
    /// Of the results that are not inferred.
    types: Vec<Vec<Type>>,
    /// Of all results, where they take the place of inference.
    all_types: Option<Vec<Type>>,
    properties: Vec<Option<Attribute>>,
    attributes: Vec<NamedAttribute>,
    /// Beyond those that every op of its kind has.
    more_regions: usize,
}

/// Builds an op of a declared kind at the insertion point. `origin` is a `Location`, or else the frame
/// of the caller.
#[pyfunction]
pub fn build<'py>(
    kind: &Kind,
    positional: &Bound<'py, PyTuple>,
    keywords: &Bound<'py, PyDict>,
    attributes: Option<&Bound<'py, PyDict>>,
    origin: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let given = kind.bind(positional, keywords)?;
    with_temporary_attributes(|| {
        let mut draft = Draft {
            properties: vec![None; kind.kind.0.properties.len()],
            attributes: named_attributes(attributes)?,
            ..Draft::default()
        };
        draft.add_results(kind, &given)?;
        for (field, value) in kind.fields.iter().zip(&given) {
            let added = draft.add(kind.kind, field, value.as_ref());
            added.map_err(|error| blame(origin.py(), error, kind.kind, field))?;
        }
        draft.finish(kind.kind, origin)
    })
}

/// As [`build`], from the parts of the generic form. The name need not be registered.
#[pyfunction]
pub fn build_generic<'py>(
    name: &str,
    operands: Vec<Bound<'py, PyAny>>,
    types: Vec<Bound<'py, PyAny>>,
    successors: Vec<Bound<'py, PyAny>>,
    regions: usize,
    attributes: Option<&Bound<'py, PyDict>>,
    origin: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let context = contexts::lenient();
    let kind = context
        .op_kind(name)
        .unwrap_or_else(|| OpKind::unregistered(name));
    if !name.contains('.') || !kind.is_registered() && context.has_dialect(kind.dialect()) {
        let hint = laminir::did_you_mean(name, context.op_kinds().map(OpKind::name));
        return Err(PyValueError::new_err(format!(
            "there is no op '{name}'{hint}"
        )));
    }
    with_temporary_attributes(|| {
        let draft = Draft {
            is_generic: true,
            operands: vec![read_all(&operands, PyValue::read)?],
            successors: vec![read_all(&successors, PyBlock::read)?],
            all_types: Some(read_all(&types, PyType::read)?),
            attributes: named_attributes(attributes)?,
            more_regions: regions.saturating_sub(fixed_regions(kind)),
            ..Draft::default()
        };
        draft.finish(kind, origin)
    })
}

fn read_all<T>(items: &[Bound<PyAny>], read: fn(&Bound<PyAny>) -> PyResult<T>) -> PyResult<Vec<T>> {
    items.iter().map(read).collect()
}

fn named_attributes(given: Option<&Bound<PyDict>>) -> PyResult<Vec<NamedAttribute>> {
    let Some(given) = given else {
        return Ok(Vec::new());
    };
    let dictionary = convert::attribute(given)?;
    Ok(dictionary.kind().entries().unwrap_or_default().to_vec())
}

/// Puts the names of the op and the field before the message of `error`.
fn blame(py: Python, error: PyErr, kind: OpKind, field: &Field) -> PyErr {
    if !error.is_instance_of::<PyTypeError>(py) {
        return error;
    }
    PyTypeError::new_err(format!(
        "for '{}' of '{kind}', {}",
        field.name,
        error.value(py)
    ))
}

fn fixed_regions(kind: OpKind) -> usize {
    let fields = kind.0.regions.iter();
    fields
        .filter(|it| it.arity == laminir::__private::Arity::One)
        .count()
}

impl Draft {
    fn add_results(&mut self, kind: &Kind, given: &[Option<Bound<PyAny>>]) -> PyResult<()> {
        let mut all = vec![Vec::new(); kind.kind.0.results.len()];
        let mut overrides_inference = false;
        for (field, value) in kind.fields.iter().zip(given) {
            if field.role != Role::Result {
                continue;
            }
            let value = value.as_ref().filter(|it| !it.is_none());
            all[field.index] = read_all(&field.items(value)?, PyType::read)?;
            if field.is_inferred() {
                overrides_inference |= value.is_some();
            } else {
                self.types.push(all[field.index].clone());
            }
        }
        self.all_types = overrides_inference.then(|| all.concat());
        Ok(())
    }

    fn add(&mut self, kind: OpKind, field: &Field, value: Option<&Bound<PyAny>>) -> PyResult<()> {
        if field.is_required() && value.is_none_or(|it| it.is_none()) {
            return Err(PyTypeError::new_err("an argument is missing"));
        }
        match (field.role, value) {
            (Role::Operand, _) => self
                .operands
                .push(read_all(&field.items(value)?, PyValue::read)?),
            (Role::Successor, _) => self
                .successors
                .push(read_all(&field.items(value)?, PyBlock::read)?),
            (Role::Region, Some(count)) => self.more_regions = count.extract()?,
            (Role::Property, Some(value)) => {
                self.properties[field.index] = match self.type_of_constant(kind, field) {
                    Some(ty) if convert::is_number(value) => Some(convert::number(value, ty)?),
                    _ => field.encode(value)?,
                };
            }
            _ => {}
        }
        Ok(())
    }

    /// The type of the result, if `field` is the value of a constant and can have that type.
    fn type_of_constant(&self, kind: OpKind, field: &Field) -> Option<Type> {
        laminir::require(kind.has(Trait::ConstantLike) && field.index == 0)?;
        let ty = *self.all_types.iter().chain(&self.types).flatten().next()?;
        let admits = |zero| field.property().constraint.admits(zero);
        Attribute::zero(ty).is_some_and(admits).then_some(ty)
    }

    fn finish<'py>(self, kind: OpKind, origin: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = origin.py();
        let Part { place, id: point } = insertion::current()?;
        let is_in_pattern = place.home.module().is_err();
        let location = location_of(origin, is_in_pattern)?;
        if self.more_regions > if kind.has_own_body() { 0 } else { MAX_REGIONS } {
            return Err(PyValueError::new_err(format!(
                "'{kind}' cannot have so many regions"
            )));
        }

        let op = place.edit(|rw| {
            let operands = handles(&self.operands, |it| it.within(&place, rw))?;
            let successors = handles(&self.successors, |it| it.within(&place, rw))?;
            let at = Point::resolve(point, rw)?;
            let region = rw.region_of(rw.resolve(at).0);
            if successors
                .iter()
                .flatten()
                .any(|&it| rw.region_of(it) != region)
            {
                return Err(PyValueError::new_err(
                    "an op branches only to blocks of its own region",
                ));
            }

            let mut new = self.describe(kind, &operands, &successors);
            if let Some(location) = location {
                new = new.at(location);
            }
            if self.more_regions > 0 {
                let count = fixed_regions(kind) + self.more_regions;
                new = new.with_regions((0..count).map(|_| rw.create_region()));
            }
            let built = rw.at(at, |rw| match self.is_generic {
                true => Ok(rw.build(new)),
                false => linalg::build_with_body(rw, new),
            });
            let op =
                built.map_err(|problem| PyValueError::new_err(format!("'{kind}' {problem}")))?;

            // The regions of an op come later, so it cannot be judged yet.
            if kind.0.regions.is_empty()
                && let Err(error) = rw.verify_declaration(op)
            {
                rw.erase(op);
                return Err(error).or_raise(py, rw.context());
            }
            Ok(op)
        })?;
        OpHandle::wrap(py, place.part(op), kind)
    }

    fn describe(&self, kind: OpKind, operands: &[Vec<Value>], successors: &[Vec<Block>]) -> NewOp {
        let new = if !self.is_generic {
            let types = slices(&self.types);
            NewOp::declared(
                kind,
                &slices(operands),
                &types,
                &self.properties,
                &slices(successors),
            )
        } else {
            let new = NewOp::of_kind(kind).with_operands(&operands.concat());
            new.with_successors(&successors.concat())
        };
        let new = new.with_attributes(&self.attributes);
        match &self.all_types {
            Some(types) => new.with_result_types(types),
            None => new,
        }
    }
}

fn handles<P, H>(fields: &[Vec<P>], handle: impl Fn(&P) -> PyResult<H>) -> PyResult<Vec<Vec<H>>> {
    fields
        .iter()
        .map(|parts| parts.iter().map(&handle).collect())
        .collect()
}

fn slices<T>(lists: &[Vec<T>]) -> Vec<&[T]> {
    lists.iter().map(Vec::as_slice).collect()
}

/// In a pattern, an op that is given no location gets that of the matched one.
fn location_of(origin: &Bound<PyAny>, is_in_pattern: bool) -> PyResult<Option<Location>> {
    let py = origin.py();
    if origin.is_instance_of::<PyTuple>() {
        return explicit_location(origin).map(Some);
    }
    if is_in_pattern {
        return Ok(None);
    }
    let file = origin
        .getattr(intern!(py, "f_code"))?
        .getattr(intern!(py, "co_filename"))?;
    let line: Option<u32> = origin.getattr(intern!(py, "f_lineno"))?.extract()?;
    Ok(Some(file_location(
        &file.str()?.to_string_lossy(),
        line.unwrap_or(0),
        1,
    )))
}

/// `location` is a `Location`.
pub fn explicit_location(location: &Bound<PyAny>) -> PyResult<Location> {
    let (file, line, column): (String, u32, u32) = location.extract()?;
    Ok(file_location(&file, line, column))
}

fn file_location(file: &str, line: u32, column: u32) -> Location {
    Location::from(LocationKind::File {
        file: Ident::new(file),
        start: (line, column),
        end: (line, column),
    })
}
