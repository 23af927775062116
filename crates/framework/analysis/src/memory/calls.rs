//! What the calls of a module say about memory: which arguments may overlap, and what each function
//! touches.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use laminir_core::{Body, CallLike, Callee, Value};

use super::alias::{Aliases, Origin};
use super::facts::{CallFacts, Function, Overlaps, Party, Reach};
use super::touch::Memory;
use crate::poison::PoisonFlow;
use crate::{BodyId, CallGraph};

/// What is taken of the memref arguments of a function that has callers outside the module.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Arguments {
    /// They do not overlap each other, themselves or a global, unless a call in the module shows
    /// that they can. `--assume-distinct-arguments` promises this.
    Distinct,
    /// Nothing, but for those that are marked `llvm.noalias`.
    MayOverlap,
}

/// The most memrefs of a call that are compared in pairs.
const MAX_COMPARED: usize = 256;

/// Returns whether `known` has grown.
fn add_overlaps(known: &mut Overlaps, new: &Overlaps) -> bool {
    match (known.as_mut(), new) {
        (Some(pairs), Some(new)) if !new.is_subset(pairs) => pairs.extend(new),
        (Some(_), None) => *known = None,
        _ => return false,
    }
    true
}

impl CallFacts {
    /// Analyzes `module`, and takes of its arguments what its context
    /// [promises](laminir_core::ContextBuilder::assume_distinct_arguments).
    pub fn of(module: &Body) -> Self {
        let is_promised = module.context().assumes_distinct_arguments();
        Self::new(
            module,
            if is_promised {
                Arguments::Distinct
            } else {
                Arguments::MayOverlap
            },
        )
    }

    /// Analyzes `module` and all that is in it.
    pub fn new(module: &Body, arguments: Arguments) -> Self {
        let graph = CallGraph::new(module);
        let name = |unit| {
            graph
                .body(module, unit)
                .symbol_name(graph.body(module, unit).root())
        };
        let mut facts = Self {
            poison: Arc::new(PoisonFlow::new(module, &graph)),
            ..Self::default()
        };

        // What each function with a name of its own touches.
        let mut counts = HashMap::<_, usize>::default();
        for name in graph.units().filter_map(name) {
            *counts.entry(name).or_default() += 1;
        }
        let order: Vec<BodyId> = graph.components().into_iter().flatten().collect();
        for &unit in order.iter().filter(|&&unit| graph.is_defined(unit)) {
            let Some(name) = name(unit).filter(|name| counts[name] == 1) else {
                continue;
            };
            let is_seen = arguments == Arguments::Distinct || graph.is_closed(unit);
            // Callees come first. One that has not come yet is on a cycle, and may touch anything.
            let touches = facts.summarize(graph.body(module, unit));
            let overlaps = is_seen.then(HashSet::default);
            Arc::make_mut(&mut facts.functions).insert(name, Function { overlaps, touches });
        }

        // Which of its arguments may overlap, passed on from callers until nothing changes.
        let units: HashMap<_, _> = graph
            .units()
            .filter_map(|unit| Some((name(unit)?, unit)))
            .collect();
        let mut pending: Vec<BodyId> = graph.units().collect();
        let mut indirect = Some(HashSet::default());
        while let Some(caller) = pending.pop() {
            for (callee, pairs) in facts.overlaps_passed(graph.body(module, caller)) {
                let is_open = |name: &&str| !graph.is_closed(units[name]);
                let callees = match callee.name() {
                    Some(name) => vec![name.as_str()],
                    None if !add_overlaps(&mut indirect, &pairs) => continue,
                    None => facts.functions.keys().copied().filter(is_open).collect(),
                };
                for callee in callees {
                    if Arc::make_mut(&mut facts.functions)
                        .get_mut(callee)
                        .is_some_and(|callee| add_overlaps(&mut callee.overlaps, &pairs))
                    {
                        pending.push(units[callee]);
                    }
                }
            }
        }
        facts
    }

    fn summarize(&self, function: &Body) -> Option<Vec<(Reach, bool)>> {
        let aliases = Aliases::new(function, self);
        let mut all = Vec::new();
        let mut seen = HashSet::default();
        let blocks = function
            .regions(function.root())
            .iter()
            .flat_map(|&region| function.blocks(region));
        for (_, touch) in blocks
            .flat_map(|block| function.ops(block))
            .flat_map(|op| aliases.all_touches(op))
        {
            let reach = |origin: &Origin| match *origin {
                Origin::Allocation(_) => None,
                Origin::Argument(at) => Some(Reach::Argument(at)),
                Origin::Global(_) | Origin::Unknown => Some(Reach::Elsewhere(Memory::Any)),
            };
            let reached = match touch.memory {
                Memory::Of(value) => {
                    let origins = aliases.origins(value);
                    let mut reached: Vec<Reach> = origins.all.iter().filter_map(reach).collect();
                    if origins.may_reach_further && !reached.is_empty() {
                        reached.push(Reach::Elsewhere(Memory::Any));
                    }
                    reached
                }
                other => vec![Reach::Elsewhere(other)],
            };
            all.extend(
                reached
                    .into_iter()
                    .map(|reach| (reach, touch.is_write))
                    .filter(|&item| seen.insert(item)),
            );
        }
        (!all.contains(&(Reach::Elsewhere(Memory::Any), true))).then_some(all)
    }

    /// The calls of `caller` that may pass overlapping arguments.
    fn overlaps_passed(&self, caller: &Body) -> Vec<(Callee, Overlaps)> {
        let aliases = Aliases::new(caller, self);
        let passed = |op| {
            let call = caller.interface::<dyn CallLike>(op)?;
            let mut pairs = HashSet::default();
            let memrefs = || {
                call.arguments()
                    .iter()
                    .enumerate()
                    .filter(|item| caller.type_of(*item.1).is_memref())
            };
            if memrefs().nth(MAX_COMPARED).is_some() {
                return Some((call.callee(), None));
            }

            for (at, &value) in memrefs() {
                let overlaps = |&(other, &theirs): &(usize, &Value)| match other == at {
                    true => aliases.may_overlap_itself(value),
                    false => aliases.may_alias(value, theirs),
                };
                pairs.extend(
                    memrefs()
                        .filter(overlaps)
                        .map(|(other, _)| (at, Party::Argument(other))),
                );
                let may_be_global = |origin: &Origin| match *origin {
                    Origin::Allocation(_) => false,
                    Origin::Argument(argument) => {
                        self.may_overlap(caller, argument, Party::Globals)
                    }
                    Origin::Global(_) | Origin::Unknown => true,
                };
                if aliases.origins(value).all.iter().any(may_be_global) {
                    pairs.insert((at, Party::Globals));
                }
            }
            (!pairs.is_empty()).then(|| (call.callee(), Some(pairs)))
        };
        caller.walk(caller.root()).filter_map(passed).collect()
    }
}
