//! Each op of `arith` and `math` gives the same bits when it is folded, interpreted and compiled.
//!
//! `LAMINIR_SEED` picks other operands and formats.

mod forms;
mod operands;
mod programs;

use std::io;
use std::process::ExitCode;

use forms::Form;
use laminir::native::{CodeGenerator, Cranelift, NativeBackend};
use laminir::prelude::*;
use laminir::{Driver, Interpreter, Pipeline};
use laminir_llvm_codegen::Llvm;
use libtest_mimic::{Arguments, Failed, Trial};
use programs::{Case, Style};

const CASES_PER_OP: usize = 600;

/// The interpreter computes these with the `libm` crate, and native code with the system's library.
const FROM_OTHER_LIBRARY: &[&str] = &[
    "math.acosh",
    "math.asinh",
    "math.atanh",
    "math.cbrt",
    "math.erf",
    "math.erfc",
];
const ULPS_BETWEEN_LIBRARIES: u128 = 4;

fn main() -> ExitCode {
    let context = Driver::standard().context().build();
    let is_tested = |name: &&str| {
        (name.starts_with("arith.") || name.starts_with("math.")) && *name != "arith.constant"
    };
    let trial = |name: &'static str| {
        let context = context.clone();
        Trial::test(name, move || check(&context, name))
    };
    let trials = context
        .op_kinds()
        .map(OpKind::name)
        .filter(is_tested)
        .map(trial)
        .collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn check(context: &Context, name: &'static str) -> Result<(), Failed> {
    let seed = std::env::var("LAMINIR_SEED").map_or(Ok(0), |seed| seed.parse::<u64>())?;
    let mut random = fastrand::Rng::with_seed(
        name.bytes()
            .fold(seed, |hash, byte| hash.rotate_left(7) ^ u64::from(byte)),
    );
    let forms = forms::of(context, name, &mut random);
    let count = (CASES_PER_OP / forms.len().max(1)).max(24);
    let mut groups: Vec<(&Form, Vec<Case>)> = forms
        .iter()
        .map(|form| (form, defined_cases(context, form, count, &mut random)))
        .collect();
    groups.retain(|group| !group.1.is_empty());
    if groups.is_empty() {
        return Err("no form of it runs; add its shape to forms.rs".into());
    }
    let parse = |groups: &[(&Form, Vec<Case>)], style| {
        let (text, cases) = programs::write(groups, style);
        context
            .parse("program.mlir", text)
            .map(|module| (module, cases))
            .map_err(|error| error.message().to_owned())
    };

    let (mut module, cases) = parse(&groups, Style::Constants(usize::MAX))?;
    Pipeline::parse(context, "builtin.module(canonicalize)")?
        .run(&mut module)
        .into_result()
        .map_err(describe)?;
    let text = module.to_string();
    let mut forms_text = text.lines().take_while(|line| !line.contains("@main"));
    if let Some(line) = forms_text.find(|line| line.contains(&format!("= {name} "))) {
        return Err(format!("this was not folded: {line}").into());
    }
    compare(
        "folded",
        &cases,
        &Interpreter::default()
            .output_of(&module)
            .map_err(describe)?,
        0,
    )?;

    let ulps = if FROM_OTHER_LIBRARY.contains(&name) {
        ULPS_BETWEEN_LIBRARIES
    } else {
        0
    };
    let compare_native = |generator: &'static dyn CodeGenerator, groups: &[(&Form, Vec<Case>)]| {
        for style in [Style::Constants(count / 6), Style::Scalars, Style::Vectors] {
            let (module, cases) = parse(groups, style)?;
            let output = NativeBackend(generator)
                .output_of(module)
                .map_err(describe)?;
            compare(
                &format!("{}, on {style:?}", generator.name()),
                &cases,
                &output,
                ulps,
            )?;
        }
        Ok::<(), Failed>(())
    };
    compare_native(&Llvm, &groups)?;
    groups.retain(|(form, _)| !needs_llvm(form));
    compare_native(&Cranelift, &groups)
}

/// Cranelift refuses floats of more than 64 bits.
fn needs_llvm(form: &Form) -> bool {
    form.inputs
        .iter()
        .chain(&form.outputs)
        .any(|ty| ty.is_float() && ty.width() > Some(64))
}

fn describe(error: Diagnostic) -> String {
    error.message().to_owned()
}

/// Operands for which the interpreter gives neither a fault nor poison, with its results.
fn defined_cases(
    context: &Context,
    form: &Form,
    count: usize,
    random: &mut fastrand::Rng,
) -> Vec<Case> {
    let module = form.function(context).expect("the form is valid");
    let interpreter = Interpreter::default();
    let attempt = |_| {
        let operands = operands::choose(form, random);
        let arguments: Vec<_> = operands.iter().map(|&it| it.into()).collect();
        let results = interpreter
            .call(&module, "f", &arguments, &mut io::sink())
            .ok()?
            .ok()?
            .results;
        Some(Case {
            operands,
            results: results
                .into_iter()
                .map(|it| Some(it?.keep()))
                .collect::<Option<_>>()?,
        })
    };
    (0..4 * count).filter_map(attempt).take(count).collect()
}

/// `output` has the bits of each of `expected`, as integers between any punctuation.
fn compare(
    how: &str,
    expected: &[(String, Attribute)],
    output: &str,
    ulps: u128,
) -> Result<(), Failed> {
    let words: Vec<&str> = output
        .split([' ', ',', '(', ')', '\n'])
        .filter(|word| !word.is_empty())
        .collect();
    assert_eq!(words.len(), expected.len(), "{how}");
    let agrees = |wanted: Attribute, word: &str| match wanted.as_float() {
        Some(wanted) => {
            let bits = word.parse::<i128>().expect("it is a number") as u128;
            let found = Float::from_bits(
                wanted.format(),
                bits & u128::MAX >> (128 - wanted.format().width()),
            );
            (wanted.is_nan() && found.is_nan())
                || wanted.to_bits().abs_diff(found.to_bits()) <= ulps
        }
        None => word == programs::printed(wanted),
    };
    let wrong = expected
        .iter()
        .zip(words)
        .filter(|((_, wanted), word)| !agrees(*wanted, word));
    let lines: Vec<String> = wrong
        .map(|((case, wanted), word)| format!("{case} is {wanted}, not the bits {word}"))
        .collect();
    match lines.len() {
        0 => Ok(()),
        count => Err(format!(
            "{how}: {count} differ\n{}",
            lines[..count.min(8)].join("\n")
        )
        .into()),
    }
}
