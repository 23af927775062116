//! The text of derived types, attributes and enumerations.

extern crate laminir_core as laminir;

use laminir::{
    AffineMap, Attribute, Context, Dialect, EnumAttribute, Flags, Ident, Parser, Printer, Property,
    Result, Type, TypeConstraint, parse_attribute,
};

#[derive(Dialect)]
#[dialect(name = "t", types(Token, Poly, Every, Record, Choice, Grid, Spaced))]
#[dialect(attributes(Kind, Mode, Wrap, Ring, Nothing, AsProperties))]
struct Test;

#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(integer = i64)]
enum Order {
    Less,
    Greater,
}

#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "t.kind")]
enum Kind {
    Add,
    #[attr(name = "2d")]
    Plane,
}

#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "t.mode", bare)]
enum Mode {
    RoundUp,
}

#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "t.wrap", flags)]
enum Wrap {
    Nsw,
    Nuw,
}

#[derive(Type)]
#[ty(name = "t.token")]
struct Token;

#[derive(Type)]
#[ty(name = "t.poly", format = "`<` $degree `>`", verify = has_terms)]
struct Poly {
    degree: u8,
}

fn has_terms(poly: &Poly) -> Result<(), String> {
    if poly.degree == 0 {
        Err("the degree must be positive".into())
    } else {
        Ok(())
    }
}

#[derive(Type)]
#[ty(name = "t.every")]
struct Every {
    flag: bool,
    text: String,
    name: Ident,
    r#type: Type,
    value: Attribute,
    map: AffineMap,
    kind: Kind,
    wrap: Flags<Wrap>,
    rows: Vec<Vec<i64>>,
    last: Option<u64>,
}

#[derive(Type)]
#[ty(name = "t.record", format = "`<` struct(params) `>`")]
struct Record {
    tag: Option<String>,
    width: u32,
    dims: Vec<u32>,
}

#[derive(Type)]
#[ty(
    name = "t.choice",
    format = "`<` ($element^) : (`any`)? (`,` `at` $offset^)? `>`"
)]
struct Choice {
    element: Option<Type>,
    offset: Option<i32>,
}

#[derive(Type)]
#[ty(name = "t.grid", format = "`<` custom<Ratio>($rows, $columns) `>`")]
struct Grid {
    rows: u32,
    columns: u32,
}

struct Ratio;

impl Ratio {
    fn parse(parser: &mut Parser) -> Result<(u32, u32)> {
        let rows = parser.integer()?;
        parser.expect(":")?;
        Ok((rows, parser.integer()?))
    }

    fn print(printer: &mut Printer, rows: &u32, columns: &u32) {
        write!(printer, "{rows}:{columns}");
    }
}

#[derive(Type)]
#[ty(
    name = "t.spaced",
    format = "`<` `f` `(` $a `)` `[` $b `]` `->` `x` `` `?` `>`"
)]
struct Spaced {
    a: i8,
    b: Vec<Type>,
}

#[derive(Attribute, PartialEq, Debug)]
#[attr(name = "t.ring")]
struct Ring {
    element: Type,
    moduli: Vec<u32>,
}

#[derive(Attribute)]
#[attr(name = "t.nothing")]
struct Nothing;

/// Reads and writes attributes as an op's format does.
#[derive(Attribute)]
#[attr(
    name = "t.as",
    format = "`<` custom<Properties>($order, $kind, $mode, $wrap, $ring) `>`"
)]
struct AsProperties {
    order: Option<Attribute>,
    kind: Option<Attribute>,
    mode: Option<Attribute>,
    wrap: Option<Attribute>,
    ring: Option<Attribute>,
}

struct Properties;

type Maybe = Option<Attribute>;

impl Properties {
    fn parse(parser: &mut Parser) -> Result<(Maybe, Maybe, Maybe, Maybe, Maybe)> {
        fn one<P: Property>(parser: &mut Parser) -> Result<Maybe> {
            let attribute = P::is_next(parser).then(|| P::parse(parser)).transpose()?;
            parser.expect("*").map(|()| attribute)
        }
        let order = one::<Order>(parser)?;
        let kind = one::<Kind>(parser)?;
        let mode = one::<Mode>(parser)?;
        Ok((
            order,
            kind,
            mode,
            one::<Flags<Wrap>>(parser)?,
            one::<Ring>(parser)?,
        ))
    }

    fn print(
        printer: &mut Printer,
        order: &Maybe,
        kind: &Maybe,
        mode: &Maybe,
        wrap: &Maybe,
        ring: &Maybe,
    ) {
        fn one<P: Property>(printer: &mut Printer, attribute: &Maybe) {
            attribute
                .iter()
                .for_each(|&attribute| P::print(printer, attribute));
            printer.text("*");
        }
        one::<Order>(printer, order);
        one::<Kind>(printer, kind);
        one::<Mode>(printer, mode);
        one::<Flags<Wrap>>(printer, wrap);
        one::<Ring>(printer, ring);
    }
}

