//! Proofs about modules and rules. Each finding is a name, a verdict and the text that explains that.

use std::time::Duration;

use laminir::Context;
use laminir::prove::{Prover, RuleVerdict, Verdict};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::author::PyPatterns;
use crate::contexts::{self, Purpose};
use crate::ir::OpHandle;
use crate::work;

type Finding = (String, &'static str, String);

/// A deadline must be a moment that the clock can hold.
const MAX_SECONDS: f64 = 1e9;

fn prover(context: &Context, seconds: f64) -> PyResult<Prover> {
    if !(0.0..=MAX_SECONDS).contains(&seconds) {
        return Err(PyValueError::new_err(format!(
            "seconds must be from 0 to {MAX_SECONDS}"
        )));
    }
    let mut prover = Prover::default();
    prover.solver.time = Duration::from_secs_f64(seconds);
    prover.solver.stop = context.interrupt().flag().clone();
    Ok(prover)
}

#[pyfunction]
pub fn prove(
    py: Python,
    before: &OpHandle,
    after: &OpHandle,
    seconds: f64,
) -> PyResult<Vec<Finding>> {
    let before = before.module()?;
    let context = &contexts::current(before.purpose());
    let prover = prover(context, seconds)?;
    let after = after.module()?.copy_in(py, context)?;
    before.study(py, |before| {
        let describe = |found: laminir::prove::Conclusion| match found.verdict {
            Verdict::Proved => (found.name, "proved", String::new()),
            Verdict::Refuted(example) => (found.name, "refuted", example.to_string()),
            Verdict::Unknown(reason) => (found.name, "unknown", reason),
        };
        prover
            .prove(before, &after)
            .into_iter()
            .map(describe)
            .collect()
    })
}

#[pyfunction]
pub fn prove_rules(py: Python, patterns: &PyPatterns, seconds: f64) -> PyResult<Vec<Finding>> {
    let context = &contexts::current(Purpose::default());
    let prover = prover(context, seconds)?;
    let reports = work::long(py, context, || {
        prover.prove_rules(context, &patterns.patterns)
    })?;
    let describe = |report: laminir::prove::RuleReport| {
        let (verdict, details) = match report.verdict {
            RuleVerdict::Proved(_) => ("proved", String::new()),
            RuleVerdict::Refuted(example) => ("refuted", example),
            RuleVerdict::Tested(count, reason) => {
                ("unknown", format!("{count} samples pass, but {reason}"))
            }
            RuleVerdict::Unchecked(reason) => ("unknown", reason),
        };
        (report.name.to_owned(), verdict, details)
    };
    Ok(reports.into_iter().map(describe).collect())
}
