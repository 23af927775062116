//! Loads whose value is at hand, and stores that nothing reads.

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use laminir_affine as affine;
use laminir_memref as memref;

use super::Attempt;
use super::edit::mend_users;
use crate::{Access, CallFacts, LoopAnalysis, Nest, Polynomial, Recurrences};

/// The most accesses that may lie between two that are compared.
const WINDOW: usize = 512;

/// What an affine load or store moves. Equal cells are the same elements, if the one op dominates
/// the other.
#[derive(PartialEq, Eq, Hash)]
struct Cell {
    memref: Value,
    subscripts: Vec<Subscript>,
    ty: Type,
}

#[derive(PartialEq, Eq, Hash)]
enum Subscript {
    Polynomial(Polynomial),
    AsWritten(AffineExpr, Vec<Value>),
}

fn is_store(body: &Body, op: Op) -> bool {
    body.is::<affine::Store>(op) || body.is::<affine::VectorStore>(op)
}

/// What the load or store `op` moves.
fn datum(body: &Body, op: Op) -> Value {
    if is_store(body, op) {
        body.operands(op)[0]
    } else {
        body.result(op)
    }
}

fn is_access(body: &Body, op: Op) -> bool {
    is_store(body, op) || body.is::<affine::Load>(op) || body.is::<affine::VectorLoad>(op)
}

impl Cell {
    fn of(values: &Recurrences, op: Op) -> Option<Self> {
        let body = values.body();
        let map = body
            .attribute(op, "map")
            .filter(|_| is_access(body, op))?
            .as_affine_map()?;
        let (&memref, operands) =
            body.operands(op)[usize::from(is_store(body, op))..].split_first()?;
        let subscript = |expr: &AffineExpr| match values.of_expr(expr, map.num_dims(), operands) {
            Some(polynomial) => Subscript::Polynomial(polynomial),
            None => Subscript::AsWritten(expr.shift_symbols(map.num_dims()), operands.to_vec()),
        };
        Some(Self {
            memref,
            subscripts: map.results().iter().map(subscript).collect(),
            ty: body.type_of(datum(body, op)),
        })
    }
}

/// Replaces each affine load, in `block` or deeper, that an affine load or store of `block` itself
/// has the value of. Erases the stores of `block` that a later one overwrites unread. Returns
/// whether it changed anything.
pub fn replace_scalars(rw: &mut Rewriter, facts: &CallFacts, block: Block) -> Attempt<bool> {
    let Findings {
        forwarded,
        overwritten,
    } = Findings::of(rw, facts, block)?;
    let has_changed = !forwarded.is_empty() || !overwritten.is_empty();
    // Backward, since a source may itself be replaced.
    for (load, source) in forwarded.into_iter().rev() {
        let value = datum(rw, source);
        rw.replace(load, value);
        mend_users(rw, value);
    }
    for store in overwritten {
        rw.erase(store);
    }
    Ok(has_changed)
}

/// Whether [`replace_scalars`] would change anything.
pub(crate) fn has_needless_accesses(body: &Body, facts: &CallFacts, block: Block) -> bool {
    Findings::of(body, facts, block)
        .is_ok_and(|found| !found.forwarded.is_empty() || !found.overwritten.is_empty())
}

#[derive(Default)]
struct Findings {
    /// Loads, each with the op that has its value.
    forwarded: Vec<(Op, Op)>,
    overwritten: Vec<Op>,
}

