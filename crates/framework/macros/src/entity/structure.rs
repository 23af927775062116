//! `#[derive(Type)]` and `#[derive(Attribute)]`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Expr, Fields, Ident, LitStr, Path, Result};

use super::field::{Field, Shape};
use super::format::{self, Last};
use super::names::check_full_name;
use super::syntax::{self, Element};
use crate::hygiene::quote;
use crate::interface::Holder;
use crate::keys::{docs, extend, for_each_key, set};

struct Declaration<'a> {
    input: &'a DeriveInput,
    name: LitStr,
    fields: Vec<Field>,
    format: Vec<Element>,
    format_text: LitStr,
    verify: Option<Expr>,
    implements: Vec<Path>,
}

fn fields(input: &DeriveInput, helper: &str) -> Result<Vec<Field>> {
    let refuse = |message| Err(Error::new(input.ident.span(), message));
    let data = match &input.data {
        Data::Struct(data) if !matches!(data.fields, Fields::Unnamed(_)) => data,
        Data::Enum(_) if helper == "attr" => return refuse("an enum derives `EnumAttribute`"),
        _ => return refuse("this derive needs a struct with named fields, or a unit struct"),
    };
    if !input.generics.params.is_empty() {
        let message = "a type or attribute cannot be generic";
        return Err(Error::new_spanned(&input.generics, message));
    }

    let mut fields = Vec::new();
    for (position, field) in data.fields.iter().enumerate() {
        let ident = field.ident.as_ref().expect("the fields are named");
        fields.push(Field::new(position, ident, &field.ty));
    }
    Ok(fields)
}

impl<'a> Declaration<'a> {
    fn read(input: &'a DeriveInput, helper: &str) -> Result<Self> {
        let span = input.ident.span();
        let fields = fields(input, helper)?;

        let mut name = None;
        let mut format = None;
        let mut verify = None;
        let mut implements = Vec::new();
        for_each_key(
            &input.attrs,
            helper,
            &["name", "format", "verify", "implements"],
            |key, meta| match key {
                "name" => set(&mut name, &meta),
                "format" => set(&mut format, &meta),
                "implements" => extend(&mut implements, &meta),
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
            implements,
        })
    }

    fn idents(&self) -> Vec<&Ident> {
        self.fields.iter().map(|field| &field.ident).collect()
    }

    fn tables(&self) -> Vec<&Ident> {
        self.fields.iter().map(|field| &field.table).collect()
    }

