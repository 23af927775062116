//! The derives and the pattern macro of Laminir.
