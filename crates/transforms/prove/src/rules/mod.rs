//! Proving a rule for all types, flags and constants.
//!
//! Its left side gives a [`Shape`]. Each choice of kinds, types and properties for that is an
//! [`Instance`]: a small function, which the rule rewrites. Constants stay symbols all along, so the
//! guards become a condition, and what the rule computes of constants becomes terms.
//!
//! A rule that this does not reach is tried on instances with sample constants instead.

#[cfg(test)]
mod agreement;
mod constants;
mod domains;
mod failure;
mod general;
mod instance;
mod samples;
mod shape;

use std::fmt;

use laminir::LonePattern;
use laminir::prelude::*;
use rayon::prelude::*;

use self::domains::Signatures;
use self::failure::Failure;
use crate::Prover;

/// What is known of one rule.
#[non_exhaustive]
pub struct RuleReport {
    /// Its name.
    pub name: &'static str,
    /// Whether it is right.
    pub verdict: RuleVerdict,
}

/// Whether a rule is right.
#[derive(Clone, PartialEq, Debug)]
pub enum RuleVerdict {
    /// It is, for this many choices of ops, types and flags, and all values of its constants.
    Proved(usize),
    /// It is not. The text shows an instance, what becomes of that, and an input.
    Refuted(String),
    /// It is for this many samples, and this is why there is no proof.
    Tested(usize, String),
    /// Why there is no proof. No sample was found that it rewrites and that can be run.
    Unchecked(String),
}

impl Prover {
    /// Proves each of `patterns`, whose ops `context` has, on all its threads.
    pub fn prove_rules(&self, context: &Context, patterns: &Patterns) -> Vec<RuleReport> {
        let signatures = Signatures::new(context);
        let report = |pattern: &LonePattern| RuleReport {
            name: pattern.name(),
            verdict: self.prove_rule(pattern, &signatures),
        };
        context.run(|| {
            patterns
                .each()
                .par_iter()
                .with_max_len(1)
                .map(report)
                .collect()
        })
    }

    fn prove_rule(&self, pattern: &LonePattern, signatures: &Signatures) -> RuleVerdict {
        match general::prove(self, pattern, signatures) {
            Ok(count) => RuleVerdict::Proved(count),
            Err(Failure::Refuted(text)) => RuleVerdict::Refuted(text),
            Err(Failure::Open(reason)) => match samples::test(self, pattern, signatures) {
                Ok(0) => RuleVerdict::Unchecked(reason),
                Ok(count) => RuleVerdict::Tested(count, reason),
                Err(text) => RuleVerdict::Refuted(text),
            },
        }
    }
}

/// A line that starts with the verdict. A refutation has more, which are indented.
impl fmt::Display for RuleReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.name;
        match &self.verdict {
            RuleVerdict::Proved(1) => write!(f, "proved     {name}, in its one instance"),
            RuleVerdict::Proved(count) => write!(f, "proved     {name}, in {count} instances"),
            RuleVerdict::Tested(count, reason) => {
                write!(f, "tested     {name}, on {count} samples: {reason}")
            }
            RuleVerdict::Unchecked(reason) => write!(f, "unchecked  {name}: {reason}"),
            RuleVerdict::Refuted(text) => {
                write!(f, "refuted    {name}")?;
                text.lines().try_for_each(|line| write!(f, "\n  {line}"))
            }
        }
    }
}
