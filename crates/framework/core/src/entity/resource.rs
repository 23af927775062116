//! Bulk data of a dialect's types and attributes, which a file keeps after its module.

use std::hash::Hash;
use std::marker::PhantomData;

use super::{Children, Parameter};
use crate::interface::DialectClass;
use crate::{
    Attribute, AttributeKind, Blob, ConstraintTree, Dialect, HasResources, Ident, Parser, Printer,
    Resource, Result, Sort, Type,
};

/// A [`Resource`] of the dialect `D`, as a field of a type or attribute. Its text is its name, and its
/// data are in the dialect's section of the file's `dialect_resources`.
pub struct ResourceOf<D>(Resource, PhantomData<fn() -> D>);

impl<D: Dialect + DialectClass + HasResources> ResourceOf<D> {
    /// A new resource. It keeps `name` in text unless another has that too. Panics unless
    /// `alignment` is a power of two.
    pub fn new(name: impl Into<Ident>, alignment: u32, bytes: impl Into<Blob>) -> Self {
        assert!(
            alignment.is_power_of_two(),
            "an alignment is a power of two, not {alignment}"
        );
        let resource = Resource::declare(Self::dialect(), name.into());
        resource.define(alignment, bytes.into());
        Self(resource, PhantomData)
    }

    fn dialect() -> Ident {
        Ident::new(D::VALUE.info().name)
    }
}

impl<D> std::ops::Deref for ResourceOf<D> {
    type Target = Resource;

    fn deref(&self) -> &Resource {
        &self.0
    }
}

impl<D> Clone for ResourceOf<D> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<D> std::fmt::Debug for ResourceOf<D> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl<D: Dialect + DialectClass + HasResources> Parameter for ResourceOf<D> {
    fn is_next(parser: &Parser) -> bool {
        <Ident as Parameter>::is_next(parser)
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        Ok(Self(parser.resource(Self::dialect())?, PhantomData))
    }

    fn print(&self, printer: &mut Printer) {
        printer.resource(self.to_attribute());
    }

    fn key(&self) -> impl Eq + Hash {
        &self.0
    }

    fn to_attribute(&self) -> Attribute {
        Attribute::new(AttributeKind::DenseResource(self.0.clone(), Type::NONE))
    }

    fn from_attribute(attribute: Attribute) -> Option<Self> {
        match &*attribute.kind() {
            AttributeKind::DenseResource(resource, _) if resource.dialect() == Self::dialect() => {
                Some(Self(resource.clone(), PhantomData))
            }
            _ => None,
        }
    }

    fn constraint() -> ConstraintTree {
        ConstraintTree::Base(Sort::Attribute, "builtin.dense_resource_elements")
            .named(format!("a resource of '{}'", Self::dialect()))
    }

    fn map_children(&self, children: &mut Children) -> Option<Self> {
        Self::from_attribute(children.attribute(self.to_attribute()))
    }
}
