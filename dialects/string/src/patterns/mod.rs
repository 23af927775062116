//! The rewrites of strings and builders, and the upkeep of safepoints.

mod chains;
mod concat;
mod conditional;
mod local_builder;
mod loops;
mod safepoints;

use chains::{empty_append, short_chain, unread_builder};
use concat::{flatten_concats, merge_constant_pieces};
use conditional::{selected_concat, sink_concat};
use laminir::prelude::*;
use loops::concatenation_loops;
pub(crate) use safepoints::register_upkeep;
use safepoints::{list_live_roots, unlist_unread_roots};

patterns! {
    /// What keeps the lists of `string.safepoint` right. The other sets include it.
    pub SAFEPOINTS;
    /// A string or builder that would be dead code if it were not listed comes off the lists.
    #[benefit(3)]
    unlist_unread_roots;
    /// Each string and builder that is read after a safepoint is listed there, once.
    #[benefit(0)]
    list_live_roots;
}

patterns! {
    /// The canonicalizations of `string`.
    pub CANONICALIZE;
    /// A builder that is never read goes, with its appends.
    unread_builder;
    /// Appending the empty string does nothing.
    empty_append;
    /// Empty pieces drop out, and neighbouring constants become one.
    merge_constant_pieces;
    /// A concat that only one other reads becomes part of that. Link by link, a chain would take
    /// quadratic time.
    #[benefit(2)]
    flatten_concats;
    ..SAFEPOINTS;
}

patterns! {
    /// What `--string-simplify-builder` applies.
    pub SIMPLIFY_BUILDER;
    short_chain;
    selected_concat;
    sink_concat;
    concatenation_loops;
    ..CANONICALIZE;
}
