//! Random programs print the same in the interpreter, in the interpreter once they are lowered, and
//! as the code of each back end. `LAMINIR_SEEDS` sets how many of each kind are tried.

use laminir::native::{Cranelift, NativeBackend};
use laminir::prelude::*;
use laminir_llvm_codegen::Llvm;

fn compare(generate: fn(u64) -> String, passes: &str, usual_count: u64) {
    let context = laminir::Driver::standard().context().build();
    let count = std::env::var("LAMINIR_SEEDS").map_or(usual_count, |text| text.parse().unwrap());
    let after = |mut module: Body, passes: &str| {
        let pipeline = Pipeline::parse(&context, &format!("builtin.module({passes})")).unwrap();
        pipeline.run(&mut module).into_result().map(|_| module)
    };

    let mut compared = 0;
    for seed in 0..count {
        let module = after(
            context.parse("random.mlir", generate(seed)).unwrap(),
            passes,
        )
        .unwrap();
        // A few programs have undefined behaviour on purpose.
        let Ok(expected) = Interpreter::default().output_of(&module) else {
            continue;
        };
        let lowered = after(module.clone(), "convert-to-llvm");
        let outputs = [
            (
                "the lowered module",
                lowered.and_then(|it| Interpreter::default().output_of(&it)),
            ),
            (
                "Cranelift",
                NativeBackend(&Cranelift).output_of(module.clone()),
            ),
            ("LLVM", NativeBackend(&Llvm).output_of(module.clone())),
        ];
        for (engine, output) in outputs {
            let output = output.map_err(|error| context.render(&error, false));
            assert!(
                output.as_ref() == Ok(&expected),
                "seed {seed}, {engine}:\n{module}\n{output:?}\nis not\n{expected:?}"
            );
        }
        compared += 1;
    }
    assert!(
        2 * compared >= count,
        "only {compared} of {count} programs run"
    );
}

#[test]
fn integers() {
    compare(laminir_programs::integers, "", 10);
}

#[test]
fn mixed() {
    compare(laminir_programs::mixed, "", 10);
}

#[test]
fn corners() {
    compare(laminir_programs::corners, "", 10);
}

#[test]
fn loops() {
    compare(laminir_programs::loops, "", 6);
}

#[test]
fn numbers() {
    compare(laminir_programs::numbers, "", 10);
}

#[test]
fn models() {
    compare(laminir_programs::models, "", 12);
}

#[test]
fn tensors() {
    compare(laminir_programs::tensors, "", 4);
}

#[test]
fn slots() {
    compare(laminir_programs::slots, "", 6);
}

#[test]
fn strings() {
    compare(laminir_programs::strings, "", 2);
}

#[test]
fn simplified_strings() {
    compare(laminir_programs::strings, "string-simplify-builder", 2);
}

#[test]
fn vectors() {
    compare(|seed| laminir_programs::vectors(seed, false), "", 30);
}

#[test]
fn views() {
    compare(laminir_programs::views, "", 20);
}

#[test]
fn optimized_kernels() {
    compare(
        laminir_programs::kernels,
        "polyhedral-optimize{any-size}",
        2,
    );
}
