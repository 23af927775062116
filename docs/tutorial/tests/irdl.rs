//! The tutorial's dialect, exported to IRDL and loaded again, against the dialect itself.

use std::fs;
use std::process::Command;

use laminir::{Context, Driver};

fn poly(arguments: &[&str]) -> String {
    let done = Command::new(env!("CARGO_BIN_EXE_poly")).args(arguments).output().unwrap();
    String::from_utf8(done.stdout).unwrap()
}

/// The standard dialects, and `poly` from its IRDL.
fn loaded() -> Context {
    let reader = Driver::standard().context().build();
    let module = reader.parse("poly.irdl", poly(&["doc", "--irdl", "poly"])).unwrap();
    module.verify(None).unwrap();
    let loaded = laminir::irdl::load(&module).unwrap();
    assert!(loaded.warnings.is_empty(), "{:?}", loaded.warnings);
    loaded.register(Driver::standard().context()).build()
}

fn accepts(context: &Context, text: &str) -> bool {
    context.parse("input", text).is_ok_and(|module| module.verify(None).is_ok())
}

/// Every op with every short signature, and with right and wrong properties and regions. None
/// breaks a rule that only a `verify` hook knows, since those are Rust.
fn generic_ops() -> Vec<String> {
    let types = ["!poly.poly<2>", "!poly.poly<3>", "i32", "!poly.poly<256>"];
    let mut lists = vec![vec![]];
    lists.extend(types.map(|only| vec![only]));
    lists.extend(types[..3].iter().flat_map(|&a| types[..3].iter().map(move |&b| vec![a, b])));

    let body = |end| format!("({{ ^entry(%x: i32): {end} }})");
    let yielding = body(r#""poly.yield"(%x) : (i32) -> ()"#);
    let span = "<{span = #poly.span<0, 1>}>";
    let heads = [
        ("add", String::new()),
        ("mul", String::new()),
        ("eval", String::new()),
        ("yield", String::new()),
        ("add", "({})".to_owned()),
        ("constant", String::new()),
        ("constant", "<{coefficients = array<i32: 1>}>".to_owned()),
        ("constant", "{coefficients = array<i32: 1>}".to_owned()),
        ("constant", "<{coefficients = array<i64: 1>}>".to_owned()),
        ("map", format!("{span} {yielding}")),
        ("map", format!("<{{span = 1}}> {yielding}")),
        ("map", format!("{span} {}", body("ub.unreachable"))),
        ("map", format!("{span} ({{}})")),
        ("map", span.to_owned()),
    ];

    let mut texts = Vec::new();
    for (name, middle) in heads {
        for operands in &lists {
            let values: Vec<_> = (0..operands.len()).map(|at| format!("%arg{at}")).collect();
            let typed = values.iter().zip(operands).map(|(it, ty)| format!("{it}: {ty}"));
            let arguments = typed.collect::<Vec<_>>().join(", ");
            let op = format!("\"poly.{name}\"({}) {middle} : ({})", values.join(", "), operands.join(", "));
            for results in &lists[..6] {
                let results = results.join(", ");
                texts.push(format!("func.func @f({arguments}) {{\n{op} -> ({results})\nreturn\n}}\n"));
            }
        }
    }
    texts
}

#[test]
fn both_accept_and_refuse_the_same_generic_ops() {
    let texts = generic_ops();
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/generic_ops.mlir");
    fs::write(path, texts.join("// -----\n")).unwrap();
    let printed = poly(&["opt", path, "--split-input-file"]);
    let verdicts: Vec<bool> = printed.split("// -----\n").map(|it| !it.trim().is_empty()).collect();
    assert_eq!(verdicts.len(), texts.len());
    assert!(verdicts.iter().filter(|&&is_valid| is_valid).count() >= 12);

    let context = loaded();
    for (text, is_valid) in texts.iter().zip(verdicts) {
        assert_eq!(accepts(&context, text), is_valid, "{text}");
    }
}

#[test]
fn the_programs_of_the_tutorial_load() {
    let context = loaded();
    for file in ["tests/ir/program.mlir", "tests/ir/simplify.mlir"] {
        let generic = poly(&["opt", file, "--mlir-print-op-generic"]);
        assert!(generic.contains("\"poly.") && accepts(&context, &generic), "{file}");
    }
}
