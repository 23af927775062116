//! Ops that move lanes.

use super::*;

pub const MAKERS: &[Maker] = &[
    broadcast,
    broadcast,
    shape_cast,
    shape_cast,
    transpose,
    extract,
    extract,
    insert,
    slice,
    insert_slice,
    shuffle,
    slide,
    interleave,
    deinterleave,
    from_elements,
    to_elements,
    bitcast,
    scalable_part,
    box_mask,
];

fn broadcast(g: &mut Generator, ty: &Ty) -> Option<String> {
    let kept = &ty.dims.as_ref()?[g.rng.usize(..=ty.dims().len())..];
    let dims: Vec<Dim> = kept
        .iter()
        .map(|&dim| if g.rng.u32(..3) == 0 { UNIT } else { dim })
        .collect();
    let from = if g.rng.u32(..4) == 0 {
        ty.shaped(dims)
    } else {
        ty.part(&dims)
    };
    Some(define!(
        g,
        "vector.broadcast {} : {from} to {ty}",
        g.value(&from)
    ))
}

fn shape_cast(g: &mut Generator, ty: &Ty) -> Option<String> {
    let mut rest = ty.dims.as_ref().map(|_| ty.lanes())?;
    let mut dims = Vec::new();
    for _ in 0..g.rng.usize(..3) {
        let size = g.pick(&Vec::from_iter((1..=rest).filter(|size| rest % size == 0)));
        dims.push((size, false));
        rest /= size;
    }
    dims.push((rest, ty.is_scalable()));
    g.rng.shuffle(&mut dims);
    let from = ty.shaped(dims);
    Some(define!(
        g,
        "vector.shape_cast {} : {from} to {ty}",
        g.value(&from)
    ))
}

fn transpose(g: &mut Generator, ty: &Ty) -> Option<String> {
    let order = g.order(ty.dims().len());
    let mut dims = ty.dims.clone().filter(|dims| dims.len() > 1)?;
    order
        .iter()
        .zip(ty.dims())
        .for_each(|(&from, &dim)| dims[from] = dim);
    let from = ty.shaped(dims);
    Some(define!(
        g,
        "vector.transpose {}, [{}] : {from} to {ty}",
        g.value(&from),
        list(order)
    ))
}

fn position(g: &mut Generator, dims: &[Dim]) -> String {
    list(
        dims.iter()
            .map(|dim| match (g.rng.i64(0..dim.0), g.rng.u32(..3)) {
                (index, 0) => g.integer(index, "index"),
                (index, _) => index.to_string(),
            }),
    )
}

fn extract(g: &mut Generator, ty: &Ty) -> Option<String> {
    if ty.part(ty.dims()) != *ty {
        return None;
    }
    let outer = g.dims(0..3, !ty.is_scalable());
    let from = ty.shaped([&outer, ty.dims()].concat());
    Some(define!(
        g,
        "vector.extract {}[{}] : {ty} from {from}",
        g.value(&from),
        position(g, &outer)
    ))
}

fn insert(g: &mut Generator, ty: &Ty) -> Option<String> {
    let (outer, inner) = ty.dims.as_ref()?.split_at(g.rng.usize(..=ty.dims().len()));
    let part = ty.part(inner);
    let mut whole = g.value(ty);
    for _ in 0..g.pick(&[1, 1, 2, 5]) {
        whole = define!(
            g,
            "vector.insert {}, {whole}[{}] : {part} into {ty}",
            g.value(&part),
            position(g, outer)
        );
    }
    Some(whole)
}

fn slice(g: &mut Generator, ty: &Ty) -> Option<String> {
    let mut dims = ty.dims.clone().filter(|dims| !dims.is_empty())?;
    let mut offsets = Vec::new();
    for dim in &mut dims[..g.rng.usize(1..=ty.dims().len())] {
        let extra = if dim.1 { 0 } else { g.rng.i64(0..3) };
        offsets.push(g.rng.i64(0..=extra));
        dim.0 += extra;
    }
    let from = ty.shaped(dims);
    let sizes = list(ty.dims()[..offsets.len()].iter().map(|dim| dim.0));
    let properties = format!(
        "offsets = {offsets:?}, sizes = [{sizes}], strides = {:?}",
        vec![1; offsets.len()]
    );
    Some(define!(
        g,
        "vector.extract_strided_slice {} {{{properties}}} : {from} to {ty}",
        g.value(&from)
    ))
}

