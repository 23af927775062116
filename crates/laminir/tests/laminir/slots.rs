//! `--sroa`, `--mem2reg` and `--remove-dead-stores`, on random programs, on large ones, and on the
//! ops of another dialect.

use laminir::prelude::*;
use laminir::{AggregateSlot, OnPart, PartAccess};

use crate::{context, optimized, printed, seeds};

/// Each list of passes, what runs before it, and text that it should often make rarer.
const CASES: [(&str, &str, &str); 6] = [
    ("", "mem2reg", ".load"),
    ("", "sroa", "x2xindex"),
    ("sroa", "mem2reg,canonicalize", ".load"),
    ("", "remove-dead-stores", ".store"),
    (
        "lower-affine,convert-scf-to-cf",
        "remove-dead-stores,sroa,mem2reg",
        ".load",
    ),
    (
        "lower-affine,convert-scf-to-cf,canonicalize",
        "canonicalize{region-simplify=aggressive}",
        "^bb",
    ),
];

#[test]
fn random_programs_print_the_same() {
    let context = context();
    let mut successes = [0; CASES.len()];
    for seed in seeds(40) {
        let text = laminir_programs::slots(seed);
        let expected = printed(&optimized(&context, &text, "")).unwrap();
        for (index, (first, passes, needle)) in CASES.into_iter().enumerate() {
            let before = optimized(&context, &text, first).to_string();
            let module = optimized(&context, &before, passes);
            assert_eq!(
                printed(&module).as_ref(),
                Ok(&expected),
                "seed {seed}, {passes}:\n{before}\n{module}"
            );
            let after = module.to_string();
            successes[index] +=
                usize::from(after.matches(needle).count() < before.matches(needle).count());
        }
    }
    assert!(
        successes.iter().all(|&count| count >= 4),
        "some pass hardly fires: {successes:?}"
    );
}

#[test]
fn other_programs_print_the_same_too() {
    let context = context();
    let generators = [
        laminir_programs::mixed,
        laminir_programs::corners,
        laminir_programs::views,
        laminir_programs::loops,
    ];
    for seed in seeds(12) {
        for generate in generators {
            let text = generate(seed);
            let Ok(expected) = printed(&optimized(&context, &text, "")) else {
                continue;
            };
            let module = optimized(&context, &text, "remove-dead-stores,sroa,mem2reg");
            assert_eq!(
                printed(&module),
                Ok(expected),
                "seed {seed}:\n{text}\n{module}"
            );
        }
    }
}

#[test]
fn a_slot_is_carried_only_through_the_ops_that_write_it() {
    let variable = |index: usize| {
        format!(
            "%m{index} = memref.alloca() : memref<i32>
             memref.store %v{index}, %m{index}[] : memref<i32>
             scf.if %c {{ memref.store %v0, %m{index}[] : memref<i32> }}
             %v{} = memref.load %m{index}[] : memref<i32>\n",
            index + 1
        )
    };
    let variables: String = (0..3000).map(variable).collect();
    let text =
        format!("func.func @f(%c: i1, %v0: i32) -> i32 {{ {variables} return %v3000 : i32 }}");
    let result = optimized(&context(), &text, "remove-dead-stores,mem2reg").to_string();
    assert!(!result.contains("memref"));
    assert_eq!(result.matches("scf.if %arg0 -> (i32) {").count(), 3000);
}

// A record is a tuple of what it holds, and a reference to any other type is a tuple of one.

#[derive(Op)]
#[op(
    name = "rec.new",
    format = "attr-dict `:` type($record)",
    implements(AggregateSlot, MemorySlot)
)]
struct Allocate {
    #[op(allocates)]
    record: Output,
}

fn fields(record: Value, body: &Body) -> &'static [Type] {
    match body.type_of(record).kind() {
        TypeKind::Tuple(fields) => fields,
        _ => &[],
    }
}

impl AggregateSlot for Allocate {
    fn part(&self, body: &Body, part: usize) -> Option<NewOp> {
        let fields = fields(self.record, body);
        require(fields.len() > 1)?;
        Some(Self::new(*fields.get(part)?).untyped())
    }
}

impl MemorySlot for Allocate {
    fn content(&self, body: &Body) -> Option<Type> {
        let [only] = fields(self.record, body) else {
            return None;
        };
        Some(*only)
    }
}

#[derive(Op)]
#[op(name = "rec.field", traits(Pure), implements(PartAccess))]
struct Field {
    record: Operand,
    number: Prop<i64>,
    field: Output,
}

