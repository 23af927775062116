//! What an author is told of a wrong fold or pattern, and what patterns may know.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use laminir::Severity;
use laminir::func::Func;
use laminir::prelude::*;
use laminir::vector::Print;

#[derive(Op)]
#[op(name = "slip.narrow", format = "attr-dict", fold = |_, _| Some(Attribute::integer(Type::I8, 1)))]
struct Narrow {
    result: Output<I32>,
}

#[derive(Op)]
#[op(name = "slip.same", format = "attr-dict", fold = |op, f| Some(f.copy_of(op)))]
struct Same {}

#[derive(Dialect)]
#[dialect(name = "slip", ops(Narrow, Same))]
struct Slip;

fn parse(text: &str) -> Body {
    let context = laminir::Driver::standard()
        .dialect(Slip)
        .context()
        .threads(1)
        .build();
    context.parse("in.mlir", text).unwrap()
}

#[test]
fn a_fold_to_a_constant_of_another_type_is_reported_once() {
    let mut module = parse("%a = slip.narrow  %b = slip.narrow");
    let outcome = Greedy::new(Patterns::default()).apply(&mut module, None);
    let [warning] = &outcome.diagnostics[..] else {
        panic!("{outcome:?}");
    };
    assert_eq!(warning.severity(), Severity::Warning);
    assert_eq!(
        warning.message(),
        "'slip.narrow' is not folded, since its fold gives a constant of type i8 for a result of type i32"
    );
    assert!(!outcome.changed);
}

#[test]
fn a_fold_in_place_that_changes_nothing_comes_to_rest() {
    let outcome = Greedy::new(Patterns::default()).apply(&mut parse("slip.same"), None);
    assert!(!outcome.into_result().unwrap());
}

#[test]
fn a_wrong_edit_of_the_root_says_what_to_do_instead() {
    let said_of = |pattern: fn(&View<Func>, &mut Rewriter) -> Option<()>| {
        let conversion =
            Conversion::new(Patterns::default().with_fn("p", 1, pattern)).illegal::<Func>();
        let mut module = parse("func.func private @f()");
        let panic =
            catch_unwind(AssertUnwindSafe(|| conversion.apply(&mut module, None))).unwrap_err();
        panic.downcast_ref::<String>().unwrap().clone()
    };
    let beside = said_of(|op, rw| rw.replace(op, Func::new("g", op.function_type)));
    assert!(
        beside.contains("'func.func'") && beside.contains("`rebuild`"),
        "{beside}"
    );
    let erased = said_of(|op, rw| rw.erase(op));
    assert!(erased.contains("only from the body around it"), "{erased}");
}

static COMPUTED: AtomicUsize = AtomicUsize::new(0);

struct PrintCount(usize);

impl Analysis for PrintCount {
    fn compute(body: &Body) -> Self {
        COMPUTED.fetch_add(1, Ordering::Relaxed);
        Self(
            body.walk(body.root())
                .filter(|&op| body.is::<Print>(op))
                .count(),
        )
    }
}

#[test]
fn patterns_share_an_analysis_until_the_ir_changes() {
    let keep_three = |op: &View<Print>, rw: &mut Rewriter| {
        require(rw.analysis::<PrintCount>().0 > 3)?;
        rw.erase(op)
    };
    let mut module = parse(&format!(
        "func.func @f(%x: i8) {{ {} return }}",
        "vector.print %x : i8\n".repeat(5)
    ));
    Greedy::new(Patterns::default().with_fn("keep_three", 1, keep_three))
        .apply(&mut module, None)
        .into_result()
        .unwrap();
    assert_eq!(module.to_string().matches("vector.print").count(), 3);
    assert_eq!(COMPUTED.load(Ordering::Relaxed), 3);
}
