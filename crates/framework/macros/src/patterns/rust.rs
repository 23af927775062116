//! The Rust part of a rule: its left side bound with types, its `if`, and its right side as code.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Expr, Ident, Result};

use super::expression::mentions;
use super::left::Left;
use super::right::Build;
use super::{Rule, is_op};
use crate::hygiene::quote;
use crate::spelling::spelling;

/// The one variable that the author's code shares with the generated code.
pub fn rewriter() -> Ident {
    Ident::new("rw", Span::call_site())
}

/// A statement that records why the rule fails at step `step` of its Rust part.
pub fn miss(step: usize, reason: &str) -> TokenStream {
    let rw = rewriter();
    quote!(__p::miss(#rw, #step, #reason);)
}

/// An expression for the `rule::RustPart` of `rule`.
pub fn rust_part(rule: &Rule, left: &Left, is_right_data: bool) -> Result<TokenStream> {
    let rw = rewriter();
    let mut right = RightSide {
        left,
        is_data: is_right_data,
        arguments: Vec::new(),
        builds: Vec::new(),
    };
    let replacement = right.replacement(&rule.right)?;
    let RightSide {
        arguments, builds, ..
    } = right;

    let steps = left.bindings.len();
    let abandoned = format!("its right side, `{}`, gives up", spelling(&rule.right));
    let abandoned = miss(steps + 1, &abandoned);
    let mut body = quote! {
        if !rewrites {
            return ::core::option::Option::Some(true);
        }
        #abandoned
        #(#arguments)*
        #(#builds)*
        let replacement = #replacement;
        #rw.replace(root, replacement).map(|()| true)
    };
    if let Some(guard) = &rule.rust_guard {
        let unmet = miss(
            steps,
            &format!("the condition `{}` is false", spelling(guard)),
        );
        body = quote!(if #guard { #body } else { #unmet ::core::option::Option::Some(false) });
    }
    let bindings = &left.bindings;
    let mentioned = rule.data_guard.iter().map(|guard| mentions(guard, left));
    Ok(quote! {
        |found, #rw, rewrites| {
            let root = __p::root(found);
            #(#bindings)*
            #(#mentioned)*
            #body
        }
    })
}

struct RightSide<'a> {
    left: &'a Left,
    is_data: bool,
    /// Evaluated before anything is built, so that a `?` among them leaves the IR as it was.
    arguments: Vec<TokenStream>,
    builds: Vec<TokenStream>,
}

impl RightSide<'_> {
    fn replacement(&mut self, expr: &Expr) -> Result<TokenStream> {
        match expr {
            // Data can mix values and constants in a list, which Rust cannot. So each is checked
            // alone.
            Expr::Array(array) if self.is_data && !array.elems.iter().all(is_plain) => {
                for element in array
                    .elems
                    .iter()
                    .filter(|it| !matches!(it, Expr::Infer(_)))
                {
                    let element = self.replacement(element)?;
                    self.builds.push(quote!(let _ = #element;));
                }
                Ok(quote!(__p::computed::<::laminir::Value>()))
            }
            Expr::Const(_) if self.is_data => {
                let mentioned = mentions(expr, self.left);
                Ok(quote!({ #mentioned __p::computed::<::laminir::Attribute>() }))
            }
            _ => self.code(expr),
        }
    }

    /// The `NewOp` that `expr` describes, or else what it is in Rust.
    fn code(&mut self, expr: &Expr) -> Result<TokenStream> {
        let rw = rewriter();
        Ok(match expr {
            Expr::Call(call) if is_build(expr) => {
                let class = &call.func;
                let arguments = self.all_arguments(call.args.iter())?;
                quote_spanned!(call.span()=> #class::new(#(#arguments),*))
            }
            Expr::MethodCall(call) if is_build(expr) => {
                let receiver = self.code(&call.receiver)?;
                let method = &call.method;
                let arguments = self.all_arguments(call.args.iter())?;
                quote!(#receiver.#method(#(#arguments),*))
            }
            Expr::Field(access) if let Some(build) = Build::of(&access.base) => {
                let class = build.class;
                let member = &access.member;
                let new = self.code(&access.base)?;
                quote!({ let op = #rw.build(#new); #rw.cast::<#class>(op)?.into_fields().#member })
            }
            Expr::Reference(reference) if self.is_data && !is_plain(expr) => {
                let inner = self.code(&reference.expr)?;
                quote!(&#inner)
            }
            Expr::Array(array) if self.is_data && !is_plain(expr) => {
                let elements = self.all_arguments(array.elems.iter())?;
                quote!([#(#elements),*])
            }
            Expr::Infer(_) => quote!(#rw.type_of(#rw.results(root)[0])),
            Expr::Const(_) if self.is_data => {
                let mentioned = mentions(expr, self.left);
                quote!({ #mentioned __p::computed() })
            }
            Expr::Const(_) if !mentions(expr, self.left).is_empty() => {
                return Err(Error::new_spanned(
                    expr,
                    "this right side has Rust in it, so its constants must be computed in Rust too",
                ));
            }
            _ => expr.into_token_stream(),
        })
    }

    fn all_arguments<'e>(&mut self, all: impl Iterator<Item = &'e Expr>) -> Result<Vec<Ident>> {
        all.map(|argument| self.argument(argument)).collect()
    }

    fn argument(&mut self, expr: &Expr) -> Result<Ident> {
        let rw = rewriter();
        let value = self.code(expr)?;
        let count = self.arguments.len() + self.builds.len();
        let name = format_ident!("__argument{count}", span = Span::mixed_site());
        if is_build(expr) {
            self.builds
                .push(quote!(let #name = #value; let #name = #rw.value(#name);));
        } else if is_plain(expr) {
            self.arguments.push(quote!(let #name = #value;));
        } else {
            self.builds.push(quote!(let #name = #value;));
        }
        Ok(name)
    }
}

fn is_build(expr: &Expr) -> bool {
    match expr {
        Expr::Call(call) => matches!(&*call.func, Expr::Path(function) if is_op(&function.path)),
        Expr::MethodCall(call) => is_build(&call.receiver),
        _ => false,
    }
}

/// Whether `expr` neither builds an op, nor computes a constant, nor leaves out a result.
fn is_plain(expr: &Expr) -> bool {
    match expr {
        Expr::Const(_) | Expr::Infer(_) => false,
        Expr::Reference(reference) => is_plain(&reference.expr),
        Expr::Array(array) => array.elems.iter().all(is_plain),
        Expr::Field(access) => !is_build(&access.base),
        _ => !is_build(expr),
    }
}
