//! Trying a pattern on instances with real constants.

use std::ops::ControlFlow;
use std::time::Duration;

use fastrand::Rng;
use laminir::LonePattern;
use laminir::prelude::*;

use super::domains::{Signatures, Universe};
use super::instance::{Built, Instance, NAME, in_module, replaced_slots};
use super::shape::{Shape, Slot, Source, is_simple};
use crate::example::{Counterexample, Input, Numbers, constant};
use crate::modules::signature;
use crate::symbolic::number_of;
use crate::{Prover, Verdict};

/// It stops at the first of these.
const MAX_ATTEMPTS: usize = 2000;
const ENOUGH_SAMPLES: usize = 40;
/// What the proof of one sample may take. It is then run on some inputs instead.
const TIME_OF_SAMPLE: Duration = Duration::from_millis(200);
const INPUTS_OF_SAMPLE: usize = 16;

pub(super) enum Finding {
    NoMatch,
    Proved,
    /// It is right on some inputs, and this is why it is not proved.
    Sampled(String),
    Undecided(String),
    Wrong(String),
}

/// Returns the number of samples that `pattern` rewrites rightly, or the report of one that it does not.
pub(super) fn test(
    prover: &Prover,
    pattern: &LonePattern,
    signatures: &Signatures,
) -> std::result::Result<usize, String> {
    let context = signatures.context;
    let mut prover = prover.clone();
    prover.solver.time = prover.solver.time.min(TIME_OF_SAMPLE);
    let roots: Vec<OpKind> = pattern
        .roots()
        .iter()
        .copied()
        .filter(|&kind| is_simple(kind))
        .collect();
    let is_peer = |kind: &OpKind| {
        is_simple(*kind)
            && !kind.0.computes.is_empty()
            && roots.iter().any(|root| root.dialect() == kind.dialect())
    };
    let mut peers: Vec<OpKind> = context.op_kinds().filter(is_peer).collect();
    peers.sort_by_key(|kind| kind.name());
    let shapes: Option<Vec<Shape>> = pattern.rule().map(|(_, variants)| {
        variants
            .iter()
            .filter_map(|it| Shape::of(it).ok())
            .collect()
    });

    let random = &mut Rng::with_seed(0);
    let mut count = 0;
    for _ in 0..MAX_ATTEMPTS {
        let shape = match &shapes {
            Some(shapes) => random.choice(shapes).cloned(),
            None => random
                .choice(&roots)
                .map(|&root| Shape::random(root, &peers, random)),
        };
        let Some(shape) = shape else { break };
        let Some(instance) = random_instance(&shape, signatures, random) else {
            continue;
        };
        let mut returned = pattern
            .rule()
            .map(|(rule, _)| replaced_slots(rule, &instance))
            .unwrap_or_default();
        if returned.is_empty() {
            returned = instance.results(0).to_vec();
        }
        match check(&prover, pattern, context, &instance, &returned) {
            Finding::Wrong(text) => return Err(text),
            Finding::Proved | Finding::Sampled(_) => count += 1,
            Finding::NoMatch | Finding::Undecided(_) => {}
        }
        if count == ENOUGH_SAMPLES {
            break;
        }
    }
    Ok(count)
}

fn random_instance<'a>(
    shape: &'a Shape,
    signatures: &Signatures,
    random: &mut Rng,
) -> Option<Instance<'a>> {
    let universe = if random.u8(..4) == 0 {
        Universe::Samples
    } else {
        Universe::Scalars(shape.types.clone())
    };
    let first =
        Instance::for_each_typing(shape, signatures, &universe, Some(random), &mut |typing| {
            ControlFlow::Break(typing.clone())
        });
    let mut instance = first.break_value()?;

    // Most programs have few flags, and a proof gives way to any that allows other results.
    let mut pick = |values: &[Option<Attribute>]| {
        if random.bool() {
            values.first().copied()
        } else {
            random.choice(values).copied()
        }
    };
    let domains = instance.domains(|_| Some(&[]));
    instance.properties = domains
        .iter()
        .map(|of_op| of_op.iter().map(|it| pick(&it.values)).collect())
        .collect::<Option<_>>()?;
    instance.constants = instance
        .literals()
        .iter()
        .map(|it| pick(it))
        .collect::<Option<_>>()?;
    for slot in shape.leaves() {
        let is_constant = match shape.sources[slot] {
            Source::Free => random.bool(),
            ref source => matches!(source, Source::Constant(..)),
        };
        let ty = instance.type_of(slot);
        if is_constant && !ty.is_memref() {
            instance.constants[slot] =
                random_number(ty.element(), random).map(|number| constant(&number, ty));
        }
    }
    Some(instance)
}

