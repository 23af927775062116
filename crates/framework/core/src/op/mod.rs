//! What is known about a kind of op, and typed views of single ops.

mod effects;
mod fold;
#[doc(hidden)]
pub(crate) mod info;
mod kind;
mod mixed;
mod property;
mod speculation;
mod stack;
mod view;

pub use effects::{Effect, EffectKind};
pub use fold::{Fold, FoldRules, Folded, Folder, Folds};
pub use kind::{OpKind, Trait, Traits};
pub use mixed::Mixed;
pub use property::*;
pub use view::*;
