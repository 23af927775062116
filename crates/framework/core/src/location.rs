//! Where an op came from, in four bytes.

use std::num::NonZeroU32;

use foldhash::HashSet;

use crate::entity::Entity;
use crate::{Attribute, Ident};

/// A place in the source: a byte of a [`Source`](crate::Source), or a `loc(...)` attribute. Lines
/// and columns are computed only on demand. It is valid while a module, a diagnostic or an
/// [`OwnedLocation`](crate::OwnedLocation) has it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Location(u32);

/// Set where the other bits are an attribute's handle; clear where they are a position in the
/// sources.
const ATTRIBUTE_BIT: u32 = 1 << 31;

/// What a `loc(...)` attribute says. Nested locations are location attributes too.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum LocationKind {
    /// `unknown`.
    Unknown,
    /// `"file":1:2 to 3:4`. A single place ends where it starts.
    File {
        /// The file's name.
        file: Ident,
        /// The first line and column.
        start: (u32, u32),
        /// The last line and column.
        end: (u32, u32),
    },
    /// `"name"(child)`.
    Name(Ident, Option<Attribute>),
    /// `callsite(callee at caller)`.
    CallSite(Attribute, Attribute),
    /// `fused<metadata>[locations]`.
    Fused(Vec<Attribute>, Option<Attribute>),
}

impl LocationKind {
    pub(crate) fn map_children(&self, mut map: impl FnMut(Attribute) -> Attribute) -> Self {
        match self {
            Self::Unknown | Self::File { .. } => self.clone(),
            Self::Name(name, child) => Self::Name(*name, child.map(map)),
            Self::CallSite(callee, caller) => Self::CallSite(map(*callee), map(*caller)),
            Self::Fused(locations, metadata) => {
                let metadata = metadata.map(&mut map);
                Self::Fused(locations.iter().copied().map(map).collect(), metadata)
            }
        }
    }

    pub(crate) fn for_each_child(&self, visit: &mut dyn FnMut(Entity)) {
        let mut visit = |attribute: &Attribute| visit((*attribute).into());
        match self {
            Self::Unknown | Self::File { .. } => {}
            Self::Name(_, child) => child.iter().for_each(visit),
            Self::CallSite(callee, caller) => [callee, caller].into_iter().for_each(visit),
            Self::Fused(locations, metadata) => {
                metadata.iter().chain(locations).for_each(&mut visit)
            }
        }
    }
}

impl Attribute {
    /// `loc(fused<metadata>[locations])`, at its simplest: fusions with the same metadata are
    /// flattened, unknown and repeated locations are dropped, and one location with no metadata is
    /// that location.
    pub fn fused_location(
        locations: impl IntoIterator<Item = Attribute>,
        metadata: Option<Attribute>,
    ) -> Self {
        let mut parts = Vec::new();
        let mut seen = HashSet::default();
        for location in locations {
            let kind = location.as_location();
            let flattened = match &kind {
                Some(LocationKind::Unknown) => &[],
                Some(LocationKind::Fused(inner, other)) if *other == metadata => &inner[..],
                _ => std::slice::from_ref(&location),
            };
            parts.extend(flattened.iter().filter(|&&part| seen.insert(part)));
        }
        if parts.is_empty() {
            parts.push(LocationKind::Unknown.into());
        }
        match (&parts[..], metadata) {
            ([only], None) => *only,
            _ => LocationKind::Fused(parts, metadata).into(),
        }
    }
}

impl Location {
    /// No known place.
    pub const UNKNOWN: Self = Self(0);

    /// Positions in the sources stay below this.
    pub(crate) const POSITION_LIMIT: usize = ATTRIBUTE_BIT as usize;

    pub(crate) fn at_position(position: usize) -> Self {
        debug_assert!(position < Self::POSITION_LIMIT);
        Self(position as u32)
    }

    pub(crate) fn position(self) -> Option<usize> {
        (self.0 != 0 && self.0 & ATTRIBUTE_BIT == 0).then_some(self.0 as usize)
    }

    /// The location that a `loc(...)` attribute names.
    pub(crate) fn from_attribute(attribute: Attribute) -> Self {
        Self(attribute.0.get() | ATTRIBUTE_BIT)
    }

    pub(crate) fn attribute(self) -> Option<Attribute> {
        NonZeroU32::new(self.0 & !ATTRIBUTE_BIT)
            .filter(|_| self.0 & ATTRIBUTE_BIT != 0)
            .map(Attribute)
    }
}

impl From<LocationKind> for Location {
    fn from(kind: LocationKind) -> Self {
        Self::from_attribute(kind.into())
    }
}
