//! How values cross a call. It is upstream's convention: a memref goes in as the fields of its
//! descriptor, and several results come back in a struct.

use laminir::prelude::*;
use laminir_llvm as llvm;

use crate::build::{Build, leaf_types};
use crate::descriptor::{Descriptor, DescriptorParts};
use crate::runtime;
use crate::types::{descriptor_type, pointer_type};
use crate::unranked::{Unranked, is_unranked};

/// The choices that upstream's passes offer.
#[derive(Clone, Copy, Default)]
pub(crate) struct Convention {
    /// Whether a memref crosses as one pointer, which needs its type to tell all else.
    pub has_bare_pointers: bool,
}

/// One converted argument or result. A value whose type splits has several.
#[derive(Clone, Copy)]
pub(super) struct Part {
    /// Which argument or result it belongs to.
    pub position: usize,
    pub original: Type,
    pub converted: Type,
    is_bare: bool,
}

impl Part {
    /// `None` if a memref cannot be a bare pointer.
    pub fn all(types: &[Type], rw: &Rewriter) -> Option<Vec<Self>> {
        let convention = rw.held::<Convention>();
        let mut parts = Vec::new();
        for (position, &original) in types.iter().enumerate() {
            let is_bare = convention.has_bare_pointers && original.is_memref();
            require(!is_bare || fits_bare_pointer(original))?;
            let converted = rw.converted_types(original).into_iter();
            parts.extend(converted.map(|converted| Self {
                position,
                original,
                converted,
                is_bare,
            }));
        }
        Some(parts)
    }

    pub fn is_spread(self) -> bool {
        self.original.is_memref() && !self.is_bare
    }

    /// The type that it has as a result.
    pub fn whole_type(self) -> Type {
        if self.is_bare {
            pointer_type(self.original)
        } else {
            self.converted
        }
    }

    /// The types of the parameters that stand for it.
    pub fn parameter_types(self) -> Vec<Type> {
        if self.is_spread() {
            leaf_types(self.converted)
        } else {
            vec![self.whole_type()]
        }
    }

    fn to_whole(self, value: Value, rw: &mut Rewriter) -> Value {
        match Descriptor::new(value, self.original) {
            Some(descriptor) if self.is_bare => descriptor.aligned(rw),
            _ => value,
        }
    }

    fn with_descriptor(self, whole: Value, rw: &mut Rewriter) -> Value {
        match self.original.shape() {
            Some(shape) if self.is_bare => {
                DescriptorParts::row_major(whole, Mixed::join(&[], shape), rw)
                    .build(self.original, rw)
            }
            _ => whole,
        }
    }

    /// What a call passes for the converted `value`.
    pub fn to_arguments(self, value: Value, rw: &mut Rewriter) -> Vec<Value> {
        if self.is_spread() {
            rw.leaves(value)
        } else {
            vec![self.to_whole(value, rw)]
        }
    }

    /// The converted value that a function gets in `parameters`.
    pub fn gather(self, parameters: &[Value], rw: &mut Rewriter) -> Value {
        match self.is_spread() {
            true => rw.assemble(descriptor_type(self.original), parameters),
            false => self.with_descriptor(parameters[0], rw),
        }
    }

    /// The attribute that has LLVM extend a narrow integer to a register, as C expects.
    pub fn extension(self) -> Option<&'static str> {
        match *self.original.kind() {
            TypeKind::Integer(32.., _) => None,
            TypeKind::Integer(1, _) | TypeKind::Integer(_, Signedness::Unsigned) => {
                Some("llvm.zeroext")
            }
            TypeKind::Integer(..) => Some("llvm.signext"),
            _ => None,
        }
    }
}

pub(crate) fn fits_bare_pointer(memref: Type) -> bool {
    memref
        .as_memref()
        .is_some_and(|it| it.layout.is_none() && !it.shape.contains(&DYNAMIC))
}

/// The one type in which `results` come back, if there are any.
pub(super) fn packed_type(results: &[Part]) -> Option<Type> {
    match results {
        [] => None,
        [only] => Some(only.whole_type()),
        _ => Some(llvm::struct_of(Vec::from_iter(
            results.iter().map(|part| part.whole_type()),
        ))),
    }
}

/// What a function returns for the converted `values`.
pub(super) fn pack(results: &[Part], values: &[Value], rw: &mut Rewriter) -> Option<Value> {
    let mut returned = Vec::new();
    for (part, &value) in results.iter().zip(values) {
        returned.push(match is_unranked(part.original) {
            true => Unranked::new(value, rw).copied_to_heap(rw).build(rw),
            false => part.to_whole(value, rw),
        });
    }
    if let [only] = returned[..] {
        return Some(only);
    }
    let empty = rw.poison(packed_type(results)?);
    let fields = returned.into_iter().zip(0..);
    Some(fields.fold(empty, |packed, (value, field)| {
        rw.with_field(packed, value, &[field])
    }))
}

/// The converted values in what a call has returned.
pub(super) fn unpack(results: &[Part], packed: Value, rw: &mut Rewriter) -> Vec<Value> {
    let unpack_one = |(part, field): (&Part, i64)| {
        let value = if results.len() == 1 {
            packed
        } else {
            rw.field(packed, &[field])
        };
        if !is_unranked(part.original) {
            return part.with_descriptor(value, rw);
        }
        let on_heap = Unranked::new(value, rw);
        let on_stack = on_heap.copied_to_stack(rw);
        runtime::call(rw, "c.free", &[on_heap.descriptor]);
        on_stack.build(rw)
    };
    results.iter().zip(0..).map(unpack_one).collect()
}
