//! Made-up values. They depend only on the seed, the recipe of the trial and the types.

use std::sync::Arc;

use fastrand::Rng;
use laminir_core::{
    Body, Context, DYNAMIC, Float, FloatFormat, Int, Location, MemRefType, Number, Type, TypeKind,
};
use laminir_interpreter::{Datum, Element, Fault, Lanes, Lifetime, Machine, MemRef, Sampler};

use crate::recipes::{EDGES, End, FAMILY_SIZE, Recipe, Twist};
use crate::sizes::{MAX_ELEMENTS, lanes};
use crate::surroundings::Global;

/// What all the trials of one function share.
pub(crate) struct Material {
    pub context: Context,
    pub seed: u64,
    /// The constants of the code, next to which its behaviour is likely to change.
    constants: Vec<i64>,
}

impl Material {
    pub fn new(body: &Body, seed: u64) -> Arc<Self> {
        let code = body
            .nested_ops()
            .into_iter()
            .filter_map(|op| body.nested(op))
            .chain([body]);
        let mut constants: Vec<i64> = code
            .flat_map(|body| {
                body.values_in(body.root())
                    .filter_map(|value| body.constant_int(value))
            })
            .collect();
        constants.sort_unstable();
        constants.dedup();
        Arc::new(Self {
            context: body.context().clone(),
            seed,
            constants,
        })
    }
}

/// Where the elements of a memref lie, counted from its base.
struct Layout {
    offset: i64,
    sizes: Vec<i64>,
    strides: Vec<i64>,
    /// How many elements the buffer needs.
    extent: i64,
}

pub(crate) struct Inputs {
    material: Arc<Material>,
    recipe: Recipe,
    rng: Rng,
    /// The usual size of a dynamic dimension. Code mostly needs its buffers to agree.
    size: i64,
    /// Whether the numbers go into a buffer, which would tell nothing about addresses if they were
    /// all one edge.
    is_filling: bool,
}

impl Inputs {
    pub fn new(material: &Arc<Material>, recipe: &Recipe) -> Self {
        let mixed = recipe.number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut rng = Rng::with_seed(Rng::with_seed(material.seed).u64(..) ^ mixed);
        let sizes = if let Twist::Plain = recipe.twist {
            [1, 4, 5, 8, 16]
        } else {
            [4, 5, 8, 9, 17]
        };
        let size = sizes[rng.usize(..sizes.len())];
        Self {
            material: material.clone(),
            recipe: recipe.clone(),
            size,
            rng,
            is_filling: false,
        }
    }

    pub fn context(&self) -> &Context {
        &self.material.context
    }

    /// The buffer of each global. Every other trial starts from their initial values, which code
    /// may rely on.
    pub fn globals(&mut self, m: &mut Machine, globals: &[Global]) -> Result<Vec<Datum>, Fault> {
        let is_varied =
            self.recipe.number % 2 == 1 || matches!(self.recipe.twist, Twist::InGlobal { .. });
        let mut buffers = Vec::new();
        for global in globals {
            let layout = self.layout(global.ty, false)?;
            let base = allocate(m, global.ty, layout.extent, Lifetime::Static)?;
            let buffer = base.view(layout.offset, &layout.sizes, &layout.strides);
            let initial = global.initial.filter(|_| !is_varied);
            if initial.is_none_or(|initial| {
                buffer
                    .fill(&Element::of(global.ty.element()), initial)
                    .is_err()
            }) {
                self.fill(m, &buffer, global.ty)?;
            }
            buffers.push(buffer.into());
        }
        Ok(buffers)
    }

    /// The arguments of the function, with the twist of the recipe.
    pub fn arguments(
        &mut self,
        m: &mut Machine,
        types: &[Type],
        globals: &[Datum],
    ) -> Result<Vec<Datum>, Fault> {
        let mut twisted: Vec<Option<Datum>> = vec![None; types.len()];
        match self.recipe.twist.clone() {
            Twist::Plain => {}
            Twist::Extremes(extremes) => {
                for (at, end, inset) in extremes {
                    twisted[at] = Some(extreme(types[at], end, inset).into());
                }
            }
            Twist::Shared(members) => {
                let layouts: Vec<Layout> = members
                    .iter()
                    .map(|&(at, _)| self.layout(types[at], false))
                    .collect::<Result<_, _>>()?;
                let ends = members
                    .iter()
                    .zip(&layouts)
                    .map(|(&(_, shift), layout)| layout.extent + shift);
                let base = allocate(
                    m,
                    types[members[0].0],
                    ends.max().unwrap_or(0),
                    Lifetime::Heap,
                )?;
                for (&(at, shift), layout) in members.iter().zip(&layouts) {
                    twisted[at] = Some(self.filled_view(m, &base, shift, layout, types[at])?);
                }
            }
            Twist::InGlobal {
                argument,
                global,
                shift,
            } => {
                let Datum::MemRef(base) = &globals[global] else {
                    unreachable!("a global is a memref")
                };
                let room = base.sizes().iter().product::<i64>();
                let layout = self.layout_within(types[argument], room)?;
                let shift = shift.min(room - layout.extent);
                twisted[argument] =
                    Some(self.filled_view(m, base, shift, &layout, types[argument])?);
            }
            Twist::Folded(at) => twisted[at] = Some(self.buffer(m, types[at], true)?),
        }
        let complete =
            |(made, &ty): (Option<Datum>, &Type)| made.map_or_else(|| self.value(m, ty), Ok);
        twisted.into_iter().zip(types).map(complete).collect()
    }

