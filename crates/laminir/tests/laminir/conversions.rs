//! Conversions that split types, remove them, and reach those inside others.

use laminir::arith::{ExtUI, IndexCast, OrI, ShLI, ShRUI, TruncI};
use laminir::memref;
use laminir::prelude::*;

use crate::{context, printed, seeds};

/// Each `i64` that is passed on becomes two `i32`s. Arithmetic stays as it is.
fn halves() -> Conversion {
    let types = TypeConverter::default()
        .rule(|ty, _| ty.is_shaped().then_some(ty))
        .split(|ty, _| (ty == Type::I64).then(|| vec![Type::I32; 2]))
        .source(|rw, parts, ty| {
            let [low, high] = [0, 1].map(|index| rw.value(ExtUI::new(parts[index], ty)));
            let amount = rw.integer(ty, 32);
            let high = rw.value(ShLI::new(high, amount));
            Some(rw.value(OrI::new(low, high)))
        })
        .target(|rw, whole, _| {
            let amount = rw.integer(Type::I64, 32);
            let high = rw.value(ShRUI::new(whole, amount));
            Some(
                [whole, high]
                    .map(|half| rw.value(TruncI::new(half, Type::I32)))
                    .to_vec(),
            )
        });
    let conversion = Conversion::new(Patterns::default())
        .types(types)
        .forbid_casts();
    ["arith", "math", "memref", "ub", "vector"]
        .into_iter()
        .fold(conversion, Conversion::legal_dialect)
}

fn converted(conversion: &Conversion, text: &str) -> Result<Body> {
    let context = laminir::Driver::standard()
        .context()
        .allow_unregistered(true)
        .build();
    let mut module = context.parse("in.mlir", text).unwrap();
    conversion.apply(&mut module, None).into_result()?;
    module
        .verify(None)
        .unwrap_or_else(|errors| panic!("{}\n{text}", errors[0]));
    Ok(module)
}

