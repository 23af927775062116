//! Ops that combine lanes.

use super::*;

pub const MAKERS: &[Maker] = &[
    reduction,
    multi_reduction,
    scan,
    fma,
    outer_product,
    contract,
];

fn kind(g: &mut Generator, ty: &Ty) -> &'static str {
    let floats = [
        "add", "add", "mul", "minnumf", "maxnumf", "minimumf", "maximumf",
    ];
    let integers = [
        "add", "add", "mul", "minui", "minsi", "maxui", "maxsi", "and", "or", "xor",
    ];
    g.pick(if ty.is_float() { &floats } else { &integers })
}

fn reduction(g: &mut Generator, ty: &Ty) -> Option<String> {
    let from = ty.dims.is_none().then(|| ty.shaped(g.dims(0..2, true)))?;
    let operands = [Some(g.value(&from)), g.rng.bool().then(|| g.value(ty))];
    let op = format!(
        "vector.reduction <{}>, {} : {from} into {ty}",
        kind(g, ty),
        list(operands.iter().flatten())
    );
    Some(define!(g, "{}", g.maybe_masked(op, &from, Some(ty))))
}

fn multi_reduction(g: &mut Generator, ty: &Ty) -> Option<String> {
    if ty.part(ty.dims()) != *ty {
        return None;
    }
    let mut dims: Vec<(Dim, bool)> = ty.dims().iter().map(|&dim| (dim, false)).collect();
    for dim in g.dims(1..3, !ty.is_scalable()) {
        dims.insert(g.rng.usize(..=dims.len()), (dim, true));
    }
    let from = ty.shaped(Vec::from_iter(dims.iter().map(|dim| dim.0)));
    let source = g.value(&from);
    let acc = g.value(ty);
    let reduced = list((0..dims.len()).filter(|&at| dims[at].1));
    let op = format!(
        "vector.multi_reduction <{}>, {source}, {acc} [{reduced}] : {from} to {ty}",
        kind(g, ty)
    );
    Some(define!(g, "{}", g.maybe_masked(op, &from, Some(ty))))
}

fn scan(g: &mut Generator, ty: &Ty) -> Option<String> {
    let mut dims = ty.dims.clone()?;
    let at = g.rng.usize(..=ty.dims().len());
    let name = g.name();
    let (whole, last, result) = if at < dims.len() && g.rng.bool() {
        dims.remove(at);
        (ty.clone(), ty.shaped(dims), 0)
    } else {
        dims.insert(at, (g.rng.i64(1..4), false));
        (ty.shaped(dims), ty.clone(), 1)
    };
    let source = g.value(&whole);
    let initial = g.value(&last);
    let kind = kind(g, ty);
    let properties = format!("inclusive = {}, reduction_dim = {at} : i64", g.rng.bool());
    emit!(
        g,
        "{name}:2 = vector.scan <{kind}>, {source}, {initial} {{{properties}}} : {whole}, {last}"
    );
    Some(format!("{name}#{result}"))
}

fn fma(g: &mut Generator, ty: &Ty) -> Option<String> {
    ty.dims.as_ref().filter(|_| ty.is_float())?;
    Some(define!(
        g,
        "vector.fma {} : {ty}",
        list([0; 3].map(|_| g.value(ty)))
    ))
}

fn outer_product(g: &mut Generator, ty: &Ty) -> Option<String> {
    let ([_] | [(_, false), _]) = ty.dims() else {
        return None;
    };
    let lhs = ty.part(&ty.dims()[..1]);
    let rhs = ty.part(&ty.dims()[1..]);
    let factors = list([&lhs, &rhs].map(|factor| g.value(factor)));
    if g.rng.u32(..3) == 0 {
        return Some(define!(g, "vector.outerproduct {factors} : {lhs}, {rhs}"));
    }
    let acc = g.value(ty);
    let kind = kind(g, ty);
    let op = format!(
        "vector.outerproduct {factors}, {acc} {{kind = #vector.kind<{kind}>}} : {lhs}, {rhs}"
    );
    Some(define!(g, "{}", g.maybe_masked(op, ty, Some(ty))))
}

fn contract(g: &mut Generator, ty: &Ty) -> Option<String> {
    if ty.part(ty.dims()) != *ty {
        return None;
    }
    let ranges = [ty.dims(), &g.dims(1..3, false)].concat();
    let kept = ty.dims().len();
    let names = g.order(ranges.len());
    // For each iterator: 0 if only the left factor has it, 1 if only the right one, and 2 if both.
    let sides: Vec<usize> = (0..ranges.len())
        .map(|at| if at < kept { g.rng.usize(..3) } else { 2 })
        .collect();
    let factors = if ty.is_float() {
        [ty.element, "f16", "f64"]
    } else {
        [ty.element, "i8", "i32"]
    };
    let element = g.pick(&factors[usize::from(ty.element == "si16")..]);
    let mut along = |side: usize| {
        Vec::from_iter(
            g.order(ranges.len())
                .into_iter()
                .filter(|&at| sides[at] != 1 - side),
        )
    };
    let iterators = [along(0), along(1), Vec::from_iter(0..kept)];
    let [lhs, rhs] = [0, 1].map(|side| {
        ty.of(element)
            .shaped(Vec::from_iter(iterators[side].iter().map(|&at| ranges[at])))
    });
    let inputs = list((0..ranges.len()).map(|name| format!("d{name}")));
    let map = |iterators: &Vec<usize>| {
        format!(
            "affine_map<({inputs}) -> ({})>",
            list(iterators.iter().map(|&at| format!("d{}", names[at])))
        )
    };
    let mut by_name = Vec::from_iter(0..ranges.len());
    by_name.sort_by_key(|&at| names[at]);
    let types = list(by_name.iter().map(|&at| {
        if at < kept {
            "\"parallel\""
        } else {
            "\"reduction\""
        }
    }));
    let maps = list(iterators.iter().map(map));
    let kind = kind(g, ty);
    let operands = list([&lhs, &rhs, ty].map(|ty| g.value(ty)));
    let properties = format!(
        "indexing_maps = [{maps}], iterator_types = [{types}], kind = #vector.kind<{kind}>"
    );
    let op = format!("vector.contract {{{properties}}} {operands} : {lhs}, {rhs} into {ty}");
    let space = ty.shaped(Vec::from_iter(by_name.iter().map(|&at| ranges[at])));
    Some(define!(g, "{}", g.maybe_masked(op, &space, Some(ty))))
}
