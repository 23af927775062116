//! Aliases, attributes on other ops, constants, resources, element types and recursive types.

use laminir::prelude::*;
use laminir::{
    Alias, AttributePlace, HasResources, Recursive, ResourceOf, VectorElement, VerifyAttributes,
    parse_type,
};

use crate::{optimized, printed};

#[derive(Type)]
#[ty(name = "my.struct", implements(Recursive, Alias))]
struct Struct {
    name: Ident,
    fields: Option<Vec<Type>>,
}

impl Recursive for Struct {
    fn reference(&self) -> Type {
        Self {
            name: self.name,
            fields: None,
        }
        .into()
    }
}

impl Alias for Struct {
    fn alias(&self) -> Option<String> {
        self.fields.as_ref().map(|_| self.name.to_string())
    }
}

#[derive(Type)]
#[ty(name = "my.ptr", implements(VectorElement))]
struct Pointer {
    pointee: Type,
}

impl VectorElement for Pointer {}

#[derive(Attribute)]
#[attr(name = "my.table")]
struct Table {
    data: ResourceOf<My>,
}

#[derive(Attribute)]
#[attr(name = "my.tile", implements(Alias))]
struct Tile {
    size: i64,
}

impl Alias for Tile {
    fn alias(&self) -> Option<String> {
        (self.size > 1).then(|| "tile".into())
    }
}

#[derive(Op)]
#[op(name = "my.lookup", format = "$table $tile attr-dict")]
struct Lookup {
    table: Prop<Table>,
    tile: Prop<Tile>,
}

#[derive(Op)]
#[op(
    name = "my.null",
    traits(Pure, ConstantLike),
    format = "attr-dict `:` type($result)"
)]
struct Null {
    value: Flag,
    result: Output<Pointer>,
}

#[derive(Op)]
#[op(name = "my.nothing", fold = |_, _| Some(Attribute::unit()))]
#[op(traits(Pure), format = "attr-dict `:` type($result)")]
struct Nothing {
    result: Output<Pointer>,
}

#[derive(Op)]
#[op(
    name = "my.address",
    format = "$address attr-dict `:` type($result)",
    implements(Semantics)
)]
struct Address {
    address: Prop<i64>,
    result: Output<Pointer>,
}

impl Semantics for Address {
    fn decode(&self, d: &mut Decoder) -> Step {
        let address = Datum::index(self.address);
        d.result_from(move |_| Ok(address.clone()))
    }
}

#[derive(Op)]
#[op(
    name = "my.number",
    format = "$pointer attr-dict `:` type($pointer)",
    implements(Semantics)
)]
struct ToNumber {
    pointer: Operand<Pointer>,
    result: Output<Index>,
}

impl Semantics for ToNumber {
    fn decode(&self, d: &mut Decoder) -> Step {
        let pointer = d.slot(self.pointer);
        d.result_from(move |m| Ok(m.get(pointer).clone()))
    }
}

/// It wrongly ignores the type that is asked for.
fn constant(value: Attribute, _: Type) -> Option<NewOp> {
    require(value == Attribute::unit())?;
    let ty = Pointer { pointee: Type::I8 }.into();
    Some(Null::new(ty).with(Null::VALUE, true).untyped())
}

#[derive(Dialect)]
#[dialect(
    name = "my",
    ops(Lookup, Null, Nothing, Address, ToNumber),
    types(Struct, Pointer)
)]
#[dialect(attributes(Table, Tile), constant = constant, implements(HasResources, VerifyAttributes))]
struct My;

impl HasResources for My {}

impl VerifyAttributes for My {
    fn verify(&self, name: &str, value: Attribute, place: AttributePlace, v: &Verifier) -> Result {
        ensure!(
            v,
            value.as_i64().is_some(),
            "needs a number for {name} at {place:?}"
        );
        Ok(())
    }
}

fn context() -> Context {
    laminir::Driver::standard().dialect(My).context().build()
}

/// `text` as it is printed, which must read back as itself.
fn round_trip(text: &str) -> String {
    let print = |text: &str| context().parse("in.mlir", text).unwrap().to_string();
    let printed = print(text);
    assert_eq!(print(&printed), printed);
    printed
}

fn error(text: &str) -> String {
    context().parse("in.mlir", text).unwrap_err().to_string()
}

fn ty(text: &str) -> Type {
    parse_type(&context(), text).unwrap()
}

#[test]
fn aliases_are_distinct_and_defined_before_their_uses() {
    let printed = round_trip(
        r#"func.func private @f(!my.struct<a, [!my.struct<"2 b", []>]>, !my.struct<a1, []>, tensor<2x!my.struct<a, []>>)"#,
    );
    let expected = r#"!_2_b = !my.struct<"2 b", []>
!a = !my.struct<a, []>
!a1_ = !my.struct<a1, []>
!a1 = !my.struct<a, [!_2_b]>
module {
  func.func private @f(!a1, !a1_, tensor<2x!a>)
}
"#;
    assert_eq!(printed, expected);
}

