//! The dialects and sources that a module is read with.

use std::sync::Arc;

use foldhash::HashMap;

use crate::entity::EntityInfo;
use crate::source::Sources;
use crate::{Attribute, Location, Result, Source, Type};

/// The registered dialects and the source texts. Cloning it is cheap, and clones share everything.
#[derive(Clone, Default)]
pub struct Context(Arc<Shared>);

#[derive(Default)]
struct Shared {
    types: HashMap<&'static str, &'static EntityInfo<Type>>,
    attributes: HashMap<&'static str, &'static EntityInfo<Attribute>>,
    sources: Sources,
}

impl Context {
    /// Whether text may use dialects that are not registered.
    pub fn allows_unregistered(&self) -> bool {
        true
    }

    pub(crate) fn has_dialect(&self, name: &str) -> bool {
        name == "builtin"
    }

    pub(crate) fn types(&self) -> &HashMap<&'static str, &'static EntityInfo<Type>> {
        &self.0.types
    }

    pub(crate) fn attributes(&self) -> &HashMap<&'static str, &'static EntityInfo<Attribute>> {
        &self.0.attributes
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.0.sources
    }

    /// Keeps `text` for as long as the context lives, so that locations can point into it.
    /// Fails once the sources together pass 2 GiB.
    pub fn add_source(&self, name: &str, text: impl Into<String>) -> Result<&Source> {
        self.0.sources.add(name, text.into())
    }

    /// `location` as a `loc(...)` attribute.
    pub fn location_attribute(&self, location: Location) -> Attribute {
        self.0.sources.to_attribute(location)
    }
}
