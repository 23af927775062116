//! `#[derive(Dialect)]`.

use proc_macro2::TokenStream;
use syn::{Data, DeriveInput, Error, Expr, Ident, LitStr, Path, Result};

use crate::hygiene::quote;
use crate::interface::Holder;
use crate::keys::{docs, extend, for_each_key, set};

const KEYS: [&str; 12] = [
    "name",
    "constant",
    "lowering",
    "setup",
    "ops",
    "types",
    "attributes",
    "requires",
    "folds",
    "patterns",
    "passes",
    "implements",
];

#[derive(Default)]
struct Declaration {
    name: Option<LitStr>,
    constant: Option<Expr>,
    lowering: Option<Path>,
    setup: Vec<Expr>,
    ops: Vec<Path>,
    types: Vec<Path>,
    attributes: Vec<Path>,
    requires: Vec<Path>,
    folds: Vec<Path>,
    patterns: Vec<Path>,
    passes: Vec<Path>,
    implements: Vec<Path>,
}

impl Declaration {
    fn read(input: &DeriveInput) -> Result<Self> {
        let mut dialect = Self::default();
        for_each_key(&input.attrs, "dialect", &KEYS, |key, meta| match key {
            "name" => set(&mut dialect.name, &meta),
            "constant" => set(&mut dialect.constant, &meta),
            "lowering" => set(&mut dialect.lowering, &meta),
            "setup" => meta.value()?.parse().map(|step| dialect.setup.push(step)),
            "ops" => extend(&mut dialect.ops, &meta),
            "types" => extend(&mut dialect.types, &meta),
            "attributes" => extend(&mut dialect.attributes, &meta),
            "requires" => extend(&mut dialect.requires, &meta),
            "folds" => extend(&mut dialect.folds, &meta),
            "patterns" => extend(&mut dialect.patterns, &meta),
            "passes" => extend(&mut dialect.passes, &meta),
            _ => extend(&mut dialect.implements, &meta),
        })?;
        Ok(dialect)
    }

    /// A closure that gives a context all but the dialect's ops, types and attributes.
    fn registration(&self, class: &Ident, name: &LitStr) -> TokenStream {
        let Self {
            requires,
            implements,
            folds,
            patterns,
            passes,
            setup,
            ..
        } = self;
        let lowering = self.lowering.iter();
        quote! {
            |context| {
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
            }
        }
    }
}

pub fn expand(input: DeriveInput) -> Result<TokenStream> {
    let class = &input.ident;
    if !matches!(&input.data, Data::Struct(data) if data.fields.is_empty()) {
        return Err(Error::new(class.span(), "a dialect is a unit struct"));
    }
    let dialect = Declaration::read(&input)?;
    let Some(name) = &dialect.name else {
        let message = r#"a dialect needs `#[dialect(name = "...")]`"#;
        return Err(Error::new(class.span(), message));
    };

    let docs = docs(&input.attrs);
    let ops = crate::op::kinds_of(&dialect.ops);
    let types = &dialect.types;
    let attributes = &dialect.attributes;
    let constant = match &dialect.constant {
        Some(constant) => quote!(::core::option::Option::Some(#constant)),
        None => quote!(::core::option::Option::None),
    };
    let registration = dialect.registration(class, name);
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
                static __INFO: __p::DialectInfo = __p::DialectInfo {
                    name: #name,
                    docs: #docs,
                    ops: #ops,
                    types: &[#(<#types as __p::DeclaredEntity<::laminir::Type>>::info),*],
                    attributes: &[#(<#attributes as __p::DeclaredEntity<::laminir::Attribute>>::info),*],
                    constant: #constant,
                    setup: #registration,
                };
                &__INFO
            }
        }
    })
}
