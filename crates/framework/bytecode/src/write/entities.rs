//! Numbering and encoding types, attributes and the properties of ops.

use foldhash::HashSet;
use laminir::{Attribute, AttributeKind, Blob, Entity, Ident, OpKind, Property, Type, TypeKind};

use super::bytes::{Rope, put_count, put_flagged, put_number};
use super::tables::{BUILTIN, Tables};
use crate::Encoding;
use crate::format::attribute;
use crate::layout::{Form, layout};

/// Writes the encoding of one type or attribute. [`EntityReader`](crate::EntityReader) has the
/// counterpart of each method.
pub struct EntityWriter<'a, 'b> {
    pub(super) tables: &'a mut Tables<'b>,
    pub(super) out: Rope,
}

impl EntityWriter<'_, '_> {
    /// An unsigned number.
    pub fn number(&mut self, number: u64) {
        put_number(&mut self.out.bytes, number);
    }

    /// A signed number.
    pub fn signed_number(&mut self, number: i64) {
        self.number((number << 1 ^ number >> 63) as u64);
    }

    /// A boolean, as one byte.
    pub fn flag(&mut self, flag: bool) {
        self.out.bytes.push(flag.into());
    }

    /// A string, which the file stores once.
    pub fn string(&mut self, bytes: &[u8]) {
        put_count(&mut self.out.bytes, self.tables.string(bytes));
    }

    /// A length, and that many bytes.
    pub fn blob(&mut self, blob: &Blob) {
        put_count(&mut self.out.bytes, blob.len());
        self.out.put_blob(blob);
    }

    /// A length, and that many items.
    pub fn list<T: Copy>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, T)) {
        put_count(&mut self.out.bytes, items.len());
        items.iter().for_each(|&item| write(self, item));
    }

    /// A reference to a type.
    pub fn ty(&mut self, ty: Type) {
        put_count(&mut self.out.bytes, self.tables.entity(ty.into()));
    }

    /// A reference to an attribute.
    pub fn attribute(&mut self, attribute: Attribute) {
        put_count(&mut self.out.bytes, self.tables.entity(attribute.into()));
    }

    /// A reference to an attribute, or to none.
    pub fn optional_attribute(&mut self, attribute: Option<Attribute>) {
        let number = attribute.map_or(0, |it| self.tables.entity(it.into()));
        put_flagged(&mut self.out.bytes, number, attribute.is_some());
    }

    /// A reference to a string attribute.
    pub(super) fn name(&mut self, name: Ident) {
        put_count(&mut self.out.bytes, self.tables.name(name));
    }
}

impl<'b> Tables<'b> {
    fn writer(&mut self) -> EntityWriter<'_, 'b> {
        EntityWriter {
            tables: self,
            out: Rope::default(),
        }
    }

    /// Its number among the types, or among the attributes.
    pub fn entity(&mut self, entity: Entity) -> usize {
        if let Some(&number) = self.entity_numbers.get(&entity) {
            return number;
        }
        let dialect = dialect_of(entity);
        let encoded = self.encoded(entity, dialect);
        let has_encoding = encoded.is_some();
        let content = encoded.unwrap_or_else(|| self.text(entity).into());

        let dialect = self.dialect(dialect);
        let entries = match entity {
            Entity::Type(_) => &mut self.types,
            Entity::Attribute(_) => &mut self.attributes,
        };
        let start = entries.data.len();
        entries.data.append(content);
        let number = entries.close(dialect, start, has_encoding);
        self.entity_numbers.insert(entity, number);
        number
    }

    fn encoded(&mut self, entity: Entity, dialect: &str) -> Option<Rope> {
        let context = self.context;
        let encoding = || context.dialect_interface::<dyn Encoding>(dialect);
        let mut writer = self.writer();
        match (dialect, entity) {
            ("builtin", Entity::Type(ty)) => writer.builtin_type(ty),
            ("builtin", Entity::Attribute(it)) => writer.builtin_attribute(it),
            (_, Entity::Type(ty)) => encoding()?.write_type(ty, &mut writer),
            (_, Entity::Attribute(it)) => encoding()?.write_attribute(it, &mut writer),
        }?;
        Some(writer.out)
    }

