//! The tables of a file. Everything is numbered in the order of its first use.

use foldhash::HashMap;
use laminir::__private::storage::FragmentWriter;
use laminir::{Attribute, Context, Entity, Ident, OpKind, Resource};

use super::bytes::{Rope, put_count, put_flagged, put_number};
use crate::Versioned;
use crate::format::{section, since};
use crate::layout::Form;

pub(super) struct Tables<'a> {
    pub context: &'a Context,
    pub version: u64,
    strings: Vec<Box<[u8]>>,
    string_numbers: HashMap<Box<[u8]>, usize>,
    pub dialects: Vec<&'static str>,
    dialect_numbers: HashMap<&'static str, usize>,
    op_names: Vec<OpKind>,
    op_numbers: HashMap<OpKind, usize>,
    pub attributes: Entries,
    pub types: Entries,
    pub entity_numbers: HashMap<Entity, usize>,
    /// Those of the string attributes that hold these names.
    pub name_numbers: HashMap<Ident, usize>,
    properties: Vec<u8>,
    property_numbers: HashMap<Box<[u8]>, usize>,
    pub layouts: HashMap<OpKind, std::rc::Rc<[(usize, Form)]>>,
    pub fragments: FragmentWriter,
    /// Those of `builtin` that an encoding refers to, each with its place in the file.
    pub resource_numbers: HashMap<Resource, usize>,
    /// The first reason why the file cannot be written.
    pub problem: Option<String>,
}

/// The attributes, or the types.
#[derive(Default)]
pub(super) struct Entries {
    pub data: Rope,
    /// The dialect of each, its size, and whether it has an encoding other than text.
    outlines: Vec<(usize, (usize, bool))>,
}

impl Entries {
    pub fn len(&self) -> usize {
        self.outlines.len()
    }

    /// Makes an entry of the data from `start` on, and returns its number.
    pub fn close(&mut self, dialect: usize, start: usize, has_encoding: bool) -> usize {
        let size = self.data.len() - start;
        self.outlines.push((dialect, (size, has_encoding)));
        self.outlines.len() - 1
    }
}

/// The number of `builtin` among the dialects.
pub(super) const BUILTIN: usize = 0;

/// Whether the properties of `kind` are stored without their names.
pub(super) fn has_layout(kind: OpKind, context: &Context) -> bool {
    let versioned = context.dialect_interface::<dyn Versioned>(kind.dialect());
    kind.is_registered() && versioned.is_none()
}

impl<'a> Tables<'a> {
    pub fn new(context: &'a Context, version: u64) -> Self {
        let mut tables = Self {
            context,
            version,
            strings: Vec::new(),
            string_numbers: HashMap::default(),
            dialects: Vec::new(),
            dialect_numbers: HashMap::default(),
            op_names: Vec::new(),
            op_numbers: HashMap::default(),
            attributes: Entries::default(),
            types: Entries::default(),
            entity_numbers: HashMap::default(),
            name_numbers: HashMap::default(),
            properties: Vec::new(),
            property_numbers: HashMap::default(),
            layouts: HashMap::default(),
            fragments: FragmentWriter::default(),
            resource_numbers: HashMap::default(),
            problem: None,
        };
        tables.dialect("builtin");
        tables
    }

    pub fn fail(&mut self, problem: String) {
        self.problem.get_or_insert(problem);
    }

    pub fn string(&mut self, bytes: &[u8]) -> usize {
        if let Some(&number) = self.string_numbers.get(bytes) {
            return number;
        }
        self.string_numbers.insert(bytes.into(), self.strings.len());
        self.strings.push(bytes.into());
        self.strings.len() - 1
    }

    pub fn dialect(&mut self, name: &'static str) -> usize {
        *self.dialect_numbers.entry(name).or_insert_with(|| {
            self.dialects.push(name);
            self.dialects.len() - 1
        })
    }

    pub fn op_name(&mut self, kind: OpKind) -> usize {
        *self.op_numbers.entry(kind).or_insert_with(|| {
            self.op_names.push(kind);
            self.op_names.len() - 1
        })
    }

