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
    #[benefit(3)]
    unlist_unread_roots;
    #[benefit(0)]
    list_live_roots;
}

patterns! {
    /// The canonicalizations of `string`.
    pub CANONICALIZE;
    unread_builder;
    empty_append;
    merge_constant_pieces;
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
