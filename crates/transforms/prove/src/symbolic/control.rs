//! Regions, branches, loops and calls.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use laminir_terms::Term;

use super::{Encoded, Execution, Symbol};

/// The iterations of a loop that do not depend on the inputs.
const MAX_KNOWN_TRIPS: usize = 1024;
const MAX_CALL_DEPTH: usize = 16;

/// Values that several paths bring to one place, and whether any of those is taken.
struct Arrival<'t> {
    is_taken: Term<'t>,
    values: Vec<Symbol<'t>>,
}

impl<'t> Arrival<'t> {
    fn joined(self, earlier: Option<Self>) -> Self {
        let Some(earlier) = earlier else {
            return self;
        };
        let pairs = self.values.iter().zip(&earlier.values);
        Self {
            is_taken: self.is_taken | earlier.is_taken,
            values: pairs
                .map(|(new, old)| new.or_else(self.is_taken, old))
                .collect(),
        }
    }
}

/// How often a loop has gone round.
#[derive(Default)]
struct Trips {
    known: usize,
    open: usize,
}

impl<'a, 't> Execution<'a, 't> {
    /// Runs `work` where `condition` holds.
    pub fn under<T>(&mut self, condition: Term<'t>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.path;
        self.path &= condition;
        let result = work(self);
        self.path = outer;
        result
    }