const EVERY_FLOW: &str = "
    func.func private @twice(%x: i64 {my.first}, %n: i8 {my.second}) -> (i64 {my.result}) {
      %r = arith.addi %x, %x : i64
      return %r : i64
    }
    func.func @main() {
      %big = arith.constant 0x123456789 : i64
      %n = arith.constant 1 : i8
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      %yes = arith.constant true
      %f = func.constant @twice : (i64, i8) -> i64
      %a:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %big, %k = %n) -> (i64, i8) {
        %y = func.call_indirect %f(%x, %k) : (i64, i8) -> i64
        scf.yield %y, %k : i64, i8
      }
      %b = scf.if %yes -> i64 { scf.yield %a#0 : i64 } else { scf.yield %big : i64 }
      %c = scf.while (%x = %big) : (i64) -> i64 {
        %more = arith.cmpi slt, %x, %b : i64
        scf.condition(%more) %x : i64
      } do {
      ^bb0(%x: i64):
        %y = func.call @twice(%x, %n) : (i64, i8) -> i64
        scf.yield %y : i64
      }
      %d = affine.for %i = 0 to 2 iter_args(%x = %c) -> i64 {
        %y = func.call @twice(%x, %n) : (i64, i8) -> i64
        affine.yield %y : i64
      }
      %e = scf.index_switch %c1 -> i64 case 1 { scf.yield %d : i64 } default { scf.yield %big : i64 }
      cf.switch %n : i8, [default: ^end(%big, %n : i64, i8), 0: ^end(%c, %n : i64, i8), 1: ^more(%e : i64)]
    ^more(%g: i64):
      cf.cond_br %yes, ^end(%g, %a#1 : i64, i8), ^more(%big : i64)
    ^end(%h: i64, %last: i8):
      vector.print %h : i64
      return
    }";

#[test]
fn a_type_splits_through_every_kind_of_flow_with_no_pattern() {
    let module = converted(&halves(), EVERY_FLOW).unwrap();
    assert_eq!(
        printed(&module),
        Ok(format!("{}\n", 0x1_2345_6789_i64 * 32))
    );
    let text = module.to_string();
    assert!(text.contains("(%arg0: i32 {my.first}, %arg1: i32 {my.first}, %arg2: i8 {my.second}) -> (i32 {my.result}, i32 {my.result})"), "{text}");
    let mut with_i64 = text.lines().filter(|line| line.contains("i64"));
    assert!(
        with_i64.all(|line| line.contains("arith.") || line.contains("vector.")),
        "{text}"
    );
}

#[test]
fn random_programs_print_the_same_with_a_type_split() {
    let mut compared = 0;
    for seed in seeds(30) {
        let text = laminir_programs::integers(seed);
        let Ok(expected) = printed(&context().parse("in.mlir", &text).unwrap()) else {
            continue;
        };
        match converted(&halves(), &text) {
            Ok(module) => {
                assert_eq!(printed(&module), Ok(expected), "seed {seed}");
                compared += usize::from(module.to_string().contains("arith.shrui"));
            }
            // A counter, a reduction or a flag cannot be two values.
            Err(error) => assert!(
                ["'scf.for'", "'scf.parallel'", "'cf.switch'"]
                    .iter()
                    .any(|op| error.message().starts_with(op)),
                "seed {seed}: {error}"
            ),
        }
    }
    assert!(compared >= 8, "only {compared} programs were split");
}

fn lower_own(&op: &Op, rw: &mut Rewriter) -> Option<()> {
    let operands = rw.operands(op).to_vec();
    match rw.kind(op).name() {
        "my.pair" => rw.replace_by_parts(op, &operands),
        "my.token" => rw.replace_by_parts(op, &[]),
        "my.second" => {
            let parts = rw.parts(operands[0]);
            rw.replace(op, parts[1])
        }
        _ => None,
    }
}

patterns! {
    PAIRS;
    lower_own;
}

fn pairs() -> Conversion {
    let types = TypeConverter::default()
        .split(|ty, _| (ty.to_string() == "!my.pair").then(|| vec![Type::I1, Type::I8]))
        .split(|ty, _| (ty.to_string() == "!my.token").then(Vec::new));
    Conversion::new(&PAIRS).illegal_dialect("my").types(types)
}

const PAIRS_AND_TOKENS: &str = r#"
    func.func @f(%t: !my.token, %a: i1, %b: i8) -> (!my.token, i8) {
      %p = "my.pair"(%a, %b) : (i1, i8) -> !my.pair
      %u = "my.token"() : () -> !my.token
      cf.br ^next(%u, %p : !my.token, !my.pair)
    ^next(%v: !my.token, %q: !my.pair):
      %s = "my.second"(%q) : (!my.pair) -> i8
      return %v, %s : !my.token, i8
    }"#;

#[test]
fn patterns_take_and_give_parts_and_a_type_may_vanish() {
    let expected = "module {
  func.func @f(%arg0: i1, %arg1: i8) -> i8 {
    cf.br ^bb1(%arg0, %arg1 : i1, i8)
  ^bb1(%0: i1, %1: i8):  // pred: ^bb0
    return %1 : i8
  }
}
";
    for conversion in [pairs(), pairs().bottom_up()] {
        assert_eq!(
            converted(&conversion, PAIRS_AND_TOKENS)
                .unwrap()
                .to_string(),
            expected
        );
    }
}

#[test]
fn types_are_converted_inside_types_and_attributes() {
    let types = TypeConverter::default().rule(|ty, _| (ty == Type::F64).then_some(Type::F32));
    let conversion = Conversion::new(Patterns::default())
        .types(types)
        .retype::<memref::Global>()
        .retype::<memref::GetGlobal>();
    let text = "memref.global @g : memref<2xf64>
        func.func @f(%t: tuple<vector<4xf64>, (f64) -> ()>) -> memref<2xf64> {
          %m = memref.get_global @g : memref<2xf64>
          %c = arith.constant {my.types = {a = [f64]}, my.number = 1.0 : f64} 1 : i8
          return %m : memref<2xf64>
        }";
    let after = converted(&conversion, text).unwrap().to_string();
    assert_eq!(after.matches("f64").count(), 1, "{after}");
    assert!(
        after.contains("my.number = 1.000000e+00 : f64")
            && after.contains("tuple<vector<4xf32>, (f32) -> ()>"),
        "{after}"
    );
}

