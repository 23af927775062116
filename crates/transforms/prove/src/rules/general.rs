//! The proof of a rule in all its instances.

use std::ops::ControlFlow;
use std::time::Instant;

use laminir::LonePattern;
use laminir::prelude::*;
use laminir::rule::{Expr, Guard, Item, Match, OpPattern, Rule, Step};
use laminir_terms::{Answer, Model, Terms};

use super::constants::Constants;
use super::domains::{Signatures, Universe};
use super::failure::{Attempt, Failure};
use super::instance::{Built, Instance, NAME, in_module, replaced_slots};
use super::samples;
use super::shape::{Shape, ShapeOp, Slot, Source, is_attribute};
use crate::Prover;
use crate::modules::{function_in, lowered, signature};
use crate::refinement::{Pair, Run};
use crate::symbolic::{Limits, can_encode};

const MAX_INSTANCES: usize = 100_000;

struct Proof<'a> {
    prover: &'a Prover,
    context: &'a Context,
    pattern: &'a LonePattern,
    rule: &'a Rule,
    root: &'a OpPattern,
}

/// Returns the number of instances that it rewrites.
pub(super) fn prove(
    prover: &Prover,
    pattern: &LonePattern,
    signatures: &Signatures,
) -> Attempt<usize> {
    let (rule, variants) = pattern.rule().ok_or("it is a function")?;
    if !rule.is_data() {
        return Err("it has Rust in it".into());
    }
    if !rule.users.is_empty() {
        return Err("it matches the users of a value".into());
    }
    let mut count = 0;
    for root in variants {
        count += Proof {
            prover,
            context: signatures.context,
            pattern,
            rule,
            root,
        }
        .of_variant(signatures)?;
    }
    match count {
        0 => Err("it rewrites no instance on scalars".into()),
        _ => Ok(count),
    }
}

/// Each expression of `rule`, and all that are in those.
fn expressions(rule: &Rule) -> Vec<&Expr> {
    let of_guards = rule
        .guards
        .iter()
        .map(|(Guard::Let(_, expr) | Guard::Require(expr, _))| expr);
    let mut all: Vec<&Expr> = of_guards.collect();
    for step in &rule.steps {
        match step {
            Step::Let(_, expr) | Step::Replace(_, expr) => all.push(expr),
            Step::Build(.., parts) => all.extend(parts.iter().map(|part| &part.1)),
            Step::Erase(_) => {}
        }
    }
    let mut next = 0;
    while let Some(&expr) = all.get(next) {
        if let Expr::List(inner) | Expr::Call(_, inner) = expr {
            all.extend(inner);
        }
        next += 1;
    }
    all
}

