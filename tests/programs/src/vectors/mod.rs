//! Seeded random programs over vectors. None has poison or undefined behaviour at a scale of 1 or 2.
//!
//! A value is made on demand: an op that can give its type is drawn, and then the operands of that
//! op.

mod arithmetic;
mod memory;
mod moves;

use std::fmt::{self, Display};

use fastrand::Rng;

use crate::list;

/// Each with its width.
const ELEMENTS: [(&str, u32); 12] = [
    ("i32", 32),
    ("f32", 32),
    ("i1", 1),
    ("i8", 8),
    ("index", 64),
    ("f64", 64),
    ("f16", 16),
    ("bf16", 16),
    ("f8E5M2", 8),
    ("i24", 24),
    ("i4", 4),
    ("si16", 16),
];

/// A size, and whether it is scalable.
type Dim = (i64, bool);
const UNIT: Dim = (1, false);

/// A vector type with at most one scalable dimension, or a scalar if it has no list of them.
#[derive(Clone, PartialEq)]
struct Ty {
    dims: Option<Vec<Dim>>,
    element: &'static str,
}

impl Ty {
    fn scalar(element: &'static str) -> Self {
        Self {
            dims: None,
            element,
        }
    }

    fn dims(&self) -> &[Dim] {
        self.dims.as_deref().unwrap_or_default()
    }

    fn shaped(&self, dims: impl Into<Vec<Dim>>) -> Self {
        Self {
            dims: Some(dims.into()),
            ..*self
        }
    }

    /// As `shaped`, but no dimensions give a scalar.
    fn part(&self, dims: &[Dim]) -> Self {
        if dims.is_empty() {
            Self::scalar(self.element)
        } else {
            self.shaped(dims)
        }
    }

    fn of(&self, element: &'static str) -> Self {
        Self {
            element,
            ..self.clone()
        }
    }

    fn lanes(&self) -> i64 {
        self.dims().iter().map(|dim| dim.0).product()
    }

    fn is_scalable(&self) -> bool {
        self.dims().iter().any(|dim| dim.1)
    }

    fn is_float(&self) -> bool {
        self.element.contains('f')
    }

    fn width(&self) -> u32 {
        ELEMENTS
            .iter()
            .find(|known| known.0 == self.element)
            .map_or(64, |known| known.1)
    }
}

impl Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(dims) = &self.dims else {
            return f.write_str(self.element);
        };
        let dim = |&(size, is_scalable): &Dim| {
            if is_scalable {
                format!("[{size}]x")
            } else {
                format!("{size}x")
            }
        };
        write!(
            f,
            "vector<{}{}>",
            dims.iter().map(dim).collect::<String>(),
            self.element
        )
    }
}

/// Defines a value of the type, unless its op cannot give one.
type Maker = fn(&mut Generator, &Ty) -> Option<String>;

pub struct Generator {
    rng: Rng,
    globals: String,
    text: String,
    names: usize,
    values: Vec<(Ty, String)>,
    stores: Vec<memory::Store>,
    /// How many more ops may stand behind the value that is being made.
    depth: u32,
    /// How often in a hundred an op only moves lanes.
    moving: u32,
    has_tensors: bool,
}

impl Generator {
    pub fn program(seed: u64, has_tensors: bool) -> String {
        let mut rng = Rng::with_seed(seed);
        let moving = [40, 70, 100][rng.usize(..3)];

        let mut g = Self {
            rng,
            globals: Default::default(),
            text: Default::default(),
            names: 0,
            values: Default::default(),
            stores: Default::default(),
            depth: 0,
            moving,
            has_tensors,
        };
        // No optimizer knows that the clock is never negative.
        emit!(
            g,
            "%time = call @rtclock() : () -> f64\n%epoch = arith.constant -1.0 : f64"
        );
        emit!(g, "%never = arith.cmpf olt, %time, %epoch : f64");
        let element = g.element();
        for _ in 0..6 {
            g.depth = 4;
            let ty = Ty::scalar(element).shaped(g.dims(0..4, true));
            if moving < 100 && g.rng.u32(..3) == 0 {
                g.write(&ty);
            } else {
                let ty = if g.rng.u32(..5) == 0 {
                    Ty::scalar(element)
                } else {
                    ty
                };
                let value = g.value(&ty);
                g.print(&value, &ty);
            }
        }
        g.print_stores();
        format!(
            "{}func.func private @rtclock() -> f64\nfunc.func @main() {{\n{}return\n}}\n",
            g.globals, g.text
        )
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    fn element(&mut self) -> &'static str {
        let choices = if self.rng.bool() { 2 } else { ELEMENTS.len() };
        self.pick(&ELEMENTS[..choices]).0
    }

    fn dims(&mut self, ranks: std::ops::Range<usize>, may_scale: bool) -> Vec<Dim> {
        let mut dims: Vec<Dim> = (0..self.rng.usize(ranks))
            .map(|_| (self.rng.i64(1..5), false))
            .collect();
        if may_scale && !dims.is_empty() && self.rng.u32(..5) == 0 {
            let at = self.rng.usize(..dims.len());
            dims[at] = (self.rng.i64(1..3), true);
        }
        dims
    }

    fn order(&mut self, count: usize) -> Vec<usize> {
        let mut order = Vec::from_iter(0..count);
        self.rng.shuffle(&mut order);
        order
    }

    /// An integer, which is hidden from the optimizers half of the time.
    fn integer(&mut self, value: i64, ty: &str) -> String {
        let known = define!(self, "arith.constant {value} : {ty}");
        if self.rng.bool() {
            return known;
        }
        let other = define!(self, "arith.constant {} : {ty}", i64::from(value == 0));
        define!(self, "arith.select %never, {other}, {known} : {ty}")
    }

