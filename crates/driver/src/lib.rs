//! The command line of Laminir, as a library.

mod arguments;
mod build;
mod command;
mod completions;
mod doc;
mod expected;
mod files;
mod huge_pages;
mod irdl_files;
#[cfg(feature = "lsp")]
mod lsp;
mod lsp_command;
mod native;
mod new;
mod opt;
mod overwrite;
#[cfg(feature = "progress")]
mod progress;
#[cfg(feature = "prove")]
mod prove;
mod reduce;
mod round_trip;
mod run;
mod subcommands;
mod translate;

pub use arguments::use_arguments;
pub use build::BUILD;
pub use command::Command;
pub use doc::DOC;
pub use expected::{Strictness, check_expected};
pub use files::{parse_bytes, write as write_file};
pub use huge_pages::postpone_huge_pages;
pub use lsp_command::LSP;
pub use native::hand_over_to_native;
pub use new::NEW;
pub use opt::{OPT, inspect};
#[cfg(feature = "prove")]
pub use prove::PROVE;
pub use reduce::REDUCE;
pub use round_trip::check_round_trip;
pub use run::{RUN, read_argument};
pub use translate::TRANSLATE;
