//! The dependences between statements, from those between their accesses.

use foldhash::HashSet;
use laminir_presburger::Answer;

use super::updates::Update;
use super::{Description, Edge};
use crate::{Access, Nest};

/// The dependences among some accesses, each of which is in the statement that `owners` gives.
pub(super) fn edges(
    nest: &Nest,
    description: &Description,
    owners: &[Option<usize>],
    among: &[usize],
    may_meet: &dyn Fn(&Access, &Access) -> bool,
) -> Answer<Vec<Edge>> {
    let mut edges = Vec::new();
    let mut seen = HashSet::default();
    let update_of = |statement| Update::of(nest.extent.values.body(), statement);
    let updates: Vec<_> = description.statements.iter().map(update_of).collect();
    for (&from, &to) in among
        .iter()
        .flat_map(|from| among.iter().map(move |to| (from, to)))
    {
        let (Some(source), Some(target)) = (owners[from], owners[to]) else {
            continue;
        };
        let a = &nest.accesses[from];
        let b = &nest.accesses[to];
        if !(a.touch.is_write || b.touch.is_write) || !may_meet(a, b) {
            continue;
        }
        let [earlier, later] = [source, target].map(|at| &description.statements[at]);
        let both_updates = updates[source].zip(updates[target]);
        let commutes = a.array == b.array
            && both_updates.is_some_and(|(first, second)| first.commutes(a.op, second, b.op));
        for dependence in nest.between(from, to)? {
            let key = (source, target, commutes, dependence.pairs.set.clone());
            let is_internal = earlier.ops == later.ops && dependence.level >= earlier.loops.len();
            if !is_internal && seen.insert(key) {
                edges.push(Edge {
                    source,
                    target,
                    level: dependence.level,
                    pairs: dependence.pairs,
                    is_opaque: a.array != b.array,
                    commutes,
                });
            }
        }
    }
    Ok(edges)
}
