//! Bufferization and deallocation of random programs, and of a user's ops.

use std::ops::Range;

use laminir::bufferization::Bufferizable;
use laminir::prelude::*;
use laminir::tensor::DestinationStyle;

use crate::{context, optimized, printed, seeds};

/// Checks that `text` prints the same after each of `pipelines`, and returns how many copies each
/// leaves. One that frees buffers must free them all.
fn copies_after<const N: usize>(context: &Context, text: &str, pipelines: [&str; N]) -> [usize; N] {
    let expected =
        printed(&optimized(context, text, "")).unwrap_or_else(|error| panic!("{error}\n{text}"));
    pipelines.map(|passes| {
        let module = optimized(context, text, passes);
        let frees = passes.contains("deallocation") || passes.contains("tensors-to-buffers");
        let output = Interpreter::default().check_leaks(frees).output_of(&module);
        let output = output.unwrap_or_else(|error| panic!("{passes}: {error}\n{text}"));
        assert_eq!(output, expected, "{passes}:\n{text}");
        module.to_string().matches("memref.copy").count()
    })
}

#[test]
fn tensors_that_may_share_buffers_keep_their_elements() {
    let context = context();
    let mut planned = 0;
    let mut unplanned = 0;
    for seed in seeds(12) {
        let [in_place, always_copying, ..] = copies_after(
            &context,
            &laminir_programs::shared_tensors(seed),
            [
                "one-shot-bufferize{bufferize-function-boundaries},buffer-deallocation-pipeline",
                "one-shot-bufferize{bufferize-function-boundaries copy-before-write}",
                "one-shot-bufferize",
                "canonicalize,fold-tensor-subset-ops,cse,tensors-to-buffers",
            ],
        );
        planned += in_place;
        unplanned += always_copying;
    }
    assert!(planned < unplanned, "{planned} copies against {unplanned}");
}

#[test]
fn programs_of_tensors_become_programs_of_buffers() {
    let context = context();
    for seed in seeds(10) {
        let text = laminir_programs::tensors(seed);
        copies_after(&context, &text, ["tensors-to-buffers"]);
        assert!(
            !optimized(&context, &text, "tensors-to-buffers")
                .to_string()
                .contains("tensor<")
        );
    }
}

#[test]
fn each_buffer_is_freed_once_and_none_is_copied() {
    let context = context();
    for seed in seeds(20) {
        let pipelines = [
            "buffer-deallocation-pipeline",
            "convert-scf-to-cf,buffer-deallocation-pipeline",
        ];
        assert_eq!(
            copies_after(
                &context,
                &laminir_programs::unfreed_buffers(seed),
                pipelines
            ),
            [0, 0]
        );
    }
}

/// Adds its input to its init, which is a tensor or a memref.
#[derive(Op)]
#[op(name = "my.accumulate", implements(DestinationStyle, Bufferizable))]
struct Accumulate {
    input: Operand,
    init: Operand,
    results: Vec<Output>,
}

impl DestinationStyle for Accumulate {
    fn init_positions(&self) -> Range<usize> {
        1..2
    }
}

impl Bufferizable for Accumulate {}

/// A loop that knows nothing of tensors or buffers.
#[derive(Op)]
#[op(name = "my.repeat", traits(RecursiveEffects), terminator = Next, implements(RegionFlow))]
struct Repeat {
    inits: Vec<Operand>,
    body: Region,
    results: Vec<Output>,
}

impl RegionFlow for Repeat {
    fn transfers(&self, body: &Body, op: Op) -> Vec<RegionTransfer> {
        RegionTransfer::of_loop(body, op)
    }
}

#[derive(Op)]
#[op(name = "my.next", traits(Pure, ReturnLike))]
struct Next {
    values: Vec<Operand>,
}

#[derive(Dialect)]
#[dialect(name = "my", ops(Accumulate, Repeat, Next))]
struct My;

#[test]
fn a_users_destination_style_op_works_in_place_in_a_users_loop() {
    let context = laminir::Driver::standard().dialect(My).context().build();
    let text = r#"
        !t = tensor<4xf32>
        func.func @f(%x: !t) -> !t {
          %sum = "my.repeat"(%x) ({ ^bb0(%partial: !t):
            %next = "my.accumulate"(%x, %partial) : (!t, !t) -> !t
            "my.next"(%next) : (!t) -> ()
          }) : (!t) -> !t
          return %sum : !t
        }"#;
    let after = optimized(&context, text, "tensors-to-buffers").to_string();
    let (before, inside) = after.split_once("my.repeat").unwrap();
    assert!(before.contains("memref.copy %arg0, %alloc"), "{after}");
    assert!(
        inside.contains(r#""my.accumulate"(%arg0, %alloc)"#),
        "{after}"
    );
    assert!(
        inside.contains("return %alloc") && !inside.contains("memref.copy"),
        "{after}"
    );
}
