//! The closure builders, from a front end and from a pattern.

use laminir::arith::{AddI, CmpI, IndexCast, IntPredicate, MulI};
use laminir::func::Func;
use laminir::prelude::*;
use laminir::vector::Print;
use laminir::{affine, build_module, scf};

use crate::{context, printed};

fn main_with(code: impl FnOnce(&mut Rewriter) -> Result) -> Result<Body> {
    build_module(&context(), Location::UNKNOWN, |rw| {
        let head = Func::new("main", Type::function([], []));
        Func::build(rw, head, |rw, _| code(rw)).map(drop)
    })
}

fn print(rw: &mut Rewriter, value: Value) {
    rw.build(Print::new(Some(value)));
}

#[test]
fn a_while_loop_may_pass_on_other_types_than_it_carries() {
    let module = main_with(|rw| {
        let one = rw.index(1);
        let limit = rw.index(100);
        let results = scf::While::build(
            rw,
            one,
            |rw, count| {
                let goes_on = rw.value(CmpI::new(IntPredicate::Slt, count, limit));
                let narrow = rw.value(IndexCast::new(count, Type::I32));
                (goes_on, vec![narrow, count])
            },
            |rw, passed| rw.value(AddI::new(passed[1], passed[1])),
        );
        assert_eq!(rw.types_of(&results), [Type::I32, Type::INDEX]);
        print(rw, results[0]);
        Ok(())
    });
    assert_eq!(printed(&module.unwrap()).unwrap(), "128\n");
}

#[test]
fn affine_bounds_are_symbols_where_they_may_be() {
    let module = main_with(|rw| {
        let two = rw.index(2);
        affine::For::build_with_step(rw, 0..3, 2, (), |rw, i, ()| {
            affine::For::build_nest(rw, &[i, two], |rw, indices| print(rw, indices[0]));
            affine::For::build_nest(rw, &[0; 0], |rw, _| print(rw, two));
        });
        Ok(())
    });
    let module = module.unwrap();
    assert!(module.to_string().contains("= 0 to %c2 {"), "{module}");
    assert_eq!(printed(&module).unwrap(), "2\n0\n0\n1\n1\n2\n");
}

#[test]
fn an_error_passes_through_every_builder() {
    let result = main_with(|rw| {
        let yes = rw.literal(Attribute::bool(true));
        let branch = |rw: &mut Rewriter, is_then| {
            affine::For::build_nest(rw, &[2, 2], |_, _| match is_then {
                true => Ok(()),
                false => Err(Diagnostic::error(Location::UNKNOWN, "no such variable")),
            })
        };
        scf::While::build(
            rw,
            (),
            |_, ()| Ok((yes, ())),
            |rw, ()| {
                scf::For::build(rw, 0..2, (), |rw, _, ()| {
                    scf::If::build_branches(rw, yes, branch)
                })
            },
        )
    });
    assert_eq!(result.err().unwrap().message(), "no such variable");
}

#[test]
fn a_module_that_is_not_valid_is_a_located_error() {
    let context = context();
    let source = context.add_source("in.lang", "fn f:\n  1").unwrap();
    let result = build_module(&context, source.location(0), |rw| {
        Func::build(
            rw,
            Func::new("f", Type::function([], [Type::F32])),
            |rw, _| {
                rw.locate(source.location(8));
                rw.index(1)
            },
        );
        Ok(())
    });
    let report = context.render(&result.err().unwrap(), false);
    assert!(
        report.starts_with("in.lang:2:3: error: 'func.return'"),
        "{report}"
    );
}

fn skip_zero(op: &View<MulI>, rw: &mut Rewriter) -> Option<()> {
    require(rw.parent_op(op.id) == Some(rw.root()))?;
    let zero = rw.zero(rw.type_of(op.lhs))?;
    let is_zero = rw.value(CmpI::new(IntPredicate::Eq, op.lhs, zero));
    let product = scf::If::build(
        rw,
        is_zero,
        |_| zero,
        |rw| rw.value(MulI::new(op.lhs, op.rhs)),
    );
    rw.replace(op, product)
}

patterns! {
    SKIP_ZERO;
    skip_zero;
}

#[test]
fn a_pattern_uses_the_same_builders() {
    let text =
        "func.func @f(%a: i32) { %b = arith.muli %a, %a : i32  vector.print %b : i32  return }
        func.func @main() { %a = arith.constant 6 : i32  call @f(%a) : (i32) -> ()  return }";
    let mut module = context().parse("in.mlir", text).unwrap();
    Greedy::new(&SKIP_ZERO)
        .apply(&mut module, None)
        .into_result()
        .unwrap();
    module.verify(None).unwrap();
    assert_eq!(module.to_string().matches("scf.if").count(), 1);
    assert_eq!(printed(&module).unwrap(), "36\n");
}
