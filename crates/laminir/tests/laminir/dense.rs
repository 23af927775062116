//! Dense dataflow, with analyses as a user would write them.

use std::cell::Cell;
use std::collections::{BTreeSet, HashSet};

use laminir::memref::{Load, Store};
use laminir::prelude::*;
use laminir::vector::Print;
use laminir::{BodyId, DenseBackward, DenseForward, Facts};

use crate::{context, optimized};

type Buffers = HashSet<(BodyId, Value)>;

/// Follows what `@secret` returns. The state is the tainted buffers. A fact says whether a value is
/// tainted, and which buffers it may be.
#[derive(Default)]
struct Taint {
    transfers: Cell<usize>,
}

impl DenseForward for Taint {
    type State = Buffers;
    type Fact = (bool, Buffers);

    fn at_entry(&self, _: &Body) -> Buffers {
        Buffers::new()
    }

    /// The arguments of a public function are secret too.
    fn opaque(&self, value: Value, facts: &Facts<Self::Fact>) -> Option<Self::Fact> {
        let is_argument = facts.block_owner(facts.defining_block(value)?) == Some(facts.root());
        Some((is_argument, Buffers::new()))
    }

    fn transfer(&self, op: Op, tainted: &mut Buffers, facts: &mut Facts<Self::Fact>) {
        self.transfers.set(self.transfers.get() + 1);
        let inputs = facts
            .operands(op)
            .iter()
            .filter_map(|&operand| facts.get(operand));
        let (mut is_tainted, mut buffers) =
            inputs.fold(Self::Fact::default(), |all, one| all.join(one));
        if facts.is::<Store>(op) && is_tainted {
            tainted.extend(&buffers);
        } else if facts.is::<Load>(op) {
            is_tainted |= !std::mem::take(&mut buffers).is_disjoint(tainted);
        }
        is_tainted |= facts.implements::<dyn CallLike>(op);

        for result in facts.results(op).to_vec() {
            buffers.extend(
                facts
                    .is_allocation(result)
                    .then_some((facts.unit(), result)),
            );
            facts.add(result, (is_tainted, buffers.clone()));
        }
    }
}

/// Checks that exactly the prints on the lines of `text` that end in "leaks" may print a secret.
fn assert_leaks(text: &str) {
    let text = format!("func.func private @secret() -> i32\n{text}");
    let context = context();
    let module = optimized(&context, &text, "");
    let taint = Taint::default();
    let solution = taint.solve(&module, &CallGraph::new(&module));

    let mut found = BTreeSet::new();
    solution.for_each_op(|unit, body, op, state| {
        assert_eq!(solution.state_at(unit, op).as_ref(), Some(state));
        if body.is::<Print>(op)
            && solution
                .fact(unit, body.operands(op)[0])
                .is_some_and(|fact| fact.0)
        {
            let report = context.render(&body.error_at(op, "leaks"), false);
            found.insert(report.split(':').nth(1).unwrap().parse::<usize>().unwrap());
        }
    });
    let marked = (1..)
        .zip(text.lines())
        .filter(|(_, line)| line.ends_with("// leaks"));
    assert_eq!(found, marked.map(|(number, _)| number).collect());
}

#[test]
fn taint_follows_memory_in_the_order_of_the_program() {
    assert_leaks(
        "func.func @f(%s: i32, %c: i1) {
           %m = memref.alloca() : memref<i32>
           %other = memref.alloca() : memref<i32>
           %early = memref.load %m[] : memref<i32>
           vector.print %early : i32
           cf.cond_br %c, ^write(%m : memref<i32>), ^skip
         ^skip:
           %skipped = memref.load %m[] : memref<i32>
           vector.print %skipped : i32
           cf.br ^join
         ^write(%alias: memref<i32>):
           memref.store %s, %alias[] : memref<i32>
           cf.br ^join
         ^join:
           %late = memref.load %m[] : memref<i32>
           vector.print %late : i32 // leaks
           %apart = memref.load %other[] : memref<i32>
           vector.print %apart : i32
           return
         }",
    );
}

#[test]
fn taint_goes_round_loops_and_skips_what_constants_rule_out() {
    assert_leaks(
        "func.func @f(%s: i32, %n: index) {
           %zero = arith.constant 0 : i32
           %no = arith.constant false
           %a = memref.alloca() : memref<i32>
           %b = memref.alloca() : memref<i32>
           scf.if %no {
             memref.store %s, %b[] : memref<i32>
             vector.print %s : i32
           }
           %clean = memref.load %b[] : memref<i32>
           vector.print %clean : i32
           %last = affine.for %i = 0 to %n iter_args(%carried = %zero) -> i32 {
             %x = memref.load %b[] : memref<i32>
             %y = memref.load %a[] : memref<i32>
             memref.store %y, %b[] : memref<i32>
             memref.store %s, %a[] : memref<i32>
             affine.yield %x : i32
           }
           vector.print %last : i32 // leaks
           return
         }",
    );
}

