//! Which run-time checks would settle what the alias analysis leaves open.

use foldhash::HashMap;
use laminir_core::{Body, Op, Value};

use super::alias::Aliases;
use super::checks::OverlapChecks;
use super::touch::Memory;
use super::views::{MemRefIdentity, ViewOf};

/// The most pairs that one guard tests.
const MAX_PAIRS: usize = 1024;

impl OverlapChecks {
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
}
