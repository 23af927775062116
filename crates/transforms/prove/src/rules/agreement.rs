//! The encoding of every op with arithmetic, against the interpreter: on all inputs where those have few
//! bits, and on samples elsewhere.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use fastrand::Rng;
use laminir::prelude::*;
use laminir::rule::combinations;
use laminir_terms::{Model, Terms};
use rayon::prelude::*;

use super::domains::{Signatures, Universe};
use super::instance::{Instance, NAME, in_module};
use super::samples::random_number;
use super::shape::{Shape, is_simple};
use crate::example::{Input, Numbers, Outcome};
use crate::inputs::Inputs;
use crate::modules::signature;
use crate::refinement::Run;
use crate::symbolic::{Lane, Limits, Permissions, Symbol, bits_of, number_of};

const EXHAUSTIVE_BITS: u32 = 8;
const SAMPLES: usize = 12;
/// One of each sort. With `LAMINIR_SEEDS` set, all types are tried, which takes minutes.
const USUAL_TYPES: [&str; 8] = [
    "i1",
    "i2",
    "i4",
    "i32",
    "index",
    "f4E2M1FN",
    "f8E5M2FNUZ",
    "f32",
];

/// `None` is poison.
type Scalars = Vec<Option<Number>>;

#[test]
fn each_op_is_encoded_as_it_is_interpreted() {
    let context = Context::builder()
        .dialect(laminir_func::FuncDialect)
        .dialect(laminir_arith::ArithDialect)
        .dialect(laminir_index::IndexDialect)
        .dialect(laminir_math::MathDialect);
    let context = crate::register(context).build();
    let signatures = Signatures::new(&context);
    let is_arithmetic = |&kind: &OpKind| is_simple(kind) && !kind.0.computes.is_empty();
    let kinds: Vec<OpKind> = context.op_kinds().filter(is_arithmetic).collect();
    assert!(kinds.len() > 100, "only {} kinds", kinds.len());
    context.run(|| {
        kinds.par_iter().for_each(|&kind| {
            assert!(
                compare_kind(kind, &signatures) > 0,
                "no instance of {} has run",
                kind.name()
            );
        });
    });
}

/// Returns the number of inputs that it has compared.
fn compare_kind(kind: OpKind, signatures: &Signatures) -> usize {
    let random = &mut Rng::with_seed(0);
    let shape = Shape::random(kind, &[], random);
    let universe = Universe::Scalars(vec![Type::integer(2), Type::integer(4)]);
    let mut count = 0;
    _ = Instance::for_each_typing::<()>(&shape, signatures, &universe, None, &mut |typing| {
        let is_usual = |ty: &Type| USUAL_TYPES.contains(&ty.to_string().as_str());
        if std::env::var_os("LAMINIR_SEEDS").is_none()
            && !typing.types.iter().flatten().all(is_usual)
        {
            return ControlFlow::Continue(());
        }
        for instance in typing.completions(&typing.domains(|_| None)) {
            let built = instance.build(signatures.context, instance.results(0));
            // The interpreter ignores fast-math flags.
            if let Some(built) = built.filter(|it| {
                !it.function.to_string().contains("nnan") && !Permissions::are_in(&it.function)
            }) {
                count += compare_function(&built.function, random);
            }
        }
        ControlFlow::Continue(())
    });
    count
}

fn compare_function(function: &Body, random: &mut Rng) -> usize {
    let FunctionType {
        inputs: parameters,
        results: result_types,
    } = signature(function);
    let terms = &Terms::default();
    let mut unknowns = Inputs::new(terms, parameters);
    let arguments = unknowns.arguments(function).unwrap();
    let limits = Limits {
        trips: 2,
        deadline: Instant::now() + Duration::from_secs(600),
    };
    let Ok(run) = Run::of(None, function, &arguments, &unknowns.heap, limits) else {
        return 0;
    };

    let all_values = inputs_of(parameters, random);
    let numbers = |(&ty, value): (&Type, &Option<Number>)| Numbers {
        ty,
        shape: Vec::new(),
        lanes: vec![value.clone()],
    };
    let inputs: Vec<Input> = all_values
        .iter()
        .map(|values| Input::of_numbers(parameters.iter().zip(values).map(numbers).collect()))
        .collect();
    let outcomes = Outcome::of_each(&in_module(function.clone()), NAME, &inputs, false).unwrap();

    let mut count = 0;
    for ((values, input), outcome) in all_values.iter().zip(&inputs).zip(outcomes) {
        let mut model = Model::default();
        for (argument, value) in arguments.iter().map(lane).zip(values) {
            match value {
                Some(number) => model.set(argument.bits, bits_of(number)),
                None => model.set(argument.is_poison, Int::from_bool(true)),
            }
        }
        if run.effects.gaps.iter().any(|gap| model.holds(gap.0)) {
            continue;
        }
        let result = |(lane, &ty): (Lane, &Type)| {
            (!model.holds(lane.is_poison)).then(|| number_of(&model.value(lane.bits), ty))
        };
        let encoded = (!model.holds(run.effects.is_undefined)).then(|| {
            run.results
                .iter()
                .map(lane)
                .zip(result_types)
                .map(result)
                .collect()
        });
        assert_eq!(
            encoded.map(with_one_nan),
            outcome.scalar_results().map(with_one_nan),
            "on {input}:\n{function}"
        );
        count += 1;
    }
    count
}

fn lane<'t>(symbol: &Symbol<'t>) -> Lane<'t> {
    let Symbol::Scalar(lane) = symbol else {
        panic!("an instance has only scalars")
    };
    *lane
}

fn with_one_nan(scalars: Scalars) -> Scalars {
    let usual = |number| match number {
        Number::Float(float) if float.is_nan() => Float::nan(float.format()).unwrap().into(),
        other => other,
    };
    scalars.into_iter().map(|it| it.map(usual)).collect()
}

fn inputs_of(types: &[Type], random: &mut Rng) -> Vec<Scalars> {
    let width = |ty: &Type| ty.width().unwrap();

    if types.iter().map(width).sum::<u32>() > EXHAUSTIVE_BITS {
        return (0..SAMPLES)
            .map(|_| types.iter().map(|&ty| random_number(ty, random)).collect())
            .collect();
    }
    let values_of = |ty: &Type| {
        let numbers =
            (0..1 << width(ty)).map(|bits| Some(number_of(&Int::new(width(ty), bits), *ty)));
        numbers.chain([None]).collect()
    };
    combinations(types.iter().map(values_of))
}
