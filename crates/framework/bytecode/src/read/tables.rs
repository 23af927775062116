//! The header of a file, and the tables that its ops refer to by index.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashSet;
use laminir::__private::storage::{FragmentReader, PositionList};
use laminir::{Blob, Context, Entity, Ident, OpKind, Resource, did_you_mean};

use super::cursor::{Cursor, Result, error_at};
use crate::format::{MAGIC, PRODUCER, VERSION, section, since};
use crate::layout::{Form, layout};
use crate::{Encoding, Versioned};

/// The most parts that a file may stand for, beyond one for each of its bytes, where it uses one
/// long string or list many times, or pads wide integers. A part is about 16 bytes.
const MAX_GAIN: usize = 1 << 24;
/// A place that gains no more than this is not counted.
const SMALL_GAIN: usize = 64;

pub(super) struct File<'a> {
    pub context: &'a Context,
    pub blob: &'a Blob,
    pub bytes: &'a [u8],
    pub version: u64,
    /// Whether Laminir wrote it. Then a distinct attribute has its index as its number in any text.
    pub is_ours: bool,
    sections: [Option<Cursor<'a>>; section::NAMES.len()],
    strings: Vec<(&'a [u8], OnceLock<Ident>)>,
    pub dialects: Vec<Dialect>,
    pub op_names: Vec<OpName>,
    pub attributes: Vec<Entry>,
    pub types: Vec<Entry>,
    pub properties: Vec<Range<usize>>,
    /// Those of all dialects.
    pub resources: Vec<Resource>,
    pub fragments: FragmentReader,
    /// By the numbers of attributes, unless there is no room among the sources.
    pub positions: Option<PositionList>,
    gained: AtomicUsize,
}

pub(super) struct Dialect {
    pub name: &'static str,
    pub version: u64,
    /// Whether it has to be upgraded.
    pub is_outdated: bool,
    pub encoding: Option<&'static dyn Encoding>,
}

pub(super) struct OpName {
    pub kind: OpKind,
    pub is_outdated: bool,
    pub properties: Properties,
}

/// How the properties of a kind of op are stored.
pub(super) enum Properties {
    /// As one attribute, because the writer did not know the op or its dialect has a version.
    Attribute,
    Declared(Vec<(usize, Form)>),
    /// In a form that only the writer knows.
    Unknown,
}

/// A type or an attribute.
pub(super) struct Entry {
    pub range: Range<usize>,
    pub dialect: u32,
    pub is_text: bool,
    pub decoded: OnceLock<Entity>,
}

impl<'a> File<'a> {
    /// Reads all tables but that of resources.
    pub fn open(context: &'a Context, blob: &'a Blob) -> Result<Self> {
        let bytes = &**blob;
        if !bytes.starts_with(MAGIC) {
            return Err(error_at(0, "this is not the magic number of MLIR"));
        }
        let mut cursor = Cursor::new(bytes, MAGIC.len()..bytes.len());
        let version = cursor.number()?;
        if version > VERSION {
            let message = format_args!("the version is {version}, but the latest is {VERSION}");
            return Err(error_at(MAGIC.len(), message));
        }
        let is_ours = cursor.rest().starts_with(PRODUCER.as_bytes());
        while cursor.byte()? != 0 {}

        let mut file = Self {
            context,
            blob,
            bytes,
            version,
            is_ours,
            sections: Default::default(),
            strings: Vec::new(),
            dialects: Vec::new(),
            op_names: Vec::new(),
            attributes: Vec::new(),
            types: Vec::new(),
            properties: Vec::new(),
            resources: Vec::new(),
            fragments: FragmentReader::default(),
            positions: None,
            gained: AtomicUsize::new(0),
        };
        file.find_sections(cursor)?;
        file.read_strings()?;
        file.read_dialects()?;
        file.find_entities()?;
        file.positions = PositionList::new("", file.attributes.len()).ok();
        if version >= since::PROPERTIES {
            file.find_properties()?;
        }
        Ok(file)
    }

    fn find_sections(&mut self, mut cursor: Cursor<'a>) -> Result {
        while cursor.remaining() > 0 {
            let start = cursor.at;
            let (number, content) = cursor.section()?;
            let number = usize::from(number);
            if self.sections[number].replace(content).is_some() {
                let name = section::NAMES[number];
                let message = format_args!("this is a second section of {name}");
                return Err(error_at(start, message));
            }
        }
        Ok(())
    }

    /// Whether `entry` is in the encoding of `builtin`.
    #[inline]
    pub fn is_builtin(&self, entry: &Entry) -> bool {
        !entry.is_text && self.dialects[entry.dialect as usize].name == "builtin"
    }

    pub fn has_section(&self, number: u8) -> bool {
        self.sections[usize::from(number)].is_some()
    }

    pub fn section(&self, number: u8) -> Result<Cursor<'a>> {
        let number = usize::from(number);
        self.sections[number].ok_or_else(|| {
            let name = section::NAMES[number];
            let message = format_args!("the file ends without a section of {name}");
            error_at(self.bytes.len(), message)
        })
    }

    /// Counts that the file stands for `parts` more at `cursor`.
    #[inline]
    pub fn gain(&self, cursor: &Cursor, parts: usize) -> Result {
        let limit = MAX_GAIN + self.bytes.len();
        if parts > SMALL_GAIN && self.gained.fetch_add(parts, Ordering::Relaxed) + parts > limit {
            return Err(cursor.error(format_args!(
                "with this, the file expands past the limit of {MAX_GAIN} parts"
            )));
        }
        Ok(())
    }

    fn read_strings(&mut self) -> Result {
        let mut cursor = self.section(section::STRINGS)?;
        let mut lengths = Vec::new();
        for _ in 0..cursor.count()? {
            lengths.push(cursor.number()?);
        }
        for &length in lengths.iter().rev() {
            let [text @ .., 0] = cursor.part(length)?.rest() else {
                return Err(cursor.error("a string should end here, with a zero"));
            };
            self.strings.push((text, OnceLock::new()));
        }
        cursor.finish("the strings")
    }

    /// The string whose index comes next.
    pub fn string(&self, cursor: &mut Cursor) -> Result<&'a [u8]> {
        let text = self.strings[cursor.index(self.strings.len(), "string")?].0;
        self.gain(cursor, text.len() / 16)?;
        Ok(text)
    }

    /// As [`string`](Self::string), for one that must be UTF-8.
    #[inline]
    pub fn name(&self, cursor: &mut Cursor) -> Result<Ident> {
        let start = *cursor;
        self.name_at(&start, cursor.number()?)
    }

    #[inline]
    fn name_at(&self, cursor: &Cursor, index: u64) -> Result<Ident> {
        let (bytes, name) = &self.strings[cursor.within(index, self.strings.len(), "string")?];
        if let Some(&name) = name.get() {
            return Ok(name);
        }
        let text = str::from_utf8(bytes).map_err(|_| cursor.error("a name must be UTF-8"))?;
        Ok(*name.get_or_init(|| Ident::new(text)))
    }

    /// A name, and a flag if the file has at least the version `since`.
    fn flagged_name(&self, cursor: &mut Cursor, since: u64) -> Result<(&'static str, bool)> {
        let start = *cursor;
        let (index, flag) = if self.version >= since {
            cursor.flagged()?
        } else {
            (cursor.number()?, false)
        };
        let name = self.name_at(&start, index)?.as_str();
        self.gain(&start, name.len() / 16)?;
        Ok((name, flag))
    }

    fn read_dialects(&mut self) -> Result {
        let mut cursor = self.section(section::DIALECTS)?;
        let mut seen = HashSet::default();
        for _ in 0..cursor.count()? {
            let start = cursor;
            let dialect = self.read_dialect(&mut cursor)?;
            if !seen.insert(dialect.name) {
                return Err(start.error("this dialect is listed twice"));
            }
            self.dialects.push(dialect);
        }

        if self.version >= since::OP_NAME_COUNT {
            cursor.count()?;
        }
        while cursor.remaining() > 0 {
            let dialect = cursor.index(self.dialects.len(), "dialect")?;
            for _ in 0..cursor.count()? {
                let name = self.read_op_name(&self.dialects[dialect], &mut cursor)?;
                self.op_names.push(name);
            }
        }
        Ok(())
    }

    fn read_dialect(&self, cursor: &mut Cursor) -> Result<Dialect> {
        let start = *cursor;
        let (name, has_version) = self.flagged_name(cursor, since::DIALECT_VERSIONS)?;
        let hook = self.context.dialect_interface::<dyn Versioned>(name);
        let latest = hook.map(Versioned::version);

        let mut version = 0;
        if has_version {
            let Some(latest) = latest else {
                return Err(start.error(format_args!(
                    "the dialect '{name}' has a version, but this tool knows no versions of it"
                )));
            };
            let mut content = cursor.nested_section(section::DIALECT_VERSION)?;
            version = content.number()?;
            content.finish("the version of a dialect")?;
            if version > latest {
                return Err(start.error(format_args!(
                    "the dialect '{name}' has the version {version}, but this tool knows it only up to {latest}"
                )));
            }
        }
        Ok(Dialect {
            name,
            version,
            is_outdated: latest.is_some_and(|latest| version < latest),
            encoding: self.context.dialect_interface::<dyn Encoding>(name),
        })
    }

    fn read_op_name(&self, dialect: &Dialect, cursor: &mut Cursor) -> Result<OpName> {
        let start = *cursor;
        let (tail, was_registered) = self.flagged_name(cursor, since::PROPERTIES)?;
        self.gain(&start, dialect.name.len() / 16)?;
        let name = match tail {
            "" => dialect.name.to_owned(),
            _ => format!("{}.{tail}", dialect.name),
        };
        let kind = match self.context.op_kind(&name) {
            Some(kind) => kind,
            None => (self.unregistered(&name, dialect)).map_err(|problem| start.error(problem))?,
        };
        let properties = match (was_registered, kind.is_registered()) {
            (false, _) => Properties::Attribute,
            (true, true) => Properties::Declared(layout(kind, self.version, self.context)),
            (true, false) => Properties::Unknown,
        };
        Ok(OpName {
            kind,
            is_outdated: dialect.is_outdated,
            properties,
        })
    }

    fn unregistered(&self, name: &str, dialect: &Dialect) -> laminir::Result<OpKind, String> {
        if name.is_empty() || name.contains('\0') {
            return Err("the name of an op cannot be empty or hold a NUL".into());
        }
        let kind = OpKind::unregistered(name);
        if dialect.is_outdated {
            Ok(kind)
        } else if self.context.has_dialect(kind.dialect()) {
            let hint = did_you_mean(name, self.context.op_kinds().map(OpKind::name));
            Err(format!("there is no op '{name}'{hint}"))
        } else if self.context.allows_unregistered() {
            Ok(kind)
        } else {
            Err(format!(
                "the dialect of '{name}' is not registered; --allow-unregistered-dialect accepts such ops"
            ))
        }
    }

    fn find_entities(&mut self) -> Result {
        let mut data = self.section(section::ENTITIES)?;
        let mut sizes = self.section(section::ENTITY_SIZES)?;
        let attribute_count = sizes.count()?;
        let type_count = sizes.count()?;
        self.attributes = self.find_entries(attribute_count, &mut sizes, &mut data)?;
        self.types = self.find_entries(type_count, &mut sizes, &mut data)?;
        sizes.finish("the sizes of types and attributes")
    }

    fn find_entries(
        &self,
        count: usize,
        sizes: &mut Cursor,
        data: &mut Cursor,
    ) -> Result<Vec<Entry>> {
        let mut entries = Vec::with_capacity(count);
        while entries.len() < count {
            let dialect = sizes.index(self.dialects.len(), "dialect")? as u32;
            let in_group = sizes.count()?;
            if in_group > count - entries.len() {
                return Err(sizes.error("there are more entries here than were announced"));
            }
            for _ in 0..in_group {
                let (size, has_encoding) = sizes.flagged()?;
                entries.push(Entry {
                    range: data.part(size)?.range(),
                    dialect,
                    is_text: !has_encoding,
                    decoded: OnceLock::new(),
                });
            }
        }
        Ok(entries)
    }

    fn find_properties(&mut self) -> Result {
        let mut cursor = self.section(section::PROPERTIES)?;
        if cursor.remaining() == 0 {
            return Ok(());
        }
        for _ in 0..cursor.count()? {
            self.properties.push(cursor.sized_part()?.range());
        }
        cursor.finish("the properties")
    }
}
