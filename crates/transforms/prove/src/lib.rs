//! Proofs that one function refines another, and that rules are right.
//!
//! New code *refines* old code if, on each input for which the old has no undefined behaviour, the new
//! has none, prints the same, and gives the same results and memory wherever the old gives no poison.
//!
//! Both run on [terms], and a solver looks for an input that breaks this. If it finds
//! one, the interpreter must confirm it.

extern crate laminir_framework as laminir;

mod dialects;
mod example;
mod functions;
mod inputs;
mod modules;
mod refinement;
mod rules;
pub mod symbolic;
mod window;

use std::sync::Arc;

pub use dialects::register;
pub use example::{Counterexample, Replay};
pub use functions::Conclusion;
pub use laminir_terms as terms;
use laminir_terms::{Answer, Solver, Term};
pub use rules::{RuleReport, RuleVerdict};

/// Takes the SMT-LIB of a query.
pub type QueryLog = Arc<dyn Fn(&str) + Send + Sync>;

/// The settings of proofs. Their context needs what [`register`] adds.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Prover {
    /// What decides each query, and how long it may take.
    pub solver: Solver,
    /// Gets each query before it is decided.
    pub log: Option<QueryLog>,
}

/// Whether new code refines old code.
pub enum Verdict {
    /// It does, for all inputs.
    Proved,
    /// It does not.
    Refuted(Box<Counterexample>),
    /// Why neither is known.
    Unknown(String),
}

impl Prover {
    fn ask(&self, condition: Term, wish: Term) -> Answer {
        if let Some(log) = &self.log {
            log(&laminir_terms::smtlib(condition));
        }
        self.solver.solve_preferring(condition, wish)
    }

    fn never_holds(&self, condition: Term) -> bool {
        matches!(
            self.ask(condition, condition.terms().truth(true)),
            Answer::Never
        )
    }
}