    fn text(&mut self, entity: Entity) -> Vec<u8> {
        self.prepare_children(entity, &mut HashSet::default());
        let Some(text) = self.fragments.text(entity) else {
            let base = entity.base();
            self.fail(format!(
                "a {base} is stored as text, and is too large for that"
            ));
            return Vec::new();
        };
        let mut bytes = text.into_bytes();
        bytes.push(0);
        bytes
    }

    /// Notes the dialects that a text uses. Each distinct attribute in it gets an entry, whose number
    /// it then has in every text.
    fn prepare_children(&mut self, entity: Entity, seen: &mut HashSet<Entity>) {
        entity.for_each_child(&mut |child| {
            if !seen.insert(child) {
                return;
            }
            self.dialect(dialect_of(child));
            if let Entity::Attribute(attribute) = child
                && let AttributeKind::Distinct(_) = &*attribute.kind()
            {
                let number = self.entity(child);
                self.fragments.number(attribute, number);
            }
            self.prepare_children(child, seen);
        });
    }

    /// A new entry for a line and a column in a file. Few are used twice, so none is looked up.
    #[inline]
    pub fn position(&mut self, file_name: usize, line: u32, column: u32) -> usize {
        let start = self.attributes.data.len();
        let out = &mut self.attributes.data.bytes;
        put_number(out, attribute::FILE_POSITION);
        put_count(out, file_name);
        put_number(out, line.into());
        put_number(out, column.into());
        self.attributes.close(BUILTIN, start, true)
    }

    /// The number of properties that are stored as one attribute.
    pub fn named_properties(&mut self, all: Attribute) -> usize {
        let mut writer = self.writer();
        writer.attribute(all);
        let bytes = writer.out.bytes;
        self.encoded_properties(bytes)
    }

    /// The number of the properties of a valid op, in the layout of its kind.
    pub fn declared_properties(&mut self, kind: OpKind, slots: &[Option<Attribute>]) -> usize {
        let create = || layout(kind, self.version, self.context).into();
        let layout = self.layouts.entry(kind).or_insert_with(create).clone();
        let mut writer = self.writer();
        for &(slot, form) in layout.iter() {
            let field = &kind.0.properties[slot];
            let value = || field.read(slots[slot]);
            let native = || field.stored?.1(value()?);
            let written = match form {
                Form::OptionalAttribute => {
                    writer.optional_attribute(slots[slot]);
                    Some(())
                }
                Form::Flag => {
                    writer.flag(native() == Some(Attribute::unit()));
                    Some(())
                }
                Form::Attribute => value().map(|it| writer.attribute(it)),
                Form::Number => native()
                    .and_then(|it| u64::try_from(i32::decode(it)?).ok())
                    .map(|it| writer.number(it)),
                Form::Sizes(_) => value().and_then(<[i32]>::decode).map(|sizes| {
                    put_flagged(&mut writer.out.bytes, sizes.len(), false);
                    sizes.iter().for_each(|&size| writer.number(size as u64));
                }),
            };
            if written.is_none() {
                let name = field.name;
                (writer.tables).fail(format!("a '{kind}' has no '{name}' that can be stored"));
            }
        }
        let bytes = writer.out.bytes;
        self.encoded_properties(bytes)
    }
}

fn dialect_of(entity: Entity) -> &'static str {
    let name = match entity {
        Entity::Type(ty) => match ty.kind() {
            TypeKind::Opaque(dialect, _) => dialect.as_str(),
            TypeKind::Dialect(value) => value.name(),
            _ => return "builtin",
        },
        Entity::Attribute(attribute) => match &*attribute.kind() {
            AttributeKind::Opaque(dialect, ..) => dialect.as_str(),
            AttributeKind::Dialect(value) => value.name(),
            AttributeKind::Enum(value) => value.name(),
            _ => return "builtin",
        },
    };
    name.split_once('.').map_or(name, |(dialect, _)| dialect)
}
