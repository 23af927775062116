//! Proving the rules of a dialect under `cargo test`.

use laminir_core::ContextBuilder;
use laminir_prove::{Prover, RuleVerdict};
use laminir_rewrite::Patterns;

/// Proves the folds and canonicalizations that `dialect` lists, and prints the verdict on each, as
/// `laminir prove --rules` does.
///
/// # Panics
/// If one is refuted, or `context` lacks the dialect.
#[track_caller]
pub fn assert_rules_hold(context: ContextBuilder, dialect: &str) {
    let context = laminir_prove::register(context).build();
    assert!(
        context.has_dialect(dialect),
        "the context has no dialect '{dialect}'"
    );
    let reports =
        Prover::default().prove_rules(&context, &Patterns::of_dialects(&context, &[dialect]));
    let mut refutations = String::new();
    for report in reports {
        match report.verdict {
            RuleVerdict::Refuted(_) => refutations += &format!("\n{report}"),
            _ => println!("{report}"),
        }
    }
    assert!(
        refutations.is_empty(),
        "a rule of '{dialect}' is wrong:{refutations}"
    );
}
