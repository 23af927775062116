//! Reading and printing large or odd files, at any number of threads.

use laminir::MAX_NESTING;
use laminir::prelude::*;

use crate::toy::*;

fn many_functions(broken: &[usize]) -> String {
    let one = |i: usize| {
        let ty = if broken.contains(&i) { "i64" } else { "i32" };
        let lines = format!(
            "%x = toy.add %a, %b {{m = affine_map<(d0) -> (d0 + {})>}} : {ty} loc(#late)\n",
            i % 7
        );
        function(&lines).replace("@f", &format!("@f{i}")) + "\n"
    };
    (0..1500).map(one).collect::<String>() + "#late = loc(\"end\":1:2)"
}

#[test]
fn text_and_errors_are_the_same_at_any_thread_count() {
    let results = |threads| {
        let context = Context::builder().dialect(Toy).threads(threads).build();
        let module = context.parse("t", many_functions(&[])).unwrap();
        let mut options = PrintOptions::default();
        (options.generic, options.locations) = (true, true);
        let error = context
            .parse("u", many_functions(&[1200, 700]))
            .unwrap_err();
        (
            module.to_string(),
            module.to_text(options),
            context.file_position(error.location()),
        )
    };
    let serial = results(1);
    assert_eq!(serial.2, Some(("u".into(), 700 * 5 + 2, 14)));
    assert!(serial.1.contains("loc(\"end\":1:2)") && serial.0.contains("#map6 = "));
    assert!(serial == results(4));
}

#[test]
fn a_line_that_only_looks_like_a_function_is_read_in_its_place() {
    let nested = "module {\ntoy.function @inner() {\ntoy.return\n}\n}\n";
    let text = many_functions(&[]).replacen(
        "toy.function @f900",
        &format!("{nested}toy.function @f900"),
        1,
    );
    assert!(
        context()
            .parse("t", text)
            .unwrap()
            .to_string()
            .contains("  module {\n    toy.function @inner")
    );
}

#[test]
fn columns_count_bytes_on_a_long_line() {
    let arguments: String = (0..100_000).map(|i| format!("%a{i}: i1, ")).collect();
    let line = format!("toy.function @\"é\"({arguments}%last: ) {{");
    let context = context();
    let error = context.parse("t", format!("// ü\n{line}")).unwrap_err();
    assert_eq!(
        context.file_position(error.location()),
        Some(("t".into(), 2, line.len() as u32 - 2))
    );
}

#[test]
fn nesting_works_up_to_its_limit_and_is_refused_past_it() {
    for open in ["toy.scope {\n", "module {\n"] {
        let nest = |depth: usize| context().parse("t", open.repeat(depth) + &"}\n".repeat(depth));
        let mut module = nest(MAX_NESTING).unwrap();
        assert!(module.to_string().lines().count() >= 2 * MAX_NESTING);
        Greedy::new(Patterns::default())
            .apply(&mut module, None)
            .into_result()
            .unwrap();
        assert!(
            nest(MAX_NESTING + 1)
                .unwrap_err()
                .message()
                .contains("limit of 1000")
        );
    }
}
