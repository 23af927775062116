//! Enumerations, as `#[derive(EnumAttribute)]` declares them.
//!
//! The derive emits an [`EnumInfo`], and everything here works on that table and a `u64`: the
//! position of a case, or for flags a mask with a bit for each position.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::entity::{EntityInfo, ParameterField};
use crate::{
    Attribute, AttributeKind, ConstraintTree, Diagnostic, Entity, EntityBase, Parameter, Parser,
    Printer, Result, Sort, Type, did_you_mean,
};

/// An enumeration that derives `EnumAttribute`.
#[doc(hidden)]
pub trait Enumeration: Copy + 'static {
    /// In the order of [`EnumInfo::cases`].
    const CASES: &'static [Self];

    fn table() -> &'static EnumInfo;
    fn position(self) -> u64;

    fn at(position: u64) -> Self {
        Self::CASES[position as usize]
    }
}

/// The static description of an enumeration.
#[doc(hidden)]
pub struct EnumInfo {
    pub cases: &'static [&'static str],
    pub storage: EnumStorage,
    pub flags: Option<FlagSpelling>,
}

/// Which attribute holds a value.
#[doc(hidden)]
pub enum EnumStorage {
    /// An integer of this type, with a discriminant for each case.
    Integer(Type, &'static [i64]),
    /// An attribute of a dialect.
    Named {
        base: &'static EntityInfo,
        brackets: Brackets,
    },
}

/// Where the case of a named enumeration stands in angle brackets.
#[doc(hidden)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Brackets {
    /// `#dialect.name<case>`, and `<case>` in an op's format.
    Always,
    /// `#dialect.name<case>`, and `case` in an op's format.
    InAttribute,
    /// `#dialect<name case>`, and `case` in an op's format.
    Never,
}

/// How a set of flags is written.
#[doc(hidden)]
pub struct FlagSpelling {
    pub none: &'static str,
    pub all: Option<&'static str>,
    pub separator: &'static str,
}

impl EnumInfo {
    /// The one parameter of a named enumeration: its case or flags, as they are written.
    pub const PARAMETERS: &[ParameterField] = &[ParameterField {
        name: "case",
        rust_type: "String",
        is_omissible: false,
        constraint: String::constraint,
    }];

    fn full_mask(&self) -> u64 {
        u64::MAX >> (64 - self.cases.len())
    }

