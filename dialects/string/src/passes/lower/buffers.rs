//! Strings and builders in memrefs.
//!
//! Each element owns what it holds, from the allocation on: a new buffer is filled with a
//! placeholder. An element lets go when it is overwritten, and when its buffer is freed. What is
//! stored has been counted already.
//!
//! ```mlir
//! memref.store %s, %m[%i]     ==>     %old = memref.load %m[%i]
//!                                     memref.store %s, %m[%i]
//!                                     call @string.str.release(%old)
//! ```

use laminir::prelude::*;
use laminir_affine as affine;
use laminir_arith::MulI;
use laminir_func::Func;
use laminir_memref::{
    Alloc, Alloca, ByteView, Cast, Dealloc, Dim, DmaStart, GetGlobal, Global, Load, MemCopy, Rank,
    Realloc, ReinterpretCast, Store,
};
use laminir_scf::{For, If, move_to_heap};

use super::ownership::{count, kind_name, placeholder};
use super::runtime::call;
use super::types::is_managed_buffer;

/// The function that fills the globals, without the prefix of the runtime.
const FILL_GLOBALS: &str = "fill_globals";
/// The global that says whether that has been done.
const ARE_FILLED: &str = "string.globals_are_filled";
/// How many views are followed back from a buffer to its allocation.
const MAX_VIEWS: usize = 64;

/// Makes the buffers of the body own their elements. Its types are not yet lowered.
pub fn count_elements(rw: &mut Rewriter) -> Result {
    let touches_buffer = |op: Op, body: &Body| {
        body.operands(op)
            .iter()
            .chain(body.results(op))
            .any(|&it| is_managed_buffer(body.type_of(it)))
    };
    let all_ops = |body: &Body| {
        body.walk(body.root())
            .filter(|&op| touches_buffer(op, body))
            .collect::<Vec<_>>()
    };

    for op in all_ops(rw) {
        if let Some(alloca) = rw.cast::<Alloca>(op) {
            rw.focus(op);
            move_to_heap(&alloca, rw);
        }
    }
    for op in all_ops(rw) {
        rw.focus(op);
        count_at(op, rw)?;
    }
    Ok(())
}

fn count_at(op: Op, rw: &mut Rewriter) -> Result {
    let after = InsertPoint::After(op);
    if rw.is::<Alloc>(op) {
        let buffer = rw.result(op);
        if is_managed_buffer(rw.type_of(buffer)) {
            rw.at(after, |rw| fill(buffer, Mixed::Static(0), rw));
        }
    } else if let Some(old) = overwritten(op, rw) {
        rw.at(after, |rw| release(old, rw));
    } else if let Some(dealloc) = rw.cast::<Dealloc>(op) {
        let whole = allocation_of(dealloc.memref, rw);
        release_from(whole, Mixed::Static(0), rw);
    } else if let Some(realloc) = rw.cast::<Realloc>(op) {
        let old_size = size_of(realloc.source, 0, rw);
        let new_size = Mixed::join(realloc.size.as_slice(), shape_of(realloc.result, rw))[0];
        release_from(realloc.source, new_size, rw);
        rw.at(after, |rw| fill(realloc.result, old_size, rw));
    } else if let Some(copy) = rw.cast::<MemCopy>(op) {
        copy_elements(&copy, rw)?;
    } else if rw.is::<DmaStart>(op) || rw.is::<affine::DmaStart>(op) {
        recount_around(op, rw);
    } else if rw.is::<ByteView>(op) {
        return Err(rw.error_at(op, "cannot be lowered: strings in raw bytes have no owner"));
    }
    Ok(())
}

/// Builds a load of the string or builder that `op` overwrites, if it is a store of one.
fn overwritten(op: Op, rw: &mut Rewriter) -> Option<Value> {
    if let Some(store) = rw
        .cast::<Store>(op)
        .filter(|store| is_managed_buffer(rw.type_of(store.memref)))
    {
        return Some(rw.value(Load::new(store.memref, &store.indices)));
    }
    let store = rw
        .cast::<affine::Store>(op)
        .filter(|store| is_managed_buffer(rw.type_of(store.memref)))?;
    Some(rw.value(affine::Load::new(store.memref, store.map, &store.operands)))
}

fn release(value: Value, rw: &mut Rewriter) {
    call(
        &format!("{}.release", kind_name(rw.type_of(value))),
        &[value],
        &[],
        rw,
    );
}

fn shape_of(buffer: Value, body: &Body) -> &'static [i64] {
    body.type_of(buffer).shape().expect("the buffer is ranked")
}

fn size_of(buffer: Value, dimension: usize, rw: &mut Rewriter) -> Mixed {
    match shape_of(buffer, rw)[dimension] {
        DYNAMIC => {
            let dimension = rw.index(dimension as i64);
            Mixed::Dynamic(rw.value(Dim::new(buffer, dimension)))
        }
        size => Mixed::Static(size),
    }
}

