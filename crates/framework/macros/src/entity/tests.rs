//! What a wrong declaration is told, and on which token.

use proc_macro2::TokenStream;
use syn::{DeriveInput, Result};

use super::{enumeration, structure};

#[track_caller]
fn check(expand: fn(DeriveInput) -> Result<TokenStream>, source: &str, token: &str, message: &str) {
    let error = expand(syn::parse_str(source).unwrap()).expect_err(source);
    assert_eq!(
        (
            error.span().source_text().as_deref(),
            error.to_string().as_str()
        ),
        (Some(token), message)
    );
}

#[test]
fn wrong_enumerations() {
    let keys = [
        (
            r#"nmae = "a.b""#,
            "nmae",
            "unknown key `nmae`; did you mean `name`?",
        ),
        (
            r#"name = "b""#,
            r#""b""#,
            "a name has the form `dialect.name`",
        ),
        (
            "integer = i65",
            "i65",
            "unknown integer type `i65`; did you mean `i64`?",
        ),
        (
            "integer = i64, integer = i32",
            "integer",
            "this key is given twice",
        ),
        (
            r#"name = "a.b", integer = i64"#,
            "i64",
            "give `name` or `integer`, not both",
        ),
        (
            "integer = i64, flags",
            "flags",
            "`flags`, `bare` and `spaced` need `name = \"dialect.name\"`",
        ),
        (
            r#"name = "a.b", all = "x""#,
            r#""x""#,
            "`none`, `all` and `separator` need `flags`",
        ),
        (
            r#"name = "a.b", flags, all = "one""#,
            "One",
            "the spelling `one` is taken",
        ),
        (
            r#"name = "a.b", flags, separator = ";""#,
            r#"";""#,
            "a separator is `,` or `|`, with any spaces around it",
        ),
    ];
    for (keys, token, message) in keys {
        check(
            enumeration::expand,
            &format!("#[attr({keys})] enum E {{ One }}"),
            token,
            message,
        );
    }
    let cases = [
        (
            "One(u8)",
            "(u8)",
            "a case of an `EnumAttribute` has no fields",
        ),
        (
            r#"One, #[attr(name = "one")] Two"#,
            r#""one""#,
            "the spelling `one` is taken",
        ),
        (
            "",
            "E",
            "`EnumAttribute` needs an enum with at least one case",
        ),
    ];
    for (cases, token, message) in cases {
        check(
            enumeration::expand,
            &format!("#[attr(integer = i64)] enum E {{ {cases} }}"),
            token,
            message,
        );
    }
}

#[test]
fn wrong_structs() {
    let declarations = [
        ("struct T;", "T", "add `#[ty(name = \"dialect.name\")]`"),
        (
            "struct T(u8);",
            "T",
            "this derive needs a struct with named fields, or a unit struct",
        ),
        (
            "struct T<X> { x: X }",
            "<X>",
            "a type or attribute cannot be generic",
        ),
        (
            r#"#[ty(fromat = "")] struct T;"#,
            "fromat",
            "unknown key `fromat`; did you mean `format`?",
        ),
        (
            r#"#[ty(name = "a.b", format = "$x")] struct T { x: u8, y: u8 }"#,
            "y",
            "`$y` is missing from the format",
        ),
        (
            r#"#[ty(name = "a.b")] struct T { x: Option<u8>, y: u8 }"#,
            "x",
            "only the last of `params` can be an `Option`; use `struct(params)` or optional groups",
        ),
    ];
    for (source, token, message) in declarations {
        check(structure::expand_type, source, token, message);
    }
    check(
        structure::expand_attribute,
        "enum E { One }",
        "E",
        "an enum derives `EnumAttribute`",
    );
}

#[test]
fn wrong_formats() {
    let formats = [
        ("$widht", "unknown field `widht`; did you mean `width`?"),
        (
            "$x",
            "unknown field `x`; expected one of `width`, `dims`, `tag`",
        ),
        ("$width params", "the format has `$width` twice"),
        (
            "stuct(params)",
            "unknown directive `stuct`; did you mean `struct`?",
        ),
        (
            "`<<`",
            "the literal `<<` is not one keyword or punctuation mark",
        ),
        (
            "`<",
            "expected a closing backquote at the end of the format",
        ),
        (
            "< params",
            "expected a literal, a `$field`, a group or a directive in the format, found `<`",
        ),
        ("params)", "a `)` of the format closes nothing"),
        ("$tag^", "`^` marks an anchor only inside an optional group"),
        ("($tag^)", "expected `?` at the end of the format"),
        (
            "(`of` $tag)?",
            "an optional group needs an anchor, as in `$field^`",
        ),
        (
            "(`of`^ $tag)?",
            "an anchor is a field, or a directive that has fields",
        ),
        ("($tag^ $dims^)?", "an optional group has only one anchor"),
        (
            "(`of`) : ($tag^)?",
            "the anchor belongs before the `:` of its group",
        ),
        (
            "(custom<X>($tag)^)?",
            "an optional group starts with a literal or a field",
        ),
        (
            "($width^)?",
            "`$width` is in an optional group, so it must be an `Option`, a `Vec` or `Flags`",
        ),
        (
            "$dims `,` $width",
            "the list `$dims` would take the `,` after it; put it in brackets",
        ),
    ];
    for (format, message) in formats {
        let fields = "width: u8, dims: Vec<u8>, tag: Option<u8>";
        let source = format!(r#"#[ty(name = "a.b", format = "{format}")] struct T {{ {fields} }}"#);
        check(
            structure::expand_type,
            &source,
            &format!("\"{format}\""),
            message,
        );
    }
}