    fn words(&self) -> impl Iterator<Item = &'static str> {
        let groups = self
            .flags
            .iter()
            .flat_map(|flags| [Some(flags.none), flags.all])
            .flatten();
        self.cases.iter().copied().chain(groups)
    }

    fn choices(&self) -> String {
        format!("one of {}", self.words().collect::<Vec<_>>().join(", "))
    }

    fn bits_of(&self, word: &str) -> Option<u64> {
        let position = self.cases.iter().position(|&case| case == word);
        match &self.flags {
            None => position.map(|position| position as u64),
            Some(flags) if flags.none == word => Some(0),
            Some(flags) if flags.all == Some(word) => Some(self.full_mask()),
            Some(_) => position.map(|position| 1 << position),
        }
    }

    pub fn read_word(&self, word: &str) -> Result<u64, String> {
        self.bits_of(word)
            .ok_or_else(|| format!("'{word}' is not {}", self.choices()))
    }

    fn brackets(&self) -> Brackets {
        match self.storage {
            EnumStorage::Named { brackets, .. } => brackets,
            EnumStorage::Integer(..) => Brackets::Never,
        }
    }

    fn is_bare(&self) -> bool {
        self.brackets() != Brackets::Always
    }

    fn is_at_attribute(&self, parser: &Parser) -> bool {
        matches!(self.storage, EnumStorage::Named { .. }) && parser.is_at("#")
    }

    pub fn describe(&self) -> String {
        match self.storage {
            EnumStorage::Integer(ty, values) => {
                let cases = values
                    .iter()
                    .zip(self.cases)
                    .map(|(value, case)| format!("{value} ({case})"));
                format!(
                    "an {ty} that is one of {}",
                    cases.collect::<Vec<_>>().join(", ")
                )
            }
            EnumStorage::Named { base, .. } => format!("a #{}<...>", base.name),
        }
    }

    pub fn tree(&'static self) -> ConstraintTree {
        let tree = match self.storage {
            EnumStorage::Integer(..) => {
                let case = |position| ConstraintTree::is(self.encode(position));
                ConstraintTree::AnyOf((0..self.cases.len() as u64).map(case).collect())
            }
            EnumStorage::Named { base, .. } => ConstraintTree::Base(Sort::Attribute, base.name),
        };
        tree.named(self.describe())
    }

    /// The attribute whose [parameter](Self::PARAMETERS) is the one string of `parameters`.
    pub fn build(&'static self, parameters: &[Attribute]) -> Result<Entity, String> {
        let text = parameters[0].as_str().unwrap_or_default();
        let Some(flags) = &self.flags else {
            return Ok(self.encode(self.read_word(text)?).into());
        };
        let mut bits = 0;
        for word in text.split(flags.separator.trim()) {
            bits |= self.read_word(word.trim().trim_matches('"'))?;
        }
        Ok(self.encode(bits).into())
    }

    pub fn encode(&'static self, bits: u64) -> Attribute {
        match self.storage {
            EnumStorage::Integer(ty, values) => Attribute::integer(ty, values[bits as usize]),
            EnumStorage::Named { base, .. } => Attribute::new(AttributeKind::Enum(EnumValue {
                info: self,
                base: EntityBase(base),
                bits,
            })),
        }
    }

    pub fn decode(&self, attribute: Attribute) -> Option<u64> {
        match (&*attribute.kind(), &self.storage) {
            (AttributeKind::Enum(value), _) if std::ptr::eq(value.info, self) => Some(value.bits),
            (AttributeKind::Integer(value, actual), EnumStorage::Integer(ty, values))
                if actual == ty =>
            {
                let value = value.to_i64()?;
                values
                    .iter()
                    .position(|&known| known == value)
                    .map(|position| position as u64)
            }
            _ => None,
        }
    }

    /// Whether the next token starts what [`parse_cases`](Self::parse_cases) takes.
    pub fn is_at_case(&self, parser: &Parser) -> bool {
        parser.is_at_string()
            || parser
                .peek_keyword()
                .is_some_and(|word| self.bits_of(word).is_some())
    }

    fn parse_case(&self, parser: &mut Parser) -> Result<u64> {
        let location = parser.location();
        let word = match parser.peek_keyword() {
            Some(_) => parser.keyword()?.into(),
            None if parser.is_at_string() => parser.string()?,
            None => return Err(parser.expected(self.choices())),
        };
        self.bits_of(&word).ok_or_else(|| {
            let hint = did_you_mean(&word, self.words());
            Diagnostic::error(
                location,
                format_args!("expected {}, found '{word}'{hint}", self.choices()),
            )
        })
    }

    /// Takes a case, or flags with separators between them.
    pub fn parse_cases(&self, parser: &mut Parser) -> Result<u64> {
        let mut bits = self.parse_case(parser)?;
        while self
            .flags
            .as_ref()
            .is_some_and(|flags| parser.eat(flags.separator.trim()))
        {
            bits |= self.parse_case(parser)?;
        }
        Ok(bits)
    }

    pub fn print_cases(&self, printer: &mut Printer, bits: u64) {
        match &self.flags {
            None => printer.name(self.cases[bits as usize]),
            Some(FlagSpelling { none, .. }) if bits == 0 => printer.name(none),
            Some(FlagSpelling { all: Some(all), .. }) if bits == self.full_mask() => {
                printer.name(all)
            }
            Some(FlagSpelling { separator, .. }) => {
                let set = self
                    .cases
                    .iter()
                    .enumerate()
                    .filter(|(position, _)| bits >> position & 1 == 1);
                for (count, (_, case)) in set.enumerate() {
                    printer.text(if count == 0 { "" } else { separator });
                    printer.name(case);
                }
            }
        }
    }

    pub fn display(&self, f: &mut fmt::Formatter, bits: u64) -> fmt::Result {
        f.pad(&Printer::standalone(|printer| {
            self.print_cases(printer, bits)
        }))
    }

    /// Takes what follows the attribute's name.
    pub fn parse_body(&'static self, parser: &mut Parser) -> Result<Attribute> {
        if self.brackets() == Brackets::Never {
            return Ok(self.encode(self.parse_cases(parser)?));
        }
        parser.expect("<")?;
        let bits = self.parse_cases(parser)?;
        parser.expect(">")?;
        Ok(self.encode(bits))
    }

    fn print_body(&self, printer: &mut Printer, bits: u64) {
        if self.brackets() == Brackets::Never {
            printer.text(" ");
            return self.print_cases(printer, bits);
        }
        printer.text("<");
        self.print_cases(printer, bits);
        printer.text(">");
    }

    pub fn is_at_property(&self, parser: &Parser) -> bool {
        self.is_at_attribute(parser)
            || if self.is_bare() {
                self.is_at_case(parser)
            } else {
                parser.is_at("<")
            }
    }

    pub fn parse_property(&'static self, parser: &mut Parser) -> Result<Attribute> {
        if self.is_at_attribute(parser) {
            let location = parser.location();
            let attribute = parser.attribute()?;
            let mismatch =
                || Diagnostic::error(location, format_args!("this must be {}", self.describe()));
            self.decode(attribute)
                .map(|_| attribute)
                .ok_or_else(mismatch)
        } else if self.is_bare() {
            Ok(self.encode(self.parse_cases(parser)?))
        } else {
            self.parse_body(parser)
        }
    }

    pub fn print_property(&self, printer: &mut Printer, attribute: Attribute) {
        match self.decode(attribute) {
            Some(bits) if self.is_bare() => self.print_cases(printer, bits),
            Some(bits) => self.print_body(printer, bits),
            None => printer.attribute(attribute),
        }
    }
}

