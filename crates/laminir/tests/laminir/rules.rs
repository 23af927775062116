//! Rules as data: those of `arith` on random expressions, and after a round trip through PDL.

use laminir::prelude::*;
use laminir::{PatternInfo, RewriteCheck, rule};

use crate::{context, optimized, seeds};

const BINARY_OPS: [&str; 20] = [
    "addi", "addi", "addi", "subi", "subi", "subi", "muli", "muli", "andi", "ori", "xori", "xori",
    "maxsi", "minsi", "maxui", "minui", "shli", "shrsi", "divui", "remsi",
];

/// Writes small trees of integer ops on few arguments and special constants, so that many rules match.
struct Expressions {
    random: fastrand::Rng,
    text: String,
    count: usize,
}

impl Expressions {
    fn module(seed: u64) -> String {
        let mut this = Self {
            random: fastrand::Rng::with_seed(seed),
            text: String::new(),
            count: 0,
        };
        for number in 0..40 {
            let width = this.pick(&[1, 8, 8, 16]);
            this.text += &format!(
                "func.func @f{number}(%x1: i1, %y1: i1, %x8: i8, %y8: i8, %x16: i16, %y16: i16) -> i{width} {{\n"
            );
            let result = this.op(width, 2);
            this.text += &format!("return {result} : i{width}\n}}\n");
        }
        this.text
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn define(&mut self, op: String) -> String {
        self.count += 1;
        self.text += &format!("%{} = arith.{op}\n", self.count);
        format!("%{}", self.count)
    }

    fn value(&mut self, width: u32, depth: u32) -> String {
        match self.random.u8(..10) {
            0..5 if depth > 0 => self.op(width, depth - 1),
            0..2 | 5..7 => {
                let least = -(1 << (width - 1));
                let value = if width == 1 {
                    self.pick(&[0, 1])
                } else {
                    self.pick(&[0, 1, -1, 3, 8, least, !least])
                };
                self.define(format!("constant {value} : i{width}"))
            }
            _ => format!("%{}{width}", self.pick(&["x", "x", "y"])),
        }
    }

    fn op(&mut self, width: u32, depth: u32) -> String {
        let other_width = self.pick(&[1, 8, 16]);
        let op = match self.random.u8(..10) {
            0..3 if other_width != width => {
                let name = if other_width > width {
                    "trunci"
                } else {
                    self.pick(&["extsi", "extui"])
                };
                format!(
                    "{name} {} : i{other_width} to i{width}",
                    self.value(other_width, depth)
                )
            }
            3..6 if width == 1 => {
                let test = self.pick(&["eq", "ne", "slt", "uge"]);
                let [lhs, rhs] = [other_width; 2].map(|width| self.value(width, depth));
                format!("cmpi {test}, {lhs}, {rhs} : i{other_width}")
            }
            6 => {
                let [condition, lhs, rhs] = [1, width, width].map(|width| self.value(width, depth));
                format!("select {condition}, {lhs}, {rhs} : i{width}")
            }
            _ => {
                let [lhs, rhs] = [width; 2].map(|width| self.value(width, depth));
                format!("{} {lhs}, {rhs} : i{width}", self.pick(&BINARY_OPS))
            }
        };
        self.define(op)
    }
}

fn all_rules() -> Patterns {
    Patterns::from(&laminir::arith::IDENTITIES).with(&laminir::arith::CANONICALIZE)
}

fn is_data(pattern: &PatternInfo) -> bool {
    pattern.rule.as_ref().is_some_and(rule::Rule::is_data)
}

#[test]
fn four_in_five_of_the_rules_of_arith_have_no_rust() {
    let all: Vec<_> = all_rules().declarations().collect();
    let with_rust: Vec<_> = all
        .iter()
        .filter(|it| !is_data(it))
        .map(|it| it.name)
        .collect();
    assert!(5 * with_rust.len() <= all.len(), "{with_rust:?}");
}

#[test]
fn every_canonicalization_has_a_description() {
    let context = context();
    let sets = [
        Patterns::identities(&context),
        Patterns::canonical(&context),
    ];
    let all = sets.iter().flat_map(Patterns::declarations);
    let bare: Vec<_> = all
        .filter(|it| it.docs.trim().is_empty())
        .map(|it| it.name)
        .collect();
    assert_eq!(bare, [""; 0]);
}

/// An observer makes the driver try every rule, so this also compares the decision tree with that.
#[test]
fn rules_keep_what_random_expressions_compute() {
    let plain = context();
    let (watched, check) = RewriteCheck::default().install(laminir::Driver::standard().context());
    let watched = watched.threads(1).build();
    for seed in seeds(25) {
        let text = Expressions::module(seed);
        let [expected, found] =
            [&watched, &plain].map(|context| optimized(context, &text, "canonicalize").to_string());
        assert_eq!(found, expected, "seed {seed}");
    }
    let was_checked = |it: &PatternInfo| {
        it.roots
            .iter()
            .any(|root| check.coverage(root.name(), it.name).compared > 0)
    };
    let checked = all_rules().declarations().filter(was_checked).count();
    assert!(checked >= 45, "only {checked} rules applied");
}

#[test]
#[cfg(feature = "pdl")]
fn exported_rules_rewrite_as_their_originals_do() {
    use std::collections::HashSet;

    use laminir::pdl;

    let context = context();
    let exported = pdl::export(all_rules().declarations());
    let rules = context
        .parse("rules.mlir", &exported)
        .unwrap_or_else(|error| panic!("{error}\n{exported}"));
    let imported = pdl::import(&rules).unwrap();

    let data: HashSet<_> = all_rules()
        .declarations()
        .filter(is_data)
        .map(|it| it.name)
        .collect();
    let names: HashSet<_> = imported
        .names()
        .filter(|name| !name.contains('.'))
        .collect();
    assert_eq!(names, data);

    let drivers = [all_rules().filter(|name| data.contains(name)), imported].map(|patterns| {
        let mut driver = Greedy::new(patterns);
        driver.fold = false;
        driver
    });
    let by_hand = include_str!("../../../../tests/arith/canonicalize.mlir").to_owned();
    for text in seeds(25).map(Expressions::module).chain([by_hand]) {
        let [expected, found] = drivers.each_ref().map(|driver| {
            let mut module = context.parse("in.mlir", &text).unwrap();
            assert!(driver.apply(&mut module, None).into_result().unwrap());
            module.to_string()
        });
        assert_eq!(found, expected);
    }
}

mod own {
    use laminir::arith::*;
    use laminir::prelude::*;

