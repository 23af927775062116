//! The functions that guards and constants call, on constants that are symbols.

use laminir::Primitive;
use laminir::prelude::*;
use laminir::rule::{Function, Item};
use laminir_terms::{FloatTerm, Term};

use super::{Constants, Open, Outcome};
use crate::rules::failure::{Attempt, Failure};
use crate::symbolic::apply;

/// The functions that need only the type of their last argument.
pub(super) const ON_TYPES: [&str; 8] = [
    "type_of",
    "element",
    "width",
    "precision",
    "is_integer",
    "is_float",
    "is_shaped",
    "cast",
];
const OPEN_TESTS: [&str; 3] = ["has_one_use", "is_unused", "is_constant"];

impl<'t> Constants<'t> {
    pub(super) fn call(
        &self,
        called: &Function,
        arguments: &[Outcome<'t>],
        f: &Folder,
    ) -> Attempt<Outcome<'t>> {
        let name = called.name();
        let item = |(position, argument): (usize, &Outcome)| match argument {
            Outcome::Known(item) => Some(item.clone()),
            Outcome::Leaf(_, open) | Outcome::Constant(open)
                if ON_TYPES.contains(&name) && position + 1 == arguments.len() =>
            {
                Some(Item::Type(open.ty))
            }
            Outcome::Leaf(value, _) if name == "is_absent" => Some(Item::Value(*value)),
            _ => None,
        };
        let is_value = |argument: &Outcome| {
            matches!(
                argument,
                Outcome::Leaf(..) | Outcome::Known(Item::Value(_) | Item::Op(_) | Item::List(_))
            )
        };
        if OPEN_TESTS.contains(&name) {
            return Ok(self.either_way());
        }
        if name == "equal" && arguments.iter().all(is_value) {
            return Ok(self.are_one_value(arguments));
        }
        if let Some(items) = arguments
            .iter()
            .enumerate()
            .map(item)
            .collect::<Option<Vec<Item>>>()
        {
            return Ok(self.of_item(called.call(&items, f), f));
        }
        let outcome = self
            .logic(name, arguments)
            .or_else(|| self.comparison(name, arguments, f))
            .or_else(|| self.arithmetic(name, arguments, f));
        outcome.ok_or_else(|| Failure::Open(format!("it calls '{name}' on a constant")))
    }

