//! Ops that access buffers and tensors.

use super::*;

pub const MAKERS: &[Maker] = &[transfer_read, transfer_read, load];

/// The shape of every buffer and tensor.
const SIZES: [i64; 3] = [4, 5, 6];

/// A buffer, or the latest value of a tensor.
#[derive(Clone)]
pub struct Store {
    name: String,
    ty: String,
    element: &'static str,
    has_dense_rows: bool,
}

impl Store {
    fn is_tensor(&self) -> bool {
        self.ty.starts_with("tensor")
    }
}

fn new_store(g: &mut Generator, ty: &Ty) -> Store {
    let element = ty.element;
    let kind = g.rng.u32(
        ..if g.has_tensors && ty.element != "si16" {
            6
        } else {
            3
        },
    );
    let columns = if kind == 2 { 12 } else { 6 };
    let numbers = g.numbers(&[4, 5, columns].map(|size| (size, false)), ty);
    let shape = format!("4x5x{columns}x{element}");
    if kind > 2 {
        let name = define!(g, "arith.constant dense<{numbers}> : tensor<{shape}>");
        return Store {
            name,
            ty: format!("tensor<{shape}>"),
            element,
            has_dense_rows: true,
        };
    }
    let symbol = g.name().replace('%', "@");
    let whole = format!("memref<{shape}>");
    g.globals += &format!("memref.global \"private\" {symbol} : {whole} = dense<{numbers}>\n");
    let global = define!(g, "memref.get_global {symbol} : {whole}");
    let (op, ty) = match kind {
        0 => {
            return Store {
                name: global,
                ty: whole,
                element,
                has_dense_rows: true,
            };
        }
        1 => (
            format!("memref.cast {global}"),
            format!("memref<?x?x?x{element}>"),
        ),
        _ => (
            format!("memref.subview {global}[0, 0, 1] [4, 5, 6] [1, 1, 2]"),
            format!("memref<4x5x6x{element}, strided<[60, 12, 2], offset: 1>>"),
        ),
    };
    Store {
        name: define!(g, "{op} : {whole} to {ty}"),
        ty,
        element,
        has_dense_rows: kind == 1,
    }
}

/// The number of a store for the lanes of `ty`.
fn store(g: &mut Generator, ty: &Ty) -> usize {
    g.stores
        .iter()
        .position(|store| store.element == ty.element)
        .unwrap_or_else(|| {
            let store = new_store(g, ty);
            g.stores.push(store);
            g.stores.len() - 1
        })
}

/// The most items that a dimension has.
fn reach((size, is_scalable): Dim) -> i64 {
    size << u32::from(is_scalable)
}

/// The indices, the attributes and the shape of the masks of a transfer.
fn transfer(g: &mut Generator, ty: &Ty, may_repeat: bool) -> Option<(String, String, Ty)> {
    let dims = ty.dims.as_ref().filter(|dims| dims.len() <= 3)?;
    let order = if g.rng.bool() {
        g.order(3)
    } else {
        vec![0, 1, 2]
    };
    let axes: Vec<Option<usize>> = order[3 - dims.len()..]
        .iter()
        .map(|&axis| Some(axis).filter(|_| !may_repeat || g.rng.u32(..6) > 0))
        .collect();
    let mut in_bounds = vec![true; dims.len()];
    let mut masked = Vec::new();
    let indices = list((0..3).map(|axis| {
        let size = SIZES[axis];
        let at = axes.iter().position(|&followed| followed == Some(axis));
        let starts = if at.is_some() { -2..size + 1 } else { 0..size };
        let start = if g.rng.bool() { g.rng.i64(starts) } else { 0 };
        if let Some(at) = at {
            in_bounds[at] = start >= 0 && start + reach(dims[at]) <= size && g.rng.u32(..3) > 0;
            masked.push(dims[at]);
        }
        g.integer(start, "index")
    }));
    let results = list(
        axes.iter()
            .map(|axis| axis.map_or("0".into(), |axis| format!("d{axis}"))),
    );
    let attributes = format!(
        "{{in_bounds = {in_bounds:?}, permutation_map = affine_map<(d0, d1, d2) -> ({results})>}}"
    );
    Some((indices, attributes, ty.shaped(masked)))
}

/// The last operand of a transfer that has a mask of its own, a quarter of the time.
fn own_mask(g: &mut Generator, space: &Ty) -> String {
    if space.dims().is_empty() || g.rng.u32(..4) > 0 {
        String::new()
    } else {
        format!(", {}", g.mask(space))
    }
}

fn transfer_read(g: &mut Generator, ty: &Ty) -> Option<String> {
    let (indices, attributes, space) = transfer(g, ty, true)?;
    let store = store(g, ty);
    let padding = g.value(&ty.part(&[]));
    let mask = own_mask(g, &space);
    let store = g.stores[store].clone();
    let op = format!(
        "vector.transfer_read {}[{indices}], {padding}{mask} {attributes} : {}, {ty}",
        store.name, store.ty
    );
    Some(match g.rng.u32(..6) {
        0 if !space.dims().is_empty() => {
            let mask = g.mask(&space);
            let passthru = g.value(ty);
            define!(
                g,
                "vector.mask {mask}, {passthru} {{ {op} }} : {} -> {ty}",
                space.of("i1")
            )
        }
        1 => define!(g, "{}", g.maybe_masked(op, &space, Some(ty))),
        _ => define!(g, "{op}"),
    })
}

