//! Which types LLVM has, and the constraints of the ops.

use laminir::prelude::*;

use super::{
    ArrayType, FuncType, PpcFp128Type, StructType, TargetType, VoidType, is, is_pointer,
    is_storable,
};

/// Whether `ty` is one of LLVM's floats.
pub fn is_float(ty: Type) -> bool {
    use FloatFormat::{BF16, F16, F32, F64, F80, F128};
    matches!(ty.as_float(), Some(BF16 | F16 | F32 | F64 | F80 | F128)) || is::<PpcFp128Type>(ty)
}

/// Whether `ty` is a vector of one dimension, of signless integers, floats or pointers.
pub fn is_vector(ty: Type) -> bool {
    ty.as_vector().is_some_and(|vector| {
        let lane = vector.element;
        vector.shape.len() == 1
            && (lane.is_signless_integer() || is_float(lane) || is_pointer(lane))
    })
}

/// Whether LLVM has the type `ty`, and all that is in it.
pub fn is_compatible(ty: Type) -> bool {
    if ty.is_signless_integer() || is_pointer(ty) {
        return true;
    }
    let mut seen = foldhash::HashSet::default();
    let mut pending = vec![ty];
    while let Some(ty) = pending.pop() {
        if !Compatible::admits(ty) {
            return false;
        }
        laminir::Entity::from(ty).for_each_child(&mut |child| {
            pending.extend(child.as_type().filter(|&child| seen.insert(child)));
        });
    }
    true
}

/// The bits of a number, or of all the lanes of a vector of numbers, at scale 1.
pub fn bit_width(ty: Type) -> Option<u64> {
    let lane = ty.element();
    let width = lane.width().or(is::<PpcFp128Type>(lane).then_some(128))?;
    u64::from(width).checked_mul(lane_count(ty).unwrap_or(1) as u64)
}

/// The number of lanes of a vector, at scale 1.
pub fn lane_count(ty: Type) -> Option<usize> {
    ty.as_vector()?.shape.first().map(|&lanes| lanes as usize)
}

/// Whether `ty` is a vector whose length depends on the hardware.
pub fn is_scalable(ty: Type) -> bool {
    ty.as_vector().is_some_and(VectorType::is_scalable)
}

/// The type of a lane of a vector of one dimension. Any other type is its own.
fn lane(ty: Type) -> Type {
    let vector = ty.as_vector().filter(|vector| vector.shape.len() == 1);
    vector.map_or(ty, |vector| vector.element)
}

fn is_outer_type(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Dialect(value) => value.name().starts_with("llvm."),
        TypeKind::Vector(vector) => vector.shape.len() == 1,
        _ => ty.is_signless_integer() || is_float(ty),
    }
}

fn is_loadable(ty: Type) -> bool {
    let is_opaque = ty.get::<StructType>().is_some_and(|it| it.is_opaque);
    let is_register = ty.get::<TargetType>().is_some_and(|it| !it.has_bytes());
    is_outer_type(ty) && is_storable(ty) && !is_opaque && !is_register
}

constraint! {
    pub Compatible = "a type that LLVM has", |ty| is_outer_type(ty);
    pub Primitive = "a type that LLVM has values of",
        |ty| is_outer_type(ty) && !is::<VoidType>(ty) && !is::<FuncType>(ty);
    pub Loadable = "a type of LLVM that has a size", |ty| is_loadable(ty);
    pub Aggregate = "a struct or an array", |ty| is::<StructType>(ty) || is::<ArrayType>(ty);
    pub NonAggregate = "a type of LLVM other than a struct or an array",
        |ty| is_outer_type(ty) && !Aggregate::admits(ty);
    pub LlvmFloat = "a float that LLVM has", |ty| is_float(ty);
    pub LlvmVector = "a vector of one dimension that LLVM has", |ty| is_vector(ty);
    pub IntVector = "a vector of one dimension of signless integers",
        |ty| is_vector(ty) && ty.element().is_integer();
    pub FloatVector = "a vector of one dimension of floats", |ty| is_vector(ty) && is_float(ty.element());
    pub PointerVector = "a vector of one dimension of pointers", |ty| is_vector(ty) && is_pointer(ty.element());
    pub Mask = "a vector of one dimension of i1", |ty| is_vector(ty) && ty.element() == Type::I1;
    pub IntLike = "a signless integer, or a vector of one dimension of them", |ty| lane(ty).is_signless_integer();
    pub BoolLike = "i1, or a vector of one dimension of them", |ty| lane(ty) == Type::I1;
    pub FloatLike = "a float that LLVM has, or a vector of one dimension of them", |ty| is_float(lane(ty));
    pub PointerLike = "a pointer, or a vector of one dimension of them", |ty| is_pointer(lane(ty));
}
