//! The texts that locations point into.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock, Weak};

use foldhash::HashMap;

use crate::activity::{self, Moment};
use crate::{Attribute, Diagnostic, Ident, Location, LocationKind, Result};

/// A named text, from [`Context::add_source`](crate::Context::add_source).
pub struct Source {
    name: Ident,
    text: String,
    /// The position of the first byte among all living sources.
    base: usize,
    line_starts: OnceLock<Vec<u32>>,
    /// What stands in place of a text for a file of bytecode, which has a place for nearly each op.
    /// An attribute for each would take several times the time and memory.
    listed: Box<[OnceLock<Position>]>,
}

/// A file's name, a line and a column.
pub type Position = (Ident, u32, u32);

/// The living sources of the process. No `Arc<Source>` may be dropped while this is locked.
static POSITIONS: RwLock<Positions> = RwLock::new(Positions {
    by_base: BTreeMap::new(),
    next: FIRST_POSITION,
});

/// 0 is the unknown location.
const FIRST_POSITION: usize = 1;

struct Positions {
    /// The end of the positions of each source, and the source.
    by_base: BTreeMap<usize, (usize, Weak<Source>)>,
    /// Where the search for room starts. It goes round, so that a location that has outlived its
    /// source is for long unknown rather than wrong.
    next: usize,
}

impl Positions {
    /// The first of `count` free positions, at or after `start`, which is not inside a source.
    fn room_from(&self, mut start: usize, count: usize) -> Option<usize> {
        for (&base, &(end, _)) in self.by_base.range(start..) {
            if start + count <= base {
                break;
            }
            start = end;
        }
        (start + count <= Location::POSITION_LIMIT).then_some(start)
    }
}

/// Sources that have lost their last owner while work was under way, which may still have their
/// locations.
static RETIRED: Mutex<Vec<(Moment, Arc<Source>)>> = Mutex::new(Vec::new());

/// Drops `source`, but if this thread is working, not before that work ends.
pub(crate) fn retire(source: Arc<Source>) {
    if Arc::strong_count(&source) == 1 && activity::is_working() {
        let mut retired = RETIRED.lock().unwrap_or_else(PoisonError::into_inner);
        retired.push((activity::now(), source));
    }
}

pub(crate) fn free_retired() {
    let horizon = activity::horizon();
    let mut retired = RETIRED.lock().unwrap_or_else(PoisonError::into_inner);
    let due = retired.partition_point(|&(since, _)| since < horizon);
    retired.drain(..due);
}

impl Drop for Source {
    fn drop(&mut self) {
        let mut positions = POSITIONS.write().unwrap_or_else(PoisonError::into_inner);
        let registered = positions.by_base.get(&self.base);
        if registered.is_some_and(|(_, source)| std::ptr::eq(source.as_ptr(), self)) {
            positions.by_base.remove(&self.base);
        }
    }
}

impl Source {
    /// One with a text, or else with room for `listed` positions.
    pub(crate) fn new(name: &str, text: String, listed: usize) -> Result<Arc<Self>> {
        let name = Ident::new(name);
        let count = text.len() + listed + 1;
        let mut positions = POSITIONS.write().unwrap_or_else(PoisonError::into_inner);
        let room = positions.room_from(positions.next, count);
        let Some(base) = room.or_else(|| positions.room_from(FIRST_POSITION, count)) else {
            drop(positions);
            let start = LocationKind::File {
                file: name,
                start: (1, 1),
                end: (1, 1),
            };
            return Err(Diagnostic::error(
                start.into(),
                "the input is larger than the limit of 2 GiB",
            ));
        };

        let source = Arc::new(Self {
            name,
            text,
            base,
            line_starts: OnceLock::new(),
            listed: (0..listed).map(|_| OnceLock::new()).collect(),
        });
        positions.next = base + count;
        let registered = (base + count, Arc::downgrade(&source));
        positions.by_base.insert(base, registered);
        Ok(source)
    }

