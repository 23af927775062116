//! Matching one rule, in one order of operands, against one op.

use laminir_core::{Folder, Op};
use smallvec::SmallVec;

use super::{Expr, Guard, Item, OpPattern, Order, Part, Pattern, Rule, Variable};

/// What the variables of a rule are bound to.
#[derive(Clone, Default)]
pub struct Match {
    items: SmallVec<[Item; 12]>,
    /// The ops that were matched with their operands swapped.
    swapped: SmallVec<[Variable; 4]>,
    /// How many conditions and guards have passed.
    progress: usize,
}

/// Why a rule does not match. Of several, the one with the most progress is told.
#[derive(Clone, Copy)]
pub(crate) struct Mismatch {
    pub progress: usize,
    pub reason: &'static str,
}

impl Match {
    /// What `variable` is bound to.
    #[inline]
    pub fn item(&self, variable: Variable) -> &Item {
        &self.items[variable.0]
    }

    /// Whether the op that `variable` holds was matched with its operands swapped.
    pub fn is_swapped(&self, variable: Variable) -> bool {
        self.swapped.contains(&variable)
    }

    /// Binds `variable` anew.
    #[inline]
    pub fn set(&mut self, variable: Variable, item: Item) {
        self.items[variable.0] = item;
    }

    /// What `root`, a [variant](OpPattern::variants) of the root of `rule`, binds at `op`. The users and
    /// the guards are not looked at.
    pub fn of_root(rule: &Rule, root: &OpPattern, op: Op, f: &Folder) -> Option<Self> {
        let mut found = Self::default();
        found.items.resize(rule.variables.len(), Item::Unknown);
        found.op(root, op, f, "").ok()?;
        Some(found)
    }

    /// Matches `rule` at `op`, with `root` in the place of its own: that is one of its
    /// [variants](OpPattern::variants). The Rust part of the rule is left to the caller.
    pub(crate) fn find(
        &mut self,
        rule: &Rule,
        root: &OpPattern,
        op: Op,
        f: &Folder,
    ) -> Result<(), Mismatch> {
        self.items.clear();
        self.items
            .extend(rule.variables.iter().map(|_| Item::Unknown));
        self.swapped.clear();
        self.progress = 0;
        self.op(root, op, f, "the op is of another kind")?;
        self.finish(rule, &rule.users, f)
    }

    /// Searches for each of `users` in turn, and then checks the guards.
    fn finish(
        &mut self,
        rule: &Rule,
        users: &[(Expr, OpPattern)],
        f: &Folder,
    ) -> Result<(), Mismatch> {
        const NO_USER: &str = "a value lacks a user that it needs";
        let [(used, pattern), later @ ..] = users else {
            return self.guards(&rule.guards, f);
        };
        let used = match used.evaluate(self, f) {
            Item::List(values) => values.first().and_then(|first| first.as_value(f)),
            other => other.as_value(f),
        };
        let mut furthest = self.mismatch(NO_USER);
        for user in used.into_iter().flat_map(|value| f.users(value)) {
            let mut trial = self.clone();
            let outcome = trial.op(pattern, user, f, NO_USER);
            match outcome.and_then(|()| trial.finish(rule, later, f)) {
                Ok(()) => {
                    *self = trial;
                    return Ok(());
                }
                Err(mismatch) if mismatch.progress > furthest.progress => furthest = mismatch,
                Err(_) => {}
            }
        }
        Err(furthest)
    }

    fn guards(&mut self, guards: &[Guard], f: &Folder) -> Result<(), Mismatch> {
        for guard in guards {
            match guard {
                Guard::Let(variable, expr) => self.set(*variable, expr.evaluate(self, f)),
                Guard::Require(expr, reason) => {
                    self.check(expr.evaluate(self, f) == Item::Truth(true), reason)?;
                    self.progress += 1;
                }
            }
        }
        Ok(())
    }

    fn op(
        &mut self,
        pattern: &OpPattern,
        op: Op,
        f: &Folder,
        reason: &'static str,
    ) -> Result<(), Mismatch> {
        let has_kind = pattern.kinds.is_empty() || pattern.kinds.contains(&f.kind(op));
        self.check(has_kind, reason)?;
        self.bind(pattern.variable, &Item::Op(op), reason)?;
        if pattern.order == Order::Swapped {
            self.swapped.push(pattern.variable);
        }
        for condition in &pattern.conditions {
            self.progress += 1;
            let item = match condition.part {
                Part::Operand(position) => f.operands(op).get(position).copied().map(Item::Value),
                part => part.read(op, f),
            };
            let item = item.ok_or(self.mismatch(condition.reason))?;
            self.pattern(&condition.pattern, &item, f, condition.reason)?;
        }
        Ok(())
    }

    fn pattern(
        &mut self,
        pattern: &Pattern,
        item: &Item,
        f: &Folder,
        reason: &'static str,
    ) -> Result<(), Mismatch> {
        match pattern {
            Pattern::Bind(variable) => self.bind(*variable, item, reason),
            Pattern::OneOf(allowed) => {
                let is_it = |known| item.equals(known, f) == Some(true);
                self.check(allowed.iter().any(is_it), reason)
            }
            Pattern::Typed(pattern) => {
                let types = item.types(f).ok_or(self.mismatch(reason))?;
                self.pattern(pattern, &types, f, reason)
            }
            Pattern::Produced(pattern, part) => {
                let op = producer(item, *part, f).ok_or(self.mismatch(reason))?;
                self.op(pattern, op, f, reason)
            }
            Pattern::All(all) => all
                .iter()
                .try_for_each(|pattern| self.pattern(pattern, item, f, reason)),
        }
    }

    #[inline(always)]
    fn bind(
        &mut self,
        variable: Variable,
        item: &Item,
        reason: &'static str,
    ) -> Result<(), Mismatch> {
        match self.item(variable) {
            Item::Unknown => self.set(variable, item.clone()),
            earlier => self.check(earlier == item, reason)?,
        }
        Ok(())
    }

    #[inline]
    fn check(&self, holds: bool, reason: &'static str) -> Result<(), Mismatch> {
        if holds {
            Ok(())
        } else {
            Err(self.mismatch(reason))
        }
    }

    #[inline]
    fn mismatch(&self, reason: &'static str) -> Mismatch {
        Mismatch {
            progress: self.progress,
            reason,
        }
    }
}

/// The op of which `item` is `part`, or else the only result.
#[inline]
fn producer(item: &Item, part: Option<Part>, f: &Folder) -> Option<Op> {
    let first = match item {
        Item::List(values) => values.first()?,
        other => other,
    };
    let op = f.defining_op(first.as_value(f)?)?;
    let is_it = match part {
        Some(part) => part.read(op, f).as_ref() == Some(item),
        None => f.results(op).len() == 1,
    };
    is_it.then_some(op)
}
