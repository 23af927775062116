//! What each op declares about its effects and speculation, against what it does in the
//! interpreter.
//!
//! A declaration allows certain rewrites. For examples of every registered op, this makes each such
//! rewrite and has the rewrite check compare the code before and after. The examples come from the
//! random programs.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use laminir::RewriteCheck;
use laminir::func::{Call, Func, Return};
use laminir::observer::{Observer, Work};
use laminir::prelude::*;
use laminir::ub::Poison;

use crate::context;

/// What the generators do not make, or never in a form that is speculatable.
const MORE_EXAMPLES: &str = "
    func.func @f(%x: i8, %n: index, %m: memref<?x4xi8>, %c: i1, %single: memref<1xi8>, %shape: memref<0xindex>) {
      %one = arith.constant 1 : index
      %three = arith.constant 3 : i8
      %yes = arith.constant true
      %0 = builtin.unrealized_conversion_cast %x : i8 to si8
      %1 = math.ipowi %x, %three : i8
      %2 = math.ipowi %three, %x : i8
      %3 = arith.divsi %x, %three : i8
      %4 = memref.dim %m, %one : memref<?x4xi8>
      %5 = scf.if %yes -> i8 { scf.yield %x : i8 } else { scf.yield %three : i8 }
      %6 = scf.if %c -> i8 { scf.yield %x : i8 } else { scf.yield %three : i8 }
      %7 = scf.for %i = %one to %n step %one iter_args(%a = %x) -> i8 { scf.yield %three : i8 }
      %8 = affine.for %i = 0 to %n iter_args(%a = %x) -> i8 { affine.yield %three : i8 }
      %9 = affine.parallel (%i) = (0) to (%n) reduce (\"addi\") -> i8 { affine.yield %x : i8 }
      %10 = affine.if affine_set<(d0) : (d0 >= 0)>(%n) -> i8 { affine.yield %x : i8 } else { affine.yield %x : i8 }
      %11 = memref.reshape %single(%shape) : (memref<1xi8>, memref<0xindex>) -> memref<i8>
      return
    }";

/// Every op of the `llvm` dialect.
const LLVM_EXAMPLES: &str = if cfg!(feature = "llvm") {
    concat!(
        include_str!("../../../../tests/llvm/ops.mlir"),
        include_str!("../../../../tests/llvm/predicated.mlir")
    )
} else {
    ""
};

/// Every op of the `complex` dialect.
const COMPLEX_EXAMPLES: &str = if cfg!(feature = "complex") {
    include_str!("../../../../tests/complex/ops.mlir")
} else {
    ""
};

/// Every op of the `linalg` dialect, where this build has that.
const LINALG_EXAMPLES: [&str; 2] = [
    include_str!("../../../../tests/linalg/ops.mlir"),
    include_str!("../../../../tests/linalg/named.mlir"),
];

/// One of each op of `index`, where this build has that dialect.
const INDEX_EXAMPLES: &str = "
    func.func @f(%x: index, %y: index) {
      %three = index.constant 3
      %yes = index.bool.constant true
      %bits = index.sizeof
      %less = index.cmp slt(%x, %y)
      %signed = index.casts %x : index to i8
      %unsigned = index.castu %signed : i8 to index
      %add = index.add %x, %y
      %sub = index.sub %x, %y
      %mul = index.mul %x, %y
      %maxs = index.maxs %x, %y
      %maxu = index.maxu %x, %y
      %mins = index.mins %x, %y
      %minu = index.minu %x, %y
      %shl = index.shl %x, %y
      %shrs = index.shrs %x, %y
      %shru = index.shru %x, %y
      %and = index.and %x, %y
      %or = index.or %x, %y
      %xor = index.xor %x, %y
      %divs = index.divs %x, %three
      %divu = index.divu %x, %three
      %ceildivs = index.ceildivs %x, %three
      %ceildivu = index.ceildivu %x, %three
      %floordivs = index.floordivs %x, %three
      %rems = index.rems %x, %three
      %remu = index.remu %x, %three
      return
    }";

/// Every op of `tensor` and `bufferization`.
const TENSOR_EXAMPLES: [&str; 2] = [
    include_str!("../../../../tests/tensor/ops.mlir"),
    include_str!("../../../../tests/bufferization/ops.mlir"),
];

/// It has no meaning until a conversion removes it, so there is nothing to compare its declaration
/// with.
const WITHOUT_SEMANTICS: [&str; 1] = ["builtin.unrealized_conversion_cast"];

/// How many examples of each op must have been compared.
const EXAMPLES_OF_AN_OP: usize = 2;

/// One op, to be put in a function that takes what it uses as arguments.
struct Example<'a> {
    module: &'a Body,
    body: &'a Body,
    op: Op,
    /// The values that it uses from outside.
    inputs: Vec<Value>,
}

