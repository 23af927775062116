//! The pass manager of Laminir, and the passes that know no dialect.

extern crate laminir_core as laminir;

pub mod backend;
mod context;
mod lowering;
mod options;
mod pass;
mod pipeline;
mod progress;
mod standard;
mod target;
mod upkeep;

pub use context::PassContext;
pub use lowering::Lowering;
pub use options::{OptionInfo, OptionValue, PassOptions};
pub use pass::{FoundElsewhere, Pass, PassFn, PassInfo, Scope, Survey};
pub use pipeline::{PassFilter, Pipeline, PipelineError, PipelineOptions, PipelineReport};
pub use progress::{Progress, start_step};
pub use standard::*;
pub use target::{AllowFastMath, Target};
pub use upkeep::Upkeep;