/// A case of a dialect's enumeration, or a set of its flags. Read it with
/// [`Property::decode`](crate::Property::decode).
#[derive(Clone, Copy)]
pub struct EnumValue {
    info: &'static EnumInfo,
    base: EntityBase,
    bits: u64,
}

impl EnumValue {
    /// The full name of the attribute, such as `arith.fastmath`.
    pub fn name(&self) -> &'static str {
        self.base.name()
    }

    pub(crate) fn base(&self) -> EntityBase {
        self.base
    }

    /// Its case or flags, as a string.
    pub(crate) fn cases(&self) -> Attribute {
        match self.info.flags {
            None => Attribute::string(self.info.cases[self.bits as usize]),
            Some(_) => Attribute::string(Printer::standalone(|printer| {
                self.info.print_cases(printer, self.bits)
            })),
        }
    }

    /// Whether it has all the flags of `other`. `None` unless both are sets of the same flags.
    pub fn contains(&self, other: &Self) -> Option<bool> {
        let is_comparable = std::ptr::eq(self.info, other.info) && self.info.flags.is_some();
        is_comparable.then_some(self.bits & other.bits == other.bits)
    }

    /// Writes what follows the name.
    pub(crate) fn print(&self, printer: &mut Printer) {
        self.info.print_body(printer, self.bits);
    }
}

impl PartialEq for EnumValue {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.info, other.info) && self.bits == other.bits
    }
}

impl Eq for EnumValue {}

impl Hash for EnumValue {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.info, state);
        self.bits.hash(state);
    }
}

impl fmt::Debug for EnumValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "#{}{}",
            self.name(),
            Printer::standalone(|printer| self.print(printer))
        )
    }
}
