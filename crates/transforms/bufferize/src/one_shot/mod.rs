//! `--one-shot-bufferize`: tensors become memrefs, and an op writes in place wherever that is right.
//!
//! ```mlir
//! %a = tensor.insert %x into %t[%i] : tensor<4xf32>   // memref.store to a copy of %t,
//! %b = tensor.insert %y into %a[%j] : tensor<4xf32>   // memref.store to that same buffer,
//! %c = tensor.extract %t[%k] : tensor<4xf32>          // because %t is read here.
//! ```
//!
//! Each function is planned in one sweep, after those that it calls, and then rewritten.
//!
//! | Module | Finds |
//! |---|---|
//! | `order` | A position for each op, and from that what may run after it. |
//! | `usage` | What each op does with each tensor, and whether a tensor is ever read or written. |
//! | `places` | Which elements of a buffer a view has. |
//! | `classes` | The tensors that may share a buffer, and the reads of them that are still to come. |
//! | `plan` | The operands that need a buffer of their own. |

mod boundary;
mod classes;
mod module;
mod order;
mod places;
mod plan;
mod rewrite;
mod shared;
mod usage;

use laminir::prelude::*;

/// The layout of the memref that stands for a tensor which comes from outside.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Layout {
    /// Row-major.
    Identity,
    /// Any strides and offset.
    FullyDynamic,
    /// Any for an argument, and row-major for a new buffer that is returned.
    Inferred,
}

/// Turns tensors into memrefs. It frees nothing: see [`DeallocationPipeline`](crate::DeallocationPipeline).
#[derive(Clone)]
#[non_exhaustive]
pub struct OneShotBufferize {
    /// Whether signatures, calls and returns change too.
    pub function_boundaries: bool,
    /// The layout of arguments and results.
    pub boundary_layout: Layout,
    /// Whether public functions never write to their arguments, and return only new buffers.
    pub protect_public_functions: bool,
    /// Whether an op that cannot be bufferized keeps its tensors, and is no error.
    pub allow_unknown_ops: bool,
    /// The layout of the tensors that such an op gives.
    pub unknown_layout: Layout,
    /// Whether a loop may carry another buffer in each iteration.
    pub allow_return_allocs_from_loops: bool,
    /// Whether every write gets a buffer of its own.
    pub copy_before_write: bool,
    /// The functions in which every write does.
    pub copying_functions: Vec<String>,
    /// The only dialects whose ops are bufferized, unless it is empty.
    pub dialects: Vec<String>,
    /// Whether the ops are only marked with the decisions.
    pub analysis_only: bool,
    /// Whether each copy gets a remark, even if the context wants none.
    pub explains_copies: bool,
    /// The alignment of new buffers in bytes, or 0 for none.
    pub alignment: u64,
}

impl Default for OneShotBufferize {
    fn default() -> Self {
        Self {
            function_boundaries: false,
            boundary_layout: Layout::Inferred,
            protect_public_functions: false,
            allow_unknown_ops: false,
            unknown_layout: Layout::FullyDynamic,
            allow_return_allocs_from_loops: true,
            copy_before_write: false,
            copying_functions: Vec::new(),
            dialects: Vec::new(),
            analysis_only: false,
            explains_copies: false,
            alignment: 64,
        }
    }
}

impl OneShotBufferize {
    /// Bufferizes the root of `rw`, and all that is in it.
    pub fn apply(&self, rw: &mut Rewriter) -> Result {
        module::bufferize(self, rw)?;
        laminir_func::reach_hidden_symbols(rw)
    }

    fn includes(&self, op: Op, body: &Body) -> bool {
        self.dialects.is_empty()
            || self
                .dialects
                .iter()
                .any(|name| name == body.kind(op).dialect())
    }
}

impl Pass for OneShotBufferize {
    const NAME: &str = "one-shot-bufferize";
    const SUMMARY: &str = "Turn tensors into memrefs, in place wherever that is right";

    fn options(&mut self, options: &mut PassOptions) {
        let layouts = [
            ("identity-layout-map", Layout::Identity),
            ("fully-dynamic-layout-map", Layout::FullyDynamic),
            ("infer-layout-map", Layout::Inferred),
        ];
        options.add(
            "bufferize-function-boundaries",
            "Change signatures, calls and returns too",
            &mut self.function_boundaries,
        );
        options.choice(
            "function-boundary-type-conversion",
            "The layout of arguments and results",
            &mut self.boundary_layout,
            &layouts,
        );
        options.add(
            "protect-public-functions",
            "Public functions never write to their arguments, and return new buffers",
            &mut self.protect_public_functions,
        );
        options.add(
            "allow-unknown-ops",
            "Let ops that cannot be bufferized keep their tensors",
            &mut self.allow_unknown_ops,
        );
        options.choice(
            "unknown-type-conversion",
            "The layout of the tensors that such ops give",
            &mut self.unknown_layout,
            &layouts[..2],
        );
        options.add(
            "allow-return-allocs-from-loops",
            "Let a loop carry another buffer in each iteration",
            &mut self.allow_return_allocs_from_loops,
        );
        options.add(
            "copy-before-write",
            "Give every write a buffer of its own",
            &mut self.copy_before_write,
        );
        options.add(
            "no-analysis-func-filter",
            "Do so only in these functions",
            &mut self.copying_functions,
        );
        options.add(
            "dialect-filter",
            "Bufferize only the ops of these dialects",
            &mut self.dialects,
        );
        options.add(
            "test-analysis-only",
            "Only mark each op with the operands that stay in place",
            &mut self.analysis_only,
        );
        options.add(
            "print-conflicts",
            "Say in a remark why each copy is made",
            &mut self.explains_copies,
        );
        options.only(
            "analysis-heuristic",
            "The order in which writes get their buffers",
            "top-down".to_owned(),
        );
        options.only(
            "check-parallel-regions",
            "Parallel iterations never write to one buffer",
            true,
        );
        options.add(
            "buffer-alignment",
            "The alignment of new buffers in bytes, or 0 for none",
            &mut self.alignment,
        );
    }

    fn prepare(&mut self, _: &Context) -> Result<(), String> {
        if self.alignment != 0 && !(self.alignment.is_power_of_two() && self.alignment <= 1 << 32) {
            return Err(format!(
                "'buffer-alignment' must be 0 or a power of two up to 2^32, not {}",
                self.alignment
            ));
        }
        if self.protect_public_functions && !self.function_boundaries {
            return Err(
                "'protect-public-functions' needs 'bufferize-function-boundaries'".to_owned(),
            );
        }
        Ok(())
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.rewrite(|rw| self.apply(rw))
    }
}
