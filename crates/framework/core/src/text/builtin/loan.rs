//! Lending a module, as text, to a tool that rewrites it.

use foldhash::HashMap;

use crate::entity::Entity;
use crate::ir::ExternalResources;
use crate::{Ident, Resource};

/// What such a tool drops: external resources, and the aliases and blobs that only unregistered
/// types and attributes use. [`Body::lend`](crate::Body::lend) gives it, and
/// [`ParseOptions`](crate::ParseOptions) takes it.
#[doc(hidden)]
#[derive(Clone, Default)]
pub struct Loan {
    pub(in crate::text) aliases: HashMap<Box<str>, Entity>,
    pub(in crate::text) resources: Vec<(Ident, Resource)>,
    pub(in crate::text) external_resources: ExternalResources,
}
