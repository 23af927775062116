//! An author may use the names that generated code uses, and those of Rust's own prelude.

use laminir::prelude::*;

#[derive(Dialect)]
#[dialect(name = "names", ops(Clone, Box), types(String), setup = context)]
struct Names;

#[derive(Type)]
#[ty(name = "names.string", verify = value)]
struct String {
    length: u32,
}

#[derive(Op)]
#[op(name = "names.clone", format = "$input attr-dict `:` type($input)")]
#[op(fold = f, verify = v, effects = body, speculatable = op)]
struct Clone {
    input: Operand<AnyType>,
    #[op(ty = ty(input))]
    output: Output<AnyType>,
}

#[derive(Op)]
#[op(name = "names.box", format = "$input attr-dict `:` type($input)")]
struct Box {
    input: Operand<AnyType>,
}

fn context(builder: ContextBuilder) -> ContextBuilder {
    builder
}

fn value(string: &String) -> Result<(), std::string::String> {
    if string.length == 0 {
        Err("it is empty".into())
    } else {
        Ok(())
    }
}

fn f(clone: &View<Clone>, _: &Folder) -> Option<Value> {
    Some(clone.input)
}

fn v(_: &View<Clone>, _: &Verifier) -> Result {
    Ok(())
}

fn body(_: &View<Clone>, _: &Body) -> Vec<Effect> {
    Vec::new()
}

fn op(_: &View<Clone>, _: &Body) -> bool {
    true
}

fn ty(input: Type) -> Type {
    input
}

#[test]
fn hooks_with_the_names_of_generated_variables_are_called() {
    let context = Context::builder()
        .dialect(Names)
        .allow_unregistered(true)
        .build();
    let text = r#"
        %0 = "other.make"() : () -> !names.string<3>
        %1 = names.clone %0 : !names.string<3>
        names.box %1 : !names.string<3>
    "#;
    let mut module = context.parse("t", text).unwrap();
    Greedy::new(Patterns::default())
        .apply(&mut module, None)
        .into_result()
        .unwrap();

    assert!(!module.to_string().contains("names.clone"), "{module}");
    assert!(context.parse("t", text.replace("<3>", "<0>")).is_err());
}
