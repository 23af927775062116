//! What the reader and the writer of bytecode need beyond the public interface.

use std::sync::Arc;

use super::{Block, Body, ExternalResources, Op, Region, Value};
use crate::source::Position;
use crate::{
    Attribute, Context, Entity, Location, LocationKind, NewOp, OpKind, Result, Source, Type,
};

/// All of an op, as it is stored. Nothing is inferred from it.
pub struct StoredOp<'a> {
    pub kind: OpKind,
    pub location: Location,
    pub operands: &'a [Value],
    pub result_types: &'a [Type],
    /// One for each slot of the kind.
    pub properties: &'a [Option<Attribute>],
    /// A dictionary that is not empty, and names no property.
    pub attributes: Option<Attribute>,
    pub successors: &'a [Block],
    pub regions: &'a [Region],
}

/// A body with room for about `ops` ops, and no root until it is [`finish`]ed.
pub fn start(context: &Context, ops: usize) -> Body {
    Body::rootless(context, ops)
}

pub fn finish(body: &mut Body, root: Op) {
    body.set_root(root);
    body.trim();
}

/// Creates an op, in no block, whose regions are in this body.
#[inline]
pub fn create(body: &mut Body, op: &StoredOp) -> Op {
    let mut new = NewOp::of_kind(op.kind);
    new.needs_regions = false;
    new.location = Some(op.location);
    new.attributes = op.attributes;
    new.properties.copy_from_slice(op.properties);
    op.operands.iter().for_each(|&it| new.operands.push(it));
    (op.result_types.iter()).for_each(|&it| new.result_types.push(it));
    op.successors.iter().for_each(|&it| new.successors.push(it));
    op.regions.iter().for_each(|&it| new.regions.push(it));
    body.create_flat(&mut new)
}

/// A stand-in for a value that is defined later.
pub fn placeholder(body: &mut Body) -> Value {
    body.create_placeholder(Type::NONE)
}

pub fn resolve_placeholder(body: &mut Body, placeholder: Value, value: Value) {
    body.resolve_placeholder(placeholder, value);
}

/// The dictionary of the attributes of `op` that are not properties.
#[inline]
pub fn dictionary(body: &Body, op: Op) -> Option<Attribute> {
    body.op(op).attributes()
}

pub fn external_resources(body: &Body) -> &ExternalResources {
    &body.external_resources
}

pub fn set_external_resources(body: &mut Body, resources: ExternalResources) {
    body.external_resources = resources;
}

/// The location that `attribute` names, if it is a `loc(...)`.
#[inline]
pub fn location(attribute: Attribute) -> Option<Location> {
    attribute
        .is_location()
        .then(|| Location::from_attribute(attribute))
}

/// Locations that stand for positions in files, each by a number.
pub struct PositionList(Arc<Source>);

impl PositionList {
    pub fn new(name: &str, count: usize) -> Result<Self> {
        Source::new(name, String::new(), count).map(Self)
    }

    #[inline]
    pub fn location(&self, number: usize, position: Position) -> Location {
        self.0.list(number, position)
    }
}

/// The one position that a location of `body` is, if it is no more than that.
#[inline]
pub fn position(body: &Body, location: Location) -> Option<Position> {
    let Some(attribute) = location.attribute() else {
        let (source, offset) = body.holdings.source_of(location)?;
        return source.position(offset);
    };
    match *body.holdings.kind_of(attribute)? {
        crate::AttributeKind::Location(LocationKind::File { file, start, end }) if start == end => {
            Some((file, start.0, start.1))
        }
        _ => None,
    }
}

/// The attribute behind `location`, unless that points into a source or is unknown.
#[inline]
pub fn location_attribute(location: Location) -> Option<Attribute> {
    location.attribute()
}

/// The parts of `entity` when it is written out, and how deeply they nest.
#[inline]
pub fn size_and_depth(entity: Entity) -> (usize, usize) {
    let extent = entity.extent();
    (extent.size as usize, extent.depth.into())
}
