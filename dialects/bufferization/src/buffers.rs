//! What an op is bufferized with: the buffers of its operands, and ways to make more.

use foldhash::HashMap;
use laminir::prelude::*;
use laminir_memref::{self as memref, layout};
use laminir_scf as scf;
use laminir_tensor::{Slice, dynamic_sizes, sizes_of, tied_results};

use crate::CloneBuffer;

/// The row-major memref with the shape and the elements of a tensor or a memref.
pub fn plain_buffer(shaped: Type, space: Option<Attribute>) -> Type {
    match shaped.shape() {
        Some(shape) => MemRefType {
            space,
            ..MemRefType::new(shape, shaped.element())
        }
        .into(),
        None => Type::new(TypeKind::UnrankedMemRef(shaped.element(), space)),
    }
}

/// As [`plain_buffer`], with strides and an offset that are only known at run time.
pub fn any_layout(shaped: Type, space: Option<Attribute>) -> Type {
    let plain = plain_buffer(shaped, space);
    plain.as_memref().map_or(plain, |ty| {
        layout::strided(ty, &ty.shape, vec![DYNAMIC; ty.shape.len()], DYNAMIC).into()
    })
}

/// The memref with the shape and elements of `shaped` that a buffer of type `source` can be cast to.
pub fn same_layout(source: Type, shaped: Type) -> Type {
    match source.as_memref().zip(shaped.shape()) {
        Some((source, shape)) => MemRefType {
            shape: shape.to_vec(),
            ..*source
        }
        .into(),
        None => any_layout(shaped, source.memory_space()),
    }
}

/// Whether every buffer of type `from` has the layout and the memory space of `to`, whose shape is
/// compatible.
pub fn has_layout_of(from: Type, to: Type) -> bool {
    let layouts_agree = match (from.as_memref(), to.as_memref()) {
        (_, None) => true,
        (None, Some(_)) => false,
        (Some(from), Some(to)) if from.layout == to.layout => true,
        (Some(from), Some(to)) => from
            .strides_and_offset()
            .zip(to.strides_and_offset())
            .is_some_and(|(ours, theirs)| {
                // The dynamic strides of a row-major buffer are not free, as those of a layout are.
                let is_strided = to
                    .layout
                    .is_some_and(|layout| layout.as_strided().is_some());
                let admits = |ours: i64, theirs: i64| {
                    if theirs == DYNAMIC {
                        is_strided
                    } else {
                        ours == theirs
                    }
                };
                admits(ours.offset, theirs.offset)
                    && ours
                        .strides
                        .iter()
                        .zip(&theirs.strides)
                        .all(|(&a, &b)| admits(a, b))
            }),
    };
    layouts_agree && from.memory_space() == to.memory_space()
}

/// `buffer` as a value of type `ty`, which is cast unless it has that type.
pub fn cast_buffer(rw: &mut Rewriter, buffer: Value, ty: Type) -> Value {
    let source = rw.producer::<memref::Cast>(buffer).map(|cast| cast.source);
    let typed = [Some(buffer), source]
        .into_iter()
        .flatten()
        .find(|&it| rw.type_of(it) == ty);
    typed.unwrap_or_else(|| rw.value(memref::Cast::new(buffer, ty)))
}

/// Builds a new heap buffer with these sizes, as a value of the ranked type `ty`.
pub fn allocate(rw: &mut Rewriter, ty: Type, sizes: &[Mixed], alignment: Option<u64>) -> Value {
    let wanted = ty.as_memref().expect("the type is ranked");
    let build = |rw: &mut Rewriter, ty: Type, sizes: &[Value]| {
        rw.value(memref::Alloc::new(sizes, &[], ty).with(memref::Alloc::ALIGNMENT, alignment))
    };
    let sizes = dynamic_sizes(rw, sizes, &wanted.shape);
    let plain = plain_buffer(ty, wanted.space);
    if has_layout_of(plain, ty) {
        let buffer = build(rw, plain, &sizes);
        return cast_buffer(rw, buffer, ty);
    }
    build(rw, ty, &sizes)
}

/// Whether [`allocate`] can make a buffer of type `ty`.
pub fn can_allocate(ty: Type) -> bool {
    let is_fixed = |ty: &MemRefType| ty.layout_symbols() == 0;
    has_layout_of(plain_buffer(ty, ty.memory_space()), ty) || ty.as_memref().is_some_and(is_fixed)
}

/// Builds a new heap buffer of type `ty` with the contents of `source`.
pub fn duplicate(rw: &mut Rewriter, source: Value, ty: Type, alignment: Option<u64>) -> Value {
    if ty.rank().is_none() && rw.type_of(source).rank().is_none() {
        return rw.value(CloneBuffer::new(source, ty));
    }
    let ranked = [ty, rw.type_of(source)]
        .into_iter()
        .find(|ty| ty.rank().is_some());
    let ranked = ranked.expect("one of the two is ranked");
    let source = if rw.type_of(source).rank().is_some() {
        source
    } else {
        cast_buffer(
            rw,
            source,
            any_layout(ranked, rw.type_of(source).memory_space()),
        )
    };
    let sizes = sizes_of(rw, source);
    let made = if ranked == ty {
        ty
    } else {
        plain_buffer(ranked, ty.memory_space())
    };
    let copy = allocate(rw, made, &sizes, alignment);
    rw.build(memref::MemCopy::new(source, copy));
    cast_buffer(rw, copy, ty)
}

