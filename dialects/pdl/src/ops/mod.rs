//! The ops. Directly in a [`Pattern`] an op describes what is matched, and in its [`Rewrite`] what
//! is built. Those whose plain name the framework has taken end in `Op`.

mod leaves;
mod native;
mod operation;
mod pattern;
mod rewrite;

use laminir::{Body, Op, Result, Verifier, ensure};
pub use leaves::*;
pub use native::*;
pub use operation::*;
pub use pattern::*;
pub use rewrite::*;

/// Whether `op` is directly inside a `T`.
fn is_in<T: laminir::OpClass>(body: &Body, op: Op) -> bool {
    body.parent_op(op)
        .is_some_and(|parent| body.is::<T>(parent))
}

/// Checks that the op, if it is part of what a pattern matches, is used by something that gives it
/// a meaning. To take its results is not enough, unless those are used.
fn verify_is_bound(v: &Verifier) -> Result {
    let users = |op: Op| v.results(op).iter().flat_map(|&handle| v.users(handle));
    let binds = |user: Op| {
        let takes_results = v.is::<ResultOp>(user) || v.is::<ResultsOp>(user);
        !takes_results || users(user).next().is_some()
    };
    ensure!(
        v,
        !is_in::<Pattern>(v, v.op()) || users(v.op()).any(binds),
        "is never used, so a match cannot bind it"
    );
    Ok(())
}
