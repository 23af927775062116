//! What the variables of a rule hold, and the parts of an op that they come from.

use laminir_core::__private::Arity;
use laminir_core::{
    Attribute, AttributeKind, Block, Body, FieldPlace, Float, Fold, Folder, Ident, Int, Op, Type,
    Value,
};

/// Something that a rule has matched or worked out.
#[derive(Clone, PartialEq, Debug)]
pub enum Item {
    /// Nothing is known: a variable is not bound yet, or a function has no answer.
    Unknown,
    /// An optional operand, result or property that is not there.
    Absent,
    /// A value of the IR.
    Value(Value),
    /// An op. Where a value is wanted, it stands for its only result.
    Op(Op),
    /// A successor.
    Block(Block),
    /// A type.
    Type(Type),
    /// A property, or a constant.
    Attribute(Attribute),
    /// An integer with no type, which takes that of whatever it meets.
    Integer(i64),
    /// A float with no type.
    Float(f64),
    /// The outcome of a test.
    Truth(bool),
    /// Several values, types or successors.
    List(Vec<Item>),
}

impl From<Option<Attribute>> for Item {
    fn from(attribute: Option<Attribute>) -> Self {
        attribute.map_or(Self::Absent, Self::Attribute)
    }
}

impl Item {
    pub(crate) fn as_op(&self) -> Option<Op> {
        match *self {
            Self::Op(op) => Some(op),
            _ => None,
        }
    }

    pub(crate) fn as_truth(&self) -> Option<bool> {
        match *self {
            Self::Truth(holds) => Some(holds),
            _ => None,
        }
    }

    /// The value, or the only result of the op.
    #[inline]
    pub fn as_value(&self, body: &Body) -> Option<Value> {
        match *self {
            Self::Value(value) => Some(value),
            Self::Op(op) if let &[only] = body.results(op) => Some(only),
            _ => None,
        }
    }

    /// The attribute, or the constant that the value is.
    #[inline]
    pub(crate) fn as_constant(&self, f: &Folder) -> Option<Attribute> {
        match *self {
            Self::Attribute(attribute) => Some(attribute),
            _ => f.constant(self.as_value(f)?),
        }
    }

    /// The type, or the type of the value or constant.
    pub(crate) fn as_type(&self, body: &Body) -> Option<Type> {
        match *self {
            Self::Type(ty) => Some(ty),
            Self::Attribute(attribute) => attribute.ty().or_else(|| attribute.as_type()),
            _ => Some(body.type_of(self.as_value(body)?)),
        }
    }

    /// As [`as_type`](Self::as_type), and for a list the list of types.
    pub(crate) fn types(&self, body: &Body) -> Option<Item> {
        match self {
            Self::List(items) => {
                let types = items.iter().map(|item| item.types(body));
                types.collect::<Option<_>>().map(Self::List)
            }
            Self::Attribute(attribute) => attribute.ty().map(Self::Type),
            _ => self.as_type(body).map(Self::Type),
        }
    }

    /// A number that has no type, as a constant of `ty`. An integer wraps, and a float rounds.
    pub fn number_in(&self, ty: Type) -> Option<Attribute> {
        let has_constants = !ty.is_shaped() || !ty.is_memref() && ty.element_count().is_some();
        if !has_constants || !ty.is_foldable() {
            return None;
        }
        match (self, ty.element().as_float()) {
            (&Self::Integer(value), Some(_)) => Self::Float(value as f64).number_in(ty),
            (&Self::Float(value), Some(format)) => {
                Some(Attribute::float(ty, Float::from_f64(format, value)))
            }
            (&Self::Truth(holds), None) => Self::Integer(holds.into()).number_in(ty),
            (&Self::Integer(value), None) if ty.element().width().is_some() => {
                Some(Attribute::integer(ty, value))
            }
            _ => None,
        }
    }

    /// It in the place of a value of type `ty`.
    pub(crate) fn as_fold(&self, ty: Option<Type>, body: &Body) -> Option<Fold> {
        match *self {
            Self::Attribute(constant) => Some(constant.into()),
            Self::Value(_) | Self::Op(_) => self.as_value(body).map(Fold::from),
            _ => self.number_in(ty?).map(Fold::from),
        }
    }

    /// Whether the two are the same thing. `None` if that depends on what a value is at run time.
    pub(crate) fn equals(&self, other: &Item, f: &Folder) -> Option<bool> {
        let is_number =
            |item: &Item| matches!(item, Self::Integer(_) | Self::Float(_) | Self::Truth(_));
        match (self, other) {
            (Self::Unknown, _) | (_, Self::Unknown) => None,
            (Self::Value(a), Self::Value(b)) => Some(a == b),
            (Self::Absent, Self::Truth(holds)) | (Self::Truth(holds), Self::Absent) => Some(!holds),
            (Self::Absent, _) | (_, Self::Absent) => Some(self == other),
            _ if is_number(self) && is_number(other) => Some(self == other),
            _ if is_number(other) => Some(other.is_number_of(self.as_constant(f)?)),
            _ if is_number(self) => other.equals(self, f),
            (Self::Attribute(attribute), Self::Type(ty))
            | (Self::Type(ty), Self::Attribute(attribute)) => {
                Some(attribute.as_type() == Some(*ty))
            }
            (Self::Attribute(_), _) | (_, Self::Attribute(_)) => {
                Some(self.as_constant(f)? == other.as_constant(f)?)
            }
            (Self::Op(_), Self::Value(_)) | (Self::Value(_), Self::Op(_)) => {
                Some(self.as_value(f) == other.as_value(f))
            }
            _ => Some(self == other),
        }
    }