impl PartAccess for Field {
    fn part(&self, _: &Body, _: Value) -> Option<usize> {
        self.number.try_into().ok()
    }

    fn on_part(&self, _: &Body, _: Op, _: Value) -> OnPart {
        OnPart::Address
    }
}

#[derive(Op)]
#[op(name = "rec.get", implements(SlotAccess))]
struct Get {
    #[op(reads)]
    reference: Operand,
    value: Output,
}

impl SlotAccess for Get {
    fn access(&self, _: Value) -> Option<SlotUse> {
        Some(SlotUse::Load)
    }
}

#[derive(Op)]
#[op(name = "rec.set", implements(SlotAccess))]
struct Set {
    #[op(writes)]
    reference: Operand,
    value: Operand<I32>,
}

impl SlotAccess for Set {
    fn access(&self, _: Value) -> Option<SlotUse> {
        Some(SlotUse::Store(self.value))
    }
}

/// Runs its region some number of times.
#[derive(Op)]
#[op(name = "rec.repeat", traits(RecursiveEffects), implements(RegionFlow))]
struct Repeat {
    inits: Vec<Operand>,
    fixed: Flag,
    body: Region,
    results: Vec<Output>,
}

impl RegionFlow for Repeat {
    fn transfers(&self, body: &Body, op: Op) -> Vec<RegionTransfer> {
        RegionTransfer::of_loop(body, op)
    }

    fn is_extensible(&self) -> bool {
        !self.fixed
    }
}

/// Keeps its region, to run at any later time.
#[derive(Op)]
#[op(name = "rec.later")]
struct Later {
    body: Region,
}

#[derive(Op)]
#[op(name = "rec.next", traits(Pure, ReturnLike))]
struct Next {
    values: Vec<Operand>,
}

#[derive(Dialect)]
#[dialect(name = "rec", ops(Allocate, Field, Get, Set, Repeat, Later, Next))]
struct Records;

fn with_records(text: &str, passes: &str) -> String {
    let context = laminir::Driver::standard()
        .dialect(Records)
        .context()
        .build();
    optimized(&context, text, passes).to_string()
}

const SQUARING: &str = r#"
    !int = tuple<i32>
    !inner = tuple<!int, !int>
    !outer = tuple<!int, !inner>
    func.func @f(%x: i32) -> i32 {
      %outer = rec.new : !outer
      %inner = "rec.field"(%outer) <{number = 1}> : (!outer) -> !inner
      %field = "rec.field"(%inner) <{number = 0}> : (!inner) -> !int
      "rec.set"(%field, %x) : (!int, i32) -> ()
      "rec.repeat"() ({
        %same = "rec.field"(%inner) <{number = 0}> : (!inner) -> !int
        %old = "rec.get"(%same) : (!int) -> i32
        %new = arith.muli %old, %old : i32
        "rec.set"(%same, %new) : (!int, i32) -> ()
        "rec.next"() : () -> ()
      }) : () -> ()
      %last = "rec.get"(%field) : (!int) -> i32
      return %last : i32
    }"#;

#[test]
fn nested_records_become_values_of_a_loop_of_their_dialect() {
    let expected = r#"
        func.func @f(%x: i32) -> i32 {
          %last = "rec.repeat"(%x) ({
          ^bb0(%old: i32):
            %new = arith.muli %old, %old : i32
            "rec.next"(%new) : (i32) -> ()
          }) : (i32) -> i32
          return %last : i32
        }"#;
    assert_eq!(
        with_records(SQUARING, "sroa,mem2reg"),
        with_records(expected, "")
    );
}

#[test]
fn a_loop_that_is_not_extensible_keeps_the_slot() {
    let text = SQUARING.replace(r#""rec.repeat"()"#, r#""rec.repeat"() <{fixed}>"#);
    assert_eq!(
        with_records(&text, "sroa,mem2reg"),
        with_records(&text, "sroa")
    );
}

#[test]
fn a_region_that_runs_later_sees_later_stores() {
    let text = r#"func.func @f(%x: i32, %y: i32) {
          %m = memref.alloca() : memref<i32>
          memref.store %x, %m[] : memref<i32>
          "rec.later"() ({
            %seen = memref.load %m[] : memref<i32>
            vector.print %seen : i32
            "rec.next"() : () -> ()
          }) : () -> ()
          memref.store %y, %m[] : memref<i32>
          return
        }"#;
    assert_eq!(
        with_records(text, "remove-dead-stores,mem2reg"),
        with_records(text, "")
    );
}
