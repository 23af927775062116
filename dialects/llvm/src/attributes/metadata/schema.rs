//! How a record is declared.

use std::marker::PhantomData;

use laminir::prelude::*;
use laminir::{__private::EntityInfo, LocationKind};

use super::dwarf::Names;

/// The declaration of one kind of record.
pub struct Schema {
    pub info: &'static EntityInfo,
    pub fields: &'static [Field],
    pub style: Style,
    /// Whether it is printed once above the module, and by its name elsewhere.
    pub has_alias: bool,
    /// Checks what the classes of its fields cannot say.
    pub verify: fn(&[Option<Attribute>]) -> Result<(), String>,
}

/// The text of a record after its name.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// `<a = 1, b = 2>`, read in any order.
    Named,
    /// As `Named`, but nothing if no field is set.
    NamedOrBare,
    /// `<1, 2>`, with this between the values.
    Positional(&'static str),
    /// `<[1, 2]>`, for one list, and `<>` if that is empty and not required.
    Bracketed,
}

pub struct Field {
    pub name: &'static str,
    pub class: Class,
    pub is_required: bool,
}

/// What a field holds. Each value is stored as an attribute.
#[derive(Clone, Copy)]
pub enum Class {
    /// A bare number of at most so many bits, stored as an `i64`. Where it is optional, 0 is left out.
    Unsigned(u32),
    /// As `Unsigned(64)`, but 0 differs from none.
    Count,
    /// A bare number that may be negative.
    Signed,
    /// `true` or `false`. Where it is optional, `false` is left out.
    Truth,
    /// A string.
    Text,
    /// A keyword such as `DW_TAG_member`, stored as a string.
    Dwarf(Names),
    /// One of these keywords, stored as a string. Where it is optional, the first is left out.
    Choice(&'static [&'static str]),
    /// `"A|B"`, stored as an `i64`. Groups come before their parts.
    Bits(&'static [(&'static str, i64)]),
    /// `DW_OP_plus_uconst(4)`, stored as an array of the name and the arguments.
    Operation,
    /// An attribute, in full, that passes the test. The words describe it.
    Such(&'static str, fn(Attribute) -> bool),
    /// A record of this kind, whose name may be left out.
    Record(fn() -> &'static Schema),
    /// Items with commas between them, stored as an array.
    List(&'static Class),
    /// As `List`, in braces.
    Braced(&'static Class),
}

pub const ANY: Class = Class::Such("an attribute", |_| true);
pub const TEXT: Class = Class::Text;
pub const BOOL: Class = Class::Such("true or false", |it| bool::decode(it).is_some());
pub const TYPE: Class = Class::Such("a type", |it| it.as_type().is_some());
pub const FLOAT: Class = Class::Such("a float", |it| Float::decode(it).is_some());
pub const SYMBOL: Class = Class::Such("a symbol", |it| SymbolRef::decode(it).is_some());
pub const INTEGER: Class = Class::Such("an integer", |it| {
    matches!(&*it.kind(), AttributeKind::Integer(..))
});
pub const DISTINCT: Class = Class::Such("a distinct[...]<...>", |it| {
    matches!(&*it.kind(), AttributeKind::Distinct(_))
});
pub const FUSED_LOCATION: Class = Class::Such("a fused location", |it| {
    matches!(
        &*it.kind(),
        AttributeKind::Location(LocationKind::Fused(..))
    )
});
pub const U32: Class = Class::Unsigned(32);
pub const U64: Class = Class::Unsigned(64);

/// The class of an array of records of the kind `R`, as in `alias_scopes = [#a, #b]`.
pub struct ListOf<R>(PhantomData<R>);

impl<R: Property> Property for ListOf<R> {
    type Value<'a> = &'a [Attribute];

    fn describe() -> String {
        format!("an array in which each item is {}", R::describe())
    }

    fn decode(attribute: Attribute) -> Option<&'static [Attribute]> {
        let are_records = |items: &&[Attribute]| items.iter().all(|&it| R::decode(it).is_some());
        attribute.as_array().filter(are_records)
    }

    fn encode(items: &[Attribute]) -> Attribute {
        Attribute::array(items.iter().copied())
    }
}

/// Declares records. A field that starts with `'opt` is optional.
macro_rules! records {
    ($(
        #[doc = $docs:literal]
        $record:ident = $name:literal $(, style = $style:expr)? $(, alias = $has_alias:literal)? $(, verify = $verify:expr)? => {
            $($($optional:lifetime)? $field:ident: $class:expr),* $(,)?
        }
    )*) => {$(
        #[doc = $docs]
        ///
        #[doc = concat!("It is a [`Node`] named `", $name, "`.", $(" `", stringify!($field), "`"),*)]
        pub struct $record;

        const _: () = {
            use laminir::__private::{DeclaredEntity, EntityInfo, Origin};

            static INFO: EntityInfo = EntityInfo {
                sort: laminir::Sort::Attribute,
                name: concat!("llvm.", $name),
                docs: $docs,
                format: "`<` struct(params) `>`",
                parameters: &[$(laminir::__private::ParameterField {
                    name: stringify!($field),
                    rust_type: "Option<Attribute>",
                    is_omissible: true,
                    constraint: <Option<Attribute> as Parameter>::constraint,
                }),*],
                cases: &[],
                interfaces: Node::INTERFACES,
                origin: Origin::Derived {
                    parse: |parser| SCHEMA.parse_body(parser).map(Into::into),
                    build: |parameters| SCHEMA.of_parameters(parameters),
                },
            };

            static SCHEMA: Schema = Schema {
                info: &INFO,
                fields: &[$(Field {
                    name: stringify!($field),
                    class: $class,
                    is_required: stringify!($($optional)?).is_empty(),
                }),*],
                style: [$($style,)? Style::Named][0],
                has_alias: [$($has_alias,)? false][0],
                verify: [$($verify,)? Schema::accept][0],
            };

            impl $record {
                #[allow(dead_code)]
                pub(super) const CLASS: Class = Class::Record(|| &SCHEMA);

                /// The record with these fields, or why there is none.
                pub fn with<'a>(fields: impl AsRef<[(&'a str, Attribute)]>) -> Result<Attribute, String> {
                    SCHEMA.of_named(fields.as_ref())
                }
            }

            impl DeclaredEntity<Attribute> for $record {
                const PARAMETERS: usize = <[&str]>::len(&[$(stringify!($field)),*]);

                fn info() -> &'static EntityInfo {
                    &INFO
                }
            }

            impl Property for $record {
                type Value<'a> = Attribute;

                fn describe() -> String {
                    concat!("a #llvm.", $name).into()
                }

                fn decode(attribute: Attribute) -> Option<Attribute> {
                    SCHEMA.admits(attribute).then_some(attribute)
                }

                fn encode(attribute: Attribute) -> Attribute {
                    attribute
                }

                fn is_next(parser: &Parser) -> bool {
                    parser.is_at("<") || parser.is_at("#")
                }

                fn parse(parser: &mut Parser) -> Result<Attribute> {
                    SCHEMA.parse_short(parser)
                }

                fn print(printer: &mut Printer, attribute: Attribute) {
                    SCHEMA.print_short(printer, attribute);
                }
            }
        };
    )*};
}
