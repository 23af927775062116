//! Patterns that reach symbols: they declare them, outline code, and replace functions.

use laminir::arith::{DivUI, MulI, SubI};
use laminir::func::{self, Call, Func, Return};
use laminir::prelude::*;
use laminir::{RewriteCheck, scf};

use crate::{printed, seeds};

#[derive(Dialect)]
#[dialect(name = "own", ops(Procedure, Leave), passes(Runtime, OutlineLoops))]
struct Own;

#[derive(Op)]
#[op(
    name = "own.procedure",
    syntax,
    traits(IsolatedFromAbove, Symbol),
    implements(FunctionLike)
)]
struct Procedure {
    #[op(name = "sym_name")]
    name: Prop<SymbolName>,
    function_type: Prop<TypeOf<AnyFunction>>,
    body: Region,
}

impl FunctionLike for Procedure {
    fn signature(&self) -> &'static FunctionType {
        self.function_type.as_function().unwrap()
    }
}

impl Syntax for Procedure {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        p.function()
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        p.function(op, op.signature());
    }
}

#[derive(Op)]
#[op(
    name = "own.leave",
    format = "$values attr-dict `:` type($values)",
    traits(ReturnLike)
)]
struct Leave {
    values: Vec<Operand>,
}

fn context(threads: usize) -> ContextBuilder {
    laminir::Driver::standard()
        .dialect(Own)
        .context()
        .threads(threads)
}

fn after(context: &Context, text: &str, passes: &str) -> Result<Body> {
    let mut module = context.parse("in.mlir", text).unwrap();
    let pipeline = Pipeline::parse(context, &format!("builtin.module({passes})")).unwrap();
    pipeline.run(&mut module).into_result()?;
    module.verify(None).unwrap();
    Ok(module)
}

struct Prefix(String);

/// A product becomes a call of a function that is made on demand.
fn multiply_by_call(op: &View<MulI>, rw: &mut Rewriter) -> Option<()> {
    require(
        rw.symbol_name(rw.root())
            .is_some_and(|name| name.starts_with('f')),
    )?;
    let ty = rw.type_of(op.result);
    let name = format!("{}_{ty}", rw.held::<Prefix>().0);
    let head =
        Func::new(&name, Type::function([ty; 2], [ty])).with(Func::VISIBILITY, Some("private"));
    let name = rw.declare_with(op, head, |rw| {
        rw.block(rw.regions(rw.root())[0], &[ty; 2], |rw, arguments| {
            let zero = rw.integer(ty, 0);
            let lhs = rw.value(SubI::new(arguments[0], zero));
            let product = rw.value(MulI::new(lhs, arguments[1]));
            rw.build(Return::new(&[product]));
        });
    })?;
    rw.replace(op, Call::new(name, &[op.lhs, op.rhs], &[ty]))
}

fn declare_and_give_up(op: &View<DivUI>, rw: &mut Rewriter) -> Option<()> {
    rw.declare(
        op,
        Func::new("never", Type::function([], [])).with(Func::VISIBILITY, Some("private")),
    )?;
    None
}

patterns! {
    RUNTIME;
    multiply_by_call;
    declare_and_give_up;
}

#[derive(Default)]
struct Runtime(String);

impl Pass for Runtime {
    const NAME: &str = "runtime";
    const SUMMARY: &str = "";
    const SCOPE: Scope = Scope::EachBody;

    fn options(&mut self, options: &mut PassOptions) {
        options.add("prefix", "", &mut self.0);
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        let mut driver = Greedy::new(Patterns::from(&RUNTIME).holding(Prefix(self.0.clone())));
        driver.fold = false;
        cx.apply(&driver)
    }
}

