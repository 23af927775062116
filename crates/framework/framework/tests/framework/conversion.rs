//! Dialect conversion: legality, converted types, and the report of a failure.

use laminir::prelude::*;

use crate::toy::*;

fn converted(conversion: Conversion, lines: &str) -> Result<String> {
    let mut module = context().parse("t", function(lines)).unwrap();
    conversion.apply(&mut module, None).into_result()?;
    module.verify(None).unwrap();
    Ok(module.to_string())
}

patterns! {
    LOWER;
    lift: Lift(x) => x;
    square: Mul(x, x) => Add(x, x);
    by_one: Mul(x, 1) => x;
    add: op @ Add(x, y) if rw.type_of(x) != rw.type_of(op.sum) => Add(x, y);
}

fn polys_to_integers() -> TypeConverter {
    TypeConverter::default().rule(|ty, _| ty.get::<Poly>().map(|_| Type::I32))
}

#[test]
fn only_illegal_ops_are_rewritten() {
    let lines = "%x = toy.mul %a, %a : i32\ntoy.sink %x : i32";
    assert!(
        converted(Conversion::new(&LOWER), lines)
            .unwrap()
            .contains("toy.mul")
    );
    assert!(
        !converted(Conversion::new(&LOWER).illegal::<Mul>(), lines)
            .unwrap()
            .contains("toy.mul")
    );
    assert!(
        converted(
            Conversion::new(&LOWER).legal_if::<Mul>(|op, _| op.lhs == op.rhs),
            lines
        )
        .unwrap()
        .contains("toy.mul")
    );
}

#[test]
fn a_failure_names_the_op_and_the_patterns_that_were_tried() {
    let error = converted(
        Conversion::new(&LOWER).illegal::<Mul>(),
        "%x = toy.mul %a, %b : i32",
    )
    .unwrap_err();
    assert_eq!(
        error.message(),
        "'toy.mul' op stays illegal: these patterns did not match it: 'square', 'by_one'"
    );
    let full = Conversion::new(&LOWER)
        .legal_dialect("toy")
        .legal_by_default(false);
    let error = converted(full, r#""other.op"() : () -> ()"#).unwrap_err();
    assert_eq!(
        error.message(),
        "'other.op' op stays illegal: the conversion has no pattern for it"
    );
}

const POLYS: &str = "%p = toy.lift %a : !toy.poly<1>\n%q = toy.add %p, %p : !toy.poly<1>\ntoy.sink %q : !toy.poly<1>";

#[test]
fn types_are_converted_and_casts_stay_only_at_the_border() {
    let text = converted(
        Conversion::new(&LOWER)
            .types(polys_to_integers())
            .legal::<Sink>(),
        POLYS,
    )
    .unwrap();
    assert!(text.contains("%0 = toy.add %arg0, %arg0 : i32\n    %1 = builtin.unrealized_conversion_cast %0 : i32 to !toy.poly<1>"), "{text}");
    assert_eq!(text.matches("unrealized").count(), 1);

    let bridged = polys_to_integers().bridge(|rw, value, ty| Some(rw.value(Lift::new(value, ty))));
    let text = converted(
        Conversion::new(&LOWER).types(bridged).legal::<Sink>(),
        POLYS,
    )
    .unwrap();
    assert!(
        text.contains("%1 = toy.lift %0 : !toy.poly<1>") && !text.contains("unrealized"),
        "{text}"
    );
}
