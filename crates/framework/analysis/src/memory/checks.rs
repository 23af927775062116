//! What a run-time check can find out about the memrefs that some loops use.

use foldhash::HashMap;
use laminir_core::{Body, Op, Value};

use super::alias::{Aliases, Memory};
use super::views::{MemRefIdentity, ViewOf};

/// The most pairs that one guard tests.
const MAX_PAIRS: usize = 1024;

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

    /// What `ops` leave open about the memrefs that pass `is_at_hand`, as far as a guard can test
    /// it.
    ///
    /// It names the widest source of each, since a view may be poison where no loop goes on to use
    /// it.
    pub fn wanted_by(
        body: &Body,
        aliases: &Aliases,
        ops: &[Op],
        is_at_hand: impl Fn(Value) -> bool,
    ) -> Self {
        // Each memref, and whether it is written.
        let mut used: Vec<(Value, bool)> = Vec::new();
        let mut places = HashMap::default();
        for (_, touch) in ops.iter().flat_map(|&op| aliases.all_touches(op)) {
            let Memory::Of(view) = touch.memory else {
                continue;
            };
            let memref = ViewOf::widest_source(body, view);
            if body.type_of(memref).has_addresses() && is_at_hand(memref) {
                let place = *places
                    .entry(MemRefIdentity::of(body, memref))
                    .or_insert(used.len());
                if place == used.len() {
                    used.push((memref, false));
                }
                used[place].1 |= touch.is_write;
            }
        }

        let mut apart = Vec::new();
        for (at, &(first, is_written)) in used.iter().enumerate().take(MAX_PAIRS) {
            for &(second, is_other_written) in used[at + 1..].iter().take(MAX_PAIRS) {
                if (is_written || is_other_written)
                    && aliases.may_alias(first, second)
                    && apart.len() < MAX_PAIRS
                {
                    apart.push([first, second]);
                }
            }
        }
        let may_be_folded = |&(memref, is_written): &(Value, bool)| {
            is_written
                && body.type_of(memref).has_dynamic_strides()
                && !aliases.is_injective(memref)
        };
        Self::new(
            body,
            apart,
            used.into_iter()
                .filter(may_be_folded)
                .map(|(memref, _)| memref)
                .collect(),
        )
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
