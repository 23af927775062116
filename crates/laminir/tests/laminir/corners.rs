//! Counters at the ends of their types, code that never runs, and stack memory in loops.

use laminir::prelude::*;

use crate::{context, optimized, seeds};

const PASSES: [&str; 13] = [
    "affine-loop-unroll{unroll-factor=-1},canonicalize",
    "lower-affine,convert-scf-to-cf",
    "lower-affine,convert-scf-to-cf,canonicalize",
    "lower-affine,convert-scf-to-cf,canonicalize{region-simplify=disabled}",
    "lower-affine,convert-scf-to-cf,canonicalize{region-simplify=aggressive top-down=false}",
    "canonicalize{region-simplify=aggressive}",
    "loop-invariant-code-motion,control-flow-sink",
    "inline,sccp,canonicalize",
    "int-range-optimizations",
    "sccp,cse,mem2reg{region-simplify=false}",
    "remove-dead-values",
    "fold-memref-alias-ops,vector-legalize,vector-replace-shift",
    "string-simplify-builder,lower-string",
];

/// With too little memory for the stack buffers of all the iterations of a loop.
fn output(module: &Body) -> Result<String, String> {
    let interpreter = Interpreter::default()
        .max_memory(300 << 10)
        .max_steps(10_000_000);
    interpreter
        .output_of(module)
        .map_err(|error| error.to_string())
}

#[test]
fn random_programs_print_the_same_after_passes() {
    let context = context();
    let mut compared = 0;
    for seed in seeds(12) {
        let text = laminir_programs::corners(seed);
        let expected = match output(&optimized(&context, &text, "")) {
            // A few divide the least number by -1.
            Err(error) if error.contains("overflow") => continue,
            other => other.unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}")),
        };
        for passes in PASSES {
            let module = optimized(&context, &text, passes);
            assert_eq!(
                output(&module).as_ref(),
                Ok(&expected),
                "seed {seed}, {passes}:\n{text}\n{module}"
            );
        }
        compared += 1;
    }
    assert!(compared >= 8, "only {compared} programs run");
}

#[test]
fn lowered_loops_run_as_often_as_in_arithmetic_without_limits() {
    let context = context();
    let bounds = [-128, -127, -100, -1, 0, 1, 100, 125, 126, 127];
    for keyword in ["", "unsigned"] {
        let widen = |bound: i8| {
            if keyword.is_empty() {
                i32::from(bound)
            } else {
                i32::from(bound as u8)
            }
        };
        let mut calls = String::new();
        let mut expected = String::new();
        for (lower, upper) in bounds
            .into_iter()
            .flat_map(|lower| bounds.map(|upper| (lower, upper)))
        {
            for step in [2, 27, 127] {
                calls += &format!(
                    "scf.execute_region {{
                       %l = arith.constant {lower} : i8  %u = arith.constant {upper} : i8
                       %s = arith.constant {step} : i8  func.call @count(%l, %u, %s) : (i8, i8, i8) -> ()
                       scf.yield
                     }}\n"
                );
                expected += &format!("{}\n", (widen(lower)..widen(upper)).step_by(step).count());
            }
        }
        let text = format!(
            "func.func @count(%l: i8, %u: i8, %s: i8) {{
               %zero = arith.constant 0 : i32  %one = arith.constant 1 : i32
               %trips = scf.for {keyword} %i = %l to %u step %s iter_args(%n = %zero) -> i32 : i8 {{
                 %next = arith.addi %n, %one : i32  scf.yield %next : i32
               }}
               vector.print %trips : i32  return
             }}
             func.func @main() {{ {calls} return }}"
        );
        assert_eq!(
            output(&optimized(&context, &text, "convert-scf-to-cf")),
            Ok(expected)
        );
    }
}

#[test]
fn long_chains_of_identical_blocks_merge_in_one_sweep() {
    let chain = |side: &str| {
        let link = |index| {
            format!(
                "^{side}{index}: vector.print %x : i1  cf.br ^{side}{}\n",
                index + 1
            )
        };
        (0..2000).map(link).collect::<String>() + &format!("^{side}2000: return\n")
    };
    let text = format!(
        "func.func @f(%x: i1) {{ cf.cond_br %x, ^a0, ^b0 {} {} }}",
        chain("a"),
        chain("b")
    );
    let merged = optimized(
        &context(),
        &text,
        "canonicalize{region-simplify=aggressive max-iterations=1}",
    );
    assert_eq!(merged.to_string().matches("vector.print").count(), 2000);
}

#[test]
fn a_loop_that_is_unrolled_or_runs_once_still_frees_its_stack() {
    let body = "{ %m = memref.alloca() : memref<100000xi8>  func.call @use(%m) : (memref<100000xi8>) -> () }";
    let text = format!(
        "func.func @use(%m: memref<100000xi8>) {{ return }}
         func.func @main() {{
           %c0 = arith.constant 0 : index  %c1 = arith.constant 1 : index  %c9 = arith.constant 9 : index
           affine.for %i = 0 to 9 {body}
           cf.br ^again(%c0 : index)
         ^again(%n: index):
           affine.for %i = 0 to 1 {body}
           scf.for %i = %c0 to %c1 step %c1 {body}
           scf.parallel (%i) = (%c0) to (%c1) step (%c1) {body}
           scf.forall (%i) in (1) {body}
           %next = arith.addi %n, %c1 : index
           %more = arith.cmpi slt, %next, %c9 : index
           cf.cond_br %more, ^again(%next : index), ^end
         ^end:
           vector.print %next : index  return
         }}"
    );
    let unrolling = "affine-loop-unroll{unroll-factor=-1}";
    assert!(
        !optimized(&context(), &text, unrolling)
            .to_string()
            .contains("affine.for")
    );
    for passes in [
        unrolling,
        "affine-loop-normalize{promote-single-iter}",
        "canonicalize",
    ] {
        let module = optimized(&context(), &text, passes);
        assert_eq!(output(&module).as_deref(), Ok("9\n"), "{passes}:\n{module}");
    }
}