    /// Two values of an instance may be one in a program.
    fn are_one_value(&self, pair: &[Outcome<'t>]) -> Outcome<'t> {
        match pair {
            [Outcome::Leaf(a, first), Outcome::Leaf(b, second)] if first.ty == second.ty => {
                let is_same =
                    self.terms().truth(a == b) | self.terms().variable("are one value", 1);
                self.test(
                    is_same & first.bits.equals(second.bits),
                    self.terms().truth(true),
                )
            }
            _ => self.either_way(),
        }
    }

    fn logic(&self, name: &str, arguments: &[Outcome<'t>]) -> Option<Outcome<'t>> {
        Some(match (name, arguments) {
            ("not", [Outcome::Truth(open)]) => self.test(!open.bits, open.exists),
            ("both" | "either", [a, b]) => {
                let a = self.truth(a);
                let b = self.truth(b);
                let is_both = self.terms().truth(name == "both");
                let is_decided = (a.exists & (a.bits ^ is_both)) | (b.exists & (b.bits ^ is_both));
                self.test(is_decided ^ is_both, is_decided | (a.exists & b.exists))
            }
            _ => return None,
        })
    }

    fn comparison(&self, name: &str, arguments: &[Outcome<'t>], f: &Folder) -> Option<Outcome<'t>> {
        let is_test = name.starts_with("is_")
            || ["equal", "less", "less_or_equal", "unsigned_less"].contains(&name);
        require(is_test)?;
        let exact = match arguments {
            [only] => self.test_of_one(name, only, f),
            [a, b] if name == "equal" => self.equality(a, b, f).or_else(|| self.equality(b, a, f)),
            [a, b] => self.order(name, a, b, f),
            _ => None,
        };
        Some(exact.unwrap_or_else(|| self.either_way()))
    }

    fn test_of_one(&self, name: &str, argument: &Outcome<'t>, f: &Folder) -> Option<Outcome<'t>> {
        let Open { bits, ty, exists } = self.constant(argument, Type::I64, f)?;
        let holds = match (
            name,
            ty.as_float().map(|format| FloatTerm::new(bits, format)),
        ) {
            ("is_zero", None) => bits.is_zero(),
            ("is_negative", None) => bits.is_negative(),
            ("is_signed_min", None) => bits.is_signed_min(),
            ("is_signed_max", None) => (!bits).is_signed_min(),
            ("is_power_of_two", None) => is_power_of_two(bits),
            ("is_zero", Some(float)) => float?.is_zero(),
            ("is_negative", Some(float)) => float?.is_negative(),
            ("is_nan", Some(float)) => float?.is_nan(),
            ("is_infinite", Some(float)) => float?.is_infinite(),
            _ => return None,
        };
        Some(self.test(holds, exists))
    }

    fn equality(
        &self,
        symbol: &Outcome<'t>,
        other: &Outcome<'t>,
        f: &Folder,
    ) -> Option<Outcome<'t>> {
        let (Outcome::Leaf(_, open) | Outcome::Constant(open)) = symbol else {
            return None;
        };
        let second = self
            .constant(other, open.ty, f)
            .filter(|it| it.ty == open.ty)?;
        // A literal may wrap or round on its way into the type, and then equals nothing of it.
        let can_equal = match other {
            Outcome::Known(literal @ (Item::Integer(_) | Item::Float(_) | Item::Truth(_))) => {
                let nearest = Item::Attribute(literal.number_in(open.ty)?);
                Function::named("equal")?.call(&[nearest, literal.clone()], f) == Item::Truth(true)
            }
            _ => true,
        };
        Some(self.test(
            open.bits.equals(second.bits) & self.terms().truth(can_equal),
            open.exists & second.exists,
        ))
    }

    fn order(
        &self,
        name: &str,
        a: &Outcome<'t>,
        b: &Outcome<'t>,
        f: &Folder,
    ) -> Option<Outcome<'t>> {
        let integer = |it: &Outcome<'t>| {
            require(!matches!(it, Outcome::Known(Item::Truth(_))))?;
            self.constant(it, Type::I64, f)
                .filter(|it| !it.ty.is_float())
        };
        let a = integer(a)?;
        let b = integer(b)?;
        let width = a.bits.width().max(b.bits.width());
        let holds = match name {
            "less" => a.bits.sext(width).slt(b.bits.sext(width)),
            "less_or_equal" => !b.bits.sext(width).slt(a.bits.sext(width)),
            _ => a.bits.zext(width).ult(b.bits.zext(width)),
        };
        Some(self.test(holds, a.exists & b.exists))
    }

    fn arithmetic(&self, name: &str, arguments: &[Outcome<'t>], f: &Folder) -> Option<Outcome<'t>> {
        use Primitive::*;
        let ty = arguments.iter().find_map(|it| match it {
            Outcome::Leaf(_, open) | Outcome::Constant(open) => Some(open.ty),
            _ => None,
        })?;
        let operand = |it| self.constant(it, ty, f).filter(|it| it.ty == ty);
        let minus_one = Outcome::Known(Item::Integer(-1));
        let a = operand(&arguments[0])?;
        let b = operand(arguments.get(1).unwrap_or(&minus_one))?;
        let (on_integers, on_floats) = match name {
            "add" => (Add, Some(FAdd)),
            "sub" => (Sub, Some(FSub)),
            "mul" | "neg" => (Mul, Some(FMul)),
            "div" => (SDiv, Some(FDiv)),
            "rem" => (SRem, Some(FRem)),
            "and" => (And, None),
            "or" => (Or, None),
            "xor" | "not" => (Xor, None),
            "shl" => (Shl, None),
            "log2" if !ty.is_float() => {
                return Some(Outcome::Constant(Open {
                    bits: a.bits.trailing_zeros(),
                    ty,
                    exists: a.exists & is_power_of_two(a.bits),
                }));
            }
            _ => return None,
        };
        let primitive = if ty.is_float() {
            on_floats?
        } else {
            on_integers
        };
        let is_defined = match primitive {
            SDiv | SRem => !b.bits.is_zero() & !(a.bits.is_signed_min() & (!b.bits).is_zero()),
            Shl => apply(IsShiftAmount, &[(b.bits, ty)], Type::I1),
            _ => self.terms().truth(true),
        };
        Some(Outcome::Constant(Open {
            bits: apply(primitive, &[(a.bits, ty), (b.bits, ty)], ty),
            ty,
            exists: a.exists & b.exists & is_defined,
        }))
    }
}

fn is_power_of_two(bits: Term) -> Term {
    !bits.is_zero() & (bits & (bits - bits.like(1))).is_zero()
}
