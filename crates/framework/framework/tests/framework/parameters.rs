//! The Rust values that types, attributes and ops can hold, and their reflection.

use laminir::*;

#[derive(Dialect)]
#[dialect(name = "p", types(Every, Boxed), attributes(Mode, Marks), ops(Hold))]
struct Parameters;

#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "p.mode", bare)]
enum Mode {
    Fast,
    Slow,
}

#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "p.marks", flags)]
enum Marks {
    Red,
    Blue,
}

#[derive(Type)]
#[ty(name = "p.every")]
struct Every {
    scale: f64,
    bias: Float,
    zero: Int,
    width: u32,
    table: DenseElements,
    mode: Mode,
    weights: Vec<f32>,
    target: SymbolPath,
}

#[derive(Type)]
#[ty(name = "p.box", verify = holds_no_index)]
struct Boxed {
    count: i64,
    contents: Vec<Type>,
}

fn holds_no_index(boxed: &Boxed) -> Result<(), String> {
    if boxed.contents.contains(&Type::INDEX) {
        return Err("a box holds no index".to_owned());
    }
    Ok(())
}

#[derive(Op)]
#[op(name = "p.hold")]
#[op(
    format = "$scale `,` $bias `,` $zero `,` $width `,` $table `,` $modes `,` $names `,` $target attr-dict"
)]
struct Hold {
    scale: Prop<f64>,
    bias: Prop<Float>,
    zero: Prop<Int>,
    width: Prop<u32>,
    table: Prop<DenseElements>,
    modes: Prop<Vec<Mode>>,
    names: Prop<Vec<Vec<String>>>,
    target: Prop<SymbolPath>,
}

const EVERY: &str = "!p.every<1.500000e+00, 2.000000e+00 : bf16, 3 : i7, 4000000000, \
                     dense<[1, 2]> : tensor<2xi8>, slow, [5.000000e-01], @a::@b>";

fn context() -> Context {
    Context::builder().dialect(Parameters).build()
}

fn entity(text: &str) -> Entity {
    Entity::from(parse_attribute(&context(), text).unwrap()).unwrapped()
}

#[test]
fn every_kind_of_parameter_is_read_and_written() {
    let ty = entity(EVERY).as_type().unwrap();
    assert_eq!(ty.to_string(), EVERY);
    let every = ty.get::<Every>().unwrap();
    assert_eq!(
        (every.scale, every.width, every.mode),
        (1.5, 4_000_000_000, Mode::Slow)
    );
    assert_eq!(every.target.names(), ["a", "b"].map(Ident::new));

    let with_scale = |scale| entity(&EVERY.replace("1.500000e+00", scale));
    assert_ne!(with_scale("0.0"), with_scale("-0.0"));
    assert_eq!(
        with_scale("0x7FF8000000000000"),
        with_scale("0x7FF8000000000000")
    );
    for (right, wrong) in [("3 : i7", "3.0"), ("4000000000", "-1"), ("@a::@b", "1")] {
        assert!(
            parse_type(&context(), &EVERY.replace(right, wrong)).is_err(),
            "{wrong}"
        );
    }
}

#[test]
fn every_kind_of_property_is_read_and_written() {
    let text = r#"p.hold 1.500000e+00, 2.000000e+00 : bf16, 3 : i7, 4000000000, dense<1> : tensor<2xi8>, [fast, slow], [["a"], []], @a::@b"#;
    let body = context().parse("test", text).unwrap();
    body.verify(None).unwrap();
    assert!(body.to_text(PrintOptions::default()).contains(text));

    let hold = body
        .walk(body.root())
        .find_map(|op| body.cast::<Hold>(op))
        .unwrap();
    assert_eq!((hold.scale, hold.width), (1.5, 4_000_000_000));
    assert_eq!((hold.zero.width(), hold.table.len()), (7, 2));
    assert_eq!(hold.modes, [Mode::Fast, Mode::Slow]);
    assert_eq!(hold.names, [vec!["a"], vec![]]);

    for (right, wrong) in [("3 : i7", "3 : index"), ("4000000000", "-1"), ("slow", "1")] {
        assert!(
            context().parse("test", text.replace(right, wrong)).is_err(),
            "{wrong}"
        );
    }
}