impl Proof<'_> {
    fn of_variant(&self, signatures: &Signatures) -> Attempt<usize> {
        let shape = Shape::of(self.root)?;
        let is_in_shape = |step: &Step| match step {
            Step::Replace(variable, _) => shape.ops.iter().any(|op| op.variable == *variable),
            _ => true,
        };
        if !self.rule.steps.iter().all(is_in_shape) {
            return Err("it replaces a constant, or an op that it has built".into());
        }
        let expressions = expressions(self.rule);
        let attribute = |expr: &&Expr| match expr {
            Expr::Known(Item::Attribute(attribute)) => Some(*attribute),
            _ => None,
        };
        let named: Vec<Attribute> = expressions.iter().filter_map(attribute).collect();
        let is_read = |op: &ShapeOp| {
            !op.attributes.is_empty()
                || expressions.iter().any(|expr| match expr {
                    Expr::Part(variable, part) => *variable == op.variable && is_attribute(*part),
                    Expr::Call(function, _) => function.name() == "attribute",
                    _ => false,
                })
        };

        let mut tried = 0;
        let mut rewritten = 0;
        let mut prove_typing = |typing: &Instance| {
            let domains = typing.domains(|op| is_read(op).then_some(&named));
            if !domains.iter().flatten().all(|it| it.is_complete) {
                return Err("one of its ops has a property with too many values to try".into());
            }
            for instance in typing.completions(&domains) {
                tried += 1;
                if tried > MAX_INSTANCES {
                    return Err(Failure::Open(format!(
                        "it has more than {MAX_INSTANCES} instances"
                    )));
                }
                rewritten += usize::from(self.of_instance(instance)?);
            }
            Ok(())
        };
        let universe = Universe::Scalars(shape.types.clone());
        let outcome =
            Instance::for_each_typing(&shape, signatures, &universe, None, &mut |typing| {
                match prove_typing(typing) {
                    Ok(()) => ControlFlow::Continue(()),
                    Err(failure) => ControlFlow::Break(failure),
                }
            });
        outcome.break_value().map_or(Ok(rewritten), Err)
    }

    /// Returns whether the rule can rewrite it.
    fn of_instance(&self, instance: Instance) -> Attempt<bool> {
        // The matcher needs real constants. Nothing but their types is ever read.
        let mut with_stand_ins = instance.clone();
        for slot in instance.shape.leaves() {
            if let Source::Constant(..) = instance.shape.sources[slot] {
                with_stand_ins.constants[slot] = Item::Integer(0).number_in(instance.type_of(slot));
            }
        }
        let returned = replaced_slots(self.rule, &instance);
        let Some(Built {
            mut function,
            root,
            values,
        }) = with_stand_ins.build_taking(self.context, &instance.shape.leaves(), &returned)
        else {
            return Ok(false);
        };
        let Some(found) = Match::of_root(self.rule, self.root, root, &Folder::new(&function))
        else {
            return Ok(false);
        };

        let terms = &Terms::default();
        let mut constants = Constants::new(terms, &instance, &values, found, &mut function)?;
        constants.assume_guards(&self.rule.guards, &function)?;
        if constants.assumption.is_false() {
            return Ok(false);
        }
        let steps = constants.without_symbols(&self.rule.steps, &mut function)?;
        let Some(after) = self.rewritten(
            &function,
            root,
            steps,
            constants.found.clone(),
            &mut constants,
        )?
        else {
            return Ok(false);
        };

        let pair = run_both([&function, &after], &constants, self.prover)?;
        let pair = Pair {
            before: pair.0,
            after: pair.1,
            types: &signature(&function).results,
        };
        match self.prover.ask(
            constants.assumption & constants.inputs.facts & pair.failure()?,
            constants.inputs.wish,
        ) {
            Answer::Never => Ok(true),
            Answer::Unknown(reason) => Err(Failure::Open(reason)),
            Answer::Example(model) => Err(self.confirm(instance, &returned, &constants, &model)),
        }
    }

    /// `None` if the rule declines, as a loaded one does rather than make invalid IR.
    fn rewritten(
        &self,
        function: &Body,
        root: Op,
        steps: Vec<Step>,
        mut found: Match,
        constants: &mut Constants,
    ) -> Attempt<Option<Body>> {
        let mut after = function.clone();
        let rw = &mut Rewriter::new(&mut after, None);
        rw.focus(root);
        let is_done = Rule {
            steps,
            ..self.rule.clone()
        }
        .take_steps(&mut found, root, rw)
        .is_some();
        if is_done && after.verify(None).is_ok() {
            return Ok(Some(after));
        }
        if self.rule.is_verified || self.prover.never_holds(constants.assumption) {
            return Ok(None);
        }
        Err(if is_done {
            "it may make invalid IR"
        } else {
            "its right side may have no value"
        }
        .into())
    }

    /// Applies the real rule to the instance with the constants of `model`.
    fn confirm(
        &self,
        mut instance: Instance,
        returned: &[Slot],
        constants: &Constants,
        model: &Model,
    ) -> Failure {
        constants.choose(model, &mut instance);
        match samples::check(self.prover, self.pattern, self.context, &instance, returned) {
            samples::Finding::Wrong(text) => Failure::Refuted(text),
            samples::Finding::Sampled(reason) | samples::Finding::Undecided(reason) => {
                Failure::Open(reason)
            }
            _ => "it may be wrong where a guard holds that no instance meets".into(),
        }
    }
}

/// Ops that have no arithmetic are lowered first.
fn run_both<'t>(
    functions: [&Body; 2],
    constants: &Constants<'t>,
    prover: &Prover,
) -> Attempt<(Run<'t>, Run<'t>)> {
    let limits = Limits {
        trips: 9,
        deadline: Instant::now() + prover.solver.time,
    };
    let run = |module: Option<&Body>, function: &Body| {
        Run::of(
            module,
            function,
            &constants.arguments,
            &constants.inputs.heap,
            limits,
        )
    };
    let [before, after] = functions.map(|function| {
        if function
            .walk(function.root())
            .all(|op| can_encode(op, function))
        {
            return Ok(run(None, function)?);
        }
        let module = in_module(function.clone());
        let (module, _) = lowered(&module);
        let new = function_in(&module, NAME).filter(|it| signature(it) == signature(function));
        Attempt::Ok(run(
            Some(&module),
            new.ok_or("its lowering changes the types of its values")?,
        )?)
    });
    Ok((before?, after?))
}
