//! The functions that programs written for `mlir-runner` declare and expect to find.

use std::fmt::Write as _;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use laminir_core::{Context, FloatFormat, FunctionType, Number, Signedness, Type, TypeKind};

use crate::code::External;
use crate::{Datum, Element, Fault, MemRef};

/// Gives the functions that a dialect's programs declare and expect to find, by name and type.
/// [Provide](laminir_core::ContextBuilder::provide) it from the dialect's `setup`.
#[derive(Clone, Copy)]
pub struct Library(pub fn(&'static str, &'static FunctionType) -> Option<Arc<External>>);

/// Appends a number of the scalar type `ty` as `vector.print` writes it: `index`, `i1` and unsigned
/// types without a sign, and floats as C's `%g`. Poison is a fault.
pub fn write_number(out: &mut String, datum: &Datum, ty: Type) -> Result<(), Fault> {
    let is_unsigned = matches!(
        ty.kind(),
        TypeKind::Index | TypeKind::Integer(1, _) | TypeKind::Integer(_, Signedness::Unsigned)
    );
    match datum.number(ty, "output")? {
        Number::Int(value) => value.write_decimal(!is_unsigned, out),
        Number::Float(value) if value.is_nan() => {
            out.push_str(if value.is_negative() { "-nan" } else { "nan" })
        }
        Number::Float(value) => write_general(out, value.to_f64()),
    }
    Ok(())
}

/// Six significant digits, with no trailing zeros.
fn write_general(out: &mut String, value: f64) {
    let scientific = format!("{value:.5e}");
    let Some((mantissa, exponent)) = scientific.split_once('e') else {
        return out.push_str(&scientific);
    };
    let exponent: i32 = exponent.parse().expect("Rust writes a decimal exponent");
    let is_plain = (-4..6).contains(&exponent);
    let digits = if is_plain {
        format!("{value:.0$}", (5 - exponent) as usize)
    } else {
        mantissa.to_owned()
    };
    out.push_str(if digits.contains('.') {
        digits.trim_end_matches('0').trim_end_matches('.')
    } else {
        &digits
    });
    if !is_plain {
        _ = write!(out, "e{exponent:+03}");
    }
}

fn printer(
    write: impl Fn(&mut String, &[Datum]) -> Result<(), Fault> + Send + Sync + 'static,
) -> Arc<External> {
    Arc::new(move |m, arguments| {
        let mut text = String::new();
        write(&mut text, arguments)?;
        m.output().write_all(text.as_bytes())?;
        Ok(Vec::new())
    })
}

/// The type that the end of a name such as `printF32` stands for.
pub fn scalar_named(name: &str) -> Option<Type> {
    Some(match name {
        "I8" => Type::I8,
        "I16" => Type::I16,
        "I32" => Type::I32,
        "I64" => Type::I64,
        "U64" | "Ind" => Type::INDEX,
        "F16" => Type::F16,
        "BF16" => Type::float(FloatFormat::BF16),
        "F32" => Type::F32,
        "F64" => Type::F64,
        _ => return None,
    })
}

/// Whether a program that only declares `name` finds it in a library, as it does `putchar`.
pub fn is_library_function(
    context: &Context,
    name: &'static str,
    signature: &'static FunctionType,
) -> bool {
    find(context, name, signature).is_some()
}

/// What calling the declared function `name` does.
pub(crate) fn function(
    context: &Context,
    name: &'static str,
    signature: &'static FunctionType,
) -> Arc<External> {
    find(context, name, signature).unwrap_or_else(|| {
        Arc::new(move |_, _| {
            Err(Fault::new(format_args!(
                "calls @{name}, which has no body, and is no library function of that type"
            )))
        })
    })
}

fn find(
    context: &Context,
    name: &'static str,
    signature: &'static FunctionType,
) -> Option<Arc<External>> {
    let mut libraries = context.provided::<Library>();
    let provided = libraries.find_map(|it| it.0(name, signature));
    provided.or_else(|| runner_function(name, signature))
}