/// The attribute or type in `text`, or `column: message`.
fn read(text: &str) -> Result<Attribute, String> {
    let context = Context::builder().dialect(Test).build();
    parse_attribute(&context, text).map_err(|error| {
        format!(
            "{}: {}",
            context.file_position(error.location()).unwrap().2,
            error.message()
        )
    })
}

fn reprint(text: &str) -> String {
    read(text).map_or_else(|error| error, |attribute| attribute.to_string())
}

#[test]
fn canonical_text_is_kept() {
    let texts = r#"!t.token
        !t.poly<255>
        !t.every<true, "a\0A", b, !t.poly<1>, 1 : i8, affine_map<(d0) -> (d0)>, add, [nsw, nuw], [[1, -2], []], 7>
        !t.every<false, "", "b c", i1, unit, affine_map<() -> ()>, "2d", [none], []>
        !t.record<width = 1>
        !t.record<tag = "a", width = 1, dims = [2, 3]>
        !t.choice<f32, at -4>
        !t.choice< any>
        !t.grid<3:4>
        !t.spaced<f(1) [i1, i8] -> x?>
        !t.spaced<f(1) [] -> x?>
        [#t.kind<add>, #t.kind<"2d">, #t.mode<round_up>, #t.wrap<none>, #t.wrap<nuw>, #t.nothing]
        [#t.ring<i8>, #t.ring<i8, 3, 5>]
        #t.as<greater*<add>*round_up*<nsw, nuw>*<i8, 3>*>
        #t.as<*****>"#;
    for text in texts.lines().map(str::trim) {
        assert_eq!(reprint(text), text);
    }
}

#[test]
fn other_spellings_are_read() {
    let pairs = [
        ("!t<poly < 0x10 >>", "!t.poly<16>"),
        (
            "!t.record<dims = [], width = 1, tag = \"\">",
            "!t.record<tag = \"\", width = 1>",
        ),
        ("#t.wrap<nuw,none,nsw>", "#t.wrap<nsw, nuw>"),
        (
            "#t.as<\"less\" * #t.kind<add> * #t.mode<round_up> * #t.wrap<nuw> * #t.ring<i8> *>",
            "#t.as<less*<add>*round_up*<nuw>*<i8>*>",
        ),
    ];
    for (text, canonical) in pairs {
        assert_eq!(reprint(text), canonical);
        assert_eq!(read(text), read(canonical));
    }
}

#[test]
fn wrong_text_is_refused_in_place() {
    let pairs = [
        ("!t.poly<0>", "8: the degree must be positive"),
        ("!t.poly<256>", "9: this integer is out of range"),
        ("!t.every<1>", "10: expected true or false, found '1'"),
        ("!t.record<tag = \"\">", "10: 'width' is missing"),
        (
            "!t.record<widht = 1>",
            "11: expected one of tag, width, dims, found 'widht'; did you mean 'width'?",
        ),
        (
            "!t.record<width = 1, width = 1>",
            "22: 'width' is given twice",
        ),
        (
            "!t.record<tag = , width = 1>",
            "17: expected a value for 'tag', found ','",
        ),
        (
            "!t.choice<any, at>",
            "18: expected a value for 'offset', found '>'",
        ),
        (
            "#t.ring<i8,>",
            "12: expected a value for 'moduli', found '>'",
        ),
        (
            "#t.kind<adb>",
            "9: expected one of add, 2d, found 'adb'; did you mean 'add'?",
        ),
        ("#t.wrap<>", "9: expected one of nsw, nuw, none, found '>'"),
        ("#t.as<* #t.wrap<nsw>", "9: this must be a #t.kind<...>"),
        ("#t.as<**** #t.nothing", "12: this must be a #t.ring"),
    ];
    for (text, error) in pairs {
        assert_eq!(read(text), Err(error.to_owned()), "{text}");
    }
}

#[test]
fn values_are_interned_by_kind_and_fields() {
    let poly = |degree| Type::from(Poly { degree });
    assert_eq!(read("!t.poly<3>").unwrap().as_type(), Some(poly(3)));
    assert_ne!(poly(3), poly(4));
    assert_eq!(poly(4).get::<Poly>().map(|poly| poly.degree), Some(4));
    assert!(Poly::admits(poly(3)) && !Poly::admits(Token.into()));
    assert_eq!((Poly::IS_EXACT, Poly::exact()), (false, None));
    assert_eq!(
        (Token::IS_EXACT, Token::exact()),
        (true, Some(Token.into()))
    );

    let ring = Ring {
        element: Type::I8,
        moduli: vec![3],
    };
    assert_eq!(Ring::decode(Ring::encode(&ring)), Some(&ring));
    assert_eq!(Ring::decode(Nothing.into()), None);
}

#[test]
fn fields_count_as_children() {
    use laminir::__private::EntityValue;
    use laminir::Entity;
    let mut children = Vec::new();
    Spaced {
        a: 0,
        b: vec![Type::I8, Type::I1],
    }
    .for_each_child(&mut |child| children.push(child));
    assert_eq!(children, [Type::I8, Type::I1].map(Entity::from));
}
