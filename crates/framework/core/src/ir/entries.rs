//! What a body stores for each op, value, block and region.

use std::num::NonZeroU32;

use smallvec::SmallVec;

use super::arena::Versioned;
use super::handles::Slot;
use super::pool::Span;
use super::{Block, Body, Op, Region, Value};
use crate::{Attribute, Location, OpKind, Type};

#[derive(Clone)]
pub(super) struct OpData {
    pub version: u32,
    pub kind: OpKind,
    pub block: Option<Slot<Block>>,
    pub previous: Option<Slot<Op>>,
    pub next: Option<Slot<Op>>,
    /// Grows along the block, with gaps.
    pub order: u64,
    pub operands: Span,
    /// Its result, if it has exactly one.
    pub result: Option<Value>,
    /// Where its slots start; the kind says how many there are.
    pub properties: u32,
    pub location: Location,
    pub rare: Option<Box<RareData>>,
}

/// What most ops do not have.
#[derive(Clone, Default)]
pub(super) struct RareData {
    pub regions: SmallVec<[Region; 2]>,
    pub successors: Span,
    pub nested: Option<Box<Body>>,
    /// Its results, if it has several.
    pub results: Box<[Value]>,
    /// A dictionary of the attributes that are not properties.
    pub attributes: Option<Attribute>,
}

impl OpData {
    #[inline]
    pub fn results(&self) -> &[Value] {
        match (&self.result, &self.rare) {
            (None, Some(rare)) => &rare.results,
            (only, _) => only.as_slice(),
        }
    }

    #[inline]
    pub fn attributes(&self) -> Option<Attribute> {
        self.rare.as_ref()?.attributes
    }

    #[inline]
    pub fn set_attributes(&mut self, attributes: Option<Attribute>) {
        if attributes != self.attributes() {
            self.rare.get_or_insert_default().attributes = attributes;
        }
    }

    #[inline]
    pub fn property_span(&self) -> Span {
        Span {
            start: self.properties,
            len: self.kind.0.properties.len() as u32,
        }
    }

    #[inline]
    pub fn successor_span(&self) -> Span {
        self.rare
            .as_ref()
            .map_or(Span::default(), |rare| rare.successors)
    }
}

/// What defines a value, with the value's position among the results or arguments.
#[derive(Clone, Copy)]
pub(super) enum Owner {
    Op(Slot<Op>, usize),
    Block(Slot<Block>, usize),
    /// A value that the text uses before it defines it.
    Nobody,
}

/// An [`Owner`] in eight bytes.
#[derive(Clone, Copy)]
pub(super) struct PackedOwner {
    number: Option<NonZeroU32>,
    /// Twice the position, and one more for an argument.
    position: u32,
}

impl From<Owner> for PackedOwner {
    #[inline]
    fn from(owner: Owner) -> Self {
        let (number, position) = match owner {
            Owner::Op(op, position) => (Some(op.number), 2 * position),
            Owner::Block(block, position) => (Some(block.number), 2 * position + 1),
            Owner::Nobody => (None, 0),
        };
        let position = u32::try_from(position).expect("a list holds fewer than 2^31 values");
        Self { number, position }
    }
}

impl PackedOwner {
    #[inline]
    pub fn unpack(self) -> Owner {
        let position = self.position as usize / 2;
        match self.number {
            Some(number) if self.position.is_multiple_of(2) => {
                Owner::Op(Slot::new(number), position)
            }
            Some(number) => Owner::Block(Slot::new(number), position),
            None => Owner::Nobody,
        }
    }
}

#[derive(Clone)]
pub(super) struct ValueData {
    pub version: u32,
    pub ty: Type,
    pub owner: PackedOwner,
    /// Where the source spells its name.
    pub name: Location,
}

#[derive(Clone)]
pub(super) struct BlockData {
    pub version: u32,
    pub region: Option<Slot<Region>>,
    pub previous: Option<Slot<Block>>,
    pub next: Option<Slot<Block>>,
    pub first_op: Option<Slot<Op>>,
    pub last_op: Option<Slot<Op>>,
    pub arguments: SmallVec<[Value; 2]>,
    pub argument_locations: SmallVec<[Location; 4]>,
}

#[derive(Clone, Default)]
pub(super) struct RegionData {
    pub version: u32,
    pub op: Option<Slot<Op>>,
    /// Its position among the op's regions.
    pub index: u32,
    pub first_block: Option<Slot<Block>>,
    pub last_block: Option<Slot<Block>>,
}

macro_rules! versioned {
    ($($data:ty),*) => {$(
        impl Versioned for $data {
            #[inline]
            fn version(&self) -> u32 {
                self.version
            }
        }
    )*};
}

versioned!(OpData, ValueData, BlockData, RegionData);

#[cfg(test)]
mod tests {
    use super::super::arena::Arena;
    use super::*;

    #[test]
    fn storage_stays_small() {
        // In debug builds each handle also says which body it belongs to.
        let expected = if cfg!(debug_assertions) {
            [12, 72, 20]
        } else {
            [8, 64, 20]
        };
        assert_eq!(
            [
                size_of::<Option<Op>>(),
                Arena::<Op, OpData>::ENTRY_BYTES,
                Arena::<Value, ValueData>::ENTRY_BYTES
            ],
            expected
        );
        assert_eq!(
            [
                size_of::<Type>(),
                size_of::<Option<Attribute>>(),
                size_of::<Location>()
            ],
            [4, 4, 4]
        );
    }
}
