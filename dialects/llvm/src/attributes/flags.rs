//! The flags of instructions.

use laminir::prelude::*;
use laminir_arith::{self as arith, Overflow};

/// A liberty that a floating-point op grants.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "llvm.fastmath", flags, all = "fast")]
pub enum FastMath {
    /// No operand or result is NaN.
    Nnan,
    /// No operand or result is infinite.
    Ninf,
    /// The sign of a zero does not matter.
    Nsz,
    /// A division may use the reciprocal.
    Arcp,
    /// It may be fused with its neighbours.
    Contract,
    /// A function may be approximated.
    Afn,
    /// It may be reassociated.
    Reassoc,
}

impl FastMath {
    /// The liberties that `flags` grant to an op of `arith` or `math`.
    pub fn of_arith(flags: Flags<arith::FastMath>) -> Flags<Self> {
        let pairs = [
            (arith::FastMath::Nnan, Self::Nnan),
            (arith::FastMath::Ninf, Self::Ninf),
            (arith::FastMath::Nsz, Self::Nsz),
            (arith::FastMath::Arcp, Self::Arcp),
            (arith::FastMath::Contract, Self::Contract),
            (arith::FastMath::Afn, Self::Afn),
            (arith::FastMath::Reassoc, Self::Reassoc),
        ];
        let granted = pairs.into_iter().filter(|pair| flags.contains(pair.0));
        granted.fold(Flags::NONE, |all, pair| all | pair.1)
    }
}

/// [`Overflow`] as an attribute by itself.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "llvm.overflow", flags)]
pub enum OverflowFlag {
    /// As a signed number.
    Nsw,
    /// As an unsigned number.
    Nuw,
}

/// The property `overflow<nsw, nuw>`. It is stored as an `i32`, and reads as the flags of `arith`.
pub struct OverflowFlags;

impl Property for OverflowFlags {
    type Value<'a> = Flags<Overflow>;

    fn describe() -> String {
        "an i32 from 0 to 3, or a #llvm.overflow<...>".into()
    }

    fn decode(attribute: Attribute) -> Option<Flags<Overflow>> {
        let (nsw, nuw) = match i32::decode(attribute) {
            Some(bits @ 0..4) => (bits & 1 != 0, bits & 2 != 0),
            _ => {
                let flags = Flags::<OverflowFlag>::decode(attribute)?;
                (
                    flags.contains(OverflowFlag::Nsw),
                    flags.contains(OverflowFlag::Nuw),
                )
            }
        };
        let flag = |is_set, flag: Overflow| if is_set { flag.into() } else { Flags::NONE };
        Some(flag(nsw, Overflow::Nsw) | flag(nuw, Overflow::Nuw))
    }

    fn encode(flags: Flags<Overflow>) -> Attribute {
        let bit = |flag| i32::from(flags.contains(flag));
        i32::encode(bit(Overflow::Nsw) | bit(Overflow::Nuw) << 1)
    }

    fn is_next(parser: &Parser) -> bool {
        parser.is_at("overflow")
    }

    fn parse(parser: &mut Parser) -> Result<Attribute> {
        parser.expect("overflow")?;
        parser.expect("<")?;
        let flags = <Flags<Overflow> as Parameter>::parse(parser)?;
        parser.expect(">").map(|()| Self::encode(flags))
    }

    fn print(printer: &mut Printer, attribute: Attribute) {
        write!(
            printer,
            "overflow<{}>",
            Self::decode(attribute).unwrap_or_default()
        );
    }
}

/// What `llvm.getelementptr` promises. If that does not hold, its result is poison.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct NoWrap(i32);

impl NoWrap {
    /// Nothing.
    pub const NONE: Self = Self(0);
    /// The address stays in, or just after, the memory that it started in. It includes `NUSW`.
    pub const INBOUNDS: Self = Self(3);
    /// The address does not wrap, where offsets are signed.
    pub const NUSW: Self = Self(2);
    /// The address does not wrap, where offsets are unsigned.
    pub const NUW: Self = Self(4);

    /// Groups come before their parts.
    const WORDS: [(&str, Self); 4] = [
        ("inbounds", Self::INBOUNDS),
        ("inbounds_flag", Self(1)),
        ("nusw", Self::NUSW),
        ("nuw", Self::NUW),
    ];

    /// Whether it promises all that `other` does.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    fn named(word: Option<&str>) -> Option<Self> {
        let mut words = Self::WORDS.into_iter().chain([("none", Self::NONE)]);
        words
            .find(|known| Some(known.0) == word)
            .map(|known| known.1)
    }
}

impl std::ops::BitOr for NoWrap {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Property for NoWrap {
    type Value<'a> = Self;

    fn describe() -> String {
        "an i32 from 0 to 7".into()
    }

    fn decode(attribute: Attribute) -> Option<Self> {
        i32::decode(attribute)
            .filter(|bits| (0..8).contains(bits))
            .map(Self)
    }

    fn encode(flags: Self) -> Attribute {
        i32::encode(flags.0)
    }

    fn is_next(parser: &Parser) -> bool {
        Self::named(parser.peek_keyword()).is_some()
    }

    fn parse(parser: &mut Parser) -> Result<Attribute> {
        let mut flags = Self::NONE;
        loop {
            let flag = Self::named(parser.peek_keyword());
            flags = flags | flag.ok_or_else(|| parser.expected("inbounds, nusw or nuw"))?;
            parser.keyword()?;
            if !parser.eat("|") {
                return Ok(Self::encode(flags));
            }
        }
    }

    fn print(printer: &mut Printer, attribute: Attribute) {
        let mut rest = Self::decode(attribute).unwrap_or_default();
        let mut words = Vec::new();
        for (word, flag) in Self::WORDS {
            if rest.contains(flag) {
                words.push(word);
                rest.0 &= !flag.0;
            }
        }
        printer.text(&words.join("|"));
    }
}
