//! The functions that a rule can call after `where` and inside `const { ... }`.
//!
//! Where one wants a constant, a value stands for the constant that it is, and a splat for its
//! lane. Where one wants a type, a value or constant stands for its type. An op stands for its only
//! result. A function that cannot get what it wants has no answer, and then neither has what is
//! made of it: so `!is_zero(x)` fails too unless `x` is a constant.

use std::cmp::Ordering;
use std::fmt;

use laminir_core::{
    Attribute, AttributeKind, Float, FloatFormat, Folder, Int, Number, Op, Primitive, Rounding,
    Type, require,
};

use super::{Expr, Item};

/// One of the functions of this module.
pub struct Function {
    name: &'static str,
    arity: usize,
    pub(super) apply: fn(&[Item], &Folder) -> Option<Item>,
}

impl Function {
    /// The function of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|function| function.name == name)
    }

    /// All that there are.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        ALL.iter()
    }

    /// As in `has_one_use`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether it is a test that no value but a constant passes.
    pub(super) fn holds_only_of_constants(&self) -> bool {
        const TESTS: [&str; 8] = [
            "is_constant",
            "is_zero",
            "is_negative",
            "is_signed_min",
            "is_signed_max",
            "is_power_of_two",
            "is_nan",
            "is_infinite",
        ];
        TESTS.contains(&self.name)
    }

    /// Its value, or [`Item::Unknown`].
    pub fn call(&self, arguments: &[Item], f: &Folder) -> Item {
        (self.apply)(arguments, f).unwrap_or(Item::Unknown)
    }

    /// How many arguments it takes.
    pub fn arity(&self) -> usize {
        self.arity
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// Declares each function twice: as an entry of [`ALL`], and as a Rust function that makes a call
/// of it, so that the compiler checks the names and arguments in a rule.
macro_rules! functions {
    (|$f:ident| $($(#[$doc:meta])* $name:ident($($argument:ident),*) = $value:expr;)*) => {
        static ALL: &[Function] = &[$(Function {
            name: stringify!($name),
            arity: [$(stringify!($argument)),*].len(),
            apply: |arguments, $f| {
                let [$($argument),*] = arguments else { return None };
                let _ = $f;
                Some($value)
            },
        }),*];

        $($(#[$doc])* pub fn $name($($argument: Expr),*) -> Expr {
            call(stringify!($name), vec![$($argument),*])
        })*
    };
}

fn call(name: &str, arguments: Vec<Expr>) -> Expr {
    Expr::Call(
        Function::named(name).expect("it is in the table"),
        arguments,
    )
}

functions! { |f|
    /// The type of a value or constant.
    type_of(x) = Item::Type(x.as_type(f)?);
    /// The type of each lane, which for a scalar is its type.
    element(x) = Item::Type(x.as_type(f)?.element());
    /// The bits of each lane.
    width(x) = Item::Integer(x.as_type(f)?.element().width()?.into());
    /// The bits of the significand of each lane of a float.
    precision(x) = Item::Integer(x.as_type(f)?.element().as_float()?.precision().into());
    /// Whether its type is one scalar integer, and not `index`.
    is_integer(x) = Item::Truth(x.as_type(f)?.is_integer());
    /// Whether its type is one scalar float.
    is_float(x) = Item::Truth(x.as_type(f)?.is_float());
    /// Whether its type is a vector, tensor or memref.
    is_shaped(x) = Item::Truth(x.as_type(f)?.is_shaped());

    /// Whether a value has exactly one use.
    has_one_use(x) = Item::Truth(f.has_one_use(x.as_value(f)?));
    /// Whether a value has no use.
    is_unused(x) = Item::Truth(f.is_unused(x.as_value(f)?));
    /// Whether a value is a constant.
    is_constant(x) = Item::Truth(f.constant(x.as_value(f)?).is_some());
    /// Whether a property holds a flag, as in `has(op.fastmath, FastMath::Nnan)`.
    has(flags, flag) = Item::Truth(contains(flags, flag)?);

    /// Whether an optional operand, result or property is not there.
    is_absent(x) = Item::Truth(*x == Item::Absent);
    /// The attribute or property of an op that a string names. It may be absent.
    attribute(op, name) = attribute_named(op.as_op()?, name.as_constant(f)?.as_str()?, f).into();

    /// Whether a constant is zero, of either sign.
    is_zero(x) = Item::Truth(match number_of(x, f)? {
        Number::Int(value) => value.is_zero(),
        Number::Float(value) => value.is_zero(),
    });
    /// Whether the sign bit of a constant is set.
    is_negative(x) = Item::Truth(match number_of(x, f)? {
        Number::Int(value) => value.is_negative(),
        Number::Float(value) => value.is_negative(),
    });
    /// Whether a constant is the least signed integer.
    is_signed_min(x) = Item::Truth(integer(x, f)?.is_signed_min());
    /// Whether a constant is the greatest signed integer.
    is_signed_max(x) = Item::Truth(integer(x, f)?.is_signed_max());
    /// Whether a constant has exactly one bit set.
    is_power_of_two(x) = Item::Truth(integer(x, f)?.is_power_of_two());
    /// Whether a constant is NaN.
    is_nan(x) = Item::Truth(float(x, f)?.is_nan());
    /// Whether a constant is infinite.
    is_infinite(x) = Item::Truth(float(x, f)?.is_infinite());

    /// `a == b`. Two values are equal if they are one value.
    equal(a, b) = Item::Truth(a.equals(b, f)?);
    /// `a < b`, for signed integers or floats.
    less(a, b) = Item::Truth(compare(a, b, f)? == Ordering::Less);
    /// `a <= b`, for signed integers or floats.
    less_or_equal(a, b) = Item::Truth(compare(a, b, f)? != Ordering::Greater);
    /// Whether `a` is less than `b`, both read as unsigned.
    unsigned_less(a, b) = {
        let (a, b) = widened(a, b, f, Int::zext)?;
        Item::Truth(a.cmp_unsigned(&b).is_lt())
    };
    /// `a && b`. It is false if either is, even if the other has no answer.
    both(a, b) = Item::Truth(match (a.as_truth(), b.as_truth()) {
        (Some(false), _) | (_, Some(false)) => false,
        (a, b) => a? && b?,
    });
    /// `a || b`. It is true if either is, even if the other has no answer.
    either(a, b) = Item::Truth(match (a.as_truth(), b.as_truth()) {
        (Some(true), _) | (_, Some(true)) => true,
        (a, b) => a? | b?,
    });
    /// `!x`: the opposite of a test, or a constant with every bit flipped.
    not(x) = match *x {
        Item::Truth(holds) => Item::Truth(!holds),
        _ => xor_with_ones(x, f)?,
    };

    /// `a + b`. Constants wrap or round in their type.
    add(a, b) = arithmetic(a, b, f, i64::checked_add, Primitive::Add, Some(Primitive::FAdd))?;
    /// `a - b`.
    sub(a, b) = arithmetic(a, b, f, i64::checked_sub, Primitive::Sub, Some(Primitive::FSub))?;
    /// `a * b`.
    mul(a, b) = arithmetic(a, b, f, i64::checked_mul, Primitive::Mul, Some(Primitive::FMul))?;
    /// `a / b`. Integers are signed, and round toward zero.
    div(a, b) = arithmetic(a, b, f, i64::checked_div, Primitive::SDiv, Some(Primitive::FDiv))?;
    /// `a % b`, with the sign of `a`.
    rem(a, b) = arithmetic(a, b, f, i64::checked_rem, Primitive::SRem, Some(Primitive::FRem))?;
    /// `a & b`.
    and(a, b) = arithmetic(a, b, f, |a, b| Some(a & b), Primitive::And, None)?;
    /// `a | b`.
    or(a, b) = arithmetic(a, b, f, |a, b| Some(a | b), Primitive::Or, None)?;
    /// `a ^ b`.
    xor(a, b) = arithmetic(a, b, f, |a, b| Some(a ^ b), Primitive::Xor, None)?;
    /// `a << b`, for an amount that is less than the width.
    shl(a, b) = arithmetic(a, b, f, shift_left, Primitive::Shl, None)?;
    /// `-x`.
    neg(x) = arithmetic(x, &Item::Integer(-1), f, i64::checked_mul, Primitive::Mul, Some(Primitive::FMul))?;
    /// The exponent of a constant that has exactly one bit set, in the type of that.
    log2(x) = {
        let value = integer(x, f).filter(Int::is_power_of_two)?;
        let exponent = Item::Integer(value.trailing_zeros().into());
        Item::Attribute(exponent.number_in(x.as_type(f)?)?)
    };
    /// A constant as a number that has no type, as a literal in a rule is.
    number(x) = match (x.as_constant(f)?.ty()?, number_of(x, f)?) {
        (Type::I1, Number::Int(value)) => Item::Truth(!value.is_zero()),
        (_, Number::Int(value)) => Item::Integer(value.to_i64()?),
        (_, Number::Float(value)) => Item::Float(value.to_f64()),
    };
    /// `number as x`: a number that has no type, as a constant of the type of `x`.
    cast(number, x) = Item::Attribute(number.number_in(x.as_type(f)?)?);
}

fn number_of(item: &Item, f: &Folder) -> Option<Number> {
    match *item {
        Item::Integer(value) => Some(Int::new(64, value).into()),
        Item::Float(value) => Some(Float::from(value).into()),
        _ => {
            let constant = item.as_constant(f)?;
            let integer = constant.as_int().map(Number::from);
            integer.or_else(|| constant.as_float().map(Number::from))
        }
    }
}

fn attribute_named(op: Op, name: &str, f: &Folder) -> Option<Attribute> {
    let stored = f.attribute(op, name);
    let mut properties = f.kind(op).0.properties.iter();
    let property = properties.find(|property| property.name == name);
    property.map_or(stored, |property| property.read(stored))
}

fn integer(item: &Item, f: &Folder) -> Option<Int> {
    item.as_constant(f)?.as_int()
}

fn float(item: &Item, f: &Folder) -> Option<Float> {
    item.as_constant(f)?.as_float()
}

/// The two, which must both be integers, widened to one width.
fn widened(a: &Item, b: &Item, f: &Folder, widen: fn(&Int, u32) -> Int) -> Option<(Int, Int)> {
    let (Number::Int(a), Number::Int(b)) = (number_of(a, f)?, number_of(b, f)?) else {
        return None;
    };
    let width = a.width().max(b.width());
    Some((widen(&a, width), widen(&b, width)))
}

/// `None` for a NaN too.
fn compare(a: &Item, b: &Item, f: &Folder) -> Option<Ordering> {
    if let Some((a, b)) = widened(a, b, f, Int::sext) {
        return Some(a.cmp_signed(&b));
    }
    // Every format fits in the widest.
    let exact = |item| match number_of(item, f)? {
        Number::Float(value) => Some(value.convert(FloatFormat::F128, Rounding::NearestEven).0),
        Number::Int(value) => Some(Float::from_int(FloatFormat::F128, &value, true)),
    };
    exact(a)?.compare(exact(b)?)
}

fn contains(flags: &Item, flag: &Item) -> Option<bool> {
    match (flags, flag) {
        (Item::Absent, _) => Some(false),
        (Item::Attribute(flags), Item::Attribute(flag)) => match (&*flags.kind(), &*flag.kind()) {
            (AttributeKind::Enum(flags), AttributeKind::Enum(flag)) => flags.contains(flag),
            _ => None,
        },
        _ => None,
    }
}

fn shift_left(value: i64, amount: i64) -> Option<i64> {
    value.checked_mul(2i64.checked_pow(amount.try_into().ok()?)?)
}

fn xor_with_ones(item: &Item, f: &Folder) -> Option<Item> {
    arithmetic(
        item,
        &Item::Integer(-1),
        f,
        |a, b| Some(a ^ b),
        Primitive::Xor,
        None,
    )
}

/// Two numbers with no type give one by `untyped`. Otherwise both are constants of one type, or
/// become so.
fn arithmetic(
    a: &Item,
    b: &Item,
    f: &Folder,
    untyped: fn(i64, i64) -> Option<i64>,
    on_integers: Primitive,
    on_floats: Option<Primitive>,
) -> Option<Item> {
    if let (&Item::Integer(a), &Item::Integer(b)) = (a, b) {
        return untyped(a, b).map(Item::Integer);
    }
    let ty = a.as_type(f).or_else(|| b.as_type(f));
    let ty = ty.filter(|ty| ty.is_foldable())?;
    let operand = |item: &Item| {
        let constant = item.as_constant(f).or_else(|| item.number_in(ty))?;
        require(constant.ty() == Some(ty))?;
        number_of(&Item::Attribute(constant), f)
    };
    let operands = [operand(a)?, operand(b)?];
    let result = match &operands {
        [Number::Int(a), Number::Int(b)] => {
            require(is_defined(on_integers, a, b))?;
            Attribute::int(ty, on_integers.evaluate(&operands, ty).int().clone())
        }
        _ => Attribute::float(ty, on_floats?.evaluate(&operands, ty).float()),
    };
    Some(Item::Attribute(result))
}

fn is_defined(primitive: Primitive, a: &Int, b: &Int) -> bool {
    match primitive {
        Primitive::SDiv | Primitive::SRem => a.sdiv(b).is_some(),
        Primitive::Shl => a.shl(b).is_some(),
        _ => true,
    }
}