#[test]
fn a_dialect_keeps_its_resources_apart_from_those_of_others() {
    let printed = round_trip(
        r#"my.lookup <w> <1> {a.b = dense_resource<w> : tensor<1xi8>}
        my.lookup #my.table<w> <4>
        {-# dialect_resources: { my: { w: "0x0100000007", unused: "0x01000000" }, builtin: { w: "0x0100000008" } } #-}"#,
    );
    for part in [
        "#tile = #my.tile<4>",
        "my.lookup <w> <1> {",
        "my.lookup <w> #tile",
        "builtin: {\n      w: \"0x0100000008\"\n    },\n    my: {\n      w: \"0x0100000007\"\n    }",
    ] {
        assert!(printed.contains(part), "{printed}");
    }
    assert!(error("{-# dialect_resources: { arith: {} } #-}").contains("has resources"));
}

#[test]
fn resources_that_are_built_with_one_name_get_two() {
    let (mut module, block) = Body::module(&context());
    let mut builder = Builder::new(&mut module, InsertPoint::End(block));
    for byte in [1, 2] {
        let data = ResourceOf::new("w", 1, vec![byte]);
        builder.build(Lookup::new(&Table { data }, &Tile { size: 1 }));
    }
    let read = context().parse("in.mlir", module.to_string()).unwrap();
    let lookups = read
        .walk(read.root())
        .filter_map(|op| read.cast::<Lookup>(op));
    let bytes: Vec<u8> = lookups
        .map(|op| op.table.data.blob().unwrap().1[0])
        .collect();
    assert_eq!(bytes, [1, 2]);
}

#[test]
fn a_dialect_checks_its_attributes_wherever_they_are() {
    let text = "func.func @f(%x: i1, %y: i1 {my.a = 1}) -> (i1 {my.b = 2}) attributes {my.c = 3} {
        %z = arith.andi %x, %y {my.d = 4, mine.e} : i1
        return %z : i1
    }";
    round_trip(text);
    for (number, message) in [
        (" = 1", "my.a at Argument(1)"),
        (" = 2", "my.b at Result(0)"),
        (" = 3", "my.c at Op"),
        (" = 4", "my.d at Op"),
    ] {
        let error = error(&text.replace(number, ""));
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_folded_constant_becomes_an_op_of_the_right_type_or_an_error() {
    let text =
        "func.func @f() -> !my.ptr<i8> { %p = my.nothing : !my.ptr<i8>  return %p : !my.ptr<i8> }";
    assert!(
        optimized(&context(), text, "canonicalize")
            .to_string()
            .contains("my.null")
    );

    let mut module = context()
        .parse("in.mlir", text.replace("i8", "i1"))
        .unwrap();
    let pipeline = Pipeline::parse(&context(), "builtin.module(canonicalize)").unwrap();
    let error = pipeline
        .run(&mut module)
        .into_result()
        .unwrap_err()
        .to_string();
    assert!(error.contains("hook was asked for !my.ptr<i1>"), "{error}");
}

const LANES: &str = "
    !p = !my.ptr<i8>
    func.func @main() {
      %c0 = arith.constant 0 : index
      %a = my.address 1 : !p
      %b = my.address 2 : !p
      %all = vector.broadcast %a : !p to vector<2x4x!p>
      %one = vector.insert %b, %all[1, 2] : !p into vector<2x4x!p>
      %turned = vector.transpose %one, [1, 0] : vector<2x4x!p> to vector<4x2x!p>
      %flat = vector.shape_cast %turned : vector<4x2x!p> to vector<8x!p>
      %mixed = vector.shuffle %flat, %flat [5, 0] : vector<8x!p>, vector<8x!p>
      %memory = memref.alloca() : memref<2x!p>
      vector.store %mixed, %memory[%c0] : memref<2x!p>, vector<2x!p>
      %back = vector.load %memory[%c0] : memref<2x!p>, vector<2x!p>
      %first = vector.extract %back[0] : !p from vector<2x!p>
      %number = my.number %first : !p
      vector.print %number : index
      return
    }";

#[test]
fn vectors_and_memrefs_move_the_values_of_a_dialect() {
    for passes in [
        "cse",
        "canonicalize",
        "sccp,int-range-optimizations,mem2reg",
        "vector-legalize",
    ] {
        assert_eq!(
            printed(&optimized(&context(), LANES, passes)).unwrap(),
            "2\n",
            "{passes}"
        );
    }
    assert!(error("func.func private @f(vector<2x!my.struct<a>>)").contains("cannot hold"));
}

#[test]
fn vector_ops_that_need_numbers_refuse_other_lanes() {
    for op in [
        "vector.bitcast %v : vector<2x!p> to vector<2x!p>",
        "vector.bitcast %v : vector<2x!p> to vector<2x!my.ptr<i1>>",
        "vector.reduction <add>, %v : vector<2x!p> into !p",
        "vector.outerproduct %v, %v : vector<2x!p>, vector<2x!p>",
        "arith.addi %v, %v : vector<2x!p>",
        "arith.constant dense<0> : vector<2x!p>",
    ] {
        let text =
            format!("!p = !my.ptr<i8> func.func @f(%v: vector<2x!p>) {{ %r = {op}  return }}");
        assert!(context().parse("in.mlir", text).is_err(), "{op}");
    }
}

/// Each is refused somewhere, or works.
#[test]
fn no_vector_op_panics_on_the_lanes_of_a_dialect() {
    let contraction = r#"{indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
        iterator_types = ["reduction"]}"#;
    let mut accepted = 0;
    for op in [
        &*format!("%r = vector.contract {contraction} %v, %v, %a : !v, !v into !p"),
        &*format!(
            "%r = vector.contract {contraction} %mask, %mask, %a : vector<2xi1>, vector<2xi1> into !p"
        ),
        "%r = vector.multi_reduction <add>, %v, %a [0] : !v to !p",
        "%r = vector.multi_reduction <maxsi>, %v, %v [] : !v to !v",
        "%r = vector.outerproduct %v, %a : !v, !p",
        "%r = vector.transfer_read %m[%c0], %a : memref<2x!p>, !v",
        "%r = vector.mask %mask { vector.transfer_read %m[%c0], %a : memref<2x!p>, !v } : vector<2xi1> -> !v",
        "vector.transfer_write %v, %m[%c0] : !v, memref<2x!p>",
        "%r = vector.maskedload %m[%c0], %mask, %v : memref<2x!p>, vector<2xi1>, !v into !v",
        "%r = vector.expandload %m[%c0], %mask, %v : memref<2x!p>, vector<2xi1>, !v into !v",
        "%r = vector.gather %m[%c0][%steps], %mask, %v : memref<2x!p>, vector<2xindex>, vector<2xi1>, !v into !v",
        "%r = vector.interleave %v, %v : !v -> vector<4x!p>",
        "%r = vector.from_elements %a, %a : !v",
        "%r = arith.select %mask, %v, %v : vector<2xi1>, !v",
        "%r = vector.type_cast %m : memref<2x!p> to memref<!v>",
    ] {
        let text = format!(
            r#"!p = !my.ptr<i8>
            !v = vector<2x!p>
            func.func @main() {{
              %c0 = arith.constant 0 : index
              %a = my.address 1 : !p
              %v = vector.broadcast %a : !p to !v
              %mask = arith.constant dense<[true, false]> : vector<2xi1>
              %steps = vector.step : vector<2xindex>
              %m = memref.alloca() : memref<2x!p>
              vector.store %v, %m[%c0] : memref<2x!p>, !v
              {op}
              return
            }}"#
        );
        let Ok(module) = context().parse("in.mlir", &text) else {
            continue;
        };
        accepted += 1;
        let before = printed(&module);
        for passes in ["canonicalize", "vector-legalize"] {
            let mut module = module.clone();
            let pipeline = Pipeline::parse(module.context(), &format!("builtin.module({passes})"));
            match pipeline.unwrap().run(&mut module).into_result() {
                Ok(_) if before.is_ok() => assert_eq!(printed(&module), before, "{op}"),
                Ok(_) => {}
                Err(error) => assert!(!format!("{error:?}").contains("panicked"), "{op}: {error}"),
            }
        }
    }
    assert!(accepted >= 10, "{accepted}");
}

/// The type that field `position` of `whole` points to.
fn pointee(whole: Type, position: usize) -> Type {
    let field = whole.get::<Struct>().unwrap().fields.as_ref().unwrap()[position];
    whole
        .unfold(field)
        .unwrap()
        .get::<Pointer>()
        .unwrap()
        .pointee
}

#[test]
fn following_references_comes_back_to_the_same_type() {
    let node = ty("!my.struct<node, [i32, !my.ptr<!my.struct<node>>]>");
    assert_eq!(pointee(node, 1), node);

    let a = ty(
        "!my.struct<a, [!my.ptr<!my.struct<b, [!my.ptr<!my.struct<a>>, !my.ptr<!my.struct<b>>]>>]>",
    );
    let b = ty(
        "!my.struct<b, [!my.ptr<!my.struct<a, [!my.ptr<!my.struct<b>>]>>, !my.ptr<!my.struct<b>>]>",
    );
    assert_eq!([pointee(a, 0), pointee(b, 0), pointee(b, 1)], [b, a, b]);
    round_trip(&format!("func.func private @f({a}, {b})"));
}

#[test]
fn a_recursive_type_is_converted_and_is_defined_only_once() {
    let node = ty("!my.struct<node, [index, !my.ptr<!my.struct<node>>]>");
    let types = TypeConverter::default().rule(|ty, _| (ty == Type::INDEX).then_some(Type::I32));
    let converted = types.convert(node);
    assert_eq!(
        converted,
        ty("!my.struct<node, [i32, !my.ptr<!my.struct<node>>]>")
    );
    assert_eq!(pointee(converted, 1), converted);

    let error = error("func.func private @f(!my.struct<a, [!my.ptr<!my.struct<a, [i1]>>]>)");
    assert!(error.contains("written '!my.struct<a>'"), "{error}");
}

#[test]
#[should_panic = "`VectorElement` cannot be attached"]
fn an_interface_that_is_part_of_a_type_is_not_attached() {
    _ = Context::builder().attach::<Pointer, dyn VectorElement>();
}
