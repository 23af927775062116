//! `linalg.map` and `linalg.reduce`. A body of one op is written by that op's name alone:
//!
//! ```mlir
//! %sums = linalg.reduce { arith.addf } ins(%m : tensor<4x8xf32>) outs(%zeros : tensor<4xf32>) dimensions = [1]
//! ```

use laminir::prelude::*;
use laminir_arith::FastMath;

use super::syntax::*;
use super::{
    Shaped, distinct_dimensions, effects, expect_shape, is_speculatable, name_arguments, shape_of,
};
use crate::outline::{argument_type, projection};
use crate::payload::Term;
use crate::{Outline, Structured};

/// A function of the elements at each place of several operands of one shape.
#[derive(Op)]
#[op(name = "linalg.map", syntax, verify = verify_map)]
#[op(traits(RecursiveEffects, SingleBlock), implements(Structured))]
#[op(effects = |op, body| effects(op.id, body))]
#[op(speculatable = |op, body| is_speculatable(op.id, body))]
#[op(argument_names = |op, namer| name_arguments(op.body, op.inputs.len(), "init", namer))]
pub struct Map {
    /// What is read.
    pub inputs: Vec<Operand<Shaped>>,
    /// The tensor that the result starts as, or the buffer that is written.
    pub init: Operand<Shaped>,
    /// One block, which takes an element of each operand, and yields the new one.
    #[op(needs_block)]
    pub body: Region,
    /// The outcome, if the init is a tensor.
    #[op(name = "mapped")]
    pub results: Vec<Output<RankedTensor>>,
}

impl Structured for Map {
    fn outline(&self, _: Op, body: &Body) -> Option<Outline> {
        Outline::elementwise(&self.inputs, &[self.init], body)
    }
}

fn verify_map(op: &View<Map>, v: &Verifier) -> Result {
    let shape = shape_of(op.init, v);
    op.inputs
        .iter()
        .try_for_each(|&input| expect_shape("each input", input, shape, v))
}

impl Syntax for Map {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let short = ShortBody::parse(p)?;
        let mut operands = Operands::parse(p)?;
        operands.attributes.extend(p.attributes()?);
        let [init] = operands.inits[..] else {
            return Err(p.op_error("needs 1 in 'outs'"));
        };
        let new = Self::new(&operands.inputs, init, &operands.result_types(p.body()));
        let order: Vec<usize> = (0..operands.inputs.len()).collect();
        let region = parse_body(p, short, new.operands(), &order)?;
        Ok(new
            .with_attributes(&operands.attributes)
            .with_regions([region]))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        let order: Vec<usize> = (0..op.inputs.len()).collect();
        let is_short = ShortBody::print(p, op.body, &order);
        print_operands(p, &op.inputs, &[op.init]);
        p.attributes(op, &[]);
        if !is_short {
            print_long_body(p, op.body);
        }
    }
}

/// Combines the elements along some dimensions into the inits, in the order of their indices.
#[derive(Op)]
#[op(name = "linalg.reduce", syntax, verify = verify_reduce)]
#[op(traits(RecursiveEffects, SingleBlock), implements(Structured))]
#[op(effects = |op, body| effects(op.id, body))]
#[op(speculatable = |op, body| is_speculatable(op.id, body))]
#[op(argument_names = |op, namer| name_arguments(op.body, op.inputs().len(), "init", namer))]
pub struct Reduce {
    /// The inputs, which have one shape, and then as many inits.
    pub operands: Vec<Operand<Shaped>>,
    /// The dimensions of the inputs that the inits lack, in rising order.
    pub dimensions: Prop<[i64]>,
    /// One block, which takes an element of each operand, and yields one for each init.
    #[op(needs_block)]
    pub body: Region,
    /// One for each init that is a tensor.
    #[op(name = "reduced")]
    pub results: Vec<Output<RankedTensor>>,
}

impl Reduce {
    /// What is read.
    pub fn inputs(&self) -> &[Value] {
        &self.operands[..self.operands.len() / 2]
    }

    /// The tensors that the results start as, or the memrefs that are written.
    pub fn inits(&self) -> &[Value] {
        &self.operands[self.operands.len() / 2..]
    }

    fn kept_dimensions(&self, rank: usize) -> impl Iterator<Item = usize> {
        (0..rank).filter(|&dimension| !self.dimensions.contains(&(dimension as i64)))
    }

    /// The arguments that the op of a short body takes: the last, and then the others.
    fn short_order(count: usize) -> Vec<usize> {
        (0..count)
            .map(|position| (position + count - 1) % count)
            .collect()
    }
}

impl Structured for Reduce {
    fn outline(&self, _: Op, body: &Body) -> Option<Outline> {
        let rank = body.type_of(*self.operands.first()?).rank()?;
        let mut maps = vec![projection(rank, 0..rank); self.inputs().len()];
        maps.resize(
            self.operands.len(),
            projection(rank, self.kept_dimensions(rank)),
        );
        Some(Outline::new(self.inputs(), self.inits(), maps))
    }
}