pub(super) fn random_number(ty: Type, random: &mut Rng) -> Option<Number> {
    let width = ty.width().filter(|&width| width > 0)?;
    let small = Int::new(width, random.i64(-2..6));
    Some(match (random.u8(..5), ty.as_float()) {
        (0, _) => number_of(&Int::new(width, random.i64(..)), ty),
        (1, None) => Int::signed_min(width)
            .add(&Int::new(width, random.i64(-1..=1)))
            .into(),
        (1, Some(format)) => Float::from_f64(
            format,
            random.choice([f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, 0.5])?,
        )
        .into(),
        (_, None) => small.into(),
        (_, Some(format)) => Float::from_int(format, &small, true).into(),
    })
}

/// Applies `pattern` to `instance`, and compares the results at `returned`.
pub(super) fn check(
    prover: &Prover,
    pattern: &LonePattern,
    context: &Context,
    instance: &Instance,
    returned: &[Slot],
) -> Finding {
    let Some(Built { function, root, .. }) = instance.build(context, returned) else {
        return Finding::NoMatch;
    };
    let mut rewritten = function.clone();
    if !pattern.apply(root, &mut rewritten) {
        return Finding::NoMatch;
    }
    if let Err(errors) = rewritten.verify(None) {
        return Finding::Wrong(format!(
            "it makes invalid IR of\n{function}since {}",
            errors[0].message()
        ));
    }
    for op in rewritten
        .walk(rewritten.root())
        .collect::<Vec<_>>()
        .into_iter()
        .skip(1)
        .rev()
    {
        if rewritten.contains(op) && rewritten.is_dead(op) {
            rewritten.erase_op(op);
        }
    }

    let wrong = |example: &Counterexample| {
        Finding::Wrong(format!(
            "it rewrites\n{function}to\n{rewritten}and {example}"
        ))
    };
    let modules = [in_module(function.clone()), in_module(rewritten.clone())];
    let reason = match prover
        .prove(&modules[0], &modules[1])
        .pop()
        .map(|it| it.verdict)
    {
        Some(Verdict::Proved) => return Finding::Proved,
        Some(Verdict::Refuted(example)) => return wrong(&example),
        Some(Verdict::Unknown(reason)) => reason,
        None => "its lowering removes the function".to_owned(),
    };
    if crate::symbolic::Permissions::are_in(&function) {
        return Finding::Undecided(reason);
    }

    let random = &mut Rng::with_seed(1);
    let mut has_run = false;
    for _ in 0..INPUTS_OF_SAMPLE {
        let Some(input) = random_input(&signature(&function).inputs, random) else {
            break;
        };
        has_run |= modules
            .iter()
            .all(|module| Counterexample::can_run(module, NAME, &input));
        if let Some(example) = Counterexample::confirm(modules.each_ref(), NAME, input, false) {
            return wrong(&example);
        }
    }
    if has_run {
        Finding::Sampled(reason)
    } else {
        Finding::Undecided(reason)
    }
}

fn random_input(types: &[Type], random: &mut Rng) -> Option<Input> {
    const MAX_LANES: i64 = 1024;
    let numbers = |&ty: &Type| {
        let count = if ty.is_shaped() {
            ty.element_count()
                .filter(|&it| it <= MAX_LANES && !ty.is_memref())?
        } else {
            1
        };
        let lanes = (0..count)
            .map(|_| random_number(ty.element(), random).map(Some))
            .collect::<Option<_>>()?;
        Some(Numbers {
            ty,
            shape: ty.shape().unwrap_or_default().to_vec(),
            lanes,
        })
    };
    Some(Input::of_numbers(
        types.iter().map(numbers).collect::<Option<_>>()?,
    ))
}
