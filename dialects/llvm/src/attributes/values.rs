//! Attributes that stand for values, or sets of them.

use laminir::prelude::*;

use super::ComdatKind;

/// In a list of constants: any bits.
#[derive(Attribute)]
#[attr(name = "llvm.undef")]
pub struct UndefValue;

/// In a list of constants: poison.
#[derive(Attribute)]
#[attr(name = "llvm.poison")]
pub struct PoisonValue;

/// In a list of constants: all bits zero.
#[derive(Attribute)]
#[attr(name = "llvm.zero")]
pub struct ZeroValue;

/// The address of a function, or of a stub for it in this shared object.
#[derive(Attribute)]
#[attr(name = "llvm.dso_local_equivalent", format = "` ` $function")]
pub struct DsoLocalEquivalentValue {
    /// The function.
    pub function: SymbolPath,
}

/// A [`ComdatKind`] by itself.
#[derive(Attribute)]
#[attr(name = "llvm.comdat", format = "` ` $kind")]
pub struct ComdatValue {
    /// The kind.
    pub kind: ComdatKind,
}

/// The integers from one up to, but not including, another. The range may wrap.
#[derive(Attribute)]
#[attr(name = "llvm.constant_range", verify = verify_range)]
#[attr(format = "`<` custom<Bounds>($lower, $upper) `>`")]
pub struct ConstantRange {
    /// The first.
    pub lower: Int,
    /// One after the last.
    pub upper: Int,
}

fn verify_range(range: &ConstantRange) -> Result<(), String> {
    let is_even = range.lower.width() == range.upper.width();
    is_even
        .then_some(())
        .ok_or_else(|| "the ends of a range need one width".into())
}

/// `i32, 0, 10`.
struct Bounds;

impl Bounds {
    fn parse(p: &mut Parser) -> Result<(Int, Int)> {
        let location = p.location();
        let ty = p.ty()?;
        let Some(width) = ty.width().filter(|_| ty.is_integer()) else {
            let message = format_args!("a range is of integers, not of {ty}");
            return Err(Diagnostic::error(location, message));
        };
        let mut bound = || {
            p.expect(",")?;
            parse_wrapping(p, width)
        };
        Ok((bound()?, bound()?))
    }

    fn print(p: &mut Printer, lower: &Int, upper: &Int) {
        let mut text = format!("i{}", lower.width());
        for bound in [lower, upper] {
            text.push_str(", ");
            bound.write_decimal(true, &mut text);
        }
        p.text(&text);
    }
}

/// Takes an integer of `width` bits. Up to 64 bits it may be written signed or unsigned, and wraps.
pub(crate) fn parse_wrapping(p: &mut Parser, width: u32) -> Result<Int> {
    if width <= 64 {
        return Ok(Int::new(width, p.integer::<i128>()? as i64));
    }
    let location = p.location();
    let value = p.attribute_of_type(Type::integer(width))?.as_int();
    let value = value.filter(|value| value.width() == width);
    value.ok_or_else(|| Diagnostic::error(location, "this must be an integer"))
}
