//! The command line of Laminir, as a library.

mod command;
mod expected;
mod files;
mod opt;
mod run;

pub use command::Command;
pub use expected::{Strictness, check_expected};
pub use opt::OPT;
pub use run::RUN;
