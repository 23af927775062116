//! Chooses a schedule, from the outside in.
//!
//! At each level the statements are distributed as far as their dependences allow. A group that is a
//! rectangle goes to the generator of kernels, and one that has a permutable band over all its loops
//! is tiled. Any other keeps its outer loop, and is distributed again inside that. Neighbouring bands
//! that share data are then fused: point by point if they are alike, and else strip by strip.

use laminir::prelude::*;
use laminir_presburger::{Budget, Linear};

use super::band::find_band;
use super::graph::{Graph, among, components};
use super::tiling::{Band, plan};
use super::{Node, Placement, Rectangle, Schedule, Threshold, identity};
use crate::model::{Description, Edge};

/// The rows of an array that fused bands take turns on.
const STRIP: i64 = 16;
/// The iterations of a parallel loop that go together into sequential ones.
const SUNK: i64 = 64;
const BAND_BUDGET: u64 = 300_000;

struct Search<'a> {
    body: &'a Body,
    model: &'a Description,
    budget: &'a Budget,
    rows: Vec<Vec<Linear>>,
    gains: Vec<String>,
    thresholds: Vec<Threshold>,
}

enum Part {
    Done(Node),
    /// Statements whose own loops are a band, in some order.
    Band(Vec<usize>),
}

pub(crate) fn search(body: &Body, model: &Description, budget: &Budget) -> Schedule {
    let all: Vec<usize> = (0..model.statements.len()).collect();
    let rows = all.iter().map(|&member| identity(model, member)).collect();
    let mut search = Search {
        body,
        model,
        budget,
        rows,
        gains: Vec::new(),
        thresholds: Vec::new(),
    };
    let root = search.level(&all, 0, &model.edges);
    Schedule {
        rows: search.rows,
        root,
        gains: search.gains,
        thresholds: search.thresholds,
    }
}

