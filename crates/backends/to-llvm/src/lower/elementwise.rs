//! The ops of `arith`, `index`, `math` and `ub` that are one instruction or intrinsic.

use laminir::prelude::*;
use laminir_llvm::{self as llvm, FastMath};
use {laminir_arith as arith, laminir_math as math};

use laminir_index as index;

use crate::build::Build;
use crate::constants;
use crate::types::row_type;

patterns! {
    /// It comes before all others, which so meet only scalars and single rows.
    pub BY_ROWS;
    split_into_rows;
}

patterns! {
    pub PATTERNS;
    constant;
    poison;
    select_memref;
    same_instruction;
    bit_count;
    index_cast;
    cast_of_index_dialect;
    bitcast;
}

fn split_into_rows(&op: &Op, rw: &mut Rewriter) -> Option<()> {
    require(
        rw.kind(op).has(Trait::Elementwise) && matches!(rw.kind(op).dialect(), "arith" | "math"),
    )?;
    require(rw.type_of(rw.results(op)[0]).as_vector()?.shape.len() > 1)?;
    laminir_vector::split_into_rows(op, rw);
    Some(())
}

fn constant(op: &View<arith::Constant>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.type_of(op.result);
    let value = match ty.shape() {
        None => constants::scalar(op.value)?,
        Some([]) => constants::elements(op.value, row_type(1, ty.element()))?,
        Some(_) => constants::elements(op.value, ty)?,
    };
    rw.replace(op, llvm::Constant::new(value, rw.converted_type(ty)))
}

fn poison(op: &View<laminir_ub::Poison>, rw: &mut Rewriter) -> Option<()> {
    let types = rw.converted_types(rw.type_of(op.result));
    // The address of a memref is never poison, and must not be taken for that of a buffer.
    let is_memref = rw.type_of(op.result).as_memref().is_some();
    let part = |ty| match is_memref {
        true => rw.value(llvm::Zero::new(ty)),
        false => rw.poison(ty),
    };
    let parts: Vec<Value> = types.into_iter().map(part).collect();
    rw.replace_by_parts(op, &parts)
}

/// Whatever the condition, the result is one of the two as a whole, so that its address tells which.
fn select_memref(op: &View<arith::Select>, rw: &mut Rewriter) -> Option<()> {
    require(rw.type_of(op.result).is_memref())?;
    let condition = rw.value(llvm::Freeze::new(op.condition));
    let [if_true, if_false] = [op.if_true, op.if_false].map(|it| rw.converted(it));
    rw.replace(op, llvm::Select::new(condition, if_true, if_false))
}

/// The op of `llvm` that takes the same operands, and gives the same result.
fn counterpart(name: &str) -> Option<OpKind> {
    Some(match name {
        "arith.addi" => llvm::Add::kind(),
        "arith.subi" => llvm::Sub::kind(),
        "arith.muli" => llvm::Mul::kind(),
        "arith.divsi" => llvm::SDiv::kind(),
        "arith.divui" => llvm::UDiv::kind(),
        "arith.remsi" => llvm::SRem::kind(),
        "arith.remui" => llvm::URem::kind(),
        "arith.shli" => llvm::Shl::kind(),
        "arith.shrsi" => llvm::AShr::kind(),
        "arith.shrui" => llvm::LShr::kind(),
        "arith.andi" => llvm::And::kind(),
        "arith.ori" => llvm::Or::kind(),
        "arith.xori" => llvm::XOr::kind(),
        "arith.maxsi" => llvm::SMax::kind(),
        "arith.maxui" => llvm::UMax::kind(),
        "arith.minsi" => llvm::SMin::kind(),
        "arith.minui" => llvm::UMin::kind(),
        "math.ctpop" => llvm::CtPop::kind(),

        "arith.negf" => llvm::FNeg::kind(),
        "arith.addf" => llvm::FAdd::kind(),
        "arith.subf" => llvm::FSub::kind(),
        "arith.mulf" => llvm::FMul::kind(),
        "arith.divf" => llvm::FDiv::kind(),
        "arith.maximumf" => llvm::Maximum::kind(),
        "arith.minimumf" => llvm::Minimum::kind(),
        "arith.maxnumf" => llvm::MaxNum::kind(),
        "arith.minnumf" => llvm::MinNum::kind(),
        "math.absf" => llvm::FAbs::kind(),
        "math.ceil" => llvm::FCeil::kind(),
        "math.floor" => llvm::FFloor::kind(),
        "math.trunc" => llvm::FTrunc::kind(),
        "math.round" => llvm::Round::kind(),
        "math.roundeven" => llvm::RoundEven::kind(),
        "math.sqrt" => llvm::Sqrt::kind(),
        "math.copysign" => llvm::CopySign::kind(),
        "math.fma" => llvm::Fma::kind(),

        "arith.extsi" => llvm::SExt::kind(),
        "arith.extui" => llvm::ZExt::kind(),
        "arith.trunci" => llvm::Trunc::kind(),
        "arith.extf" => llvm::FPExt::kind(),
        "arith.truncf" => llvm::FPTrunc::kind(),
        "arith.sitofp" => llvm::SIToFP::kind(),
        "arith.uitofp" => llvm::UIToFP::kind(),
        "arith.fptosi" => llvm::FPToSI::kind(),
        "arith.fptoui" => llvm::FPToUI::kind(),

        "arith.cmpi" => llvm::ICmp::kind(),
        "arith.cmpf" => llvm::FCmp::kind(),
        "arith.select" => llvm::Select::kind(),
        _ => return None,
    })
}

