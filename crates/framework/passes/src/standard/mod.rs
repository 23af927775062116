//! The passes that know no dialect.

mod canonicalize;
mod cse;
mod dead_stores;
mod dead_values;
mod inline;
mod mem2reg;
mod motion;
mod nesting;
mod op_graph;
mod op_stats;
mod print_ir;
mod privatize;
mod propagate;
mod sroa;
mod strip_debuginfo;
mod symbol_dce;

pub use canonicalize::Canonicalize;
pub use cse::Cse;
pub use dead_stores::RemoveDeadStores;
pub use dead_values::RemoveDeadValues;
pub use inline::{Inline, InlineFixup};
pub use mem2reg::Mem2Reg;
pub use motion::{ControlFlowSink, LoopInvariantCodeMotion};
pub use op_graph::ViewOpGraph;
pub use op_stats::PrintOpStats;
pub use print_ir::PrintIr;
pub use privatize::SymbolPrivatize;
pub use propagate::{IntRangeOptimizations, Sccp};
pub use sroa::{AggregateSlot, OnPart, PartAccess, Sroa};
pub use strip_debuginfo::StripDebugInfo;
pub use symbol_dce::SymbolDce;
