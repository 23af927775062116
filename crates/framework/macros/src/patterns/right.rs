//! The right side of a rule as data: the steps that build ops and replace the root.

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::{Expr, Member, Path, Result};

use super::expression::{self, is_query, known, known_type, name_of};
use super::left::{Left, Origin, encode_listed};
use super::{is_case, is_op};
use crate::hygiene::quote;

/// `Op(arguments)`, followed by any number of `.with(KEY, value)`.
pub struct Build<'a> {
    pub class: &'a Path,
    pub arguments: Vec<&'a Expr>,
    /// Keys and values.
    pub settings: Vec<(&'a Expr, &'a Expr)>,
}

impl<'a> Build<'a> {
    pub fn of(expr: &'a Expr) -> Option<Self> {
        match expr {
            Expr::Call(call)
                if let Expr::Path(class) = &*call.func
                    && is_op(&class.path) =>
            {
                Some(Self {
                    class: &class.path,
                    arguments: call.args.iter().collect(),
                    settings: Vec::new(),
                })
            }
            Expr::MethodCall(call) if call.method == "with" && call.args.len() == 2 => {
                let mut build = Self::of(&call.receiver)?;
                build.settings.push((&call.args[0], &call.args[1]));
                Some(build)
            }
            _ => None,
        }
    }
}

/// Whether `expr`, the whole right side or a value in it, has no Rust in it.
pub fn is_data(expr: &Expr, left: &Left) -> bool {
    match expr {
        Expr::Const(_) => true,
        Expr::Reference(reference) => is_data(&reference.expr, left),
        Expr::Array(array) => array
            .elems
            .iter()
            .all(|element| matches!(element, Expr::Infer(_)) || is_data(element, left)),
        Expr::Field(access) => {
            expression::field(access, left).is_some()
                || Build::of(&access.base).is_some() && is_data(&access.base, left)
        }
        _ if let Some(name) = name_of(expr) => left.variable(name).is_some(),
        _ if let Some(build) = Build::of(expr) => {
            let is_argument = |argument: &Expr| {
                matches!(argument, Expr::Infer(_))
                    || is_constant(argument)
                    || is_query(argument, left)
                        && matches!(argument, Expr::MethodCall(call) if call.method == "type_of")
                    || known_type(argument).is_some()
                    || is_data(argument, left)
            };
            let values = build.settings.iter().map(|setting| setting.1);
            build
                .arguments
                .iter()
                .copied()
                .chain(values)
                .all(is_argument)
        }
        _ => false,
    }
}

/// Whether `expr` is a literal, `None`, or a case of an enumeration.
fn is_constant(expr: &Expr) -> bool {
    match expr {
        Expr::Lit(_) => true,
        Expr::Path(path) => path
            .path
            .segments
            .last()
            .is_some_and(|last| is_case(&last.ident)),
        _ => false,
    }
}

pub struct Right<'a> {
    left: &'a mut Left,
    /// Expressions for `rule::Step`s.
    pub steps: Vec<TokenStream>,
    /// Conditions that all hold if fields that are passed on need no conversion.
    pub copies: Vec<TokenStream>,
}

impl<'a> Right<'a> {
    /// `expr` must [be data](is_data).
    pub fn new(expr: &Expr, left: &'a mut Left) -> Result<Self> {
        let mut right = Self {
            left,
            steps: Vec::new(),
            copies: Vec::new(),
        };
        let replacement = right.value(expr)?;
        right
            .steps
            .push(quote!(__r::Step::Replace(__r::Variable(0), #replacement)));
        Ok(right)
    }

    /// An expression for a `rule::Expr`.
    fn value(&mut self, expr: &Expr) -> Result<TokenStream> {
        Ok(match expr {
            Expr::Infer(_) => known(quote!(__r::Item::Absent)),
            Expr::Reference(reference) => self.value(&reference.expr)?,
            Expr::Array(array) => {
                let elements = array.elems.iter().map(|element| self.value(element));
                let elements = elements.collect::<Result<Vec<_>>>()?;
                quote!(__r::Expr::List(::std::vec![#(#elements),*]))
            }
            Expr::Field(access)
                if let Some(build) = Build::of(&access.base)
                    && let Member::Named(member) = &access.member =>
            {
                let class = build.class;
                let name = member.unraw().to_string();
                let op = self.build(&build)?;
                quote!(__r::Expr::Part(__r::Variable(#op), __p::Field::named::<#class>(#name).part()))
            }
            _ if let Some(build) = Build::of(expr) => {
                let op = self.build(&build)?;
                quote!(__r::Expr::Variable(__r::Variable(#op)))
            }
            _ => expression::data(expr, self.left)?,
        })
    }

    /// Adds the step that builds an op, and returns the variable for that.
    fn build(&mut self, build: &Build) -> Result<usize> {
        let class = build.class;
        let mut parts = Vec::new();
        for (position, &argument) in build.arguments.iter().enumerate() {
            let field = quote!(__p::Field::parameter::<#class>(#position));
            let constant = encode_listed(class, position, argument);
            parts.push(self.part(&field, argument, constant)?);
        }
        for &(key, value) in &build.settings {
            let field = quote!(__p::Field::of_key(#key));
            parts.push(self.part(&field, value, quote!(__p::encode(#key, #value)))?);
        }
        let op = self.left.declare(None, Origin::Op(class.clone()));
        self.steps.push(quote! {
            __r::Step::Build(__r::Variable(#op), <#class as ::laminir::OpClass>::kind(), ::std::vec![#(#parts),*])
        });
        Ok(op)
    }

    /// The part and the expression that set `field` to `argument`. `constant` is the item for that,
    /// if it [is a constant](is_constant).
    fn part(
        &mut self,
        field: &TokenStream,
        argument: &Expr,
        constant: TokenStream,
    ) -> Result<TokenStream> {
        let value = match argument {
            Expr::Infer(_) => quote!(__r::function::type_of(__r::Expr::Part(
                __r::Variable(0),
                __r::Part::Result(0)
            ))),
            _ if name_of(argument).is_some_and(|name| name == "None") => {
                known(quote!(__r::Item::Absent))
            }
            _ if let Some(ty) = known_type(argument) => ty,
            _ if is_constant(argument) => known(constant),
            _ => {
                if let Some(source) = self.source_of(argument) {
                    self.copies.push(quote!(#source.copies_into(#field)));
                }
                self.value(argument)?
            }
        };
        Ok(quote!((#field.part(), #value)))
    }

    /// The `__p::Field` that `expr` is taken from, if it is a field of the left side.
    fn source_of(&self, expr: &Expr) -> Option<TokenStream> {
        match expr {
            Expr::Reference(reference) => self.source_of(&reference.expr),
            Expr::Field(access) => Some(expression::field(access, self.left)?.1),
            _ => match self.left.variable(name_of(expr)?)?.1 {
                Origin::Field(field) => Some(field.clone()),
                Origin::Op(_) => None,
            },
        }
    }
}