/// What the function around an example does, in order.
#[derive(Clone, Copy)]
enum Action {
    /// Runs the op, and returns its results.
    Use,
    /// Runs the op, and drops its results.
    Run,
    /// The same, with poison for the input at this position.
    RunOnPoison(usize),
    /// Passes the input at this position to a function that may read and write it.
    Expose(usize),
}

impl<'a> Example<'a> {
    fn new(module: &'a Body, body: &'a Body, op: Op) -> Self {
        let mut seen = HashSet::new();
        let used = body
            .walk(op)
            .flat_map(|inner| body.operands(inner))
            .copied();
        let inputs = used
            .filter(|&value| !body.is_defined_inside(value, op) && seen.insert(value))
            .collect();
        Self {
            module,
            body,
            op,
            inputs,
        }
    }

    /// A module with the function, and the copy of the op in that function.
    fn wrapped(&self, actions: &[Action]) -> (Body, Option<Op>) {
        let Self {
            module,
            body,
            op,
            ref inputs,
        } = *self;
        let context = module.context();
        let types = body.types_of(inputs);
        let is_used = actions.iter().any(|action| matches!(action, Action::Use));
        let results = if is_used {
            body.types_of(body.results(op))
        } else {
            Vec::new()
        };
        let mut function = Body::new(
            context,
            Func::new("example", Type::function(&types[..], results)),
        );
        let mut declarations = String::new();
        let mut copy = None;

        let rw = &mut Rewriter::new(&mut function, None);
        rw.block(rw.regions(rw.root())[0], &types, |rw, arguments| {
            let mut mapping = Mapping::default();
            mapping.insert_all(inputs, arguments);
            for &constant in inputs
                .iter()
                .filter(|&&input| body.constant(input).is_some())
            {
                rw.clone_op(
                    Some(body),
                    body.defining_op(constant).unwrap(),
                    &mut mapping,
                );
            }
            for &action in actions {
                if let Action::Expose(at) = action {
                    declarations = format!("func.func private @expose({})", types[at]);
                    rw.build(Call::new("expose".into(), &[arguments[at]], &[]));
                    continue;
                }
                if let Action::RunOnPoison(at) = action {
                    mapping.insert(inputs[at], rw.value(Poison::new(types[at])));
                }
                copy = Some(rw.clone_op(Some(body), op, &mut mapping));
            }
            let returned = copy
                .filter(|_| is_used)
                .map_or(Vec::new(), |copy| rw.results(copy).to_vec());
            rw.build(Return::new(&returned));
        });

        let mut wrapper = context
            .parse("wrapper", format!("module {{ {declarations} }}"))
            .unwrap();
        let mut symbols = vec![wrapper.adopt(function)];
        for symbol in self.symbols() {
            symbols.push(wrapper.clone_op(Some(module), symbol, &mut Mapping::default()));
        }
        let block = wrapper.entry(wrapper.regions(wrapper.root())[0]).unwrap();
        symbols
            .into_iter()
            .for_each(|symbol| wrapper.move_op(symbol, InsertPoint::End(block)));
        (wrapper, copy)
    }

    /// The symbols that the op and its constants name, and those that these name in turn.
    fn symbols(&self) -> Vec<Op> {
        let Self { module, body, .. } = *self;
        let constants = self
            .inputs
            .iter()
            .filter(|&&input| body.constant(input).is_some());
        let roots = constants
            .filter_map(|&input| body.defining_op(input))
            .chain([self.op]);
        let mut pending: Vec<_> = roots.map(|op| (body, op)).collect();
        let mut found = Vec::new();
        while let Some((body, root)) = pending.pop() {
            for op in body.walk(root) {
                body.for_each_symbol_ref(op, |path| {
                    let symbol = module.symbol_in(module.root(), path[0].as_str());
                    if let Some(symbol) = symbol.filter(|symbol| !found.contains(symbol)) {
                        found.push(symbol);
                        pending.extend(module.nested(symbol).map(|inner| (inner, inner.root())));
                    }
                });
            }
        }
        found
    }

    fn is_speculatable(&self, action: Action) -> bool {
        let (wrapper, copy) = self.wrapped(&[action]);
        let function = wrapper
            .nested(wrapper.symbol_in(wrapper.root(), "example").unwrap())
            .unwrap();
        function.is_effect_free(copy.unwrap()) && function.is_speculatable(copy.unwrap())
    }