fn products(count: usize) -> String {
    let function = |number: usize| {
        let ty = ["i8", "i32"][number % 2];
        format!(
            "func.func @f{number}(%x: {ty}) -> {ty} {{
            %a = arith.muli %x, %x : {ty}
            %b = arith.muli %a, %x : {ty}
            %c = arith.divui %b, %x : {ty}
            return %c : {ty} }}\n"
        )
    };
    (0..count).map(function).collect()
}

#[test]
fn a_declared_function_is_there_once_at_any_thread_count() {
    let text = products(200);
    for passes in ["runtime{prefix=mul}", "func.func(runtime{prefix=mul})"] {
        let [one, many] = [1, 4].map(|threads| {
            after(&context(threads).build(), &text, passes)
                .unwrap()
                .to_string()
        });
        assert_eq!(one, many);
        assert_eq!(one.matches("func.func private").count(), 2, "{one}");
        assert_eq!(one.matches("call @mul_i8").count(), 200);
    }
}

#[test]
fn later_passes_reach_a_new_function() {
    let context = context(1).build();
    let has_subtraction = |passes| {
        after(&context, &products(2), passes)
            .unwrap()
            .to_string()
            .contains("subi")
    };
    assert!(has_subtraction("canonicalize,runtime{prefix=mul}"));
    assert!(!has_subtraction("runtime{prefix=mul},canonicalize"));
    assert!(!has_subtraction(
        "func.func(runtime{prefix=mul},canonicalize)"
    ));
}

#[test]
fn a_name_that_means_something_else_is_not_declared() {
    let text = products(1) + "func.func private @mul_i8()";
    let module = after(&context(1).build(), &text, "runtime{prefix=mul}").unwrap();
    assert!(!module.to_string().contains("call"));
}

#[test]
fn the_check_follows_a_call_of_a_new_function() {
    let (context, check) = RewriteCheck::default().install(context(1));
    after(&context.build(), &products(2), "runtime{prefix=mul}").unwrap();
    assert_eq!(check.coverage("arith.muli", "multiply_by_call").compared, 4);
}

fn outline_loop(op: &View<scf::For>, rw: &mut Rewriter) -> Option<()> {
    func::outline_ops(rw, &[op.id], "part").map(drop)
}

fn outline_execute_region(op: &View<scf::ExecuteRegion>, rw: &mut Rewriter) -> Option<()> {
    let function = func::outline_region(rw, op.body, "part")?;
    rw.replace(
        op,
        Call::new(function.name, &function.captured, &function.results),
    )
}

patterns! {
    OUTLINE;
    outline_loop;
    outline_execute_region;
}

#[derive(Default)]
struct OutlineLoops;

impl Pass for OutlineLoops {
    const NAME: &str = "outline";
    const SUMMARY: &str = "";

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&Greedy::new(&OUTLINE))
    }
}

#[test]
fn random_programs_print_the_same_with_their_loops_outlined() {
    let context = context(2).build();
    let mut outlined = 0;
    for seed in seeds(12) {
        let text = laminir_programs::corners(seed);
        if let Ok(expected) = printed(&context.parse("in.mlir", &text).unwrap()) {
            let module = after(&context, &text, "outline").unwrap();
            assert_eq!(printed(&module), Ok(expected), "seed {seed}");
            outlined += module.to_string().matches("_part").count();
        }
    }
    assert!(outlined > 20, "{outlined}");
}

