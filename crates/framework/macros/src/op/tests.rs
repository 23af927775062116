//! The errors that `#[derive(Op)]` gives for a wrong declaration.

use proc_macro2::TokenStream;

/// The message for a wrong declaration, and the source text that it points at.
fn refusal(source: &str) -> (String, String) {
    let tokens: TokenStream = source.parse().unwrap();
    let error = super::expand(syn::parse2(tokens).unwrap()).expect_err(source);
    (error.to_string(), error.span().source_text().unwrap())
}

#[test]
fn wrong_declarations_are_refused_on_the_wrong_token() {
    let cases = [
        (
            r#"#[op(nmae = "a.b")] struct B {}"#,
            "did you mean `name`?",
            "nmae",
        ),
        ("struct B {}", "needs `#[op(name", "B"),
        (
            r#"#[op(name = "b")] struct B {}"#,
            "starts with its dialect",
            r#""b""#,
        ),
        (
            r#"#[op(name = "a.b", traits(Pure, Comutative))] struct B {}"#,
            "did you mean `Commutative`?",
            "Comutative",
        ),
        (
            r#"#[op(name = "a.b", fold = f, fold = g)] struct B {}"#,
            "given twice",
            "fold",
        ),
        (
            r#"#[op(name = "a.b")] struct B { x: Opernad<I1> }"#,
            "did you mean `Operand`?",
            "Opernad",
        ),
        (
            r#"#[op(name = "a.b")] struct B { x: Vec<Flag> }"#,
            "cannot be in this container",
            "Vec<Flag>",
        ),
        (
            r#"#[op(name = "a.b")] struct B { #[op(read)] x: Operand }"#,
            "did you mean `reads`?",
            "read",
        ),
        (
            r#"#[op(name = "a.b")] struct B { lhs: Operand, #[op(ty = f(lsh))] y: Output }"#,
            "did you mean `lhs`?",
            "lsh",
        ),
        (
            r#"#[op(name = "a.b")] struct B { all: Vec<Region>, last: Region }"#,
            "only the last",
            "all",
        ),
        (
            r#"#[op(name = "a.b", traits(ConstantLike))] struct B {}"#,
            "first property",
            "ConstantLike",
        ),
        (
            r#"#[op(name = "a.b", format = "attr-dict")] struct B { lhs: Operand }"#,
            "does not mention `$lhs`",
            "lhs",
        ),
        (
            r#"#[op(name = "a.b", format = "attr-dict")] struct B { all: Vec<Output> }"#,
            "needs `type($all)`",
            "all",
        ),
    ];
    for (source, message, token) in cases {
        let (actual, at) = refusal(source);
        assert!(actual.contains(message), "{source}: {actual}");
        assert_eq!(at, token, "{source}");
    }
}

#[test]
fn wrong_formats_are_refused() {
    let cases = [
        ("$lsh attr-dict", "unknown field `lsh`; did you mean `lhs`?"),
        ("$lhs attr-dcit", "did you mean `attr-dict`?"),
        (
            "$lhs custom<X>(attr-dict) attr-dict",
            "exactly one `attr-dict`",
        ),
        (
            "$lhs prop-dict prop-dict attr-dict",
            "at most one `prop-dict`",
        ),
        ("$lhs | attr-dict", "found `|`"),
        ("$lhs oilist($size) attr-dict", "starts with a literal"),
        ("$lhs oilist(`a` $size^) attr-dict", "takes no anchor"),
        (
            "$lhs oilist(`a` $size | `a` $exact) attr-dict",
            "two clauses start with `a`",
        ),
        (
            "$lhs oilist(`a` $size | `b`) attr-dict",
            "clause `b` shows no field",
        ),
        ("oilist(`a` $lhs) attr-dict", "`$lhs` is always there"),
        ("$lhs custom<X>(arguments($lhs)) attr-dict", "one `Region`"),
        (
            "$lhs $body custom<X>(arguments($body)) attr-dict",
            "must come before",
        ),
        (
            "$lhs custom<X>(arguments($body)) regions attr-dict",
            "one by one",
        ),
        ("$lhs $body regions attr-dict", "mentions `$body` twice"),
        ("custom<X>(ref($lhs)) $lhs attr-dict", "has already given"),
        ("$lhs", "exactly one `attr-dict`"),
        ("$lhs $lhs attr-dict", "mentions `$lhs` twice"),
        (
            "$lhs , attr-dict",
            "literal in backquotes in the format, found `,`",
        ),
        ("$lhs `, attr-dict", "closing ` is missing"),
        ("$lhs $sum attr-dict", "only the type of a result"),
        ("$lhs type($size) attr-dict", "`$size` has no type"),
        ("$lhs $size attr-dict", "needs an optional group"),
        ("$lhs $exact attr-dict", "a flag is the anchor"),
        ("($lhs^)? attr-dict", "`$lhs` is always there"),
        ("$lhs (`size` $size)? attr-dict", "needs an anchor"),
        ("$lhs^ attr-dict", "belongs inside an optional group"),
        (
            "$lhs attr-dict type($sum) type(results)",
            "type of `$sum` twice",
        ),
        (
            "$lhs attr-dict custom<X>(ref(type($lhs)))",
            "has already given",
        ),
    ];
    for (format, message) in cases {
        let fields =
            "lhs: Operand, size: Option<Prop<i64>>, exact: Flag, body: Region, sum: Output";
        let (actual, at) = refusal(&format!(
            r#"#[op(name = "a.b", format = "{format}")] struct B {{ {fields} }}"#
        ));
        assert!(actual.contains(message), "{format}: {actual}");
        assert_eq!(at, format!("\"{format}\""));
    }
}
