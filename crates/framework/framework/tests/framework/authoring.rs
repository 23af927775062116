//! What the derives give an author: both forms of text, builders, verifiers and interfaces.

use laminir::prelude::*;

use crate::toy::{self, *};

const GENERIC: &str = r#"<{note = "n", operandSegmentSizes = array<i32: 2, 1>, resultSegmentSizes = array<i32: 0, 2>, size = 4 : i64}>"#;

fn generic(body: &Body) -> String {
    let mut options = PrintOptions::default();
    options.generic = true;
    body.to_text(options)
}

#[test]
fn every_kind_of_field_survives_both_forms() {
    let text = r#"module {
  toy.function @f(%arg0: i32) {
    %0 = toy.lift %arg0 : !toy.poly<3>
    %name = toy.name "a"
    %name_0 = toy.name "b" {extra}
    %1:2 = toy.mix[%arg0, %arg0] or %arg0 {note = "n"} :  and i1, f32
    %2 = toy.mix[] size 7 exact : i8 and 
    toy.scope {
    }
    toy.jump ^bb1, ^bb1
  ^bb1:  // 2 preds: ^bb0, ^bb0
    toy.return
  }
}
"#;
    let module = context()
        .parse("t", text.replace(":  and", ": and"))
        .unwrap();
    assert_eq!(module.to_string(), text);
    assert!(generic(&module).contains(GENERIC), "{}", generic(&module));
    assert_eq!(
        context().parse("t", generic(&module)).unwrap().to_string(),
        text
    );
}

#[test]
fn builders_infer_types_and_fill_in_defaults() {
    let (mut module, block) = Body::module(&context());
    let mut builder = Builder::new(&mut module, InsertPoint::End(block));
    let one = builder.value(Constant::new(Attribute::integer(Type::I32, 1)));
    let sum = builder.value(Add::new(one, one));
    let name = builder.value(Name::new("x"));
    let mix = builder.build(
        Mix::new(&[one], None, None, &[Type::F32])
            .with(Mix::MAYBE, Some(sum))
            .with(Mix::EXACT, true),
    );
    assert_eq!(module.types_of(&[sum, name]), [Type::I32, Text.into()]);
    let mix = module.cast::<Mix>(mix).unwrap();
    assert_eq!(
        (&mix.many[..], mix.maybe, mix.size, mix.exact, mix.note),
        (&[one][..], Some(sum), 4, true, None)
    );
    assert_eq!((mix.first, mix.rest.len()), (None, 1));
    assert!(module.verify(None).is_ok());
}

#[test]
fn the_declaration_is_verified() {
    let cases = [
        (
            r#"%0 = "toy.add"(%a) : (i32) -> i32"#,
            "needs 2 operands, but has 1",
        ),
        (
            r#"%0 = "toy.add"(%a, %b) : (i32, i32) -> i64"#,
            "needs 'sum' to be i32 to go with 'lhs', not i64",
        ),
        ("%0 = toy.lift %a : i32", "needs its result 'poly' to be"),
        (
            r#"%0 = "toy.name"() : () -> !toy.text"#,
            "needs the attribute 'text'",
        ),
        (
            r#"%0 = "toy.name"() <{text = 1}> : () -> !toy.text"#,
            "needs 'text' to be a UTF-8 string",
        ),
        (
            r#"%0 = "toy.name"() <{txet = ""}> : () -> !toy.text"#,
            "did you mean 'text'?",
        ),
        (
            r#""toy.mix"(%a) <{operandSegmentSizes = array<i32: 0, 2>, resultSegmentSizes = array<i32: 0, 0>}> : (i32) -> ()"#,
            "segments",
        ),
        (r#""toy.scope"() : () -> ()"#, "needs 1 region, but has 0"),
        ("toy.return", "no op may follow it"),
        (
            "toy.sink %late : i32\n%late = toy.add %a, %b : i32",
            "uses %late, which is not defined on every path",
        ),
        ("%0 = toy.ad %a, %b : i32", "did you mean 'toy.add'?"),
    ];
    for (line, message) in cases {
        let error = context().parse("t", function(line)).expect_err(line);
        assert!(error.message().contains(message), "{line}: {error}");
    }
}

#[interface(verify = |op, v| if op.cost() < 10 { Ok(()) } else { Err(v.error("costs too much")) })]
trait Cost {
    fn cost(&self) -> usize;
}

impl Cost for Mix {
    fn cost(&self) -> usize {
        self.size as usize
    }
}

#[test]
fn an_interface_can_be_attached_to_the_ops_of_another_dialect() {
    let attached = Context::builder()
        .dialect(Toy)
        .attach::<Mix, dyn Cost>()
        .build();
    let cost = |context: &Context, text: &str| {
        let module = context.parse("t", text)?;
        Ok::<_, Diagnostic>(
            module
                .walk(module.root())
                .find_map(|op| module.interface::<dyn Cost>(op))
                .map(|op| op.cost()),
        )
    };
    assert_eq!(cost(&attached, "toy.mix [] size 3 : and").unwrap(), Some(3));
    assert_eq!(
        cost(&toy::context(), "toy.mix [] size 3 : and").unwrap(),
        None
    );
    assert!(
        cost(&attached, "toy.mix [] size 30 : and")
            .unwrap_err()
            .message()
            .contains("costs too much")
    );
}
