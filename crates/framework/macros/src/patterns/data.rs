//! Puts the sides and guards of a rule together.

use proc_macro2::TokenStream;
use syn::{Expr, Result};

use super::expression::{self, is_data_guard};
use super::left::Left;
use super::right::{self, Right};
use super::{Rule, rust};
use crate::hygiene::quote;
use crate::spelling::spelling;

/// An expression for the `Definition` of `rule`.
pub fn definition(rule: &Rule) -> Result<TokenStream> {
    let mut left = Left::default();
    let root = left.op(&rule.left);

    let (plain_guard, rust_guard) = match &rule.rust_guard {
        Some(guard) if is_data_guard(guard, &left) => (Some(guard), None),
        other => (None, other.as_ref()),
    };
    let mut guards = Vec::new();
    for guard in rule
        .data_guard
        .iter()
        .chain(plain_guard)
        .flat_map(conjuncts)
    {
        let condition = expression::data(guard, &left)?;
        let reason = format!("the condition `{}` is false", spelling(guard));
        guards.push(quote!(__r::Guard::Require(#condition, #reason)));
    }
    let has_rust_tests = left.has_rust || rust_guard.is_some();

    let is_right_data = right::is_data(&rule.right, &left);
    let rust_part = rust::rust_part(rule, &left, is_right_data)?;
    let (steps, copies) = if is_right_data {
        let right = Right::new(&rule.right, &mut left)?;
        (right.steps, right.copies)
    } else {
        (Vec::new(), Vec::new())
    };
    let is_identity = steps.len() == 1 && !has_rust_tests;

    let names = left.variables.iter().map(|variable| match &variable.name {
        Some(name) => name.to_string(),
        None => String::new(),
    });
    Ok(quote! {
        __p::Definition::Rule {
            is_identity: #is_identity,
            make: || {
                let rust: __r::RustPart = #rust_part;
                let is_right_data = #is_right_data #(&& #copies)*;
                __r::Rule {
                    variables: ::std::vec![#(#names),*],
                    root: #root,
                    users: ::std::vec::Vec::new(),
                    guards: ::std::vec![#(#guards),*],
                    rust: if #has_rust_tests || !is_right_data { ::core::option::Option::Some(rust) } else { ::core::option::Option::None },
                    steps: if is_right_data { ::std::vec![#(#steps),*] } else { ::std::vec::Vec::new() },
                    is_verified: false,
                }
            },
        }
    })
}

/// The parts of `a && b && c`, so that a miss can name the one that fails.
fn conjuncts(guard: &Expr) -> Vec<&Expr> {
    match guard {
        Expr::Binary(binary) if matches!(binary.op, syn::BinOp::And(_)) => {
            [conjuncts(&binary.left), conjuncts(&binary.right)].concat()
        }
        _ => vec![guard],
    }
}
