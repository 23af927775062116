//! The properties and attributes of one op.

use laminir::{Attribute, AttributeKind, NamedAttribute, OpKind, Property, did_you_mean};

use super::cursor::{Cursor, Result};
use super::entities::EntityReader;
use super::tables::{OpName, Properties};
use crate::layout::{Form, OLD_OPERAND_SIZES, OLD_RESULT_SIZES};

/// What an op holds that is known at compile time.
#[derive(Clone, Default)]
pub(super) struct Constants {
    pub slots: Vec<Option<Attribute>>,
    /// A dictionary of the attributes that are no properties.
    pub attributes: Option<Attribute>,
}

impl Constants {
    #[inline]
    pub fn reset(&mut self, kind: OpKind) {
        self.slots.clear();
        self.slots.resize(kind.0.properties.len(), None);
        self.attributes = None;
    }

    /// Reads the op's dictionary. Before version 5, that has its properties too.
    pub fn read_attributes(&mut self, kind: OpKind, reader: &mut EntityReader) -> Result {
        let dictionary = reader.attribute()?;
        let dictionary_kind = dictionary.kind();
        let Some(entries) = dictionary_kind.entries() else {
            return Err(reader.error("the attributes of an op are a dictionary"));
        };
        let info = kind.0;
        let is_there = |name| (entries.binary_search_by_key(&name, |it| it.0.as_str())).is_ok();
        let has_property = kind.is_registered()
            && (info.properties.iter().any(|field| is_there(field.name))
                || info.operand_segments.is_some() && is_there(OLD_OPERAND_SIZES)
                || info.result_segments.is_some() && is_there(OLD_RESULT_SIZES));
        if !has_property {
            self.attributes = (!entries.is_empty()).then_some(dictionary);
            return Ok(());
        }

        reader.file.gain(&reader.cursor, entries.len())?;
        let others = self.take_properties(kind, entries);
        self.attributes = (!others.is_empty()).then(|| Attribute::dictionary(others));
        Ok(())
    }

    /// Sets the properties that `entries` name, and returns the other entries.
    fn take_properties(&mut self, kind: OpKind, entries: &[NamedAttribute]) -> Vec<NamedAttribute> {
        let mut others = Vec::new();
        for &(name, value) in entries {
            let renamed = match name.as_str() {
                OLD_OPERAND_SIZES => kind.0.operand_segments,
                OLD_RESULT_SIZES => kind.0.result_segments,
                _ => None,
            };
            match kind
                .0
                .slot_named(name.as_str())
                .or(renamed.map(usize::from))
            {
                Some(slot) => self.slots[slot] = Some(value),
                None => others.push((name, value)),
            }
        }
        others
    }

    /// Reads a reference to the file's table of properties.
    #[inline]
    pub fn read_properties(&mut self, name: &OpName, outer: &mut EntityReader) -> Result {
        let file = outer.file;
        let kind = name.kind;
        let index = outer
            .cursor
            .index(file.properties.len(), "set of properties")?;
        let cursor = Cursor::new(file.bytes, file.properties[index].clone());
        let reader = &mut EntityReader::new(file, cursor);
        match &name.properties {
            Properties::Declared(layout) => {
                for &(slot, form) in layout {
                    self.slots[slot] = property(form, reader)?.or(self.slots[slot]);
                }
            }
            Properties::Attribute if kind.is_registered() => self.read_named(name, reader)?,
            Properties::Attribute => self.slots[0] = Some(reader.attribute()?),
            Properties::Unknown => {
                return Err(outer.error(format_args!(
                    "only a tool that knows '{kind}' can read its properties; \
                     have that write the generic form, or bytecode of version 4"
                )));
            }
        }
        if reader.cursor.remaining() > 0 {
            return Err(reader.error(format_args!(
                "'{kind}' was written with more properties than it has"
            )));
        }
        Ok(())
    }

    fn read_named(&mut self, name: &OpName, reader: &mut EntityReader) -> Result {
        let kind = name.kind;
        let dictionary = reader.attribute()?.kind();
        let Some(entries) = dictionary.entries() else {
            return Err(reader.error(format_args!("the properties of '{kind}' are a dictionary")));
        };
        let mut others = self.take_properties(kind, entries);
        let Some(&(unknown, _)) = others.first() else {
            return Ok(());
        };
        if !name.is_outdated {
            let known = kind.0.properties.iter().map(|field| field.name);
            let hint = did_you_mean(unknown.as_str(), known);
            return Err(reader.error(format_args!("'{kind}' has no property '{unknown}'{hint}")));
        }

        // They are left for the upgrade.
        let dictionary = self.attributes.map(Attribute::kind);
        let attributes = dictionary.as_deref().and_then(AttributeKind::entries);
        others.extend(attributes.unwrap_or_default());
        reader.file.gain(&reader.cursor, others.len())?;
        others.sort_by_key(|(name, _)| name.as_str());
        others.dedup_by_key(|(name, _)| *name);
        self.attributes = Some(Attribute::dictionary(others));
        Ok(())
    }
}

#[inline]
fn property(form: Form, reader: &mut EntityReader) -> Result<Option<Attribute>> {
    match form {
        Form::Attribute => reader.attribute().map(Some),
        Form::OptionalAttribute => reader.optional_attribute(),
        Form::Flag => Ok(reader.flag()?.then(Attribute::unit)),
        Form::Number => {
            let number = reader.number()?;
            Ok(Some(i32::encode(small(number, &reader.cursor)?)))
        }
        Form::Sizes(count) => Ok(Some(<[i32]>::encode(&sizes(count, &mut reader.cursor)?))),
    }
}

fn small(number: u64, cursor: &Cursor) -> Result<i32> {
    i32::try_from(number).map_err(|_| cursor.error(format_args!("{number} is too large here")))
}

/// Either the first sizes in order, or those that are not zero, each with its position in its low
/// bits.
fn sizes(count: usize, cursor: &mut Cursor) -> Result<Vec<i32>> {
    let mut sizes = vec![0; count];
    let (listed, is_sparse) = cursor.flagged()?;
    let position_bits = if is_sparse && listed > 0 {
        cursor.number()?
    } else {
        0
    };
    if listed > count as u64 || position_bits > 8 {
        return Err(cursor.error(format_args!("these are not the sizes of {count} fields")));
    }
    for next in 0..listed {
        let number = cursor.number()?;
        let position = if is_sparse {
            number & ((1 << position_bits) - 1)
        } else {
            next
        };
        sizes[cursor.within(position, count, "field")?] = small(number >> position_bits, cursor)?;
    }
    Ok(sizes)
}
