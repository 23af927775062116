//! The passes that know no dialect, on random programs and on large ones.

use laminir::prelude::*;

use crate::{context, optimized, seeds};

const PASSES: [&str; 10] = [
    "inline",
    "inline{default-pipeline=cse growth-budget=40}",
    "sccp",
    "int-range-optimizations",
    "loop-invariant-code-motion",
    "control-flow-sink",
    "mem2reg",
    "remove-dead-values{canonicalize=false}",
    "canonicalize",
    "cse",
];

#[test]
fn random_programs_print_the_same_after_each_pass_and_after_several() {
    let context = context();
    let mut changes = [0; PASSES.len()];
    for seed in seeds(40) {
        let text = laminir_programs::integers(seed);
        let original = optimized(&context, &text, "");
        // A few divide the least number by -1.
        let Ok(expected) = Interpreter::default().output_of(&original) else {
            continue;
        };
        let mut shuffled = PASSES;
        fastrand::Rng::with_seed(seed).shuffle(&mut shuffled);
        for (index, passes) in PASSES.into_iter().chain([&*shuffled.join(",")]).enumerate() {
            let module = optimized(&context, &text, passes);
            let output = Interpreter::default()
                .output_of(&module)
                .map_err(|error| error.to_string());
            assert_eq!(
                output.as_ref(),
                Ok(&expected),
                "seed {seed}, {passes}:\n{text}\n{module}"
            );
            if let Some(count) = changes.get_mut(index) {
                *count += usize::from(module.to_string() != original.to_string());
            }
        }
    }
    assert!(
        changes.iter().all(|&count| count >= 5),
        "some pass hardly fires: {changes:?}"
    );
}

/// Functions that each add one to what the next `fan_out` return. The last ones call the first if
/// `is_cyclic`.
fn chain(length: usize, visibility: &str, fan_out: usize, is_cyclic: bool) -> String {
    let function = |index: usize| {
        let callees = (1..=fan_out)
            .map(|step| index + step)
            .filter(|&next| is_cyclic || next < length);
        let calls: String = callees
            .map(|next| format!("func.call @f{}(%y) : (i32) -> ()\n", next % length))
            .collect();
        let visibility = if index == 0 { "" } else { visibility };
        format!(
            "func.func {visibility} @f{index}(%x: i32) {{
               %y = arith.muli %x, %x : i32
               vector.print %y : i32
               {calls} return
             }}\n"
        )
    };
    (0..length).map(function).collect()
}

fn inlined(text: &str) -> String {
    optimized(&context(), text, "inline").to_string()
}

#[test]
fn a_long_private_chain_becomes_one_function() {
    let text = inlined(&chain(1000, "private", 1, false));
    assert_eq!(
        (
            text.matches("func.func").count(),
            text.matches("vector.print").count()
        ),
        (1, 1000)
    );
}

#[test]
fn a_chain_of_conditional_calls_stays_shallow_enough_to_be_read_back() {
    let function = |index: usize| {
        format!(
            "func.func private @f{index}(%x: i1) {{
               %y = func.call @test(%x) : (i1) -> i1
               scf.if %y {{ func.call @f{}(%y) : (i1) -> () }}
               return
             }}\n",
            index + 1
        )
    };
    let ends = "func.func private @test(i1) -> i1
                func.func private @f1100(i1)
                func.func @main(%x: i1) { call @f0(%x) : (i1) -> () return }";
    let text = inlined(&((0..1100).map(function).collect::<String>() + ends));
    context().parse("out.mlir", text.as_str()).unwrap();
    assert_eq!(
        (
            text.matches("scf.if").count(),
            text.matches("call @f").count()
        ),
        (1100, 5)
    );
}

#[test]
fn so_does_a_chain_of_conditionals_that_could_each_sink_into_the_next() {
    let link = |index: usize| {
        format!(
            "%v{} = scf.if %c -> i32 {{ scf.yield %v{index} : i32 }} else {{ scf.yield %v0 : i32 }}\n",
            index + 1
        )
    };
    let links: String = (0..1100).map(link).collect();
    let text = format!("func.func @f(%c: i1, %v0: i32) -> i32 {{ {links} return %v1100 : i32 }}");
    let sunk = optimized(&context(), &text, "control-flow-sink").to_string();
    context().parse("out.mlir", sunk.as_str()).unwrap();
    assert_eq!(
        sunk.lines()
            .filter(|line| line.starts_with("    %"))
            .count(),
        5
    );
}