/// Builds one `scf.for` from 0 to each of `sizes`, the first outermost. `body` is given their counters.
pub fn for_each_index(
    rw: &mut Rewriter,
    sizes: &[Mixed],
    body: &mut dyn FnMut(&mut Rewriter, &[Value]),
) {
    fn nest(
        rw: &mut Rewriter,
        sizes: &[Mixed],
        outer: &[Value],
        body: &mut dyn FnMut(&mut Rewriter, &[Value]),
    ) {
        let Some((&size, inner)) = sizes.split_first() else {
            return body(rw, outer);
        };
        scf::For::build(rw, Mixed::Static(0)..size, (), |rw, index, ()| {
            nest(rw, inner, &[outer, &[index]].concat(), body)
        });
    }
    nest(rw, sizes, &[], body);
}

/// The buffers of the op that is being bufferized, and what the ops of one module share.
#[derive(Default)]
pub struct Buffers {
    /// The operands of the op, with a buffer in the place of each tensor. The op may write to those
    /// that its [`Access`](crate::Access) says it does.
    pub operands: Vec<Value>,
    /// The types of its results, with that of the buffer in the place of each tensor type.
    pub result_types: Vec<Type>,
    /// The alignment of new buffers, in bytes.
    pub alignment: Option<u64>,
    globals: HashMap<Attribute, Ident>,
    /// How many of those have each type.
    global_counts: HashMap<Type, usize>,
}

impl Buffers {
    /// Builds an uninitialized buffer for result number `result`, with these sizes.
    pub fn allocate(&self, rw: &mut Rewriter, result: usize, sizes: &[Mixed]) -> Value {
        allocate(rw, self.result_types[result], sizes, self.alignment)
    }

    /// Builds `op` again on the buffers and without its tensor results, which are the buffers of its
    /// inits. It returns what [`bufferize`](crate::Bufferizable::bufferize) must.
    pub fn same_op(&self, op: Op, rw: &mut Rewriter) -> Option<Vec<Value>> {
        let types = rw.types_of(rw.results(op));
        let kept: Vec<&[Type]> = types
            .iter()
            .map(|ty| {
                if ty.is_tensor() {
                    &[]
                } else {
                    std::slice::from_ref(ty)
                }
            })
            .collect();
        let inits: Vec<Value> = tied_results(op, rw)
            .map(|(position, _)| self.operands[position])
            .collect();
        require(inits.len() == types.iter().filter(|ty| ty.is_tensor()).count())?;
        let new = rw
            .blueprint(op)
            .with_operands(&self.operands)
            .with_result_parts(&kept)?;
        let new = rw.rebuild(op, new);

        let mut inits = inits.into_iter();
        let mut others = rw.results(new).iter().copied();
        types
            .iter()
            .map(|ty| {
                if ty.is_tensor() {
                    inits.next()
                } else {
                    others.next()
                }
            })
            .collect()
    }

    /// Builds the buffer of a constant global with these `elements`, which the module gets once.
    pub fn constant(&mut self, rw: &mut Rewriter, from: Op, elements: Attribute) -> Option<Value> {
        let ty = plain_buffer(elements.ty()?, None);
        if !self.globals.contains_key(&elements) {
            let global = memref::Global::new(&self.next_global_name(ty), ty)
                .with(memref::Global::VISIBILITY, Some("private"))
                .with(memref::Global::CONSTANT, true)
                .with(memref::Global::INITIAL_VALUE, Some(elements))
                .with(memref::Global::ALIGNMENT, self.alignment);
            self.globals
                .insert(elements, rw.define(from, global, |_, _| ())?);
        }
        Some(rw.value(memref::GetGlobal::new(self.globals[&elements], ty)))
    }

    /// A name such as `__constant_2x3xf32_1`. Counting here spares a search past all the earlier ones.
    fn next_global_name(&mut self, ty: Type) -> String {
        let sizes: String = ty
            .shape()
            .unwrap_or_default()
            .iter()
            .map(|size| format!("{size}x"))
            .collect();
        let element = ty
            .element()
            .to_string()
            .replace(|letter: char| !letter.is_ascii_alphanumeric(), "");
        let count = self.global_counts.entry(ty).or_default();
        let suffix = if *count == 0 {
            String::new()
        } else {
            format!("_{}", *count - 1)
        };
        *count += 1;
        format!("__constant_{sizes}{element}{suffix}")
    }
}

/// What `buffer` is a cast of, through any number of casts.
pub fn before_casts(mut buffer: Value, body: &Body) -> Value {
    while let Some(cast) = body.producer::<memref::Cast>(buffer) {
        buffer = cast.source;
    }
    buffer
}

/// Builds a copy of `source` into a slice of `dest`.
pub(crate) fn copy_to_slice(
    rw: &mut Rewriter,
    source: Value,
    dest: Value,
    slice: &Slice,
    kept: &[bool],
) {
    let target = slice.build_reduced(rw, dest, kept);
    rw.build(memref::MemCopy::new(source, target));
}
