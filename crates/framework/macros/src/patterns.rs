//! `patterns!`: each declarative rule becomes a plain function.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, ExprPath, Ident, Pat, Path, Result, Token, Visibility};

use crate::keys::docs;
use crate::suggest::unknown;

pub struct Set(pub TokenStream);

impl Parse for Set {
    fn parse(input: ParseStream) -> Result<Self> {
        let (attributes, vis, name): (_, Visibility, Ident) = (
            input.call(Attribute::parse_outer)?,
            input.parse()?,
            input.parse()?,
        );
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
    let (text, root, producers, apply) = if input.parse::<Option<Token![:]>>()?.is_some() {
        rule(input)?
    } else {
        (
            String::new(),
            quote_spanned!(path.span()=> || __p::root_of(#path)),
            Vec::new(),
            quote_spanned!(path.span()=> |__op, __rw| __p::call(#path, __op, __rw)),
        )
    };
    let docs = docs(&attributes);
    Ok(quote! {
        __p::DeclaredPattern {
            name: #name, docs: #docs, rule: #text, benefit: #benefit, root: #root,
            producers: &[#(<#producers as ::laminir::OpClass>::kind),*], apply: #apply,
        }
    })
}

/// `tokens` on one line, for a person to read.
fn spelling(tokens: &impl ToTokens) -> String {
    let text = tokens
        .to_token_stream()
        .to_string()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let tidy = [
        (" :: ", "::"),
        (" ?", "?"),
        (" : ", ": "),
        ("(& ", "(&"),
        ("(* ", "(*"),
        (", & ", ", &"),
        ("! ", "!"),
    ];
    tidy.iter()
        .fold(text, |text, (spaced, tight)| text.replace(spaced, tight))
}

/// Reads `Op(operands) if guard => replacement`, and gives its text, its anchor, the ops that it
/// needs right behind that, and its function.
fn rule(input: ParseStream) -> Result<(String, TokenStream, Vec<Path>, TokenStream)> {
    let source = Pat::parse_single(input)?;
    let guard: Option<Expr> = input
        .parse::<Option<Token![if]>>()?
        .map(|_| input.parse())
        .transpose()?;
    input.parse::<Token![=>]>()?;
    let replacement: Expr = input.parse()?;
    let root = op_path(&source)
        .ok_or_else(|| Error::new(source.span(), "a rule starts with an op, as in `Add(x, y)`"))?;
    let mut rule = Rule::default();
    rule.op(&source, quote!(__root))?;
    let result = rule.build(&replacement);
    let condition = guard
        .as_ref()
        .map(|guard| format!(" if {}", spelling(guard)))
        .unwrap_or_default();
    let text = format!(
        "{}{condition} => {}",
        spelling(&source),
        spelling(&replacement)
    );
    let unmet = guard
        .as_ref()
        .map(|guard| rule.miss(format!("the condition `{}` is false", spelling(guard))));
    rule.steps.push(Step::Check(quote!()));
    let abandoned = rule.miss(format!(
        "its right side, `{}`, gives up",
        spelling(&replacement)
    ));
    let Rule {
        steps,
        arguments,
        builds,
        ..
    } = rule;
    let mut body = quote! {
        #abandoned #(#arguments)* #(#builds)* let __result = #result; return rw.replace(__root, __result);
    };
    if let Some(guard) = guard {
        body = quote!(if #guard { #body } #unmet);
    }
    for step in steps.into_iter().rev() {
        body = match step {
            Step::Check(statement) => quote!(#statement #body),
            Step::Orders(order, class) => quote!(for #order in __p::orders::<#class>() { #body }),
        };
    }
    Ok((
        text,
        quote!(<::laminir::View<#root> as ::laminir::Root>::anchor),
        parts(&source)
            .into_iter()
            .filter_map(op_path)
            .cloned()
            .collect(),
        quote!(|__root, rw| { #body None }),
    ))
}

/// In a rule, a capitalized name with arguments is an op.
fn is_op(path: &Path) -> bool {
    path.segments.last().is_some_and(|last| {
        last.ident != "Some" && last.ident.to_string().starts_with(char::is_uppercase)
    })
}

fn op_path(pattern: &Pat) -> Option<&Path> {
    match pattern {
        Pat::TupleStruct(call) => Some(&call.path).filter(|path| is_op(path)),
        Pat::Struct(fields) => Some(&fields.path),
        Pat::Ident(binding) => op_path(&binding.subpat.as_ref()?.1),
        _ => None,
    }
}

/// What an op in a rule asks of its fields.
fn parts(pattern: &Pat) -> Vec<&Pat> {
    match pattern {
        Pat::TupleStruct(call) => call.elems.iter().collect(),
        Pat::Struct(fields) => fields.fields.iter().map(|field| &*field.pat).collect(),
        Pat::Ident(binding) => binding
            .subpat
            .iter()
            .flat_map(|(_, inner)| parts(inner))
            .collect(),
        _ => Vec::new(),
    }
}

/// A failed check continues the innermost loop, which tries the other order of a commutative op.
enum Step {
    Check(TokenStream),
    Orders(Ident, Path),
}

#[derive(Default)]
struct Rule {
    steps: Vec<Step>,
    bound: Vec<Ident>,
    /// Evaluated before anything is built, so that a `?` among them leaves the IR as it was.
    arguments: Vec<TokenStream>,
    builds: Vec<TokenStream>,
    temporaries: usize,
}

impl Rule {
    fn temporary(&mut self) -> Ident {
        self.temporaries += 1;
        format_ident!("__part{}", self.temporaries, span = Span::mixed_site())
    }

    /// A statement that records why the next step fails. Of several orders, the one that gets
    /// furthest counts.
    fn miss(&self, reason: String) -> TokenStream {
        let progress = self.steps.len();
        quote!(__p::miss(rw, #progress, #reason);)
    }

    fn op(&mut self, pattern: &Pat, op: TokenStream) -> Result<()> {
        let class = op_path(pattern).expect("the caller saw an op");
        let order = self.temporary();
        let view = self.temporary();
        self.steps.push(Step::Orders(order.clone(), class.clone()));
        let miss = self.miss(format!("an operand is not `{}`", spelling(pattern)));
        self.steps.push(Step::Check(
            quote!(let Some(#view) = rw.cast_in_order::<#class>(#op, #order) else { #miss continue };),
        ));
        let (binding, pattern) = match pattern {
            Pat::Ident(binding) => (
                Some(&binding.ident),
                &*binding.subpat.as_ref().expect("it has an op").1,
            ),
            _ => (None, pattern),
        };
        let mut parts = Vec::new();
        match pattern {
            Pat::Struct(fields) => {
                for field in &fields.fields {
                    let part = self.temporary();
                    let member = &field.member;
                    self.steps.push(Step::Check(
                        quote!(let #part = ::std::clone::Clone::clone(&#view.#member);),
                    ));
                    parts.push((part, &*field.pat));
                }
            }
            Pat::TupleStruct(call) => {
                parts.extend(call.elems.iter().map(|element| (self.temporary(), element)));
                let names = parts.iter().map(|(part, element)| {
                    if let Pat::Rest(_) = element {
                        quote!(..)
                    } else {
                        quote!(#part)
                    }
                });
                self.steps.push(Step::Check(
                    quote_spanned!(call.span()=> let (#(#names,)*) = ::laminir::Positional::parts(&*#view);),
                ));
            }
            _ => unreachable!("`op_path` accepts no other"),
        }
        self.steps
            .extend(binding.map(|binding| Step::Check(quote!(let #binding = &#view;))));
        parts
            .into_iter()
            .try_for_each(|(part, pattern)| self.part(pattern, part))
    }

    fn part(&mut self, pattern: &Pat, part: Ident) -> Result<()> {
        let text = spelling(pattern);
        let miss = self.miss(match pattern {
            _ if op_path(pattern).is_some() => format!("an operand is not `{text}`"),
            Pat::Ident(binding) if self.bound.contains(&binding.ident) => {
                format!("the two `{text}` differ")
            }
            _ => format!("a field is not `{text}`"),
        });
        let check = match pattern {
            Pat::Rest(_) | Pat::Wild(_) => return Ok(()),
            _ if op_path(pattern).is_some() => {
                let op = self.temporary();
                self.steps.push(Step::Check(
                    quote!(let Some(#op) = __p::only_producer(rw, #part) else { #miss continue };),
                ));
                return self.op(pattern, op.into_token_stream());
            }
            Pat::Ident(binding) if self.bound.contains(&binding.ident) => {
                let earlier = &binding.ident;
                quote!(if #earlier != #part { #miss continue })
            }
            Pat::Lit(literal) if matches!(literal.lit, syn::Lit::Int(_)) => {
                quote!(if !__p::Literal::is_literal(&#part, #literal, rw) { #miss continue })
            }
            Pat::Ident(binding)
                if binding.subpat.is_none()
                    && !binding.ident.to_string().starts_with(char::is_uppercase) =>
            {
                self.bound.push(binding.ident.clone());
                quote!(let #binding = #part;)
            }
            other => quote!(let (#other) = #part else { #miss continue };),
        };
        self.steps.push(Step::Check(check));
        Ok(())
    }

    /// The `NewOp` that `expr` describes, or else `expr` itself.
    fn build(&mut self, expr: &Expr) -> TokenStream {
        match expr {
            Expr::Call(call) if is_build(expr) => {
                let class = &call.func;
                let arguments = call.args.iter().map(|argument| self.argument(argument));
                quote_spanned!(call.span()=> #class::new(#(#arguments),*))
            }
            Expr::MethodCall(call) if is_build(expr) => {
                let receiver = self.build(&call.receiver);
                let method = &call.method;
                let arguments = call.args.iter().map(|argument| self.argument(argument));
                quote!(#receiver.#method(#(#arguments),*))
            }
            _ => expr.into_token_stream(),
        }
    }

    fn argument(&mut self, expr: &Expr) -> Ident {
        let name = self.temporary();
        let value = self.build(expr);
        if is_build(expr) {
            self.builds
                .push(quote!(let #name = #value; let #name = rw.value(#name);));
        } else {
            self.arguments.push(quote!(let #name = #value;));
        }
        name
    }
}

fn is_build(expr: &Expr) -> bool {
    match expr {
        Expr::Call(call) => matches!(&*call.func, Expr::Path(function) if is_op(&function.path)),
        Expr::MethodCall(call) => is_build(&call.receiver),
        _ => false,
    }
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
            ("S; r: x => x;", "a rule starts with an op", "x"),
        ];
        for (source, message, token) in cases {
            let error = syn::parse_str::<super::Set>(source).err().expect(source);
            assert!(error.to_string().contains(message), "{source}: {error}");
            assert_eq!(error.span().source_text().unwrap(), token);
        }
    }
}
