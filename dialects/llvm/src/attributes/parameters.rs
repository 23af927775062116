//! The checks of `llvm.*` attributes on ops, and on the arguments and results of functions.

use laminir::prelude::*;
use laminir::{AttributePlace, VerifyAttributes};

use super::ConstantRange;
use crate::{LlvmDialect, is_compatible, is_pointer};

/// What an attribute of an argument holds.
#[derive(Clone, Copy)]
enum Holds {
    Nothing,
    Type,
    Integer,
    Range,
}

/// The arguments that an attribute can be on.
#[derive(Clone, Copy)]
enum Fits {
    Any,
    Pointer,
    Integer,
}

fn rule_for(name: &str) -> Option<(Holds, Fits)> {
    Some(match name {
        "noalias" | "readonly" | "readnone" | "writeonly" | "nest" | "nocapture" | "nofree"
        | "nonnull" => (Holds::Nothing, Fits::Pointer),
        "sret" | "byval" | "byref" | "elementtype" | "inalloca" | "preallocated" => {
            (Holds::Type, Fits::Pointer)
        }
        "align" | "dereferenceable" | "dereferenceable_or_null" => (Holds::Integer, Fits::Pointer),
        "signext" | "zeroext" => (Holds::Nothing, Fits::Integer),
        "noundef" | "inreg" | "returned" => (Holds::Nothing, Fits::Any),
        "alignstack" => (Holds::Integer, Fits::Any),
        "range" => (Holds::Range, Fits::Any),
        _ => return None,
    })
}

const ONLY_FOR_ARGUMENTS: [&str; 15] = [
    "allocalign",
    "allocptr",
    "alignstack",
    "byref",
    "byval",
    "inalloca",
    "nest",
    "nocapture",
    "nofree",
    "preallocated",
    "readnone",
    "readonly",
    "returned",
    "sret",
    "writeonly",
];

impl VerifyAttributes for LlvmDialect {
    fn verify(&self, name: &str, value: Attribute, place: AttributePlace, v: &Verifier) -> Result {
        let short = name.trim_start_matches("llvm.");
        let signature = || v.ask::<dyn FunctionLike, _>(v.op(), |it| it.signature());
        let ty = match place {
            AttributePlace::Argument(index) => signature().map(|it| it.inputs[index]),
            AttributePlace::Result(index) => {
                let is_for_results = !ONLY_FOR_ARGUMENTS.contains(&short);
                ensure!(v, is_for_results, "cannot have '{name}' on a result");
                signature().map(|it| it.results[index])
            }
            _ => {
                let is_layout = value.as_str().is_some_and(is_data_layout);
                ensure!(
                    v,
                    short != "data_layout" || is_layout,
                    "needs '{name}' to be a data layout such as \"e-i64:64\", not {value}"
                );
                None
            }
        };
        match (ty, rule_for(short)) {
            (Some(ty), Some((holds, fits))) => verify_parameter(name, value, ty, holds, fits, v),
            _ => Ok(()),
        }
    }
}

/// Each part starts with one of LLVM's letters, and most have only numbers after it.
fn is_data_layout(text: &str) -> bool {
    let is_part = |part: &str| {
        let numbers = part.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
        let is_numeric = numbers
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b':');
        part.starts_with("m:")
            || is_numeric && part.starts_with(|first| "eEpivfansSFPAG".contains(first))
    };
    text.is_empty() || text.split('-').all(is_part)
}

fn verify_parameter(
    name: &str,
    value: Attribute,
    ty: Type,
    holds: Holds,
    fits: Fits,
    v: &Verifier,
) -> Result {
    let (is_right, wanted) = match holds {
        Holds::Nothing => (value == Attribute::unit(), "no value"),
        Holds::Type => (value.as_type().is_some(), "a type"),
        Holds::Integer => (
            matches!(&*value.kind(), AttributeKind::Integer(..)),
            "an integer",
        ),
        Holds::Range => (
            value.get::<ConstantRange>().is_some(),
            "a #llvm.constant_range",
        ),
    };
    ensure!(v, is_right, "needs {wanted} for '{name}', not {value}");

    // A type of another dialect, such as a memref, may yet become the right one.
    if !is_compatible(ty) {
        return Ok(());
    }
    let is_in_place = match (fits, value.get::<ConstantRange>()) {
        (_, Some(range)) => ty.element() == Type::integer(range.lower.width()),
        (Fits::Pointer, _) => is_pointer(ty),
        (Fits::Integer, _) => ty.is_integer(),
        (Fits::Any, _) => true,
    };
    ensure!(
        v,
        is_in_place,
        "cannot have '{name}' on a value of type {ty}"
    );
    Ok(())
}
