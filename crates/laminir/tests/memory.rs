//! What is freed, and what is not. This is a program of its own with one test, since it counts the
//! memory of the whole process.

use std::alloc::System;
use std::panic::catch_unwind;

use laminir::prelude::*;
use laminir::{DenseElements, Int, PrintOptions, bytecode, with_temporary_attributes};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn bytes_in_use() -> i64 {
    let stats = ALLOCATOR.stats();
    stats.bytes_allocated as i64 - stats.bytes_deallocated as i64
}

/// Checks that a round adds less than 16 bytes. Any one attribute or source that stayed would be more,
/// and in every period. A table with a random hash may double once, in any one of them.
fn assert_flat(what: &str, rounds: i64, round: impl Fn(i64)) {
    let least_during = |rounds: std::ops::Range<i64>| {
        let in_use = |number| {
            round(number);
            // It pushes out of the queues what is spared for reuse.
            if number % 64 == 0 {
                flush();
            }
            bytes_in_use()
        };
        rounds.map(in_use).min().unwrap()
    };
    let period = rounds / 4;
    least_during(0..2 * period);
    let levels = [2, 3, 4, 5].map(|at| least_during(at * period..(at + 1) * period));
    let growths = levels.windows(2).map(|pair| (pair[1] - pair[0]) / period);
    let growth = growths.min().unwrap();
    assert!(growth < 16, "{what}: each round leaves {growth} bytes");
}

fn flush() {
    for first in 0..200 {
        drop(OwnedAttribute::from(large_constant(first, 70_000)));
    }
}

fn large_constant(first: u8, length: usize) -> DenseElements {
    let mut bytes = vec![255; length];
    bytes[0] = first;
    let ty = laminir::TensorType::new([length as i64], Type::I8).into();
    DenseElements::from_le_bytes(ty, bytes).unwrap()
}

fn text_of_module(number: i64) -> String {
    let large = (number + 1) << 40;
    format!(
        r#"func.func @f(%input: vector<2xi64>) -> (vector<2xi64>, f64) attributes {{seed = {large}}} {{
             %weights = arith.constant dense<[{number}, {large}]> : vector<2xi64> loc("a.py":{number}:1)
             %few = "arith.constant"() <{{value = sparse<1, {number}> : vector<2xi64>}}> : () -> vector<2xi64>
             %none = arith.subi %few, %few : vector<2xi64>
             %same = arith.addi %weights, %none : vector<2xi64>
             %twice = arith.addi %weights, %same : vector<2xi64>
             %products = arith.muli %input, %twice {{tag = [{number}.25]}} : vector<2xi64>
             %half = arith.constant {number}.5 : f64
             %square = arith.mulf %half, %half : f64
             return %products, %square : vector<2xi64>, f64
           }}
           "other.weights"() <{{all = dense_resource<blob> : tensor<i32>}}> {{
             note = "{number:0200}", own = #other<{number}>, id = distinct[0]<{large}>
           }} : () -> ()
           {{-# dialect_resources: {{ builtin: {{ blob: "0x04000000{number:08x}" }} }} #-}}"#
    )
}

fn modules_leave_nothing(context: &Context) {
    let pipeline = Pipeline::parse(context, "builtin.module(canonicalize,cse)").unwrap();
    let vector = laminir::parse_type(context, "vector<2xi64>").unwrap();
    let mut with_locations = PrintOptions::default();
    with_locations.locations = true;

    assert_flat("a module", 2048, |number| {
        let mut module = context.parse("in.mlir", text_of_module(number)).unwrap();
        pipeline.run(&mut module).into_result().unwrap();
        assert!(module.to_text(with_locations).contains("dense_resource"));

        let mut bytes = Vec::new();
        let encoded = bytecode::encode(&module, &Default::default()).unwrap();
        encoded.write_to(&mut bytes).unwrap();
        let module = bytecode::read(context, "in.mlirbc", bytes).unwrap();

        let input = DenseElements::from_ints(vector, [3, number].map(|it| Int::new(64, it)));
        let called = Interpreter::default().call(&module, "f", &[input.into()], &mut Vec::new());
        let products = called.unwrap().unwrap().results.remove(0).unwrap();
        assert_eq!(
            products.as_dense().unwrap().int(0),
            Some(Int::new(64, 6 * number))
        );
    });
}

