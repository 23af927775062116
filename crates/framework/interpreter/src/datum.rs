//! What a value holds while a program runs.

use std::any::Any;
use std::rc::Rc;

use laminir_core::{
    Attribute, DenseElements, Float, Int, Location, Number, TensorType, Type, TypeKind,
};

use crate::{Fault, Lanes, MemRef};

/// What a value holds while a program runs. Its type is known from the IR, and is not kept here.
///
/// ```
/// # use laminir::prelude::*;
/// let constant = Attribute::integer(Type::I8, -1);
/// let datum = Datum::of_constant(constant).unwrap();
/// assert!(matches!(datum, Datum::Bits(0xff)));
/// assert_eq!(datum.to_constant(Type::I8), Some(constant));
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub enum Datum {
    /// The bits of an integer or a float of at most 64 bits, padded with zeros.
    Bits(u64),
    /// A wider number.
    Wide(Rc<Number>),
    /// No value at all.
    Poison(Poison),
    /// A vector or a tensor.
    Lanes(Rc<Lanes>),
    /// The real and the imaginary part of a complex number.
    Complex(Rc<[Datum; 2]>),
    /// A view of a buffer.
    MemRef(Rc<MemRef>),
    /// A function, as [`Decoder::function`](crate::Decoder::function) gives it.
    #[non_exhaustive]
    Function(usize),
    /// A value of a dialect's own type.
    Object(Rc<dyn Object>),
}

/// The run-time value of a dialect's own type. It is freed with its last [`Datum`].
///
/// ```
/// # use laminir::prelude::*;
/// # let context = laminir::Driver::standard().context().build();
/// struct Handle(i64);
///
/// impl interpreter::Object for Handle {
///     fn to_attribute(&self) -> Option<Attribute> {
///         Some(Attribute::index(self.0))
///     }
/// }
///
/// let module = context.parse("in.mlir", "
///     func.func private @open() -> none
///     func.func @f() -> none { %handle = call @open() : () -> none  return %handle : none }")?;
/// let interpreter = Interpreter::default().external("open", |_, _| Ok(vec![Datum::object(Handle(3))]));
/// let returned = interpreter.call(&module, "f", &[], &mut std::io::sink()).unwrap()?;
/// assert_eq!(returned.results, [Some(OwnedAttribute::index(3))]);
/// # Ok::<(), Diagnostic>(())
/// ```
pub trait Object: Any {
    /// The value as a constant, for the results of [`Interpreter::call`](crate::Interpreter::call).
    fn to_attribute(&self) -> Option<Attribute> {
        None
    }
}

/// Where a value that may not be relied on came from. It flows through arithmetic and memory, and
/// is an error once it decides a branch, an address or output.
#[derive(Clone, PartialEq)]
pub struct Poison {
    origin: Location,
    is_uninitialized: bool,
    cause: Option<Rc<Cause>>,
}

/// Why an op gave poison.
struct Cause {
    /// What the op did wrong.
    reason: String,
    /// What it was to give a view of.
    viewed: Option<Rc<MemRef>>,
}

impl PartialEq for Cause {
    fn eq(&self, other: &Self) -> bool {
        let address = |cause: &Self| cause.viewed.as_deref().map(MemRef::address);
        self.reason == other.reason && address(self) == address(other)
    }
}

impl Poison {
    /// The poison that the op at `origin` gives.
    pub fn new(origin: Location) -> Self {
        Self {
            origin,
            is_uninitialized: false,
            cause: None,
        }
    }

    /// The poison that the op at `origin` gives, for a `reason` that follows "this op, which".
    pub fn because(origin: Location, reason: impl ToString) -> Self {
        Self::of_view(origin, reason, None)
    }

    /// As [`because`](Self::because). A view that is poison still lies in the allocation of `viewed`.
    pub(crate) fn of_view(
        origin: Location,
        reason: impl ToString,
        viewed: Option<Rc<MemRef>>,
    ) -> Self {
        let reason = reason.to_string();
        Self {
            cause: Some(Rc::new(Cause { reason, viewed })),
            ..Self::new(origin)
        }
    }

    /// What the memory or the tensor that the op at `allocation` makes holds at first.
    pub fn uninitialized(allocation: Location) -> Self {
        Self {
            origin: allocation,
            is_uninitialized: true,
            cause: None,
        }
    }

