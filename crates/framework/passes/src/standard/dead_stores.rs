//! `--remove-dead-stores`.
//!
//! ```mlir
//! %m = memref.alloca() : memref<i32>              %m = memref.alloca() : memref<i32>
//! memref.store %x, %m[] : memref<i32>
//! memref.store %y, %m[] : memref<i32>     ==>     memref.store %y, %m[] : memref<i32>
//! %z = memref.load %m[] : memref<i32>             %z = memref.load %m[] : memref<i32>
//! memref.store %z, %m[] : memref<i32>
//! ```
//!
//! A dense backward analysis finds, after each op, the buffers whose contents may still be read. It
//! follows only allocations that the function keeps to itself, so calls cannot touch them.

use foldhash::HashMap;
use laminir_analysis::{Aliases, BodyId, CallFacts, CallGraph, DenseBackward, Lattice, ViewOf};
use laminir_core::{Body, EffectKind, MemoryAccess, Op, Result, Trait, Value};

use super::motion::runs_regions_in_place;
use crate::{Pass, PassContext, Scope};

/// The most buffers of one function that are followed, which keeps each state small.
const MAX_BUFFERS: usize = 1024;

/// Erases writes to a function's own buffers that nothing can read.
#[derive(Default)]
pub struct RemoveDeadStores;

impl Pass for RemoveDeadStores {
    const NAME: &str = "remove-dead-stores";
    const SUMMARY: &str = "Erase writes to local buffers that nothing reads";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        let buffers = LocalBuffers::new(cx);
        if buffers.numbers.is_empty() {
            return Ok(());
        }
        let mut dead = Vec::new();
        buffers
            .solve(cx, &CallGraph::new(cx))
            .for_each_op(|unit, body, op, live| {
                if unit == BodyId::ROOT && buffers.is_dead_store(op, live, body) {
                    dead.push(op);
                }
            });
        cx.rewrite(|rw| rw.erase_all(&dead));
        Ok(())
    }
}

/// The numbers of the buffers whose contents may still be read.
#[derive(Clone, Copy, PartialEq, Default)]
struct LiveBuffers([u64; MAX_BUFFERS / 64]);

impl LiveBuffers {
    fn contains(&self, buffer: usize) -> bool {
        self.0[buffer / 64] & 1 << (buffer % 64) != 0
    }

    fn insert(&mut self, buffer: usize) {
        self.0[buffer / 64] |= 1 << (buffer % 64);
    }

    fn remove(&mut self, buffer: usize) {
        self.0[buffer / 64] &= !(1 << (buffer % 64));
    }
}

impl Lattice for LiveBuffers {
    fn join(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

struct LocalBuffers {
    /// The number of the buffer that each allocation or view of one refers to.
    numbers: HashMap<Value, usize>,
}

impl LocalBuffers {
    fn new(body: &Body) -> Self {
        let facts = CallFacts::default();
        let aliases = Aliases::new(body, &facts);
        let allocations = body
            .values_in(body.root())
            .filter(|&value| body.type_of(value).is_memref() && body.is_allocation(value))
            .filter(|&value| !aliases.escapes(value));
        let buffers = allocations.filter_map(|allocation| with_views(allocation, body));

        let mut numbers = HashMap::default();
        for (number, memrefs) in buffers.take(MAX_BUFFERS).enumerate() {
            numbers.extend(memrefs.into_iter().map(|memref| (memref, number)));
        }
        Self { numbers }
    }

    fn number(&self, memref: Option<Value>) -> Option<usize> {
        self.numbers.get(&memref?).copied()
    }

    /// Whether `op` does nothing but read, and write buffers that are not `live`.
    fn is_dead_store(&self, op: Op, live: &LiveBuffers, body: &Body) -> bool {
        let is_plain = body.implements::<dyn MemoryAccess>(op)
            && body.results(op).is_empty()
            && body.regions(op).is_empty()
            && !body.kind(op).has(Trait::Terminator)
            && !is_predicated(op, body);
        let mut writes = false;
        is_plain
            && body.all_effects(op, |_, effect| match effect.kind {
                EffectKind::Read => true,
                EffectKind::Write => {
                    writes = true;
                    self.number(effect.value)
                        .is_some_and(|buffer| !live.contains(buffer))
                }
                EffectKind::Allocate | EffectKind::Free => false,
            })
            && writes
    }
}

impl DenseBackward for LocalBuffers {
    type State = LiveBuffers;

    fn at_exit(&self, _: &Body) -> LiveBuffers {
        LiveBuffers::default()
    }

    fn transfer(&self, op: Op, live: &mut LiveBuffers, unit: BodyId, body: &Body) {
        // What a dead store reads is not needed on its account.
        if unit != BodyId::ROOT || self.is_dead_store(op, live, body) {
            return;
        }
        let mut read = Vec::new();
        for effect in body.own_effects(op).into_iter().flatten() {
            let (Some(memref), Some(buffer)) = (effect.value, self.number(effect.value)) else {
                continue;
            };
            match effect.kind {
                EffectKind::Read => read.push(buffer),
                EffectKind::Write if !overwrites(op, memref, body) => {}
                EffectKind::Write | EffectKind::Allocate => live.remove(buffer),
                EffectKind::Free => {}
            }
        }
        for buffer in read {
            live.insert(buffer);
        }
    }
}

/// `allocation` and its views. `None` if one is used in a region that may run at any later time.
fn with_views(allocation: Value, body: &Body) -> Option<Vec<Value>> {
    let home = body.parent_op(body.defining_op(allocation)?)?;
    let mut memrefs = Vec::new();
    let mut pending = vec![allocation];
    while let Some(memref) = pending.pop() {
        memrefs.push(memref);
        for user in body.users(memref) {
            let mut around = body.ancestors(user).skip(1).take_while(|&op| op != home);
            if !around.all(|op| runs_regions_in_place(body, op)) {
                return None;
            }
            let is_its_view = |&&result: &&Value| {
                ViewOf::new(body, result).is_some_and(|view| view.only_source() == Some(memref))
            };
            pending.extend(body.results(user).iter().filter(is_its_view));
        }
    }
    Some(memrefs)
}

fn is_predicated(op: Op, body: &Body) -> bool {
    body.parent_op(op)
        .is_some_and(|parent| body.kind(parent).has(Trait::Predicating))
}

/// Whether `op`, which writes `memref`, is sure to write all of its buffer.
fn overwrites(op: Op, memref: Value, body: &Body) -> bool {
    let shape = body.type_of(memref).shape().unwrap_or_default();
    let is_covered = body.footprint(op, memref).is_some_and(|footprint| {
        let sizes = shape.iter().map(|&size| Some(size));
        footprint.is_whole && !footprint.runs_on && footprint.lengths.iter().copied().eq(sizes)
    });
    is_covered && body.is_allocation(memref) && !is_predicated(op, body)
}
