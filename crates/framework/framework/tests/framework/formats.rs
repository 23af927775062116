//! The directives of op formats that no standard op shows in full.

use laminir::prelude::*;

#[derive(Dialect)]
#[dialect(name = "f", ops(Launch, Tuned, Choose, Fork, Repeat, Tagged, End))]
struct Formats;

#[derive(Op)]
#[op(name = "f.launch")]
#[op(
    format = "oilist(`on` `(` $devices `:` type($devices) `)` | `threads` $threads | `nowait` $nowait)
               attr-dict"
)]
struct Launch {
    devices: Vec<Operand>,
    threads: Option<Prop<i64>>,
    nowait: Flag,
}

#[derive(Op)]
#[op(name = "f.tuned", format = "$label prop-dict attr-dict")]
struct Tuned {
    label: Prop<str>,
    width: Option<Prop<i64>>,
    #[op(default = 1)]
    depth: Prop<i64>,
}

#[derive(Op)]
#[op(name = "f.choose", format = "regions attr-dict", terminator = End)]
struct Choose {
    first: Region,
    second: Region,
    others: Vec<Region>,
}

#[derive(Op)]
#[op(name = "f.fork", format = "successors attr-dict", traits(Terminator))]
struct Fork {
    first: Block,
    others: Vec<Block>,
}

#[derive(Op)]
#[op(name = "f.repeat", terminator = End)]
#[op(format = "custom<InductionVariable>(arguments($body)) `to` $count $body attr-dict")]
struct Repeat {
    count: Prop<i64>,
    body: Region,
}

#[derive(Op)]
#[op(
    name = "f.tagged",
    format = "(custom<Starred>($value)^)? custom<Tags>(attr-dict)"
)]
struct Tagged {
    value: Option<Operand<I32>>,
    urgent: Flag,
}

/// `*%value`
struct Starred;

impl Starred {
    fn is_next(p: &OpParser) -> bool {
        p.is_at("*")
    }

    fn parse(p: &mut OpParser) -> Result<Option<ValueUse>> {
        p.expect("*")?;
        p.value().map(Some)
    }

    fn print(p: &mut OpPrinter, value: Option<Value>) {
        p.text("*");
        p.values(value.as_slice());
    }
}

/// Unit attributes, as `[a, b]`.
struct Tags;

impl Tags {
    fn parse(p: &mut OpParser) -> Result<Vec<NamedAttribute>> {
        p.list("[", "]", |p| Ok((p.name()?, Attribute::unit())))
    }

    fn print(p: &mut OpPrinter, tags: Vec<(&str, Attribute)>) {
        p.list("[", "]", tags, |p, (name, _)| p.name(name));
    }
}

#[derive(Op)]
#[op(name = "f.end", format = "attr-dict", traits(Terminator))]
struct End {}

fn parse(lines: &str) -> Result<Body> {
    let context = Context::builder().dialect(Formats).allow_unregistered(true);
    let text = format!("%0 = \"x.value\"() : () -> i32\n{lines}");
    context.build().parse("test", text)
}

/// How `lines` are printed, on one line. That must read back as the same ops.
fn printed(lines: &str) -> String {
    let generic = |body: &Body| {
        let mut options = PrintOptions::default();
        options.generic = true;
        body.to_text(options)
    };
    let body = parse(lines).unwrap();
    let text = body.to_string();
    let all: Vec<&str> = text.trim_end().lines().map(str::trim).collect();
    let inside = &all[2..all.len() - 1];
    assert_eq!(generic(&parse(&inside.join("\n")).unwrap()), generic(&body));
    inside.join(" ")
}

fn refusal(lines: &str) -> String {
    parse(lines).unwrap_err().message().to_owned()
}

#[test]
fn clauses_are_read_in_any_order_and_written_in_one() {
    assert_eq!(
        printed("f.launch nowait threads 4 on(%0, %0 : i32, i32) {a}"),
        "f.launch on(%0, %0 : i32, i32) threads 4 nowait {a}"
    );
    assert_eq!(printed("f.launch nowait"), "f.launch nowait");
    assert_eq!(printed("f.launch"), "f.launch");
    assert_eq!(
        refusal("f.launch threads 1 nowait threads 2"),
        "'threads' is given twice"
    );
}

#[test]
fn a_prop_dict_holds_the_properties_that_nothing_else_shows() {
    assert_eq!(
        printed(r#"f.tuned "x" <{width = 8, depth = 2}> {a}"#),
        r#"f.tuned "x" <{depth = 2 : i64, width = 8 : i64}> {a}"#
    );
    assert_eq!(printed(r#"f.tuned "x" <{depth = 1}>"#), r#"f.tuned "x""#);
    assert!(refusal(r#"f.tuned "x" <{widht = 8}>"#).contains("did you mean 'width'"));
    assert!(refusal(r#"f.tuned "x" <8>"#).contains("needs a dictionary"));
}

#[test]
fn regions_fill_the_fields_in_order() {
    assert_eq!(printed("f.choose {}, {}"), "f.choose { }, { }");
    let text = "f.choose { }, { f.launch }, { }, { f.launch nowait } {a}";
    assert_eq!(printed(text), text);

    let body = parse(text).unwrap();
    let choose = body
        .walk(body.root())
        .find_map(|op| body.cast::<Choose>(op))
        .unwrap();
    assert_eq!(body.ops(body.entry(choose.second).unwrap()).count(), 2);
    assert_eq!(choose.others.len(), 2);

    assert!(refusal("f.choose {}").contains("another region"));
    assert!(refusal("f.choose {}, {},").contains("expected '{'"));
}

#[test]
fn successors_fill_the_fields_in_order() {
    let region =
        |fork: &str| format!("\"x.region\"() ({{\n{fork}\n^a: f.end\n^b: f.end\n}}) : () -> ()");
    assert!(printed(&region("f.fork ^b, ^a, ^b {a}")).contains("f.fork ^bb2, ^bb1, ^bb2 {a}"));
    assert!(refusal(&region("f.fork {a}")).contains("successor"));
}

#[test]
fn a_directive_names_the_arguments_of_a_region() {
    assert_eq!(
        printed("f.repeat %i to 3 { f.launch on(%i : index) }"),
        "f.repeat %arg0 to 3 { f.launch on(%arg0 : index) }"
    );
    assert!(refusal("f.repeat %i to 3 { ^entry: }").contains("takes no label"));
}

#[test]
fn a_directive_starts_a_group_or_takes_the_attributes() {
    assert_eq!(
        printed("f.tagged *%0 [urgent, a]"),
        "f.tagged *%0 [a, urgent]"
    );
    assert_eq!(printed("f.tagged []"), "f.tagged []");
    let body = parse("f.tagged [urgent]").unwrap();
    let tagged = body
        .walk(body.root())
        .find_map(|op| body.cast::<Tagged>(op));
    assert!(tagged.unwrap().urgent);
}