    patterns! {
        pub RULES;
        by_field: op @ OrI(_, 0) => op.lhs;
        shift: MulI(x, factor) where is_power_of_two(factor) && factor > 2 => ShLI(x, const { log2(factor) });
        merge: AddI(sum @ AddI(x, a), b) where has_one_use(sum) => AddI(x, const { a + b });
        halve: DivSI(AddI(a, a), b) where !is_zero(b) => const { a / b * 2 };
        any_member: ExactOp(zero @ 0, _) => zero;
    }
}

#[test]
fn guards_and_constants_need_no_rust() {
    let cases = [
        // A field is read in the order of operands that matched.
        ("%r = arith.ori %c0, %x : i8", "return %arg0"),
        ("%r = arith.muli %c8, %x : i8", "arith.shli %arg0, %c3_i8"),
        ("%r = arith.muli %x, %c100 : i8", "arith.muli"),
        ("%r = arith.muli %x, %x : i8", "arith.muli"),
        (
            "%s = arith.addi %x, %c100 : i8  %r = arith.addi %s, %c100 : i8",
            "arith.addi %arg0, %c-56_i8",
        ),
        (
            "%s = arith.addi %x, %x : i8  %r = arith.addi %s, %c8 : i8",
            "arith.addi %0, %c8_i8",
        ),
        (
            "%s = arith.addi %x, %c8 : i8  vector.print %s : i8  %r = arith.addi %s, %c8 : i8",
            "arith.addi %0, %c8_i8",
        ),
        (
            "%s = arith.addi %c8, %c8 : i8  %r = arith.divsi %s, %c8 : i8",
            "return %c2_i8",
        ),
        (
            "%s = arith.addi %c8, %c8 : i8  %r = arith.divsi %s, %c0 : i8",
            "arith.divsi",
        ),
        (
            "%s = arith.addi %c8, %c8 : i8  %r = arith.divsi %s, %x : i8",
            "arith.divsi",
        ),
        ("%r = arith.shrui %c0, %x : i8", "return %c0_i8"),
        ("%r = arith.shli %c0, %x : i8", "arith.shli"),
    ];
    let patterns = Patterns::from(&own::RULES);
    assert!(patterns.declarations().all(|it| is_data(&it)));
    let mut driver = Greedy::new(patterns);
    driver.fold = false;
    let context = context();
    for (ops, expected) in cases {
        let constants = [0, 8, 100]
            .map(|value| format!("%c{value} = arith.constant {value} : i8\n"))
            .concat();
        let text = format!("func.func @f(%x: i8) -> i8 {{ {constants} {ops} return %r : i8 }}");
        let mut module = context.parse("in.mlir", text).unwrap();
        driver.apply(&mut module, None).into_result().unwrap();
        assert!(module.to_string().contains(expected), "{ops}:\n{module}");
    }
}
