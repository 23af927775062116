//! `cf.switch`, and the syntax of its cases.

use std::ops::Range;

use laminir::prelude::*;
use laminir::segment_start;

/// Each case is stored at the full width, however short its text.
const MAX_CASE_BITS: u32 = 1 << 16;

/// Goes to the block of the first case that equals an integer, or else to a default.
#[derive(Op)]
#[op(name = "cf.switch", syntax, traits(Pure, Terminator))]
#[op(implements(Branch, Semantics), verify = verify)]
pub struct Switch {
    /// What decides.
    pub flag: Operand<AnyInteger>,
    /// Where it goes if no case matches.
    pub default_dest: Block,
    /// The arguments of that block.
    pub default_arguments: Vec<Operand>,
    /// The block of each case.
    pub case_dests: Vec<Block>,
    /// The arguments of all those blocks, one after the other.
    pub case_arguments: Vec<Operand>,
    /// A dense vector with the value of each case.
    pub case_values: Option<Prop<Attribute>>,
    /// How many arguments each case has.
    pub case_operand_segments: Prop<[i32]>,
}

impl Switch {
    /// A switch on `flag`, of type `ty`, with a value, a block and its arguments for each case.
    pub fn with_cases(
        flag: Value,
        ty: Type,
        default: (Block, &[Value]),
        cases: &[(Int, Block, Vec<Value>)],
    ) -> NewOp<Self> {
        let dests: Vec<Block> = cases.iter().map(|case| case.1).collect();
        let arguments: Vec<Value> = cases
            .iter()
            .flat_map(|case| case.2.iter().copied())
            .collect();
        let counts: Vec<i32> = cases.iter().map(|case| case.2.len() as i32).collect();
        let values = (!cases.is_empty()).then(|| {
            let ty = VectorType::new([cases.len() as i64], ty).into();
            DenseElements::from_ints(ty, cases.iter().map(|case| case.0.clone())).into()
        });
        Self::new(flag, default.0, default.1, &dests, &arguments, &counts)
            .with(Self::CASE_VALUES, values)
    }

    /// The value, block and arguments of each case.
    pub fn cases(&self) -> Vec<(Int, Block, Vec<Value>)> {
        let values = self.case_values.and_then(Attribute::as_dense);
        let mut arguments = self.case_arguments.iter().copied();
        let case = |(index, (&dest, &count)): (usize, (&Block, &i32))| {
            Some((
                values.as_ref()?.int(index)?,
                dest,
                arguments.by_ref().take(count as usize).collect(),
            ))
        };
        self.case_dests
            .iter()
            .zip(self.case_operand_segments)
            .enumerate()
            .filter_map(case)
            .collect()
    }
}

impl Branch for Switch {
    fn forwarded(&self, successor: usize) -> Range<usize> {
        let first_case = 1 + self.default_arguments.len();
        let Some(case) = successor.checked_sub(1) else {
            return 1..first_case;
        };
        let start = first_case + segment_start(self.case_operand_segments, case);
        start..start + self.case_operand_segments[case] as usize
    }

    fn with_forwarded(&self, body: &Body, op: Op, arguments: &[Vec<Value>]) -> NewOp {
        let counts: Vec<i32> = arguments[1..]
            .iter()
            .map(|case| case.len() as i32)
            .collect();
        let new = Self::new(
            self.flag,
            self.default_dest,
            &arguments[0],
            &self.case_dests,
            &arguments[1..].concat(),
            &counts,
        );
        new.with(Self::CASE_VALUES, self.case_values)
            .with_attributes(body.attributes(op))
            .untyped()
    }

    fn taken(&self, f: &Folder) -> Option<usize> {
        let flag = f.constant(self.flag)?.as_int()?;
        Some(
            self.cases()
                .iter()
                .position(|case| case.0 == flag)
                .map_or(0, |case| case + 1),
        )
    }
}

fn verify(op: &View<Switch>, v: &Verifier) -> Result {
    let counts = op.case_operand_segments;
    let cases = op.case_dests.len();
    let total = counts.iter().try_fold(0, |total, &count| {
        Some(total + usize::try_from(count).ok()?)
    });
    ensure!(
        v,
        counts.len() == cases && total == Some(op.case_arguments.len()),
        "has segments that do not fit its cases"
    );
    let Some(values) = op.case_values else {
        ensure!(v, cases == 0, "needs a value for each of its {cases} cases");
        return Ok(());
    };
    let values = values
        .as_dense()
        .ok_or_else(|| v.error("needs its case values to be dense integers"))?;
    let flag = v.type_of(op.flag);
    ensure!(
        v,
        values.ty().element() == flag,
        "has a flag of type {flag}, but cases of type {}",
        values.ty().element()
    );
    ensure!(
        v,
        values.len() == cases,
        "has {} values for its {cases} cases",
        values.len()
    );
    Ok(())
}

/// Takes `: ^block(%a : type)`.
fn parse_target(p: &mut OpParser) -> Result<(Block, Vec<Value>)> {
    p.expect(":")?;
    let dest = p.successor()?;
    if !p.eat("(") {
        return Ok((dest, Vec::new()));
    }
    let values = p.values()?;
    p.expect(":")?;
    let types = p.types()?;
    p.expect(")")?;
    Ok((dest, p.resolve_all(&values, &types)?))
}

fn print_target(p: &mut OpPrinter, dest: Block, arguments: &[Value]) {
    p.text(": ");
    p.successor(dest);
    if !arguments.is_empty() {
        p.value_list("(", " : ", arguments);
        p.types_of(arguments);
        p.text(")");
    }
}

impl Syntax for Switch {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let flag = p.value()?;
        let ty = p.colon_type()?;
        let width = ty.width().filter(|_| ty.is_integer());
        let width = width.ok_or_else(|| {
            Diagnostic::error(
                flag.location(),
                format_args!("a switch needs an integer, not {ty}"),
            )
        })?;
        [",", "[", "default"]
            .into_iter()
            .try_for_each(|token| p.expect(token))?;
        let (default, arguments) = parse_target(p)?;
        let mut cases = Vec::new();
        while p.eat(",") {
            if width > MAX_CASE_BITS {
                let message =
                    format_args!("the cases of a switch have at most {MAX_CASE_BITS} bits");
                return Err(Diagnostic::error(flag.location(), message));
            }
            // Up to 64 bits a case may be written signed or unsigned, and wraps.
            let value = if width <= 64 {
                Some(Int::new(width, p.integer::<i128>()? as i64))
            } else {
                p.attribute_of_type(ty)?.as_int()
            };
            let value = value.ok_or_else(|| p.expected("an integer"))?;
            let (dest, arguments) = parse_target(p)?;
            cases.push((value, dest, arguments));
        }
        p.expect("]")?;
        Ok(
            Self::with_cases(p.resolve(flag, ty)?, ty, (default, &arguments), &cases)
                .with_attributes(&p.attributes()?),
        )
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        p.text(" ");
        p.value(op.flag);
        p.colon_type_of(op.flag);
        p.text(", [");
        p.newline();
        p.text("  default");
        print_target(p, op.default_dest, &op.default_arguments);
        for (value, dest, arguments) in op.cases() {
            p.text(",");
            p.newline();
            let mut digits = String::from("  ");
            value.write_decimal(false, &mut digits);
            p.text(&digits);
            print_target(p, dest, &arguments);
        }
        if op.case_values.is_some() {
            p.newline();
        }
        p.text("]");
        p.attributes(op, &["case_values", "case_operand_segments"]);
    }
}
