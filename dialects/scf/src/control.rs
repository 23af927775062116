//! How control and values move through each op, for the analyses.

use laminir::Counter;
use laminir::prelude::*;

use crate::*;

impl RegionFlow for If {
    fn is_extensible(&self) -> bool {
        true
    }

    fn may_take(&self, transfer: RegionTransfer, f: &Folder) -> bool {
        let is_choice = f.regions(transfer.from).first() == Some(&self.then);
        let condition = f.constant(self.condition).and_then(Attribute::as_bool);
        !is_choice || condition.is_none_or(|holds| holds == (transfer.to == Some(self.then)))
    }
}

impl RegionFlow for IndexSwitch {
    fn is_extensible(&self) -> bool {
        true
    }

    fn may_take(&self, transfer: RegionTransfer, f: &Folder) -> bool {
        let (Some(region), Some(index)) = (transfer.to, f.constant_int(self.index)) else {
            return true;
        };
        region
            == self
                .cases
                .iter()
                .position(|&case| case == index)
                .map_or(self.default, |at| self.case_regions[at])
    }
}

impl RegionFlow for ExecuteRegion {
    fn is_extensible(&self) -> bool {
        true
    }
}

impl RegionFlow for For {
    fn is_extensible(&self) -> bool {
        true
    }

    fn transfers(&self, body: &Body, op: Op) -> Vec<RegionTransfer> {
        RegionTransfer::of_loop(body, op)
    }

    fn may_take(&self, transfer: RegionTransfer, f: &Folder) -> bool {
        let bound = |value| f.constant(value)?.as_int();
        let (Some(lower), Some(upper)) = (bound(self.lower), bound(self.upper)) else {
            return true;
        };
        let order = if self.unsigned {
            lower.cmp_unsigned(&upper)
        } else {
            lower.cmp_signed(&upper)
        };
        f.owner_of(self.body) != Some(transfer.from) || order.is_lt() == transfer.to.is_some()
    }
}

impl RegionFlow for While {
    fn is_extensible(&self) -> bool {
        true
    }

    fn transfers(&self, body: &Body, op: Op) -> Vec<RegionTransfer> {
        let test = terminator(self.before, body);
        let next = terminator(self.after, body);
        let rounds =
            [op, next].map(|from| RegionTransfer::new(from, self.before, self.inits.len()));
        let outcomes =
            [Some(self.after), None].map(|to| RegionTransfer::new(test, to, self.results.len()));
        [rounds, outcomes].concat()
    }

    fn may_take(&self, transfer: RegionTransfer, f: &Folder) -> bool {
        let goes_on = f
            .cast::<Condition>(transfer.from)
            .and_then(|test| f.constant(test.condition)?.as_bool());
        goes_on.is_none_or(|goes_on| goes_on == transfer.to.is_some())
    }
}

impl LoopLike for While {}

impl LoopLike for For {
    fn counters(&self, body: &Body) -> Vec<Counter> {
        let mut counter = Counter::new(
            self.counter(body),
            self.lower,
            self.upper,
            Mixed::Dynamic(self.step),
        );
        counter.is_unsigned = self.unsigned;
        vec![counter]
    }
}

impl LoopLike for Parallel {
    fn counters(&self, body: &Body) -> Vec<Counter> {
        let values = body.arguments(block(self.body, body)).iter().enumerate();
        values
            .map(|(at, &value)| {
                Counter::new(
                    value,
                    self.lower[at],
                    self.upper[at],
                    Mixed::Dynamic(self.steps[at]),
                )
            })
            .collect()
    }

    fn is_parallel(&self) -> bool {
        true
    }
}

impl LoopLike for Forall {
    fn counters(&self, body: &Body) -> Vec<Counter> {
        let [lower, upper, steps] = self.bounds();
        let values = body.arguments(block(self.body, body));
        (0..steps.len())
            .map(|at| Counter::new(values[at], lower[at], upper[at], steps[at]))
            .collect()
    }

    fn is_parallel(&self) -> bool {
        true
    }
}
