//! Arithmetic, comparisons and casts. Where Cranelift's instruction is the same for scalars and
//! vectors, this serves both.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, I64, I128};
use cranelift_codegen::ir::{self, InstBuilder, InstructionData, Opcode};
use laminir_framework::Op;
use laminir_llvm::{self as llvm, FloatPredicate, IntPredicate};

use super::registers::register;
use super::translator::Translator;
use crate::code::{Code, view};
use crate::shapes::lane_bits;

/// The instruction that does what `code` does, on the same operands.
fn opcode(code: Code) -> Option<Opcode> {
    Some(match code {
        Code::Add => Opcode::Iadd,
        Code::Sub => Opcode::Isub,
        Code::Mul => Opcode::Imul,
        Code::SDiv => Opcode::Sdiv,
        Code::UDiv => Opcode::Udiv,
        Code::SRem => Opcode::Srem,
        Code::URem => Opcode::Urem,
        Code::Shl => Opcode::Ishl,
        Code::LShr => Opcode::Ushr,
        Code::AShr => Opcode::Sshr,
        Code::And => Opcode::Band,
        Code::Or => Opcode::Bor,
        Code::Xor => Opcode::Bxor,
        Code::Abs => Opcode::Iabs,
        Code::SMax => Opcode::Smax,
        Code::SMin => Opcode::Smin,
        Code::UMax => Opcode::Umax,
        Code::UMin => Opcode::Umin,
        Code::SAddSat => Opcode::SaddSat,
        Code::UAddSat => Opcode::UaddSat,
        Code::SSubSat => Opcode::SsubSat,
        Code::USubSat => Opcode::UsubSat,
        Code::Ctlz => Opcode::Clz,
        Code::Cttz => Opcode::Ctz,
        Code::Ctpop => Opcode::Popcnt,
        Code::ByteSwap => Opcode::Bswap,
        Code::BitReverse => Opcode::Bitrev,
        Code::FAdd => Opcode::Fadd,
        Code::FSub => Opcode::Fsub,
        Code::FMul => Opcode::Fmul,
        Code::FDiv => Opcode::Fdiv,
        Code::FNeg => Opcode::Fneg,
        Code::FAbs => Opcode::Fabs,
        Code::Sqrt => Opcode::Sqrt,
        Code::Fma | Code::FMulAdd => Opcode::Fma,
        Code::Floor => Opcode::Floor,
        Code::Ceil => Opcode::Ceil,
        Code::FTrunc => Opcode::Trunc,
        Code::RoundEven | Code::Rint | Code::NearbyInt => Opcode::Nearest,
        Code::CopySign => Opcode::Fcopysign,
        Code::Maximum => Opcode::Fmax,
        Code::Minimum => Opcode::Fmin,
        Code::SIToFP => Opcode::FcvtFromSint,
        Code::UIToFP => Opcode::FcvtFromUint,
        // The others trap where the result is only poison.
        Code::FPToSI => Opcode::FcvtToSintSat,
        Code::FPToUI => Opcode::FcvtToUintSat,
        Code::FPExt => Opcode::Fpromote,
        Code::FPTrunc => Opcode::Fdemote,
        Code::Select => Opcode::Select,
        _ => return None,
    })
}

