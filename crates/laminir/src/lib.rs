//! A multi-dialect compiler framework that reads and writes MLIR: the framework, the standard
//! dialects and the command line, in one dependency.
//!
//! | Feature | Adds |
//! |---|---|
//! | `lsp` | The language server. It is the only default feature. |
//! | `complex`, `index` | The dialect of that name. |
//! | `tensors` | Those two, `npy`, the dialects `tensor`, `linalg` and `bufferization`, `bufferize` and `tensor_optimize`. |
//! | `declare` | The module `declare`, which makes dialects at run time. |
//! | `irdl` | The `irdl` dialect, and `--irdl-file`, which loads dialects at run time. |
//! | `llvm` | The `llvm` dialect; `to_llvm`, the lowering to it; and `translate`, which writes it as LLVM IR. |
//! | `cranelift` | `native`, with a back end that needs nothing installed. |
//! | `npy` | NumPy's files as the arguments and results of `run`. |
//! | `prove` | The module `prove`, the command of that name, and `--prove-rewrites`. |
//! | `saturate` | `pdl`, the module `saturate`, and the pass of that name. |
//! | `progress` | A line on the terminal that says what a long command is doing. |
//! | `pdl` | The `pdl` dialect, `--apply-rules` and `doc --pdl`. |
//! | `native` | `native` with LLVM as a back end, and upstream's passes. It needs MLIR 22. |

#[cfg(all(unix, any(feature = "cranelift", feature = "native")))]
pub mod native;

use std::process::ExitCode;

pub use laminir_affine as affine;
pub use laminir_arith as arith;
#[cfg(feature = "tensors")]
pub use laminir_bufferization as bufferization;
#[cfg(feature = "tensors")]
pub use laminir_bufferize as bufferize;
pub use laminir_cf as cf;
pub use laminir_check::{Coverage, RewriteCheck};
#[cfg(feature = "complex")]
pub use laminir_complex as complex;
#[cfg(feature = "declare")]
pub use laminir_declare as declare;
pub use laminir_dlti as dlti;
pub use laminir_driver as driver;
pub use laminir_framework::*;
pub use laminir_func as func;
#[cfg(feature = "index")]
pub use laminir_index as index;
#[cfg(feature = "irdl")]
pub use laminir_irdl as irdl;
pub use laminir_kernels as kernels;
#[cfg(feature = "tensors")]
pub use laminir_linalg as linalg;
#[cfg(feature = "llvm")]
pub use laminir_llvm as llvm;
#[cfg(feature = "llvm")]
pub use laminir_llvm_ir as llvm_ir;
pub use laminir_math as math;
pub use laminir_memref as memref;
#[cfg(feature = "native")]
pub use laminir_mlir as mlir;
#[cfg(feature = "pdl")]
pub use laminir_pdl as pdl;
pub use laminir_polyhedral as polyhedral;
pub use laminir_presburger as presburger;
#[cfg(feature = "prove")]
pub use laminir_prove as prove;
#[cfg(feature = "saturate")]
pub use laminir_saturate as saturate;
pub use laminir_scf as scf;
pub use laminir_string as string;
#[cfg(feature = "tensors")]
pub use laminir_tensor as tensor;
#[cfg(feature = "tensors")]
pub use laminir_tensor_optimize as tensor_optimize;
#[cfg(feature = "llvm")]
pub use laminir_to_llvm as to_llvm;
pub use laminir_ub as ub;
pub use laminir_vector as vector;

/// A command-line tool: the dialects and passes that it knows.
///
/// ```no_run
/// # use laminir::func::FuncDialect as MyDialect;
/// fn main() -> std::process::ExitCode {
///     laminir::Driver::standard().dialect(MyDialect).main()
/// }
/// ```
#[must_use]
pub struct Driver(ContextBuilder);