    pub fn all(&mut self, m: &mut Machine, types: &[Type]) -> Result<Vec<Datum>, Fault> {
        types.iter().map(|&ty| self.value(m, ty)).collect()
    }

    fn value(&mut self, m: &mut Machine, ty: Type) -> Result<Datum, Fault> {
        let made = if let Some(format) = ty.as_float() {
            Some(Number::from(self.float(format)).into())
        } else if ty.is_integer() || ty == Type::INDEX {
            ty.width()
                .map(|width| Number::from(self.int(width, ty == Type::INDEX)).into())
        } else if ty.as_memref().is_some() {
            Some(self.buffer(m, ty, false)?)
        } else if ty.is_memref() {
            let ranked = MemRefType::new(vec![DYNAMIC; self.rng.usize(1..3)], ty.element());
            Some(self.buffer(m, ranked.into(), false)?)
        } else if ty.is_shaped() {
            self.lanes(m, ty)?
        } else if let TypeKind::Complex(part) = *ty.kind() {
            Some(Datum::complex(self.value(m, part)?, self.value(m, part)?))
        } else {
            let context = self.material.context.clone();
            let mut draw = || self.int(64, false).low_u64() as i64;
            context
                .provided::<Sampler>()
                .find_map(|sampler| sampler.0(ty, &mut draw))
        };
        made.ok_or_else(|| cannot_make(ty))
    }

    /// A vector or a tensor, unless it is too large. Scalable vectors run at a scale of 1.
    fn lanes(&mut self, m: &mut Machine, ty: Type) -> Result<Option<Datum>, Fault> {
        let known = |&size: &i64| if size == DYNAMIC { self.size } else { size };
        let shape: Vec<i64> = match ty.shape() {
            Some(shape) => shape.iter().map(known).collect(),
            None => vec![self.size; self.rng.usize(1..3)],
        };
        let count = shape.iter().copied().try_fold(1, i64::checked_mul);
        let Some(count) = count.filter(|&count| count <= MAX_ELEMENTS) else {
            return Ok(None);
        };
        if !ty.is_tensor() {
            let lanes = (0..count).map(|_| self.value(m, ty.element()));
            return lanes.collect::<Result<_, _>>().map(Some);
        }
        let elements = (0..count).map(|_| self.element(m, ty));
        let elements = elements.collect::<Result<Lanes, _>>()?;
        Ok(Some(elements.with_shape(&shape).into()))
    }

    /// The number of an edge, or one of the next few numbers for another sort of value.
    fn choice(&mut self) -> u64 {
        match self.recipe.twist {
            Twist::Plain if self.recipe.number < EDGES && !self.is_filling => self.recipe.number,
            Twist::Plain => self.rng.u64(..2 * EDGES),
            // A NaN among the elements would hide the order in which they are combined.
            _ => self.rng.u64(13..17),
        }
    }

    /// An integer that fits a bound, an index or a step, where the trial wants one.
    fn small(&mut self, is_index: bool) -> Option<i64> {
        let number = self.recipe.number;
        match self.recipe.twist {
            // Every other trial keeps indices small, so that accesses are in bounds and loops end.
            Twist::Plain if is_index && number >= EDGES && number.is_multiple_of(2) => {
                Some(self.rng.i64(0..=self.size) >> self.rng.u32(..3))
            }
            Twist::Plain => None,
            _ if self.is_filling => is_index.then(|| self.rng.i64(0..4)),
            // The first ones have each argument alone at an end, and must not be wasted.
            Twist::Extremes(_) if number % FAMILY_SIZE < 16 || self.rng.u8(..4) > 0 => {
                Some(self.rng.i64(2..4))
            }
            Twist::Extremes(_) => Some(self.rng.i64(-2..=1)),
            _ => Some([0, 1, 2, self.size - 2, self.size - 1, self.size][self.rng.usize(..6)]),
        }
    }

