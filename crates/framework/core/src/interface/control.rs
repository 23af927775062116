//! The interfaces of ops whose regions are control flow.

use crate::{AffineExpr, AffineMap, Body, Folder, Mixed, Op, Region, Trait, Value, interface};

/// One way for control to enter, repeat or leave the regions of an op.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct RegionTransfer {
    /// The op itself, or a terminator in one of its regions.
    pub from: Op,
    /// The region that is entered, or `None` for what follows the op.
    pub to: Option<Region>,
    /// So many of the last operands of `from` become the last arguments of the region, or the last
    /// results.
    pub count: usize,
}

impl RegionTransfer {
    /// A transfer with these fields.
    pub fn new(from: Op, to: impl Into<Option<Region>>, count: usize) -> Self {
        Self {
            from,
            to: to.into(),
            count,
        }
    }

    /// Those of a loop that runs its one region any number of times, and carries its results around
    /// it.
    pub fn of_loop(body: &Body, op: Op) -> Vec<Self> {
        let region = body.regions(op)[0];
        let count = body.results(op).len();
        let senders = [op].into_iter().chain(body.region_exits(region));
        senders
            .flat_map(|from| [Self::new(from, region, count), Self::new(from, None, count)])
            .collect()
    }
}

/// An op that does nothing but run its regions, one at a time, and pass values between them.
///
/// Analyses follow values through such an op, and through no other op with regions.
#[interface]
pub trait RegionFlow {
    /// Every way that control can go. By default it runs one region once, which may be an empty
    /// one, and what that yields are its results.
    fn transfers(&self, body: &Body, op: Op) -> Vec<RegionTransfer> {
        let mut transfers = Vec::new();
        for &region in body.regions(op) {
            transfers.push(RegionTransfer::new(
                op,
                body.entry(region).map(|_| region),
                0,
            ));
            transfers.extend(
                body.region_exits(region)
                    .map(|end| RegionTransfer::new(end, None, body.results(op).len())),
            );
        }
        transfers
    }

    /// Whether `transfer` can happen, given the constants that `folder` knows.
    fn may_take(&self, _transfer: RegionTransfer, _folder: &Folder) -> bool {
        true
    }

    /// Whether a pass may have it carry more values, as `--mem2reg` does. Each gets a new last
    /// result, and a new last operand of each terminator. Unless the op only chooses one of its
    /// regions, it also gets a new last operand, and each region a new last argument. An empty
    /// region that it may choose gets a block.
    fn is_extensible(&self) -> bool {
        false
    }
}

/// An op that may run its regions more than once.
#[interface]
pub trait LoopLike {
    /// Its counters, from the outside in. It runs its first region once for each tuple of their
    /// values. There are none if something else decides when it ends.
    fn counters(&self, _body: &Body) -> Vec<Counter> {
        Vec::new()
    }

    /// Whether its iterations may run in any order, or at once.
    fn is_parallel(&self) -> bool {
        false
    }
}

/// A variable that goes up by a positive step from the greatest of its lower bounds, while it is
/// below all of its upper bounds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counter {
    /// The variable.
    pub value: Value,
    /// The lower bounds.
    pub lower: LoopBound,
    /// The upper bounds.
    pub upper: LoopBound,
    /// The step.
    pub step: Mixed,
    /// Whether the bounds and the step are unsigned.
    pub is_unsigned: bool,
}

impl Counter {
    /// A signed counter.
    pub fn new(
        value: Value,
        lower: impl Into<LoopBound>,
        upper: impl Into<LoopBound>,
        step: Mixed,
    ) -> Self {
        Self {
            value,
            lower: lower.into(),
            upper: upper.into(),
            step,
            is_unsigned: false,
        }
    }
}

/// The results of a map, as the bounds of a [`Counter`] on one side.
#[derive(Clone, Debug)]
pub struct LoopBound {
    /// The map.
    pub map: AffineMap,
    /// Its dimensions, then its symbols.
    pub operands: Vec<Value>,
}

impl From<Value> for LoopBound {
    fn from(value: Value) -> Self {
        Self {
            map: AffineMap::new(0, 1, [AffineExpr::symbol(0)]),
            operands: vec![value],
        }
    }
}

impl From<Mixed> for LoopBound {
    fn from(bound: Mixed) -> Self {
        match bound {
            Mixed::Static(constant) => Self {
                map: AffineMap::constant(constant),
                operands: Vec::new(),
            },
            Mixed::Dynamic(value) => value.into(),
        }
    }
}

impl From<(&AffineMap, &[Value])> for LoopBound {
    fn from((map, operands): (&AffineMap, &[Value])) -> Self {
        Self {
            map: map.clone(),
            operands: operands.into(),
        }
    }
}

impl Body {
    /// The terminators that hand control from `region` back to the op around it.
    pub fn region_exits(&self, region: Region) -> impl Iterator<Item = Op> {
        let last_ops = self.blocks(region).filter_map(|block| self.last_op(block));
        last_ops.filter(|&op| self.kind(op).has(Trait::ReturnLike))
    }

    /// Whether `op` runs at most one of its regions, at most once.
    pub fn is_conditional(&self, op: Op) -> bool {
        self.interface::<dyn RegionFlow>(op).is_some_and(|flow| {
            flow.transfers(self, op)
                .iter()
                .all(|transfer| transfer.from == op || transfer.to.is_none())
        })
    }
}
