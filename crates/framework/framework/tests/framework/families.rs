//! One struct that declares several ops.

use laminir::prelude::*;

#[derive(Dialect)]
#[dialect(name = "kin", ops(Binary, Use, Guarded))]
struct Kin;

#[derive(Op)]
#[op(format = "$lhs `,` $rhs attr-dict `:` type($result)")]
#[op(traits(Pure, SameType), verify = is_not_a_bit, implements(Sides))]
#[op(fold = |op, _| (op.lhs == op.rhs).then_some(op.lhs))]
#[op(members(
    /// The greater.
    Max(name = "kin.max", traits(Commutative), computes = lhs.smax(rhs)),
    /// The left one.
    First(name = "kin.first", verify = is_not_a_byte, fold = |op, _| Some(op.lhs)),
))]
struct Binary {
    lhs: Operand<Signless>,
    rhs: Operand<Signless>,
    result: Output<Signless>,
}

#[derive(Op)]
#[op(name = "kin.use", format = "$value attr-dict `:` type($value)")]
struct Use {
    value: Operand,
}

fn is_not_a_bit(op: &View<Binary>, v: &Verifier) -> Result {
    ensure!(v, v.type_of(op.lhs) != Type::I1, "takes no bits");
    Ok(())
}

fn is_not_a_byte(op: &View<First>, v: &Verifier) -> Result {
    ensure!(v, v.type_of(op.lhs) != Type::I8, "takes no bytes");
    Ok(())
}

#[interface]
trait Sides {
    fn sides(&self) -> [Value; 2];
}

impl Sides for Binary {
    fn sides(&self) -> [Value; 2] {
        [self.lhs, self.rhs]
    }
}

fn parse(ty: &str, lines: &str) -> Result<Body> {
    let context = Context::builder().dialect(Kin).allow_unregistered(true);
    let text = format!("%a, %b = \"x.two\"() : () -> ({ty}, {ty})\n{lines}");
    context.build().parse("test", &text)
}

#[test]
fn a_member_has_its_own_name_docs_and_traits() {
    let names: Vec<_> = Binary::kinds().map(OpKind::name).collect();
    assert_eq!(names, ["kin.max", "kin.first"]);
    assert_eq!(Max::kind().docs().trim(), "The greater.");
    assert!(Max::kind().has(Trait::Commutative) && Max::kind().has(Trait::Pure));
    assert!(!First::kind().has(Trait::Commutative) && First::kind().has(Trait::Pure));
}

#[test]
fn any_member_is_seen_as_the_family() {
    let lines = "%0 = kin.max %a, %b : i32\n%1 = kin.first %b, %a : i32\nkin.use %1 : i32";
    let body = parse("i32", lines).unwrap();
    let members: Vec<_> = body
        .walk(body.root())
        .filter_map(|op| body.cast::<Binary>(op))
        .collect();
    assert_eq!(members.len(), 2);
    for member in &members {
        let sides = body.interface::<dyn Sides>(member.id).unwrap().sides();
        assert_eq!(sides, [member.lhs, member.rhs]);
    }
    let first = body.cast::<First>(members[1].id).unwrap();
    assert_eq!(Binary::from(&*first).result, members[1].result);
    assert!(body.cast::<Max>(first.id).is_none());
}

#[test]
fn the_hooks_of_family_and_member_both_run() {
    let problem = |name: &str, ty: &str| {
        let error = parse(ty, &format!("%0 = {name} %a, %b : {ty}")).err();
        error.map(|error| error.message().to_owned())
    };
    assert!(problem("kin.max", "i1").unwrap().contains("no bits"));
    assert!(problem("kin.first", "i1").unwrap().contains("no bits"));
    assert!(problem("kin.first", "i8").unwrap().contains("no bytes"));
    assert_eq!(problem("kin.max", "i8"), None);

    let folds = |line: &str| {
        let body = parse("i32", &format!("%0 = {line} : i32")).unwrap();
        let op = body.walk(body.root()).last().unwrap();
        Folder::new(&body).fold(op).is_some()
    };
    assert!(folds("kin.max %a, %a") && folds("kin.first %a, %b"));
    assert!(!folds("kin.max %a, %b"));
}

#[derive(Op)]
#[op(syntax = RegionAlone, traits(NoTerminator), argument_names = name_locks)]
#[op(members(Read(name = "kin.read"), Write(name = "kin.write")))]
struct Guarded {
    body: Region,
}

fn name_locks(op: &View<Guarded>, namer: &mut ResultNamer) {
    let body = namer.body();
    for &argument in &body.arguments(body.entry(op.body).unwrap())[1..] {
        namer.name(argument, "lock");
    }
}

struct RegionAlone;

impl RegionAlone {
    fn parse(p: &mut OpParser) -> Result<NewOp> {
        let region = p.region(Vec::new())?;
        Ok(NewOp::of_kind(p.op_kind()).with_regions([region]))
    }

    fn print(p: &mut OpPrinter, op: Op) -> Option<()> {
        p.text(" ");
        p.region(p.body().cast::<Guarded>(op)?.body, RegionStyle::Labelled);
        Some(())
    }
}

#[test]
fn members_share_a_syntax_and_the_names_of_their_arguments() {
    let body = parse("i32", "kin.write { ^entry(%x: i1, %y: i1, %z: i1): }").unwrap();
    let text = body.to_string();
    let expected = "kin.write {\n  ^bb0(%arg0: i1, %lock: i1, %lock_0: i1):";
    assert!(text.contains(expected), "{text}");
}