impl Findings {
    fn of(body: &Body, facts: &CallFacts, block: Block) -> Attempt<Self> {
        let ops: Vec<Op> = body
            .ops(block)
            .skip_while(|&op| !is_access(body, op))
            .collect();
        let analysis = LoopAnalysis::new(body, facts);
        let mut found = Self::default();
        let nest = analysis.nest(&ops)?;
        let home = |op| {
            body.ancestors(op)
                .find(|&around| body.block_of(around) == Some(block))
        };
        let accesses = nest.accesses();
        let homes: Vec<_> = accesses.iter().map(|access| home(access.op)).collect();

        // For each cell, the places among the accesses of the last op of the block that moved it,
        // and the last store.
        let mut latest = HashMap::<Cell, (usize, Option<usize>)>::default();
        let mut gone = HashSet::default();
        let mut start = 0;
        for cases in accesses.chunk_by(|a, b| a.op == b.op) {
            let op = cases[0].op;
            let places = start..start + cases.len();
            start = places.end;
            let Some(cell) = Cell::of(&analysis.values, op) else {
                continue;
            };
            let known = latest
                .get(&cell)
                .copied()
                .filter(|&(moved, _)| places.start - moved <= WINDOW);
            let mut store = known
                .and_then(|(_, store)| store)
                .filter(|&store| places.start - store <= WINDOW);

            if is_store(body, op) {
                if let Some(earlier) = store.filter(|_| homes[places.start] == Some(op)) {
                    let mut reads = (earlier + 1..places.start).filter(|&at| {
                        !accesses[at].touch.is_write && !gone.contains(&accesses[at].op)
                    });
                    if !reads.any(|read| may_flow(&nest, earlier, read)) {
                        found.overwritten.push(accesses[earlier].op);
                    }
                }
                store = Some(places.start);
            } else if let Some((source, _)) = known {
                // In a loop, what follows the load comes before it too.
                let end = places.end
                    + homes[places.end..]
                        .iter()
                        .take_while(|&&other| other == homes[places.start])
                        .count();
                let mut writes = (source + 1..end).filter(|&at| {
                    accesses[at].touch.is_write && accesses[at].op != accesses[source].op
                });
                if !writes.any(|write| places.clone().any(|read| may_flow(&nest, write, read))) {
                    found.forwarded.push((op, accesses[source].op));
                    gone.insert(op);
                }
            }

            if homes[places.start] == Some(op) {
                latest.insert(cell, (places.start, store));
            }
        }
        Ok(found)
    }
}

/// Whether the access at `read` may see what the one at `write` wrote.
fn may_flow(nest: &Nest, write: usize, read: usize) -> bool {
    let source = &nest.accesses()[write];
    let target = &nest.accesses()[read];
    nest.aliases
        .may_meet(source.touch.memory, target.touch.memory)
        && !are_plainly_apart(nest, source, target)
        && !nest
            .between(write, read)
            .is_ok_and(|dependences| dependences.is_empty())
}

/// A short cut for straight code, where most subscripts differ by constants.
fn are_plainly_apart(nest: &Nest, a: &Access, b: &Access) -> bool {
    let is_apart = |(a, b): (
        &Option<crate::place::Stretch>,
        &Option<crate::place::Stretch>,
    )| {
        let (Some(a), Some(b)) = (a, b) else {
            return false;
        };
        b.start
            .minus(&a.start)
            .and_then(|gap| gap.as_constant())
            .is_some_and(|gap| gap >= a.length || gap <= -b.length)
    };
    let is_one_array =
        a.array == b.array && a.array.is_some_and(|array| nest.arrays[array].depth == 0);
    is_one_array
        && a.levels.is_empty()
        && b.levels.is_empty()
        && a.subscripts.iter().zip(&b.subscripts).any(is_apart)
}

/// Erases the allocation `op` with its users, if those only store into it and free it. Returns
/// whether it did.
pub(crate) fn erase_unread_buffer(rw: &mut Rewriter, op: Op) -> bool {
    if !rw.is::<memref::Alloc>(op) && !rw.is::<memref::Alloca>(op) {
        return false;
    }
    let uses: Vec<Use> = rw.uses(rw.result(op)).collect();
    let is_unread = uses.iter().all(|found| {
        is_store(rw, found.op) && found.index == 1 || rw.is::<memref::Dealloc>(found.op)
    });
    if is_unread {
        for op in uses.into_iter().map(|found| found.op).chain([op]) {
            rw.erase(op);
        }
    }
    is_unread
}