    /// Runs the first of `cases` whose condition holds, and gives what it yields to the results. The
    /// last must always hold. A region with no block does nothing.
    pub fn choose(&mut self, cases: &[(Term<'t>, Region)]) -> Encoded {
        let mut is_open = self.terms.truth(true);
        let mut outcome = None;
        for &(condition, region) in cases {
            let is_taken = is_open & condition;
            is_open &= !condition;
            if !is_taken.is_false() && self.entry(region).is_some() {
                let values = self.under(is_taken, |e| e.run(region, Vec::new()))?;
                outcome = Some(Arrival { is_taken, values }.joined(outcome));
            }
        }
        self.set_results(outcome.map(|it| it.values).unwrap_or_default())
    }

    /// Runs a loop that carries `values`, and sets the results. `test` says whether it goes on, and what
    /// `advance` or else the results get.
    pub fn repeat(
        &mut self,
        mut values: Vec<Symbol<'t>>,
        mut test: impl FnMut(&mut Self, Vec<Symbol<'t>>) -> Encoded<(Term<'t>, Vec<Symbol<'t>>)>,
        mut advance: impl FnMut(&mut Self, Vec<Symbol<'t>>) -> Encoded<Vec<Symbol<'t>>>,
    ) -> Encoded {
        let mut is_inside = self.terms.truth(true);
        let mut trips = Trips::default();
        let mut outcome = None;
        loop {
            let (goes_on, passed) = self.under(is_inside, |e| test(e, values))?;
            let is_taken = is_inside & !goes_on;
            is_inside &= goes_on;
            let is_last = is_inside.is_false()
                || !self.may_go_round(&mut trips, goes_on.is_true(), is_inside);
            if !is_taken.is_false() || is_last && outcome.is_none() {
                outcome = Some(
                    Arrival {
                        is_taken,
                        values: passed.clone(),
                    }
                    .joined(outcome),
                );
            }
            if is_last {
                return self.set_results(outcome.map(|it| it.values).unwrap_or_default());
            }
            values = self.under(is_inside, |e| advance(e, passed))?;
        }
    }

    /// Counts an iteration, which happens where `condition` holds. Past the limits, it gives that up.
    fn may_go_round(&mut self, trips: &mut Trips, is_known: bool, condition: Term<'t>) -> bool {
        let (count, limit) = if is_known {
            (&mut trips.known, MAX_KNOWN_TRIPS)
        } else {
            (&mut trips.open, self.limits.trips)
        };
        *count += 1;
        if *count > limit {
            self.effects.is_cut_at_loop |= !is_known;
            self.give_up_if(
                condition,
                format_args!("may loop more often than the {limit} times that were explored"),
            );
        }
        *count <= limit
    }

    /// Says, for each successor of the current op, whether it is taken.
    pub fn jump(&mut self, conditions: Vec<Term<'t>>) -> Encoded {
        self.jumps = conditions;
        Ok(())
    }

    /// Runs a region of the current op, and returns the operands of the terminator that leaves it.
    pub fn run(&mut self, region: Region, arguments: Vec<Symbol<'t>>) -> Encoded<Vec<Symbol<'t>>> {
        let mark = self.effects.heap.stack_mark();
        let blocks = reverse_post_order(self.body, region);
        let values = match blocks[..] {
            [] => return Err(self.obstacle("has no code")),
            [only] => {
                let end = self.run_block(only, arguments)?;
                self.get_all(self.operands(end))?
            }
            _ => self.run_blocks(&blocks, arguments)?,
        };
        if self.kind(self.op).has(Trait::AllocationScope) {
            self.effects.heap.free_stack(mark);
        }
        Ok(values)
    }

    /// Returns its last op.
    fn run_block(&mut self, block: Block, arguments: Vec<Symbol<'t>>) -> Encoded<Op> {
        let body = self.body;
        for (&argument, symbol) in body.arguments(block).iter().zip(arguments) {
            self.set(argument, symbol);
        }
        body.ops(block).try_for_each(|op| self.step(op))?;
        body.last_op(block)
            .ok_or_else(|| self.obstacle("has an empty block"))
    }

    /// Always runs the first of the blocks that some path has reached. So each path sees its blocks in
    /// its own order, and paths that meet again are merged.
    fn run_blocks(
        &mut self,
        blocks: &[Block],
        arguments: Vec<Symbol<'t>>,
    ) -> Encoded<Vec<Symbol<'t>>> {
        let body = self.body;
        let ranks: HashMap<Block, usize> = blocks.iter().copied().zip(0..).collect();
        let mut pending = BTreeMap::from([(
            0,
            Arrival {
                is_taken: self.terms.truth(true),
                values: arguments,
            },
        )]);
        let mut visits = HashMap::<Block, (Term, Trips)>::default();
        let mut outcome = None;
        while let Some((rank, Arrival { is_taken, values })) = pending.pop_first() {
            let block = blocks[rank];
            if let Some((last, trips)) = visits.get_mut(&block) {
                let is_known = std::mem::replace(last, is_taken) == is_taken;
                if !self.may_go_round(trips, is_known, is_taken) {
                    continue;
                }
            } else {
                visits.insert(block, (is_taken, Trips::default()));
            }

            let end = self.run_again(block, is_taken, values)?;
            let operands = self.get_all(body.operands(end))?;
            if body.kind(end).has(Trait::ReturnLike) {
                outcome = Some(
                    Arrival {
                        is_taken,
                        values: operands,
                    }
                    .joined(outcome),
                );
                continue;
            }
            let conditions = match body.successors(end) {
                [_] => vec![self.terms.truth(true)],
                _ => std::mem::take(&mut self.jumps),
            };
            for (number, (successor, condition)) in
                body.successors(end).iter().zip(conditions).enumerate()
            {
                let branch = body
                    .interface::<dyn Branch>(end)
                    .ok_or_else(|| self.obstacle("has an unknown branch"))?;
                let arrival = Arrival {
                    is_taken: is_taken & condition,
                    values: operands[branch.forwarded(number)].to_vec(),
                };
                if !arrival.is_taken.is_false() {
                    let earlier = pending.remove(&ranks[successor]);
                    pending.insert(ranks[successor], arrival.joined(earlier));
                }
            }
        }
        outcome.map(|it| it.values).ok_or_else(|| {
            self.obstacle("does not return within the iterations that were explored")
        })
    }

    /// Runs a block for the paths `is_taken`. The others keep the values that it has given them before.
    fn run_again(
        &mut self,
        block: Block,
        is_taken: Term<'t>,
        arguments: Vec<Symbol<'t>>,
    ) -> Encoded<Op> {
        let body = self.body;
        let defined = body
            .arguments(block)
            .iter()
            .chain(body.ops(block).flat_map(|op| body.results(op)));
        let is_used_outside = |&&value: &&Value| {
            body.users(value)
                .any(|user| body.block_of(user) != Some(block))
        };
        let earlier: Vec<_> = defined
            .filter(is_used_outside)
            .filter_map(|&value| Some((value, self.values.get(&value)?.clone())))
            .collect();
        let end = self.under(is_taken, |e| e.run_block(block, arguments))?;
        for (value, old) in earlier {
            self.set(value, self.get(value)?.or_else(is_taken, &old));
        }
        Ok(end)
    }

    /// Runs the function at the root of `function`.
    pub(crate) fn run_function(
        &mut self,
        function: &'a Body,
        arguments: Vec<Symbol<'t>>,
    ) -> Encoded<Vec<Symbol<'t>>> {
        let caller = (self.body, self.op, std::mem::take(&mut self.values));
        (self.body, self.op) = (function, function.root());
        self.call_depth += 1;
        let results = self.run(function.regions(function.root())[0], arguments)?;
        self.call_depth -= 1;
        (self.body, self.op, self.values) = caller;
        Ok(results)
    }

    pub(super) fn call(&mut self, callee: Callee, arguments: &[Value]) -> Encoded {
        let (Callee::Symbol(name), Some(module)) = (callee, self.module) else {
            return Err(self.obstacle("calls a function that is out of sight"));
        };
        let function = module
            .symbol_in(module.root(), name.as_str())
            .and_then(|op| module.nested(op));
        let Some(function) = function.filter(|it| crate::modules::has_code(it)) else {
            return Err(self.obstacle(format_args!("calls @{name}, which has no body")));
        };
        if self.call_depth == MAX_CALL_DEPTH {
            return Err(self.obstacle(format_args!("is inside {MAX_CALL_DEPTH} other calls")));
        }
        let results = self.run_function(function, self.get_all(arguments)?)?;
        self.set_results(results)
    }
}

/// The blocks that can be reached, each before those that it leads to, but for loops.
fn reverse_post_order(body: &Body, region: Region) -> Vec<Block> {
    let mut order = Vec::new();
    let mut seen = HashSet::default();
    let mut stack = Vec::from_iter(body.entry(region).map(|entry| (entry, false)));
    while let Some((block, is_finished)) = stack.pop() {
        if is_finished {
            order.push(block);
        } else if seen.insert(block) {
            stack.push((block, true));
            let successors = body
                .last_op(block)
                .map_or(&[][..], |end| body.successors(end));
            stack.extend(successors.iter().map(|&next| (next, false)));
        }
    }
    order.reverse();
    order
}
