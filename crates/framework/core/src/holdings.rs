//! The constants and sources that a body or an [`OwnedLocation`] keeps alive.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::{Attribute, AttributeKind, Location, OwnedAttribute, Source};

/// Owns all that it has been shown, until it is dropped.
#[derive(Clone, Default)]
pub(crate) struct Holdings {
    attributes: HashMap<Attribute, OwnedAttribute>,
    /// In the order of their positions.
    sources: SmallVec<[Arc<Source>; 1]>,
}

impl Holdings {
    #[inline]
    pub fn hold(&mut self, attribute: Attribute) {
        if attribute.is_counted() {
            self.hold_counted(attribute);
        }
    }

    fn hold_counted(&mut self, attribute: Attribute) {
        let entry = self.attributes.entry(attribute);
        entry.or_insert_with(|| attribute.into());
    }

    #[inline]
    pub fn hold_location(&mut self, location: Location) {
        if let Some(attribute) = location.attribute() {
            self.hold(attribute);
        } else if let Some(position) = location.position()
            && !matches!(&self.sources[..], [only] if only.positions().contains(&position))
        {
            self.hold_source_at(position);
        }
    }

    fn hold_source_at(&mut self, position: usize) {
        if let Err(index) = self.find_source(position)
            && let Some(source) = Source::at(position)
        {
            self.sources.insert(index, source);
        }
    }

    /// The index of the source that has `position`, or else where it would go.
    fn find_source(&self, position: usize) -> Result<usize, usize> {
        let sources = &self.sources;
        let index = sources.partition_point(|source| source.positions().end <= position);
        match sources.get(index) {
            Some(source) if source.positions().contains(&position) => Ok(index),
            _ => Err(index),
        }
    }

    /// The source that a held location points into, and the offset in it.
    #[inline]
    pub fn source_of(&self, location: Location) -> Option<(&Source, usize)> {
        let position = location.position()?;
        let source = &self.sources[self.find_source(position).ok()?];
        Some((source, position - source.positions().start))
    }

    /// What a held attribute stands for, unless all of it is in its handle.
    #[inline]
    pub fn kind_of(&self, attribute: Attribute) -> Option<&AttributeKind> {
        let interned = attribute.interned_kind();
        interned.or_else(|| self.attributes.get(&attribute)?.counted_kind())
    }
}

impl Drop for Holdings {
    fn drop(&mut self) {
        self.sources.drain(..).for_each(crate::source::retire);
        if !self.attributes.is_empty() {
            OwnedAttribute::drop_all(self.attributes.drain().map(|(_, owned)| owned));
        }
    }
}

/// A [`Location`] that stays valid after its module is dropped. It dereferences to that.
#[derive(Clone)]
pub struct OwnedLocation {
    location: Location,
    _holdings: Holdings,
}

impl From<Location> for OwnedLocation {
    fn from(location: Location) -> Self {
        let mut holdings = Holdings::default();
        holdings.hold_location(location);
        Self {
            location,
            _holdings: holdings,
        }
    }
}

impl Deref for OwnedLocation {
    type Target = Location;

    fn deref(&self) -> &Location {
        &self.location
    }
}

impl fmt::Debug for OwnedLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.location.fmt(f)
    }
}