fn insert_slice(g: &mut Generator, ty: &Ty) -> Option<String> {
    let skipped = ty.dims().first().map(|_| g.rng.usize(..ty.dims().len()))?;
    let shrink = |(at, &dim): (usize, &Dim)| match dim {
        _ if at < skipped => UNIT,
        (size, false) => (g.rng.i64(1..=size), false),
        scalable => scalable,
    };
    let dims: Vec<Dim> = ty.dims().iter().enumerate().map(shrink).collect();
    let offsets = list(
        dims.iter()
            .zip(ty.dims())
            .map(|(part, whole)| g.rng.i64(0..=whole.0 - part.0)),
    );
    let part = ty.shaped(&dims[skipped..]);
    let strides = vec![1; dims.len() - skipped];
    let value = g.value(&part);
    let dest = g.value(ty);
    let properties = format!("offsets = [{offsets}], strides = {strides:?}");
    Some(define!(
        g,
        "vector.insert_strided_slice {value}, {dest} {{{properties}}} : {part} into {ty}"
    ))
}

fn shuffle(g: &mut Generator, ty: &Ty) -> Option<String> {
    let (&(count, _), inner) = ty.dims().split_first().filter(|_| !ty.is_scalable())?;
    let items = [0, 1].map(|_| if g.rng.bool() { count } else { g.rng.i64(1..4) });
    let [first, second] = items.map(|items| ty.shaped([&[(items, false)], inner].concat()));
    let start = g.pick(&[0, 1, items[0]]);
    let is_run = g.rng.u32(..3) == 0;
    let mask = list(
        (0..count)
            .map(|at| if is_run { start + at } else { g.rng.i64(0..99) } % (items[0] + items[1])),
    );
    Some(define!(
        g,
        "vector.shuffle {}, {} [{mask}] : {first}, {second}",
        g.value(&first),
        g.value(&second)
    ))
}

fn slide(g: &mut Generator, ty: &Ty) -> Option<String> {
    let &[(length, false)] = ty.dims() else {
        return None;
    };
    let near = g.rng.i64(-length - 1..=length + 1);
    let others = [
        (-1, "i1"),
        (-128, "i8"),
        (i64::MAX, "index"),
        (i64::MIN, "i64"),
        (1 << 32, "i128"),
    ];
    let (amount, width) = if g.rng.bool() {
        (near, g.pick(&["i8", "i32", "index"]))
    } else {
        g.pick(&others)
    };
    let name = g.pick(&["shift", "rotate"]);
    let source = g.value(ty);
    let amount = g.integer(amount, width);
    Some(define!(
        g,
        "vector.{name} {source}, {amount} : {ty}, {width}"
    ))
}

fn with_row(ty: &Ty, resize: impl FnOnce(i64) -> Option<i64>) -> Option<Ty> {
    let (&(length, is_scalable), outer) = ty.dims().split_last()?;
    Some(ty.shaped([outer, &[(resize(length)?, is_scalable)]].concat()))
}

fn interleave(g: &mut Generator, ty: &Ty) -> Option<String> {
    let half = with_row(ty, |length| (length % 2 == 0).then_some(length / 2))?;
    Some(define!(
        g,
        "vector.interleave {}, {} : {half} -> {ty}",
        g.value(&half),
        g.value(&half)
    ))
}

fn deinterleave(g: &mut Generator, ty: &Ty) -> Option<String> {
    let whole = with_row(ty, |length| Some(2 * length))?;
    let name = g.name();
    emit!(
        g,
        "{name}:2 = vector.deinterleave {} : {whole} -> {ty}",
        g.value(&whole)
    );
    g.values.push((ty.clone(), format!("{name}#0")));
    Some(format!("{name}#{}", g.rng.u32(..2)))
}

