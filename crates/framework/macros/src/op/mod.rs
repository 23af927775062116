//! `#[derive(Op)]`.

mod access;
mod arithmetic;
mod custom;
mod declaration;
mod family;
mod field;
mod format;
mod rules;
#[cfg(test)]
mod tests;
mod variables;

use declaration::{Declaration, Hooks};
use field::{Arity, Field, Role};
use proc_macro2::TokenStream;
use rules::{Inference, Rule};
use syn::{DeriveInput, Expr, Ident, Path, Result};

use crate::hygiene::quote;
use crate::interface::Holder;
use crate::spelling::spelling;

pub fn expand(input: DeriveInput) -> Result<TokenStream> {
    let (op, members) = Declaration::parse(&input)?;
    if members.is_empty() {
        expand_op(&input, &op)
    } else {
        family::expand(&input, &op, &members)
    }
}

fn expand_op(input: &DeriveInput, op: &Declaration) -> Result<TokenStream> {
    op.check(input)?;
    let class = &input.ident;
    let outline = rules::outline(op)?;
    let rules = outline.rules.iter().map(|&rule| Rule::new(op, rule));
    let syntax = match &op.format {
        Some(format) => {
            let table = format::compile(class, op, &outline, format)?;
            quote!(Format(&#table))
        }
        None if let Some(shared) = &op.shared_syntax => {
            quote!(Custom { parse: <#shared>::parse, print: <#shared>::print })
        }
        None if op.has_syntax => {
            let parse =
                quote!(|p| <#class as ::laminir::Syntax>::parse(p).map(::laminir::NewOp::untyped));
            let print = quote!(|p, op| {
                let op = p.body().cast::<#class>(op)?;
                ::laminir::require(::laminir::Syntax::has_custom_form(&op, p.body()))?;
                ::laminir::Syntax::print(&op, p);
                ::core::option::Option::Some(())
            });
            quote!(Custom { parse: #parse, print: #print })
        }
        None => quote!(Generic),
    };
    let inferences = rules::inferences(op, &outline)?;
    let inferred = Inference::choose(
        &inferences,
        |Inference { rules, .. }| quote!(&[#(#rules),*]),
    );

    let fields = field_tables(op);
    let hooks = hooks(class, op);
    let infer = op.infer.iter();
    let docs = crate::keys::docs(&input.attrs);
    let Declaration {
        name,
        traits,
        open_traits,
        parents,
        ..
    } = op;
    let parents = kinds_of(parents);
    let single_block = op
        .terminator
        .as_ref()
        .map(|_| quote!(::laminir::Trait::SingleBlock));
    let terminator = op.terminator.iter();
    let default_dialect = op.default_dialect.iter();

    let implemented = implemented(class, op);
    let interfaces = implemented
        .iter()
        .map(|(view, path)| Holder::Op.implementation(view, path));
    let computes = op.computes.iter().map(spelling);
    let arithmetic = op
        .computes
        .as_ref()
        .map(|expression| arithmetic::expand(class, op, expression))
        .transpose()?;

    let decode = access::decode(op);
    let builders = inferences
        .iter()
        .map(|inference| access::builder(input, op, inference));
    let keys = access::keys_and_parts(class, op, &inferences);

    // For the reference pages.
    let format = op.format.iter();
    let field_docs = field_docs(input, op)?;
    let declared = traits.iter().map(ToString::to_string).chain(
        implemented
            .iter()
            .filter_map(|(_, path)| Some(path.segments.last()?.ident.to_string())),
    );

    Ok(quote! {
        const _: () = {
            use ::laminir::__private as __p;

            static __INFO: __p::OpInfo = __p::OpInfo {
                docs: #docs,
                traits: ::laminir::Traits::of(&[#(::laminir::Trait::#traits,)* #single_block]),
                #fields
                rules: &[#(#rules),*],
                inferred: #inferred,
                parents: #parents,
                #(terminator: ::core::option::Option::Some(<#terminator as ::laminir::OpClass>::kind),)*
                #(default_dialect: ::core::option::Option::Some(#default_dialect),)*
                syntax: __p::SyntaxInfo::#syntax,
                #(format: #format,)*
                #(computes: #computes,)*
                declared: &[#(#declared),*],
                field_docs: &[#(#field_docs),*],
                interfaces: &[#(#interfaces),*],
                #hooks
                #(infer: ::core::option::Option::Some(#infer),)*
                ..__p::OpInfo::named(#name)
            };

            #[automatically_derived]
            impl ::laminir::OpClass for #class {
                #[inline]
                fn kind() -> ::laminir::OpKind {
                    ::laminir::OpKind(&__INFO)
                }
            }

            #[automatically_derived]
            impl ::laminir::OpFamily for #class {
                const KINDS: &'static [::laminir::OpKind] = &[::laminir::OpKind(&__INFO)];

                #[inline]
                fn includes(kind: ::laminir::OpKind) -> bool {
                    kind == <Self as ::laminir::OpClass>::kind()
                }

                #decode
            }

            #(impl #open_traits for #class {})*

            #(#builders)*
            #keys
            #arithmetic
        };
    })
}

/// An expression for a static list of the kinds of some ops and families.
pub fn kinds_of(classes: &[Path]) -> TokenStream {
    if classes.is_empty() {
        return quote!(&[]);
    }
    let lists: Vec<_> = classes
        .iter()
        .map(|class| quote!(<#class as ::laminir::OpFamily>::KINDS))
        .collect();
    quote!(&::laminir::__private::join_kinds::<{ #(#lists.len())+* }>(&[#(#lists),*]))
}

/// The op's own hooks and then its family's, each with the struct that it is written against.
fn all_hooks<'a>(class: &'a Ident, op: &'a Declaration) -> Vec<(&'a Ident, &'a Hooks)> {
    let inherited = op.family.iter().map(|(family, hooks)| (family, hooks));
    [(class, &op.hooks)].into_iter().chain(inherited).collect()
}

/// Each interface of the op, with the struct that implements it.
fn implemented<'a>(class: &'a Ident, op: &'a Declaration) -> Vec<(&'a Ident, Path)> {
    let mut implemented = Vec::new();
    implemented.extend(op.open_traits.iter().map(|path| (class, path.clone())));
    for (view, hooks) in all_hooks(class, op) {
        implemented.extend(hooks.implements.iter().map(|path| (view, path.clone())));
    }
    if op.computes.is_some() {
        implemented.push((class, syn::parse_quote!(::laminir::Arithmetic)));
    }
    implemented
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

fn arity_of(field: &Field) -> TokenStream {
    match field.arity {
        Arity::One => quote!(__p::Arity::One),
        Arity::Optional => quote!(__p::Arity::Optional),
        Arity::Many => quote!(__p::Arity::Many),
    }
}

fn value_field(field: &Field) -> TokenStream {
    let Field { class, effects, .. } = field;
    let arity = arity_of(field);
    let name = field.rust_name();
    let printed_as = field.name.as_ref().map_or(
        quote!(::core::option::Option::None),
        |name| quote!(::core::option::Option::Some(#name)),
    );
    quote!(__p::ValueField::new::<#class>(#name, #arity, &[#(::laminir::EffectKind::#effects),*], #printed_as))
}

fn property_field(field: &Field) -> TokenStream {
    let class = &field.class;
    // The verifier and the printer ask for the default of every op, so it is interned only once.
    let cached = |value| {
        quote!(|| {
            static DEFAULT: ::std::sync::OnceLock<::laminir::Attribute> = ::std::sync::OnceLock::new();
            *DEFAULT.get_or_init(|| <#class as ::laminir::Property>::encode(#value).keep())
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
    let stored = field.bytecode.iter();
    quote! {
        __p::PropertyField::new::<#class>(#name, __p::Presence::#presence)
            #(.stored_as::<#class>(__p::Stored::#stored))*
    }
}

fn field_tables(op: &Declaration) -> TokenStream {
    let operands = op.of(Role::Operand).map(value_field);
    let results = op.of(Role::Output).map(value_field);
    let mut properties: Vec<_> = op.of(Role::Property).map(property_field).collect();
    let mut segments = |role, name: &str| {
        let slot = properties.len() as u8;
        if !op.needs_segments(role) {
            return quote!(::core::option::Option::None);
        }
        properties.push(quote!(__p::PropertyField::new::<[i32]>(#name, __p::Presence::Required)));
        quote!(::core::option::Option::Some(#slot))
    };
    let operand_segments = segments(Role::Operand, "operandSegmentSizes");
    let result_segments = segments(Role::Output, "resultSegmentSizes");
    let regions = op
        .of(Role::Region)
        .map(|field @ Field { needs_block, .. }| {
            let name = field.rust_name();
            let arity = arity_of(field);
            quote!(__p::RegionField { name: #name, arity: #arity, needs_block: #needs_block })
        });
    let successors = op.of(Role::Successor).map(|field| {
        let name = field.rust_name();
        let arity = arity_of(field);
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
///
/// A member of a family is verified by the family's hook and then by its own, and folded by its own
/// and then by the family's. Of the other hooks, its own takes the place of the family's.
fn hooks(class: &Ident, op: &Declaration) -> TokenStream {
    let all = all_hooks(class, op);
    let mut fields = TokenStream::new();
    let mut add = |field: TokenStream, which: fn(&Hooks) -> &Option<Expr>, wrap: WrapHooks| {
        let (views, hooks): (Vec<&Ident>, Vec<&Expr>) = all
            .iter()
            .filter_map(|&(view, hooks)| Some((view, which(hooks).as_ref()?)))
            .unzip();
        match views[..] {
            [] => {}
            // What only the family declares is compiled once, and not for each member.
            [family] if family != class => fields.extend(quote!(#field: #family::__HOOKS.#field,)),
            _ => {
                let closure = wrap(&views, &hooks);
                fields.extend(quote!(#field: ::core::option::Option::Some(#closure),));
            }
        }
    };
    add(quote!(verify), |it| &it.verify, wrap_verify);
    add(quote!(fold), |it| &it.fold, wrap_fold);
    add(quote!(names), |it| &it.names, wrap_names);
    add(quote!(argument_names), |it| &it.argument_names, wrap_names);
    add(quote!(effects), |it| &it.effects, wrap_effects);
    add(
        quote!(speculatable),
        |it| &it.speculatable,
        wrap_speculatable,
    );
    fields
}

/// Makes the closure for an op's table, from its own hook and then its family's, and the struct that
/// each is written against.
type WrapHooks = fn(&[&Ident], &[&Expr]) -> TokenStream;

fn wrap_verify(views: &[&Ident], hooks: &[&Expr]) -> TokenStream {
    let views = views.iter().rev();
    let hooks = hooks.iter().rev();
    quote!(|v| {
        #(
            let hook: fn(&::laminir::View<#views>, &::laminir::Verifier) -> ::laminir::Result = #hooks;
            hook(&v.cast(v.op()).expect("the op fits its declaration"), v)?;
        )*
        ::core::result::Result::Ok(())
    })
}

fn wrap_fold(views: &[&Ident], hooks: &[&Expr]) -> TokenStream {
    quote!(|f, op| {
        #(
            let hook: fn(&::laminir::View<#views>, &::laminir::Folder) -> ::core::option::Option<_> = #hooks;
            if let ::core::option::Option::Some(folds) = hook(&f.cast(op)?, f) {
                return ::core::option::Option::Some(::laminir::Folds::from(folds));
            }
        )*
        ::core::option::Option::None
    })
}

fn wrap_names(views: &[&Ident], hooks: &[&Expr]) -> TokenStream {
    let view = views[0];
    let hook = hooks[0];
    quote!(|namer, op| {
        let hook: fn(&::laminir::View<#view>, &mut ::laminir::ResultNamer) = #hook;
        if let ::core::option::Option::Some(op) = namer.body().cast(op) {
            hook(&op, namer);
        }
    })
}

fn wrap_effects(views: &[&Ident], hooks: &[&Expr]) -> TokenStream {
    let view = views[0];
    let hook = hooks[0];
    quote!(|body, op| {
        let hook: fn(&::laminir::View<#view>, &::laminir::Body) -> ::std::vec::Vec<::laminir::Effect> = #hook;
        ::core::option::Option::Some(hook(&body.cast(op)?, body))
    })
}

fn wrap_speculatable(views: &[&Ident], hooks: &[&Expr]) -> TokenStream {
    let view = views[0];
    let hook = hooks[0];
    quote!(|body, op| {
        let hook: fn(&::laminir::View<#view>, &::laminir::Body) -> bool = #hook;
        body.cast(op).is_some_and(|op| hook(&op, body))
    })
}
