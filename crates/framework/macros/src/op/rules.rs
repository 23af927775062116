//! How the types of an op's fields follow from each other.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Expr, Result};

use super::declaration::{Arity, Declaration, Field, Role};
use super::variables::{is_bound, is_exact};
use crate::hygiene::quote;

#[derive(Clone, Copy)]
pub struct Rule<'a> {
    pub target: &'a Field,
    /// `None` where the target's constraint admits one type only.
    pub source: Option<&'a Field>,
    pub transform: Option<&'a Expr>,
}

impl ToTokens for Rule<'_> {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let target = self.target.index;
        let source = match self.source {
            Some(Field {
                role: Role::Property,
                index,
                ..
            }) => quote!(Property(#index)),
            Some(Field { index, .. }) => quote!(Field(#index)),
            None => quote!(Exact),
        };
        let transform = match self.transform {
            Some(function) => {
                quote_spanned!(function.span()=> Some(|__ty| __p::Types::from(#function(__ty))))
            }
            None => quote!(None),
        };
        tokens.extend(quote!(__p::TypeRule { target: #target, source: __p::TypeSource::#source, transform: #transform }));
    }
}

/// The rules that the declaration states, by traits and by `ty = ...`.
pub fn declared(op: &Declaration) -> Result<Vec<Rule<'_>>> {
    let alike: Vec<&Field> = match (op.marker("SameType"), op.marker("SameOperandType")) {
        (Some(_), _) => op.values().collect(),
        (None, Some(_)) => op.of(Role::Operand).collect(),
        (None, None) => Vec::new(),
    };
    let source = alike
        .iter()
        .copied()
        .min_by_key(|field| (field.role == Role::Output, field.arity != Arity::One));
    let is_checked = |field: &&Field| {
        field.arity == Arity::Many || source.is_some_and(|source| source.index != field.index)
    };
    let mut rules: Vec<Rule> = alike
        .into_iter()
        .filter(is_checked)
        .map(|target| Rule {
            target,
            source,
            transform: None,
        })
        .collect();
    for target in op.values() {
        let (transform, source) = match &target.ty {
            None => continue,
            Some(Expr::Call(call)) if call.args.len() == 1 => (Some(&*call.func), &call.args[0]),
            Some(source) => (None, source),
        };
        let name = if let Expr::Path(path) = source {
            path.path.get_ident()
        } else {
            None
        };
        let name = name.ok_or_else(|| {
            Error::new(
                source.span(),
                "expected a field, or a function of one: `element(memref)`",
            )
        })?;
        let source = op.field(&syn::ext::IdentExt::unraw(name).to_string(), name.span())?;
        if matches!(source.role, Role::Region | Role::Successor) || source.ident == target.ident {
            return Err(Error::new(
                name.span(),
                "a type comes from another operand, result or property",
            ));
        }
        rules.push(Rule {
            target,
            source: Some(source),
            transform,
        });
    }
    Ok(rules)
}

/// The order in which a parser works out the types of all the fields but those that are `written`.
pub fn steps<'a>(op: &'a Declaration, rules: &[Rule<'a>], written: &[u8]) -> Result<Vec<Rule<'a>>> {
    let mut steps: Vec<Rule> = Vec::new();
    loop {
        let is_known = |field: &Field| {
            field.role == Role::Property
                || written.contains(&field.index)
                || steps.iter().any(|step| step.target.index == field.index)
        };
        let forward = rules
            .iter()
            .copied()
            .find(|rule| rule.source.is_some_and(is_known) && !is_known(rule.target));
        let backward = || {
            let is_reversible = |rule: &&Rule| {
                rule.transform.is_none() && rule.target.arity == Arity::One && is_known(rule.target)
            };
            let rule = rules
                .iter()
                .filter(is_reversible)
                .find(|rule| rule.source.is_some_and(|source| !is_known(source)))?;
            Some(Rule {
                target: rule.source?,
                source: Some(rule.target),
                transform: None,
            })
        };
        let exact = || {
            let open = op.values().filter(|field| {
                !is_known(field) && (field.role == Role::Operand || op.infer.is_none())
            });
            let has_rule =
                |field: &Field| rules.iter().any(|rule| rule.target.index == field.index);
            let target =
                open.min_by_key(|field| (!is_bound(op, field, is_known), has_rule(field)))?;
            Some(Rule {
                target,
                source: None,
                transform: None,
            })
        };
        let Some(step) = forward.or_else(backward).or_else(exact) else {
            return Ok(steps);
        };
        if step.target.role == Role::Output
            && step.target.arity != Arity::One
            && step.transform.is_none()
        {
            let name = step.target.rust_name();
            return Err(Error::new(
                step.target.ident.span(),
                format!("the format needs `type(${name})`, to know how many there are"),
            ));
        }
        if step.source.is_none() && !is_bound(op, step.target, is_known) {
            let name = step.target.rust_name();
            return Err(Error::new(
                step.target.ident.span(),
                format!("the format needs `type(${name})`: nothing else binds its variables"),
            ));
        }
        steps.push(step);
    }
}

/// The results whose types `new` does not ask for.
pub fn inferred<'a>(op: &'a Declaration, rules: &[Rule<'a>], steps: &[Rule<'a>]) -> Vec<Rule<'a>> {
    let is_given = |field: &Field| field.role != Role::Output;
    let rule_for = |target: &'a Field| {
        let is_usable = |rule: &&Rule| match rule.source {
            Some(source) => {
                source.role != Role::Output
                    && (target.arity == Arity::One || rule.transform.is_some())
            }
            None => is_bound(op, target, is_given),
        };
        let is_exact =
            target.arity == Arity::One && is_exact(&target.class) && is_bound(op, target, is_given);
        let stated = rules
            .iter()
            .chain(steps)
            .filter(|rule| rule.target.index == target.index)
            .find(is_usable);
        stated.copied().or(is_exact.then_some(Rule {
            target,
            source: None,
            transform: None,
        }))
    };
    op.of(Role::Output)
        .filter(|_| op.infer.is_none() && !op.needs_segments(Role::Output))
        .filter_map(rule_for)
        .collect()
}
