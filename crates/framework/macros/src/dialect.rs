//! `#[derive(Dialect)]`.

use proc_macro2::TokenStream;
use syn::{Data, DeriveInput, Error, Expr, LitStr, Path, Result};

use crate::hygiene::quote;
use crate::interface::Holder;
use crate::keys::{docs, extend, for_each_key, set};

pub fn expand(input: DeriveInput) -> Result<TokenStream> {
    if !matches!(&input.data, Data::Struct(data) if data.fields.is_empty()) {
        return Err(Error::new(input.ident.span(), "a dialect is a unit struct"));
    }
    const LISTS: [&str; 8] = [
        "ops",
        "types",
        "attributes",
        "requires",
        "folds",
        "patterns",
        "passes",
        "implements",
    ];
    let mut name = None::<LitStr>;
    let mut constant = None::<Expr>;
    let mut setup = Vec::<Expr>::new();
    let mut lowering = None::<Path>;
    let mut lists: [Vec<Path>; 8] = Default::default();
    for_each_key(
        &input.attrs,
        "dialect",
        &[&["name", "constant", "lowering", "setup"], &LISTS[..]].concat(),
        |key, meta| match LISTS.iter().position(|list| *list == key) {
            Some(list) => extend(&mut lists[list], &meta),
            None if key == "name" => set(&mut name, &meta),
            None if key == "constant" => set(&mut constant, &meta),
            None if key == "lowering" => set(&mut lowering, &meta),
            None => meta.value()?.parse().map(|step| setup.push(step)),
        },
    )?;
    let name = name.ok_or_else(|| {
        Error::new(
            input.ident.span(),
            r#"a dialect needs `#[dialect(name = "...")]`"#,
        )
    })?;
    let class = &input.ident;
    let docs = docs(&input.attrs);
    let setup = setup.iter();
    let lowering = lowering.iter();
    let [
        ops,
        types,
        attributes,
        requires,
        folds,
        patterns,
        passes,
        implements,
    ] = lists;
    let ops = crate::op::kinds_of(&ops);
    let constant = constant.map_or(quote!(None), |constant| quote!(Some(#constant)));
    let implementor = Holder::Dialect.implementor(class, quote!(Dialect(#name)));
    Ok(quote! {
        #implementor

        #[automatically_derived]
        impl ::laminir::__private::DialectClass for #class {
            const VALUE: &'static Self = &Self {};
        }

        #[automatically_derived]
        impl ::laminir::Dialect for #class {
            fn info(&self) -> &'static ::laminir::__private::DialectInfo {
                use ::laminir::__private as __p;
                static INFO: __p::DialectInfo = __p::DialectInfo {
                    name: #name,
                    docs: #docs,
                    ops: #ops,
                    types: &[#(<#types as __p::DeclaredEntity<::laminir::Type>>::info),*],
                    attributes: &[#(<#attributes as __p::DeclaredEntity<::laminir::Attribute>>::info),*],
                    constant: #constant,
                    setup: |context| {
                        let context = context
                            #(.dialect(#requires))*
                            #(.attach::<#class, dyn #implements>())*
                            #(.provide(::laminir::Canonicalization(&#patterns)))*
                            #(.provide(__p::DialectSet(#name, &#folds)))*
                            #(.provide(__p::DialectSet(#name, &#patterns)))*
                            #(.provide(::laminir::PassInfo::of::<#passes>()))*
                            #(.provide(::laminir::Lowering::of_dialect::<#lowering>(#name)))*;
                        #(
                            const _: () = assert!(
                                #folds.has_only_identities(),
                                "`folds` takes only rules that have no Rust in them and build no op",
                            );
                            let context = __p::fold_with(context, &#folds);
                        )*
                        #(
                            let setup: fn(::laminir::ContextBuilder) -> _ = #setup;
                            let context = setup(context);
                        )*
                        context
                    },
                };
                &INFO
            }
        }
    })
}