#[test]
fn symbols_that_get_one_name_in_two_functions_are_told_apart() {
    let function = |name: &str, number: u32, count: usize| {
        let region = format!(
            "scf.execute_region {{ %n = arith.constant {number} : i8  vector.print %n : i8  scf.yield }}\n"
        );
        format!(
            "func.func @{name}() {{ {} return }}\n",
            region.repeat(count)
        )
    };
    let text = [function("a", 1, 2), function("a_part", 2, 1)].concat()
        + "func.func @main() { call @a() : () -> ()  call @a_part() : () -> ()  return }";
    let mut module = context(2).build().parse("in.mlir", &text).unwrap();
    let same_name = |op: &View<scf::ExecuteRegion>, rw: &mut Rewriter| {
        let head =
            Func::new("part", Type::function([], [])).with(Func::VISIBILITY, Some("private"));
        let name = rw.define(op, head, |rw, source| {
            let code = rw.regions(rw.root())[0];
            rw.clone_blocks(Some(source), op.body, code, &mut Mapping::default());
            let exit = rw.region_exits(code).next().unwrap();
            rw.focus(exit);
            rw.replace(exit, Return::new(&[]));
        })?;
        rw.replace(op, Call::new(name, &[], &[]))
    };
    let mut driver = Greedy::new(Patterns::default().with_fn("same_name", 1, same_name));
    driver.fold = false;
    driver.apply(&mut module, None).into_result().unwrap();
    module.verify(None).unwrap();
    assert_eq!(
        module
            .to_string()
            .matches("func.func private @part")
            .count(),
        3
    );
    assert_eq!(printed(&module).unwrap(), "1\n1\n2\n");
}

#[test]
fn stack_memory_that_outlasts_a_region_keeps_it_in_place() {
    let text = "func.func @f() -> memref<i8> {
        %m = scf.execute_region -> memref<i8> { %a = memref.alloca() : memref<i8>  scf.yield %a : memref<i8> }
        return %m : memref<i8> }";
    assert!(
        !after(&context(1).build(), text, "outline")
            .unwrap()
            .to_string()
            .contains("call")
    );
}

fn procedure_to_function(op: &View<Procedure>, rw: &mut Rewriter) -> Option<()> {
    let function = rw.rebuild(op, Func::new(op.name, op.function_type));
    rw.replace(op, function)
}

patterns! {
    TO_FUNC;
    procedure_to_function;
    leave: Leave(values) => Return(&values);
}

#[test]
fn a_function_becomes_another_kind_of_function_under_either_driver() {
    let context = context(2).build();
    let text = "own.procedure @p(%x: index) -> index { own.leave %x : index }";
    let expected =
        "module {\n  func.func @p(%arg0: index) -> index {\n    return %arg0 : index\n  }\n}\n";
    let run = |apply: &dyn Fn(&mut Body) -> laminir::Outcome| {
        let mut module = context.parse("in.mlir", text).unwrap();
        apply(&mut module).into_result().unwrap();
        module.verify(None).unwrap();
        module.to_string()
    };
    assert_eq!(
        run(&|module| Greedy::new(&TO_FUNC).apply(module, None)),
        expected
    );
    let conversion = || Conversion::new(&TO_FUNC).illegal_dialect("own");
    assert_eq!(run(&|module| conversion().apply(module, None)), expected);
    let types = || TypeConverter::default().rule(|ty, _| (ty == Type::INDEX).then_some(Type::I8));
    assert_eq!(
        run(&|module| conversion().types(types()).apply(module, None)),
        expected.replace("index", "i8")
    );
}

#[test]
fn a_conversion_converts_the_code_that_it_outlines() {
    let text = "func.func @f(%x: i8) { scf.execute_region { scf.execute_region { vector.print %x : i8  scf.yield } scf.yield } return }";
    let mut module = context(1).build().parse("in.mlir", text).unwrap();
    Conversion::new(&OUTLINE)
        .illegal::<scf::ExecuteRegion>()
        .apply(&mut module, None)
        .into_result()
        .unwrap();
    module.verify(None).unwrap();
    assert!(module.to_string().contains("@f_part_part(") && !module.to_string().contains("scf."));

    let text = "func.func @f(%x: index) { scf.for %i = %x to %x step %x {} return }";
    let mut module = context(1).build().parse("in.mlir", text).unwrap();
    let error = Conversion::new(&OUTLINE)
        .illegal::<scf::For>()
        .apply(&mut module, None)
        .into_result()
        .unwrap_err();
    assert!(error.message().contains("without end"), "{error}");
}
