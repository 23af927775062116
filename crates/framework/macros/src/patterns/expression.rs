//! The expressions of a rule that are data: those after `where`, and those in `const { ... }`.

use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{BinOp, Error, Expr, ExprField, Ident, Member, Result, Stmt, Type, UnOp};

use super::is_case;
use super::left::{Left, Origin, number};
use crate::hygiene::quote;

/// An expression for the `rule::Expr` of `expr`.
pub fn data(expr: &Expr, left: &Left) -> Result<TokenStream> {
    let call = |name: &str, arguments: &[&Expr]| -> Result<TokenStream> {
        let name = Ident::new(name, expr.span());
        let arguments = arguments.iter().map(|argument| data(argument, left));
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        Ok(quote_spanned!(expr.span()=> ::laminir::rule::function::#name(#(#arguments),*)))
    };
    let is_not_data = || {
        Error::new_spanned(
            expr,
            "a rule can work out only its variables, numbers, operators and the functions of \
             `laminir::rule::function`; any other Rust goes after `if`",
        )
    };
    match expr {
        Expr::Paren(inner) => data(&inner.expr, left),
        Expr::Group(inner) => data(&inner.expr, left),
        Expr::Const(constant) if let [Stmt::Expr(inner, None)] = &constant.block.stmts[..] => {
            data(inner, left)
        }
        Expr::Lit(literal) => Ok(known(number(&literal.lit).ok_or_else(is_not_data)?)),
        Expr::Path(_) if let Some(ty) = known_type(expr) => Ok(ty),
        Expr::Path(path)
            if path
                .path
                .segments
                .last()
                .is_some_and(|last| is_case(&last.ident)) =>
        {
            Ok(known(quote!(__p::case(#path))))
        }
        Expr::Path(path) => variable(path.path.get_ident().ok_or_else(is_not_data)?, left),
        Expr::Field(access) => Ok(field(access, left).ok_or_else(is_not_data)?.0),
        Expr::Call(function) if let Some(name) = name_of(&function.func) => {
            call(&name.to_string(), &function.args.iter().collect::<Vec<_>>())
        }
        Expr::Cast(cast) if let Type::Path(like) = &*cast.ty => {
            let like = &like.path;
            call("cast", &[&cast.expr, &syn::parse_quote!(#like)])
        }
        Expr::Unary(unary) => match (unary.op, &*unary.expr) {
            (
                UnOp::Neg(_),
                Expr::Lit(syn::ExprLit {
                    lit: syn::Lit::Float(value),
                    ..
                }),
            ) => Ok(known(quote!(__r::Item::Float(-#value)))),
            (UnOp::Neg(_), operand) => call("neg", &[operand]),
            (UnOp::Not(_), operand) => call("not", &[operand]),
            _ => Err(is_not_data()),
        },
        Expr::Binary(binary) => {
            let operands = [&*binary.left, &*binary.right];
            let reversed = [operands[1], operands[0]];
            match binary.op {
                BinOp::Add(_) => call("add", &operands),
                BinOp::Sub(_) => call("sub", &operands),
                BinOp::Mul(_) => call("mul", &operands),
                BinOp::Div(_) => call("div", &operands),
                BinOp::Rem(_) => call("rem", &operands),
                BinOp::BitAnd(_) => call("and", &operands),
                BinOp::BitOr(_) => call("or", &operands),
                BinOp::BitXor(_) => call("xor", &operands),
                BinOp::Shl(_) => call("shl", &operands),
                BinOp::And(_) => call("both", &operands),
                BinOp::Or(_) => call("either", &operands),
                BinOp::Eq(_) => call("equal", &operands),
                BinOp::Lt(_) => call("less", &operands),
                BinOp::Le(_) => call("less_or_equal", &operands),
                BinOp::Gt(_) => call("less", &reversed),
                BinOp::Ge(_) => call("less_or_equal", &reversed),
                BinOp::Ne(_) => {
                    let equal = call("equal", &operands)?;
                    Ok(quote!(__r::function::not(#equal)))
                }
                _ => Err(is_not_data()),
            }
        }
        Expr::MethodCall(method) if is_query(expr, left) => {
            call(&method.method.to_string(), &[&method.args[0]])
        }
        _ => Err(is_not_data()),
    }
}

pub fn known(item: TokenStream) -> TokenStream {
    quote!(__r::Expr::Known(#item))
}

/// The data of a type such as `Type::I32`.
pub fn known_type(expr: &Expr) -> Option<TokenStream> {
    let Expr::Path(path) = expr else { return None };
    let owner = path.path.segments.iter().rev().nth(1)?;
    (owner.ident == "Type").then(|| known(quote!(__r::Item::Type(#path))))
}

pub fn name_of(expr: &Expr) -> Option<&Ident> {
    match expr {
        Expr::Path(path) => path.path.get_ident(),
        _ => None,
    }
}

fn variable(name: &Ident, left: &Left) -> Result<TokenStream> {
    match left.variable(name) {
        Some((number, _)) => Ok(quote!(__r::Expr::Variable(__r::Variable(#number)))),
        None => Err(Error::new(
            name.span(),
            format!("the left side of this rule does not bind `{name}` to an op or a whole field"),
        )),
    }
}

/// The data of `op.field`, where `op` is an op of the left side, and that field's `__p::Field`.
pub fn field(access: &ExprField, left: &Left) -> Option<(TokenStream, TokenStream)> {
    let (op, Origin::Op(class)) = left.variable(name_of(&access.base)?)? else {
        return None;
    };
    let Member::Named(member) = &access.member else {
        return None;
    };
    // A view's `id` is the op itself.
    let name = Some(member.unraw().to_string()).filter(|name| name != "id")?;
    let field = quote!(__p::Field::named::<#class>(#name));
    let data = quote!(__r::Expr::Part(__r::Variable(#op), #field.part()));
    Some((data, field))
}

/// Whether `expr` asks the rewriter something about a matched value that data can ask too.
pub fn is_query(expr: &Expr, left: &Left) -> bool {
    let Expr::MethodCall(call) = expr else {
        return false;
    };
    let is_matched = |value: &Expr| match value {
        Expr::Field(access) => field(access, left).is_some(),
        _ => name_of(value).is_some_and(|name| left.variable(name).is_some()),
    };
    name_of(&call.receiver).is_some_and(|name| name == "rw")
        && ["type_of", "has_one_use", "is_unused"]
            .iter()
            .any(|name| call.method == name)
        && call.args.len() == 1
        && is_matched(&call.args[0])
}

/// Whether a guard in Rust means the same as data: it only compares types and counts uses.
pub fn is_data_guard(guard: &Expr, left: &Left) -> bool {
    let is_type = |expr: &Expr| is_query(expr, left) || known_type(expr).is_some();
    match guard {
        Expr::Paren(inner) => is_data_guard(&inner.expr, left),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Not(_)) && is_data_guard(&unary.expr, left),
        Expr::Binary(binary) => match binary.op {
            BinOp::And(_) | BinOp::Or(_) => {
                is_data_guard(&binary.left, left) && is_data_guard(&binary.right, left)
            }
            BinOp::Eq(_) | BinOp::Ne(_) => is_type(&binary.left) && is_type(&binary.right),
            _ => false,
        },
        _ => is_query(guard, left),
    }
}

/// Statements that name each variable and field in `expr`, so that the compiler checks them and
/// counts them as used.
pub fn mentions(expr: &Expr, left: &Left) -> TokenStream {
    let inner: Vec<&Expr> = match expr {
        Expr::Field(_) => return quote!(let _ = &#expr;),
        Expr::Path(_) if name_of(expr).is_some_and(|name| left.variable(name).is_some()) => {
            return quote!(let _ = &#expr;);
        }
        Expr::Cast(cast) if let Type::Path(like) = &*cast.ty => {
            let like = &like.path;
            let number = mentions(&cast.expr, left);
            return quote!(#number let _ = &#like;);
        }
        Expr::Const(constant) if let [Stmt::Expr(inner, None)] = &constant.block.stmts[..] => {
            vec![inner]
        }
        Expr::Paren(inner) => vec![&inner.expr],
        Expr::Group(inner) => vec![&inner.expr],
        Expr::Unary(unary) => vec![&unary.expr],
        Expr::Binary(binary) => vec![&binary.left, &binary.right],
        Expr::Call(call) => call.args.iter().collect(),
        Expr::MethodCall(call) => call.args.iter().collect(),
        _ => Vec::new(),
    };
    inner
        .into_iter()
        .map(|inner| mentions(inner, left))
        .collect()
}
