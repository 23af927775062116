//! What a printer of ops leaves open, since its text depends on the rest of the module.

use crate::entity::Entity;

#[derive(Default)]
pub(super) struct Holes {
    /// In order of their offsets in the buffer.
    pub places: Vec<Hole>,
    /// The order that numbers aliases. It differs from that of the text in places.
    pub visits: Vec<Visit>,
}

#[derive(Clone, Copy)]
pub(super) struct Hole {
    pub offset: usize,
    pub entity: Entity,
    pub form: Form,
}

/// The ways to write an entity.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Full,
    /// An attribute without its `: type`.
    Untyped,
    /// The location of an op or argument: `loc(#loc3)` where it has an alias.
    Trailing,
    /// A location that is never replaced by its own alias, as on the arguments of blocks.
    TrailingInline,
    /// Only the name of the resource that an attribute refers to.
    ResourceName,
}

#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub entity: Entity,
    /// Whether its alias may be defined after the module, as those of trailing locations are.
    pub may_follow: bool,
}
