//! Sees to it that the new bounds of a band fit in 64 bits.
//!
//! Three things are tried, each only if those before it are not enough.
//!
//! 1. What the source computes fits, and the loops and conditions around the band narrow its
//!    operands.
//! 2. A loop that neither prints nor ends the program only matters if it finishes, so it has fewer
//!    than [`MAX_TRIPS`] iterations. That bounds `%n` from above.
//! 3. A loop from 1 to `%n` is empty for any `%n` below 1, so `max(%n, 1)` can stand for `%n`. That
//!    bounds it from below: `%n - 1` wraps if `%n` is the least index.
//!
//! What is left takes a [guard](super::guarded).

use laminir::AffineOp;
use laminir::prelude::*;
use laminir_affine as affine;

use super::legality::is_silent;
use super::loops::Range;
use super::{Attempt, Refusal};
use crate::headroom::Headroom;
use crate::nest::limits_around;
use crate::recurrence::{Interval, MAX_TRIPS};
use crate::synthesis::Synthesis;
use crate::{CallFacts, Recurrences};

/// Perfectly nested loops, as they are in the source.
pub(super) struct Source<'a> {
    /// The outermost.
    pub op: Op,
    pub ranges: &'a [Range],
    /// Whether no bound uses one of their counters.
    pub is_rectangular: bool,
}

/// That `max(leaf, least)` can stand for a dimension or symbol.
#[derive(Clone)]
struct Floor {
    leaf: AffineExpr,
    least: i64,
}

impl Synthesis {
    /// What is known of its dimensions and symbols at `op`.
    pub(super) fn headroom(&self, body: &Body, op: Op) -> Headroom {
        let [dims, symbols] = self.inputs();
        if dims.is_empty() && symbols.is_empty() {
            return Headroom::default();
        }
        let limits = limits_around(body, op);
        Headroom::new(
            &Recurrences::with_limits(body, limits.clone()),
            &limits,
            dims,
            symbols,
        )
    }

    /// Makes `check` hold, which says whether the new bounds fit. That may build ops at the
    /// insertion point, and make them stand for some of the table's symbols. Returns what is then
    /// known.
    pub(super) fn make_room(
        &mut self,
        rw: &mut Rewriter,
        facts: &CallFacts,
        source: &Source,
        check: impl Fn(Headroom) -> bool,
    ) -> Attempt<Headroom> {
        let mut room = self.headroom(rw, source.op);
        for range in source.ranges.iter() {
            room.trust_range(range);
        }
        if check(room.clone()) {
            return Ok(room);
        }

        if is_silent(rw, facts, source.op) {
            let entered = if source.is_rectangular {
                source.ranges
            } else {
                &source.ranges[..1]
            };
            for range in entered.iter() {
                room.finish(range);
            }
        }
        let mut floors: Vec<Floor> = source
            .ranges
            .iter()
            .flat_map(|range| floors_of(&room, range))
            .collect();
        floors.retain(|floor| {
            self.value_of(&floor.leaf)
                .is_some_and(|value| affine::is_symbol(rw, source.op, value))
        });
        if !check(raised(&room, &floors)) {
            return Err(Refusal::of_overflow());
        }
        for at in (0..floors.len()).rev() {
            let floor = floors.remove(at);
            if !check(raised(&room, &floors)) {
                floors.insert(at, floor);
            }
        }

        for Floor { leaf, least } in &floors {
            let value = self.value_of(leaf).expect("only leaves have floors");
            let map = AffineMap::new(0, 1, [AffineExpr::symbol(0), (*least).into()]);
            self.rebind(leaf, rw.value(affine::Max::new(&map, &[value])));
        }
        Ok(raised(&room, &floors))
    }
}

/// For each end of `range` that is a leaf plus a constant, the greatest value of the leaf that is
/// sure to leave the range empty.
fn floors_of(room: &Headroom, range: &Range) -> Vec<Floor> {
    let start = range
        .lower
        .iter()
        .filter_map(|start| room.fitting(start))
        .map(|start| start.low)
        .max();
    let floor = |end: &AffineExpr| {
        let (leaf, offset) = end
            .as_binary_with_constant(AffineOp::Add)
            .unwrap_or((end, 0));
        let least = i32::try_from(start? - i128::from(offset)).ok()?;
        Some(Floor {
            leaf: leaf.clone(),
            least: least.into(),
        })
    };
    range.upper.iter().filter_map(floor).collect()
}

fn raised(room: &Headroom, floors: &[Floor]) -> Headroom {
    let mut room = room.clone();
    for Floor { leaf, least } in floors {
        let old = room.fitting(leaf).unwrap_or(Interval::INDEX);
        room.raise(
            leaf,
            Interval {
                low: old.low.max((*least).into()),
                high: old.high.max((*least).into()),
            },
        );
    }
    room
}

impl Headroom {
    /// Notes that the source computes the bounds of `range`.
    pub(super) fn trust_range(&mut self, range: &Range) {
        for bound in range.bounds() {
            self.trust(bound);
        }
    }

    /// The first value of the counter of `range`, if all its bounds fit.
    fn start_of(&self, range: &Range) -> Option<Interval> {
        let starts = range
            .lower
            .iter()
            .map(|start| self.fitting(start))
            .collect::<Option<Vec<_>>>()?;
        starts.into_iter().reduce(|a, b| Interval {
            low: a.low.max(b.low),
            high: a.high.max(b.high),
        })
    }

    /// Notes that a loop over `range` finishes.
    pub(super) fn finish(&mut self, range: &Range) {
        if let (Some(start), [end]) = (self.start_of(range), &range.upper[..]) {
            self.narrow(
                end,
                Interval::at_most(start.high + MAX_TRIPS * i128::from(range.step)),
            );
        }
    }

    /// Goes into a new loop over `range`, whose counter is `counter`. Returns whether its bounds
    /// fit.
    pub(super) fn enter(&mut self, counter: &AffineExpr, range: &Range) -> bool {
        let ends = range
            .upper
            .iter()
            .map(|end| self.fitting(end))
            .collect::<Option<Vec<_>>>();
        let Some((start, ends)) = self.start_of(range).zip(ends) else {
            return false;
        };
        let reach = start.high + MAX_TRIPS * i128::from(range.step);
        let last = ends.iter().map(|end| end.high - 1).fold(reach, i128::min);
        self.redefine(
            counter,
            Interval {
                low: start.low,
                high: last.max(start.low),
            },
        );
        for end in range.upper.iter() {
            self.narrow(end, Interval::at_least(start.low + 1));
        }
        true
    }
}
