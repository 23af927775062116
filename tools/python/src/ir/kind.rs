//! The declaration of an op as Python sees it: its fields, and the parameters of its builder.

use laminir::__private::{Arity, Presence, PropertyField};
use laminir::{Attribute, AttributeKind, Body, FieldPlace, Op, OpKind, with_temporary_attributes};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyAttributeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::{OpHandle, PyBlock, PyRegion, PyValue, edit};
use crate::entities::convert;

/// What every op has in Python, and so no field can be called.
const TAKEN_NAMES: &[&str] = &[
    "after",
    "attributes",
    "before",
    "clone",
    "erase",
    "location",
    "name",
    "operands",
    "parent",
    "parent_block",
    "regions",
    "replace",
    "result",
    "results",
    "successors",
    "walk",
];

const KEYWORDS: &[&str] = &[
    "and", "as", "assert", "async", "break", "class", "continue", "def", "del", "else", "except",
    "for", "from", "global", "if", "import", "in", "is", "lambda", "not", "or", "pass", "raise",
    "return", "try", "while", "with", "yield",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Operand,
    Result,
    Property,
    Region,
    Successor,
}

/// One field. On the class of its op, it is the descriptor that reads and sets it.
#[pyclass(module = "laminir._core", frozen)]
#[derive(Clone)]
pub struct Field {
    kind: OpKind,
    pub role: Role,
    /// Among the fields of its role.
    pub index: usize,
    pub arity: Arity,
    #[pyo3(get)]
    pub name: String,
    #[pyo3(get)]
    docs: &'static str,
    /// Whether what every op has under its name means the same.
    #[pyo3(get)]
    is_generic: bool,
}

impl Field {
    fn new(kind: OpKind, (name, in_text, docs): (&str, &str, &'static str)) -> Option<Self> {
        let (role, index, arity, siblings) = locate(kind, name, in_text)?;
        let generic_name = match (role, arity) {
            (Role::Operand, Arity::Many) => "operands",
            (Role::Result, Arity::Many) => "results",
            (Role::Result, Arity::One) => "result",
            (Role::Region, Arity::Many) => "regions",
            (Role::Successor, Arity::Many) => "successors",
            _ => "",
        };
        let is_generic = siblings == 1 && name == generic_name;
        let is_free = |name| !TAKEN_NAMES.contains(&name) && !KEYWORDS.contains(&name);
        // Python's own declarations have chosen their names.
        let name = if is_free(name) || is_generic || kind.0.loaded.is_some() {
            name.to_owned()
        } else if is_free(in_text) {
            in_text.to_owned()
        } else {
            format!("{name}_")
        };
        Some(Self {
            kind,
            role,
            index,
            arity,
            name,
            docs,
            is_generic,
        })
    }

    pub fn property(&self) -> &'static PropertyField {
        &self.kind.0.properties[self.index]
    }

    pub fn is_flag(&self) -> bool {
        let admits = |attribute| self.property().constraint.admits(attribute);
        self.role == Role::Property && admits(Attribute::unit()) && !admits(Attribute::bool(true))
    }

    /// Whether it is a result whose types follow from the rest.
    pub fn is_inferred(&self) -> bool {
        let info = self.kind.0;
        let target = info.operands.len() + self.index;
        let has_rule = info
            .inferred
            .iter()
            .any(|it| usize::from(it.target) == target);
        self.role == Role::Result && (info.infer.is_some() || has_rule)
    }

    /// What a rule calls it.
    pub fn place(&self) -> FieldPlace {
        let index = self.index as u8;
        match self.role {
            Role::Operand => FieldPlace::Operand(index),
            Role::Result => FieldPlace::Result(index),
            Role::Property => FieldPlace::Property(index),
            Role::Region => FieldPlace::Region(index),
            Role::Successor => FieldPlace::Successor(index),
        }
    }

    /// `value` as this property. None, and False for a flag, leave it out.
    pub fn encode(&self, value: &Bound<PyAny>) -> PyResult<Option<Attribute>> {
        if value.is_none() {
            return Ok(None);
        }
        if self.is_flag() {
            return Ok(value.is_truthy()?.then(Attribute::unit));
        }
        convert::property(value, self.property()).map(Some)
    }