#[test]
fn a_base_and_its_parameters_give_the_entity_back() {
    let texts = [
        EVERY,
        "!p.box<1, i8, f32>",
        "#p.mode<slow>",
        "#p.marks<red, blue>",
        "#p.marks<none>",
        "ui7",
        "index",
        "bf16",
        "f8E5M2",
        "none",
        "complex<f32>",
        "tuple<i1, i8>",
        "(i1) -> f32",
        "vector<2x[4]xi8>",
        "tensor<?x2xf32, unit>",
        "tensor<*xi1>",
        "memref<*xi8, 1>",
        "memref<2xi8, strided<[2]>, 3>",
        "unit",
        "-1 : si8",
        "1.0 : f16",
        r#""a" : i8"#,
        "[1, i8]",
        "{a = 1, b}",
        "@a::@b",
        "strided<[?], offset: 1>",
        "loc(unknown)",
        r#"loc(callsite("a" at fused<1>["b", "c"]))"#,
    ];
    for text in texts {
        let (base, parameters) = match entity(text) {
            Entity::Type(ty) => (ty.base(), ty.parameters()),
            Entity::Attribute(attribute) => (attribute.base(), attribute.parameters()),
        };
        assert_eq!(base.build(&parameters), Ok(entity(text)), "{text}");
    }
}

#[test]
fn wrong_parameters_build_nothing() {
    let build = |like: &str, parameters: &str| {
        let parameters = entity(parameters).to_attribute().as_array().unwrap();
        entity(like)
            .as_type()
            .unwrap()
            .base()
            .build(parameters)
            .unwrap_err()
    };
    assert_eq!(
        build("!p.box<1>", "[1]"),
        "!p.box needs 2 parameters, but has 1"
    );
    assert!(build("!p.box<1>", "[1, [2]]").contains("'contents' to be an array in which each"));
    assert_eq!(build("!p.box<1>", "[1, [index]]"), "a box holds no index");
    assert_eq!(
        build("complex<f32>", "[none]"),
        "a complex number cannot hold 'none'"
    );
    assert!(build("vector<2xi8>", "[[2], [], i8]").contains("scalable or not"));
}

#[test]
fn types_are_replaced_at_any_depth() {
    let replace = |text: &str, old: Type, new: Type| {
        let replaced = entity(text).replace_types(|ty| (ty == old).then_some(new));
        replaced.map(|it| it.to_string())
    };
    let nested = "{a = (memref<2xi64>) -> tuple<!p.box<7, vector<2xi64>, i1>>, b = [i64]}";
    assert_eq!(
        replace(nested, Type::I64, Type::F32),
        Ok(nested.replace("i64", "f32"))
    );
    assert_eq!(
        replace("5 : index", Type::INDEX, Type::I64).unwrap(),
        "5 : i64"
    );

    assert!(
        replace("5 : index", Type::INDEX, Type::I32)
            .unwrap_err()
            .contains("64 bits")
    );
    assert!(
        replace("vector<2xi8>", Type::I8, Type::NONE)
            .unwrap_err()
            .contains("cannot hold")
    );
    assert!(
        replace("!p.box<1, i8>", Type::I8, Type::INDEX)
            .unwrap_err()
            .contains("no index")
    );
    assert!(
        replace(EVERY, Type::I8, Type::I32)
            .unwrap_err()
            .contains("cannot hold")
    );
}

#[test]
fn a_symbol_in_a_parameter_is_a_reference() {
    let body = context()
        .parse("test", format!("module attributes {{p.ty = {EVERY}}} {{}}"))
        .unwrap();
    let mut paths = Vec::new();
    body.for_each_symbol_ref(body.root(), |path| paths.push(path));
    assert_eq!(paths, [["a", "b"].map(Ident::new)]);
}
