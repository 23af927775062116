//! Which ops `--cse` merges, and which it must leave apart.

use std::collections::HashMap;

use laminir::*;
use laminir_passes::{Cse, PassInfo, Pipeline};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::Test;

/// A function that has `%x` and `%y`, before and after the pass.
fn before_and_after(code: &str) -> (Body, Body) {
    let builder = Context::builder()
        .dialect(Test)
        .provide(PassInfo::of::<Cse>());
    let context = builder.allow_unregistered(true).threads(1).build();
    let before = context
        .parse(
            "test",
            format!("t.fn @f {{ %x = input %y = input {code} }}"),
        )
        .unwrap();
    let mut after = before.clone();
    Pipeline::parse(&context, "any(cse)")
        .unwrap()
        .run(&mut after)
        .into_result()
        .unwrap();
    (before, after)
}

#[track_caller]
fn assert_left(count: usize, name: &str, code: &str) {
    let text = before_and_after(code).1.to_string();
    assert_eq!(text.matches(&format!("{name} ")).count(), count, "{text}");
}

#[test]
fn only_commutative_operands_may_swap() {
    assert_left(1, "add", "%a = add %x %y  %b = add %y %x  yield %a, %b");
    assert_left(
        2,
        "sub",
        "%a = sub %x %y  %b = sub %y %x  %c = sub %x %y  yield %a, %b, %c",
    );
    assert_left(
        2,
        "add",
        "%a = add %x %y {n = 1}  %b = add %x %y {n = 2}  yield %a, %b",
    );
}

#[test]
fn unused_ops_go_unless_they_have_effects() {
    assert_left(0, "load", "%a = load %x  yield");
    assert_left(1, "group", "%a = group { store %x %y  yield %x }  yield");
}

#[test]
fn reads_merge_up_to_anything_that_may_write() {
    let around = |between| format!("%a = load %x  {between}  %b = load %x  yield %a, %b");
    assert_left(1, "load", &around("%g = group { yield %x }"));
    for write in [
        "store %y %y",
        "%i = input",
        "%g = group { store %y %y  yield %x }",
        r#""o.op"() : () -> ()"#,
    ] {
        assert_left(2, "load", &around(write));
    }
    assert_left(
        2,
        "load",
        "%a = load %x  %g = group { %b = load %x  store %x %a  yield %b }  yield %g",
    );
}

#[test]
fn only_an_op_that_dominates_stands_in() {
    let diamond = |entry| {
        format!(
            "{entry} jump ^l, ^r
             ^l: %a = add %x %y  store %a %a  jump ^end
             ^r: %b = add %x %y  store %b %b  jump ^end
             ^end: %c = add %x %y  yield %c"
        )
    };
    assert_left(3, "add", &diamond(""));
    assert_left(1, "add", &diamond("%e = add %x %y  store %e %e"));
    assert_left(
        2,
        "add",
        "%g = group { %a = add %x %y  yield %a }  %b = add %x %y  yield %g, %b",
    );
    assert_left(
        1,
        "add",
        "%b = add %x %y  %g = group { %a = add %x %y  yield %a }  yield %g, %b",
    );
}

#[test]
fn nothing_is_carried_into_an_unregistered_op() {
    let inner = "%b = t.add %x %y  %c = t.add %x %y  t.yield %b, %c";
    assert_left(
        2,
        "add",
        &format!(r#"%a = add %x %y  "o.op"() ({{ {inner} }}) : () -> ()  yield %a"#),
    );
}

#[test]
fn ops_with_regions_merge_by_their_content() {
    let group = |name, code| format!("%{name} = group {{ %s = sub %x %y  %r = {code}  yield %r }}");
    let codes = [
        "sub %s %x",
        "add %s %x",
        "add %x %s",
        "sub %x %s",
        "sub %s %x",
        "sub %s %y",
    ];
    let groups: Vec<_> = ["a", "b", "c", "d", "e", "f"]
        .into_iter()
        .zip(codes)
        .map(|(n, c)| group(n, c))
        .collect();
    assert_left(
        4,
        "group",
        &format!("{} yield %a, %b, %c, %d, %e, %f", groups.join("\n")),
    );
}

/// Each step is an op, or opens or closes a group. Few values are in reach, so that ops repeat.
fn program(steps: &[(u8, usize, usize)]) -> String {
    let mut text = String::new();
    let mut values = vec!["%x".to_owned(), "%y".to_owned()];
    let mut open = Vec::new();
    let closes = std::iter::repeat_n(&(7, 3, 0), steps.len());
    for (index, &(kind, a, b)) in steps.iter().chain(closes).enumerate() {
        let pick = |n: usize| &values[if n < 2 { n } else { values.len() + 1 - n }];
        let a = pick(a);
        let b = pick(b);
        let name = format!("%v{index}");
        match kind {
            0 | 1 => text += &format!("{name} = {} {a} {b}\n", ["add", "sub"][kind as usize]),
            2 | 3 => text += &format!("{name} = load {a}\n"),
            4 => text += &format!("store {a} {b}\n"),
            5 => {
                text += &format!("{name} = group {{\n");
                open.push((name.clone(), values.len()));
            }
            _ => {
                let Some((group, outer)) = open.pop() else {
                    continue;
                };
                text += &format!("yield {a} }}\n");
                values.truncate(outer);
                values.push(group);
            }
        }
        values.extend((kind < 4).then_some(name));
    }
    text + "yield " + &values.join(", ")
}

fn evaluate(
    body: &Body,
    owner: Op,
    values: &mut HashMap<Value, usize>,
    memory: &mut [usize; 2],
) -> Vec<usize> {
    for op in body.ops(body.entry(body.regions(owner)[0]).unwrap()) {
        let inputs: Vec<usize> = body
            .operands(op)
            .iter()
            .map(|operand| values[operand])
            .collect();
        let value = match body.kind(op).name() {
            "t.input" => 1001 + 3 * values.len(),
            "t.add" => inputs[0].wrapping_add(inputs[1]),
            "t.sub" => inputs[0].wrapping_sub(inputs[1]),
            "t.load" => memory[inputs[0] % 2],
            "t.store" => std::mem::replace(&mut memory[inputs[0] % 2], inputs[1]),
            "t.group" => [(); 2].map(|()| evaluate(body, op, values, memory))[1][0],
            _ => return inputs,
        };
        values.extend(body.results(op).iter().map(|&result| (result, value)));
    }
    unreachable!("a block ends in a yield")
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn results_and_memory_stay_the_same(steps in prop::collection::vec((0..8_u8, 0..4_usize, 0..4_usize), 0..60)) {
        let observe = |module: &Body| {
            let function = module.nested(module.nested_ops()[0]).unwrap();
            let mut memory = [7, 12];
            (evaluate(function, function.root(), &mut HashMap::new(), &mut memory), memory)
        };
        let (before, after) = before_and_after(&program(&steps));
        prop_assert_eq!(observe(&before), observe(&after));
    }
}