    /// The items that `value` gives this field.
    pub fn items<'py>(
        &self,
        value: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        match value {
            None => Ok(Vec::new()),
            Some(value) if value.is_none() && self.arity != Arity::One => Ok(Vec::new()),
            Some(list) if self.arity == Arity::Many && convert::is_list(list) => list.extract(),
            Some(only) => Ok(vec![only.clone()]),
        }
    }

    /// Which of the op's operands, results, regions or successors it has.
    pub fn range(&self, body: &Body, op: Op) -> PyResult<std::ops::Range<usize>> {
        let last = |count: usize| match self.arity {
            Arity::Many => (self.index <= count).then_some(self.index..count),
            _ => (self.index < count).then_some(self.index..self.index + 1),
        };
        let range = match self.role {
            _ if body.kind(op) != self.kind => None,
            Role::Operand => body.operand_segments(op).map(|it| it.range(self.index)),
            Role::Result => body.result_segments(op).map(|it| it.range(self.index)),
            Role::Region => last(
                body.nested(op)
                    .map_or(body.regions(op), |it| it.regions(it.root()))
                    .len(),
            ),
            Role::Successor => last(body.successors(op).len()),
            Role::Property => Some(self.index..self.index + 1),
        };
        let kind = self.kind;
        range.ok_or_else(|| PyValueError::new_err(format!("this is no well-formed '{kind}'")))
    }

    fn read<'py>(&self, py: Python<'py>, op: &OpHandle) -> PyResult<Bound<'py, PyAny>> {
        let place = &op.0.place;
        op.0.read(|body, op| {
            let range = self.range(body, op)?;
            let value = |&id| PyValue(place.part(id));
            match self.role {
                Role::Operand => self.gather(py, body.operands(op)[range].iter().map(value)),
                Role::Result => self.gather(py, body.results(op)[range].iter().map(value)),
                Role::Successor => {
                    let blocks = body.successors(op)[range].iter();
                    self.gather(py, blocks.map(|&id| PyBlock(place.part(id))))
                }
                Role::Region => {
                    let (place, body, op) = place.contents(body, op);
                    let regions = body.regions(op)[range].iter();
                    self.gather(py, regions.map(|&id| PyRegion(place.part(id))))
                }
                Role::Property => self.decode(py, body.properties(op)[self.index]),
            }
        })?
    }

    fn gather<'py, T: IntoPyObject<'py>>(
        &self,
        py: Python<'py>,
        mut items: impl ExactSizeIterator<Item = T>,
    ) -> PyResult<Bound<'py, PyAny>> {
        match self.arity {
            Arity::Many => Ok(PyTuple::new(py, items)?.into_any()),
            _ => items.next().into_bound_py_any(py),
        }
    }

    fn decode<'py>(
        &self,
        py: Python<'py>,
        stored: Option<Attribute>,
    ) -> PyResult<Bound<'py, PyAny>> {
        match self.property().read(stored) {
            None => self.is_flag().then_some(false).into_bound_py_any(py),
            // Only these make attributes as they are read.
            Some(it) if matches!(*it.kind(), AttributeKind::Enum(_) | AttributeKind::Array(_)) => {
                with_temporary_attributes(|| convert::property_value(py, it, self.property()))
            }
            Some(it) => convert::property_value(py, it, self.property()),
        }
    }
}

/// The role, index and arity of a field, and how many fields have that role.
fn locate(kind: OpKind, name: &str, in_text: &str) -> Option<(Role, usize, Arity, usize)> {
    let info = kind.0;
    let among = |role, fields: Vec<(&str, Arity)>| {
        let index = fields.iter().position(|field| field.0 == name)?;
        Some((role, index, fields[index].1, fields.len()))
    };
    let property = || {
        let slot = info.slot_named(in_text)?;
        let arity = match info.properties[slot].presence {
            Presence::Required => Arity::One,
            _ => Arity::Optional,
        };
        Some((Role::Property, slot, arity, info.properties.len()))
    };
    among(
        Role::Operand,
        info.operands.iter().map(|it| (it.name, it.arity)).collect(),
    )
    .or_else(|| {
        among(
            Role::Result,
            info.results.iter().map(|it| (it.name, it.arity)).collect(),
        )
    })
    .or_else(|| {
        among(
            Role::Region,
            info.regions.iter().map(|it| (it.name, it.arity)).collect(),
        )
    })
    .or_else(|| among(Role::Successor, info.successors.to_vec()))
    .or_else(property)
}

