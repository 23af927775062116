//! The texts that locations point into.

use std::sync::{Mutex, OnceLock, PoisonError};

use crate::{Attribute, Diagnostic, Ident, Location, LocationKind, Result};

/// A named text that a [`Context`](crate::Context) holds.
pub struct Source {
    name: Ident,
    text: String,
    /// The position of the first byte among all of the context's sources.
    base: usize,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    /// A text that no context holds, so its locations must not outlive reading it.
    pub(crate) fn detached(text: &str) -> Option<Self> {
        (text.len() + 1 < Location::POSITION_LIMIT).then(|| Self {
            name: "".into(),
            text: text.into(),
            base: 1,
            line_starts: OnceLock::new(),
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

#[derive(Default)]
pub(crate) struct Sources {
    /// In order of `base`.
    all: boxcar::Vec<Source>,
    /// The last position that is taken; 0 is the unknown location.
    end: Mutex<usize>,
}

impl Sources {
    pub fn add(&self, name: &str, text: String) -> Result<&Source> {
        let mut end = self.end.lock().unwrap_or_else(PoisonError::into_inner);
        let base = *end + 1;
        if base + text.len() >= Location::POSITION_LIMIT {
            let start = LocationKind::File {
                file: name.into(),
                start: (1, 1),
                end: (1, 1),
            };
            return Err(Diagnostic::error(
                start.into(),
                "the input is larger than the limit of 2 GiB",
            ));
        }
        *end = base + text.len();
        Ok(&self.all[self.all.push(Source {
            name: name.into(),
            text,
            base,
            line_starts: OnceLock::new(),
        })])
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.all.iter().map(|(_, source)| source.name())
    }

    pub fn named(&self, name: Ident) -> Option<&Source> {
        self.all
            .iter()
            .map(|(_, source)| source)
            .find(|source| source.name == name)
    }

    /// The source and the byte offset in it, for a location that points into one.
    pub fn find(&self, location: Location) -> Option<(&Source, usize)> {
        let position = location.position()?;
        let mut low = 0;
        let mut high = self.all.count();
        while high - low > 1 {
            let middle = low.midpoint(high);
            if self.all[middle].base <= position {
                low = middle
            } else {
                high = middle
            }
        }
        let source = self.all.get(low)?;
        Some((source, position - source.base)).filter(|&(_, offset)| offset <= source.text.len())
    }

    pub fn to_attribute(&self, location: Location) -> Attribute {
        location.attribute().unwrap_or_else(|| {
            let in_file = self.find(location).map(|(source, offset)| {
                let start = source.line_and_column(offset);
                LocationKind::File {
                    file: source.name,
                    start,
                    end: start,
                }
            });
            in_file.unwrap_or(LocationKind::Unknown).into()
        })
    }
}