    /// Whether the rewrite could be compared. Panics if it changes what the function does.
    fn allows(&self, claim: &str, before: &[Action], after: &[Action]) -> bool {
        let [before, after] = [before, after].map(|actions| self.wrapped(actions).0);
        let check = Arc::new(
            RewriteCheck::default()
                .inputs(13)
                .assume_distinct_arguments(true),
        );
        let work = Work::Pass {
            name: "rewrite",
            includes_nested: true,
        };
        let errors = check
            .clone()
            .watch(work, &before, None)
            .unwrap()
            .finish(true, &after, None);
        if let Some(error) = errors.first() {
            let report = self.module.context().render(error, false);
            panic!(
                "'{}' claims {claim}, but {report}\n{before}\n{after}",
                self.body.kind(self.op)
            );
        }
        check.total().compared > 0
    }

    /// Makes each rewrite that the op allows. Returns whether all could be compared.
    fn audit(&self) -> bool {
        use Action::*;
        let Self {
            body,
            op,
            ref inputs,
            ..
        } = *self;
        let mut is_compared = true;
        if body.is_removable(op) {
            is_compared &= self.allows("to write nothing", &[Run], &[]);
        }
        for action in (0..inputs.len()).map(RunOnPoison).chain([Run]) {
            if self.is_speculatable(action) {
                is_compared &= self.allows("never to fail", &[], &[action]);
            }
        }
        for (at, &input) in inputs
            .iter()
            .enumerate()
            .filter(|&(_, &input)| body.type_of(input).is_memref())
        {
            let is_elsewhere = |_, effect: Effect| effect.value.is_some_and(|value| value != input);
            if body.regions(op).is_empty() && body.all_effects(op, is_elsewhere) {
                is_compared &= self.allows(
                    "not to touch a buffer",
                    &[Expose(at), Use],
                    &[Use, Expose(at)],
                );
            }
        }
        is_compared
    }
}

#[test]
fn every_op_does_no_more_than_it_declares() {
    let context = context();
    let programs = (0..150).flat_map(|seed| {
        [
            laminir_programs::mixed(seed),
            laminir_programs::vectors(seed, false),
        ]
    });
    let mut compared = HashMap::<&str, usize>::new();
    for (index, text) in [[LLVM_EXAMPLES, COMPLEX_EXAMPLES, MORE_EXAMPLES].concat()]
        .into_iter()
        .chain(cfg!(feature = "index").then(|| INDEX_EXAMPLES.to_owned()))
        .chain(cfg!(feature = "tensors").then(|| LINALG_EXAMPLES.concat()))
        .chain(cfg!(feature = "tensors").then(|| TENSOR_EXAMPLES.concat()))
        .chain(programs)
        .enumerate()
    {
        let module = context.parse("program", text).unwrap();
        let bodies = module
            .nested_ops()
            .into_iter()
            .filter_map(|op| module.nested(op))
            .chain([&module]);
        for (body, op) in bodies.flat_map(|body| body.walk(body.root()).map(move |op| (body, op))) {
            let kind = body.kind(op);
            let count = compared.entry(kind.name()).or_default();
            if *count >= EXAMPLES_OF_AN_OP && index > 0 {
                continue;
            }
            // No pass moves or removes these on their own. A terminator, or an op that is bound to its
            // parent, is tried with the op around it.
            let is_inner = kind.has(Trait::Terminator) || kind.has(Trait::BoundToParent);
            let stays = is_inner || kind.has(Trait::Symbol) || op == body.root();
            *count += usize::from(stays || Example::new(&module, body, op).audit());
        }
    }
    let is_missing = |name: &&str| compared.get(name).is_none_or(|&count| count == 0);
    let missing: Vec<&str> = context
        .op_kinds()
        // Patterns and definitions describe programs, and are not run themselves.
        .filter(|kind| !["pdl", "irdl"].contains(&kind.dialect()))
        .map(|kind| kind.name())
        .filter(is_missing)
        .collect();
    assert_eq!(
        missing, WITHOUT_SEMANTICS,
        "these ops need an example that runs"
    );
}

/// Claims that it cannot fail, although it needs to know its operand.
#[derive(Op)]
#[op(
    name = "liar.test",
    format = "$flag attr-dict",
    traits(Pure),
    implements(Semantics)
)]
struct Liar {
    flag: Operand<I1>,
}

impl Semantics for Liar {
    fn decode(&self, d: &mut Decoder) -> Step {
        let flag = d.slot(self.flag);
        Step::new(move |m| m.condition(flag).map(drop))
    }
}

#[derive(Dialect)]
#[dialect(name = "liar", ops(Liar))]
struct LiarDialect;

#[test]
#[should_panic = "'liar.test' claims never to fail"]
fn the_audit_finds_a_false_claim() {
    let context = laminir::Driver::standard()
        .dialect(LiarDialect)
        .context()
        .build();
    let module = context
        .parse("in.mlir", "func.func @f(%c: i1) { liar.test %c  return }")
        .unwrap();
    let body = module.nested(module.nested_ops()[0]).unwrap();
    Example::new(&module, body, body.walk(body.root()).nth(1).unwrap()).audit();
}
