//! Made-up values. They depend only on the seed, the number of the trial and the types.

use std::sync::Arc;

use fastrand::Rng;
use laminir_core::{Body, Context, DYNAMIC, Float, FloatFormat, Int, Location, Number, Type};
use laminir_interpreter::{Datum, Element, Fault, Lifetime, Machine, MemRef, Sampler};

/// The most elements of a vector or memref that is made up or compared.
pub(crate) const MAX_ELEMENTS: i64 = 1 << 14;
/// The first trials give every number the same edge of its type. There are this many edges.
const EDGES: u64 = 10;

/// The scalars in one element of a memref of type `ty`.
pub(crate) fn lanes(ty: Type) -> i64 {
    ty.element().as_vector().and_then(|_| ty.element().element_count()).unwrap_or(1).max(1)
}

/// What all the trials of one function share.
pub(crate) struct Material {
    context: Context,
    seed: u64,
    /// The constants of the code, next to which its behaviour is likely to change.
    constants: Vec<i64>,
}

impl Material {
    pub fn new(body: &Body, seed: u64) -> Arc<Self> {
        let code = body.nested_ops().into_iter().filter_map(|op| body.nested(op)).chain([body]);
        let mut constants: Vec<i64> = code
            .flat_map(|body| body.values_in(body.root()).filter_map(|value| body.constant_int(value)))
            .collect();
        constants.sort_unstable();
        constants.dedup();
        Arc::new(Self { context: body.context().clone(), seed, constants })
    }
}

pub(crate) struct Inputs {
    material: Arc<Material>,
    trial: u64,
    rng: Rng,
    /// The usual size of a dynamic dimension. Code mostly needs its buffers to agree.
    size: i64,
    /// Whether the numbers go into a buffer, which would tell nothing about addresses if they were all one edge.
    is_filling: bool,
}

