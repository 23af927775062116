//! How control and values move through each op, for the analyses.

use laminir::Counter;
use laminir::prelude::*;

use crate::{For, If, Parallel};

impl RegionFlow for If {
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
        let is_entry = f.owner_of(self.body) == Some(transfer.from);
        self.trip_count().is_none_or(|trips| match transfer.to {
            Some(_) => trips > u64::from(!is_entry),
            None => (trips == 0) == is_entry,
        })
    }
}

fn arguments(region: Region, body: &Body) -> &[Value] {
    body.entry(region)
        .map_or(&[], |block| body.arguments(block))
}

impl LoopLike for For {
    fn counters(&self, body: &Body) -> Vec<Counter> {
        let lower = (self.lower_map, &self.lower_operands[..]);
        let upper = (self.upper_map, &self.upper_operands[..]);
        vec![Counter::new(
            arguments(self.body, body)[0],
            lower,
            upper,
            Mixed::Static(self.step),
        )]
    }
}

impl LoopLike for Parallel {
    fn counters(&self, body: &Body) -> Vec<Counter> {
        let (lower_operands, upper_operands) = self.bound_operands();
        let loops = arguments(self.body, body)
            .iter()
            .zip(self.bounds())
            .zip(&self.steps);
        loops
            .map(|((&value, (lower, upper)), &step)| {
                Counter::new(
                    value,
                    (&lower, lower_operands),
                    (&upper, upper_operands),
                    Mixed::Static(step),
                )
            })
            .collect()
    }

    fn is_parallel(&self) -> bool {
        true
    }
}