    /// The fault of using it as `role`, such as "an index".
    #[cold]
    pub fn fault(&self, role: &str) -> Fault {
        let (what, source) = match self.cause.as_ref().map(|cause| &cause.reason) {
            _ if self.is_uninitialized => (
                "uninitialized memory",
                "that memory is allocated here".into(),
            ),
            Some(reason) => (
                "poison",
                format!("the poison comes from this op, which {reason}"),
            ),
            None => ("poison", "the poison comes from here".into()),
        };
        Fault::new(format_args!("uses {what} as {role}")).note(self.origin, source)
    }
}

impl From<Number> for Datum {
    #[inline]
    fn from(number: Number) -> Self {
        number
            .to_bits()
            .map_or_else(|| Self::Wide(Rc::new(number)), Self::Bits)
    }
}

impl Datum {
    /// An `index`, or an `i64`.
    #[inline]
    pub fn index(value: i64) -> Self {
        Self::Bits(value as u64)
    }

    /// A value of a dialect's own type.
    pub fn object(object: impl Object) -> Self {
        Self::Object(Rc::new(object))
    }

    /// A memref in the allocation of this one. A view that is poison has that too, as in native code,
    /// so its buffer can be told from others, and freed.
    pub fn allocation(&self) -> Option<&Rc<MemRef>> {
        match self {
            Self::MemRef(memref) => Some(memref),
            Self::Poison(poison) => poison.cause.as_ref()?.viewed.as_ref(),
            _ => None,
        }
    }

    /// The fault of using it as `role`, where it is poison or of another kind than that needs.
    #[cold]
    pub fn unusable(&self, role: &str) -> Fault {
        match self {
            Self::Poison(poison) => poison.fault(role),
            _ => Fault::new(format_args!("is given the wrong kind of value as {role}")),
        }
    }

    /// The number that it is, given its scalar type. Poison is a fault, whose message names `role`.
    #[inline]
    pub fn number(&self, ty: Type, role: &str) -> Result<Number, Fault> {
        match (self, ty.as_float(), ty.width()) {
            (Self::Bits(bits), Some(format), _) => {
                Ok(Float::from_bits(format, (*bits).into()).into())
            }
            (Self::Bits(bits), None, Some(width)) => Ok(Int::from_u64(width, *bits).into()),
            (Self::Wide(number), ..) => Ok(Number::clone(number)),
            _ => Err(self.unusable(role)),
        }
    }

    /// A complex number. It is poison as a whole if both parts are.
    pub fn complex(real: Datum, imaginary: Datum) -> Self {
        match (real, imaginary) {
            (poison @ Self::Poison(_), Self::Poison(_)) => poison,
            (real, imaginary) => Self::Complex(Rc::new([real, imaginary])),
        }
    }

    /// Lane `index` of a vector, or that part of a complex number. Anything else counts as a splat of
    /// itself.
    pub fn part(&self, index: usize) -> Datum {
        match self {
            Self::Complex(parts) => parts[index].clone(),
            _ => self.lane(index),
        }
    }

    /// Lane `index` of a vector or tensor. Anything else counts as a splat of itself.
    #[inline]
    pub fn lane(&self, index: usize) -> Datum {
        match self {
            Self::Lanes(lanes) => lanes.get(index),
            _ => self.clone(),
        }
    }

