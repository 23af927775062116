//! What the derives promise of the code that they write.

use laminir::prelude::*;

#[derive(Type)]
#[ty(name = "d.token")]
struct Token;

#[derive(Type)]
#[ty(name = "d.boxed")]
struct Boxed {
    content: Type,
}

#[derive(Op)]
#[op(name = "d.written", format = "attr-dict `:` type($token)")]
struct Written {
    token: Output<Token>,
}

#[derive(Op)]
#[op(name = "d.implied", format = "attr-dict")]
struct Implied {
    token: Output<Token>,
}

#[derive(Op)]
#[op(name = "d.generic")]
struct Generic {
    first: Output<Token>,
    open: Output<Boxed>,
    boxed: Output<Parametric<Boxed, (Token,)>>,
    last: Output<Token>,
}

#[derive(Dialect)]
#[dialect(name = "d", ops(Written, Implied, Generic), types(Token, Boxed))]
struct D;

patterns! {
    SWAP;
    to_written: Implied() => Written();
}

#[test]
fn a_result_with_one_possible_type_is_no_argument_in_any_format() {
    let (mut module, block) = Body::module(&Context::builder().dialect(D).build());
    let mut builder = Builder::new(&mut module, InsertPoint::End(block));
    builder.build(Written::new());
    builder.build(Implied::new());
    builder.build(Generic::new(Boxed { content: Type::I1 }.into()));
    Greedy::new(&SWAP)
        .apply(&mut module, None)
        .into_result()
        .unwrap();
    let text = module.to_string();
    assert_eq!(text.matches("d.written : !d.token").count(), 2, "{text}");
    assert!(
        text.contains("(!d.token, !d.boxed<i1>, !d.boxed<!d.token>, !d.token)"),
        "{text}"
    );
}

/// A dialect of optional values, whose names hide those of Rust's prelude.
mod shadowing {
    use laminir::prelude::*;

    #[derive(Type)]
    #[ty(name = "opt.option")]
    pub struct Option {
        content: Type,
        note: std::option::Option<i64>,
    }

    #[derive(Type)]
    #[ty(name = "opt.ok")]
    pub struct Ok;

    #[derive(Attribute)]
    #[attr(name = "opt.err", format = "`<` struct(params) `>`")]
    pub struct Err {
        code: i64,
    }

    #[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
    #[attr(name = "opt.mode")]
    pub enum Mode {
        Lax,
        Strict,
    }

    #[derive(Op)]
    #[op(name = "opt.some", traits(Pure))]
    #[op(format = "$value (`or` $other^ `:` type($other))? attr-dict `:` type($result)")]
    pub struct Some {
        value: Operand<I32>,
        other: std::option::Option<Operand>,
        mode: std::option::Option<Prop<Mode>>,
        result: Output<Option>,
    }

    #[derive(Op)]
    #[op(
        name = "opt.none",
        traits(Pure),
        format = "attr-dict `:` type($result)"
    )]
    pub struct None {
        result: Output<Option>,
    }

    #[derive(Op)]
    #[op(traits(Pure), format = "$option attr-dict `:` type($option)")]
    #[op(members(
        /// The value.
        Unwrap(name = "opt.unwrap"),
    ))]
    pub struct Query {
        option: Operand<Option>,
        result: Output<I32>,
    }

    #[interface]
    pub trait Marked {}

    patterns! {
        pub SIMPLIFY;
        unwrap_some: Unwrap(Some { value: x, .. }) => x;
        unwrap_checked: root @ Unwrap(None()) if rw.is_unused(root.result) => Unwrap(root.option);
    }

    #[derive(Dialect)]
    #[dialect(
        name = "opt",
        ops(Some, None, Query),
        types(Option, Ok),
        attributes(Err, Mode)
    )]
    #[dialect(patterns(SIMPLIFY))]
    pub struct Opt;
}

#[test]
fn a_dialect_may_have_an_option_a_some_and_a_none() {
    let context = laminir::Driver::standard()
        .dialect(shadowing::Opt)
        .context()
        .build();
    let text = "func.func @f(%x: i32) -> i32 {
        %some = opt.some %x : !opt.option<i32>
        %y = opt.unwrap %some : !opt.option<i32>
        return %y : i32
    }";
    let module = crate::optimized(&context, text, "canonicalize");
    assert!(module.to_string().contains("return %arg0"), "{module}");
}
