//! The work of a conversion on one body: patterns are tried on illegal ops, until there is none.

use std::collections::BTreeMap;

use foldhash::HashSet;
use laminir_core::{
    Body, Branch, CallLike, Diagnostic, Enclosing, FunctionLike, Op, RegionFlow, Result, Trait,
    UnrealizedCast, Value,
};
use smallvec::SmallVec;

use super::target::{Judge, Test};
use super::{Conversion, casts};
use crate::observer::{Actor, Work};
use crate::run::Run;
use crate::{Outcome, RewriteDriver, Rewriter};

/// How many kinds of op that stay illegal one error lists.
const LISTED_KINDS: usize = 8;
/// How many times in a row the conversion of a new symbol may make another.
const MAX_GENERATIONS: usize = 16;

impl RewriteDriver for Conversion {
    fn apply_without_nested(&self, body: &mut Body, enclosing: Option<&Enclosing>) -> Outcome {
        self.apply_with_new_symbols(body, enclosing, 0)
    }

    fn restores_on_failure(&self) -> bool {
        self.restores_on_failure
    }
}

/// Whether `op` does nothing with its values but hand them on, so that any types will do.
fn only_passes_values(op: Op, body: &Body) -> bool {
    let kind = body.kind(op);
    let is_function_value = |value: &Value| body.type_of(*value).as_function().is_some();
    kind.has(Trait::Terminator)
        || body.is::<UnrealizedCast>(op)
        || body.implements::<dyn FunctionLike>(op)
        || body.implements::<dyn CallLike>(op)
        || body.implements::<dyn Branch>(op)
        || body.implements::<dyn RegionFlow>(op)
        || kind.has(Trait::ConstantLike) && body.results(op).iter().all(is_function_value)
}

impl Conversion {
    /// Converts `body`, and then the symbols that this has made. `generation` counts how many such
    /// steps have led to `body`.
    fn apply_with_new_symbols(
        &self,
        body: &mut Body,
        enclosing: Option<&Enclosing>,
        generation: usize,
    ) -> Outcome {
        let mut outcome = Outcome::default();
        if self.target.is_sealed_from_outside(enclosing) {
            return outcome;
        }
        if generation > MAX_GENERATIONS {
            let message = "was made by a conversion that makes new symbols without end";
            outcome
                .diagnostics
                .push(body.error_at(body.root(), message));
            return outcome;
        }

        let old_symbols = body.new_symbol_count();
        let mut run = Run::new(Work::Conversion, body, enclosing, self.max_rewrites);
        run.rw.types = self.types.as_ref();
        run.rw.held = &self.patterns.held;
        let spared = match generation {
            0 => self.spared_ops(&run.rw),
            _ => HashSet::default(),
        };
        let result = self.convert(&mut run, spared);
        let changed = run.rewrites > 0;
        outcome = run.finish(result, changed);
        if !outcome.failed() {
            let convert = |symbol: &mut Body, around: &Enclosing| {
                self.apply_with_new_symbols(symbol, Some(around), generation + 1)
            };
            for inner in body.edit_new_symbols(old_symbols, enclosing, convert) {
                outcome.absorb(inner);
            }
        }
        outcome
    }

    fn spared_ops(&self, body: &Body) -> HashSet<Op> {
        let passing =
            |test: &Test| Vec::from_iter(body.walk(body.root()).filter(|&op| test(op, body)));
        self.spared.iter().flat_map(|test| passing(test)).collect()
    }

    fn convert(&self, run: &mut Run, spared: HashSet<Op>) -> Result {
        let old_casts: HashSet<Op> = self
            .types
            .iter()
            .flat_map(|_| casts::all(&run.rw))
            .collect();
        let mut judge = Judge::new(&self.target, self.types.as_ref(), &old_casts, spared);
        let mut untouched_casts = old_casts.clone();
        untouched_casts.retain(|&cast| judge.has_legal_types(cast, &run.rw));
        while !run.is_stopped {
            let body = &*run.rw;
            let illegal: Vec<Op> = body
                .walk(body.root())
                .filter(|&op| judge.needs_work(op, body))
                .collect();
            if illegal.is_empty() {
                break;
            }
            let rewrites = run.rewrites;
            self.sweep(illegal.clone(), &mut judge, run)?;
            if run.rewrites == rewrites && !run.is_stopped {
                return Err(self.stuck(&illegal, &run.rw));
            }
        }

        let Some(converter) = &self.types else {
            return Ok(());
        };
        match casts::resolve(run, converter, &untouched_casts)?.first() {
            Some(&cast) if self.forbids_casts && !run.is_stopped => Err(cast_stays(cast, &run.rw)),
            _ => Ok(()),
        }
    }