    /// The living source that has `position`.
    pub(crate) fn at(position: usize) -> Option<Arc<Self>> {
        let positions = POSITIONS.read().unwrap_or_else(PoisonError::into_inner);
        let (_, (end, source)) = positions.by_base.range(..=position).next_back()?;
        crate::require(position < *end)?;
        source.upgrade()
    }

    /// The positions of its bytes, and of its end.
    #[inline]
    pub(crate) fn positions(&self) -> Range<usize> {
        self.base..self.base + self.text.len() + self.listed.len() + 1
    }

    pub(crate) fn has_text(&self) -> bool {
        self.listed.is_empty()
    }

    /// The place that `offset` stands for.
    #[inline]
    pub(crate) fn position(&self, offset: usize) -> Option<Position> {
        if !self.has_text() {
            return self.listed.get(offset)?.get().copied();
        }
        let (line, column) = self.line_and_column(offset);
        Some((self.name, line, column))
    }

    /// Makes `offset` stand for `position`, unless it stands for one.
    #[inline]
    pub(crate) fn list(&self, offset: usize, position: Position) -> Location {
        self.listed[offset].get_or_init(|| position);
        self.location(offset)
    }

    /// A text that has no positions of its own, so its locations must not outlive reading it.
    pub(crate) fn detached(text: &str) -> Option<Self> {
        (text.len() + 1 < Location::POSITION_LIMIT).then(|| Self {
            name: "".into(),
            text: text.into(),
            base: 1,
            line_starts: OnceLock::new(),
            listed: Box::default(),
        })
    }

    /// The name that diagnostics show, usually a path.
    pub fn name(&self) -> &'static str {
        self.name.as_str()
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The location of byte `offset`, which may be the end of the text.
    pub fn location(&self, offset: usize) -> Location {
        Location::at_position(self.base + offset)
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let after_breaks =
                memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at as u32 + 1);
            std::iter::once(0).chain(after_breaks).collect()
        })
    }

    /// The line and column of byte `offset`, both from 1. Columns count bytes.
    pub fn line_and_column(&self, offset: usize) -> (u32, u32) {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start as usize <= offset);
        (line as u32, offset as u32 - starts[line - 1] + 1)
    }

    /// The text of line `number`, counted from 1, without its line break.
    pub fn line(&self, number: u32) -> Option<&str> {
        let starts = self.line_starts();
        let start = *starts.get((number as usize).checked_sub(1)?)? as usize;
        let end = starts
            .get(number as usize)
            .map_or(self.text.len(), |&next| next as usize);
        Some(self.text[start..end].trim_end_matches(['\r', '\n']))
    }
}

/// The position of the latest source of each name that a context was given.
#[derive(Default)]
pub(crate) struct SourceNames(Mutex<HashMap<Ident, u32>>);

impl SourceNames {
    pub fn add(&self, source: &Source) {
        let mut bases = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        bases.insert(source.name, source.base as u32);
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        let bases = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut names: Vec<_> = bases.keys().map(|name| name.as_str()).collect();
        names.sort_unstable();
        names.into_iter()
    }

    /// The latest source called `name`, if it lives.
    pub fn named(&self, name: Ident) -> Option<Arc<Source>> {
        let bases = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Source::at(*bases.get(&name)? as usize).filter(|source| source.name == name)
    }
}

impl Location {
    /// The source that this points into, and the byte offset in it.
    pub(crate) fn in_source(self) -> Option<(Arc<Source>, usize)> {
        let position = self.position()?;
        let source = Source::at(position)?;
        let offset = position - source.base;
        Some((source, offset))
    }

    pub(crate) fn to_attribute(self) -> Attribute {
        self.attribute().unwrap_or_else(|| {
            let position = self
                .in_source()
                .and_then(|(source, offset)| source.position(offset));
            let in_file = position.map(|(file, line, column)| LocationKind::File {
                file,
                start: (line, column),
                end: (line, column),
            });
            in_file.unwrap_or(LocationKind::Unknown).into()
        })
    }
}