/// Builds loops over the ranked `buffer`, from `first` on in its first dimension. `visit` gets the
/// indices.
fn each_element(
    buffer: Value,
    first: Mixed,
    rw: &mut Rewriter,
    visit: &dyn Fn(&mut Rewriter, &[Value]),
) {
    fn nest(
        buffer: Value,
        first: Mixed,
        outer: &[Value],
        rw: &mut Rewriter,
        visit: &dyn Fn(&mut Rewriter, &[Value]),
    ) {
        if outer.len() == shape_of(buffer, rw).len() {
            return visit(rw, outer);
        }
        let end = size_of(buffer, outer.len(), rw);
        For::build(rw, first..end, [], |rw, index, []| {
            nest(
                buffer,
                Mixed::Static(0),
                &[outer, &[index]].concat(),
                rw,
                visit,
            );
            []
        });
    }
    nest(buffer, first, &[], rw, visit);
}

fn fill(buffer: Value, first: Mixed, rw: &mut Rewriter) {
    let filler = placeholder(rw.type_of(buffer).element(), rw);
    each_element(buffer, first, rw, &|rw, indices| {
        count(filler, 1, rw);
        rw.build(Store::new(filler, buffer, indices));
    });
    count(filler, -1, rw);
}

fn release_from(buffer: Value, first: Mixed, rw: &mut Rewriter) {
    each_element(buffer, first, rw, &|rw, indices| {
        let old = rw.value(Load::new(buffer, indices));
        release(old, rw);
    });
}

/// A ranked buffer with the elements that freeing `buffer` frees.
fn allocation_of(buffer: Value, rw: &mut Rewriter) -> Value {
    let viewed = |&view: &Value| {
        let op = rw
            .defining_op(view)
            .filter(|&op| rw.kind(op).dialect() == "memref")?;
        let mut sources = rw
            .operands(op)
            .iter()
            .copied()
            .filter(|&it| is_managed_buffer(rw.type_of(it)));
        sources
            .next()
            .filter(|_| sources.next().is_none() && !rw.is::<Realloc>(op))
    };
    let chain: Vec<Value> = std::iter::successors(Some(buffer), viewed)
        .take(MAX_VIEWS)
        .collect();
    let is_allocation =
        |it: Value| rw.producer::<Alloc>(it).is_some() || rw.producer::<Realloc>(it).is_some();
    let allocation = chain.last().copied().filter(|&it| is_allocation(it));
    // A view of no dimensions is mostly the base buffer from the metadata of a larger one.
    let ranked = || {
        chain
            .iter()
            .copied()
            .find(|&it| rw.type_of(it).rank() > Some(0))
    };
    let found = allocation
        .or_else(ranked)
        .or(rw.type_of(buffer).rank().map(|_| buffer));
    found.unwrap_or_else(|| flattened(buffer, rw))
}

/// The elements of an unranked buffer that has no gaps, in one dimension.
fn flattened(buffer: Value, rw: &mut Rewriter) -> Value {
    let rank = rw.value(Rank::new(buffer));
    let one = rw.index(1);
    let [length] = For::build(
        rw,
        Mixed::Static(0)..Mixed::Dynamic(rank),
        [one],
        |rw, dimension, [product]| {
            let size = rw.value(Dim::new(buffer, dimension));
            [rw.value(MulI::new(product, size))]
        },
    );
    let ty = rw.type_of(buffer);
    let flat = MemRefType {
        space: ty.memory_space(),
        ..MemRefType::new([DYNAMIC], ty.element())
    };
    rw.value(ReinterpretCast::new(
        buffer,
        &[],
        &[length],
        &[],
        &[0],
        &[DYNAMIC],
        &[1],
        flat.into(),
    ))
}

fn copy_elements(copy: &View<MemCopy>, rw: &mut Rewriter) -> Result {
    let uncast = |buffer| {
        rw.producer::<Cast>(buffer)
            .map_or(buffer, |cast| cast.source)
    };
    let ranks = [copy.source, copy.target].map(|buffer| {
        rw.type_of(buffer)
            .rank()
            .or(rw.type_of(uncast(buffer)).rank())
    });
    let Some(rank) = ranks[0].or(ranks[1]) else {
        return Err(rw.error_at(
            copy,
            "cannot be lowered: it copies strings between buffers of unknown rank",
        ));
    };
    let [source, target] = [copy.source, copy.target].map(|buffer| with_rank(buffer, rank, rw));
    each_element(source, Mixed::Static(0), rw, &|rw, indices| {
        let new = rw.value(Load::new(source, indices));
        let old = rw.value(Load::new(target, indices));
        count(new, 1, rw);
        rw.build(Store::new(new, target, indices));
        release(old, rw);
    });
    rw.erase(copy);
    Ok(())
}

