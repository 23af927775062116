//! What the spelling of a constraint shows: its variables, and whether it has only one member.

use syn::{Expr, ExprLit, GenericArgument, Lit, PathArguments, Type};

/// `Name` and the arguments of a type `path::Name<arguments>`.
fn split(ty: &Type) -> Option<(String, Vec<&GenericArgument>)> {
    let last = match ty {
        Type::Group(group) => return split(&group.elem),
        Type::Path(path) => path.path.segments.last()?,
        _ => return None,
    };
    let arguments = match &last.arguments {
        PathArguments::AngleBracketed(list) => list.args.iter().collect(),
        _ => Vec::new(),
    };
    Some((last.ident.to_string(), arguments))
}

/// The `Var`s in `constraint`. Those under an `Or` may stay unbound, and count only `with_choices`.
pub fn variables(constraint: &Type, with_choices: bool) -> Vec<String> {
    if let Type::Tuple(tuple) = constraint {
        let parts = tuple.elems.iter();
        return parts.flat_map(|it| variables(it, with_choices)).collect();
    }
    let Some((name, arguments)) = split(constraint) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for argument in arguments {
        match argument {
            GenericArgument::Const(Expr::Lit(ExprLit {
                lit: Lit::Char(variable),
                ..
            })) if name == "Var" => found.push(variable.value().to_string()),
            GenericArgument::Type(part) if with_choices || name != "Or" => {
                found.extend(variables(part, with_choices));
            }
            _ => {}
        }
    }
    found
}

pub fn has_variables(constraint: &Type) -> bool {
    !variables(constraint, true).is_empty()
}

/// Whether `constraint` has one member once its variables are bound, if its spelling tells.
pub fn is_exact(constraint: &Type) -> Option<bool> {
    let (name, arguments) = split(constraint)?;
    match (name.as_str(), &arguments[..]) {
        ("Index" | "I1" | "I8" | "I32" | "I64" | "F32" | "F64" | "Var", _) => Some(true),
        ("Like" | "Of" | "Or" | "Both", [_, ..]) => Some(false),
        (
            "AnyType" | "AnyInteger" | "AnyFloat" | "AnyFunction" | "AnyVector" | "AnyMemRef"
            | "Signless" | "SignlessOrIndex" | "RankedTensor" | "RankedMemRef" | "StaticMemRef",
            _,
        ) => Some(false),
        ("Parametric", [_, GenericArgument::Type(Type::Tuple(parameters))]) => {
            let mut parts = parameters.elems.iter();
            parts.try_fold(true, |all, part| Some(all && is_exact(part)?))
        }
        _ => None,
    }
}
