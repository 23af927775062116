//! The verdicts of `laminir prove`, and the commands that replay its refutations.

use std::fs;
use std::process::{Command, Output};

use tempfile::TempDir;

/// Two functions with one signature, in a folder where commands run.
struct Pair(TempDir);

impl Pair {
    fn new(signature: &str, before: &str, after: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, code) in [("before.mlir", before), ("after.mlir", after)] {
            fs::write(
                folder.path().join(name),
                format!("func.func @f{signature} {{\n{code}\n}}"),
            )
            .unwrap();
        }
        Self(folder)
    }

    fn run<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_laminir"));
        command
            .current_dir(&self.0)
            .env("TMPDIR", self.0.path())
            .args(arguments)
            .output()
            .unwrap()
    }

    #[track_caller]
    fn expect(&self, verdict: &str) -> String {
        let done = self.run(["prove", "before.mlir", "after.mlir"]);
        let text = String::from_utf8(done.stdout).unwrap();
        assert!(
            text.starts_with(verdict),
            "{text}{}",
            String::from_utf8_lossy(&done.stderr)
        );
        assert_eq!(done.status.code(), Some(i32::from(verdict != "proved")));
        text
    }

    /// The old code must run, and the new must fail or print something else.
    #[track_caller]
    fn expect_replayed_refutation(&self) {
        let text = self.expect("refuted");
        let replay =
            |line: &str| self.run(shlex::split(line).unwrap()[1..].iter().map(String::as_str));
        let runs: Vec<Output> = text
            .split_once("to replay it:\n")
            .unwrap()
            .1
            .lines()
            .map(replay)
            .collect();
        assert!(runs[0].status.success(), "{text}{:?}", runs[0]);
        assert!(
            !runs[1].status.success() || runs[0].stdout != runs[1].stdout,
            "{text}{runs:?}"
        );
    }
}

#[test]
fn one_input_in_four_billion_is_found() {
    let test = "%c = arith.constant 1234567 : i32  %p = arith.muli %x, %c : i32
        %one = arith.constant 1 : i32  %r = arith.cmpi eq, %p, %one : i32  return %r : i1";
    Pair::new(
        "(%x: i32) -> i1",
        test,
        "%r = arith.constant false  return %r : i1",
    )
    .expect_replayed_refutation();
}

#[test]
fn poison_may_go_but_not_come() {
    let sum = |flags| format!("%r = arith.addi %x, %y {flags} : i8  return %r : i8");
    let signature = "(%x: i8, %y: i8) -> i8";
    Pair::new(signature, &sum("overflow<nsw>"), &sum("")).expect("proved");
    Pair::new(signature, &sum(""), &sum("overflow<nsw>")).expect("refuted");

    let signature = "(%x: i1, %y: i1) -> i1";
    let select = "%no = arith.constant false  %r = arith.select %x, %y, %no : i1  return %r : i1";
    let and = "%r = arith.andi %x, %y : i1  return %r : i1";
    Pair::new(signature, and, select).expect("proved");
    Pair::new(signature, select, and).expect_replayed_refutation();
}

#[test]
fn a_division_may_not_leave_its_branch() {
    let guarded = "%r = scf.if %c -> i32 { %q = arith.divui %x, %y : i32  scf.yield %q : i32 } else { scf.yield %x : i32 }  return %r : i32";
    let hoisted =
        "%q = arith.divui %x, %y : i32  %r = arith.select %c, %q, %x : i32  return %r : i32";
    let signature = "(%c: i1 {llvm.noundef}, %x: i32, %y: i32) -> i32";
    Pair::new(signature, hoisted, guarded).expect("proved");
    Pair::new(signature, guarded, hoisted).expect_replayed_refutation();
}

#[test]
fn the_sign_of_zero_counts() {
    let sum = |zero| {
        format!("%z = arith.constant {zero} : f64  %r = arith.addf %x, %z : f64  return %r : f64")
    };
    Pair::new("(%x: f64) -> f64", &sum("-0.0"), "return %x : f64").expect("proved");
    Pair::new("(%x: f64) -> f64", &sum("0.0"), "return %x : f64").expect_replayed_refutation();
}

