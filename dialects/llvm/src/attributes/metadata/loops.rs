//! Hints on a loop, which the branch at its end carries.

use laminir::prelude::*;

use super::AccessGroup;
use super::node::Node;
use super::schema::*;

const FOLLOWUP: Class = LoopAnnotation::CLASS;

records! {
    /// All the hints on one loop.
    LoopAnnotation = "loop_annotation", alias = true => {
        'opt disableNonforced: BOOL,
        'opt vectorize: LoopVectorize::CLASS,
        'opt interleave: LoopInterleave::CLASS,
        'opt unroll: LoopUnroll::CLASS,
        'opt unrollAndJam: LoopUnrollAndJam::CLASS,
        'opt licm: LoopLicm::CLASS,
        'opt distribute: LoopDistribute::CLASS,
        'opt pipeline: LoopPipeline::CLASS,
        'opt peeled: LoopPeeled::CLASS,
        'opt unswitch: LoopUnswitch::CLASS,
        'opt mustProgress: BOOL,
        'opt isVectorized: BOOL,
        'opt startLoc: FUSED_LOCATION,
        'opt endLoc: FUSED_LOCATION,
        'opt parallelAccesses: Class::List(&AccessGroup::CLASS),
    }
    /// How to vectorize a loop.
    LoopVectorize = "loop_vectorize", alias = true => {
        'opt disable: BOOL, 'opt predicateEnable: BOOL, 'opt scalableEnable: BOOL, 'opt width: INTEGER,
        'opt followupVectorized: FOLLOWUP, 'opt followupEpilogue: FOLLOWUP, 'opt followupAll: FOLLOWUP,
    }
    /// How many iterations of a vectorized loop to run at once.
    LoopInterleave = "loop_interleave", alias = true => { count: INTEGER }
    /// How to unroll a loop.
    LoopUnroll = "loop_unroll", alias = true => {
        'opt disable: BOOL, 'opt count: INTEGER, 'opt runtimeDisable: BOOL, 'opt full: BOOL,
        'opt followupUnrolled: FOLLOWUP, 'opt followupRemainder: FOLLOWUP, 'opt followupAll: FOLLOWUP,
    }
    /// How to unroll a loop and fuse the copies of the one inside it.
    LoopUnrollAndJam = "loop_unroll_and_jam", alias = true => {
        'opt disable: BOOL, 'opt count: INTEGER, 'opt followupOuter: FOLLOWUP, 'opt followupInner: FOLLOWUP,
        'opt followupRemainderOuter: FOLLOWUP, 'opt followupRemainderInner: FOLLOWUP, 'opt followupAll: FOLLOWUP,
    }
    /// Whether to hoist code out of a loop.
    LoopLicm = "loop_licm", alias = true => { 'opt disable: BOOL, 'opt versioningDisable: BOOL }
    /// Whether to split a loop into several.
    LoopDistribute = "loop_distribute", alias = true => {
        'opt disable: BOOL, 'opt followupCoincident: FOLLOWUP, 'opt followupSequential: FOLLOWUP,
        'opt followupFallback: FOLLOWUP, 'opt followupAll: FOLLOWUP,
    }
    /// How to overlap the iterations of a loop.
    LoopPipeline = "loop_pipeline", alias = true => { 'opt disable: BOOL, 'opt initiationinterval: INTEGER }
    /// How many iterations have been peeled off a loop.
    LoopPeeled = "loop_peeled", alias = true => { 'opt count: INTEGER }
    /// Whether to copy a loop for each outcome of a condition in it.
    LoopUnswitch = "loop_unswitch", alias = true => { 'opt partialDisable: BOOL }
}
