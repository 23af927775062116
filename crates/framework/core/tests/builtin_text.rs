//! The text of builtin types and attributes.

use laminir_core::{
    Attribute, Context, DYNAMIC, DenseElements, LocationKind, MAX_NESTING, Type, parse_attribute,
    parse_type,
};

fn attribute(text: &str) -> Attribute {
    parse_attribute(&Context::builder().allow_unregistered(true).build(), text)
        .unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn ty(text: &str) -> Type {
    parse_type(&Context::builder().allow_unregistered(true).build(), text)
        .unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// The column and the message of the error in `text`.
fn refusal(text: &str) -> (u32, String) {
    let context = Context::builder().allow_unregistered(true).build();
    let Err(error) = parse_attribute(&context, text) else {
        panic!("{text} was accepted")
    };
    match context.location_attribute(error.location()).as_location() {
        Some(LocationKind::File { start, .. }) => (start.1, error.message().to_owned()),
        other => panic!("{text}: the error is at {other:?}"),
    }
}

const CANONICAL: &str = r#"
(i0, si7, ui16777215, index, bf16, f8E4M3FN, none) -> (() -> ())
tuple<complex<f16>, tuple<>, vector<f32>, vector<3x[8]xi1>>
[tensor<*xf32>, tensor<0x?xvector<2xi8>, 1 : i64>, tensor<!my.thing>]
[memref<*xi8, 3>, memref<?xmemref<f32>, strided<[?], offset: -2>, "shared">]
memref<4x4xf32, affine_map<(d0, d1)[s0] -> (d1, d0 + s0)>, 1 : i32>
[1, 2.000000e+00, 0x7FF0000000000000 : f64, 3 : index, 255 : ui8, -1 : si1, true, unit]
-170141183460469231731687303715884105728 : i128
{"a b" = 1 : i64, flag, text = "\00\22\\" : i8}
[@a, @a::@"b c"]
affine_map<(d0) -> (d0 + -9223372036854775808, (-d0) floordiv 2)>
affine_set<(d0)[s0] : (d0 - s0 >= 0, d0 mod 2 == 0)>
[array<i64>, array<i1: true>, array<i32: -1, 2>, array<ui8: 200>, array<f16: 1.500000e+00>]
dense<[[[1], [2]], [[3], [-4]]]> : vector<2x2x1xi5>
dense<[(1,2), (3,4)]> : tensor<2xcomplex<i8>>
dense<["a>", "b:"]> : tensor<2x!my.string>
dense<> : tensor<3x0xf32>
dense<7> : tensor<4000000000x4000000000x4000000000xi32>
sparse<[[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi32>
sparse<0, [5, 6]> : tensor<2x2xi32>
sparse<[[]], 5> : tensor<i32>
sparse<> : tensor<2xi32>
dense_resource<weights> : tensor<2xi32>
[distinct[0]<>, distinct[1]<distinct[2]<1 : i8>>, distinct[0]<>]
loc(callsite("f"("a.c":1:2 to :9) at fused<"why">["b.c":3:4 to 5:6, "g"]))
[#my.a<[(->)] ">">, #my<a b> : i32, !my<"text">, !my<>]
"#;

#[test]
fn canonical_text_is_printed_as_it_was_read() {
    for text in CANONICAL.trim().lines() {
        assert_eq!(attribute(text).to_string(), text);
    }
}

#[test]
fn other_spellings_become_canonical() {
    for (text, printed) in [
        ("tensor< 2 x ? x f32 >", "tensor<2x?xf32>"),
        ("memref<0xf32, affine_map<(i) -> (i)>, 0>", "memref<0xf32>"),
        ("0xFF : i8", "-1 : i8"),
        ("-1 : i1", "true"),
        ("0x3C00 : f16", "1.000000e+00 : f16"),
        ("{b = unit, a = 1.}", "{a = 1.000000e+00 : f64, b}"),
        ("\"a\" : none", "\"a\""),
        ("strided<[1], offset: 0>", "strided<[1]>"),
        (
            "affine_set<(i)[n] : (i <= n)>",
            "affine_set<(d0)[s0] : (-d0 + s0 >= 0)>",
        ),
        ("affine_set<() : ()>", "affine_set<() : (0 == 0)>"),
        (
            "dense<[3, // a > b\n 3]> : tensor<2xi8>",
            "dense<3> : tensor<2xi8>",
        ),
        (
            "dense<\"0x05\"> : tensor<3xi1>",
            "dense<[true, false, true]> : tensor<3xi1>",
        ),
        (
            "dense<\"0xff\"> : tensor<99xi1>",
            "dense<true> : tensor<99xi1>",
        ),
        (
            "dense<\"0x0FFF\"> : tensor<2xi4>",
            "dense<-1> : tensor<2xi4>",
        ),
        ("distinct[7]<unit>", "distinct[0]<>"),
        ("loc(\"a\":3)", "loc(\"a\":3:0)"),
        ("loc(fused[unknown, \"a\"(unknown), \"a\"])", "loc(\"a\")"),
        (
            "loc(fused[\"a\", fused[\"b\", \"a\"]])",
            "loc(fused[\"a\", \"b\"])",
        ),
        ("loc(fused<1>[])", "loc(fused<1 : i64>[unknown])"),
        ("#my<name<1>>", "#my.name<1>"),
        ("!my.a-b", "!my<a-b>"),
    ] {
        assert_eq!(attribute(text).to_string(), printed);
    }
}

#[test]
fn more_than_a_hundred_numbers_are_printed_in_hexadecimal() {
    let list = |count: usize, element: &str| {
        attribute(&format!(
            "dense<[1{}]> : tensor<{count}x{element}>",
            ", 0".repeat(count - 1)
        ))
    };
    assert!(list(100, "i16").to_string().starts_with("dense<[1, 0, "));
    for (element, bytes) in [("i16", 202), ("i1", 13)] {
        let text = format!(
            "dense<\"0x01{}\"> : tensor<101x{element}>",
            "00".repeat(bytes - 1)
        );
        assert_eq!(list(101, element).to_string(), text);
        assert_eq!(list(101, element), attribute(&text));
    }
}

#[test]
fn faults_are_reported_where_they_are() {
    for (text, column, part) in [
        ("i16777216", 1, "at most"),
        ("tensr<2xf32>", 1, "did you mean 'tensor'"),
        ("complex<index>", 9, "cannot hold"),
        ("vector<2x0xf32>", 10, "at least 1"),
        ("vector<2xcomplex<f32>>", 10, "cannot hold"),
        ("tensor<2f32>", 9, "'x'"),
        ("tensor<9223372036854775808xf32>", 8, "63 bits"),
        ("tensor<*xf32, 1>", 15, "unranked"),
        ("memref<2xtensor<f32>>", 10, "cannot hold"),
        ("memref<2xf32, affine_map<(i, j) -> (i, j)>>", 15, "rank 2"),
        ("memref<*xf32, strided<[]>>", 15, "unranked"),
        ("memref<2xf32, 1, strided<[1]>>", 18, "follow"),
        ("memref<2xf32, 1.0>", 15, "memory space"),
        ("[256 : i8]", 2, "not a value"),
        ("-129 : i8", 1, "not a value"),
        ("128 : si8", 1, "not a value"),
        ("-1 : ui8", 1, "not a value"),
        ("9223372036854775808 : index", 1, "not a value"),
        ("1 : f32", 1, "decimal point"),
        ("1.5 : i32", 1, "fractions"),
        ("0x10000 : f16", 1, "16 bits"),
        ("-0x1 : f16", 1, "minus"),
        ("{a, b, a}", 8, "already"),
        (
            "{a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, q}",
            53,
            "already",
        ),
        ("affine_map<(i, i) -> ()>", 16, "twice"),
        ("affine_map<(i) -> (j)>", 20, "declared"),
        ("affine_map<(i, j) -> (i * j)>", 25, "not affine"),
        ("affine_map<(i) -> (2 mod i)>", 22, "not affine"),
        ("affine_set<(i) : (i > 0)>", 21, "'>='"),
        ("array<i4: 1>", 7, "whole bytes"),
        ("array<i1: 1>", 11, "'true'"),
        ("dense<[1, 2]> : tensor<3xi8>", 1, "shape"),
        ("dense<[[1], 2]> : tensor<2x1xi8>", 13, "differs"),
        ("dense<[1, 300]> : tensor<2xi8>", 11, "not a value"),
        ("dense<1> : tensor<?xi8>", 12, "static"),
        ("dense<> : tensor<1xi8>", 1, "no elements"),
        ("dense<\"0x010203\"> : tensor<2xi8>", 1, "3 bytes"),
        ("dense<\"0x0G\"> : tensor<2xi8>", 7, "hexadecimal"),
        ("sparse<[[0, 2]], [1]> : tensor<2x2xi8>", 1, "outside"),
        ("sparse<[0, 1], [1]> : tensor<2xi8>", 1, "2 indices"),
        ("[distinct[0]<1>, distinct[0]<2>]", 18, "another"),
        ("loc(callsite(\"a\" \"b\"))", 18, "'at'"),
        ("[#nowhere]", 2, "not defined"),
        ("!builtin.thing", 1, "has no type"),
        ("#my<(]>", 5, "matching"),
        ("unit unit", 6, "nothing more"),
    ] {
        let (actual, message) = refusal(text);
        assert!(
            actual == column && message.contains(part),
            "{text}: column {actual}: {message}"
        );
    }
}

#[test]
fn nesting_stops_at_the_limit() {
    let check = || {
        for (start, open, middle, close, end) in [
            ("", "[", "", "]", ""),
            ("", "{a = ", "1", "}", ""),
            ("", "tuple<", "", ">", ""),
            ("", "(", "i1", ") -> i1", ""),
            ("", "memref<", "i1", ">", ""),
            ("", "distinct[0]<", "", ">", ""),
            ("loc(", "\"a\"(", "unknown", ")", ")"),
            ("affine_map<(i) -> (", "(", "i", ")", ")>"),
            ("affine_map<(i) -> (", "-", "i", "", ")>"),
            ("affine_map<(i)[n] -> (", "", "i", " mod n", ")>"),
            ("dense<", "[", "1", "]", "> : tensor<1xi8>"),
        ] {
            let text = |depth| {
                [
                    start,
                    &open.repeat(depth),
                    middle,
                    &close.repeat(depth),
                    end,
                ]
                .concat()
            };
            assert!(
                refusal(&text(100 * MAX_NESTING)).1.contains("limit"),
                "{open}"
            );
            if !open.starts_with("distinct") && !start.starts_with("dense") {
                let deepest = attribute(&text(MAX_NESTING - 1));
                assert_eq!(attribute(&deepest.to_string()), deepest);
            }
        }
    };
    // A main thread's stack: that of a test is smaller.
    std::thread::Builder::new()
        .stack_size(8 << 20)
        .spawn(check)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn huge_integers_are_refused() {
    assert!(
        refusal(&format!("{} : i16777215", "9".repeat(400_000)))
            .1
            .contains("limit")
    );
    assert!(
        refusal(&format!(
            "dense<[1{}]> : tensor<100xi16777215>",
            ", 0".repeat(99)
        ))
        .1
        .contains("limit")
    );
}

#[test]
fn layouts_give_strides_and_count_their_symbols() {
    const ANY: i64 = DYNAMIC;
    for (text, expected, symbols) in [
        ("memref<2x?x3x4xf32>", Some((vec![ANY, 12, 4, 1], 0)), 0),
        ("memref<f32>", Some((vec![], 0)), 0),
        (
            "memref<2x3xf32, strided<[?, 2], offset: ?>>",
            Some((vec![ANY, 2], ANY)),
            2,
        ),
        (
            "memref<2x3xf32, affine_map<(i, j) -> ((i * 3 + j + 1) * 2)>>",
            Some((vec![6, 2], 2)),
            0,
        ),
        (
            "memref<2x3xf32, affine_map<(i, j)[a, b] -> (i * a + b)>>",
            Some((vec![ANY, 0], ANY)),
            2,
        ),
        ("memref<2x3xf32, affine_map<(i, j) -> (j, i)>>", None, 0),
        ("memref<8xf32, affine_map<(i) -> (i floordiv 2)>>", None, 0),
    ] {
        let memref = ty(text).as_memref().unwrap();
        let actual = memref
            .strides_and_offset()
            .map(|layout| (layout.strides, layout.offset));
        assert_eq!(
            (actual, memref.layout_symbols()),
            (expected, symbols),
            "{text}"
        );
    }
}

#[test]
fn dense_elements_convert_to_attributes_and_back() {
    for (text, second) in [
        ("dense<[1, -2]> : tensor<2xi70>", "-2 : i70"),
        ("dense<0.5> : vector<2xf16>", "0.5 : f16"),
        (
            "dense<[(1, 2), (3, 4)]> : tensor<2xcomplex<i8>>",
            "[3 : i8, 4 : i8]",
        ),
    ] {
        let dense = attribute(text).as_dense().unwrap();
        assert_eq!(
            (dense.element(1), dense.element(2)),
            (Some(attribute(second)), None)
        );
        let elements = (0..2).filter_map(|index| dense.element(index));
        assert_eq!(
            DenseElements::from_attributes(dense.ty(), elements).as_ref(),
            Some(&dense)
        );
        assert_eq!(
            DenseElements::from_attributes(dense.ty(), [attribute(second); 3]),
            None
        );
        assert_eq!(
            DenseElements::from_attributes(dense.ty(), [Attribute::index(1); 2]),
            None
        );
    }
}
