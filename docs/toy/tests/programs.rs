//! Whole programs: what they print, what each stage leaves, and where their errors point.

use laminir::prelude::*;
use toy::Stage;

const LAYER: &str = include_str!("../examples/layer.toy");

/// What the program prints, or the first line of its error.
fn run(text: &str) -> String {
    let context = toy::driver().context().build();
    let output = toy::compile(&context, "in.toy", text, Stage::Loops)
        .and_then(|it| Interpreter::default().output_of(&it));
    output.unwrap_or_else(|error| context.render(&error, false).lines().next().unwrap().to_owned())
}

fn ir(text: &str, stage: Stage) -> String {
    toy::compile(&toy::driver().context().build(), "in.toy", text, stage).unwrap().to_string()
}

#[test]
fn the_example_prints_its_result_however_it_is_saved() {
    let expected = "( 1.5, 40 )\n( 2.5, 50 )\n( 3.5, 60 )\n";
    assert_eq!(run(LAYER), expected);
    assert_eq!(run(&format!("\u{feff}# é\r\n{}", LAYER.trim_end().replace('\n', "\r\n"))), expected);
}

#[test]
fn the_example_runs_natively() {
    let module = toy::compile(&toy::driver().context().build(), "in.toy", LAYER, Stage::Loops).unwrap();
    assert_eq!(laminir::native::Native.output_of(module).unwrap(), run(LAYER));
}

#[test]
fn each_stage_removes_its_part() {
    let stages = [Stage::Source, Stage::Structs, Stage::Shapes, Stage::Loops].map(|stage| ir(LAYER, stage));
    for (pair, gone) in stages.windows(2).zip(["!toy.struct", "tensor<*", "toy."]) {
        assert!(pair[0].contains(gone) && !pair[1].contains(gone), "{gone}\n{}", pair[1]);
    }
    assert!(stages[3].contains("affine.for"));
}

#[test]
fn one_function_serves_several_shapes() {
    let text = "def square(a) { return a * a; }
        def show(a) { print(a); }
        def main() { show(square(3)); show(square([1, 2])); var m<2, 1> = square([2, 3]); show(m); }";
    assert_eq!(run(text), "9\n( 1, 4 )\n( 4 )\n( 9 )\n");
}

#[test]
fn structs_nest_and_are_returned() {
    let text = "struct Nothing {}
        struct Pair { a, b }
        struct Tree { Pair left, Nothing gap, right }
        def grow(Pair pair, x) { return Tree(Pair(pair.b, pair.a + x), Nothing(), x); }
        def last(Tree tree) { return tree.right; }
        def main() {
          var tree = grow(Pair([1, 2], 7), [10, 20]);
          print(tree.left.a); print(tree.left.b); print(last(tree));
          print(last(Tree(Pair(1, 2), Nothing(), 3)));
        }";
    assert_eq!(run(text), "7\n( 11, 22 )\n( 10, 20 )\n3\n");
}

#[test]
fn errors_point_into_the_source() {
    let deep = format!("def main() {{ print({}1); }}", "(".repeat(10_000));
    let cases = [
        ("def main() { var a = 1 }", "1:24", "expected ';', found '}'"),
        ("def main() { print(1 ? 2); }", "1:22", "'?' is not part of Toy"),
        ("def main() { print(b); }", "1:20", "there is no variable 'b'"),
        ("def main() { print([[1], [2, 3]]); }", "1:20", "all of one shape"),
        ("def main() { var a<3> = [1, 2]; }", "1:18", "cannot make a tensor<3xf64>"),
        ("def f(a) { var b<3> = a; var c<2> = b; print(c); }\ndef main() { f(1); }", "1:30", "cannot make"),
        ("def f(a) { return a; }\ndef main() { f(1, 2); }", "2:14", "passes 2 arguments"),
        ("def f(a) { return a + [1]; }\ndef main() { print(f([1, 2])); }", "1:21", "operands of one shape"),
        ("struct S { a }\ndef main() { print(S(1).b); }", "2:25", "no field 'b'"),
        ("struct S { a }\ndef main() { print(S(1)); }", "2:14", "tensor"),
        ("def main() { main(); }", "1:14", "above this"),
        ("def f() {}", "1:1", "needs a 'main'"),
        (&deep, "1:", "levels deep"),
    ];
    for (text, place, words) in cases {
        let error = run(text);
        assert!(error.starts_with(&format!("in.toy:{place}")) && error.contains(words), "{error}");
    }
}

#[test]
fn each_listing_of_the_tutorial_is_in_the_sources() {
    let files = [
        "front/emit",
        "dialect/mod",
        "dialect/tensors",
        "dialect/functions",
        "dialect/structs",
        "passes/infer_shapes",
        "passes/split_structs",
        "passes/to_affine",
        "lib",
    ];
    let sources = files.map(|file| std::fs::read_to_string(format!("src/{file}.rs")).unwrap()).concat();
    let tutorial = include_str!("../README.md");
    assert!(tutorial.contains(LAYER));
    let listings: Vec<_> =
        tutorial.split("```rust\n").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect();
    assert!(listings.len() > 5);
    for listing in listings {
        assert!(sources.contains(listing), "this is not in the sources:\n{listing}");
    }
}

#[test]
fn all_that_is_declared_is_registered() {
    laminir_testing::assert_registered("src/lib.rs", &toy::driver().context().build());
}