#[test]
fn memrefs_may_overlap_unless_promised_not_to() {
    let stores = "%i = arith.constant 1 : index
        memref.store %x, %a[%i] : memref<4xi32>  memref.store %y, %b[%i] : memref<4xi32>";
    let loaded = format!("{stores}  %r = memref.load %a[%i] : memref<4xi32>  return %r : i32");
    let forwarded = format!("{stores}  return %x : i32");
    let signature = |promise| {
        format!("(%a: memref<4xi32> {promise}, %b: memref<4xi32>, %x: i32, %y: i32) -> i32")
    };
    Pair::new(&signature("{llvm.noalias}"), &loaded, &forwarded).expect("proved");
    Pair::new(&signature(""), &loaded, &forwarded).expect_replayed_refutation();
}

#[test]
fn tensors_and_vectors_are_compared_lane_by_lane() {
    let read = |source| {
        format!(
            "%t2 = tensor.insert %x into %t[%i] : tensor<?xi16>  %r = tensor.extract {source} : tensor<?xi16>  return %r : i16"
        )
    };
    let signature = "(%t: tensor<?xi16>, %x: i16, %i: index, %j: index) -> i16";
    Pair::new(signature, &read("%t2[%i]"), "return %x : i16").expect("proved");
    Pair::new(signature, &read("%t2[%j]"), &read("%t[%j]")).expect_replayed_refutation();

    let shuffle = |mask| {
        format!(
            "%r = vector.shuffle %v, %v {mask} : vector<2xi8>, vector<2xi8>  return %r : vector<2xi8>"
        )
    };
    let signature = "(%v: vector<2xi8>) -> vector<2xi8>";
    Pair::new(signature, &shuffle("[1, 0]"), &shuffle("[3, 2]")).expect("proved");
    Pair::new(signature, &shuffle("[1, 0]"), &shuffle("[3, 3]")).expect_replayed_refutation();
}

#[test]
fn a_loop_is_proved_only_if_its_end_is_reached() {
    let sum = |end: &str| {
        format!(
            "%zero = arith.constant 0 : i32  %one = arith.constant 1 : i32  %five = arith.constant 5 : i32
            %r = scf.for %i = %zero to {end} step %one iter_args(%s = %zero) -> i32 : i32 {{
              %t = arith.addi %s, %x : i32  scf.yield %t : i32
            }}  return %r : i32"
        )
    };
    let product = |factor: &str| {
        format!(
            "%zero = arith.constant 0 : i32  %five = arith.constant 5 : i32  %count = arith.maxsi %n, %zero : i32
            %r = arith.muli %x, {factor} : i32  return %r : i32"
        )
    };
    let signature = "(%x: i32 {llvm.noundef}, %n: i32) -> i32";
    Pair::new(signature, &sum("%five"), &product("%five")).expect("proved");
    Pair::new(signature, &sum("%n"), &product("%five")).expect_replayed_refutation();
    assert!(
        Pair::new(signature, &sum("%n"), &product("%count"))
            .expect("unknown")
            .contains("loop")
    );
}

#[test]
fn an_operand_that_a_map_ignores_spreads_no_poison() {
    let before = "%p = ub.poison : index  %r = affine.apply affine_map<(i, j) -> (j)>(%p, %x)  return %r : index";
    let signature = "(%x: index) -> index";
    Pair::new(signature, before, "return %x : index").expect("proved");
    Pair::new(
        signature,
        before,
        "%r = arith.constant 0 : index  return %r : index",
    )
    .expect_replayed_refutation();
}

#[test]
fn a_reduction_of_rows_is_their_sum() {
    let reduce = |dimension| {
        format!(
            "%r = vector.multi_reduction <add>, %m, %a [{dimension}] : vector<2x2xf32> to vector<2xf32>  return %r : vector<2xf32>"
        )
    };
    let sum = "%0 = vector.extract %m[0] : vector<2xf32> from vector<2x2xf32>
        %1 = vector.extract %m[1] : vector<2xf32> from vector<2x2xf32>
        %s = arith.addf %a, %0 : vector<2xf32>
        %r = arith.addf %s, %1 : vector<2xf32>  return %r : vector<2xf32>";
    let signature = "(%m: vector<2x2xf32>, %a: vector<2xf32>) -> vector<2xf32>";
    Pair::new(signature, &reduce(0), sum).expect("proved");
    Pair::new(signature, &reduce(1), sum).expect_replayed_refutation();
}