    /// Whether the two are known to be the same without a look inside.
    pub(crate) fn is_copy_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bits(first), Self::Bits(second)) => first == second,
            (Self::Poison(first), Self::Poison(second)) => first == second,
            (Self::Wide(first), Self::Wide(second)) => Rc::ptr_eq(first, second),
            (Self::Complex(first), Self::Complex(second)) => Rc::ptr_eq(first, second),
            _ => false,
        }
    }

    /// The number of lanes, if it is a vector or tensor that is not poison as a whole.
    pub fn lane_count(&self) -> Option<usize> {
        if let Self::Lanes(lanes) = self {
            Some(lanes.len())
        } else {
            None
        }
    }

    /// The value of a number, or of a list of them. Those can be many: see
    /// [`Machine::count_lanes`](crate::Machine::count_lanes).
    pub fn of_constant(constant: Attribute) -> Option<Self> {
        Self::try_of_constant(constant).ok()
    }

    pub(crate) fn try_of_constant(constant: Attribute) -> Result<Self, Fault> {
        if !constant.ty().is_some_and(Type::is_shaped)
            && let Some(number) = Number::of_constant(constant, 0)
        {
            return Ok(number.into());
        }
        let elements = elements_of(constant)?;
        let flat = [elements.len() as i64];
        let shape = match elements.ty().shape() {
            Some(shape) if elements.ty().as_vector().is_none() => shape,
            _ => &flat,
        };
        if elements.is_splat() && !elements.is_empty() {
            return Ok(Lanes::splat(shape, Self::of_element(&elements, 0)?).into());
        }
        let lanes = (0..elements.len()).map(|index| Self::of_element(&elements, index));
        Ok(lanes
            .collect::<Result<Lanes, _>>()?
            .with_shape(shape)
            .into())
    }

    pub(crate) fn of_element(elements: &DenseElements, index: usize) -> Result<Self, Fault> {
        if let Some(number) = Number::of_element(elements, index) {
            return Ok(number.into());
        }
        match elements.element(index).and_then(Attribute::as_array) {
            Some(&[real, imaginary]) => Ok(Self::complex(
                Self::try_of_constant(real)?,
                Self::try_of_constant(imaginary)?,
            )),
            _ => Err(Fault::undecided("has elements that are no numbers")),
        }
    }

    /// The value as a constant of type `ty`. A tensor's has the sizes that it has now, a memref gives a
    /// tensor of its elements, and a complex number an array of its parts. `None` if any part of it is
    /// poison or has no constant.
    pub fn to_constant(&self, ty: Type) -> Option<Attribute> {
        match self {
            Self::Lanes(lanes) if ty.element_count().is_some() => {
                dense(ty, lanes.iter().map(Ok)).ok()
            }
            Self::Lanes(_) | Self::MemRef(_) => self.to_tensor(ty).ok(),
            Self::Complex(parts) => {
                let &TypeKind::Complex(part) = ty.kind() else {
                    return None;
                };
                let [real, imaginary] = parts.each_ref().map(|it| it.to_constant(part));
                Some(Attribute::array([real?, imaginary?]))
            }
            Self::Object(object) => object.to_attribute(),
            _ => Some(match self.number(ty, "").ok()? {
                Number::Int(value) => Attribute::int(ty, value),
                Number::Float(value) => value.into(),
            }),
        }
    }

    /// The value of type `ty` as a tensor with static sizes. That of a number has rank 0.
    pub(crate) fn to_tensor(&self, ty: Type) -> Result<Attribute, Fault> {
        let tensor_of = |shape: &[i64]| TensorType::new(shape, ty.element()).into();
        match self {
            Self::Lanes(lanes) => {
                let vector_shape = ty.shape().filter(|_| !ty.is_tensor());
                let shape = vector_shape.unwrap_or(lanes.shape());
                dense(tensor_of(shape), lanes.iter().map(Ok))
            }
            Self::MemRef(memref) => {
                let element = crate::Element::of(ty.element());
                let load = |position| memref.load(position, &element);
                dense(tensor_of(memref.sizes()), memref.positions().map(load))
            }
            _ => dense(tensor_of(&[]), [Ok(self.clone())].into_iter()),
        }
    }
}

/// The constant of type `ty` with these elements, which must be numbers.
fn dense(
    ty: Type,
    elements: impl Iterator<Item = Result<Datum, Fault>>,
) -> Result<Attribute, Fault> {
    let no_numbers = || Fault::new(format_args!("gives a {ty}, whose elements are no numbers"));
    let (scalar, parts) = match *ty.element().kind() {
        TypeKind::Complex(part) => (part, 2),
        _ => (ty.element(), 1),
    };
    let size = scalar.width().ok_or_else(no_numbers)?.div_ceil(8).max(1) as usize;
    let mut bytes = Vec::new();
    for element in elements {
        let element = element?;
        for part in 0..parts {
            let start = bytes.len();
            match element.part(part) {
                Datum::Bits(bits) => bytes.extend(bits.to_le_bytes()),
                Datum::Wide(number) => match &*number {
                    Number::Int(value) => value.write_le_bytes(&mut bytes),
                    Number::Float(value) => bytes.extend(value.to_bits().to_le_bytes()),
                },
                other => return Err(other.unusable("a result")),
            }
            bytes.resize(start + size, 0);
        }
    }
    let elements = DenseElements::from_le_bytes(ty, bytes);
    elements.map(Attribute::from).ok_or_else(no_numbers)
}

pub(crate) fn elements_of(constant: Attribute) -> Result<DenseElements, Fault> {
    constant
        .elements()
        .map_err(|problem| Fault::undecided(format_args!("has no value: {problem}")))
}

/// The number of lanes of a constant.
pub(crate) fn lanes_of(constant: Attribute) -> usize {
    let shaped = constant.ty().filter(|ty| ty.is_shaped());
    shaped.map_or(1, |ty| {
        ty.element_count()
            .map_or(usize::MAX, |count| count as usize)
    })
}
