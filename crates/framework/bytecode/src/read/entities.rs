//! Decoding a type or attribute when it is first needed.

use std::fmt::Display;

use laminir::__private::storage;
use laminir::{Attribute, Blob, Entity, Ident, Location, LocationKind, MAX_NESTING, Sort, Type};

use super::cursor::{Cursor, ReadError, Result};
use super::tables::{Entry, File};
use crate::format::attribute;

/// By how many parts one type or attribute may be larger than its file has bytes.
const MAX_EXPANSION: usize = 1 << 22;

/// Reads the encoding of one type or attribute.
pub struct EntityReader<'a> {
    pub(super) file: &'a File<'a>,
    pub(super) cursor: Cursor<'a>,
    dialect_version: u64,
    /// How many encodings are being read around this one.
    depth: usize,
}

impl<'a> EntityReader<'a> {
    /// One for the references of ops and of their properties.
    pub(super) fn new(file: &'a File<'a>, cursor: Cursor<'a>) -> Self {
        Self {
            file,
            cursor,
            dialect_version: 0,
            depth: 0,
        }
    }

    /// An error at the next byte.
    pub fn error(&self, message: impl Display) -> ReadError {
        self.cursor.error(message)
    }

    /// The [version](crate::Versioned) of the dialect that the file was written with.
    pub fn dialect_version(&self) -> u64 {
        self.dialect_version
    }

    /// An unsigned number.
    pub fn number(&mut self) -> Result<u64> {
        self.cursor.number()
    }

    /// A signed number.
    pub fn signed_number(&mut self) -> Result<i64> {
        self.cursor.signed_number()
    }

    /// One byte, as a boolean.
    pub fn flag(&mut self) -> Result<bool> {
        Ok(self.cursor.byte()? != 0)
    }