fn errors_keep_their_places_and_leave_nothing(context: &Context) {
    assert_flat("an error", 256, |number| {
        let place = ["", "loc(\"a.py\":7:1)"][number as usize % 2];
        let text = format!("\"func.return\"() {{a = {number}.5}} : () -> () {place}");
        let error = context.parse("bad.mlir", text).err().unwrap();
        if number < 2 {
            flush();
        }
        let shown = context.render(&error, false);
        let expected = ["{a = ", "a.py:7:1"][number as usize % 2];
        assert!(shown.contains(expected), "{shown}");
    });
}

fn weights_go_with_their_last_owner(context: &Context) {
    const BYTES: i64 = 8 << 20;
    let before = bytes_in_use();
    let is_held = || bytes_in_use() - before > BYTES / 2;
    let first = with_temporary_attributes(|| {
        let weights = Attribute::array([large_constant(1, BYTES as usize).into()]);
        let root = Module::new().with_attributes(&[("my.weights".into(), weights)]);
        Body::new(context, root)
    });
    let weights = first.attribute(first.root(), "my.weights").unwrap();

    let mut second = context.parse("in.mlir", "").unwrap();
    let root = second.root();
    let changed = second
        .blueprint(root)
        .with_attributes(&[("my.same".into(), weights)]);
    second.update(root, changed);
    drop(first);
    assert!(is_held());

    let owned = OwnedAttribute::from(weights);
    drop(second);
    assert!(is_held() && owned.as_array().unwrap()[0].as_dense().is_some());
    drop(owned);
    assert!(!is_held());
    assert!(catch_unwind(|| weights.to_string()).is_err());
}

fn what_a_program_made_or_kept_stays(context: &Context) {
    let made = Attribute::integer(Type::I64, 1 << 50);
    let text = "module attributes {a.made = 1125899906842624, a.kept = [sparse<0, 2.5> : tensor<1xf64>], a.ty = tensor<i8, 3.5>} {}";
    let module = context.parse("in.mlir", text).unwrap();
    let [kept, ty] = ["a.kept", "a.ty"].map(|name| module.attribute(module.root(), name).unwrap());
    kept.keep();
    drop(module);
    flush();
    assert_eq!(made.as_i64(), Some(1 << 50));
    assert_eq!(
        kept.to_string(),
        "[sparse<0, 2.500000e+00> : tensor<1xf64>]"
    );
    assert_eq!(ty.to_string(), "tensor<i8, 3.500000e+00 : f64>");
}

/// Each thread frees while the others are between making a constant and storing it.
fn threads_free_nothing_of_each_other(context: &Context) {
    let work = |thread: i64| {
        for number in 0..100 {
            let text = text_of_module(number % 7 + thread % 2);
            let module = context.parse("in.mlir", &*text).unwrap();
            let printed = module.to_string();
            (0..20).for_each(|first| drop(OwnedAttribute::from(large_constant(first, 70_000))));
            assert_eq!(module.to_string(), printed);
        }
    };
    std::thread::scope(|scope| (0..4).for_each(|thread| _ = scope.spawn(move || work(thread))));
}

#[test]
fn memory_comes_back() {
    let builder = laminir::Driver::standard().context();
    let context = builder.allow_unregistered(true).build();
    modules_leave_nothing(&context);
    errors_keep_their_places_and_leave_nothing(&context);
    weights_go_with_their_last_owner(&context);
    what_a_program_made_or_kept_stays(&context);
    threads_free_nothing_of_each_other(&context);
}
