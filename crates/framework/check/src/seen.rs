//! Run-time values, copied out of a run to be compared and shown.

use std::fmt;

use laminir_core::{Attribute, Number, Type, TypeKind};
use laminir_interpreter::{Datum, Element};

use crate::sizes::{MAX_ELEMENTS, lanes};

const SHOWN_ELEMENTS: usize = 16;
/// A larger vector or tensor is not compared.
const MAX_LANES: usize = 1 << 20;

pub(crate) enum Seen {
    Poison,
    /// It cannot be compared, as a function cannot.
    Unknown,
    /// A memref that cannot be read, as after it is freed.
    Invalid,
    Number(Number),
    Object(Attribute),
    Lanes(Vec<Seen>),
    Tensor(Vec<i64>, Vec<Seen>),
    Memory(Vec<i64>, Vec<Seen>),
}

impl Seen {
    pub fn all(data: &[Datum], types: &[Type]) -> Vec<Self> {
        data.iter()
            .zip(types)
            .map(|(datum, &ty)| Self::new(datum, ty))
            .collect()
    }

    pub fn new(datum: &Datum, ty: Type) -> Self {
        let each = |data: &[Datum]| {
            data.iter()
                .map(|datum| Self::new(datum, ty.element()))
                .collect()
        };
        match datum {
            Datum::Poison(_) => Self::Poison,
            Datum::Lanes(lanes) if lanes.len() > MAX_LANES => Self::Unknown,
            Datum::Lanes(lanes) => {
                let elements = each(&lanes.iter().collect::<Vec<_>>());
                if ty.is_tensor() {
                    Self::Tensor(lanes.shape().into(), elements)
                } else {
                    Self::Lanes(elements)
                }
            }
            Datum::Complex(parts) if let TypeKind::Complex(part) = *ty.kind() => {
                Self::Lanes(parts.iter().map(|it| Self::new(it, part)).collect())
            }
            Datum::MemRef(memref)
                if memref
                    .positions()
                    .nth((MAX_ELEMENTS / lanes(ty)) as usize)
                    .is_some() =>
            {
                Self::Unknown
            }
            Datum::MemRef(memref) => match memref.read_all(&Element::of(ty.element())) {
                Ok(elements) => Self::Memory(memref.sizes().into(), each(&elements)),
                Err(_) => Self::Invalid,
            },
            Datum::Object(object) => object.to_attribute().map_or(Self::Unknown, Self::Object),
            _ => datum
                .number(ty.element(), "")
                .map_or(Self::Unknown, Self::Number),
        }
    }

    /// The number of scalars in it.
    pub fn size(&self) -> usize {
        match self {
            Self::Lanes(parts) | Self::Tensor(_, parts) | Self::Memory(_, parts) => {
                parts.iter().map(Self::size).sum()
            }
            _ => 1,
        }
    }

    /// Whether a rewrite may turn this into `new`.
    pub fn allows(&self, new: &Self) -> bool {
        match (self, new) {
            (Self::Poison | Self::Invalid | Self::Unknown, _) | (_, Self::Unknown) => true,
            // Which NaN an op gives is not specified.
            (Self::Number(Number::Float(old)), Self::Number(Number::Float(new)))
                if old.is_nan() =>
            {
                new.is_nan()
            }
            (Self::Number(old), Self::Number(new)) => old == new,
            (Self::Object(old), Self::Object(new)) => old == new,
            (Self::Lanes(old), Self::Lanes(new)) => allow_all(old, new),
            // A single datum stands for a splat.
            (Self::Tensor(_, old), Self::Poison) => old.iter().all(|old| old.allows(new)),
            (Self::Lanes(old), _) => old.iter().all(|old| old.allows(new)),
            (_, Self::Lanes(new)) => new.iter().all(|new| self.allows(new)),
            (Self::Tensor(old_sizes, old), Self::Tensor(sizes, new))
            | (Self::Memory(old_sizes, old), Self::Memory(sizes, new)) => {
                old_sizes == sizes && allow_all(old, new)
            }
            _ => false,
        }
    }

    /// This and `new`, which it does not allow, in words. Long lists are cut down to where they
    /// first differ.
    pub fn contrast(&self, new: &Self) -> (String, String) {
        if let (Self::Lanes(old), Self::Lanes(new))
        | (Self::Tensor(_, old), Self::Tensor(_, new))
        | (Self::Memory(_, old), Self::Memory(_, new)) = (self, new)
            && let Some(at) = first_difference(old, new).filter(|&at| at >= SHOWN_ELEMENTS)
        {
            return (
                format!("{} at element {at}", old[at]),
                format!("{} at element {at}", new[at]),
            );
        }
        (self.to_string(), new.to_string())
    }
}

pub(crate) fn first_difference(old: &[Seen], new: &[Seen]) -> Option<usize> {
    old.iter().zip(new).position(|(old, new)| !old.allows(new))
}

pub(crate) fn allow_all(old: &[Seen], new: &[Seen]) -> bool {
    old.len() == new.len() && first_difference(old, new).is_none()
}

pub(crate) fn list(items: &[Seen]) -> String {
    let shown: Vec<_> = items
        .iter()
        .take(SHOWN_ELEMENTS)
        .map(Seen::to_string)
        .collect();
    shown.join(", ")
        + if items.len() > SHOWN_ELEMENTS {
            ", ..."
        } else {
            ""
        }
}

impl fmt::Display for Seen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Poison => f.write_str("poison"),
            Self::Unknown => f.write_str("?"),
            Self::Invalid => f.write_str("a buffer that cannot be read"),
            Self::Number(Number::Int(value)) => {
                let mut text = String::new();
                value.write_decimal(value.width() > 1, &mut text);
                f.write_str(&text)
            }
            Self::Number(Number::Float(value)) => write!(f, "{:?}", value.to_f64()),
            Self::Object(value) => write!(f, "{value}"),
            Self::Lanes(lanes) => write!(f, "[{}]", list(lanes)),
            Self::Tensor(sizes, elements) => write!(f, "tensor{sizes:?} [{}]", list(elements)),
            Self::Memory(sizes, elements) => write!(f, "memref{sizes:?} [{}]", list(elements)),
        }
    }
}