    /// Converts `pending`, and the illegal ops that this builds.
    fn sweep(&self, mut pending: Vec<Op>, judge: &mut Judge, run: &mut Run) -> Result {
        if !self.is_bottom_up {
            pending.reverse();
        }
        while let Some(op) = pending.pop() {
            if !run.rw.contains(op) || !judge.needs_work(op, &run.rw) {
                continue;
            }
            let keeps_place = !judge.has_legal_types(op, &run.rw) && self.may_keep(op, &run.rw);
            self.convert_op(op, keeps_place, run)?;
            let log = &mut run.rw.log;
            pending.extend(log.created.drain(..).rev());
            log.modified.clear();
            log.containers.clear();
            log.released.clear();
        }
        Ok(())
    }

    /// Whether `op` may just get the new types, if no pattern takes it.
    fn may_keep(&self, op: Op, body: &Body) -> bool {
        let differs_only_in_discardables = self.types.as_ref().is_some_and(|types| {
            types.keeps_values(op, body)
                && types.keeps_attributes(body.properties(op).iter().flatten().copied())
        });
        differs_only_in_discardables
            || only_passes_values(op, body)
            || self.kept.iter().any(|test| test(op, body))
    }

    fn convert_op(&self, op: Op, keeps_place: bool, run: &mut Run) -> Result {
        let bucket = self.patterns.for_kind(run.rw.kind(op));
        let mut operands = Operands::of(op, &run.rw);
        operands.show_originals(
            bucket.patterns.first().is_some_and(|it| it.sees_originals),
            &mut run.rw,
        );
        for pattern in bucket.to_try(op, &run.rw) {
            operands.show_originals(pattern.sees_originals, &mut run.rw);
            if run.try_pattern(pattern, op)? {
                return Ok(());
            }
        }

        if keeps_place {
            operands.show_originals(false, &mut run.rw);
            if run.attempt(Actor::Driver, "convert-types", op, |rw| {
                rw.convert_types(op)
            })? {
                return Ok(());
            }
        }

        operands.show_originals(true, &mut run.rw);
        run.try_fold(op, |folds, rw| rw.replace(op, folds))
            .map(drop)
    }

    /// An error at the first of `illegal`, with a note for each kind among the rest.
    fn stuck(&self, illegal: &[Op], body: &Body) -> Diagnostic {
        let mut error = body.error_at(
            illegal[0],
            format_args!("stays illegal: {}", self.cause(illegal[0], body)),
        );
        let mut by_kind = BTreeMap::<&str, (Op, usize)>::new();
        for &op in &illegal[1..] {
            by_kind.entry(body.kind(op).name()).or_insert((op, 0)).1 += 1;
        }
        for (kind, &(op, count)) in by_kind.iter().take(LISTED_KINDS) {
            let others = if count > 1 {
                format!(", with {} more", count - 1)
            } else {
                String::new()
            };
            error = error.note(
                body.location(op),
                format_args!("this '{kind}' stays too{others}: {}", self.cause(op, body)),
            );
        }
        if by_kind.len() > LISTED_KINDS {
            let rest: Vec<_> = by_kind.keys().skip(LISTED_KINDS).copied().collect();
            error = error.note(
                body.location(body.root()),
                format_args!("so do ops of these kinds: {}", rest.join(", ")),
            );
        }
        error
    }

    fn cause(&self, op: Op, body: &Body) -> String {
        if let Some(obstacle) = self
            .types
            .as_ref()
            .and_then(|types| types.obstacle(op, body))
        {
            return obstacle;
        }
        let patterns = &self.patterns.for_kind(body.kind(op)).patterns;
        let tried: Vec<String> = patterns
            .iter()
            .map(|pattern| format!("'{}'", pattern.name))
            .collect();
        if tried.is_empty() {
            "the conversion has no pattern for it".to_owned()
        } else {
            format!("these patterns did not match it: {}", tried.join(", "))
        }
    }
}

/// The operands of the op that is being converted, which a pattern sees in their old or new types.
struct Operands {
    op: Op,
    originals: SmallVec<[Value; 4]>,
    shows_originals: bool,
}

impl Operands {
    fn of(op: Op, rw: &Rewriter) -> Self {
        let originals = match rw.types {
            Some(_) => rw.operands(op).into(),
            None => SmallVec::new(),
        };
        Self {
            op,
            originals,
            shows_originals: true,
        }
    }

    fn show_originals(&mut self, wanted: bool, rw: &mut Rewriter) {
        if std::mem::replace(&mut self.shows_originals, wanted) == wanted {
            return;
        }
        for (index, &original) in self.originals.iter().enumerate() {
            let value = if wanted {
                original
            } else {
                rw.converted(original)
            };
            rw.set_operand(self.op, index, value);
        }
    }
}

fn cast_stays(cast: Op, body: &Body) -> Diagnostic {
    let [from, to] =
        [body.operands(cast), body.results(cast)].map(|values| casts::list(&body.types_of(values)));
    let error = Diagnostic::error(
        body.location(cast),
        format_args!("a cast from {from} to {to} stays, since no materialization makes it"),
    );
    let user = body
        .results(cast)
        .iter()
        .flat_map(|&result| body.users(result))
        .next();
    match user {
        Some(user) => error.note(
            body.location(user),
            format_args!("this '{}' needs it", body.kind(user)),
        ),
        None => error,
    }
}