    /// The functions that make a value: from text, and from its parameters.
    fn constructors(&self, handle: &Ident) -> TokenStream {
        let ident = &self.input.ident;
        let idents = self.idents();
        let tables = self.tables();
        let names = self.fields.iter().map(|field| &field.name);
        let slots: Vec<_> = self.fields.iter().map(|field| &field.slot).collect();
        let positions = 0..self.fields.len();
        let statements = format::parser(&self.format, None, &self.fields);
        let verify = self.verify.iter();
        quote! {
            fn __verified(value: #ident) -> ::std::result::Result<::laminir::#handle, ::std::string::String> {
                #(
                    let verify: fn(&#ident) -> ::std::result::Result<(), ::std::string::String> = #verify;
                    verify(&value)?;
                )*
                __format::checked(::laminir::#handle::from(value))
            }

            fn __parse(parser: &mut ::laminir::Parser) -> ::laminir::Result<::laminir::#handle> {
                let start = parser.location();
                #(let mut #slots = #tables.reading();)*
                #statements
                let value = #ident { #(#idents: __format::finish(#slots, #names, start)?),* };
                __verified(value).map_err(|message| ::laminir::Diagnostic::error(start, message))
            }

            fn __build(
                _parameters: &[::laminir::Attribute],
            ) -> ::std::result::Result<::laminir::Entity, ::std::string::String> {
                let value = #ident {
                    #(#idents: (#tables.from_attribute)(_parameters[#positions]).ok_or("a parameter is malformed")?),*
                };
                __verified(value).map(::laminir::Entity::from)
            }
        }
    }

    /// The statics that describe the base and each of its parameters.
    fn statics(&self, handle: &Ident) -> TokenStream {
        let tables = self.fields.iter().map(|Field { table, ty, .. }| {
            let functions = quote_spanned!(ty.span()=> __format::table::<#ty>());
            quote!(static #table: __format::Table<#ty> = #functions;)
        });
        let parameters = self.fields.iter().enumerate().map(|(position, field)| {
            let Field {
                name, ty, table, ..
            } = field;
            let rust_type = quote!(#ty).to_string().replace(' ', "");
            let is_omissible = match field.shape {
                Shape::Required => false,
                Shape::Vec => position + 1 == self.fields.len(),
                Shape::Option | Shape::Flags => true,
            };
            quote!(::laminir::__private::ParameterField {
                name: #name,
                rust_type: #rust_type,
                is_omissible: #is_omissible,
                constraint: || (#table.constraint)(),
            })
        });
        let name = &self.name;
        let docs = docs(&self.input.attrs);
        let format = &self.format_text;
        let interfaces = (self.implements.iter())
            .map(|interface| Holder::Entity.implementation(&self.input.ident, interface));
        quote! {
            #(#tables)*

            static __INFO: ::laminir::__private::EntityInfo = ::laminir::__private::EntityInfo {
                sort: ::laminir::Sort::#handle,
                name: #name,
                docs: #docs,
                format: #format,
                parameters: &[#(#parameters),*],
                cases: &[],
                interfaces: &[#(#interfaces),*],
                origin: ::laminir::__private::Origin::Derived {
                    parse: |parser| __parse(parser).map(::laminir::Entity::from),
                    build: __build,
                },
            };
        }
    }

    /// What types and attributes share, followed by `particular_items`. `handle` is `Type` or
    /// `Attribute`.
    fn expand(&self, handle: &str, particular_items: TokenStream) -> TokenStream {
        let ident = &self.input.ident;
        let idents = self.idents();
        let tables = self.tables();
        let count = self.fields.len();
        let kind = format_ident!("{handle}Kind");
        let handle = format_ident!("{handle}");
        let order = syntax::field_order(&self.format);
        let printed_idents = order.iter().map(|&at| idents[at]);
        let printed_tables = order.iter().map(|&at| tables[at]);
        let statics = self.statics(&handle);
        let constructors = self.constructors(&handle);
        let implementor =
            Holder::Entity.implementor(ident, quote!(Base(::laminir::EntityBase(&__INFO))));
        let printer = format::printer(&self.format, &mut Last::Word, &self.fields);
        quote! {
            const _: () = {
                use ::laminir::__private::entity_format as __format;

                #statics
                #constructors
                #implementor

                impl ::laminir::__private::EntityClass for #ident {
                    const SORT: ::laminir::Sort = ::laminir::Sort::#handle;

                    fn of(entity: ::laminir::Entity) -> ::core::option::Option<&'static Self> {
                        match entity {
                            ::laminir::Entity::#handle(handle) => handle.get(),
                            _ => ::core::option::Option::None,
                        }
                    }
                }

                impl ::laminir::__private::DeclaredEntity<::laminir::#handle> for #ident {
                    const PARAMETERS: usize = #count;

                    fn info() -> &'static ::laminir::__private::EntityInfo {
                        &__INFO
                    }
                }

                impl ::laminir::__private::EntityValue for #ident {
                    fn base(&self) -> ::laminir::EntityBase {
                        ::laminir::EntityBase(&__INFO)
                    }

                    fn parameters(&self) -> ::std::vec::Vec<::laminir::Attribute> {
                        ::std::vec![#((#tables.to_attribute)(&self.#idents)),*]
                    }

                    fn print(&self, printer: &mut ::laminir::Printer) {
                        #printer
                    }

                    fn mapped_parameters(
                        &self,
                        _children: &mut ::laminir::Children,
                    ) -> ::core::option::Option<::std::vec::Vec<::laminir::Attribute>> {
                        ::core::option::Option::Some(::std::vec![
                            #((#tables.to_attribute)(&(#tables.map_children)(&self.#idents, _children)?)),*
                        ])
                    }

                    fn for_each_child(&self, _visit: &mut dyn FnMut(::laminir::Entity)) {
                        #(#printed_tables.for_each_child(&self.#printed_idents, _visit);)*
                    }

                    fn equals(&self, other: &dyn ::std::any::Any) -> bool {
                        other.downcast_ref::<Self>().is_some_and(|_other| {
                            true #(&& (#tables.equals)(&self.#idents, &_other.#idents))*
                        })
                    }

                    fn hash_fields(&self, _state: &mut dyn ::std::hash::Hasher) {
                        #((#tables.hash)(&self.#idents, _state);)*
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
    let (tree, exact) = if is_exact {
        let only = quote!(::laminir::Type::from(Self {}));
        (
            quote!(::laminir::ConstraintTree::is(#only)),
            quote!(::core::option::Option::Some(#only)),
        )
    } else {
        (
            quote!(::laminir::ConstraintTree::Base(::laminir::Sort::Type, #name)),
            quote!(::core::option::Option::None),
        )
    };
    let constraint = quote! {
        impl ::laminir::TypeConstraint for #ident {
            const IS_EXACT: bool = #is_exact;

            fn tree() -> ::laminir::ConstraintTree {
                #tree
            }

            fn admits(ty: ::laminir::Type) -> bool {
                ty.get::<Self>().is_some()
            }

            fn exact() -> ::core::option::Option<::laminir::Type> {
                #exact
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
    let tables = declaration.tables();
    let name = declaration.name.value();
    let words = format!("a #{name}");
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
                __format::print_stripped(printer, attribute);
            }
        }
    });
    let property = quote! {
        impl ::laminir::Property for #ident {
            type Value<'a> = &'a Self;

            fn describe() -> ::std::string::String {
                #words.to_owned()
            }

            fn tree() -> ::laminir::ConstraintTree {
                ::laminir::ConstraintTree::Base(::laminir::Sort::Attribute, #name)
            }

            fn decode(attribute: ::laminir::Attribute) -> ::core::option::Option<&'static Self> {
                attribute.get()
            }

            fn encode(value: &Self) -> ::laminir::Attribute {
                Self { #(#idents: (#tables.clone)(&value.#idents)),* }.into()
            }

            #stripped_text
        }
    };
    Ok(declaration.expand("Attribute", property))
}