fn runner_function(name: &str, signature: &FunctionType) -> Option<Arc<External>> {
    let text = |text: &'static str| -> Arc<External> {
        Arc::new(move |m, _| Ok(m.output().write_all(text.as_bytes()).map(|()| Vec::new())?))
    };
    let fits = |ty: Type, expected: Type| {
        (ty.width(), ty.as_float()) == (expected.width(), expected.as_float())
    };
    let bare = name.strip_prefix("_mlir_ciface_").unwrap_or(name);
    let after = |prefix| bare.strip_prefix(prefix).and_then(scalar_named);
    Some(
        match (bare, &signature.inputs[..], &signature.results[..]) {
            ("printNewline", [], []) => text("\n"),
            ("printOpen", [], []) => text("( "),
            ("printClose", [], []) => text(" )"),
            ("printComma", [], []) => text(", "),
            ("putchar", [Type::I32], [Type::I32]) => Arc::new(|m, arguments| {
                let Datum::Bits(character) = arguments[0] else {
                    return Err(arguments[0].unusable("output"));
                };
                m.output().write_all(&[character as u8])?;
                Ok(vec![Datum::Bits(character & 0xff)])
            }),
            ("rtclock", [], [Type::F64]) => {
                Arc::new(|_, _| Ok(vec![Datum::Bits(now().as_secs_f64().to_bits())]))
            }
            ("nanoTime", [], [Type::I64]) => {
                Arc::new(|_, _| Ok(vec![Datum::Bits(now().as_nanos() as u64)]))
            }
            ("printFlops", [Type::F64], []) => Arc::new(|_, arguments| {
                let flops = arguments[0].number(Type::F64, "output")?.float().to_f64();
                std::io::Write::write_all(
                    &mut std::io::stderr(),
                    format!("{:.6} GFLOPS\n", flops / 1e9).as_bytes(),
                )?;
                Ok(Vec::new())
            }),
            (_, &[ty], [])
                if let Some(scalar) = after("print").filter(|&scalar| fits(ty, scalar)) =>
            {
                printer(move |out, arguments| write_number(out, &arguments[0], scalar))
            }
            (_, &[ty], [])
                if let Some(scalar) = after("printMemref")
                    .filter(|&scalar| ty.is_memref() && fits(ty.element(), scalar)) =>
            {
                printer(move |out, arguments| match &arguments[0] {
                    Datum::MemRef(memref) => write_memref(out, memref, scalar),
                    other => Err(other.unusable("a buffer")),
                })
            }
            _ => return None,
        },
    )
}

fn now() -> std::time::Duration {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default()
}

/// Appends a memref whose elements are of type `ty`, as `printMemrefF32` and its like write it.
pub fn write_memref(out: &mut String, memref: &MemRef, ty: Type) -> Result<(), Fault> {
    let address = memref.address();
    let offset = memref.offset();
    let sizes = memref.sizes();
    let strides = memref.strides();
    let rank = sizes.len();
    _ = writeln!(
        out,
        "Unranked Memref base@ = {address:#x} rank = {rank} offset = {offset} sizes = {sizes:?} strides = {strides:?} data = "
    );
    let elements = memref.read_all(&Element::of(ty))?;
    write_rows(out, &elements, if rank == 0 { &[1] } else { sizes }, 0, ty)?;
    out.push('\n');
    Ok(())
}

fn write_rows(
    out: &mut String,
    elements: &[Datum],
    sizes: &[i64],
    depth: usize,
    ty: Type,
) -> Result<(), Fault> {
    let [count, inner @ ..] = sizes else {
        match (ty, &elements[0]) {
            (Type::I8, Datum::Bits(byte)) => out.push(char::from(*byte as u8)),
            (_, element) => write_number(out, element, ty)?,
        }
        return Ok(());
    };
    let count = *count as usize;
    let row = inner.iter().product::<i64>() as usize;
    out.push('[');
    for index in 0..count {
        if index > 0 {
            out.push_str(if inner.is_empty() { ", " } else { ", \n" });
            out.extend(std::iter::repeat_n(' ', depth + 1));
        }
        write_rows(out, &elements[index * row..][..row], inner, depth + 1, ty)?;
    }
    out.push(']');
    Ok(())
}
