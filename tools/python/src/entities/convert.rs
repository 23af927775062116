//! Python's values as attributes, and back.

use laminir::__private::PropertyField;
use laminir::{
    Attribute, AttributeKind, Bindings, ConstraintTree, DenseArray, DenseElements, Entity, Float,
    Ident, Int, MAX_NESTING, Signedness, TensorType, Type, TypeKind, parse_attribute,
};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};

use super::{PyAttribute, PyType};
use crate::contexts;

/// Python's lists may hold themselves, and its threads have small stacks.
const MAX_LIST_DEPTH: usize = 64;

/// Sharing lets a few lines build what no memory could print. Text has the same limit.
const MAX_PARTS: usize = 1 << 22;

/// The attribute that `value` is, if nothing says more: an `int` is an `i64`, a `float` an `f64`, and a
/// `list` an array.
pub fn attribute(value: &Bound<PyAny>) -> PyResult<Attribute> {
    nested_attribute(value, 0)
}

fn nested_attribute(value: &Bound<PyAny>, depth: usize) -> PyResult<Attribute> {
    if depth > MAX_LIST_DEPTH {
        let message = format!("lists and dictionaries may nest {MAX_LIST_DEPTH} deep");
        return Err(PyValueError::new_err(message));
    }
    let inner = |value: &Bound<PyAny>| nested_attribute(value, depth + 1);
    if let Ok(attribute) = value.cast::<PyAttribute>() {
        Ok(*attribute.get().0)
    } else if let Ok(ty) = value.cast::<PyType>() {
        Ok(ty.get().0.into())
    } else if let Ok(truth) = value.cast::<PyBool>() {
        Ok(Attribute::bool(truth.is_true()))
    } else if value.is_instance_of::<PyInt>() {
        number(value, Type::I64)
    } else if value.is_instance_of::<PyFloat>() {
        number(value, Type::F64)
    } else if let Ok(text) = value.cast::<PyString>() {
        Ok(Attribute::string(text.to_str()?))
    } else if let Ok(bytes) = value.cast::<PyBytes>() {
        Ok(Attribute::string(bytes.as_bytes()))
    } else if is_list(value) {
        let elements = value.try_iter()?.map(|element| inner(&element?));
        within_limits(Attribute::array(elements.collect::<PyResult<Vec<_>>>()?))
    } else if let Ok(dictionary) = value.cast::<PyDict>() {
        let entry = |(key, value): (Bound<PyAny>, _)| Ok((name(key.extract()?)?, inner(&value)?));
        let entries = dictionary
            .copy()?
            .iter()
            .map(entry)
            .collect::<PyResult<Vec<_>>>()?;
        within_limits(Attribute::dictionary(entries))
    } else if value.hasattr("__array_interface__")? {
        let arrays = value.py().import("laminir._arrays")?;
        inner(&arrays.call_method1("to_attribute", (value,))?)
    } else {
        let class = value.get_type().name()?;
        Err(PyTypeError::new_err(format!(
            "a {class} cannot be an attribute"
        )))
    }
}

/// The name of an attribute.
pub fn name(text: &str) -> PyResult<Ident> {
    if text.is_empty() {
        return Err(PyValueError::new_err(
            "the name of an attribute cannot be empty",
        ));
    }
    Ok(Ident::new(text))
}

pub fn is_list(value: &Bound<PyAny>) -> bool {
    value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>()
}

pub fn is_number(value: &Bound<PyAny>) -> bool {
    value.is_instance_of::<PyInt>() || value.is_instance_of::<PyFloat>()
}

/// Refuses a type or attribute that could not be printed, or read back.
pub fn within_limits<T: Into<Entity> + Copy>(composite: T) -> PyResult<T> {
    let entity: Entity = composite.into();
    let mut largest_child = 0;
    entity.for_each_child(&mut |child| {
        largest_child = child.to_attribute().parts().max(largest_child)
    });
    if entity.depth() >= MAX_NESTING {
        let message = format!("types and attributes may nest {MAX_NESTING} deep");
        return Err(PyValueError::new_err(message));
    }
    // One large part, such as weights, is there already, and costs nothing more.
    if entity.to_attribute().parts() - largest_child > MAX_PARTS {
        let message = format!("a type or attribute may have {MAX_PARTS} parts");
        return Err(PyValueError::new_err(message));
    }
    Ok(composite)
}

