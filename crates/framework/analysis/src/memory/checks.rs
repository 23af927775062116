//! What a run-time check can find out about the memrefs that some loops use.

use foldhash::HashMap;
use laminir_core::{Body, Value};

use super::views::{MemRefIdentity, ViewOf};

/// Statements about memrefs that a guard can test.
#[derive(Clone, Default)]
pub struct OverlapChecks {
    /// Memrefs that have no byte in common.
    pub apart: Vec<[Value; 2]>,
    /// Memrefs whose strides give each element one subscript.
    pub unfolded: Vec<Value>,
    /// For each memref among `apart`, those that it is paired with.
    partners: HashMap<MemRefIdentity, Vec<MemRefIdentity>>,
}

impl OverlapChecks {
    /// These statements about memrefs of `body`.
    pub fn new(body: &Body, apart: Vec<[Value; 2]>, unfolded: Vec<Value>) -> Self {
        let mut partners = HashMap::<MemRefIdentity, Vec<MemRefIdentity>>::default();
        for pair in &apart {
            let [a, b] = pair.map(|memref| MemRefIdentity::of(body, memref));
            partners.entry(a).or_default().push(b);
            partners.entry(b).or_default().push(a);
        }
        Self {
            apart,
            unfolded,
            partners,
        }
    }

    /// Whether there is nothing to test.
    pub fn is_empty(&self) -> bool {
        self.apart.is_empty() && self.unfolded.is_empty()
    }

    /// Whether the memrefs `a` and `b` are parts of two that are apart.
    pub(super) fn are_apart(&self, body: &Body, a: Value, b: Value) -> bool {
        let identity = |view| MemRefIdentity::of(body, ViewOf::widest_source(body, view));
        !self.apart.is_empty()
            && self
                .partners
                .get(&identity(a))
                .is_some_and(|all| all.contains(&identity(b)))
    }
}