/// The lanes of a new value of a fixed type.
fn elements(g: &mut Generator, ty: &Ty) -> Vec<String> {
    let name = g.name();
    emit!(
        g,
        "{name}:{} = vector.to_elements {} : {ty}",
        ty.lanes(),
        g.value(ty)
    );
    (0..ty.lanes())
        .map(|lane| format!("{name}#{lane}"))
        .collect()
}

fn from_elements(g: &mut Generator, ty: &Ty) -> Option<String> {
    ty.dims
        .as_ref()
        .filter(|_| !ty.is_scalable() && ty.lanes() <= 12)?;
    let count = ty.lanes() as usize;
    let stride = g.rng.usize(..3);
    let lanes: Vec<String> = match stride {
        0 => (0..count).map(|_| g.value(&ty.part(&[]))).collect(),
        _ => elements(g, &ty.shaped([(3, false), (ty.lanes(), false)])).split_off(count),
    };
    Some(define!(
        g,
        "vector.from_elements {} : {ty}",
        list(lanes.iter().step_by(stride.max(1)).take(count))
    ))
}

fn to_elements(g: &mut Generator, ty: &Ty) -> Option<String> {
    let from = ty.dims.is_none().then(|| ty.shaped(g.dims(0..3, false)))?;
    let lanes = elements(g, &from);
    Some(g.pick(&lanes))
}

/// Only from integers, as the bits of a NaN are not fixed, and only to them, so that there are few
/// NaNs.
fn bitcast(g: &mut Generator, ty: &Ty) -> Option<String> {
    let from = ty.of(g.pick(&["i1", "i4", "i8", "i24", "i32", "si16"]));
    let bits = |length| {
        Some(length * i64::from(ty.width())).filter(|_| !ty.is_float() && ty.element != "index")
    };
    let width = i64::from(from.width());
    let from = with_row(&from, |length| {
        bits(length)
            .filter(|bits| bits % width == 0)
            .map(|bits| bits / width)
    })?;
    Some(define!(
        g,
        "vector.bitcast {} : {from} to {ty}",
        g.value(&from)
    ))
}

fn scalable_part(g: &mut Generator, ty: &Ty) -> Option<String> {
    let &[(length, is_scalable)] = ty.dims() else {
        return None;
    };
    if is_scalable && g.rng.bool() {
        let part = ty.shaped([(1, g.rng.bool())]);
        let at = g.rng.i64(0..length);
        return Some(define!(
            g,
            "vector.scalable.insert {}, {}[{at}] : {part} into {ty}",
            g.value(&part),
            g.value(ty)
        ));
    }
    let whole = ty.shaped([(2 * length, true)]);
    let at = g.pick(&[0, length]);
    Some(define!(
        g,
        "vector.scalable.extract {}[{at}] : {ty} from {whole}",
        g.value(&whole)
    ))
}

pub fn box_mask(g: &mut Generator, ty: &Ty) -> Option<String> {
    ty.dims().first().filter(|_| ty.element == "i1")?;
    if g.rng.u32(..3) == 0 {
        let sizes = list(
            ty.dims()
                .iter()
                .map(|dim| if dim.1 { dim.0 } else { g.rng.i64(1..=dim.0) }),
        );
        return Some(define!(g, "vector.constant_mask [{sizes}] : {ty}"));
    }
    let sizes = list(ty.dims().iter().map(|&(size, is_scalable)| {
        let near = g.rng.i64(0..=size);
        let size = g.pick(&[near, near, size, size, size + 1, 1 << 32, 1 - (1 << 32)]);
        let size = g.integer(size, "index");
        if is_scalable && g.rng.bool() {
            define!(
                g,
                "arith.muli {size}, {} : index",
                define!(g, "vector.vscale")
            )
        } else {
            size
        }
    }));
    Some(define!(g, "vector.create_mask {sizes} : {ty}"))
}