    /// A string of the file's table.
    pub fn string(&mut self) -> Result<&'a [u8]> {
        self.file.string(&mut self.cursor)
    }

    /// A length, and that many bytes.
    pub fn blob(&mut self) -> Result<Blob> {
        Ok(self.file.blob.slice(self.cursor.sized_part()?.range()))
    }

    /// A length, and that many items. Each must take at least one byte.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.cursor.count()?).map(|_| item(self)).collect()
    }

    /// A reference to a type.
    #[inline]
    pub fn ty(&mut self) -> Result<Type> {
        let index = self.cursor.number()?;
        self.type_at(index)
    }

    /// A reference to an attribute.
    #[inline]
    pub fn attribute(&mut self) -> Result<Attribute> {
        let index = self.cursor.number()?;
        self.attribute_at(index)
    }

    /// A reference to an attribute, or to none.
    #[inline]
    pub fn optional_attribute(&mut self) -> Result<Option<Attribute>> {
        match self.cursor.flagged()? {
            (index, true) => self.attribute_at(index).map(Some),
            (_, false) => Ok(None),
        }
    }

    #[inline]
    pub(super) fn location(&mut self) -> Result<Location> {
        let file = self.file;
        let index = self.cursor.index(file.attributes.len(), "attribute")?;

        // Most locations need no attribute of their own.
        let entry = &file.attributes[index];
        let mut content = Self::new(file, Cursor::new(file.bytes, entry.range.clone()));
        if let Some(positions) = &file.positions
            && file.is_builtin(entry)
            && let code @ (attribute::FILE_POSITION | attribute::FILE_RANGE) = content.number()?
            && let LocationKind::File { file, start, end } =
                content.file_location(code == attribute::FILE_RANGE)?
            && start == end
        {
            content.cursor.finish("an encoding")?;
            return Ok(positions.location(index, (file, start.0, start.1)));
        }
        let attribute = self.attribute_at(index as u64)?;
        storage::location(attribute).ok_or_else(|| self.error("a location is needed here"))
    }

    /// A reference to a string attribute, which must be UTF-8.
    pub(super) fn name(&mut self) -> Result<Ident> {
        let file = self.file;
        let index = self.cursor.index(file.attributes.len(), "attribute")?;
        let entry = &file.attributes[index];

        // Most names need no attribute of their own.
        let mut content = Cursor::new(file.bytes, entry.range.clone());
        if file.is_builtin(entry) && content.number()? == attribute::STRING {
            return file.name(&mut content);
        }

        let bytes = self.attribute_at(index as u64)?.as_bytes();
        file.gain(&self.cursor, bytes.map_or(0, |bytes| bytes.len() / 16))?;
        let name = bytes.and_then(|bytes| str::from_utf8(bytes).ok());
        (name.map(Ident::new)).ok_or_else(|| self.error("a name in UTF-8 is needed here"))
    }

    #[inline]
    pub(super) fn type_at(&self, index: u64) -> Result<Type> {
        match self.entity(&self.file.types, index, Sort::Type)? {
            Entity::Type(ty) => Ok(ty),
            Entity::Attribute(_) => unreachable!("a type was decoded"),
        }
    }

    #[inline]
    fn attribute_at(&self, index: u64) -> Result<Attribute> {
        let entity = self.entity(&self.file.attributes, index, Sort::Attribute)?;
        Ok(entity.to_attribute())
    }

    #[inline]
    fn entity(&self, entries: &[Entry], index: u64, sort: Sort) -> Result<Entity> {
        let entry = &entries[self.cursor.within(index, entries.len(), sort.noun())?];
        if let Some(&entity) = entry.decoded.get() {
            return Ok(entity);
        }
        // Two threads may both decode it, with the same result. Waiting instead could deadlock on a
        // file whose entries refer to each other.
        let entity = self.decode(entry, index, sort)?;
        Ok(*entry.decoded.get_or_init(|| entity))
    }

    fn decode(&self, entry: &Entry, index: u64, sort: Sort) -> Result<Entity> {
        let file = self.file;
        let start = Cursor::new(file.bytes, entry.range.clone());
        let too_deep = || {
            start.error(format_args!(
                "this {} holds itself, or nests deeper than the limit of {MAX_NESTING} levels",
                sort.noun()
            ))
        };
        if self.depth > MAX_NESTING {
            return Err(too_deep());
        }

        let mut reader = Self {
            file,
            cursor: start,
            dialect_version: file.dialects[entry.dialect as usize].version,
            depth: self.depth + 1,
        };
        let entity = if entry.is_text {
            reader.text(index, sort)?
        } else {
            reader.encoded(entry, index, sort)?
        };

        let (size, depth) = storage::size_and_depth(entity);
        // Text counts neither the innermost level, nor the type of a number there.
        if depth > MAX_NESTING + 2 {
            return Err(too_deep());
        }
        if size > MAX_EXPANSION + file.bytes.len() {
            return Err(start.error(format_args!(
                "this expands past the limit of {MAX_EXPANSION} parts"
            )));
        }
        Ok(entity)
    }

    fn encoded(&mut self, entry: &Entry, index: u64, sort: Sort) -> Result<Entity> {
        let dialect = &self.file.dialects[entry.dialect as usize];
        let entity = match (dialect.name, dialect.encoding, sort) {
            ("builtin", _, Sort::Type) => self.builtin_type()?.into(),
            ("builtin", _, Sort::Attribute) => self.builtin_attribute(index)?.into(),
            (_, Some(encoding), Sort::Type) => encoding.read_type(self)?.into(),
            (_, Some(encoding), Sort::Attribute) => encoding.read_attribute(self)?.into(),
            (name, None, _) => {
                return Err(self.error(format_args!(
                    "this {} is in an encoding of the dialect '{name}', which this tool does not know",
                    sort.noun()
                )));
            }
        };
        self.cursor.finish("an encoding")?;
        Ok(entity)
    }

    fn text(&self, index: u64, sort: Sort) -> Result<Entity> {
        let file = self.file;
        let text = match self.cursor.rest() {
            [text @ .., 0] => str::from_utf8(text).ok(),
            _ => None,
        };
        let text = text.ok_or_else(|| self.error("this should be UTF-8 that ends in a zero"))?;

        // MLIR numbers the distinct attributes of each text from 0, so no two texts share any.
        let text_number = 2 * index + u64::from(sort == Sort::Type) + 1;
        let first_distinct = if file.is_ours { 0 } else { text_number << 32 };
        let parsed = (file.fragments).parse(file.context, sort, text, first_distinct);
        let entity = parsed.map_err(|problem| {
            let shown = &text[..text.floor_char_boundary(80)];
            let noun = sort.noun();
            self.error(format_args!("cannot read the {noun} {shown:?}: {problem}"))
        })?;
        file.gain(&self.cursor, storage::size_and_depth(entity).0)?;
        Ok(entity)
    }
}
