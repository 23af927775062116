//! The branches that have any number of successors.

use std::ops::Range;

use laminir::prelude::*;
use laminir::segment_start;

use super::branch::verify_weights;
use crate::{PointerType, parse_wrapping};

/// Each case is stored at the full width, however short its text.
const MAX_CASE_BITS: u32 = 1 << 16;

/// Goes to the block of the case that equals an integer, or else to a default.
#[derive(Op)]
#[op(name = "llvm.switch", syntax, traits(Pure, Terminator), implements(Branch), verify = verify_switch)]
pub struct Switch {
    /// What decides.
    pub value: Operand<Signless>,
    /// Where it goes if no case matches.
    pub default_dest: Block,
    /// The arguments of that block.
    pub default_arguments: Vec<Operand>,
    /// The block of each case.
    pub case_dests: Vec<Block>,
    /// The arguments of all those blocks, one after the other.
    pub case_arguments: Vec<Operand>,
    /// A dense vector with the value of each case.
    pub case_values: Option<Prop<DenseElements>>,
    /// How many arguments each case has.
    pub case_operand_segments: Prop<[i32]>,
    /// How often the default and each case are taken, relative to each other.
    #[op(name = "branch_weights")]
    pub weights: Option<Prop<[i32]>>,
}

impl Switch {
    /// A switch on `value`, of type `ty`, with a value, a block and its arguments for each case.
    pub fn with_cases(
        value: Value,
        ty: Type,
        default: (Block, &[Value]),
        cases: &[(Int, Block, Vec<Value>)],
    ) -> NewOp<Self> {
        let dests: Vec<Block> = cases.iter().map(|case| case.1).collect();
        let lists: Vec<Vec<Value>> = cases.iter().map(|case| case.2.clone()).collect();
        let values = (!cases.is_empty()).then(|| {
            let ty = VectorType::new([cases.len() as i64], ty).into();
            DenseElements::from_ints(ty, cases.iter().map(|case| case.0.clone()))
        });
        Self::new(
            value,
            default.0,
            default.1,
            &dests,
            &lists.concat(),
            &lengths(&lists),
        )
        .with(Self::CASE_VALUES, values)
    }

    /// The value, block and arguments of each case.
    pub fn cases(&self) -> Vec<(Int, Block, Vec<Value>)> {
        let lists = split(&self.case_arguments, self.case_operand_segments);
        let case = |(index, (&dest, arguments)): (usize, (&Block, &[Value]))| {
            Some((
                self.case_values.as_ref()?.int(index)?,
                dest,
                arguments.to_vec(),
            ))
        };
        self.case_dests
            .iter()
            .zip(lists)
            .enumerate()
            .filter_map(case)
            .collect()
    }
}

fn lengths(lists: &[Vec<Value>]) -> Vec<i32> {
    lists.iter().map(|list| list.len() as i32).collect()
}

/// `values` in runs of these `lengths`.
pub(super) fn split<'a>(
    mut values: &'a [Value],
    lengths: &'a [i32],
) -> impl Iterator<Item = &'a [Value]> {
    lengths
        .iter()
        .map(move |&length| values.split_off(..length as usize).unwrap_or_default())
}

/// The positions of run number `run`, if the first starts at `start`.
fn run_at(start: usize, values: &[Value], lengths: &'static [i32], run: usize) -> Range<usize> {
    if values.is_empty() {
        return start..start;
    }
    let before = segment_start(lengths, run);
    start + before..start + before + lengths[run] as usize
}

pub(super) fn verify_runs(values: &[Value], lengths: &[i32], runs: usize, v: &Verifier) -> Result {
    let total = lengths.iter().try_fold(0, |total, &length| {
        Some(total + usize::try_from(length).ok()?)
    });
    ensure!(
        v,
        lengths.len() == runs && total == Some(values.len()),
        "has segments that do not fit its operands"
    );
    Ok(())
}

impl Branch for Switch {
    fn forwarded(&self, successor: usize) -> Range<usize> {
        let first_case = 1 + self.default_arguments.len();
        match successor.checked_sub(1) {
            Some(case) => run_at(
                first_case,
                &self.case_arguments,
                self.case_operand_segments,
                case,
            ),
            None => 1..first_case,
        }
    }

    fn with_forwarded(&self, body: &Body, op: Op, arguments: &[Vec<Value>]) -> NewOp {
        let default = &arguments[0];
        let cases = &arguments[1..];
        Self::new(
            self.value,
            self.default_dest,
            default,
            &self.case_dests,
            &cases.concat(),
            &lengths(cases),
        )
        .with(Self::CASE_VALUES, self.case_values.clone())
        .with(Self::WEIGHTS, self.weights)
        .with_attributes(body.attributes(op))
        .untyped()
    }

    fn taken(&self, f: &Folder) -> Option<usize> {
        let value = f.constant(self.value)?.as_int()?;
        Some(
            self.cases()
                .iter()
                .position(|case| case.0 == value)
                .map_or(0, |case| case + 1),
        )
    }
}

