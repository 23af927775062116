//! `--check-rewrites`, `--explain-patterns`, the log and the timeline.

use laminir::RewriteCheck;
use laminir::prelude::*;
use serde_json::Value as Json;

use crate::{Folder, Ran};

crate::tests!(
    edge_values_expose_a_wrong_pattern,
    a_rewrite_may_refine_but_not_add_undefined_behaviour,
    effects_are_compared,
    own_types_are_sampled_and_compared,
    the_pattern_that_breaks_the_ir_is_named,
    the_check_runs_from_rust,
    misses_are_explained,
    the_log_names_passes_and_patterns,
    the_timeline_has_each_pass_on_each_function,
);

const NEGATIONS: &str = "func.func @f(%a: i32, %b: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %x = arith.subi %zero, %a : i32
  %y = arith.subi %zero, %b : i32
  %m = arith.maxsi %x, %y : i32
  return %m : i32
}";

fn opt(folder: &Folder, text: &str, flags: &str) -> Ran {
    folder.write("in.mlir", text);
    folder.run(&format!("opt in.mlir {flags}"))
}

fn of_self(op: &str, ty: &str) -> String {
    format!("func.func @f(%x: {ty}) -> {ty} {{\n  %y = {op} %x, %x : {ty}\n  return %y : {ty}\n}}")
}

fn edge_values_expose_a_wrong_pattern(folder: &Folder) {
    opt(folder, NEGATIONS, "--toy-rewrite").ends(0, &[]);
    let blame = "in.mlir:5:8: error: the pattern 'maximum_of_negations' changes what @f does";
    let parts = [
        blame,
        "on the input (",
        "-2147483648",
        "before returns",
        "after returns -2147483648",
    ];
    let ran = opt(folder, NEGATIONS, "--toy-rewrite --check-rewrites").ends(1, &parts);
    assert_eq!(
        (ran.errors.matches("error:").count(), &ran.output[..]),
        (1, "")
    );
    opt(folder, NEGATIONS, "--toy-rewrite --check-rewrites=passes")
        .ends(1, &["the pass 'toy-rewrite' changes"]);
    opt(
        folder,
        NEGATIONS,
        "--toy-rewrite --check-rewrites --check-inputs=1",
    )
    .ends(0, &[]);
    let parts = [
        "'subtract_self'",
        "([inf, inf])",
        "returns [NaN, NaN]",
        "returns [0.0, 0.0]",
    ];
    opt(
        folder,
        &of_self("arith.subf", "vector<2xf32>"),
        "--toy-rewrite --check-rewrites",
    )
    .ends(1, &parts);
}

fn a_rewrite_may_refine_but_not_add_undefined_behaviour(folder: &Folder) {
    let flags = "--toy-rewrite --check-rewrites";
    opt(folder, &of_self("arith.divui", "i8"), flags).ends(0, &["before and after 2 of 2 changes"]);
    opt(folder, &of_self("arith.ori", "i8"), flags).ends(
        1,
        &["'or_self'", "input (0)", "after fails", "'arith.divsi' op"],
    );
    let fast = of_self("arith.subf", "f32").replace("%x :", "%x fastmath<fast> :");
    opt(folder, &fast, flags).ends(0, &["before and after 0 of 2 changes"]);
}

fn effects_are_compared(folder: &Folder) {
    let cases = [
        (
            "memref.store %x, %m[%i] : memref<?xi8, strided<[?], offset: ?>>",
            "in argument #1",
        ),
        (
            "func.call @outside(%x) : (i8) -> ()",
            "makes call #0 to @outside(0)",
        ),
        ("vector.print %x : i8", "prints \"0\" as line 1"),
    ];
    for (op, difference) in cases {
        let arguments = "%x: i8, %m: memref<?xi8, strided<[?], offset: ?>>, %i: index";
        let text = format!(
            "func.func private @outside(i8)\nfunc.func @f({arguments}) {{\n{op}\nreturn\n}}"
        );
        opt(folder, &text, "--toy-drop-effects --check-rewrites")
            .ends(1, &["'toy-drop-effects' changes", difference]);
    }
}

