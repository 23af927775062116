//! The ops that this back end compiles, as one enumeration that its steps can `match` on.

use laminir_framework::{Body, Branch, Diagnostic, Location, Op, OpFamily, Value, View};
use laminir_llvm::{self as llvm, AtomicOrdering};

macro_rules! codes {
    ($($code:ident $name:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum Code { $($code),* }

        impl Code {
            /// `None` for an op that Cranelift cannot compile.
            pub fn of(body: &Body, op: Op) -> Option<Code> {
                match body.kind(op).name() {
                    $($name => Some(Code::$code),)*
                    _ => None,
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(Code::$code => $name,)*
                }
            }
        }
    };
}

codes! {
    // Between a value and the parts that it is split into.
    Cast "builtin.unrealized_conversion_cast",

    // Instructions.
    Add "llvm.add", Sub "llvm.sub", Mul "llvm.mul", SDiv "llvm.sdiv", UDiv "llvm.udiv",
    SRem "llvm.srem", URem "llvm.urem", Shl "llvm.shl", LShr "llvm.lshr", AShr "llvm.ashr",
    And "llvm.and", Or "llvm.or", Xor "llvm.xor", FAdd "llvm.fadd", FSub "llvm.fsub",
    FMul "llvm.fmul", FDiv "llvm.fdiv", FRem "llvm.frem", FNeg "llvm.fneg", ICmp "llvm.icmp",
    FCmp "llvm.fcmp", Select "llvm.select", Freeze "llvm.freeze", Trunc "llvm.trunc",
    ZExt "llvm.zext", SExt "llvm.sext", SIToFP "llvm.sitofp", UIToFP "llvm.uitofp",
    FPToSI "llvm.fptosi", FPToUI "llvm.fptoui", FPExt "llvm.fpext", FPTrunc "llvm.fptrunc",
    Bitcast "llvm.bitcast", AddrSpaceCast "llvm.addrspacecast", IntToPtr "llvm.inttoptr",
    PtrToInt "llvm.ptrtoint", Alloca "llvm.alloca", Load "llvm.load", Store "llvm.store",
    Gep "llvm.getelementptr", AtomicRmw "llvm.atomicrmw", CmpXchg "llvm.cmpxchg",
    Fence "llvm.fence", ExtractValue "llvm.extractvalue", InsertValue "llvm.insertvalue",
    ExtractElement "llvm.extractelement", InsertElement "llvm.insertelement",
    ShuffleVector "llvm.shufflevector", Br "llvm.br", CondBr "llvm.cond_br", Switch "llvm.switch",
    Return "llvm.return", Unreachable "llvm.unreachable", Call "llvm.call",
    Constant "llvm.mlir.constant", Undef "llvm.mlir.undef", Poison "llvm.mlir.poison",
    Zero "llvm.mlir.zero", AddressOf "llvm.mlir.addressof",

    // Intrinsics on integers.
    Abs "llvm.intr.abs", SMax "llvm.intr.smax", SMin "llvm.intr.smin", UMax "llvm.intr.umax",
    UMin "llvm.intr.umin", Ctlz "llvm.intr.ctlz", Cttz "llvm.intr.cttz", Ctpop "llvm.intr.ctpop",
    ByteSwap "llvm.intr.bswap", BitReverse "llvm.intr.bitreverse", Fshl "llvm.intr.fshl",
    Fshr "llvm.intr.fshr", SCmp "llvm.intr.scmp", UCmp "llvm.intr.ucmp",
    SAddSat "llvm.intr.sadd.sat", UAddSat "llvm.intr.uadd.sat", SSubSat "llvm.intr.ssub.sat",
    USubSat "llvm.intr.usub.sat", SShlSat "llvm.intr.sshl.sat", UShlSat "llvm.intr.ushl.sat",
    SAddOverflow "llvm.intr.sadd.with.overflow", UAddOverflow "llvm.intr.uadd.with.overflow",
    SSubOverflow "llvm.intr.ssub.with.overflow", USubOverflow "llvm.intr.usub.with.overflow",
    SMulOverflow "llvm.intr.smul.with.overflow", UMulOverflow "llvm.intr.umul.with.overflow",

    // Intrinsics on floats.
    FAbs "llvm.intr.fabs", Sqrt "llvm.intr.sqrt", Fma "llvm.intr.fma", FMulAdd "llvm.intr.fmuladd",
    Floor "llvm.intr.floor", Ceil "llvm.intr.ceil", FTrunc "llvm.intr.trunc",
    Round "llvm.intr.round", RoundEven "llvm.intr.roundeven", Rint "llvm.intr.rint",
    NearbyInt "llvm.intr.nearbyint", LRound "llvm.intr.lround", LLRound "llvm.intr.llround",
    LRint "llvm.intr.lrint", LLRint "llvm.intr.llrint", CopySign "llvm.intr.copysign",
    Maximum "llvm.intr.maximum", Minimum "llvm.intr.minimum", MaxNum "llvm.intr.maxnum",
    MinNum "llvm.intr.minnum", IsFpClass "llvm.intr.is.fpclass", Sin "llvm.intr.sin",
    Cos "llvm.intr.cos", Tan "llvm.intr.tan", Asin "llvm.intr.asin", Acos "llvm.intr.acos",
    Atan "llvm.intr.atan", Atan2 "llvm.intr.atan2", Sinh "llvm.intr.sinh", Cosh "llvm.intr.cosh",
    Tanh "llvm.intr.tanh", SinCos "llvm.intr.sincos", Exp "llvm.intr.exp", Exp2 "llvm.intr.exp2",
    Exp10 "llvm.intr.exp10", Log "llvm.intr.log", Log2 "llvm.intr.log2", Log10 "llvm.intr.log10",
    Pow "llvm.intr.pow", PowI "llvm.intr.powi", Ldexp "llvm.intr.ldexp",

    // Intrinsics on memory.
    Memcpy "llvm.intr.memcpy", MemcpyInline "llvm.intr.memcpy.inline", Memmove "llvm.intr.memmove",
    Memset "llvm.intr.memset", MemsetInline "llvm.intr.memset.inline",
    StackSave "llvm.intr.stacksave", StackRestore "llvm.intr.stackrestore",
    PtrMask "llvm.intr.ptrmask", MaskedLoad "llvm.intr.masked.load",
    MaskedStore "llvm.intr.masked.store", Gather "llvm.intr.masked.gather",
    Scatter "llvm.intr.masked.scatter", ExpandLoad "llvm.intr.masked.expandload",
    CompressStore "llvm.intr.masked.compressstore",

    // Intrinsics on vectors.
    ReduceAdd "llvm.intr.vector.reduce.add", ReduceMul "llvm.intr.vector.reduce.mul",
    ReduceAnd "llvm.intr.vector.reduce.and", ReduceOr "llvm.intr.vector.reduce.or",
    ReduceXor "llvm.intr.vector.reduce.xor", ReduceSMax "llvm.intr.vector.reduce.smax",
    ReduceSMin "llvm.intr.vector.reduce.smin", ReduceUMax "llvm.intr.vector.reduce.umax",
    ReduceUMin "llvm.intr.vector.reduce.umin", ReduceFAdd "llvm.intr.vector.reduce.fadd",
    ReduceFMul "llvm.intr.vector.reduce.fmul", ReduceFMax "llvm.intr.vector.reduce.fmax",
    ReduceFMin "llvm.intr.vector.reduce.fmin", ReduceFMaximum "llvm.intr.vector.reduce.fmaximum",
    ReduceFMinimum "llvm.intr.vector.reduce.fminimum", StepVector "llvm.intr.stepvector",
    ActiveLaneMask "llvm.intr.get.active.lane.mask", VectorInsert "llvm.intr.vector.insert",
    VectorExtract "llvm.intr.vector.extract", Interleave "llvm.intr.vector.interleave2",
    Transpose "llvm.intr.matrix.transpose",

    // Hints and traps.
    Assume "llvm.intr.assume", Expect "llvm.intr.expect",
    ExpectWithProbability "llvm.intr.expect.with.probability", SsaCopy "llvm.intr.ssa.copy",
    IsConstant "llvm.intr.is.constant", Prefetch "llvm.intr.prefetch",
    LifetimeStart "llvm.intr.lifetime.start", LifetimeEnd "llvm.intr.lifetime.end",
    InvariantStart "llvm.intr.invariant.start", InvariantEnd "llvm.intr.invariant.end",
    LaunderGroup "llvm.intr.launder.invariant.group", StripGroup "llvm.intr.strip.invariant.group",
    NoAliasScope "llvm.intr.experimental.noalias.scope.decl", Annotation "llvm.intr.annotation",
    PtrAnnotation "llvm.intr.ptr.annotation", VarAnnotation "llvm.intr.var.annotation",
    DbgDeclare "llvm.intr.dbg.declare", DbgValue "llvm.intr.dbg.value",
    DbgLabel "llvm.intr.dbg.label", Trap "llvm.intr.trap", DebugTrap "llvm.intr.debugtrap",
    UbsanTrap "llvm.intr.ubsantrap",
}

/// The fields of `op`, whose code says that it is a `T`.
pub fn view<T: OpFamily>(body: &Body, op: Op) -> View<T> {
    body.cast(op).expect("an op's code tells its family")
}

/// What a branch passes to each of its successors.
pub fn successor_arguments(body: &Body, op: Op) -> Vec<Vec<Value>> {
    let branch = body
        .interface::<dyn Branch>(op)
        .expect("the op is a branch");
    let passed = |successor| body.operands(op)[branch.forwarded(successor)].to_vec();
    (0..body.successors(op).len()).map(passed).collect()
}

/// Whether an op that accesses memory does so atomically.
pub fn is_atomic(body: &Body, op: Op) -> bool {
    let load = body.cast::<llvm::Load>(op).map(|load| load.ordering);
    load.or_else(|| Some(body.cast::<llvm::Store>(op)?.ordering)) != Some(AtomicOrdering::NotAtomic)
}

/// Whether an op is a volatile load or store.
pub fn is_volatile(body: &Body, op: Op) -> bool {
    let load = body.cast::<llvm::Load>(op).map(|load| load.is_volatile);
    load.or_else(|| Some(body.cast::<llvm::Store>(op)?.is_volatile)) == Some(true)
}

/// The error for something that only LLVM can compile.
pub fn refusal(location: Location, what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(
        location,
        format_args!("the Cranelift back end cannot compile {what}; the LLVM back end can"),
    )
}

/// Refuses `op`. `detail` follows its name, as in " on f80".
pub fn refuse_op(body: &Body, op: Op, detail: impl std::fmt::Display) -> Diagnostic {
    refusal(
        body.location(op),
        format_args!("'{}'{detail}", body.kind(op)),
    )
}

/// The error for an op that has no code.
pub fn unknown_op(body: &Body, op: Op) -> Diagnostic {
    match body.kind(op).dialect() {
        "llvm" => refuse_op(body, op, ""),
        _ => body.error_at(
            op,
            "must be lowered to the llvm dialect before it is compiled",
        ),
    }
}
