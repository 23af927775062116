//! Finds who owns each buffer, and where it dies.
//!
//! Each block keeps a count for the [bases](super::uses) that it defines or takes over: of their uses
//! to come, and of the values that may borrow from them. When that reaches 0, what they own is freed.
//!
//! The argument of a loop is first assumed to be owned as its initial value is. If a later iteration
//! differs, the argument gets a flag and the function is planned again.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};
use laminir::Point;
use laminir::prelude::*;

use super::aliases::{AliasClasses, is_heap_allocation, viewed};
use super::ledger::{Group, Ledger};
use super::pinned::Families;
use super::uses::Uses;
use super::{Contract, Contracts, Owned};
use crate::flow::{Edge, blocks_in_order};
use crate::functions::{direct_call, entry, returns, signature};

/// After so many rounds, the arguments of all loops get flags.
const MAX_ROUNDS: usize = 8;

/// What happens to the buffers of a block as an op sends some operands on.
pub struct Handover {
    pub op: Op,
    /// The number of the successor, if `op` is a branch.
    pub successor: Option<usize>,
    pub sent: std::ops::Range<usize>,
    /// For each operand that is sent, the owner that it is sure to be a view of.
    pub givers: Vec<Option<Value>>,
    /// The other owners, each with the places among those operands that may be its buffer. It is
    /// freed if none is.
    pub dying: Vec<(Value, Vec<usize>)>,
    /// Whether each of the operands then owns its buffer.
    pub owned: Vec<Owned>,
}

pub struct Plan {
    pub contract: Contract,
    /// Whether the function must own all that it returns.
    pub is_open: bool,
    /// For each allocation, block argument and result that may own a buffer.
    pub owned: HashMap<Value, Owned>,
    pub frees: Vec<(InsertPoint, Value)>,
    pub handovers: Vec<Handover>,
    /// The calls of functions that return flags, with the results that those are for.
    pub flagged_calls: Vec<(Op, Vec<Value>)>,
    /// The owners that it does not free, since no address tells whether their buffers go on.
    pub undecided: Vec<Value>,
}

struct Planner<'a> {
    body: &'a Body,
    contracts: &'a Contracts,
    classes: &'a AliasClasses,
    uses: &'a Uses,
    /// The arguments of loops that need a flag.
    flagged: &'a mut HashSet<Value>,
    flags_all: bool,
    /// What has been sent to each receiver so far.
    received: HashMap<Value, Owned>,
    entered: HashSet<Block>,
    plan: Plan,
}

impl Plan {
    /// `assumed` is what recursive calls take the contract to be.
    pub fn new(
        contracts: &Contracts,
        assumed: Option<&Contract>,
        is_closed: bool,
        body: &Body,
    ) -> Self {
        let classes = AliasClasses::new(contracts, body);
        let uses = Uses::new(&classes, body);
        let mut flagged = HashSet::default();
        for round in 0.. {
            let known = flagged.len();
            let mut planner = Planner {
                body,
                contracts,
                classes: &classes,
                uses: &uses,
                flagged: &mut flagged,
                flags_all: round >= MAX_ROUNDS,
                received: HashMap::default(),
                entered: HashSet::default(),
                plan: Plan {
                    contract: Contract {
                        results: Vec::new(),
                        keeps: Vec::new(),
                        classes: Vec::new(),
                    },
                    is_open: !is_closed && !super::is_manual(body),
                    owned: HashMap::default(),
                    frees: Vec::new(),
                    handovers: Vec::new(),
                    flagged_calls: Vec::new(),
                    undecided: Vec::new(),
                },
            };
            planner.visit_regions(body.root(), &[]);
            let mut plan = planner.plan;
            if flagged.len() == known {
                plan.contract = plan.find_contract(assumed, &classes, body);
                return plan;
            }
        }
        unreachable!("each round flags more arguments")
    }

