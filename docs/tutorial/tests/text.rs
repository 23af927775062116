//! The tutorial's text against its code, and its IRDL against `mlir-opt`.

use std::fs;
use std::process::{Command, Output};

#[test]
fn the_first_step_is_short() {
    assert!(include_str!("../src/basic.rs").lines().count() <= 60);
}

#[test]
fn each_listing_is_in_the_sources() {
    let files = fs::read_dir("src").unwrap().map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap());
    let sources: String = files.collect();
    let listings: Vec<_> = include_str!("../README.md").split("```rust\n").skip(1).collect();
    assert!(listings.len() > 5);
    for listing in listings.iter().map(|rest| rest.split_once("```").unwrap().0) {
        assert!(sources.contains(listing), "this is not in the sources:\n{listing}");
    }
}

fn poly(arguments: &str) -> String {
    let done = Command::new(env!("CARGO_BIN_EXE_poly")).args(arguments.split(' ')).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8(done.stdout).unwrap()
}

#[test]
fn mlir_accepts_and_checks_the_exported_dialect() {
    // `cargo xtask test` sets it where MLIR is installed.
    let Some(mlir_opt) = std::env::var_os("LAMINIR_MLIR_OPT") else {
        return eprintln!("skipped: needs mlir-opt");
    };
    let [irdl, input] =
        ["poly.irdl", "input.mlir"].map(|name| format!("{}/{name}", env!("CARGO_TARGET_TMPDIR")));
    fs::write(&irdl, poly("doc --irdl poly")).unwrap();
    let complaint = |text: &str| {
        fs::write(&input, text).unwrap();
        let Output { status, stderr, .. } =
            Command::new(&mlir_opt).args(["--irdl-file", &irdl, &input]).output().unwrap();
        (!status.success()).then(|| String::from_utf8(stderr).unwrap())
    };
    let generic =
        |file| poly(&format!("opt tests/ir/{file} --mlir-print-op-generic --print-properties-as-attributes"));
    assert_eq!(complaint(&generic("simplify.mlir")), None);
    assert_eq!(complaint(&poly("doc --irdl affine arith cf func math memref scf string ub vector")), None);
    // IRDL cannot declare a terminator.
    let program = generic("program.mlir").replace("poly.yield", "vector.yield");
    assert_eq!(complaint(&program), None);
    let faults = [
        ("%p, %q", "poly.add", "(!poly.poly<2>, !poly.poly<3>) -> !poly.poly<2>", "but got"),
        ("%x, %x", "poly.mul", "(i32, i32) -> i32", "expected base type 'poly.poly'"),
        ("%p, %p", "poly.eval", "(!poly.poly<2>, !poly.poly<2>) -> i32", "expected 'i32'"),
        ("%p", "poly.add", "(!poly.poly<2>) -> !poly.poly<2>", "2 operands"),
        ("", "poly.constant", "() -> !poly.poly<2>", "coefficients"),
    ];
    for (operands, op, ty, expected) in faults {
        let header = "func.func @f(%p: !poly.poly<2>, %q: !poly.poly<3>, %x: i32)";
        let found = complaint(&format!("{header} {{\n%0 = \"{op}\"({operands}) : {ty}\nreturn\n}}"));
        assert!(found.as_ref().is_some_and(|it| it.contains(expected)), "{op}: {found:?}");
    }
    assert!(complaint(&program.replace("#poly.span<1, 3>", "1")).is_some_and(|it| it.contains("poly.span")));
}
