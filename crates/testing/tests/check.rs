//! Each directive, with input that it must accept and input that it must refuse.

use laminir_testing::check;

/// Checks, input that passes, input that fails.
const CASES: &[(&str, &str, &str)] = &[
    ("CHECK: a\nCHECK: b", "a b", "b a"),
    ("CHECK: a   b", "a \t b", "ab"),
    ("x // CHECK: a.(", "a.(", "ab("),
    ("CHECK: a\nCHECK-NEXT: b", "a\r\nb", "a\n\nb"),
    ("CHECK: a\nCHECK-NEXT: b", "a\n b", "a b\nb"),
    ("CHECK: a\nCHECK-SAME: b", "a b", "a\nb"),
    ("CHECK: a\nCHECK-EMPTY:\nCHECK-NEXT: b", "a\n\nb", "a\n \nb"),
    ("CHECK: a\nCHECK-EMPTY:\nCHECK-EMPTY:", "a\n\n\nb", "a\n\nb"),
    ("CHECK-COUNT-3: a", "a a\na", "a a"),
    ("CHECK-COUNT-2: a\nCHECK-NOT: a", "a a", "a a a"),
    (
        "CHECK: a\nCHECK-NOT: x\nCHECK-NOT: y\nCHECK: b",
        "x a b y",
        "a y b",
    ),
    ("CHECK-NOT: x", "a", "a\nx"),
    ("CHECK-DAG: a\nCHECK-DAG: b\nCHECK: c", "b a c", "b c a"),
    ("CHECK-DAG: a\nCHECK-DAG: a", "a a", "a"),
    ("CHECK-DAG: a\nCHECK-NOT: x\nCHECK-DAG: b", "a b x", "b a"),
    ("CHECK-NOT: x\nCHECK-DAG: a\nCHECK-DAG: b", "b x a", "x b a"),
    (
        "CHECK-LABEL: f\nCHECK: a\nCHECK-LABEL: g",
        "f a g",
        "f g a g",
    ),
    (
        "CHECK-LABEL: f\nCHECK-NOT: a\nCHECK-LABEL: g",
        "f g a",
        "f a g",
    ),
    (
        "CHECK: c\nCHECK-LABEL: {{^}}a\nCHECK: a",
        "ca\na a",
        "ca\na",
    ),
    ("CHECK: a{{b|c}}d", "acd", "ab"),
    ("CHECK: a{{[^x]*}}b", "a b", "a\nb"),
    ("CHECK: {{^}}a{{$}}", "b\na\nb", "ba\nab"),
    (
        "CHECK: [[X:%[0-9]+]] =\nCHECK: m[[[X]]]",
        "%1 =\nm[%1]",
        "%1 =\nm[%2]",
    ),
    ("CHECK: [[X:.*]] = [[X]];", "a.b = a.b;", "a.b = axb;"),
    (
        "CHECK: <[[X:.]]>\nCHECK: <[[X:.]]>\nCHECK-NOT: [[X]]",
        "<a> <.> a",
        "<a> <b> b",
    ),
    ("CHECK{LITERAL}: [[1], {{2}}]", "[[1], {{2}}]", "[[1], 2]"),
    ("CHECK: é{{.}}", "éa", "ea"),
    (
        r"CHECK-NOT: {{memref\<4xf32\>}}",
        "memref<8xf32>",
        "memref<4xf32>",
    ),
    ("CHECK-NOT: a{{[[:space:]]+}}b", "ab", "a\n b"),
    ("CHECK: {{a|ab}}\nCHECK-NOT: b", "ab", "abb"),
    (
        "CHECK: [[X:a|ab]][[Y:b*]]\nCHECK: <[[X]]>",
        "abb <ab>",
        "abb <a>",
    ),
    ("CHECK: <[[X:a*]]>\nCHECK: [[X]]", "<a> a", "<> a"),
    ("COM: CHECK: x\nCHECK: a COM: b", "a COM: b", "x a"),
    ("{CHECK: x\nCHECK: a", "x a", "a"),
    (r"CHECK: {{[[]}}{{[\]}}{{[]]}}{{\d}}", r"[\]d", r"[\]1"),
    ("CHECK: {{[[:<:]]a[[:>:]]}}", "ba a", "ba ab"),
    (
        "CHECK: %[[#N:]] =\nCHECK: %[[#N+1]] =",
        "%9 = %10 =",
        "%9 = %11 =",
    ),
    (
        "CHECK: [[#%#.4X,N:]]\nCHECK: [[#M:mul(N,2)]]\nCHECK: [[#%d,1-M]]",
        "0x000F 0x001E -29",
        "0x000F 30 -29",
    ),
    ("\nCHECK: :[[@LINE+1]]:[[#@LINE]]:[[#]]", ":3:2:7", ":2:1:7"),
];

#[test]
fn directives_accept_and_refuse() {
    for (checks, good, bad) in CASES {
        check(checks, good).unwrap_or_else(|error| panic!("{checks}\n{error}"));
        assert!(check(checks, bad).is_err(), "{checks}\naccepts\n{bad}");
    }
}

#[test]
fn malformed_checks_fail_whatever_the_input() {
    assert!(check("nothing", "a").is_err());
    assert!(check("CHECK-NEXT: a", "\na").is_err());
    assert!(check("CHECK-NOT: a", "").is_err());
    for line in [
        "CHECK-NXET: a",
        "CHECK_NEXT: a",
        "CHECKNEXT: a",
        "CHECK NEXT: a",
        "CHECK : a",
        "CHECK-NEXT a",
        "CHEKC: a",
        "CHEK-NEXT: a",
        "CHECK:",
        "CHECK-EMPTY: a",
        "CHECK-COUNT-0: a",
        "CHECK: {{a",
        "CHECK: [[X:a",
        "CHECK: [[1]]",
        "CHECK-NOT: {{(}}",
        "CHECK-NOT: [[UNDEFINED]]",
        "CHECK-LABEL: [[X:a]]",
        "CHECK{LITERL}: a",
        "CHECK-NOT: {{b*?}}",
        "CHECK-NOT: {{b${2}c}}",
        "CHECK-NOT: {{(?i)b}}",
        r"CHECK-NOT: {{(b)\1}}",
        "CHECK-NOT: {{[[:word:]]}}",
        "CHECK-NOT: [[#UNDEFINED]]",
        "CHECK-NOT: [[#1-2]]",
        "CHECK-NOT: [[#div(1,0)]]",
        "CHECK-NOT: [[#2*3]]",
        "CHECK-NOT: [[#%o,1]]",
        "CHECK-NOT: [[#N:]] [[#N]]",
    ] {
        let error = check(&format!("// CHECK: a\n// {line}"), "a\na\n").expect_err(line);
        assert!(error.to_string().starts_with("line 2: "), "{error}");
    }
}

#[test]
fn failures_show_the_check_and_the_place() {
    let error = check(
        "CHECK: [[X:%.]] =\nCHECK: use [[X]]",
        "f\n  %a = 1\n  use %b\n",
    )
    .unwrap_err();
    let expected = "\
line 2: no match from the marked line to the end
    CHECK: use [[X]]
    where X is `%a`
in the input:
     1 | f
>    2 |   %a = 1
     3 |   use %b";
    assert_eq!(error.to_string(), expected);
}
