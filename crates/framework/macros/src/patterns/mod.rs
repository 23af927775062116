//! `patterns!`: each rule becomes a function that makes its data, a `laminir::rule::Rule`.
//!
//! Whatever of a rule cannot be data becomes one more function, its Rust part. That is written for
//! every rule, even where it never runs, so that the compiler checks the rule's names and types.

mod data;
mod expression;
mod left;
mod right;
mod rust;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, ExprPath, Ident, Pat, Path, Result, Token, Visibility};

use crate::hygiene::quote;
use crate::keys::docs;
use crate::spelling::spelling;
use crate::suggest::unknown;

pub struct Set(pub TokenStream);

impl Parse for Set {
    fn parse(input: ParseStream) -> Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let vis: Visibility = input.parse()?;
        let name: Ident = input.parse()?;
        let mut patterns = Vec::new();
        let mut includes = Vec::<Path>::new();
        let mut names = Vec::new();
        while input.parse::<Token![;]>().map(|_| !input.is_empty())? {
            if input.parse::<Option<Token![..]>>()?.is_some() {
                includes.push(input.parse()?);
            } else {
                patterns.push(pattern(input, &mut names)?);
            }
        }
        let text = name.to_string();
        Ok(Self(quote! {
            #(#attributes)*
            #vis static #name: ::laminir::PatternSet = {
                use ::laminir::__private as __p;
                #[allow(unused_imports)]
                use ::laminir::rule as __r;
                ::laminir::PatternSet::declared(#text, &[#(#patterns),*], &[#(&#includes),*])
            };
        }))
    }
}

fn pattern(input: ParseStream, names: &mut Vec<String>) -> Result<TokenStream> {
    let attributes = input.call(Attribute::parse_outer)?;
    let mut benefit = quote!(1);
    for attribute in attributes
        .iter()
        .filter(|attribute| !attribute.path().is_ident("doc"))
    {
        let key = attribute.path().require_ident()?;
        if key != "benefit" {
            return Err(unknown(
                key.span(),
                "attribute",
                &key.to_string(),
                &["benefit"],
            ));
        }
        benefit = attribute.parse_args::<Expr>()?.into_token_stream();
    }
    let path: ExprPath = input.parse()?;
    let last = path.path.segments.last().expect("a path has a segment");
    let name = last
        .to_token_stream()
        .to_string()
        .replace(' ', "")
        .replace("::<", "<");
    if names.contains(&name) {
        return Err(Error::new(
            path.span(),
            format!("this set already has a pattern called `{name}`"),
        ));
    }
    names.push(name.clone());
    let docs = docs(&attributes);
    let (text, root, definition) = if input.parse::<Option<Token![:]>>()?.is_some() {
        let rule: Rule = input.parse()?;
        let root = rule.root()?;
        let root = quote!(<::laminir::View<#root> as ::laminir::Root>::ANCHOR);
        (rule.text(), root, data::definition(&rule)?)
    } else {
        let root = quote_spanned!(path.span()=> __p::root_of(#path));
        let apply = quote_spanned!(path.span()=> |__op, __rw| __p::call(#path, __op, __rw));
        (
            String::new(),
            root,
            quote!(__p::Definition::Function(#apply)),
        )
    };
    Ok(quote! {
        __p::DeclaredPattern {
            name: #name,
            docs: #docs,
            text: #text,
            benefit: #benefit,
            root: #root,
            definition: #definition,
        }
    })
}

/// `left where data_guard if rust_guard => right`
struct Rule {
    left: Pat,
    data_guard: Option<Expr>,
    rust_guard: Option<Expr>,
    right: Expr,
}

impl Parse for Rule {
    fn parse(input: ParseStream) -> Result<Self> {
        let left = Pat::parse_single(input)?;
        let where_token: Option<Token![where]> = input.parse()?;
        let data_guard = where_token.map(|_| input.parse()).transpose()?;
        let if_token: Option<Token![if]> = input.parse()?;
        let rust_guard = if_token.map(|_| input.parse()).transpose()?;
        input.parse::<Token![=>]>()?;
        Ok(Self {
            left,
            data_guard,
            rust_guard,
            right: input.parse()?,
        })
    }
}

impl Rule {
    fn root(&self) -> Result<&Path> {
        left::op_path(&self.left).ok_or_else(|| {
            Error::new(
                self.left.span(),
                "a rule starts with an op, as in `Add(x, y)`",
            )
        })
    }

    fn text(&self) -> String {
        let mut text = spelling(&self.left);
        for (keyword, guard) in [("where", &self.data_guard), ("if", &self.rust_guard)] {
            if let Some(guard) = guard {
                text += &format!(" {keyword} {}", spelling(guard));
            }
        }
        format!("{text} => {}", spelling(&self.right))
    }
}

/// In a rule, a capitalized name with arguments is an op.
fn is_op(path: &Path) -> bool {
    path.segments.last().is_some_and(|last| {
        last.ident != "Some" && last.ident.to_string().starts_with(char::is_uppercase)
    })
}

/// Whether `name` is spelt as a case of an enumeration, and not as a variable or a constant.
fn is_case(name: &Ident) -> bool {
    let name = name.to_string();
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}

#[cfg(test)]
mod tests {
    #[test]
    fn wrong_sets_are_refused_on_the_wrong_token() {
        let cases = [
            (
                "S; twice; other; twice;",
                "already has a pattern called `twice`",
                "twice",
            ),
            ("S; #[benfit(2)] f;", "did you mean `benefit`?", "benfit"),
            ("S; r: A(x) where y == 0 => x;", "does not bind `y`", "y"),
            ("S; r: A(x) where x.f() => x;", "after `if`", "x.f()"),
            (
                "S; r: A(x) => B(f(x), const { x + 1 });",
                "has Rust in it",
                "const { x + 1 }",
            ),
            ("S; r: x => x;", "a rule starts with an op", "x"),
        ];
        for (source, message, token) in cases {
            let error = syn::parse_str::<super::Set>(source).err().expect(source);
            assert!(error.to_string().contains(message), "{source}: {error}");
            assert_eq!(error.span().source_text().unwrap(), token);
        }
    }
}
