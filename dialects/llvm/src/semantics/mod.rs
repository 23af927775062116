//! What the interpreter does for the ops that do more than arithmetic.
//!
//! A pointer is its address, which also tells its buffer. A struct or an array is a list of its parts,
//! as a vector is of its lanes. `undef` counts as poison.

mod calls;
mod control;
mod library;
mod memory;
mod pointers;
mod storage;
mod symbols;
mod values;
mod vectors;

use laminir::interpreter::{AroundMain, Library};
use laminir::prelude::*;

use crate::{GlobalCtors, GlobalDtors};

/// Gives each op, or each family, the function that decodes it.
macro_rules! semantics {
    ($($op:ident => $decode:expr,)*) => {
        $(impl Semantics for crate::$op {
            fn decode(&self, d: &mut Decoder) -> Step {
                let decode: fn(&Self, &mut Decoder) -> Step = $decode;
                decode(self, d)
            }
        })*

        fn attach_to_ops(context: ContextBuilder) -> ContextBuilder {
            context$(.attach::<crate::$op, dyn Semantics>())*
        }
    };
}

semantics! {
    Constant => values::constant,
    FilledOp => values::filled,
    Select => values::select,
    Freeze => values::freeze,
    Bitcast => values::bitcast,
    ExtractValue => values::extract,
    InsertValue => values::insert,
    WithOverflowOp => values::with_overflow,
    FloatPairOp => values::float_pair,
    NoneToken => |_, d| d.result_from(|_| Ok(Datum::Bits(0))),
    IsConstant => |_, d| d.result_from(|_| Ok(Datum::Bits(0))),
    SsaCopy => first_operand,
    Annotation => first_operand,
    PtrAnnotation => first_operand,

    ExtractElement => vectors::extract,
    InsertElement => vectors::insert,
    ShuffleVector => vectors::shuffle,
    VectorExtract => vectors::extract_run,
    VectorInsert => vectors::insert_run,
    VectorInterleave2 => vectors::interleave,
    VectorDeinterleave2 => vectors::deinterleave,
    StepVector => vectors::steps,
    GetActiveLaneMask => vectors::active_lanes,
    MatrixTranspose => vectors::transpose,
    MatrixMultiply => vectors::multiply,
    IntReduceOp => vectors::reduce,
    FloatReduceOp => vectors::reduce,
    OrderedReduceOp => vectors::reduce,
    VScale => |_, d| d.result_from(|_| Ok(Datum::Bits(1))),

    VpIntOp => predicated,
    VpDivisionOp => predicated,
    VpFloatOp => predicated,
    VpMulAddOp => predicated,
    VpFNeg => predicated,
    VpIntReduceOp => predicated,
    VpFloatReduceOp => predicated,
    VpCastOp => predicated,
    VpSelectOp => predicated,
    VpLoad => predicated,
    VpStore => predicated,
    VpStridedLoad => predicated,
    VpStridedStore => predicated,

    Gep => pointers::offset,
    ICmp => pointers::compare,
    PtrToInt => pointers::to_integer,
    IntToPtr => pointers::of_integer,
    PtrMask => pointers::mask,
    AddrSpaceCast => first_operand,
    InvariantGroupOp => first_operand,
    ThreadLocalAddress => first_operand,
    AddressOf => |op, d| symbols::address(op.symbol, d),
    DsoLocalEquivalent => |op, d| symbols::address(op.function, d),
    BlockAddress => control::block_address,

    Alloca => memory::alloca,
    Load => memory::load,
    Store => memory::store,
    AtomicRmw => memory::update,
    AtomicCmpXchg => memory::exchange,
    MemCopyOp => memory::copy,
    MemcpyInline => memory::copy,
    Memset => memory::fill,
    MemsetInline => memory::fill,
    MaskedLoad => memory::masked_load,
    MaskedGather => memory::masked_load,
    MaskedExpandLoad => memory::masked_load,
    MaskedStore => memory::masked_store,
    MaskedScatter => memory::masked_store,
    MaskedCompressStore => memory::masked_store,
    StackSave => |op, d| Step::set(d.slot(op.result), |m| Ok(Datum::Bits(m.stack_mark() as u64))),
    PointerUseOp => memory::pointer_use,
    InvariantStart => |_, d| d.result_from(|_| Ok(Datum::Bits(0))),

    CondBr => control::branch,
    Switch => control::switch,
    IndirectBr => control::indirect_branch,
    Assume => control::assume,
    Unreachable => |_, _| Step::fail("is reached"),
    TrapOp => |_, _| Step::fail("is reached"),
    UbsanTrap => |_, _| Step::fail("is reached"),
    Resume => |_, _| Step::unsupported("cannot be interpreted: nothing is thrown here"),
    Call => |op, d| calls::call(op.callee, &op.operands, d),
    Invoke => |op, d| calls::call(op.callee, &op.operands, d),

    Fence => nothing,
    Prefetch => nothing,
    BlockTag => nothing,
    InvariantEnd => nothing,
    NoAliasScopeDecl => nothing,
    VarAnnotation => nothing,
    DbgDeclare => nothing,
    DbgValue => nothing,
    DbgLabel => nothing,
}

fn nothing<T>(_: &T, _: &mut Decoder) -> Step {
    Step::nothing()
}

/// An op of vector predication runs as the plain ops that it stands for.
fn predicated<T>(_: &T, d: &mut Decoder) -> Step {
    let op = d.op();
    let types = d.types_of(d.operands(op));
    let ty = d.results(op).first().map(|&result| d.type_of(result));
    let mut scratch = Body::new(d.context(), Module::new().at(d.here()));
    let region = scratch.regions(scratch.root())[0];
    let mut rw = Rewriter::new(&mut scratch, None);
    rw.locate(d.here());
    let result = rw.block(region, &types, |rw, operands| {
        crate::predication::build_plain(rw, d.kind(op), operands, ty)
    });
    rw.finish();
    d.expansion(&scratch, region, result.as_slice())
}

fn first_operand<T>(_: &T, d: &mut Decoder) -> Step {
    let operand = d.operands(d.op())[0];
    let operand = d.slot(operand);
    d.result_from(move |m| Ok(m.get(operand).clone()))
}

pub(crate) fn attach(context: ContextBuilder) -> ContextBuilder {
    attach_to_ops(context)
        .attach::<GlobalCtors, dyn AroundMain>()
        .attach::<GlobalDtors, dyn AroundMain>()
        .provide(Library(library::function))
        .provide(Sampler(values::sample))
}
