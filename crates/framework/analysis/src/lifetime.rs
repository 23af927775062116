//! Which of some chosen ops a value is live across.

use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};
use laminir_core::{Body, Op, Value};

use crate::{Flow, Point, Way};

/// Some ops of a body, arranged so that a walk over a value's lifetime meets them without visiting
/// others.
pub struct Marks<'a> {
    body: &'a Body,
    flow: &'a Flow,
    by_stretch: HashMap<Point, Vec<Op>>,
}

impl<'a> Marks<'a> {
    /// Marks `ops`.
    pub fn new(body: &'a Body, flow: &'a Flow, ops: impl IntoIterator<Item = Op>) -> Self {
        let mut by_stretch = HashMap::<_, Vec<Op>>::default();
        for op in ops {
            by_stretch.entry(flow.start_of(op)).or_default().push(op);
        }
        for ops in by_stretch.values_mut() {
            ops.sort_by(|&a, &b| body.is_before(b, a).cmp(&body.is_before(a, b)));
        }
        Self {
            body,
            flow,
            by_stretch,
        }
    }

    /// Visits, once each, the marked ops that can run after `value` is defined and before one of
    /// `readers` runs, with no new definition in between.
    pub fn while_live<B>(
        &self,
        value: Value,
        readers: impl IntoIterator<Item = Op>,
        mut visit: impl FnMut(Op) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let Self {
            body,
            flow,
            by_stretch,
        } = self;
        let (home, maker) = match (Point::defining(body, value), body.defining_op(value)) {
            (Some((point, _)), _) => (point, None),
            (None, maker) => (flow.start_of(maker.expect("it is a result")), maker),
        };

        // For each stretch that is reached, how many of its marks are behind us.
        let mut done = HashMap::<Point, usize>::default();
        let mut ends = HashSet::default();
        let mut repeaters = HashSet::default();
        let mut pending: Vec<(Op, bool)> =
            readers.into_iter().map(|reader| (reader, false)).collect();
        while let Some((last, is_included)) = pending.pop() {
            let start = flow.start_of(last);
            let marks = by_stretch.get(&start).map_or(&[][..], Vec::as_slice);
            let up_to = |op, is_included| {
                marks.partition_point(|&mark| body.is_before(mark, op) || is_included && mark == op)
            };

            // On first reaching a stretch, go on to all that may run just before it.
            let first = done.entry(start).or_insert_with(|| {
                if start == home {
                    return maker.map_or(0, |maker| up_to(maker, true));
                }
                let edges = flow.edges_to(start);
                // Any region of an unknown op may have run before this one.
                let unknown = edges
                    .iter()
                    .find(|edge| edge.way == Way::Assumed)
                    .map(|edge| edge.from);
                let unknown = unknown.filter(|&op| repeaters.insert(op));
                let repeats = unknown.map_or(&[][..], |op| flow.edges_to(Point::After(op)));
                let senders = edges.iter().chain(repeats).map(|edge| edge.from);
                pending.extend(
                    senders
                        .filter(|&from| ends.insert(from))
                        .map(|from| (from, true)),
                );
                0
            });

            let end = up_to(last, is_included).max(*first);
            marks[std::mem::replace(first, end)..end]
                .iter()
                .try_for_each(|&mark| visit(mark))?;
        }
        ControlFlow::Continue(())
    }
}