/// `value` as a constant of `ty`: a number, or a vector or tensor with that in each place.
pub fn number(value: &Bound<PyAny>, ty: Type) -> PyResult<Attribute> {
    let element = ty.element();
    let has_constants = !ty.is_shaped() || !ty.is_memref() && ty.element_count().is_some();
    let is_wide = element.width().is_none_or(|width| width > MAX_INTEGER_BITS);
    if !has_constants || is_wide {
        return Err(PyTypeError::new_err(format!(
            "a number cannot have the type {ty}"
        )));
    }
    Ok(match element.as_float() {
        Some(format) => Attribute::float(ty, Float::from_f64(format, value.extract()?)),
        None => Attribute::int(ty, integer(value, element)?),
    })
}

const MAX_INTEGER_BITS: u32 = 1 << 20;

/// A signless integer may be given as signed or as unsigned.
fn integer(value: &Bound<PyAny>, ty: Type) -> PyResult<Int> {
    let py = value.py();
    let width = ty.width().unwrap_or(0);
    let value = match value.extract::<bool>() {
        Ok(truth) => PyInt::new(py, u8::from(truth)).into_any(),
        Err(_) if value.is_exact_instance_of::<PyInt>() => value.clone(),
        Err(_) => py.import("operator")?.call_method1("index", (value,))?,
    };

    let is_negative = value.lt(0)?;
    let magnitude = if is_negative {
        value.bitnot()?
    } else {
        value.clone()
    };
    let bits: u64 = magnitude.call_method0("bit_length")?.extract()?;
    let fits = match *ty.kind() {
        TypeKind::Integer(_, Signedness::Unsigned) if is_negative => false,
        TypeKind::Integer(_, Signedness::Signed) => bits < width.into(),
        _ => bits + u64::from(is_negative) <= width.into(),
    };
    if !fits {
        return Err(PyOverflowError::new_err(format!(
            "the number does not fit in {ty}"
        )));
    }
    if let Ok(small) = value.extract::<i64>() {
        return Ok(Int::new(width, small));
    }

    let unsigned = value.rem(PyInt::new(py, 1).lshift(width)?)?;
    let bytes = unsigned.call_method1("to_bytes", (width.div_ceil(8), "little"))?;
    Ok(Int::from_le_bytes(
        width,
        bytes.cast::<PyBytes>()?.as_bytes(),
    ))
}

/// `value` as the property `field`. A string names a case of an enumeration.
pub fn property(value: &Bound<PyAny>, field: &PropertyField) -> PyResult<Attribute> {
    if let (Some(cases), Ok(text)) = ((field.enumeration)(), value.cast::<PyString>()) {
        let mut bits = 0;
        let separator = cases.flags.as_ref().map_or("\n", |it| it.separator.trim());
        for word in text.to_str()?.split(separator) {
            bits |= cases
                .read_word(word.trim())
                .map_err(PyValueError::new_err)?;
        }
        return Ok(cases.encode(bits));
    }
    fitted(
        value,
        field.name,
        &|it| field.constraint.admits(it),
        &|| field.constraint.tree().to_string(),
    )
}

/// `value` as the parameter `name` of a type or attribute.
pub fn parameter(
    value: &Bound<PyAny>,
    name: &str,
    constraint: &ConstraintTree,
) -> PyResult<Attribute> {
    let admits = |it| constraint.admits(it, &mut Bindings::default());
    fitted(value, name, &admits, &|| constraint.to_string())
}

/// The first of the attributes that `value` could stand for which passes `admits`.
fn fitted(
    value: &Bound<PyAny>,
    name: &str,
    admits: &dyn Fn(Attribute) -> bool,
    wanted: &dyn Fn() -> String,
) -> PyResult<Attribute> {
    let plain = attribute(value)?;
    if admits(plain) {
        return Ok(plain);
    }
    let found = readings(value).into_iter().find(|&it| admits(it));
    found.ok_or_else(|| PyTypeError::new_err(format!("'{name}' must be {}, not {plain}", wanted())))
}

/// What else `value` may stand for, beside its plain [`attribute`].
fn readings(value: &Bound<PyAny>) -> Vec<Attribute> {
    if let Ok(text) = value.extract::<&str>() {
        let parsed = parse_attribute(&contexts::lenient(), text).ok();
        return [Attribute::symbol(text)]
            .into_iter()
            .chain(parsed)
            .collect();
    }
    if is_number(value) {
        let unsigned =
            [8, 16, 32, 64].map(|it| Type::new(TypeKind::Integer(it, Signedness::Unsigned)));
        let others = [
            Type::INDEX,
            Type::I32,
            Type::I16,
            Type::I8,
            Type::F64,
            Type::F32,
        ];
        let types = others.into_iter().chain(unsigned);
        return types.filter_map(|ty| number(value, ty).ok()).collect();
    }
    if !is_list(value) {
        return Vec::new();
    }

    let dense = [
        value.extract().map(DenseArray::I64),
        value.extract().map(DenseArray::I32),
        value.extract().map(DenseArray::Bool),
    ];
    let mut arrays: Vec<Attribute> = dense.into_iter().flatten().map(Attribute::from).collect();
    if let Ok(numbers) = value.extract::<Vec<i64>>() {
        let ty = Type::from(TensorType::new([numbers.len() as i64], Type::I64));
        let numbers = numbers.into_iter().map(|number| Int::new(64, number));
        arrays.push(DenseElements::from_ints(ty, numbers).into());
    }
    if let Ok(texts) = value.extract::<Vec<String>>() {
        arrays.extend(readings_of_texts(&texts));
    }
    arrays
}

