//! The greedy driver: matching, fixed points, and its reports on wrong patterns.

use laminir::prelude::*;

use crate::toy::*;

patterns! {
    SIMPLIFY;
    add_zero: Add(x, 0) => x;
    factor: Add(Mul(a, b), Mul(a, c)) => Mul(a, Add(b, c));
    double: Mul(x, Constant(factor)) if factor.as_i64() == Some(2) => Add(x, x);
}

/// The lines of the function after rewriting, without their types.
fn rewritten(patterns: impl Into<Patterns>, lines: &str) -> Result<Vec<String>> {
    let mut module = context().parse("t", function(lines)).unwrap();
    Greedy::new(patterns)
        .apply(&mut module, None)
        .into_result()?;
    module.verify(None).unwrap();
    let text = module.to_string();
    Ok(text
        .lines()
        .skip(2)
        .take_while(|line| !line.contains("return"))
        .map(|line| line.trim().replace(" : i32", ""))
        .collect())
}

#[test]
fn rules_match_nested_ops_in_either_order() {
    let factored = [
        "%0 = toy.add %arg1, %arg2",
        "%1 = toy.mul %arg0, %0",
        "toy.sink %1",
    ];
    for (left, right) in [
        ("%a, %b", "%a, %c"),
        ("%b, %a", "%a, %c"),
        ("%b, %a", "%c, %a"),
    ] {
        let lines = format!(
            "%x = toy.mul {left} : i32\n%y = toy.mul {right} : i32\n%z = toy.add %x, %y : i32\ntoy.sink %z : i32"
        );
        assert_eq!(rewritten(&SIMPLIFY, &lines).unwrap(), factored);
    }
    let unrelated = "%x = toy.mul %a, %a : i32\n%y = toy.mul %b, %c : i32\n%z = toy.add %x, %y : i32\ntoy.sink %z : i32";
    assert_eq!(rewritten(&SIMPLIFY, unrelated).unwrap().len(), 4);
}

#[test]
fn folds_guards_and_constants_work_together() {
    let lines = "%one = toy.constant 1 : i32\n%two = toy.add %one, %one : i32\n%x = toy.mul %two, %a : i32\ntoy.sink %x : i32
        %three = toy.constant 3 : i32\n%y = toy.mul %a, %three : i32\ntoy.sink %y : i32
        toy.scope {\n%again = toy.constant 3 : i32\ntoy.sink %again : i32\n}";
    let expected = [
        "%0 = toy.constant 3",
        "%1 = toy.add %arg0, %arg0",
        "toy.sink %1",
        "%2 = toy.mul %arg0, %0",
        "toy.sink %2",
        "toy.scope {",
        "toy.sink %0",
        "}",
    ];
    assert_eq!(rewritten(&SIMPLIFY, lines).unwrap(), expected);
}

#[test]
fn a_merged_constant_comes_before_a_region_that_was_moved_to_the_start() {
    fn move_up(op: &View<Mul>, rw: &mut Rewriter) -> Option<()> {
        let scope = rw.parent_op(op.id)?;
        rw.move_op(scope, InsertPoint::Start(rw.block_of(scope)?));
        let two = rw.integer(rw.type_of(op.lhs), 2);
        rw.replace(op, two)
    }
    let constant = |n| format!("%{n} = toy.constant {n} : i32\ntoy.sink %{n} : i32\n");
    let lines = [1, 2, 3].map(constant).concat()
        + "toy.scope {\n%x = toy.mul %a, %b : i32\ntoy.sink %x : i32\n}";
    let mut module = context().parse("t", function(&lines)).unwrap();
    let mut greedy = Greedy::new(Patterns::default().with_fn("move_up", 1, move_up));
    greedy.max_sweeps = Some(1);
    assert!(greedy.apply(&mut module, None).into_result().unwrap());
    module.verify(None).unwrap();
}

