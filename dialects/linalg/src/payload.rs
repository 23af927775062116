//! What one iteration of a named op computes.
//!
//! A [`Payload`] and the element types give a [`Term`]: a tree of scalar ops. The same tree fills the
//! region of a new op, and recognizes that of a `linalg.generic`.

use laminir::prelude::*;
use laminir_arith as arith;
use laminir_math as math;

use crate::{ElementwiseKind as Kind, LoopIndex, TypeFn, Yield};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Payload {
    /// A function of the inputs.
    Function(Kind),
    /// The one input, which is a scalar.
    Scalar,
    /// The one input, converted.
    Cast,
    /// `init + a * b`, where the inputs are converted first.
    Product,
    /// `init + (a - a_zero) * (b - b_zero)`, where the inputs are converted first.
    Quantized,
    /// A function of the init and the first input, converted. The second input is not read.
    Pool(Kind),
    /// A number between the first two inputs, from two steps of a linear congruential generator
    /// that is seeded by the third and the indices.
    Random,
}

/// A scalar expression over the arguments of a block.
#[derive(Clone)]
pub struct Term {
    ty: Type,
    node: Node,
}

#[derive(Clone)]
enum Node {
    Argument(usize),
    Index(i64),
    Constant(Attribute),
    Op(OpKind, Vec<Term>),
}

/// A term, or why the types allow none.
type Built = Result<Term, String>;

impl Payload {
    pub fn input_count(self) -> usize {
        match self {
            Self::Function(kind) => kind.arity(),
            Self::Scalar | Self::Cast => 1,
            Self::Product | Self::Pool(_) => 2,
            Self::Random => 3,
            Self::Quantized => 4,
        }
    }

    /// What it yields for arguments of these types: one for each input, and then the init.
    pub fn term(self, types: &[Type], cast: TypeFn, context: &Context) -> Built {
        let count = self.input_count();
        if types.len() != count + 1 {
            return Err(format!(
                "needs {} operands, but has {}",
                count + 1,
                types.len()
            ));
        }
        let terms = Terms(context);
        let argument = |position: usize| Term::argument(position, types[position]);
        let converted =
            |position: usize, cast| terms.convert(argument(position), types[count], cast);
        let add_product =
            |a, b| terms.binary(Kind::Add, argument(count), terms.binary(Kind::Mul, a, b)?);
        match self {
            Self::Function(Kind::Select) => {
                let operands = (0..3).map(argument).collect();
                Ok(Term::op(arith::Select::kind(), operands, types[1]))
            }
            Self::Function(kind) if count == 2 => terms.binary(kind, argument(0), argument(1)),
            Self::Function(kind) => terms.unary(kind, argument(0)),
            Self::Scalar => Ok(argument(0)),
            Self::Cast => converted(0, cast),
            Self::Product => add_product(converted(0, cast)?, converted(1, cast)?),
            Self::Quantized => {
                let centred =
                    |at| terms.binary(Kind::Sub, converted(at, cast)?, converted(at + 2, cast)?);
                add_product(centred(0)?, centred(1)?)
            }
            Self::Pool(kind @ (Kind::MaxUnsigned | Kind::MinUnsigned)) => {
                terms.binary(kind, argument(count), converted(0, TypeFn::CastUnsigned)?)
            }
            Self::Pool(kind) => terms.binary(kind, argument(count), converted(0, cast)?),
            Self::Random => {
                let number = terms.random(argument(0), argument(1), argument(2))?;
                terms.convert(number, types[count], cast)
            }
        }
    }
}

/// Chooses the ops of terms by their types. Those of the `complex` dialect are looked up by name.
struct Terms<'a>(&'a Context);