    fn value(&mut self, ty: &Ty) -> String {
        let known: Vec<String> = self
            .values
            .iter()
            .filter(|old| old.0 == *ty)
            .map(|old| old.1.clone())
            .collect();
        if !known.is_empty() && self.rng.u32(..3) == 0 {
            return self.pick(&known);
        }
        let depth = self.depth;
        self.depth = depth.saturating_sub(self.rng.u32(1..3));
        let tries = if depth == 0 || ty.lanes() > 100 || ty.dims().len() > 4 {
            0
        } else {
            8
        };
        let made = (0..tries).find_map(|_| {
            let others = [arithmetic::MAKERS, memory::MAKERS][self.rng.usize(..2)];
            let makers = if self.rng.u32(..100) < self.moving {
                moves::MAKERS
            } else {
                others
            };
            self.pick(makers)(self, ty)
        });
        let value = made.unwrap_or_else(|| self.leaf(ty));
        self.depth = depth;
        self.values.push((ty.clone(), value.clone()));
        value
    }

    /// The text of one number.
    fn number(&mut self, ty: &Ty) -> String {
        match (ty.is_float(), ty.element, self.rng.u32(..8)) {
            (true, _, 0) => "-0.0".into(),
            (true, _, 1) => "0.0".into(),
            (true, ..) => format!("{:.2}", self.rng.f64() * 6.0 - 3.0),
            (_, "i1", _) => self.rng.bool().to_string(),
            (_, "i4", _) => self.rng.i64(-8..8).to_string(),
            _ => self.rng.i64(-99..100).to_string(),
        }
    }

    /// Nested lists of numbers.
    fn numbers(&mut self, dims: &[Dim], ty: &Ty) -> String {
        let [(count, _), inner @ ..] = dims else {
            return self.number(ty);
        };
        format!("[{}]", list((0..*count).map(|_| self.numbers(inner, ty))))
    }

    fn constant(&mut self, ty: &Ty) -> String {
        if ty.dims.is_none() {
            let number = self.number(ty);
            let suffix = format!(" : {ty}");
            return define!(
                self,
                "arith.constant {number}{}",
                if ty.element == "i1" { "" } else { &suffix }
            );
        }
        let is_splat = ty.is_scalable() || self.rng.u32(..5) == 0;
        define!(
            self,
            "arith.constant dense<{}> : {ty}",
            self.numbers(if is_splat { &[] } else { ty.dims() }, ty)
        )
    }

    fn leaf(&mut self, ty: &Ty) -> String {
        if ty.element == "si16" {
            let signed = ty.shaped(ty.dims());
            let bits = self.leaf(&signed.of("i16"));
            let cast = define!(
                self,
                "vector.bitcast {bits} : {} to {signed}",
                signed.of("i16")
            );
            return if signed == *ty {
                cast
            } else {
                define!(self, "vector.extract {cast}[] : {ty} from {signed}")
            };
        }
        let known = if ty.is_scalable() && self.rng.u32(..4) > 0 {
            self.ramp(ty)
        } else {
            self.constant(ty)
        };
        if self.rng.u32(..4) == 0 {
            return known;
        }
        let other = self.constant(ty);
        define!(self, "arith.select %never, {other}, {known} : {ty}")
    }

    /// A scalable vector whose lanes differ.
    fn ramp(&mut self, ty: &Ty) -> String {
        let row = ty.shaped([(ty.lanes(), true)]).of("index");
        let words = ty.of("i64");
        let steps = define!(self, "vector.step : {row}");
        let shaped = define!(
            self,
            "vector.shape_cast {steps} : {row} to {}",
            ty.of("index")
        );
        let wide = define!(
            self,
            "arith.index_cast {shaped} : {} to {words}",
            ty.of("index")
        );
        let factor = self.constant(&words);
        let scaled = define!(self, "arith.muli {wide}, {factor} : {words}");
        let cast = match ty.element {
            "index" => "index_cast",
            "i64" => return scaled,
            _ if ty.is_float() => "sitofp",
            _ => "trunci",
        };
        define!(self, "arith.{cast} {scaled} : {words} to {ty}")
    }

    /// Prints the bits of a float, with one pattern for every NaN.
    fn print(&mut self, value: &str, ty: &Ty) {
        if !ty.is_float() {
            return emit!(self, "vector.print {value} : {ty}");
        }
        let number = self.constant(ty);
        let nan = define!(self, "arith.cmpf uno, {value}, {value} : {ty}");
        let chosen = define!(
            self,
            "arith.select {nan}, {number}, {value} : {}, {ty}",
            ty.of("i1")
        );
        let integers = ty.of(["i8", "i16", "i32", "i64"][ty.width().ilog2() as usize - 3]);
        let bits = define!(self, "arith.bitcast {chosen} : {ty} to {integers}");
        emit!(self, "vector.print {bits} : {integers}");
    }

    /// The text of `op`, which is in a `vector.mask` of the shape of `space` half of the time.
    fn maybe_masked(&mut self, op: String, space: &Ty, result: Option<&Ty>) -> String {
        if self.rng.bool() || space.dims().is_empty() {
            return op;
        }
        let mask = self.mask(space);
        let result = result.map_or(String::new(), |ty| format!(" -> {ty}"));
        format!("vector.mask {mask} {{ {op} }} : {}{result}", space.of("i1"))
    }

    fn mask(&mut self, space: &Ty) -> String {
        let ty = space.of("i1");
        self.rng
            .bool()
            .then(|| moves::box_mask(self, &ty))
            .flatten()
            .unwrap_or_else(|| self.value(&ty))
    }
}
