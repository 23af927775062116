//! Types, and the definitions of named structs.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use laminir_llvm::{self as llvm, ArrayType, FuncType, PointerType, StructType, TargetType};

use crate::text::{identifier, put, quoted};

/// A longer struct gets a name. An intrinsic, which needs one without, returns fewer values.
const MAX_UNNAMED_FIELDS: usize = 64;

#[derive(Default)]
pub struct Types {
    known: HashMap<Type, Rc<str>>,
    /// The names of structs. LLVM needs two with different fields to have different names.
    taken: HashSet<String>,
    /// The lines that define those.
    pub definitions: String,
}

impl Types {
    /// The text of `ty`, or why LLVM has no such type. The words follow the name of an op.
    pub fn text(&mut self, ty: Type) -> Result<Rc<str>, String> {
        if let Some(known) = self.known.get(&ty) {
            return Ok(known.clone());
        }
        let text: Rc<str> = self.spell(ty)?.into();
        self.known.insert(ty, text.clone());
        Ok(text)
    }

    pub fn list(&mut self, types: &[Type]) -> Result<String, String> {
        let texts: Result<Vec<_>, _> = types.iter().map(|&ty| self.text(ty)).collect();
        Ok(texts?.join(", "))
    }

    fn spell(&mut self, ty: Type) -> Result<String, String> {
        const MAX_INTEGER_BITS: u32 = 1 << 23;
        let foreign = || format!("has the type {ty}, which LLVM does not have");
        Ok(match ty.kind() {
            TypeKind::Integer(width @ 1..=MAX_INTEGER_BITS, Signedness::Signless) => {
                format!("i{width}")
            }
            TypeKind::Float(format) => match format {
                FloatFormat::F16 => "half",
                FloatFormat::BF16 => "bfloat",
                FloatFormat::F32 => "float",
                FloatFormat::F64 => "double",
                FloatFormat::F80 => "x86_fp80",
                FloatFormat::F128 => "fp128",
                _ => return Err(foreign()),
            }
            .into(),
            TypeKind::Vector(vector)
                if llvm::is_vector(ty) && u32::try_from(vector.shape[0]).is_ok() =>
            {
                let scale = if vector.is_scalable() {
                    "vscale x "
                } else {
                    ""
                };
                format!(
                    "<{scale}{} x {}>",
                    vector.shape[0],
                    self.text(vector.element)?
                )
            }
            _ if let Some(pointer) = ty.get::<PointerType>() => match pointer.address_space {
                0 => "ptr".into(),
                space => format!("ptr addrspace({space})"),
            },
            _ if let Some(array) = ty.get::<ArrayType>() => {
                format!("[{} x {}]", array.length, self.text(array.element)?)
            }
            _ if let Some(fields) = ty.get::<StructType>() => self.spell_struct(fields)?,
            _ if let Some(function) = ty.get::<FuncType>() => {
                let parameters =
                    with_ellipsis(self.list(&function.parameters)?, function.is_variadic);
                format!("{} ({parameters})", self.text(function.result)?)
            }
            _ if let Some(target) = ty.get::<TargetType>() => {
                let mut text = format!("target({}", quoted(&target.name));
                for &part in &target.types {
                    put!(text, ", {}", self.text(part)?);
                }
                target
                    .integers
                    .iter()
                    .for_each(|number| put!(text, ", {number}"));
                text + ")"
            }
            TypeKind::Dialect(value) => value
                .name()
                .strip_prefix("llvm.")
                .ok_or_else(foreign)?
                .into(),
            _ => return Err(foreign()),
        })
    }

    fn spell_struct(&mut self, ty: &StructType) -> Result<String, String> {
        let body = match &ty.fields {
            Some(fields) => in_braces(&self.list(fields)?, ty.is_packed),
            None if ty.is_opaque => "opaque".into(),
            None => return Err("has a struct that holds itself, and so has no size".into()),
        };
        // A function with many results has as many instructions that name the struct of them all.
        let name = match ty.name {
            Some(name) => name.as_str(),
            None if ty.fields().len() > MAX_UNNAMED_FIELDS => "fields",
            None => return Ok(body),
        };
        let mut unique = name.replace('\0', "_");
        while unique.is_empty() || !self.taken.insert(unique.clone()) {
            put!(unique, ".{}", self.taken.len());
        }
        let name = identifier('%', &unique);
        put!(self.definitions, "{name} = type {body}\n");
        Ok(name)
    }
}

/// The fields of a struct, or of its type.
pub fn in_braces(fields: &str, is_packed: bool) -> String {
    if is_packed {
        format!("<{{ {fields} }}>")
    } else {
        format!("{{ {fields} }}")
    }
}

pub fn with_ellipsis(parameters: String, is_variadic: bool) -> String {
    match (is_variadic, parameters.is_empty()) {
        (false, _) => parameters,
        (true, true) => "...".into(),
        (true, false) => parameters + ", ...",
    }
}

/// What `ty` adds to the name of an intrinsic, such as `v4f32`.
pub fn mangled(ty: Type) -> String {
    match ty.kind() {
        TypeKind::Vector(vector) => {
            let scale = if vector.is_scalable() { "nx" } else { "" };
            format!("{scale}v{}{}", vector.shape[0], mangled(vector.element))
        }
        TypeKind::Integer(..) | TypeKind::Float(_) => ty.to_string(),
        _ if let Some(pointer) = ty.get::<PointerType>() => format!("p{}", pointer.address_space),
        // LLVM corrects the name as it reads it.
        _ => "t".into(),
    }
}
