//! Reproducers, and `reduce`.

use crate::Folder;

crate::tests!(
    a_panic_leaves_a_reproducer,
    a_failure_leaves_a_reproducer_on_request,
    a_crash_is_reduced_to_its_two_ops,
    unknown_dialects_are_reduced,
    a_useless_test_is_refused,
);

const CRASH: &str = r#"
memref.global "private" @table : memref<4xi32> = dense<1>
func.func private @helper(%x: i32) -> i32 {
  %y = arith.muli %x, %x : i32
  return %y : i32
}
func.func @work(%n: index, %x: i32, %c: i1, %unused: f32) -> (i32, f32) attributes {some.note = "x"} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %table = memref.get_global @table : memref<4xi32>
  cf.cond_br %c, ^loop(%x : i32), ^end(%x : i32)
^loop(%start: i32):
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %start) -> i32 {
    %v = memref.load %table[%i] : memref<4xi32>
    %w = func.call @helper(%v) : (i32) -> i32
    %next = scf.if %c -> i32 {
      %a = arith.addi %acc, %w : i32
      %r = arith.remsi %a, %v {some.mark} : i32
      %s = arith.xori %r, %w : i32
      scf.yield %s : i32
    } else {
      scf.yield %w : i32
    }
    scf.yield %next : i32
  }
  cf.br ^end(%sum : i32)
^end(%result: i32):
  return %result, %unused : i32, f32
}"#;

fn a_panic_leaves_a_reproducer(folder: &Folder) {
    folder.write("in.mlir", CRASH);
    let blame = "in.mlir:7:1: error: the pass 'toy-rewrite' panicked in 'explode': boom";
    let ran = folder
        .run("opt in.mlir --canonicalize=top-down=false --toy-rewrite --mlir-print-ir-after-all");
    let ran = ran.ends(101, &[blame, "pass the arguments: "]);
    let arguments = ran.errors.trim_end().rsplit_once("arguments: ").unwrap().1;
    let saved = folder.read(arguments.split(' ').next().unwrap());
    assert!(
        saved.contains(r#"pipeline: "builtin.module(canonicalize{top-down=false},toy-rewrite)""#),
        "{saved}"
    );
    folder.run(&format!("opt {arguments}")).ends(101, &[blame]);
    folder
        .run("opt in.mlir --run-reproducer")
        .ends(1, &["this is not a reproducer"]);
}

fn a_failure_leaves_a_reproducer_on_request(folder: &Folder) {
    folder.write("in.mlir", "func.func @f(%x: i8) -> i8 {\n%c = arith.constant 7 : i8\n%y = arith.shli %x, %c : i8\nreturn %y : i8\n}");
    let flags = "--mlir-pass-pipeline-crash-reproducer=r.mlir";
    folder
        .run(&format!("opt in.mlir --cse {flags}"))
        .ends(0, &[]);
    assert!(!folder.path("r.mlir").exists());
    folder
        .run(&format!(
            "opt in.mlir -p builtin.module(func.func(cse,toy-rewrite)) {flags}"
        ))
        .ends(1, &["r.mlir"]);
    folder
        .run("opt r.mlir --run-reproducer")
        .ends(1, &["valid before the pass 'toy-rewrite'"]);
}

fn a_crash_is_reduced_to_its_two_ops(folder: &Folder) {
    folder.write("in.mlir", CRASH);
    folder
        .run("reduce in.mlir -o out.mlir --status 101 -- TOOL opt {} --toy-rewrite")
        .ends(0, &["the input", "done"]);
    let expected = "module {
  func.func @work(%arg0: i32) -> i32 {
    %0 = arith.addi %arg0, %arg0 : i32
    %1 = arith.remsi %0, %arg0 : i32
    return %1 : i32
  }
}
";
    assert_eq!(folder.read("out.mlir"), expected);
}

fn unknown_dialects_are_reduced(folder: &Folder) {
    let text = r#"%a = "x.source"() {size = 3} : () -> !x.t
        "x.loop"(%a) ({
        ^bb0(%i: !x.t):
          %b = "x.step"(%i, %a) : (!x.t, !x.t) -> !x.u
          "x.needle"(%b, %i) {keep, drop} : (!x.u, !x.t) -> ()
          "x.end"() : () -> ()
        }) : (!x.t) -> ()"#;
    folder.write("in.mlir", text);
    let allow = "--allow-unregistered-dialect";
    let ran = folder
        .run(&format!(
            "reduce in.mlir -q {allow} --matches needle.*keep -- TOOL opt {allow}"
        ))
        .ends(0, &[]);
    assert_eq!(
        (&ran.output[..], &ran.errors[..]),
        ("module {\n  \"x.needle\"() {keep} : () -> ()\n}\n", "")
    );
}

fn a_useless_test_is_refused(folder: &Folder) {
    folder.write("in.mlir", CRASH);
    folder
        .run("reduce in.mlir -o out.mlir --status 101 -- TOOL opt")
        .ends(1, &["status 0, not 101", "| module"]);
    folder
        .run("reduce in.mlir -o out.mlir -- ./missing")
        .ends(1, &["cannot start ./missing"]);
    folder
        .run("reduce in.mlir -o out.mlir --timeout 0 -- TOOL opt")
        .ends(1, &["runs out of time"]);
    assert!(!folder.path("out.mlir").exists());
}
