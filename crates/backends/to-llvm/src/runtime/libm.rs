//! The mathematical functions of the C library.

use std::fmt::Write;

use laminir::FloatFormat;

use super::names::{C_PREFIX, PREFIX};

const UNARY: &[&str] = &[
    "acos", "acosh", "asin", "asinh", "atan", "atanh", "cbrt", "cos", "cosh", "erf", "erfc", "exp",
    "exp2", "expm1", "log", "log10", "log1p", "log2", "sin", "sinh", "tan", "tanh",
];
const BINARY: &[&str] = &["atan2", "fmod", "pow"];

/// Each format, the end of its functions' names, and that of a second name which glibc has for them.
const FORMATS: [(FloatFormat, &str, Option<&str>); 4] = [
    (FloatFormat::F32, "f", Some("f32")),
    (FloatFormat::F64, "", Some("f64")),
    (FloatFormat::F80, "l", Some("f64x")),
    (FloatFormat::F128, "f128", None),
];

/// LLVM may move or drop a call, but must not fold or replace it: its own results differ from the
/// library's in the last bit.
const ATTRIBUTES: &str = r#"attributes {no_unwind, will_return, passthrough = ["nobuiltin", "speculatable"],
    memory_effects = #llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, errnoMem = none,
    targetMem0 = none, targetMem1 = none>}"#;

/// What the runtime calls the function that has `name` for `double`, if there is one for `format`.
pub(crate) fn function_for(name: &str, format: FloatFormat) -> Option<String> {
    let (_, suffix, _) = FORMATS.iter().find(|it| it.0 == format)?;
    Some(format!("{}{name}{suffix}", C_PREFIX.strip_prefix(PREFIX)?))
}

/// The two parts of the name of one of these functions.
fn split(name: &str) -> Option<(&'static str, Option<&'static str>)> {
    UNARY.iter().chain(BINARY).find_map(|&stem| {
        let suffix = name.strip_prefix(stem)?;
        FORMATS
            .iter()
            .find(|it| it.1 == suffix)
            .map(|it| (stem, it.2))
    })
}

pub(crate) fn is_function(name: &str) -> bool {
    split(name).is_some()
}

/// glibc's other name for the same function.
pub(crate) fn second_name(name: &str) -> Option<String> {
    let (stem, suffix) = split(name)?;
    suffix.map(|suffix| format!("{stem}{suffix}"))
}

/// The declaration of the function that the runtime calls `full_name`, if it is one of these.
pub(crate) fn declaration(full_name: &str) -> Option<String> {
    let name = full_name.strip_prefix(C_PREFIX)?;
    let (stem, _) = split(name)?;
    let (format, ..) = FORMATS.iter().find(|it| it.1 == &name[stem.len()..])?;
    let mut text = format!("llvm.func @{full_name}({format}");
    if BINARY.contains(&stem) {
        _ = write!(text, ", {format}");
    }
    Some(format!("{text}) -> {format} {ATTRIBUTES}\n"))
}
