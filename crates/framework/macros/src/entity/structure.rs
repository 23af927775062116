//! `#[derive(Type)]` and `#[derive(Attribute)]`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Expr, Fields, Ident, LitStr, Result};

use super::format::{self, Last};
use super::names::check_full_name;
use super::syntax::{self, Element};
use crate::hygiene::quote;
use crate::keys::{docs, for_each_key, set};

/// A field of the struct.
pub struct Field {
    pub ident: Ident,
    /// What a format calls it.
    pub name: String,
    /// The variable that holds it while it is read.
    pub slot: Ident,
    pub shape: Shape,
    ty: syn::Type,
}

/// Whether and how a field can be absent, judged by the name of its type.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Required,
    Option,
    Vec,
    Flags,
}

impl Field {
    fn new(ident: &Ident, ty: &syn::Type) -> Self {
        let last = if let syn::Type::Path(path) = ty {
            path.path.segments.last()
        } else {
            None
        };
        let shape = match last.map(|segment| segment.ident.to_string()).as_deref() {
            Some("Option") => Shape::Option,
            Some("Vec") => Shape::Vec,
            Some("Flags") => Shape::Flags,
            _ => Shape::Required,
        };
        let name = ident.unraw().to_string();
        Self {
            ident: ident.clone(),
            slot: format_ident!("slot_{name}"),
            name,
            shape,
            ty: ty.clone(),
        }
    }
}

struct Declaration<'a> {
    input: &'a DeriveInput,
    name: LitStr,
    fields: Vec<Field>,
    format: Vec<Element>,
    format_text: LitStr,
    verify: Option<Expr>,
}

impl<'a> Declaration<'a> {
    fn read(input: &'a DeriveInput, helper: &str) -> Result<Self> {
        let span = input.ident.span();
        let fields: Vec<_> = match &input.data {
            Data::Struct(data) if !matches!(data.fields, Fields::Unnamed(_)) => data
                .fields
                .iter()
                .filter_map(|field| Some(Field::new(field.ident.as_ref()?, &field.ty)))
                .collect(),
            Data::Enum(_) if helper == "attr" => {
                return Err(Error::new(span, "an enum derives `EnumAttribute`"));
            }
            _ => {
                return Err(Error::new(
                    span,
                    "this derive needs a struct with named fields, or a unit struct",
                ));
            }
        };
        if !input.generics.params.is_empty() {
            return Err(Error::new_spanned(
                &input.generics,
                "a type or attribute cannot be generic",
            ));
        }
        let mut name = None;
        let mut format = None;
        let mut verify = None;
        for_each_key(
            &input.attrs,
            helper,
            &["name", "format", "verify"],
            |key, meta| match key {
                "name" => set(&mut name, &meta),
                "format" => set(&mut format, &meta),
                _ => set(&mut verify, &meta),
            },
        )?;
        let name = name.ok_or_else(|| {
            Error::new(span, format!("add `#[{helper}(name = \"dialect.name\")]`"))
        })?;
        check_full_name(&name)?;
        let default = || {
            LitStr::new(
                if fields.is_empty() {
                    ""
                } else {
                    "`<` params `>`"
                },
                span,
            )
        };
        let format_text = format.unwrap_or_else(default);
        let format = syntax::parse(&format_text, &fields)?;
        Ok(Self {
            input,
            name,
            fields,
            format,
            format_text,
            verify,
        })
    }

    fn idents(&self) -> Vec<&Ident> {
        self.fields.iter().map(|field| &field.ident).collect()
    }