#[test]
fn a_failure_names_all_that_stays_and_can_leave_the_module_as_it_was() {
    let text = format!(
        r#"{PAIRS_AND_TOKENS}
        func.func @g(%m: tensor<2x!my.pair>) {{
          "my.unknown"() : () -> ()
          "my.unknown"() : () -> ()
          return
        }}"#
    );
    let context = laminir::Driver::standard()
        .context()
        .allow_unregistered(true)
        .build();
    let mut module = context.parse("in.mlir", text).unwrap();
    let before = module.to_string();
    let error = pairs()
        .restore_on_failure()
        .apply(&mut module, None)
        .into_result()
        .unwrap_err();
    assert_eq!(module.to_string(), before);
    assert_eq!(
        error.message(),
        "'func.func' op stays illegal: !my.pair becomes 2 types, and tensor<2x!my.pair> has room for one"
    );
    assert_eq!(
        error.notes()[0].message(),
        "this 'my.unknown' stays too, with 1 more: these patterns did not match it: 'lower_own'"
    );

    assert!(pairs().apply(&mut module, None).into_result().is_err());
    assert_ne!(module.to_string(), before);
}

#[test]
fn casts_at_the_border_stay_or_are_materialized_or_are_refused() {
    let text = r#"func.func @f(%i: index) { "other.use"(%i) : (index) -> () return }"#;
    let types = || TypeConverter::default().rule(|ty, _| (ty == Type::INDEX).then_some(Type::I32));
    let with = |types| {
        Conversion::new(Patterns::default())
            .types(types)
            .legal_dialect("other")
    };
    let cast = |rw: &mut Rewriter, value, ty| rw.value(IndexCast::new(value, ty));

    assert!(
        converted(&with(types()), text)
            .unwrap()
            .to_string()
            .contains("unrealized")
    );
    let source = types().source(move |rw, parts, ty| Some(cast(rw, parts[0], ty)));
    assert!(
        converted(&with(source).forbid_casts(), text)
            .unwrap()
            .to_string()
            .contains("index_cast %arg0 : i32 to index")
    );
    let only_target = types().target(move |rw, value, types| Some(vec![cast(rw, value, types[0])]));
    let error = converted(&with(only_target).forbid_casts(), text)
        .err()
        .unwrap();
    assert_eq!(
        error.message(),
        "a cast from (i32) to (index) stays, since no materialization makes it"
    );
}

#[test]
fn a_cast_of_an_earlier_conversion_cancels() {
    let text = "func.func @f(%i: i32) -> index {
        %0 = builtin.unrealized_conversion_cast %i : i32 to index
        return %0 : index }";
    let types = TypeConverter::default().rule(|ty, _| (ty == Type::INDEX).then_some(Type::I32));
    let after = converted(&Conversion::new(Patterns::default()).types(types), text)
        .unwrap()
        .to_string();
    assert!(
        after.contains("return %arg0 : i32") && !after.contains("unrealized"),
        "{after}"
    );
}

#[test]
fn legality_may_depend_on_the_op_and_on_what_is_around_it() {
    let text = r#"module @kept { func.func @f() { "my.op"() : () -> () return } }
        "my.op"() {fine} : () -> ()"#;
    let by_attribute = || {
        Conversion::new(Patterns::default())
            .dialect_legal_if("my", |op, body| body.attribute(op, "fine").is_some())
    };
    assert!(converted(&by_attribute(), text).is_err());
    let sealed =
        by_attribute().legal_with_contents(|op, body| body.symbol_name(op) == Some("kept"));
    assert!(converted(&sealed, text).is_ok());
    assert!(converted(&sealed, &text.replace("{fine}", "")).is_err());
}