fn verify_switch(op: &View<Switch>, v: &Verifier) -> Result {
    let cases = op.case_dests.len();
    verify_runs(&op.case_arguments, op.case_operand_segments, cases, v)?;
    verify_weights(op.weights, v)?;
    let given = op.case_values.as_ref().map_or(0, DenseElements::len);
    ensure!(
        v,
        given == cases,
        "has {given} values for its {cases} cases"
    );
    let ty = v.type_of(op.value);
    let case_type = op
        .case_values
        .as_ref()
        .map_or(ty, |values| values.ty().element());
    ensure!(
        v,
        case_type == ty,
        "has a value of type {ty}, but cases of type {case_type}"
    );
    Ok(())
}

/// Takes `^block(%a : type)`.
pub(super) fn parse_target(p: &mut OpParser) -> Result<(Block, Vec<Value>)> {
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

pub(super) fn print_target(p: &mut OpPrinter, dest: Block, arguments: &[Value]) {
    p.successor(dest);
    if !arguments.is_empty() {
        p.value_list("(", " : ", arguments);
        p.types_of(arguments);
        p.text(")");
    }
}

impl Syntax for Switch {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let value = p.value()?;
        let ty = p.colon_type()?;
        let Some(width) = ty
            .width()
            .filter(|&width| ty.is_integer() && width <= MAX_CASE_BITS)
        else {
            return Err(p.op_error(format_args!(
                "needs an integer of at most {MAX_CASE_BITS} bits, not {ty}"
            )));
        };
        p.expect(",")?;
        let (default, arguments) = parse_target(p)?;
        let cases = p.list("[", "]", |p| {
            let case = parse_wrapping(p, width)?;
            p.expect(":")?;
            let (dest, arguments) = parse_target(p)?;
            Ok((case, dest, arguments))
        })?;
        let op = Self::with_cases(p.resolve(value, ty)?, ty, (default, &arguments), &cases);
        Ok(op.with_attributes(&p.attributes()?))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        p.text(" ");
        p.value(op.value);
        p.colon_type_of(op.value);
        p.text(", ");
        print_target(p, op.default_dest, &op.default_arguments);
        p.text(" [");
        for (position, (value, dest, arguments)) in op.cases().into_iter().enumerate() {
            p.text(if position == 0 { "" } else { "," });
            p.newline();
            let mut digits = String::new();
            value.write_decimal(true, &mut digits);
            write!(p, "  {digits}: ");
            print_target(p, dest, &arguments);
        }
        p.newline();
        p.text("]");
        p.attributes(op, &["case_values", "case_operand_segments"]);
    }
}

/// Goes to the block at an address, which must be among its successors.
#[derive(Op)]
#[op(
    name = "llvm.indirectbr",
    syntax,
    traits(Pure, Terminator),
    implements(Branch)
)]
#[op(verify = |op, v| verify_runs(&op.arguments, op.segments, op.dests.len(), v))]
pub struct IndirectBr {
    /// What an `llvm.blockaddress` gave.
    pub address: Operand<PointerType>,
    /// The blocks that it may go to.
    pub dests: Vec<Block>,
    /// The arguments of all those blocks, one after the other.
    pub arguments: Vec<Operand>,
    /// How many arguments each has.
    #[op(name = "indbr_operand_segments")]
    pub segments: Prop<[i32]>,
}

impl Branch for IndirectBr {
    fn forwarded(&self, successor: usize) -> Range<usize> {
        run_at(1, &self.arguments, self.segments, successor)
    }

    fn with_forwarded(&self, body: &Body, op: Op, arguments: &[Vec<Value>]) -> NewOp {
        let new = Self::new(
            self.address,
            &self.dests,
            &arguments.concat(),
            &lengths(arguments),
        );
        new.with_attributes(body.attributes(op)).untyped()
    }
}

impl Syntax for IndirectBr {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let address = p.value()?;
        let ty = p.colon_type()?;
        p.expect(",")?;
        let (dests, lists): (Vec<_>, Vec<_>) = p.list("[", "]", parse_target)?.into_iter().unzip();
        let op = Self::new(
            p.resolve(address, ty)?,
            &dests,
            &lists.concat(),
            &lengths(&lists),
        );
        Ok(op.with_attributes(&p.attributes()?))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        p.text(" ");
        p.value(op.address);
        p.colon_type_of(op.address);
        p.text(", [");
        for (position, (&dest, arguments)) in op
            .dests
            .iter()
            .zip(split(&op.arguments, op.segments))
            .enumerate()
        {
            p.text(if position == 0 { "" } else { "," });
            p.newline();
            print_target(p, dest, arguments);
        }
        if !op.dests.is_empty() {
            p.newline();
        }
        p.text("]");
        p.attributes(op, &["indbr_operand_segments"]);
    }
}
