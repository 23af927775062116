//! Arithmetic that is stated once, for the folder and for the interpreter.

use smallvec::SmallVec;

use crate::{
    Attribute, AttributeKind, DenseElements, Float, Fold, Folder, Folds, Int, Op, Type, interface,
};

/// A scalar, or one lane of a vector.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Number {
    /// An integer or an `index`.
    Int(Int),
    /// A floating-point number.
    Float(Float),
}

impl Number {
    /// The integer. Panics on a float, which the op's type constraints rule out.
    #[inline]
    pub fn int(&self) -> &Int {
        match self {
            Self::Int(value) => value,
            Self::Float(_) => panic!("a float is used as an integer"),
        }
    }

    /// The float. Panics on an integer, which the op's type constraints rule out.
    #[inline]
    pub fn float(&self) -> Float {
        match self {
            Self::Float(value) => *value,
            Self::Int(_) => panic!("an integer is used as a float"),
        }
    }

    /// Its bits, padded with zeros, if its type has at most 64.
    #[inline]
    pub fn to_bits(&self) -> Option<u64> {
        match self {
            Self::Int(value) => (value.width() <= 64).then(|| value.low_u64()),
            Self::Float(value) => (value.format().width() <= 64).then(|| value.to_bits() as u64),
        }
    }

    /// Lane `index` of a dense constant, or a scalar constant whatever the index.
    pub fn of_constant(constant: Attribute, index: usize) -> Option<Self> {
        match constant.kind() {
            AttributeKind::Integer(value, _) => Some(Self::Int(value.clone())),
            AttributeKind::Float(value) => Some(Self::Float(*value)),
            AttributeKind::Dense(dense) => Self::of_element(dense, index),
            _ => None,
        }
    }

    /// Element `index`, unless it is a complex number.
    pub fn of_element(dense: &DenseElements, index: usize) -> Option<Self> {
        dense
            .int(index)
            .map(Self::Int)
            .or_else(|| dense.float(index).map(Self::Float))
    }
}

/// What [`Arithmetic`] yields. An `Int`, `Float` or `bool` converts to it.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Computed {
    /// An ordinary result.
    Number(Number),
    /// Poison. The folder may use the number in its place, if there is one.
    Poison(Option<Number>),
    /// The op has undefined behaviour, for this reason: "divides by zero".
    Undefined(&'static str),
    /// The result is defined, but there is no way to compute it in this type.
    Unsupported,
}

impl From<Int> for Computed {
    #[inline]
    fn from(value: Int) -> Self {
        Self::Number(Number::Int(value))
    }
}

impl From<Float> for Computed {
    #[inline]
    fn from(value: Float) -> Self {
        Self::Number(Number::Float(value))
    }
}

impl From<bool> for Computed {
    #[inline]
    fn from(value: bool) -> Self {
        Int::from_bool(value).into()
    }
}

/// `None` is poison.
impl From<Option<Int>> for Computed {
    #[inline]
    fn from(value: Option<Int>) -> Self {
        value.map_or(Self::Poison(None), Self::from)
    }
}

/// An op that computes numbers from numbers, lane by lane. That is all it takes to fold it on
/// constants and to interpret it.
#[interface]
pub trait Arithmetic {
    /// One lane of result number `result`, whose element type is `ty`, from that lane of every
    /// operand.
    fn compute(&self, operands: &[Number], result: usize, ty: Type) -> Computed;

    /// As `compute`, for the only result of an op whose one or two operands are of class `class`,
    /// from and to the bits of the numbers. `None` unless the outcome is an ordinary number that
    /// fits.
    ///
    /// Each op gets its own copy of this, with `compute` inlined and specialized for each class.
    #[doc(hidden)]
    fn compute_bits(&self, operands: [u64; 2], class: WordClass, ty: Type) -> Option<u64> {
        macro_rules! on {
            ($bits:ident => $number:expr) => {{
                let number = |$bits: u64| Number::from($number);
                match self.compute(&[number(operands[0]), number(operands[1])], 0, ty) {
                    Computed::Number(number) => number.to_bits(),
                    _ => None,
                }
            }};
        }
        match class {
            WordClass::Int(width) => on!(bits => Int::from_u64(width.min(64), bits)),
            WordClass::F32 => on!(bits => Float::from(f32::from_bits(bits as u32))),
            WordClass::F64 => on!(bits => Float::from(f64::from_bits(bits))),
        }
    }
}

/// The types for which [`Arithmetic`] has a fast path.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub enum WordClass {
    Int(u32),
    F32,
    F64,
}

impl Folder<'_> {
    /// Splats stay splats, however many lanes they have.
    #[inline]
    pub(crate) fn fold_arithmetic(&self, op: Op) -> Option<Folds> {
        let is_constant = |&value: &crate::Value| self.constant(value).is_some();
        if self.operands(op).iter().all(is_constant) {
            self.compute_constants(op)
        } else {
            None
        }
    }

    fn compute_constants(&self, op: Op) -> Option<Folds> {
        let mut constants = SmallVec::<[Attribute; 3]>::new();
        for &operand in self.operands(op) {
            constants.push(self.constant(operand)?.dense_if_small());
        }
        let arithmetic = self.interface::<dyn Arithmetic>(op)?;
        let lanes = constants
            .iter()
            .filter_map(|constant| constant.as_dense())
            .find(|dense| !dense.is_splat());
        let fold = |(result, &value)| {
            let ty = self.type_of(value);
            let lane = |index| {
                let mut operands = SmallVec::<[Number; 3]>::new();
                for &constant in &constants {
                    operands.push(Number::of_constant(constant, index)?);
                }
                match arithmetic.compute(&operands, result, ty.element()) {
                    Computed::Number(number) | Computed::Poison(Some(number)) => Some(number),
                    _ => None,
                }
            };
            if ty.is_shaped() && ty.element_count().is_none() {
                return None;
            }
            Some(Fold::Constant(match lanes {
                None => match lane(0)? {
                    Number::Int(value) => Attribute::int(ty, value),
                    Number::Float(value) => Attribute::float(ty, value),
                },
                Some(_) if !ty.is_foldable_by_lane() => return None,
                Some(dense) => {
                    let all = (0..dense.len())
                        .map(lane)
                        .collect::<Option<Vec<Number>>>()?;
                    if ty.element().is_float() {
                        DenseElements::from_floats(ty, all.iter().map(Number::float)).into()
                    } else {
                        DenseElements::from_ints(ty, all.iter().map(|lane| lane.int().clone()))
                            .into()
                    }
                }
            }))
        };
        match self.results(op) {
            [only] => fold((0, only)).map(Folds::from),
            all => all
                .iter()
                .enumerate()
                .map(fold)
                .collect::<Option<Vec<Fold>>>()
                .map(Folds::from),
        }
    }
}

impl From<Int> for Number {
    #[inline]
    fn from(value: Int) -> Self {
        Self::Int(value)
    }
}

impl From<Float> for Number {
    #[inline]
    fn from(value: Float) -> Self {
        Self::Float(value)
    }
}
