//! The tables of a body against naive models of them.

use laminir::prelude::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::toy::*;

fn config() -> Config {
    Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

/// The blocks that the entry reaches without passing `avoided`.
fn reachable(edges: &[Vec<usize>], avoided: Option<usize>) -> Vec<bool> {
    let mut seen = vec![false; edges.len()];
    let mut pending = vec![0];
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && !std::mem::replace(&mut seen[block], true) {
            pending.extend(&edges[block]);
        }
    }
    seen
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn dominance_agrees_with_removing_blocks(raw in prop::collection::vec(prop::collection::vec(0..99usize, 0..4), 2..14)) {
        let edges: Vec<Vec<usize>> = raw.iter().map(|targets| targets.iter().map(|target| 1 + target % (raw.len() - 1)).collect()).collect();
        let mut body = Body::new(&context(), Function::new("f", Type::function([], [])));
        let region = body.regions(body.root())[0];
        let blocks: Vec<Block> = edges.iter().map(|_| body.append_block(region, &[], Location::UNKNOWN)).collect();
        for (&block, targets) in blocks.iter().zip(&edges) {
            let targets: Vec<Block> = targets.iter().map(|&target| blocks[target]).collect();
            Builder::new(&mut body, InsertPoint::End(block)).build(Jump::new(&targets));
        }
        let dominance = Dominance::new(&body);
        for (outer, &dominator) in blocks.iter().enumerate() {
            prop_assert_eq!(dominance.is_reachable(&body, dominator), reachable(&edges, None)[outer]);
            for (&block, is_reached) in blocks.iter().zip(reachable(&edges, Some(outer))) {
                prop_assert_eq!(dominance.block_dominates(dominator, block), !is_reached);
            }
        }
    }

    #[test]
    fn order_and_uses_survive_any_edits(edits in prop::collection::vec((0..5, 0..999usize, 0..999usize), 1..150)) {
        let (mut body, block) = Body::module(&context());
        let first = Builder::new(&mut body, InsertPoint::End(block)).build(Constant::new(Attribute::integer(Type::I32, 1)));
        let mut model = vec![first];
        for (edit, i, j) in edits {
            let at = i % model.len();
            let other = model[j % model.len()];
            let op = model[at];
            let value = body.result(other);
            match edit {
                0 | 1 => model.insert(at, Builder::new(&mut body, InsertPoint::Before(op)).build(Add::new(value, value))),
                2 if op != other => {
                    body.move_op(op, InsertPoint::After(other));
                    model.remove(at);
                    model.insert(model.iter().position(|&found| found == other).unwrap() + 1, op);
                }
                3 if op != other => {
                    body.replace_all_uses(body.result(op), value);
                    body.erase_op(model.remove(at));
                }
                _ if body.is::<Add>(op) => body.set_operand(op, j % 2, value),
                _ => {}
            }
        }
        prop_assert_eq!(&body.ops(block).collect::<Vec<_>>(), &model);
        prop_assert!(model.windows(2).all(|pair| body.is_before(pair[0], pair[1])));
        for value in model.iter().map(|&op| body.result(op)) {
            let expected = model.iter().flat_map(|&op| body.operands(op)).filter(|&&operand| operand == value).count();
            prop_assert_eq!(body.uses(value).count(), expected);
            prop_assert!(body.uses(value).all(|found| body.operands(found.op)[found.index] == value));
        }
    }
}

#[test]
fn order_survives_many_insertions_at_one_place() {
    let (mut body, block) = Body::module(&context());
    let anchor = Builder::new(&mut body, InsertPoint::End(block)).build(Name::new(""));
    for point in [
        InsertPoint::Start(block),
        InsertPoint::Before(anchor),
        InsertPoint::After(anchor),
    ]
    .repeat(5000)
    {
        Builder::new(&mut body, point).build(Name::new(""));
    }
    let ops: Vec<Op> = body.ops(block).collect();
    assert!(ops.windows(2).all(|pair| body.is_before(pair[0], pair[1])));
}

#[test]
fn walks_visit_in_their_order_and_clones_are_deep() {
    let text = r#""a.a"() ({ "a.b"(%late) ({}, { "a.c"() : () -> () }) : (i1) -> ()
        %late = "a.d"() : () -> i1 }, {}) : () -> ()"#;
    let mut module = context().parse("t", text).unwrap();
    let outer = module.walk(module.root()).nth(1).unwrap();
    let names = |ops: &mut dyn Iterator<Item = Op>| {
        ops.map(|op| &module.kind(op).name()[2..])
            .collect::<String>()
    };
    assert_eq!(
        (
            names(&mut module.walk(outer)),
            names(&mut module.walk_post_order(outer))
        ),
        ("abcd".into(), "cbda".into())
    );
    let before = module.to_string();
    let copy = module.clone_op(None, outer, &mut Mapping::default());
    module.move_op(copy, InsertPoint::After(outer));
    module.erase_op(outer);
    assert_eq!(module.to_string(), before);
}

#[test]
fn symbols_follow_renames_and_nested_bodies_mirror_their_ops() {
    let mut module = context()
        .parse("t", "module @outer { module @inner { module @leaf {} } }")
        .unwrap();
    let root = module.root();
    let path = ["inner".into(), "leaf".into()];
    assert!(module.resolve_symbol(root, &path, None).is_some());
    let inner = module
        .cast::<Module>(module.symbol_in(root, "inner").unwrap())
        .unwrap();
    module.update(
        inner.id,
        module.copy_of(&inner).with(Module::NAME, Some("renamed")),
    );
    assert_eq!(
        (
            module.symbol_in(root, "inner"),
            module.symbol_in(root, "renamed")
        ),
        (None, Some(inner.id))
    );
    assert!(module.to_string().contains("module @renamed {"));
}

/// `count` modules of 100 ops each. The last op of each has its number, and a map of its own.
fn many_modules(count: usize) -> Body {
    let filler = "\"x.op\"() : () -> ()\n".repeat(99);
    let module = |number| {
        let attributes = format!("number = {number}, map = affine_map<() -> ({number})>");
        format!("module {{\n{filler}\"x.last\"() {{{attributes}}} : () -> ()\n}}\n")
    };
    let text: String = (0..count).map(module).collect();
    let context = Context::builder().allow_unregistered(true).threads(2);
    context.build().parse("in.mlir", text).unwrap()
}

#[test]
fn find_all_keeps_the_order_of_the_text() {
    let numbers = many_modules(50).find_all(&|op, body| body.attribute(op, "number")?.as_i64());
    assert_eq!(numbers, Vec::from_iter(0..50));
}

#[test]
fn a_text_of_many_pieces_has_its_aliases_first_and_in_order() {
    let text = many_modules(500).to_string();
    let (aliases, module) = text.split_once("module {").unwrap();
    assert_eq!(aliases.lines().count(), 500);
    assert!(aliases.ends_with("#map499 = affine_map<() -> (499)>\n"));

    let uses: Vec<&str> = module.lines().filter(|it| it.contains("x.last")).collect();
    assert_eq!(uses.len(), 500);
    for (number, line) in uses.iter().enumerate().skip(1) {
        let expected = format!("{{map = #map{number}, number = {number} : i64}}");
        assert!(line.contains(&expected), "{line}");
    }
}

#[test]
fn writing_reports_an_output_that_is_full() {
    let mut room = [0; 1 << 16];
    let error = many_modules(500).write(Default::default(), &mut &mut room[..]);
    assert_eq!(error.unwrap_err().kind(), std::io::ErrorKind::WriteZero);
}