pub fn translate(t: &mut Translator, op: Op, code: Code) -> Option<ir::Value> {
    use Code::*;
    let sources = t.body.operands(op);
    let operands = t.all(sources);
    let result_type = t.body.type_of(*t.body.results(op).first()?);
    let ty = register(result_type);
    Some(match code {
        ICmp => t.cursor.ins().icmp(
            int_condition(view::<llvm::ICmp>(t.body, op).predicate),
            operands[0],
            operands[1],
        ),
        FCmp => compare_floats(
            t,
            view::<llvm::FCmp>(t.body, op).predicate,
            operands[0],
            operands[1],
        ),
        Trunc | ZExt | SExt => {
            let resized = t.resized(sources[0], ty, code == SExt);
            if code == ZExt {
                resized
            } else {
                t.keep_low_bits(resized, lane_bits(result_type))
            }
        }
        Bitcast | AddrSpaceCast | IntToPtr | PtrToInt => t.bitcast(operands[0], ty),
        ByteSwap if ty.bits() == 8 => operands[0],
        Shl | LShr if ty == I128 && is_64(t, operands[1]) => {
            // As limbs are taken apart and put together. Cranelift's shift would test the amount.
            let (low, high) = t.cursor.ins().isplit(operands[0]);
            let zero = t.number(I64, 0);
            if code == Shl {
                t.cursor.ins().iconcat(zero, low)
            } else {
                t.cursor.ins().iconcat(high, zero)
            }
        }
        FRem | Round | Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh | Exp
        | Exp2 | Exp10 | Log | Log2 | Log10 | Pow | Ldexp => {
            let name = code.name().strip_prefix("llvm.intr.").unwrap_or("fmod");
            t.call_library(
                &format!("{name}{}", if ty == F32 { "f" } else { "" }),
                &operands,
                &[ty],
            )[0]
        }
        _ => {
            let opcode = opcode(code)?;
            let (inst, dfg) = match operands[..] {
                [operand] => t.cursor.ins().Unary(opcode, ty, operand),
                [lhs, rhs] => t.cursor.ins().Binary(opcode, ty, lhs, rhs),
                _ => t
                    .cursor
                    .ins()
                    .Ternary(opcode, ty, operands[0], operands[1], operands[2]),
            };
            dfg.first_result(inst)
        }
    })
}

/// Whether the `i128` `amount` is a constant that shifts by 64.
fn is_64(t: &Translator, amount: ir::Value) -> bool {
    let dfg = &t.cursor.func.dfg;
    let definition = |value| Some(dfg.insts[dfg.value_def(value).inst()?]);
    matches!(definition(amount), Some(InstructionData::Binary { opcode: Opcode::Iconcat, args: [low, _] })
        if matches!(definition(low), Some(InstructionData::UnaryImm { imm, .. }) if imm.bits() == 64))
}

fn int_condition(predicate: IntPredicate) -> IntCC {
    match predicate {
        IntPredicate::Eq => IntCC::Equal,
        IntPredicate::Ne => IntCC::NotEqual,
        IntPredicate::Slt => IntCC::SignedLessThan,
        IntPredicate::Sle => IntCC::SignedLessThanOrEqual,
        IntPredicate::Sgt => IntCC::SignedGreaterThan,
        IntPredicate::Sge => IntCC::SignedGreaterThanOrEqual,
        IntPredicate::Ult => IntCC::UnsignedLessThan,
        IntPredicate::Ule => IntCC::UnsignedLessThanOrEqual,
        IntPredicate::Ugt => IntCC::UnsignedGreaterThan,
        IntPredicate::Uge => IntCC::UnsignedGreaterThanOrEqual,
    }
}

/// Uses only the six conditions that both processors have for scalars and vectors.
fn compare_floats(
    t: &mut Translator,
    predicate: FloatPredicate,
    lhs: ir::Value,
    rhs: ir::Value,
) -> ir::Value {
    use FloatCC::{Equal, GreaterThan, GreaterThanOrEqual, LessThan, LessThanOrEqual, NotEqual};
    use FloatPredicate::*;
    let mut test = |condition, lhs, rhs| t.cursor.ins().fcmp(condition, lhs, rhs);
    let holds = match predicate {
        Oeq => test(Equal, lhs, rhs),
        Une => test(NotEqual, lhs, rhs),
        Olt | Uge => test(LessThan, lhs, rhs),
        Ole | Ugt => test(LessThanOrEqual, lhs, rhs),
        Ogt | Ule => test(GreaterThan, lhs, rhs),
        Oge | Ult => test(GreaterThanOrEqual, lhs, rhs),
        False | True => test(LessThan, lhs, lhs),
        One | Ueq | Ord | Uno => {
            let less = test(LessThan, lhs, rhs);
            let other = test(
                if matches!(predicate, One | Ueq) {
                    GreaterThan
                } else {
                    GreaterThanOrEqual
                },
                lhs,
                rhs,
            );
            t.cursor.ins().bor(less, other)
        }
    };
    match predicate {
        False | Oeq | Une | Olt | Ole | Ogt | Oge | One | Ord => holds,
        _ if t.ty(holds).is_vector() => t.cursor.ins().bnot(holds),
        _ => t.cursor.ins().bxor_imm_u(holds, 1),
    }
}