    fn find_contract(
        &self,
        assumed: Option<&Contract>,
        classes: &AliasClasses,
        body: &Body,
    ) -> Contract {
        let arguments = entry(body).map_or(&[][..], |block| body.arguments(block));
        let types = signature(body).map_or(&[][..], |signature| &signature.results);
        let exits: HashSet<Op> = returns(body).into_iter().collect();
        let handovers: Vec<&Handover> = self
            .handovers
            .iter()
            .filter(|it| exits.contains(&it.op))
            .collect();
        let result = |number: usize| match types[number].is_memref() && !self.is_open {
            true => {
                let found = handovers.iter().map(|it| it.owned[number]);
                found
                    .chain(assumed.map(|it| it.results[number]))
                    .reduce(Owned::or)
                    .unwrap_or(Owned::Always)
            }
            false => Owned::Always,
        };
        let families = LazyCell::new(|| Families::new(classes, body));
        let keeps = |(position, &argument): (usize, &Value)| {
            classes.is_let_go(argument)
                || classes.is_pinned(argument) && families.leaves(argument)
                || assumed.is_some_and(|it| it.keeps[position])
        };

        // With several returns, or recursion, any two may be related.
        let values = match &handovers[..] {
            [only] if assumed.is_none() => Some(arguments.iter().chain(body.operands(only.op))),
            _ => None,
        };
        Contract {
            results: (0..types.len()).map(result).collect(),
            keeps: arguments.iter().enumerate().map(keeps).collect(),
            classes: match values {
                Some(values) => values
                    .map(|&value| classes.of(value).unwrap_or(usize::MAX))
                    .collect(),
                None => vec![0; arguments.len() + types.len()],
            },
        }
    }

    pub fn ownership(&self, value: Value) -> Owned {
        self.owned.get(&value).copied().unwrap_or(Owned::Never)
    }
}

