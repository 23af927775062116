//! The `llvm` dialect: LLVM's types, instructions and intrinsics, as MLIR has them. It is what code
//! is lowered to before it is compiled, and gives a language pointers and structs.

extern crate laminir_framework as laminir;

mod attributes;
mod content;
mod intrinsics;
mod ops;
mod predication;
mod semantics;
mod transforms;
mod types;

pub use attributes::*;
pub use content::{Content, Parts};
pub use intrinsics::*;
use laminir::bytecode::Encoding;
use laminir::prelude::Dialect;
use laminir::{InlineFixup, Inlining, JumpBuilder, VerifyAttributes};
pub use ops::*;
pub use predication::expand_predicated;
pub use transforms::{CANONICALIZE, IDENTITIES};
pub use types::*;

use self::metadata::*;

/// LLVM's types, instructions and intrinsics.
#[derive(Dialect)]
#[dialect(name = "llvm", constant = ops::materialize)]
#[dialect(implements(JumpBuilder, VerifyAttributes, Inlining, InlineFixup, Encoding))]
#[dialect(folds(IDENTITIES), patterns(CANONICALIZE))]
#[dialect(setup = |context| transforms::attach(semantics::attach(context)))]
#[dialect(types(PointerType, StructType, ArrayType, FuncType, VoidType, TokenType))]
#[dialect(types(LabelType, MetadataType, TargetType, X86AmxType, PpcFp128Type))]
// Instructions.
#[dialect(ops(WrappingOp, ExactOp, RemainderOp, BitwiseOp, Or, FloatBinaryOp, FNeg))]
#[dialect(ops(ICmp, FCmp, Select, Freeze))]
#[dialect(ops(SExt, ZExt, Trunc, SIToFP, UIToFP, FloatToIntOp, FloatCastOp))]
#[dialect(ops(Bitcast, AddrSpaceCast, IntToPtr, PtrToInt))]
#[dialect(ops(Alloca, Load, Store, Gep, AtomicRmw, AtomicCmpXchg, Fence, VaArg))]
#[dialect(ops(
    ExtractValue,
    InsertValue,
    ExtractElement,
    InsertElement,
    ShuffleVector
))]
#[dialect(ops(Br, CondBr, Switch, IndirectBr, Return, Unreachable))]
#[dialect(ops(Call, Invoke, CallIntrinsic, InlineAsm, Landingpad, Resume))]
// Constants and symbols.
#[dialect(ops(
    Constant,
    FilledOp,
    NoneToken,
    AddressOf,
    DsoLocalEquivalent,
    BlockAddress,
    BlockTag
))]
#[dialect(ops(Func, Global, Alias, IFunc, GlobalCtors, GlobalDtors))]
#[dialect(ops(Comdat, ComdatSelector, LinkerOptions, ModuleFlags))]
// Intrinsics.
#[dialect(ops(
    IntUnaryIntrinsic,
    IntBinaryIntrinsic,
    FunnelShiftOp,
    CountZerosOp,
    Abs
))]
#[dialect(ops(ThreeWayCompareOp, WithOverflowOp))]
#[dialect(ops(FloatUnaryIntrinsic, FloatBinaryIntrinsic, MulAddOp, FloatScaleOp))]
#[dialect(ops(FloatPairOp, RoundToIntOp, IsFpClass))]
#[dialect(ops(MemCopyOp, MemcpyInline, Memset, MemsetInline, Prefetch, PtrMask))]
#[dialect(ops(
    StackSave,
    PointerUseOp,
    VaCopy,
    InvariantStart,
    InvariantEnd,
    InvariantGroupOp
))]
#[dialect(ops(MaskedLoad, MaskedStore, MaskedGather, MaskedScatter))]
#[dialect(ops(MaskedExpandLoad, MaskedCompressStore, GetActiveLaneMask))]
#[dialect(ops(IntReduceOp, FloatReduceOp, OrderedReduceOp))]
#[dialect(ops(
    VScale,
    StepVector,
    VectorInsert,
    VectorExtract,
    VectorInterleave2,
    VectorDeinterleave2
))]
#[dialect(ops(VpIntOp, VpDivisionOp, VpFloatOp, VpMulAddOp, VpFNeg))]
#[dialect(ops(VpIntReduceOp, VpFloatReduceOp, VpCastOp, VpSelectOp))]
#[dialect(ops(VpLoad, VpStore, VpStridedLoad, VpStridedStore))]
#[dialect(ops(MatrixLoad, MatrixStore, MatrixMultiply, MatrixTranspose))]
#[dialect(ops(
    Assume,
    Expect,
    ExpectWithProbability,
    SsaCopy,
    IsConstant,
    NoAliasScopeDecl
))]
#[dialect(ops(TrapOp, UbsanTrap, ThreadLocalAddress, EhTypeidFor))]
#[dialect(ops(
    VarAnnotation,
    PtrAnnotation,
    Annotation,
    DbgDeclare,
    DbgValue,
    DbgLabel
))]
// Attributes.
#[dialect(attributes(FastMath, OverflowFlag, Linkage, CallingConvention, TailCallKind))]
#[dialect(attributes(
    FramePointer,
    UnwindTable,
    ConstantRange,
    UndefValue,
    PoisonValue,
    ZeroValue
))]
#[dialect(attributes(ComdatValue, DsoLocalEquivalentValue, AddressSpace, Dereferenceable))]
#[dialect(attributes(MemoryEffects, VScaleRange, VecTypeHint, TargetFeatures, Target))]
#[dialect(attributes(
    WorkgroupAttribution,
    BlockTagId,
    BlockAddressValue,
    DependentLibraries
))]
#[dialect(attributes(ModuleFlag, CgProfileEntry, ProfileSummary, ProfileSummaryDetailed))]
#[dialect(attributes(AliasScopeDomain, AliasScope, AccessGroup, MmraTag))]
#[dialect(attributes(TbaaRoot, TbaaMember, TbaaTypeDescriptor, TbaaTag))]
#[dialect(attributes(
    LoopAnnotation,
    LoopVectorize,
    LoopInterleave,
    LoopUnroll,
    LoopUnrollAndJam
))]
#[dialect(attributes(LoopLicm, LoopDistribute, LoopPipeline, LoopPeeled, LoopUnswitch))]
#[dialect(attributes(
    DiFile,
    DiCompileUnit,
    DiSubprogram,
    DiLexicalBlock,
    DiLexicalBlockFile
))]
#[dialect(attributes(
    DiModule,
    DiNamespace,
    DiCommonBlock,
    DiImportedEntity,
    DiAnnotation,
    DiLabel
))]
#[dialect(attributes(
    DiNullType,
    DiBasicType,
    DiDerivedType,
    DiCompositeType,
    DiSubroutineType
))]
#[dialect(attributes(DiStringType, DiSubrange, DiGenericSubrange, DiExpression))]
#[dialect(attributes(DiLocalVariable, DiGlobalVariable, DiGlobalVariableExpression))]
pub struct LlvmDialect;
