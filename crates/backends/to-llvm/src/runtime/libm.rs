//! The mathematical functions of the C library.

use laminir::FloatFormat;

use super::names::{C_PREFIX, PREFIX};

/// The names for `double` of the functions that take one number, two, and three.
const FUNCTIONS: [&[&str]; 3] = [
    &[
        "acos",
        "acosh",
        "asin",
        "asinh",
        "atan",
        "atanh",
        "cbrt",
        "ceil",
        "cos",
        "cosh",
        "erf",
        "erfc",
        "exp",
        "exp10",
        "exp2",
        "expm1",
        "floor",
        "log",
        "log10",
        "log1p",
        "log2",
        "nearbyint",
        "rint",
        "round",
        "roundeven",
        "sin",
        "sinh",
        "sqrt",
        "tan",
        "tanh",
        "trunc",
    ],
    &["atan2", "fmod", "pow"],
    &["fma"],
];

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

struct Function {
    stem: &'static str,
    parameter_count: usize,
    format: FloatFormat,
    second_suffix: Option<&'static str>,
}

impl Function {
    fn named(name: &str) -> Option<Self> {
        FORMATS.iter().find_map(|&(format, suffix, second_suffix)| {
            let wanted = name.strip_suffix(suffix)?;
            FUNCTIONS
                .iter()
                .zip(1..)
                .find_map(|(stems, parameter_count)| {
                    let stem = stems.iter().find(|&&stem| stem == wanted)?;
                    Some(Self {
                        stem,
                        parameter_count,
                        format,
                        second_suffix,
                    })
                })
        })
    }
}

/// If `name` is that of one of these functions, the name that it has for `double`.
pub(crate) fn stem(name: &str) -> Option<&'static str> {
    Some(Function::named(name)?.stem)
}

/// glibc's other name for the same function.
pub(crate) fn second_name(name: &str) -> Option<String> {
    let function = Function::named(name)?;
    Some(format!("{}{}", function.stem, function.second_suffix?))
}

/// The declaration of the function that the runtime calls `full_name`, if it is one of these.
pub(crate) fn declaration(full_name: &str) -> Option<String> {
    let Function {
        format,
        parameter_count,
        ..
    } = Function::named(full_name.strip_prefix(C_PREFIX)?)?;
    let parameters = vec![format.to_string(); parameter_count].join(", ");
    Some(format!(
        "llvm.func @{full_name}({parameters}) -> {format} {ATTRIBUTES}\n"
    ))
}