#[test]
fn taint_goes_through_calls_and_recursion() {
    assert_leaks(
        "func.func private @fill(%m: memref<i32>, %c: i1) {
           scf.if %c {
             func.call @fill(%m, %c) : (memref<i32>, i1) -> ()
           } else {
             %s = func.call @secret() : () -> i32
             memref.store %s, %m[] : memref<i32>
           }
           return
         }
         func.func private @read(%m: memref<i32>) -> i32 {
           %x = memref.load %m[] : memref<i32>
           return %x : i32
         }
         func.func private @never_called() {
           %s = func.call @secret() : () -> i32
           vector.print %s : i32
           return
         }
         func.func @f(%c: i1) {
           %m = memref.alloca() : memref<i32>
           %before = memref.load %m[] : memref<i32>
           vector.print %before : i32
           call @fill(%m, %c) : (memref<i32>, i1) -> ()
           %after = call @read(%m) : (memref<i32>) -> i32
           vector.print %after : i32 // leaks
           return
         }",
    );
}

#[test]
fn a_region_without_region_flow_may_run_again() {
    assert_leaks(
        "func.func @f(%s: i32) {
           %m = memref.alloca() : memref<i32>
           %before = memref.load %m[] : memref<i32>
           affine.parallel (%i) = (0) to (4) {
             %x = memref.load %m[] : memref<i32>
             vector.print %x : i32 // leaks
             memref.store %s, %m[] : memref<i32>
           }
           %after = memref.load %m[] : memref<i32>
           vector.print %before : i32
           vector.print %after : i32 // leaks
           return
         }",
    );
}

#[test]
fn each_loop_of_a_long_chain_is_looked_at_a_few_times() {
    let link = |index: usize| {
        format!(
            "%m{next} = memref.alloca() : memref<i32>
             affine.for %i = 0 to %n {{
               %x = memref.load %m{index}[] : memref<i32>
               memref.store %x, %m{next}[] : memref<i32>
             }}\n",
            next = index + 1
        )
    };
    let links: String = (0..200).map(link).collect();
    let text = format!(
        "func.func @f(%s: i32, %n: index) {{
           %m0 = memref.alloca() : memref<i32>
           memref.store %s, %m0[] : memref<i32>
           {links} return
         }}"
    );
    let module = optimized(&context(), &text, "");
    let taint = Taint::default();
    let solution = taint.solve(&module, &CallGraph::new(&module));
    assert!(taint.transfers.get() < 200 * 4 * 4, "{:?}", taint.transfers);

    let mut most = 0;
    solution.for_each_op(|_, _, _, tainted| most = most.max(tainted.len()));
    assert_eq!(most, 201);
}

/// The most prints that may still come.
#[derive(Clone, Copy, PartialEq, Default, Debug)]
struct Count(u32);

impl Lattice for Count {
    fn join(&self, other: &Self) -> Self {
        Self(self.0.max(other.0))
    }

    fn widen(&self, _: Self) -> Self {
        Self(u32::MAX)
    }
}

struct PrintsToCome;

impl DenseBackward for PrintsToCome {
    type State = Count;

    fn at_exit(&self, _: &Body) -> Count {
        Count(100)
    }

    fn transfer(&self, op: Op, count: &mut Count, _: BodyId, body: &Body) {
        count.0 = count.0.saturating_add(body.is::<Print>(op).into());
    }
}

#[test]
fn a_backward_state_comes_from_callees_callers_and_endless_loops() {
    let text = "func.func private @twice() {
          %x = arith.constant 1 : i32
          vector.print %x : i32
          vector.print %x : i32
          return
        }
        func.func @f(%c: i1) {
          %x = arith.constant 2 : i32
          scf.if %c { func.call @twice() : () -> () } else { vector.print %x : i32 }
          vector.print %x : i32
          return
        }
        func.func @endless() {
          %x = arith.constant 3 : i32
          cf.br ^again
        ^again:
          vector.print %x : i32
          cf.br ^again
        }";
    let module = optimized(&context(), text, "");
    let mut after_constants = Vec::new();
    PrintsToCome
        .solve(&module, &CallGraph::new(&module))
        .for_each_op(|_, body, op, count| {
            after_constants.extend(body.kind(op).has(Trait::ConstantLike).then_some(count.0));
        });
    assert_eq!(after_constants, [103, 103, u32::MAX]);
}
