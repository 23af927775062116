//! Runs a dense analysis to its fixed point.
//!
//! The strongly connected components of the graph are settled one after another, so code after a
//! loop is looked at only once the loop is done. A component is swept in reverse post-order.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Deref;

use foldhash::{HashMap, HashSet};
use laminir_core::{Body, Op, Value};
use petgraph::Direction;
use petgraph::visit::DfsPostOrder;

use super::runs::{Holder, RunId, Runs};
use crate::BodyId;
use crate::dataflow::{EXACT_MERGES, EXACT_STEPS, Lattice, lattice};

pub(super) type Transfer<'a, S, F> = Box<dyn Fn(Op, &mut S, &mut Facts<F>) + 'a>;
type Opaque<'a, F> = &'a dyn Fn(Value, &Facts<F>) -> Option<F>;

/// The fact of each holder, and how often it has changed.
pub(super) struct ValueFacts<F>(HashMap<Holder, (Option<F>, u8)>);

impl<F> ValueFacts<F> {
    pub fn get(&self, unit: BodyId, value: Value) -> Option<&F> {
        self.0.get(&Holder::Value((unit, value)))?.0.as_ref()
    }
}

/// The facts about the values of one body, as a [`DenseForward`](super::DenseForward) analysis sees
/// them at an op. It dereferences to that body. The op is looked at again if a fact that it read
/// changes.
pub struct Facts<'a, F> {
    unit: BodyId,
    body: &'a Body,
    known: &'a ValueFacts<F>,
    read: RefCell<Vec<Value>>,
    added: Vec<(Value, F)>,
}

impl<F> Deref for Facts<'_, F> {
    type Target = Body;

    fn deref(&self) -> &Body {
        self.body
    }
}

impl<'a, F> Facts<'a, F> {
    pub(super) fn settled(unit: BodyId, body: &'a Body, known: &'a ValueFacts<F>) -> Self {
        Self {
            unit,
            body,
            known,
            read: RefCell::default(),
            added: Vec::new(),
        }
    }

    /// Which body it is. A state that names values needs this beside each.
    pub fn unit(&self) -> BodyId {
        self.unit
    }

    /// The fact about `value`, unless it has none yet.
    pub fn get(&self, value: Value) -> Option<&'a F> {
        self.read.borrow_mut().push(value);
        self.known.get(self.unit, value)
    }

    /// Joins `fact` into what is known of `value`, once this op is done.
    pub fn add(&mut self, value: Value, fact: F) {
        self.added.push((value, fact));
    }
}

/// A run's turn in the order of the work.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
struct Turn {
    component: usize,
    sweep: usize,
    /// The position in reverse post-order.
    rank: usize,
}

pub(super) struct Solver<'a, S, F> {
    runs: &'a Runs<'a>,
    states: Vec<Option<S>>,
    changes: Vec<u8>,
    facts: ValueFacts<F>,
    /// The runs that have read the present fact of a value.
    readers: HashMap<Holder, HashSet<RunId>>,
    first_turns: Vec<Turn>,
    now: Turn,
    queue: BTreeSet<(Turn, RunId)>,
}

impl<'a, S: Lattice, F: Lattice> Solver<'a, S, F> {
    pub fn new(runs: &'a Runs<'a>) -> Self {
        let count = runs.links.node_count();
        Self {
            runs,
            states: vec![None; count],
            changes: vec![0; count],
            facts: ValueFacts(HashMap::default()),
            readers: HashMap::default(),
            first_turns: first_turns(runs),
            now: Turn::default(),
            queue: BTreeSet::new(),
        }
    }

    /// Joins `state` into the one with which `run` is entered.
    pub fn arrive(&mut self, run: RunId, state: S) {
        let mut sources = self.runs.links.neighbors_directed(run, Direction::Incoming);
        let is_merge = sources.nth(1).is_some();
        let exact_changes = if is_merge { EXACT_MERGES } else { EXACT_STEPS };
        let changes = &mut self.changes[run.index()];
        if lattice::raise(&mut self.states[run.index()], state, changes, exact_changes) {
            self.enqueue(run);
        }
    }

    fn enqueue(&mut self, run: RunId) {
        let mut turn = self.first_turns[run.index()];
        if turn.component == self.now.component {
            turn.sweep = self.now.sweep + usize::from(turn.rank <= self.now.rank);
        }
        self.queue.insert((turn, run));
    }

    pub fn finish(
        mut self,
        transfer: &Transfer<S, F>,
        opaque: Opaque<F>,
    ) -> (Vec<Option<S>>, ValueFacts<F>) {
        while let Some((turn, run)) = self.queue.pop_first() {
            self.now = turn;
            self.visit(run, transfer, opaque);
        }
        (self.states, self.facts)
    }

    fn visit(&mut self, id: RunId, transfer: &Transfer<S, F>, opaque: Opaque<F>) {
        let runs = self.runs;
        let mut state = self.states[id.index()]
            .clone()
            .expect("only runs with a state are queued");
        for &value in &runs[id].opaque {
            self.ask(id, |facts| {
                if let Some(fact) = opaque(value, facts) {
                    facts.add(value, fact);
                }
            });
        }
        for step in runs[id].steps.iter().filter(|step| !step.is_followed) {
            self.ask(id, |facts| transfer(step.op, &mut state, facts));
        }
        for next in runs.links.neighbors(id) {
            self.arrive(next, state.clone());
        }
    }

    /// Lets the analysis read and add facts on behalf of `run`.
    fn ask(&mut self, run: RunId, question: impl FnOnce(&mut Facts<F>)) {
        let unit = self.runs[run].unit;
        let mut facts = Facts::settled(unit, self.runs.body(unit), &self.facts);
        question(&mut facts);
        let Facts { read, added, .. } = facts;

        for value in read.into_inner() {
            self.readers
                .entry(Holder::Value((unit, value)))
                .or_default()
                .insert(run);
        }
        for (value, fact) in added {
            self.raise(Holder::Value((unit, value)), fact);
        }
    }

    /// Joins `fact` into that of `holder`, and into those of its copies.
    fn raise(&mut self, holder: Holder, fact: F) {
        let mut pending = vec![(holder, fact, EXACT_STEPS)];
        while let Some((holder, fact, exact_changes)) = pending.pop() {
            let (known, changes) = self.facts.0.entry(holder).or_insert((None, 0));
            if !lattice::raise(known, fact, changes, exact_changes) {
                continue;
            }
            let raised = known.as_ref().expect("it was just given a fact");
            let copies = self.runs.copies.get(&holder).into_iter().flatten();
            pending.extend(copies.map(|&copy| (copy, raised.clone(), EXACT_MERGES)));
            for reader in self.readers.remove(&holder).unwrap_or_default() {
                self.enqueue(reader);
            }
        }
    }
}

/// The turn of each run in the first sweep of its component. Components are numbered from 1, so that
/// all come after the solver's start.
fn first_turns(runs: &Runs) -> Vec<Turn> {
    let mut turns = vec![Turn::default(); runs.links.node_count()];
    let components = petgraph::algo::kosaraju_scc(&runs.links);
    for (members, component) in components.iter().rev().zip(1..) {
        for run in members {
            turns[run.index()].component = component;
        }
    }

    // A search that starts in the earliest components enters each loop at its head.
    let mut search = DfsPostOrder::empty(&runs.links);
    let mut rank = turns.len();
    for &start in components.iter().rev().flatten() {
        search.move_to(start);
        while let Some(run) = search.next(&runs.links) {
            rank -= 1;
            turns[run.index()].rank = rank;
        }
    }
    turns
}