/// What a property of an op becomes in its counterpart, if that has it.
fn convert_property((name, value): NamedAttribute) -> Option<NamedAttribute> {
    Some(match name.as_str() {
        "predicate" | "isExact" => (name, value),
        "overflowFlags" => (
            name,
            llvm::OverflowFlags::encode(Flags::<arith::Overflow>::decode(value)?),
        ),
        "fastmath" => {
            let flags = FastMath::of_arith(Flags::<arith::FastMath>::decode(value)?);
            ("fastmathFlags".into(), Flags::<FastMath>::encode(flags))
        }
        _ => return None,
    })
}

fn same_instruction(&op: &Op, rw: &mut Rewriter) -> Option<()> {
    let kind = counterpart(rw.kind(op).name())?;
    let has_flags = !rw.is::<arith::ExtF>(op) && !rw.is::<arith::TruncF>(op);
    let properties = rw
        .named_attributes(op)
        .filter(|_| has_flags)
        .filter_map(convert_property);
    let properties: Vec<NamedAttribute> = properties.collect();
    let operands: Vec<Value> = rw
        .operands(op)
        .to_vec()
        .into_iter()
        .map(|it| rw.converted(it))
        .collect();
    let ty = rw.converted_type(rw.type_of(rw.result(op)));
    let instruction = NewOp::of_kind(kind)
        .with_operands(&operands)
        .with_result_types(&[ty]);
    rw.replace(op, instruction.with_attributes(&properties))
}

/// LLVM's forms of these can make poison of one operand, and `math`'s do not.
fn bit_count(op: &View<math::IntFunctionOp>, rw: &mut Rewriter) -> Option<()> {
    let operand = rw.converted(op.operand);
    if rw.is::<math::AbsI>(op.id) {
        rw.replace(op, llvm::Abs::new(operand, false))
    } else if rw.is::<math::Ctlz>(op.id) {
        rw.replace(op, llvm::Ctlz::new(operand, false))
    } else {
        require(rw.is::<math::Cttz>(op.id))?;
        rw.replace(op, llvm::Cttz::new(operand, false))
    }
}

fn index_cast(op: &View<arith::IndexCastOp>, rw: &mut Rewriter) -> Option<()> {
    resize(op.id, rw.is::<arith::IndexCast>(op.id), rw)
}

fn cast_of_index_dialect(op: &View<index::CastOp>, rw: &mut Rewriter) -> Option<()> {
    resize(op.id, rw.is::<index::CastS>(op.id), rw)
}

/// Replaces a cast between integers of any widths.
fn resize(op: Op, is_signed: bool, rw: &mut Rewriter) -> Option<()> {
    let input = rw.converted(rw.operands(op)[0]);
    let [from, to] = [
        rw.type_of(input),
        rw.converted_type(rw.type_of(rw.result(op))),
    ];
    if from == to {
        rw.replace(op, input)
    } else if from.element().width() > to.element().width() {
        rw.replace(op, llvm::Trunc::new(input, to))
    } else if is_signed {
        rw.replace(op, llvm::SExt::new(input, to))
    } else {
        rw.replace(op, llvm::ZExt::new(input, to))
    }
}

fn bitcast(op: &View<arith::Bitcast>, rw: &mut Rewriter) -> Option<()> {
    let input = rw.converted(op.input);
    let ty = rw.converted_type(rw.type_of(op.output));
    if rw.type_of(input) == ty {
        rw.replace(op, input)
    } else {
        rw.replace(op, llvm::Bitcast::new(input, ty))
    }
}