#[pymethods]
impl Field {
    #[getter(role)]
    fn role_name(&self) -> &'static str {
        match self.role {
            Role::Operand => "operand",
            Role::Result => "result",
            Role::Property if self.is_flag() => "flag",
            Role::Property => "property",
            Role::Region => "region",
            Role::Successor => "successor",
        }
    }

    #[getter(arity)]
    fn arity_name(&self) -> &'static str {
        match self.arity {
            Arity::One => "one",
            Arity::Optional => "optional",
            Arity::Many => "many",
        }
    }

    /// Whether a builder must be given it.
    #[getter]
    pub fn is_required(&self) -> bool {
        self.arity == Arity::One && self.role != Role::Region && !self.is_inferred()
    }

    /// Whether a builder takes it by position too.
    #[getter]
    pub fn is_positional(&self) -> bool {
        match self.role {
            Role::Operand | Role::Successor | Role::Result => true,
            Role::Property => self.arity == Arity::One,
            Role::Region => false,
        }
    }

    /// What a property must be, in words.
    #[getter]
    fn constraint(&self) -> Option<String> {
        (self.role == Role::Property).then(|| self.property().constraint.tree().to_string())
    }

    /// The names of the cases, if it is an enumeration that is no set of flags.
    #[getter]
    fn cases(&self) -> Option<&'static [&'static str]> {
        let cases = (self.role == Role::Property).then(|| (self.property().enumeration)())??;
        cases.flags.is_none().then_some(cases.cases)
    }

    fn __get__<'py>(
        this: &Bound<'py, Self>,
        op: &Bound<'py, PyAny>,
        _class: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if op.is_none() {
            return Ok(this.clone().into_any());
        }
        this.get().read(this.py(), op.cast::<OpHandle>()?.get())
    }

    fn __set__(&self, op: &OpHandle, value: &Bound<PyAny>) -> PyResult<()> {
        match self.role {
            Role::Operand => edit::set_operands(&op.0, self, &self.items(Some(value))?),
            Role::Property => with_temporary_attributes(|| {
                edit::set_attribute(&op.0, self.property().name, self.encode(value)?)
            }),
            _ => Err(PyAttributeError::new_err(format!(
                "'{}' cannot be set",
                self.name
            ))),
        }
    }
}

/// A kind of op.
#[pyclass(module = "laminir._core", frozen)]
pub struct Kind {
    pub kind: OpKind,
    /// In the order in which a builder takes them: the results come last, and of those the inferred.
    #[pyo3(get)]
    pub fields: Vec<Field>,
}

impl Kind {
    pub fn new(kind: OpKind) -> Self {
        let names = kind.0.field_docs.iter();
        let mut fields: Vec<Field> = names.filter_map(|&it| Field::new(kind, it)).collect();
        fields.sort_by_key(|field| (field.role == Role::Result, field.is_inferred()));
        Self { kind, fields }
    }
}

#[pymethods]
impl Kind {
    #[getter]
    fn name(&self) -> &'static str {
        self.kind.name()
    }

    #[getter]
    fn docs(&self) -> &'static str {
        self.kind.docs()
    }

    #[getter]
    fn is_registered(&self) -> bool {
        self.kind.is_registered()
    }

    /// What a call of the builder gives each field. A variadic region takes their number.
    pub fn bind<'py>(
        &self,
        positional: &Bound<'py, PyTuple>,
        keywords: &Bound<'py, PyDict>,
    ) -> PyResult<Vec<Option<Bound<'py, PyAny>>>> {
        let error = |problem: String| PyTypeError::new_err(format!("'{}' {problem}", self.kind));
        let mut given = positional.iter();
        let next_for = |field: &Field| field.is_positional().then(|| given.next()).flatten();
        let mut bound: Vec<_> = self.fields.iter().map(next_for).collect();
        if given.len() > 0 {
            let most = positional.len() - given.len();
            return Err(error(format!("takes at most {most} arguments by position")));
        }

        for (name, value) in keywords {
            let name: &str = name.extract()?;
            let is_it = |it: &Field| {
                it.name == name && (it.role != Role::Region || it.arity == Arity::Many)
            };
            let Some(position) = self.fields.iter().position(is_it) else {
                let hint = laminir::did_you_mean(name, self.fields.iter().map(|it| &*it.name));
                return Err(error(format!("has no parameter '{name}'{hint}")));
            };
            if bound[position].replace(value).is_some() {
                return Err(error(format!("is given '{name}' twice")));
            }
        }
        Ok(bound)
    }
}