    /// Whether `constant`, or each of its lanes, is this number. An integer is read as signed or as
    /// unsigned, so `true` is both 1 and -1. The two zeros of floats differ.
    #[inline]
    pub(crate) fn is_number_of(&self, constant: Attribute) -> bool {
        match *self {
            Self::Integer(literal) => constant
                .as_int()
                .is_some_and(|value| is_integer(&value, literal)),
            Self::Float(literal) => constant.as_float().is_some_and(|value| {
                let rounded = Float::from_f64(value.format(), literal);
                rounded.to_bits() == value.to_bits()
                    && rounded.to_f64().to_bits() == literal.to_bits()
            }),
            Self::Truth(holds) if matches!(&*constant.kind(), AttributeKind::Unit) => holds,
            Self::Truth(holds) => constant.as_bool() == Some(holds),
            _ => false,
        }
    }
}

#[inline]
fn is_integer(value: &Int, literal: i64) -> bool {
    match value.to_i64() {
        Some(signed) if signed < 0 && signed != literal => {
            value.to_u64() == u64::try_from(literal).ok() && literal > 0
        }
        Some(signed) => signed == literal,
        None => false,
    }
}

/// A part of an op. Rules in Rust name the fields of its declaration, and those in PDL count.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Part {
    /// A declared field.
    Field(FieldPlace),
    /// A property or other attribute, by the name that text gives it. It must be there.
    Attribute(Ident),
    /// One operand, by its position.
    Operand(usize),
    /// One result, by its position.
    Result(usize),
    /// All operands from a position on, as a list.
    OperandsFrom(usize),
    /// All results from a position on, as a list.
    ResultsFrom(usize),
    /// The operands of one segment as a list; for an op that records no segments, all from that
    /// position on.
    OperandGroup(usize),
    /// As [`OperandGroup`](Self::OperandGroup), for results.
    ResultGroup(usize),
    /// The only operand of a group.
    OperandOfGroup(usize),
    /// The only result of a group.
    ResultOfGroup(usize),
    /// The number of operands.
    OperandCount,
    /// The number of results.
    ResultCount,
}

impl Part {
    /// That part of `op`. `None` if it has none such, or is malformed.
    #[inline]
    pub(crate) fn read(self, op: Op, body: &Body) -> Option<Item> {
        let operands = body.operands(op);
        let results = body.results(op);
        let operand_group =
            |index| group(operands, body.attribute(op, "operandSegmentSizes"), index);
        let result_group = |index| group(results, body.attribute(op, "resultSegmentSizes"), index);
        Some(match self {
            Self::Field(place) => read_field(place, op, body)?,
            Self::Attribute(name) => Item::Attribute(body.attribute(op, name.as_str())?),
            Self::Operand(index) => Item::Value(*operands.get(index)?),
            Self::Result(index) => Item::Value(*results.get(index)?),
            Self::OperandsFrom(index) => list(operands.get(index..)?),
            Self::ResultsFrom(index) => list(results.get(index..)?),
            Self::OperandGroup(index) => list(operand_group(index)?),
            Self::ResultGroup(index) => list(result_group(index)?),
            Self::OperandOfGroup(index) => only(operand_group(index)?)?,
            Self::ResultOfGroup(index) => only(result_group(index)?)?,
            Self::OperandCount => Item::Integer(operands.len() as i64),
            Self::ResultCount => Item::Integer(results.len() as i64),
        })
    }

    /// The same part of an op whose two operands have changed places.
    #[must_use]
    pub fn swapped(self) -> Self {
        match self {
            Self::Field(FieldPlace::Operand(index)) => Self::Field(FieldPlace::Operand(1 - index)),
            other => other,
        }
    }
}

fn list(values: &[Value]) -> Item {
    Item::List(values.iter().copied().map(Item::Value).collect())
}

fn only(values: &[Value]) -> Option<Item> {
    match *values {
        [only] => Some(Item::Value(only)),
        _ => None,
    }
}

fn group(values: &[Value], sizes: Option<Attribute>, index: usize) -> Option<&[Value]> {
    let Some(sizes) = sizes.and_then(<[i32] as laminir_core::Property>::decode) else {
        return values.get(index..);
    };
    let size = |size: &i32| usize::try_from(*size).ok();
    let start: usize = sizes.get(..index)?.iter().map(size).sum::<Option<_>>()?;
    values.get(start..)?.get(..size(sizes.get(index)?)?)
}

#[inline]
fn read_field(place: FieldPlace, op: Op, body: &Body) -> Option<Item> {
    let info = body.kind(op).0;
    let by_arity = |arity, values: &[Value]| match arity {
        Arity::Many => Some(list(values)),
        _ if values.is_empty() => Some(Item::Absent),
        _ => only(values),
    };
    match place {
        FieldPlace::Operand(index) => {
            let range = body.operand_segments(op)?.range(index.into());
            by_arity(
                info.operands[usize::from(index)].arity,
                &body.operands(op)[range],
            )
        }
        FieldPlace::Result(index) => {
            let range = body.result_segments(op)?.range(index.into());
            by_arity(
                info.results[usize::from(index)].arity,
                &body.results(op)[range],
            )
        }
        FieldPlace::Property(slot) => {
            let slot = usize::from(slot);
            Some(info.properties[slot].read(body.properties(op)[slot]).into())
        }
        FieldPlace::Successor(index) => {
            let index = usize::from(index);
            let blocks = body.successors(op).get(index..)?;
            match info.successors[index].1 {
                Arity::Many => Some(Item::List(
                    blocks.iter().copied().map(Item::Block).collect(),
                )),
                _ => blocks.first().copied().map(Item::Block),
            }
        }
        // Only the Rust part of a rule can use a region, and that reads it for itself.
        FieldPlace::Region(_) => Some(Item::Absent),
    }
}