impl Terms<'_> {
    fn complex(&self, name: &str) -> Result<OpKind, String> {
        let kind = self.0.op_kind(name);
        kind.ok_or_else(|| format!("needs '{name}', which is not registered"))
    }

    fn unary(&self, function: Kind, x: Term) -> Built {
        let ty = x.ty;
        let Some(format) = ty.as_float() else {
            return Err(format!("computes '{function}' only of floats, not of {ty}"));
        };
        let kind = match function {
            Kind::Square => return self.binary(Kind::Mul, x.clone(), x),
            Kind::Reciprocal => {
                let one = Term::constant(Attribute::float(ty, Float::one(format)));
                return self.binary(Kind::Div, one, x);
            }
            Kind::Exp => math::Exp::kind(),
            Kind::Log => math::Log::kind(),
            Kind::Abs => math::AbsF::kind(),
            Kind::Ceil => math::Ceil::kind(),
            Kind::Floor => math::Floor::kind(),
            Kind::Negf => arith::NegF::kind(),
            Kind::Round => math::Round::kind(),
            Kind::Sqrt => math::Sqrt::kind(),
            Kind::Rsqrt => math::Rsqrt::kind(),
            Kind::Tanh => math::Tanh::kind(),
            Kind::Erf => math::Erf::kind(),
            _ => unreachable!("'{function}' has several operands"),
        };
        Ok(Term::op(kind, vec![x], ty))
    }

    fn binary(&self, function: Kind, a: Term, b: Term) -> Built {
        let ty = a.ty;
        let kind = if ty != b.ty {
            None
        } else if ty.is_float() {
            float_op(function)
        } else if ty.is_integer() {
            integer_op(function, ty)
        } else if part_type(ty).is_some()
            && matches!(function, Kind::Add | Kind::Sub | Kind::Mul | Kind::Div)
        {
            Some(self.complex(&format!("complex.{function}"))?)
        } else {
            None
        };
        let kind =
            kind.ok_or_else(|| format!("cannot compute '{function}' of {ty} and {}", b.ty))?;
        Ok(Term::op(kind, vec![a, b], ty))
    }

    fn convert(&self, x: Term, to: Type, cast: TypeFn) -> Built {
        let from = x.ty;
        if from == to {
            return Ok(x);
        }
        if let Some(part) = part_type(to) {
            return self.convert_to_complex(x, to, part, cast);
        }
        let by_sign = |signed, unsigned| {
            if cast == TypeFn::CastSigned {
                signed
            } else {
                unsigned
            }
        };
        let kind = if from == Type::INDEX && to.is_integer() {
            arith::IndexCast::kind()
        } else if from.is_float() && to.is_integer() {
            by_sign(arith::FPToSI::kind(), arith::FPToUI::kind())
        } else if from.is_integer() && to.is_float() {
            by_sign(arith::SIToFP::kind(), arith::UIToFP::kind())
        } else if from.is_integer() && to.is_integer() && from.width() < to.width() {
            by_sign(arith::ExtSI::kind(), arith::ExtUI::kind())
        } else if from.is_integer() && to.is_integer() && from.width() > to.width() {
            arith::TruncI::kind()
        } else if from.is_float() && to.is_float() && from.width() < to.width() {
            arith::ExtF::kind()
        } else if from.is_float() && to.is_float() && from.width() > to.width() {
            arith::TruncF::kind()
        } else {
            return Err(format!("cannot convert {from} to {to}"));
        };
        Ok(Term::op(kind, vec![x], to))
    }

    fn convert_to_complex(&self, x: Term, to: Type, part: Type, cast: TypeFn) -> Built {
        let parts = match (part_type(x.ty), Attribute::zero(part)) {
            (Some(from), _) => [
                Term::op(self.complex("complex.re")?, vec![x.clone()], from),
                Term::op(self.complex("complex.im")?, vec![x], from),
            ],
            (None, Some(zero)) => [x, Term::constant(zero)],
            (None, None) => return Err(format!("cannot convert {} to {to}", x.ty)),
        };
        let [real, imaginary] = parts.map(|it| self.convert(it, part, cast));
        Ok(Term::op(
            self.complex("complex.create")?,
            vec![real?, imaginary?],
            to,
        ))
    }

    fn random(&self, min: Term, max: Term, seed: Term) -> Built {
        let convert = |x, to| self.convert(x, to, TypeFn::CastSigned);
        let number = |value, to| convert(Term::constant(Attribute::integer(Type::I64, value)), to);
        let step = |dimension, state| {
            let index = Term {
                ty: Type::INDEX,
                node: Node::Index(dimension),
            };
            let mixed = self.binary(Kind::Add, convert(index, Type::I32)?, state)?;
            let scaled = self.binary(Kind::Mul, mixed, number(1_103_515_245, Type::I32)?)?;
            self.binary(Kind::Add, scaled, number(12_345, Type::I32)?)
        };
        let signed = convert(step(1, step(0, seed)?)?, Type::F64)?;
        let unsigned = self.binary(Kind::Add, number(i32::MAX.into(), Type::F64)?, signed)?;

        let inverse_range = Term::constant(Attribute::float(Type::F64, 2.328_306_4e-10.into()));
        let scale = self.binary(
            Kind::Mul,
            self.binary(Kind::Sub, max, min.clone())?,
            inverse_range,
        )?;
        self.binary(Kind::Add, self.binary(Kind::Mul, unsigned, scale)?, min)
    }
}

fn part_type(ty: Type) -> Option<Type> {
    if let TypeKind::Complex(part) = ty.kind() {
        Some(*part)
    } else {
        None
    }
}

fn float_op(function: Kind) -> Option<OpKind> {
    Some(match function {
        Kind::Add => arith::AddF::kind(),
        Kind::Sub => arith::SubF::kind(),
        Kind::Mul => arith::MulF::kind(),
        Kind::Div => arith::DivF::kind(),
        Kind::MaxSigned => arith::MaximumF::kind(),
        Kind::MinSigned => arith::MinimumF::kind(),
        Kind::Powf => math::PowF::kind(),
        _ => return None,
    })
}