fn own_types_are_sampled_and_compared(folder: &Folder) {
    let text = "func.func @f(%x: !toy.box) -> !toy.box {\n%y = toy.twice %x\n%z = toy.twice %y\nreturn %z : !toy.box\n}";
    let parts = [
        "'idempotent'",
        "(1 : i64)",
        "returns 4 : i64",
        "returns 2 : i64",
    ];
    opt(folder, text, "--toy-rewrite --check-rewrites").ends(1, &parts);
}

fn the_pattern_that_breaks_the_ir_is_named(folder: &Folder) {
    let text = of_self("arith.shli", "i8").replace(
        "%y = arith.shli %x, %x",
        "%c = arith.constant 7 : i8\n%y = arith.shli %x, %c",
    );
    opt(folder, &text, "--toy-rewrite --check-rewrites")
        .ends(1, &["the pattern 'ill_typed' leaves the IR invalid"]);
}

fn the_check_runs_from_rust(_: &Folder) {
    let (context, check) = RewriteCheck::default().install(
        laminir::Driver::standard()
            .dialect(crate::toy::Toy)
            .context(),
    );
    let context = context.build();
    let pipeline = Pipeline::parse(&context, "builtin.module(toy-rewrite)").unwrap();
    let run = |text: &str| {
        pipeline
            .run(&mut context.parse("in.mlir", text).unwrap())
            .into_result()
    };
    run(&of_self("arith.divui", "i64")).unwrap();
    assert_eq!(check.coverage("arith.divui", "divide_by_self").compared, 1);
    assert!(
        run(NEGATIONS)
            .unwrap_err()
            .message()
            .contains("maximum_of_negations")
    );
}

fn misses_are_explained(folder: &Folder) {
    let text = "func.func @f(%a: i32, %b: i32) -> i32 {
      %n = arith.subi %a, %b : i32
      %0 = arith.maxsi %b, %n : i32
      %1 = arith.divui %0, %b : i32
      %2 = arith.andi %1, %b : i32
      %3 = arith.remsi %2, %b : i32
      return %3 : i32
    }";
    let parts = [
        "3:12: remark: 'maximum_of_negations' does not match this 'arith.maxsi': a field is not `0`",
        "the two `x` differ",
        "the condition `rw.type_of(x) == Type::I1 && x == y` is false",
        "it last found no 'arith.addi' at ",
        "toy.rs:",
    ];
    opt(folder, text, "--toy-rewrite --explain-patterns").ends(0, &parts);
    let ran = opt(
        folder,
        text,
        "--toy-rewrite --explain-patterns=guarded --disable-patterns=guarded",
    );
    assert_eq!(
        ran.ends(0, &["it is turned off"])
            .errors
            .matches("remark")
            .count(),
        1
    );
}

fn the_log_names_passes_and_patterns(folder: &Folder) {
    folder.write("in.mlir", NEGATIONS);
    let log = |level| {
        Ran::of(
            folder
                .command("opt in.mlir --canonicalize --toy-rewrite")
                .env("RUST_LOG", level),
        )
    };
    log("laminir=debug").ends(
        0,
        &[
            "name=\"toy-rewrite\" symbol=\"f\"",
            "rewrote by=\"maximum_of_negations\"",
        ],
    );
    log("trace").ends(0, &["no match"]);
    assert!(
        !log("info")
            .ends(0, &["ran changed=true"])
            .errors
            .contains("rewrote")
    );
}

fn the_timeline_has_each_pass_on_each_function(folder: &Folder) {
    let text = format!("{NEGATIONS}\n{}", NEGATIONS.replace("@f", "@g"));
    opt(folder, &text, "--cse --toy-rewrite --trace-chrome t.json").ends(0, &[]);
    let trace: Json = serde_json::from_str(&folder.read("t.json")).unwrap();
    for (pass, function) in [
        ("cse", "@f"),
        ("cse", "@g"),
        ("toy-rewrite", "@f"),
        ("toy-rewrite", "@g"),
    ] {
        let events = trace["traceEvents"].as_array().unwrap().iter();
        let found: Vec<_> = events
            .filter(|it| it["name"] == pass && it["args"]["on"] == function)
            .collect();
        assert!(
            matches!(found[..], [it] if it["ph"] == "X" && it["dur"].as_f64() > Some(0.0)),
            "{found:?}"
        );
        assert_eq!(found[0]["args"]["changed"], pass != "cse");
    }
}
