//! The interpreter as a library.

use laminir::prelude::*;

use crate::{context, optimized};

#[test]
fn a_call_takes_arguments_and_gives_results() {
    let text = "func.func private @twice(i32) -> i32
        func.func @f(%a: memref<?xi32>, %x: i32) -> (i32, i32) {
          %y = call @twice(%x) : (i32) -> i32
          %old = affine.load %a[1] : memref<?xi32>
          affine.store %y, %a[0] : memref<?xi32>
          %poison = ub.poison : i32
          return %old, %poison : i32, i32
        }";
    let module = optimized(&context(), text, "");
    let tensor = |values: [i64; 2]| {
        Attribute::from(DenseElements::from_ints(
            TensorType::new([2], Type::I32).into(),
            values.map(|value| Int::new(32, value)),
        ))
    };
    let interpreter = Interpreter::default().external("twice", |_, arguments| {
        let x = arguments[0].number(Type::I32, "an argument")?;
        Ok(vec![Number::from(x.int().add(x.int())).into()])
    });
    let arguments = [tensor([1, 2]), Attribute::integer(Type::I32, -4)].map(OwnedAttribute::from);
    let returned = interpreter
        .call(&module, "f", &arguments, &mut Vec::new())
        .unwrap()
        .unwrap();
    assert_eq!(
        returned.results,
        [Some(OwnedAttribute::integer(Type::I32, 2)), None]
    );
    assert_eq!(returned.arguments[0], Some(tensor([-8, 2]).into()));

    let error = interpreter
        .call(&module, "f", &arguments[..1], &mut Vec::new())
        .unwrap()
        .unwrap_err();
    assert!(error.message().starts_with("@f takes"), "{error}");
}
