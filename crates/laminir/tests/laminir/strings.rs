//! Programs on strings: their output after each pass, their safepoints and their memory.

use std::collections::{HashMap, HashSet};

use laminir::prelude::*;
use laminir::string::{Safepoint, Str, StrBuilder};

use crate::{context, optimized, seeds};

/// Checks, with a liveness analysis of its own, a function that has only branches.
fn assert_complete_safepoints(body: &Body) {
    let blocks: Vec<Block> = body.blocks(body.regions(body.root())[0]).collect();
    let mut live_in: HashMap<Block, HashSet<Value>> = blocks
        .iter()
        .map(|&block| (block, HashSet::new()))
        .collect();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &block in blocks.iter().rev() {
            let mut live: HashSet<Value> = body
                .block_successors(block)
                .iter()
                .flat_map(|next| &live_in[next])
                .copied()
                .collect();
            for op in body.ops(block).collect::<Vec<_>>().into_iter().rev() {
                let is_managed = |value: &&Value| {
                    Str::admits(body.type_of(**value)) || StrBuilder::admits(body.type_of(**value))
                };
                live.retain(|value| !body.results(op).contains(value));
                if body.is::<Safepoint>(op) {
                    assert!(
                        live.iter().all(|value| body.operands(op).contains(value)),
                        "a root is missing in\n{body}"
                    );
                } else {
                    live.extend(body.operands(op).iter().filter(is_managed));
                }
            }
            live.retain(|value| !body.arguments(block).contains(value));
            has_changed |= live_in.insert(block, live.clone()) != Some(live);
        }
    }
}

#[test]
fn random_programs_print_the_same_and_keep_their_roots() {
    const TO_BRANCHES: &str = "lower-affine,convert-scf-to-cf";
    let context = context();
    let interpreter = Interpreter::default();
    let mut count = 0;
    let mut hoisted = 0;
    for seed in seeds(60) {
        let text = laminir_programs::strings(seed);
        let expected = interpreter
            .output_of(&optimized(&context, &text, ""))
            .unwrap();
        for passes in [
            format!("string-simplify-builder,{TO_BRANCHES}"),
            format!("{TO_BRANCHES},string-simplify-builder"),
            format!("{TO_BRANCHES},canonicalize,cse,string-simplify-builder,canonicalize"),
            format!("string-simplify-builder,loop-invariant-code-motion,{TO_BRANCHES},mem2reg,cse"),
            "remove-dead-stores,sroa,mem2reg,string-simplify-builder,lower-string".into(),
            "lower-string,remove-dead-stores,sroa,mem2reg".into(),
            ["lower-string", "string-simplify-builder,lower-string"][seed as usize % 2].into(),
        ] {
            let module = optimized(&context, &text, &passes);
            let output = interpreter
                .output_of(&module)
                .unwrap_or_else(|error| panic!("seed {seed}, {passes}: {error}"));
            assert_eq!(output, expected, "seed {seed}, {passes}:\n{text}\n{module}");
            if passes.contains(TO_BRANCHES) {
                let kernel = module
                    .nested(module.symbol_in(module.root(), "kernel").unwrap())
                    .unwrap();
                assert_complete_safepoints(kernel);
                let first_block = kernel.entry(kernel.regions(kernel.root())[0]).unwrap();
                let leaves_block = |&value: &Value| {
                    kernel
                        .users(value)
                        .any(|user| kernel.block_of(user) != Some(first_block))
                };
                let mut made = kernel.ops(first_block).flat_map(|op| kernel.results(op));
                hoisted += usize::from(made.any(|value| {
                    StrBuilder::admits(kernel.type_of(*value)) && leaves_block(value)
                }));
                count += 1;
            }
        }
    }
    assert!(
        3 * hoisted > count,
        "only {hoisted} of {count} programs got a builder"
    );
}

const TEMPORARIES: &str = r#"
    func.func @twice(%s: !string.str) -> !string.str {
      %b = string.builder %s
      %c = string.append %b, %s
      %r = string.to_string %c
      return %r : !string.str
    }
    func.func @main() {
      %empty = string.constant ""
      %last = affine.for %i = 0 to 2000 iter_args(%s = %empty) -> !string.str {
        %n = string.from_int %i : index
        %twice = func.call @twice(%n) : (!string.str) -> !string.str
        %scoped = memref.alloca_scope -> !string.str {
          %more = string.concat %twice, %n
          memref.alloca_scope.return %more : !string.str
        }
        affine.yield %scoped : !string.str
      }
      string.print %last
      return
    }"#;

#[test]
fn temporaries_are_freed() {
    for passes in ["", "lower-string"] {
        let output = Interpreter::default()
            .max_memory(16_000)
            .output_of(&optimized(&context(), TEMPORARIES, passes));
        assert_eq!(output.unwrap(), "199919991999\n");
    }
}

#[test]
fn a_string_that_keeps_doubling_meets_the_limit_on_memory() {
    let text = r#"func.func @main() {
      %x = string.constant "x"
      %r = affine.for %i = 0 to 100 iter_args(%s = %x) -> !string.str {
        %double = string.concat %s, %s
        affine.yield %double : !string.str
      }
      return
    }"#;
    let error = Interpreter::default()
        .max_memory(1 << 20)
        .output_of(&optimized(&context(), text, ""))
        .unwrap_err();
    assert!(
        error.message().contains("limit of 1048576 on memory"),
        "{error}"
    );
}

#[test]
fn a_string_that_a_reduction_uses_is_freed() {
    let text = "func.func @main() {
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : index
      %ten = arith.constant 10 : index
      %end = arith.constant 1000 : index
      %total = scf.for %first = %zero to %end step %ten iter_args(%before = %zero) -> index {
        %last = arith.addi %first, %ten : index
        %after = scf.parallel (%i) = (%first) to (%last) step (%one) init (%before) -> index {
          %number = arith.index_cast %i : index to i64
          %digits = string.from_int %number : i64
          scf.reduce(%one : index) {
          ^bb0(%sum: index, %unused: index):
            %length = string.length %digits
            %next = arith.addi %sum, %length : index
            scf.reduce.return %next : index
          }
        }
        scf.yield %after : index
      }
      vector.print %total : index
      return
    }";
    // To leak the string of each iteration would pass this limit.
    let interpreter = Interpreter::default().max_memory(20_000);
    for passes in ["lower-string", "lower-string,convert-scf-to-cf"] {
        let output = interpreter.output_of(&optimized(&context(), text, passes));
        assert_eq!(output.unwrap(), "2890\n");
    }
}

#[test]
fn strings_in_buffers_are_freed() {
    // To leak one string in each of the 200 iterations would pass this limit.
    let interpreter = Interpreter::default().max_memory(40_000);
    let text = include_str!("../../../../tests/string/buffers.mlir");
    for passes in [
        "lower-string",
        "lower-affine,convert-scf-to-cf,lower-string",
    ] {
        let output = interpreter.output_of(&optimized(&context(), text, passes));
        assert_eq!(output.unwrap(), "199199\n199199199199\n");
    }
}
