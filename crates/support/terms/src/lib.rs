//! Terms over bit-vectors and floats, and a solver that finds inputs which make one true.
//!
//! ```
//! use laminir_terms::{Answer, Solver, Terms};
//!
//! let terms = Terms::default();
//! let [a, b, c] = ["a", "b", "c"].map(|name| terms.variable(name, 64));
//! assert!(a * b + a * c == a * (b + c));
//!
//! let Answer::Example(model) = Solver::default().solve((a + b).ult(a)) else { panic!() };
//! assert!(model.value(a).uadd_overflow(&model.value(b)).1);
//! ```

mod build;
mod evaluate;
mod float;
mod integers;
mod polynomial;
mod slices;
mod solve;
mod store;

pub use evaluate::Model;
pub use float::{FloatTerm, Rounded};
pub use solve::{Answer, External, Solver, smtlib};
pub use store::{Function, Term, Terms};
use store::{Id, Operator};