#[test]
fn a_long_chain_reaches_its_fixed_point() {
    let mut lines = String::from("%v0 = toy.constant 1 : i32\n");
    (1..=5000).for_each(|i| lines += &format!("%v{i} = toy.add %v{}, %v0 : i32\n", i - 1));
    assert_eq!(
        rewritten(&SIMPLIFY, &(lines + "toy.sink %v5000 : i32")).unwrap(),
        ["%0 = toy.constant 5001", "toy.sink %0"]
    );
}

const SUM: &str = "%x = toy.add %a, %b : i32\ntoy.sink %x : i32";

#[test]
fn the_higher_benefit_wins() {
    patterns! {
        RIVALS;
        left: Add(x, _) => x;
        #[benefit(2)]
        right: Add(_, y) => y;
    }
    assert_eq!(rewritten(&RIVALS, SUM).unwrap(), ["toy.sink %arg1"]);
    assert_eq!(
        rewritten(Patterns::from(&RIVALS).filter(|name| name != "right"), SUM).unwrap(),
        ["toy.sink %arg0"]
    );
}

#[test]
fn patterns_that_never_end_are_named() {
    patterns! { THERE; to_mul: Add(x, y) => Mul(x, y); }
    patterns! { AND_BACK; to_add: Mul(x, y) => Add(x, y); ..THERE; ..SIMPLIFY; }
    patterns! { GROWING; wrap: Add(x, y) => Mul(Add(x, y), y); }
    let message = |set: &'static PatternSet| rewritten(set, SUM).unwrap_err().message().to_owned();
    assert!(
        message(&AND_BACK).ends_with("keep undoing what was done: 'to_add', 'to_mul'"),
        "{}",
        message(&AND_BACK)
    );
    assert!(
        message(&GROWING).ends_with("keep growing the IR: 'wrap'"),
        "{}",
        message(&GROWING)
    );
}

#[test]
fn what_a_pattern_did_counts_and_not_what_it_says() {
    let with = |pattern: fn(&View<Add>, &mut Rewriter) -> Option<()>| {
        rewritten(Patterns::default().with_fn("liar", 1, pattern), SUM)
    };
    let untouched = ["%0 = toy.add %arg0, %arg1", "toy.sink %0"];
    assert_eq!(with(|_, _| Some(())).unwrap(), untouched);
    assert_eq!(
        with(|op, rw| Some(rw.build(Sink::new(op.lhs))).and(None)).unwrap(),
        untouched
    );
    let error = with(|op, rw| rw.replace(op, op.lhs).and(None)).unwrap_err();
    assert!(
        error
            .message()
            .contains("'liar' changed the IR at 'toy.add'"),
        "{error}"
    );
}

#[test]
#[should_panic(expected = "the op 'toy.add' is used by 'careless' after 'careless' erased it")]
fn a_use_of_an_erased_op_names_the_op_and_the_pattern() {
    fn careless(op: &View<Add>, rw: &mut Rewriter) -> Option<()> {
        rw.replace(op, op.lhs);
        rw.erase(op)
    }
    patterns! { CARELESS; careless; }
    _ = rewritten(&CARELESS, SUM);
}

#[test]
fn unreachable_blocks_and_cycles_in_graphs_do_no_harm() {
    let lines = "toy.jump ^end\n^lost:\n%x = toy.add %x, %y : i32\n%y = toy.constant 0 : i32\ntoy.jump ^lost\n^end:";
    assert_eq!(
        rewritten(&SIMPLIFY, lines).unwrap(),
        ["toy.jump ^bb1", "^bb1:  // pred: ^bb0"]
    );
    let graph = "%x = toy.add %y, %zero : i32\n%y = toy.add %x, %zero : i32\n%zero = toy.constant 0 : i32\ntoy.sink %x : i32";
    let mut module = context().parse("t", graph).unwrap();
    assert!(
        Greedy::new(&SIMPLIFY)
            .apply(&mut module, None)
            .into_result()
            .unwrap()
    );
    module.verify(None).unwrap();
}
