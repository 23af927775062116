//! `#[derive(EnumAttribute)]`.

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Fields, Ident, LitStr, Result, Variant};

use super::names::check_full_name;
use crate::hygiene::quote;
use crate::keys::{docs, for_each_key, set};
use crate::suggest::unknown;

#[derive(Default)]
struct Options {
    name: Option<LitStr>,
    integer: Option<Ident>,
    bare: Option<Span>,
    spaced: Option<Span>,
    flags: Option<Span>,
    none: Option<LitStr>,
    all: Option<LitStr>,
    separator: Option<LitStr>,
}

impl Options {
    fn read(input: &DeriveInput) -> Result<Self> {
        let mut options = Self::default();
        let keys = [
            "name",
            "integer",
            "bare",
            "spaced",
            "flags",
            "none",
            "all",
            "separator",
        ];
        for_each_key(&input.attrs, "attr", &keys, |key, meta| {
            match key {
                "name" => set(&mut options.name, &meta)?,
                "integer" => set(&mut options.integer, &meta)?,
                "bare" => options.bare = Some(meta.path.span()),
                "spaced" => options.spaced = Some(meta.path.span()),
                "flags" => options.flags = Some(meta.path.span()),
                "none" => set(&mut options.none, &meta)?,
                "all" => set(&mut options.all, &meta)?,
                _ => set(&mut options.separator, &meta)?,
            }
            Ok(())
        })?;

        options.name.iter().try_for_each(check_full_name)?;
        let spelling = [&options.none, &options.all, &options.separator]
            .into_iter()
            .flatten()
            .next();
        if let (Some(spelling), None) = (spelling, options.flags) {
            return Err(Error::new(
                spelling.span(),
                "`none`, `all` and `separator` need `flags`",
            ));
        }
        if let (Some(span), None) = (
            options.flags.or(options.bare).or(options.spaced),
            &options.name,
        ) {
            return Err(Error::new(
                span,
                "`flags`, `bare` and `spaced` need `name = \"dialect.name\"`",
            ));
        }
        Ok(options)
    }