impl Driver {
    /// A tool that knows every standard dialect and pass.
    pub fn standard() -> Self {
        Self::empty()
            // The dialects bring their own passes.
            .dialect(func::FuncDialect)
            .dialect(arith::ArithDialect)
            .dialect(ub::UbDialect)
            .dialect(math::MathDialect)
            .dialect(cf::CfDialect)
            .dialect(affine::AffineDialect)
            .dialect(vector::VectorDialect)
            .dialect(scf::ScfDialect)
            .dialect(memref::MemRefDialect)
            .dialect(string::StringDialect)
            .dialect(dlti::DltiDialect)
            .with_features()
            // The passes that belong to no dialect.
            .pass::<Canonicalize>()
            .pass::<Cse>()
            .pass::<SymbolDce>()
            .pass::<SymbolPrivatize>()
            .pass::<Inline>()
            .pass::<Sccp>()
            .pass::<IntRangeOptimizations>()
            .pass::<LoopInvariantCodeMotion>()
            .pass::<ControlFlowSink>()
            .pass::<Sroa>()
            .pass::<Mem2Reg>()
            .pass::<RemoveDeadStores>()
            .pass::<RemoveDeadValues>()
            .pass::<StripDebugInfo>()
            .pass::<PrintIr>()
            .pass::<PrintOpStats>()
            .pass::<ViewOpGraph>()
            .setup(kernels::register)
            .setup(polyhedral::register)
    }

    /// Adds the dialects that are features of this crate.
    fn with_features(self) -> Self {
        let driver = self;
        #[cfg(feature = "llvm")]
        let driver = driver.setup(to_llvm::register);
        #[cfg(feature = "complex")]
        let driver = driver.dialect(complex::ComplexDialect);
        #[cfg(feature = "index")]
        let driver = driver.dialect(index::IndexDialect);
        #[cfg(feature = "tensors")]
        let driver = driver.dialect(tensor::TensorDialect);
        #[cfg(feature = "tensors")]
        let driver = driver
            .dialect(linalg::LinalgDialect)
            .setup(tensor_optimize::register);
        #[cfg(feature = "pdl")]
        let driver = driver.dialect(pdl::PdlDialect);
        #[cfg(feature = "irdl")]
        let driver = driver.dialect(irdl::IrdlDialect);
        #[cfg(feature = "prove")]
        let driver = driver.setup(prove::register);
        #[cfg(feature = "saturate")]
        let driver = driver.pass::<saturate::Saturate>();
        driver
    }

    /// A tool that knows only `builtin`, and no pass.
    pub fn empty() -> Self {
        Self(Context::builder())
    }

    /// Adds a dialect, with its patterns and passes and the dialects that it requires.
    pub fn dialect(self, dialect: impl Dialect) -> Self {
        Self(self.0.dialect(dialect))
    }

    /// Adds a pass, which gets a flag.
    pub fn pass<P: Pass>(self) -> Self {
        Self(self.0.provide(PassInfo::of::<P>()))
    }

    /// Registers anything else, such as an [attached](ContextBuilder::attach) interface.
    pub fn setup(self, setup: impl FnOnce(ContextBuilder) -> ContextBuilder) -> Self {
        Self(setup(self.0))
    }

    /// Adds `run --native` and `build`, with the back end of each feature, and with the feature `native`
    /// also `--upstream`. A dialect of your own needs a [`Lowering`] or [`ToLlvm`](to_llvm::ToLlvm).
    /// On a system other than Unix, it adds nothing.
    #[cfg(any(feature = "cranelift", feature = "native"))]
    pub fn native(self) -> Self {
        #[cfg(unix)]
        return self.setup(native::register);
        #[cfg(not(unix))]
        self
    }

    /// What the tool knows, for use as a library.
    pub fn context(self) -> ContextBuilder {
        self.0
    }

    /// Acts as `laminir-opt` does on the arguments of the process.
    ///
    /// It is meant to be the last thing that the process does, and so does not free the IR.
    #[must_use = "return the status from `main`"]
    pub fn main(self) -> ExitCode {
        driver::OPT.main(self.0)
    }

    /// As [`main`](Self::main), acting as `laminir` does: the first argument names a subcommand.
    #[must_use = "return the status from `main`"]
    pub fn main_with_subcommands(self) -> ExitCode {
        driver::Command::dispatch(
            &[
                driver::OPT,
                driver::RUN,
                driver::BUILD,
                driver::TRANSLATE,
                #[cfg(feature = "prove")]
                driver::PROVE,
                driver::REDUCE,
                driver::DOC,
                driver::LSP,
                driver::NEW,
            ],
            self.0,
        )
    }
}
