//! What the builtin types become.

use laminir::prelude::*;
use laminir_llvm as llvm;

/// On some processors LLVM gives the address spaces from here on a meaning of their own.
const FIRST_SPECIAL_SPACE: i64 = 256;

/// The rules for the builtin types.
///
/// | Type | Becomes |
/// |---|---|
/// | `index`, `si8`, `ui8`, `f8E5M2` | `i64`, `i8`, `i8`, `i8` |
/// | `vector<f32>`, `vector<2x4xf32>` | `vector<1xf32>`, `!llvm.array<2 x vector<4xf32>>` |
/// | `memref<?x?xf32>` | `!llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>` |
/// | `memref<*xf32>` | `!llvm.struct<(i64, ptr)>` |
/// | `complex<f32>` | `!llvm.struct<(f32, f32)>` |
/// | `(i32) -> i32` | `!llvm.ptr` |
pub fn type_converter() -> TypeConverter {
    TypeConverter::default().rule(|ty, types| {
        Some(match ty.kind() {
            TypeKind::Function(_) => llvm::ptr(),
            TypeKind::Complex(part) => llvm::struct_of([types.convert(*part); 2]),
            _ if ty.as_vector().is_some() => vector_type(ty.shape()?, types.convert(ty.element())),
            _ if ty.is_memref() => descriptor_type(ty),
            _ => scalar_type(ty)?,
        })
    })
}

/// What a builtin number becomes.
pub(crate) fn scalar_type(ty: Type) -> Option<Type> {
    match ty.as_float() {
        Some(format) if !is_tiny(format) => Some(ty),
        _ => ty.width().map(Type::integer),
    }
}

/// Whether LLVM lacks the format, so that its numbers are kept as their bits.
pub(crate) fn is_tiny(format: FloatFormat) -> bool {
    format.width() <= 8
}

fn vector_type(shape: &[i64], lane: Type) -> Type {
    match *shape {
        [] => row_type(1, lane),
        [length] => row_type(length, lane),
        [count, ref inner @ ..] => llvm::array_of(count as u64, vector_type(inner, lane)),
    }
}

pub(crate) fn row_type(length: i64, lane: Type) -> Type {
    VectorType::new([length], lane).into()
}

/// The type of the pointers into a memref.
pub(crate) fn pointer_type(memref: Type) -> Type {
    llvm::ptr_in(address_space(memref))
}

/// Any memory space but a small number is ordinary memory.
pub(crate) fn address_space(memref: Type) -> u32 {
    let space = memref.memory_space().and_then(Attribute::as_i64);
    space
        .filter(|space| (0..FIRST_SPECIAL_SPACE).contains(space))
        .unwrap_or(0) as u32
}

pub(crate) fn descriptor_type(memref: Type) -> Type {
    let Some(rank) = memref.rank() else {
        return llvm::struct_of([Type::I64, llvm::ptr()]);
    };
    let pointer = pointer_type(memref);
    let mut fields = vec![pointer, pointer, Type::I64];
    if rank > 0 {
        fields.extend([llvm::array_of(rank as u64, Type::I64); 2]);
    }
    llvm::struct_of(fields)
}

/// How an element of `memref` lies in memory.
pub(crate) fn element_layout(memref: Type, rw: &Rewriter) -> Option<&'static llvm::Layout> {
    llvm::Layout::of(rw.converted_type(memref.element()))
}
