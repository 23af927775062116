//! `--tensor-optimize` keeps what models compute, for each kind of processor, and `--fast-math` keeps
//! to its bounds.

use laminir::Target;
use laminir::prelude::*;

use crate::{optimized, printed, seeds};

const PROCESSORS: [&str; 4] = ["x86-64", "x86-64-v3", "x86-64-v4", "neoverse-n1"];

fn context_for(target: Target) -> Context {
    laminir::Driver::standard()
        .context()
        .provide(target)
        .build()
}

fn assert_kept(generate: fn(u64) -> String, passes: &str, count: u64) {
    // With so small a cache, small weights get the order of loops of large ones.
    let mut cramped = Target::named("x86-64-v3").unwrap();
    (cramped.l1_bytes, cramped.l2_bytes) = (64, 128);
    let targets = PROCESSORS.map(|name| Target::named(name).unwrap());
    let contexts: Vec<Context> = targets
        .into_iter()
        .chain([cramped])
        .map(context_for)
        .collect();

    for seed in seeds(count) {
        let context = &contexts[seed as usize % contexts.len()];
        let text = generate(seed);
        let expected = printed(&optimized(context, &text, ""));
        assert!(expected.is_ok(), "seed {seed}: {expected:?}\n{text}");
        let module = optimized(context, &text, passes);
        let output = Interpreter::default().check_leaks(true).output_of(&module);
        let output = output.map_err(|error| context.render(&error, false));
        assert!(
            output.as_ref().ok() == expected.as_ref().ok(),
            "seed {seed}: {:?}\n{text}",
            output.err()
        );
    }
}

#[test]
fn models_keep_their_bits() {
    assert_kept(laminir_programs::models, "tensor-optimize", 60);
}

#[test]
fn whole_numbers_survive_fast_math() {
    assert_kept(
        laminir_programs::whole_models,
        "fast-math,tensor-optimize",
        40,
    );
}

#[test]
fn other_programs_on_tensors() {
    assert_kept(laminir_programs::tensors, "tensor-optimize", 15);
}

/// `function` of each of `inputs` after `passes`.
fn apply(context: &Context, function: &str, passes: &str, inputs: &[f32]) -> Vec<f32> {
    let ty: Type = VectorType::new([inputs.len() as i64], Type::F32).into();
    let text = format!(
        "func.func @f(%x: {ty}) -> {ty} {{ %y = math.{function} %x : {ty}  return %y : {ty} }}"
    );
    let module = optimized(context, &text, passes);
    assert_eq!(
        module.to_string().contains(&format!("math.{function}")),
        passes.is_empty()
    );

    let argument = DenseElements::from_floats(ty, inputs.iter().map(|&it| Float::from(it)));
    let results =
        Interpreter::default().call_for_tensors(&module, "f", &[argument.into()], &mut Vec::new());
    let result = results.unwrap().unwrap()[0].as_dense().unwrap();
    (0..inputs.len())
        .map(|it| result.float(it).unwrap().to_f64() as f32)
        .collect()
}

#[test]
fn approximations_are_close_and_keep_what_is_special() {
    let mut random = fastrand::Rng::with_seed(0);
    let special = [
        0.0,
        -0.0,
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::NAN,
        f32::MAX,
        f32::MIN,
        100.0,
        -200.0,
    ];
    let mut inputs = special.to_vec();
    inputs.extend((0..3000).map(|_| f32::from_bits(random.u32(..))));
    for reach in [1.0, 10.0, 90.0] {
        inputs.extend((0..3000).map(|_| (2.0 * random.f32() - 1.0) * reach));
    }

    for processor in ["x86-64", "x86-64-v3"] {
        let context = context_for(Target::named(processor).unwrap());
        for function in ["exp", "tanh", "erf"] {
            let [exact, fast] =
                ["", "fast-math"].map(|passes| apply(&context, function, passes, &inputs));
            for (index, (exact, fast)) in exact.into_iter().zip(fast).enumerate() {
                let is_same = exact.to_bits() == fast.to_bits() || exact.is_nan() && fast.is_nan();
                let is_close =
                    (fast - exact).abs() <= 1e-6 * exact.abs() + 3e-38 && exact.is_finite();
                let is_in_range = function == "exp" || fast.abs() <= 1.0;
                assert!(
                    is_same || is_close && is_in_range && index >= special.len(),
                    "{function}({}) is {exact}, not {fast}, on {processor}",
                    inputs[index]
                );
            }
        }
    }
}
