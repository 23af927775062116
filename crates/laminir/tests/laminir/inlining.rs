//! A dialect with functions, calls and returns of its own, its say in inlining, and nested references.

use laminir::prelude::*;
use laminir::{InlineSite, Inlining, arith};

use crate::{optimized, printed};

#[derive(Op)]
#[op(
    name = "my.func",
    syntax,
    traits(IsolatedFromAbove, Symbol),
    implements(FunctionLike)
)]
struct Function {
    #[op(name = "sym_name")]
    name: Prop<SymbolName>,
    function_type: Prop<TypeOf<AnyFunction>>,
    sym_visibility: Option<Prop<str>>,
    body: Region,
}

impl FunctionLike for Function {
    fn signature(&self) -> &'static FunctionType {
        self.function_type.as_function().unwrap()
    }
}

impl Syntax for Function {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        p.function()
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        p.function(op, op.signature());
    }
}

#[derive(Op)]
#[op(name = "my.return", traits(ReturnLike), parent(Function))]
#[op(format = "attr-dict ($values^ `:` type($values))?")]
struct Return {
    values: Vec<Operand>,
}

#[derive(Op)]
#[op(name = "my.call", implements(CallLike), verify = verify_call)]
#[op(format = "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, $results)")]
struct Call {
    callee: Prop<SymbolPath>,
    arguments: Vec<Operand>,
    results: Vec<Output>,
}

fn verify_call(op: &View<Call>, v: &Verifier) -> Result {
    ensure!(v, v.nested_symbol(op.callee).is_some(), "calls nothing");
    Ok(())
}

impl CallLike for Call {
    fn callee(&self) -> Callee {
        self.callee.into()
    }

    fn arguments(&self) -> &[Value] {
        &self.arguments
    }
}

/// May be inlined only into a function of this dialect.
#[derive(Op)]
#[op(name = "my.barrier", format = "attr-dict")]
struct Barrier {}

#[derive(Dialect)]
#[dialect(
    name = "my",
    ops(Function, Return, Call, Barrier),
    implements(Inlining)
)]
struct My;

impl Inlining for My {
    fn may_inline_call(&self, site: InlineSite) -> bool {
        site.caller.attribute(site.call, "my.cold").is_none()
    }

    fn may_inline_op(&self, op: Op, site: InlineSite) -> bool {
        let is_in_own = site.caller.cast::<Function>(site.caller.root()).is_some();
        is_in_own || site.callee.cast::<Barrier>(op).is_none()
    }

    fn cast(&self, value: Value, from: Type, to: Type) -> Option<NewOp> {
        match (from, to) {
            (Type::I32, Type::I64) => Some(arith::ExtSI::new(value, to).untyped()),
            (Type::I64, Type::I32) => Some(arith::TruncI::new(value, to).untyped()),
            _ => None,
        }
    }
}

fn context() -> Context {
    laminir::Driver::standard().dialect(My).context().build()
}

fn after(passes: &str, text: &str) -> String {
    optimized(&context(), text, passes).to_string()
}

#[test]
fn the_dialect_of_a_call_casts_arguments_and_results() {
    let text = "
        my.func private @twice(%x: i64) -> i64 { %y = arith.addi %x, %x : i64  my.return %y : i64 }
        my.func private @magnitude(%x: i64) -> i64 {
          %zero = arith.constant 0 : i64
          %is_negative = arith.cmpi slt, %x, %zero : i64
          cf.cond_br %is_negative, ^negate, ^keep
        ^negate:
          %y = arith.subi %zero, %x : i64
          %z = my.call @twice(%y) : (i64) -> i32
          my.return %z : i32
        ^keep:
          my.return %x : i64
        }
        func.func @main() {
          %a = arith.constant -21 : i32
          %b = my.call @twice(%a) : (i32) -> i32
          %c = my.call @magnitude(%b) : (i32) -> i32
          vector.print %c : i32
          return
        }";
    let module = optimized(&context(), text, "inline{default-pipeline=cse}");
    assert!(!module.to_string().contains("my."), "{module}");
    assert_eq!(printed(&module).unwrap(), "84\n");
}

