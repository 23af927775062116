//! Between one index and its digits in a mixed radix, which MLIR calls a basis.

use laminir::AffineOp;
use laminir::prelude::*;

/// Splits an index into digits, the most significant first.
#[derive(Op)]
#[op(name = "affine.delinearize_index", traits(NoEffects))]
#[op(speculatable = |op, _| op.dynamic_basis.is_empty())]
#[op(
    format = "$index `into` custom<Basis>($dynamic_basis, $static_basis) attr-dict `:`
               type($digits)"
)]
#[op(verify = verify_delinearize, fold = fold_delinearize, implements(Semantics, RangeRule))]
pub struct DelinearizeIndex {
    /// What is split.
    pub index: Operand<Index>,
    /// The radices that are not constants.
    pub dynamic_basis: Vec<Operand<Index>>,
    /// The positive radix of each digit, or `DYNAMIC`. That of the first is only a hint, and may be
    /// left out.
    pub static_basis: Prop<[i64]>,
    /// Only the first can be negative.
    pub digits: Vec<Output<Index>>,
}

/// Joins digits, the most significant first, into an index.
#[derive(Op)]
#[op(name = "affine.linearize_index", traits(Pure))]
#[op(verify = verify_linearize, fold = fold_linearize)]
#[op(format = "(`disjoint` `` $disjoint^)? ` ` `[` $digits `]`
               `by` custom<Basis>($dynamic_basis, $static_basis) attr-dict `:` type($index)")]
#[op(implements(Semantics))]
pub struct LinearizeIndex {
    /// What is joined.
    pub digits: Vec<Operand<Index>>,
    /// The radices that are not constants.
    pub dynamic_basis: Vec<Operand<Index>>,
    /// The radix of each digit, or `DYNAMIC`. That of the first is only a hint, and may be left
    /// out.
    pub static_basis: Prop<[i64]>,
    /// A promise that no digit is negative, and that each is less than its radix.
    #[op(default, bytecode = Flag)]
    pub disjoint: Prop<Disjoint>,
    /// The sum of the digits, each times the radices after it.
    pub index: Output<Index>,
}

/// A flag that the generic form writes as `unit` or `false`.
pub struct Disjoint;

impl Property for Disjoint {
    type Value<'a> = bool;

    fn describe() -> String {
        "unit, true or false".to_owned()
    }

    fn decode(attribute: Attribute) -> Option<bool> {
        if attribute == Attribute::unit() {
            Some(true)
        } else {
            bool::decode(attribute)
        }
    }

    fn encode(is_set: bool) -> Attribute {
        if is_set {
            Attribute::unit()
        } else {
            Attribute::bool(false)
        }
    }

    /// The keyword before it says all.
    fn parse(_: &mut Parser) -> Result<Attribute> {
        Ok(Attribute::unit())
    }

    fn print(_: &mut Printer, _: Attribute) {}
}

/// How many values a digit has.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Radix {
    /// Left out, as only the first may be.
    Unbounded,
    Static(i64),
    Dynamic(Value),
}

impl Radix {
    /// One for each of `digits`.
    fn list(digits: usize, dynamic: &[Value], sizes: &[i64]) -> Vec<Self> {
        let mut dynamic = dynamic.iter();
        let given =
            sizes.iter().map(
                |&size| match (size == DYNAMIC).then(|| dynamic.next()).flatten() {
                    Some(&value) => Self::Dynamic(value),
                    None => Self::Static(size),
                },
            );
        (digits > sizes.len())
            .then_some(Self::Unbounded)
            .into_iter()
            .chain(given)
            .collect()
    }

    fn fields(radices: &[Self]) -> (Vec<Value>, Vec<i64>) {
        let mut dynamic = Vec::new();
        let mut sizes = Vec::new();
        for &radix in radices {
            match radix {
                Self::Unbounded => {}
                Self::Static(size) => sizes.push(size),
                Self::Dynamic(value) => {
                    dynamic.push(value);
                    sizes.push(DYNAMIC);
                }
            }
        }
        (dynamic, sizes)
    }

