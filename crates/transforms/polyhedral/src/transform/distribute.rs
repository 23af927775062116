//! One loop for each part of a body that can run apart from the others.

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use petgraph::algo::tarjan_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::edit::replace_with;
use super::legality::{may_stop, may_trap};
use super::loops::Loop;
use super::{Attempt, Refusal, refuse_unless};
use crate::synthesis::Synthesis;
use crate::{CallFacts, LoopAnalysis};

/// The most ops that the new loops may have. Each repeats the arithmetic that it needs.
const MAX_SIZE: usize = 16_384;

/// Splits the `affine.for` `op` into as many loops as its dependences allow, and returns those.
pub fn distribute(rw: &mut Rewriter, facts: &CallFacts, op: Op) -> Attempt<Vec<Op>> {
    let looping = Loop::of(rw, op)?;
    refuse_unless(rw.walk(op).nth(MAX_SIZE).is_none(), "it is too large")?;
    let parts = parts(rw, facts, &looping)?;
    let mut table = Synthesis::table(op);
    let range = table.range(&looping);
    replace_with(rw, op, |rw| {
        let mut results = Vec::new();
        for part in &parts {
            let has_end = part.contains(&looping.end);
            let inits = if has_end { &looping.inits[..] } else { &[] };
            results.extend(table.repeat(
                rw,
                &range,
                &looping.attributes,
                inits,
                |_, rw, counter, carried| {
                    let mut mapping = Mapping::default();
                    mapping.insert(looping.counter, counter);
                    mapping.insert_all(&looping.carried, carried);
                    for op in looping.ops(rw).into_iter().filter(|op| part.contains(op)) {
                        rw.clone_op(None, op, &mut mapping);
                    }
                    Ok(if has_end {
                        looping.yielded(rw, &mapping)
                    } else {
                        Vec::new()
                    })
                },
            )?);
        }
        Ok(results)
    })
}

/// The ops of each new loop, in the order of the loops. Arithmetic on the counter is in each that
/// needs it.
fn parts(body: &Body, facts: &CallFacts, looping: &Loop) -> Attempt<Vec<HashSet<Op>>> {
    let home = |op| {
        body.ancestors(op)
            .find(|&around| body.block_of(around) == Some(looping.block))
    };
    // The `affine.yield` stands for where the carried values come from.
    let sources = |op: Op| {
        let source = move |&value: &Value| match body.definition(value) {
            Definition::Argument(block, _) => {
                (block == looping.block && value != looping.counter).then_some(looping.end)
            }
            Definition::Result(source, _) => {
                (body.block_of(source) == Some(looping.block)).then_some(source)
            }
        };
        body.walk(op)
            .flat_map(|inner| body.operands(inner))
            .filter_map(source)
    };

    // An edge leads to what must come first, so the components come out in a legal order, close to
    // that of the text.
    let mut graph = DiGraph::<Op, ()>::new();
    let mut nodes = HashMap::<Op, NodeIndex>::default();
    if !looping.carried.is_empty() {
        nodes.insert(looping.end, graph.add_node(looping.end));
    }
    for op in looping.ops(body) {
        let is_arithmetic =
            body.regions(op).is_empty() && body.is_effect_free(op) && body.is_speculatable(op);
        if !is_arithmetic || sources(op).any(|source| nodes.contains_key(&source)) {
            nodes.insert(op, graph.add_node(op));
        }
    }

    // A value ties its users to its source.
    let all: Vec<Op> = graph.node_weights().copied().collect();
    for &op in &all {
        for source in sources(op) {
            if let Some(&source) = nodes.get(&source) {
                tie(&mut graph, nodes[&op], source);
            }
        }
    }
    refuse_unless(
        tarjan_scc(&graph).len() > 1,
        "all of its body is tied together by values",
    )?;

    let analysis = LoopAnalysis::new(body, facts);
    let nest = analysis.nest(&[looping.op])?;
    for dependence in nest.dependences()? {
        let ends = [dependence.target, dependence.source]
            .map(|at| nodes.get(&home(nest.accesses()[at].op)?));
        if let [Some(&target), Some(&source)] = ends {
            graph.add_edge(target, source, ());
        }
    }

    // What may trap stays in one loop with what may end the program first.
    let traps: Vec<_> = all.iter().filter(|&&op| may_trap(body, op)).collect();
    let stops: Vec<_> = all
        .iter()
        .filter(|&&op| may_stop(&analysis.aliases, op))
        .collect();
    if let Some(&first) = stops.first()
        && !traps.is_empty()
    {
        for &other in stops.iter().chain(&traps) {
            tie(&mut graph, nodes[first], nodes[other]);
        }
    }
    let components = tarjan_scc(&graph);
    if components.len() == 1 {
        return Err(Refusal::of_memory(
            "its dependences form a cycle through all of its body",
        ));
    }

    let mut parts = Vec::new();
    let mut size = 0;
    for component in components {
        let mut pending: Vec<Op> = component.into_iter().map(|node| graph[node]).collect();
        let mut part = HashSet::default();
        while let Some(op) = pending.pop() {
            if part.insert(op) {
                size += body.weight(op);
                pending.extend(sources(op));
            }
        }
        refuse_unless(
            size <= MAX_SIZE,
            "the loops would repeat too much arithmetic",
        )?;
        parts.push(part);
    }
    Ok(parts)
}

/// Keeps two ops in one loop.
fn tie(graph: &mut DiGraph<Op, ()>, a: NodeIndex, b: NodeIndex) {
    graph.add_edge(a, b, ());
    graph.add_edge(b, a, ());
}
