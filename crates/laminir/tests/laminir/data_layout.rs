//! Sizes by a module's `dlti` spec, and what works with another width of `index`.

use laminir::prelude::*;
use laminir::{DataLayout, arith, parse_type};

use crate::{context, optimized, printed};

fn with_spec(entries: &str, code: &str) -> String {
    format!("module attributes {{dlti.dl_spec = #dlti.dl_spec<{entries}>}} {{\n{code}\n}}")
}

#[test]
fn sizes_follow_the_entries_or_else_the_defaults() {
    let entries =
        "index = 16, i32 = dense<[16, 64]> : vector<2xi64>, i8 = dense<8> : vector<1xi64>,
        #dlti.dl_entry<f64, dense<32> : vector<2xi64>>";
    for (entries, ty, expected) in [
        ("", "i1", (1, 1, 1)),
        ("", "i24", (24, 4, 4)),
        ("", "index", (64, 4, 8)),
        ("", "f80", (80, 16, 16)),
        ("", "complex<f32>", (64, 4, 4)),
        ("", "vector<2x3xf32>", (256, 32, 32)),
        (entries, "index", (16, 2, 8)),
        (entries, "i7", (7, 1, 1)),
        (entries, "i128", (128, 2, 8)),
        (entries, "f64", (64, 4, 4)),
        (entries, "vector<4xindex>", (64, 8, 8)),
    ] {
        let module = context().parse("in.mlir", with_spec(entries, "")).unwrap();
        let ty = parse_type(module.context(), ty).unwrap();
        let size = DataLayout::of(&module, None).size(ty).unwrap();
        assert_eq!(
            (size.bits, size.alignment, size.preferred_alignment),
            expected,
            "{ty}"
        );
    }
}

/// It prints 0 with an index of 32 bits.
const WRAPS: &str = "func.func @main() {
    %big = arith.constant 4294967296 : i64
    %narrow = arith.index_cast %big : i64 to index
    %wide = arith.index_cast %narrow : index to i64
    vector.print %wide : i64
    return
}";

#[test]
fn what_computes_in_64_bits_refuses_a_narrower_index() {
    let context = context();
    let inner = format!("module {{ {WRAPS} }}");
    for text in [
        with_spec("index = 32", WRAPS),
        with_spec("index = 32", &inner),
    ] {
        for passes in [
            "canonicalize",
            "sccp",
            "int-range-optimizations",
            "inline",
            "any(canonicalize)",
        ] {
            let mut module = context.parse("in.mlir", &text).unwrap();
            let pipeline = Pipeline::parse(&context, &format!("builtin.module({passes})")).unwrap();
            let error = pipeline
                .run(&mut module)
                .into_result()
                .unwrap_err()
                .to_string();
            assert!(
                error.contains("'arith.index_cast' op has an index of 32 bits"),
                "{passes}: {error}"
            );
        }
        let mut module = optimized(
            &context,
            &text,
            "cse,symbol-dce,inline{default-pipeline=cse}",
        );
        assert!(
            Greedy::new(&arith::CANONICALIZE)
                .apply(&mut module, None)
                .into_result()
                .is_err()
        );
    }
    let module = context
        .parse("in.mlir", with_spec("index = 32", WRAPS))
        .unwrap();
    assert!(
        printed(&module)
            .unwrap_err()
            .contains("does not have 64 bits")
    );
}

#[test]
fn the_innermost_spec_counts_and_code_without_an_index_is_free() {
    let wide = with_spec("index = 32", &with_spec("index = 64", WRAPS));
    assert!(
        !optimized(&context(), &wide, "canonicalize")
            .to_string()
            .contains("index_cast")
    );

    let code = "func.func @main() { %c = arith.constant 2 : i32  vector.print %c : i32  return }";
    let module = optimized(
        &context(),
        &with_spec("index = 32", code),
        "canonicalize,sccp",
    );
    assert_eq!(printed(&module).unwrap(), "2\n");
}

#[test]
fn a_conversion_of_index_leaves_the_spec_as_it_is() {
    let text = with_spec(
        "index = 32",
        "func.func @f(%x: index) -> index { return %x : index }",
    );
    let mut module = context().parse("in.mlir", text).unwrap();
    let narrow = Type::integer(DataLayout::of(&module, None).index_width());
    let types = TypeConverter::default().rule(move |ty, _| (ty == Type::INDEX).then_some(narrow));
    let conversion = Conversion::new(Patterns::default()).types(types);
    conversion.apply(&mut module, None).into_result().unwrap();
    let text = module.to_string();
    assert!(
        text.contains("<index = 32 : i64>") && text.contains("(%arg0: i32) -> i32"),
        "{text}"
    );
}

#[test]
fn a_spec_is_checked() {
    for (text, message) in [
        (
            with_spec("index = 32, index = 16", ""),
            "the key index comes twice",
        ),
        (with_spec("index = 0", ""), "needs a number of bits"),
        (with_spec("index = \"32\"", ""), "needs a number of bits"),
        (with_spec("i32 = 32", ""), "needs a vector of i64"),
        (
            with_spec("i8 = dense<[16, 8]> : vector<2xi64>", ""),
            "that is no less",
        ),
        (
            with_spec("\"dlti.endianness\" = \"middle\"", ""),
            "\"big\" or \"little\"",
        ),
        (with_spec("3 = 4", ""), "a key is a type or a string"),
        (
            "module attributes {dlti.dl_spec = 3} {}".into(),
            "to be a #dlti.dl_spec",
        ),
        ("module attributes {dlti.spec} {}".into(), "does not define"),
    ] {
        let error = context().parse("in.mlir", &text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
