//! How the types of an op's fields follow from each other.

use laminir_format::{Outline, TypeRule};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, Expr, Result, Type};

use super::declaration::Declaration;
use super::field::{Field, Role};
use super::variables::{has_variables, is_exact, variables};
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
                quote_spanned!(function.span()=> ::core::option::Option::Some(|__ty| __p::Types::from(#function(__ty))))
            }
            None => quote!(::core::option::Option::None),
        };
        tokens.extend(quote!(__p::TypeRule { target: #target, source: __p::TypeSource::#source, transform: #transform }));
    }
}

impl<'a> Rule<'a> {
    pub fn new(op: &'a Declaration, rule: TypeRule) -> Self {
        let target = &op.fields[rule.target];
        let stated = target.ty.as_ref().filter(|_| rule.is_transformed);
        Self {
            target,
            source: rule.source.map(|source| &op.fields[source]),
            transform: stated.and_then(|expression| split(expression).0),
        }
    }
}

/// The fields of `op`, with the rules that it states by traits and by `ty = ...`.
pub fn outline(op: &Declaration) -> Result<Outline> {
    let describe = |(position, field): (usize, &Field)| laminir_format::Field {
        name: field.rust_name(),
        role: field.role,
        arity: field.arity,
        position,
        index: field.index,
        is_flag: field.is_flag,
        is_omissible: field.is_omissible(),
        variables: variables(&field.class, true),
        bound_variables: variables(&field.class, false),
    };
    let mut outline = Outline {
        fields: op.fields.iter().enumerate().map(describe).collect(),
        rules: Vec::new(),
        infers_results: op.infer.is_some(),
    };

    outline.rules = outline.rules_of_traits(|name| op.marker(name).is_some());
    for target in op.values() {
        if let Some(expression) = &target.ty {
            outline.rules.push(from_key(op, target, expression)?);
        }
    }
    Ok(outline)
}

/// The function in `ty = expression`, if it has one, and what that is applied to.
fn split(expression: &Expr) -> (Option<&Expr>, &Expr) {
    match expression {
        Expr::Call(call) if call.args.len() == 1 => (Some(&*call.func), &call.args[0]),
        source => (None, source),
    }
}

/// The rule of `ty = expression` on `target`.
fn from_key(op: &Declaration, target: &Field, expression: &Expr) -> Result<TypeRule> {
    let (transform, source) = split(expression);
    let name = match source {
        Expr::Path(path) if let Some(name) = path.path.get_ident() => name,
        _ => {
            let message = "expected a field, or a function of one: `element(memref)`";
            return Err(Error::new(source.span(), message));
        }
    };

    let source = op.field(&name.unraw().to_string(), name.span())?;
    if matches!(source.role, Role::Region | Role::Successor) || source.ident == target.ident {
        let message = "a type comes from another operand, result or property";
        return Err(Error::new(name.span(), message));
    }
    Ok(TypeRule {
        target: target.position,
        source: Some(source.position),
        is_transformed: transform.is_some(),
    })
}

/// The results whose types `new` does not ask for. The derive cannot see whether a constraint such as
/// `Token` has one member, so it prepares for both answers, and the compiler picks.
pub struct Inference<'a> {
    /// Of each constraint whose spelling does not tell whether it has one member: whether it has.
    pub assumed: Vec<(&'a Type, bool)>,
    pub rules: Vec<Rule<'a>>,
}

impl Inference<'_> {
    /// A constant expression for each assumption: whether the constraint does have one member.
    pub fn facts(&self) -> impl Iterator<Item = TokenStream> {
        self.assumed.iter().map(|&(class, _)| {
            let constraint = quote!(<#class as ::laminir::TypeConstraint>);
            // Variables that the spelling does not show may be unbound.
            let is_bound = (!has_variables(class)).then(|| quote!(&& !#constraint::HAS_VARIABLES));
            quote!(#constraint::IS_EXACT #is_bound)
        })
    }

    /// An expression for the list that `value` gives for the one of `all` whose assumptions hold.
    pub fn choose(all: &[Self], value: impl Fn(&Self) -> TokenStream) -> TokenStream {
        let facts = match all {
            // A family has no builder.
            [] => return quote!(&[]),
            [only] => return value(only),
            [first, ..] => first.facts(),
        };
        let arms = all.iter().map(|inference| {
            let assumed = inference.assumed.iter().map(|(_, is_exact)| is_exact);
            let value = value(inference);
            quote!([#(#assumed),*] => #value)
        });
        quote!(match [#(#facts),*] { #(#arms,)* })
    }
}

/// Each further one doubles the number of builders.
const MOST_OPEN_CONSTRAINTS: usize = 6;

/// One [`Inference`] for each way that the op's constraints can turn out. None depends on its format.
pub fn inferences<'a>(op: &'a Declaration, outline: &Outline) -> Result<Vec<Inference<'a>>> {
    let can_infer = op.infer.is_none() && !op.needs_segments(Role::Output);
    let results: Vec<&Field> = op.of(Role::Output).filter(|_| can_infer).collect();
    let stated = |target: &Field| outline.rule_for_builder(target.position);
    let can_be_exact = |target: &Field| outline.can_be_exact(target.position);

    let mut open: Vec<&Type> = Vec::new();
    for &result in &results {
        let is_open =
            stated(result).is_none() && can_be_exact(result) && is_exact(&result.class).is_none();
        if is_open
            && !open
                .iter()
                .any(|class| is_spelt_alike(class, &result.class))
        {
            open.push(&result.class);
        }
    }
    if let Some(class) = open.get(MOST_OPEN_CONSTRAINTS) {
        let message =
            "the results have too many constraints of their own: give their types with `infer = f`";
        return Err(Error::new(class.span(), message));
    }

    let inference = |case: usize| {
        let assumed: Vec<_> = (open.iter().enumerate())
            .map(|(position, &class)| (class, case >> position & 1 == 1))
            .collect();
        let rule_for = |&target: &&'a Field| {
            let is_assumed = |&(class, is_exact): &(&Type, bool)| {
                is_exact && is_spelt_alike(class, &target.class)
            };
            let has_one_type =
                is_exact(&target.class).unwrap_or_else(|| assumed.iter().any(is_assumed));
            let exact =
                (has_one_type && can_be_exact(target)).then_some(TypeRule::exact(target.position));
            Some(Rule::new(op, stated(target).or(exact)?))
        };
        let rules = results.iter().filter_map(rule_for).collect();
        Inference { assumed, rules }
    };
    Ok((0..1 << open.len()).map(inference).collect())
}

fn is_spelt_alike(a: &Type, b: &Type) -> bool {
    a.to_token_stream().to_string() == b.to_token_stream().to_string()
}
