//! Constraints as trees: they agree with their straight code, and their variables tie types.

use laminir::*;

#[derive(Dialect)]
#[dialect(name = "c", types(Pair), ops(Make, Swap, Splat))]
struct Constrained;

#[derive(Type)]
#[ty(name = "c.pair")]
struct Pair {
    first: Type,
    second: Type,
}

#[derive(Op)]
#[op(
    name = "c.make",
    format = "$first `,` $second attr-dict `:` type($pair)"
)]
struct Make {
    first: Operand<Var<'A', AnyInteger>>,
    second: Operand<Var<'B'>>,
    pair: Output<Parametric<Pair, (Var<'A'>, Var<'B'>)>>,
}

#[derive(Op)]
#[op(name = "c.swap", format = "$pair attr-dict `:` type($pair)")]
struct Swap {
    pair: Operand<Parametric<Pair, (Var<'A'>, Var<'B'>)>>,
    swapped: Output<Parametric<Pair, (Var<'B'>, Var<'A'>)>>,
}

#[derive(Op)]
#[op(name = "c.splat", format = "$lane attr-dict `:` type($vector)")]
struct Splat {
    lane: Operand<Var<'T'>>,
    vector: Output<Of<AnyVector, Var<'T'>>>,
}

fn context() -> Context {
    let builder = Context::builder().dialect(Constrained);
    builder.allow_unregistered(true).build()
}

/// The module with `lines`, or its first error.
fn read(lines: &str) -> Result<Body, String> {
    let text = format!("%i, %f = \"x.two\"() : () -> (i32, f32)\n{lines}");
    let body = context()
        .parse("test", text)
        .map_err(|it| it.message().to_owned())?;
    body.verify(None)
        .map_err(|errors| errors[0].message().to_owned())?;
    Ok(body)
}

fn samples() -> Vec<Attribute> {
    let text = r#"[i1, i8, i32, si32, index, f32, bf16, none, () -> (), vector<2xi8>, vector<2xf32>,
        tensor<?xi32>, tensor<*xindex>, memref<2xi8>, memref<?xf32>, memref<*xi8>, !c.pair<i8, f32>,
        !c.pair<f32, i8>, unit, true, 1 : i8, 1 : ui32, 1 : i32, 1, 300, 1 : index, 1.0, 1.0 : f32,
        "a", "\FF", @a, @a::@b, [], [1], [{}], ["a"], array<i1>, array<i32: 1>, array<i64>,
        dense<1> : tensor<2xi8>, affine_map<() -> ()>, affine_set<() : (0 == 0)>]"#;
    parse_attribute(&context(), text)
        .unwrap()
        .as_array()
        .unwrap()
        .to_vec()
}

#[track_caller]
fn assert_agree(tree: ConstraintTree, code: impl Fn(Attribute) -> bool) {
    assert!(samples().into_iter().any(&code), "nothing is {tree}");
    for sample in samples() {
        let by_tree = tree.admits(sample, &mut Bindings::default());
        assert_eq!(by_tree, code(sample), "is {sample} {tree}?");
    }
}

#[test]
fn each_tree_agrees_with_its_straight_code() {
    macro_rules! types {
        ($($it:ty),*) => {$(assert_agree(<$it>::tree(), |it| it.as_type().is_some_and(<$it>::admits));)*};
    }
    types!(
        AnyInteger,
        Signless,
        SignlessOrIndex,
        AnyFloat,
        AnyFunction,
        AnyVector,
        RankedTensor
    );
    types!(
        AnyMemRef,
        RankedMemRef,
        StaticMemRef,
        Index,
        I1,
        Pair,
        Like<SignlessOrIndex>
    );
    types!(Of<AnyMemRef, I8>, Or<I8, AnyFloat>, Both<AnyMemRef, Of<AnyType, I8>>);
    types!(Parametric<Pair, (Signless, AnyType)>);

    macro_rules! properties {
        ($($it:ty),*) => {$(assert_agree(<$it as Property>::tree(), |it| <$it>::decode(it).is_some());)*};
    }
    properties!(
        Attribute,
        TypedAttribute,
        bool,
        i8,
        i32,
        i64,
        u32,
        IndexValue,
        f32,
        f64,
        Int,
        Float
    );
    properties!(
        str,
        [u8],
        Ident,
        SymbolRef,
        SymbolPath,
        [Attribute],
        Dictionaries,
        Vec<i64>,
        [bool]
    );
    properties!(
        [i32],
        [i64],
        DenseElements,
        AffineMap,
        IntegerSet,
        Type,
        TypeOf<AnyFloat>
    );

    macro_rules! parameters {
        ($($it:ty),*) => {$(assert_agree(<$it>::constraint(), |it| <$it>::from_attribute(it).is_some());)*};
    }
    parameters!(
        u8,
        i64,
        f32,
        bool,
        String,
        Type,
        Vec<u8>,
        Option<String>,
        SymbolPath
    );
}

#[test]
fn a_format_leaves_out_the_types_that_variables_give() {
    let lines = "%p = c.make %i, %f : !c.pair<i32, f32>
                 %q = c.swap %p : !c.pair<i32, f32>
                 %v = c.splat %f : vector<4xf32>";
    let body = read(lines).unwrap();
    let swap = body.walk(body.root()).find_map(|op| body.cast::<Swap>(op));
    assert_eq!(
        body.type_of(swap.unwrap().swapped).to_string(),
        "!c.pair<f32, i32>"
    );
}

#[test]
fn a_builder_infers_the_types_that_variables_give() {
    let mut body = read("").unwrap();
    let source = body.walk(body.root()).last().unwrap();
    let make = Make::new(body.results(source)[0], body.results(source)[1]);
    let make = body.create(make);
    assert_eq!(
        body.type_of(body.result(make)).to_string(),
        "!c.pair<i32, f32>"
    );
}

#[test]
fn the_verifier_holds_a_variable_to_one_type() {
    let error = |line| read(line).err().unwrap();
    assert_eq!(
        error(r#"%p = "c.make"(%i, %f) : (i32, f32) -> !c.pair<i32, i32>"#),
        "'c.make' op needs its result 'pair' to be !c.pair<i32, f32> to go with the rest, \
         not !c.pair<i32, i32>"
    );
    let not_an_integer = error(r#"%p = "c.make"(%f, %f) : (f32, f32) -> !c.pair<f32, f32>"#);
    assert!(
        not_an_integer.contains("'first' to be an integer"),
        "{not_an_integer}"
    );
    assert!(
        error(r#"%v = "c.splat"(%i) : (i32) -> vector<4xf32>"#).contains("to go with the rest")
    );
}

#[test]
fn a_choice_that_fails_binds_nothing() {
    let tree =
        Or::<Parametric<Pair, (Var<'T'>, I1)>, Parametric<Pair, (AnyType, Var<'T'>)>>::tree();
    let mut bindings = Bindings::default();
    assert!(tree.admits(
        parse_type(&context(), "!c.pair<i8, f32>").unwrap(),
        &mut bindings
    ));
    assert_eq!(bindings.get("T".into()), Some(Type::F32.into()));
}