fn with_rank(buffer: Value, rank: usize, rw: &mut Rewriter) -> Value {
    let ty = rw.type_of(buffer);
    if ty.rank().is_some() {
        return buffer;
    }
    let layout = Some(
        StridedLayout {
            offset: DYNAMIC,
            strides: vec![DYNAMIC; rank],
        }
        .into(),
    );
    let any = MemRefType::new(vec![DYNAMIC; rank], ty.element());
    rw.value(Cast::new(
        buffer,
        MemRefType {
            layout,
            space: ty.memory_space(),
            ..any
        }
        .into(),
    ))
}

/// For an op that moves elements as it likes: counts all that its buffers hold after it, and
/// releases all that they held before.
fn recount_around(op: Op, rw: &mut Rewriter) {
    let mut buffers = rw.operands(op).to_vec();
    buffers.retain(|&value| is_managed_buffer(rw.type_of(value)));
    // The first is the source, which does not change.
    for &buffer in buffers.iter().skip(1) {
        let shape = shape_of(buffer, rw);
        let sizes: Vec<Mixed> = (0..shape.len())
            .map(|dimension| size_of(buffer, dimension, rw))
            .collect();
        let ty = MemRefType::new(shape, rw.type_of(buffer).element());
        let before = rw.value(Alloc::new(&Mixed::split(&sizes).0, &[], ty.into()));
        each_element(buffer, Mixed::Static(0), rw, &|rw, indices| {
            let old = rw.value(Load::new(buffer, indices));
            rw.build(Store::new(old, before, indices));
        });
        rw.at(InsertPoint::After(op), |rw| {
            each_element(buffer, Mixed::Static(0), rw, &|rw, indices| {
                let new = rw.value(Load::new(buffer, indices));
                count(new, 1, rw);
            });
            release_from(before, Mixed::Static(0), rw);
            rw.build(Dealloc::new(before));
        });
    }
}

/// The globals of `module` that start without strings in them.
pub fn unfilled_globals(module: &Body) -> Vec<View<Global>> {
    let globals = module
        .walk(module.root())
        .filter_map(|op| module.cast::<Global>(op));
    let is_unfilled = |global: &View<Global>| {
        is_managed_buffer(global.ty)
            && !global.constant
            && global.initial_value == Some(Attribute::unit())
    };
    globals.filter(is_unfilled).collect()
}

/// Makes a function fill the globals first if it uses one, or starts threads that might.
pub fn fill_globals_on_entry(rw: &mut Rewriter) {
    let needs_them = |op| {
        rw.cast::<GetGlobal>(op)
            .is_some_and(|global| is_managed_buffer(rw.type_of(global.result)))
            || rw
                .interface::<dyn LoopLike>(op)
                .is_some_and(|it| it.is_parallel())
    };
    let code = rw
        .interface::<dyn FunctionLike>(rw.root())
        .and_then(|function| function.code(rw, rw.root()));
    let Some(entry) = code
        .and_then(|code| rw.entry(code))
        .filter(|_| rw.walk(rw.root()).any(needs_them))
    else {
        return;
    };
    rw.focus(rw.first_op(entry).expect("it has a terminator"));
    call(FILL_GLOBALS, &[], &[], rw);
}

/// The function that fills `globals` when it is first called, and the flag by which it knows.
pub fn global_filler(globals: &[View<Global>], module: &Body) -> (Body, NewOp<Global>) {
    let flag_type: Type = MemRefType::new([], Type::I1).into();
    let unset = DenseElements::from_ints(
        TensorType::new([], Type::I1).into(),
        [Int::from_bool(false)],
    );
    let flag = Global::new(ARE_FILLED, flag_type)
        .with(Global::VISIBILITY, Some("private"))
        .with(Global::INITIAL_VALUE, Some(unset.into()));

    let location = module.location(&globals[0]);
    let head = Func::private(&format!("string.{FILL_GLOBALS}"), Type::function([], []));
    let mut function = Body::new(module.context(), head.at(location));
    let rw = &mut Rewriter::new(&mut function, None);
    rw.locate(location);
    Func::fill(rw, |rw, _| {
        let cell = rw.value(GetGlobal::new(ARE_FILLED.into(), flag_type));
        let are_filled = rw.value(Load::new(cell, &[]));
        let fill_all = |rw: &mut Rewriter| {
            for global in globals {
                let buffer = rw.value(GetGlobal::new(global.name.into(), global.ty));
                fill(buffer, Mixed::Static(0), rw);
            }
            let yes = rw.literal(Attribute::bool(true));
            rw.build(Store::new(yes, cell, &[]));
        };
        If::build(rw, are_filled, |_| (), fill_all);
    });
    (function, flag.at(location))
}
