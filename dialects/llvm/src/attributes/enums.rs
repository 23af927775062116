//! The enumerations.

use laminir::prelude::*;

/// Who sees a symbol, and what the linker does with two of one name.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[attr(name = "llvm.linkage", bare)]
pub enum Linkage {
    /// Other modules see it.
    #[default]
    External,
    /// A copy of a definition that is elsewhere.
    AvailableExternally,
    /// One definition is kept, if it is used.
    Linkonce,
    /// As `Linkonce`, and all definitions are equivalent.
    LinkonceOdr,
    /// Another definition may take its place.
    Weak,
    /// As `Weak`, and all definitions are equivalent.
    WeakOdr,
    /// Arrays of one name are joined.
    Appending,
    /// Only this module sees it.
    Internal,
    /// As `Internal`, and it is in no table of symbols.
    Private,
    /// It is defined elsewhere, or else its address is null.
    ExternWeak,
    /// A global of zeros that other definitions merge with.
    Common,
}

impl Linkage {
    /// Whether the definition that runs may be another, which does something else.
    pub fn is_interposable(self) -> bool {
        matches!(
            self,
            Self::Linkonce | Self::Weak | Self::ExternWeak | Self::Common
        )
    }
}

/// Whether other shared objects see a symbol.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[attr(integer = i64)]
pub enum GlobalVisibility {
    /// They do, and may override it.
    #[default]
    Default,
    /// They do not.
    Hidden,
    /// They do, but cannot override it.
    Protected,
}

/// Whether the address of a symbol means anything.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[attr(integer = i64)]
pub enum UnnamedAddr {
    /// It does.
    #[default]
    None,
    /// Not in this module.
    #[attr(name = "local_unnamed_addr")]
    Local,
    /// Nowhere, so it may be merged with an equal one.
    #[attr(name = "unnamed_addr")]
    Global,
}

/// How a function is passed its arguments. The discriminants are the numbers that LLVM uses.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[attr(name = "llvm.cconv", bare)]
#[allow(missing_docs)]
pub enum CallingConvention {
    #[default]
    #[attr(name = "ccc")]
    C = 0,
    #[attr(name = "fastcc")]
    Fast = 8,
    #[attr(name = "coldcc")]
    Cold = 9,
    #[attr(name = "cc_10")]
    Ghc = 10,
    #[attr(name = "cc_11")]
    Hipe = 11,
    #[attr(name = "anyregcc")]
    Anyreg = 13,
    #[attr(name = "preserve_mostcc")]
    PreserveMost = 14,
    #[attr(name = "preserve_allcc")]
    PreserveAll = 15,
    #[attr(name = "swiftcc")]
    Swift = 16,
    #[attr(name = "cxx_fast_tlscc")]
    CxxFastTls = 17,
    #[attr(name = "tailcc")]
    Tail = 18,
    #[attr(name = "cfguard_checkcc")]
    CfguardCheck = 19,
    #[attr(name = "swifttailcc")]
    Swifttail = 20,
    #[attr(name = "x86_stdcallcc")]
    X86Stdcall = 64,
    #[attr(name = "x86_fastcallcc")]
    X86Fastcall = 65,
    #[attr(name = "arm_apcscc")]
    ArmApcs = 66,
    #[attr(name = "arm_aapcscc")]
    ArmAapcs = 67,
    #[attr(name = "arm_aapcs_vfpcc")]
    ArmAapcsVfp = 68,
    #[attr(name = "msp430_intrcc")]
    Msp430Intr = 69,
    #[attr(name = "x86_thiscallcc")]
    X86Thiscall = 70,
    #[attr(name = "ptx_kernelcc")]
    PtxKernel = 71,
    #[attr(name = "ptx_devicecc")]
    PtxDevice = 72,
    #[attr(name = "spir_funccc")]
    SpirFunc = 75,
    #[attr(name = "spir_kernelcc")]
    SpirKernel = 76,
    #[attr(name = "intel_ocl_bicc")]
    IntelOclBi = 77,
    #[attr(name = "x86_64_sysvcc")]
    X8664Sysv = 78,
    #[attr(name = "win64cc")]
    Win64 = 79,
    #[attr(name = "x86_vectorcallcc")]
    X86Vectorcall = 80,
    #[attr(name = "hhvmcc")]
    Hhvm = 81,
    #[attr(name = "hhvm_ccc")]
    HhvmC = 82,
    #[attr(name = "x86_intrcc")]
    X86Intr = 83,
    #[attr(name = "avr_intrcc")]
    AvrIntr = 84,
    #[attr(name = "avr_signalcc")]
    AvrSignal = 85,
    #[attr(name = "avr_builtincc")]
    AvrBuiltin = 86,
    #[attr(name = "amdgpu_vscc")]
    AmdgpuVs = 87,
    #[attr(name = "amdgpu_gscc")]
    AmdgpuGs = 88,
    #[attr(name = "amdgpu_pscc")]
    AmdgpuPs = 89,
    #[attr(name = "amdgpu_cscc")]
    AmdgpuCs = 90,
    #[attr(name = "amdgpu_kernelcc")]
    AmdgpuKernel = 91,
    #[attr(name = "x86_regcallcc")]
    X86Regcall = 92,
    #[attr(name = "amdgpu_hscc")]
    AmdgpuHs = 93,
    #[attr(name = "msp430_builtincc")]
    Msp430Builtin = 94,
    #[attr(name = "amdgpu_lscc")]
    AmdgpuLs = 95,
    #[attr(name = "amdgpu_escc")]
    AmdgpuEs = 96,
    #[attr(name = "aarch64_vectorcallcc")]
    Aarch64Vectorcall = 97,
    #[attr(name = "aarch64_sve_vectorcallcc")]
    Aarch64SveVectorcall = 98,
    #[attr(name = "wasm_emscripten_invokecc")]
    WasmEmscriptenInvoke = 99,
    #[attr(name = "amdgpu_gfxcc")]
    AmdgpuGfx = 100,
    #[attr(name = "m68k_intrcc")]
    M68kIntr = 101,
}