/// Arrays of the attributes that have these texts, or of the cases that have these names.
fn readings_of_texts(texts: &[String]) -> Vec<Attribute> {
    let context = contexts::lenient();
    let array_by = |read: &dyn Fn(&str) -> Option<Attribute>| {
        let elements: Option<Vec<_>> = texts.iter().map(|text| read(text)).collect();
        elements.map(Attribute::array)
    };
    let mut arrays = Vec::from_iter(array_by(&|text| parse_attribute(&context, text).ok()));
    for base in context.bases().filter(|base| !base.0.cases.is_empty()) {
        let case = |name: &str| Some(base.build(&[Attribute::string(name)]).ok()?.to_attribute());
        arrays.extend(array_by(&case));
    }
    arrays
}

/// What Python has for `attribute`, which is an `Attribute` if it has nothing better.
pub fn value(py: Python<'_>, attribute: Attribute) -> PyResult<Bound<'_, PyAny>> {
    match &*attribute.kind() {
        AttributeKind::Unit => true.into_bound_py_any(py),
        AttributeKind::Integer(number, Type::I1) => (!number.is_zero()).into_bound_py_any(py),
        AttributeKind::Integer(number, ty) => python_integer(py, number, *ty),
        AttributeKind::Float(number) => number.to_f64().into_bound_py_any(py),
        AttributeKind::String(bytes, _) => match str::from_utf8(bytes) {
            Ok(text) => text.into_bound_py_any(py),
            Err(_) => Ok(PyBytes::new(py, bytes).into_any()),
        },
        AttributeKind::Type(ty) => PyType::wrap(py, *ty),
        AttributeKind::SymbolRef(path) if path.len() == 1 => path[0].as_str().into_bound_py_any(py),
        AttributeKind::Array(elements) => {
            let elements = elements.iter().map(|&element| value(py, element));
            elements
                .collect::<PyResult<Vec<_>>>()?
                .into_bound_py_any(py)
        }
        AttributeKind::Dictionary(entries) => {
            let dictionary = PyDict::new(py);
            for &(name, entry) in entries {
                dictionary.set_item(name.as_str(), value(py, entry)?)?;
            }
            Ok(dictionary.into_any())
        }
        AttributeKind::DenseArray(DenseArray::Bool(all)) => all.into_bound_py_any(py),
        AttributeKind::DenseArray(DenseArray::I32(all)) => all.into_bound_py_any(py),
        AttributeKind::DenseArray(DenseArray::I64(all)) => all.into_bound_py_any(py),
        AttributeKind::Enum(_) => value(py, attribute.parameters()[0]),
        _ => PyAttribute::wrap(py, attribute),
    }
}

/// As [`value`], and for an enumeration the name of the case.
pub fn property_value<'py>(
    py: Python<'py>,
    attribute: Attribute,
    field: &PropertyField,
) -> PyResult<Bound<'py, PyAny>> {
    let cases = (field.enumeration)().filter(|cases| cases.flags.is_none());
    match cases.and_then(|cases| Some(cases.cases[cases.decode(attribute)? as usize])) {
        Some(case) => case.into_bound_py_any(py),
        None => value(py, attribute),
    }
}

fn python_integer<'py>(py: Python<'py>, number: &Int, ty: Type) -> PyResult<Bound<'py, PyAny>> {
    let is_unsigned = matches!(ty.kind(), TypeKind::Integer(_, Signedness::Unsigned));
    if let Some(small) = number.to_i64().filter(|&it| it >= 0 || !is_unsigned) {
        return small.into_bound_py_any(py);
    }
    let mut bytes = Vec::new();
    number.write_le_bytes(&mut bytes);
    let arguments = (PyBytes::new(py, &bytes), "little");
    let unsigned = py
        .get_type::<PyInt>()
        .call_method1("from_bytes", arguments)?;
    if is_unsigned || !number.is_negative() {
        return Ok(unsigned);
    }
    unsigned.sub(PyInt::new(py, 1).lshift(number.width())?)
}
