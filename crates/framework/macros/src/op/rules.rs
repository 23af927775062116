//! How the types of an op's fields follow from each other.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, Expr, Result, Type};

use super::declaration::Declaration;
use super::field::{Arity, Field, Role};
use super::variables::{has_variables, is_bound, is_exact};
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
    fn same_type(target: &'a Field, source: &'a Field) -> Self {
        Self {
            target,
            source: Some(source),
            transform: None,
        }
    }

    fn exact(target: &'a Field) -> Self {
        Self {
            target,
            source: None,
            transform: None,
        }
    }
}

/// The rules that the declaration states, by traits and by `ty = ...`.
pub fn declared(op: &Declaration) -> Result<Vec<Rule<'_>>> {
    let mut rules = from_traits(op);
    for target in op.values() {
        if let Some(expression) = &target.ty {
            rules.push(from_key(op, target, expression)?);
        }
    }
    Ok(rules)
}

/// `SameType` and `SameOperandType` tie each field to one: a single operand, if there is any.
fn from_traits(op: &Declaration) -> Vec<Rule<'_>> {
    let alike: Vec<&Field> = if op.marker("SameType").is_some() {
        op.values().collect()
    } else if op.marker("SameOperandType").is_some() {
        op.of(Role::Operand).collect()
    } else {
        Vec::new()
    };
    let unsuitability = |field: &&&Field| (field.role == Role::Output, field.arity != Arity::One);
    let Some(&source) = alike.iter().min_by_key(unsuitability) else {
        return Vec::new();
    };

    // A list is tied even to itself, since a rule looks only at the first value of its source.
    let is_checked = |field: &&Field| field.arity == Arity::Many || field.index != source.index;
    let targets = alike.into_iter().filter(is_checked);
    targets.map(|it| Rule::same_type(it, source)).collect()
}

/// The rule of `ty = expression` on `target`.
fn from_key<'a>(op: &'a Declaration, target: &'a Field, expression: &'a Expr) -> Result<Rule<'a>> {
    let (transform, source) = match expression {
        Expr::Call(call) if call.args.len() == 1 => (Some(&*call.func), &call.args[0]),
        source => (None, source),
    };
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
    Ok(Rule {
        target,
        source: Some(source),
        transform,
    })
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
        let Some(step) = next_step(op, rules, is_known) else {
            return Ok(steps);
        };

        let target = step.target;
        let needs_type = |reason: &str| {
            let message = format!("the format needs `type(${})`{reason}", target.rust_name());
            Error::new(target.ident.span(), message)
        };
        if target.role == Role::Output && target.arity != Arity::One && step.transform.is_none() {
            return Err(needs_type(", to know how many there are"));
        }
        if step.source.is_none() && !is_bound(op, target, is_known) {
            return Err(needs_type(": nothing else binds its variables"));
        }
        steps.push(step);
    }
}

/// A way to the type of one more field: a rule, a rule in reverse, or else the field's constraint.
fn next_step<'a>(
    op: &'a Declaration,
    rules: &[Rule<'a>],
    is_known: impl Fn(&Field) -> bool + Copy,
) -> Option<Rule<'a>> {
    for rule in rules {
        if rule.source.is_some_and(is_known) && !is_known(rule.target) {
            return Some(*rule);
        }
    }

    for rule in rules {
        let is_reversible = rule.transform.is_none() && rule.target.arity == Arity::One;
        if let Some(source) = rule.source
            && is_reversible
            && is_known(rule.target)
            && !is_known(source)
        {
            return Some(Rule::same_type(source, rule.target));
        }
    }

    let is_inferred = |field: &Field| field.role == Role::Output && op.infer.is_some();
    let has_rule = |field: &Field| rules.iter().any(|rule| rule.target.index == field.index);
    let open = op.values().filter(|it| !is_known(it) && !is_inferred(it));
    let target = open.min_by_key(|it| (!is_bound(op, it, is_known), has_rule(it)))?;
    Some(Rule::exact(target))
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
pub fn inferences<'a>(op: &'a Declaration, rules: &[Rule<'a>]) -> Result<Vec<Inference<'a>>> {
    let can_infer = op.infer.is_none() && !op.needs_segments(Role::Output);
    let results: Vec<&Field> = op.of(Role::Output).filter(|_| can_infer).collect();
    let stated = |target: &Field| {
        let is_usable = |rule: &&Rule| {
            rule.target.index == target.index
                && rule.source.is_some_and(|it| it.role != Role::Output)
                && (target.arity == Arity::One || rule.transform.is_some())
        };
        rules.iter().find(is_usable).copied()
    };
    let can_be_exact = |target: &Field| {
        target.arity == Arity::One && is_bound(op, target, |field| field.role != Role::Output)
    };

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
            stated(target).or((has_one_type && can_be_exact(target)).then_some(Rule::exact(target)))
        };
        let rules = results.iter().filter_map(rule_for).collect();
        Inference { assumed, rules }
    };
    Ok((0..1 << open.len()).map(inference).collect())
}

fn is_spelt_alike(a: &Type, b: &Type) -> bool {
    a.to_token_stream().to_string() == b.to_token_stream().to_string()
}