impl Search<'_> {
    fn graph(&self) -> Graph<'_> {
        Graph {
            rows: &self.rows,
            budget: self.budget,
        }
    }

    fn depth(&self, statements: &[usize]) -> usize {
        statements
            .iter()
            .map(|&member| self.model.statements[member].loops.len())
            .max()
            .unwrap_or(0)
    }

    /// `edges` are among `statements`, and none is carried by a loop before `level`.
    fn level(&mut self, statements: &[usize], level: usize, edges: &[Edge]) -> Node {
        let mut parts = Vec::new();
        for group in components(statements, edges, |group| self.depth(group)) {
            let part = self.part(group, level, edges);
            match (parts.last_mut(), part) {
                (Some(Part::Band(earlier)), Part::Band(later))
                    if self.are_alike(earlier, &later, level, edges) =>
                {
                    if self.model.statements[earlier[0]].loops
                        != self.model.statements[later[0]].loops
                    {
                        self.gains.push("fused".into());
                    }
                    earlier.extend(later);
                }
                (_, part) => parts.push(part),
            }
        }

        // Neighbouring bands that stream through one array share a loop over strips.
        let mut children = Vec::new();
        let mut parts = parts.into_iter().peekable();
        while let Some(part) = parts.next() {
            let mut chain = match part {
                Part::Band(group) => vec![group],
                Part::Done(node) => {
                    children.push(node);
                    continue;
                }
            };
            while let Some(Part::Band(next)) = parts.next_if(
                |next| matches!(next, Part::Band(next) if self.align(&chain, next, level, edges)),
            ) {
                chain.push(next);
            }
            let bands = chain
                .iter()
                .filter_map(|group| self.plan(group, level, &among(edges, group), true))
                .collect();
            let mut node = Node::sequence(bands);
            if chain.len() > 1 {
                self.gains.push(format!("fused in strips of {STRIP}"));
                node = Node::around(level, STRIP, node);
            }
            children.push(node);
        }
        Node::sequence(children)
    }

    fn part(&mut self, group: Vec<usize>, level: usize, edges: &[Edge]) -> Part {
        let depth = self.depth(&group);
        let mut edges = among(edges, &group);
        if depth == level {
            return Part::Done(Node::Statement(group[0]));
        } else if let Some(node) = self.rectangle(&group, level, &edges) {
            return Part::Done(node);
        } else if self.is_band(&group, level, &edges) {
            return Part::Band(group);
        } else if let Some(node) = self.sink_parallel_loops(&group, level, &edges) {
            return Part::Done(node);
        }
        let is_worth_a_try = depth > level + 1 && !edges.iter().any(|edge| edge.is_opaque);
        if let Some(Some(found)) = is_worth_a_try.then(|| self.find_band(&group, level, &edges)) {
            for (&member, rows) in group.iter().zip(found) {
                self.rows[member].splice(level.., rows);
            }
            if let Some(node) = self.plan(&group, level, &edges, false) {
                return Part::Done(node);
            }
            for &member in group.iter() {
                self.rows[member] = identity(self.model, member);
            }
        }
        // Statements on a cycle have this loop in common.
        edges.retain(|edge| edge.level > level);
        Part::Done(Node::around(
            level,
            1,
            self.level(&group, level + 1, &edges),
        ))
    }

    fn rectangle(&mut self, group: &[usize], level: usize, edges: &[Edge]) -> Option<Node> {
        let (rectangle, thresholds) =
            Rectangle::of(self.body, self.model, self.graph(), group, level, edges)?;
        self.gains.push(format!("in {}", rectangle.plan));
        if rectangle.plan.packed_columns().is_some() {
            self.gains.push("tiled, with operands packed".into());
        }
        self.thresholds.extend(thresholds);
        Some(Node::Rectangle(Box::new(rectangle)))
    }

    /// One search gets only a share of the budget, so that the rest is left for the loops inside if
    /// it fails.
    fn find_band(&self, group: &[usize], level: usize, edges: &[Edge]) -> Option<Vec<Vec<Linear>>> {
        let share = Budget::new(BAND_BUDGET.min(self.budget.left()));
        let before = share.left();
        let found = find_band(self.model, group, level, edges, &share);
        self.budget
            .spend((before - share.left()) as usize)
            .and(found)
            .ok()?
    }

    /// For a perfect nest with several sequential loops, as a sum over several counters has: moves
    /// all of those but the last out of the parallel ones, which then make a band with it.
    fn sink_parallel_loops(
        &mut self,
        group: &[usize],
        level: usize,
        edges: &[Edge],
    ) -> Option<Node> {
        let loops = &self.model.statements[group[0]].loops;
        require(
            group
                .iter()
                .all(|&member| self.model.statements[member].loops == *loops),
        )?;

        let is_parallel = |&dimension: &usize| self.graph().is_parallel(edges, dimension);
        let (parallel, mut outer): (Vec<usize>, Vec<usize>) =
            (level..loops.len()).partition(is_parallel);
        // A kernel has no use for a third parallel loop, which can stay outside.
        let last = outer.pop().filter(|_| {
            !outer.is_empty() && parallel.first() == Some(&level) && parallel.len() <= 2
        })?;

        let inner = level + outer.len();
        let order = [outer, parallel, vec![last]].concat();
        let rows: Vec<Linear> = (0..level)
            .chain(order)
            .map(|dimension| self.rows[group[0]][dimension].clone())
            .collect();
        for &member in group.iter() {
            self.rows[member].clone_from(&rows);
        }

        let rest = self.graph().at_point(edges, level..inner);
        let earlier_thresholds = self.thresholds.len();
        let Some(band) = self
            .is_band(group, inner, &rest)
            .then(|| self.plan(group, inner, &rest, false))
            .flatten()
        else {
            for &member in group.iter() {
                self.rows[member] = identity(self.model, member);
            }
            return None;
        };
        // The loops around the band come back to its results while those are in the cache.
        self.thresholds.truncate(earlier_thresholds);
        let nest = (level..inner).rfold(band, |body, dimension| Node::around(dimension, 1, body));
        Some(Node::around(inner, SUNK, nest))
    }

    /// Whether the rows that the statements have are a band, which leaves no cycle at one point.
    fn is_band(&self, group: &[usize], level: usize, edges: &[Edge]) -> bool {
        let dimensions = level..self.rows[group[0]].len();
        group
            .iter()
            .all(|&member| self.rows[member].len() == dimensions.end)
            && dimensions
                .clone()
                .all(|dimension| self.graph().never_goes_back(edges, dimension))
            && self.order_at_point(group, level, edges).is_some()
    }

    fn order_at_point(&self, group: &[usize], level: usize, edges: &[Edge]) -> Option<Vec<usize>> {
        let rest = self
            .graph()
            .at_point(edges, level..self.rows[group[0]].len());
        let order = components(group, &rest, |_| 0);
        (order.len() == group.len() && rest.iter().all(|edge| edge.source != edge.target))
            .then(|| order.concat())
    }

    /// Unless `is_needed`, it gives up on a band that gains nothing.
    fn plan(
        &mut self,
        group: &[usize],
        level: usize,
        edges: &[Edge],
        is_needed: bool,
    ) -> Option<Node> {
        let place = |&member: &usize| {
            Some((
                member,
                Placement::new(
                    self.model.parameters.len(),
                    &self.model.statements[member],
                    &self.rows[member],
                )?,
            ))
        };
        let band = || {
            let members = self
                .order_at_point(group, level, edges)?
                .iter()
                .map(place)
                .collect::<Option<_>>()?;
            let dimensions = level..self.rows[group[0]].len();
            Some(Band {
                body: self.body,
                model: self.model,
                graph: self.graph(),
                members,
                dimensions,
                edges,
            })
        };
        // Only a budget that has run out leaves a needed band without a plan, and the check then
        // refuses the whole.
        let (node, gains, thresholds) = band().map_or_else(
            || {
                (
                    super::source_order(self.model, group, level),
                    Vec::new(),
                    Vec::new(),
                )
            },
            |band| plan(&band),
        );
        let is_kept = is_needed || !gains.is_empty();
        self.gains.extend(gains);
        self.thresholds.extend(thresholds);
        is_kept.then_some(node)
    }

    /// Whether two bands are best run as one: they have the same points and the same parallel
    /// dimensions.
    fn are_alike(&self, earlier: &[usize], later: &[usize], level: usize, edges: &[Edge]) -> bool {
        let [a, b] = [earlier[0], later[0]].map(|member| &self.model.statements[member]);
        let both = [earlier, later].concat();
        let carried = |group: &[usize]| {
            let inner_edges = among(edges, group);
            (level..a.loops.len())
                .map(|dimension| {
                    inner_edges
                        .iter()
                        .any(|edge| self.graph().may_advance(edge, dimension))
                })
                .collect::<Vec<_>>()
        };
        let shares_data = || {
            let mut theirs = b
                .references
                .iter()
                .filter(|reference| reference.place.is_some());
            theirs.any(|reference| {
                a.references.iter().any(|other| {
                    (other.array, &other.place) == (reference.array, &reference.place)
                        && self.is_whole(reference, b, level)
                })
            })
        };
        // Where an array is reused across a loop, each statement needs the registers for itself.
        let is_streaming =
            a.loops.len() <= level + 2 || both.iter().all(|&member| self.streams(member, level));
        (a.domain == b.domain
            && is_streaming
            && both.len() <= 8
            && (a.loops == b.loops || shares_data()))
            && self.is_band(&both, level, &among(edges, &both))
            && [earlier, later]
                .iter()
                .all(|group| carried(group) == carried(&both))
    }

    /// Whether `reference` has another element for each iteration of the loops from `level` on.
    fn is_whole(
        &self,
        reference: &crate::model::Reference,
        statement: &crate::model::Statement,
        level: usize,
    ) -> bool {
        let varying = reference
            .place
            .iter()
            .flatten()
            .filter(|row| row.coefficients().len() > self.model.parameters.len() + level);
        varying.count() >= statement.loops.len() - level
    }

    fn streams(&self, statement: usize, level: usize) -> bool {
        let member = &self.model.statements[statement];
        member
            .references
            .iter()
            .any(|reference| self.is_whole(reference, member, level))
    }

    /// Tries to make `level` the dimension that runs through the rows of an array which `next`
    /// shares with `chain`.
    fn align(
        &mut self,
        chain: &[Vec<usize>],
        next: &[usize],
        level: usize,
        edges: &[Edge],
    ) -> bool {
        let model = self.model;
        let earlier = chain.concat();
        // Each array that a statement streams through, with the dimension of its rows.
        let streams = |rows: &[Vec<Linear>], group: &[usize]| {
            let of = |&at: &usize| {
                let member = &model.statements[at];
                let row_dimension = |reference: &crate::model::Reference| {
                    let subscripts = reference
                        .place
                        .as_ref()
                        .filter(|_| self.is_whole(reference, member, level))?;
                    let first = subscripts
                        .iter()
                        .find(|row| row.coefficients().len() > model.parameters.len() + level)?;
                    let dimension = (level..rows[at].len()).find(|&dimension| {
                        (first - &rows[at][dimension]).as_constant().is_some()
                    })?;
                    (member.loops.len() > level + 1).then_some((reference.array, dimension))
                };
                member
                    .references
                    .iter()
                    .filter_map(row_dimension)
                    .collect::<Vec<_>>()
            };
            group.iter().flat_map(of).collect::<Vec<_>>()
        };

        let ours = streams(&self.rows, &earlier);
        let theirs = streams(&self.rows, next);
        let all = [&earlier, next].concat();
        let shared = ours
            .iter()
            .flat_map(|a| theirs.iter().filter(|b| a.0 == b.0).map(|b| (a.1, b.1)));
        let mut choices: Vec<_> = shared
            .filter(|choice| chain.len() == 1 || choice.0 == level)
            .collect();
        choices.dedup();

        // Bring each pair of dimensions to `level` in turn, until the dependences allow one.
        choices.into_iter().any(|(a, b)| {
            let swap = |rows: &mut [Vec<Linear>]| {
                all.iter()
                    .for_each(|&at| rows[at].swap(level, if next.contains(&at) { b } else { a }))
            };
            swap(&mut self.rows);
            let is_legal = self.graph().never_goes_back(&among(edges, &all), level);
            if !is_legal {
                swap(&mut self.rows);
            }
            is_legal
        })
    }
}
