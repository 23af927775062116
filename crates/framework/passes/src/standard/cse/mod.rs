//! `--cse`.
//!
//! ```mlir
//! %a = arith.addi %x, %y : i32             %a = arith.addi %x, %y : i32
//! %b = arith.addi %y, %x : i32     ==>     %c = arith.muli %a, %a : i32
//! %c = arith.muli %a, %b : i32
//! ```
//!
//! One walk down the dominator tree keeps a hash table of the ops that are sure to have run. The
//! effects and sizes of regions are summed on the way back up, so no op is walked again for each op
//! around it.

mod equivalence;

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use laminir_core::{Block, Dominance, EffectKind, Op, Region, Result, Trait};
use laminir_rewrite::Rewriter;

use crate::{Pass, PassContext, Scope};

/// Replaces each op by an equivalent one that dominates it, and erases unused ops on the way.
///
/// Ops that read memory are merged within a block, where nothing between them may write.
#[derive(Default)]
pub struct Cse;

impl Pass for Cse {
    const NAME: &str = "cse";
    const SUMMARY: &str = "Merge ops that compute the same values";
    const SUITS_ANY_INDEX: bool = true;
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        let dominance = &*cx.analysis::<Dominance>();
        cx.preserve::<Dominance>();
        cx.rewrite(|rw| {
            let root = rw.root();
            let count = rw.op_count();
            let table = HashTable::with_capacity(count);
            let available = Vec::with_capacity(count);
            Walker {
                rw,
                dominance,
                table,
                available,
                last_era: 0,
            }
            .regions(root, 0);
        });
        Ok(())
    }
}

/// The most that an op may do to memory.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Access {
    #[default]
    None,
    Read,
    Allocate,
    Write,
}

/// What is known of a group of ops.
#[derive(Clone, Copy, Default)]
struct Summary {
    access: Access,
    ops: usize,
}

impl Summary {
    fn add(&mut self, other: Self) {
        *self = Self {
            access: self.access.max(other.access),
            ops: self.ops + other.ops,
        };
    }
}

/// Only ops of one era are merged. For ops that touch no memory an era is the inside of an isolated
/// op, and for those that read it is a stretch of a block with no write.
type Era = u32;

struct Available {
    op: Op,
    era: Era,
    hash: u64,
}

struct Walker<'a, 'r> {
    rw: &'a mut Rewriter<'r>,
    dominance: &'a Dominance,
    /// Positions in `available`.
    table: HashTable<u32>,
    /// The ops that dominate the current one, outermost first.
    available: Vec<Available>,
    last_era: Era,
}

impl Walker<'_, '_> {
    fn new_era(&mut self) -> Era {
        self.last_era += 1;
        self.last_era
    }

    fn forget_from(&mut self, start: usize) {
        for (position, Available { hash, .. }) in
            (start as u32..).zip(self.available.drain(start..))
        {
            if let Ok(entry) = self.table.find_entry(hash, |&known| known == position) {
                entry.remove();
            }
        }
    }

    fn regions(&mut self, op: Op, outer: Era) -> Summary {
        let kind = self.rw.kind(op);
        let is_apart = kind.might_have(Trait::IsolatedFromAbove) || kind.has(Trait::Predicating);
        let era = if is_apart { self.new_era() } else { outer };
        let start = self.available.len();
        let mut summary = Summary::default();
        for index in 0..self.rw.regions(op).len() {
            self.forget_from(start);
            summary.add(self.region(self.rw.regions(op)[index], era));
        }
        if op != self.rw.root() {
            self.forget_from(start);
        }
        summary
    }