#[test]
fn branches_that_decide_each_other_go_in_one_sweep() {
    let diamond = |index: usize| {
        format!(
            "cf.cond_br %c{index}, ^taken{index}, ^other{index}
             ^taken{index}: cf.br ^join{index}(%c{index} : i1)
             ^other{index}: vector.print %x : i1
                            cf.br ^join{index}(%x : i1)
             ^join{index}(%c{}: i1):\n",
            index + 1
        )
    };
    let diamonds: String = (0..50).map(diamond).collect();
    let text = format!(
        "func.func @f(%x: i1) -> i1 {{ %c0 = arith.constant true {diamonds} return %c50 : i1 }}"
    );
    let result = optimized(&context(), &text, "canonicalize{max-iterations=1}").to_string();
    assert!(
        result.contains("return %true") && !result.contains("cf."),
        "{result}"
    );
}

/// Blocks that print one of two numbers, and go on to any others by a counter in memory.
fn similar_blocks(seed: u64) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    let blocks: String = (0..6)
        .map(|index| {
            format!(
                "^b{index}:
                 vector.print %n{} : i32
                 %turn{index} = func.call @turn(%count) : (memref<i32>) -> i32
                 cf.switch %turn{index} : i32, [default: ^exit, 0: ^b{}, 1: ^b{}]\n",
                rng.usize(..2),
                rng.usize(..2),
                rng.usize(1..3),
            )
        })
        .collect();
    format!(
        "func.func private @turn(%count: memref<i32>) -> i32 {{
           %one = arith.constant 1 : i32
           %rest = memref.load %count[] : memref<i32>
           %next = arith.shrsi %rest, %one : i32
           memref.store %next, %count[] : memref<i32>
           %bit = arith.andi %rest, %one : i32
           %is_over = arith.cmpi eq, %rest, %one : i32
           %two = arith.constant 2 : i32
           %turn = arith.select %is_over, %two, %bit : i32
           return %turn : i32
         }}
         func.func @main() {{
           %n0 = arith.constant {} : i32
           %n1 = arith.constant 1 : i32
           %count = memref.alloca() : memref<i32>
           memref.store %n0, %count[] : memref<i32>
           %first = func.call @turn(%count) : (memref<i32>) -> i32
           cf.switch %first : i32, [default: ^b3, 0: ^b4, 2: ^b5]
         {blocks}
         ^exit:
           return
         }}",
        rng.u32(256..1024)
    )
}

#[test]
fn merged_blocks_print_the_same() {
    let context = context();
    let mut merged = 0;
    for seed in seeds(60) {
        let text = similar_blocks(seed);
        let before = optimized(&context, &text, "canonicalize");
        let after = optimized(&context, &text, "canonicalize{region-simplify=aggressive}");
        assert_eq!(
            crate::printed(&after),
            Ok(crate::printed(&before).unwrap()),
            "seed {seed}:\n{text}\n{after}"
        );
        let prints = |module: &Body| module.to_string().matches("vector.print").count();
        merged += usize::from(prints(&after) < prints(&before));
    }
    assert!(merged >= 30, "only {merged} programs had blocks merged");
}

#[test]
fn recursive_cycles_are_left_alone() {
    assert_eq!(
        inlined(&chain(5, "private", 2, true))
            .matches("call @")
            .count(),
        10
    );
}

#[test]
fn growth_is_linear_where_full_inlining_would_be_exponential() {
    let text = inlined(&chain(60, "private", 2, false));
    assert!(text.lines().count() < 60 * 2 * 256 && text.matches("func.func").count() < 30);
}

/// A call that may convert its arguments and results.
#[derive(Op)]
#[op(name = "loose.call", implements(CallLike))]
#[op(format = "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, $results)")]
struct LooseCall {
    callee: Prop<SymbolRef>,
    arguments: Vec<Operand>,
    results: Vec<Output>,
}

impl CallLike for LooseCall {
    fn callee(&self) -> Callee {
        Callee::Symbol(self.callee)
    }

    fn arguments(&self) -> &[Value] {
        &self.arguments
    }
}

#[derive(Dialect)]
#[dialect(name = "loose", ops(LooseCall))]
struct Loose;

#[test]
fn a_call_with_other_types_than_its_function_stays() {
    let context = laminir::Driver::standard().dialect(Loose).context().build();
    let text =
        "func.func private @twice(%x: i32) -> i32 { %y = arith.addi %x, %x : i32  return %y : i32 }
        func.func @f(%x: i32) -> (i32, i32, i64, i32) {
          %wide = arith.constant 3 : i64
          %0 = loose.call @twice(%x) : (i32) -> i32
          %1 = loose.call @twice(%wide) : (i64) -> i32
          %2 = loose.call @twice(%x) : (i32) -> i64
          %3 = loose.call @twice() : () -> i32
          return %0, %1, %2, %3 : i32, i32, i64, i32
        }";
    for (passes, calls) in [
        ("inline", 3),
        ("sccp,int-range-optimizations,remove-dead-values", 4),
    ] {
        let result = optimized(&context, text, passes).to_string();
        assert_eq!(result.matches("loose.call").count(), calls, "{result}");
    }
}
