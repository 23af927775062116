//! What a run-time check can find out about the memrefs that some loops use.

use foldhash::HashMap;
use laminir::prelude::*;
use laminir_memref as memref;

use super::alias::{Aliases, Memory, is_view, may_reach_further, viewed};
use super::place::element_bytes;

/// The most pairs that one guard tests.
const MAX_PAIRS: usize = 1024;
/// The views that are looked through.
const MAX_VIEWS: usize = 16;

/// Statements about memrefs that a guard can test.
#[derive(Clone, Default)]
pub(crate) struct Checks {
    /// Memrefs that have no byte in common.
    pub apart: Vec<[Value; 2]>,
    /// Memrefs whose strides give each element one subscript.
    pub unfolded: Vec<Value>,
    /// For each memref among `apart`, those that it is paired with.
    partners: HashMap<Identity, Vec<Identity>>,
}

/// What is equal for values that are sure to be one memref.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    Global(Ident),
    Value(Value),
}

impl Identity {
    pub fn of(body: &Body, memref: Value) -> Self {
        body.producer::<memref::GetGlobal>(memref)
            .map_or(Self::Value(memref), |global| Self::Global(global.name))
    }
}

impl Checks {
    pub fn new(body: &Body, apart: Vec<[Value; 2]>, unfolded: Vec<Value>) -> Self {
        let mut partners = HashMap::<Identity, Vec<Identity>>::default();
        for pair in &apart {
            let [a, b] = pair.map(|memref| Identity::of(body, memref));
            partners.entry(a).or_default().push(b);
            partners.entry(b).or_default().push(a);
        }
        Self { apart, unfolded, partners }
    }

    /// What `ops` leave open about the memrefs that pass `is_at_hand`, as far as a guard can test it.
    pub fn wanted_by(body: &Body, aliases: &Aliases, ops: &[Op], is_at_hand: impl Fn(Value) -> bool) -> Self {
        // Each memref, and whether it is written.
        let mut used: Vec<(Value, bool)> = Vec::new();
        let mut places = HashMap::default();
        for (_, touch) in ops.iter().flat_map(|&op| aliases.all_touches(op)) {
            let Memory::Of(view) = touch.memory else { continue };
            let memref = widest_source(body, view);
            if has_addresses(body.type_of(memref)) && is_at_hand(memref) {
                let place = *places.entry(Identity::of(body, memref)).or_insert(used.len());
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
            is_written && has_dynamic_strides(body.type_of(memref)) && !aliases.is_injective(memref)
        };
        Self::new(body, apart, used.into_iter().filter(may_be_folded).map(|(memref, _)| memref).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.apart.is_empty() && self.unfolded.is_empty()
    }

    /// Whether the memrefs `a` and `b` are parts of two that are apart.
    pub(super) fn are_apart(&self, body: &Body, a: Value, b: Value) -> bool {
        let identity = |view| Identity::of(body, widest_source(body, view));
        !self.apart.is_empty()
            && self.partners.get(&identity(a)).is_some_and(|all| all.contains(&identity(b)))
    }
}

/// Whether the addresses that a memref of type `ty` spans can be computed.
pub(crate) fn has_addresses(ty: Type) -> bool {
    ty.as_memref().is_some_and(|ty| ty.strides_and_offset().is_some() && element_bytes(ty.element).is_some())
}

pub(crate) fn has_dynamic_strides(ty: Type) -> bool {
    ty.as_memref()
        .and_then(MemRefType::strides_and_offset)
        .is_some_and(|layout| layout.strides.contains(&DYNAMIC))
}

/// The memref furthest back that is sure to hold all of `view`. A guard tests that one, since a view may be poison
/// where no loop goes on to use it.
pub(crate) fn widest_source(body: &Body, view: Value) -> Value {
    let source = |&view: &Value| {
        let op = body.defining_op(view).filter(|&op| is_view(body, op) && !may_reach_further(body, op))?;
        let [only] = viewed(body, op, view)[..] else { return None };
        Some(only)
    };
    let sources = std::iter::successors(Some(view), source).take(MAX_VIEWS);
    sources.filter(|&source| has_addresses(body.type_of(source))).last().unwrap_or(view)
}