    /// The number of the string attribute that holds `name`.
    pub fn name(&mut self, name: Ident) -> usize {
        if let Some(&number) = self.name_numbers.get(&name) {
            return number;
        }
        let number = self.entity(Attribute::string(name.as_str()).into());
        self.name_numbers.insert(name, number);
        number
    }

    /// The number of the encoded properties of an op.
    pub fn encoded_properties(&mut self, bytes: Vec<u8>) -> usize {
        let next = self.property_numbers.len();
        let entry = self.property_numbers.entry(bytes.into());
        *entry.or_insert_with_key(|bytes| {
            put_count(&mut self.properties, bytes.len());
            self.properties.extend(bytes);
            next
        })
    }

    pub fn property_section(&self) -> Vec<u8> {
        let mut out = Vec::new();
        put_count(&mut out, self.property_numbers.len());
        out.extend(&self.properties);
        out
    }

    /// This comes last, as the other sections add strings.
    pub fn string_section(&self) -> Vec<u8> {
        let mut out = Vec::new();
        put_count(&mut out, self.strings.len());
        for string in self.strings.iter().rev() {
            put_count(&mut out, string.len() + 1);
        }
        for string in &self.strings {
            out.extend_from_slice(string);
            out.push(0);
        }
        out
    }

    /// The sizes, and the data.
    pub fn entity_sections(&mut self) -> (Vec<u8>, Rope) {
        let mut sizes = Vec::new();
        put_count(&mut sizes, self.attributes.len());
        put_count(&mut sizes, self.types.len());
        for entries in [&self.attributes, &self.types] {
            put_groups(
                &mut sizes,
                &entries.outlines,
                |out, (size, has_encoding)| {
                    put_flagged(out, size, has_encoding);
                },
            );
        }
        let mut data = std::mem::take(&mut self.attributes.data);
        data.append(std::mem::take(&mut self.types.data));
        (sizes, data)
    }

    pub fn dialect_section(&mut self) -> Vec<u8> {
        let mut op_names = Vec::new();
        for kind in std::mem::take(&mut self.op_names) {
            // An empty tail stands for a name with no dot, so `a.` has to be all dialect.
            let split = kind.name().split_once('.').filter(|it| !it.1.is_empty());
            let (dialect, tail) = split.unwrap_or((kind.name(), ""));
            let name = (self.string(tail.as_bytes()), has_layout(kind, self.context));
            op_names.push((self.dialect(dialect), name));
        }

        let mut out = Rope::default();
        put_count(&mut out.bytes, self.dialects.len());
        for name in self.dialects.clone() {
            self.put_dialect(&mut out, name);
        }
        let mut out = out.bytes;
        if self.version >= since::OP_NAME_COUNT {
            put_count(&mut out, op_names.len());
        }
        put_groups(&mut out, &op_names, |out, (name, has_layout)| {
            if self.version >= since::PROPERTIES {
                put_flagged(out, name, has_layout);
            } else {
                put_count(out, name);
            }
        });
        out
    }

    fn put_dialect(&mut self, out: &mut Rope, name: &str) {
        let string = self.string(name.as_bytes());
        let versioned = self.context.dialect_interface::<dyn Versioned>(name);
        if self.version < since::DIALECT_VERSIONS {
            if versioned.is_some() {
                self.fail(format!("it has no place for the version of '{name}'"));
            }
            return put_count(&mut out.bytes, string);
        }
        put_flagged(&mut out.bytes, string, versioned.is_some());
        if let Some(dialect) = versioned {
            let mut content = Vec::new();
            put_number(&mut content, dialect.version());
            out.put_section(section::DIALECT_VERSION, 1, content);
        }
    }
}

/// Writes each run of items of one dialect after that dialect and its length.
fn put_groups<T: Copy>(out: &mut Vec<u8>, items: &[(usize, T)], put: impl Fn(&mut Vec<u8>, T)) {
    for group in items.chunk_by(|a, b| a.0 == b.0) {
        put_count(out, group[0].0);
        put_count(out, group.len());
        group.iter().for_each(|&(_, item)| put(out, item));
    }
}