fn integer_op(function: Kind, ty: Type) -> Option<OpKind> {
    Some(match function {
        Kind::MaxSigned => arith::MaxSI::kind(),
        Kind::MinSigned => arith::MinSI::kind(),
        Kind::Add if ty == Type::I1 => arith::OrI::kind(),
        Kind::Mul if ty == Type::I1 => arith::AndI::kind(),
        _ if ty == Type::I1 => return None,
        Kind::Add => arith::AddI::kind(),
        Kind::Sub => arith::SubI::kind(),
        Kind::Mul => arith::MulI::kind(),
        Kind::Div => arith::DivSI::kind(),
        Kind::DivUnsigned => arith::DivUI::kind(),
        Kind::MaxUnsigned => arith::MaxUI::kind(),
        Kind::MinUnsigned => arith::MinUI::kind(),
        _ => return None,
    })
}

impl Term {
    pub fn argument(position: usize, ty: Type) -> Self {
        Self {
            ty,
            node: Node::Argument(position),
        }
    }

    pub fn op(kind: OpKind, operands: Vec<Self>, ty: Type) -> Self {
        Self {
            ty,
            node: Node::Op(kind, operands),
        }
    }

    fn constant(value: Attribute) -> Self {
        let ty = value.ty().expect("a number has a type");
        Self {
            ty,
            node: Node::Constant(value),
        }
    }

    /// Adds its ops through `add`, which gives the result of each.
    fn emit(&self, arguments: &[Value], add: &mut dyn FnMut(NewOp) -> Value) -> Value {
        let new = match &self.node {
            Node::Argument(position) => return arguments[*position],
            Node::Index(dimension) => LoopIndex::new(*dimension).untyped(),
            Node::Constant(value) => arith::Constant::new(*value).untyped(),
            Node::Op(kind, operands) => {
                let operands: Vec<_> = operands.iter().map(|it| it.emit(arguments, add)).collect();
                NewOp::of_kind(*kind).with_operands(&operands)
            }
        };
        add(new.with_result_types(&[self.ty]))
    }

    /// Gives `region` a block with arguments of these types, which yields the term.
    pub fn fill(&self, rw: &mut Rewriter, region: Region, types: &[Type]) {
        rw.block(region, types, |rw, arguments| {
            let value = self.emit(arguments, &mut |new| rw.value(new));
            rw.build(Yield::new(&[value]));
        });
    }

    /// As [`fill`](Self::fill), for the op that is being parsed.
    pub fn implied_region(&self, p: &mut OpParser, types: &[Type]) -> Region {
        let location = p.op_location();
        let region = p.body().create_region();
        let block = p.body().append_block(region, types, location);
        let mut builder = Builder::new(p.body(), InsertPoint::End(block));
        builder.locate(location);
        let arguments = builder.arguments(block).to_vec();
        let value = self.emit(&arguments, &mut |new| builder.value(new));
        builder.build(Yield::new(&[value]));
        region
    }

    /// Whether the region of `op` yields this term, and does nothing else.
    pub fn is_body_of(&self, op: Op, body: &Body) -> bool {
        let Some(block) = body.entry(body.regions(op)[0]) else {
            return false;
        };
        body.ops(block).all(|inner| match body.operands(inner) {
            &[value] if body.is::<Yield>(inner) => self.matches(value, block, body),
            _ => body.kind(inner).has(Trait::NoEffects) && !body.is::<Yield>(inner),
        })
    }

    /// Whether `value` is this term of the arguments of `block`, computed by ops that have no flags.
    pub fn matches(&self, value: Value, block: Block, body: &Body) -> bool {
        let (kind, terms) = match &self.node {
            Node::Argument(position) => return body.arguments(block)[*position] == value,
            Node::Constant(constant) => return body.constant(value) == Some(*constant),
            Node::Index(dimension) => {
                return body.defining_block(value) == Some(block)
                    && body
                        .producer::<LoopIndex>(value)
                        .is_some_and(|it| it.dim == *dimension);
            }
            Node::Op(kind, terms) => (*kind, terms),
        };
        let Some(op) = body.defining_op(value) else {
            return false;
        };
        if body.kind(op) != kind || body.type_of(value) != self.ty || has_flags(op, body) {
            return false;
        }
        let operands = body.operands(op);
        let is_match = |(term, &operand): (&Term, &Value)| term.matches(operand, block, body);
        terms.iter().zip(operands).all(is_match)
            || kind.has(Trait::Commutative) && terms.iter().rev().zip(operands).all(is_match)
    }
}

/// Whether `op` has a property other than an empty set of flags.
pub fn has_flags(op: Op, body: &Body) -> bool {
    let empty: [Attribute; 2] = [
        Flags::<arith::FastMath>::NONE.into(),
        Flags::<arith::Overflow>::NONE.into(),
    ];
    body.properties(op)
        .iter()
        .flatten()
        .any(|property| !empty.contains(property))
}