    fn int(&mut self, width: u32, is_index: bool) -> Int {
        if let Some(small) = self.small(is_index) {
            return Int::new(width, small);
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

    /// With `is_folded`, each stride that the type leaves open is 1.
    fn layout(&mut self, ty: Type, is_folded: bool) -> Result<Layout, Fault> {
        let memref = ty.as_memref().ok_or_else(|| cannot_make(ty))?;
        let declared = memref.strides_and_offset().ok_or_else(|| cannot_make(ty))?;
        let known = |value: i64, otherwise| if value == DYNAMIC { otherwise } else { value };
        let sizes: Vec<i64> = memref
            .shape
            .iter()
            .map(|&size| known(size, self.size))
            .collect();

        // A layout that leaves strides open is given gaps, for the rewrites that take it for dense.
        let slack = if memref.layout.is_some() {
            self.rng.i64(0..2)
        } else {
            0
        };
        let offset = known(declared.offset, slack);
        let mut strides = declared.strides;
        let mut span = 1i64;
        for (stride, &size) in strides.iter_mut().zip(&sizes).rev() {
            *stride = known(
                *stride,
                if is_folded {
                    1
                } else {
                    span.saturating_add(slack)
                },
            );
            span = span.saturating_add(stride.saturating_mul((size - 1).max(0)));
        }

        let count = sizes
            .iter()
            .fold(lanes(ty), |count, &size| count.saturating_mul(size));
        let extent = span.saturating_add(offset);
        if count > MAX_ELEMENTS
            || offset < 0
            || extent > i64::MAX / 2
            || strides.iter().any(|&it| it < 0)
        {
            return Err(cannot_make(ty));
        }
        Ok(Layout {
            offset,
            sizes,
            strides,
            extent,
        })
    }

    /// A layout of at most `room` elements. The dynamic dimensions of the whole trial shrink to
    /// give one.
    fn layout_within(&mut self, ty: Type, room: i64) -> Result<Layout, Fault> {
        loop {
            match self.layout(ty, false)? {
                layout if layout.extent <= room => return Ok(layout),
                _ if self.size > 1 => self.size -= 1,
                _ => return Err(cannot_make(ty)),
            }
        }
    }

    fn buffer(&mut self, m: &mut Machine, ty: Type, is_folded: bool) -> Result<Datum, Fault> {
        let layout = self.layout(ty, is_folded)?;
        let base = allocate(m, ty, layout.extent, Lifetime::Heap)?;
        self.filled_view(m, &base, 0, &layout, ty)
    }

    /// A memref of type `ty` whose base is `shift` elements after that of `base`.
    fn filled_view(
        &mut self,
        m: &mut Machine,
        base: &MemRef,
        shift: i64,
        layout: &Layout,
        ty: Type,
    ) -> Result<Datum, Fault> {
        let bytes = shift * Element::of(ty.element()).bytes() as i64;
        let view = base
            .shifted(bytes)
            .view(layout.offset, &layout.sizes, &layout.strides);
        self.fill(m, &view, ty)?;
        Ok(view.into())
    }

    fn fill(&mut self, m: &mut Machine, buffer: &MemRef, ty: Type) -> Result<(), Fault> {
        let element = Element::of(ty.element());
        buffer
            .positions()
            .try_for_each(|position| buffer.store(position, &element, &self.element(m, ty)?))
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
            if written
                .and_then(|value| buffer.store(position, &Element::of(ty.element()), &value))
                .is_err()
            {
                break;
            }
        }
    }
}

fn cannot_make(ty: Type) -> Fault {
    Fault::undecided(format_args!(
        "needs a value of type {ty}, which cannot be made up"
    ))
}

fn allocate(
    m: &mut Machine,
    memref: Type,
    count: i64,
    lifetime: Lifetime,
) -> Result<MemRef, Fault> {
    m.allocate(
        &Element::of(memref.element()),
        count as u64,
        lifetime,
        Location::UNKNOWN,
    )
}

/// The number `inset` steps inside an end of `ty`. For a float, the steps go to infinity and NaN
/// instead.
fn extreme(ty: Type, end: End, inset: i64) -> Number {
    if let Some(format) = ty.as_float() {
        let is_negative = matches!(end, End::Least);
        return match inset {
            0 => Float::largest(format, is_negative),
            1 => Float::from_f64(format, f64::NAN),
            _ => Float::from_f64(
                format,
                if is_negative {
                    f64::NEG_INFINITY
                } else {
                    f64::INFINITY
                },
            ),
        }
        .into();
    }
    let width = ty.width().expect("it is an integer");
    let inset = Int::new(width, inset);
    match end {
        End::Greatest => Int::signed_max(width).sub(&inset),
        End::Least => Int::signed_min(width).add(&inset),
        End::GreatestUnsigned => Int::new(width, -1).sub(&inset),
    }
    .into()
}