/// A load, or else a store of `value`.
fn access(g: &mut Generator, ty: &Ty, value: Option<&str>) -> Option<String> {
    let store = store(g, ty);
    let Store {
        name,
        ty: memref,
        has_dense_rows,
        ..
    } = Some(g.stores[store].clone()).filter(|store| !store.is_tensor())?;
    let dims = [
        &vec![UNIT; 3usize.checked_sub(ty.dims.as_ref()?.len())?],
        ty.dims(),
    ]
    .concat();
    let rooms = dims
        .iter()
        .zip(SIZES)
        .map(|(&dim, size)| Some(size - reach(dim)).filter(|&room| room >= 0));
    let rooms = rooms.collect::<Option<Vec<_>>>()?;
    let form = if ty.dims().is_empty() {
        0
    } else {
        g.rng.usize(..4)
    };
    if (form == 0 && !has_dense_rows) || (form == 2 && ty.is_scalable()) {
        return None;
    }
    let starts: Vec<i64> = rooms.into_iter().map(|room| g.rng.i64(0..=room)).collect();
    let place = format!(
        "{name}[{}]",
        list(starts.iter().map(|&start| g.integer(start, "index")))
    );
    if form == 0 {
        return Some(match value {
            Some(value) => format!("vector.store {value}, {place} : {memref}, {ty}"),
            None => format!("vector.load {place} : {memref}, {ty}"),
        });
    }
    let mut place = place;
    let mut types = memref;
    if form == 3 {
        let offsets = ty.of(g.pick(&["i8", "i32", "index"]));
        let any = g.value(&offsets);
        let zero = define!(g, "arith.constant dense<{}> : {offsets}", -starts[2]);
        let columns = define!(g, "arith.constant dense<6> : {offsets}");
        let column = define!(g, "arith.remui {any}, {columns} : {offsets}");
        place += &format!(
            "[{}]",
            define!(g, "arith.addi {column}, {zero} : {offsets}")
        );
        types += &format!(", {offsets}");
    }
    let mask = g.mask(ty);
    let types = format!("{types}, {}, {ty}", ty.of("i1"));
    let [read, write] = [
        ["maskedload", "maskedstore"],
        ["expandload", "compressstore"],
        ["gather", "scatter"],
    ][form - 1];
    Some(match value {
        Some(value) => format!("vector.{write} {place}, {mask}, {value} : {types}"),
        None => match format!(
            "vector.{read} {place}, {mask}, {} : {types} into {ty}",
            g.value(ty)
        ) {
            op if form == 3 => g.maybe_masked(op, ty, Some(ty)),
            op => op,
        },
    })
}

fn load(g: &mut Generator, ty: &Ty) -> Option<String> {
    Some(define!(g, "{}", access(g, ty, None)?))
}

impl Generator {
    pub(super) fn write(&mut self, ty: &Ty) {
        let value = self.value(ty);
        let at = store(self, ty);
        if let Some(op) = self
            .rng
            .bool()
            .then(|| access(self, ty, Some(&value)))
            .flatten()
        {
            return emit!(self, "{op}");
        }
        let (indices, attributes, space) =
            transfer(self, ty, false).expect("the vector has few dimensions");
        let mask = own_mask(self, &space);
        let store = self.stores[at].clone();
        let op = format!(
            "vector.transfer_write {value}, {}[{indices}]{mask} {attributes} : {ty}, {}",
            store.name, store.ty
        );
        if store.is_tensor() {
            self.stores[at].name = define!(self, "{op}");
        } else {
            emit!(self, "{}", self.maybe_masked(op, &space, None));
        }
    }

    /// Buffers are read element by element, so that a fault of vector reads cannot hide one of
    /// writes.
    pub(super) fn print_stores(&mut self) {
        for store in self.stores.clone() {
            let Store { name, ty, .. } = &store;
            let scalar = Ty::scalar(store.element);
            if store.is_tensor() {
                let all = scalar.shaped(SIZES.map(|size| (size, false)));
                let padding = self.leaf(&scalar);
                let zero = self.integer(0, "index");
                let lanes = define!(
                    self,
                    "vector.transfer_read {name}[{zero}, {zero}, {zero}], {padding} : {ty}, {all}"
                );
                self.print(&lanes, &all);
                continue;
            }
            emit!(
                self,
                "affine.for %i = 0 to 4 {{ affine.for %j = 0 to 5 {{ affine.for %k = 0 to 6 {{"
            );
            let element = define!(self, "memref.load {name}[%i, %j, %k] : {ty}");
            self.print(&element, &scalar);
            emit!(self, "}} }} }}");
        }
    }
}