/// Whether a call may reuse the frame of its caller.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[attr(name = "llvm.tailcallkind")]
pub enum TailCallKind {
    /// As the optimizer sees fit.
    #[default]
    None,
    /// It may: the callee touches no stack memory of the caller.
    Tail,
    /// It must.
    #[attr(name = "musttail")]
    MustTail,
    /// It must not.
    #[attr(name = "notail")]
    NoTail,
}

/// What an atomic op promises about the accesses around it.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[attr(integer = i64)]
pub enum AtomicOrdering {
    /// The op is not atomic.
    #[default]
    NotAtomic = 0,
    /// It is not torn.
    Unordered = 1,
    /// All threads agree on the order of the ops at one address.
    Monotonic = 2,
    /// Later accesses stay after it.
    Acquire = 4,
    /// Earlier accesses stay before it.
    Release = 5,
    /// Both of those.
    AcqRel = 6,
    /// Also, all threads agree on the order of all such ops.
    SeqCst = 7,
}

/// What `llvm.atomicrmw` makes of the old content and its operand.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(integer = i64)]
pub enum AtomicBinOp {
    /// The operand.
    Xchg,
    /// The sum.
    Add,
    /// The difference.
    Sub,
    /// The bits that are set in both.
    #[attr(name = "_and")]
    And,
    /// The bits that are not set in both.
    Nand,
    /// The bits that are set in either.
    #[attr(name = "_or")]
    Or,
    /// The bits that are set in just one.
    #[attr(name = "_xor")]
    Xor,
    /// The signed maximum.
    Max,
    /// The signed minimum.
    Min,
    /// The unsigned maximum.
    #[attr(name = "umax")]
    UMax,
    /// The unsigned minimum.
    #[attr(name = "umin")]
    UMin,
    /// The sum of floats.
    #[attr(name = "fadd")]
    FAdd,
    /// The difference of floats.
    #[attr(name = "fsub")]
    FSub,
    /// The greater float, or the other if one is NaN.
    #[attr(name = "fmax")]
    FMax,
    /// The lesser float, or the other if one is NaN.
    #[attr(name = "fmin")]
    FMin,
    /// One more, or 0 once it has reached the operand.
    #[attr(name = "uinc_wrap")]
    UIncWrap,
    /// One less, or the operand if it is 0 or above that.
    #[attr(name = "udec_wrap")]
    UDecWrap,
    /// The difference, or the old content if that would be negative.
    #[attr(name = "usub_cond")]
    USubCond,
    /// The difference, or 0 if that would be negative.
    #[attr(name = "usub_sat")]
    USubSat,
    /// The greater float, or NaN if either is.
    #[attr(name = "fmaximum")]
    FMaximum,
    /// The lesser float, or NaN if either is.
    #[attr(name = "fminimum")]
    FMinimum,
}

/// Which of the sections of one name the linker keeps.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(integer = i64)]
pub enum ComdatKind {
    /// Any.
    Any,
    /// Any, and all must be equal.
    #[attr(name = "exactmatch")]
    ExactMatch,
    /// The largest.
    Largest,
    /// All.
    #[attr(name = "nodeduplicate")]
    NoDeduplicate,
    /// Any, and all must have one size.
    #[attr(name = "samesize")]
    SameSize,
}

/// The syntax of inline assembly.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(integer = i64)]
pub enum AsmDialect {
    /// AT&T's.
    Att,
    /// Intel's.
    Intel,
}

/// Which functions keep a frame pointer.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "llvm.framePointerKind")]
pub enum FramePointer {
    /// None has to.
    None,
    /// Those that call others.
    #[attr(name = "non-leaf")]
    NonLeaf,
    /// All.
    All,
    /// None has to, but its register is not used otherwise.
    Reserved,
    /// Those that call others, and the rest may use its register.
    #[attr(name = "non-leaf-no-reserve")]
    NonLeafNoReserve,
}

/// The tables by which the stack is unwound through a function.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "llvm.uwtableKind")]
pub enum UnwindTable {
    /// It has none.
    None,
    /// They are right at calls.
    Sync,
    /// They are right at every instruction.
    Async,
}
