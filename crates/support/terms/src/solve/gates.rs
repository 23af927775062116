//! Gates as clauses. One with a known input is left out, and two equal ones are one.

use batsat::{BasicSolver, Lit, SolverInterface};
use foldhash::HashMap;

#[derive(PartialEq, Eq, Hash)]
enum Gate {
    And(Lit, Lit),
    Xor(Lit, Lit),
    Select(Lit, Lit, Lit),
}

pub(super) struct Gates {
    pub solver: BasicSolver,
    pub one: Lit,
    known: HashMap<Gate, Lit>,
    clause: Vec<Lit>,
}

impl Gates {
    pub fn new() -> Self {
        let mut solver = BasicSolver::default();
        let one = Lit::new(solver.new_var_default(), true);
        let mut gates = Self {
            solver,
            one,
            known: HashMap::default(),
            clause: Vec::new(),
        };
        gates.require(&[one]);
        gates
    }

    pub fn input(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    /// One of `literals` must hold.
    pub fn require(&mut self, literals: &[Lit]) {
        self.clause.clear();
        self.clause.extend(literals);
        self.solver.add_clause_reuse(&mut self.clause);
    }

    fn output(&mut self, gate: Gate) -> Lit {
        if let Some(&known) = self.known.get(&gate) {
            return known;
        }
        let out = self.input();
        let clauses: &[&[Lit]] = match gate {
            Gate::And(a, b) => &[&[!out, a], &[!out, b], &[out, !a, !b]],
            Gate::Xor(a, b) => &[&[!out, a, b], &[!out, !a, !b], &[out, !a, b], &[out, a, !b]],
            // The last two follow from the others, but let the solver see more without a guess.
            Gate::Select(c, a, b) => &[
                &[!c, !a, out],
                &[!c, a, !out],
                &[c, !b, out],
                &[c, b, !out],
                &[!a, !b, out],
                &[a, b, !out],
            ],
        };
        clauses.iter().for_each(|clause| self.require(clause));
        self.known.insert(gate, out);
        out
    }

    pub fn and(&mut self, a: Lit, b: Lit) -> Lit {
        let (a, b) = (a.min(b), a.max(b));
        if a == self.one || a == b {
            b
        } else if a == !self.one || a == !b {
            !self.one
        } else {
            self.output(Gate::And(a, b))
        }
    }

    pub fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        let is_flipped = a.sign() != b.sign();
        let [a, b] = [a.min(b), a.max(b)].map(|it| Lit::new(it.var(), true));
        let out = if a == b {
            !self.one
        } else if a == self.one {
            !b
        } else {
            self.output(Gate::Xor(a, b))
        };
        if is_flipped { !out } else { out }
    }

    pub fn select(&mut self, condition: Lit, a: Lit, b: Lit) -> Lit {
        if a == b {
            return a;
        }
        if [condition, a, b]
            .iter()
            .any(|it| it.var() == self.one.var())
        {
            let first = self.and(condition, a);
            let second = self.and(!condition, b);
            return self.or(first, second);
        }
        self.output(Gate::Select(condition, a, b))
    }

    /// The sum bit, and the carry.
    pub fn add(&mut self, a: Lit, b: Lit, carry: Lit) -> (Lit, Lit) {
        let differ = self.xor(a, b);
        (
            self.xor(differ, carry),
            self.select(differ, carry, a.min(b)),
        )
    }
}
