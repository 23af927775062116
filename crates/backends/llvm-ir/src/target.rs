//! What the attributes of a module say about its target.

use laminir::prelude::*;
use laminir_llvm::PointerType;

use crate::text::{put, quoted};

/// The lines at the top of a module.
pub fn header(module: &Body) -> String {
    let attribute = |name| module.attribute(module.root(), name);
    let text = |name| attribute(name).and_then(Attribute::as_str);
    let mut out = String::new();
    let layout = text("llvm.data_layout")
        .map(String::from)
        .or_else(|| data_layout(module));
    if let Some(layout) = layout {
        put!(out, "target datalayout = {}\n", quoted(layout));
    }
    if let Some(triple) = text("llvm.target_triple") {
        put!(out, "target triple = {}\n", quoted(triple));
    }
    let lines = attribute("llvm.module_asm").and_then(Attribute::as_array);
    for line in lines
        .unwrap_or_default()
        .iter()
        .filter_map(|line| line.as_bytes())
    {
        put!(out, "module asm {}\n", quoted(line));
    }
    out
}

/// LLVM's string for the `dlti` entries that it has a form for.
fn data_layout(module: &Body) -> Option<String> {
    let entries = module.layout_spec(module.root())?.entries();
    let parts: Vec<_> = entries
        .into_iter()
        .filter_map(|(key, value)| layout_part(key, value))
        .collect();
    (!parts.is_empty()).then(|| parts.join("-"))
}

fn layout_part(key: Attribute, value: Attribute) -> Option<String> {
    let joined = |numbers: Vec<i64>| {
        numbers
            .iter()
            .map(i64::to_string)
            .collect::<Vec<_>>()
            .join(":")
    };
    if let Some(ty) = key.as_type() {
        let dense = value.as_dense()?;
        let numbers = joined(
            (0..dense.len())
                .filter_map(|index| dense.int(index)?.to_i64())
                .collect(),
        );
        return match ty.kind() {
            TypeKind::Integer(width, _) => Some(format!("i{width}:{numbers}")),
            TypeKind::Float(format) => Some(format!("f{}:{numbers}", format.width())),
            _ => Some(format!(
                "p{}:{numbers}",
                ty.get::<PointerType>()?.address_space
            )),
        };
    }
    let nonzero = |letter| {
        value
            .as_i64()
            .filter(|&number| number != 0)
            .map(|number| format!("{letter}{number}"))
    };
    match key.as_str()?.strip_prefix("dlti.")? {
        "endianness" => Some(if value.as_str()? == "big" { "E" } else { "e" }.into()),
        "mangling_mode" => Some(format!("m:{}", value.as_str()?)),
        "program_memory_space" => nonzero('P'),
        "global_memory_space" => nonzero('G'),
        "alloca_memory_space" => nonzero('A'),
        "stack_alignment" => nonzero('S'),
        "legal_int_widths" => Some(format!(
            "n{}",
            joined(
                <[i32]>::decode(value)?
                    .iter()
                    .map(|&it| it.into())
                    .collect()
            )
        )),
        "function_pointer_alignment" => match value.parameters()[..] {
            [bits, is_dependent] => Some(format!(
                "F{}{}",
                if is_dependent.as_bool()? { 'n' } else { 'i' },
                bits.as_i64()?
            )),
            _ => None,
        },
        _ => None,
    }
}