    pub fn constant(self, f: &Folder) -> Option<i64> {
        match self {
            Self::Unbounded => None,
            Self::Static(size) => Some(size),
            Self::Dynamic(value) => f.constant_int(value),
        }
    }
}

impl DelinearizeIndex {
    pub(crate) fn radices(&self) -> Vec<Radix> {
        Radix::list(self.digits.len(), &self.dynamic_basis, self.static_basis)
    }

    pub(crate) fn by(index: Value, radices: &[Radix]) -> NewOp<Self> {
        let (dynamic, sizes) = Radix::fields(radices);
        Self::new(index, &dynamic, &sizes, &vec![Type::INDEX; radices.len()])
    }
}

impl LinearizeIndex {
    pub(crate) fn radices(&self) -> Vec<Radix> {
        Radix::list(self.digits.len(), &self.dynamic_basis, self.static_basis)
    }

    pub(crate) fn by(digits: &[Value], radices: &[Radix], disjoint: bool) -> NewOp<Self> {
        let (dynamic, sizes) = Radix::fields(radices);
        Self::new(digits, &dynamic, &sizes).with(Self::DISJOINT, disjoint)
    }
}

fn verify_basis(digits: usize, dynamic: &[Value], sizes: &[i64], v: &Verifier) -> Result {
    let count = sizes.len();
    ensure!(
        v,
        digits == count || digits == count + 1,
        "has {count} radices, so it needs {count} or {} digits, not {digits}",
        count + 1
    );
    let marked = sizes.iter().filter(|&&size| size == DYNAMIC).count();
    ensure!(
        v,
        marked == dynamic.len(),
        "has {marked} dynamic radices, but values for {}",
        dynamic.len()
    );
    Ok(())
}

fn verify_delinearize(op: &View<DelinearizeIndex>, v: &Verifier) -> Result {
    ensure!(
        v,
        op.static_basis
            .iter()
            .all(|&size| size > 0 || size == DYNAMIC),
        "needs positive radices"
    );
    verify_basis(op.digits.len(), &op.dynamic_basis, op.static_basis, v)
}

fn verify_linearize(op: &View<LinearizeIndex>, v: &Verifier) -> Result {
    verify_basis(op.digits.len(), &op.dynamic_basis, op.static_basis, v)
}

fn fold_delinearize(op: &View<DelinearizeIndex>, f: &Folder) -> Option<Vec<Fold>> {
    if op.digits.len() == 1 {
        return Some(vec![op.index.into()]);
    }
    let mut rest = f.constant_int(op.index)?;
    let mut digits = Vec::new();
    for radix in op.radices().get(1..)?.iter().rev() {
        let radix = radix.constant(f)?;
        digits.push(AffineOp::Mod.evaluate(rest, radix)?);
        rest = AffineOp::FloorDiv.evaluate(rest, radix)?;
    }
    digits.push(rest);
    Some(
        digits
            .into_iter()
            .rev()
            .map(|digit| Attribute::index(digit).into())
            .collect(),
    )
}

fn fold_linearize(op: &View<LinearizeIndex>, f: &Folder) -> Option<Fold> {
    let index = match op.digits[..] {
        [] => 0,
        [only] => return Some(only.into()),
        [first, ref rest @ ..] => {
            let shift_in = |index: i64, (&digit, radix): (_, &Radix)| {
                index
                    .checked_mul(radix.constant(f)?)?
                    .checked_add(f.constant_int(digit)?)
            };
            let first = f.constant_int(first)?;
            rest.iter()
                .zip(&op.radices()[1..])
                .try_fold(first, shift_in)?
        }
    };
    Some(Attribute::index(index).into())
}

/// `(%n, 4)`
struct Basis;

impl Basis {
    fn parse(p: &mut OpParser) -> Result<(Vec<ValueUse>, Attribute)> {
        p.index_list("(", ")")
            .map(|(dynamic, sizes)| (dynamic, <[i64]>::encode(&sizes)))
    }

    fn print(p: &mut OpPrinter, dynamic: &[Value], sizes: &[i64]) {
        p.index_list("(", ")", dynamic, sizes);
    }
}
