//! The dependences that the outer loops of a schedule have not yet put in order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use laminir_presburger::{Budget, Linear};
use petgraph::graph::{DiGraph, NodeIndex};

use crate::model::Edge;

/// Some edges, under the rows of a schedule. A question that runs out of budget gets the cautious
/// answer.
#[derive(Clone, Copy)]
pub(super) struct Graph<'a> {
    pub rows: &'a [Vec<Linear>],
    pub budget: &'a Budget,
}

pub(super) fn among(edges: &[Edge], statements: &[usize]) -> Vec<Edge> {
    edges
        .iter()
        .filter(|edge| statements.contains(&edge.source) && statements.contains(&edge.target))
        .cloned()
        .collect()
}

impl Graph<'_> {
    /// How far the target is ahead of the source.
    pub fn lead(&self, edge: &Edge, dimension: usize) -> Linear {
        edge.pairs.of_target(&self.rows[edge.target][dimension])
            - &self.rows[edge.source][dimension]
    }

    pub fn never_goes_back(&self, edges: &[Edge], dimension: usize) -> bool {
        edges.iter().all(|edge| {
            !edge
                .pairs
                .may_be_negative(&self.lead(edge, dimension), self.budget)
        })
    }

    pub fn may_advance(&self, edge: &Edge, dimension: usize) -> bool {
        edge.pairs
            .may_be_negative(&-self.lead(edge, dimension), self.budget)
    }

    pub fn is_parallel(&self, edges: &[Edge], dimension: usize) -> bool {
        self.never_goes_back(edges, dimension)
            && !edges.iter().any(|edge| self.may_advance(edge, dimension))
    }

    /// What may be left of `edges`, which never go back in `dimension`, within one tile of it.
    pub fn within(&self, edges: &[Edge], dimension: usize, tile: i64) -> Vec<Edge> {
        let rest = |edge: &Edge| {
            let lead = self.lead(edge, dimension);
            let pairs = if tile == 1 {
                edge.pairs.with_zero(lead)
            } else {
                edge.pairs.with_non_negative(-lead + (tile - 1))
            };
            pairs
                .may_exist(self.budget)
                .then_some(Edge { pairs, ..*edge })
        };
        edges.iter().filter_map(rest).collect()
    }

    /// What is left of `edges` where all of `dimensions` are fixed.
    pub fn at_point(
        &self,
        edges: &[Edge],
        dimensions: impl IntoIterator<Item = usize>,
    ) -> Vec<Edge> {
        dimensions
            .into_iter()
            .fold(edges.to_vec(), |edges, dimension| {
                self.within(&edges, dimension, 1)
            })
    }
}

/// The strongly connected components, in an order that `edges` allow. Where there is a choice, the
/// one whose first statement has the least `rank` comes first, and then the one that is first in
/// the text.
pub(super) fn components(
    statements: &[usize],
    edges: &[Edge],
    rank: impl Fn(&[usize]) -> usize,
) -> Vec<Vec<usize>> {
    let links: foldhash::HashSet<(usize, usize)> = edges
        .iter()
        .map(|edge| (edge.source, edge.target))
        .collect();
    // Each statement is linked to itself, so that it is a node.
    let graph = DiGraph::<(), (), usize>::from_edges(
        links
            .iter()
            .copied()
            .chain(statements.iter().map(|&member| (member, member))),
    );
    let numbers =
        |group: Vec<NodeIndex<usize>>| group.into_iter().map(NodeIndex::index).collect::<Vec<_>>();
    let mut groups: Vec<_> = petgraph::algo::tarjan_scc(&graph)
        .into_iter()
        .map(numbers)
        .collect();
    groups.retain(|group| statements.contains(&group[0]));
    for group in groups.iter_mut() {
        group.sort_unstable();
    }

    // A topological sort of the components.
    let leads_to = |from: usize, to: usize| {
        from != to
            && groups[from]
                .iter()
                .any(|&a| groups[to].iter().any(|&b| links.contains(&(a, b))))
    };
    let mut waits: Vec<usize> = (0..groups.len())
        .map(|to| (0..groups.len()).filter(|&from| leads_to(from, to)).count())
        .collect();
    let entry = |at: usize| Reverse((rank(&groups[at]), groups[at][0], at));
    let mut ready: BinaryHeap<_> = (0..groups.len())
        .filter(|&at| waits[at] == 0)
        .map(entry)
        .collect();
    let mut order = Vec::new();
    while let Some(Reverse((.., from))) = ready.pop() {
        order.push(groups[from].clone());
        for to in (0..groups.len()).filter(|&to| leads_to(from, to)) {
            waits[to] -= 1;
            if waits[to] == 0 {
                ready.push(entry(to));
            }
        }
    }
    order
}
