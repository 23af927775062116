//! One mechanism gives interfaces and open traits to ops, types, attributes and dialects.

extern crate laminir_core as laminir;

use laminir::*;

#[interface]
trait Bytes {
    fn bytes(&self) -> u32;
}

/// An open trait.
#[interface(verify = verify_lonely)]
trait Lonely {}

fn verify_lonely(_: &dyn Lonely, v: &Verifier) -> Result {
    ensure!(v, v.next_op(v.op()).is_none(), "must be last");
    Ok(())
}

#[derive(Dialect)]
#[dialect(
    name = "t",
    ops(Reserve, Hermit),
    types(Buffer, Token),
    attributes(Blob)
)]
#[dialect(implements(Bytes))]
struct Test;

#[derive(Op)]
#[op(name = "t.reserve", implements(Bytes))]
struct Reserve {
    size: Prop<u32>,
}

#[derive(Op)]
#[op(name = "t.hermit", traits(Pure, Lonely))]
struct Hermit {}

#[derive(Type)]
#[ty(name = "t.buffer", implements(Bytes))]
struct Buffer {
    size: u32,
}

#[derive(Type)]
#[ty(name = "t.token")]
struct Token;

#[derive(Attribute)]
#[attr(name = "t.blob", implements(Bytes))]
struct Blob {
    text: String,
}

macro_rules! bytes {
    ($($class:ty: |$it:pat_param| $bytes:expr;)*) => {$(
        impl Bytes for $class {
            fn bytes(&self) -> u32 {
                let $it = self;
                $bytes
            }
        }
    )*};
}

bytes! {
    Reserve: |op| op.size;
    Buffer: |ty| ty.size;
    Blob: |attribute| attribute.text.len() as u32;
    Token: |_| 1;
    Test: |_| 64;
    BuiltinDialect: |_| 32;
    TypeKind: |kind| if kind == Type::I32.kind() { 4 } else { 8 };
}

impl Lonely for Reserve {}

fn builder() -> ContextBuilder {
    Context::builder().dialect(Test).threads(1)
}

fn bytes_of(context: &Context, entity: impl Into<Entity>) -> Option<u32> {
    context.interface::<dyn Bytes>(entity).map(Bytes::bytes)
}

const RESERVE: &str = r#""t.reserve"() <{size = 7 : ui32}> : () -> ()"#;
const HERMIT: &str = r#""t.hermit"() : () -> ()"#;

#[test]
fn types_and_attributes_have_interfaces() {
    let context = &builder().build();
    let blob = Attribute::from(Blob { text: "abc".into() });
    assert_eq!(bytes_of(context, Type::from(Buffer { size: 5 })), Some(5));
    assert_eq!(bytes_of(context, blob), Some(3));
    assert_eq!(bytes_of(context, Type::from(Token)), None);
    assert_eq!(bytes_of(context, Type::I32), None);

    let context = &builder()
        .attach::<Token, dyn Bytes>()
        .attach_to_base::<TypeKind, dyn Bytes>(Type::I32.base())
        .build();
    assert_eq!(bytes_of(context, Type::from(Token)), Some(1));
    assert_eq!(bytes_of(context, Type::I32), Some(4));
    assert_eq!(bytes_of(context, Type::I64), Some(8));
    assert_eq!(bytes_of(context, Type::F32), None);
}

#[test]
fn dialects_have_interfaces() {
    let context = builder().build();
    let of = |name| {
        context
            .dialect_interface::<dyn Bytes>(name)
            .map(Bytes::bytes)
    };
    assert_eq!(["t", "builtin", "unknown"].map(of), [Some(64), None, None]);

    let context = builder().attach::<BuiltinDialect, dyn Bytes>().build();
    let all = context.dialects_with::<dyn Bytes>().map(Bytes::bytes);
    assert_eq!(all.collect::<Vec<_>>(), [32, 64]);
}

#[test]
fn an_open_trait_is_verified_whether_declared_or_attached() {
    let passes = |context: &Context, ops: [&str; 2]| {
        let error = context.parse("t", ops.join("\n")).err();
        assert!(error.iter().all(|it| it.message().contains("must be last")));
        error.is_none()
    };
    let plain = &builder().build();
    assert!(plain.kind_implements::<dyn Lonely>(Hermit::kind()));
    assert!(passes(plain, [RESERVE, HERMIT]));
    assert!(!passes(plain, [HERMIT, RESERVE]));

    // Attaching before the dialect is registered keeps what the op declares.
    let attached = Context::builder().attach::<Reserve, dyn Lonely>();
    let attached = &attached.dialect(Test).build();
    assert!(!passes(attached, [RESERVE, HERMIT]));
    assert!(attached.kind_implements::<dyn Bytes>(Reserve::kind()));
    assert!(!plain.kind_implements::<dyn Lonely>(Reserve::kind()));
}

#[test]
fn what_is_declared_needs_no_registration() {
    let context = &Context::default();
    assert!(context.kind_implements::<dyn Bytes>(Reserve::kind()));
    assert!(!context.kind_implements::<dyn Bytes>(Hermit::kind()));
    assert_eq!(bytes_of(context, Type::from(Buffer { size: 5 })), Some(5));
}

#[test]
fn asking_allocates_nothing() {
    let context = &builder().build();
    let module = context.parse("t", RESERVE).unwrap();
    let op = module.walk(module.root()).last().unwrap();
    let buffer = Type::from(Buffer { size: 5 });

    let asked = allocation_counter::measure(|| {
        assert!(module.implements::<dyn Bytes>(op));
        assert_eq!(module.ask::<dyn Bytes, _>(op, |it| it.bytes()), Some(7));
        assert!(module.interface::<dyn Lonely>(op).is_none());
        assert_eq!(bytes_of(context, buffer), Some(5));
        assert!(context.dialect_interface::<dyn Bytes>("t").is_some());
    });
    assert_eq!(asked.count_total, 0);

    let kept = allocation_counter::measure(|| {
        assert_eq!(module.interface::<dyn Bytes>(op).unwrap().bytes(), 7);
    });
    assert_eq!(kept.count_total, 1);
}