    fn storage(&self, ident: &Ident, variants: &[&Ident]) -> Result<TokenStream> {
        match (&self.name, &self.integer) {
            (Some(_), None) => {
                let brackets = match (self.spaced, self.bare) {
                    (Some(_), _) => quote!(Never),
                    (None, Some(_)) => quote!(InAttribute),
                    (None, None) => quote!(Always),
                };
                Ok(
                    quote!(Named { base: &__INFO, brackets: ::laminir::__private::Brackets::#brackets }),
                )
            }
            (None, Some(integer)) if integer == "i64" => {
                Ok(quote!(Integer(::laminir::Type::I64, &[#(#ident::#variants as i64),*])))
            }
            (None, Some(integer)) if integer == "i32" => {
                let values = variants.iter().map(|variant| {
                    quote_spanned! {variant.span()=> {
                        let value = #ident::#variant as i64;
                        assert!(value as i32 as i64 == value, "this discriminant does not fit in an i32");
                        value
                    }}
                });
                Ok(quote!(Integer(::laminir::Type::I32, &[#(#values),*])))
            }
            (None, Some(other)) => Err(unknown(
                other.span(),
                "integer type",
                &other.to_string(),
                &["i32", "i64"],
            )),
            (Some(_), Some(integer)) => Err(Error::new(
                integer.span(),
                "give `name` or `integer`, not both",
            )),
            (None, None) => {
                let message = "add `#[attr(name = \"dialect.name\")]` or `#[attr(integer = i64)]`";
                Err(Error::new(ident.span(), message))
            }
        }
    }

    /// The `Option<FlagSpelling>` of the table.
    fn flag_spelling(&self, cases: &[LitStr]) -> Result<TokenStream> {
        let Some(span) = self.flags else {
            return reject_repeats(cases).map(|()| quote!(::core::option::Option::None));
        };
        if let Some(case) = cases.get(64) {
            return Err(Error::new(case.span(), "a set holds at most 64 flags"));
        }
        let none = self
            .none
            .clone()
            .unwrap_or_else(|| LitStr::new("none", span));
        reject_repeats([&none].into_iter().chain(&self.all).chain(cases))?;
        let separator = self
            .separator
            .clone()
            .unwrap_or_else(|| LitStr::new(", ", span));
        if !matches!(separator.value().trim(), "," | "|") {
            return Err(Error::new(
                separator.span(),
                "a separator is `,` or `|`, with any spaces around it",
            ));
        }
        let all = self.all.as_ref().map_or_else(
            || quote!(::core::option::Option::None),
            |all| quote!(::core::option::Option::Some(#all)),
        );
        Ok(
            quote!(::core::option::Option::Some(::laminir::__private::FlagSpelling { none: #none, all: #all, separator: #separator })),
        )
    }
}

fn reject_repeats<'a>(words: impl IntoIterator<Item = &'a LitStr>) -> Result<()> {
    let mut seen = std::collections::HashSet::new();
    match words.into_iter().find(|word| !seen.insert(word.value())) {
        Some(word) => Err(Error::new(
            word.span(),
            format!("the spelling `{}` is taken", word.value()),
        )),
        None => Ok(()),
    }
}

fn spelling(variant: &Variant) -> Result<LitStr> {
    if !matches!(variant.fields, Fields::Unit) {
        return Err(Error::new_spanned(
            &variant.fields,
            "a case of an `EnumAttribute` has no fields",
        ));
    }
    let snake_case = heck::ToSnakeCase::to_snake_case(variant.ident.unraw().to_string().as_str());
    let mut name = None;
    for_each_key(&variant.attrs, "attr", &["name"], |_, meta| {
        set(&mut name, &meta)
    })?;
    Ok(name.unwrap_or_else(|| LitStr::new(&snake_case, variant.ident.span())))
}

/// Expands the derive.
pub fn expand(input: DeriveInput) -> Result<TokenStream> {
    let ident = &input.ident;
    let variants = match &input.data {
        Data::Enum(data) if !data.variants.is_empty() => &data.variants,
        _ => {
            return Err(Error::new(
                ident.span(),
                "`EnumAttribute` needs an enum with at least one case",
            ));
        }
    };
    let options = Options::read(&input)?;
    let cases = variants.iter().map(spelling).collect::<Result<Vec<_>>>()?;
    let variants: Vec<_> = variants.iter().map(|variant| &variant.ident).collect();
    let positions = 0..variants.len() as u64;
    let storage = options.storage(ident, &variants)?;
    let flags = options.flag_spelling(&cases)?;
    let value = if options.flags.is_some() {
        flag_impls(ident)
    } else {
        case_impls(ident)
    };
    let docs = docs(&input.attrs);
    let declaration = options.name.iter().map(|name| {
        quote! {
            static __INFO: ::laminir::__private::EntityInfo = ::laminir::__private::EntityInfo {
                sort: ::laminir::Sort::Attribute,
                name: #name,
                docs: #docs,
                format: "`<` case `>`",
                parameters: ::laminir::__private::EnumInfo::PARAMETERS,
                cases: &[#(#cases),*],
                interfaces: &[],
                origin: ::laminir::__private::Origin::Derived {
                    parse: |parser| __TABLE.parse_body(parser).map(::laminir::Entity::from),
                    build: |parameters| __TABLE.build(parameters),
                },
            };

            impl ::laminir::__private::DeclaredEntity<::laminir::Attribute> for #ident {
                const PARAMETERS: usize = 1;

                fn info() -> &'static ::laminir::__private::EntityInfo {
                    &__INFO
                }
            }
        }
    });
    Ok(quote! {
        const _: () = {
            static __TABLE: ::laminir::__private::EnumInfo = ::laminir::__private::EnumInfo {
                cases: &[#(#cases),*],
                storage: ::laminir::__private::EnumStorage::#storage,
                flags: #flags,
            };

            impl ::laminir::__private::Enumeration for #ident {
                const CASES: &'static [Self] = &[#(Self::#variants),*];

                fn table() -> &'static ::laminir::__private::EnumInfo {
                    &__TABLE
                }

                fn position(self) -> u64 {
                    match self { #(Self::#variants => #positions),* }
                }
            }

            #(#declaration)*
            #value
        };
    })
}

/// A flag stands for the set of itself; `Flags` does the rest.
fn flag_impls(ident: &Ident) -> TokenStream {
    quote! {
        impl ::laminir::__private::FlagEnumeration for #ident {}

        impl<__Other: Into<::laminir::Flags<Self>>> ::std::ops::BitOr<__Other> for #ident {
            type Output = ::laminir::Flags<Self>;

            fn bitor(self, other: __Other) -> ::laminir::Flags<Self> {
                ::laminir::Flags::from(self) | other
            }
        }

        impl ::std::convert::From<#ident> for ::laminir::Attribute {
            fn from(flag: #ident) -> Self {
                ::laminir::Flags::from(flag).into()
            }
        }

        impl ::std::fmt::Display for #ident {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                ::std::fmt::Display::fmt(&::laminir::Flags::from(*self), f)
            }
        }
    }
}

fn case_impls(ident: &Ident) -> TokenStream {
    let position = quote!(::laminir::__private::Enumeration::position);
    let at = quote!(<#ident as ::laminir::__private::Enumeration>::at);
    quote! {
        impl ::std::convert::From<#ident> for ::laminir::Attribute {
            fn from(case: #ident) -> Self {
                __TABLE.encode(#position(case))
            }
        }

        impl ::std::fmt::Display for #ident {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                __TABLE.display(f, #position(*self))
            }
        }

        impl ::std::str::FromStr for #ident {
            type Err = ::std::string::String;

            fn from_str(word: &str) -> ::std::result::Result<Self, ::std::string::String> {
                __TABLE.read_word(word).map(#at)
            }
        }

        impl ::laminir::Parameter for #ident {
            fn is_next(parser: &::laminir::Parser) -> bool {
                __TABLE.is_at_case(parser)
            }

            fn parse(parser: &mut ::laminir::Parser) -> ::laminir::Result<Self> {
                __TABLE.parse_cases(parser).map(#at)
            }

            fn print(&self, printer: &mut ::laminir::Printer) {
                __TABLE.print_cases(printer, #position(*self));
            }

            fn key(&self) -> impl ::std::cmp::Eq + ::std::hash::Hash {
                #position(*self)
            }

            fn to_attribute(&self) -> ::laminir::Attribute {
                (*self).into()
            }

            fn from_attribute(attribute: ::laminir::Attribute) -> ::core::option::Option<Self> {
                __TABLE.decode(attribute).map(#at)
            }

            fn constraint() -> ::laminir::ConstraintTree {
                __TABLE.tree()
            }
        }

        impl ::laminir::Property for #ident {
            type Value<'a> = Self;

            fn describe() -> ::std::string::String {
                __TABLE.describe()
            }

            fn enumeration() -> ::core::option::Option<&'static ::laminir::__private::EnumInfo> {
                ::core::option::Option::Some(&__TABLE)
            }

            fn tree() -> ::laminir::ConstraintTree {
                __TABLE.tree()
            }

            fn decode(attribute: ::laminir::Attribute) -> ::core::option::Option<Self> {
                __TABLE.decode(attribute).map(#at)
            }

            fn encode(case: Self) -> ::laminir::Attribute {
                case.into()
            }

            fn is_next(parser: &::laminir::Parser) -> bool {
                __TABLE.is_at_property(parser)
            }

            fn parse(parser: &mut ::laminir::Parser) -> ::laminir::Result<::laminir::Attribute> {
                __TABLE.parse_property(parser)
            }

            fn print(printer: &mut ::laminir::Printer, attribute: ::laminir::Attribute) {
                __TABLE.print_property(printer, attribute);
            }
        }
    }
}