impl Planner<'_> {
    /// Each region of `op` takes over the `owners`.
    fn visit_regions(&mut self, op: Op, owners: &[Value]) {
        for &region in self.body.regions(op) {
            for block in blocks_in_order(region, self.body) {
                self.visit_block(block, owners);
            }
        }
    }

    fn visit_block(&mut self, block: Block, taken_over: &[Value]) {
        let body = self.body;
        let mut ledger = Ledger::default();
        self.entered.insert(block);
        let may_be_head = self.flags_all
            && (body.previous_block(block).is_some()
                || body
                    .block_owner(block)
                    .is_some_and(|op| !body.is_conditional(op)));
        let mut bases = taken_over.to_vec();
        for &argument in body
            .arguments(block)
            .iter()
            .filter(|&&it| self.classes.is_managed(it))
        {
            let received = self.received.get(&argument).copied();
            let is_flagged = self.flagged.contains(&argument) || may_be_head && received.is_some();
            self.plan.owned.insert(
                argument,
                if is_flagged {
                    Owned::Sometimes
                } else {
                    received.unwrap_or(Owned::Never)
                },
            );
        }
        for &owner in taken_over {
            self.add_groups(&[owner], &[], &mut ledger);
        }
        bases.extend(self.add_groups(body.arguments(block), &[], &mut ledger));
        self.release_unused(&bases, block, InsertPoint::Start(block), &mut ledger);

        for op in body.ops(block) {
            let is_exit = body.kind(op).has(Trait::ReturnLike)
                && body.block_owner(block) == Some(body.root());
            if is_exit
                || body.next_op(op).is_none()
                    && body.regions(op).is_empty()
                    && self.uses.edges.contains_key(&op)
            {
                return self.hand_over_all(op, &ledger);
            }
            self.visit_op(op, block, &mut ledger);
        }
    }

    fn visit_op(&mut self, op: Op, block: Block, ledger: &mut Ledger) {
        let body = self.body;
        let used = &self.uses.by_op[op];
        if !body.regions(op).is_empty() {
            let taken_over = self.enter(op, block, ledger);
            self.visit_regions(op, &taken_over);
        }

        let contract = direct_call(op, body).and_then(|(name, _)| self.contracts.get(&name));
        let mut flagged = Vec::new();
        for (number, &result) in body
            .results(op)
            .iter()
            .enumerate()
            .filter(|(_, it)| body.type_of(**it).is_memref())
        {
            let owned = match contract {
                Some(contract) => contract.results[number],
                None if body.implements::<dyn CallLike>(op) || is_heap_allocation(result, body) => {
                    Owned::Always
                }
                None => self.received.get(&result).copied().unwrap_or(Owned::Never),
            };
            if contract.is_some() && owned == Owned::Sometimes {
                flagged.push(result);
            }
            if self.classes.is_managed(result) {
                self.plan.owned.insert(result, owned);
            }
        }
        if !flagged.is_empty() {
            self.plan.flagged_calls.push((op, flagged));
        }

        let bases = self.add_groups(body.results(op), used, ledger);
        for &base in used
            .iter()
            .filter(|&&base| self.uses.last[&(base, block)] == op)
        {
            let dead = ledger.release(base);
            self.plan.frees.extend(
                dead.into_iter()
                    .map(|owner| (InsertPoint::After(op), owner)),
            );
        }
        self.release_unused(&bases, block, InsertPoint::After(op), ledger);
    }

    /// Adds the bases among `values`, which are defined together, and returns them. Those that are not
    /// always owners may borrow from each other, and from the bases `used`.
    fn add_groups(&self, values: &[Value], used: &[Value], ledger: &mut Ledger) -> Vec<Value> {
        let is_base =
            |value: &Value| self.classes.is_managed(*value) && viewed(*value, self.body).is_none();
        let bases: Vec<Value> = values.iter().copied().filter(is_base).collect();
        let mut borrowing = HashMap::default();
        for &base in bases
            .iter()
            .filter(|&&base| self.plan.ownership(base) != Owned::Always)
        {
            borrowing.entry(self.classes.of(base)).or_insert_with(|| {
                ledger.groups.push(Group::default());
                ledger.groups.len() - 1
            });
        }
        for &lender in used {
            if let Some((&group, &lending)) = borrowing
                .get(&self.classes.of(lender))
                .zip(ledger.group_of.get(&lender))
            {
                ledger.groups[group].lenders.push(lending);
                ledger.groups[lending].waiting += 1;
            }
        }
        for &base in &bases {
            let group = borrowing
                .get(&self.classes.of(base))
                .copied()
                .unwrap_or_else(|| {
                    ledger.groups.push(Group::default());
                    ledger.groups.len() - 1
                });
            ledger.group_of.insert(base, group);
            ledger.groups[group].waiting += 1;
            if self.plan.ownership(base) != Owned::Never {
                ledger.groups[group].owners.push(base);
            }
        }
        bases
    }

    fn release_unused(
        &mut self,
        bases: &[Value],
        block: Block,
        point: InsertPoint,
        ledger: &mut Ledger,
    ) {
        for &base in bases
            .iter()
            .filter(|&&base| !self.uses.last.contains_key(&(base, block)))
        {
            self.plan
                .frees
                .extend(ledger.release(base).into_iter().map(|owner| (point, owner)));
        }
    }

    /// Moves into the regions of `op` the owners that would die after it. It returns those that every
    /// region takes over; the others go along with an operand.
    fn enter(&mut self, op: Op, block: Block, ledger: &mut Ledger) -> Vec<Value> {
        let body = self.body;
        let Some(edges) = self.uses.edges.get(&op) else {
            return Vec::new();
        };
        let ends_here = |base: Value| self.uses.last.get(&(base, block)) == Some(&op);
        let count = edges
            .iter()
            .map(|edge| edge.receivers.len())
            .max()
            .unwrap_or(0);
        if body.is_conditional(op) && count == 0 {
            let runs_one_block =
                |edge: &Edge| matches!(edge.to, Point::Entry(it) if body.next_block(it).is_none());
            let given: HashSet<_> = body
                .results(op)
                .iter()
                .filter_map(|&result| self.classes.of(result))
                .collect();
            let may_come_back = |base: Value| {
                self.classes
                    .of(base)
                    .is_some_and(|class| given.contains(&class))
            };
            let movable = self.uses.by_op[op].iter().filter(|&&base| {
                edges.iter().all(runs_one_block) && ends_here(base) && may_come_back(base)
            });
            return movable.filter_map(|&base| ledger.take(base)).collect();
        }

        let sent = body.operands(op).len() - count..body.operands(op).len();
        // Only a loop can take a flag along with an operand.
        let goes_everywhere =
            !body.is_conditional(op) && edges.iter().all(|edge| edge.receivers.len() == count);
        let mut giver = |operand: &Value| {
            let base = *self.uses.bases.get(operand)?;
            require(
                goes_everywhere && ends_here(base) && !self.uses.captured.contains(&(base, op)),
            )?;
            ledger.take(base)
        };
        let givers = body.operands(op)[sent.clone()]
            .iter()
            .map(&mut giver)
            .collect();
        self.record(op, None, sent, givers, Vec::new());
        Vec::new()
    }

    /// Gives away or frees all that is still owned at the terminator `op`.
    fn hand_over_all(&mut self, op: Op, ledger: &Ledger) {
        let body = self.body;
        let count = body.operands(op).len();
        let ways: Vec<(Option<usize>, std::ops::Range<usize>)> = match self.uses.edges.get(&op) {
            Some(edges) if !body.successors(op).is_empty() => {
                let sent = edges
                    .iter()
                    .map(|edge| edge.first..edge.first + edge.receivers.len());
                (0..).map(Some).zip(sent).collect()
            }
            Some(edges) => vec![(
                None,
                edges.iter().map(|edge| edge.first).min().unwrap_or(count)..count,
            )],
            None => vec![(None, 0..count)],
        };
        let owners: Vec<Value> = ledger
            .groups
            .iter()
            .flat_map(|group| &group.owners)
            .copied()
            .collect();

        for (successor, sent) in ways {
            let operands = &body.operands(op)[sent.clone()];
            let mut left: HashSet<Value> = owners.iter().copied().collect();
            let givers: Vec<Option<Value>> = operands
                .iter()
                .map(|operand| left.take(self.uses.bases.get(operand)?))
                .collect();

            // An operand whose base always owns a buffer is no other owner's.
            let mut doubtful = HashMap::<_, Vec<usize>>::default();
            for (place, operand) in operands.iter().enumerate() {
                if self
                    .uses
                    .bases
                    .get(operand)
                    .is_some_and(|&base| self.plan.ownership(base) != Owned::Always)
                {
                    doubtful
                        .entry(self.classes.of(*operand))
                        .or_default()
                        .push(place);
                }
            }
            let mut dying = Vec::new();
            for &owner in owners.iter().filter(|owner| left.contains(owner)) {
                match doubtful.get(&self.classes.of(owner)) {
                    Some(_) if !self.classes.can_compare(owner) => self.plan.undecided.push(owner),
                    candidates => dying.push((owner, candidates.cloned().unwrap_or_default())),
                }
            }
            self.record(op, successor, sent, givers, dying);
        }
    }

    fn record(
        &mut self,
        op: Op,
        successor: Option<usize>,
        sent: std::ops::Range<usize>,
        givers: Vec<Option<Value>>,
        dying: Vec<(Value, Vec<usize>)>,
    ) {
        let mut owned: Vec<Owned> = givers
            .iter()
            .map(|giver| giver.map_or(Owned::Never, |it| self.plan.ownership(it)))
            .collect();
        for &place in dying.iter().flat_map(|(_, candidates)| candidates) {
            owned[place] = Owned::Sometimes;
        }
        let edges = self.uses.edges.get(&op).map_or(&[][..], Vec::as_slice);
        for edge in successor.map_or(edges, |number| &edges[number..=number]) {
            let is_backward =
                matches!(edge.to, Point::Entry(block) if self.entered.contains(&block));
            for (operand, receiver) in edge.pairs().filter(|&(_, it)| self.classes.is_managed(it)) {
                let given = owned[operand.index - sent.start];
                let assumed = self.plan.ownership(receiver);
                if !is_backward {
                    self.received
                        .entry(receiver)
                        .and_modify(|it| *it = it.or(given))
                        .or_insert(given);
                } else if assumed.or(given) != assumed {
                    self.flagged.insert(receiver);
                }
            }
        }
        self.plan.handovers.push(Handover {
            op,
            successor,
            sent,
            givers,
            dying,
            owned,
        });
    }
}