    fn region(&mut self, region: Region, era: Era) -> Summary {
        if let Some(block) = self.rw.only_block(region) {
            return self.block(block, era, self.rw.is_ordered(region));
        }
        let mut summary = Summary::default();
        // The dominators of the block at hand, each with the start of its ops in `available`.
        let mut path: Vec<(Block, usize)> = Vec::new();
        for block in self.dominance.pre_order(self.rw, region) {
            let parent = self.dominance.immediate_dominator(block);
            while let Some((_, start)) = path.pop_if(|last| Some(last.0) != parent) {
                self.forget_from(start);
            }
            path.push((block, self.available.len()));
            summary.add(self.block(block, era, true));
        }
        summary
    }

    fn block(&mut self, block: Block, era: Era, is_ordered: bool) -> Summary {
        let mut total = Summary::default();
        let mut memory = self.new_era();
        let mut next = self.rw.first_op(block);
        while let Some(op) = next {
            next = self.rw.next_op(op);
            let inside = if self.rw.regions(op).is_empty() {
                Summary::default()
            } else {
                self.regions(op, era)
            };
            let access = self.access(op, inside.access);
            let is_gone = match access {
                Access::Write => {
                    memory = self.new_era();
                    false
                }
                _ if self.rw.is_dead(op) => self.rw.erase(op).is_some(),
                Access::None => self.merge(op, era, inside.ops),
                Access::Read => is_ordered && self.merge(op, memory, inside.ops),
                Access::Allocate => false,
            };
            if !is_gone {
                total.add(Summary {
                    access,
                    ops: inside.ops + 1,
                });
            }
        }
        total
    }

    fn access(&self, op: Op, inside: Access) -> Access {
        let kind = self.rw.kind(op);
        if kind.has(Trait::NoEffects) {
            return Access::None;
        }
        let Some(effects) = self.rw.own_effects(op) else {
            return Access::Write;
        };
        let direct = effects.map(|effect| match effect.kind {
            EffectKind::Read => Access::Read,
            EffectKind::Allocate => Access::Allocate,
            EffectKind::Write | EffectKind::Free => Access::Write,
        });
        direct.fold(
            if kind.has(Trait::RecursiveEffects) {
                inside
            } else {
                Access::None
            },
            Access::max,
        )
    }

    /// Replaces `op` if an equivalent one is available, and otherwise makes it available.
    fn merge(&mut self, op: Op, era: Era, inner_ops: usize) -> bool {
        let body = &**self.rw;
        let kind = self.rw.kind(op);
        if body.results(op).is_empty() || kind.has(Trait::Terminator) || kind.has(Trait::Symbol) {
            return false;
        }
        let mut hash = equivalence::hash_header(body, op, (era, inner_ops));
        let find = |hash, is_equivalent: &dyn Fn(Op) -> bool| {
            let mut candidates = self
                .table
                .iter_hash(hash)
                .map(|&position| &self.available[position as usize]);
            candidates
                .find(|it| it.hash == hash && it.era == era && is_equivalent(it.op))
                .map(|it| it.op)
        };
        let mut found = find(hash, &|known| equivalence::same_header(body, known, op));
        // Regions are looked at only once two ops are alike on the outside. All but the first such
        // op are then filed under a hash of their content.
        if let Some(first) = found.filter(|_| !body.regions(op).is_empty()) {
            let Some(content) = equivalence::content(body, op) else {
                return false;
            };
            let is_equivalent = |known| {
                equivalence::same_header(body, known, op)
                    && equivalence::content(body, known).is_some_and(|known| known == content)
            };
            if !is_equivalent(first) {
                hash = FixedState::with_seed(hash).hash_one(&content);
                found = find(hash, &is_equivalent);
            }
        }
        let Some(known) = found else {
            let position = self.available.len() as u32;
            self.available.push(Available { op, era, hash });
            self.table.insert_unique(hash, position, |&position| {
                self.available[position as usize].hash
            });
            return false;
        };
        for index in 0..self.rw.results(op).len() {
            self.rw
                .replace_uses(self.rw.results(op)[index], self.rw.results(known)[index]);
        }
        self.rw.erase(op).is_some()
    }
}