    /// The body of a function from `parser` to the handle.
    fn parser(&self) -> TokenStream {
        let ident = &self.input.ident;
        let slots = self.fields.iter().map(|Field { slot, ty, .. }| {
            let absent = quote_spanned!(ty.span()=> <#ty as ::laminir::Parameter>::absent());
            quote!(let mut #slot = #absent;)
        });
        let statements = format::parser(&self.format, None, &self.fields);
        let values = self.fields.iter().map(
            |Field {
                 ident, name, slot, ..
             }| quote!(#ident: __format::finish(#slot, #name, start)?),
        );
        let verify = self.verify.iter();
        quote! {
            let start = parser.location();
            #(#slots)*
            #statements
            let value = #ident { #(#values),* };
            #(
                let verify: fn(&#ident) -> ::std::result::Result<(), ::std::string::String> = #verify;
                verify(&value).map_err(|message| ::laminir::Diagnostic::error(start, message))?;
            )*
            Ok(value.into())
        }
    }

    /// What types and attributes share, followed by `own`. `handle` is `Type` or `Attribute`.
    fn expand(&self, handle: &str, particular_items: TokenStream) -> TokenStream {
        let ident = &self.input.ident;
        let name = &self.name;
        let idents = self.idents();
        let (handle, kind) = (format_ident!("{handle}"), format_ident!("{handle}Kind"));
        let docs = docs(&self.input.attrs);
        let printed = syntax::field_order(&self.format)
            .into_iter()
            .map(|at| idents[at]);
        let parser = self.parser();
        let format = &self.format_text;
        let parameters = self.fields.iter().map(|Field { name, ty, .. }| {
            let ty = quote!(#ty).to_string().replace(' ', "");
            quote!((#name, #ty))
        });
        let printer = format::printer(&self.format, &mut Last::Word, &self.fields);
        quote! {
            const _: () = {
                use ::laminir::__private::entity_format as __format;

                fn __parse(parser: &mut ::laminir::Parser) -> ::laminir::Result<::laminir::#handle> {
                    #parser
                }

                impl ::laminir::__private::DeclaredEntity<::laminir::#handle> for #ident {
                    fn info() -> &'static ::laminir::__private::EntityInfo<::laminir::#handle> {
                        &::laminir::__private::EntityInfo {
                            name: #name,
                            docs: #docs,
                            format: #format,
                            parameters: &[#(#parameters),*],
                            cases: &[],
                            parse: __parse,
                        }
                    }
                }

                impl ::laminir::__private::EntityValue for #ident {
                    fn name(&self) -> &'static str {
                        #name
                    }

                    fn print(&self, printer: &mut ::laminir::Printer) {
                        #printer
                    }

                    fn for_each_child(&self, visit: &mut dyn FnMut(::laminir::__private::Entity)) {
                        #(__format::Field::for_each_child(&self.#printed, visit);)*
                    }

                    fn equals(&self, other: &dyn ::std::any::Any) -> bool {
                        other.downcast_ref::<Self>().is_some_and(|other| true #(&& self.#idents == other.#idents)*)
                    }

                    fn hash_fields(&self, mut state: &mut dyn ::std::hash::Hasher) {
                        #(::std::hash::Hash::hash(&self.#idents, &mut state);)*
                    }
                }

                impl ::std::convert::From<#ident> for ::laminir::#handle {
                    fn from(value: #ident) -> Self {
                        Self::new(::laminir::#kind::Dialect(::laminir::DialectValue::new(value)))
                    }
                }

                #particular_items
            };
        }
    }
}

/// Expands `#[derive(Type)]`.
pub fn expand_type(input: DeriveInput) -> Result<TokenStream> {
    let declaration = Declaration::read(&input, "ty")?;
    let ident = &input.ident;
    let name = declaration.name.value();
    let is_exact = declaration.fields.is_empty();
    let words = if is_exact {
        format!("!{name}")
    } else {
        format!("a !{name}")
    };
    let exact = if is_exact {
        quote!(Some(Self {}.into()))
    } else {
        quote!(None)
    };
    let constraint = quote! {
        impl ::laminir::TypeConstraint for #ident {
            const IS_EXACT: bool = #is_exact;

            fn admits(ty: ::laminir::Type) -> bool {
                ty.get::<Self>().is_some()
            }

            fn describe() -> ::std::string::String {
                #words.to_owned()
            }

            fn exact() -> Option<::laminir::Type> {
                #exact
            }

            fn outline() -> Option<::std::vec::Vec<::laminir::Outline>> {
                Some(vec![::laminir::Outline::Named(#name)])
            }
        }
    };
    Ok(declaration.expand("Type", constraint))
}

/// Expands `#[derive(Attribute)]`.
pub fn expand_attribute(input: DeriveInput) -> Result<TokenStream> {
    let declaration = Declaration::read(&input, "attr")?;
    let ident = &input.ident;
    let idents = declaration.idents();
    let words = format!("a #{}", declaration.name.value());
    let is_strippable =
        matches!(declaration.format.first(), Some(Element::Literal(text)) if text == "<");
    let stripped_text = is_strippable.then(|| {
        quote! {
            fn is_next(parser: &::laminir::Parser) -> bool {
                parser.is_at("<") || parser.is_at("#")
            }

            fn parse(parser: &mut ::laminir::Parser) -> ::laminir::Result<::laminir::Attribute> {
                __format::parse_stripped::<Self>(parser, __parse)
            }

            fn print(printer: &mut ::laminir::Printer, attribute: ::laminir::Attribute) {
                match attribute.get::<Self>() {
                    Some(value) => ::laminir::__private::EntityValue::print(value, printer),
                    None => printer.attribute(attribute),
                }
            }
        }
    });
    let property = quote! {
        impl ::laminir::Property for #ident {
            type Value<'a> = &'a Self;

            fn describe() -> ::std::string::String {
                #words.to_owned()
            }

            fn decode(attribute: ::laminir::Attribute) -> Option<&'static Self> {
                attribute.get()
            }

            fn encode(value: &Self) -> ::laminir::Attribute {
                Self { #(#idents: ::std::clone::Clone::clone(&value.#idents)),* }.into()
            }

            #stripped_text
        }
    };
    Ok(declaration.expand("Attribute", property))
}
