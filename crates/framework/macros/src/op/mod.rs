//! `#[derive(Op)]`.

mod access;
mod declaration;
mod format;
mod format_syntax;
mod rules;
#[cfg(test)]
mod tests;

use declaration::{Arity, Declaration, Field, Role};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Ident, Result};

use crate::hygiene::quote;

pub fn expand(input: DeriveInput) -> Result<TokenStream> {
    let class = &input.ident;
    let op = Declaration::parse(&input)?;
    let rules = rules::declared(&op)?;
    let (syntax, steps) = match &op.format {
        Some(format) => {
            let (table, steps) = format::compile(class, &op, format, &rules)?;
            (quote!(Format(&#table)), steps)
        }
        None if op.has_syntax => {
            let parse =
                quote!(|p| <#class as ::laminir::Syntax>::parse(p).map(::laminir::NewOp::untyped));
            let print = quote!(|p, op| p.body().cast::<#class>(op).map(|op| ::laminir::Syntax::print(&op, p)));
            (quote!(Custom { parse: #parse, print: #print }), Vec::new())
        }
        None => (quote!(Generic), Vec::new()),
    };
    let inferred = rules::inferred(&op, &rules, &steps);
    let fields = field_tables(&op);
    let hooks = hooks(class, &op);
    let docs = crate::keys::docs(&input.attrs);
    let Declaration {
        name,
        traits,
        parents,
        implements,
        ..
    } = &op;
    let single_block = op
        .terminator
        .as_ref()
        .map(|_| quote!(::laminir::Trait::SingleBlock));
    let terminator = op.terminator.iter();
    let default_dialect = op.default_dialect.iter();
    let interfaces = implements
        .iter()
        .map(|path| quote_spanned!(path.span()=> __p::Implementation::new::<#class, dyn #path>()));
    let decode = access::decode(&op);
    let access = access::builder_and_keys(&input, &op, &inferred);
    let format = op.format.iter();
    let field_docs = field_docs(&input, &op)?;
    let declared = traits.iter().map(ToString::to_string).chain(
        implements
            .iter()
            .filter_map(|path| Some(path.segments.last()?.ident.to_string())),
    );
    Ok(quote! {
        const _: () = {
            use ::laminir::__private as __p;

            static INFO: __p::OpInfo = __p::OpInfo {
                docs: #docs,
                traits: ::laminir::Traits::of(&[#(::laminir::Trait::#traits,)* #single_block]),
                #fields
                rules: &[#(#rules),*],
                inferred: &[#(#inferred),*],
                parents: &[#(<#parents as ::laminir::OpClass>::kind),*],
                #(terminator: Some(<#terminator as ::laminir::OpClass>::kind),)*
                #(default_dialect: Some(#default_dialect),)*
                syntax: __p::SyntaxInfo::#syntax,
                #(format: #format,)*
                declared: &[#(#declared),*],
                field_docs: &[#(#field_docs),*],
                interfaces: &[#(#interfaces),*],
                #hooks
                ..__p::OpInfo::named(#name)
            };

            #[automatically_derived]
            impl ::laminir::OpClass for #class {
                #[inline]
                fn kind() -> ::laminir::OpKind {
                    ::laminir::OpKind(&INFO)
                }

                #decode
            }

            #access
        };
    })
}

fn field_docs(input: &DeriveInput, op: &Declaration) -> Result<Vec<TokenStream>> {
    let syn::Data::Struct(data) = &input.data else {
        return Ok(Vec::new());
    };
    let describe = |(ident, attributes): (&Ident, &[syn::Attribute])| {
        let field = op.field(&syn::ext::IdentExt::unraw(ident).to_string(), ident.span())?;
        let name = field.rust_name();
        let docs = crate::keys::docs(attributes);
        let in_text = field
            .name
            .as_ref()
            .filter(|_| field.role == Role::Property)
            .map_or(quote!(#name), |it| quote!(#it));
        Ok(quote!((#name, #in_text, #docs)))
    };
    data.fields
        .iter()
        .filter_map(|field| Some((field.ident.as_ref()?, &field.attrs[..])))
        .map(describe)
        .collect()
}

impl ToTokens for Arity {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::One => quote!(__p::Arity::One),
            Self::Optional => quote!(__p::Arity::Optional),
            Self::Many => quote!(__p::Arity::Many),
        });
    }
}

fn value_field(field: &Field) -> TokenStream {
    let Field {
        class,
        arity,
        effects,
        ..
    } = field;
    let name = field.rust_name();
    let printed_as = field
        .name
        .as_ref()
        .map_or(quote!(None), |name| quote!(Some(#name)));
    quote!(__p::ValueField::new::<#class>(#name, #arity, &[#(::laminir::EffectKind::#effects),*], #printed_as))
}

fn property_field(field: &Field) -> TokenStream {
    let class = &field.class;
    // The verifier and the printer ask for the default of every op, so it is interned only once.
    let cached = |value| {
        quote!(|| {
            static DEFAULT: ::std::sync::OnceLock<::laminir::Attribute> = ::std::sync::OnceLock::new();
            *DEFAULT.get_or_init(|| <#class as ::laminir::Property>::encode(#value))
        })
    };
    let presence = match (
        field.default.as_ref().map(cached),
        field.implied.as_ref().map(cached),
    ) {
        (Some(default), _) => quote!(Default(#default)),
        (None, Some(implied)) => quote!(Implied(#implied)),
        (None, None) if field.arity == Arity::One => quote!(Required),
        (None, None) => quote!(Optional),
    };
    let name = field
        .name
        .as_ref()
        .map_or_else(|| field.rust_name(), syn::LitStr::value);
    quote!(__p::PropertyField::new::<#class>(#name, __p::Presence::#presence))
}

fn field_tables(op: &Declaration) -> TokenStream {
    let operands = op.of(Role::Operand).map(value_field);
    let results = op.of(Role::Output).map(value_field);
    let mut properties: Vec<_> = op.of(Role::Property).map(property_field).collect();
    let mut segments = |role, name: &str| {
        let slot = properties.len() as u8;
        if !op.needs_segments(role) {
            return quote!(None);
        }
        properties.push(quote!(__p::PropertyField::new::<[i32]>(#name, __p::Presence::Required)));
        quote!(Some(#slot))
    };
    let operand_segments = segments(Role::Operand, "operandSegmentSizes");
    let result_segments = segments(Role::Output, "resultSegmentSizes");
    let regions = op.of(Role::Region).map(
        |field @ Field {
             arity, needs_block, ..
         }| {
            let name = field.rust_name();
            quote!(__p::RegionField { name: #name, arity: #arity, needs_block: #needs_block })
        },
    );
    let successors = op.of(Role::Successor).map(|field @ Field { arity, .. }| {
        let name = field.rust_name();
        quote!((#name, #arity))
    });
    quote! {
        operands: &[#(#operands),*],
        results: &[#(#results),*],
        properties: &[#(#properties),*],
        regions: &[#(#regions),*],
        successors: &[#(#successors),*],
        operand_segments: #operand_segments,
        result_segments: #result_segments,
    }
}

/// Each hook is first given its type, so that a wrong signature is reported on its name, and a
/// closure needs no annotations.
fn hooks(class: &Ident, op: &Declaration) -> TokenStream {
    let view = quote!(&::laminir::View<#class>);
    let Declaration {
        verify,
        fold,
        names,
        effects,
        speculatable,
        infer,
        ..
    } = op;
    let [verify, fold, names, effects, speculatable, infer] =
        [verify, fold, names, effects, speculatable, infer].map(Option::iter);
    quote! {
        #(verify: Some(|v| {
            let hook: fn(#view, &::laminir::Verifier) -> ::laminir::Result = #verify;
            hook(&v.cast(v.op()).expect("the op fits its declaration"), v)
        }),)*
        #(fold: Some(|f, op| {
            let hook: fn(#view, &::laminir::Folder) -> Option<_> = #fold;
            hook(&f.cast(op)?, f).map(::laminir::Folds::from)
        }),)*
        #(names: Some(|namer, op| {
            let hook: fn(#view, &mut ::laminir::ResultNamer) = #names;
            if let Some(op) = namer.body().cast(op) {
                hook(&op, namer);
            }
        }),)*
        #(effects: Some(|body, op| {
            let hook: fn(#view, &::laminir::Body) -> ::std::vec::Vec<::laminir::Effect> = #effects;
            Some(hook(&body.cast(op)?, body))
        }),)*
        #(speculatable: Some(|body, op| {
            let hook: fn(#view, &::laminir::Body) -> bool = #speculatable;
            body.cast(op).is_some_and(|op| hook(&op, body))
        }),)*
        #(infer: Some(#infer),)*
    }
}
