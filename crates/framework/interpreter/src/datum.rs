//! What a value holds while a program runs.

use std::any::Any;
use std::borrow::Cow;
use std::rc::Rc;

use laminir_core::{Attribute, DenseElements, Float, Int, Location, Number, Type};

use crate::{Fault, MemRef};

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
    /// The lanes of a vector or tensor, in row-major order. Each may be poison by itself.
    Lanes(Rc<[Datum]>),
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
/// assert_eq!(returned.results, [Some(Attribute::index(3))]);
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
#[derive(Clone)]
pub struct Poison {
    origin: Location,
    is_uninitialized: bool,
    /// What the op did wrong.
    reason: Option<Rc<String>>,
}

impl Poison {
    /// The poison that the op at `origin` gives.
    pub fn new(origin: Location) -> Self {
        Self {
            origin,
            is_uninitialized: false,
            reason: None,
        }
    }

    /// The poison that the op at `origin` gives, for a `reason` that follows "this op, which".
    pub fn because(origin: Location, reason: impl ToString) -> Self {
        Self {
            reason: Some(Rc::new(reason.to_string())),
            ..Self::new(origin)
        }
    }

    pub(crate) fn uninitialized(allocation: Location) -> Self {
        Self {
            origin: allocation,
            is_uninitialized: true,
            reason: None,
        }
    }

    /// The fault of using it as `role`, such as "an index".
    #[cold]
    pub fn fault(&self, role: &str) -> Fault {
        let (what, source) = match &self.reason {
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

    /// Lane `index` of a vector. Anything else counts as a splat of itself.
    #[inline]
    pub fn lane(&self, index: usize) -> &Datum {
        if let Self::Lanes(lanes) = self {
            &lanes[index]
        } else {
            self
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
    /// [`Machine::check_room`](crate::Machine::check_room).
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
        (0..elements.len())
            .map(|index| Self::of_element(&elements, index))
            .collect::<Result<_, _>>()
            .map(Self::Lanes)
    }

    pub(crate) fn of_element(elements: &DenseElements, index: usize) -> Result<Self, Fault> {
        let number = Number::of_element(elements, index);
        number
            .map(Self::from)
            .ok_or_else(|| Fault::undecided("cannot be interpreted on complex numbers"))
    }

    /// The value as a constant of type `ty`; a memref gives a tensor of its elements. `None` if any
    /// part of it is poison or has no constant.
    pub fn to_constant(&self, ty: Type) -> Option<Attribute> {
        let dense = |ty: Type, lanes: &[Datum]| {
            let elements = lanes
                .iter()
                .map(|lane| lane.to_constant(ty.element()))
                .collect::<Option<Vec<_>>>()?;
            DenseElements::from_attributes(ty, elements).map(Attribute::from)
        };
        match self {
            Self::Lanes(lanes) => dense(ty, lanes),
            Self::MemRef(memref) => {
                let lanes = memref.read_all(&crate::Element::of(ty.element())).ok()?;
                dense(
                    laminir_core::TensorType::new(memref.sizes(), ty.element()).into(),
                    &lanes,
                )
            }
            Self::Object(object) => object.to_attribute(),
            _ => Some(match self.number(ty, "").ok()? {
                Number::Int(value) => Attribute::int(ty, value),
                Number::Float(value) => value.into(),
            }),
        }
    }
}

pub(crate) fn elements_of(constant: Attribute) -> Result<Cow<'static, DenseElements>, Fault> {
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
