//! What `--apply-rules` makes of its file, and says of a bad one.

use std::fs;
use std::process::Command;

const INPUT: &str = "func.func @f(%x: i8) -> i8 {\n%0 = arith.maxsi %x, %x : i8\n%1 = arith.muli %0, %0 : i8\nreturn %1 : i8\n}";

/// The status, and the output or else the errors, of `laminir opt` with these rules.
fn apply(rules: impl AsRef<[u8]>, arguments: &[&str]) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("input"), INPUT).unwrap();
    fs::write(folder.path().join("rules"), &rules).unwrap();
    let done = Command::new(env!("CARGO_BIN_EXE_laminir"))
        .current_dir(&folder)
        .args(["opt", "input", "--apply-rules=file=rules"])
        .args(arguments)
        .output()
        .unwrap();
    assert_eq!(
        fs::read(folder.path().join("rules")).unwrap(),
        rules.as_ref()
    );
    let told = if done.status.success() {
        done.stdout
    } else {
        done.stderr
    };
    (done.status.code(), String::from_utf8(told).unwrap())
}

/// A pattern for `arith.muli`, with more to match on its second line and its rewrite on the third.
fn pattern(matching: &str, rewriting: &str) -> String {
    format!(
        "pdl.pattern @p : benefit(1) {{ %t = type %x = operand \
         %op = operation \"arith.muli\"(%x, %x : !pdl.value, !pdl.value) -> (%t : !pdl.type)\n\
         {matching}\nrewrite %op {{ {rewriting} }} }}\n"
    )
}

const KEEP_OPERAND: &str = "replace %op with (%x : !pdl.value)";

#[test]
fn a_bad_file_gets_a_located_error() {
    let call = |name: &str| format!("apply_native_constraint \"{name}\"(%x : !pdl.value)");
    let cases = [
        ("pdl.pattern {".to_owned(), "rules:1:", "expected"),
        (
            "\nfunc.func private @f()".to_owned(),
            "rules:2:",
            "only 'pdl.pattern'",
        ),
        (
            pattern("", "%new = operation \"arith.adi\""),
            "rules:3:",
            "did you mean 'arith.addi'",
        ),
        (
            pattern("", "%new = operation \"my.op\""),
            "rules:3:",
            "--irdl-file",
        ),
        (
            pattern(&call("laminir.has_one_us"), KEEP_OPERAND),
            "rules:2:",
            "did you mean 'laminir.has_one_use'",
        ),
        (
            pattern(&call("laminir.equal"), KEEP_OPERAND),
            "rules:2:",
            "which takes 2",
        ),
        (
            pattern(
                "%y = operand apply_native_constraint \"laminir.is_zero\"(%y : !pdl.value)",
                KEEP_OPERAND,
            ),
            "rules:2:",
            "neither given nor matched",
        ),
        (
            pattern(
                "%r = result -1 of %op",
                "replace %op with (%r : !pdl.value)",
            ),
            "rules:2:",
            "negative index",
        ),
        (
            "pdl.pattern : benefit(1) { %op = operation\nrewrite %op with \"host\" }".to_owned(),
            "rules:2:",
            "give it a body",
        ),
        (
            pattern(&"pdl.type : i1 ".repeat(2_000), KEEP_OPERAND),
            "rules:1:",
            "limit of 2000",
        ),
        // These show only once the pattern applies.
        (
            pattern(
                "",
                "%new = operation \"arith.addf\"(%x, %x : !pdl.value, !pdl.value) replace %op with %new",
            ),
            "input:3:",
            "the pattern 'p' makes invalid IR",
        ),
        (
            pattern("", "%new = operation \"arith.addi\" replace %op with %new"),
            "input:3:",
            "the pattern 'p' makes invalid IR",
        ),
        (
            pattern(
                "",
                "%new = operation \"func.func\"(%x : !pdl.value) replace %op with %new",
            ),
            "input:3:",
            "a 'func.func' has no operands",
        ),
        (
            pattern("", "replace %op with (%x, %x : !pdl.value, !pdl.value)"),
            "input:3:",
            "by 2 values",
        ),
        (
            pattern(
                "",
                "%new = operation \"arith.muli\"(%x, %x : !pdl.value, !pdl.value) replace %op with %new",
            ),
            "input:",
            "'p'",
        ),
    ];
    for (rules, place, words) in cases {
        let (status, told) = apply(&rules, &[]);
        assert_eq!(status, Some(1), "{rules}\n{told}");
        assert!(
            told.starts_with(place) && told.contains(words),
            "{rules}\n{told}"
        );
    }
}

#[test]
fn a_file_as_people_save_it_gives_the_same() {
    let clean = format!("// é\n{}", pattern("", KEEP_OPERAND));
    let expected = apply(&clean, &[]);
    assert!(expected.1.contains("return %arg0"), "{expected:?}");
    let utf16: Vec<u8> = format!("\u{feff}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(
        apply(
            format!("\u{feff}{}", clean.trim_end().replace('\n', "\r\n")),
            &[]
        ),
        expected
    );
    assert_eq!(apply(utf16, &[]), expected);
    assert!(apply(b"// \xe9", &[]).1.contains("not valid UTF-8"));
}

#[test]
fn no_output_overwrites_the_rules() {
    for flag in ["-o", "--trace-html"] {
        let (status, told) = apply(pattern("", KEEP_OPERAND), &[flag, "rules"]);
        assert!(
            status == Some(1) && told.contains("would overwrite"),
            "{told}"
        );
    }
}

#[test]
fn a_wrong_rule_is_caught_by_the_check() {
    let (status, told) = apply(pattern("", KEEP_OPERAND), &["--check-rewrites"]);
    assert!(
        status == Some(1) && told.contains("the pattern 'p'"),
        "{told}"
    );
}