#[test]
fn a_call_stays_if_there_is_no_cast_or_a_dialect_forbids_it() {
    let callees = "
        my.func private @same(%x: i64) { my.return }
        my.func private @wait() { my.barrier  my.return }";
    for (caller, stays) in [
        (
            "my.func @f(%x: f32) { my.call @same(%x) : (f32) -> ()  my.return }",
            true,
        ),
        (
            "my.func @f(%x: i64) { my.call @same(%x) {my.cold} : (i64) -> ()  my.return }",
            true,
        ),
        (
            "my.func @f(%x: i64) { my.call @same(%x) : (i64) -> ()  my.return }",
            false,
        ),
        (
            "func.func @f() { my.call @wait() : () -> ()  return }",
            true,
        ),
        (
            "my.func @f() { my.call @wait() : () -> ()  my.return }",
            false,
        ),
    ] {
        let result = after("inline", &format!("{callees} {caller}"));
        assert_eq!(result.contains("my.call"), stays, "{result}");
    }
}

/// `@main` calls `@m::@k`, which gets its result by `step`. Both tables have a `@g`.
fn two_tables(visibility: &str, step: &str) -> String {
    format!(
        "module @m {{
          func.func {visibility} @g() -> i32 attributes {{no_inline}} {{ %c = arith.constant 1 : i32  return %c : i32 }}
          func.func private @h() -> i32 {{ %c = arith.constant 3 : i32  return %c : i32 }}
          func.func nested @k() -> i32 {{ %x = {step}() : () -> i32  return %x : i32 }}
          func.func nested @unused() {{ return }}
        }}
        func.func @g() -> i32 {{ %c = arith.constant 2 : i32  return %c : i32 }}
        func.func @main() {{ %x = my.call @m::@k() : () -> i32  vector.print %x : i32  return }}"
    )
}

#[test]
fn inlined_code_keeps_referring_to_its_own_table() {
    for (visibility, step, left, output) in [
        ("nested", "my.call @g", "my.call @m::@g()", "1\n"),
        ("private", "my.call @g", "my.call @m::@k()", "1\n"),
        ("nested", "func.call @g", "my.call @m::@k()", "1\n"),
        ("nested", "func.call @h", "vector.print %c3_i32", "3\n"),
    ] {
        let text = two_tables(visibility, step);
        assert!(after("inline", &text).contains(left), "{text}");
        for passes in [
            "cse",
            "any(canonicalize)",
            "inline,symbol-dce",
            "sccp,remove-dead-values",
        ] {
            let module = optimized(&context(), &text, passes);
            assert_eq!(printed(&module).unwrap(), output, "{module}");
        }
    }
}

#[test]
fn nested_calls_are_in_the_call_graph_and_keep_symbols() {
    let text = two_tables("nested", "func.call @h");
    let result = after("symbol-dce", &text);
    assert!(
        result.contains("nested @k") && !result.contains("@unused"),
        "{result}"
    );
    assert!(after("sccp", &text).contains("vector.print %c3_i32"));
}

#[test]
fn a_symbol_is_not_propagated_into_another_table() {
    let text = "
        module @m {
          func.func private @g() -> i32 { %c = arith.constant 1 : i32  return %c : i32 }
          func.func @k() -> (() -> i32) { %f = func.constant @g : () -> i32  return %f : () -> i32 }
        }
        func.func @g() -> i32 { %c = arith.constant 2 : i32  return %c : i32 }
        func.func @main() {
          %f = my.call @m::@k() : () -> (() -> i32)
          %x = call_indirect %f() : () -> i32
          vector.print %x : i32
          return
        }";
    let module = optimized(&context(), text, "sccp,inline");
    assert_eq!(printed(&module).unwrap(), "1\n");
}

#[test]
fn a_nested_call_needs_a_function_that_it_may_see() {
    for (callee, message) in [
        ("@m::@h", "@h is private to its table"),
        ("@m::@no", "calls nothing"),
    ] {
        let text = two_tables("nested", "func.call @h").replace("@m::@k", callee);
        let error = context().parse("in.mlir", &text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
