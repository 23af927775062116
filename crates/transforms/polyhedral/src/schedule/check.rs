//! Checks a finished schedule against the dependences, however it was found, and marks its
//! parallel loops.

use laminir_presburger::Budget;

use super::graph::{Graph, among};
use super::{Kernel, Node, Schedule};
use crate::model::Edge;

/// Whether `schedule` runs the source of each of `edges` before its target, and not at the same
/// time.
pub(crate) fn is_legal(schedule: &Schedule, edges: &[Edge], budget: &Budget) -> bool {
    respects(
        Graph {
            rows: &schedule.rows,
            budget,
        },
        &schedule.root,
        edges,
    )
}

fn respects(graph: Graph, node: &Node, edges: &[Edge]) -> bool {
    match node {
        _ if edges.is_empty() => true,
        Node::Statement(_) => false,
        Node::Sequence(children) => {
            let groups: Vec<Vec<usize>> = children.iter().map(Node::statements).collect();
            let place = |statement| groups.iter().position(|group| group.contains(&statement));
            edges
                .iter()
                .all(|edge| place(edge.source) <= place(edge.target))
                && children
                    .iter()
                    .zip(&groups)
                    .all(|(child, group)| respects(graph, child, &among(edges, group)))
        }
        Node::Loop(looping) => {
            graph.never_goes_back(edges, looping.dimension)
                && !(looping.is_parallel
                    && edges
                        .iter()
                        .any(|edge| graph.may_advance(edge, looping.dimension)))
                && respects(
                    graph,
                    &looping.body,
                    &graph.within(edges, looping.dimension, looping.tile),
                )
        }
        Node::Wavefront(wavefront) => {
            // No tile needs one with a greater number, so none needs another with the same sum.
            let [(first, first_size), (second, second_size)] = wavefront.tiles;
            let rest = graph.within(&graph.within(edges, first, first_size), second, second_size);
            graph.never_goes_back(edges, first)
                && graph.never_goes_back(edges, second)
                && respects(graph, &wavefront.body, &rest)
        }
        Node::Rectangle(rectangle) => respects(graph, &rectangle.plain(), edges),
        Node::Kernel(kernel) => {
            kernel
                .shape
                .dimensions()
                .into_iter()
                .all(|dimension| graph.never_goes_back(edges, dimension))
                && respects(graph, &kernel.plain(), edges)
                && lanes_are_free(graph, kernel, edges)
        }
    }
}

/// Whether each main statement can run for all the lanes of a vector before the next does.
pub(super) fn lanes_are_free(graph: Graph, kernel: &Kernel, edges: &[Edge]) -> bool {
    let (Some((vector, _)), mut others) = (kernel.shape.vector, kernel.shape.dimensions()) else {
        return true;
    };
    others.pop();
    let place = |statement| kernel.order.iter().position(|&member| member == statement);
    let mut backward: Vec<Edge> = kernel
        .main_groups
        .iter()
        .flat_map(|main| among(edges, main))
        .collect();
    backward.retain(|edge| place(edge.source) >= place(edge.target));
    !graph
        .at_point(&backward, others)
        .iter()
        .any(|edge| graph.may_advance(edge, vector))
}

/// Marks the outermost loops that carry no dependence, but for those that are also innermost in a
/// sequential one.
pub(crate) fn mark_parallel(schedule: &mut Schedule, edges: &[Edge], budget: &Budget) -> bool {
    mark(
        Graph {
            rows: &schedule.rows,
            budget,
        },
        &mut schedule.root,
        edges,
        0,
    )
}

fn mark(graph: Graph, node: &mut Node, edges: &[Edge], depth: usize) -> bool {
    match node {
        Node::Statement(_) | Node::Kernel(_) | Node::Rectangle(_) | Node::Wavefront(_) => false,
        Node::Sequence(children) => {
            let marked = children
                .iter_mut()
                .map(|child| mark(graph, child, &among(edges, &child.statements()), depth));
            marked.filter(|&is_marked| is_marked).count() > 0
        }
        Node::Loop(looping) => {
            // Threads that are started in a deep loop have too little to do.
            let pays = depth <= 1 && has_loop(&looping.body);
            looping.is_parallel = pays
                && !edges
                    .iter()
                    .any(|edge| graph.may_advance(edge, looping.dimension));
            looping.is_parallel
                || pays
                    && mark(
                        graph,
                        &mut looping.body,
                        &graph.within(edges, looping.dimension, looping.tile),
                        depth + 1,
                    )
        }
    }
}

fn has_loop(node: &Node) -> bool {
    match node {
        Node::Statement(_) => false,
        Node::Sequence(children) => children.iter().any(has_loop),
        Node::Loop(_) | Node::Kernel(_) | Node::Rectangle(_) | Node::Wavefront(_) => true,
    }
}