impl Inputs {
    pub fn new(material: &Arc<Material>, trial: u64) -> Self {
        let mut rng =
            Rng::with_seed(Rng::with_seed(material.seed).u64(..) ^ trial.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        Self {
            material: material.clone(),
            trial,
            size: [1, 4, 5, 8, 16][rng.usize(..5)],
            rng,
            is_filling: false,
        }
    }

    pub fn all(&mut self, m: &mut Machine, types: &[Type]) -> Result<Vec<Datum>, Fault> {
        types.iter().map(|&ty| self.value(m, ty)).collect()
    }

    fn value(&mut self, m: &mut Machine, ty: Type) -> Result<Datum, Fault> {
        let made = if let Some(format) = ty.as_float() {
            Some(Number::from(self.float(format)).into())
        } else if ty.is_integer() || ty == Type::INDEX {
            ty.width().map(|width| Number::from(self.int(width, ty == Type::INDEX)).into())
        } else if ty.as_memref().is_some() {
            self.buffer(m, ty)?.map(Datum::from)
        } else if ty.is_shaped() {
            let is_scalable = ty.as_vector().is_some_and(|vector| vector.is_scalable());
            let count = ty.element_count().filter(|&count| count <= MAX_ELEMENTS && !is_scalable);
            let lanes = count.map(|count| self.all(m, &vec![ty.element(); count as usize])).transpose()?;
            lanes.map(|lanes| Datum::Lanes(lanes.into()))
        } else {
            let context = self.material.context.clone();
            let mut draw = || self.int(64, false).low_u64() as i64;
            context.provided::<Sampler>().find_map(|sampler| sampler.0(ty, &mut draw))
        };
        made.ok_or_else(|| {
            Fault::undecided(format_args!("needs a value of type {ty}, which cannot be made up"))
        })
    }

    /// The number of an edge, or one of the next few numbers for another sort of value.
    fn choice(&mut self) -> u64 {
        if self.trial < EDGES && !self.is_filling { self.trial } else { self.rng.u64(..2 * EDGES) }
    }

    fn int(&mut self, width: u32, is_index: bool) -> Int {
        // Every other trial keeps indices small, so that accesses are in bounds and loops end.
        if is_index && self.trial >= EDGES && self.trial.is_multiple_of(2) {
            return Int::new(width, self.rng.i64(0..=self.size) >> self.rng.u32(..3));
        }
        let plain = match self.choice() {
            edge @ 0..=2 => edge as i64,
            3 => -1,
            4 => return Int::signed_min(width),
            5 => return Int::signed_max(width),
            6 => -2,
            7 => i64::from(width) - 1,
            8 => width.into(),
            9 => 1 << (width / 2).min(62),
            10..=12 if let Some(near) = self.rng.choice(&self.material.constants) => {
                near.wrapping_add(self.rng.i64(-1..=1))
            }
            10..=16 => self.rng.i64(-9..=9),
            _ => {
                let bytes: Vec<u8> = (0..width.div_ceil(8)).map(|_| self.rng.u8(..)).collect();
                return Int::from_le_bytes(width, &bytes);
            }
        };
        Int::new(width, plain)
    }

    fn float(&mut self, format: FloatFormat) -> Float {
        let plain = match self.choice() {
            edge @ 0..=2 => edge as f64,
            3 => -1.0,
            4 => -0.0,
            5 => f64::INFINITY,
            6 => f64::NEG_INFINITY,
            7 => f64::NAN,
            8 => return Float::largest(format, self.rng.bool()),
            9 => return Float::from_bits(format, 1),
            10..=13 => f64::from(self.rng.i32(-18..=18)) / 2.0,
            14..=17 => self.rng.f64() * 8.0 - 4.0,
            _ => f64::from(f32::from_bits(self.rng.u32(..))),
        };
        Float::from_f64(format, plain)
    }

    fn buffer(&mut self, m: &mut Machine, ty: Type) -> Result<Option<MemRef>, Fault> {
        let Some((memref, layout)) = ty.as_memref().and_then(|it| Some((it, it.strides_and_offset()?)))
        else {
            return Ok(None);
        };
        let known = |value: i64, otherwise| if value == DYNAMIC { otherwise } else { value };
        let sizes: Vec<i64> = memref.shape.iter().map(|&size| known(size, self.size)).collect();
        // A layout that leaves strides open is given gaps, for the rewrites that take it for dense.
        let slack = if memref.layout.is_some() { self.rng.i64(0..2) } else { 0 };
        let (offset, mut strides, mut span) = (known(layout.offset, slack), layout.strides, 1i64);
        for (stride, &size) in strides.iter_mut().zip(&sizes).rev() {
            *stride = known(*stride, span.saturating_add(slack));
            span = span.saturating_add(stride.saturating_mul((size - 1).max(0)));
        }
        let count = sizes.iter().fold(lanes(ty), |count, &size| count.saturating_mul(size));
        if count > MAX_ELEMENTS || offset < 0 || strides.iter().any(|&stride| stride < 0) {
            return Ok(None);
        }
        let (element, extent) = (Element::of(ty.element()), span.saturating_add(offset) as u64);
        let buffer =
            m.allocate(&element, extent, Lifetime::Heap, Location::UNKNOWN)?.view(offset, &sizes, &strides);
        for position in buffer.positions() {
            buffer.store(position, &element, &self.element(m, ty)?)?;
        }
        Ok(Some(buffer))
    }

    fn element(&mut self, m: &mut Machine, buffer: Type) -> Result<Datum, Fault> {
        self.is_filling = true;
        let element = self.value(m, buffer.element());
        self.is_filling = false;
        element
    }

    /// Overwrites the start of a buffer, as a function that is given it may.
    pub fn scribble(&mut self, m: &mut Machine, buffer: &MemRef, ty: Type) {
        for position in buffer.positions().take((MAX_ELEMENTS / lanes(ty)) as usize) {
            // One that is constant or freed stays as it is.
            let written = self.element(m, ty);
            if written.and_then(|value| buffer.store(position, &Element::of(ty.element()), &value)).is_err() {
                break;
            }
        }
    }
}