fn verify_reduce(op: &View<Reduce>, v: &Verifier) -> Result {
    let count = op.operands.len();
    ensure!(
        v,
        count > 0 && count.is_multiple_of(2),
        "needs some inputs, and as many inits"
    );
    let shape = shape_of(op.operands[0], v);
    ensure!(
        v,
        op.dimensions.is_sorted() && distinct_dimensions(op.dimensions, shape.len()).is_some(),
        "needs its dimensions to rise, and to be less than {}",
        shape.len()
    );
    let reduced: Vec<i64> = op
        .kept_dimensions(shape.len())
        .map(|dimension| shape[dimension])
        .collect();
    op.inputs()
        .iter()
        .try_for_each(|&input| expect_shape("each input", input, shape, v))?;
    op.inits()
        .iter()
        .try_for_each(|&init| expect_shape("each init", init, &reduced, v))
}

impl Syntax for Reduce {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let short = ShortBody::parse(p)?;
        let mut operands = Operands::parse(p)?;
        let dimensions = parse_numbers(p, "dimensions")?;
        operands.attributes.extend(p.attributes()?);
        if operands.inputs.len() != operands.inits.len() {
            return Err(p.op_error("needs some inputs, and as many inits"));
        }
        let all = [&operands.inputs[..], &operands.inits].concat();
        let region = parse_body(p, short, &all, &Self::short_order(all.len()))?;
        let new = Self::new(&all, &dimensions, &operands.result_types(p.body()));
        Ok(new
            .with_attributes(&operands.attributes)
            .with_regions([region]))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        let is_short = ShortBody::print(p, op.body, &Self::short_order(op.operands.len()));
        print_operands(p, op.inputs(), op.inits());
        print_numbers(p, "dimensions", op.dimensions);
        p.attributes(op, &["dimensions"]);
        if !is_short {
            print_long_body(p, op.body);
        }
    }
}

/// `{ name {attributes} }`: a body that yields the result of one op.
struct ShortBody {
    kind: OpKind,
    attributes: Vec<NamedAttribute>,
}

impl ShortBody {
    fn parse(p: &mut OpParser) -> Result<Option<Self>> {
        if !p.eat("{") {
            return Ok(None);
        }
        let location = p.location();
        let name = p.name()?;
        let Some(kind) = p
            .body()
            .context()
            .op_kind(name.as_str())
            .filter(|kind| !kind.has_own_body())
        else {
            return Err(Diagnostic::error(
                location,
                format_args!("there is no scalar op '{name}'"),
            ));
        };
        let attributes = p.attributes()?;
        p.expect("}")?;
        Ok(Some(Self { kind, attributes }))
    }

    /// Writes the short form, if `region` yields one op of its arguments in this `order`.
    fn print(p: &mut OpPrinter, region: Region, order: &[usize]) -> bool {
        let body = p.body();
        let Some(op) = only_op(region, order, body) else {
            return false;
        };
        let no_flags = Attribute::from(Flags::<FastMath>::NONE);
        let hidden = (body.attribute(op, "fastmath") == Some(no_flags)).then_some("fastmath");
        write!(p, " {{ {}", body.kind(op).name());
        print_attributes(p, " ", op, hidden.as_slice());
        p.text(" }");
        true
    }
}

fn only_op(region: Region, order: &[usize], body: &Body) -> Option<Op> {
    let block = body.entry(region)?;
    let op = body.first_op(block)?;
    let terminator = body.next_op(op)?;
    require(body.next_op(terminator).is_none() && body.attributes(terminator).is_empty())?;
    require(body.kind(op).is_registered() && body.regions(op).is_empty() && !order.is_empty())?;
    require(body.results(op).len() == 1 && body.operands(terminator) == body.results(op))?;
    let expected = order
        .iter()
        .map(|&position| body.arguments(block).get(position));
    expected
        .eq(body.operands(op).iter().map(Some))
        .then_some(op)
}

/// Makes the region of a `short` body, whose op takes the arguments in this `order`. Without one, it
/// takes `(arguments) region`.
fn parse_body(
    p: &mut OpParser,
    short: Option<ShortBody>,
    operands: &[Value],
    order: &[usize],
) -> Result<Region> {
    let Some(short) = short else {
        let arguments = p.list("(", ")", |p| p.typed_argument(|_| Ok(())))?;
        return p.region(arguments);
    };
    let types: Vec<Type> = p
        .body()
        .types_of(operands)
        .into_iter()
        .map(argument_type)
        .collect();
    let result_type = *types.last().ok_or_else(|| p.op_error("needs an init"))?;
    let arguments = order
        .iter()
        .map(|&position| Term::argument(position, types[position]));
    let region = Term::op(short.kind, arguments.collect(), result_type).implied_region(p, &types);

    let body = p.body();
    let op = body
        .entry(region)
        .and_then(|block| body.first_op(block))
        .expect("it was just made");
    body.update(op, body.blueprint(op).with_attributes(&short.attributes));
    Ok(region)
}

fn print_long_body(p: &mut OpPrinter, region: Region) {
    let body = p.body();
    let arguments = body
        .entry(region)
        .map_or(&[][..], |block| body.arguments(block));
    p.indented(|p| {
        p.newline();
        p.list("(", ") ", arguments, |p, &argument| {
            p.typed_argument(argument, |_| ())
        });
        p.region(region, RegionStyle::Terminated);
    });
}
